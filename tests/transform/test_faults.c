/* sw_use_checks(): what is a fault and what is not, however a function is run. */
#include "support/derivatives.h"

#define DATA (*(sw_value *)data)

static void check(void) { assert_ok(sw_use_checks(SW_CHECK_NAN)); }

/* Eagerly, and on each back end. */
#define assert_fault(f, x, text)                                                                   \
  for (EACH_BACKEND(backend, SW_AUTO))                                                             \
    if (backend != SW_PJRT) assert_error(run_on(backend, f, x), text)

static sw_value shifted_root(sw_value x, void *data) {
  assert_ok(sw_use_location("line 1"));
  x = sw_sub(x, 2);
  assert_ok(sw_use_location("line 2"));
  x = sw_sqrt(x);
  assert_ok(sw_use_location("line 3"));
  return TOTAL(sw_log(sw_add(x, 1)));
}

static void the_first_nan_is_an_error(void **state) {
  sw_value bad = VECTOR(SW_F64, 3, 0.5);
  sw_fn jitted = sw_jit(FN(shifted_root));
  assert_values(sw_call(jitted, bad), NAN);
  sw_scope scope = sw_open();
  check();
  const char *message = "sqrt: makes NaN from -1.5 (found by the checks)\n  at line 2";
  assert_error(sw_call(jitted, bad), message);
  assert_near(sw_call(jitted, VECTOR(SW_F64, 3, 6)), 1e-15, log(6));
  assert_fault(FN(shifted_root), bad, message);
  assert_fault(sw_grad(FN(shifted_root)), bad, message);
  if (HAS_XLA) assert_error(run_on(SW_PJRT, FN(shifted_root), bad), message);
  (void)sw_close(scope);
  assert_values(sw_call(jitted, bad), NAN);
  assert_int_equal(sw_jit_cache_size(jitted, SW_AUTO), 2);
  assert_fails(sw_use_checks((sw_checks)3), "3 is no kind of checks");
}

static void nan_in_operands_passes(void **state) {
  check();
  sw_value gaps = VECTOR(SW_F64, NAN, 4);
  assert_values(sw_sqrt(gaps), NAN, 2);
  assert_values(sw_add(gaps, NAN), NAN, NAN);
  assert_values(sw_cumsum(gaps, 0, 0), NAN, NAN);
  assert_values(TOTAL(gaps), NAN);
  assert_values(sw_ifelse(sw_gt(gaps, 0), NAN, 1), 1, NAN);
  assert_error(sw_sqrt(sw_negate(gaps)), "sqrt: makes NaN from -4");
  assert_error(sw_mul(VECTOR(SW_F64, NAN, INFINITY), 0), "mul: makes NaN from Inf and 0");
  assert_error(sw_div(VECTOR(SW_I32, 0), 0), "div: makes NaN from numbers");
  assert_error(TOTAL(VECTOR(SW_F64, INFINITY, -INFINITY)), "sum: makes NaN from numbers");
}

static sw_value gamma_at_data(sw_value shape, void *data) {
  sw_value density = sw_dgamma(DATA, shape, 1, false);
  return sw_add(density, sw_pgamma(DATA, shape, 1, true, false));
}

static void a_composite_counts_as_a_whole(void **state) {
  sw_value x = VECTOR(SW_F64, -1, NAN, 1);
  sw_fn f = sw_closure(gamma_at_data, &x);
  check();
  for (sw_backend backend = SW_AUTO; backend <= SW_KERNELS; backend++)
    assert_near(run_on(backend, f, SCALAR(SW_F64, 1)), 1e-15, 0, NAN, 1);
  assert_fault(f, VECTOR(SW_F64, 1, 1, -1), "dgamma: makes NaN from numbers");
  assert_error(sw_pgamma(x, VECTOR(SW_F64, 1, 1, -1), 1, true, false), "pgamma: makes NaN");
  assert_error(sw_chol(ARRAY(SW_F64, SW_INTS(2, 2), 1, 2, 2, 1), false), "chol: makes NaN");
}

static sw_value read_data(sw_value index, void *data) { return sw_subset(DATA, SW_LIST(index)); }

static void a_read_out_of_range_is_an_error(void **state) {
  sw_value y = VECTOR(SW_F64, 5, 6), past = SCALAR(SW_I32, 2);
  sw_fn f = sw_closure(read_data, &y);
  assert_values(sw_call(f, past), NAN);
  check();
  assert_fault(f, past, "index 2 is out of range");
  assert_values(run_on(SW_KERNELS, f, SCALAR(SW_I32, 1)), 6);
}

static void infinities_count_on_request(void **state) {
  sw_value zero = SCALAR(SW_F64, 0);
  check();
  assert_values(sw_log(zero), -INFINITY);
  assert_ok(sw_use_checks(SW_CHECK_FINITE));
  assert_error(sw_log(zero), "log: makes -Inf from finite numbers");
  assert_error(sw_dpois(2, zero, true), "dpois: makes -Inf from finite numbers");
  assert_values(sw_add(zero, INFINITY), INFINITY);
  assert_error(sw_mul(zero, INFINITY), "mul: makes NaN from 0 and Inf");
}

