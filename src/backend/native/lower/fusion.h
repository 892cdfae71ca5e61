/* What lowering decides about a graph before it starts: which results go to memory rather than
 * being computed inside their consumer. */
#ifndef SWI_NATIVE_FUSION_H
#define SWI_NATIVE_FUSION_H

#include "backend/native/form.h"

typedef struct {
  bool stored;   /* computing it on demand would repeat work */
  bool updated;  /* some statement would like to change its memory in place */
  int last_read; /* its last reader's place in the graph; past the end for an output */
} swi_node_plan;

/* A plan per node, by id. The first `n_varying` inputs change from step to step of a loop. */
const swi_node_plan *swi_plan_fusion(swi_unit *unit, const swi_graph *graph, int n_varying);

/* Whether it only rearranges its first operand, so that it needs no memory. */
bool swi_is_view(const swi_stmt *stmt);
/* How many of its first operands it may change in place. */
int swi_updated_operands(const swi_stmt *stmt);

#endif
