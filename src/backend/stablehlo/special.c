/* Lowering the special functions that XLA has, but gets wrong somewhere. Its lgamma and digamma
 * have no correct digit near their roots, its erf_inv loses six near 1, and its polygamma is wrong
 * for negative arguments and overflows early. As in the kernels, the gamma family computes in f64.
 * Its logarithms are right, but slow on the CPU. */
#include <math.h>

#include "backend/math/scalar.h"
#include "backend/stablehlo/rules.h"

typedef swi_hlo_value value;

static value constant(swi_hlo *hlo, value like, double number) {
  return swi_hlo_splat(hlo, like, swi_scalar_of(number, like.dtype));
}

static value unary(swi_hlo *hlo, const char *op, value x) {
  return swi_hlo_op(hlo, x, "stablehlo.$s $v : $r", op, x);
}
static value xlas_own(swi_hlo *hlo, const char *function, value x) {
  return swi_hlo_op(hlo, x, "chlo.$s $v : $r -> $r", function, x);
}

static value add(swi_hlo *hlo, value a, value b) { return swi_hlo_binary(hlo, "add", a, b); }
static value sub(swi_hlo *hlo, value a, value b) { return swi_hlo_binary(hlo, "subtract", a, b); }
static value mul(swi_hlo *hlo, value a, value b) { return swi_hlo_binary(hlo, "multiply", a, b); }
static value over(swi_hlo *hlo, value a, value b) { return swi_hlo_binary(hlo, "divide", a, b); }
static value both(swi_hlo *hlo, value a, value b) { return swi_hlo_binary(hlo, "and", a, b); }
static value plus(swi_hlo *hlo, value x, double c) { return add(hlo, x, constant(hlo, x, c)); }
static value times(swi_hlo *hlo, value x, double c) { return mul(hlo, x, constant(hlo, x, c)); }

static value is(swi_hlo *hlo, value x, const char *direction, double c) {
  return swi_hlo_compare(hlo, direction, x, constant(hlo, x, c));
}
static value is_between(swi_hlo *hlo, value x, double low, double high) {
  return both(hlo, is(hlo, x, "GT", low), is(hlo, x, "LT", high));
}
static value is_whole(swi_hlo *hlo, value x) {
  return swi_hlo_compare(hlo, "EQ", x, unary(hlo, "floor", x));
}

/* log(1 + f) for f in [-0.3, 0.42], as the series of 2 atanh(s) at s = f / (2 + f). */
static value log_near_one(swi_hlo *hlo, value f) {
  value s = over(hlo, f, plus(hlo, f, 2)), square = mul(hlo, s, s);
  int terms = f.dtype == SW_F32 ? 4 : 10;
  value sum = times(hlo, square, 2.0 / (2 * terms + 1));
  for (int k = terms - 1; k > 0; k--) sum = mul(hlo, plus(hlo, sum, 2.0 / (2 * k + 1)), square);
  return add(hlo, f, mul(hlo, s, sub(hlo, sum, f)));
}

static value with_bits(swi_hlo *hlo, const char *op, value x, int64_t bits) {
  return swi_hlo_binary(hlo, op, x, swi_hlo_integer(hlo, x, bits));
}
static value bitcast(swi_hlo *hlo, value x, sw_dtype dtype) {
  return swi_hlo_op(hlo, swi_hlo_as(x, dtype), "stablehlo.bitcast_convert $v : $f", x);
}

/* Writes a positive f64 as 2^e (1 + f), with 1 + f in [0.705, 1.41). Returns f. */
static value split_exponent(swi_hlo *hlo, value x, value *e) {
  const int64_t least = (int64_t)swi_bits_f64(0.705), fraction_bits = 52;
  value above = with_bits(hlo, "subtract", bitcast(hlo, x, SW_I64), least);
  value whole = with_bits(hlo, "shift_right_arithmetic", above, fraction_bits);
  *e = swi_hlo_convert(hlo, swi_hlo_convert(hlo, whole, SW_I32), SW_F64);
  value fraction = with_bits(hlo, "and", above, ((int64_t)1 << fraction_bits) - 1);
  return plus(hlo, bitcast(hlo, with_bits(hlo, "add", fraction, least), SW_F64), -1);
}

/* log(x), given e and f as above. */
static value log_of_parts(swi_hlo *hlo, value x, value e, value f) {
  value y = add(hlo, times(hlo, e, 0x1.62e42fefa4p-1),
                add(hlo, times(hlo, e, -1.7239444525614835e-13), log_near_one(hlo, f)));
  y = swi_hlo_select(hlo, is(hlo, x, "LT", INFINITY), y, x);
  y = swi_hlo_select(hlo, is(hlo, x, "EQ", 0), constant(hlo, x, -INFINITY), y);
  return swi_hlo_select(hlo, is(hlo, x, "LT", 0), constant(hlo, x, NAN), y);
}

static value log_of(swi_hlo *hlo, value x) {
  value e, f = split_exponent(hlo, x, &e);
  return log_of_parts(hlo, x, e, f);
}

