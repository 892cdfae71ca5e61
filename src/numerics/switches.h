/* The *switches* of a solver's function: comparisons, roundings and the like, at which it may jump
 * or have a kink as the solver's variable goes on. Its tangent knows nothing of how they move, so a
 * solver must find where they flip, and add that motion.
 *
 * A switch has a *side*, which is its discrete outcome, and a *gap*, which is smooth and has a
 * fixed value where the side changes. So it moves by -d(gap) / (the rate of the gap).
 *
 *   ifelse(x < tau, a, b)      side: x < tau      gap: x - tau
 *   floor(x / p)               side: the result   gap: x / p
 *
 * A call with a rule for its derivatives is taken to be smooth. */
#ifndef SWI_NUMERICS_SWITCHES_H
#define SWI_NUMERICS_SWITCHES_H

#include "transform/values.h"

/* Which switches to find. */
typedef struct {
  /* The function's first inputs: x, or else t and y, where its result is the slope of y. */
  int n_variables;
  const bool *moving; /* per input; only switches that move with one of those. NULL for all. */
  bool kinks;         /* also those at which the function cannot jump, as in abs() */
} swi_switch_query;

/* Gaps and sides are f64 vectors, in which no switch comes before one that it depends on. Both are
 * NaN in a branch that is not taken. A switch without a gap is *blind*, and has NaN there. */
enum { SWI_GAPS, SWI_SIDES };

typedef struct {
  /* From the function's inputs to its results, the gaps and the sides. One more input has a side
   * to *force* on each switch, or NaN. It lasts as long as the innermost scope. */
  const swi_graph *graph;
  int n_variables;
  int64_t count; /* with 0 there is no graph */
} swi_switches;

/* `f` has no effects. */
sw_status swi_find_switches(const swi_graph *f, swi_switch_query query, swi_switches *found);

/* A solver is such a call, but may itself be in another's function. This gives its operand `x`
 * unchanged, and keeps a use of its sw_graph `f` on `in` alive until the last derivative, so that
 * the outer solver sees those switches. */
sw_value swi_showing_switches(sw_value x, sw_value f, const sw_value *in);

#endif