/* Control flow */

static sw_value logarithm(sw_value nothing, void *data) { return sw_log(DATA); }
static sw_value square(sw_value nothing, void *data) { return sw_mul(DATA, DATA); }

static sw_value guarded_log(sw_value x, void *data) {
  return sw_if(sw_gt(x, -1), sw_closure(logarithm, &x), sw_closure(square, &x));
}

static sw_value each_guarded(sw_value x, void *data) {
  return TOTAL(sw_call(sw_vectorize(FN(guarded_log), sw_static_int(0), sw_static_int(0)), x));
}

static sw_value add_guarded(sw_value argument, void *data) {
  sw_value total = sw_sin(sw_at(argument, 0));
  return SW_LIST(sw_add(total, guarded_log(sw_at(argument, 1), NULL)), sw_null());
}

static sw_value scanned(sw_value x, void *data) {
  return sw_at(sw_scan(0.0, x, FN(add_guarded), -1, false), 0);
}

static sw_value is_large(sw_value x, void *data) { return sw_gt(x, 1.5); }
static sw_value shrink(sw_value x, void *data) { return sw_sqrt(x); }

static sw_value everything(sw_value x, void *data) {
  sw_value looped = sw_while(TOTAL(sw_mul(x, x)), FN(is_large), FN(shrink));
  return sw_add(sw_mul(each_guarded(x, NULL), scanned(x, NULL)),
                sw_mul(looped, TOTAL(sw_dgamma(2, sw_exp(x), 1, true))));
}

static void only_what_runs_can_fail(void **state) {
  check();
  sw_value fine = VECTOR(SW_F64, -2, 3), bad = VECTOR(SW_F64, -2, -0.5);
  assert_near(run_on(SW_KERNELS, FN(each_guarded), fine), 1e-15, 4 + log(3));
  assert_near(run_on(SW_KERNELS, FN(scanned), fine), 1e-15, sin(4) + log(3));
  assert_fault(FN(each_guarded), bad, "log: makes NaN from -0.5");
  assert_fault(FN(scanned), bad, "log: makes NaN from -0.5");
}

/* Derivatives */

static void derivatives_stay_right(void **state) {
  check();
  assert_derivatives(FN(everything), VECTOR(SW_F64, -2, 1.3));
}

/* The slope of (-2)^y in y is NaN, although the value at a whole y is not. */
static sw_value power_of_data(sw_value y, void *data) {
  assert_ok(sw_use_location("before"));
  y = sw_mul(y, 2);
  assert_ok(sw_use_location("the power"));
  y = sw_pow(DATA, y);
  assert_ok(sw_use_location("after"));
  return TOTAL(sw_sin(y));
}

static sw_value add_power(sw_value argument, void *data) {
  sw_value base = sw_at(argument, 1);
  return SW_LIST(power_of_data(sw_at(argument, 0), &base), sw_null());
}

static sw_value power_in_loop(sw_value y, void *data) {
  return sw_at(sw_scan(y, DATA, FN(add_power), -1, false), 0);
}

static sw_value power_of_each(sw_value y, void *data) {
  sw_fn each = sw_vectorize(sw_closure(power_of_data, data), sw_static_int(0), sw_static_int(0));
  return TOTAL(sw_call(each, sw_broadcast_to(y, SW_INTS(2))));
}

static void a_derivative_names_the_forward_operation(void **state) {
  static const char message[] =
      "pow: its derivative makes NaN (found by the checks)\n  at the power";
  sw_value base = VECTOR(SW_F64, -2), one = SCALAR(SW_F64, 1);
  const sw_callback functions[] = {power_of_data, power_in_loop, power_of_each};
  check();
  for (int i = 0; i < 3; i++) {
    sw_fn f = sw_closure(functions[i], &base);
    assert_ok(sw_check(sw_call(f, one)));
    assert_error(sw_call(sw_grad(f), one), message);
    assert_error(sw_call(sw_jacobian(f, SW_ALL, SW_FORWARD_MODE), one), message);
    assert_error(sw_call(sw_hessian(f, SW_ALL), one), message);
  }
  assert_fault(sw_grad(sw_closure(power_of_data, &base)), one, message);
  base = VECTOR(SW_F64, NAN, 2);
  assert_values(sw_call(sw_grad(sw_closure(power_of_data, &base)), one), NAN);
}

static sw_value three_halves(sw_value x, void *data) { return sw_pow(x, 1.5); }

static void higher_derivatives_are_checked(void **state) {
  sw_value zero = SCALAR(SW_F64, 0);
  assert_ok(sw_use_checks(SW_CHECK_FINITE));
  assert_values(sw_call(sw_grad(FN(three_halves)), zero), 0);
  assert_error(sw_call(sw_hessian(FN(three_halves), SW_ALL), zero),
               "pow: its derivative makes Inf");
  assert_error(sw_call(sw_grad(sw_grad(FN(three_halves))), zero), "pow: its derivative makes Inf");
}

/* The rest of the library */

