/* What jit computes from data alone, once: what is stored, what is not, and that results hold. */
#include "support/derivatives.h"

#include "runtime/bind.h"
#include "support/graphs.h"

#define DATA (*(sw_value *)data)

enum { ROWS = 40 };

static sw_value counts(int64_t count) {
  return sw_remainder(swi_iota(SW_F64, SW_INTS(count), 0), 7);
}

static sw_value described(sw_fn f, sw_value argument, const char *part) {
  assert_ok(sw_use_backend(SW_KERNELS));
  return sw_get(sw_executable_describe(sw_jit_lookup(sw_jit(f), argument)), part);
}

/* How often `word` occurs in what runs at each call. */
static int left_of(sw_fn f, sw_value argument, const char *word) {
  return occurrences(sw_as_graph(described(f, argument, "graph")), word);
}

static int64_t kept_elements(sw_fn f, sw_value argument) {
  sw_value constants = described(f, argument, "constants");
  int64_t count = 0;
  for (int i = 0; i < sw_length(constants); i++) count += sw_count(sw_at(constants, i));
  return count;
}

/* Eager code stores nothing. */
static void assert_as_eager(sw_fn f, sw_value argument) {
  assert_same(run_on(SW_KERNELS, f, argument), sw_call(f, argument), 1e-13);
}

static sw_value poisson_term(sw_value eta, sw_value y) {
  return sw_sub(sw_sub(sw_mul(y, eta), sw_exp(eta)), sw_lgamma(sw_add(y, 1)));
}

static sw_value poisson(sw_value eta, void *data) { return TOTAL(poisson_term(eta, DATA)); }

static sw_value whitened(sw_value b, void *data) {
  sw_value gram = sw_matmul(sw_t(DATA), DATA);
  return TOTAL(sw_tanh(sw_matmul(sw_chol(sw_add(gram, sw_eye(2, SW_F64)), true), b)));
}

static void costly_work_is_done_once(void **state) {
  sw_value y = counts(ROWS), eta = SCALAR(SW_F64, 0.5),
           design = sw_reshape(y, SW_INTS(ROWS / 2, 2));
  sw_fn f = sw_value_and_grad(sw_closure(poisson, &y));
  assert_int_equal(left_of(f, eta, "lgamma"), 0);
  double expected = 0;
  for (int i = 0; i < ROWS; i++) expected += 0.5 * (i % 7) - exp(0.5) - lgamma(i % 7 + 1);
  for (EACH_BACKEND(backend, SW_KERNELS))
    assert_near(sw_get(run_on(backend, f, eta), "value"), 1e-13, expected);

  sw_value b = VECTOR(SW_F64, 0.01, -0.02);
  f = sw_grad(sw_closure(whitened, &design));
  assert_int_equal(left_of(f, b, "cholesky"), 0);
  assert_in_range(kept_elements(f, b), 4, 8); /* the factor, but not the data */
  assert_as_eager(f, b);
}

static void data_moves_to_the_programs_device(void **state) {
  sw_value y = counts(ROWS), eta = SCALAR(SW_F64, 0.5);
  sw_fn f = sw_closure(poisson, &y);
  sw_value result = sw_call(sw_jit_with(f, SW_OPTIONS(sw_jit_options, .device = {SW_CPU, 1})), eta);
  sw_device device;
  assert_ok(sw_device_of(result, &device));
  assert_int_equal(device.index, 1);
  assert_near(result, 1e-13, sw_item(sw_call(f, eta)));
}

static sw_value differences(sw_value y) { return sw_sub(sw_unsqueeze(y, SW_INTS(1)), y); }

static sw_value cheap_kernel(sw_value rate, void *data) {
  sw_value d = differences(DATA);
  return TOTAL(sw_exp(sw_mul(sw_div(sw_mul(d, d), 3), rate)));
}

static sw_value costly_kernel(sw_value rate, void *data) {
  return TOTAL(sw_mul(sw_cos(differences(DATA)), rate));
}

static sw_value repeated_logs(sw_value rate, void *data) {
  return sw_mul(sw_add(sw_broadcast_to(sw_log1p(DATA), SW_INTS(ROWS, ROWS)), differences(DATA)),
                rate);
}

