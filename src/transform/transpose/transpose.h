/* Transposition: from cotangents of a graph's outputs to those of the inputs that it is linear in.
 */
#ifndef SWI_TRANSFORM_TRANSPOSE_TRANSPOSE_H
#define SWI_TRANSFORM_TRANSPOSE_TRANSPOSE_H

#include "transform/tangent.h"

/* `in` is zeroed for the linear inputs. Binds what depends on none of those, and stores any such
 * output in `out` unless that is NULL. Then adds each linear input's cotangent to its entry of
 * `sums`. Cotangents and sums may be zeroed handles. */
sw_status swi_transpose_graph(const swi_graph *graph, const sw_value *in, const sw_value *ct_out,
                              sw_value *out, sw_value *sums);

/* Reverse mode: binds `graph`, and sets the cotangent of each input that moves, or leaves it
 * zeroed. `out` may be NULL. */
sw_status swi_pull_back(const swi_graph *graph, const sw_value *in, const bool *moving,
                        const sw_value *ct_out, sw_value *out, sw_value *ct_in);
/* The same, with the choice of swi_jvp_mode's `marks_padding`. */
sw_status swi_pull_back_marked(const swi_graph *graph, bool marks_padding, const sw_value *in,
                               const bool *moving, const sw_value *ct_out, sw_value *out,
                               sw_value *ct_in);

#endif
