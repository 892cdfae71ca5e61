/* Transposition, the last step of reverse mode: walks a graph's linear statements backwards, and
 * sums each node's cotangents.
 *
 *   dy = scale(dx, c)                     ct_y = scale(ct_z, x)
 *   dz = scale(dy, x) + scale(dx, y)  ==> ct_x = scale(ct_z, y) + scale(ct_y, c)
 *
 * It assumes a split graph, in which each statement is either known or linear in the tangents. The
 * known ones are bound first, as they are. */
#include "transform/transpose/transpose.h"

#include "transform/jvp/jvp.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"

const swi_transpose_rule *swi_transpose_rule_of(swi_prim prim) {
  static const swi_transpose_rule *const families[] = {
      swi_transpose_elementwise, swi_transpose_structure, swi_transpose_indexing,
      swi_transpose_linalg, swi_transpose_control};
  for (int i = 0; i < SWI_COUNT_OF(families); i++) {
    const swi_transpose_rule *rule = &families[i][prim];
    if (rule->each || rule->all || rule->in_place) return rule;
  }
  return NULL;
}

/* The cotangent of a read of part of an array. It waits until all that comes whole has been summed,
 * and is then added in place. Otherwise a loop that reads y[t] would add a whole array each step.
 */
typedef struct deferred {
  const swi_stmt *read;
  sw_value ct;
  struct deferred *next;
} deferred;

typedef struct {
  const swi_facts *linear; /* per node, as are the next three */
  sw_value *values, *sums;
  deferred **waiting;
  deferred *spare;
  sw_value *in, *ct_out, *operand_sums; /* room for one statement */
} sweep;

static swi_transposition describe(sweep *s, const swi_stmt *stmt, const sw_value *ct_out) {
  for (int i = 0; i < stmt->n_in; i++) s->in[i] = swi_node_value(s->values, stmt->in[i]);
  return (swi_transposition){stmt, stmt->params, s->in, ct_out, ct_out[0]};
}

/* The whole cotangent of `node`. */
static sw_value settle(sweep *s, const swi_node *node) {
  sw_value sum = s->sums[node->id];
  for (const deferred *part = s->waiting[node->id]; part; part = part->next) {
    swi_transposition t = describe(s, part->read, &part->ct);
    const char *outer = swi_enter_location(part->read->location);
    if (!swi_is_zero(sum)) sum = swi_reshape(sum, swi_shape_of(swi_operand_type(&t, 0)));
    sum = swi_transpose_rule_of(part->read->prim)->in_place(&t, sum);
    swi_leave_location(outer);
  }
  return s->waiting[node->id] ? swi_reshape(sum, swi_shape_of(node->type)) : sum;
}

static bool takes_cotangent(const sweep *s, const swi_node *node) {
  return s->linear[node->id] && swi_can_have_tangent(node->type);
}

static sw_status accumulate(sweep *s, const swi_node *node, sw_value ct) {
  s->sums[node->id] = swi_add_tangents(s->sums[node->id], ct);
  return swi_check_values(1, &s->sums[node->id]);
}

/* Reads of a reshaped array go on waiting, for the array itself. */
static void pass_on_reads(sweep *s, const swi_stmt *reshape) {
  deferred **from = &s->waiting[reshape->out[0].id], **to = &s->waiting[reshape->in[0]->id];
  while (*from) {
    deferred *part = *from;
    *from = part->next;
    part->next = *to;
    *to = part;
  }
}

/* The rule gets each operand's sum so far, so that a loop can carry it and add to it in place. */
static sw_status apply_to_all(sweep *s, const swi_transpose_rule *rule,
                              const swi_transposition *t) {
  const swi_stmt *stmt = t->stmt;
  for (int i = 0; i < stmt->n_in; i++) {
    s->operand_sums[i] = s->sums[stmt->in[i]->id];
    s->sums[stmt->in[i]->id] = SWI_NOTHING;
  }
  SWI_TRY(rule->all(t, s->operand_sums));
  for (int i = 0; i < stmt->n_in; i++)
    if (takes_cotangent(s, stmt->in[i])) SWI_TRY(accumulate(s, stmt->in[i], s->operand_sums[i]));
  return SW_OK;
}

static sw_status transpose_statement(sweep *s, const swi_stmt *stmt) {
  if (stmt->prim == SWI_RESHAPE) pass_on_reads(s, stmt);
  bool reached = false;
  for (int i = 0; i < stmt->n_out; i++) {
    s->ct_out[i] = settle(s, &stmt->out[i]);
    reached |= !swi_is_zero(s->ct_out[i]);
  }
  if (!reached) return SW_OK;
  SWI_TRY(swi_check_values(stmt->n_out, s->ct_out));
  const swi_transpose_rule *rule = swi_transpose_rule_of(stmt->prim);
  if (!rule)
    return swi_fail(SW_ERR_DERIVATIVE, "%s cannot be transposed", swi_prims[stmt->prim].name);

  if (rule->in_place) {
    deferred **waiting = &s->waiting[stmt->in[0]->id];
    *s->spare = (deferred){stmt, s->ct_out[0], *waiting};
    *waiting = s->spare++;
    return SW_OK;
  }
  swi_transposition t = describe(s, stmt, s->ct_out);
  if (rule->all) return apply_to_all(s, rule, &t);
  /* Last to first: an update's cotangent is read before its place is cleared, which saves a copy.
   */
  for (int i = stmt->n_in - 1; i >= 0; i--)
    if (takes_cotangent(s, stmt->in[i])) SWI_TRY(accumulate(s, stmt->in[i], rule->each(&t, i)));
  return SW_OK;
}

