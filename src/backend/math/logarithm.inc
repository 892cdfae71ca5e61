/* The logarithm, and the functions that are built on it.
 *
 * All write x as 2^e (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Then log(1 + f) is
 * 2 atanh(s) at s = f / (2 + f). */

#define ROOT_HALF PICK(0x3F3504F3U, 0x3FE6A09E667F3BCDU)

/* e + BIAS, for a positive normal x. */
MATH(Bits, log_exponent, (Real x),
     { return (FN(bits)(x) + (FN(bits)(1) - ROOT_HALF)) >> FRACTION_BITS; })

MATH(Real, log_fraction, (Real x, Bits exponent),
     { return FN(from_bits)(FN(bits)(x) + FN(bits)(1) - (exponent << FRACTION_BITS)) - 1; })

/* e, by a way that vectorises where conversions from 64-bit integers do not. */
MATH(Real, log_whole, (Bits exponent), {
  Real base = PICK(0x1p23f, 0x1p52);
  return FN(from_bits)(FN(bits)(base) | exponent) - (base + BIAS);
})

MATH(Real, log_of_parts, (Real e, Real f), {
  Real s = f / (2 + f), z = s * s;
  Real fraction = FMA(s, FMA(z, FN(log_polynomial)(z), -f), f);
  return FMA(e, LOG_2_SHORT, FMA(e, LOG_2_REST, fraction));
})

/* The logarithm of x, given what it is if x is positive and finite. */
MATH(Real, log_or_special, (Real x, Real y), {
  Real finite = x < INFINITE ? y : x, outside = x == 0 ? -INFINITE : NOT_A_NUMBER;
  return x <= 0 ? outside : finite;
})

/* The number of doublings that make x normal, and x after them. */
MATH(Real, log_lift, (Real x), { return x < PICK(0x1p-126f, 0x1p-1022) ? 64 : 0; })
MATH(Real, log_lifted, (Real x), { return x < PICK(0x1p-126f, 0x1p-1022) ? x * 0x1p64f : x; })

MATH(Real, log, (Real x), {
  Real normal = FN(log_lifted)(x);
  Bits exponent = FN(log_exponent)(normal);
  Real e = FN(log_whole)(exponent) - FN(log_lift)(x);
  return FN(log_or_special)(x, FN(log_of_parts)(e, FN(log_fraction)(normal, exponent)));
})

/* log(x + low), for a `low` near the rounding error of an x that is not subnormal. */
MATH(Real, log_of_sum, (Real x, Real low), {
  Bits exponent = FN(log_exponent)(x);
  Real scale = 0.5f * FN(from_bits)((2 * BIAS + 1 - exponent) << FRACTION_BITS);
  Real f = FMA(low, scale, FN(log_fraction)(x, exponent));
  return FN(log_or_special)(x, FN(log_of_parts)(FN(log_whole)(exponent), f));
})

MATH(Real, log1p, (Real x), {
  Real sum = 1 + x, y = FN(log_of_sum)(sum, x - (sum - 1));
  return x == 0 ? x : y;
})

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
