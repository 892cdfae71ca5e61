/* Dropping prints and checks from a graph that is to be run a second time. */
#ifndef SWI_TRANSFORM_QUIET_H
#define SWI_TRANSFORM_QUIET_H

#include "ir/graph.h"

/* A new reference to a graph with the same inputs and outputs. NULL on failure. */
swi_graph *swi_drop_effects(const swi_graph *graph);

#endif
