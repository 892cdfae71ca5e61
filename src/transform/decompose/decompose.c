/* The decompose pass: tracing a graph again, with what a back end cannot run written out. */
#include "transform/decompose.h"

#include "backend/kernels/kernels.h"
#include "backend/sums.h"
#include "ir/nesting.h"
#include "runtime/control.h"
#include "runtime/tree.h"
#include "transform/decompose/factorisations.h"
#include "transform/decompose/sums.h"
#include "transform/opaque.h"
#include "transform/quiet.h"

typedef struct {
  swi_keep keep;
  int expansions; /* of opaque operations, one inside the other */
} policy;

static bool is_long_sum(const swi_stmt *stmt) {
  return stmt->n_in > 1 &&
         swi_is_long_sum(stmt->prim, stmt->params, stmt->in[0]->type, stmt->in[1]->type);
}

static bool must_replace(const swi_stmt *stmt, const void *context) {
  swi_keep keep = ((const policy *)context)->keep;
  if (!swi_is_factorisation(stmt->prim)) return stmt->prim == SWI_OPAQUE || is_long_sum(stmt);
  const swi_type *matrix = stmt->in[0]->type;
  if (keep == SWI_KEEP_NO_FACTORISATIONS || !swi_kernel_factorises(stmt->prim, matrix->dtype))
    return true;
  return keep == SWI_KEEP_LARGE_FACTORISATIONS && swi_factorisation_unrolls(stmt->prim, matrix);
}

static sw_status bind_decomposed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                 void *context);

/* A graph whose last inputs are given, to be traced on the others. */
typedef struct {
  const swi_graph *graph;
  int n_captures;
  const sw_value *captures;
  policy *policy;
} partial;

static void call_partial(void *context, const sw_value *in, sw_value *out) {
  const partial *p = context;
  int count = p->graph->inputs.count, own = count - p->n_captures;
  sw_value *all = swi_new_values(count);
  for (int i = 0; all && i < count; i++) all[i] = i < own ? in[i] : p->captures[i - own];
  if (all)
    (void)swi_graph_walk(p->graph, all, out, bind_decomposed, p->policy);
  else
    swi_poison_all(p->graph->outputs.count, out);
}

static sw_value retrace(const swi_graph *graph, int n_captures, const sw_value *captures,
                        policy *rules) {
  int own = graph->inputs.count - n_captures;
  const sw_value *like = swi_abstract_nodes(graph->inputs.items, own);
  partial p = {graph, n_captures, captures, rules};
  return swi_trace_flat(own, like, graph->outputs.count, call_partial, &p);
}

static sw_status bind_control(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              policy *rules) {
  swi_graph *graphs[2];
  sw_value traced[2] = {{0}};
  int n_captures = swi_nesting_of(stmt).n_captures, own = stmt->n_in - n_captures;
  for (int i = 0, count = swi_subgraphs(stmt, graphs); i < count; i++) {
    traced[i] = retrace(graphs[i], n_captures, in + own, rules);
    SWI_TRY(sw_check(traced[i]));
  }
  if (stmt->prim == SWI_IF) return swi_bind_if(in[0], traced[0], traced[1], out);
  if (stmt->prim == SWI_WHILE) return swi_bind_while(in, traced[0], traced[1], out);
  return swi_bind_scan(swi_scan_form_of(stmt), in, traced[0], out);
}

static sw_status bind_expansion(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                policy rules) {
  swi_opaque *op = stmt->params->opaque.op;
  if (++rules.expansions > SWI_MAX_GRAPH_DEPTH)
    return swi_fail(SW_ERR_LIMIT, "the decomposition of `%s` nests deeper than the limit of %d",
                    op->name, SWI_MAX_GRAPH_DEPTH);
  const swi_closed *closed = swi_closed_of(swi_opaque_trace(op, stmt->n_in, in));
  const sw_value *operands = closed ? swi_closed_operands(closed, in) : NULL;
  if (!operands) return swi_failure();
  swi_graph *graph = stmt->params->opaque.quiet ? swi_drop_effects(closed->graph)
                                                : swi_graph_retain(closed->graph);
  sw_status status =
      graph ? swi_graph_walk(graph, operands, out, bind_decomposed, &rules) : swi_failure();
  swi_graph_release(graph);
  return status;
}

static sw_status bind_decomposed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                 void *context) {
  policy *rules = context;
  if (stmt->prim == SWI_OPAQUE) return bind_expansion(stmt, in, out, *rules);
  if (is_long_sum(stmt)) {
    *out = swi_decompose_long_sum(stmt->prim, stmt->params, in);
    return sw_check(*out);
  }
  if (must_replace(stmt, rules))
    return swi_decompose_factorisation(stmt->prim, stmt->params, in, out);
  swi_graph *graphs[2];
  for (int i = swi_subgraphs(stmt, graphs); i--;)
    if (swi_graph_any(graphs[i], must_replace, rules)) return bind_control(stmt, in, out, rules);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

static sw_value decompose(sw_value handle, policy rules) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_poison();
  if (!swi_graph_any(closed->graph, must_replace, &rules)) return handle;
  const swi_closed *result =
      swi_closed_of(retrace(closed->graph, closed->graph->n_captures, closed->captures, &rules));
  if (!result) return swi_poison();
  /* The decomposition of a tall matrix has long sums of its own. */
  return decompose(swi_closed_new(swi_graph_retain(result->graph), result->captures, closed),
                   rules);
}

sw_value swi_decompose(sw_value graph, swi_keep keep) {
  return SWI_OP(NULL, decompose(graph, (policy){keep, 0}));
}
