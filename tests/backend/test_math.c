/* The accuracy of the scalar functions with and without an FMA, against libm in long double.
 * test_loops.c shows that the other ways to run them give the same bits. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/kernels/loops.h"
#include "backend/math/source.h"
#include "support/gamma.h"
#include "support/scrambled.h"

/* Per range: odd, so that a loop has elements after its last vector. */
enum { SAMPLES = 3001, SWEEP = HAS_SPEED ? SAMPLES : 601 };

typedef long double wide;

static double uniform(double low, double high) {
  double upper = (double)draw(1 << 26), lower = (double)draw(1 << 27);
  return low + (high - low) * (upper * 0x1p-26 + lower * 0x1p-53);
}

/* Of either sign and any magnitude, subnormal ones included. */
static double any_float(sw_dtype dtype) {
  double exponent = dtype == SW_F32 ? uniform(-149, 128) : uniform(-1074, 1024);
  return copysign(ldexp(uniform(1, 2), (int)floor(exponent)), uniform(-1, 1));
}

static double rounded(sw_dtype dtype, wide x) { return dtype == SW_F32 ? (float)x : (double)x; }

/* Infinite if a NaN, an infinity or the sign of a zero is wrong. */
static double ulps(sw_dtype dtype, double actual, wide exact) {
  double nearest = rounded(dtype, exact);
  if (isnan(nearest) || isnan(actual)) return isnan(nearest) && isnan(actual) ? 0 : INFINITY;
  if (isinf(nearest) || exact == 0)
    return actual == nearest && !signbit(actual) == !signbit(nearest) ? 0 : INFINITY;
  int digits = dtype == SW_F32 ? FLT_MANT_DIG : DBL_MANT_DIG,
      least = dtype == SW_F32 ? FLT_MIN_EXP : DBL_MIN_EXP;
  int exponent = ilogbl(exact) + 1;
  return (double)ldexpl(fabsl(actual - exact), digits - (exponent > least ? exponent : least));
}

typedef struct {
  swi_prim prim;
  wide (*unary)(wide);
  double low, high; /* where it is most worth sampling */
  wide (*binary)(wide, wide);
} function;

static void check_loop(const swi_loop_table *table, const function *f, sw_dtype dtype, int count,
                       const double *x, const double *y, double limit) {
  static double a[SAMPLES], b[SAMPLES], raw[SAMPLES], out[SAMPLES];
  table->convert[SW_F64][dtype](count, a, x, NULL, NULL);
  table->convert[SW_F64][dtype](count, b, y, NULL, NULL);
  table->of[f->prim][dtype](count, raw, a, b, NULL);
  table->convert[dtype][SW_F64](count, out, raw, NULL, NULL);
  for (int i = 0; i < count; i++) {
    double u = rounded(dtype, x[i]), v = rounded(dtype, y[i]);
    wide exact = f->unary ? f->unary(u) : f->binary(u, v);
    double error = ulps(dtype, out[i], exact);
    if (error > limit)
      fail_msg("%s at %s of %a (and %a) is %a, not %La: %.2f ulp", swi_prims[f->prim].name,
               sw_dtype_name(dtype), u, v, out[i], exact, error);
  }
}

static void check(const function *f, sw_dtype dtype, int count, const double *x, const double *y,
                  double limit) {
  check_loop(swi_loops(), f, dtype, count, x, y, limit);
  if (HAS_EXACT_LIBM && swi_best_isa() != SWI_BASELINE)
    check_loop(swi_loops_of(SWI_BASELINE), f, dtype, count, x, y, limit);
}

static wide rsqrtl(wide x) { return 1 / sqrtl(x); }
static wide plogisl(wide x) { return 1 / (1 + expl(-x)); }

/* By Newton's method on the logarithm of erfc, or near 0 on erf. */
static wide erf_invl(wide x) {
  wide a = fabsl(x), y = a < 0.5 ? a : sqrtl(-log1pl(-a * a));
  if (a == 1) return x * INFINITY;
  for (int i = 0; i < 7; i++)
    y += (a < 0.5 ? a - erfl(y) : logl(erfcl(y) / (1 - a)) * erfcl(y)) * expl(y * y) *
         sqrtl(atanl(1));
  return copysignl(y, x);
}

