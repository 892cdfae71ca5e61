/* The incomplete gamma and beta functions, their inverses, and the Bessel functions: against the
 * table that reference.py makes with mpmath, at the ends of f64, and on every back end.
 * With SWAGE_TEST_SWEEP set, each form of each function gets every check. */
#include <float.h>
#include <stdlib.h>

#include "numerics/incomplete.h"
#include "numerics/saddle.h"
#include "support/everywhere.h"

typedef enum { GAMMA, BETA, INVERSE_GAMMA, INVERSE_BETA, BESSEL_I, BESSEL_K, FUNCTIONS } function;
enum { A, B, X, OPERANDS, ORDERS = 4 };

/* A Bessel function has its order in `a`, and is scaled if `lower`. */
typedef struct {
  function f;
  bool lower, log;
} variant;

/* The value at a point, and its derivatives along a line. */
typedef struct {
  function f;
  bool lower, log;
  double at[OPERANDS], along[OPERANDS], expected[ORDERS];
} row;

static const row table[] = {
#include "reference.inc"
};
enum { ROWS = SWI_COUNT_OF(table) };

static bool is_sweep(void) { return getenv("SWAGE_TEST_SWEEP") != NULL; }

/* For the beta function, a negative x stands for 1 + x. */
static sw_value evaluate(variant v, sw_value a, sw_value b, sw_value x) {
  sw_value is_y = sw_lt(x, 0);
  switch (v.f) {
  case GAMMA: return swi_incomplete_gamma(a, x, v.lower, v.log);
  case BETA:
    return swi_incomplete_beta(a, b, sw_ifelse(is_y, sw_add(x, 1), x),
                               sw_ifelse(is_y, sw_negate(x), sw_sub(1, x)), v.lower, v.log);
  case INVERSE_GAMMA: return swi_inverse_gamma(a, x, v.lower, v.log);
  case INVERSE_BETA: return swi_inverse_beta_logit(a, b, x, v.lower, v.log);
  case BESSEL_I: return sw_bessel_i(x, a, v.lower);
  default: return sw_bessel_k(x, a, v.lower);
  }
}

static sw_value of_list(sw_value in, void *v) {
  return evaluate(*(variant *)v, sw_at(in, A), sw_at(in, B), sw_at(in, X));
}

/* The table */

typedef struct {
  variant v;
  int count;
  const row *rows[ROWS];
  sw_value at[OPERANDS], along[OPERANDS];
} lines;

static void find_lines(lines *l) {
  for (const row *r = table; r < table + ROWS; r++)
    if (r->f == l->v.f && r->lower == l->v.lower && r->log == l->v.log) l->rows[l->count++] = r;
  assert_true(l->count > 0);
  double at[ROWS], along[ROWS];
  for (int k = 0; k < OPERANDS; k++) {
    for (int i = 0; i < l->count; i++) at[i] = l->rows[i]->at[k], along[i] = l->rows[i]->along[k];
    l->at[k] = make_vector(SW_F64, l->count, at);
    l->along[k] = make_vector(SW_F64, l->count, along);
  }
}

static sw_value along_lines(sw_value t, void *data) {
  const lines *l = data;
  sw_value in[OPERANDS];
  for (int k = 0; k < OPERANDS; k++) in[k] = sw_add(l->at[k], sw_mul(t, l->along[k]));
  return evaluate(l->v, in[A], in[B], in[X]);
}

static bool is_small_whole(double shape) {
  return shape >= 1 && shape <= 10 && shape == floor(shape);
}

/* Errors are relative, but for what is near a zero that the operands' last bits would move: a
 * derivative of x^a beyond a whole a, one of I in its order at 0, a logit at 0, or the curvature of
 * a quantile that is nearly its shape. Those are measured by the orders below. */
