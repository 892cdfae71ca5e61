/* Making and binding calls, and the values that are missing from them. */
#include "transform/call.h"

#include "runtime/bind.h"
#include "runtime/control.h"
#include "runtime/tree.h"

typedef struct {
  swi_attachment base;
  const swi_call_rules *rules;
  sw_value data;
  int n_in, n_out; /* before any pruning */
} attachment;

static const attachment *attachment_of(const swi_params *call) {
  return (const attachment *)call->call.attachment;
}

static void destroy(swi_attachment *base) {
  swi_release(((attachment *)base)->data);
  swi_free(base);
}

swi_callee swi_callee_of(const swi_params *call) {
  return (swi_callee){call->call.name, attachment_of(call)->rules, attachment_of(call)->data};
}

sw_value swi_call_datum(const swi_params *call, int position) {
  return swi_as_list(attachment_of(call)->data)->items[position];
}

sw_value swi_hold_graph(const swi_graph *graph) {
  return swi_closed_new(swi_graph_retain((swi_graph *)graph), NULL, NULL);
}

const swi_graph *swi_held_graph(sw_value held) { return swi_closed_of(held)->graph; }

sw_status swi_bind_call(swi_callee callee, sw_value graph, const sw_value *in, sw_value *out) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed || (callee.data.id && swi_failed(callee.data))) return swi_failure();
  attachment *a = swi_calloc(1, sizeof *a);
  if (!a) return swi_failure();
  swi_graph *body = closed->graph;
  bool sealed = callee.rules->jvp || callee.rules->transpose;
  *a = (attachment){{1, sealed, destroy},
                    callee.rules,
                    swi_retain(callee.data),
                    swi_own_inputs(body),
                    body->outputs.count};
  swi_params params = {.call = {callee.name, body, body->n_captures, &a->base}};
  bool fallible = callee.rules->fallible || swi_current.checks;
  const char *outer = swi_enter_location(fallible ? swi_ask_location() : NULL);
  sw_status status = swi_bind_graphs(SWI_CALL, params, a->n_in, in, &graph, out);
  swi_leave_location(outer);
  swi_attachment_release(&a->base);
  return status;
}

typedef struct {
  swi_callee callee;
  int n_in, n_out;
  const sw_value *like; /* the results of a transposable map */
} signature;

static void bind_body(void *context, const sw_value *in, sw_value *out) {
  const signature *s = context;
  if (s->callee.rules->body(s->callee.data, s->n_in, in, out) != SW_OK)
    swi_poison_all(s->n_out, out);
}

static sw_value trace_body(signature s, const sw_value *in) {
  return swi_trace_flat(s.n_in, in, s.n_out, bind_body, &s);
}

sw_status swi_trace_call(swi_callee callee, int n_in, const sw_value *in, int n_out,
                         sw_value *out) {
  return swi_bind_call(callee, trace_body((signature){callee, n_in, n_out, NULL}, in), in, out);
}

sw_value swi_call_or_run(const char *name, const swi_call_rules *rules, int n_in,
                         const sw_value *in) {
  sw_value result = SWI_NOTHING;
  SWI_NEED(sw_tracing()
               ? swi_trace_call((swi_callee){name, rules, SWI_NOTHING}, n_in, in, 1, &result)
               : rules->body(SWI_NOTHING, n_in, in, &result));
  return result;
}

static void bind_nothing(void *context, const sw_value *in, sw_value *out) {
  const signature *s = context;
  for (int i = 0; i < s->n_out; i++)
    out[i] =
        swi_missing(s->like[i], *in, SW_ERR_DERIVATIVE, "this linear map can only be transposed");
}

sw_status swi_bind_transposable(swi_callee callee, int n_in, const sw_value *in, int n_out,
                                const sw_value *like, sw_value *out) {
  signature s = {callee, n_in, n_out, like};
  return swi_bind_call(callee, swi_trace_flat(n_in, in, n_out, bind_nothing, &s), in, out);
}

sw_value swi_retrace_call(const swi_stmt *call, const sw_value *in) {
  const attachment *a = attachment_of(call->params);
  bool is_whole = a->n_in == swi_own_inputs(call->params->call.graph) && a->n_out == call->n_out;
  if (!a->rules->follows_platform || !is_whole) return SWI_NOTHING;
  return trace_body((signature){swi_callee_of(call->params), a->n_in, a->n_out, NULL}, in);
}

sw_value swi_missing(sw_value like, sw_value source, sw_status status, const char *message) {
  const swi_operand *typed = swi_typed_of(like);
  if (!typed) return swi_poison();
  swi_params params = {.missing = {typed->type->dtype, swi_shape_of(typed->type), status, message}};
  return swi_bind1(SWI_MISSING, &params, 1, &source);
}

sw_status swi_report_missing(const swi_params *missing) {
  return swi_fail((sw_status)missing->missing.status, "%s", missing->missing.message);
}
