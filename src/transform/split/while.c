/* Reverse mode through a while loop, whose number of steps is not known until it has run.
 *
 * The known part counts the steps. The linear part is one call, whose transpose goes
 * through them backwards and computes each one's state again from a checkpoint. Checkpoints lie on
 * a stack of fixed depth, each halfway from the one below to the step that is wanted: O(n log n)
 * time. All of it is ordinary loops and updates, so it can be differentiated and batched in turn.
 */
#include "runtime/control.h"
#include "transform/call.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/simplify/liveness.h"
#include "transform/split/split.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/totals.h"
#include "transform/transpose/transpose.h"

/* The linear statement takes (the loop's operands, tangents, the joint graph's captures, steps). */
typedef struct {
  const swi_graph *body;  /* without effects */
  const swi_graph *joint; /* of the body, split */
  int n_carry, n_d_carry, n_d_in;
  const swi_node *const *d_in; /* the joint graph's inputs that are tangents */
} while_tangent;

/* The call's data */
enum { BODY, JOINT };

/* Of a list with an entry per input of the joint graph, those for the tangents. */
static swi_values tangents_in(const while_tangent *w, swi_values list) {
  swi_next(&list, w->body->inputs.count);
  return swi_next(&list, w->n_d_in);
}

static sw_value count_of(int64_t count) {
  return swi_scalar_value(SW_I64, (swi_scalar){.i64 = count});
}

/* A stack of depth d serves 2^(d - 1) steps by halving; beyond that it is slower, but still right.
 */
static int64_t stack_depth(const while_tangent *w) {
  enum { SHALLOW = 16, DEEP = 32, LARGE_STATE = 4 << 20 };
  size_t bytes = 0;
  for (int i = 0; i < w->n_carry && bytes < LARGE_STATE; i++)
    bytes += swi_byte_size(w->body->inputs.items[i]->type);
  return bytes < LARGE_STATE ? DEEP : SHALLOW;
}

/* The carry of the backward loop: these, a stack per carry of the original, then the cotangents of
 * the tangents that are live. The loop that pushes checkpoints carries all but the cotangents. */
enum {
  REMAINING, /* steps yet to be reversed */
  TOP,       /* of the stack */
  POSITIONS, /* the step that each checkpoint comes before */
  STACKS
};

typedef struct {
  const while_tangent *w;
  const sw_value *operands;
  int64_t depth;
  const bool *live; /* per tangent operand: whether a cotangent can reach it */
  int n_live;
  const bool *wide; /* per tangent operand: whether its cotangent is a total; see totals.h */
} reversal;

/* Advancing: the carry is a state, then the steps yet to take. */

static void has_steps_left(void *context, const sw_value *in, sw_value *out) {
  *out = sw_gt(in[((const reversal *)context)->w->n_carry], 0);
}

static void take_step(void *context, const sw_value *in, sw_value *out) {
  const reversal *r = context;
  int n_carry = r->w->n_carry;
  out[n_carry] = sw_sub(in[n_carry], 1);
  swi_call_on_carry(r->w->body, n_carry, in, r->operands, out);
}

/* Pushing checkpoints, until the top one is the state before the last step that remains. */

static sw_value gap_to_last_step(const sw_value *in) {
  return sw_sub(sw_sub(in[REMAINING], 1), swi_index_axis(in[POSITIONS], 0, in[TOP]));
}

static void is_short_of_last_step(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  *out = sw_gt(gap_to_last_step(in), 0);
}

static void read_top(const reversal *r, const sw_value *in, sw_value *state) {
  for (int i = 0; i < r->w->n_carry; i++) state[i] = swi_index_axis(in[STACKS + i], 0, in[TOP]);
}

static sw_status push_checkpoint(reversal *r, const sw_value *in, sw_value *out) {
  int n_carry = r->w->n_carry;
  sw_value *from = swi_new_values(n_carry + 1), *to = swi_new_values(n_carry + 1);
  if (!from || !to) return swi_failure();
  /* Keep every state if they all fit, and spend the last place on the one that is wanted. */
  sw_value gap = gap_to_last_step(in), room = sw_sub(r->depth - 1, in[TOP]);
  sw_value half = swi_binary(SWI_DIV, sw_add(gap, 1), count_of(2));
  sw_value jump = sw_ifelse(sw_le(gap, room), 1, sw_ifelse(sw_gt(room, 1), half, gap));
  read_top(r, in, from);
  from[n_carry] = jump;
  SWI_TRY(swi_while(n_carry + 1, from, has_steps_left, take_step, r, to));

  sw_value position = sw_add(swi_index_axis(in[POSITIONS], 0, in[TOP]), jump);
  out[REMAINING] = in[REMAINING];
  out[TOP] = sw_add(in[TOP], 1);
  out[POSITIONS] = swi_update_axis(in[POSITIONS], 0, out[TOP], position);
  for (int i = 0; i < n_carry; i++)
    out[STACKS + i] = swi_update_axis(in[STACKS + i], 0, out[TOP], to[i]);
  return SW_OK;
}

