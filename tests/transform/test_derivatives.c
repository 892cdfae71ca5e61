/* The public derivatives: their trees, their nesting and their errors. */
#include "support/derivatives.h"

#define NAMED2(a, x, b, y) sw_list(2, (sw_value[]){x, y}, (const char *[]){a, b})

static sw_value cube(sw_value x, void *data) {
  (void)data;
  return TOTAL(sw_mul(sw_mul(x, x), x));
}

/* sum(a^2) b n, for a list (a, b, n) */
static sw_value weighted(sw_value args, void *data) {
  (void)data;
  sw_value a = sw_at(args, 0);
  return sw_mul(sw_mul(TOTAL(sw_mul(a, a)), sw_at(args, 1)), sw_at(args, 2));
}

static sw_value weighted_arguments(void) {
  return sw_list(3, (sw_value[]){VECTOR(SW_F64, 1, 2), SCALAR(SW_F64, 3), SCALAR(SW_I32, 2)},
                 (const char *[]){"a", "b", "n"});
}

static void gradient_has_the_tree_of_wrt(void **state) {
  (void)state;
  assert_values(sw_call(sw_grad(FN(cube)), VECTOR(SW_F32, 1, 2)), 3, 12);
  sw_value expected = NAMED2("a", VECTOR(SW_F64, 12, 24), "b", SCALAR(SW_F64, 10));
  sw_fn f = FN(weighted);
  assert_same(sw_call(sw_grad_wrt(f, SW_INTS(1, 0)), weighted_arguments()), expected, 0);
  assert_same(sw_call(sw_jit(sw_value_and_grad_wrt(f, SW_INTS(0, 1))), weighted_arguments()),
              NAMED2("value", SCALAR(SW_F64, 30), "grad", expected), 0);
}

static sw_value first_cubed(sw_value args, void *data) { return cube(sw_at(args, 0), data); }

static void unused_and_empty_leaves_get_zeros(void **state) {
  (void)state;
  sw_value empty = sw_zeros(SW_INTS(0, 2), SW_F32);
  sw_value args = SW_LIST(SCALAR(SW_F64, 2), SW_LIST(VECTOR(SW_F32, 5, 6), sw_null(), empty));
  assert_same(sw_call(sw_grad(FN(first_cubed)), args),
              SW_LIST(SCALAR(SW_F64, 12), SW_LIST(VECTOR(SW_F32, 0, 0), sw_null(), empty)), 0);
  assert_type(sw_call(sw_hessian(FN(cube), SW_ALL), empty), "f32[0,2,0,2]");
}

static sw_value at_two_dtypes(sw_value x, void *data) {
  (void)data;
  return sw_add(sw_mul(x, SCALAR(SW_F32, 2)), sw_mul(x, SCALAR(SW_F64, 0.1)));
}

static void bare_double_takes_its_widest_use(void **state) {
  use_f32();
  (void)state;
  assert_same(sw_call(sw_grad(FN(at_two_dtypes)), 1.5), SCALAR(SW_F64, 2.1), 1e-15);
  assert_same(sw_call(sw_jit(sw_grad(FN(at_two_dtypes))), 1.5), SCALAR(SW_F64, 2.1), 1e-15);
  assert_same(sw_call(sw_grad(sw_grad(FN(cube))), 2.0), SCALAR(SW_F32, 12), 0);
}

static sw_value sine(sw_value x, void *data) {
  (void)data;
  return sw_sin(x);
}

static void modes_nest_in_every_order(void **state) {
  (void)state;
  for (int modes = 0; modes < 8; modes++) {
    sw_fn f = FN(sine);
    for (int level = 0; level < 3; level++) f = sw_jacobian(f, SW_ALL, modes >> level & 1);
    assert_near(sw_call(f, SCALAR(SW_F64, 0.7)), 1e-15, -cos(0.7));
  }
}

static sw_value plus_outer(sw_value y, void *x) { return sw_add(*(sw_value *)x, y); }

/* x d/dy (x + y), which is 2 x if the two derivatives are confused. */
static sw_value closes_over_its_argument(sw_value x, void *data) {
  (void)data;
  return sw_mul(x, sw_call(sw_grad(sw_closure(plus_outer, &x)), x));
}

static void inner_derivative_treats_closures_as_constants(void **state) {
  (void)state;
  assert_values(sw_call(sw_grad(FN(closes_over_its_argument)), SCALAR(SW_F64, 3)), 1);
}

