/* Decomposition, or legalisation: traces a graph again, with what a back end cannot run written out
 * in primitives that it can. Calls are inlined, long f32 sums are cut up, and a factorisation
 * becomes loops where the device has no routine for it.
 *
 *   y = call[hypot](a, b)      ==>      y = sqrt(a * a + b * b)
 *
 * It runs after all derivatives have been taken, since it drops the calls' rules. */
#include "transform/decompose.h"

#include "backend/kernels/kernels.h"
#include "backend/sums.h"
#include "transform/call.h"
#include "transform/decompose/factorisations.h"
#include "transform/decompose/sparse.h"
#include "transform/decompose/sums.h"
#include "transform/retrace.h"

typedef struct {
  swi_keep keep;
  bool retraces; /* the calls that follow the platform */
} policy;

static bool is_long_sum(const swi_stmt *stmt) {
  return stmt->n_in > 1 &&
         swi_is_long_sum(stmt->prim, stmt->params, stmt->in[0]->type, stmt->in[1]->type);
}

static bool must_replace(const swi_stmt *stmt, const void *context) {
  swi_keep keep = ((const policy *)context)->keep;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_INTERIM) || is_long_sum(stmt)) return true;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_SPARSE))
    return keep == SWI_KEEP_DENSE_FACTORISATIONS || keep == SWI_KEEP_NO_FACTORISATIONS;
  if (!swi_is_factorisation(stmt->prim)) return false;
  const swi_type *matrix = stmt->in[0]->type;
  if (keep == SWI_KEEP_NO_FACTORISATIONS || !swi_kernel_factorises(stmt->prim, matrix->dtype))
    return true;
  return keep == SWI_KEEP_LARGE_FACTORISATIONS && swi_factorisation_unrolls(stmt->prim, matrix);
}

static sw_status bind_decomposed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                 void *context);

static sw_status inline_call(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                             policy *rules) {
  sw_value anew = rules->retraces ? swi_retrace_call(stmt, in) : SWI_NOTHING;
  if (!anew.id) return swi_graph_walk(stmt->params->call.graph, in, out, bind_decomposed, rules);
  const swi_closed *closed = swi_closed_of(anew);
  const sw_value *operands = closed ? swi_closed_operands(closed, in) : NULL;
  if (!operands) return swi_failure();
  return swi_graph_walk(closed->graph, operands, out, bind_decomposed, rules);
}

static sw_status bind_decomposed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                 void *context) {
  policy *rules = context;
  if (stmt->prim == SWI_CALL) return inline_call(stmt, in, out, rules);
  if (stmt->prim == SWI_MISSING) return swi_report_missing(stmt->params);
  if (is_long_sum(stmt)) {
    *out = swi_decompose_long_sum(stmt->prim, stmt->params, in);
    return sw_check(*out);
  }
  if (must_replace(stmt, rules))
    return swi_has_trait(stmt->prim, SWI_TRAIT_SPARSE)
               ? swi_decompose_sparse(stmt, in, out)
               : swi_decompose_factorisation(stmt->prim, stmt->params, in, out);
  if (swi_stmt_any(stmt, must_replace, rules))
    return swi_retrace_nested(stmt, in, out, bind_decomposed, rules);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

static sw_value decompose(sw_value handle, policy rules) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_poison();
  if (!swi_graph_any(closed->graph, must_replace, &rules)) return handle;
  /* The decomposition of a tall matrix has long sums of its own. */
  return decompose(swi_retrace(handle, bind_decomposed, &rules), rules);
}

sw_value swi_decompose(sw_value graph, swi_keep keep) {
  return SWI_OP(NULL, decompose(graph, (policy){keep, false}));
}

sw_value swi_decompose_for_platform(sw_value graph) {
  return SWI_OP(NULL, decompose(graph, (policy){SWI_KEEP_NO_FACTORISATIONS, true}));
}
