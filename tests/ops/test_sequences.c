/* What sequence models need: a grid of indices on one axis, and a batch times one matrix. */
#include "ops/expect.h"
#include "support/everywhere.h"
#include "support/graphs.h"

#define AT(x, ...) sw_subset(x, SW_LIST(__VA_ARGS__))
#define PUT(x, value, ...) sw_subset_assign(x, SW_LIST(__VA_ARGS__), value, false)
#define GRID(...) ARRAY(SW_I32, SW_INTS(2, 2), __VA_ARGS__)
#define BARE_GRID(...) sw_bare((double[]){__VA_ARGS__}, SW_F64, SW_INTS(2, 2))

static void a_grid_puts_its_axes_in_the_result(void **state) {
  sw_value m = counting(SW_F64, SW_INTS(3, 2)), all = sw_null();
  expect(AT(m, GRID(2, 0, 1, 1), all), "f64[2,2,2]", 5, 6, 1, 2, 3, 4, 3, 4);
  expect(AT(m, BARE_GRID(2, 0, 1, 1), sw_int(1)), "f64[2,2]", 6, 2, 4, 4);
  expect(AT(m, sw_span(2, 0, -1), GRID(0, 1, 1, 1)), "f64[2,2,2]", 5, 6, 6, 6, 3, 4, 4, 4);
  expect(AT(VECTOR(SW_I8, 7, 8, 9), GRID(2, 0, 1, 1)), "i8[2,2]", 9, 7, 8, 8);
  assert_type(AT(m, GRID(0, 0, 0, 0), sw_zeros(SW_INTS(1, 4, 5), SW_U8)), "f64[2,2,1,4,5]");
  expect_empty(sw_select(m, 0, sw_zeros(SW_INTS(4, 0), SW_I32)), "f64[4,0,2]");
  use_r_convention();
  expect(AT(m, GRID(3, 1, 2, 2), all), "f64[2,2,2]", 5, 1, 3, 3, 6, 2, 4, 4);
  expect(AT(m, BARE_GRID(3, 1, 2, 2), all), "f64[2,2,2]", 5, 1, 3, 3, 6, 2, 4, 4);
}

static void a_grid_is_checked_like_other_indices(void **state) {
  sw_value m = counting(SW_F64, SW_INTS(3, 2)), all = sw_null(), wild = GRID(2, 3, -1, 2);
  assert_values(JITTED(wild, AT(m, in, all)), 5, 6, NAN, NAN, NAN, NAN, 5, 6);
  assert_values(GRADIENT(m, total(AT(in, wild, all))), 0, 0, 0, 0, 2, 2);
  assert_error(JITTED(wild, AT(sw_convert(m, SW_I32), in, all)), "index 3 is out of range");
  assert_error(JITTED(wild, PUT(m, 0, in, all)), "index 3 is out of range");
  assert_error(AT(m, BARE_GRID(0, 1, 2, 3), all), "axis 0 of f64[3,2]: index 3 is out of range");
  assert_error(AT(m, BARE_GRID(0, 1, 2, 0.5), all), "whole number");
  assert_error(AT(m, m, all), "f64");
  assert_error(AT(m, sw_gt(m, 1), all), "a mask has one axis");
  int64_t ones[32];
  for (int axis = 0; axis < 32; axis++) ones[axis] = 1;
  assert_error(AT(m, sw_zeros((sw_ints){32, ones}, SW_I32), all), "more than 32 axes");
  use_r_convention();
  assert_error(AT(m, BARE_GRID(-1, -1, -2, -2), all), "index -1 is out of range");
}

static void the_last_write_through_a_grid_wins(void **state) {
  sw_value m = sw_zeros(SW_INTS(3, 2), SW_F64), all = sw_null();
  expect(PUT(m, counting(SW_F64, SW_INTS(2, 2, 2)), GRID(2, 0, 0, 1), all), "f64[3,2]", 5, 6, 7, 8,
         1, 2);
  expect(PUT(m, 9, GRID(2, 0, 0, 2), sw_int(1)), "f64[3,2]", 0, 9, 0, 0, 0, 9);
  use_r_convention();
  sw_value block = counting(SW_F64, SW_INTS(2, 2, 2));
  expect(PUT(m, block, GRID(3, 1, 1, 2), all), "f64[3,2]", 3, 4, 1, 7, 8, 5);
  expect(PUT(m, block, BARE_GRID(3, 1, 1, 2), all), "f64[3,2]", 3, 4, 1, 7, 8, 5);
  assert_values(GRADIENT(block, total(PUT(m, in, GRID(3, 1, 1, 2), all))), 1, 0, 1, 1, 1, 0, 1, 1);
  assert_error(PUT(m, m, GRID(3, 1, 1, 2), all), "have shape (2,2,2)");
}

static sw_value product(sw_value both, void *data) {
  return sw_matmul(sw_at(both, 0), sw_at(both, 1));
}

static void one_matrix_goes_with_each_of_a_batch(void **state) {
  sw_value batch = counting(SW_I32, SW_INTS(2, 3, 4, 5));
  sw_value left = counting(SW_I32, SW_INTS(6, 4)), right = counting(SW_I32, SW_INTS(5, 7));
  sw_value lefts = sw_broadcast_to(left, SW_INTS(2, 3, 6, 4));
  sw_value rights = sw_broadcast_to(right, SW_INTS(2, 3, 5, 7));
  assert_same(sw_matmul(batch, right), sw_matmul(batch, rights), 0);
  assert_same(sw_matmul(left, batch), sw_matmul(lefts, batch), 0);
  assert_same(sw_crossprod(sw_t(left), batch), sw_matmul(lefts, batch), 0);
  assert_same(sw_tcrossprod(batch, sw_t(right)), sw_matmul(batch, rights), 0);
  assert_same(sw_matmul(batch, sw_select(right, 1, 0)), sw_select(sw_matmul(batch, rights), 3, 0),
              0);
  assert_same(sw_matmul(sw_select(left, 0, 0), batch), sw_select(sw_matmul(lefts, batch), 2, 0), 0);

  batch = sw_convert(batch, SW_F64);
  const sw_value pairs[] = {SW_LIST(batch, right), SW_LIST(left, batch)};
  for (int i = 0; i < 2; i++) {
    sw_graph graph = simplified(product, NULL, pairs[i]);
    assert_int_equal(occurrences(graph, "dot_general"), 1);
    assert_int_equal(occurrences(graph, "broadcast"), 0);
  }
}

static sw_value model(sw_value x, void *data) {
  sw_value table = sw_reshape(x, SW_INTS(3, 2));
  sw_value embedded = AT(table, GRID(2, 0, 2, 1), sw_null());
  return TOTAL(sw_sin(sw_matmul(table, sw_tanh(sw_matmul(embedded, sw_t(table))))));
}

static void they_work_everywhere(void **state) {
  sw_value x = VECTOR(SW_F64, 0.5, -1, 0.2, 0.3, -0.7, 0.9);
  assert_derivatives(FN(model), x);
  assert_same_everywhere(FN(model), x);
  assert_survives_failures(FN(model), x);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_grid_puts_its_axes_in_the_result),
      TEST(a_grid_is_checked_like_other_indices),
      TEST(the_last_write_through_a_grid_wins),
      TEST(one_matrix_goes_with_each_of_a_batch),
      TEST(they_work_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
