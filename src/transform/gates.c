/* Finding faults in derivatives. The passes see only primitives, so the boundary of the user's
 * operation is marked for them by two *gates*. These are calls that change no value:
 *
 *   y = f(a, b)      ==>      a, s = enter(a);  b, t = enter(b);  y = leave(f(a, b), s + t, false)
 *
 * The *token* from `enter` is 1 if its operand has a bad element, and else 0. The derivative of
 * either gate is a gate of the same kind, and its transpose is one of the other kind. So in every
 * mode and to every order, a derivative comes in by one gate and goes out by another, where it is
 * checked. The token, a float so that it can have a tangent, takes the excuse from the first to the
 * second. The last operand of `leave` holds the excuses of the lower orders.
 *
 * The checks stand beside the gates, since a linear statement can have no effect. */
#include <string.h>

#include <swage/arithmetic.h>

#include "runtime/promote.h"
#include "transform/call.h"
#include "transform/faults.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"
#include "transform/values.h"

/* Batching wraps a call in another of the same name, so gates are known by that. */
static const char GATE[] = "(gate)";

/* A gate's data */
enum { OPERATION, LEVEL };
/* Its operands and results */
enum { VALUE, TOKEN, EXCUSED };

static const swi_call_rules enter_rules, leave_rules;

bool swi_is_gate(const swi_stmt *stmt) {
  return stmt->prim == SWI_CALL && strcmp(stmt->params->call.name, GATE) == 0;
}

static sw_checks level_of(sw_value data) {
  int64_t level = SW_CHECK_NAN;
  (void)sw_static_int_of(swi_as_list(data)->items[LEVEL], &level);
  return (sw_checks)level;
}

static sw_value no_token(void) { return swi_zeros(swi_scalar_type(SW_F64)); }
static sw_value no_excuse(void) { return swi_zeros(swi_scalar_type(SW_BOOL)); }

static sw_status enter(sw_value data, sw_value x, sw_value *out) {
  return swi_trace_call((swi_callee){GATE, &enter_rules, data}, 1, &x, 2, out);
}

static sw_value leave(sw_value data, sw_value y, sw_value token, sw_value excused) {
  sw_value result = SWI_NOTHING;
  SWI_NEED(swi_trace_call((swi_callee){GATE, &leave_rules, data}, 3,
                          (sw_value[]){y, token, excused}, 1, &result));
  return result;
}

static sw_status check_derivative(sw_value data, sw_value derivative, sw_value excused) {
  sw_value fault = sw_and(swi_is_bad(derivative, level_of(data)), sw_not(excused));
  return swi_forbid_fault(sw_text_of(swi_as_list(data)->items[OPERATION]), fault, 1, &derivative,
                          "its derivative makes {}");
}

/* enter */

static sw_status body_enter(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  out[VALUE] = *in;
  out[TOKEN] = swi_convert(swi_has_bad(*in, level_of(data)), SW_F64);
  return sw_check(out[TOKEN]);
}

static sw_status jvp_enter(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  return enter(swi_callee_of(d->params).data, d->dx, d_out);
}

static sw_status transpose_enter(const swi_transposition *t, sw_value *sums) {
  if (swi_is_zero(t->ct)) return SW_OK;
  sw_value data = swi_callee_of(t->params).data;
  sw_value token = swi_instantiate(t->ct_out[TOKEN], t->stmt->out[TOKEN].type);
  SWI_TRY(check_derivative(data, t->ct, sw_ne(token, 0)));
  *sums = swi_add_tangents(*sums, leave(data, t->ct, token, no_excuse()));
  return sw_check(*sums);
}

static const swi_call_rules enter_rules = {
    .body = body_enter, .jvp = jvp_enter, .transpose = transpose_enter};

/* leave */

static sw_status body_leave(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data;
  (void)n_in;
  *out = in[VALUE];
  return SW_OK;
}

static sw_status jvp_leave(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  if (swi_is_zero(d->dx)) return SW_OK;
  sw_value data = swi_callee_of(d->params).data;
  sw_value token = swi_instantiate(d->d_in[TOKEN], d->stmt->in[TOKEN]->type);
  sw_value excused =
      sw_or(sw_or(d->in[EXCUSED], sw_ne(d->in[TOKEN], 0)), swi_has_bad(d->x, level_of(data)));
  if (!d->split) SWI_TRY(check_derivative(data, d->dx, sw_or(excused, sw_ne(token, 0))));
  *d_out = leave(data, d->dx, token, excused);
  return sw_check(*d_out);
}

