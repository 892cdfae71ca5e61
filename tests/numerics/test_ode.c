/* sw_ode() against closed forms. r/tests/testthat/test-ode.R compares it with deSolve. */
#include "base/alloc.h"
#include "runtime/trace.h"
#include "support/derivatives.h"

#define EACH_METHOD(method) for (sw_ode_method method = 0; method <= SW_ODE_STIFF; method++)

/* A problem in terms of one vector `x`, in which the tests differentiate. Its functions take the
 * time, the state and `x`. */
typedef struct {
  sw_value (*slope)(sw_value t, sw_value y, sw_value x);
  sw_value (*start)(sw_value x), (*times)(sw_value x);
  sw_value (*exact)(sw_value t, sw_value x); /* at a vector of times */
  sw_ode_method method;
  double tolerance;
  int64_t max_steps;
  sw_value x;
} problem;

static sw_value at(sw_value x, int i) { return sw_select(x, 0, i); }

static sw_value vector_of(sw_value scalars) {
  sw_value items[4];
  if (sw_check(scalars) != SW_OK) return scalars;
  int count = sw_tree_size(scalars);
  for (int i = 0; i < count; i++) items[i] = sw_unsqueeze(sw_at(scalars, i), SW_INTS(0));
  return sw_concatenate(sw_list(count, items, NULL), 0);
}

static sw_value slope_of(sw_value both, void *data) {
  const problem *p = data;
  return p->slope(sw_at(both, 0), sw_at(both, 1), p->x);
}

static sw_value solved(sw_value x, void *data) {
  problem p = *(problem *)data;
  p.x = x;
  return sw_ode(sw_closure(slope_of, &p), p.start(x), p.times(x), p.method, p.tolerance,
                p.tolerance, p.max_steps ? p.max_steps : 100000);
}

static sw_value exact(sw_value x, void *data) {
  const problem *p = data;
  return p->exact(p->times(x), x);
}

static sw_fn forward(sw_fn f) { return sw_jacobian(f, SW_ALL, SW_FORWARD_MODE); }
static sw_fn reverse(sw_fn f) { return sw_jacobian(f, SW_ALL, SW_REVERSE_MODE); }

/* Applies a derivative for each 'f' or 'r' of `modes`, from the left. */
static sw_fn derivative(const char *modes, sw_callback callback, problem *p) {
  sw_fn f = sw_closure(callback, p);
  for (; *modes; modes++) f = *modes == 'f' ? forward(f) : reverse(f);
  return f;
}

#define assert_exact(modes, p, x, tolerance)                                                       \
  assert_same(sw_call(derivative(modes, solved, p), x), sw_call(derivative(modes, exact, p), x),   \
              tolerance)

/* dy/dt = rate (t - y), where x is (y0, the first time, the last, terms that sum to the rate) */

static sw_value rate_of(sw_value x) {
  return TOTAL(sw_subset(x, SW_LIST(sw_span(3, sw_count(x), 1))));
}

static sw_value chase(sw_value t, sw_value y, sw_value x) {
  return sw_mul(rate_of(x), sw_sub(t, y));
}

static sw_value first_item(sw_value x) { return at(x, 0); }

static sw_value chase_times(sw_value x) {
  sw_value between = sw_add(sw_mul(at(x, 1), 0.7), sw_mul(at(x, 2), 0.3));
  return vector_of(SW_LIST(at(x, 1), between, between, at(x, 2)));
}

static sw_value chased(sw_value t, sw_value x) {
  sw_value lag = sw_div(1, rate_of(x)), gap = sw_add(sw_sub(at(x, 0), at(x, 1)), lag);
  return sw_add(sw_sub(t, lag), sw_mul(gap, sw_exp(sw_div(sw_sub(at(x, 1), t), lag))));
}

static problem chasing(sw_ode_method method) {
  return (problem){chase, first_item, chase_times, chased, method, .tolerance = 1e-9};
}

/* `x` and so many zeros that the derivative goes through a replay. */
static sw_value among_many(sw_value x) {
  return sw_concatenate(SW_LIST(x, sw_fill(0, SW_INTS(32), sw_dtype_of(x))), 0);
}