static double tolerance_of(const row *r, int order) {
  double below = 0;
  for (int k = 0; k < order; k++) below = fmax(below, fabs(r->expected[k]));
  double size = fabs(r->expected[order]) + DBL_MIN / DBL_EPSILON;
  if (r->f == INVERSE_BETA || r->f == INVERSE_GAMMA)
    size += order > 0 ? below : (r->f == INVERSE_BETA) + 1e-2 * fabs(r->expected[1]);
  else if (r->f == BESSEL_I || is_small_whole(r->at[A]) || is_small_whole(r->at[B]))
    size += 1e-2 * below;
  return size * (order == 0 ? 1e-12 : 1e-11);
}

static void check_lines(variant v, int highest_order) {
  sw_scope scope = sw_open();
  lines l = {.v = v};
  find_lines(&l);
  sw_fn f = sw_closure(along_lines, &l);
  for (int order = 0; order <= highest_order; order++) {
    double got[ROWS];
    assert_ok(sw_read(sw_call(sw_jit(f), SCALAR(SW_F64, 0)), got, sizeof *got * (size_t)l.count));
    for (int i = 0; i < l.count; i++) {
      const row *r = l.rows[i];
      if (!(fabs(got[i] - r->expected[order]) <= tolerance_of(r, order)))
        fail_msg("row %d, order %d: %.17g, not %.17g", (int)(r - table) + 1, order, got[i],
                 r->expected[order]);
    }
    f = sw_jacobian(f, SW_ALL, SW_FORWARD_MODE);
  }
  sw_close(scope);
}

/* A third derivative in all operands is a large graph, and the forms share most of it. */
static void values_and_three_derivatives_are_those_of_mpmath(void **state) {
  static const int highest_orders[FUNCTIONS][4] = {{3, 1, 1, 3}, {1, 1, 3, 1}, {1, 1, 2, 1},
                                                   {1, 0, 0, 1}, {1, 3},       {3, 1}};
  for (function f = GAMMA; f < FUNCTIONS; f++)
    for (int form = 0; form < (f < BESSEL_I ? 4 : 2); form++)
      check_lines((variant){f, form & 1, form & 2}, is_sweep() ? 3 : highest_orders[f][form]);
}

/* Extremes */

#define GRID(axis, ...) on_axis(VECTOR(SW_F64, __VA_ARGS__), axis)
enum { SIDE = 12 };

static sw_value on_axis(sw_value values, int axis) {
  return swi_broadcast(values, SW_INTS(SIDE, SIDE, SIDE), SW_INTS(axis));
}

static sw_value extreme_shapes(int axis) {
  return GRID(axis, 1e-100, 1e-30, 1e-8, 0.03, 0.999, 1, 7, 50, 1e4, 1e12, 1e40, 1e200);
}

static void assert_all(sw_value truths) { assert_values(sw_all(truths, SW_ALL, 0), 1); }

static void the_tails_add_up_to_one_at_any_shapes(void **state) {
  sw_value a = extreme_shapes(0), b = extreme_shapes(1);
  const sw_value x[] = {
      [GAMMA] = GRID(2, 0, 5e-324, 1e-300, 1e-8, 1, 3, 50, 1e4, 1e12, 1e40, DBL_MAX, INFINITY),
      [BETA] =
          GRID(2, 0, 5e-324, 1e-300, 1e-40, 1e-12, 0.01, 0.5, -0.3, -1e-4, -1e-40, -1e-300, 1)};
  for (function f = GAMMA; f <= BETA; f++) {
    sw_value tails[2];
    for (int lower = 0; lower < 2; lower++) {
      tails[lower] = evaluate((variant){f, lower, false}, a, b, x[f]);
      assert_all(sw_ge(tails[lower], 0));
      assert_same(sw_exp(evaluate((variant){f, lower, true}, a, b, x[f])), tails[lower], 1e-13);
    }
    assert_same(sw_add(tails[0], tails[1]), swi_full_like(a, 1), 1e-13);
  }
}

