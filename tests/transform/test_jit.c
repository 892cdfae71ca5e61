/* The compile step, and jit with its cache. */
#include <stdio.h>

#include "support/check.h"

static const sw_device cpu0 = {SW_CPU, 0}, cpu1 = {SW_CPU, 1};

static sw_value affine(sw_value args, void *b) {
  return sw_add(sw_mul(sw_at(args, 0), sw_at(args, 1)), *(sw_value *)b);
}

static const char *field(sw_executable executable, const char *name) {
  assert_ok(sw_check(executable));
  return sw_text_of(sw_get(sw_executable_describe(executable), name));
}

static sw_value example_argument(void) {
  return SW_LIST(sw_abstract(SW_F64, SW_INTS(2)), sw_abstract_bare(SW_F64, SW_NONE));
}

static void an_executable_takes_constants_then_inputs(void **state) {
  sw_value b = VECTOR(SW_F64, 10, 20), x = VECTOR(SW_F64, 1, 2);
  sw_executable e = sw_compile(sw_closure(affine, &b), example_argument(),
                               SW_OPTIONS(sw_compile_options, .backend = SW_PJRT));
  sw_value about = sw_executable_describe(e), constant = sw_at(sw_get(about, "constants"), 0);
  assert_string_equal(field(e, "backend"), "pjrt");
  assert_non_null(strstr(field(e, "code"), "stablehlo.multiply"));
  assert_type(sw_at(sw_get(about, "inputs"), 1), "f64[]");
  assert_type(sw_get(about, "out_tree"), "f64[2]");
  assert_values(sw_at(sw_execute(e, SW_LIST(constant, x, SCALAR(SW_F64, 3))), 0), 13, 26);

  assert_error(sw_execute(e, SW_LIST(x)),
               "execute: the program takes 1 constants and 2 inputs, but got 1");
  assert_error(sw_execute(e, SW_LIST(constant, VECTOR(SW_I64, 1, 2), sw_real(3))),
               "operand 1 must be f64[2], not i64[2]");
  assert_error(sw_execute(e, SW_LIST(constant, sw_to_device(x, cpu1), sw_real(3))),
               "operand 1 is on cpu:1");
}

static const char *device_for(sw_value constant, const sw_compile_options *options) {
  sw_executable e = sw_compile(sw_closure(affine, &constant), example_argument(), options);
  return sw_check(e) == SW_OK ? field(e, "device") : sw_last_error();
}

static void the_device_is_given_inferred_or_a_default(void **state) {
  sw_value here = VECTOR(SW_F64, 1, 2), there = sw_to_device(here, cpu1), nowhere = sw_real(1);
#define OPTIONS(...) SW_OPTIONS(sw_compile_options, __VA_ARGS__)
  assert_string_equal(device_for(here, OPTIONS(.device = cpu1)), "cpu:1");
  assert_string_equal(device_for(there, OPTIONS(.fallback_device = cpu0)), "cpu:1");
  assert_string_equal(
      device_for(nowhere, OPTIONS(.argument_device_count = 1, .argument_devices = &cpu1)), "cpu:1");
  assert_string_equal(device_for(nowhere, OPTIONS(.fallback_device = cpu1)), "cpu:1");
  assert_string_equal(device_for(nowhere, NULL), "cpu:0");
  assert_string_equal(
      device_for(here, OPTIONS(.argument_device_count = 1, .argument_devices = &cpu1)),
      "compile: a program runs on one device, but this one uses cpu:1 and cpu:0");
  assert_non_null(strstr(device_for(there, OPTIONS(.backend = SW_KERNELS)), "cpu:0 only"));
  assert_ok(sw_use_device(cpu1));
  assert_string_equal(device_for(nowhere, NULL), "cpu:1");
}

static sw_value pinned_ones(sw_value unused, void *device) {
  sw_pin_device(*(const sw_device *)device);
  return sw_ones(SW_INTS(2), SW_NO_DTYPE);
}

static void a_trace_keeps_its_pins_and_dtypes(void **state) {
  use_f32();
  sw_executable e = sw_compile(sw_closure(pinned_ones, (void *)&cpu1), sw_null(),
                               OPTIONS(.default_float = SW_F64));
  assert_string_equal(field(e, "device"), "cpu:1");
  assert_type(sw_get(sw_executable_describe(e), "out_tree"), "f64[2]");
  assert_int_equal(sw_default_float(), SW_F32);
}

static sw_value counted(sw_value argument, void *traces) {
  ++*(int *)traces;
  return sw_add(sw_at(argument, 0), 1);
}

