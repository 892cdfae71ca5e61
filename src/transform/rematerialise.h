/* Rematerialisation, also called gradient checkpointing: a call of which reverse mode keeps only
 * the operands. The backward pass computes the rest again when it comes to the call. */
#ifndef SWI_TRANSFORM_REMATERIALISE_H
#define SWI_TRANSFORM_REMATERIALISE_H

#include "runtime/trace.h"

/* Binds `body` as such a call. It must take all that can have a tangent through `in`. */
sw_status swi_rematerialise(int n_in, const sw_value *in, int n_out, swi_body body, void *context,
                            sw_value *out);

#endif
