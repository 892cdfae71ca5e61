/* Sums of products at the dtypes that dense/tiles.h has no loops for. */
#ifndef SWI_KERNELS_WIDEN_H
#define SWI_KERNELS_WIDEN_H

#include "backend/kernels/table.h"

/* Runs `kernel`, which has two operands and one result. For bool and narrow integers it runs at a
 * wider dtype, whose result converts back to the same: integers wrap, and a count is true unless 0.
 */
sw_status swi_run_widened(swi_kernel *kernel, const swi_kernel_args *args);

#endif
