#include "support/sparsity.h"

typedef struct {
  of_effects f;
  void *data;
} callee;

static sw_value call_with_both(sw_value both, void *data) {
  const callee *c = data;
  return c->f(sw_at(both, 0), sw_at(both, 1), c->data);
}

sw_value trace_effects(of_effects f, void *data, int64_t n_effects, int64_t n_parameters) {
  sw_value both =
      SW_LIST(sw_abstract(SW_F64, SW_INTS(n_effects)), sw_abstract(SW_F64, SW_INTS(n_parameters)));
  return sw_graph_value(sw_trace(sw_closure(call_with_both, &(callee){f, data}), both));
}

swi_sparse_hessian sparse_hessian_of(sw_value graph) {
  swi_sparse_hessian sparse;
  assert_ok(swi_find_sparse_hessian(graph, INT64_MAX, &sparse));
  return sparse;
}

sw_value graph_at(sw_value graph, sw_value u, sw_value theta) {
  sw_value result = sw_graph_call(sw_as_graph(graph), SW_LIST(u, theta));
  return sw_kind_of(result) == SW_KIND_LIST ? sw_at(result, 0) : result;
}

sw_value at_theta(sw_value u, void *graph_and_theta) {
  const sw_value *both = graph_and_theta;
  return graph_at(both[0], u, both[1]);
}

void *elements_of(sw_value x) {
  size_t size = (size_t)sw_count(x) * sw_dtype_size(sw_dtype_of(x));
  assert_ok(sw_check(x));
  void *elements = swi_scratch(size, 1);
  assert_ok(sw_read(x, elements, size));
  return elements;
}

int64_t compare_with_dense(const char *name, sw_value graph, const swi_sparse_hessian *sparse,
                           sw_value u, sw_value theta) {
  int64_t n = sw_count(u), nonzeros = 0;
  const double *dense =
      elements_of(sw_call(sw_hessian(sw_closure(at_theta, (sw_value[]){graph, theta}), SW_ALL), u));
  const double *entries = elements_of(graph_at(sparse->entries, u, theta));
  const int64_t *starts = elements_of(sparse->starts);
  const int32_t *rows = elements_of(sparse->rows);
  double largest = 1;
  for (int64_t k = 0; k < n * n; k++) largest = fmax(largest, fabs(dense[k]));
  for (int64_t j = 0, e = 0; j < n; j++) {
    assert_int_equal(starts[j], e);
    assert_int_equal(rows[e], j);
    for (int64_t i = j; i < n; i++) {
      double expected = dense[i * n + j];
      bool is_entry = e < starts[j + 1] && rows[e] == i;
      nonzeros += expected != 0;
      if (!is_entry && expected != 0)
        fail_msg("%s: the pattern lacks (%d, %d), which is %g", name, (int)i, (int)j, expected);
      if (is_entry && !(fabs(entries[e++] - expected) <= 1e-9 * largest))
        fail_msg("%s: (%d, %d) is %.15g, not %.15g", name, (int)i, (int)j, entries[e - 1],
                 expected);
    }
    assert_int_equal(starts[j + 1], e);
  }
  assert_same(graph_at(sparse->function, u, theta), graph_at(graph, u, theta), 1e-12);
  return nonzeros;
}
