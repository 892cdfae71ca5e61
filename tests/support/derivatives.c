/* Checking derivatives against finite differences, and looking into their graphs. */
#include "support/derivatives.h"

#include "ir/nesting.h"
#include "runtime/trace.h"

/* Central differences, with an axis for `x` last. */
static sw_value differences(sw_fn f, sw_value x) {
  enum { MOST = 16 };
  const double step = 1e-5;
  int count = (int)sw_count(x);
  assert_in_range(count, 1, MOST);
  sw_value columns[MOST], steps = sw_mul(sw_eye(count, SW_F64), step);
  for (int i = 0; i < count; i++) {
    sw_value h = sw_select(steps, 0, i);
    sw_value change = sw_sub(sw_call(f, sw_add(x, h)), sw_call(f, sw_sub(x, h)));
    columns[i] = sw_unsqueeze(sw_div(change, 2 * step), SW_INTS(-1));
  }
  return sw_concatenate(sw_list(count, columns, NULL), -1);
}

void check_derivatives(sw_fn f, sw_value x, const char *file, int line) {
  sw_scope scope = sw_open();
  sw_use_backend(SW_KERNELS);
  sw_value slope = differences(sw_jit(f), x), curvature = differences(sw_jit(sw_grad(f)), x);
  sw_fn first[] = {sw_grad(f), sw_jacobian(f, SW_ALL, SW_FORWARD_MODE)};
  for (int i = 0; i < 2; i++) {
    check_same(sw_call(first[i], x), slope, 1e-6, file, line);
    for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_FORWARD_MODE; mode++)
      check_same(sw_call(sw_jacobian(first[i], SW_ALL, mode), x), curvature, 1e-6, file, line);
  }
  check_ok(sw_close(scope), file, line);
}

void check_failures(sw_fn f, sw_value argument, const char *file, int line) {
  sw_value expected = sw_call(f, argument);
  int64_t handles = sw_live_handles();
  /* The work is quadratic in the number of allocations, so later ones are sampled. */
  for (int64_t countdown = 0;; countdown += 1 + countdown / 64) {
    sw_scope scope = sw_open();
    swi_fail_allocation(countdown, false);
    sw_value result = sw_call(f, argument);
    bool failed = swi_fail_allocation(-1, false);
    if (!failed || sw_check(result) == SW_OK)
      check_same(result, expected, 0, file, line);
    else
      check_error(sw_check(result), "memory", file, line);
    (void)sw_close(scope);
    assert_int_equal(sw_live_handles(), handles);
    if (!failed) return;
  }
}

/* Whether the operand of an update is read again, so that the update must copy it. */
static bool is_read_later(const swi_graph *graph, int update) {
  const swi_node *target = graph->stmts.items[update]->in[0];
  for (int s = update + 1; s < graph->stmts.count; s++)
    for (int i = 0; i < graph->stmts.items[s]->n_in; i++)
      if (graph->stmts.items[s]->in[i] == target) return true;
  return false;
}

static void count_in(const swi_graph *graph, bool in_loop, graph_census *census) {
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    census->statements++;
    bool updates = stmt->prim == SWI_DYNAMIC_UPDATE_SLICE || stmt->prim == SWI_SCATTER;
    if (in_loop && (stmt->prim == SWI_ADD || (updates && is_read_later(graph, s))))
      census->whole_passes += swi_element_count(stmt->out[0].type) >= 1000;
    if (stmt->prim == SWI_SCAN) {
      census->scans++;
      for (int i = stmt->params->scan.n_carry; i < stmt->n_out; i++)
        census->stacked += swi_element_count(stmt->out[i].type);
    }
    swi_graph *inner[2];
    for (int i = 0, count = swi_subgraphs(stmt, inner); i < count; i++)
      count_in(inner[i], in_loop || stmt->prim != SWI_IF, census);
  }
}

graph_census take_census(sw_fn f, sw_value argument) {
  sw_graph graph = sw_graph_simplify(sw_trace(f, argument), SW_PASS_ALL);
  assert_ok(sw_check(graph));
  graph_census census = {0};
  count_in(swi_closed_of(sw_graph_value(graph))->graph, false, &census);
  return census;
}

sw_value run_on(sw_backend backend, sw_fn f, sw_value argument) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_backend(backend));
  return sw_close_with(scope, sw_call(backend == SW_AUTO ? f : sw_jit(f), argument));
}
