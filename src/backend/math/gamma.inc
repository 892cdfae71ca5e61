/* The logarithm of the gamma function, and its derivatives. f32 computes in f64. */

SWI_MATH(int, is_usual_lgamma_f64, (double x),
         { return SWI_FAST_FMA && (x >= 0x1p-1022) & (x < SWI_INFINITY); })

/* Below 3.25, the recurrence leads to 2 + t with t in [-0.75, 0.5], where the root is a factor of
 * its own. It needs the logarithm of this product, ... */
SWI_MATH(double, lgamma_product, (double x), {
  double below = swi_fma_f64(x, x < 0.25 ? x : 0, x), above = x < 2.5 ? 1 : x - 1;
  return x < 1.25 ? below : above;
})
SWI_MATH(double, near_lgamma, (double x, double logarithm), {
  double t = x - ((x < 0.25 ? 0.0 : 1.0) + (x < 1.25 ? 0.0 : 1.0) + (x < 2.5 ? 0.0 : 1.0));
  return swi_fma_f64(t, swi_lgamma_polynomial_f64(t), swi_with_sign_f64(logarithm, x - 1.25));
})

/* ... and Stirling's formula, which serves from there on, needs log(x) - 1. */
SWI_MATH(double, far_lgamma, (double x, double logarithm), {
  double inverse = 1 / x, series = swi_lgamma_tail_polynomial_f64(inverse * inverse);
  return swi_fma_f64(x - 0.5, logarithm, swi_fma_f64(inverse, series, 0.4189385332046727));
})

SWI_MATH(double, usual_lgamma_f64, (double x), {
  double product = swi_lgamma_product(x);
  double logarithm = swi_log_of_normal_f64(x < 3.25 ? product : x, x < 3.25 ? 0 : 1, 0);
  double near = swi_near_lgamma(x, logarithm), far = swi_far_lgamma(x, logarithm);
  return x < 3.25 ? near : far;
})

/* lgamma() would write the sign to a variable that all threads share. MinGW's overflows at
 * subnormal numbers. */
SWI_ROUTINE(double, lgamma_f64, (double x), {
  extern double(lgamma_r)(double, int *); /* the parentheses keep a macro of that name away */
  int sign;
  if (swi_abs_f64(x) < 0x1p-1022) return -swi_log_f64(swi_abs_f64(x));
  if (!swi_is_usual_lgamma_f64(x)) return lgamma_r(x, &sign);
  return x < 3.25 ? swi_near_lgamma(x, swi_log_of_normal_f64(swi_lgamma_product(x), 0, 0))
                  : swi_far_lgamma(x, swi_log_of_normal_f64(x, 1, 0));
})

/* pi cot(pi x), from the distance to the nearest whole number, which is exact. */
SWI_ROUTINE(double, pi_cot_pi, (double x), {
  const double pi = 3.141592653589793;
  double r = x - SWI_LIBC(rint)(x), a = SWI_LIBC(fabs)(r);
  double y = a > 0.25   ? pi * SWI_LIBC(tan)(pi * (0.5 - a))
             : a > 1e-9 ? pi / SWI_LIBC(tan)(pi * a)
                        : 1 / a;
  return SWI_LIBC(copysign)(y, r);
})

SWI_MATH(int, is_usual_digamma_f64, (double x), { return (x > 0) & (x < SWI_INFINITY); })

/* Below 3, a step of the recurrence leads to y in [1, 2], where the root is a factor of its own, so
 * that the error stays relative. */
SWI_MATH(double, near_digamma, (double x), {
  double up = x < 1 ? 1 : 0, down = x > 2 ? 1 : 0, y = x + (up - down);
  double from_root = y - 1.4616321449683622 - 9.549995429965697e-17;
  return swi_fma_f64(-up, 1 / x,
                     swi_fma_f64(from_root, swi_digamma_polynomial_f64(y - 1.5), down) / y);
})
SWI_MATH(double, far_digamma, (double x), {
  double inverse = 1 / x, w = inverse * inverse;
  return swi_log_of_normal_f64(x, 0, 0) -
         swi_fma_f64(w, swi_digamma_tail_polynomial_f64(w), 0.5 * inverse);
})

