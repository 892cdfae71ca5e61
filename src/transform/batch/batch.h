/* Batching: binding a graph so that it works on all slices along one axis at once. */
#ifndef SWI_TRANSFORM_BATCH_BATCH_H
#define SWI_TRANSFORM_BATCH_BATCH_H

#include "runtime/bind.h"

/* `in` includes the captures. Those that `mapped` flags, and all of `out`, have a first axis of
 * `size` before those of their nodes. On failure all of `out` is poison. */
sw_status swi_batch_graph(const swi_graph *graph, const sw_value *in, const bool *mapped,
                          int64_t size, sw_value *out);

/* How many bytes of intermediates the slices may have. */
typedef struct {
  int64_t at_once;   /* for all to be taken together */
  int64_t per_batch; /* in each batch, if not */
} swi_allowance;

/* The same in a trace, a batch of slices at a time if need be. A graph is taken whole if its slices
 * print, or if their intermediates are hardly larger than their arguments and results. On failure
 * this may leave `out` as it was. */
sw_status swi_batch_within(swi_allowance allowance, const swi_graph *graph, const sw_value *in,
                           const bool *mapped, int64_t size, sw_value *out);

#endif