static void memory_stays_in_proportion(void **state) {
  sw_value y = counts(ROWS), rate = SCALAR(SW_F64, -0.5);
  assert_int_equal(kept_elements(sw_closure(cheap_kernel, &y), rate), ROWS);
  assert_int_equal(kept_elements(sw_closure(repeated_logs, &y), rate), 2 * ROWS);
  assert_int_equal(kept_elements(sw_closure(costly_kernel, &y), rate), ROWS * ROWS);
  y = counts(100000);
  assert_int_equal(kept_elements(sw_closure(costly_kernel, &y), rate), 100000);
}

/* Loops. The carry is (level, t). */

static sw_value next_level(sw_value carry, sw_value term) {
  return SW_LIST(sw_add(sw_mul(sw_at(carry, 0), 0.5), sw_mul(term, 0.01)),
                 sw_add(sw_at(carry, 1), 1));
}

static sw_value by_slice(sw_value step, void *data) {
  sw_value carry = sw_at(step, 0);
  return SW_LIST(next_level(carry, poisson_term(sw_at(carry, 0), sw_at(step, 1))), sw_null());
}

static sw_value by_counter(sw_value step, void *data) {
  sw_value carry = sw_at(step, 0);
  return by_slice(SW_LIST(carry, sw_select(DATA, 0, sw_at(carry, 1))), NULL);
}

static sw_value scan_level(sw_value level, sw_value xs, sw_fn step, int64_t steps, bool reverse) {
  return sw_at(
      sw_get(sw_scan(SW_LIST(level, SCALAR(SW_I32, 0)), xs, step, steps, reverse), "carry"), 0);
}

static sw_value backwards(sw_value x, void *data) {
  return scan_level(x, DATA, FN(by_slice), -1, true);
}

static sw_value counting(sw_value x, void *data) {
  return scan_level(x, sw_null(), sw_closure(by_counter, data), ROWS, false);
}

static sw_value by_row(sw_value step, void *data) {
  sw_value carry = sw_at(step, 0), row = sw_at(step, 1);
  return SW_LIST(next_level(carry, backwards(sw_at(carry, 0), &row)), sw_null());
}

static sw_value nested(sw_value x, void *data) {
  return scan_level(x, sw_reshape(DATA, SW_INTS(4, ROWS / 4)), FN(by_row), -1, false);
}

static sw_value is_early(sw_value carry, void *data) {
  return sw_lt(sw_convert(sw_at(carry, 1), SW_F64), sw_max(sw_lgamma(sw_add(DATA, 1)), SW_ALL, 0));
}

static sw_value whole_step(sw_value carry, void *data) {
  return next_level(carry, counting(sw_at(carry, 0), data));
}

static sw_value iterated(sw_value x, void *data) {
  return sw_at(sw_while(SW_LIST(x, SCALAR(SW_I32, 0)), sw_closure(is_early, data),
                        sw_closure(whole_step, data)),
               0);
}

static void work_leaves_loops(void **state) {
  sw_value y = counts(ROWS), x = SCALAR(SW_F64, 0.5);
  const sw_callback loops[] = {backwards, counting, nested, iterated};
  for (int i = 0; i < 4; i++) {
    sw_fn f = sw_value_and_grad(sw_closure(loops[i], &y));
    assert_int_equal(left_of(f, x, "lgamma"), 0);
    assert_as_eager(f, x);
  }
}

static sw_value compiled_anew(sw_value x, void *data) {
  return sw_call(sw_jit(sw_closure(nested, data)), x);
}

static void each_allocation_may_fail(void **state) {
  sw_value y = counts(ROWS);
  assert_ok(sw_use_backend(SW_KERNELS));
  assert_survives_failures(sw_closure(compiled_anew, &y), SCALAR(SW_F64, 0.5));
}

/* Effects, and what may never run */

static sw_value always(sw_value x, void *data) { return sw_ge(x, -INFINITY); }
static sw_value shrink(sw_value x, void *data) { return sw_sin(x); }
static sw_value endless(sw_value unused, void *data) {
  return sw_while(TOTAL(sw_cos(DATA)), FN(always), FN(shrink));
}
static sw_value itself(sw_value unused, void *data) { return DATA; }

static sw_value behind_a_branch(sw_value x, void *data) {
  return sw_if(sw_lt(x, 0), sw_closure(endless, data), sw_closure(itself, &x));
}

