/* A C caller's mistakes are reported: none is dropped, and none turns into another number. */
#include "base/alloc.h"
#include "support/check.h"

static sw_value mismatch(void) { return sw_add(VECTOR(SW_F64, 1, 2), VECTOR(SW_F64, 1, 2, 3)); }

static sw_value branches_on_item(sw_value x, void *data) {
  return sw_item(x) > 0 ? sw_mul(x, x) : sw_negate(x);
}

static sw_value branches_on_read(sw_value x, void *data) {
  double value = 0;
  (void)sw_read(x, &value, sizeof value);
  return value > 0 ? sw_mul(x, x) : sw_negate(x);
}

static sw_value branches_on_data(sw_value x, void *data) {
  return sw_data(x) ? sw_mul(x, x) : sw_negate(x);
}

static void a_failed_read_fails_the_trace(void **state) {
  const sw_callback callbacks[] = {branches_on_item, branches_on_read, branches_on_data};
  sw_value three = SCALAR(SW_F64, 3);
  for (int i = 0; i < SWI_COUNT_OF(callbacks); i++) {
    sw_fn f = sw_closure(callbacks[i], NULL), jitted = sw_jit(f);
    assert_values(sw_call(f, three), 9);
    assert_error(sw_call(jitted, three), "the traced value f64[] has no data");
    assert_error(sw_call(jitted, three), "the traced value f64[] has no data");
    assert_error(sw_call(sw_grad(f), three), "the traced value f64[] has no data");
    assert_false(sw_tracing());
  }
}

static sw_value divides_by_no_size(sw_value x, void *data) { return sw_div(x, sw_size(x, 1)); }

static void a_missing_size_is_no_number(void **state) {
  assert_error(sw_call(sw_closure(divides_by_no_size, NULL), VECTOR(SW_F64, 1, 2)), "axis");
  sw_scope scope = sw_open();
  assert_int_equal(sw_count(sw_null()), -1);
  assert_fails(sw_close(scope), "needs an array");
  scope = sw_open();
  assert_true(isnan(sw_item(VECTOR(SW_F64, 1, 2))));
  assert_fails(sw_close(scope), "needs one element");
}

static void the_shape_of_poison_keeps_its_error(void **state) {
  assert_error(sw_zeros(sw_shape(mismatch()), SW_F64), "do not broadcast");
  /* No machine can address so much. */
  sw_value draws = sw_runif(SW_INTS(1LL << 47), sw_rng_state(1), 0, 1, SW_F64);
  assert_int_equal(sw_check(draws), SW_ERR_MEMORY);
}

static sw_value ignores_an_error(sw_value x, void *data) {
  mismatch();
  return sw_negate(x);
}

static sw_value recovers_from_an_error(sw_value x, void *data) {
  sw_scope attempt = sw_open();
  mismatch();
  return sw_close(attempt) == SW_OK ? x : sw_negate(x);
}

static void a_callback_cannot_ignore_an_error(void **state) {
  sw_value x = SCALAR(SW_F64, 3);
  sw_scope scope = sw_open();
  assert_values(sw_call(sw_jit(sw_closure(recovers_from_an_error, NULL)), x), -3);
  assert_ok(sw_close(scope));
  scope = sw_open();
  assert_error(sw_call(sw_jit(sw_closure(ignores_an_error, NULL)), x), "do not broadcast");
  assert_fails(sw_close(scope), "do not broadcast");
}

static void poison_outlasts_sweeps_and_inner_scopes(void **state) {
  sw_value x = SCALAR(SW_F64, 0);
  int64_t handles = sw_live_handles();
  sw_scope outer = sw_open(), loop = sw_open();
  mismatch();
  for (int i = 0; i < 100; i++) {
    sw_error("a later one");
    x = sw_sweep(loop, sw_add(x, 1));
  }
  assert_int_equal(sw_live_handles(), handles + 2);
  assert_values(sw_close_with(loop, x), 100);
  assert_fails(sw_close(outer), "do not broadcast");
}

static void a_lack_of_memory_is_reported_too(void **state) {
  sw_scope scope = sw_open();
  swi_fail_allocation(0, false);
  sw_real(1);
  assert_true(swi_fail_allocation(-1, false));
  assert_int_equal(sw_close(scope), SW_ERR_MEMORY);
}

