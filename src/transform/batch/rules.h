/* Batching rules. A mapped value always has its mapped axis first, so it is told from one that is
 * not by its rank: one more than its node's. */
#ifndef SWI_TRANSFORM_BATCH_RULES_H
#define SWI_TRANSFORM_BATCH_RULES_H

#include "ir/dataflow.h"
#include "transform/batch/batch.h"

/* The slices that a graph is batched over. Inside a branch or loop where they take different
 * courses, all compute, but only those that the mask `live` flags count. At least one does.
 * An update leaves the other slices of a mapped array that has versions (ir/versions.h) as they
 * are, so that no select has to pass over the whole array afterwards. */
typedef struct {
  int64_t size;
  sw_value live; /* zeroed if all are */
} swi_slices;

/* A statement with at least one mapped operand, for a `size` above 0. */
typedef struct swi_batching {
  const swi_stmt *stmt;
  const swi_params *params;
  const sw_value *in;
  const bool *mapped;
  int64_t size;
  sw_value live;
} swi_batching;

/* A rule gives the one result, mapped; or, for a primitive with several, sets them all. */
typedef struct {
  sw_value (*one)(const swi_batching *b);
  sw_status (*all)(const swi_batching *b, sw_value *out);
} swi_batch_rule;

swi_batch_rule swi_batch_rule_of(swi_prim prim);

typedef sw_value swi_batch_one(const swi_batching *b);
typedef sw_status swi_batch_all(const swi_batching *b, sw_value *out);
swi_batch_one swi_batch_broadcast, swi_batch_reshape, swi_batch_transpose, swi_batch_pad,
    swi_batch_slice;
swi_batch_all swi_batch_leading, swi_batch_shifted;
swi_batch_one swi_batch_dynamic_slice, swi_batch_dynamic_update_slice, swi_batch_gather,
    swi_batch_scatter;
swi_batch_one swi_batch_dot_general, swi_batch_convolution;
swi_batch_all swi_batch_solve;
swi_batch_all swi_batch_if, swi_batch_while, swi_batch_scan, swi_batch_call;
swi_batch_one swi_batch_missing;
/* The `batch` rule of a callee whose operands and results may all share leading axes. */
swi_batch_all swi_batch_call_leading;

static inline bool swi_is_mapped(sw_value value, const swi_node *node) {
  return sw_rank(value) > node->type->rank;
}
/* The value of `node`, repeated if it is not mapped. */
static inline sw_value swi_as_mapped(sw_value value, const swi_node *node, int64_t size) {
  return swi_is_mapped(value, node) ? value : swi_insert_axis(value, 0, size);
}
static inline sw_value swi_mapped_operand(const swi_batching *b, int position) {
  return swi_as_mapped(b->in[position], b->stmt->in[position], b->size);
}
/* `first`, then each entry of `list` plus `shift`. A mapped value has room for one more axis. */
swi_axes swi_prepend(int64_t first, sw_ints list, int64_t shift);

/* Merges the mapped axis into `axis` of the others, as the outer part of each of `groups` groups.
 */
sw_value swi_fold_mapped(sw_value x, int axis, int64_t groups);
/* The inverse, which gives `size` slices of type `slice`. */
sw_value swi_unfold_mapped(sw_value y, const swi_type *slice, int64_t size, int axis,
                           int64_t groups);

/* Finds the nodes that are mapped, from the inputs that are. */
extern const swi_analysis swi_mapped_reach;
/* About how many bytes each slice needs at the peak, besides the inputs. */
sw_status swi_slice_footprint(const swi_graph *graph, const bool *mapped, double *bytes);

/* Binds `graph` on values that may be mapped. Only outputs that depend on those are. */
sw_status swi_batch_slices(const swi_graph *graph, const sw_value *in, swi_slices slices,
                           sw_value *out);
/* `yes` in the slices that `mask` flags, and `no` in the others. */
sw_value swi_choose_slices(sw_value mask, sw_value yes, sw_value no);
/* The operands of a statement, made harmless in the slices that are not live. In scratch memory;
 * NULL on failure. */
const sw_value *swi_silence_dead_slices(const swi_batching *b);

#endif
