/* The exponential, and the functions that are built on it.
 *
 * All write x as k log(2) + r, with k whole and |r| <= log(2) / 2. Adding ROUNDER to a number
 * rounds it to a whole one, which then lies in the low bits of the sum, with twice the exponent's
 * bias. */

#define ROUNDER PICK((0x1.8p23f + 254), (0x1.8p52 + 2046))

/* Past these limits, exp(x) is 0 or infinite. NaN gets through. */
MATH(Real, exp_limit, (Real x),
     { return FN(abs)(x) > PICK(105, 746) ? FN(copysign)(PICK(105, 746), x) : x; })

/* k + ROUNDER */
MATH(Real, exp_steps, (Real x), { return FMA(x, PICK(1.44269504f, 1.4426950408889634), ROUNDER); })

/* exp(r) - 1 */
MATH(Real, exp_rest, (Real x, Real steps), {
  Real k = steps - ROUNDER;
  Real r = FMA(k, -LOG_2_SHORT, x);
  r = FMA(k, -LOG_2_REST, r);
  return FMA(r * r, FN(exp_polynomial)(r), r);
})

/* 2^k, if that is a normal number. */
MATH(Real, exp_scale, (Real steps),
     { return FN(from_bits)((FN(bits)(steps) - BIAS) << FRACTION_BITS); })

/* x 2^k, by two factors, so that it may overflow or be subnormal. */
MATH(Real, exp_scaled, (Real x, Real steps), {
  Bits half = FN(bits)(steps) >> 1;
  return x * FN(from_bits)(half << FRACTION_BITS) *
         FN(from_bits)((FN(bits)(steps) - half) << FRACTION_BITS);
})

MATH(Real, exp, (Real x), {
  Real a = FN(exp_limit)(x), steps = FN(exp_steps)(a);
  return FN(exp_scaled)(1 + FN(exp_rest)(a, steps), steps);
})

/* exp(x + low), for a `low` near the rounding error of x, within 0.7 ulp. It needs a true FMA. */
MATH(Real, exp_of_sum, (Real x, Real low), {
  Real a = FN(exp_limit)(x), steps = FN(exp_steps)(a), k = steps - ROUNDER;
  Real r = FMA(k, -LOG_2, a);
  Real r_low = FMA(k, PICK(1.90465430e-9f, -2.3190468138462996e-17), a == x ? low : 0);
  Real head = 1 + r, p = FN(exp_polynomial)(r);
  Real error = FMA(r_low, FMA(r * r, p, head), 1 - head + r);
  return FN(exp_scaled)(head + FMA(r * r, p, error), steps);
})

/* It works on half of the result, since 2^k may be just too large. */
MATH(Real, expm1, (Real x), {
  Real raised = x < -40 ? -40 : x, a = raised > PICK(89, 710) ? PICK(89, 710) : raised;
  Real steps = FN(exp_steps)(a), half = FN(exp_scale)(steps - 1);
  Real y = 2 * FMA(half, FN(exp_rest)(a, steps), half - 0.5f);
  return FN(abs)(x) < 0x1p-60f ? x : y;
})

/* exp(|x|) / 2, also where exp(|x|) overflows. */
MATH(Real, half_exp, (Real x), {
  Real a = FN(exp_limit)(FN(abs)(x)), steps = FN(exp_steps)(a);
  return FN(exp_scaled)(1 + FN(exp_rest)(a, steps), steps - 1);
})

/* expm1(a) for a that is not negative, or for `high` if that is less. */
MATH(Real, expm1_below, (Real a, Real high), {
  Real x = a > high ? high : a, steps = FN(exp_steps)(x), scale = FN(exp_scale)(steps);
  return FMA(scale, FN(exp_rest)(x, steps), scale - 1);
})

MATH(Real, sinh, (Real x), {
  Real t = FN(expm1_below)(FN(abs)(x), 20), far = FN(half_exp)(x);
  Real near = 0.5f * (t + t / (t + 1));
  return FN(copysign)(FN(abs)(x) > 20 ? far : near, x);
})

MATH(Real, cosh, (Real x), {
  Real half = FN(half_exp)(x);
  return half + 0.25f / half;
})

MATH(Real, tanh, (Real x), {
  Real t = FN(expm1_below)(2 * FN(abs)(x), 40);
  return FN(copysign)(t / (t + 2), x);
})

MATH(Real, plogis, (Real x), {
  Real e = FN(exp)(-FN(abs)(x));
  return (x < 0 ? e : 1) / (1 + e);
})

#undef ROUNDER
