/* The slopes of the elementary functions from the smallest argument to the largest, at both dtypes,
 * in both modes and on every back end. The references are textbook formulas in long double, whose
 * range leaves them nothing to overflow. */
#include <stdio.h>

#include "ops/numerics.h"
#include "support/derivatives.h"
#include "support/gamma.h"

typedef long double wide;

static const wide pi = 3.14159265358979323846264338327950288L;

static wide square(wide x) { return x * x; }
static wide gauss(wide x) { return 2 * expl(-x * x) / sqrtl(pi); }
static wide density(wide z) { return expl(-z * z / 2) / sqrtl(2 * pi); }
static wide lower_tail(wide z) { return erfcl(-z / sqrtl(2)) / 2; }

/* density / lower_tail, by Laplace's continued fraction where both would underflow. */
static wide hazard(wide z) {
  wide fraction = -z;
  for (int k = 20; k > 0; k--) fraction = -z + k / fraction;
  return z < -50 ? fraction : density(z) / lower_tail(z);
}

/* The z at or below 0 with this logarithm of its lower tail, by Newton's method. */
static wide quantile(wide log_p) {
  wide z = -sqrtl(-2 * log_p);
  for (int i = 0; i < 12; i++)
    z -= (-z * z / 2 - logl(sqrtl(2 * pi) * hazard(z)) - log_p) / hazard(z);
  return z;
}

/* 1 / density at the quantile that leaves `tail` on either side. */
static wide quantile_slope(wide tail) {
  return tail == 0 ? INFINITY : 1 / density(quantile(logl(tail)));
}

static wide log_quantile_slope(wide log_p) {
  if (log_p == -INFINITY) return 0;
  return log_p < -1 ? 1 / hazard(quantile(log_p))
                    : expl(log_p) * quantile_slope(fminl(expl(log_p), -expm1l(log_p)));
}

/* With exact zeros. */
static wide sine_of_turns(wide x) {
  x = remainderl(x, 2);
  return sinl(pi * (fabsl(x) > 0.5 ? copysignl(1, x) - x : x));
}
static wide cosine_of_turns(wide x) { return sine_of_turns(0.5 - fabsl(remainderl(x, 2))); }

/* The function's name, itself, where it is tried, its slope, and how far that may be off. STEEP
 * slopes are exponentials of something rounded, so their error grows with their logarithm. One that
 * CROSSES zero by cancelling has an absolute error there. A LONG one comes of many steps. */
