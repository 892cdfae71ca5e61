/* What is special to the pjrt back end: memory, prints, caches, and the places where XLA differs.
 * The table of cases checks each primitive's results. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/pjrt/buffers.h"
#include "backend/pjrt/executables.h"
#include "backend/stablehlo/rules.h"
#include "base/system/environment.h"
#include "runtime/bind.h"
#include "support/check.h"

static sw_device other = {SW_CPU, 1};

static sw_fn fn(sw_callback callback) { return sw_closure(callback, NULL); }

static sw_value run_on(sw_device device, sw_callback callback, sw_value argument) {
  sw_use_backend(SW_PJRT);
  return sw_call(sw_jit_with(fn(callback), SW_OPTIONS(sw_jit_options, .device = device)), argument);
}

static const char *code_of(sw_callback callback, sw_value argument) {
  sw_executable compiled =
      sw_compile(fn(callback), argument, SW_OPTIONS(sw_compile_options, .backend = SW_PJRT));
  assert_ok(sw_check(compiled));
  return sw_text_of(sw_get(sw_executable_describe(compiled), "code"));
}

#define CALLBACK(name) static sw_value name(sw_value x, __attribute__((unused)) void *data)

static void every_primitive_has_a_rule(void **state) {
  (void)state;
  for (int prim = 0; prim < SWI_PRIM_COUNT; prim++)
    if (!swi_has_trait(prim, SWI_TRAIT_INTERIM | SWI_TRAIT_SPARSE) && prim != SWI_CHECK &&
        !swi_hlo_rule_of(prim))
      fail_msg("none for %s", swi_prims[prim].name);
}

/* Memory */

CALLBACK(plus_one) { return sw_add(x, 1); }

static void donation_reuses_memory_that_nothing_shares(void **state) {
  (void)state;
  sw_use_backend(SW_PJRT);
  sw_fn f = sw_jit_with(fn(plus_one), SW_OPTIONS(sw_jit_options, .donate = SW_ALL));
  sw_value x = VECTOR(SW_F64, 1, 2, 3);
  const void *memory = sw_data(x);
  x = sw_call(f, sw_call(f, x));
  assert_values(x, 3, 4, 5);
  assert_ptr_equal(sw_data(x), memory);

  _Alignas(64) static const double borrowed[] = {1, 2, 3};
  assert_values(sw_call(f, sw_wrap(borrowed, SW_F64, SW_INTS(3), NULL, NULL)), 2, 3, 4);
  assert_values(sw_call(f, sw_call(f, sw_to_device(x, other))), 5, 6, 7);
}

static void donation_spares_a_buffer_that_is_shared(void **state) {
  (void)state;
  swi_type type;
  assert_ok(swi_type_init(&type, SW_I32, SW_INTS(2)));
  swi_graph *graph = swi_graph_new();
  const swi_node *x = swi_graph_add_input(graph, &type);
  swi_graph_add_output(graph, swi_graph_add_stmt(graph, SWI_NEGATE, NULL, 1, &x)->out);
  swi_program *program =
      swi_pjrt_compile(graph, &(swi_target){.device = other, .aliases = (int[]){0}});
  assert_non_null(program);

  swi_buffer *host = swi_buffer_view(NULL, (int32_t[]){4, 5}, 1, NULL), *result;
  swi_buffer *shared = swi_pjrt_transfer(host, &type, other), *in = swi_buffer_retain(shared);
  assert_ok(program->run(program, &in, &result));
  swi_buffer *before = swi_pjrt_transfer(shared, &type, SWI_HOST);
  swi_buffer *after = swi_pjrt_transfer(result, &type, SWI_HOST);
  assert_memory_equal(before->data, ((int32_t[]){4, 5}), 8);
  assert_memory_equal(after->data, ((int32_t[]){-4, -5}), 8);

  swi_buffer *all[] = {host, shared, result, before, after};
  for (int i = 0; i < SWI_COUNT_OF(all); i++) swi_buffer_release(all[i]);
  program->destroy(program);
  swi_graph_release(graph);
}

CALLBACK(reversed_list) {
  sw_value items[40];
  for (int i = 0; i < 40; i++) items[i] = sw_at(x, 39 - i);
  return sw_list(40, items, NULL);
}

