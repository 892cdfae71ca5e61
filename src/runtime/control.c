/* Structured control flow. Each body is traced once, to a sub-graph, and closure conversion
 * turns what it closed over into operands of the statement:
 *
 *   if (p) a * x else b   ==>   if(p, a, x, b) with {(a, x, b): mul(a, x)} and {(a, x, b): b}
 *
 * The graphs of one statement take the same captures in the same order, used or not, so that
 * passes can treat them alike (ir/nesting.h). Inference checks that their other types agree. */
#include "runtime/control.h"

#include "runtime/bind.h"
#include "runtime/tree.h"

sw_status swi_bind_graphs(swi_prim prim, swi_params params, int count, const sw_value *leading,
                          const sw_value *graphs, sw_value *out) {
  swi_stmt form = {.prim = prim, .params = &params};
  swi_nesting nesting = swi_nesting_of(&form);
  swi_closed *first = swi_closed_of(graphs[0]);
  swi_closed *last = first ? swi_closed_of(graphs[nesting.count - 1]) : NULL;
  if (!last) return swi_failure();
  if (last != first) SWI_TRY(swi_share_captures(first, last));
  nesting.graphs[0] = first->graph;
  nesting.graphs[nesting.count - 1] = last->graph;
  nesting.n_captures = last->graph->n_captures;
  params = swi_renest(&form, &nesting);
  int n_in = count + nesting.n_captures;
  sw_value *in = swi_new_values(n_in);
  for (int i = 0; in && i < n_in; i++) in[i] = i < count ? leading[i] : last->captures[i - count];
  return in ? swi_bind(prim, &params, n_in, in, out) : swi_failure();
}

sw_status swi_bind_if(sw_value pred, sw_value on_true, sw_value on_false, sw_value *out) {
  return swi_bind_graphs(SWI_IF, (swi_params){.branch = {0}}, 1, &pred,
                         (sw_value[]){on_true, on_false}, out);
}

sw_status swi_bind_while(const sw_value *init, sw_value cond, sw_value body, sw_value *out) {
  const swi_closed *test = swi_closed_of(cond);
  if (!test) return swi_failure();
  return swi_bind_graphs(SWI_WHILE, (swi_params){.loop = {0}}, swi_own_inputs(test->graph), init,
                         (sw_value[]){cond, body}, out);
}

sw_status swi_bind_scan(swi_scan_form form, const sw_value *operands, sw_value body,
                        sw_value *out) {
  swi_params params = {.scan = {NULL, form.steps, form.reverse, form.n_carry, 0}};
  return swi_bind_graphs(SWI_SCAN, params, form.n_carry + form.n_xs, operands, &body, out);
}

static sw_status leave(sw_scope scope, sw_status status, int n_out, sw_value *out) {
  if (status != SW_OK) swi_poison_all(n_out, out);
  swi_close_with_all(scope, n_out, out);
  return status;
}

typedef struct {
  swi_side bind;
  void *context;
  bool taken;
} branch;

static void bind_side(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const branch *b = context;
  b->bind(b->context, b->taken, out);
}

sw_status swi_if(sw_value pred, int n_out, swi_side side, void *context, sw_value *out) {
  sw_scope scope = sw_open();
  sw_value yes = swi_trace_flat(0, NULL, n_out, bind_side, &(branch){side, context, true});
  sw_value no = swi_failed(yes)
                    ? yes
                    : swi_trace_flat(0, NULL, n_out, bind_side, &(branch){side, context, false});
  return leave(scope, swi_bind_if(pred, yes, no, out), n_out, out);
}

sw_status swi_while(int n_carry, const sw_value *init, swi_body cond, swi_body body, void *context,
                    sw_value *out) {
  sw_scope scope = sw_open();
  sw_value test = swi_trace_flat(n_carry, init, 1, cond, context);
  sw_value step = swi_failed(test) ? test : swi_trace_flat(n_carry, init, n_carry, body, context);
  return leave(scope, swi_bind_while(init, test, step, out), n_carry, out);
}

sw_value swi_abstract_slice(sw_value stack) {
  const swi_type *type = swi_type_of(stack);
  if (!type) return swi_poison();
  if (type->rank == 0) return swi_invalid("cannot step along %s", swi_value_name(stack).text);
  return sw_abstract(sw_peek_dtype(stack), (sw_ints){type->rank - 1, type->shape + 1});
}

sw_status swi_scan(swi_scan_form form, const sw_value *operands, swi_body body, void *context,
                   sw_value *out) {
  sw_scope scope = sw_open();
  int n_in = form.n_carry + form.n_xs, n_out = form.n_carry + form.n_ys;
  sw_value *like = swi_new_values(n_in);
  for (int i = 0; like && i < n_in; i++)
    like[i] = i < form.n_carry ? operands[i] : swi_abstract_slice(operands[i]);
  sw_value step = like ? swi_trace_flat(n_in, like, n_out, body, context) : swi_poison();
  return leave(scope, swi_bind_scan(form, operands, step, out), n_out, out);
}
