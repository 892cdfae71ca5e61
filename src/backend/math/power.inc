/* Powers and cube roots. A power that can be represented comes out exact. */

#if FRACTION_BITS == 52
/* a^y as exp(y log(a)), for a that is not negative. The exponential magnifies the error of the
 * logarithm up to 700 times, so each term of that is a sum of two doubles. */
SWI_MATH(double, pow_magnitude_f64, (double a, double y), {
  double normal = swi_log_lifted_f64(a);
  double e = swi_log_whole_f64(normal, swi_log_lift_f64(a)),
         f = swi_log_significand_f64(normal) - 1;

  double d = 2 + f, inverse = 1 / d, s = f * inverse;
  double s_low = FMA(-s, 2 - d + f, FMA(-s, d, f)) * inverse;
  double z = s * s, cube = z * s, cube_low = FMA(FMA(s, s, -z), s, FMA(z, s, -cube));
  double third = cube * (2.0 / 3);
  double low = FMA(cube, 3.700743415417188e-17, FMA(cube, 2.0 / 3, -third));
  low = FMA(2 * s_low, FMA(z, z, z) + 1, FMA(cube_low, 2.0 / 3, low));
  low = FMA(cube * z, swi_pow_polynomial_f64(z), FMA(e, LOG_2_REST, low));

  double fraction = 2 * s + third, whole = e * LOG_2_SHORT, sum = whole + fraction;
  low += (2 * s - fraction + third) + (whole - sum + fraction);
  double head = sum + low, product = y * swi_log_or_special_f64(a, head);
  return swi_exp_of_sum_f64(product, FMA(y, sum - head + low, FMA(y, head, -product)));
})
#else
/* Only the logarithm needs f64, in which no float is subnormal. */
SWI_MATH(float, pow_magnitude_f32, (float a, float y), {
  double logarithm = swi_log_of_normal_f64(a, 0, 0), product = y * logarithm;
  float head = (float)product, if_special = y * swi_log_or_special_f32(a, 1);
  float x = ((a > 0) & (a < INFINITE)) ? head : if_special;
  return swi_exp_of_sum_f32(x, (float)(product - head));
})
#endif

/* The last two choices leave a compiler nothing else to do if it knows y to be 1 or 2. */
MATH(Real, pow, (Real x, Real y), {
  if (!SWI_FAST_FMA) return LIBM(pow)(x, y);
  Real a = FN(abs)(x), p = FN(pow_magnitude)(a, y);
  p = ((a == 1) & (FN(abs)(y) == INFINITE)) ? 1 : p;
  Real if_whole = FN(round_even)(0.5f * y) != 0.5f * y ? FN(copysign)(p, x) : p;
  Real if_not = ((x < 0) & (a < INFINITE)) ? NOT_A_NUMBER : p;
  p = FN(round_even)(y) == y ? if_whole : if_not;
  p = ((x == 1) | (y == 0)) ? 1 : p;
  p = y == 1 ? x : p;
  return y == 2 ? x * x : p;
})

/* One step of Newton's method mends libm's root, which can be several ulp off. */
MATH(Real, cbrt, (Real x), {
  double root = SWI_LIBC(cbrt)(x);
  return (Real)(x != 0 && FN(is_finite)(x) ? root + (x / (root * root) - root) / 3 : root);
})