static void derivatives_in_every_argument_are_right(void **state) {
  sw_value x = VECTOR(SW_F64, 2, 0.5, 2, 1.5), backwards = VECTOR(SW_F64, 2, 1, 0.25, 1.5);
  EACH_METHOD(method) {
    problem p = chasing(method);
    const char *const modes[] = {"", "f", "r", "fr", "rf"};
    for (int i = 0; i < SWI_COUNT_OF(modes); i++) assert_exact(modes[i], &p, x, 1e-7);
    assert_exact("", &p, backwards, 1e-8);
    assert_exact("r", &p, backwards, 1e-7);
  }
  problem p = chasing(SW_ODE_EXPLICIT);
  assert_exact("rrf", &p, x, 1e-7);
}

static void so_they_are_among_many_parameters(void **state) {
  sw_value x = among_many(VECTOR(SW_F64, 2, 0.5, 2, 1.5));
  EACH_METHOD(method) {
    problem p = chasing(method);
    p.tolerance = 1e-7;
    assert_exact("r", &p, x, 1e-6);
    assert_exact("f", &p, x, 1e-6);
  }
  problem p = chasing(SW_ODE_EXPLICIT);
  p.tolerance = 1e-7;
  assert_exact("rf", &p, x, 1e-5);
  assert_exact("rr", &p, x, 1e-5);
}

/* dy/dt = a^2 cos(3 t) - 2 y from y0, where x is (y0, 0, 0, terms that sum to a). With x = 0 the
 * solution stays 0, as does its first derivative in a. */

static sw_value forced(sw_value t, sw_value y, sw_value x) {
  return sw_sub(sw_mul(sw_mul(rate_of(x), rate_of(x)), sw_cos(sw_mul(t, 3))), sw_mul(y, 2));
}

static sw_value fixed_times(sw_value x) { return VECTOR(sw_dtype_of(x), 0, 0.5, 3); }

static sw_value forced_exactly(sw_value t, sw_value x) {
  sw_value decay = sw_exp(sw_mul(t, -2)), phase = sw_mul(t, 3);
  sw_value wave = sw_add(sw_mul(sw_sub(sw_cos(phase), decay), 2), sw_mul(sw_sin(phase), 3));
  return sw_add(sw_mul(at(x, 0), decay), sw_mul(sw_mul(rate_of(x), rate_of(x)), sw_div(wave, 13)));
}

static sw_value origin(sw_value x) { return SCALAR(SW_F64, 0); }

static sw_value forced_from_origin(sw_value t, sw_value x) {
  return sw_sub(forced_exactly(t, x), sw_mul(at(x, 0), sw_exp(sw_mul(t, -2))));
}

static void sensitivities_have_their_own_error_control(void **state) {
  sw_value few = VECTOR(SW_F64, 0, 0, 0, 0), many = among_many(few);
  EACH_METHOD(method) {
    problem p = {forced, first_item, fixed_times, forced_exactly, method, .tolerance = 1e-7};
    assert_exact("r", &p, few, 3e-7);
    assert_exact("r", &p, many, 3e-7);
    p.start = origin;
    p.exact = forced_from_origin;
    assert_exact("rf", &p, few, 3e-7);
    if (method == SW_ODE_EXPLICIT) assert_exact("rf", &p, many, 3e-7);
  }
}

/* Prothero and Robinson's problem, whose solution is sin(t) at any stiffness x[0]. */

static sw_value held_to_sine(sw_value t, sw_value y, sw_value x) {
  return sw_add(sw_mul(sw_stop_gradient(at(x, 0)), sw_sub(sw_sin(t), y)), sw_cos(t));
}

static sw_value forty_times(sw_value x) {
  double grid[40];
  for (int i = 0; i < 40; i++) grid[i] = i / 39.0;
  return sw_mul(make_vector(SW_F64, 40, grid), at(x, 1));
}

static sw_value sine(sw_value t, sw_value x) { return sw_sin(t); }

static void stiff_solutions_are_right_between_the_steps(void **state) {
  problem p = {held_to_sine, origin, forty_times, sine, SW_ODE_STIFF, 1e-6, .max_steps = 1000};
  sw_value x = VECTOR(SW_F64, 1e9, 6);
  assert_exact("", &p, x, 3e-6);
  assert_exact("f", &p, x, 1e-5);
  p.method = SW_ODE_EXPLICIT;
  assert_true(isnan(sw_item(at(solved(x, &p), 1))));
}

