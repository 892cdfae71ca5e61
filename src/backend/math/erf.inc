/* The error function, its complement and its inverse. */

/* erfc(|x|), as exp(-x^2) times a function that varies slowly. */
MATH(Real, erfc_tail, (Real x), {
  Real a = FN(abs)(x) > PICK(11, 28) ? PICK(11, 28) : FN(abs)(x), square = a * a;
  Real p = FN(erfc_polynomial)(FMA(2, a / (a + 4), -1));
  Real d = FMA(2, a, 1), inverse = 1 / d, q = FMA(p, inverse, inverse);
  Real correction = (FMA(-2 * q, a, 1 - q) + p) * inverse;
  Real e = FN(exp_of_sum)(-square, FMA(-a, a, square));
  return FMA(e, q, e * correction);
})

/* From 1 on, erfc(|x|) is needed only to an absolute error, and its eighth root is so smooth that
 * a polynomial gives that. */
MATH(Real, erf, (Real x), {
  if (!SWI_FAST_FMA) return LIBM(erf)(x);
  Real a = FN(abs)(x) > PICK(4, 6) ? PICK(4, 6) : FN(abs)(x);
  Real root = FN(erf_tail_polynomial)(a - 1), square = root * root, fourth = square * square;
  Real near = FMA(a, FN(erf_polynomial)(a * a), a), far = FMA(-fourth, fourth, 1);
  return FN(with_sign)(a < 1 ? near : far, x);
})

MATH(Real, erfc, (Real x), {
  if (!SWI_FAST_FMA) return LIBM(erfc)(x);
  Real tail = FN(erfc_tail)(x), far = x < 0 ? 2 - tail : tail;
  Real near = FMA(-x, FN(erf_polynomial)(x * x), 1 - x);
  return FN(abs)(x) < 0.5f ? near : far;
})

/* The inverse stays close to v = sqrt(-log(1 - x^2)), so a polynomial need only correct that. */
MATH(Real, erf_inv, (Real x), {
  Real a = FN(abs)(x), rest = a < 0.75f ? FMA(-a, a, 1) : (1 - a) * (1 + a);
  Real low = a < 0.75f ? FMA(-a, a, 1 - rest) : 0;
  Real w = -FN(log_of_sum)(rest, low), root = FN(sqrt)(w), v = a < 0x1p-30f ? a : root;
  Real near = FN(erf_inv_polynomial)(w - 2), far = FN(erf_inv_tail_polynomial)((v - 4) / (v + 4));
  Real y = FMA(v, w < 4 ? near : far, v);
  return FN(copysign)(a == 1 ? INFINITE : y, x);
})
