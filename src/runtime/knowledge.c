/* Binding-time analysis. A result is known if all that it depends on is, or if its affine form has
 * no terms left (affine.h). With `p` an input and `y` an array that was closed over:
 *
 *   a = log(y)      known
 *   b = a * p       not known
 *
 * A trace only grows, so facts never change, and each question takes up the analysis where the last
 * one left it. All questions together thus cost one walk over the trace, and a trace that is never
 * asked costs nothing. */
#include "runtime/knowledge.h"

#include <assert.h>

#include "ir/dataflow.h"
#include "runtime/affine.h"

typedef struct swi_knowledge {
  SWI_VEC(swi_fact) facts; /* by node id */
  int n_captures, n_stmts; /* that have been analysed */
  swi_arena forms;
} knowledge;

swi_fact *swi_fact_of(const swi_trace *trace, const swi_node *node) {
  assert(node->kind != SWI_NODE_LITERAL && node->id < trace->knowledge->facts.count);
  return &trace->knowledge->facts.items[node->id];
}

static bool is_known(const swi_trace *trace, const swi_node *node) {
  return node->kind == SWI_NODE_LITERAL || swi_fact_of(trace, node)->known;
}

static sw_status note_form(swi_trace *trace, swi_fact *fact, const swi_affine *form) {
  fact->form = swi_arena_copy(&trace->knowledge->forms, form, 1, sizeof *form);
  fact->known |= form->n_terms == 0;
  return fact->form ? SW_OK : swi_failure();
}

static sw_status learn_capture(swi_trace *trace, const swi_node *input, sw_value captured) {
  const swi_operand *source = (const swi_operand *)swi_peek(captured);
  swi_fact *fact = swi_fact_of(trace, input);
  fact->captured = captured;
  SWI_TRY(swi_is_known(source, &fact->known));
  if (source->trace) fact->form = swi_fact_of(source->trace, source->node)->form;
  swi_affine form;
  return swi_affine_of_array(source, &form) ? note_form(trace, fact, &form) : SW_OK;
}

/* A branch or loop may have results of both kinds. */
static sw_status learn_nested(swi_trace *trace, const swi_stmt *stmt) {
  bool *unknown = swi_calloc((size_t)stmt->n_in + (size_t)stmt->n_out + 1, sizeof *unknown);
  for (int i = 0; unknown && i < stmt->n_in; i++) unknown[i] = !is_known(trace, stmt->in[i]);
  bool solved = unknown && swi_flow_through(&(swi_analysis){.control = true}, stmt, unknown,
                                            unknown + stmt->n_in);
  for (int i = 0; solved && i < stmt->n_out; i++)
    swi_fact_of(trace, &stmt->out[i])->known = !unknown[stmt->n_in + i];
  swi_free(unknown);
  return solved ? SW_OK : swi_failure();
}

static sw_status learn_statement(swi_trace *trace, const swi_stmt *stmt) {
  bool known = true;
  for (int i = 0; i < stmt->n_in; i++) known &= is_known(trace, stmt->in[i]);
  if (!known && (stmt->prim == SWI_SORT || swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)))
    return learn_nested(trace, stmt);
  for (int i = 0; i < stmt->n_out; i++) swi_fact_of(trace, &stmt->out[i])->known = known;
  swi_affine form;
  if (!swi_affine_of_result(trace, stmt, &form)) return SW_OK;
  return note_form(trace, swi_fact_of(trace, stmt->out), &form);
}

sw_status swi_learn(swi_trace *trace) {
  if (!trace->knowledge) trace->knowledge = swi_calloc(1, sizeof *trace->knowledge);
  knowledge *k = trace->knowledge;
  if (!k) return swi_failure();
  const swi_graph *graph = trace->graph;
  while (k->facts.count < graph->n_nodes)
    if (!SWI_PUSH(&k->facts, (swi_fact){0})) return swi_failure();
  for (int own = swi_own_inputs(graph); k->n_captures < trace->captures.count; k->n_captures++)
    SWI_TRY(learn_capture(trace, graph->inputs.items[own + k->n_captures],
                          trace->captures.items[k->n_captures]));
  for (; k->n_stmts < graph->stmts.count; k->n_stmts++)
    SWI_TRY(learn_statement(trace, graph->stmts.items[k->n_stmts]));
  return SW_OK;
}

sw_status swi_is_known(const swi_operand *operand, bool *known) {
  *known = !operand->trace;
  /* A bare input has no node. */
  if (!operand->node) return SW_OK;
  SWI_TRY(swi_learn(operand->trace));
  *known = is_known(operand->trace, operand->node);
  return SW_OK;
}

void swi_knowledge_free(knowledge *k) {
  if (!k) return;
  for (int id = 0; id < k->facts.count; id++) swi_release(k->facts.items[id].computed);
  swi_free(k->facts.items);
  swi_arena_free(&k->forms);
  swi_free(k);
}
