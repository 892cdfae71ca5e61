/* Tracing a function into a graph, and looking at the result. */
#ifndef SWAGE_GRAPH_H
#define SWAGE_GRAPH_H

#include "function.h"

typedef struct sw_graph {
  uint64_t id;
} sw_graph;

/* Calls `f` once and records it. Arrays, abstract and traced values in `argument` become inputs;
 * every other leaf, a bare number too, reaches `f` as it is. Arrays that `f` closes over become
 * constants. */
SW_API sw_graph sw_trace(sw_fn f, sw_value argument);
SW_API sw_task sw_trace_begin(sw_value argument);

SW_API sw_value sw_graph_value(sw_graph graph);
SW_API sw_graph sw_as_graph(sw_value value);

/* Runs the graph, or records it in the trace under way, on a list with one value per input. */
SW_API sw_value sw_graph_call(sw_graph graph, sw_value inputs);

enum {
  SW_PASS_INLINE_SCALARS = 1,   /* one-element constants become literals */
  SW_PASS_UNUSED_CONSTANTS = 2, /* constants that nothing reads are dropped */
  SW_PASS_REWRITE = 4,          /* dead code, common subexpressions, transposes that cancel */
  SW_PASS_ALL = 7
};
SW_API sw_graph sw_graph_simplify(sw_graph graph, unsigned passes);

/* The same function with faster loops, for a graph whose loops index whole arrays by counters. Call
 * it before taking derivatives. A loop with known bounds becomes a scan, which carries only the
 * elements that later steps read. One whose steps are independent but for sums works on whole
 * arrays. Sums may be reordered; otherwise results, prints and the first failed check are the same.
 * The constants stay as they are, and the new graph may rely on their values. Under
 * sw_use_checks() it gives `graph` itself. */
SW_API sw_graph sw_graph_rewrite_loops(sw_graph graph);

typedef enum sw_graph_style { SW_GRAPH_TEXT, SW_GRAPH_DOT } sw_graph_style;
/* Text: the printed form in lines of about `width` characters, or Graphviz source. */
SW_API sw_value sw_graph_format(sw_graph graph, sw_graph_style style, int width);

/* The graph as a tree of plain values, a list with these names:
 *   nodes       per node: a list of `type` (abstract) and `literal` (an array, or null)
 *   inputs, constants, outputs   lists of positions in `nodes` (static integers)
 *   statements  each a list of `primitive` (text), `inputs`, `params`, `outputs`. Parameters are
 *               named: bare numbers, text for dtypes, and graphs
 *   values      the constants' arrays
 *   in_tree     the argument, with abstract values for the inputs
 *   out_tree    the result, with abstract values for the outputs */
SW_API sw_value sw_graph_describe(sw_graph graph);

/* Text: a StableHLO module whose function `name` takes the constants, then the inputs. `donate`
 * holds positions in the argument list, whose leaves may share memory with outputs. If the graph
 * has checks, the function has one more result, f64[3], whose first element is 0 unless one of them
 * failed. The module makes no custom call, so JAX and others can run it: factorisations are
 * decomposed, and prints are dropped. */
SW_API sw_value sw_graph_stablehlo(sw_graph graph, const char *name, sw_ints donate,
                                   sw_platform platform);

#endif
