/* Pointwise functions: written once for one element, with real branches and loops, and applied to
 * each element of some arrays. So an element pays only for the series that it needs, and only for
 * as many terms.
 *
 *   y = call[gamma_series](a, x)      whose graph is      y = scan(a, x) { a, x -> while ... }
 *
 * Its derivative is a sum of slopes times tangents, so reverse mode never meets the loops. A slope
 * that the function does not give is a pointwise function too: the forward derivative of the code
 * for one element. That goes on to any order, so a loop there must run until its derivatives have
 * converged as well, and every branch must be smooth up to its borders. */
#ifndef SWI_TRANSFORM_POINTWISE_H
#define SWI_TRANSFORM_POINTWISE_H

#include "transform/call.h"

enum { SWI_MAX_POINTWISE_OPERANDS = 8 };

typedef struct {
  swi_call_rules rules; /* SWI_POINTWISE_RULES */
  const char *name;
  int n_in;
  /* Binds the result for one element, from scalars. It closes over nothing, and has no effect. */
  sw_value (*element)(const sw_value *in, int options);
  /* The partial derivative in operand `k`, from the operands and the result `y`, as arrays or
   * scalars. A zeroed handle, or NULL here, leaves it to be derived from `element`. */
  sw_value (*slope)(int k, const sw_value *in, sw_value y, int options);
  /* The bits that `element` gets besides, among its options, when it is to be differentiated. */
  int when_derived;
} swi_pointwise;

#define SWI_POINTWISE_RULES                                                                        \
  { .body = swi_pointwise_body, .jvp = swi_pointwise_jvp, .batch = swi_pointwise_batch }
sw_status swi_pointwise_body(sw_value data, int n_in, const sw_value *in, sw_value *out);
sw_status swi_pointwise_jvp(const struct swi_jvp *d, sw_value *out, sw_value *d_out);
sw_status swi_pointwise_batch(const struct swi_batching *b, sw_value *out);

/* The operands are typed. Each is a scalar or has the result's shape. `f` must be static. */
sw_value swi_apply_pointwise(const swi_pointwise *f, int options, const sw_value *in);

/* For back ends that are slow on scalars: a decomposed sw_graph, with each scan that applies
 * branches or loops to the elements of vectors batched instead. `graph` itself if it has none. */
sw_value swi_batch_pointwise_scans(sw_value graph);

#endif
