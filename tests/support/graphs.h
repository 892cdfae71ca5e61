/* Assertions on printed graphs. */
#ifndef TESTS_SUPPORT_GRAPHS_H
#define TESTS_SUPPORT_GRAPHS_H

#include "support/check.h"

static inline const char *printed(sw_graph graph) {
  assert_ok(sw_check(graph));
  return sw_text_of(sw_graph_format(graph, SW_GRAPH_TEXT, 100));
}

/* How often `word` occurs in the printed graph. */
static inline int occurrences(sw_graph graph, const char *word) {
  int count = 0;
  for (const char *at = printed(graph); (at = strstr(at, word)); at++) count++;
  return count;
}

static inline sw_graph simplified(sw_callback f, void *data, sw_value argument) {
  return sw_graph_simplify(sw_trace(sw_closure(f, data), argument), SW_PASS_ALL);
}

#endif
