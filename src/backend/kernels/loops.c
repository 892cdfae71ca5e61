/* The elementwise loops for any processor, and the choice between the tables. */
#include "backend/kernels/loops.h"

#include "backend/kernels/isa.h"

#define TABLE swi_portable_loops
/* Where there are wide loops, few processors run these: they are not worth the time to vectorise.
 */
#define VECTOR_BYTES (SWI_HAS_AVX ? 0 : 16)
#include "backend/kernels/loops.inc"

const swi_loop_table *swi_loops(void) {
#if SWI_HAS_AVX
  if (swi_best_isa() >= SWI_AVX2) return &swi_wide_loops;
#endif
  return &swi_portable_loops;
}