static const function functions[] = {
    {SWI_SQRT, sqrtl, 0, 4, NULL},         {SWI_RSQRT, rsqrtl, 0, 4, NULL},
    {SWI_CBRT, cbrtl, -9, 9, NULL},        {SWI_EXP, expl, -750, 750, NULL},
    {SWI_EXPM1, expm1l, -50, 750, NULL},   {SWI_LOG, logl, 0, 4, NULL},
    {SWI_LOG1P, log1pl, -1, 4, NULL},      {SWI_SIN, sinl, -1e6, 1e6, NULL},
    {SWI_COS, cosl, -1e6, 1e6, NULL},      {SWI_TAN, tanl, -1e6, 1e6, NULL},
    {SWI_ASIN, asinl, -1, 1, NULL},        {SWI_ACOS, acosl, -1, 1, NULL},
    {SWI_ATAN, atanl, -9, 9, NULL},        {SWI_SINH, sinhl, -715, 715, NULL},
    {SWI_COSH, coshl, -715, 715, NULL},    {SWI_TANH, tanhl, -25, 25, NULL},
    {SWI_ASINH, asinhl, -9, 9, NULL},      {SWI_ACOSH, acoshl, 1, 1.1, NULL},
    {SWI_ATANH, atanhl, -1, 1, NULL},      {SWI_PLOGIS, plogisl, -750, 50, NULL},
    {SWI_ERF, erfl, -7, 7, NULL},          {SWI_ERFC, erfcl, -7, 29, NULL},
    {SWI_ERF_INV, erf_invl, -1, 1, NULL},  {SWI_FLOOR, floorl, -9, 9, NULL},
    {SWI_CEILING, ceill, -9, 9, NULL},     {SWI_ROUND_EVEN, rintl, -9, 9, NULL},
    {SWI_ROUND_AWAY, roundl, -9, 9, NULL}, {SWI_POW, NULL, 0, 30, powl},
    {SWI_ATAN2, NULL, -9, 9, atan2l},      {SWI_REMAINDER, NULL, -9, 9, fmodl},
};
enum { N_FUNCTIONS = sizeof functions / sizeof *functions };

static const function *function_for(swi_prim prim) {
  const function *f = functions;
  while (f->prim != prim) f++;
  return f;
}

static double sample(const function *f, sw_dtype dtype, int range) {
  switch (range) {
  case 0: return uniform(f->low, f->high);
  case 1: return uniform(f->low, f->high) / 7;
  case 2: return uniform(-2, 2);
  case 3: return copysign(1 + copysign(exp2(uniform(-53, 0)), uniform(-1, 1)), uniform(-1, 1));
  case 4: return exp2(uniform(-70, 70));
  default: return any_float(dtype);
  }
}

static void functions_are_within_four_ulp(void **state) {
  (void)state;
  static double x[SAMPLES], y[SAMPLES];
  for (const function *f = functions; f < functions + N_FUNCTIONS; f++)
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
      for (int range = 0; range < 6; range++) {
        for (int i = 0; i < SWEEP; i++) {
          x[i] = sample(f, dtype, range);
          y[i] = sample(f, dtype, i % 6);
        }
        check(f, dtype, SWEEP, x, y, 4);
      }
}

static void special_values_are_right(void **state) {
  (void)state;
  static const double magnitudes[] = {
      0,          0x1p-1074,  DBL_MIN, 0x1p-149, FLT_MIN, 0.49999999999999994,
      0.5,        1,          1.5,     2,        2.5,     3,
      88.7,       89.4,       103.9,   709.78,   710.47,  745.1,
      0x1p23 + 1, 0x1p52 + 1, 0x1p53,  FLT_MAX,  DBL_MAX, INFINITY,
      NAN};
  enum { COUNT = 2 * sizeof magnitudes / sizeof *magnitudes };
  static double x[COUNT * COUNT], y[COUNT * COUNT];
  for (int i = 0; i < COUNT * COUNT; i++) {
    x[i] = copysign(magnitudes[i % COUNT / 2], i % 2 ? -1 : 1);
    y[i] = x[i / COUNT];
  }
  for (const function *f = functions; f < functions + N_FUNCTIONS; f++)
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
      check(f, dtype, f->unary ? COUNT : COUNT * COUNT, x, y, 4);
}

