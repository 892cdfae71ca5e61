/* Rehearsal: running those checks of a graph that depend on nothing unknown. A forward dataflow
 * finds what is unknown. The graph is traced again without the checks that this reaches, and with
 * each guard replaced by its working side. The simplifier then leaves little but index arithmetic:
 *
 *   scan { if (p < 0) {} else { check(t > 1); check(p < t); s += p * x[t - 1] }; t += 1 }
 *   ==>  scan { check(t > 1); t += 1 }
 *
 * A guard may be unknown only because an earlier one is, as `if (alive)` is after `if (p < 0) alive
 * = false`. Such a one is assumed only if it is still unknown once those earlier ones have been, so
 * that the exits which are known still count. */
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/known.h>

#include "compile/known.h"
#include "ir/dataflow.h"
#include "runtime/control.h"
#include "runtime/ensure.h"
#include "runtime/knowledge.h"
#include "transform/checks.h"
#include "transform/faults.h"
#include "transform/part.h"
#include "transform/retrace.h"
#include "transform/simplify.h"

/* Guards */

static bool always_fails(const swi_stmt *stmt) {
  return stmt->prim == SWI_CHECK && stmt->in[0]->kind == SWI_NODE_LITERAL &&
         !stmt->in[0]->literal.b;
}

/* Whether a side of a branch only hands on values, or is a way out with an error. */
static bool is_idle(const swi_graph *side) {
  bool works = false;
  for (int s = 0; s < side->stmts.count; s++) {
    if (always_fails(side->stmts.items[s])) return true;
    swi_prim prim = side->stmts.items[s]->prim;
    bool is_source = swi_prims[prim].cls == SWI_CLASS_SOURCE;
    works |= !is_source && !swi_has_trait(prim, SWI_TRAIT_VIEW) && prim != SWI_CONVERT;
  }
  return !works;
}

/* NULL unless `stmt` is a branch with just one idle side. */
static const swi_graph *working_side(const swi_stmt *stmt) {
  if (stmt->prim != SWI_IF) return NULL;
  bool taken = is_idle(swi_side_of(stmt->params, false));
  return taken == is_idle(swi_side_of(stmt->params, true)) ? NULL
                                                           : swi_side_of(stmt->params, taken);
}

/* Marking the guards to assume, and the effects to drop. These give false on failure. */

static bool mark(swi_map *marked, const swi_stmt *stmt) {
  return swi_map_add(marked, (uintptr_t)stmt, (void *)stmt);
}

/* For a statement that the analysis has entered. */
static bool is_steered_by_unknown(const swi_flow *unknown, const swi_stmt *stmt) {
  if (stmt->prim == SWI_IF) return swi_flow_at(unknown, stmt->in[0]);
  swi_flow *test = swi_flow_inside(unknown, stmt);
  return stmt->prim == SWI_WHILE && swi_flow_at(test, test->graph->outputs.items[0]);
}

/* Marks the guards whose test has the fact of `chosen`, in the places that a rehearsal reaches. */
static bool mark_guards(const swi_flow *unknown, const swi_flow *chosen, swi_map *marked) {
  for (int s = 0; s < unknown->graph->stmts.count; s++) {
    const swi_stmt *stmt = unknown->graph->stmts.items[s];
    const swi_flow *inner = swi_flow_inside(unknown, stmt);
    bool is_guard = working_side(stmt) != NULL;
    if (!inner || (!is_guard && is_steered_by_unknown(unknown, stmt))) continue;
    if (is_guard && swi_flow_at(chosen, stmt->in[0]) && !mark(marked, stmt)) return false;
    for (int g = 0; g < swi_nesting_of(stmt).count; g++)
      if (!mark_guards(&inner[g], &swi_flow_inside(chosen, stmt)[g], marked)) return false;
  }
  return true;
}

static bool fails_to_mark_effect(const swi_stmt *stmt, const void *marked) {
  return swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT) && !mark((swi_map *)marked, stmt);
}

