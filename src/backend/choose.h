/* The heuristic by which `auto` picks a back end. docs/jit.md states it for users. */
#ifndef SWI_BACKEND_CHOOSE_H
#define SWI_BACKEND_CHOOSE_H

#include "ir/graph.h"

/* Looks at the graph and at what is installed, never at a clock. Writes a sentence to `reason`. */
sw_backend swi_choose_backend(const swi_graph *graph, sw_device device, char *reason, size_t size);

#endif