/* (a b, a > 1) */
static sw_value product_and_test(sw_value args, void *data) {
  (void)data;
  sw_value a = sw_at(args, 0);
  return NAMED2("y", sw_mul(a, sw_at(args, 1)), "big", sw_gt(a, 1));
}

static void jacobian_has_a_block_per_pair(void **state) {
  (void)state;
  sw_value blocks =
      NAMED2("a", ARRAY(SW_F64, SW_INTS(2, 2), 3, 0, 0, 3), "b", VECTOR(SW_F64, 1, 2));
  for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_AUTO_MODE; mode++)
    assert_same(
        sw_call(sw_jacobian(FN(product_and_test), SW_INTS(0, 1), mode), weighted_arguments()),
        NAMED2("y", blocks, "big", VECTOR(SW_BOOL, 0, 1)), 0);
}

static sw_value column_sums(sw_value x, void *data) {
  (void)data;
  return sw_sum(sw_mul(x, x), SW_INTS(0), 0);
}

static void jacobian_puts_the_axes_of_the_result_first(void **state) {
  (void)state;
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 3), 1, 2, 3, 4, 5, 6);
  sw_value expected =
      ARRAY(SW_F64, SW_INTS(3, 2, 3), 2, 0, 0, 8, 0, 0, 0, 4, 0, 0, 10, 0, 0, 0, 6, 0, 0, 12);
  for (sw_convention convention = SW_C_CONVENTION; convention <= SW_R_CONVENTION; convention++) {
    sw_use_convention(convention);
    for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_AUTO_MODE; mode++)
      assert_same(sw_call(sw_jacobian(FN(column_sums), SW_ALL, mode), x), expected, 0);
  }
}

static void hessian_has_a_block_per_pair(void **state) {
  (void)state;
  sw_value mixed = VECTOR(SW_F64, 4, 8);
  assert_same(sw_call(sw_hessian(FN(weighted), SW_INTS(0, 1)), weighted_arguments()),
              NAMED2("a", NAMED2("a", ARRAY(SW_F64, SW_INTS(2, 2), 12, 0, 0, 12), "b", mixed), "b",
                     NAMED2("a", mixed, "b", SCALAR(SW_F64, 0))),
              0);
}

static void pullback_maps_cotangents(void **state) {
  (void)state;
  sw_value both = sw_value_and_pullback(FN(product_and_test), weighted_arguments());
  assert_values(sw_get(sw_get(both, "value"), "y"), 3, 6);
  sw_fn back = sw_as_fn(sw_get(both, "pullback"));
  sw_value ct = sw_call(back, SW_LIST(VECTOR(SW_F64, 1, 10), sw_null()));
  assert_values(sw_get(ct, "a"), 3, 30);
  assert_values(sw_get(ct, "b"), 21);
  assert_int_equal(sw_kind_of(sw_get(ct, "n")), SW_KIND_NULL);
  assert_values(sw_get(sw_call(sw_jit(back), sw_null()), "a"), 0, 0);
  assert_error(sw_call(back, SW_LIST(VECTOR(SW_F64, 1), sw_null())), "must be f64[2], not f64[1]");
  assert_error(sw_call(back, VECTOR(SW_F64, 1, 2)), "a list with 2 entries");
}

static void pushforward_maps_tangents(void **state) {
  (void)state;
  sw_value both = sw_value_and_pushforward(FN(product_and_test), weighted_arguments());
  assert_values(sw_get(sw_get(both, "value"), "big"), 0, 1);
  sw_fn forth = sw_as_fn(sw_get(both, "pushforward"));
  sw_value one = sw_real(1);
  sw_value dy = sw_call(forth, sw_list(1, &one, (const char *[]){"b"}));
  assert_values(sw_get(dy, "y"), 1, 2);
  assert_int_equal(sw_kind_of(sw_get(dy, "big")), SW_KIND_NULL);
  assert_values(sw_get(sw_call(forth, NAMED2("b", one, "a", VECTOR(SW_F64, 1, 0))), "y"), 4, 2);
  assert_error(sw_call(forth, sw_list(1, &one, (const char *[]){"c"})), "named `c`");
}

static sw_value pulled_back(sw_value x, void *escaped) {
  sw_fn back = sw_pullback(FN(sine), x);
  sw_keep(back);
  *(sw_fn *)escaped = back;
  return sw_call(back, x);
}

