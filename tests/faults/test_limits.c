/* Each limit of docs/limits.md from both sides, and programs that are long, wide or deep. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system/machine.h"
#include "faults/programs.h"
#include "support/folders.h"

#define assert_past_limit(handle, text) assert_fails(only_limit(sw_check(handle)), text)
static sw_status only_limit(sw_status status) { return status == SW_ERR_LIMIT ? status : SW_OK; }

static void rank(void **state) {
  int64_t sizes[33];
  for (int i = 0; i < 33; i++) sizes[i] = i % 16 ? 1 : 2;
  sw_value x = sw_ones((sw_ints){32, sizes}, SW_F64);
  assert_values(total(sw_call(sw_jit(sw_grad(FN(sum_of_squares))), sw_transpose(x, SW_ALL))), 8);
  assert_past_limit(sw_ones((sw_ints){33, sizes}, SW_F64), "limit of 32");
  assert_past_limit(sw_call(sw_jacobian(FN(squared), SW_ALL, SW_FORWARD_MODE), x), "32");
}

static sw_value doubled_in_length(sw_value x, void *data) {
  return sw_concatenate(SW_LIST(x, x), 0);
}

static void elements(void **state) {
  sw_value largest = sw_abstract(SW_F64, SW_INTS(1 << 24, 1 << 24));
  assert_ok(sw_check(sw_compile(sw_grad(FN(sum_of_squares)), largest,
                                SW_OPTIONS(sw_compile_options, .backend = SW_KERNELS))));
  assert_past_limit(sw_trace(FN(doubled_in_length), largest), "2^48");
  assert_past_limit(sw_zeros(SW_INTS(((int64_t)1 << 48) + 1), SW_BOOL), "2^48");
  assert_past_limit(sw_zeros(SW_INTS(0, 1 << 25, 1 << 24), SW_BOOL), "2^48");
}

static sw_value sorted(sw_value x, void *data) { return sw_sort(x, 0, false); }
static sw_value factorised(sw_value x, void *function) {
  return (*(sw_value(**)(sw_value))function)(x);
}

static sw_graph trace_factorisation(sw_value (*function)(sw_value), int64_t m, int64_t n) {
  return sw_trace(sw_closure(factorised, (void *)&function), sw_abstract(SW_F32, SW_INTS(m, n)));
}

/* The trace fails, so nothing is computed first. */
static void sorts_and_factorisations(void **state) {
  assert_ok(sw_check(sw_trace(FN(sorted), sw_abstract(SW_U8, SW_INTS(UINT32_MAX)))));
  assert_past_limit(sw_trace(FN(sorted), sw_abstract(SW_U8, SW_INTS((int64_t)1 << 32))),
                    "more than 4294967295");
  assert_ok(sw_check(trace_factorisation(sw_lu, INT32_MAX, 1)));
  assert_past_limit(trace_factorisation(sw_lu, (int64_t)1 << 31, 1), "limit of 2147483647");
  assert_ok(sw_check(trace_factorisation(sw_qr, 2, (1 << 24) - 1)));
  assert_past_limit(trace_factorisation(sw_qr, 2, 1 << 24), "limit of 16777215");
  assert_ok(sw_check(trace_factorisation(sw_svd, 30000, 23122)));
  assert_past_limit(trace_factorisation(sw_svd, 30000, 23123), "limit of 23122");
  assert_ok(sw_check(trace_factorisation(sw_eigh, 32736, 32736)));
  assert_past_limit(trace_factorisation(sw_eigh, 32737, 32737), "limit of 32736");
}

static sw_value first_leaf_squared(sw_value tree, void *data) {
  return sum_of_squares(sw_at(sw_tree_leaves(tree), 0), NULL);
}

static void trees(void **state) {
  sw_value deep = start_vector(), wide = sw_null();
  for (int i = 0; i < 500; i++) deep = SW_LIST(deep);
  sw_value slopes = sw_call(sw_jit(sw_grad(FN(first_leaf_squared))), deep);
  assert_ok(sw_tree_match(slopes, deep));
  assert_values(sw_at(sw_tree_leaves(slopes), 0), 1, 3, 4);
  assert_past_limit(SW_LIST(deep), "limit of 500");

  for (int i = 0; i < 23; i++) wide = SW_LIST(wide, wide);
  assert_ok(sw_check(SW_LIST(wide)));
  assert_past_limit(SW_LIST(wide, sw_null()), "2^24");
}

