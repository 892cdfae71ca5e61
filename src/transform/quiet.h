/* Dropping prints and checks from a graph that is to be run a second time, as when reverse mode
 * computes a loop's states again:
 *
 *   check(i < n); print(x); y = x[i]      ==>      y = x[i]
 *
 * It assumes that the first run had them, on the same values. */
#ifndef SWI_TRANSFORM_QUIET_H
#define SWI_TRANSFORM_QUIET_H

#include "ir/graph.h"

/* A new reference to a graph with the same inputs and outputs. NULL on failure. */
swi_graph *swi_drop_effects(const swi_graph *graph);

#endif
