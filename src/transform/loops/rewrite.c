/* Rewriting loops as their author would have written them for speed. They come with counters that
 * are doubles, with a check on each index, and with whole arrays as carries:
 *
 *   scan { t, h, s -> check(..); h[t] = f(h[t - 1]); (t + 1, h, s) }
 *   scan { t, s -> check(..); (t + 1, s + log(h[t])) }
 *   ==>  h = concatenate(h[0], scan { last -> (f(last), f(last)) });  s = s + sum(log(h))
 *
 * Each round simplifies, with the ranges of the constants, and applies one rule to each loop that
 * has one. That is repeated until none has. Sums may be reordered, and nothing else changes, not
 * even which check fails first. Calls are not entered, and no derivative may have been split. */
#include <assert.h>

#include <swage/graph.h>
#include <swage/settings.h>

#include "transform/loops/rules.h"
#include "transform/retrace.h"
#include "transform/simplify.h"

/* A nest takes about seven rounds for each level. */
enum { MAX_ROUNDS = 64 };

/* In the order of trial. Each leaves the loop in the form that the next expects. */
static const swi_loop_rewrite *const outermost_first[] = {
    &swi_bound_while,      &swi_substitute_counters, &swi_slice_runs,
    &swi_hoist_invariants, &swi_stack_reads,         &swi_carry_windows,
    &swi_carry_boxes,      &swi_scatter_tallies,     &swi_resolve_latch};
/* For a loop that holds nothing more to rewrite. */
static const swi_loop_rewrite *const innermost_first[] = {
    &swi_unroll_lags, &swi_peel_ends,        &swi_defer_checks, &swi_defer_sums,
    &swi_batch_map,   &swi_convert_branches, &swi_distribute};

typedef struct change {
  const swi_graph_loop *loop;
  const swi_loop_rewrite *rule;
  void *plan;
  struct change *next;
} change;

/* The changes of a round, in the order of the text. None lies inside another. */
typedef struct {
  const swi_graph *graph;
  change *first, **end;
} agenda;

static sw_status try_rules(agenda *a, const swi_graph_loop *loop, int count,
                           const swi_loop_rewrite *const *rules) {
  for (int i = 0; i < count; i++) {
    void *plan = NULL;
    if (rules[i]->loops == loop->stmt->prim) SWI_TRY(rules[i]->plan(loop, &plan));
    if (!plan) continue;
    change *c = swi_scratch(1, sizeof *c);
    if (!c) return swi_failure();
    *c = (change){loop, rules[i], plan, NULL};
    *a->end = c;
    a->end = &c->next;
    break;
  }
  return SW_OK;
}

static bool is_candidate(const swi_stmt *stmt) {
  if (stmt->prim != SWI_SCAN) return stmt->prim == SWI_WHILE;
  return stmt->params->scan.steps > 0 && stmt->params->scan.steps < SWI_PROGRESSION_LIMIT &&
         !stmt->params->scan.reverse;
}

static sw_status find_changes(agenda *a, const swi_graph_loop *parent, const swi_flow *flow) {
  for (int s = 0; s < flow->graph->stmts.count; s++) {
    const swi_stmt *stmt = flow->graph->stmts.items[s];
    const swi_flow *inner = swi_flow_within(flow, stmt);
    if (!inner) continue;
    const swi_graph_loop *loop =
        stmt->prim == SWI_IF ? parent : swi_survey_loop(parent, flow, stmt);
    if (!loop && stmt->prim != SWI_IF) return swi_failure();
    change **before = a->end;
    if (is_candidate(stmt))
      SWI_TRY(try_rules(a, loop, SWI_COUNT_OF(outermost_first), outermost_first));
    if (*before) continue;
    for (int g = 0; g < swi_nesting_of(stmt).count; g++) SWI_TRY(find_changes(a, loop, &inner[g]));
    if (is_candidate(stmt) && !*before)
      SWI_TRY(try_rules(a, loop, SWI_COUNT_OF(innermost_first), innermost_first));
  }
  return SW_OK;
}

static bool is_statement(const swi_stmt *stmt, const void *other) { return stmt == other; }

static sw_status bind_changed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              void *context) {
  agenda *a = context;
  const change *c = a->first;
  if (!c || !swi_stmt_any(stmt, is_statement, c->loop->stmt))
    return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  if (stmt != c->loop->stmt) return swi_retrace_nested(stmt, in, out, bind_changed, a);
  a->first = c->next;
  return c->rule->bind(c->loop, c->plan, in, out);
}

static void bind_all(void *context, const sw_value *in, sw_value *out) {
  (void)swi_graph_walk(((agenda *)context)->graph, in, out, bind_changed, context);
}

/* Gives `graph` itself if no rule applies, and NULL on failure. The new graph takes the captures as
 * inputs like any other, so that they keep their order. The scope owns it. */
static const swi_graph *apply_rules(const swi_graph *graph, const swi_range *ranges) {
  swi_flow *flow = swi_find_live(graph, NULL);
  swi_arena arena = {0};
  agenda a = {graph, NULL, &a.first};
  if (!flow || !swi_find_ranges(flow, ranges, &arena) || find_changes(&a, NULL, flow) != SW_OK) {
    graph = NULL;
  } else if (a.first) {
    const sw_value *like = swi_abstract_nodes(graph->inputs.items, graph->inputs.count);
    const swi_closed *traced = swi_closed_of(
        swi_trace_flat(graph->inputs.count, like, graph->outputs.count, bind_all, &a));
    graph = traced ? traced->graph : NULL;
    assert(!graph || graph->n_captures == 0);
  }
  swi_arena_free(&arena);
  swi_flow_free(flow);
  return graph;
}

static sw_value simplified(const swi_graph *graph, const swi_range *ranges,
                           const swi_closed *like) {
  swi_graph *simple = graph ? swi_simplify_within(graph, ranges) : NULL;
  if (simple) simple->n_captures = like->graph->n_captures;
  return swi_closed_new(simple, like->captures, like);
}

/* Gives `graph` itself if no rule applies. */
static sw_value take_round(sw_value graph, const swi_range *ranges) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed) return swi_poison();
  const swi_graph *next = apply_rules(closed->graph, ranges);
  return next == closed->graph ? graph : simplified(next, ranges, closed);
}

static sw_value rewrite_loops(sw_value graph) {
  const swi_closed *given = swi_closed_of(graph);
  /* Such checks would report what an unchosen side makes. */
  if (given && swi_current.checks) return graph;
  const swi_range *ranges = given ? swi_input_ranges(given, SWI_INTEGERS | 1 << SW_F64) : NULL;
  if (!ranges) return swi_poison();
  SWI_NEED(sw_use_convention(SW_C_CONVENTION));
  graph = simplified(given->graph, ranges, given);
  sw_value before = SWI_NOTHING;
  for (int round = 0; round < MAX_ROUNDS && graph.id != before.id && !swi_failed(graph); round++) {
    before = graph;
    graph = SWI_PICK(NULL, take_round(graph, ranges));
  }
  return graph;
}

sw_graph sw_graph_rewrite_loops(sw_graph graph) {
  return (sw_graph){SWI_OP("graph_rewrite_loops", rewrite_loops(SWI_VALUE_OF(graph))).id};
}
