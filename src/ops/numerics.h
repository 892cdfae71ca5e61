/* Small compositions that keep values exact and derivatives clean. Operands are typed. */
#ifndef SWI_OPS_NUMERICS_H
#define SWI_OPS_NUMERICS_H

#include <float.h>

#include "runtime/bind.h"

/* The gap between 1 and the next float of `dtype`, and its least float with all of its digits. */
static inline double swi_epsilon(sw_dtype dtype) {
  return dtype == SW_F32 ? FLT_EPSILON : DBL_EPSILON;
}
static inline double swi_least_normal(sw_dtype dtype) {
  return dtype == SW_F32 ? FLT_MIN : DBL_MIN;
}

/* `y` with the value of `exact` where `where` holds and both are finite, but with the derivatives
 * of `y` throughout. The two must be close, so that their difference is exact. */
sw_value swi_snap(sw_value y, sw_value where, sw_value exact);
/* `x`, but NaN where `invalid` holds. So are its slopes, which a choice by ifelse would make 0. */
sw_value swi_nan_where(sw_value invalid, sw_value x);
/* Makes both ends NaN unless they are finite and in order. */
void swi_check_interval(sw_value *min, sw_value *max);
/* The value of a bare scalar, which is known even in a trace; NaN for anything else. */
double swi_literal_value(sw_value x);
/* Coefficients ascend in degree. */
sw_value swi_polynomial(sw_value x, int count, const double *coefficients);
/* Whether a whole float is odd. */
sw_value swi_is_odd(sw_value whole);

/* `x`, or if it is bool, `x` at the default integer. It may be bare. */
sw_value swi_countable(sw_value x);
/* Whether `flags` ask to leave out NaN, and `type` can hold it. */
bool swi_skips_nan(const swi_type *type, unsigned flags);
/* Where swi_skips_nan(), `x` with the identity of a reduction or cumulative primitive for NaN. */
sw_value swi_replace_nan(sw_value x, swi_prim prim, unsigned flags);

#endif
