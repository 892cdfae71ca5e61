/* SW_SKIP_NAN on what is not a float, and so holds no NaN to skip. */
#ifndef SWI_OPS_MISSING_H
#define SWI_OPS_MISSING_H

#include "runtime/bind.h"

/* Whether `x` is a bare integer or logical of R's, which may be NA. As a float, that is NaN. */
bool swi_may_hold_na(sw_value x);

/* Prepares the operand of a reduction or cumulative primitive, if `flags` ask to skip NaN. An NA
 * becomes the identity. A bool is refused if a NaN behind it could have changed the answer. */
sw_value swi_skip_missing(sw_value x, swi_prim prim, unsigned flags);
/* The refusal alone, for a statistic that every element counts in. */
sw_status swi_require_countable(sw_value x, unsigned flags);

#endif