static void many_arguments_pass_through(void **state) {
  (void)state;
  sw_value items[40];
  for (int i = 0; i < 40; i++) items[i] = SCALAR(SW_I32, i);
  sw_value list = sw_list(40, items, NULL);
  assert_same(run_on(SWI_HOST, reversed_list, list), reversed_list(list, NULL), 0);
}

CALLBACK(four_terabytes) { return swi_broadcast(x, SW_INTS((int64_t)1 << 40), SW_NONE); }

static void a_result_too_large_is_an_error(void **state) {
  (void)state;
  assert_int_equal(sw_check(run_on(SWI_HOST, four_terabytes, SCALAR(SW_F32, 1))), SW_ERR_MEMORY);
}

CALLBACK(factor) { return swi_unary(SWI_CHOLESKY, x); }

static void each_allocation_may_fail(void **state) {
  (void)state;
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 2), 4, 2, 2, 10);
  for (int countdown = 0;; countdown++) {
    sw_scope scope = sw_open();
    swi_fail_allocation(countdown, false);
    sw_value result = run_on(SWI_HOST, factor, x);
    bool failed = swi_fail_allocation(-1, false);
    if (!failed || sw_check(result) == SW_OK)
      assert_values(result, 2, 0, 1, 3);
    else
      assert_int_equal(sw_check(result), SW_ERR_MEMORY);
    sw_close(scope);
    if (!failed) return;
  }
}

static void one_text_is_compiled_once(void **state) {
  (void)state;
  const swi_plugin *plugin = swi_plugin_for(other);
  assert_non_null(plugin);
  static const char text[] = "func.func @main() { return }";
  swi_xla_executable *first = swi_xla_compile(plugin, other, swi_strdup(text));
  swi_xla_executable *second = swi_xla_compile(plugin, other, swi_strdup(text));
  assert_non_null(first);
  assert_ptr_equal(first, second);
  swi_xla_release(first);
  swi_xla_release(second);

  assert_null(swi_xla_compile(plugin, other, swi_strdup("no module")));
  assert_non_null(strstr(sw_last_error(), "XLA could not compile"));
}

/* Prints */

static void collect_number(const char *text, void *data) {
  swi_printf(data, "%ld ", strtol(text, NULL, 10));
}

CALLBACK(below_three) {
  sw_print(sw_add(x, 10));
  return sw_lt(x, 3);
}
CALLBACK(print_yes) { return sw_print(swi_fill(swi_scalar_type(SW_I32), (swi_scalar){.i32 = 77})); }
CALLBACK(silent_no) { return swi_zeros(swi_scalar_type(SW_I32)); }
CALLBACK(count_up) {
  sw_if(sw_eq(sw_print(x), 2), fn(print_yes), fn(silent_no));
  return sw_add(x, 1);
}
CALLBACK(print_element) {
  sw_print(sw_at(x, 1));
  return SW_LIST(sw_at(x, 0), sw_null());
}
CALLBACK(printing) {
  sw_print(sw_negate(x));
  sw_while(x, fn(below_three), fn(count_up));
  sw_scan(sw_null(), swi_iota(SW_I32, SW_INTS(2), 0), fn(print_element), -1, true);
  sw_print(sw_mul(x, 100));
  return sw_null();
}

static void prints_keep_their_order(void **state) {
  (void)state;
  const sw_device devices[] = {SWI_HOST, other};
  assert_ok(sw_set_print_options(SW_OPTIONS(sw_format_options, .omit_header = true)));
  for (int i = 0; i < SWI_COUNT_OF(devices); i++) {
    swi_text seen = {0};
    sw_set_printer(collect_number, &seen);
    sw_value result = run_on(devices[i], printing, SCALAR(SW_I32, 1));
    sw_set_printer(NULL, NULL);
    assert_ok(sw_check(result));
    assert_string_equal(seen.data, "-1 11 1 12 2 77 13 1 0 100 ");
    swi_text_free(&seen);
  }
}

/* Where XLA differs */

CALLBACK(gather_of_constants) {
  sw_value table = swi_reshape(swi_iota(SW_F32, SW_INTS(6), 0), SW_INTS(2, 3));
  sw_value indices = sw_sub(2, swi_iota(SW_I32, SW_INTS(3), 0));
  return sw_add(swi_gather(table, indices, 1), x);
}

