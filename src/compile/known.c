/* Computing a known value: the statements that lead to it are bound again in a trace of their own,
 * without their effects. The simplifier then strips from each branch and loop what the value does
 * not depend on, which is all that is not known:
 *
 *   k, s = scan(0, 0, y) { k + y, s + p * y }      ==>      k = scan(0, y) { k + y }
 *
 * What is left runs once, while the traces under way are suspended. */
#include "compile/known.h"

#include <assert.h>
#include <string.h>

#include <swage/known.h>

#include "compile/compile.h"
#include "runtime/affine.h"
#include "runtime/control.h"
#include "runtime/knowledge.h"
#include "runtime/watch.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/simplify/liveness.h"

/* Running */

typedef struct {
  const swi_graph *graph;
  swi_graph_binder bind;
  sw_value *arrays; /* per input; zeroed for one that is not read */
  sw_status status; /* of binding it, which may give no output to poison */
} known_run;

static void bind_run(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  known_run *run = context;
  const swi_nodes *inputs = &run->graph->inputs;
  for (int i = 0; i < inputs->count; i++)
    if (!run->arrays[i].id) run->arrays[i] = swi_zeros(inputs->items[i]->type);
  run->status = run->bind(run->graph, run->arrays, out);
  if (run->status != SW_OK) swi_poison_all(run->graph->outputs.count, out);
}

static sw_status compute_operands(const known_run *run, const sw_value *operands) {
  swi_flow *liveness = swi_find_live(run->graph, NULL);
  sw_status status = liveness ? SW_OK : swi_failure();
  for (int i = 0; status == SW_OK && i < run->graph->inputs.count; i++) {
    if (!swi_flow_at(liveness, run->graph->inputs.items[i])) continue;
    run->arrays[i] = sw_known(operands[i]);
    assert(run->arrays[i].id);
    status = sw_check(run->arrays[i]);
  }
  swi_flow_free(liveness);
  return status;
}

sw_status swi_run_known(const swi_graph *graph, swi_graph_binder bind, const sw_value *operands,
                        sw_value *out) {
  known_run run = {graph, bind, swi_new_values(graph->inputs.count), SW_OK};
  if (!run.arrays) return swi_failure();
  SWI_TRY(compute_operands(&run, operands));
  SWI_TRY(sw_use_backend(SW_AUTO));
  swi_trace *suspended = swi_suspend_traces();
  sw_value whole = swi_trace_flat(0, NULL, graph->outputs.count, bind_run, &run);
  sw_status status = run.status;
  if (status == SW_OK)
    status =
        swi_evaluate_graph(whole, &(sw_compile_options){.device = SWI_HOST}, SWI_FOR_ONE_RUN, out);
  swi_resume_traces(suspended);
  return status;
}

/* Slicing */

/* What to use for a node in place of its statement; a zeroed handle to bind that again. */
typedef sw_value (*shortcut)(swi_trace *trace, const swi_node *node, const void *context);

static sw_value known_shortcut(swi_trace *trace, const swi_node *node, const void *context) {
  (void)context;
  if (node->kind == SWI_NODE_LITERAL) return SWI_NOTHING;
  const swi_fact *fact = swi_fact_of(trace, node);
  if (!fact->known) return swi_zeros(node->type);
  if (fact->computed.id) return fact->computed;
  if (fact->form && fact->form->n_terms == 0)
    return swi_fill(node->type, (swi_scalar){.f64 = fact->form->constant});
  return fact->captured;
}

static sw_value bind_slice(swi_trace *trace, const swi_node *node, shortcut cut,
                           const void *context) {
  const swi_graph *graph = trace->graph;
  sw_value *values = swi_new_values(graph->n_nodes);
  bool *needed = swi_new_flags(graph->n_nodes), *selected = swi_new_flags(graph->stmts.count);
  if (!values || !needed || !selected) return swi_poison();
  needed[node->id] = true;
  values[node->id] = cut(trace, node, context);
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_out; i++)
      selected[s] |= needed[stmt->out[i].id] && !values[stmt->out[i].id].id;
    for (int i = 0; selected[s] && i < stmt->n_in; i++) {
      int id = stmt->in[i]->id;
      if (!needed[id]) values[id] = cut(trace, stmt->in[i], context);
      needed[id] = true;
    }
  }
  SWI_NEED(swi_bind_selected(graph, selected, values));
  return swi_node_value(values, node);
}

static void bind_value(void *operand, const sw_value *in, sw_value *out) {
  (void)in;
  const swi_operand *x = operand;
  *out = bind_slice(x->trace, x->node, known_shortcut, NULL);
}

static sw_value compute(const swi_operand *x) {
  const swi_closed *slice = swi_closed_of(swi_trace_flat(0, NULL, 1, bind_value, (void *)x));
  swi_graph *quiet = slice ? swi_drop_effects(slice->graph) : NULL;
  swi_graph *simple = quiet ? swi_simplify(quiet, NULL) : NULL;
  sw_value result = SWI_NOTHING;
  sw_status status =
      simple ? swi_run_known(simple, swi_graph_call, slice->captures, &result) : swi_failure();
  swi_graph_release(quiet);
  swi_graph_release(simple);
  SWI_NEED(status);
  /* Like any array that is made during a trace, it must be on no device in particular. */
  return swi_array_new(x->node->type, swi_buffer_on(result, SWI_HOST));
}

