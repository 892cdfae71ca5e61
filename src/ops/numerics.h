/* Small compositions that keep values exact and derivatives clean. Operands are typed. */
#ifndef SWI_OPS_NUMERICS_H
#define SWI_OPS_NUMERICS_H

#include "runtime/bind.h"

/* `y` with the value of `exact` where `where` holds and both are finite, but with the derivatives
 * of `y` throughout. The two must be close, so that their difference is exact. */
sw_value swi_snap(sw_value y, sw_value where, sw_value exact);
/* Whether a whole float is odd. */
sw_value swi_is_odd(sw_value whole);

/* `x`, or if it is bool, `x` at the default integer. It may be bare. */
sw_value swi_countable(sw_value x);
/* Whether `flags` ask to leave out NaN, and `type` can hold it. */
bool swi_skips_nan(const swi_type *type, unsigned flags);
/* Where swi_skips_nan(), `x` with the identity of a reduction or cumulative primitive for NaN. */
sw_value swi_replace_nan(sw_value x, swi_prim prim, unsigned flags);

#endif