static sw_value is_negative(sw_value x, void *data) { return sw_lt(x, 0); }
static sw_value behind_a_test(sw_value x, void *data) {
  return sw_while(x, FN(is_negative), sw_closure(endless, data));
}

static sw_value behind_a_check(sw_value x, void *data) {
  sw_value checked = sw_convert(sw_convert(sw_mul(x, 1e20), SW_I32), SW_F64);
  return sw_add(checked, endless(x, data));
}

static void what_may_never_run_is_not_run(void **state) {
  sw_value y = counts(ROWS), x = SCALAR(SW_F64, 0.5);
  assert_values(run_on(SW_KERNELS, sw_closure(behind_a_branch, &y), x), 0.5);
  assert_values(run_on(SW_KERNELS, sw_closure(behind_a_test, &y), x), 0.5);
  assert_error(run_on(SW_KERNELS, sw_closure(behind_a_check, &y), x), "cannot hold");
}

static void count_print(const char *text, void *count) { ++*(int *)count; }

static sw_value shown_and_checked(sw_value x, void *data) {
  sw_value shown = sw_print(sw_exp(DATA));
  return sw_mul(sw_convert(sw_convert(shown, SW_I32), SW_F64), x);
}

static void effects_happen_at_each_call(void **state) {
  sw_value y = VECTOR(SW_F64, 1, 2), huge = VECTOR(SW_F64, 1, 100), x = SCALAR(SW_F64, 2);
  assert_int_equal(left_of(sw_closure(shown_and_checked, &y), x, "check"), 0);
  sw_fn passes = sw_jit(sw_closure(shown_and_checked, &y));
  sw_fn fails = sw_jit(sw_closure(shown_and_checked, &huge));
  int count = 0;
  sw_set_printer(count_print, &count);
  for (int call = 0; call < 2; call++) {
    assert_values(sw_call(passes, x), 4, 14);
    assert_error(sw_call(fails, x), "cannot hold");
  }
  sw_set_printer(NULL, NULL);
  assert_int_equal(count, 4);
}

/* Constants, as callers see them */

static sw_value centred(sw_value x, void *data) {
  return sw_sub(x, sw_mean(sw_log1p(DATA), SW_ALL, 0));
}

static void generated_code_does_not_depend_on_the_data(void **state) {
  sw_value y[] = {counts(ROWS), sw_add(counts(ROWS), 1)}, x = SCALAR(SW_F64, 2), code[2];
  assert_ok(sw_use_backend(SW_NATIVE));
  for (int i = 0; i < 2; i++)
    code[i] = sw_get(sw_executable_describe(sw_jit_lookup(sw_jit(sw_closure(centred, &y[i])), x)),
                     "code");
  assert_string_equal(sw_text_of(code[0]), sw_text_of(code[1]));
}

static void compile_keeps_the_callers_constants(void **state) {
  sw_value y = counts(ROWS), x = SCALAR(SW_F64, 2);
  sw_fn f = sw_closure(centred, &y);
  assert_same(sw_at(sw_execute(sw_compile(f, x, NULL), SW_LIST(y, x)), 0), sw_call(f, x), 1e-14);
  sw_executable jitted = sw_jit_lookup(sw_jit(f), x);
  sw_value constant = sw_at(sw_get(sw_executable_describe(jitted), "constants"), 0);
  assert_same(sw_at(sw_execute(jitted, SW_LIST(constant, x)), 0), sw_call(f, x), 1e-14);
}

static sw_value only_data(sw_value unused, void *data) { return sw_exp(DATA); }

static void a_stored_result_survives_its_donation(void **state) {
  sw_value y = VECTOR(SW_F64, 0, 0);
  sw_fn f = sw_jit(sw_closure(only_data, &y));
  assert_values(sw_subset_assign(sw_call(f, sw_null()), SW_LIST(0), 5, true), 5, 1);
  assert_values(sw_call(f, sw_null()), 1, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(costly_work_is_done_once),
#if HAS_XLA
    TEST(data_moves_to_the_programs_device),
#endif
    TEST(memory_stays_in_proportion),
    TEST(work_leaves_loops),
    TEST(each_allocation_may_fail),
    TEST(what_may_never_run_is_not_run),
    TEST(effects_happen_at_each_call),
    TEST(generated_code_does_not_depend_on_the_data),
    TEST(compile_keeps_the_callers_constants),
    TEST(a_stored_result_survives_its_donation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
