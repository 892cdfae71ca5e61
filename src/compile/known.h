/* Computing what is known (swage/known.h) while traces are under way. */
#ifndef SWI_COMPILE_KNOWN_H
#define SWI_COMPILE_KNOWN_H

#include "runtime/trace.h"

/* Binds a graph on operands, as swi_graph_call() does. */
typedef sw_status (*swi_graph_binder)(const swi_graph *graph, const sw_value *in, sw_value *out);

/* Runs a simplified graph now, in the interpreter, on the host. `operands` has a value per input.
 * Those that the graph reads must be known, and the others are not looked at. */
sw_status swi_run_known(const swi_graph *graph, swi_graph_binder bind, const sw_value *operands,
                        sw_value *out);

#endif
