/* What lowering decides about a graph before it starts: the order of the statements, and which
 * results go to memory rather than being computed inside their consumer. */
#ifndef SWI_NATIVE_FUSION_H
#define SWI_NATIVE_FUSION_H

#include "backend/native/form.h"

typedef struct {
  bool stored;   /* computing it on demand would repeat work */
  bool updated;  /* some statement would like to change its memory in place */
  int last_read; /* its last reader's place in `order`; past the end for an output */
} swi_node_plan;

typedef struct {
  const swi_stmt **order;
  swi_node_plan *nodes; /* by id */
} swi_fusion;

/* The first `n_varying` inputs change from step to step of a loop. */
swi_fusion swi_plan_fusion(swi_unit *unit, const swi_graph *graph, int n_varying);

/* Whether it only rearranges its first operand, so that it needs no memory. */
bool swi_is_view(const swi_stmt *stmt);
/* How many of its first operands it may change in place. */
int swi_updated_operands(const swi_stmt *stmt);

#endif
