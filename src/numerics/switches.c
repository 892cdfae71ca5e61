/* Finding switches, and tracing a function again so that it shows them and lets them be forced.
 *
 *   x, tau -> ifelse(x < tau, a, b)
 *
 *   ==>   x, tau, forced -> side = is_nan(forced) ? x < tau : forced
 *                           ifelse(side, a, b), [x - tau], [side]
 *
 * A branch shows the switches of both its sides, and a scan those of every step. A while loop has
 * no room for that. It shows one blind switch, whose side is a tally of all that it met. */
#include "numerics/switches.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/motion.h"
#include "numerics/problem.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/tangent.h"

/* Finding */

typedef enum { SMOOTH, KINK, JUMP } roughness;

static roughness roughness_of(const swi_stmt *stmt) {
  if (stmt->n_in == 0 || !swi_is_float(stmt->in[0]->type->dtype)) return SMOOTH;
  switch (stmt->prim) {
  case SWI_ABS:
  case SWI_PMAX:
  case SWI_PMIN:
  case SWI_CLAMP:
  case SWI_MAX:
  case SWI_MIN:
  case SWI_CUMMAX:
  case SWI_CUMMIN: return KINK;
  case SWI_SIGN:
  case SWI_FLOOR:
  case SWI_CEILING:
  case SWI_ROUND_EVEN:
  case SWI_ROUND_AWAY:
  case SWI_REMAINDER:
  case SWI_ATAN2: return JUMP;
  case SWI_SORT: return stmt->n_in > 1 ? JUMP : KINK;
  case SWI_CONVERT: return swi_is_float(stmt->out->type->dtype) ? SMOOTH : JUMP;
  default: return swi_prims[stmt->prim].cls == SWI_CLASS_PREDICATE ? JUMP : SMOOTH;
  }
}

/* The facts: a value changes smoothly with a variable, or with an input that moves. */
enum { VARIES = 1, MOVES = 2 };

static swi_facts lost_at(const swi_node *result) {
  swi_prim prim = result->stmt->prim;
  if (prim == SWI_STOP_GRADIENT) return MOVES;
  bool is_stepwise = swi_prims[prim].cls == SWI_CLASS_STEPWISE;
  return is_stepwise || !swi_is_float(result->type->dtype) ? VARIES | MOVES : 0;
}

/* How many switches a graph or a statement has. */
typedef struct survey {
  int64_t count;
  struct survey *parts; /* per statement, by the id of its first result; or per sub-graph */
} survey;

static bool is_opaque(const swi_stmt *stmt) {
  return swi_nesting_of(stmt).sealed && strcmp(stmt->params->call.name, "rematerialised") != 0;
}

static sw_status survey_graph(const swi_switch_query *query, const swi_graph *graph,
                              const swi_facts *inputs, survey *s);

static sw_status survey_nested(const swi_switch_query *query, const swi_stmt *stmt,
                               const swi_facts *nodes, survey *s) {
  swi_nesting nesting = swi_nesting_of(stmt);
  swi_facts *inputs = swi_new_facts(stmt->n_in);
  s->parts = swi_scratch(SWI_MAX_SUBGRAPHS, sizeof *s->parts);
  if (!inputs || !s->parts) return swi_failure();
  for (int i = 0; i < stmt->n_in - nesting.n_selectors; i++)
    inputs[i] =
        nodes[i < nesting.n_carry ? stmt->out[i].id : stmt->in[nesting.n_selectors + i]->id];
  for (int g = 0; g < nesting.count; g++) {
    SWI_TRY(survey_graph(query, nesting.graphs[g], inputs, &s->parts[g]));
    s->count += s->parts[g].count;
  }
  s->count = stmt->prim == SWI_WHILE ? s->count > 0 : s->count * nesting.steps;
  return SW_OK;
}

static sw_status survey_graph(const swi_switch_query *query, const swi_graph *graph,
                              const swi_facts *inputs, survey *s) {
  swi_facts *nodes = swi_new_facts(graph->n_nodes);
  s->parts = swi_scratch((size_t)graph->n_nodes, sizeof *s->parts);
  if (!nodes || !s->parts ||
      !swi_flow_forward(&(swi_analysis){.blocks = lost_at}, graph, inputs, nodes))
    return swi_failure();
  for (int k = 0; k < graph->stmts.count; k++) {
    const swi_stmt *stmt = graph->stmts.items[k];
    swi_facts facts = query->moving ? 0 : MOVES;
    for (int i = 0; i < stmt->n_in; i++) facts |= nodes[stmt->in[i]->id];
    if (facts != (VARIES | MOVES) || stmt->n_out == 0 || is_opaque(stmt)) continue;
    survey *own = &s->parts[stmt->out->id];
    if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS))
      SWI_TRY(survey_nested(query, stmt, nodes, own));
    else if (roughness_of(stmt) >= (query->kinks ? KINK : JUMP))
      own->count = swi_element_count(stmt->in[0]->type);
    s->count += own->count;
  }
  return SW_OK;
}