static void pullback_is_differentiable_and_ends_with_its_trace(void **state) {
  (void)state;
  sw_fn escaped;
  assert_near(sw_call(sw_grad(sw_closure(pulled_back, &escaped)), SCALAR(SW_F64, 0.5)), 1e-15,
              cos(0.5) - 0.5 * sin(0.5));
  assert_int_equal(sw_check(sw_call(escaped, 1.0)), SW_ERR_STALE);
  sw_release(escaped);
}

static sw_value pushed_and_pulled(sw_value x, void *data) {
  (void)data;
  return sw_call(sw_pullback(FN(sine), x), sw_call(sw_pushforward(FN(sine), x), x));
}

static void linear_maps_survive_failed_allocations(void **state) {
  (void)state;
  assert_survives_failures(FN(pushed_and_pulled), VECTOR(SW_F64, 1, 2));
}

static void graph_gradient_keeps_the_inputs(void **state) {
  (void)state;
  sw_graph graph = sw_trace(FN(weighted), weighted_arguments());
  assert_values(
      sw_get(sw_graph_call(sw_graph_gradient(graph, SW_INTS(1)), weighted_arguments()), "b"), 10);
  assert_error(sw_graph_gradient(graph, SW_ALL), "must be a float");
}

static sw_value psigamma_of(sw_value args, void *data) {
  sw_value y = sw_psigamma(sw_at(args, 0), sw_at(args, 1));
  return data ? sw_mul(sw_stop_gradient(y), sw_at(args, 1)) : y;
}

static void missing_derivative_is_an_error_only_if_needed(void **state) {
  sw_value args = SW_LIST(SCALAR(SW_F64, 1), SCALAR(SW_F64, 1));
  for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_AUTO_MODE; mode++) {
    assert_error(sw_call(sw_jacobian(FN(psigamma_of), SW_ALL, mode), args),
                 "psigamma has no derivative with respect to its order");
    /* -2 zeta(3), and zeta(2) */
    assert_near(sw_at(sw_call(sw_jacobian(FN(psigamma_of), SW_INTS(0), mode), args), 0), 1e-12,
                -2.4041138063191886);
    assert_near(sw_at(sw_call(sw_jacobian(sw_closure(psigamma_of, state), SW_ALL, mode), args), 1),
                1e-12, 1.6449340668482264);
  }
}

static void wrong_use_is_an_error(void **state) {
  (void)state;
  assert_error(sw_call(sw_grad(FN(sine)), VECTOR(SW_F64, 1)), "float scalar, not f64[1]");
  assert_error(sw_call(sw_hessian(FN(product_and_test), SW_INTS(0)), weighted_arguments()),
               "not 2 arrays");
  assert_error(sw_call(sw_grad(FN(weighted)), weighted_arguments()), "`n` must be a float");
  assert_error(sw_call(sw_grad(FN(sine)), 1), "must be a float");
  assert_error(sw_call(sw_grad_wrt(FN(weighted), SW_INTS(3)), weighted_arguments()), "position");
  assert_error(sw_call(sw_grad(FN(sine)), sw_abstract(SW_F64, SW_NONE)), "without data");
  assert_error(sw_jacobian(FN(sine), SW_ALL, (sw_mode)7), "no mode");
}

static sw_value long_chain(sw_value x, void *data) {
  (void)data;
  for (int i = 0; i < 20000; i++) x = sw_mul(x, 1.0001);
  return x;
}

static void long_graph_is_differentiated(void **state) {
  (void)state;
  assert_near(sw_call(sw_grad(FN(long_chain)), SCALAR(SW_F64, 1)), 1e-10, pow(1.0001, 20000));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(gradient_has_the_tree_of_wrt),
      TEST(unused_and_empty_leaves_get_zeros),
      TEST(bare_double_takes_its_widest_use),
      TEST(modes_nest_in_every_order),
      TEST(inner_derivative_treats_closures_as_constants),
      TEST(jacobian_has_a_block_per_pair),
      TEST(jacobian_puts_the_axes_of_the_result_first),
      TEST(hessian_has_a_block_per_pair),
      TEST(pullback_maps_cotangents),
      TEST(pushforward_maps_tangents),
      TEST(pullback_is_differentiable_and_ends_with_its_trace),
      TEST(linear_maps_survive_failed_allocations),
      TEST(graph_gradient_keeps_the_inputs),
      TEST(missing_derivative_is_an_error_only_if_needed),
      TEST(wrong_use_is_an_error),
      TEST(long_graph_is_differentiated),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
