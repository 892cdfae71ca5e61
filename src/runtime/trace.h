/* Tracing: recording what a function does as a graph. Traces nest, in a stack per thread. */
#ifndef SWI_RUNTIME_TRACE_H
#define SWI_RUNTIME_TRACE_H

#include <swage/graph.h>

#include "runtime/array.h"

/* An input whose dtype is known only once all its uses are. */
typedef struct {
  const swi_type *type; /* with the storage type */
  int position;
  swi_node *uses[SWI_DTYPE_END];
} swi_bare_input;

/* A statement, and the user's call that it is part of. */
typedef struct {
  const swi_stmt *stmt;
  uint64_t call;
} swi_recorded;

/* A trace lasts as long as its traced values, which sw_recompute() can use after it has ended. */
struct swi_trace {
  atomic_int references;
  swi_trace *outer;
  int depth;
  atomic_bool open;
  swi_graph *graph;
  sw_value argument;
  SWI_VEC(swi_bare_input) bare_inputs;
  SWI_VEC(sw_value) captures;
  swi_map capture_nodes; /* by swi_capture_key() */
  SWI_VEC(swi_recorded) log;
  sw_device pinned[2];
  struct swi_knowledge *knowledge; /* NULL until runtime/knowledge.h is asked */
};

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
/* Ends and releases the trace, and gives a sw_graph or poison. A bare leaf of `result` takes the
 * dtype of the leaf in the same place of `hint` if there is one and its category allows, else its
 * default. */
sw_value swi_trace_end(swi_trace *trace, sw_value result, sw_value hint);
/* Ends and releases a trace, and abandons any begun inside it. */
void swi_trace_abort(swi_trace *trace);
void swi_trace_release(swi_trace *trace);
/* The trace that records, or NULL. */
swi_trace *swi_innermost_trace(void);
/* Between these two no trace is under way, so work runs at once, and traced values are stale. */
swi_trace *swi_suspend_traces(void);
void swi_resume_traces(swi_trace *suspended);
/* A node of the trace as a traced value. NULL gives the last error as poison. */
sw_value swi_traced(swi_trace *trace, const swi_node *node);
/* `tree` with an abstract value for each array, bare, traced or abstract leaf that `selected`
 * flags; NULL selects all. */
sw_value swi_abstract_tree(sw_value tree, const bool *selected);

/* For a statement that may cause an error later: what the binding's locator finds, unless a
 * location is in force already. Otherwise NULL. */
const char *swi_ask_location(void);
/* Records a statement in the innermost trace. The operands are arrays and typed traced values. */
sw_status swi_trace_record(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                           sw_value *out);
sw_value swi_trace_literal(sw_dtype dtype, swi_scalar value);
/* A typed operand as a traced value of the innermost trace; outside a trace, itself. */
sw_value swi_trace_lift(sw_value x);
/* A bare input of a trace, used at a dtype of its own category, or if it is an integer at a float.
 */
sw_value swi_trace_use_bare(const swi_operand *input, sw_dtype dtype);
/* A typed traced value as a bare one of the given storage. A float may stand for integers or
 * logicals, with NaN for NA. */
sw_value swi_trace_as_bare(sw_value x, sw_dtype storage);
/* The inverse. */
sw_value swi_trace_as_typed(const swi_operand *bare);
/* Notes in the traces under way that their program must run on `device`. */
void swi_trace_pin(sw_device device);
/* Whether the trace is under way in this thread. */
bool swi_trace_is_open(const swi_trace *trace);
/* Equal for captures that are the same array, or the same node. */
static inline uint64_t swi_capture_key(sw_value capture) {
  const swi_operand *operand = (const swi_operand *)swi_peek(capture);
  return operand->node ? (uintptr_t)operand->node : (uintptr_t)operand;
}
/* Gives two graphs, fresh from their traces, the same captures in the same order. */
sw_status swi_share_captures(swi_closed *a, swi_closed *b);

/* The library's own functions are flat: they read `in`, and set each of `out`, to poison on
 * failure. */
typedef void (*swi_body)(void *context, const sw_value *in, sw_value *out);
/* Traces `body` on inputs with the types of `like`, which may be abstract. Gives a sw_graph. */
sw_value swi_trace_flat(int n_in, const sw_value *like, int n_out, swi_body body, void *context);
/* The types of nodes as abstract values, in scratch memory; NULL on failure. */
sw_value *swi_abstract_nodes(const swi_node *const *nodes, int count);
/* What sw_trace() makes of an argument: abstract values for all its typed leaves. */
sw_value swi_trace_argument(sw_value argument);
/* The result's tree, with the types of the graph's outputs. */
sw_value swi_output_tree(const swi_closed *closed);
/* The graph's own inputs `in`, then its captures, in scratch memory; NULL on failure. */
sw_value *swi_closed_operands(const swi_closed *closed, const sw_value *in);

/* Binds what `body` does. Outside a trace that is recorded first, then simplified and run as a
 * whole, so dead work is skipped and intermediates are freed. It needs the passes, so
 * compile/stage.c defines it: the one call from a layer to a later one. */
sw_status swi_stage(int n_out, swi_body body, void *context, sw_value *out);

#endif