static void literals_keep_their_value(void **state) {
  sw_value x = SCALAR(SW_F64, 3);
  assert_values(sw_mul(x, 0.5L), 1.5);
  assert_values(sw_mul(x, (unsigned char)200), 600);
  assert_values(sw_mul(x, (short)-2), -6);
  sw_value list = SW_LIST(x, 1.5, 2);
  assert_values(sw_mul(sw_at(list, 1), sw_at(list, 2)), 3);
  list = SW_LIST(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
                 24, 25, 26, 27, 28, 29, 30, 31, 32);
  assert_int_equal(sw_length(list), 32);
  for (int i = 0; i < 32; i++) assert_values(sw_at(list, i), i + 1);
}

static void a_read_needs_memory_of_the_right_type(void **state) {
  sw_value x = VECTOR(SW_F32, 1, 2);
  double one, rows[1][1];
  int32_t whole[2];
  float right[2], *next = right;
  unsigned char bytes[sizeof right];
  assert_fails(sw_read(x, &one, sizeof one), "cannot put f32[2] in memory declared to hold f64");
  assert_fails(sw_read(x, rows, sizeof rows), "declared to hold f64");
  assert_fails(sw_read(x, whole, sizeof whole), "declared to hold i32");
  assert_fails(sw_read_as(x, SW_I32, right, sizeof right), "declared to hold f32");
  assert_ok(sw_read(x, next++, sizeof right));
  assert_true(right[0] == 1 && right[1] == 2 && next == right + 1);
  assert_ok(sw_read(x, bytes, sizeof bytes));
  assert_memory_equal(bytes, right, sizeof right);
}

static void no_message_is_cut_in_mid_character(void **state) {
  /* A name is cut at 200 bytes, and a message at 2047: both fall inside a character of three. */
  char name[3001] = "";
  for (size_t i = 0; i < 1000; i++) memcpy(name + 3 * i, "\xe5\x90\x8d", 4);
  assert_error(sw_get(SW_LIST(1), name), "\xe5\x90\x8d?\"");
  assert_error(sw_error("%s", name), "\xe5\x90\x8d?");
  assert_int_equal(strlen(sw_last_error()), 2047);
  assert_error(sw_error("caf\xe9 \xc3\xa9"), "caf? \xc3\xa9");
}

static sw_value increment(sw_value x, void *data) { return sw_add(x, 1); }
static sw_value identity(sw_value x, void *data) { return x; }

static void donating_a_result_leaves_its_operand(void **state) {
  sw_fn f = sw_jit_with(sw_closure(increment, NULL), SW_OPTIONS(sw_jit_options, .donate = SW_ALL));
  sw_value x = VECTOR(SW_F64, 1, 2, 3);
  const sw_value results[] = {sw_select(x, 0, sw_span(0, 3, 1)),
                              sw_reshape(x, SW_INTS(3)),
                              sw_broadcast_to(x, SW_INTS(3)),
                              sw_transpose(x, SW_ALL),
                              sw_convert(x, SW_F64),
                              sw_to_device(x, (sw_device){SW_CPU, 0}),
                              sw_at(sw_broadcast_arrays(SW_LIST(x, x)), 1),
                              sw_call(sw_jit(sw_closure(identity, NULL)), x)};
  for (int i = 0; i < SWI_COUNT_OF(results); i++) {
    assert_values(sw_call(f, results[i]), 2, 3, 4);
    assert_error(sw_negate(results[i]), "donated");
    assert_values(x, 1, 2, 3);
  }
  /* An item of a list is the array itself. */
  assert_values(sw_call(f, sw_at(SW_LIST(x), 0)), 2, 3, 4);
  assert_error(sw_negate(x), "donated");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_failed_read_fails_the_trace),
      TEST(a_missing_size_is_no_number),
      TEST(the_shape_of_poison_keeps_its_error),
      TEST(a_callback_cannot_ignore_an_error),
      TEST(poison_outlasts_sweeps_and_inner_scopes),
      TEST(a_lack_of_memory_is_reported_too),
      TEST(literals_keep_their_value),
      TEST(a_read_needs_memory_of_the_right_type),
      TEST(no_message_is_cut_in_mid_character),
      TEST(donating_a_result_leaves_its_operand),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