static void file_headers(void **state) {
  enum { ROOM = 128 << 20 };
  /* The pages are never touched: the refusal comes before any reading. */
  uint64_t length = 100000001, *file = swi_map_pages(ROOM);
  assert_non_null(file);
  *file = length;
  assert_past_limit(sw_unserialize(file, 8 + length), "over 100000000 bytes");
  swi_unmap_pages(file, ROOM);
}

/* Endless recursion */

static sw_value recurse(sw_value x, void *self) { return sw_call(*(sw_fn *)self, x); }

static void calls_and_traces(void **state) {
  sw_fn f, inner = sw_closure(recurse, &f);
  f = sw_jit(inner);
  assert_past_limit(sw_call(f, 1.0), "calls nest deeper than the limit of 1000");
  f = sw_grad(inner);
  assert_past_limit(sw_call(f, 1.0), "limit of");
  assert_false(sw_tracing());

  sw_task tasks[401];
  sw_request request;
  for (int i = 0; i <= 400; i++) {
    tasks[i] = sw_trace_begin(sw_null());
    assert_int_equal(sw_task_next(tasks[i], &request), i < 400);
  }
  assert_past_limit(sw_task_end(tasks[400]), "traces nest deeper than the limit of 400");
  (void)sw_task_end(tasks[0]);
  assert_false(sw_tracing());
}

/* Deep programs. A pass that went over a body twice per level would never end. */

typedef struct nesting {
  sw_value (*wrap)(sw_value x, sw_fn body);
  int depth;
} nesting;

static sw_value nest(sw_value x, void *data) {
  nesting inner = *(nesting *)data;
  if (inner.depth-- == 0) return sw_mul(x, x);
  return sw_add(inner.wrap(x, sw_closure(nest, &inner)), x);
}

static sw_value scan_body(sw_value argument, void *body) {
  return SW_LIST(sw_call(*(sw_fn *)body, sw_at(argument, 0)), sw_null());
}

static sw_value in_scan(sw_value x, sw_fn body) {
  return sw_get(sw_scan(x, sw_null(), sw_closure(scan_body, &body), 1, false), "carry");
}

static sw_value second_item(sw_value state, void *data) { return sw_at(state, 1); }

static sw_value while_body(sw_value state, void *body) {
  return SW_LIST(sw_call(*(sw_fn *)body, sw_at(state, 0)), sw_not(sw_at(state, 1)));
}

static sw_value in_while(sw_value x, sw_fn body) {
  return sw_at(sw_while(SW_LIST(x, sw_gt(x, 0)), FN(second_item), sw_closure(while_body, &body)),
               0);
}

static sw_value call_pair(sw_value nothing, void *pair) {
  return sw_call(sw_as_fn(sw_at(*(sw_value *)pair, 0)), sw_at(*(sw_value *)pair, 1));
}

static sw_value in_branch(sw_value x, sw_fn body) {
  sw_value pair = SW_LIST(sw_fn_value(body), x);
  return sw_if(sw_gt(x, 0), sw_closure(call_pair, &pair), sw_closure(captured, &x));
}

/* The function is x^2 + depth x. */
static void check_nesting(sw_value (*wrap)(sw_value, sw_fn), int differentiated) {
  assert_ok(sw_use_backend(SW_KERNELS));
  nesting n = {wrap, 100};
  sw_fn f = sw_closure(nest, &n);
  assert_values(sw_call(sw_vectorize(f, 0, 0), VECTOR(SW_F64, 1, 3)), 101, 309);
  n.depth = 101;
  assert_past_limit(sw_trace(f, SCALAR(SW_F64, 3)), "nest deeper than the limit of 100");
  n.depth = differentiated;
  assert_values(sw_call(sw_grad(f), SCALAR(SW_F64, 3)), 6 + differentiated);
}

static void nested_scans(void **state) { check_nesting(in_scan, 32); }
static void nested_whiles(void **state) { check_nesting(in_while, 40); }
static void nested_branches(void **state) { check_nesting(in_branch, 60); }

/* Long and wide programs, on a stack that has less than a call's frame for each statement. */

enum { LENGTH = 20000, WIDTH = 3000, STACK_BYTES = 256 << 10 };

typedef struct {
  sw_callback work;
  void *data;
  double result;
} errand;

static void *run_errand(void *context) {
  errand *e = context;
  sw_scope scope = sw_open();
  (void)sw_use_backend(SW_KERNELS);
  e->result = sw_item(total(e->work(start_vector(), e->data)));
  if (sw_close(scope) != SW_OK) print_error("%s\n", sw_last_error());
  return NULL;
}