/* Asking */

/* An array of one element, which in a trace swi_constant() would capture. */
static sw_value single(const swi_type *type, swi_scalar element) {
  swi_buffer *buffer = swi_buffer_new(swi_byte_size(type));
  if (buffer) memcpy(buffer->data, &element, swi_byte_size(type));
  return swi_array_new(type, buffer);
}

static sw_value known_value(sw_value x) {
  const swi_operand *operand = swi_operand_of(x);
  bool known = false;
  if (!operand || swi_is_known(operand, &known) != SW_OK) return swi_poison();
  if (!known) return SWI_NOTHING;
  const swi_node *node = operand->node;
  if (!node) return x;
  if (node->kind == SWI_NODE_LITERAL) return single(node->type, node->literal);

  const swi_fact *fact = swi_fact_of(operand->trace, node);
  if (fact->computed.id) return fact->computed;
  if (fact->captured.id) return known_value(fact->captured);
  if (fact->form && fact->form->n_terms == 0)
    return single(node->type, (swi_scalar){.f64 = fact->form->constant});
  sw_value array = compute(operand);
  SWI_NEED(sw_check(array));
  swi_assign(&swi_fact_of(operand->trace, node)->computed, array);
  return array;
}

/* A value whose trace has ended is made again, in a trace that is then thrown away. */
static sw_value known_again(sw_value x) {
  sw_value no_argument;
  swi_trace *trace = swi_trace_begin(sw_null(), &no_argument);
  if (!trace) return swi_poison();
  sw_value again = sw_recompute(x);
  sw_value array = sw_check(again) == SW_ERR_STALE ? SWI_NOTHING : swi_share(known_value(again));
  swi_trace_abort(trace);
  return array;
}

static sw_value known(sw_value x) {
  swi_drop_watch();
  /* A binding would be asked for the locations of checks that never run. */
  SWI_NEED(sw_use_location(NULL));
  bool has_ended = sw_kind_of(x) == SW_KIND_TRACED &&
                   !swi_trace_is_open(((const swi_operand *)swi_peek(x))->trace);
  return has_ended ? known_again(x) : swi_share(known_value(x));
}

sw_value sw_known(sw_value x) { return SWI_OP("known", known(x)); }

/* Asking for other values of an input. The slice becomes the body of a scan over those, in a trace
 * that is thrown away. What is neither known nor the input stays as it is, and is captured. */

typedef struct {
  sw_value x, value;
  const swi_operand *input;
} substitution;

static sw_value substituted(sw_value x, const substitution *s);

static sw_value input_shortcut(swi_trace *trace, const swi_node *node, const void *context) {
  const substitution *s = context;
  if (node->kind == SWI_NODE_LITERAL) return SWI_NOTHING;
  if (node == s->input->node) return s->value;
  const swi_fact *fact = swi_fact_of(trace, node);
  if (fact->captured.id) return substituted(fact->captured, s);
  return fact->known || node->kind == SWI_NODE_INPUT ? swi_traced(trace, node) : SWI_NOTHING;
}

static sw_value substituted(sw_value x, const substitution *s) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return swi_poison();
  if (!operand->node || operand->trace->depth < s->input->trace->depth) return x;
  SWI_NEED(swi_learn(operand->trace));
  return bind_slice(operand->trace, operand->node, input_shortcut, s);
}

static void bind_substituted(void *context, const sw_value *in, sw_value *out) {
  substitution *s = context;
  s->value = *in;
  *out = substituted(s->x, s);
}

static bool is_slice_of(const swi_type *slice, const swi_type *stack) {
  return slice->dtype == stack->dtype &&
         swi_ints_equal(swi_shape_of(slice), (sw_ints){stack->rank - 1, stack->shape + 1});
}

static sw_value known_at(sw_value x, sw_value input, sw_value values) {
  substitution s = {.x = x, .input = swi_operand_of(input)};
  const swi_operand *result = swi_operand_of(x), *all = swi_operand_of(values);
  if (!s.input || !result || !all) return swi_poison();
  if (!s.input->node) return swi_invalid("`input` must be a traced value");
  if (s.input->bare || result->bare || all->bare) return swi_invalid("each value needs a dtype");
  if (all->type->rank == 0 || !is_slice_of(s.input->type, all->type))
    return swi_invalid("%s is no slice of %s", swi_value_name(input).text,
                       swi_value_name(values).text);

  swi_drop_watch();
  SWI_NEED(sw_use_location(NULL));
  sw_value no_argument, stacked = SWI_NOTHING;
  swi_trace *trace = swi_trace_begin(sw_null(), &no_argument);
  if (!trace) return swi_poison();
  swi_scan_form form = {0, 1, 1, all->type->shape[0], false};
  sw_status status = swi_scan(form, &values, bind_substituted, &s, &stacked);
  sw_value array = status == SW_OK ? swi_share(known_value(stacked)) : swi_poison();
  swi_trace_abort(trace);
  return array;
}

sw_value sw_known_at(sw_value x, sw_value input, sw_value values) {
  return SWI_OP("known_at", known_at(x, input, values));
}
