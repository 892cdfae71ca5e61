/* The logarithm, and the functions that are built on it.
 *
 * All write x as 2^e (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Then log(1 + f) is
 * 2 atanh(s) at s = f / (2 + f). */

#define ROOT_HALF PICK(0x3F3504F3U, 0x3FE6A09E667F3BCDU)

/* e + BIAS, for a positive normal x. */
MATH(Bits, log_exponent, (Real x),
     { return (FN(bits)(x) + (FN(bits)(1) - ROOT_HALF)) >> FRACTION_BITS; })

/* 1 + f */
MATH(Real, log_significand, (Real x), {
  Bits low = ((Bits)1 << FRACTION_BITS) - 1;
  return FN(from_bits)(((FN(bits)(x) + (FN(bits)(1) - ROOT_HALF)) & low) + ROOT_HALF);
})

/* e less `lift`, by a way that vectorises where conversions from 64-bit integers do not. */
MATH(Real, log_whole, (Real x, Real lift), {
  Real base = PICK(0x1p23f, 0x1p52);
  return FN(from_bits)(FN(bits)(base) | FN(log_exponent)(x)) - (base + BIAS + lift);
})

/* log(1 + f) + e LOG_2_REST, given s. */
MATH(Real, log_rest, (Real e, Real f, Real s), {
  Real z = s * s;
  return FMA(e, LOG_2_REST, FMA(s, FMA(z, FN(log_polynomial)(z), -f), f));
})

/* log(x) - less - lift log(2), for a positive normal x and whole numbers `less` and `lift`. */
MATH(Real, log_of_normal, (Real x, Real less, Real lift), {
  Real e = FN(log_whole)(x, lift), m = FN(log_significand)(x);
  return FMA(e, LOG_2_SHORT, -less) + FN(log_rest)(e, m - 1, (m - 1) / (m + 1));
})

/* The logarithm of x, given what it is if x is positive and finite. */
MATH(Real, log_or_special, (Real x, Real y), {
  Real finite = x < INFINITE ? y : x, outside = x == 0 ? -INFINITE : NOT_A_NUMBER;
  return x <= 0 ? outside : finite;
})

/* The number of doublings that make x normal, and x after them. */
MATH(Real, log_lift, (Real x), { return x < PICK(0x1p-126f, 0x1p-1022) ? 64 : 0; })
MATH(Real, log_lifted, (Real x), { return x < PICK(0x1p-126f, 0x1p-1022) ? x * 0x1p64f : x; })

MATH(Real, log, (Real x),
     { return FN(log_or_special)(x, FN(log_of_normal)(FN(log_lifted)(x), 0, FN(log_lift)(x))); })

/* log(a + b), for a sum that is not subnormal. f takes one rounding as b 2^-e + (a 2^-e - 1), if
 * the last part is exact or negligible. It is computed four times as large, since 2^-e may be
 * subnormal. */
MATH(Real, log_of_sum, (Real a, Real b), {
  Real sum = a + b, e = FN(log_whole)(sum, 0);
  Real scale = FN(from_bits)((2 * BIAS + 2 - FN(log_exponent)(sum)) << FRACTION_BITS);
  Real four_f = FMA(b, scale, a * scale - 4);
  Real y = FMA(e, LOG_2_SHORT, FN(log_rest)(e, 0.25f * four_f, four_f / (8 + four_f)));
  return FN(log_or_special)(sum, y);
})

MATH(Real, log1p, (Real x), { return FN(copysign)(FN(log_of_sum)(1, x), x); })

/* Far from 0 these two are log(2 x), which spares a square that could overflow. */
MATH(Real, asinh, (Real x), {
  Real a = FN(abs)(x), near = a + a * a / (1 + FN(sqrt)(FMA(a, a, 1)));
  Real y = FN(log1p)(a > 0x1p60f ? a : near) + (a > 0x1p60f ? LOG_2 : 0);
  return FN(copysign)(y, x);
})

MATH(Real, acosh, (Real x), {
  Real t = x - 1, near = t + FN(sqrt)(FMA(t, t, 2 * t));
  Real y = FN(log1p)(x > 0x1p60f ? x : near) + (x > 0x1p60f ? LOG_2 : 0);
  return x < 1 ? NOT_A_NUMBER : y;
})

MATH(Real, atanh, (Real x), {
  Real a = FN(abs)(x);
  return FN(copysign)(0.5f * FN(log1p)(2 * (a / (1 - a))), x);
})

#undef ROOT_HALF