static void push_body(void *context, const sw_value *in, sw_value *out) {
  reversal *r = context;
  if (push_checkpoint(r, in, out) != SW_OK) swi_poison_all(STACKS + r->w->n_carry, out);
}

/* Reversing the last step that remains. */

static void has_steps_to_reverse(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  *out = sw_gt(in[REMAINING], 0);
}

static sw_status reverse_step(reversal *r, const sw_value *in, sw_value *out) {
  const while_tangent *w = r->w;
  swi_values carried = swi_view(in, STACKS + w->n_carry + r->n_live);
  swi_values stack = swi_next(&carried, STACKS + w->n_carry);
  swi_values inputs = SWI_JOIN(swi_view(r->operands, w->joint->inputs.count));
  swi_values sums = swi_blank(inputs.count), ct_out = swi_blank(w->n_carry + w->n_d_carry);
  if (!inputs.items || !sums.items || !ct_out.items) return swi_failure();
  SWI_TRY(swi_while(stack.count, stack.items, is_short_of_last_step, push_body, r, out));
  read_top(r, out, inputs.items);

  swi_values cotangents = tangents_in(w, sums);
  swi_deal(&carried, r->live, cotangents);
  for (int i = 0; i < w->n_d_in; i++) tangents_in(w, inputs).items[i] = SWI_NOTHING;
  /* What was carried for the carry belongs to the body's outputs, and its inputs start afresh. */
  for (int i = 0; i < w->n_d_carry; i++) {
    ct_out.items[w->n_carry + i] = cotangents.items[i];
    cotangents.items[i] = SWI_NOTHING;
  }
  const sw_value *totals = swi_set_totals_aside(w->n_d_in, r->wide, cotangents.items);
  if (!totals) return swi_failure();
  SWI_TRY(swi_transpose_graph(w->joint, inputs.items, ct_out.items, NULL, sums.items));
  swi_add_to_totals(w->n_d_in, r->wide, totals, cotangents.items);

  SWI_TRY(swi_store(out + stack.count, swi_chosen_arrays(cotangents, w->d_in, r->live)));
  out[REMAINING] = sw_sub(in[REMAINING], 1);
  out[TOP] = sw_sub(out[TOP], 1);
  return SW_OK;
}

static void reverse_body(void *context, const sw_value *in, sw_value *out) {
  reversal *r = context;
  if (reverse_step(r, in, out) != SW_OK) swi_poison_all(STACKS + r->w->n_carry + r->n_live, out);
}

/* Flags the tangents that the results with a cotangent depend on, over any number of steps. */
static bool *find_live(const while_tangent *w, const sw_value *ct_out) {
  const swi_node *const *d_out = w->joint->outputs.items + w->n_carry;
  bool *live = swi_new_flags(w->n_d_in), *none = swi_new_flags(w->joint->outputs.count);
  swi_flow *flow = live && none ? swi_find_live(w->joint, none) : NULL;
  if (!flow) return NULL;
  for (int i = 0; i < w->n_d_carry; i++) swi_flow_add(flow, w->d_in[i], !swi_is_zero(ct_out[i]));
  for (bool grown = true; grown;) {
    grown = false;
    for (int i = 0; i < w->n_d_in; i++) {
      if (live[i] || !swi_flow_at(flow, w->d_in[i])) continue;
      grown = live[i] = true;
      if (i < w->n_d_carry) swi_flow_add(flow, d_out[i], true);
    }
  }
  swi_flow_free(flow);
  return live;
}

