/* Which nodes of a graph, and of the graphs inside it, the wanted outputs and effects depend on. */
#ifndef SWI_SIMPLIFY_LIVENESS_H
#define SWI_SIMPLIFY_LIVENESS_H

#include "ir/graph.h"
#include "ir/nesting.h"

/* One for each place where a graph is used. */
typedef struct swi_liveness {
  const swi_graph *graph;
  bool *live;     /* by node id */
  bool *followed; /* by the id of a statement's first result: whether its operands are marked */
  int *positions; /* by node id: of an input among the inputs */
  struct swi_range *ranges;   /* by node id, once swi_find_ranges() has run */
  swi_map inner;              /* by live statement: an array, in the order of swi_subgraphs() */
  struct swi_liveness *outer; /* and the statement there whose sub-graph this is */
  const swi_stmt *stmt;
  struct swi_liveness *next; /* of all that one analysis made */
} swi_liveness;

/* `wanted` flags outputs, or is NULL for all. NULL on failure. */
swi_liveness *swi_find_live(const swi_graph *graph, const bool *wanted, swi_arena *arena);
void swi_liveness_free(swi_liveness *top);

bool swi_stmt_is_live(const swi_liveness *liveness, const swi_stmt *stmt);
static inline swi_liveness *swi_inner_liveness(const swi_liveness *liveness, const swi_stmt *stmt) {
  return swi_map_find(&liveness->inner, (uintptr_t)stmt, NULL, NULL);
}
/* Whether a live statement needs its operand at `position`. */
bool swi_operand_is_live(const swi_liveness *liveness, const swi_stmt *stmt, int position);

/* The live statements in their canonical order; NULL on failure. */
const swi_stmt **swi_schedule(const swi_liveness *liveness, int *count, swi_arena *arena);

#endif