static void constants_are_gathered_in_order(void **state) {
  (void)state;
  sw_value x = ARRAY(SW_F32, SW_INTS(2, 3), 10, 20, 30, 40, 50, 60);
  assert_values(run_on(SWI_HOST, gather_of_constants, x), 12, 21, 30, 45, 54, 63);
}

static sw_value power(sw_value x, sw_value y) { return sw_prim("pow", SW_LIST(x, y)); }

CALLBACK(powers) {
  return SW_LIST(power(x, sw_fill(65, sw_shape(x), SW_I32)), power(x, sw_zeros_like(x)),
                 power(x, sw_add(x, 62)));
}

static void integer_powers_use_the_whole_exponent(void **state) {
  (void)state;
  sw_value results = run_on(other, powers, VECTOR(SW_I32, 3, 2, -1));
  assert_values(sw_at(results, 0), 1820079875, 0, -1);
  assert_values(sw_at(results, 1), 1, 1, 1);
  assert_values(sw_at(results, 2), 1820079875, 0, -1);
}

CALLBACK(square) { return swi_dot(x, x, SW_INTS(1), SW_INTS(0), SW_NONE, SW_NONE); }

CALLBACK(logarithms) { return SW_LIST(sw_log(x), sw_log1p(x)); }

/* With the sign of a zero. */
static bool is_within(double actual, double expected, double relative) {
  if (isnan(expected)) return isnan(actual);
  return !signbit(actual) == !signbit(expected) &&
         (actual == expected || fabs(actual / expected - 1) <= relative);
}

static void logarithms_of_large_arrays_are_written_out(void **state) {
  enum { COUNT = 1 << 14 };
  static double x[COUNT] = {0,         -0.0, 1,       -1,      -2,     INFINITY,
                            -INFINITY, NAN,  DBL_MAX, DBL_MIN, FLT_MAX},
                y[2][COUNT];
  for (int i = 11; i < COUNT; i++)
    x[i] = i % 2 ? 4.0 * i / COUNT - 1 : copysign(exp(160.0 * i / COUNT - 80), i % 4 - 1);
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value array = make_vector(dtype, COUNT, x), results = run_on(SWI_HOST, logarithms, array);
    assert_null(strstr(code_of(logarithms, array), "log_plus_one"));
    for (int k = 0; k < 2; k++)
      assert_ok(sw_read(sw_convert(sw_at(results, k), SW_F64), y[k], sizeof y[k]));
    double tolerance = 4 * (dtype == SW_F32 ? FLT_EPSILON : DBL_EPSILON);
    for (int i = 0; i < COUNT; i++) {
      double given = dtype == SW_F32 ? (float)x[i] : x[i];
      if (!is_within(y[0][i], log(given), tolerance) ||
          !is_within(y[1][i], log1p(given), tolerance))
        fail_msg("at %a, log is %a and log1p is %a", given, y[0][i], y[1][i]);
    }
  }
}

static void large_f64_products_use_the_kernel(void **state) {
  (void)state;
  sw_value x = swi_iota(SW_F64, SW_INTS(100, 100), 1);
  assert_non_null(strstr(code_of(square, x), "@swage_kernel"));
  assert_same(run_on(SWI_HOST, square, x), sw_mul(x, 4950), 0);
}

