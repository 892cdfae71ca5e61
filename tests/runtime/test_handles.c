/* Handles, scopes, poison and settings. */
#include "support/check.h"

static void a_closed_scope_leaves_stale_handles(void **state) {
  sw_scope scope = sw_open();
  sw_value x = VECTOR(SW_F32, 1, 2);
  assert_ok(sw_close(scope));
  /* The slot has a new tenant, which the old handle must not reach. */
  sw_value y = VECTOR(SW_F32, 3, 4);
  assert_int_equal(sw_check(x), SW_ERR_STALE);
  assert_error(sw_add(x, y), "add: got a stale handle");
  assert_fails(sw_close(scope), "closed already");
  assert_error(sw_exp((sw_value){0}), "exp: got a zeroed handle");
  assert_error(sw_exp((sw_value){UINT64_MAX}), "stale");
}

static void kept_handles_outlive_their_scope(void **state) {
  sw_scope scope = sw_open();
  sw_value x = VECTOR(SW_I32, 1, 2);
  assert_fails(sw_release(x), "not kept");
  assert_ok(sw_keep(x));
  assert_ok(sw_close(scope));
  assert_values(x, 1, 2);
  assert_ok(sw_release(x));
  assert_fails(sw_release(x), "stale");
}

static void closing_a_scope_closes_those_inside(void **state) {
  int64_t before = sw_live_handles();
  sw_scope outer = sw_open();
  sw_open();
  sw_value x = sw_close_with(outer, sw_add(VECTOR(SW_F64, 1, 2), 1));
  assert_int_equal(sw_live_handles(), before + 1);
  assert_values(x, 2, 3);
}

static void a_sweep_keeps_one_value(void **state) {
  sw_value x = SCALAR(SW_F64, 0);
  int64_t handles = sw_live_handles(), bytes = sw_live_bytes();
  sw_scope loop = sw_open();
  for (int i = 0; i < 1000; i++) x = sw_sweep(loop, sw_add(sw_mul(x, 1), 1));
  assert_int_equal(sw_live_handles(), handles + 1);
  assert_true(sw_live_bytes() - bytes <= 64);
  assert_values(sw_close_with(loop, x), 1000);
}

static void poison_keeps_its_first_message(void **state) {
  sw_scope scope = sw_open();
  sw_value bad = sw_add(VECTOR(SW_F32, 1, 2), VECTOR(SW_F32, 1, 2, 3));
  sw_value worse = sw_tanh(sw_mul(SW_LIST(bad), 2));
  sw_error("a later one");
  float out;
  assert_fails(sw_read(worse, &out, sizeof out),
               "add: the shapes do not broadcast: f32[2] and f32[3]");
  assert_fails(sw_close(scope), "add: the shapes");
}

static void errors_name_the_outermost_function(void **state) {
  sw_scope scope = sw_open_as("softmax");
  assert_error(sw_close_with(scope, sw_exp(sw_bool(true))),
               "softmax: the operand must be numeric, not bool");
  assert_error(sw_exp(sw_null()), "exp: needs an array, not NULL");
}

static void settings_end_with_their_scope(void **state) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_dtypes(SW_F32, SW_NO_DTYPE));
  assert_ok(sw_use_backend(SW_KERNELS));
  assert_type(sw_add(1, 0.5), "f32[]");
  assert_type(sw_add(1, 2), "i32[]");
  assert_fails(sw_use_dtypes(SW_I32, SW_NO_DTYPE), "the default float must be a float, not i32");
  assert_ok(sw_close(scope));
  assert_type(sw_add(1, 0.5), "f64[]");
  assert_int_equal(sw_active_backend(), SW_AUTO);
}

static void devices_are_checked_when_named(void **state) {
  sw_device device;
  assert_ok(sw_device_parse("cpu:1", &device));
  assert_true(device.platform == SW_CPU && device.index == 1);
  assert_fails(sw_device_parse("cpu:99", &device), "there is no device cpu:99");
  const char *malformed[] = {"", "tpu", "cpu:", "cpu1", "cpu:-1", "cpu:1x", "cpu:99999999999"};
  for (int i = 0; i < 7; i++)
    assert_fails(sw_device_parse(malformed[i], &device), "unknown device");
}