/* A slope that jumps from 0 to 1 at t = 1, and one that is infinitely steep at both ends. */

static sw_value jump(sw_value t, sw_value y, sw_value x) { return sw_convert(sw_gt(t, 1), SW_F64); }
static sw_value ramp(sw_value t, sw_value x) { return sw_pmax(sw_sub(t, 1), 0); }

static sw_value arch(sw_value t, sw_value y, sw_value x) {
  return sw_add(sw_sqrt(t), sw_sqrt(sw_sub(at(x, 1), t)));
}

static sw_value under_arch(sw_value t, sw_value x) {
  sw_value right = sw_sub(sw_pow(at(x, 1), 1.5), sw_pow(sw_sub(at(x, 1), t), 1.5));
  return sw_div(sw_add(sw_pow(t, 1.5), right), 1.5);
}

static void the_function_need_not_be_smooth(void **state) {
  EACH_METHOD(method) {
    problem p = {jump, origin, forty_times, ramp, method, .tolerance = 1e-8};
    assert_exact("", &p, VECTOR(SW_F64, 0, 2.5), 1e-6);
    assert_exact("f", &p, VECTOR(SW_F64, 0, 2.5), 1e-6);
    p = (problem){arch, origin, forty_times, under_arch, method, .tolerance = 1e-8};
    assert_exact("", &p, VECTOR(SW_F64, 0, 0.7), 1e-6);
  }
}

/* dy/dt = rate y^2 blows up at t = 1 / (rate y0). */

static sw_value explode(sw_value t, sw_value y, sw_value x) {
  return sw_mul(sw_sqrt(sw_mul(rate_of(x), sw_abs(rate_of(x)))), sw_mul(y, y));
}

static sw_value last_row(sw_value x, void *data) { return at(solved(x, data), 2); }
static sw_value middle_row(sw_value x, void *data) { return at(solved(x, data), 1); }

/* In the start, and in the rate. */
static void assert_no_slopes(sw_value slopes) {
  assert_true(isnan(sw_item(TOTAL(at(slopes, 0)))));
  assert_true(isnan(sw_item(TOTAL(at(slopes, 3)))));
}

static void failures_give_nan_in_derivatives_too(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 0, 0, 1), no_slope = VECTOR(SW_F64, 1, 0, 0, -1);
  EACH_METHOD(method) {
    problem p = {explode, first_item, fixed_times, .method = method, .tolerance = 1e-6};
    assert_near(solved(x, &p), 1e-5, 1, 2, NAN);
    assert_values(solved(no_slope, &p), 1, NAN, NAN);
    assert_values(solved(VECTOR(SW_F64, INFINITY, 0, 0, 1), &p), INFINITY, NAN, NAN);
    assert_no_slopes(sw_call(derivative("r", last_row, &p), x));
    assert_near(sw_call(derivative("r", middle_row, &p), x), 1e-4, 4, 0, 0, 2);
    p.max_steps = 3;
    assert_values(solved(x, &p), 1, NAN, NAN);
  }
  problem p = {explode, first_item, fixed_times, .tolerance = 1e-4};
  assert_near(at(sw_call(derivative("r", middle_row, &p), among_many(x)), 3), 1e-2, 2);
  const char *const modes[] = {"f", "r", "rf"};
  for (int i = 0; i < SWI_COUNT_OF(modes); i++) {
    assert_no_slopes(sw_call(derivative(modes[i], last_row, &p), no_slope));
    assert_no_slopes(sw_call(derivative(modes[i], last_row, &p), among_many(no_slope)));
  }
}

static sw_value decay(sw_value both, void *data) { return sw_negate(sw_at(both, 1)); }

static sw_value decayed(sw_value y0, sw_value times) {
  return sw_ode(FN(decay), y0, times, SW_ODE_EXPLICIT, sw_null(), sw_null(), 100);
}

