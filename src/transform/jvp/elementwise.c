/* Tangents of elementwise primitives. Every slope multiplies through scale, so that a tangent or a
 * cotangent of zero stays zero where the slope is infinite or NaN.
 *
 * A slope must keep its digits wherever it can be represented, so the textbook formula often gives
 * way to one that neither cancels nor overflows. Outside a function's domain the slope is NaN. */
#include <math.h>

#include "ops/numerics.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"

static const double two_over_sqrt_pi = 1.1283791670955125739;

static sw_value square(sw_value x) { return sw_mul(x, x); }

/* 1 - x^2. The product keeps its digits near 1, and the difference those of its slope near 0. */
static sw_value one_less_square(sw_value x) {
  return sw_ifelse(sw_lt(sw_abs(x), 0.5), sw_sub(1, square(x)), sw_mul(sw_sub(1, x), sw_add(1, x)));
}

static sw_value erf_slope(sw_value x) {
  return sw_mul(two_over_sqrt_pi, sw_exp(sw_negate(square(x))));
}

/* 1 + x^2 as sum / unit^2, which cannot overflow: for a large x the unit is 1 / |x|. */
typedef struct {
  sw_value sum, unit;
} one_plus_square;

static one_plus_square one_plus_square_of(sw_value x) {
  sw_value large = sw_gt(sw_abs(x), 1), small = sw_ifelse(large, sw_div(1, sw_abs(x)), x);
  return (one_plus_square){sw_add(1, square(small)), sw_ifelse(large, small, 1)};
}

static sw_value atan_slope(one_plus_square s) { return sw_div(square(s.unit), s.sum); }
static sw_value asinh_slope(one_plus_square s) { return sw_div(s.unit, sw_sqrt(s.sum)); }

/* 1 / x, as the product of two factors: by itself it would overflow where x is subnormal. */
typedef struct {
  sw_value lift, rest;
} reciprocal;

static reciprocal reciprocal_of(sw_value x) {
  sw_dtype dtype = sw_dtype_of(x);
  sw_value subnormal = sw_lt(sw_abs(x), swi_least_normal(dtype));
  sw_value lift = sw_ifelse(subnormal, swi_full_like(x, 1 / swi_epsilon(dtype)), 1);
  return (reciprocal){lift, sw_div(1, sw_mul(x, lift))};
}

static sw_value scaled(sw_value tangent, sw_value slope) {
  return swi_is_zero(tangent) ? tangent : swi_scale(tangent, slope);
}

static sw_value kept_where(sw_value test, sw_value tangent) {
  return swi_is_zero(tangent) ? tangent : sw_ifelse(test, tangent, 0);
}

