/* The logarithm of the gamma function, and its derivatives. f32 computes in f64. */

/* lgamma() would write the sign to a variable that all threads share. */
SWI_ROUTINE(double, lgamma_f64, (double x), {
  extern double(lgamma_r)(double, int *); /* the parentheses keep a macro of that name away */
  int sign;
  return lgamma_r(x, &sign);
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

/* From 10 on, the asymptotic series. Below, the recurrence leads to [1, 2], where the root is a
 * factor of its own, so that the error stays relative. NaN at the poles. */
SWI_ROUTINE(double, digamma_f64, (double x), {
  double sum = 0;
  if (x <= 0) {
    if (x == SWI_LIBC(floor)(x)) return SWI_LIBC(nan)("");
    sum = -swi_pi_cot_pi(x);
    x = 1 - x;
  }
  if (x >= 10) {
    double inverse = 1 / x, w = inverse * inverse;
    double series = swi_horner_f64(w, 0, -3617.0 / 8160, 1.0 / 12, -691.0 / 32760, 1.0 / 132);
    series = swi_horner_f64(w, series, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12);
    return sum + (swi_log_f64(x) - inverse * (0.5 + inverse * series));
  }
  if (x < 1) {
    sum -= 1 / x;
    x += 1;
  }
  while (x > 2) {
    x -= 1;
    sum += 1 / x;
  }
  return sum +
         (x - 1.4616321449683622 - 9.549995429965697e-17) * swi_digamma_polynomial_f64(x - 1.5) / x;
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

SWI_MATH(float, lgamma_f32, (float x), { return (float)swi_lgamma_f64(x); })
SWI_MATH(float, digamma_f32, (float x), { return (float)swi_digamma_f64(x); })
SWI_MATH(float, psigamma_f32, (float x, float order), { return (float)swi_psigamma_f64(x, order); })