/* Away from 0, the rounding of 1 + x costs at most two units in the last place. */
static value log1p_of(swi_hlo *hlo, value x) {
  value sum = plus(hlo, x, 1), small = is_between(hlo, x, -0.3, 0.42), y;
  if (x.dtype == SW_F32) {
    y = swi_hlo_select(hlo, small, log_near_one(hlo, x), unary(hlo, "log", sum));
  } else {
    value e, f = split_exponent(hlo, sum, &e);
    e = swi_hlo_select(hlo, small, constant(hlo, x, 0), e);
    y = log_of_parts(hlo, sum, e, swi_hlo_select(hlo, small, x, f));
  }
  return swi_hlo_select(hlo, is_between(hlo, x, -0x1p-60, 0x1p-60), x, y);
}

/* Applies a function of scalars as one operation. Of its parts, XLA would store each that is
 * expensive and has two uses. */
static value map(swi_hlo *hlo, value (*function)(swi_hlo *, value), value x) {
  value element = swi_hlo_scalar(x.dtype);
  swi_hlo_name(hlo, swi_hlo_one(&element));
  value y = swi_hlo_op(hlo, x, "\"stablehlo.map\"($v) (", x);
  swi_hlo_begin(hlo);
  swi_hlo_put(hlo, "\n^bb0($A):", swi_hlo_one(&element));
  value result = function(hlo, element);
  swi_hlo_end(hlo, swi_hlo_one(&result));
  swi_axes all = {.count = x.shape.count};
  for (int axis = 0; axis < all.count; axis++) all.items[axis] = axis;
  swi_hlo_put(hlo, ") {dimensions = $a} : ($t) -> $t", swi_ints(&all), x, x);
  return y;
}

/* Except for the log of f32, XLA's code for the CPU calls libm for each element, and that also
 * slows all that is fused with it. On large arrays, operations that it vectorises repay their
 * compilation. */
void swi_hlo_lower_logarithm(swi_hlo *hlo, const swi_hlo_use *use) {
  enum { LARGE = 1 << 14 };
  bool is_log = use->stmt->prim == SWI_LOG;
  swi_hlo_conceal(hlo, swi_hlo_operands(use));
  if (hlo->standalone || hlo->device.platform != SW_CPU ||
      swi_element_count(use->stmt->out->type) < LARGE || (is_log && use->in[0].dtype == SW_F32))
    swi_hlo_lower_directly(hlo, use);
  else
    use->out[0] = map(hlo, is_log ? log_of : log1p_of, use->in[0]);
}

/* The Taylor series at root + t of a function that is 0 at `root`, and whose derivative is the
 * polygamma function of `order`. The terms suffice while |t| is below a quarter of `root`. */
static value series_at_root(swi_hlo *hlo, double root, int order, value t) {
  enum { TERMS = 26 };
  value sum = constant(hlo, t, 0);
  for (int k = TERMS; k > 0; k--)
    sum = mul(hlo, plus(hlo, sum, swi_psigamma_f64(root, order + k - 1) / tgamma(k + 1)), t);
  return sum;
}

/* The roots are 1 and 2, and lgamma(x) = lgamma(x + 1) - log(x) leads from one to the other. */
static value lgamma_of(swi_hlo *hlo, value x) {
  value lower = is(hlo, x, "LT", 1.5);
  value t = swi_hlo_select(hlo, lower, plus(hlo, x, -1), plus(hlo, x, -2));
  value near = series_at_root(hlo, 2, 0, t);
  near = swi_hlo_select(hlo, lower, sub(hlo, near, unary(hlo, "log", x)), near);
  return swi_hlo_select(hlo, is_between(hlo, x, 0.5, 2.5), near, xlas_own(hlo, "lgamma", x));
}

/* The root is no double, so the function's value at the nearest one joins the series. */
static value digamma_of(swi_hlo *hlo, value x) {
  const double root = 1.4616321449683622;
  value near = plus(hlo, series_at_root(hlo, root, 1, plus(hlo, x, -root)), swi_digamma_f64(root));
  return swi_hlo_select(hlo, is_between(hlo, x, 1.1, 1.82), near, xlas_own(hlo, "digamma", x));
}

/* (n - 1)! / x^n, by logarithms if a part of it is out of range. */
static value polygamma_scale(swi_hlo *hlo, value x, value n) {
  value power = swi_hlo_binary(hlo, "power", x, n), log_factorial = xlas_own(hlo, "lgamma", n);
  value factorial = unary(hlo, "round_nearest_even", unary(hlo, "exponential", log_factorial));
  value logarithm = sub(hlo, log_factorial, mul(hlo, n, unary(hlo, "log", x)));
  value in_range = both(hlo, is(hlo, n, "LE", 170), is_between(hlo, power, 1e-307, 1e307));
  swi_hlo_conceal(hlo, swi_hlo_one(&power));
  return swi_hlo_select(hlo, in_range, over(hlo, factorial, power),
                        unary(hlo, "exponential", logarithm));
}

