/* Making, binding and expanding opaque operations. */
#include "transform/opaque.h"

#include <string.h>

#include "runtime/trace.h"
#include "runtime/tree.h"

/* One block holds this, the operation, its result types and its name. */
typedef union {
  void (*finalize)(swi_opaque *);
  max_align_t alignment;
} header;

static void destroy(swi_opaque *op) {
  header *block = (header *)op - 1;
  if (block->finalize) block->finalize(op);
  swi_free(block);
}

void *swi_opaque_new(size_t size, const struct swi_opaque_rules *rules, const char *name,
                     int n_results, const sw_value *results, void (*finalize)(swi_opaque *)) {
  size_t units = 1 + (size + sizeof(header) - 1) / sizeof(header), name_size = strlen(name) + 1;
  header *block =
      swi_calloc(1, units * sizeof(header) + (size_t)n_results * sizeof(swi_type) + name_size);
  if (!block) return NULL;
  swi_type *types = (swi_type *)(block + units);
  for (int i = 0; i < n_results; i++) {
    const swi_operand *result = swi_typed_of(results[i]);
    if (!result) {
      swi_free(block);
      return NULL;
    }
    types[i].dtype = result->type->dtype;
    types[i].rank = result->type->rank;
    for (int axis = 0; axis < types[i].rank; axis++)
      types[i].shape[axis] = result->type->shape[axis];
  }
  block->finalize = finalize;
  swi_opaque *op = (swi_opaque *)(block + 1);
  atomic_init(&op->references, 1);
  op->rules = rules;
  op->name = memcpy(types + n_results, name, name_size);
  op->n_results = n_results;
  op->result_types = types;
  op->destroy = destroy;
  return op;
}

sw_status swi_opaque_bind(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  sw_status status = swi_bind(SWI_OPAQUE, &(swi_params){.opaque.op = op}, n_in, in, out);
  swi_opaque_release(op);
  return status;
}

sw_status swi_opaque_apply(const struct swi_opaque_rules *rules, const char *name, int n_in,
                           const sw_value *in, int n_results, sw_value *results) {
  if (!sw_tracing()) return rules->expand(NULL, n_in, in, results);
  swi_opaque *op = swi_opaque_new(sizeof *op, rules, name, n_results, results, NULL);
  return op ? swi_opaque_bind(op, n_in, in, results) : swi_failure();
}

sw_status swi_opaque_batch_all(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                               int64_t size, sw_value *out) {
  sw_value *all = swi_new_values(n_in);
  if (!all) return swi_failure();
  for (int i = 0; i < n_in; i++) all[i] = mapped[i] ? in[i] : swi_insert_axis(in[i], 0, size);
  for (int i = 0; i < op->n_results; i++)
    out[i] = swi_insert_axis(swi_zeros(&op->result_types[i]), 0, size);
  return swi_opaque_apply(op->rules, op->name, n_in, all, op->n_results, out);
}

typedef struct {
  swi_opaque *op;
  int n_in;
} expansion;

static void expand(void *context, const sw_value *in, sw_value *out) {
  const expansion *e = context;
  if (e->op->rules->expand(e->op, e->n_in, in, out) != SW_OK) swi_poison_all(e->op->n_results, out);
}

sw_value swi_opaque_trace(swi_opaque *op, int n_in, const sw_value *like) {
  return swi_trace_flat(n_in, like, op->n_results, expand, &(expansion){op, n_in});
}
