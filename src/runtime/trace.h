/* Tracing: recording what a function does as a graph. Traces nest, in a stack per thread. */
#ifndef SWI_RUNTIME_TRACE_H
#define SWI_RUNTIME_TRACE_H

#include <swage/graph.h>

#include "runtime/array.h"

typedef struct swi_trace swi_trace;

/* The object behind a sw_graph: a graph and what it closed over. */
typedef struct {
  swi_object object;
  swi_graph *graph;
  sw_value *captures;  /* graph->n_captures arrays, or traced values of enclosing traces */
  sw_value in_tree;    /* the argument, with the abstract values that became inputs */
  sw_value out_tree;   /* the result, with abstract values; those that were bare still are */
  sw_device pinned[2]; /* the first two devices that the function pinned; zeroed for none */
} swi_closed;

static inline swi_closed *swi_closed_of(sw_value graph) {
  return swi_object_of(graph, SW_KIND_GRAPH);
}
/* The inputs that are not captures. */
static inline int swi_own_inputs(const swi_graph *graph) {
  return graph->inputs.count - graph->n_captures;
}
/* A sw_graph over `graph`, whose reference it takes, with the trees and pins of `like` if given. */
sw_value swi_closed_new(swi_graph *graph, const sw_value *captures, const swi_closed *like);

/* Begins a trace. Each abstract leaf of `argument` becomes an input: *traced is the same tree with
 * traced values in their place. NULL on failure. */
swi_trace *swi_trace_begin(sw_value argument, sw_value *traced);
/* Ends and frees the trace, and gives a sw_graph or poison. A bare leaf of `result` takes the dtype
 * of the leaf in the same place of `hint` if there is one and its category allows, else its
 * default. */
sw_value swi_trace_end(swi_trace *trace, sw_value result, sw_value hint);
/* Frees a trace, and abandons any begun inside it. */
void swi_trace_abort(swi_trace *trace);
/* `tree` with an abstract value for each array, bare, traced or abstract leaf that `selected`
 * flags; NULL selects all. */
sw_value swi_abstract_tree(sw_value tree, const bool *selected);

/* The library's own functions are flat: they read `in`, and set each of `out`, to poison on
 * failure. */
typedef void (*swi_body)(void *context, const sw_value *in, sw_value *out);
/* Traces `body` on inputs with the types of `like`, which may be abstract. Gives a sw_graph. */
sw_value swi_trace_flat(int n_in, const sw_value *like, int n_out, swi_body body, void *context);
/* Binds a sw_graph on its own inputs `in`, and its captures. */
sw_status swi_closed_call(const swi_closed *closed, const sw_value *in, sw_value *out);

/* Binds what `body` does. Outside a trace that is recorded first, then simplified and run as a
 * whole, so dead work is skipped and intermediates are freed. It needs the passes, so
 * transform/stage.c defines it: the one call from a layer to a later one. */
sw_status swi_stage(int n_out, swi_body body, void *context, sw_value *out);

#endif