static void circular_functions_are_right_near_their_zeros(void **state) {
  (void)state;
  static double x[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    x[i] = (double)(floorl(exp2l(uniform(0, i % 2 ? 16 : 50))) * acosl(0));
  for (swi_prim prim = SWI_SIN; prim <= SWI_TAN; prim++)
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
      check(function_for(prim), dtype, SAMPLES, x, x, 4);

  /* The double and the float that lie closest to a multiple of pi / 2. Without an FMA the loops
   * call libm, and glibc's tangent is 14 ulp off at the first. */
  const double hardest[] = {6381956970095103 * 0x1p797, 16367173 * 0x1p72};
  for (swi_prim prim = SWI_SIN; prim <= SWI_TAN; prim++)
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
      check_loop(swi_loops(), function_for(prim), dtype, 2, hardest, hardest,
                 swi_isa_has_fma() ? 4 : 16);
}

static void powers_are_accurate_up_to_overflow(void **state) {
  (void)state;
  static double x[SAMPLES], y[SAMPLES];
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    for (int i = 0; i < SAMPLES; i++) {
      x[i] = uniform(0.5, 2);
      y[i] = uniform(-1, 1) * (dtype == SW_F32 ? 100 : 740) / log(x[i]);
    }
    check(function_for(SWI_POW), dtype, SAMPLES, x, y, 4);
  }
}

static void whole_powers_and_roots_are_exact(void **state) {
  (void)state;
  static double base[SAMPLES], exponent[SAMPLES], squares[SAMPLES], cubes[SAMPLES], halves[SAMPLES];
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    int count = 0;
    for (int b = 2; b <= 250; b++)
      for (int e = 1; pow(b, e) <= (dtype == SW_F32 ? 0x1p24 : 0x1p53); e++, count++) {
        base[count] = count % 2 ? b : -b;
        exponent[count] = e;
        squares[count] = b * b;
        cubes[count] = b * b * b;
        halves[count] = e / 2.0;
      }
    check(function_for(SWI_POW), dtype, count, base, exponent, 0.01);
    check(function_for(SWI_POW), dtype, count, squares, halves, 0.01);
    check(function_for(SWI_CBRT), dtype, count, cubes, cubes, 0.01);
  }
}

static void the_gamma_family_is_accurate_into_the_tails(void **state) {
  (void)state;
  enum { COUNT = SAMPLES / 40 };
  static double x[COUNT], orders[COUNT];
  const function log_gamma = {.prim = SWI_LGAMMA, .unary = lgammal},
                 derivative = {.prim = SWI_PSIGAMMA, .binary = psigammal};
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
    for (int order = 0; order <= 40; order = 3 * order / 2 + 1) {
      for (int i = 0; i < COUNT; i++) {
        x[i] = i % 3 == 0   ? uniform(1.6, 12)
               : i % 3 == 1 ? uniform(0, 1.3)
                            : exp2(uniform(-20, 20));
        orders[i] = order;
      }
      check(&log_gamma, dtype, COUNT, x, x, 4);
      check(&derivative, dtype, COUNT, x, orders, 8 + order);
      for (int i = 0; i < COUNT; i++) x[i] = -floor(uniform(0, 9)) - uniform(0.01, 0.25);
      check(&derivative, dtype, COUNT, x, orders, 8 + order);
    }
}

/* Counts, and the ends of the ranges that have formulas of their own. */
static void lgamma_and_digamma_are_accurate_on_positive_numbers(void **state) {
  (void)state;
  static double x[SAMPLES], zeros[SAMPLES];
  const function log_gamma = {.prim = SWI_LGAMMA, .unary = lgammal},
                 digamma = {.prim = SWI_DIGAMMA, .binary = psigammal};
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    for (int i = 0; i < SAMPLES; i++)
      x[i] = i < 200 ? (i + 1) / 4.0 : i % 8 ? uniform(0, 5) : fabs(any_float(dtype));
    check(&log_gamma, dtype, SAMPLES, x, x, 4);
    for (int i = 0; i < SAMPLES; i++)
      x[i] += fabs(x[i] - 1.46) < 0.1; /* where the reference fails */
    check(&digamma, dtype, 400, x, zeros, 8);
  }
}

static void bounded_functions_reach_their_bounds_and_stay_within(void **state) {
  (void)state;
  static double x[SAMPLES], out[SAMPLES];
  static float narrow[SAMPLES];
  const swi_prim prims[] = {SWI_TANH, SWI_PLOGIS, SWI_ERF};
  for (int i = 0; i < SAMPLES; i++) x[i] = 3 + i / 64.0;
  for (int k = 0; k < 3; k++) {
    for (int i = 0; i < SAMPLES; i++) narrow[i] = (float)x[i];
    swi_loops()->of[prims[k]][SW_F64](SAMPLES, out, x, NULL, NULL);
    swi_loops()->of[prims[k]][SW_F32](SAMPLES, narrow, narrow, NULL, NULL);
    for (int i = 0; i < SAMPLES; i++) assert_true(out[i] <= 1 && narrow[i] <= 1);
    assert_true(out[SAMPLES - 1] == 1 && narrow[SAMPLES - 1] == 1);
  }
}