#define FUNCTIONS(X)                                                                               \
  X(sqrt, sw_sqrt(x), true, x == 0 ? INFINITY : 0.5 / sqrtl(x), PLAIN)                             \
  X(rsqrt, sw_rsqrt(x), x > -INFINITY, -0.5 * powl(x, -1.5), PLAIN)                                \
  X(cbrt, sw_cbrt(x), true, 1 / (3 * square(cbrtl(x))), STEEP)                                     \
  X(exp, sw_exp(x), true, expl(x), PLAIN)                                                          \
  X(expm1, sw_expm1(x), true, expl(x), PLAIN)                                                      \
  X(log, sw_log(x), true, x < 0 ? NAN : 1 / fabsl(x), PLAIN)                                       \
  X(log10, sw_log10(x), true, x < 0 ? NAN : 1 / (fabsl(x) * logl(10)), PLAIN)                      \
  X(log2, sw_log2(x), true, x < 0 ? NAN : 1 / (fabsl(x) * logl(2)), PLAIN)                         \
  X(log1p, sw_log1p(x), true, x < -1 ? NAN : 1 / (1 + x), PLAIN)                                   \
  X(sin, sw_sin(x), true, cosl(x), PLAIN)                                                          \
  X(cos, sw_cos(x), true, -sinl(x), PLAIN)                                                         \
  X(tan, sw_tan(x), true, 1 / square(cosl(x)), PLAIN)                                              \
  X(sinpi, sw_sinpi(x), isfinite(x), pi *cosine_of_turns(x), PLAIN)                                \
  X(cospi, sw_cospi(x), isfinite(x), -pi *sine_of_turns(x), PLAIN)                                 \
  X(tanpi, sw_tanpi(x), true, cosine_of_turns(x) ? pi / square(cosine_of_turns(x)) : NAN, PLAIN)   \
  X(asin, sw_asin(x), true, 1 / sqrtl((1 - x) * (1 + x)), PLAIN)                                   \
  X(acos, sw_acos(x), true, -1 / sqrtl((1 - x) * (1 + x)), PLAIN)                                  \
  X(atan, sw_atan(x), true, 1 / (1 + x * x), PLAIN)                                                \
  X(sinh, sw_sinh(x), true, coshl(x), STEEP)                                                       \
  X(cosh, sw_cosh(x), true, sinhl(x), STEEP)                                                       \
  X(tanh, sw_tanh(x), true, 1 / square(coshl(x)), PLAIN)                                           \
  X(asinh, sw_asinh(x), true, 1 / sqrtl(1 + x * x), PLAIN)                                         \
  X(acosh, sw_acosh(x), true, x < 1 ? NAN : 1 / sqrtl((x - 1) * (x + 1)), PLAIN)                   \
  X(atanh, sw_atanh(x), true, fabsl(x) > 1 ? NAN : 1 / ((1 - x) * (1 + x)), PLAIN)                 \
  X(plogis, sw_plogis(x), true, 0.25 / square(coshl(x / 2)), PLAIN)                                \
  X(log1pexp, sw_log1pexp(x), true, 1 / (1 + expl(-x)), PLAIN)                                     \
  X(erf, sw_erf(x), true, gauss(x), STEEP)                                                         \
  X(erfc, sw_erfc(x), true, -gauss(x), STEEP)                                                      \
  X(erf_inv, sw_erf_inv(x), true, quantile_slope((1 - fabsl(x)) / 2) / sqrtl(8), STEEP)            \
  X(lgamma, sw_lgamma(x), x > 0 && x < INFINITY, psigammal(x, 0), CROSSES)                         \
  X(digamma, sw_digamma(x), x > 0, psigammal(x, 1), STEEP)                                         \
  X(trigamma, sw_psigamma(x, 1), x > 0, psigammal(x, 2), STEEP)                                    \
  X(gamma, sw_gamma(x), x > 0 && x < INFINITY, tgammal(x) * psigammal(x, 0), STEEP | CROSSES)      \
  X(dnorm, sw_dnorm(x, 0, 1, false), true, isinf(x) ? 0 : -x *density(x), STEEP)                   \
  X(log_dnorm, sw_dnorm(x, 0, 1, true), true, -x, PLAIN)                                           \
  X(pnorm, sw_pnorm(x, 0, 1, true, false), true, density(x), STEEP)                                \
  X(log_pnorm, sw_pnorm(x, 0, 1, true, true), true, hazard(x), STEEP | LONG)                       \
  X(qnorm, sw_qnorm(x, 0, 1, true, false), true, quantile_slope(fminl(x, 1 - x)), STEEP | LONG)    \
  X(log_qnorm, sw_qnorm(x, 0, 1, true, true), true, log_quantile_slope(x), STEEP | LONG)

/* The same for two operands, with the slopes in each. */
#define PAIRS(X)                                                                                   \
  X(div, sw_div(x, y), y != 0 && isfinite(x), 1 / y, -x / (y * y))                                 \
  X(atan2, sw_atan2(x, y), isfinite(x) && isfinite(y), y / (x * x + y * y), -x / (x * x + y * y))  \
  X(pow, sw_pow(x, y), x > 0 && isfinite(x) && isfinite(y), y * powl(x, y) / x,                    \
    powl(x, y) * logl(x))

