/* An array as plain bytes, for a binding's own memory. */
#include "support/check.h"

static const sw_device cpu1 = {SW_CPU, 1};

static sw_value refrozen(sw_value array) {
  char bytes[129];
  /* A binding's bytes need not be aligned. */
  return sw_thaw(bytes + 1, sw_freeze(array, bytes + 1, sizeof bytes - 1));
}

static void every_dtype_and_layout_comes_back(void **state) {
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
    sw_value matrix = ARRAY(dtype, SW_INTS(2, 3), 0, 1, 1, 0, 0, 1);
    sw_value arrays[] = {SCALAR(dtype, 1), sw_array(NULL, dtype, SW_INTS(0, 7)), matrix,
                         sw_t(matrix), sw_broadcast_to(SCALAR(dtype, 1), SW_INTS(3))};
    for (int i = 0; i < 5; i++) assert_same(refrozen(arrays[i]), arrays[i], 0);
  }
}

static void only_an_array_on_the_host_freezes(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 2);
  char bytes[64] = {0}, blank[64] = {0};
  size_t size = sw_freeze(x, NULL, 0);
  assert_true(size > 2 * sizeof(double));
  assert_int_equal(sw_freeze(x, bytes, size - 1), size);
  assert_memory_equal(bytes, blank, sizeof bytes);

  sw_value others[] = {sw_real(1), sw_to_device(x, cpu1), SW_LIST(x), (sw_value){0}};
  for (int i = 0; i < 4; i++) assert_int_equal(sw_freeze(others[i], bytes, sizeof bytes), 0);
}

static void a_donated_array_comes_back_donated(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 2);
  size_t size = sw_freeze(x, NULL, 0);
  assert_values(sw_subset_assign(x, SW_LIST(sw_int(0)), sw_real(5), true), 5, 2);
  assert_int_equal(sw_freeze(x, NULL, 0), size);
  assert_error(sw_exp(refrozen(x)), "f64[2] that has been donated");
}

static sw_value add_thawed(sw_value x, void *array) {
  return sw_add(x, refrozen(*(sw_value *)array));
}

static sw_value add_own(sw_value x, void *unused) {
  return sw_add(x, refrozen(VECTOR(SW_F64, 1, 2)));
}

/* An array made in a trace follows the others to their device, and any other stays on its own. */
static void a_thawed_array_is_placed_as_the_frozen_one_was(void **state) {
  sw_value near = VECTOR(SW_F64, 1, 2), far = sw_to_device(near, cpu1);
  assert_error(sw_call(sw_jit(sw_closure(add_thawed, &near)), far), "cpu:1");
  assert_values(sw_call(sw_jit(sw_closure(add_own, NULL)), far), 2, 4);
  assert_ok(sw_use_device(cpu1));
  assert_error(sw_add(refrozen(near), far), "different devices");
}

static void other_bytes_are_an_error(void **state) {
  char bytes[64];
  size_t size = sw_freeze(VECTOR(SW_I16, 1, 2), bytes, sizeof bytes);
  for (size_t given = 0; given <= size + 1; given++)
    if (given != size) assert_error(sw_thaw(bytes, given), "thaw: these are not the bytes");
  assert_error(sw_thaw(NULL, size), "not the bytes");
  memset(bytes, 0xff, sizeof bytes);
  assert_error(sw_thaw(bytes, size), "not the bytes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(every_dtype_and_layout_comes_back),
#if HAS_XLA
    TEST(only_an_array_on_the_host_freezes),
#endif
    TEST(a_donated_array_comes_back_donated),
#if HAS_XLA
    TEST(a_thawed_array_is_placed_as_the_frozen_one_was),
#endif
    TEST(other_bytes_are_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
