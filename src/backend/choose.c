/* Picks a back end by estimating what generated C would save over running kernel by kernel. */
#include "backend/choose.h"

#include <stdio.h>

#include "backend/native/native.h"
#include "ir/nesting.h"

enum {
  /* A graph with fewer elements and no loop runs for less time than a compiler takes to start. */
  FEW_ELEMENTS = 100000,
  /* A compiler would take minutes over a graph this long. */
  MANY_STATEMENTS = 100000,
  /* Without a loop, so many statements repay their compilation only if each is large. */
  LONG_GRAPH = 2000,
  ELEMENTS_PER_STATEMENT = 10000,
  /* With fewer elements, what a statement stores stays in the cache, fused or not. */
  LARGE_STATEMENT = 1000,
  /* The statements that loops must run, over all their steps, to be worth compiling. */
  LONG_LOOP = 2000,
  /* The steps assumed of a `while`. */
  UNKNOWN_STEPS = 1000
};

/* Doubles, because nested loops multiply their counts. */
typedef struct {
  double statements; /* as written */
  double repeated;   /* statements run inside loops */
  double elements;   /* touched by the statements that generated C fuses */
  double fusable;    /* how many of those statements are large */
} census;

static double largest_array(const swi_stmt *stmt) {
  int64_t largest = 0;
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++) {
    const swi_node *node = i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in];
    int64_t count = swi_element_count(node->type);
    if (count > largest) largest = count;
  }
  return (double)largest;
}

static void take_census(const swi_graph *graph, double runs, bool in_loop, census *total) {
  for (int i = 0; i < graph->stmts.count && total->statements < MANY_STATEMENTS; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    total->statements++;
    if (in_loop) total->repeated += runs;

    swi_nesting nesting = swi_nesting_of(stmt);
    double steps = nesting.n_tests ? UNKNOWN_STEPS : (double)nesting.steps;
    for (int k = 0; k < nesting.count; k++)
      take_census(nesting.graphs[k], runs * steps, in_loop || nesting.loops, total);
    unsigned unfused = SWI_TRAIT_NESTS | SWI_TRAIT_ROUTINE | SWI_TRAIT_VIEW;
    if (swi_has_trait(stmt->prim, unfused) || stmt->prim == SWI_FILL) continue;

    double elements = largest_array(stmt);
    total->elements += runs * elements;
    if (elements >= LARGE_STATEMENT) total->fusable += runs;
  }
}

static sw_backend choose(const swi_graph *graph, sw_device device, const char **reason) {
  if (!swi_is_host(device)) {
    *reason = "only XLA reaches this device";
    return SW_PJRT;
  }
  census total = {0};
  take_census(graph, 1, false, &total);
  bool long_loop = total.repeated >= LONG_LOOP && total.repeated >= 20 * total.statements;

  if (total.statements >= MANY_STATEMENTS ||
      (!long_loop && total.statements >= LONG_GRAPH &&
       total.elements < total.statements * ELEMENTS_PER_STATEMENT)) {
    *reason = "the graph is so long that compiling it would cost more than it saves";
  } else if (!long_loop && total.elements < FEW_ELEMENTS) {
    *reason = "the graph has no long loop, and little work outside library calls";
  } else if (!long_loop && total.fusable < 2) {
    *reason = "the graph has no large operations to fuse";
  } else if (!swi_native_compiler()) {
    *reason = "generated C would be faster, but there is no C compiler";
  } else {
    *reason = long_loop ? "the graph has a long loop" : "the graph has large operations to fuse";
    return SW_NATIVE;
  }
  return SW_KERNELS;
}

sw_backend swi_choose_backend(const swi_graph *graph, sw_device device, char *reason, size_t size) {
  const char *why = NULL;
  sw_backend backend = choose(graph, device, &why);
  snprintf(reason, size, "%s", why);
  return backend;
}
