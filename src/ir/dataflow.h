/* Dataflow analysis: which facts hold at each node of a graph, and of the graphs inside it.
 *
 * A fact is a bit. It spreads along the flow of data, or against it, and facts that meet are
 * united. The result is the least fixed point, so a loop's carry has a fact if it has it at any
 * step. With the fact "depends on x" going forward:
 *
 *   a, b = scan(x, 0) { a, b -> (a * 2, a + b) }      a has it from the start, and b from step 2
 *
 * Activity, variation, dependence on tangents, the reach of a mapped axis, and liveness are all
 * instances. Each takes time linear in the size of the graph, however its loops nest. */
#ifndef SWI_IR_DATAFLOW_H
#define SWI_IR_DATAFLOW_H

#include "ir/graph.h"

typedef unsigned char swi_facts;

/* A zeroed member is the plainest choice. */
typedef struct {
  bool backward;
  /* Whether results also depend on what steers their statement: a branch's selector, a loop's test
   * or a sort's key. */
  bool control;
  /* Whether each result of a statement depends on all its operands. Otherwise the analysis enters
   * sub-graphs, and follows each array of a sort. A sealed call is always whole. */
  bool (*is_whole)(const swi_stmt *stmt);
  /* The facts that cannot reach a statement's result. */
  swi_facts (*blocks)(const swi_node *result);
  /* Facts that start at each statement with effects. */
  swi_facts of_effects;
} swi_analysis;

/* An `is_whole` that enters nothing. */
bool swi_any_statement(const swi_stmt *stmt);

/* Going forward from the facts of each input, sets those of each node, by its id. False on failure.
 */
bool swi_flow_forward(const swi_analysis *analysis, const swi_graph *graph, const swi_facts *inputs,
                      swi_facts *nodes);
/* The same for one fact and one statement. Sets a flag per result, then one for what steers it. */
bool swi_flow_through(const swi_analysis *analysis, const swi_stmt *stmt, const bool *operands,
                      bool *flags);

/* The solution for one graph, in one of the places where it is used. */
typedef struct swi_flow {
  const swi_graph *graph;
  struct swi_range *ranges; /* by node id; for simplify/ranges.c to fill in */
  struct swi_vertex *vertices;
  struct swi_solver *solver;
} swi_flow;

/* Has the facts of effects alone. NULL on failure. */
swi_flow *swi_flow_new(const swi_analysis *analysis, const swi_graph *graph);
void swi_flow_free(swi_flow *top);
/* Gives a node more facts, and spreads them. */
void swi_flow_add(swi_flow *flow, const swi_node *node, swi_facts facts);
swi_facts swi_flow_at(const swi_flow *flow, const swi_node *node);
/* The solutions for the sub-graphs of `stmt`, in their order; NULL if the analysis entered none. */
swi_flow *swi_flow_inside(const swi_flow *flow, const swi_stmt *stmt);

#endif
