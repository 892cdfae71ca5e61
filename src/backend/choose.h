/* The heuristic by which `auto` picks a back end. docs/jit.md states it for users. */
#ifndef SWI_BACKEND_CHOOSE_H
#define SWI_BACKEND_CHOOSE_H

#include "ir/graph.h"

/* Looks at the graph alone, since back ends differ in the last bits of a sum. The reason is a
 * static text. */
sw_backend swi_choose_backend(const swi_graph *graph, sw_device device, bool once,
                              const char **reason);

#endif