/* Showing the switches of a statement. Each function sets its results, the gaps and the sides. */

enum { GAPS = SWI_GAPS, SIDES = SWI_SIDES, SHOWN };

static sw_value wide(sw_value x) { return swi_convert(x, SW_F64); }

static sw_value unknown(int64_t count) {
  return swi_fill(&(swi_type){SW_F64, 1, {count}}, (swi_scalar){.f64 = NAN});
}

/* A switch as it chooses by itself, and its result on the side `forced`. Where that is a zeroed
 * handle, the jump goes to the last event. */
typedef struct {
  sw_value gap, side, result;
} anatomy;

static anatomy dissect_extreme(const swi_stmt *stmt, sw_value x, sw_value y) {
  if (stmt->prim == SWI_MAX || stmt->prim == SWI_MIN) {
    swi_axes kept = swi_other_axes(stmt->in[0]->type->rank, stmt->params->axes.axes, SW_NONE);
    y = swi_broadcast(y, swi_shape_of(stmt->in[0]->type), swi_ints(&kept));
  }
  return (anatomy){sw_sub(x, y), sw_eq(x, y), SWI_NOTHING};
}

static anatomy dissect_sort(const swi_stmt *stmt, sw_value keys) {
  sw_value places = swi_iota(SW_I64, swi_shape_of(stmt->in[0]->type), stmt->params->sort.axis);
  sw_value sorted[2];
  (void)swi_bind(SWI_SORT, stmt->params, 2, (sw_value[]){keys, places}, sorted);
  return (anatomy){swi_full_like(keys, NAN), sorted[1], SWI_NOTHING};
}

static anatomy dissect(const swi_stmt *stmt, const sw_value *in, sw_value y, sw_value forced) {
  sw_value x = in[0], side = swi_convert(forced, stmt->out->type->dtype);
  switch (stmt->prim) {
  case SWI_ABS: return (anatomy){x, sw_sign(x), sw_mul(x, side)};
  case SWI_PMAX:
  case SWI_PMIN: {
    sw_value gap = stmt->prim == SWI_PMAX ? sw_sub(x, in[1]) : sw_sub(in[1], x);
    return (anatomy){gap, sw_sign(gap), sw_ifelse(sw_gt(side, 0), x, in[1])};
  }
  case SWI_CLAMP: {
    sw_value from_low = sw_sub(x, in[1]), from_high = sw_sub(x, in[2]);
    return (anatomy){sw_ifelse(sw_lt(sw_abs(from_low), sw_abs(from_high)), from_low, from_high),
                     sw_sign(sw_sub(x, y)),
                     sw_ifelse(sw_eq(side, 0), x, sw_ifelse(sw_lt(side, 0), in[1], in[2]))};
  }
  case SWI_REMAINDER:
    return (anatomy){sw_div(x, in[1]), swi_unary(SWI_ROUND_EVEN, sw_div(sw_sub(x, y), in[1])),
                     sw_sub(x, sw_mul(side, in[1]))};
  case SWI_ATAN2: return (anatomy){x, sw_sign(y), SWI_NOTHING};
  case SWI_MAX:
  case SWI_MIN:
  case SWI_CUMMAX:
  case SWI_CUMMIN: return dissect_extreme(stmt, x, y);
  case SWI_SORT: return dissect_sort(stmt, x);
  case SWI_IS_FINITE: return (anatomy){swi_full_like(x, NAN), y, side};
  default: return (anatomy){stmt->n_in == 2 ? sw_sub(x, in[1]) : x, y, side};
  }
}

static sw_status show_plain(const swi_stmt *stmt, const sw_value *in, sw_value forced,
                            sw_value *out) {
  SWI_TRY(swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out));
  int64_t count = swi_element_count(stmt->in[0]->type);
  forced = swi_reshape(forced, swi_shape_of(stmt->in[0]->type));
  anatomy a = dissect(stmt, in, *out, forced);
  sw_value is_free = sw_is_nan(forced), *shown = out + stmt->n_out;
  if (a.result.id) *out = sw_ifelse(is_free, *out, a.result);
  shown[GAPS] = swi_reshape(wide(a.gap), SW_INTS(count));
  shown[SIDES] = swi_reshape(sw_ifelse(is_free, wide(a.side), forced), SW_INTS(count));
  return SW_OK;
}

static void show_graph(const swi_graph *graph, const survey *s, const sw_value *in, sw_value forced,
                       sw_value *out);