SWI_MATH(double, usual_digamma_f64, (double x), {
  double near = swi_near_digamma(x), far = swi_far_digamma(x);
  return x < 3 ? near : far;
})

/* Below 0, by reflection. NaN at the poles. */
SWI_ROUTINE(double, digamma_f64, (double x), {
  if (!(x < SWI_INFINITY)) return x;
  if (x <= 0 && x == SWI_LIBC(floor)(x)) return SWI_LIBC(nan)("");
  double a = x > 0 ? x : 1 - x, y = a < 3 ? swi_near_digamma(a) : swi_far_digamma(a);
  return x > 0 ? y : y - swi_pi_cot_pi(x);
})

SWI_ROUTINE(double, whole_power, (double x, double n), {
  if (n > 4) return SWI_LIBC(pow)(x, n);
  double power = x;
  for (int i = 1; i < n; i++) power *= x;
  return power;
})

/* (n - 1)! / x^n, by logarithms if a part of it is out of range. */
SWI_ROUTINE(double, polygamma_scale, (double x, double n), {
  double power = swi_whole_power(x, n), factorial = 1;
  if (n > 170 || power < 1e-307 || power > 1e308)
    return n == 1 ? 1 / x : SWI_LIBC(exp)(swi_lgamma_f64(n) - n * SWI_LIBC(log)(x));
  for (int i = 2; i < n; i++) factorial *= i;
  return factorial / power;
})

/* The sum of n! / (x + k)^(n + 1) over k = 0, 1, ..., for a positive x. The first terms are added,
 * smallest first, and the Euler-Maclaurin formula gives the rest; if n is large, that rest is
 * negligible after 60 terms. */
SWI_ROUTINE(double, polygamma_sum, (double x, double n), {
  static const double bernoulli[] = {1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                     5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                     43867.0 / 798, -174611.0 / 330};
  double needed = 9 + 1.5 * n - x, sum = 0;
  int terms = needed > 60 ? 60 : needed > 0 ? (int)needed + 1 : 0;
  double y = x + terms;
  if (y > n) {
    double w = 1 / (y * y);
    for (int k = 10; k > 0; k--)
      sum = (sum + bernoulli[k - 1]) * ((n + 2 * k - 2) * w) * (n + 2 * k - 1) /
            (2 * k * (2 * k - 1));
    sum = (1 + (0.5 * n / y + sum)) * (terms > 0 ? swi_whole_power(x / y, n) : 1);
  }
  for (int k = terms - 1; k >= 0; k--) sum += n / (x + k) * swi_whole_power(x / (x + k), n);
  return swi_polygamma_scale(x, n) * sum;
})

/* NaN unless the order is a whole number from 0. At a pole, infinity for an odd order and NaN for
 * an even one. Below 0, the sum over all whole k has period 1, and the terms left of x come off it.
 */
SWI_ROUTINE(double, psigamma_f64, (double x, double order), {
  if (order == 0) return swi_digamma_f64(x);
  if (!(order > 0 && order < 0x1p53 && order == SWI_LIBC(floor)(order) && x > -SWI_INFINITY))
    return SWI_LIBC(nan)("");
  double sign = (int64_t)order & 1 ? 1 : -1, below = SWI_LIBC(floor)(x);
  if (x > 0) return sign * swi_polygamma_sum(x, order);
  if (x == below) return sign > 0 ? SWI_INFINITY : SWI_LIBC(nan)("");
  double everywhere =
      sign * swi_polygamma_sum(x - below, order) + swi_polygamma_sum(below + 1 - x, order);
  return everywhere - swi_polygamma_sum(1 - x, order);
})

#define THROUGH_F64(result, name)                                                                  \
  SWI_MATH(result, name##_f32, (float x), { return (result)swi_##name##_f64(x); })
THROUGH_F64(int, is_usual_lgamma)
THROUGH_F64(float, usual_lgamma)
THROUGH_F64(float, lgamma)
THROUGH_F64(int, is_usual_digamma)
THROUGH_F64(float, usual_digamma)
THROUGH_F64(float, digamma)
#undef THROUGH_F64

SWI_MATH(float, psigamma_f32, (float x, float order), { return (float)swi_psigamma_f64(x, order); })
