/* Tangents of branches, loops and calls. In forward mode a branch or a loop stays one
 * statement, which also carries tangents. For reverse mode, transform/split makes two of it. */
#include "transform/jvp/control.h"

#include "runtime/control.h"
#include "transform/call.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/split/split.h"

/* Sets the results, and the tangents of just those that move. */
typedef sw_status (*binder)(const swi_control_jvp *c, sw_value *out, sw_value *tangents);

static swi_facts stops_tangent(const swi_node *result) {
  return !swi_can_have_tangent(result->type) ||
         swi_prims[result->stmt->prim].cls == SWI_CLASS_STEPWISE;
}

static sw_status find_activity(const swi_jvp *d, swi_control_jvp *c) {
  bool *in = swi_new_flags(d->stmt->n_in), *out = swi_new_flags(d->stmt->n_out + 1);
  for (int i = 0; in && i < d->stmt->n_in; i++) in[i] = !swi_is_zero(d->d_in[i]);
  if (!in || !out || !swi_flow_through(&(swi_analysis){.blocks = stops_tangent}, d->stmt, in, out))
    return swi_failure();
  for (int i = swi_nesting_of(d->stmt).n_carry; i--;) in[i] = out[i];
  *c = (swi_control_jvp){.d = d, .moving = {in, out}};
  return SW_OK;
}

static sw_status prepare(const swi_jvp *d, swi_control_jvp *c) {
  SWI_TRY(find_activity(d, c));
  c->tangents =
      swi_chosen_arrays(swi_view(d->d_in, d->stmt->n_in), d->stmt->in, c->moving.in).items;
  return c->tangents ? SW_OK : swi_failure();
}

static swi_jvp_mode inner_mode(const swi_jvp *d, const swi_variation *variation) {
  return (swi_jvp_mode){
      .split = d->split, .variation = variation, .marks_padding = d->marks_padding};
}

static bool gives_tangents(const swi_control_jvp *c) {
  return swi_count_flags(c->d->stmt->n_out, c->moving.out) > 0;
}

static sw_status finish(const swi_control_jvp *c, binder bind, sw_value *out, sw_value *d_out) {
  swi_values tangents = swi_blank(c->d->stmt->n_out);
  if (!tangents.items) return swi_failure();
  SWI_TRY(bind(c, out, tangents.items));
  swi_deal(&tangents, c->moving.out, swi_view(d_out, c->d->stmt->n_out));
  return SW_OK;
}

/* if */

static sw_status bind_joint_if(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  swi_part parts[2];
  for (int i = 0; i < 2; i++) {
    const swi_joint *branch = &c->body[i];
    SWI_TRY(swi_part_init(&parts[i], branch->graph, branch->values, true));
    swi_part_takes(&parts[i], branch->n_in, branch->in, c->d->in + 1);
    swi_part_takes(&parts[i], branch->n_d_in, branch->d_in, c->tangents);
    swi_part_gives(&parts[i], branch->n_out + branch->n_d_out, branch->out);
  }
  swi_values results = swi_blank(parts->n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_branch_between(c->d->x, parts, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, c->body->n_out)));
  return swi_store(tangents, results);
}

static sw_status jvp_if(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  swi_control_jvp c;
  SWI_TRY(prepare(d, &c));
  if (!gives_tangents(&c)) return swi_bind_primal(d, out);
  c.variation = d->variation ? d->variation + 1 : NULL;
  swi_jvp_mode mode = inner_mode(d, c.variation);
  const swi_graph *branches[] = {d->params->branch.on_true, d->params->branch.on_false};
  for (int i = 0; i < 2; i++)
    SWI_TRY(swi_trace_joint(branches[i], mode, c.moving.in + 1, c.moving.out, &c.body[i]));
  return finish(&c, d->split ? swi_split_if : bind_joint_if, out, d_out);
}

/* Loops */

