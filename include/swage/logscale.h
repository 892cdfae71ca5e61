/* Functions on the log scale, whose values and derivatives do not overflow.
 *
 * Floats keep their dtype, integers go to the default float, and bool is an error. */
#ifndef SWAGE_LOGSCALE_H
#define SWAGE_LOGSCALE_H

#include "reduction.h"

/* log(sum(exp(x))), which is -Inf where all of `x` is, or there is none. Takes SW_KEEP_AXES. */
SW_API sw_value sw_logsumexp(sw_value x, sw_ints axes, unsigned flags);
/* exp(x) over its sum along `axis`, and the logarithm of that. */
SW_API sw_value sw_softmax(sw_value x, int axis);
SW_API sw_value sw_log_softmax(sw_value x, int axis);
/* log(1 + exp(x)) */
SW_API sw_value sw_log1pexp(sw_value x);
/* log(exp(a) + exp(b)), with operands as for sw_div(). */
SW_API sw_value sw_logaddexp(sw_value a, sw_value b);

#define sw_log1pexp(x) sw_log1pexp(SW_VALUE(x))
#define sw_logaddexp(a, b) sw_logaddexp(SW_VALUE(a), SW_VALUE(b))

#endif
