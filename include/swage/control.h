/* Branches and loops. Each works eagerly and in a trace, and its functions may close over anything.
 *
 * Nothing is promoted: trees, dtypes and shapes must agree. A bare value in `init`, or from one
 * branch, takes the dtype that the body or the other branch gives it. */
#ifndef SWAGE_CONTROL_H
#define SWAGE_CONTROL_H

#include "function.h"

/* Traces both branches, which receive sw_null(), and runs one. `pred` is a scalar bool. */
SW_API sw_value sw_if(sw_value pred, sw_fn on_true, sw_fn on_false);
SW_API sw_task sw_if_begin(sw_value pred);

/* state = init; while (cond(state)) state = body(state); */
SW_API sw_value sw_while(sw_value init, sw_fn cond, sw_fn body);
SW_API sw_task sw_while_begin(sw_value init);
#define sw_while(init, cond, body) sw_while(SW_VALUE(init), cond, body)

/* Steps along axis 0 of the leaves of `xs`. `body` takes a list (carry, x) and returns a list
 * (carry, out); either `xs` or `out` may be sw_null(). The result is a list named "carry" and
 * "out", the latter stacked along a new axis 0. `steps` is -1 to take it from `xs`. With `reverse`
 * the steps run from the last position to the first, and each reads and writes its own. */
SW_API sw_value sw_scan(sw_value init, sw_value xs, sw_fn body, int64_t steps, bool reverse);
SW_API sw_task sw_scan_begin(sw_value init, sw_value xs, int64_t steps, bool reverse);
#define sw_scan(init, xs, body, steps, reverse) sw_scan(SW_VALUE(init), xs, body, steps, reverse)

/* Fails with `message` unless every element of the bools `ok` is true: at once, or in a trace when
 * the program comes to this point. */
SW_API sw_status sw_ensure(sw_value ok, const char *message);

#endif
