/* Elementary and special functions, element by element.
 *
 * Floats keep their dtype, integers go to the default float, and bool is an error. Outside a
 * function's domain the result is NaN. */
#ifndef SWAGE_ELEMENTARY_H
#define SWAGE_ELEMENTARY_H

#include "value.h"

SW_API sw_value sw_sqrt(sw_value x);
SW_API sw_value sw_rsqrt(sw_value x);
SW_API sw_value sw_cbrt(sw_value x);
SW_API sw_value sw_exp(sw_value x);
SW_API sw_value sw_expm1(sw_value x);
SW_API sw_value sw_log(sw_value x);
SW_API sw_value sw_log1p(sw_value x);
SW_API sw_value sw_sin(sw_value x);
SW_API sw_value sw_cos(sw_value x);
SW_API sw_value sw_tan(sw_value x);
SW_API sw_value sw_asin(sw_value x);
SW_API sw_value sw_acos(sw_value x);
SW_API sw_value sw_atan(sw_value x);
SW_API sw_value sw_sinh(sw_value x);
SW_API sw_value sw_cosh(sw_value x);
SW_API sw_value sw_tanh(sw_value x);
SW_API sw_value sw_asinh(sw_value x);
SW_API sw_value sw_acosh(sw_value x);
SW_API sw_value sw_atanh(sw_value x);
SW_API sw_value sw_plogis(sw_value x);
SW_API sw_value sw_lgamma(sw_value x);
SW_API sw_value sw_digamma(sw_value x);
SW_API sw_value sw_erf(sw_value x);
SW_API sw_value sw_erfc(sw_value x);
SW_API sw_value sw_erf_inv(sw_value x);

/* Exact at powers of the base. */
SW_API sw_value sw_log2(sw_value x);
SW_API sw_value sw_log10(sw_value x);
/* Of pi * x, with exact zeros. sw_tanpi() is NaN at half-integers. */
SW_API sw_value sw_sinpi(sw_value x);
SW_API sw_value sw_cospi(sw_value x);
SW_API sw_value sw_tanpi(sw_value x);
/* NaN at 0 and the negative integers. */
SW_API sw_value sw_gamma(sw_value x);

/* These promote and broadcast their operands as arithmetic does. */
SW_API sw_value sw_log_base(sw_value x, sw_value base);
SW_API sw_value sw_atan2(sw_value y, sw_value x);
/* The derivative of digamma of a whole `order`. */
SW_API sw_value sw_psigamma(sw_value x, sw_value order);
/* The modified Bessel functions, for x >= 0 and any finite order `nu`, with derivatives in both.
 * With `expon_scaled`, exp(-x) I and exp(x) K, which stay in range at a large x. */
SW_API sw_value sw_bessel_i(sw_value x, sw_value nu, bool expon_scaled);
SW_API sw_value sw_bessel_k(sw_value x, sw_value nu, bool expon_scaled);

#define sw_sqrt(x) sw_sqrt(SW_VALUE(x))
#define sw_rsqrt(x) sw_rsqrt(SW_VALUE(x))
#define sw_cbrt(x) sw_cbrt(SW_VALUE(x))
#define sw_exp(x) sw_exp(SW_VALUE(x))
#define sw_expm1(x) sw_expm1(SW_VALUE(x))
#define sw_log(x) sw_log(SW_VALUE(x))
#define sw_log1p(x) sw_log1p(SW_VALUE(x))
#define sw_sin(x) sw_sin(SW_VALUE(x))
#define sw_cos(x) sw_cos(SW_VALUE(x))
#define sw_tan(x) sw_tan(SW_VALUE(x))
#define sw_asin(x) sw_asin(SW_VALUE(x))
#define sw_acos(x) sw_acos(SW_VALUE(x))
#define sw_atan(x) sw_atan(SW_VALUE(x))
#define sw_sinh(x) sw_sinh(SW_VALUE(x))
#define sw_cosh(x) sw_cosh(SW_VALUE(x))
#define sw_tanh(x) sw_tanh(SW_VALUE(x))
#define sw_asinh(x) sw_asinh(SW_VALUE(x))
#define sw_acosh(x) sw_acosh(SW_VALUE(x))
#define sw_atanh(x) sw_atanh(SW_VALUE(x))
#define sw_plogis(x) sw_plogis(SW_VALUE(x))
#define sw_lgamma(x) sw_lgamma(SW_VALUE(x))
#define sw_digamma(x) sw_digamma(SW_VALUE(x))
#define sw_erf(x) sw_erf(SW_VALUE(x))
#define sw_erfc(x) sw_erfc(SW_VALUE(x))
#define sw_erf_inv(x) sw_erf_inv(SW_VALUE(x))
#define sw_log2(x) sw_log2(SW_VALUE(x))
#define sw_log10(x) sw_log10(SW_VALUE(x))
#define sw_sinpi(x) sw_sinpi(SW_VALUE(x))
#define sw_cospi(x) sw_cospi(SW_VALUE(x))
#define sw_tanpi(x) sw_tanpi(SW_VALUE(x))
#define sw_gamma(x) sw_gamma(SW_VALUE(x))
#define sw_log_base(x, base) sw_log_base(SW_VALUE(x), SW_VALUE(base))
#define sw_atan2(y, x) sw_atan2(SW_VALUE(y), SW_VALUE(x))
#define sw_psigamma(x, order) sw_psigamma(SW_VALUE(x), SW_VALUE(order))
#define sw_bessel_i(x, nu, expon_scaled) sw_bessel_i(SW_VALUE(x), SW_VALUE(nu), expon_scaled)
#define sw_bessel_k(x, nu, expon_scaled) sw_bessel_k(SW_VALUE(x), SW_VALUE(nu), expon_scaled)

#endif
