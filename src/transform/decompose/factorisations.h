/* The factorisations in terms of other primitives, for where LAPACK is out of reach or too costly
 * to call: other devices, exported C, builds without it, and tiny matrices in generated code. */
#ifndef SWI_TRANSFORM_DECOMPOSE_FACTORISATIONS_H
#define SWI_TRANSFORM_DECOMPOSE_FACTORISATIONS_H

#include "runtime/bind.h"

/* As swi_bind(), but binds no factorisation. The results are the kernel's up to rounding, and up to
 * the choice of singular vectors and eigenvectors. */
sw_status swi_decompose_factorisation(swi_prim prim, const swi_params *params, const sw_value *in,
                                      sw_value *out);

/* Whether that binds no loop, for a first operand of this type: only then can it beat the kernel.
 */
bool swi_factorisation_unrolls(swi_prim prim, const swi_type *matrix);

#endif
