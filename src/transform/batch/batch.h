/* Batching: binding a graph so that it works on all slices along one axis at once. */
#ifndef SWI_TRANSFORM_BATCH_BATCH_H
#define SWI_TRANSFORM_BATCH_BATCH_H

#include "runtime/bind.h"

/* `in` includes the captures. Those that `mapped` flags, and all of `out`, have a first axis of
 * `size` before those of their nodes. On failure all of `out` is poison. */
sw_status swi_batch_graph(const swi_graph *graph, const sw_value *in, const bool *mapped,
                          int64_t size, sw_value *out);

#endif
