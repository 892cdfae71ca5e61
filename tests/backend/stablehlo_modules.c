/* Prints the StableHLO of the function that is named, for run_in_jax.py. Each takes one f64 matrix,
 * and has something that the pjrt back end would hand to the library. */
#include <stdio.h>
#include <string.h>

#include <swage/swage.h>

static sw_value product(sw_value x, void *data) { return sw_matmul(x, x); }

static sw_value factorisations(sw_value x, void *data) {
  sw_value gram = sw_add(sw_crossprod(x, x), sw_eye(sw_size(x, 0), SW_F64));
  return SW_LIST(sw_chol(gram, true), sw_solve(gram, x), sw_get(sw_eigh(gram), "values"),
                 sw_get(sw_svd(x), "d"), sw_abs(sw_get(sw_qr(x), "R")));
}

static sw_value shift_rows(sw_value step, void *data) {
  sw_value x = sw_print(sw_at(step, 0));
  sw_value above = sw_subset(x, SW_LIST(sw_span(0, sw_size(x, 0) - 1, 1)));
  return SW_LIST(sw_subset_assign(x, SW_LIST(sw_span(1, sw_size(x, 0), 1)), above, false),
                 sw_null());
}

static sw_value printing_loop(sw_value x, void *data) {
  return sw_get(sw_scan(sw_lgamma(x), sw_null(), sw_closure(shift_rows, NULL), 2, false), "carry");
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  sw_callback f = strcmp(argv[1], "product") == 0          ? product
                  : strcmp(argv[1], "factorisations") == 0 ? factorisations
                                                           : printing_loop;
  sw_scope scope = sw_open();
  sw_graph graph = sw_trace(sw_closure(f, NULL), sw_abstract(SW_F64, SW_INTS(64, 64)));
  const char *text = sw_text_of(sw_graph_stablehlo(graph, "main", SW_NONE, SW_CPU));
  fputs(text ? text : sw_last_error(), text ? stdout : stderr);
  return sw_close(scope) != SW_OK;
}