enum { PLAIN = 0, STEEP = 1, CROSSES = 2, LONG = 4 };

typedef struct {
  const char *name;
  sw_callback apply;
  bool (*is_tried)(wide x, wide y);
  wide (*slope)(wide x, wide y, int operand);
  unsigned errors;
} function;

#define DEFINE(name, expression, tried, in_x, in_y)                                                \
  static sw_value apply_##name(sw_value operands, void *data) {                                    \
    sw_value x = sw_at(operands, 0), y = sw_at(operands, 1);                                       \
    return (void)y, expression;                                                                    \
  }                                                                                                \
  static bool tries_##name(wide x, wide y) { return tried; }                                       \
  static wide slope_##name(wide x, wide y, int operand) { return operand == 0 ? (in_x) : (in_y); }
#define DEFINE_UNARY(name, expression, tried, slope, errors)                                       \
  DEFINE(name, expression, tried, slope, 0)
FUNCTIONS(DEFINE_UNARY)
PAIRS(DEFINE)

#define ROW(name, expression, tried, slope, errors)                                                \
  {#name, apply_##name, tries_##name, slope_##name, errors},
#define PAIR_ROW(name, ...) ROW(name, , , , PLAIN)
static const function functions[] = {FUNCTIONS(ROW)}, pairs[] = {PAIRS(PAIR_ROW)};

enum { MOST_POINTS = 1 << 14 };

typedef struct {
  const function *functions;
  int n_functions, n_operands, count;
  sw_dtype dtype;
  double x[MOST_POINTS], y[MOST_POINTS];
} trial;

static wide rounded(sw_dtype dtype, wide x) { return dtype == SW_F32 ? (float)x : (double)x; }

static void add_both_signs(trial *t, wide x) {
  t->x[t->count++] = (double)rounded(t->dtype, x);
  t->x[t->count++] = (double)rounded(t->dtype, -x);
}

/* The ends of the dtype's range, and `steps` magnitudes spread between them. */
static void add_magnitudes(trial *t, int steps) {
  wide least = swi_least_normal(t->dtype), tiny = least * swi_epsilon(t->dtype);
  const wide ends[] = {0,   tiny, 3 * tiny, least / 1024, least / 7, least,   0.03,
                       0.5, 1,    2.5,      1 / least,    3 / least, INFINITY};
  for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) add_both_signs(t, ends[i]);
  for (int i = 1; i < steps; i++) add_both_signs(t, powl(least, 1 - 2 * (i + 0.1L) / steps));
}

/* Per function: the slopes in each operand, in reverse and then in forward mode. */
static sw_value all_slopes(sw_value operands, void *data) {
  const trial *t = data;
  sw_value ones = sw_ones_like(sw_at(operands, 0)), none = sw_null();
  sw_value slopes[sizeof functions / sizeof *functions];
  for (int i = 0; i < t->n_functions; i++) {
    sw_fn f = FN(t->functions[i].apply), along = sw_pushforward(f, operands);
    slopes[i] =
        SW_LIST(sw_call(sw_pullback(f, operands), ones),
                SW_LIST(sw_call(along, SW_LIST(ones, none)), sw_call(along, SW_LIST(none, ones))));
  }
  return sw_list(t->n_functions, slopes, NULL);
}

/* A slope that is near the ends of the normal range may be lost past them. The margin is wide below
 * if subnormal numbers are flushed to 0, and above if there are many steps that could overflow. */
static bool is_accurate(double got, wide exact, sw_dtype dtype, unsigned errors, bool flushes) {
  wide least = swi_least_normal(dtype), size = fabsl(exact);
  if (isnan(exact)) return isnan(got);
  if (isinf(exact)) return got == exact;
  if (errors & LONG && !isfinite(got)) return size * least * 1024 > 1;
  if (isinf(got)) return size * least > 1 && (got > 0) == (exact > 0);
  if (errors & CROSSES) size = fmaxl(size, 1);
  if (errors & STEEP && size > 0) size *= 1 + fabsl(logl(size)) / 2;
  return fabsl(got - exact) <=
         (errors & LONG ? 128 : 16) * swi_epsilon(dtype) * size + (flushes ? 1024 : 1) * least;
}

