/* What root finding and integration share: a user's function of one array, with tolerances, as the
 * data of a call. What the function closes over are its *parameters*. They become the call's last
 * operands, so that its rules see their tangents:
 *
 *   root(x -> x * x - a, start)    ==>    call[root, f = {x, a -> x * x - a}](start, ..., a)
 */
#ifndef SWI_NUMERICS_PROBLEM_H
#define SWI_NUMERICS_PROBLEM_H

#include <swage/function.h>

#include "transform/call.h"
#include "transform/values.h"

typedef struct {
  double rtol, atol;
} swi_tolerances;

typedef struct {
  const swi_graph *f; /* of x, then the parameters */
  swi_values parameters;
  swi_tolerances within;
} swi_problem;

/* Binds a solver's result. `f` is a sw_graph of one float input and one result, and `dtype` the
 * narrower of their dtypes. `operands` is the list that the task began with. */
typedef sw_value (*swi_solver)(sw_value f, sw_dtype dtype, sw_value operands,
                               swi_tolerances within);

/* A task that traces its function on an array of `shape`, and stages `solver`. The array has the
 * common float dtype of the list `operands`, or is bare if they all are. */
sw_value swi_problem_begin(sw_value operands, sw_ints shape, swi_tolerances within,
                           swi_solver solver);
/* The function `f` as a solver gets it, from and to arrays with the type of `like`. Work on the
 * parameters alone that makes less of them is bound here. */
sw_value swi_prepare_function(sw_value f, sw_value like);

/* Binds a call on `leading` and what the sw_graph `f` closes over. It has as many results as `f`.
 */
sw_status swi_bind_problem(const char *name, const swi_call_rules *rules, sw_value f,
                           swi_tolerances within, swi_values leading, sw_value *out);
/* The problem of such a call, from its data and the operands after the leading ones. */
swi_problem swi_problem_of(sw_value data, const sw_value *parameters);
/* Takes the prints and checks out of the function, for derivatives, which run it again. */
sw_status swi_silence_problem(swi_problem *problem);

/* The inputs of the function at `x`, in scratch memory; NULL on failure. */
const sw_value *swi_problem_inputs(const swi_problem *problem, sw_value x);
/* Binds the function at `x`, and its derivative along `dx` and `d_parameters`, which may be NULL.
 * See swi_jvp_mode for `split`. */
sw_status swi_problem_jvp(const swi_problem *problem, bool split, sw_value x, sw_value dx,
                          const sw_value *d_parameters, sw_value *out, sw_value *d_out);

/* The tangent of a solver's `result`, made NaN where that is, as its own derivatives then are.
 * `d_in` are the tangents of the operands, not all zeroed. */
sw_value swi_fail_with(sw_value result, sw_value tangent, swi_values d_in);

/* A relative difference that is small, but well above what rounding makes. */
double swi_least_difference(sw_dtype dtype);
/* The same values without derivatives. */
swi_values swi_held_fixed(swi_values values);
/* Magnitudes from 1/2 to 1 and signs that follow no pattern, so that a sum with these weights is
 * unlikely to cancel. */
sw_value swi_irregular_like(sw_value x);

/* For use under sw_use_checks(): makes it an error, with `why` for its message, that a solver has
 * `failed`. A NaN among its `operands` is an excuse. `value` stands for a "{}". */
sw_status swi_explain_failure(sw_value failed, swi_values operands, sw_value value,
                              const char *why);

/* Reductions over all axes. */
sw_value swi_over_all(swi_prim prim, sw_value x);
static inline sw_value swi_all(sw_value flags) { return swi_over_all(SWI_MIN, flags); }
static inline sw_value swi_any(sw_value flags) { return swi_over_all(SWI_MAX, flags); }

#endif
