/* Reducing and scattering with a user's function. */
#include "support/graphs.h"

static sw_value plus(sw_value ab, void *data) { return sw_add(sw_at(ab, 1), sw_at(ab, 0)); }
static sw_value times(sw_value ab, void *data) { return sw_mul(sw_at(ab, 0), sw_at(ab, 1)); }
static sw_value less(sw_value ab, void *data) { return sw_lt(sw_at(ab, 0), sw_at(ab, 1)); }
/* Associative, but not commutative. */
static sw_value first_nonzero(sw_value ab, void *data) {
  return sw_ifelse(sw_ne(sw_at(ab, 0), 0), sw_at(ab, 0), sw_at(ab, 1));
}
static sw_value hypotenuse(sw_value ab, void *data) {
  return sw_sqrt(sw_add(sw_pow(sw_at(ab, 0), 2), sw_pow(sw_at(ab, 1), 2)));
}
static sw_value reduce_all(sw_value x, void *reducer) {
  return sw_reduce(x, 0.0, SW_ALL, *(sw_fn *)reducer, 0);
}

static void a_reducer_sees_the_elements_in_order(void **state) {
  sw_value x = ARRAY(SW_I32, SW_INTS(2, 5), 0, 0, 0, 4, 5, 0, 7, 8, 0, 9);
  sw_fn f = sw_closure(first_nonzero, NULL);
  assert_values(sw_reduce(x, 0, SW_INTS(1), f, 0), 4, 7);
  assert_type(sw_reduce(x, 0, SW_INTS(0), f, SW_KEEP_AXES), "i32[1,5]");
  assert_values(sw_reduce(x, 0, SW_ALL, f, 0), 4);
  assert_values(sw_reduce(sw_zeros(SW_INTS(0, 2), SW_I32), 3, SW_INTS(0), f, 0), 3, 3);
  assert_error(sw_reduce(x, 0.0, SW_ALL, f, 0), "reduce: the operands must have the same dtype");
  assert_error(sw_reduce(x, 0, SW_ALL, sw_closure(less, NULL), 0), "must return i32[], not bool[]");
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_values(sw_reduce(x, 0, SW_ALL, f, 0), 7);
}

static void a_reduction_has_a_gradient(void **state) {
  sw_fn norm = sw_closure(hypotenuse, NULL), sum = sw_closure(plus, NULL);
  sw_value x = VECTOR(SW_F64, 2, 3, 6);
  assert_near(sw_call(sw_grad(sw_closure(reduce_all, &norm)), x), 1e-15, 2. / 7, 3. / 7, 6. / 7);
  assert_int_equal(occurrences(simplified(reduce_all, &sum, x), "sum ["), 1);
}

static sw_value scatter_product(sw_value update, void *data) {
  const sw_window_axes *axes = SW_OPTIONS(sw_window_axes, .collapsed_axes = SW_INTS(0),
                                          .indexed_axes = SW_INTS(0), .index_vector_axis = 1);
  return sw_scatter_with(VECTOR(SW_F64, 1, 10, 100), VECTOR(SW_I32, 2, 0, 7, 2), update, axes,
                         sw_closure(times, NULL));
}
static sw_value scatter_total(sw_value update, void *data) {
  return sw_sum(scatter_product(update, NULL), SW_ALL, 0);
}

static void a_scatter_combines_repeated_indices(void **state) {
  sw_value update = VECTOR(SW_F64, 2, 3, 4, 5);
  assert_values(scatter_product(update, NULL), 3, 10, 1000);
  assert_values(sw_call(sw_grad(sw_closure(scatter_total, NULL)), update), 500, 1, 0, 200);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_reducer_sees_the_elements_in_order),
      TEST(a_reduction_has_a_gradient),
      TEST(a_scatter_combines_repeated_indices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