static double psigamma(double x, double order) {
  double y;
  swi_loops()->of[SWI_PSIGAMMA][SW_F64](1, &y, &x, &order, NULL);
  return y;
}

/* The values are mpmath's. */
static void polygamma_is_right_at_roots_poles_and_extremes(void **state) {
  (void)state;
  assert_true(ulps(SW_F64, psigamma(1.4616321449683622, 0), -9.2412655217294275e-17L) < 4);
  assert_true(ulps(SW_F64, psigamma(1e300, 1), 1 / (wide)1e300) < 4);
  assert_true(ulps(SW_F64, psigamma(1e-300, 0), -1 / (wide)1e-300) < 4);
  assert_true(ulps(SW_F64, psigamma(-1e-300, 0), 1 / (wide)1e-300) < 4);
  assert_true(ulps(SW_F64, psigamma(-1e9 - 0.5, 1), 9.8696044000893586188L) < 8);
  assert_true(fabs(psigamma(100, 200) / (double)psigammal(100, 200) - 1) < 1e-12);
  assert_true(psigamma(INFINITY, 0) == INFINITY && psigamma(INFINITY, 1) == 0 &&
              psigamma(INFINITY, 2) == 0);
  assert_true(psigamma(1e-200, 1) == INFINITY && psigamma(1e-200, 2) == -INFINITY);
  assert_true(psigamma(0, 1) == INFINITY && psigamma(-3, 3) == INFINITY);
  const double undefined[][2] = {{0, 0},         {-2, 0},  {-2, 2},      {-INFINITY, 0},
                                 {-INFINITY, 1}, {NAN, 0}, {NAN, 1},     {1, -1},
                                 {1, 0.5},       {1, NAN}, {1, INFINITY}};
  for (size_t i = 0; i < sizeof undefined / sizeof *undefined; i++)
    assert_true(isnan(psigamma(undefined[i][0], undefined[i][1])));
}

/* The known answers that its authors publish with Random123. */
static void threefry_gives_the_published_answers(void **state) {
  (void)state;
  const uint64_t keys[] = {0, UINT64_MAX, 0x0370734413198A2E},
                 counters[] = {0, UINT64_MAX, 0x85A308D3243F6A88};
  const uint64_t expected[] = {0x99BA4EFE6B200159, 0xBB002BE71CB996FC, 0x483DF7A0C4923A9C};
  uint64_t out[3];
  swi_loops()->of[SWI_THREEFRY][SW_U64](3, out, keys, counters, NULL);
  assert_memory_equal(out, expected, sizeof out);
}

static void the_text_defines_what_is_called_and_no_more(void **state) {
  (void)state;
  swi_text text = {0};
  swi_math_define(&text, "y = swi_sinh_f32(swi_convert_i8_f32(x)) + swi_sinh_f64_of_mine(z);");
  const char *polynomial = strstr(text.data, "float swi_exp_polynomial_f32(float x) {\n");
  const char *sinh = strstr(text.data, "float swi_sinh_f32(float x) {\n");
  assert_true(polynomial && sinh && polynomial < sinh);
  assert_non_null(strstr(text.data, swi_math_function(SWI_CONVERT, SW_I8, SW_F32).text));
  assert_null(strstr(text.data, "_f64"));
  assert_null(strstr(text.data, "swi_log"));
  swi_math_define(&text, "swi_pow_f64 swi_sin_f32");
  assert_null(strstr(text.data, "FMA("));
  swi_text_free(&text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(functions_are_within_four_ulp),
      TEST(special_values_are_right),
      TEST(circular_functions_are_right_near_their_zeros),
      TEST(powers_are_accurate_up_to_overflow),
      TEST(whole_powers_and_roots_are_exact),
      TEST(the_gamma_family_is_accurate_into_the_tails),
      TEST(lgamma_and_digamma_are_accurate_on_positive_numbers),
      TEST(bounded_functions_reach_their_bounds_and_stay_within),
      TEST(polygamma_is_right_at_roots_poles_and_extremes),
      TEST(threefry_gives_the_published_answers),
      TEST(the_text_defines_what_is_called_and_no_more),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