/* The functions of one operand x, with their slopes in terms of it and the result y. */
#define SLOPES(X)                                                                                  \
  X(ABS, abs, swi_unary(SWI_SIGN, d->x))                                                           \
  X(SQRT, sqrt, sw_abs(sw_div(0.5, d->y)))                                                         \
  X(RSQRT, rsqrt, sw_div(sw_mul(-0.5, d->y), d->x))                                                \
  X(CBRT, cbrt, sw_div(1.0 / 3, square(d->y)))                                                     \
  X(EXP, exp, d->y)                                                                                \
  X(EXPM1, expm1, sw_exp(d->x))                                                                    \
  X(LOG1P, log1p, sw_div(1, swi_nan_where(sw_lt(d->x, -1), sw_add(1, d->x))))                      \
  X(SIN, sin, sw_cos(d->x))                                                                        \
  X(COS, cos, sw_negate(sw_sin(d->x)))                                                             \
  X(TAN, tan, sw_add(1, square(d->y)))                                                             \
  X(ASIN, asin, sw_rsqrt(one_less_square(d->x)))                                                   \
  X(ACOS, acos, sw_negate(sw_rsqrt(one_less_square(d->x))))                                        \
  X(ATAN, atan, atan_slope(one_plus_square_of(d->x)))                                              \
  X(SINH, sinh, sw_cosh(d->x))                                                                     \
  X(COSH, cosh, sw_sinh(d->x))                                                                     \
  X(ASINH, asinh, asinh_slope(one_plus_square_of(d->x)))                                           \
  X(ACOSH, acosh, sw_mul(sw_rsqrt(sw_sub(d->x, 1)), sw_rsqrt(sw_add(d->x, 1))))                    \
  X(ATANH, atanh, sw_div(1, swi_nan_where(sw_gt(sw_abs(d->x), 1), one_less_square(d->x))))         \
  X(PLOGIS, plogis, sw_mul(d->y, sw_plogis(sw_negate(d->x))))                                      \
  X(LGAMMA, lgamma, sw_digamma(d->x))                                                              \
  X(DIGAMMA, digamma, swi_binary(SWI_PSIGAMMA, d->x, swi_full_like(d->x, 1)))                      \
  X(ERF, erf, erf_slope(d->x))                                                                     \
  X(ERFC, erfc, sw_negate(erf_slope(d->x)))                                                        \
  X(ERF_INV, erf_inv, sw_mul(1 / two_over_sqrt_pi, sw_exp(square(d->y))))

#define DEFINE_RULE(ID, name, slope)                                                               \
  static sw_value jvp_##name(const swi_jvp *d) { return swi_scale(d->dx, slope); }
SLOPES(DEFINE_RULE)

static sw_value jvp_add(const swi_jvp *d) { return swi_add_tangents(d->dx, d->d_in[1]); }
static sw_value jvp_sub(const swi_jvp *d) { return swi_subtract_tangents(d->dx, d->d_in[1]); }
static sw_value jvp_negate(const swi_jvp *d) { return sw_negate(d->dx); }

static sw_value jvp_convert(const swi_jvp *d) {
  return swi_bind1(SWI_CONVERT, d->params, 1, &d->dx);
}

static sw_value jvp_mul(const swi_jvp *d) {
  return swi_add_tangents(scaled(d->dx, d->in[1]), scaled(d->d_in[1], d->x));
}

static sw_value jvp_div(const swi_jvp *d) {
  reciprocal r = reciprocal_of(d->in[1]);
  sw_value from_divisor = scaled(d->d_in[1], sw_mul(d->y, r.lift));
  return swi_scale(swi_subtract_tangents(scaled(d->dx, r.lift), from_divisor), r.rest);
}

/* Here and for sqrt, abs() gives -0 the slope of 0. */
static sw_value jvp_log(const swi_jvp *d) {
  reciprocal r = reciprocal_of(swi_nan_where(sw_lt(d->x, 0), d->x));
  return swi_scale(swi_scale(d->dx, r.lift), sw_abs(r.rest));
}

/* The slope of tanh, 1 - y^2, cancels as y nears 1, and another formula in x would double the cost
 * of a network's activations. So one call gives both from t = expm1(2 |x|), which is
 * how the scalar function finds y = t / (t + 2). Then 1 - |y| is 2 / (t + 2). */
static sw_status body_tanh(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  sw_value negative = sw_lt(*in, 0),
           t = sw_expm1(sw_mul(*in, sw_ifelse(negative, swi_full_like(*in, -2), 2)));
  sw_value sum = sw_add(t, 2), size = sw_ifelse(sw_eq(t, INFINITY), 1, sw_div(t, sum));
  out[0] = sw_ifelse(negative, sw_negate(size), size);
  out[1] = sw_div(sw_mul(sw_add(size, 1), 2), sum);
  return sw_check(out[1]);
}

static sw_status jvp_tanh_and_slope(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  d_out[0] = swi_scale(d->dx, out[1]);
  d_out[1] = swi_scale(d_out[0], sw_mul(out[0], -2));
  return SW_OK;
}