typedef struct {
  const swi_stmt *stmt;
  const survey *inside; /* per sub-graph */
  const sw_value *in;
  sw_value forced;
} nest;

static void show_branch(void *context, bool taken, sw_value *out) {
  const nest *n = context;
  const swi_graph *graph = swi_side_of(n->stmt->params, taken);
  int g = !taken;
  int64_t start = g ? n->inside[0].count : 0, limit = start + n->inside[g].count;
  show_graph(graph, &n->inside[g], n->in + 1, swi_slice_axis(n->forced, 0, start, limit), out);
  for (int i = n->stmt->n_out; i < n->stmt->n_out + SHOWN; i++) {
    sw_value both[2];
    both[g] = out[i];
    both[!g] = unknown(n->inside[!g].count);
    out[i] = swi_concatenate(2, both, 0);
  }
}

static void show_step(void *context, const sw_value *in, sw_value *out) {
  const nest *n = context;
  const swi_graph *body = n->stmt->params->scan.body;
  show_graph(body, n->inside, swi_inner_inputs(n->stmt, in, n->in), in[swi_own_inputs(body)], out);
}

/* A row for each step, from the order of the steps to that of the stacks, or back. */
static sw_value in_turn(swi_scan_form form, sw_value rows) {
  return form.reverse ? swi_over_axes(SWI_REV, rows, SW_INTS(0)) : rows;
}

static sw_status show_scan(nest n, sw_value *out) {
  swi_scan_form form = swi_scan_form_of(n.stmt);
  sw_value rows = in_turn(form, swi_reshape(n.forced, SW_INTS(form.steps, n.inside->count)));
  swi_values operands = SWI_JOIN(swi_view(n.in, form.n_carry + form.n_xs), swi_view(&rows, 1));
  if (!operands.items) return swi_failure();
  form.n_xs++;
  form.n_ys += SHOWN;
  SWI_TRY(swi_scan(form, operands.items, show_step, &n, out));
  for (int i = n.stmt->n_out; i < n.stmt->n_out + SHOWN; i++)
    out[i] = swi_reshape(in_turn(form, out[i]), SW_INTS(form.steps * n.inside->count));
  return SW_OK;
}

static void test_tallied(void *context, const sw_value *in, sw_value *out) {
  const nest *n = context;
  swi_call_on_carry(n->stmt->params->loop.cond, n->stmt->n_out, in, n->in, out);
}

/* The tally is the last of the carry. It grows at every step, so it shows the test's switches too.
 */
static void step_tallied(void *context, const sw_value *in, sw_value *out) {
  const nest *n = context;
  int n_carry = n->stmt->n_out;
  const survey *body = &n->inside[1];
  sw_value *results = swi_new_values(n_carry + SHOWN);
  if (!results) {
    swi_poison_all(n_carry + 1, out);
    return;
  }
  show_graph(n->stmt->params->loop.body, body, swi_inner_inputs(n->stmt, in, n->in),
             unknown(body->count), results);
  (void)swi_store(out, swi_view(results, n_carry));
  sw_value sides = results[n_carry + SIDES];
  sw_value marks = sw_mul(sw_ifelse(sw_is_finite(sides), sides, 0.5), swi_irregular_like(sides));
  out[n_carry] = sw_add(sw_add(in[n_carry], 1), swi_over_all(SWI_SUM, marks));
}

static sw_status show_while(nest n, sw_value *out) {
  int n_carry = n.stmt->n_out;
  sw_value tally = swi_zeros(swi_scalar_type(SW_F64));
  swi_values carry = SWI_JOIN(swi_view(n.in, n_carry), swi_view(&tally, 1));
  if (!carry.items) return swi_failure();
  SWI_TRY(swi_while(carry.count, carry.items, test_tallied, step_tallied, &n, out));
  out[n_carry + SIDES] = swi_reshape(out[n_carry], SW_INTS(1));
  out[n_carry + GAPS] = unknown(1);
  return SW_OK;
}

static sw_status show_statement(nest n, sw_value *out) {
  switch (n.stmt->prim) {
  case SWI_IF: return swi_if(n.in[0], n.stmt->n_out + SHOWN, show_branch, &n, out);
  case SWI_SCAN: return show_scan(n, out);
  case SWI_WHILE: return show_while(n, out);
  case SWI_CALL:
    show_graph(n.stmt->params->call.graph, n.inside, n.in, n.forced, out);
    return SW_OK;
  default: return show_plain(n.stmt, n.in, n.forced, out);
  }
}

/* Showing those of a graph */

