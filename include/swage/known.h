/* What can be computed while a function is being traced, for bindings that trace their language's
 * own control flow.
 *
 * A traced value is *known* if it depends on no input of any trace, but only on literals and on
 * arrays that were closed over. No function here records anything or starts a compiler, and
 * each can be cancelled. */
#ifndef SWAGE_KNOWN_H
#define SWAGE_KNOWN_H

#include "graph.h"

/* The elements of a known traced value, as an array. For one that is not known, a zeroed handle and
 * no error, in a time that does not grow with the trace. Arrays and bare numbers come back as they
 * are. Prints and checks do not run. A value whose trace has ended is known only if sw_recompute()
 * can make it again.
 *
 * Each result of a branch or loop counts by itself: after `for (i) { k += y[i]; s += p * y[i] }`,
 * with `p` an input, `k` is known and `s` is not. Also known is a single f64 in which whole numbers
 * cancel exactly, such as (t - 1) - (t - 3) for a `t` that was converted from an i32. A zero that
 * is found in this way is positive. */
SW_API sw_value sw_known(sw_value x);

/* What `x` is when each slice of `values`, along axis 0, takes the place of the traced value
 * `input`: an array with those results along a new axis 0. If `x` is not known even then, a zeroed
 * handle and no error. With a loop's counter for `input`, a binding learns in one trace how the
 * steps differ. */
SW_API sw_value sw_known_at(sw_value x, sw_value input, sw_value values);

/* Runs the checks of `graph` that depend only on what is known, and gives the failure of the first,
 * which is SW_ERR_ARGUMENT. So a binding learns that a loop reads x[i - 1] at 0 before it commits
 * to that loop. The graph's own inputs are not known, and the search for NaN of sw_use_checks() is
 * left out.
 *
 * The checks in a branch or `while` whose test is not known are left out, unless the branch is a
 * guard: one side only hands on values or constants, as in `if (bad) return`, or always fails, as
 * in `if (bad) stop`. Then the other side counts as taken, so a failure is not certain to happen in
 * a real run. Nor does success prove that there will be none: the rehearsal also ends once a
 * `while` has taken 2^22 steps. */
SW_API sw_status sw_graph_rehearse(sw_graph graph);

#endif
