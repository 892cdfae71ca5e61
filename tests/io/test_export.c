/* Exported C builds with strict flags and libm alone, and gives the values of its graph. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/system/library.h"
#include "support/folders.h"
#include "support/scrambled.h"

static sw_value filter_step(sw_value both, void *model) {
  sw_value transition = *(sw_value *)model, carry = sw_at(both, 0);
  sw_value mean = sw_matmul(transition, sw_at(carry, 0));
  sw_value spread = sw_tcrossprod(sw_matmul(transition, sw_at(carry, 1)), transition);
  spread = sw_add(spread, sw_eye(3, SW_F64));
  sw_value column = sw_select(spread, 0, 0), variance = sw_add(sw_select(column, 0, 0), 1);
  sw_value error = sw_sub(sw_at(both, 1), sw_select(mean, 0, 0)), gain = sw_div(column, variance);
  return SW_LIST(SW_LIST(sw_add(mean, sw_mul(gain, error)), sw_sub(spread, sw_outer(gain, column))),
                 sw_dnorm(error, 0, sw_sqrt(variance), true));
}

static sw_value log_likelihood(sw_value transition, void *observations) {
  sw_value start = SW_LIST(sw_zeros(SW_INTS(3), SW_F64), sw_eye(3, SW_F64));
  sw_fn step = sw_closure(filter_step, &transition);
  return sw_sum(sw_get(sw_scan(start, *(sw_value *)observations, step, -1, false), "out"), SW_ALL,
                0);
}

/* Calls the function with work memory of exactly the size in its header. */
static const char driver[] = "#include <stdlib.h>\n"
                             "#include \"model.h\"\n"
                             "int drive(const double *in, double *first, double *second) {\n"
                             "  void *work = malloc(MODEL_WORK_BYTES);\n"
                             "  int status = model(in, first, second, work);\n"
                             "  free(work);\n"
                             "  return status;\n"
                             "}\n";

enum { ROOM = 200 };

static int run_exported(const char *compiler, sw_value x, double out[2][ROOM]) {
  const char *object = in_folder("model.so");
  assert_int_equal(run_program((const char *[]){
                       compiler, "-std=c11", "-Wall", "-Werror", "-O1", "-shared", "-fPIC", "-o",
                       object, in_folder("model.c"), write_text("driver.c", driver), "-lm", NULL}),
                   0);
  void *library = swi_load_library(object),
       *symbol = library ? swi_find_symbol(library, "drive") : NULL;
  assert_non_null(symbol);
  int (*drive)(const double *, double *, double *);
  memcpy((void *)&drive, (const void *)&symbol, sizeof symbol);

  double in[ROOM];
  assert_ok(sw_read(x, in, (size_t)sw_count(x) * sizeof *in));
  int status = drive(in, out[0], out[1]);
  swi_unload_library(library);
  return status;
}

static void expect_results_with(const char *compiler, sw_value x, sw_value expected) {
  double out[2][ROOM];
  assert_int_equal(run_exported(compiler, x, out), 0);
  for (int i = 0; i < 2; i++)
    assert_same(sw_array(out[i], SW_F64, sw_shape(sw_at(expected, i))), sw_at(expected, i), 1e-10);
}

/* For a function from one f64 array to two. tcc has none of gcc's builtins for maths. */
static void expect_exported_results(sw_fn f, sw_value x) {
  assert_ok(sw_export_c(sw_trace(f, x), "model", in_folder("")));
  expect_results_with("cc", x, sw_call(f, x));
  if (HAS_TCC) expect_results_with("tcc", x, sw_call(f, x));
}

static void a_kalman_gradient_stands_alone(void **state) {
  sw_value observations = scrambled_floats(SW_F64, SW_INTS(100));
  expect_exported_results(sw_value_and_grad(sw_closure(log_likelihood, &observations)),
                          sw_mul(scrambled_floats(SW_F64, SW_INTS(3, 3)), 0.5));
}

static sw_value predation(sw_value both, void *rates) {
  sw_value y = sw_at(both, 1);
  return sw_mul(y, sw_sub(1, sw_matmul(*(sw_value *)rates, y)));
}

static sw_value populations(sw_value rates, void *method) {
  sw_value rows =
      sw_ode(sw_closure(predation, &rates), sw_fill(1, SW_INTS(sw_size(rates, 0)), SW_F64),
             VECTOR(SW_F64, 0, 1, 2), *(sw_ode_method *)method, 1e-12, 1e-12, 10000);
  return sw_sum(rows, SW_ALL, 0);
}

/* The first has few parameters, and the second many. */
static void differential_equations_stand_alone(void **state) {
  sw_ode_method methods[] = {SW_ODE_STIFF, SW_ODE_EXPLICIT};
  for (int i = 0; i < 2; i++)
    expect_exported_results(sw_value_and_grad(sw_closure(populations, &methods[i])),
                            sw_abs(scrambled_floats(SW_F64, i ? SW_INTS(6, 6) : SW_INTS(2, 2))));
}

static sw_value library_calls(sw_value x, void *data) {
  sw_value factor = sw_chol(sw_add(sw_crossprod(x, x), sw_eye(10, SW_F64)), true);
  sw_value draws = sw_get(sw_rnorm(sw_shape(x), sw_rng_state(1), 0, 1, SW_F64), "values");
  return SW_LIST(sw_solve(factor, x), sw_sort(sw_add(sw_lgamma(x), draws), 1, true));
}

static void factorisations_sorts_and_draws_stand_alone(void **state) {
  expect_exported_results(sw_closure(library_calls, NULL),
                          scrambled_floats(SW_F64, SW_INTS(10, 10)));
}