/* One step, from (carry, its tangents, xs, their tangents) to the same with ys for xs. */
static sw_status joint_step(const swi_control_jvp *c, int n_carry, int n_xs, swi_part *step) {
  const swi_joint *body = c->body;
  const sw_value *in = c->d->in;
  int n_own = n_carry + n_xs, n_d_own = c->n_d_carry + c->n_d_xs;
  swi_set_nodes(body->values, body->n_in - n_own, body->in + n_own, in + n_own);
  swi_set_nodes(body->values, body->n_d_in - n_d_own, body->d_in + n_d_own, c->tangents + n_d_own);
  SWI_TRY(swi_part_init(step, body->graph, body->values, true));
  swi_part_takes(step, n_carry, body->in, in);
  swi_part_takes(step, c->n_d_carry, body->d_in, c->tangents);
  swi_part_takes(step, n_xs, body->in + n_carry, in + n_carry);
  swi_part_takes(step, c->n_d_xs, body->d_in + c->n_d_carry, c->tangents + c->n_d_carry);
  swi_part_gives(step, n_carry, body->out);
  swi_part_gives(step, c->n_d_carry, body->d_out);
  swi_part_gives(step, body->n_out - n_carry, body->out + n_carry);
  swi_part_gives(step, body->n_d_out - c->n_d_carry, body->d_out + c->n_d_carry);
  return SW_OK;
}

static sw_status sort_results(const swi_control_jvp *c, int n_carry, swi_values results,
                              sw_value *out, sw_value *tangents) {
  swi_values carry = swi_next(&results, n_carry);
  swi_values d_carry = swi_next(&results, c->n_d_carry);
  swi_values ys = swi_next(&results, c->body->n_out - n_carry), d_ys = results;
  SWI_TRY(swi_store(out, SWI_JOIN(carry, ys)));
  return swi_store(tangents, SWI_JOIN(d_carry, d_ys));
}

static sw_status bind_joint_scan(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  int n_carry = c->d->params->scan.n_carry;
  swi_part step;
  SWI_TRY(joint_step(c, n_carry, swi_nesting_of(c->d->stmt).n_stacks, &step));
  swi_values results = swi_blank(step.n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_scan_part(&step, n_carry + c->n_d_carry, c->d->params, results.items));
  return sort_results(c, n_carry, results, out, tangents);
}

static sw_status jvp_scan(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int n_carry = d->params->scan.n_carry, n_own = n_carry + swi_nesting_of(d->stmt).n_stacks;
  if (d->params->scan.steps == 0) {
    SWI_TRY(swi_store(d_out, swi_view(d->d_in, n_carry)));
    return swi_bind_primal(d, out);
  }
  swi_control_jvp c;
  SWI_TRY(prepare(d, &c));
  if (!gives_tangents(&c)) return swi_bind_primal(d, out);
  c.n_d_carry = swi_count_flags(n_carry, c.moving.in);
  c.n_d_xs = swi_count_flags(n_own, c.moving.in) - c.n_d_carry;

  swi_variation *variation = swi_new_facts(d->stmt->n_in);
  if (!variation) return swi_failure();
  for (int i = 0; i < d->stmt->n_in; i++) {
    bool steady = !d->variation || d->variation[i] == SWI_STEADY;
    variation[i] = i < n_own ? SWI_VARYING : steady ? SWI_STEADY : SWI_INVARIANT;
  }
  c.variation = variation;
  swi_jvp_mode mode = inner_mode(d, variation);
  SWI_TRY(swi_trace_joint(d->params->scan.body, mode, c.moving.in, c.moving.out, c.body));
  return finish(&c, d->split ? swi_split_scan : bind_joint_scan, out, d_out);
}

typedef struct {
  swi_part step; /* first, so that swi_bind_part() is the loop's body */
  const swi_jvp *d;
} joint_while;

