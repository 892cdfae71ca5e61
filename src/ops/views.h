/* Finding the view of an array that has given elements. */
#ifndef SWI_OPS_VIEWS_H
#define SWI_OPS_VIEWS_H

#include "runtime/bind.h"

/* The elements of `x` at row-major `offsets`, in row-major order and of `shape`, made by slices,
 * transposes and broadcasts. A zeroed handle if they are not regular enough. Linear time. */
sw_value swi_view_at(sw_value x, const int32_t *offsets, sw_ints shape);

#endif