static sw_value counts(sw_value x, void *data) {
  sw_value draws = sw_get(sw_rnbinom_mu(sw_shape(x), sw_rng_state(1), x, x, SW_F64), "values");
  return SW_LIST(sw_dnbinom_mu(draws, x, x, true), sw_qpois(0.3, x, true, false));
}

static void counts_stand_alone(void **state) {
  expect_exported_results(sw_closure(counts, NULL), VECTOR(SW_F64, 0.5, 4, 300));
}

static sw_value densities(sw_value x, void *data) {
  return SW_LIST(sw_add(sw_dbeta(0.3, x, 20, true), sw_df(1, x, 3, false)), sw_dt(1, x, true));
}

static void densities_stand_alone(void **state) {
  expect_exported_results(sw_closure(densities, NULL), VECTOR(SW_F64, -1, 0, 2, 30));
}

static sw_value special_values(sw_value x, void *constants) {
  sw_value bits = sw_convert(sw_popcnt(sw_prim_convert(x, SW_I64)), SW_F64);
  return SW_LIST(sw_pmax(sw_add(bits, sw_erf(x)), *(sw_value *)constants),
                 sw_ifelse(sw_gt(x, 2), NAN, sw_ifelse(sw_is_finite(x), sw_cbrt(x), -INFINITY)));
}

static void nan_and_infinity_stand_alone(void **state) {
  sw_value constants = VECTOR(SW_F64, NAN, INFINITY, -INFINITY, 0);
  expect_exported_results(sw_closure(special_values, &constants), VECTOR(SW_F64, 1, 7, -3, NAN));
}

static sw_value bell(sw_value x, void *data) { return sw_exp(sw_negate(sw_mul(x, x))); }

static sw_value cube_less(sw_value x, void *target) {
  return sw_sub(sw_pow(x, 3), *(sw_value *)target);
}

static sw_value solved(sw_value x, void *data) {
  sw_value total = sw_sum(x, SW_ALL, 0);
  sw_value root = sw_root(sw_closure(cube_less, &total), 1, 0, 10, 1e-12, 1e-12);
  return SW_LIST(sw_integrate(sw_closure(bell, NULL), root, HUGE_VAL, 1e-10, 0), sw_expm(x));
}

static void solvers_stand_alone(void **state) {
  expect_exported_results(sw_closure(solved, NULL), ARRAY(SW_F64, SW_INTS(2, 2), 1, -3, 2, 0.5));
}

static sw_value clear_at_first(sw_value x, void *data) {
  sw_value index = sw_convert(sw_select(x, 0, 0), SW_I32);
  return SW_LIST(x, sw_subset_assign(x, SW_LIST(index), 0, false));
}

static void a_failed_check_is_the_status(void **state) {
  expect_exported_results(sw_closure(clear_at_first, NULL), VECTOR(SW_F64, 1, 5));
  double out[2][ROOM];
  assert_int_equal(run_exported("cc", VECTOR(SW_F64, NAN, 5), out), 1);
  assert_int_equal(run_exported("cc", VECTOR(SW_F64, 2, 5), out), 2);
  assert_true(file_has("model.h", "2: index {} is out of range"));
}

static sw_value clear_at_odd_location(sw_value x, void *data) {
  assert_ok(sw_use_location("a * b */ #error /*\n?"
                            "?/\\"));
  return clear_at_first(x, data);
}

static void a_location_stays_a_comment(void **state) {
  expect_exported_results(sw_closure(clear_at_odd_location, NULL), VECTOR(SW_F64, 1, 5));
  assert_true(file_has("model.h", "at a * b _/ #error /____/_"));
}

static sw_value same(sw_value x, void *data) { return x; }

static void bad_names_are_refused(void **state) {
  static const char *const not_identifiers[] = {"",          "9lives", "../up", "a b",
                                                "f();int g", "a*/b",   "é"};
  static const char *const reserved[] = {"int",     "main",   "expf",      "_f",
                                         "swi_run", "size_t", "INT64_MAX", "class"};
  sw_graph graph = sw_trace(sw_closure(same, NULL), SCALAR(SW_F64, 1));
  for (int i = 0; i < SWI_COUNT_OF(not_identifiers); i++)
    assert_fails(sw_export_c(graph, not_identifiers[i], in_folder("")), "must be a C identifier");
  for (int i = 0; i < SWI_COUNT_OF(reserved); i++)
    assert_fails(sw_export_c(graph, reserved[i], in_folder("")), "is reserved in C");
  assert_fails(sw_export_c(graph, "f", in_folder("missing")), "missing");
  assert_int_equal(count_files(in_folder(""), "", NULL), 0);
}

static sw_value badly_named(sw_value x, void *data) {
  return sw_list(2, (sw_value[]){x, sw_negate(x)}, (const char *[]){"*/\n#error one", "\"%s\\"});
}

static void names_in_a_tree_do_not_become_code(void **state) {
  expect_exported_results(sw_closure(badly_named, NULL), VECTOR(SW_F64, 1, 2));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_FOLDER(a_kalman_gradient_stands_alone),
      TEST_IN_FOLDER(differential_equations_stand_alone),
      TEST_IN_FOLDER(factorisations_sorts_and_draws_stand_alone),
      TEST_IN_FOLDER(counts_stand_alone),
      TEST_IN_FOLDER(densities_stand_alone),
      TEST_IN_FOLDER(nan_and_infinity_stand_alone),
      TEST_IN_FOLDER(solvers_stand_alone),
      TEST_IN_FOLDER(a_failed_check_is_the_status),
      TEST_IN_FOLDER(a_location_stays_a_comment),
      TEST_IN_FOLDER(bad_names_are_refused),
      TEST_IN_FOLDER(names_in_a_tree_do_not_become_code),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
