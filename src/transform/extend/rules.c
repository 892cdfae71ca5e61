/* Derivatives from a user's rule, in either mode, whichever way the rule runs.
 *
 *                   forward mode                          reverse mode
 *   tangent rule    the rule                              the rule, transposed with the rest
 *   reverse rule    the rule's pullback, at zero          a call whose transpose is the rule
 *
 * Each way binds ordinary statements in the end, so higher orders follow. */
#include "transform/extend/rules.h"

#include "base/context.h"
#include "runtime/promote.h"
#include "transform/jvp/jvp.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

/* Reading what rules give */

sw_status swi_take_results(const char *what, const char *name, sw_value given, sw_value types,
                           sw_value *out) {
  swi_values leaves, wanted;
  SWI_TRY(swi_flatten(given, &leaves));
  SWI_TRY(swi_flatten(types, &wanted));
  if (leaves.count != wanted.count)
    return swi_refuse("the %s of %s must give %d arrays, not %d", what, name, wanted.count,
                      leaves.count);
  for (int i = 0; i < leaves.count; i++) {
    const swi_type *due = swi_typed_of(wanted.items[i])->type;
    const swi_operand *leaf = swi_operand_of(leaves.items[i]);
    if (!leaf) return swi_add_context("the %s of %s", what, name);
    if (!swi_same_shape(leaf->type, due) || (!leaf->bare && leaf->type->dtype != due->dtype))
      return swi_refuse("the %s of %s must give %s for output %d, not %s", what, name,
                        swi_type_name(due).text, i + swi_origin(),
                        swi_value_name(leaves.items[i]).text);
    out[i] = swi_convert(leaves.items[i], due->dtype);
  }
  return swi_check_values(leaves.count, out);
}

sw_status swi_take_tangents(const char *name, sw_value given, sw_value like, sw_value *d_out) {
  swi_values results;
  SWI_TRY(sw_check(given));
  SWI_TRY(swi_flatten(like, &results));
  bool *wanted = swi_new_flags(results.count);
  if (!wanted) return swi_failure();
  for (int i = 0; i < results.count; i++)
    wanted[i] = swi_can_have_tangent(swi_type_of(results.items[i]));
  if (swi_read_tangents(given, like, wanted, d_out) != SW_OK)
    return swi_add_context("the tangent rule of %s", name);
  for (int i = 0; i < results.count; i++)
    if (wanted[i] && swi_is_zero(d_out[i]))
      return swi_fail(SW_ERR_DERIVATIVE, "the tangent rule of %s gave no tangent for output %d",
                      name, i + swi_origin());
  return SW_OK;
}

sw_status swi_call_forward(const swi_jvp *d, sw_fn forward, sw_value argument, sw_value *out,
                           sw_value *residuals) {
  const char *name = d->params->call.name;
  const swi_nodes *outputs = &d->params->call.graph->outputs;
  const sw_value *types = swi_abstract_nodes(outputs->items, outputs->count);
  if (!types) return swi_failure();
  sw_value result = sw_call(forward, argument);
  SWI_TRY(sw_check(result));
  if (sw_length(result) != 2)
    return swi_refuse("the forward rule of %s must give a list of its result and its residuals",
                      name);
  *residuals = sw_at(result, 1);
  return swi_take_results("forward rule", name, sw_at(result, 0),
                          sw_list(outputs->count, types, NULL), out);
}

/* Tracing a rule */

/* A call's arguments or its results. */
typedef struct {
  int count;
  const sw_value *like;
  bool *moving;
} side;

typedef struct {
  swi_linear_rule apply;
  void *context;
  side from, to;
} linear_map;

static sw_status find_sides(const swi_jvp *d, side *arguments, side *results) {
  const swi_graph *graph = d->params->call.graph;
  int n_in = swi_own_inputs(graph), n_out = graph->outputs.count;
  *arguments = (side){n_in, d->in, swi_new_flags(n_in)};
  *results = (side){n_out, swi_abstract_nodes(graph->outputs.items, n_out),
                    swi_differentiable_outputs(graph)};
  if (!arguments->moving || !results->like || !results->moving) return swi_failure();
  for (int i = 0; i < n_in; i++) arguments->moving[i] = !swi_is_zero(d->d_in[i]);
  return SW_OK;
}

static swi_values moving_among(side s, const sw_value *values) {
  return swi_chosen(swi_view(values, s.count), s.moving);
}

static int count_moving(side s) { return swi_count_flags(s.count, s.moving); }

static void bind_map(void *context, const sw_value *in, sw_value *out) {
  const linear_map *map = context;
  sw_value *given = swi_new_values(map->from.count), *wanted = swi_new_values(map->to.count);
  for (int i = 0; given && i < map->from.count; i++)
    given[i] = map->from.moving[i] ? *in++ : swi_zeros(swi_typed_of(map->from.like[i])->type);
  if (!given || !wanted || map->apply(map->context, given, wanted) != SW_OK ||
      swi_store(out, moving_among(map->to, wanted)) != SW_OK)
    swi_poison_all(count_moving(map->to), out);
}