static sw_status jvp_tanh(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  static const swi_call_rules rules = {
      .body = body_tanh, .jvp = jvp_tanh_and_slope, .batch = swi_batch_call_leading};
  sw_value both[2];
  SWI_TRY(swi_trace_call((swi_callee){"tanh_and_slope", &rules, SWI_NOTHING}, 1, d->in, 2, both));
  *out = both[0];
  *d_out = swi_scale(d->dx, both[1]);
  return SW_OK;
}

/* Whether every element of `node` is `value`, as written in the program. */
static bool is_constant(const swi_node *node, double value) {
  const swi_stmt *broadcast = swi_made_by(node, SWI_BROADCAST), *fill = swi_made_by(node, SWI_FILL);
  if (fill) return swi_scalar_to_double(fill->params->fill.value, node->type->dtype) == value;
  if (broadcast) node = broadcast->in[0];
  return node->kind == SWI_NODE_LITERAL &&
         swi_scalar_to_double(node->literal, node->type->dtype) == value;
}

/* The slope of x^p is p x^(p - 1), where scaling by p gives x^0 slope 0 at 0. But p - 1 may round
 * if p is under 1/2 or huge, and a power magnifies that error, so there it is p y / x, if x can
 * divide. */
static sw_value pow_slope(sw_value x, sw_value p, sw_value y) {
  sw_value lowered = swi_scale(p, sw_pow(x, sw_sub(p, 1)));
  sw_value divided =
      sw_ifelse(sw_and(sw_is_finite(x), sw_ne(x, 0)), sw_div(sw_mul(p, y), x), lowered);
  sw_value rounds = sw_or(sw_lt(p, 0.5), sw_gt(p, 1 / swi_epsilon(sw_dtype_of(p))));
  return sw_ifelse(rounds, divided, lowered);
}

static sw_value pow_along_base(const swi_jvp *d) {
  if (swi_is_zero(d->dx) || is_constant(d->stmt->in[1], 1)) return d->dx;
  if (is_constant(d->stmt->in[1], 2)) return swi_scale(d->dx, sw_add(d->x, d->x));
  if (is_constant(d->stmt->in[1], 3)) return swi_scale(d->dx, sw_mul(3, square(d->x)));
  return swi_scale(d->dx, pow_slope(d->x, d->in[1], d->y));
}

static sw_value jvp_pow(const swi_jvp *d) {
  if (swi_is_zero(d->d_in[1])) return pow_along_base(d);
  /* 0^y has slope 0 in y. */
  sw_value log_base = sw_log(sw_ifelse(sw_eq(d->x, 0), 1, d->x));
  return swi_add_tangents(pow_along_base(d), swi_scale(d->d_in[1], swi_scale(d->y, log_base)));
}

static sw_value jvp_remainder(const swi_jvp *d) {
  if (swi_is_zero(d->d_in[1])) return d->dx;
  /* Truncating a / b would be one too many where that rounds up to a whole number. */
  sw_value quotient = swi_unary(SWI_ROUND_EVEN, sw_div(sw_sub(d->x, d->y), d->in[1]));
  return swi_subtract_tangents(d->dx, swi_scale(d->d_in[1], quotient));
}

/* The operand that wins by `beats` gets all of the slope, and each of a tie half. */
static sw_value jvp_extreme(const swi_jvp *d, swi_prim beats) {
  sw_value tie = sw_ifelse(sw_eq(d->x, d->in[1]), swi_full_like(d->x, 0.5), 0), sum = SWI_NOTHING;
  for (int i = 0; i < 2; i++) {
    if (swi_is_zero(d->d_in[i])) continue;
    sw_value share = sw_ifelse(swi_binary(beats, d->in[i], d->in[1 - i]), 1, tie);
    sum = swi_add_tangents(sum, swi_scale(d->d_in[i], share));
  }
  return sum;
}