/* The tail must pass the target between two close neighbours of the quantile. */
static void quantiles_are_found_at_any_shapes_and_depths(void **state) {
  sw_value a = extreme_shapes(0), b = extreme_shapes(1);
  sw_value log_p =
      GRID(2, -1e300, -1e30, -1e9, -1e4, -700, -30, -3, -0.7, -0.1, -1e-9, -1e-40, -1e-300);
  for (int form = 0; form < 4; form++) {
    bool lower = form & 1, is_beta = form & 2;
    sw_value found = evaluate((variant){INVERSE_GAMMA + is_beta, lower, true}, a, b, log_p);
    assert_all(sw_eq(found, found));
    sw_value s = is_beta ? found : sw_log(found), passes = sw_gt(sw_abs(s), 700), sides[2];
    for (int k = 0; k < 2; k++) {
      sw_value near = sw_add(s, k == lower ? 1e-11 : -1e-11);
      sw_value x = is_beta ? sw_ifelse(sw_lt(near, 0), sw_plogis(near),
                                       sw_negate(sw_plogis(sw_negate(near))))
                           : sw_exp(near);
      sides[k] = sw_div(evaluate((variant){GAMMA + is_beta, lower, true}, a, b, x), log_p);
    }
    assert_all(sw_or(passes, sw_and(sw_ge(sides[0], 1 - 1e-12), sw_le(sides[1], 1 + 1e-12))));
  }
}

static void loops_end_on_any_operands(void **state) {
  sw_value wild[OPERANDS];
  for (int k = 0; k < OPERANDS; k++)
    wild[k] = GRID(k, NAN, -INFINITY, -1e300, -7.5, -1, 0, 5e-324, 0.5, 3, 1e17, DBL_MAX, INFINITY);
  for (function f = GAMMA; f < FUNCTIONS; f++) {
    sw_value y = evaluate((variant){f, true, false}, wild[A], wild[B], wild[X]);
    assert_all(sw_or(sw_is_nan(y), sw_not(sw_is_nan(wild[X]))));
  }
}

/* Back ends and transformations */

static sw_value total(sw_value in, void *v) { return TOTAL(of_list(in, v)); }

static sw_value with_gradient(sw_value in, void *v) {
  return SW_LIST(of_list(in, v), sw_call(sw_grad(sw_closure(total, v)), in));
}

/* The code for a short array is written out for each element, which is slow to compile. */
static sw_value repeated(sw_value x) { return swi_concatenate(4, (sw_value[]){x, x, x, x}, 0); }

/* The tests of the distributions take the incomplete functions to the other back ends. */
static void back_ends_and_vectorize_agree(void **state) {
  sw_value in = SW_LIST(VECTOR(SW_F64, 0.3, 2, 2, 80, 200), VECTOR(SW_F64, 4, 0.5, 3, 90, 3),
                        VECTOR(SW_F64, 0.2, 0.9, 0.3, 0.45, 0.97));
  in = SW_LIST(repeated(sw_at(in, A)), repeated(sw_at(in, B)), repeated(sw_at(in, X)));
  for (function f = GAMMA; f < FUNCTIONS; f++) {
    variant v = {f, true, false};
    sw_fn fn = sw_closure(f == GAMMA || is_sweep() ? with_gradient : of_list, &v);
    sw_value expected = run_on(SW_KERNELS, fn, in);
    assert_same(run_on(SW_AUTO, sw_vectorize(fn, sw_int(0), sw_int(0)), in), expected, 1e-12);
    if (is_sweep()) {
      assert_same(run_on(SW_NATIVE, fn, in), expected, 1e-12);
      assert_same(run_on(SW_PJRT, fn, in), expected, 1e-11);
    }
  }
}

/* Bessel functions */

