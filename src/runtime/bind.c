/* Binding: the one way by which a primitive is applied. Operations and the rules of passes all
 * come here, so each is written once, and serves eager code and traces alike.
 *
 *   bind(mul, x, y)   inside a trace    ==>   records z = mul(x, y), and gives a traced z
 *                     outside a trace   ==>   infers the type, runs the kernel, and gives an array
 *
 * What no kernel can run as it is, such as a loop or work on a GPU, is staged as a program of
 * one statement. To bind each statement of a graph in turn inlines it, and a pass is that walk
 * with its own rule in place of the binding. The operands must have been promoted and broadcast. */
#include "runtime/bind.h"

#include "backend/kernels/kernels.h"
#include "backend/sums.h"
#include "runtime/promote.h"
#include "runtime/trace.h"
#include "runtime/tree.h"
#include "runtime/watch.h"

typedef struct {
  swi_prim prim;
  const swi_params *params;
  int n_in, n_out;
  const sw_value *in;
} application;

static void bind_staged(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const application *a = context;
  (void)swi_bind(a->prim, a->params, a->n_in, a->in, out);
}

/* Whether a kernel can run it as it is. Sub-graphs gain from being simplified first. */
static bool suits_kernel(const application *a, sw_device device) {
  if (a->prim == SWI_PRINT) return true;
  if (!swi_is_host(device) || swi_has_trait(a->prim, SWI_TRAIT_NESTS)) return false;
  return !swi_is_factorisation(a->prim) || swi_kernel_factorises(a->prim, sw_dtype_of(a->in[0]));
}

static sw_status run_kernel(const application *a, bool placed, swi_arena *spill, sw_value *out) {
  const swi_type *few_types[8];
  swi_buffer *few_buffers[8];
  swi_type few_results[3];
  const swi_type **types = SWI_ROOM(few_types, a->n_in + a->n_out, spill);
  swi_buffer **buffers = SWI_ROOM(few_buffers, a->n_in + a->n_out, spill);
  swi_type *results = SWI_ROOM(few_results, a->n_out, spill);
  if (!types || !buffers || !results) return swi_failure();
  swi_kernel_args args = {a->prim, a->params,       a->n_in, a->n_out,
                          types,   types + a->n_in, buffers, buffers + a->n_in};

  for (int i = 0; i < a->n_in; i++) types[i] = swi_type_of(a->in[i]);
  for (int i = 0; i < a->n_out; i++) types[a->n_in + i] = &results[i];
  SWI_TRY(swi_infer(a->prim, a->params, a->n_in, types, results));
  if (a->n_in > 1 && swi_is_long_sum(a->prim, a->params, types[0], types[1]))
    return swi_stage(a->n_out, bind_staged, (void *)a, out);
  for (int i = 0; i < a->n_in; i++) {
    swi_buffer *buffer = swi_operand_of(a->in[i])->buffer;
    buffers[i] =
        swi_is_host(buffer->device) ? swi_buffer_retain(buffer) : swi_buffer_on(a->in[i], SWI_HOST);
    if (buffers[i]) continue;
    while (i--) swi_buffer_release(buffers[i]);
    return swi_failure();
  }
  SWI_TRY(swi_kernel_run(&args));

  for (int i = 0; i < a->n_out; i++)
    out[i] = (placed ? swi_array_new : swi_following_array)(&results[i], args.out[i]);
  for (int i = 0; i < a->n_out; i++) SWI_TRY(sw_check(out[i]));
  return SW_OK;
}

static sw_status run_now(const application *a, sw_value *out) {
  swi_placement placement = {0};
  for (int i = 0; i < a->n_in; i++) SWI_TRY(swi_place(&placement, swi_operand_of(a->in[i])));
  if (!suits_kernel(a, placement.device.platform ? placement.device : swi_current.device))
    return swi_stage(a->n_out, bind_staged, (void *)a, out);
  swi_arena spill = {0};
  sw_status status = run_kernel(a, placement.named, &spill, out);
  swi_arena_free(&spill);
  return status;
}

static swi_nan_trace trace_nan(const application *a) {
  swi_class cls = swi_prims[a->prim].cls;
  if (cls == SWI_CLASS_PREDICATE && swi_is_float(sw_dtype_of(a->in[0]))) {
    if (a->prim == SWI_IS_FINITE || a->in[0].id == a->in[1].id) return SWI_NO_NAN;
    return a->prim == SWI_NE ? SWI_NAN_UNKNOWN : SWI_NAN_IS_FALSE;
  }
  swi_nan_trace worst = SWI_NO_NAN;
  for (int i = 0; i < a->n_in; i++) {
    const swi_operand *operand = (const swi_operand *)swi_peek(a->in[i]);
    if (operand->type->dtype == SW_BOOL && operand->nan < worst) worst = operand->nan;
  }
  bool keeps_false = cls == SWI_CLASS_LINEAR || a->prim == SWI_AND || a->prim == SWI_OR;
  return worst == SWI_NO_NAN || keeps_false ? worst : SWI_NAN_UNKNOWN;
}