static void literals_follow_their_operand_to_its_device(void **state) {
  sw_value there = sw_to_device(VECTOR(SW_F64, 1, 2), (sw_device){SW_CPU, 1}), y = sw_mul(there, 3);
  sw_device device;
  assert_ok(sw_device_of(y, &device));
  assert_int_equal(device.index, 1);
  assert_values(y, 3, 6);
  assert_error(sw_add(there, VECTOR(SW_F64, 1, 2)),
               "add: got arrays on different devices: cpu:1 and cpu:0");
  assert_error(sw_add(there, sw_ones(SW_INTS(2), SW_F64)), "different devices");
}

static void host_data_keeps_the_order_of_the_convention(void **state) {
  const int32_t data[] = {1, 2, 3, 4, 5, 6};
  sw_scope scope = sw_open();
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_value x = sw_array_from(data, SW_I32, SW_INTS(2, 3), SW_F32);
  assert_values(x, 1, 2, 3, 4, 5, 6);
  x = sw_close_with(scope, x);
  assert_values(x, 1, 3, 5, 2, 4, 6);
  assert_true(((const float *)sw_data(sw_t(x)))[1] == 2);
}

static void host_data_is_checked(void **state) {
  assert_values(sw_array_from((double[]){2.9, -2.9}, SW_F64, SW_INTS(2), SW_I32), 2, -2);
  assert_error(sw_array_from((double[]){1, 5e9}, SW_F64, SW_INTS(2), SW_I32), "i32 cannot hold");
  assert_error(sw_array_from((double[]){1, NAN, 2}, SW_F64, SW_INTS(3), SW_BOOL),
               "cannot hold NaN");
  assert_error(sw_array_from((int32_t[]){1, -1}, SW_I32, SW_INTS(2), SW_U64), "cannot hold -1");
  assert_values(sw_array((uint8_t[]){0, 7}, SW_BOOL, SW_INTS(2)), 0, 1);
  assert_error(sw_array(NULL, SW_F32, SW_INTS(2)), "the data is NULL");
  assert_error(sw_array("", SW_F32, SW_INTS(-1)), "negative size");
  assert_int_equal(sw_check(sw_array("", SW_F32, SW_INTS(1LL << 40, 1LL << 40))), SW_ERR_LIMIT);
  double out[3];
  assert_fails(sw_read(VECTOR(SW_F64, 1, 2), out, sizeof out),
               "read: f64[2] takes 16 bytes, not 24");

  assert_ok(sw_use_convention(SW_R_CONVENTION));
  const int32_t missing[] = {INT32_MIN, 1};
  assert_values(sw_array_from(missing, SW_I32, SW_INTS(2), SW_F64), NAN, 1);
  assert_error(sw_array_from(missing, SW_I32, SW_INTS(2), SW_I64), "cannot hold NA");
}

static void count_release(void *count) { ++*(int *)count; }

static void wrapped_memory_is_shared_and_released_once(void **state) {
  _Alignas(64) double data[] = {1, 2, 3};
  int released = 0;
  sw_scope scope = sw_open();
  sw_value x = sw_wrap(data, SW_F64, SW_INTS(3), count_release, &released);
  assert_ptr_equal(sw_data(x), data);
  assert_values(sw_mul(x, x), 1, 4, 9);
  assert_int_equal(released, 0);
  assert_ok(sw_close(scope));
  assert_int_equal(released, 1);
  assert_error(sw_wrap(data, SW_NO_DTYPE, SW_INTS(3), count_release, &released), "dtype");
  assert_int_equal(released, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(a_closed_scope_leaves_stale_handles),
    TEST(kept_handles_outlive_their_scope),
    TEST(closing_a_scope_closes_those_inside),
    TEST(a_sweep_keeps_one_value),
    TEST(poison_keeps_its_first_message),
    TEST(errors_name_the_outermost_function),
    TEST(settings_end_with_their_scope),
#if HAS_XLA
    TEST(devices_are_checked_when_named),
    TEST(literals_follow_their_operand_to_its_device),
#endif
    TEST(host_data_keeps_the_order_of_the_convention),
    TEST(host_data_is_checked),
    TEST(wrapped_memory_is_shared_and_released_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
