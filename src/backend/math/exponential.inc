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

/* r */
MATH(Real, exp_reduced, (Real x, Real steps), {
  Real k = steps - ROUNDER;
  return FMA(k, -LOG_2_REST, FMA(k, -LOG_2_SHORT, x));
})

/* exp(r) - 1 */
MATH(Real, exp_rest, (Real x, Real steps), {
  Real r = FN(exp_reduced)(x, steps);
  return FMA(r * r, FN(exp_polynomial)(r), r);
})

/* 2^(k + more), if that is a normal number. */
MATH(Real, exp_scale, (Real steps, int more),
     { return FN(from_bits)((FN(bits)(steps) + (Bits)(more - BIAS)) << FRACTION_BITS); })

/* Two factors of 2^k, by which a result may overflow or become subnormal. */
MATH(Real, exp_first_factor, (Real steps),
     { return FN(from_bits)(FN(bits)(steps) >> 1 << FRACTION_BITS); })
MATH(Real, exp_second_factor, (Real steps),
     { return FN(from_bits)((FN(bits)(steps) - (FN(bits)(steps) >> 1)) << FRACTION_BITS); })

/* (1 + rest) 2^k */
MATH(Real, exp_scaled, (Real rest, Real steps), {
  Real first = FN(exp_first_factor)(steps);
  return FMA(rest, first, first) * FN(exp_second_factor)(steps);
})

MATH(Real, exp, (Real x), {
  Real a = FN(exp_limit)(x), steps = FN(exp_steps)(a);
  return FN(exp_scaled)(FN(exp_rest)(a, steps), steps);
})

/* exp(x + low), for a `low` near the rounding error of x, within 0.7 ulp. It needs a true FMA. */
MATH(Real, exp_of_sum, (Real x, Real low), {
  Real a = FN(exp_limit)(x), steps = FN(exp_steps)(a), k = steps - ROUNDER;
  Real r = FMA(k, -LOG_2, a);
  Real r_low = FMA(k, PICK(1.90465430e-9f, -2.3190468138462996e-17), a == x ? low : 0);
  Real head = 1 + r, p = FN(exp_polynomial)(r);
  Real error = FMA(r_low, FMA(r * r, p, head), 1 - head + r);
  return (head + FMA(r * r, p, error)) * FN(exp_first_factor)(steps) * FN(exp_second_factor)(steps);
})

/* It works on half of the result, since 2^k may be just too large. */
MATH(Real, expm1, (Real x), {
  Real raised = x < -40 ? -40 : x, a = raised > PICK(89, 710) ? PICK(89, 710) : raised;
  Real steps = FN(exp_steps)(a), half = FN(exp_scale)(steps, -1);
  Real y = 2 * FMA(half, FN(exp_rest)(a, steps), half - 0.5f);
  return FN(abs)(x) < 0x1p-60f ? x : y;
})

/* exp(|x|) / 2, also where exp(|x|) overflows. */
MATH(Real, half_exp, (Real x), {
  Real a = FN(exp_limit)(FN(abs)(x)), steps = FN(exp_steps)(a);
  return FN(exp_scaled)(FN(exp_rest)(a, steps), steps - 1);
})

/* Near 0, from t = expm1(|x|). */
MATH(Real, sinh, (Real x), {
  Real a = FN(exp_limit)(FN(abs)(x)), steps = FN(exp_steps)(a), scale = FN(exp_scale)(steps, 0);
  Real t = FMA(scale, FN(exp_rest)(a, steps), scale - 1);
  Real near = 0.5f * (t + t / (t + 1)), far = FN(half_exp)(x);
  return FN(copysign)(a < 20 ? near : far, x);
})

MATH(Real, cosh, (Real x), {
  Real half = FN(half_exp)(x);
  return half + 0.25f / half;
})

/* Pade's approximant: exp(r) is (even + odd) / (even - odd). It has half the terms of the
 * polynomial, and its division is free to a function that divides anyway. */
MATH(Real, exp_even, (Real r), {
  Real z = r * r;
  return FMA(z, PICK(0.2f, FMA(z, FMA(z, 1.0 / 332640, 1.0 / 396), 5.0 / 22)), 2);
})
MATH(Real, exp_odd, (Real r), {
  Real z = r * r;
  return FMA(r * z, PICK(1.0f / 60, FMA(z, 1.0 / 7920, 1.0 / 33)), r);
})

/* (exp(a) - 1) / (exp(a) + 1) at a = 2 |x|. As k grows, the result depends ever less on r, so one
 * part of log(2) is enough. */
MATH(Real, tanh, (Real x), {
  Real twice = 2 * FN(abs)(x), a = twice > 40 ? 40 : twice, steps = FN(exp_steps)(a);
  Real r = FMA(steps - ROUNDER, -LOG_2, a), even = FN(exp_even)(r), odd = FN(exp_odd)(r);
  Real growth = FN(exp_scale)(steps, -1) - 0.5f;
  return FN(with_sign)(FMA(growth, even + odd, odd) / FMA(growth, even + odd, even), x);
})

/* exp(x) / (exp(x) + 1), with both sides times 2^64, so that only the quotient may underflow. */
MATH(Real, plogis, (Real x), {
  Real raised = x < PICK(-105, -746) ? PICK(-105, -746) : x, a = raised > 40 ? 40 : raised;
  Real steps = FN(exp_steps)(a), r = FN(exp_reduced)(a, steps);
  Real even = FN(exp_even)(r), odd = FN(exp_odd)(r), top = (even + odd) * FN(exp_scale)(steps, 64);
  return top / FMA(even - odd, 0x1p64f, top);
})

#undef ROUNDER