/* (x / (x + k))^n, also for an infinite x. */
static value decay(swi_hlo *hlo, value x, double k, value n) {
  value growth = plus(hlo, over(hlo, constant(hlo, x, k), x), 1);
  return swi_hlo_binary(hlo, "power", growth, unary(hlo, "negate", n));
}

/* The sum of n! / (x + k)^(n + 1) over k = 0, 1, ..., for a positive x. Ten terms are added, and
 * the Euler-Maclaurin formula gives the rest. Where that converges badly, the rest is negligible.
 */
static value polygamma_sum(swi_hlo *hlo, value x, value n) {
  enum { TERMS = 10 };
  static const double bernoulli[] = {1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                     5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                     43867.0 / 798, -174611.0 / 330};
  value inverse = over(hlo, constant(hlo, x, 1), plus(hlo, x, TERMS));
  value square = mul(hlo, inverse, inverse), sum = constant(hlo, x, 0);
  for (int k = SWI_COUNT_OF(bernoulli); k > 0; k--) {
    value rising = mul(hlo, plus(hlo, n, 2 * k - 2), plus(hlo, n, 2 * k - 1));
    value factor = times(hlo, mul(hlo, rising, square), 1.0 / (2 * k * (2 * k - 1)));
    sum = mul(hlo, plus(hlo, sum, bernoulli[k - 1]), factor);
  }
  sum = plus(hlo, add(hlo, sum, times(hlo, mul(hlo, n, inverse), 0.5)), 1);
  sum = mul(hlo, sum, decay(hlo, x, TERMS, n));
  for (int k = TERMS - 1; k >= 0; k--)
    sum = add(hlo, sum, mul(hlo, over(hlo, n, plus(hlo, x, k)), decay(hlo, x, k, n)));
  return mul(hlo, polygamma_scale(hlo, x, n), sum);
}

/* As swi_psigamma_f64(), which explains the cases. */
static value psigamma_of(swi_hlo *hlo, value x, value n) {
  value one = constant(hlo, x, 1), nan = constant(hlo, x, NAN);
  value even = is_whole(hlo, times(hlo, n, 0.5)), positive = is(hlo, x, "GT", 0);
  value sign = swi_hlo_select(hlo, even, constant(hlo, x, -1), one);
  value far = polygamma_sum(hlo, swi_hlo_select(hlo, positive, x, sub(hlo, one, x)), n);

  value right = polygamma_sum(hlo, sub(hlo, x, unary(hlo, "floor", x)), n);
  value left = polygamma_sum(hlo, sub(hlo, unary(hlo, "ceil", x), x), n);
  value y = sub(hlo, add(hlo, mul(hlo, sign, right), left), far);
  value at_pole = swi_hlo_select(hlo, even, nan, constant(hlo, x, INFINITY));
  y = swi_hlo_select(hlo, is_whole(hlo, x), at_pole, y);
  y = swi_hlo_select(hlo, positive, mul(hlo, sign, far), y);

  value valid = both(hlo, is_whole(hlo, n), is_between(hlo, n, 0, 0x1p53));
  y = swi_hlo_select(hlo, both(hlo, valid, is(hlo, x, "GT", -INFINITY)), y, nan);
  return swi_hlo_select(hlo, is(hlo, n, "EQ", 0), digamma_of(hlo, x), y);
}

void swi_hlo_lower_gamma(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_prim prim = use->stmt->prim;
  for (int i = 0; i < use->stmt->n_in; i++) use->in[i] = swi_hlo_convert(hlo, use->in[i], SW_F64);
  swi_hlo_conceal(hlo, swi_hlo_operands(use));
  value y = prim == SWI_LGAMMA    ? lgamma_of(hlo, use->in[0])
            : prim == SWI_DIGAMMA ? digamma_of(hlo, use->in[0])
                                  : psigamma_of(hlo, use->in[0], use->in[1]);
  use->out[0] = swi_hlo_convert(hlo, y, use->out[0].dtype);
}

/* In the tails, one step of Newton's method on erfc(y) = 1 - |x|, whose right side is exact. */
void swi_hlo_lower_erf_inv(swi_hlo *hlo, const swi_hlo_use *use) {
  const double half_root_pi = 0.886226925452758;
  swi_hlo_conceal(hlo, swi_hlo_operands(use));
  value size = unary(hlo, "abs", use->in[0]), y = xlas_own(hlo, "erf_inv", size);
  value excess = sub(hlo, xlas_own(hlo, "erfc", y), sub(hlo, constant(hlo, y, 1), size));
  value step =
      mul(hlo, excess, times(hlo, unary(hlo, "exponential", mul(hlo, y, y)), half_root_pi));
  y = swi_hlo_select(hlo, is_between(hlo, size, 0.9, 1), add(hlo, y, step), y);
  use->out[0] = mul(hlo, y, unary(hlo, "sign", use->in[0]));
}