static void odd_times_and_states_will_do(void **state) {
  sw_value one = SCALAR(SW_F64, 1);
  assert_values(decayed(one, VECTOR(SW_F64, 3)), 1);
  assert_values(decayed(one, VECTOR(SW_F64, 3, 3)), 1, 1);
  assert_near(decayed(one, VECTOR(SW_F64, 1e15, 1e15, 1e15 + 1)), 1e-6, 1, 1, exp(-1));
  assert_values(decayed(one, VECTOR(SW_F64, 0, 2, 1)), 1, NAN, NAN);
  assert_values(decayed(one, VECTOR(SW_F64, 0, NAN, 1)), 1, NAN, NAN);
  assert_values(decayed(one, VECTOR(SW_F64, 0, INFINITY)), 1, NAN);
  assert_type(decayed(sw_fill(0, SW_INTS(0), SW_F64), VECTOR(SW_F64, 0, 1)), "f64[2,0]");
  sw_value rows = decayed(ARRAY(SW_F32, SW_INTS(2, 2), 1, 2, 3, 4), VECTOR(SW_I32, 0, 1));
  assert_type(rows, "f32[2,2,2]");
  assert_near(rows, 1e-5, 1, 2, 3, 4, exp(-1), 2 * exp(-1), 3 * exp(-1), 4 * exp(-1));
  /* A hundred steps serve ten thousand times. */
  sw_value times = sw_div(sw_iota(0, SW_INTS(10000), SW_F64, 0), 2000);
  assert_same(decayed(one, times), sw_exp(sw_negate(times)), 2e-6);
}

static sw_value of_wrong_shape(sw_value both, void *data) { return sw_at(both, 0); }

static void bad_arguments_are_errors(void **state) {
  sw_fn f = FN(decay);
  sw_value y = VECTOR(SW_F64, 1, 2), three = VECTOR(SW_F64, 1, 2, 3);
  assert_error(sw_ode(FN(of_wrong_shape), y, y, 0, 1e-6, 1e-6, 9), "ode: `f` must give an array");
  assert_error(decayed(y, sw_eye(2, SW_F64)), "`times` must be a vector");
  assert_error(decayed(y, sw_fill(0, SW_INTS(0), SW_F64)), "at least one time");
  assert_error(decayed(SW_LIST(y), y), "`y0`");
  assert_error(sw_ode(f, y, y, (sw_ode_method)2, 1e-6, 1e-6, 9), "no method 2");
  assert_error(sw_ode(f, y, y, 0, -1, 1e-6, 9), "`rtol` must be finite and not negative");
  assert_error(sw_ode(f, y, y, 0, 1e-6, NAN, 9), "`atol` must be finite");
  assert_error(sw_ode(f, y, y, 0, y, 1e-6, 9), "`rtol` must be a scalar");
  assert_error(sw_ode(f, y, y, 0, 1e-6, three, 9), "`atol` must be a scalar or have the shape");
  assert_error(sw_ode(f, y, y, 0, 0, 0, 9), "must not both be 0");
  assert_error(sw_ode(f, y, y, 0, 1e-6, 1e-6, 0), "`max_steps` must be at least 1");
}

static sw_value total(sw_value x, void *f) { return TOTAL(sw_call(*(sw_fn *)f, x)); }

static void it_runs_on_every_back_end_and_in_f32(void **state) {
  EACH_METHOD(method) {
    problem p = {forced, first_item, fixed_times, forced_exactly, method, .tolerance = 1e-5};
    sw_fn f = sw_closure(solved, &p), g = sw_closure(exact, &p);
    sw_value x = VECTOR(method == SW_ODE_STIFF ? SW_F64 : SW_F32, 1, 0, 0, 2);
    if (method == SW_ODE_STIFF) x = among_many(x);
    sw_value expected = sw_call(sw_value_and_grad(sw_closure(total, &g)), x);
    for (EACH_BACKEND(backend, SW_AUTO))
      assert_same(run_on(backend, sw_value_and_grad(sw_closure(total, &f)), x), expected, 1e-4);
  }
}

static sw_fn each_row(sw_fn f) { return sw_vectorize(f, sw_int(0), sw_int(0)); }