/* No rule hands a kernel so many, so the module is written out: a sort of five by the first. */
static void a_kernel_takes_any_number_of_buffers(void **state) {
  (void)state;
  static const char module[] =
      "!v = tensor<3xi32>\n"
      "func.func @main() -> (!v, !v, !v, !v, !v) {\n"
      "  %0 = stablehlo.constant dense<[3, 1, 2]> : !v\n"
      "  %1 = stablehlo.constant dense<[13, 11, 12]> : !v\n"
      "  %2 = stablehlo.constant dense<[23, 21, 22]> : !v\n"
      "  %3 = stablehlo.constant dense<[33, 31, 32]> : !v\n"
      "  %4 = stablehlo.constant dense<[43, 41, 42]> : !v\n"
      "  %r:5 = stablehlo.custom_call @swage_kernel(%0, %1, %2, %3, %4) {api_version = 4 : i32,\n"
      "      backend_config = {params = array<i64: 0, 0>, primitive = \"sort\"}}\n"
      "      : (!v, !v, !v, !v, !v) -> (!v, !v, !v, !v, !v)\n"
      "  return %r#0, %r#1, %r#2, %r#3, %r#4 : !v, !v, !v, !v, !v\n"
      "}\n";
  const swi_plugin *plugin = swi_plugin_for(SWI_HOST);
  assert_non_null(plugin);
  swi_xla_executable *executable = swi_xla_compile(plugin, SWI_HOST, swi_strdup(module));
  assert_non_null(executable);

  pjrt_buffer *const *arguments = NULL, *sorted[5], **results = sorted;
  pjrt_event *done = NULL;
  pjrt_execute_options options = {PJRT_HEADER(options)};
  pjrt_execute args = {PJRT_HEADER(args),
                       .executable = executable->handle,
                       .options = &options,
                       .argument_lists = &arguments,
                       .num_devices = 1,
                       .output_lists = &results,
                       .device_complete_events = &done,
                       .execute_device = plugin->devices[0]};
  assert_ok(swi_plugin_call(plugin, PJRT_EXECUTE, &args, "sort"));
  assert_ok(swi_plugin_await(plugin, done, "sort"));
  for (int i = 0; i < SWI_COUNT_OF(sorted); i++) {
    int32_t expected[] = {10 * i + 1, 10 * i + 2, 10 * i + 3};
    swi_buffer *result = swi_pjrt_adopt(plugin, SWI_HOST, sorted[i], sizeof expected);
    assert_non_null(result);
    assert_memory_equal(result->data, expected, sizeof expected);
    swi_buffer_release(result);
  }
  swi_xla_release(executable);
}

CALLBACK(add_step) { return SW_LIST(sw_add(sw_at(x, 0), 1), sw_null()); }
CALLBACK(forget_step) { return SW_LIST(sw_at(x, 1), sw_null()); }
CALLBACK(loops_that_vanish) {
  sw_value none = sw_scan(x, sw_null(), fn(add_step), 0, false);
  sw_value once = sw_scan(x, swi_iota(SW_F32, SW_INTS(1, 2), 1), fn(forget_step), -1, false);
  return SW_LIST(sw_get(none, "carry"), sw_get(once, "carry"));
}

static void a_loop_may_ignore_its_operands(void **state) {
  (void)state;
  sw_value results = run_on(SWI_HOST, loops_that_vanish, VECTOR(SW_F32, 7, 8));
  assert_values(sw_at(results, 0), 7, 8);
  assert_values(sw_at(results, 1), 0, 1);
}

static void a_name_stays_text(void **state) {
  (void)state;
  sw_graph graph = sw_trace(fn(plus_one), SCALAR(SW_F32, 1));
  const char *text = sw_text_of(sw_graph_stablehlo(graph, "a\"() $v", SW_NONE, SW_CPU));
  assert_non_null(text);
  assert_non_null(strstr(text, "func.func @\"a\\22\\28\\29\\20\\24v\"(%0: tensor<f32>)"));
}

int main(void) {
  const char *name = swi_getenv("SWAGE_TEST_DEVICE");
  if (name && sw_device_parse(name, &other) != SW_OK) {
    fprintf(stderr, "%s\n", sw_last_error());
    return 1;
  }
  if (swi_is_host(other)) other.index = 1;
  const struct CMUnitTest tests[] = {
      TEST(every_primitive_has_a_rule),
      TEST(donation_reuses_memory_that_nothing_shares),
      TEST(donation_spares_a_buffer_that_is_shared),
      TEST(many_arguments_pass_through),
      TEST(a_result_too_large_is_an_error),
      TEST(each_allocation_may_fail),
      TEST(one_text_is_compiled_once),
      TEST(prints_keep_their_order),
      TEST(constants_are_gathered_in_order),
      TEST(integer_powers_use_the_whole_exponent),
      TEST(logarithms_of_large_arrays_are_written_out),
      TEST(large_f64_products_use_the_kernel),
      TEST(a_kernel_takes_any_number_of_buffers),
      TEST(a_loop_may_ignore_its_operands),
      TEST(a_name_stays_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
