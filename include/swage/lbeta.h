/* Logarithms of the beta function and of binomial coefficients, as base R has them.
 *
 * Operands are promoted and broadcast as in sw_div(). Values and derivatives keep their digits
 * where a difference of lgamma would lose them. */
#ifndef SWAGE_LBETA_H
#define SWAGE_LBETA_H

#include "value.h"

/* Inf where an operand is 0, and NaN where one is negative. */
SW_API sw_value sw_lbeta(sw_value a, sw_value b);
/* log |n (n - 1) ... (n - k + 1) / k!|, for any real `n`. `k` is rounded to a whole number, and a
 * negative one gives -Inf. */
SW_API sw_value sw_lchoose(sw_value n, sw_value k);

#define sw_lbeta(a, b) sw_lbeta(SW_VALUE(a), SW_VALUE(b))
#define sw_lchoose(n, k) sw_lchoose(SW_VALUE(n), SW_VALUE(k))

#endif