static void slices_take_their_own_steps(void **state) {
  sw_value few = ARRAY(SW_F64, SW_INTS(2, 4), 2, 0.5, 2, 9, 1, 1, 0, 0.5);
  sw_value many = sw_concatenate(SW_LIST(few, sw_fill(0, SW_INTS(2, 32), SW_F64)), 1);
  EACH_METHOD(method) {
    problem p = chasing(method);
    p.tolerance = 1e-6;
    sw_fn f = each_row(sw_closure(solved, &p)), g = each_row(sw_closure(exact, &p));
    sw_value x = method == SW_ODE_EXPLICIT ? many : few;
    assert_same(at(sw_call(f, x), 1), solved(at(x, 1), &p), 1e-13);
    assert_same(sw_call(sw_grad(sw_closure(total, &f)), x),
                sw_call(sw_grad(sw_closure(total, &g)), x), 1e-5);
    assert_same(sw_call(each_row(derivative("r", solved, &p)), x),
                sw_call(each_row(derivative("r", exact, &p)), x), 1e-5);
  }
  problem p = {explode, first_item, fixed_times, .tolerance = 1e-6};
  sw_value one_fails = ARRAY(SW_F64, SW_INTS(2, 4), 1, 0, 0, 1, -1, 0, 0, 1);
  assert_near(sw_call(each_row(sw_closure(solved, &p)), one_fails), 1e-5, 1, 2, NAN, -1, -2. / 3,
              -0.25);
}

static sw_value through_many_sines(sw_value t, sw_value y, sw_value x) {
  for (int i = 0; i < 1000; i++) y = sw_sin(y);
  return y;
}

static void the_graph_holds_the_function_once(void **state) {
  problem p = {through_many_sines, first_item, fixed_times, .tolerance = 1e-6};
  assert_in_range(take_census(sw_closure(solved, &p), VECTOR(SW_F64, 1)).statements, 1000, 1300);
}

static sw_value total_slope(sw_value both, void *rates) {
  return sw_mul(sw_at(both, 1), sw_negate(TOTAL(*(sw_value *)rates)));
}

static sw_value end_of_large_state(sw_value rates, void *max_steps) {
  return TOTAL(sw_ode(sw_closure(total_slope, &rates), sw_fill(1, SW_INTS(10000), SW_F64),
                      VECTOR(SW_F64, 0, 1), SW_ODE_EXPLICIT, 1e-3, 1e-3, *(int64_t *)max_steps));
}

static bool is_huge(const swi_stmt *stmt, const void *unused) {
  bool huge = false;
  for (int i = 0; i < stmt->n_out; i++) huge |= swi_byte_size(stmt->out[i].type) > 40000000;
  return huge;
}

/* A state for each of max_steps, or for each parameter, would take a terabyte or 8 GB. */
static void memory_follows_neither_max_steps_nor_the_parameters(void **state) {
  int64_t max_steps = 10000000;
  sw_value rates = sw_fill(1e-5, SW_INTS(100000), SW_F64);
  sw_graph graph = sw_trace(sw_grad(sw_closure(end_of_large_state, &max_steps)), rates);
  assert_ok(sw_check(graph));
  assert_false(swi_graph_any(swi_closed_of(sw_graph_value(graph))->graph, is_huge, NULL));
  assert_near(at(sw_graph_call(graph, rates), 99999), 1e-3, -10000 * exp(-1));
}

static void allocations_may_fail(void **state) {
  problem p = chasing(SW_ODE_STIFF);
  p.tolerance = 0.1;
  p.max_steps = 20;
  sw_fn f = derivative("r", solved, &p);
  sw_value x = among_many(VECTOR(SW_F64, 2, 0.5, 2, 1.5));
  /* Each try costs up to a whole trace, so they are few. */
  for (int64_t countdown = 0;; countdown += 1 + countdown / 8) {
    sw_scope scope = sw_open();
    swi_fail_allocation(countdown, false);
    sw_graph graph = sw_trace(f, x);
    bool failed = swi_fail_allocation(-1, false);
    if (sw_check(graph) != SW_OK) assert_error(graph, "memory");
    (void)sw_close(scope);
    if (!failed) return;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(derivatives_in_every_argument_are_right),
      TEST(so_they_are_among_many_parameters),
      TEST(sensitivities_have_their_own_error_control),
      TEST(stiff_solutions_are_right_between_the_steps),
      TEST(the_function_need_not_be_smooth),
      TEST(failures_give_nan_in_derivatives_too),
      TEST(odd_times_and_states_will_do),
      TEST(bad_arguments_are_errors),
      TEST(it_runs_on_every_back_end_and_in_f32),
      TEST(slices_take_their_own_steps),
      TEST(the_graph_holds_the_function_once),
      TEST(memory_follows_neither_max_steps_nor_the_parameters),
      TEST(allocations_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