/* The map as a sw_graph, between those that move. NULL on failure. */
static const swi_closed *trace_map(linear_map map) {
  if (swi_check_values(map.from.count, map.from.like) != SW_OK) return NULL;
  return swi_closed_of(swi_trace_flat(count_moving(map.from),
                                      moving_among(map.from, map.from.like).items,
                                      count_moving(map.to), bind_map, &map));
}

/* Zeros for a traced map's own inputs, then its captures. A linear map is its own derivative at
 * any point, and so at this one. */
static sw_value *origin_of(const swi_closed *map) {
  int n_own = swi_own_inputs(map->graph);
  sw_value *zeros = swi_new_values(n_own);
  for (int i = 0; zeros && i < n_own; i++) zeros[i] = swi_zeros(map->graph->inputs.items[i]->type);
  return zeros ? swi_closed_operands(map, zeros) : NULL;
}

/* Differentiating the rule, and not just binding it, leaves only statements that can be transposed,
 * whatever loops and calls it has. */
sw_status swi_jvp_by_tangent_rule(const swi_jvp *d, swi_linear_rule rule, void *context,
                                  sw_value *d_out) {
  side arguments, results;
  SWI_TRY(find_sides(d, &arguments, &results));
  const swi_closed *map = trace_map((linear_map){rule, context, arguments, results});
  if (!map) return swi_failure();
  swi_values along = SWI_JOIN(moving_among(arguments, d->d_in), swi_blank(map->graph->n_captures));
  swi_values tangents = swi_blank(results.count);
  sw_value *at = origin_of(map), *zeros = swi_new_values(results.count);
  if (!at || !along.items || !zeros || !tangents.items) return swi_failure();
  SWI_TRY(swi_jvp_graph(map->graph, (swi_jvp_mode){.split = d->split}, at, along.items, zeros,
                        tangents.items));
  swi_deal(&tangents, results.moving, swi_view(d_out, results.count));
  return SW_OK;
}

/* The call takes (tangents, residuals). Its data is the reverse rule's graph. */
static sw_status transpose_by_rule(const swi_transposition *t, sw_value *sums) {
  const swi_graph *rule = swi_held_graph(swi_callee_of(t->params).data);
  int n_tangents = rule->outputs.count, n_out = t->stmt->n_out;
  sw_value *in =
      SWI_JOIN(swi_view(t->ct_out, n_out), swi_view(t->in + n_tangents, rule->n_captures)).items;
  sw_value *ct_in = swi_new_values(n_tangents);
  if (!in || !ct_in) return swi_failure();
  for (int i = 0; i < n_out; i++) in[i] = swi_instantiate(in[i], t->stmt->out[i].type);
  SWI_TRY(swi_graph_call(rule, in, ct_in));
  for (int i = 0; i < n_tangents; i++) sums[i] = swi_add_tangents(sums[i], ct_in[i]);
  return SW_OK;
}

static sw_status defer_to_transpose(const char *name, const swi_closed *rule, swi_values like,
                                    swi_values tangents, sw_value *out) {
  static const swi_call_rules rules = {.transpose = transpose_by_rule};
  swi_values in = SWI_JOIN(tangents, swi_view(rule->captures, rule->graph->n_captures));
  if (!in.items || !like.items) return swi_failure();
  return swi_bind_transposable((swi_callee){name, &rules, swi_hold_graph(rule->graph)}, in.count,
                               in.items, like.count, like.items, out);
}

static sw_status transpose_now(const swi_closed *rule, const sw_value *tangents, sw_value *out) {
  sw_value *at = origin_of(rule), *sums = swi_new_values(rule->graph->inputs.count);
  bool *moving = swi_new_flags(rule->graph->inputs.count);
  if (!at || !sums || !moving) return swi_failure();
  int n_own = swi_own_inputs(rule->graph);
  for (int i = 0; i < n_own; i++) moving[i] = true;
  SWI_TRY(swi_pull_back(rule->graph, at, moving, tangents, NULL, sums));
  return swi_store(out, swi_view(sums, n_own));
}

sw_status swi_jvp_by_reverse_rule(const swi_jvp *d, swi_linear_rule rule, void *context,
                                  sw_value *d_out) {
  side arguments, results;
  SWI_TRY(find_sides(d, &arguments, &results));
  const swi_closed *map = trace_map((linear_map){rule, context, results, arguments});
  swi_values along = moving_among(arguments, d->d_in), tangents = swi_blank(results.count);
  if (!map || !along.items || !tangents.items) return swi_failure();
  swi_values like = moving_among(results, results.like);
  SWI_TRY(d->split ? defer_to_transpose(d->params->call.name, map, like, along, tangents.items)
                   : transpose_now(map, along.items, tangents.items));
  swi_deal(&tangents, results.moving, swi_view(d_out, results.count));
  return SW_OK;
}