static void bessel_functions_have_their_limits(void **state) {
  sw_value x = VECTOR(SW_F64, 0, 0, 0, 0, 0, INFINITY, -1, 1);
  sw_value nu = VECTOR(SW_F64, 0, 1, 50, -2, -0.5, 1, 1, INFINITY);
  assert_values(sw_bessel_i(x, nu, false), 1, 0, 0, 0, INFINITY, INFINITY, NAN, NAN);
  assert_values(sw_bessel_i(x, nu, true), 1, 0, 0, 0, INFINITY, 0, NAN, NAN);
  assert_values(sw_bessel_k(x, nu, true), INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, 0, NAN,
                NAN);
  /* -log(x / 2) less Euler's constant, and sqrt(pi / (2 x)) */
  assert_near(sw_bessel_k(DBL_MIN, 0, false), 1e-13, 708.51235004792252);
  assert_near(sw_mul(sw_bessel_k(1e300, 3, true), 1e150), 1e-13, 1.2533141373155003);
}

static sw_value sum_of_i(sw_value x, void *nu) {
  return TOTAL(sw_bessel_i(x, *(sw_value *)nu, false));
}

static void bessel_slopes_are_right_at_0_and_nan_below(void **state) {
  sw_value nu = VECTOR(SW_F64, 0, 1, 2, 1);
  assert_values(sw_call(sw_grad(sw_closure(sum_of_i, &nu)), VECTOR(SW_F64, 0, 0, 0, -1)), 0, 0.5, 0,
                NAN);
}

static void bessel_functions_promote_and_broadcast(void **state) {
  sw_value y = sw_bessel_k(VECTOR(SW_F32, 1, 2), 0.5, true);
  assert_type(y, "f32[2]");
  assert_near(y, 1e-7, 1.2533141373, 0.8862269255);
  assert_type(sw_bessel_i(VECTOR(SW_I32, 1, 2), SCALAR(SW_I32, 1), false), "f64[2]");
  assert_error(sw_bessel_i(VECTOR(SW_F64, 1, 2), VECTOR(SW_F64, 1, 2, 3), false), "bessel_i");
}

static sw_value bessel_of_pair(sw_value x, void *data) {
  return sw_bessel_i(sw_select(x, 0, 0), sw_select(x, 0, 1), true);
}

/* A negative order needs K as well. */
static void bessel_functions_run_everywhere(void **state) {
  assert_same_everywhere(FN(bessel_of_pair), VECTOR(SW_F64, 0.8, -1.3));
}

static void a_failed_allocation_is_an_error(void **state) {
  sw_value half = SCALAR(SW_F64, 0.5);
  assert_survives_failures(sw_closure(of_list, &(variant){INVERSE_GAMMA, true, false}),
                           SW_LIST(half, half, half));
}

/* The pieces that densities use by themselves */

static void saddle_point_pieces_keep_their_digits(void **state) {
  sw_value tiny = SCALAR(SW_F64, 1e-20);
  assert_near(sw_div(swi_lgamma1p(tiny), tiny), 1e-15, -0.57721566490153286);
  assert_near(sw_div(swi_log_binomial(tiny, SCALAR(SW_F64, 3)), tiny), 1e-14,
              1 + 1 / 2.0 + 1 / 3.0);
  assert_near(swi_stirling_error(VECTOR(SW_F64, 1, 10)), 1e-15, 0.081061466795327258,
              0.0083305634333628713);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(values_and_three_derivatives_are_those_of_mpmath),
      TEST(the_tails_add_up_to_one_at_any_shapes),
      TEST(quantiles_are_found_at_any_shapes_and_depths),
      TEST(loops_end_on_any_operands),
      TEST(back_ends_and_vectorize_agree),
      TEST(bessel_functions_have_their_limits),
      TEST(bessel_slopes_are_right_at_0_and_nan_below),
      TEST(bessel_functions_promote_and_broadcast),
      TEST(bessel_functions_run_everywhere),
      TEST(a_failed_allocation_is_an_error),
      TEST(saddle_point_pieces_keep_their_digits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