static sw_value jvp_pmax(const swi_jvp *d) { return jvp_extreme(d, SWI_GT); }
static sw_value jvp_pmin(const swi_jvp *d) { return jvp_extreme(d, SWI_LT); }

/* On a bound the slope goes to x. Where the bounds cross, the upper one is the result. */
static sw_value jvp_clamp(const swi_jvp *d) {
  sw_value x = d->x, low = d->in[1], high = d->in[2];
  sw_value inside = kept_where(sw_and(sw_ge(x, low), sw_le(x, high)), d->dx);
  sw_value below = kept_where(sw_and(sw_lt(x, low), sw_le(low, high)), d->d_in[1]);
  sw_value above = kept_where(sw_gt(sw_pmax(x, low), high), d->d_in[2]);
  return swi_add_tangents(inside, swi_add_tangents(below, above));
}

static sw_value jvp_ifelse(const swi_jvp *d) {
  const swi_type *type = d->stmt->out[0].type;
  return swi_ternary(SWI_IFELSE, d->x, swi_instantiate(d->d_in[1], type),
                     swi_instantiate(d->d_in[2], type));
}

/* (run, -rise) / (rise^2 + run^2), in units of the larger operand, so that the squares are in
 * range. The slopes do not depend on the unit, which is therefore held constant. */
static sw_value jvp_atan2(const swi_jvp *d) {
  sw_value unit = swi_unary(SWI_STOP_GRADIENT, sw_pmax(sw_abs(d->in[0]), sw_abs(d->in[1])));
  sw_value rise = sw_div(d->in[0], unit), run = sw_div(d->in[1], unit);
  sw_value inverse = sw_div(1, sw_add(square(rise), square(run))), sides[] = {run, rise}, turns[2];
  for (int i = 0; i < 2; i++) {
    sw_value slope = sw_div(sw_mul(sides[i], inverse), unit);
    turns[i] = scaled(d->d_in[i], sw_ifelse(sw_eq(unit, INFINITY), 0, slope));
  }
  return swi_subtract_tangents(turns[0], turns[1]);
}

static sw_value jvp_psigamma(const swi_jvp *d) {
  sw_value dy = scaled(d->dx, swi_binary(SWI_PSIGAMMA, d->x, sw_add(d->in[1], 1)));
  if (swi_is_zero(d->d_in[1])) return dy;
  const char *message = "psigamma has no derivative with respect to its order";
  return swi_add_tangents(dy, swi_missing(d->y, d->d_in[1], SW_ERR_DERIVATIVE, message));
}

#define ROW(ID, name, slope) [SWI_##ID] = {.one = jvp_##name},
const swi_jvp_rule swi_jvp_elementwise[SWI_PRIM_COUNT] = {[SWI_ADD] = {.one = jvp_add},
                                                          [SWI_SUB] = {.one = jvp_sub},
                                                          [SWI_MUL] = {.one = jvp_mul},
                                                          [SWI_SCALE] = {.one = jvp_mul},
                                                          [SWI_DIV] = {.one = jvp_div},
                                                          [SWI_LOG] = {.one = jvp_log},
                                                          [SWI_TANH] = {.joint = jvp_tanh},
                                                          [SWI_POW] = {.one = jvp_pow},
                                                          [SWI_REMAINDER] = {.one = jvp_remainder},
                                                          [SWI_PMAX] = {.one = jvp_pmax},
                                                          [SWI_PMIN] = {.one = jvp_pmin},
                                                          [SWI_NEGATE] = {.one = jvp_negate},
                                                          [SWI_CLAMP] = {.one = jvp_clamp},
                                                          [SWI_IFELSE] = {.one = jvp_ifelse},
                                                          [SWI_CONVERT] = {.one = jvp_convert},
                                                          [SWI_ATAN2] = {.one = jvp_atan2},
                                                          [SWI_PSIGAMMA] = {.one = jvp_psigamma},
                                                          SLOPES(ROW)};
