/* A value by one formula, with the derivatives of another. */
#ifndef SWI_NUMERICS_MOTION_H
#define SWI_NUMERICS_MOTION_H

#include "runtime/bind.h"

/* `value`, with the derivatives of `motion`, which has its type. In a trace, `motion` is computed
 * only as far as a derivative needs it. */
sw_value swi_moving_with(sw_value value, sw_value motion);

#endif
