/* The canonical order of statements: depth first from the outputs. The order of tracing will not
 * do, because C compilers differ in which argument of a call they evaluate first. */
#include "transform/simplify/schedule.h"

#include <stdlib.h>

typedef struct {
  const swi_stmt *stmt;
  int segment, rank, next_operand;
  bool seen;
} entry;

/* The search moves nothing across these, so effects keep their order, and a read that was traced
 * before an update stays before it. */
static bool is_barrier(const swi_stmt *stmt) {
  return swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES | SWI_TRAIT_EFFECT | SWI_TRAIT_NESTS);
}

typedef struct {
  entry **by_node, **stack;
  int ranked;
} search;

static void visit(search *s, entry *root) {
  if (!root || root->seen) return;
  int depth = 0;
  s->stack[depth++] = root;
  root->seen = true;
  while (depth) {
    entry *top = s->stack[depth - 1];
    if (top->next_operand == top->stmt->n_in) {
      top->rank = s->ranked++;
      depth--;
      continue;
    }
    entry *operand = s->by_node[top->stmt->in[top->next_operand++]->id];
    if (!operand || operand->seen) continue;
    operand->seen = true;
    s->stack[depth++] = operand;
  }
}

static int compare(const void *a, const void *b) {
  const entry *x = a, *y = b;
  return x->segment != y->segment ? x->segment - y->segment : x->rank - y->rank;
}

const swi_stmt **swi_schedule(const swi_flow *liveness, int *count, swi_arena *arena) {
  const swi_graph *graph = liveness->graph;
  size_t most = (size_t)graph->stmts.count;
  entry *entries = swi_arena_alloc(arena, most, sizeof *entries);
  const swi_stmt **order = swi_arena_alloc(arena, most, sizeof(swi_stmt *));
  search s = {swi_arena_alloc(arena, (size_t)graph->n_nodes, sizeof(entry *)),
              swi_arena_alloc(arena, most, sizeof(entry *)), 0};
  if (!entries || !order || !s.by_node || !s.stack) return NULL;

  int n = 0, barriers = 0;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    if (!swi_stmt_is_live(liveness, stmt)) continue;
    entries[n] = (entry){.stmt = stmt, .segment = 2 * barriers + is_barrier(stmt)};
    barriers += is_barrier(stmt);
    for (int j = 0; j < stmt->n_out; j++) s.by_node[stmt->out[j].id] = &entries[n];
    n++;
  }
  for (int i = 0; i < graph->outputs.count; i++) visit(&s, s.by_node[graph->outputs.items[i]->id]);
  for (int i = 0; i < n; i++)
    if (entries[i].stmt->effects) visit(&s, &entries[i]);

  qsort(entries, (size_t)n, sizeof *entries, compare);
  for (int i = 0; i < n; i++) order[i] = entries[i].stmt;
  *count = n;
  return barriers == 0 || swi_put_reads_first(graph, n, order, arena) ? order : NULL;
}