static bool is_subnormal(sw_dtype dtype, double x) {
  return x != 0 && fabs(x) < swi_least_normal(dtype);
}

/* Reports the first slope of a function that is wrong, by each way of running it. */
static int count_failures(const trial *t, int index, const sw_value *results) {
  static double got[MOST_POINTS];
  static wide exact[MOST_POINTS];
  const function *f = &t->functions[index];
  int failures = 0;
  for (int operand = 0; operand < t->n_operands; operand++) {
    for (int i = 0; i < t->count; i++)
      if (f->is_tried(t->x[i], t->y[i])) exact[i] = f->slope(t->x[i], t->y[i], operand);
    for (EACH_BACKEND(backend, SW_AUTO))
      for (int mode = 0; mode < 2; mode++) {
        sw_value slopes = sw_at(sw_at(sw_at(results[backend], index), mode), operand);
        assert_ok(sw_read_as(slopes, SW_F64, got, (size_t)t->count * sizeof *got));
        for (int i = 0; i < t->count; i++) {
          bool flushed = backend == SW_PJRT &&
                         (is_subnormal(t->dtype, t->x[i]) || is_subnormal(t->dtype, t->y[i]));
          if (flushed || !f->is_tried(t->x[i], t->y[i])) continue;
          if (is_accurate(got[i], exact[i], t->dtype, f->errors, backend == SW_PJRT)) continue;
          (void)fprintf(stderr,
                        "%s in operand %d at %s (%.17g, %.17g), mode %d on %s: %.17g, not %.17Lg\n",
                        f->name, operand, sw_dtype_name(t->dtype), t->x[i], t->y[i], mode,
                        sw_backend_name(backend), got[i], exact[i]);
          failures++;
          break;
        }
      }
  }
  return failures;
}

static int run(trial *t) {
  sw_value operands =
      SW_LIST(make_vector(t->dtype, t->count, t->x), make_vector(t->dtype, t->count, t->y));
  sw_value results[SW_NATIVE + 1];
  for (EACH_BACKEND(backend, SW_AUTO))
    results[backend] = run_on(backend, sw_closure(all_slopes, t), operands);
  int failures = 0;
  for (int i = 0; i < t->n_functions; i++) failures += count_failures(t, i, results);
  return failures;
}

static void slopes_of_one_operand(void **state) {
  static trial t;
  int failures = 0;
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    t = (trial){.functions = functions,
                .n_functions = sizeof functions / sizeof *functions,
                .n_operands = 1,
                .dtype = dtype};
    add_magnitudes(&t, 150);
    for (wide x = 0.01; x < 800; x *= 1.07) add_both_signs(&t, x);
    for (wide gap = 0.3; gap > swi_epsilon(dtype); gap /= 3) {
      add_both_signs(&t, 1 - gap);
      add_both_signs(&t, 1 + gap);
    }
    failures += run(&t);
  }
  assert_int_equal(failures, 0);
}

static void slopes_of_two_operands(void **state) {
  static trial line, t;
  int failures = 0;
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    line = (trial){.dtype = dtype};
    add_magnitudes(&line, 30);
    t = (trial){.functions = pairs,
                .n_functions = sizeof pairs / sizeof *pairs,
                .n_operands = 2,
                .dtype = dtype};
    for (; t.count < line.count * line.count; t.count++) {
      t.x[t.count] = line.x[t.count / line.count];
      t.y[t.count] = line.x[t.count % line.count];
    }
    failures += run(&t);
  }
  assert_int_equal(failures, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(slopes_of_one_operand), TEST(slopes_of_two_operands)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
