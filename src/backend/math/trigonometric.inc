/* Circular functions and their inverses. */

#define HALF_PI PICK(1.57079637f, 1.5707963267948966)
#define HALF_PI_LOW PICK(-4.37113900e-8f, 6.123233995736766e-17)

#if FRACTION_BITS == 52
/* Writes a finite a >= 0 as (q + f + low) quarter turns, with q whole and |f| <= 1/2. Returns f,
 * and stores a number whose two lowest bits are those of q.
 *
 * This is Payne and Hanek's reduction without its branches. A large a is a multiple of 2^(32 row),
 * so the bits of 2 / pi that give only whole turns can be left out. Where a sum nearly cancels, the
 * FMA makes it exact. */
SWI_MATH(double, quarter_turns, (double a, double *low, double *quarters), {
  uint64_t excess = (swi_bits_f64(a) >> 52) - 1075, row = (excess & ((excess >> 63) - 1)) >> 5;
  double y = swi_from_bits_f64(swi_bits_f64(a) - (row << 57));
  double t0 = swi_two_over_pi(row, 0), t1 = swi_two_over_pi(row, 1);
  double q0 = SWI_LIBC(rint)(y * t0), f0 = FMA(y, t0, -q0);
  double q1 = SWI_LIBC(rint)(FMA(y, t1, f0)), f1 = FMA(y, t1, f0 - q1);
  *quarters = FMA(-4, SWI_LIBC(rint)(0.25 * q0), q0) + (q1 + 0x1.8p52);
  double f2 = FMA(y, swi_two_over_pi(row, 2), f1), f = FMA(y, swi_two_over_pi(row, 3), f2);
  /* The last roundings can be recovered unless the sum has cancelled. */
  double lost = FMA(y, t1, f0 - q1 - f);
  *low = swi_abs_f64(f) > a * 0x1p-40 ? lost : 0;
  return f;
})
#endif

/* The sine and cosine of what is left of |x| after whole quarter turns, and the number of those. */
MATH(Bits, sine_and_cosine, (Real x, Real *sine, Real *cosine), {
  double rest, quarters, turns = swi_quarter_turns(FN(abs)(x), &rest, &quarters);
  Real f = (Real)turns, low = PICK((float)(turns - f), rest), z = f * f;
  Real slope = FMA(-2, z, HALF_PI); /* roughly, which is enough for `low` */
  *sine = FMA(f, HALF_PI, FMA(f, FMA(z, FN(sin_polynomial)(z), HALF_PI_LOW), low * slope));
  *cosine = FMA(z, FN(cos_polynomial)(z), 1);
  return (Bits)swi_bits_f64(quarters);
})

MATH(Real, turned_sine, (Real x, Bits extra_quarters), {
  Real sine, cosine;
  Bits quarters = FN(sine_and_cosine)(x, &sine, &cosine) + extra_quarters;
  Bits odd = 0 - (quarters & 1), sign = quarters >> 1 << PICK(31, 63);
  Real y = FN(from_bits)(((FN(bits)(cosine) & odd) | (FN(bits)(sine) & ~odd)) ^ sign);
  return FN(blend)(FN(abs)(x) < INFINITE, y, NOT_A_NUMBER);
})

MATH(Real, sin, (Real x), {
  if (!SWI_FAST_FMA) return LIBM(sin)(x);
  Real y = FN(turned_sine)(x, 0) * FN(copysign)(1, x);
  return FN(blend)(FN(abs)(x) < 0x1p-30f, x, y);
})

MATH(Real, cos, (Real x), { return SWI_FAST_FMA ? FN(turned_sine)(x, 1) : LIBM(cos)(x); })

MATH(Real, tan, (Real x), {
  if (!SWI_FAST_FMA) return LIBM(tan)(x);
  Real sine, cosine;
  Bits odd = 0 - (FN(sine_and_cosine)(x, &sine, &cosine) & 1);
  Bits swap = (FN(bits)(sine) ^ FN(bits)(cosine)) & odd;
  Bits sign = (odd ^ FN(bits)(x)) & FN(bits)(-0.0f);
  Real y = FN(from_bits)(FN(bits)(sine) ^ swap ^ sign) / FN(from_bits)(FN(bits)(cosine) ^ swap);
  y = FN(blend)(FN(abs)(x) < INFINITE, y, NOT_A_NUMBER);
  return FN(blend)(FN(abs)(x) < 0x1p-30f, x, y);
})

/* asin(|x|) up to 1/2. Beyond, asin(sqrt((1 - |x|) / 2)), which is half of acos(|x|). */
MATH(Real, small_arcsine, (Real x), {
  Real a = FN(abs)(x), z = a > 0.5f ? 0.5f - 0.5f * a : a * a;
  Real root = FN(sqrt)(z), s = a > 0.5f ? root : a;
  return FMA(s * z, FN(asin_polynomial)(z), s);
})

MATH(Real, asin, (Real x), {
  Real angle = FN(small_arcsine)(x), far = HALF_PI + FMA(-2, angle, HALF_PI_LOW);
  return FN(copysign)(FN(abs)(x) > 0.5f ? far : angle, x);
})

MATH(Real, acos, (Real x), {
  Real angle = FN(small_arcsine)(x), near = HALF_PI + (HALF_PI_LOW - FN(copysign)(angle, x));
  Real far = 2 * (x > 0 ? angle : HALF_PI + (HALF_PI_LOW - angle));
  return FN(abs)(x) > 0.5f ? far : near;
})

/* The angle is measured from the nearest multiple of pi / 4. */
MATH(Real, atan2, (Real y, Real x), {
  Real a = FN(abs)(y), b = FN(abs)(x), small = a < b ? a : b, large = a < b ? b : a;
  Real shrink = large > 1 ? 0.5f : 1, p = shrink * small, q = shrink * large;
  Real middle = small * PICK(2.41421356f, 2.414213562373095) > large ? 0.5f : 0;
  Real t = (middle > 0 ? p - q : small) / (middle > 0 ? p + q : large);
  t = a == b ? 0 : t;
  middle = ((a == b) & (a > 0)) ? 0.5f : middle;

  Real angle = FMA(t * t * t, FN(atan_polynomial)(t * t), t), side = FN(copysign)(1, x);
  Real from_vertical = a > b ? -middle : middle - 1, direction = a > b ? -side : side;
  Real quarters = FMA(side, from_vertical, 1);
  Real result = FMA(quarters, HALF_PI, FMA(quarters, HALF_PI_LOW, direction * angle));
  return FN(copysign)(result, y);
})

MATH(Real, atan, (Real x), { return FN(atan2)(x, 1); })

#undef HALF_PI
#undef HALF_PI_LOW