static double on_a_small_stack(sw_callback work, void *data) {
  errand e = {work, data, NAN};
  pthread_t thread;
  pthread_attr_t attributes;
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
  assert_int_equal(pthread_create(&thread, &attributes, run_errand, &e), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return e.result;
}

/* Its slopes sum to 3 (LENGTH / 2 + 1). */
static sw_value long_chain(sw_value x, void *data) {
  sw_value y = x;
  for (int i = 0; i < LENGTH / 2; i++) y = sw_add(sw_rev(y, SW_ALL), x);
  return total(y);
}

static sw_value differentiate_a_chain(sw_value x, void *data) {
  return sw_call(sw_vectorize(sw_grad(FN(long_chain)), 0, 0), sw_unsqueeze(x, SW_INTS(0)));
}

static sw_value write_a_chain(sw_value x, void *folder) {
  sw_graph graph = sw_trace(FN(long_chain), x);
  sw_value texts = SW_LIST(sw_graph_format(graph, SW_GRAPH_TEXT, 80),
                           sw_graph_stablehlo(graph, NULL, SW_NONE, SW_CPU));
  if (sw_export_c(graph, "chain", folder) != SW_OK) return sw_error("%s", sw_last_error());
  return sw_check(texts) == SW_OK ? sw_graph_call(graph, SW_LIST(x)) : texts;
}

static void a_long_graph(void **state) {
  assert_true(on_a_small_stack(differentiate_a_chain, NULL) == 3 * (LENGTH / 2.0 + 1));
  assert_true(on_a_small_stack(write_a_chain, (void *)in_folder("")) == 4 * (LENGTH / 2.0 + 1));
  assert_true(exists("chain.c") && exists("chain.h"));
}

static sw_value release_a_chain_of_functions(sw_value x, void *data) {
  sw_scope scope = sw_open();
  sw_fn f = FN(squared);
  for (int i = 0; i < LENGTH; i++) f = sw_as_fn(sw_sweep(scope, sw_fn_value(sw_jit(f))));
  return sw_close_with(scope, x);
}

static void a_long_chain_of_handles(void **state) {
  assert_true(on_a_small_stack(release_a_chain_of_functions, NULL) == 4);
}

/* The item named i is i x. Reversed, it starts with the last. */
static sw_value wide_list(sw_value x, bool reversed) {
  static char text[WIDTH][8];
  static const char *names[WIDTH];
  static sw_value items[WIDTH];
  for (int at = 0; at < WIDTH; at++) {
    int i = reversed ? WIDTH - 1 - at : at;
    (void)snprintf(text[at], sizeof text[at], "%d", i);
    names[at] = text[at];
    items[at] = sw_mul(x, i);
  }
  return sw_list(WIDTH, items, names);
}

static sw_value spread(sw_value x, void *data) { return wide_list(x, false); }

static sw_value pull_back_a_wide_list(sw_value x, void *data) {
  return sw_call(sw_pullback(FN(spread), x), wide_list(sw_ones_like(x), true));
}

static void a_wide_tree(void **state) {
  double squares = (WIDTH - 1.0) * WIDTH * (2 * WIDTH - 1) / 6;
  assert_true(on_a_small_stack(pull_back_a_wide_list, NULL) == 3 * squares);
}

static void the_first_of_many_equal_names_is_found(void **state) {
  sw_value items[100];
  const char *names[100];
  for (int i = 0; i < 100; i++) {
    items[i] = SCALAR(SW_I32, i);
    names[i] = i < 60 ? "" : i % 2 ? "odd" : "even";
  }
  sw_value list = sw_list(100, items, names);
  assert_values(sw_get(list, "odd"), 61);
  assert_values(sw_get(list, "even"), 60);
  assert_error(sw_get(list, ""), "no item named");
  assert_error(sw_get(list, "prime"), "no item named");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(rank),
      TEST(elements),
      TEST(sorts_and_factorisations),
      TEST(trees),
      TEST(file_headers),
      TEST(calls_and_traces),
      TEST(nested_scans),
      TEST(nested_whiles),
      TEST(nested_branches),
      TEST_IN_FOLDER(a_long_graph),
      TEST(a_long_chain_of_handles),
      TEST(a_wide_tree),
      TEST(the_first_of_many_equal_names_is_found),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