static sw_status transpose_while(const swi_transposition *t, sw_value *sums) {
  const swi_graph *body = swi_held_graph(swi_call_datum(t->params, BODY));
  const swi_graph *joint = swi_held_graph(swi_call_datum(t->params, JOINT));
  const while_tangent *w = &(while_tangent){body,
                                            joint,
                                            body->outputs.count,
                                            t->stmt->n_out,
                                            swi_own_inputs(joint) - body->inputs.count,
                                            joint->inputs.items + body->inputs.count};
  reversal r = {w, t->in, stack_depth(w), find_live(w, t->ct_out), 0, NULL};
  if (!r.live) return swi_failure();
  r.n_live = swi_count_flags(w->n_d_in, r.live);
  bool *wide = swi_find_totals(joint, body->inputs.count + w->n_d_carry);
  sw_value *stack = swi_new_values(STACKS + w->n_carry);
  if (!stack || !wide) return swi_failure();
  wide += body->inputs.count;
  for (int i = 0; i < w->n_d_in; i++) wide[i] &= r.live[i];
  r.wide = wide;

  stack[REMAINING] = t->in[t->stmt->n_in - 1];
  stack[TOP] = count_of(0);
  stack[POSITIONS] = swi_insert_axis(count_of(0), 0, r.depth);
  for (int i = 0; i < w->n_carry; i++) stack[STACKS + i] = swi_insert_axis(t->in[i], 0, r.depth);
  /* A carry's cotangent starts as its result's; a capture's adds to the sum so far. */
  swi_values cotangents = tangents_in(w, swi_view(sums, t->stmt->n_in)), of_captures = cotangents;
  swi_next(&of_captures, w->n_d_carry);
  swi_start_totals(w->n_d_in, wide, w->d_in, cotangents.items);
  swi_values start = SWI_JOIN(swi_view(t->ct_out, w->n_d_carry), of_captures);
  swi_values init =
      SWI_JOIN(swi_view(stack, STACKS + w->n_carry), swi_chosen_arrays(start, w->d_in, r.live));
  swi_values last = swi_blank(init.count);
  if (!init.items || !last.items) return swi_failure();
  SWI_TRY(swi_while(init.count, init.items, has_steps_to_reverse, reverse_body, &r, last.items));

  swi_next(&last, STACKS + w->n_carry);
  for (int i = 0; i < w->n_d_in; i++)
    if (r.live[i])
      cotangents.items[i] = swi_add_tangents(i < w->n_d_carry ? cotangents.items[i] : SWI_NOTHING,
                                             *swi_next(&last, 1).items);
  swi_finish_totals(w->n_d_in, wide, cotangents.items);
  return SW_OK;
}

/* The known part: the carry is the loop's own, then the steps taken. */

static void counted_condition(void *context, const sw_value *in, sw_value *out) {
  const swi_jvp *d = context;
  swi_call_on_carry(d->params->loop.cond, d->stmt->n_out, in, d->in, out);
}

static void counted_body(void *context, const sw_value *in, sw_value *out) {
  const swi_jvp *d = context;
  int n_carry = d->stmt->n_out;
  out[n_carry] = sw_add(in[n_carry], 1);
  swi_call_on_carry(d->params->loop.body, n_carry, in, d->in, out);
}

sw_value swi_run_and_count(const swi_jvp *d, sw_value *out) {
  int n_carry = d->stmt->n_out;
  sw_value zero = count_of(0);
  swi_values init = SWI_JOIN(swi_view(d->in, n_carry), swi_view(&zero, 1));
  swi_values last = swi_blank(init.count);
  if (!init.items || !last.items) return swi_poison();
  SWI_NEED(
      swi_while(init.count, init.items, counted_condition, counted_body, (void *)d, last.items));
  SWI_NEED(swi_store(out, swi_next(&last, n_carry)));
  return *last.items;
}

sw_status swi_split_while(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  static const swi_call_rules rules = {.transpose = transpose_while};
  const swi_jvp *d = c->d;
  sw_value steps = swi_run_and_count(d, out);
  SWI_TRY(sw_check(steps));
  sw_value body = swi_closed_new(swi_drop_effects(d->params->loop.body), NULL, NULL);
  SWI_TRY(sw_check(body));
  swi_joint joint;
  SWI_TRY(swi_trace_joint(swi_held_graph(body), (swi_jvp_mode){.split = true}, c->moving.in,
                          c->moving.out, &joint));
  swi_values in = SWI_JOIN(swi_view(d->in, joint.n_in), swi_view(c->tangents, joint.n_d_in),
                           joint.captures, swi_view(&steps, 1));
  if (!in.items) return swi_failure();
  swi_callee callee = {"while_tangent", &rules, SW_LIST(body, swi_hold_graph(joint.graph))};
  return swi_bind_transposable(callee, in.count, in.items, c->n_d_carry, c->tangents, tangents);
}
