/* Circular functions and their inverses. */

#define HALF_PI PICK(1.57079637f, 1.5707963267948966)
#define HALF_PI_LOW PICK((-4.37113883e-8f), 6.123233995736766e-17)

/* Without an FMA no angle is usual, and libm takes them all. */
MATH(int, is_usual_angle, (Real x), { return SWI_FAST_FMA && FN(abs)(x) < PICK(0x1p17f, 0x1p40); })

/* Writes a usual |x| as q pi / 2 + r, with q whole and |r| at most about pi / 4, by Cody and
 * Waite's reduction. Returns r, and stores a number whose two lowest bits are those of q. */
MATH(Real, usual_angle, (Real x, Bits *quarters), {
  Real a = FN(abs)(x), rounder = PICK(0x1.8p23f, 0x1.8p52);
  Real steps = FMA(a, PICK(0.636619772f, 0.6366197723675814), rounder), q = steps - rounder;
  *quarters = FN(bits)(steps);
  Real r = FMA(q, -HALF_PI_LOW, FMA(q, -HALF_PI, a));
  return FMA(q, PICK(1.71512451e-15f, 1.4973849048591698e-33), r);
})

/* The same for any other |x|. */
#if FRACTION_BITS == 52
/* This is Payne and Hanek's reduction. A large |x| is a multiple of 2^(32 row), so those bits of
 * 2 / pi that give only whole turns can be left out. Each product with a part of the others is two
 * exact terms, whose quarter turns are summed as q + f + low. */
SWI_ROUTINE(double, unusual_angle_f64, (double x, uint64_t *quarters), {
  *quarters = 0;
  if (!swi_is_finite_f64(x)) return x * 0;
  uint64_t bits = swi_bits_f64(swi_abs_f64(x)), exponent = bits >> 52;
  uint64_t row = exponent > 1075 ? (exponent - 1075) / 32 : 0;
  double y = swi_from_bits_f64(bits - (row << 57)), f = 0, low = 0;
  for (uint64_t i = 0; i < 8; i++) {
    double part = swi_two_over_pi(row, i / 2), term = i % 2 ? FMA(y, part, -(y * part)) : y * part;
    term -= 4 * SWI_LIBC(rint)(0.25 * term);
    double sum = f + term, added = sum - f, q = SWI_LIBC(rint)(sum);
    low += (f - (sum - added)) + (term - added);
    f = sum - q + low;
    low -= f - (sum - q);
    *quarters += (uint64_t)(q + 4);
  }
  return FMA(f, HALF_PI, FMA(f, HALF_PI_LOW, low * HALF_PI));
})
#else
SWI_ROUTINE(float, unusual_angle_f32, (float x, uint32_t *quarters), {
  uint64_t q;
  double r = swi_is_usual_angle_f64(x) ? swi_usual_angle_f64(x, &q) : swi_unusual_angle_f64(x, &q);
  *quarters = (uint32_t)q;
  return (float)r;
})
#endif

/* sin(r + quarters pi / 2). Choices on bits do not become branches. */
MATH(Real, turned_sine, (Real r, Bits quarters), {
  Real z = r * r;
  Bits sine = FN(bits)(FMA(r * z, FN(sin_polynomial)(z), r));
  Bits cosine = FN(bits)(FMA(z, FN(cos_polynomial)(z), 1)), odd = 0 - (quarters & 1);
  Real y = FN(from_bits)((cosine & odd) | (sine & ~odd));
  return FN(with_sign)(y, FN(from_bits)(quarters << PICK(30, 62)));
})

/* Defines a function and its shortcut, from its `value` at x in terms of r and q. */
#define CIRCULAR(name, value)                                                                      \
  MATH(Real, usual_##name, (Real x), {                                                             \
    Bits q;                                                                                        \
    Real r = FN(usual_angle)(x, &q);                                                               \
    return value;                                                                                  \
  })                                                                                               \
  MATH(Real, name, (Real x), {                                                                     \
    if (!SWI_FAST_FMA) return LIBM(name)(x);                                                       \
    Bits q;                                                                                        \
    Real r =                                                                                       \
        SWI_LIKELY(FN(is_usual_angle)(x)) ? FN(usual_angle)(x, &q) : FN(unusual_angle)(x, &q);     \
    return value;                                                                                  \
  })

CIRCULAR(sin, FN(with_sign)(FN(turned_sine)(r, q), x))
CIRCULAR(cos, FN(turned_sine)(r, q + 1))
CIRCULAR(tan, FN(with_sign)(FN(turned_sine)(r, q) / FN(turned_sine)(r, q + 1), x))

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

#undef CIRCULAR
#undef HALF_PI
#undef HALF_PI_LOW
