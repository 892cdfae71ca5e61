/* Splitting a whole graph, a branch or a scan into its known and its linear part. */
#include "transform/split/split.h"

#include <string.h>

#include "runtime/control.h"
#include "transform/call.h"
#include "transform/part.h"

sw_value swi_linearize(const swi_graph *graph, const sw_value *in, const bool *moving,
                       sw_value *out) {
  const bool *moving_out = swi_differentiable_outputs(graph);
  if (!moving_out) return swi_poison();
  swi_joint joint;
  swi_residuals residuals;
  swi_part known, linear;
  SWI_NEED(swi_trace_joint(graph, (swi_jvp_mode){.split = true}, moving, moving_out, &joint));
  SWI_NEED(swi_choose_residuals(&joint, 0, NULL, &residuals));
  swi_set_nodes(joint.values, joint.n_in, joint.in, in);

  SWI_NEED(swi_part_init(&known, joint.graph, joint.values, true));
  swi_part_gives(&known, joint.n_out, joint.out);
  swi_part_gives(&known, residuals.count, residuals.nodes);
  swi_values results = swi_blank(known.n_out);
  const sw_value *like = swi_abstract_nodes(joint.d_in, joint.n_d_in);
  if (!results.items || !like) return swi_poison();
  SWI_NEED(swi_stage(known.n_out, swi_bind_part, &known, results.items));
  SWI_NEED(swi_store(out, swi_next(&results, joint.n_out)));
  swi_set_nodes(joint.values, residuals.count, residuals.nodes, results.items);

  SWI_NEED(swi_part_init(&linear, joint.graph, joint.values, false));
  swi_part_takes(&linear, joint.n_d_in, joint.d_in, like);
  swi_part_gives(&linear, joint.n_d_out, joint.d_out);
  return swi_trace_flat(linear.n_in, like, linear.n_out, swi_bind_part, &linear);
}

/* if */

/* Each branch gives the results, then the true branch's residuals, then the false one's. The other
 * branch's are padding. */
typedef struct {
  swi_part parts[2];
  swi_residuals residuals[2];
  bool marks_padding;
} known_if;

static sw_value padding(const known_if *k, const swi_type *type) {
  if (!k->marks_padding) return swi_zeros(type);
  return swi_missing(swi_abstract_new(type, false), swi_scalar_value(SW_BOOL, (swi_scalar){0}),
                     SW_OK, "padding");
}

static void bind_known(void *context, bool taken, sw_value *out) {
  known_if *k = context;
  const swi_residuals *others = &k->residuals[taken];
  int count = k->parts[!taken].n_out, own = k->residuals[!taken].count;
  swi_bind_part(&k->parts[!taken], NULL, out);
  for (int i = 0; i < others->count; i++) out[count + i] = padding(k, others->nodes[i]->type);
  if (!taken) swi_rotate(out + count - own, own + others->count, own, sizeof *out);
}

sw_status swi_split_if(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  known_if known = {.marks_padding = c->d->marks_padding};
  int n_out = c->body->n_out, n_results = n_out;
  for (int i = 0; i < 2; i++) {
    const swi_joint *branch = &c->body[i];
    swi_set_nodes(branch->values, branch->n_in, branch->in, c->d->in + 1);
    swi_set_nodes(branch->values, branch->n_d_in, branch->d_in, c->tangents);
    SWI_TRY(swi_choose_residuals(branch, 0, c->variation, &known.residuals[i]));
    SWI_TRY(swi_part_init(&known.parts[i], branch->graph, branch->values, true));
    swi_part_gives(&known.parts[i], n_out, branch->out);
    swi_part_gives(&known.parts[i], known.residuals[i].count, known.residuals[i].nodes);
    n_results += known.residuals[i].count;
  }
  swi_values results = swi_blank(n_results);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_if(c->d->x, n_results, bind_known, &known, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, n_out)));

  swi_part linear[2];
  for (int i = 0; i < 2; i++) {
    const swi_joint *branch = &c->body[i];
    SWI_TRY(swi_part_init(&linear[i], branch->graph, branch->values, false));
    swi_values saved = swi_next(&results, known.residuals[i].count);
    swi_part_takes(&linear[i], saved.count, known.residuals[i].nodes, saved.items);
    swi_part_gives(&linear[i], branch->n_d_out, branch->d_out);
  }
  return swi_branch_between(c->d->x, linear, tangents);
}

/* scan */

/* Binds, ahead of the loop, all that is the same at every step, known or linear. */
static sw_status hoist_invariants(const swi_joint *body, int n_own, int n_d_own) {
  const swi_graph *graph = body->graph;
  swi_variation *inputs = swi_new_facts(graph->inputs.count);
  if (!inputs) return swi_failure();
  memset(inputs, SWI_VARYING, (size_t)n_own);
  memset(inputs + body->n_in, SWI_VARYING, (size_t)n_d_own);
  const swi_variation *variation = swi_find_variation(graph, inputs);
  if (!variation) return swi_failure();
  swi_part ahead;
  SWI_TRY(swi_part_init(&ahead, graph, body->values, false));
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (const swi_node *result = stmt->out; result < stmt->out + stmt->n_out; result++)
      if (!variation[result->id] && !swi_generates(stmt)) swi_part_gives(&ahead, 1, &result);
  }
  sw_value *hoisted = swi_new_values(ahead.n_out);
  if (!hoisted) return swi_failure();
  swi_bind_part(&ahead, NULL, hoisted);
  swi_set_nodes(body->values, ahead.n_out, ahead.out, hoisted);
  return swi_check_values(ahead.n_out, hoisted);
}

sw_status swi_split_scan(const swi_control_jvp *c, sw_value *out, sw_value *tangents) {
  const swi_params *params = c->d->params;
  const swi_joint *body = c->body;
  const sw_value *in = c->d->in;
  int n_carry = params->scan.n_carry, n_own = body->n_in - params->scan.n_captures;
  int n_d_own = c->n_d_carry + c->n_d_xs;
  swi_set_nodes(body->values, body->n_in - n_own, body->in + n_own, in + n_own);
  swi_set_nodes(body->values, body->n_d_in - n_d_own, body->d_in + n_d_own, c->tangents + n_d_own);
  SWI_TRY(hoist_invariants(body, n_own, n_d_own));
  swi_residuals residuals;
  SWI_TRY(swi_choose_residuals(body, n_carry, c->variation, &residuals));

  swi_part known;
  SWI_TRY(swi_part_init(&known, body->graph, body->values, true));
  swi_part_takes(&known, n_own, body->in, in);
  swi_part_gives(&known, body->n_out, body->out);
  swi_part_gives(&known, residuals.count, residuals.nodes);
  swi_values results = swi_blank(known.n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_scan_part(&known, n_carry, params, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, body->n_out)));

  swi_part linear;
  SWI_TRY(swi_part_init(&linear, body->graph, body->values, false));
  swi_part_takes(&linear, n_d_own, body->d_in, c->tangents);
  swi_part_takes(&linear, n_own - n_carry, body->in + n_carry, in + n_carry);
  swi_part_takes(&linear, residuals.count, residuals.nodes, results.items);
  swi_part_gives(&linear, body->n_d_out, body->d_out);
  return swi_scan_part(&linear, c->n_d_carry, params, tangents);
}