static void each_part_of_the_key_counts(void **state) {
  use_f32();
  int traces = 0;
  sw_fn f = sw_jit(sw_closure(counted, &traces));
  sw_value x = SCALAR(SW_F32, 2);
  sw_value arguments[] = {SW_LIST(sw_real(2)),
                          SW_LIST(sw_int(2)),
                          SW_LIST(x),
                          SW_LIST(VECTOR(SW_F32, 2)),
                          SW_LIST(SCALAR(SW_F64, 2)),
                          SW_LIST(sw_to_device(x, cpu1)),
                          sw_list(1, &x, (const char *[]){"x"}),
                          SW_LIST(x, sw_null()),
                          SW_LIST(x, sw_static_int(1)),
                          SW_LIST(x, sw_static_int(2)),
                          SW_LIST(x, sw_text("a")),
                          SW_LIST(x, sw_text("b"))};
  for (int round = 0; round < 2; round++)
    for (int i = 0; i < 12; i++) assert_values(sw_call(f, arguments[i]), 3);
  assert_values(sw_call(f, SW_LIST(sw_real(5), sw_null())), 6);
  assert_values(sw_call(f, SW_LIST(sw_real(7), sw_null())), 8);
  assert_values(sw_call(f, SW_LIST(x, sw_text("b"))), 3);
  assert_int_equal(traces, 13);

  assert_ok(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  assert_type(sw_call(f, arguments[0]), "f64[]");
  assert_ok(sw_use_backend(SW_PJRT));
  assert_values(sw_call(f, arguments[0]), 3);
  assert_int_equal(sw_jit_cache_size(f, SW_AUTO), 14);
  assert_int_equal(sw_jit_cache_size(f, SW_PJRT), 1);
  assert_int_equal(sw_length(sw_jit_cache_keys(f)), 15);
}

static void the_least_recently_used_goes_first(void **state) {
  int traces = 0;
  sw_fn f = sw_jit_with(sw_closure(counted, &traces), SW_OPTIONS(sw_jit_options, .cache_size = 2));
  const int keys[] = {1, 2, 1, 3, 1, 2}, expected[] = {1, 2, 2, 3, 3, 4};
  for (int i = 0; i < 6; i++) {
    assert_values(sw_call(f, SW_LIST(sw_real(1), sw_static_int(keys[i]))), 2);
    assert_int_equal(traces, expected[i]);
  }
}

static sw_value try_in_trace(sw_value x, void *f) {
  return sw_jit_try(*(sw_fn *)f, SW_LIST(sw_real(1)), NULL).id ? sw_error("a hit") : x;
}

static void a_try_runs_only_a_cached_program(void **state) {
  int traces = 0;
  sw_fn f = sw_jit(sw_closure(counted, &traces));
  assert_int_equal(sw_jit_try(f, SW_LIST(sw_real(1)), NULL).id, 0);
  assert_int_equal(traces, 0);
  assert_values(sw_call(f, SW_LIST(sw_real(1))), 2);
  assert_values(sw_jit_try(f, SW_LIST(sw_real(3)), NULL), 4);
  assert_int_equal(sw_jit_try(f, SW_LIST(sw_real(3)), &SW_ALL).id, 0);
  assert_values(sw_call(sw_jit(sw_closure(try_in_trace, &f)), sw_real(5)), 5);
  assert_error(sw_jit_try(sw_closure(counted, &traces), sw_null(), NULL), "not a jitted one");
}

static int comparisons;

static uint64_t hash_number(const void *number) { return (uint64_t) * (const int *)number; }

static bool same_number(const void *a, const void *b) {
  comparisons++;
  return *(const int *)a == *(const int *)b;
}

/* The number goes into the key as a static leaf, as a label, or as a name beside a static leaf. */
static sw_value argument_for(int *numbers, int i) {
  static const sw_static_class cls = {sizeof cls, hash_number, same_number, NULL};
  char name[16];
  (void)snprintf(name, sizeof name, "%d", i);
  sw_value items[] = {sw_real(1), sw_static(&cls, &numbers[i % 3 == 2 ? 0 : i])};
  if (i % 3 == 1) return sw_with_label(SW_LIST(items[0], sw_null()), items[1]);
  if (i % 3 == 0) return sw_list(2, items, NULL);
  return sw_list(3, (sw_value[]){items[0], items[1], items[0]}, (const char *[]){"", "", name});
}

static void a_large_cache_compares_a_key_with_one_other(void **state) {
  enum { CAPACITY = 1000, KEYS = 1500 };
  static int numbers[KEYS];
  int traces = 0;
  assert_ok(sw_use_backend(SW_KERNELS));
  sw_fn f =
      sw_jit_with(sw_closure(counted, &traces), SW_OPTIONS(sw_jit_options, .cache_size = CAPACITY));
  for (int i = 0; i < KEYS; i++) {
    numbers[i] = i;
    assert_ok(sw_check(sw_call(f, argument_for(numbers, i))));
  }
  assert_int_equal(sw_jit_cache_size(f, SW_KERNELS), CAPACITY);
  for (int i = KEYS - CAPACITY; i < KEYS; i++)
    assert_values(sw_call(f, argument_for(numbers, i)), 2);
  assert_int_equal(traces, KEYS);
  assert_int_equal(comparisons, CAPACITY);
  assert_values(sw_call(f, argument_for(numbers, KEYS - CAPACITY - 1)), 2);
  assert_int_equal(traces, KEYS + 1);
}

static void a_bare_argument_is_checked_at_each_call(void **state) {
  sw_value b = SCALAR(SW_I8, 0), x = SCALAR(SW_I8, 1);
  sw_fn f = sw_jit(sw_closure(affine, &b));
  assert_values(sw_call(f, SW_LIST(x, sw_int(100))), 100);
  assert_error(sw_call(f, SW_LIST(x, sw_int(200))), "i8 cannot hold 200");
  assert_error(sw_call(f, SW_LIST(x, sw_to_device(x, cpu1))),
               "jit: `[1]`: got arrays on different devices");
  sw_fn moving = sw_jit_with(sw_closure(affine, &b), SW_OPTIONS(sw_jit_options, .device = cpu1));
  assert_values(sw_call(moving, SW_LIST(x, sw_to_device(x, cpu1))), 1);
}

static void donation_spends_only_what_an_output_can_use(void **state) {
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    sw_value b = VECTOR(SW_F64, 10, 20), x = VECTOR(SW_F64, 1, 2), k = SCALAR(SW_F64, 3);
    sw_value shared = sw_reshape(x, SW_INTS(1, 2));
    sw_fn f = sw_jit_with(sw_closure(affine, &b), SW_OPTIONS(sw_jit_options, .donate = SW_ALL));
    assert_values(sw_call(f, SW_LIST(x, k)), 13, 26);
    assert_error(sw_exp(x), "exp: got an array f64[2] that has been donated");
    assert_error(sw_call(f, SW_LIST(x, k)),
                 "jit: `[0]`: got an array f64[2] that has been donated");
    assert_values(shared, 1, 2);
    sw_value twice = VECTOR(SW_F64, 1, 2);
    assert_values(sw_call(f, SW_LIST(twice, twice)), 11, 24);
    /* The program has the constant's data whatever becomes of its handle. */
    assert_values(sw_call(f, SW_LIST(b, k)), 40, 80);
    assert_values(sw_call(f, SW_LIST(VECTOR(SW_F64, 0, 0), k)), 10, 20);
    assert_values(k, 3);
  }
}