/* Marks all effects but the checks that are known to run, and on known operands. */
static bool mark_effects(const swi_flow *unknown, swi_map *marked) {
  for (int s = 0; s < unknown->graph->stmts.count; s++) {
    const swi_stmt *stmt = unknown->graph->stmts.items[s];
    const swi_flow *inner = swi_flow_inside(unknown, stmt);
    if (inner && !is_steered_by_unknown(unknown, stmt)) {
      for (int g = 0; g < swi_nesting_of(stmt).count; g++)
        if (!mark_effects(&inner[g], marked)) return false;
      continue;
    }
    bool stays = stmt->prim == SWI_CHECK && !swi_is_fault_check(stmt);
    for (int i = 0; stays && i < stmt->n_in; i++) stays = !swi_flow_at(unknown, stmt->in[i]);
    if (!stays && swi_stmt_any(stmt, fails_to_mark_effect, marked)) return false;
  }
  return true;
}

/* Tracing again */

static sw_status bind_unless_marked(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                    void *marked) {
  if (swi_map_find(marked, (uintptr_t)stmt, NULL, NULL)) {
    const swi_graph *side = working_side(stmt);
    return side ? swi_graph_walk(side, in + 1, out, bind_unless_marked, marked) : SW_OK;
  }
  if (stmt->prim == SWI_CALL)
    return swi_graph_walk(stmt->params->call.graph, in, out, bind_unless_marked, marked);
  if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS))
    return swi_retrace_nested(stmt, in, out, bind_unless_marked, marked);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

/* The same inputs, all of them its own, and no outputs. It lasts as long as the innermost scope. */
static const swi_graph *without_marked(const swi_graph *graph, swi_map *marked) {
  const sw_value *like = swi_abstract_nodes(graph->inputs.items, graph->inputs.count);
  sw_value *out = swi_new_values(graph->outputs.count), traced;
  swi_trace *trace =
      like && out ? swi_trace_begin(sw_list(graph->inputs.count, like, NULL), &traced) : NULL;
  if (!trace) return NULL;
  sw_status status =
      swi_graph_walk(graph, swi_as_list(traced)->items, out, bind_unless_marked, marked);
  const swi_closed *closed =
      swi_closed_of(swi_trace_end(trace, status == SW_OK ? sw_null() : swi_poison(), SWI_NOTHING));
  return closed ? closed->graph : NULL;
}

static swi_flow *find_unknown(const swi_graph *graph, const bool *known, bool control) {
  swi_flow *flow = swi_flow_new(&(swi_analysis){.control = control}, graph);
  for (int i = 0; flow && i < graph->inputs.count; i++)
    swi_flow_add(flow, graph->inputs.items[i], !known[i]);
  return flow;
}

typedef enum { ASSUME_FIRST_GUARDS, ASSUME_OTHER_GUARDS, DROP_EFFECTS } stage;

/* NULL on failure. */
static const swi_graph *run_stage(const swi_graph *graph, const bool *known, stage which) {
  swi_flow *unknown = find_unknown(graph, known, true);
  swi_flow *chosen = which == ASSUME_FIRST_GUARDS ? find_unknown(graph, known, false) : unknown;
  swi_map marked = {0};
  bool ok = unknown && chosen &&
            (which == DROP_EFFECTS ? mark_effects(unknown, &marked)
                                   : mark_guards(unknown, chosen, &marked));
  if (ok && (marked.count || which == DROP_EFFECTS)) graph = without_marked(graph, &marked);
  swi_map_free(&marked);
  if (chosen != unknown) swi_flow_free(chosen);
  swi_flow_free(unknown);
  return ok ? graph : NULL;
}

/* Ending. A guard that was assumed, or a check that was dropped, may be what ends a loop in a real
 * run. So each `while` counts its steps, and fails a check of its own when they are too many. That
 * stops all loops around it as well. */

enum { MAX_STEPS = 1 << 22 };
static const char GAVE_UP[] = "a loop is too long to rehearse";