static sw_status bind(application a, sw_value *out) {
  sw_value few[8];
  sw_value *typed = a.n_in <= 8 ? few : swi_new_values(a.n_in);
  if (!typed) return swi_failure();
  for (int i = 0; i < a.n_in; i++) {
    const swi_operand *operand = swi_operand_of(a.in[i]);
    if (!operand) return swi_failure();
    typed[i] = operand->bare ? swi_materialize(a.in[i]) : a.in[i];
    if (operand->bare) SWI_TRY(sw_check(typed[i]));
  }
  a.in = typed;
  SWI_TRY(sw_tracing() ? swi_trace_record(a.prim, a.params, a.n_in, typed, out) : run_now(&a, out));
  if (swi_current.watch) swi_watch_statement(a.prim, a.params, a.n_in, typed, a.n_out, out);
  bool is_simple = a.n_out == 1 && !swi_has_trait(a.prim, SWI_TRAIT_NESTS);
  swi_operand *result = is_simple ? (swi_operand *)swi_peek(*out) : NULL;
  if (result && result->type->dtype == SW_BOOL) result->nan = trace_nan(&a);
  return SW_OK;
}

sw_status swi_bind(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                   sw_value *out) {
  static const swi_params none;
  application a = {prim, params ? params : &none, n_in, swi_result_count(prim, params, n_in), in};
  sw_status status = bind(a, out);
  if (status != SW_OK) swi_poison_all(a.n_out, out);
  return status;
}

sw_value swi_bind1(swi_prim prim, const swi_params *params, int n_in, const sw_value *in) {
  /* With no operand a sort would have no result to poison. */
  sw_value out = SWI_NOTHING;
  return swi_bind(prim, params, n_in, in, &out) == SW_OK || out.id ? out : swi_poison();
}

sw_status swi_bind_again(const swi_stmt *stmt, const sw_value *in, sw_value *out) {
  const char *outer = swi_enter_location(stmt->location);
  sw_status status = swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  swi_leave_location(outer);
  return status;
}

sw_value swi_node_value(const sw_value *values, const swi_node *node) {
  if (node->kind == SWI_NODE_LITERAL) return swi_scalar_value(node->type->dtype, node->literal);
  return values[node->id];
}

static sw_status walk(const swi_graph *graph, const sw_value *in, sw_value *out, swi_visitor visit,
                      void *context) {
  int widest = 2 * swi_widest_statement(graph);
  sw_value *values = swi_new_values(graph->n_nodes), *operands = swi_new_values(widest);
  if (!values || !operands) return swi_failure();

  for (int i = 0; i < graph->inputs.count; i++) {
    values[graph->inputs.items[i]->id] = swi_materialize(in[i]);
    SWI_TRY(sw_check(values[graph->inputs.items[i]->id]));
  }
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    sw_value *results = operands + stmt->n_in;
    for (int j = 0; j < stmt->n_in; j++) operands[j] = swi_node_value(values, stmt->in[j]);
    const char *outer = swi_enter_location(stmt->location);
    sw_status status = visit(stmt, operands, results, context);
    swi_leave_location(outer);
    SWI_TRY(status);
    for (int j = 0; j < stmt->n_out; j++) values[stmt->out[j].id] = results[j];
  }
  for (int i = 0; i < graph->outputs.count; i++) {
    out[i] = swi_node_value(values, graph->outputs.items[i]);
    SWI_TRY(sw_check(out[i]));
  }
  return SW_OK;
}

sw_status swi_graph_walk(const swi_graph *graph, const sw_value *in, sw_value *out,
                         swi_visitor visit, void *context) {
  sw_scope scope = sw_open();
  sw_status status = walk(graph, in, out, visit, context);
  if (status != SW_OK) swi_poison_all(graph->outputs.count, out);
  swi_close_with_all(scope, graph->outputs.count, out);
  return status;
}

static sw_status bind_stmt(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *context) {
  (void)context;
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

sw_status swi_graph_call(const swi_graph *graph, const sw_value *in, sw_value *out) {
  for (int i = 0; i < graph->inputs.count; i++) {
    const swi_type *type = swi_type_of(in[i]), *wanted = graph->inputs.items[i]->type;
    if (type && swi_same_shape(type, wanted) && sw_peek_dtype(in[i]) == wanted->dtype) continue;
    if (type)
      swi_record(SW_ERR_ARGUMENT, "input %d must be %s, not %s", i + swi_origin(),
                 swi_type_name(wanted).text, swi_value_name(in[i]).text);
    swi_poison_all(graph->outputs.count, out);
    return swi_failure();
  }
  return swi_graph_walk(graph, in, out, bind_stmt, NULL);
}