static sw_status sweep_init(sweep *s, const swi_graph *graph, const sw_value *in) {
  swi_facts *linear_inputs = swi_new_facts(graph->inputs.count);
  if (!linear_inputs) return swi_failure();
  for (int i = 0; i < graph->inputs.count; i++) linear_inputs[i] = in[i].id == 0;
  int widest = swi_widest_statement(graph);
  *s = (sweep){.linear = swi_find_linear(graph, linear_inputs),
               .values = swi_new_values(graph->n_nodes),
               .sums = swi_new_values(graph->n_nodes),
               .waiting = swi_scratch((size_t)graph->n_nodes, sizeof(deferred *)),
               .spare = swi_scratch((size_t)graph->stmts.count, sizeof(deferred)),
               .in = swi_new_values(widest),
               .ct_out = swi_new_values(widest),
               .operand_sums = swi_new_values(widest)};
  bool complete = s->linear && s->values && s->sums && s->waiting && s->spare && s->in &&
                  s->ct_out && s->operand_sums;
  return complete ? SW_OK : swi_failure();
}

sw_status swi_transpose_graph(const swi_graph *graph, const sw_value *in, const sw_value *ct_out,
                              sw_value *out, sw_value *sums) {
  sweep s;
  SWI_TRY(sweep_init(&s, graph, in));
  bool *known = swi_new_flags(graph->stmts.count);
  if (!known) return swi_failure();
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    known[i] = stmt->n_out == 0 || !s.linear[stmt->out[0].id];
  }
  swi_set_nodes(s.values, graph->inputs.count, graph->inputs.items, in);
  SWI_TRY(swi_bind_selected(graph, known, s.values));

  swi_set_nodes(s.sums, graph->inputs.count, graph->inputs.items, sums);
  for (int i = 0; i < graph->outputs.count; i++) {
    const swi_node *output = graph->outputs.items[i];
    if (takes_cotangent(&s, output)) SWI_TRY(accumulate(&s, output, ct_out[i]));
    if (out) out[i] = swi_node_value(s.values, output);
  }
  for (int i = graph->stmts.count - 1; i >= 0; i--) {
    if (known[i]) continue;
    const char *outer = swi_enter_location(graph->stmts.items[i]->location);
    sw_status status = transpose_statement(&s, graph->stmts.items[i]);
    swi_leave_location(outer);
    SWI_TRY(status);
  }
  for (int i = 0; i < graph->inputs.count; i++) sums[i] = settle(&s, graph->inputs.items[i]);
  return swi_check_values(graph->inputs.count, sums);
}

sw_status swi_pull_back(const swi_graph *graph, const sw_value *in, const bool *moving,
                        const sw_value *ct_out, sw_value *out, sw_value *ct_in) {
  return swi_pull_back_marked(graph, false, in, moving, ct_out, out, ct_in);
}

sw_status swi_pull_back_marked(const swi_graph *graph, bool marks_padding, const sw_value *in,
                               const bool *moving, const sw_value *ct_out, sw_value *out,
                               sw_value *ct_in) {
  int n_in = graph->inputs.count, n_out = graph->outputs.count;
  bool *seeded = swi_new_flags(n_out);
  if (!seeded) return swi_failure();
  for (int i = 0; i < n_out; i++) seeded[i] = !swi_is_zero(ct_out[i]);
  swi_joint joint;
  swi_jvp_mode mode = {.split = true, .marks_padding = marks_padding};
  SWI_TRY(swi_trace_joint(graph, mode, moving, seeded, &joint));

  swi_values inputs = SWI_JOIN(swi_view(in, n_in), swi_blank(joint.n_d_in), joint.captures);
  swi_values seeds = SWI_JOIN(swi_blank(n_out), swi_chosen(swi_view(ct_out, n_out), seeded));
  swi_values sums = swi_blank(inputs.count), outputs = swi_blank(seeds.count);
  if (!inputs.items || !seeds.items || !sums.items || !outputs.items) return swi_failure();
  SWI_TRY(swi_transpose_graph(joint.graph, inputs.items, seeds.items, outputs.items, sums.items));
  swi_next(&sums, n_in); /* the primal inputs have none */
  swi_deal(&sums, moving, swi_view(ct_in, n_in));
  return out ? swi_store(out, swi_next(&outputs, n_out)) : SW_OK;
}
