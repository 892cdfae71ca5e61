/* The order in which the simplifier puts statements, and back ends run them. */
#ifndef SWI_SIMPLIFY_SCHEDULE_H
#define SWI_SIMPLIFY_SCHEDULE_H

#include "transform/simplify/liveness.h"

/* The live statements in their canonical order; NULL on failure. */
const swi_stmt **swi_schedule(const swi_flow *liveness, int *count, swi_arena *arena);

/* Reorders statements of `graph` so that, where the dataflow allows, none reads an array after
 * another has updated it. False on failure. */
bool swi_put_reads_first(const swi_graph *graph, int count, const swi_stmt **order,
                         swi_arena *arena);

#endif