static void joint_condition(void *context, const sw_value *in, sw_value *out) {
  const swi_jvp *d = ((const joint_while *)context)->d;
  swi_call_on_carry(d->params->loop.cond, d->stmt->n_out, in, d->in, out);
}

static sw_status bind_joint_while(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  int n_carry = c->d->stmt->n_out;
  joint_while loop = {.d = c->d};
  SWI_TRY(joint_step(c, n_carry, 0, &loop.step));
  swi_values results = swi_blank(loop.step.n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_while(loop.step.n_in, loop.step.operands, joint_condition, swi_bind_part, &loop,
                    results.items));
  return sort_results(c, n_carry, results, out, tangents);
}

static sw_status jvp_while(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  swi_control_jvp c;
  SWI_TRY(prepare(d, &c));
  if (!gives_tangents(&c)) return swi_bind_primal(d, out);
  int64_t block_length = d->split && !d->in_blocks ? swi_block_length(d->stmt) : 0;
  if (block_length) return swi_split_in_blocks(d, block_length, out, d_out);
  c.n_d_carry = swi_count_flags(d->stmt->n_out, c.moving.in);
  if (d->split) return finish(&c, swi_split_while, out, d_out);
  SWI_TRY(
      swi_trace_joint(d->params->loop.body, (swi_jvp_mode){0}, c.moving.in, c.moving.out, c.body));
  return finish(&c, bind_joint_while, out, d_out);
}

/* call */

/* Adds to `d_out` the derivative of the call's graph along `d_in`. The results are bound already.
 */
static sw_status add_through_graph(const swi_jvp *d, const sw_value *d_in, sw_value *d_out) {
  int n_out = d->stmt->n_out;
  sw_value *again = swi_new_values(n_out), *more = swi_new_values(n_out);
  swi_graph *graph = again && more ? swi_drop_effects(d->params->call.graph) : NULL;
  if (!graph) return swi_failure();
  swi_jvp_mode mode = inner_mode(d, d->variation);
  sw_status status = swi_jvp_graph(graph, mode, d->in, d_in, again, more);
  swi_graph_release(graph);
  for (int i = 0; i < n_out; i++) d_out[i] = swi_add_tangents(d_out[i], more[i]);
  return status;
}

/* A rule covers the call's arguments. It knows nothing of the captures, so the graph covers those.
 */
static sw_status jvp_call(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const swi_graph *graph = d->params->call.graph;
  const swi_call_rules *rules = swi_callee_of(d->params).rules;
  swi_jvp_mode mode = inner_mode(d, d->variation);
  if (!rules->jvp) return swi_jvp_graph(graph, mode, d->in, d->d_in, out, d_out);

  enum { ARGUMENTS, CAPTURES };
  sw_value *along[] = {swi_new_values(d->stmt->n_in), swi_new_values(d->stmt->n_in)};
  bool moves[2] = {false, false};
  if (!along[ARGUMENTS] || !along[CAPTURES]) return swi_failure();
  for (int i = 0; i < d->stmt->n_in; i++) {
    int kind = i < swi_own_inputs(graph) ? ARGUMENTS : CAPTURES;
    along[kind][i] = d->d_in[i];
    moves[kind] |= !swi_is_zero(d->d_in[i]);
  }
  swi_jvp by_rule = *d;
  by_rule.d_in = along[ARGUMENTS];
  SWI_TRY(moves[ARGUMENTS] ? rules->jvp(&by_rule, out, d_out) : swi_bind_primal(d, out));
  return moves[CAPTURES] ? add_through_graph(d, along[CAPTURES], d_out) : SW_OK;
}

const swi_jvp_rule swi_jvp_control[SWI_PRIM_COUNT] = {
    [SWI_IF] = {.joint = jvp_if},
    [SWI_SCAN] = {.joint = jvp_scan},
    [SWI_WHILE] = {.joint = jvp_while},
    [SWI_CALL] = {.joint = jvp_call},
};