static sw_value window_length(sw_value counter, void *data) {
  sw_value t = sw_convert(counter, SW_F64);
  assert_values(sw_known(sw_sub(sw_sub(t, 1), sw_sub(t, 3))), 2);
  return sw_log(SCALAR(SW_F64, -1));
}

static void known_values_stay_known(void **state) {
  check();
  sw_graph graph = sw_trace(FN(window_length), sw_abstract(SW_I32, SW_NONE));
  assert_ok(sw_graph_rehearse(graph));
  assert_error(sw_graph_call(graph, SCALAR(SW_I32, 1)), "log: makes NaN from -1");
}

static sw_value plus_nan(sw_value x, void *data) { return sw_add(x, NAN); }

static void a_graph_may_pass_on_its_own_nan(void **state) {
  check();
  sw_graph graph = sw_trace(FN(plus_nan), sw_abstract(SW_F64, SW_NONE));
  assert_values(sw_graph_call(graph, SCALAR(SW_F64, 1)), NAN);
}

static sw_value square_plus(sw_value x, void *data) { return sw_add(sw_mul(x, x), DATA); }
static sw_value reciprocal(sw_value x, void *data) { return sw_div(1, x); }
static sw_value log_of(sw_value x, void *data) { return sw_log(x); }
static sw_value wiggle(sw_value x, void *data) { return sw_sin(sw_mul(x, 1e6)); }

static sw_value root_of(sw_fn f, double start, double lower, double upper) {
  return sw_root(f, start, lower, upper, 1e-10, 1e-12);
}

static void a_search_for_a_root_says_why_it_fails(void **state) {
  sw_value c = SCALAR(SW_F64, 1);
  sw_fn f = sw_closure(square_plus, &c);
  check();
  assert_error(root_of(f, 1, -2, 3), "root: finds no root: `f` does not change its sign");
  assert_error(root_of(f, 1, -INFINITY, INFINITY), "root: finds no root");
  assert_error(root_of(FN(reciprocal), 1, -2, 3), "changes its sign at a pole or a jump");
  /* Newton's first step from 10 leads to a negative number. */
  assert_near(root_of(FN(log_of), 10, -INFINITY, INFINITY), 1e-9, 1);
  c = SCALAR(SW_F64, NAN);
  assert_values(root_of(f, 1, -2, 3), NAN);
}

static sw_value integral_of(sw_callback f, double lower, double upper) {
  return sw_integrate(FN(f), lower, upper, 1e-8, 0);
}

static void an_integral_says_why_it_fails(void **state) {
  check();
  assert_error(integral_of(log_of, -1, 1), "integrate: the integrand is not finite");
  assert_error(integral_of(reciprocal, 0, 1), "integrate: the integral seems to diverge");
  assert_error(integral_of(wiggle, 0, 1), "does not reach its tolerance with 512 panels");
  assert_near(integral_of(log_of, 0, 1), 1e-7, -1);
  assert_values(integral_of(log_of, -1, -1), 0);
  assert_values(integral_of(log_of, 0, NAN), NAN);
}

static sw_value blow_up(sw_value at, void *data) { return sw_mul(sw_at(at, 1), sw_at(at, 1)); }
static sw_value until_one(sw_value at, void *data) { return sw_sqrt(sw_sub(1, sw_at(at, 0))); }

static sw_value solve_from(sw_callback f, double start, double end, int64_t max_steps) {
  return sw_ode(FN(f), SCALAR(SW_F64, start), VECTOR(SW_F64, 0, end), SW_ODE_EXPLICIT, 1e-8, 1e-8,
                max_steps);
}

static void an_equation_says_why_it_fails(void **state) {
  check();
  assert_error(solve_from(blow_up, 1, 2, 100000), "its steps no longer move the time");
  assert_error(solve_from(blow_up, 1, 0.5, 2), "ode: has used up `max_steps` at time");
  assert_error(solve_from(until_one, 0, 2, 100000), "the slopes or the solution are not finite");
  assert_error(solve_from(blow_up, INFINITY, 1, 100), "a finite start");
  assert_near(solve_from(blow_up, 1, 0.5, 1000), 1e-6, 1, 2);
  assert_true(isnan(sw_item(TOTAL(solve_from(blow_up, NAN, 1, 100)))));
}

static sw_value sine_of_square(sw_value x, void *data) { return TOTAL(sw_sin(sw_mul(x, x))); }

static void allocations_may_fail(void **state) {
  check();
  assert_survives_failures(sw_grad(FN(sine_of_square)), VECTOR(SW_F64, 3, 4));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_first_nan_is_an_error),
      TEST(nan_in_operands_passes),
      TEST(a_composite_counts_as_a_whole),
      TEST(a_read_out_of_range_is_an_error),
      TEST(infinities_count_on_request),
      TEST(only_what_runs_can_fail),
      TEST(derivatives_stay_right),
      TEST(a_derivative_names_the_forward_operation),
      TEST(higher_derivatives_are_checked),
      TEST(known_values_stay_known),
      TEST(a_graph_may_pass_on_its_own_nan),
      TEST(a_search_for_a_root_says_why_it_fails),
      TEST(an_integral_says_why_it_fails),
      TEST(an_equation_says_why_it_fails),
      TEST(allocations_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