static sw_value call_inner(sw_value x, void *inner) { return sw_call(*(sw_fn *)inner, SW_LIST(x)); }

static void a_jitted_function_is_inlined_in_a_trace(void **state) {
  int traces = 0;
  sw_fn inner = sw_jit(sw_closure(counted, &traces));
  assert_values(sw_call(sw_jit(sw_closure(call_inner, &inner)), 1.5), 2.5);
  assert_int_equal(sw_jit_cache_size(inner, SW_AUTO), 0);
  assert_string_equal(field(sw_jit_lookup(inner, SW_LIST(sw_abstract(SW_F32, SW_NONE))), "backend"),
                      "kernels");
}

int main(void) {
  const struct CMUnitTest tests[] = {
#if HAS_XLA
    TEST(an_executable_takes_constants_then_inputs),
    TEST(the_device_is_given_inferred_or_a_default),
    TEST(a_trace_keeps_its_pins_and_dtypes),
    TEST(each_part_of_the_key_counts),
#endif
    TEST(the_least_recently_used_goes_first),
    TEST(a_try_runs_only_a_cached_program),
    TEST(a_large_cache_compares_a_key_with_one_other),
#if HAS_XLA
    TEST(a_bare_argument_is_checked_at_each_call),
#endif
    TEST(donation_spends_only_what_an_output_can_use),
    TEST(a_jitted_function_is_inlined_in_a_trace),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
