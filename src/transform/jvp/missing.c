/* A tangent that does not exist. It is a statement like any other, so it is dropped where nothing
 * reads it, and is an error only where a derivative depends on it. Its name is the message. */
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"
#include "transform/opaque.h"

static sw_status report(const swi_opaque *op) {
  return swi_fail(SW_ERR_DERIVATIVE, "%s", op->name);
}

static sw_status transpose_missing(swi_opaque *op, const struct swi_transposition *t,
                                   sw_value *sums) {
  (void)t, (void)sums;
  return report(op);
}

static sw_status batch_missing(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                               int64_t size, sw_value *out) {
  (void)n_in, (void)mapped;
  sw_value like = swi_insert_axis(swi_zeros(&op->result_types[0]), 0, size);
  out[0] = swi_missing_tangent(like, in[0], op->name);
  return sw_check(out[0]);
}

static const struct swi_opaque_rules missing_rules = {.transpose = transpose_missing,
                                                      .batch = batch_missing};

sw_value swi_missing_tangent(sw_value like, sw_value tangent, const char *message) {
  sw_value missing;
  swi_opaque *op = swi_opaque_new(sizeof *op, &missing_rules, message, 1, &like, NULL);
  if (!op) return swi_poison();
  swi_opaque_bind(op, 1, &tangent, &missing);
  return missing;
}

static bool report_if_missing(const swi_stmt *stmt, const void *context) {
  (void)context;
  return stmt->prim == SWI_OPAQUE && stmt->params->opaque.op->rules == &missing_rules &&
         report(stmt->params->opaque.op) != SW_OK;
}

sw_status swi_require_tangents(const swi_graph *graph) {
  return swi_graph_any(graph, report_if_missing, NULL) ? SW_ERR_DERIVATIVE : SW_OK;
}
