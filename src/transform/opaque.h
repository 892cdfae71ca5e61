/* What the passes ask of an opaque operation. Each hook binds into the trace under way. */
#ifndef SWI_TRANSFORM_OPAQUE_H
#define SWI_TRANSFORM_OPAQUE_H

#include "runtime/bind.h"

struct swi_jvp;
struct swi_transposition;

/* A hook is NULL if its pass never meets the operation: the linear maps that differentiation makes
 * are gone by the time that it returns. All others have `expand`, `jvp` and `batch`. */
struct swi_opaque_rules {
  /* Binds the operation as others, which may be opaque in turn. */
  sw_status (*expand)(swi_opaque *op, int n_in, const sw_value *in, sw_value *out);
  /* As the `joint` rule of jvp/rules.h. */
  sw_status (*jvp)(swi_opaque *op, const struct swi_jvp *d, sw_value *out, sw_value *d_out);
  /* As the `all` rule of transpose/rules.h. */
  sw_status (*transpose)(swi_opaque *op, const struct swi_transposition *t, sw_value *sums);
  /* The operands that `mapped` flags, and all results, have a first axis of `size`. */
  sw_status (*batch)(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped, int64_t size,
                     sw_value *out);
};

/* A zeroed operation of `size` bytes with one reference, and results typed as `results`, which may
 * be abstract. `name` is copied. `finalize` releases what the operation holds. NULL on failure. */
void *swi_opaque_new(size_t size, const struct swi_opaque_rules *rules, const char *name,
                     int n_results, const sw_value *results, void (*finalize)(swi_opaque *));
/* Binds the operation, and gives up the caller's reference to it. */
sw_status swi_opaque_bind(swi_opaque *op, int n_in, const sw_value *in, sw_value *out);
/* Binds an operation that is nothing but its rules, or outside a trace its expansion, with no `op`.
 * `results` come with the types that they are to have, and may be abstract. */
sw_status swi_opaque_apply(const struct swi_opaque_rules *rules, const char *name, int n_in,
                           const sw_value *in, int n_results, sw_value *results);
/* The `batch` hook of such an operation, if its operands and results may share leading axes. */
sw_status swi_opaque_batch_all(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                               int64_t size, sw_value *out);
/* The expansion as a sw_graph, for operands typed as `like`. */
sw_value swi_opaque_trace(swi_opaque *op, int n_in, const sw_value *like);

#endif
