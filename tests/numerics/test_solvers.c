/* Roots, integrals and matrix exponentials on each back end and under each transformation, against
 * closed forms. The R package's tests have the hard problems. */
#include "support/everywhere.h"
#include "support/graphs.h"
#include "transform/decompose.h"

#define AT(x, i) sw_select(x, 0, i)

static sw_value square_less(sw_value x, void *p) {
  return sw_sub(sw_mul(x, x), sw_div(AT(*(sw_value *)p, 0), AT(*(sw_value *)p, 1)));
}

static sw_value bracketed(sw_value p, void *data) {
  return sw_root(sw_closure(square_less, &p), 1, 0, 10, 1e-12, 1e-12);
}

/* The product of the unknowns is p0, and their ratio p1. */
static sw_value product_and_ratio(sw_value x, void *p) {
  sw_value both = sw_rbind(SW_LIST(sw_mul(AT(x, 0), AT(x, 1)), sw_div(AT(x, 0), AT(x, 1))));
  return sw_sub(sw_reshape(both, SW_INTS(2)), *(sw_value *)p);
}

static sw_value of_system(sw_value p, void *data) {
  sw_value start = VECTOR(sw_dtype_of(p), 1, 1);
  return AT(sw_root(sw_closure(product_and_ratio, &p), start, 0, sw_null(), 1e-12, 1e-12), 1);
}

static sw_value root_by_formula(sw_value p, void *data) {
  return sw_sqrt(sw_div(AT(p, 0), AT(p, 1)));
}

static sw_value decay(sw_value x, void *p) {
  return sw_exp(sw_negate(sw_mul(x, AT(*(sw_value *)p, 0))));
}

static sw_value tail(sw_value p, void *data) {
  return sw_integrate(sw_closure(decay, &p), AT(p, 1), HUGE_VAL, 1e-11, 0);
}

static sw_value tail_by_formula(sw_value p, void *data) {
  return sw_div(decay(AT(p, 1), &p), AT(p, 0));
}

/* The chance that a chain of two states, with the rates p, has moved at time 1. */
static sw_value moved(sw_value p, void *data) {
  sw_value signs = ARRAY(sw_dtype_of(p), SW_INTS(2, 2), -1, 1, 1, -1);
  return AT(AT(sw_expm(sw_mul(sw_reshape(p, SW_INTS(2, 1)), signs)), 0), 1);
}

static sw_value moved_by_formula(sw_value p, void *data) {
  return sw_div(sw_mul(AT(p, 0), sw_sub(1, sw_exp(sw_negate(TOTAL(p))))), TOTAL(p));
}

static const struct {
  sw_callback solved, formula;
} cases[] = {{bracketed, root_by_formula},
             {of_system, root_by_formula},
             {tail, tail_by_formula},
             {moved, moved_by_formula}};
enum { N_CASES = sizeof cases / sizeof *cases };

static sw_value point(void) { return VECTOR(SW_F64, 2, 0.75); }

static sw_value all_orders(sw_callback callback) {
  sw_fn f = FN(callback), forward = sw_jacobian(f, SW_ALL, SW_FORWARD_MODE);
  sw_fn hessian = sw_hessian(f, SW_ALL);
  return SW_LIST(sw_call(f, point()), sw_call(sw_grad(f), point()), sw_call(hessian, point()),
                 sw_call(sw_jacobian(forward, SW_ALL, SW_REVERSE_MODE), point()),
                 sw_call(sw_jacobian(hessian, SW_ALL, SW_REVERSE_MODE), point()));
}

static void derivatives_to_third_order(void **state) {
  for (int i = 0; i < N_CASES; i++)
    assert_same(all_orders(cases[i].solved), all_orders(cases[i].formula), 1e-11);
}

static void results_are_the_same_everywhere(void **state) {
  for (int i = 0; i < N_CASES; i++) assert_same_everywhere(FN(cases[i].solved), point());
}

static sw_value step_with(sw_value both, void *callback) {
  sw_value total = sw_at(both, 0);
  return SW_LIST(sw_add(total, (*(sw_callback *)callback)(sw_add(sw_at(both, 1), total), NULL)),
                 sw_null());
}

static sw_value in_loop(sw_value rows, void *callback) {
  return sw_get(sw_scan(SCALAR(SW_F64, 0), rows, sw_closure(step_with, callback), -1, false),
                "carry");
}

static void gradients_pass_through_loops(void **state) {
  sw_value rows = ARRAY(SW_F64, SW_INTS(2, 2), 2, 0.75, 1, 0.5);
  for (int i = 0; i < N_CASES; i++)
    assert_same(sw_call(sw_grad(sw_closure(in_loop, (void *)&cases[i].solved)), rows),
                sw_call(sw_grad(sw_closure(in_loop, (void *)&cases[i].formula)), rows), 1e-11);
}

static sw_value counted_sine(sw_value x, void *calls) {
  ++*(int *)calls;
  return sw_sin(x);
}

static sw_value root_of_sine(sw_value start, void *calls) {
  return sw_root(sw_closure(counted_sine, calls), start, sw_null(), sw_null(), 1e-12, 1e-12);
}

static sw_value integral_of_sine(sw_value upper, void *calls) {
  return sw_integrate(sw_closure(counted_sine, calls), 0, upper, 1e-8, 0);
}

static int sines_in(sw_callback f, int *calls) {
  sw_value graph = sw_graph_value(simplified(f, calls, SCALAR(SW_F64, 3)));
  return occurrences(sw_as_graph(swi_decompose(graph, SWI_KEEP_FACTORISATIONS)), "sin(");
}

static void the_function_is_traced_once_and_inlined_once_per_loop(void **state) {
  int calls = 0;
  assert_int_equal(sines_in(root_of_sine, &calls), 2); /* the search, and the test for asymptotes */
  assert_int_equal(sines_in(integral_of_sine, &calls), 1);
  assert_int_equal(calls, 2);
}

static bool at_once(void *data) { return true; }

static sw_value is_positive(sw_value x, void *data) { return sw_gt(TOTAL(x), 0); }
static sw_value unchanged(sw_value x, void *data) { return x; }

static sw_value endless(sw_value x, void *data) {
  return sw_while(x, FN(is_positive), FN(unchanged));
}

static void solvers_can_be_cancelled(void **state) {
  assert_ok(sw_use_backend(SW_KERNELS));
  sw_set_cancel_hook(at_once, NULL);
  sw_status root = sw_check(sw_root(FN(endless), 1, sw_null(), sw_null(), 0, 0));
  sw_status integral = sw_check(sw_integrate(FN(endless), 0, 1, 0, 0));
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(root, SW_ERR_CANCELLED);
  assert_int_equal(integral, SW_ERR_CANCELLED);
}

static sw_value trace_gradient(sw_value p, void *callback) {
  sw_graph graph = sw_trace(sw_grad(FN(*(sw_callback *)callback)), p);
  return sw_check(graph) == SW_OK ? p : sw_graph_value(graph);
}

static void failed_allocations_are_errors(void **state) {
  for (int i = 0; i < N_CASES; i++)
    assert_survives_failures(sw_closure(trace_gradient, (void *)&cases[i].solved), point());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(derivatives_to_third_order),
      TEST(results_are_the_same_everywhere),
      TEST(gradients_pass_through_loops),
      TEST(the_function_is_traced_once_and_inlined_once_per_loop),
      TEST(solvers_can_be_cancelled),
      TEST(failed_allocations_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
