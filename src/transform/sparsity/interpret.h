/* Which inputs each result of a graph depends on, element by element. */
#ifndef SWI_TRANSFORM_SPARSITY_INTERPRET_H
#define SWI_TRANSFORM_SPARSITY_INTERPRET_H

#include "transform/sparsity/sketch.h"

/* Takes over a sketch for each input, also on failure, and sets one for each output. The caller
 * releases those, also on failure. It uses scratch memory, and can be cancelled. */
sw_status swi_sketch_graph(swi_sets *sets, const swi_graph *graph, swi_sketch *in, swi_sketch *out);

#endif