static sw_status transpose_leave(const swi_transposition *t, sw_value *sums) {
  sw_value entered[2];
  SWI_TRY(enter(swi_callee_of(t->params).data, t->ct, entered));
  sums[VALUE] = swi_add_tangents(sums[VALUE], entered[VALUE]);
  if (swi_is_linear(t, TOKEN))
    sums[TOKEN] = swi_add_tangents(sums[TOKEN], sw_add(entered[TOKEN], t->in[EXCUSED]));
  return swi_check_values(2, sums);
}

static const swi_call_rules leave_rules = {
    .body = body_leave, .jvp = jvp_leave, .transpose = transpose_leave};

/* Placing them. The operands of an operation are found only as it runs, so its statements are bound
 * a second time. The first ones stay for the sake of their checks. */

typedef struct {
  swi_trace *trace;
  sw_value data, token;
  swi_map values; /* of the nodes that have been met, by address; in scratch memory */
} replay;

static sw_status note(replay *r, const swi_node *node, sw_value value) {
  sw_value *held = swi_failed(value) ? NULL : swi_new_values(1);
  if (held) *held = value;
  return held && swi_map_add(&r->values, (uintptr_t)node, held) ? SW_OK : swi_failure();
}

static const sw_value *noted(const replay *r, const swi_node *node) {
  return swi_map_find(&r->values, (uintptr_t)node, NULL, NULL);
}

/* A node that has not been met comes from outside the operation. */
static sw_value value_of(replay *r, const swi_node *node) {
  const sw_value *found = noted(r, node);
  if (found) return *found;
  sw_value entered[2] = {swi_traced(r->trace, node)};
  if (node->kind == SWI_NODE_LITERAL || !swi_can_have_tangent(node->type)) return entered[VALUE];
  SWI_NEED(enter(r->data, entered[VALUE], entered));
  r->token = sw_add(r->token, entered[TOKEN]);
  SWI_NEED(note(r, node, entered[VALUE]));
  return entered[VALUE];
}

static sw_status replay_statement(replay *r, const swi_stmt *stmt) {
  sw_value *in = swi_new_values(stmt->n_in + stmt->n_out);
  if (!in) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) in[i] = value_of(r, stmt->in[i]);
  SWI_TRY(swi_bind_again(stmt, in, in + stmt->n_in));
  for (int i = 0; i < stmt->n_out; i++) SWI_TRY(note(r, &stmt->out[i], in[stmt->n_in + i]));
  return SW_OK;
}

static sw_value replace_leaf(const replay *r, sw_value leaf) {
  const swi_operand *old = sw_kind_of(leaf) == SW_KIND_TRACED ? swi_operand_of(leaf) : NULL;
  const sw_value *again = old && old->node ? noted(r, old->node) : NULL;
  if (!again || !swi_can_have_tangent(old->node->type)) return leaf;
  sw_value y = leave(r->data, *again, r->token, no_excuse());
  return old->bare ? swi_trace_as_bare(y, old->type->dtype) : y;
}

sw_status swi_bind_between_gates(const swi_watch *watch, int n_leaves, sw_value *leaves) {
  const swi_graph *graph = watch->trace->graph;
  /* A print inside a loop or call must not run twice. */
  for (int s = watch->first_stmt; s < watch->end_stmt; s++)
    if (graph->stmts.items[s]->effects && graph->stmts.items[s]->n_out) return SW_OK;
  replay r = {
      .trace = watch->trace,
      .data = SW_LIST(sw_text(watch->name ? watch->name : ""), sw_static_int(swi_current.checks)),
      .token = no_token()};
  sw_status status = sw_check(r.data);
  for (int s = watch->first_stmt; status == SW_OK && s < watch->end_stmt; s++)
    if (!graph->stmts.items[s]->effects) status = replay_statement(&r, graph->stmts.items[s]);
  for (int i = 0; status == SW_OK && i < n_leaves; i++) {
    leaves[i] = replace_leaf(&r, leaves[i]);
    status = sw_check(leaves[i]);
  }
  swi_map_free(&r.values);
  return status;
}
