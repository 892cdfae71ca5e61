/* The gamma and error functions' families. */

SWI_MATH(float, erf_f32, (float x), { return __builtin_erff(x); })
SWI_MATH(double, erf_f64, (double x), { return __builtin_erf(x); })
SWI_MATH(float, erfc_f32, (float x), { return __builtin_erfcf(x); })
SWI_MATH(double, erfc_f64, (double x), { return __builtin_erfc(x); })
SWI_MATH(float, lgamma_f32, (float x), { return __builtin_lgammaf(x); })
SWI_MATH(double, lgamma_f64, (double x), { return __builtin_lgamma(x); })

/* pi cot(pi x), from the distance to the nearest integer, which is exact. */
SWI_ROUTINE(double, pi_cot_pi, (double x), {
  const double pi = 3.141592653589793;
  double r = x - __builtin_rint(x), a = __builtin_fabs(r);
  double cot = a > 0.25 ? __builtin_tan(pi * (0.5 - a)) : 1 / __builtin_tan(pi * a);
  return __builtin_copysign(pi * cot, r);
})

SWI_ROUTINE(double, digamma_f64, (double x), {
  double sum = 0;
  if (x <= 0) {
    if (x == __builtin_floor(x)) return __builtin_nan("");
    sum = -swi_pi_cot_pi(x);
    x = 1 - x;
  }
  for (; x < 16; x += 1) sum -= 1 / x;
  double w = 1 / (x * x);
  return sum + __builtin_log(x) - 0.5 / x -
         w * (1. / 12 - w * (1. / 120 - w * (1. / 252 - w * (1. / 240 - w / 132))));
})
SWI_MATH(float, digamma_f32, (float x), { return (float)swi_digamma_f64(x); })

SWI_ROUTINE(double, psigamma_f64, (double x, double n), {
  if (n == 0) return swi_digamma_f64(x);
  if (!(n > 0 && n <= 100 && n == __builtin_floor(n) && x > -1e6)) return __builtin_nan("");
  double sum = 0;
  for (; x < 60 + 4 * n; x += 1) sum += __builtin_pow(x, -n - 1);
  double w = 1 / (x * x), a = (n + 1) * w, b = a * (n + 2) * (n + 3) * w,
         c = b * (n + 4) * (n + 5) * w;
  sum += __builtin_pow(x, -n) * (1 / n + 0.5 / x + a / 12 - b / 720 + c / 30240);
  return ((int)n & 1 ? sum : -sum) * __builtin_tgamma(n + 1);
})
SWI_MATH(float, psigamma_f32, (float x, float n), { return (float)swi_psigamma_f64(x, n); })

SWI_ROUTINE(double, erf_inv_f64, (double x), {
  double a = __builtin_fabs(x), y = __builtin_sqrt(-__builtin_log1p(-a * a)) * 0.9;
  if (a == 1) return x * __builtin_inf();
  for (int i = 0; i < 40; i++)
    y += (a < 0.5 ? a - __builtin_erf(y) : __builtin_erfc(y) - (1 - a)) * 0.886226925452758 *
         __builtin_exp(y * y);
  return __builtin_copysign(y, x);
})
SWI_MATH(float, erf_inv_f32, (float x), { return (float)swi_erf_inv_f64(x); })
