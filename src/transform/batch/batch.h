/* Batching: running a graph on many slices at once. */
#ifndef SWI_TRANSFORM_BATCH_BATCH_H
#define SWI_TRANSFORM_BATCH_BATCH_H

#include "runtime/bind.h"

/* Binds `graph` over slices. The inputs that `mapped` flags, and all outputs, have a first axis of
 * `size`. What depends on no mapped input is bound once. */
sw_status swi_batch_graph(const swi_graph *graph, const sw_value *in, const bool *mapped,
                          int64_t size, sw_value *out);

#endif
