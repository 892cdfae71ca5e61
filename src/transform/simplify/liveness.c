/* Liveness, by one worklist across all levels of nesting: iterating each loop to a fixed point
 * would cost time exponential in their depth. */
#include "transform/simplify/liveness.h"

#include "base/error.h"
#include "ir/nesting.h"

typedef struct {
  swi_liveness *where;
  const swi_node *node;
} use;

typedef struct {
  swi_arena *arena;
  swi_liveness *top;
  SWI_VEC(use) pending;
  bool failed;
} analysis;

static void mark(analysis *a, swi_liveness *where, const swi_node *node) {
  if (where->live[node->id]) return;
  where->live[node->id] = true;
  a->failed |= !SWI_PUSH(&a->pending, (use){where, node});
}

static swi_liveness *enter(analysis *a, swi_liveness *outer, const swi_stmt *stmt);

static void begin_graph(analysis *a, swi_liveness *where) {
  const swi_graph *graph = where->graph;
  where->live = swi_arena_alloc(a->arena, (size_t)graph->n_nodes, sizeof(bool));
  where->followed = swi_arena_alloc(a->arena, (size_t)graph->n_nodes, sizeof(bool));
  where->positions = swi_arena_alloc(a->arena, (size_t)graph->n_nodes, sizeof(int));
  a->failed |= !where->live || !where->followed || !where->positions;
  for (int i = 0; !a->failed && i < graph->inputs.count; i++)
    where->positions[graph->inputs.items[i]->id] = i;
  for (int i = 0; !a->failed && graph->effects && i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    swi_graph *inner[2];
    if (!stmt->effects) continue;
    if (swi_subgraphs(stmt, inner))
      enter(a, where, stmt);
    else
      for (int j = 0; j < stmt->n_in; j++) mark(a, where, stmt->in[j]);
  }
}

/* The liveness of a branch's or loop's sub-graphs. At the first visit, marks what decides their
 * course. */
static swi_liveness *enter(analysis *a, swi_liveness *outer, const swi_stmt *stmt) {
  swi_liveness *inner = swi_inner_liveness(outer, stmt);
  if (inner) return inner;
  swi_graph *graphs[2];
  int count = swi_subgraphs(stmt, graphs);
  inner = swi_arena_alloc(a->arena, (size_t)count, sizeof *inner);
  a->failed |= !inner || !swi_map_add(&outer->inner, (uintptr_t)stmt, inner);
  for (int i = 0; !a->failed && i < count; i++) {
    inner[i] =
        (swi_liveness){.graph = graphs[i], .outer = outer, .stmt = stmt, .next = a->top->next};
    a->top->next = &inner[i];
    begin_graph(a, &inner[i]);
  }
  if (a->failed) return NULL;
  if (stmt->prim == SWI_IF) mark(a, outer, stmt->in[0]);
  if (stmt->prim == SWI_WHILE) mark(a, &inner[0], graphs[0]->outputs.items[0]);
  return inner;
}

static void follow_result(analysis *a, swi_liveness *where, const swi_node *node) {
  const swi_stmt *stmt = node->stmt;
  int position = (int)(node - stmt->out);
  if (stmt->prim == SWI_SORT) {
    mark(a, where, stmt->in[0]);
    mark(a, where, stmt->in[position]);
    return;
  }
  swi_graph *graphs[2];
  int count = swi_subgraphs(stmt, graphs);
  if (count == 0) {
    bool *followed = &where->followed[stmt->out[0].id];
    for (int i = 0; !*followed && i < stmt->n_in; i++) mark(a, where, stmt->in[i]);
    *followed = true;
    return;
  }
  swi_liveness *inner = enter(a, where, stmt);
  for (int i = stmt->prim == SWI_WHILE; inner && i < count; i++)
    mark(a, &inner[i], graphs[i]->outputs.items[position]);
  if (position < swi_nesting_of(stmt).n_carry) mark(a, where, stmt->in[position]);
}

/* Marks the operand behind an input of a sub-graph. A live carry needs its next value too. */
static void follow_input(analysis *a, swi_liveness *where, const swi_node *node) {
  const swi_stmt *stmt = where->stmt;
  int position = where->positions[node->id];
  bool carried = position < swi_nesting_of(stmt).n_carry;
  mark(a, where->outer,
       carried ? &stmt->out[position] : stmt->in[position + (stmt->prim == SWI_IF)]);
}

swi_liveness *swi_find_live(const swi_graph *graph, const bool *wanted, swi_arena *arena) {
  analysis a = {.arena = arena, .top = swi_arena_alloc(arena, 1, sizeof(swi_liveness))};
  if (!a.top) return NULL;
  a.top->graph = graph;
  begin_graph(&a, a.top);
  for (int i = 0; !a.failed && i < graph->outputs.count; i++)
    if (!wanted || wanted[i]) mark(&a, a.top, graph->outputs.items[i]);

  while (!a.failed && a.pending.count) {
    use next = a.pending.items[--a.pending.count];
    if (next.node->kind == SWI_NODE_RESULT) follow_result(&a, next.where, next.node);
    if (next.node->kind == SWI_NODE_INPUT && next.where->outer)
      follow_input(&a, next.where, next.node);
  }
  swi_free(a.pending.items);
  if (a.failed) swi_liveness_free(a.top);
  return a.failed ? NULL : a.top;
}

void swi_liveness_free(swi_liveness *top) {
  for (; top; top = top->next) swi_map_free(&top->inner);
}

bool swi_stmt_is_live(const swi_liveness *liveness, const swi_stmt *stmt) {
  bool live = stmt->effects;
  for (int i = 0; i < stmt->n_out; i++) live |= liveness->live[stmt->out[i].id];
  return live;
}

bool swi_operand_is_live(const swi_liveness *liveness, const swi_stmt *stmt, int position) {
  if (stmt->prim == SWI_SORT) return position == 0 || liveness->live[stmt->out[position].id];
  if (position < swi_nesting_of(stmt).n_carry) return liveness->live[stmt->out[position].id];
  swi_graph *graphs[2];
  int count = swi_subgraphs(stmt, graphs), input = position - (stmt->prim == SWI_IF);
  if (count == 0 || input < 0) return true;
  const swi_liveness *inner = swi_inner_liveness(liveness, stmt);
  bool live = false;
  for (int i = 0; i < count; i++) live |= inner[i].live[graphs[i]->inputs.items[input]->id];
  return live;
}