static sw_status bind_shown(const swi_graph *graph, const survey *s, const sw_value *in,
                            sw_value forced, sw_value *out) {
  int widest = swi_widest_statement(graph), n_pieces = 0;
  sw_value *values = swi_new_values(graph->n_nodes), *operands = swi_new_values(widest);
  sw_value *results = swi_new_values(widest + SHOWN);
  sw_value *pieces[SHOWN] = {swi_new_values(graph->stmts.count),
                             swi_new_values(graph->stmts.count)};
  if (!in || !values || !operands || !results || !pieces[GAPS] || !pieces[SIDES])
    return swi_failure();
  swi_set_nodes(values, graph->inputs.count, graph->inputs.items, in);
  for (int64_t k = 0, start = 0; k < graph->stmts.count; k++) {
    const swi_stmt *stmt = graph->stmts.items[k];
    for (int i = 0; i < stmt->n_in; i++) operands[i] = swi_node_value(values, stmt->in[i]);
    survey own = stmt->n_out ? s->parts[stmt->out->id] : (survey){0};
    if (own.count == 0) {
      SWI_TRY(swi_bind_again(stmt, operands, results));
    } else {
      nest n = {stmt, own.parts, operands, swi_slice_axis(forced, 0, start, start + own.count)};
      SWI_TRY(show_statement(n, results));
      for (int i = 0; i < SHOWN; i++) pieces[i][n_pieces] = results[stmt->n_out + i];
      n_pieces++;
      start += own.count;
    }
    for (int i = 0; i < stmt->n_out; i++) values[stmt->out[i].id] = results[i];
  }
  int n_out = graph->outputs.count;
  for (int i = 0; i < n_out; i++) out[i] = swi_node_value(values, graph->outputs.items[i]);
  for (int i = 0; i < SHOWN; i++)
    out[n_out + i] = n_pieces ? swi_concatenate(n_pieces, pieces[i], 0) : unknown(0);
  return swi_check_values(n_out + SHOWN, out);
}

/* `in` may be NULL after a failure. On failure all of `out` is poison. */
static void show_graph(const swi_graph *graph, const survey *s, const sw_value *in, sw_value forced,
                       sw_value *out) {
  if (bind_shown(graph, s, in, forced, out) != SW_OK)
    swi_poison_all(graph->outputs.count + SHOWN, out);
}

typedef struct {
  const swi_graph *f;
  survey survey;
} function;

static void show_function(void *context, const sw_value *in, sw_value *out) {
  const function *fn = context;
  show_graph(fn->f, &fn->survey, in, in[fn->f->inputs.count], out);
}

sw_status swi_find_switches(const swi_graph *f, swi_switch_query query, swi_switches *found) {
  int n_in = f->inputs.count;
  swi_facts *inputs = swi_new_facts(n_in);
  if (!inputs) return swi_failure();
  for (int i = 0; i < n_in; i++)
    inputs[i] =
        (i < query.n_variables ? VARIES : 0) | (query.moving && query.moving[i] ? MOVES : 0);
  function fn = {.f = f};
  SWI_TRY(survey_graph(&query, f, inputs, &fn.survey));
  *found = (swi_switches){NULL, query.n_variables, fn.survey.count};
  if (found->count == 0) return SW_OK;

  sw_value forced = sw_abstract(SW_F64, SW_INTS(found->count));
  swi_values like =
      SWI_JOIN((swi_values){n_in, swi_abstract_nodes(f->inputs.items, n_in)}, swi_view(&forced, 1));
  if (!like.items) return swi_failure();
  const swi_closed *shown = swi_closed_of(
      swi_trace_flat(like.count, like.items, f->outputs.count + SHOWN, show_function, &fn));
  if (!shown) return swi_failure();
  assert(shown->graph->n_captures == 0);
  found->graph = shown->graph;
  return SW_OK;
}

static bool is_rough(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return roughness_of(stmt) != SMOOTH;
}

sw_value swi_showing_switches(sw_value x, sw_value f, const sw_value *in) {
  const swi_closed *closed = swi_closed_of(f);
  if (!closed) return swi_poison();
  if (!swi_graph_any(closed->graph, is_rough, NULL)) return x;
  const swi_closed *quiet =
      swi_closed_of(swi_closed_new(swi_drop_effects(closed->graph), NULL, NULL));
  const sw_value *inputs = quiet ? swi_closed_operands(closed, in) : NULL;
  sw_value y = SWI_NOTHING;
  if (!inputs || swi_graph_call(quiet->graph, inputs, &y) != SW_OK) return swi_poison();
  /* Both calls are sealed, so their operands stay, although neither value nor tangent needs y. */
  sw_value use = sw_add(x, swi_convert(swi_over_all(SWI_SUM, y), sw_dtype_of(x)));
  return swi_moving_with(swi_moving_with(x, use), x);
}