typedef struct {
  const swi_stmt *stmt;
  const sw_value *operands;
} loop;

static sw_status bind_counted(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              void *unused);

static void call_counted(const loop *l, const swi_graph *graph, const sw_value *carry,
                         sw_value *out) {
  const sw_value *in = swi_inner_inputs(l->stmt, carry, l->operands);
  if (!in || swi_graph_walk(graph, in, out, bind_counted, NULL) != SW_OK)
    swi_poison_all(graph->outputs.count, out);
}

static void counted_test(void *context, const sw_value *in, sw_value *out) {
  const loop *l = context;
  call_counted(l, l->stmt->params->loop.cond, in + 1, out);
}

static void counted_step(void *context, const sw_value *in, sw_value *out) {
  const loop *l = context;
  bool bound = swi_ensure(sw_lt(in[0], MAX_STEPS), 0, NULL, "%s", GAVE_UP) == SW_OK;
  out[0] = bound ? sw_add(in[0], 1) : swi_poison();
  call_counted(l, l->stmt->params->loop.body, in + 1, out + 1);
}

static sw_status bind_counted(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              void *unused) {
  if (!swi_may_not_end(stmt)) return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  if (stmt->prim != SWI_WHILE) return swi_retrace_nested(stmt, in, out, bind_counted, unused);
  sw_value zero = swi_scalar_value(SW_I32, (swi_scalar){0});
  swi_values init = SWI_JOIN(swi_view(&zero, 1), swi_view(in, stmt->n_out));
  swi_values results = swi_blank(init.count);
  if (!init.items || !results.items) return swi_failure();
  SWI_TRY(swi_while(init.count, init.items, counted_test, counted_step, &(loop){stmt, in},
                    results.items));
  swi_next(&results, 1);
  return swi_store(out, results);
}

static sw_status bind_all_counted(const swi_graph *graph, const sw_value *in, sw_value *out) {
  return swi_graph_walk(graph, in, out, bind_counted, NULL);
}

/* The whole */

/* Per input, whether it is known; NULL on failure. */
static const bool *known_inputs(const swi_closed *closed) {
  bool *known = swi_new_flags(closed->graph->inputs.count);
  for (int i = 0; known && i < closed->graph->n_captures; i++) {
    sw_value capture = closed->captures[i];
    const swi_operand *operand = (const swi_operand *)swi_peek(capture);
    bool *flag = &known[swi_own_inputs(closed->graph) + i];
    if (!operand->trace || swi_trace_is_open(operand->trace)) {
      if (swi_is_known(operand, flag) != SW_OK) return NULL;
    } else {
      sw_value array = sw_known(capture);
      *flag = array.id != 0;
      if (*flag && swi_failed(array)) return NULL;
    }
  }
  return known;
}

static sw_status rehearse(sw_value handle) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_failure();
  if (!swi_has_checks(closed->graph)) return SW_OK;
  SWI_TRY(sw_use_location(NULL));
  const bool *known = known_inputs(closed);
  const sw_value *own = swi_new_values(swi_own_inputs(closed->graph));
  const sw_value *operands = known && own ? swi_closed_operands(closed, own) : NULL;
  const swi_graph *graph = operands ? closed->graph : NULL;
  for (stage s = ASSUME_FIRST_GUARDS; graph && s <= DROP_EFFECTS; s++)
    graph = run_stage(graph, known, s);
  swi_graph *checks = graph ? swi_simplify(graph, NULL) : NULL;
  if (!checks) return swi_failure();
  sw_status status =
      checks->effects ? swi_run_known(checks, bind_all_counted, operands, NULL) : SW_OK;
  swi_graph_release(checks);
  return status == SW_ERR_ARGUMENT && strstr(sw_last_error(), GAVE_UP) ? SW_OK : status;
}

sw_status sw_graph_rehearse(sw_graph graph) {
  return SWI_ACT("graph_rehearse", rehearse(SWI_VALUE_OF(graph)));
}
