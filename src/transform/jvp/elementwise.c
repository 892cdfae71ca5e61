/* Tangents of elementwise primitives. Every slope multiplies through scale, so that a tangent or a
 * cotangent of zero stays zero where the slope is infinite or NaN. */
#include "transform/jvp/rules.h"

static const double two_over_sqrt_pi = 1.1283791670955125739;

static sw_value square(sw_value x) { return sw_mul(x, x); }
/* 1 - x^2, which keeps its digits near 1. */
static sw_value one_less_square(sw_value x) { return sw_mul(sw_sub(1, x), sw_add(1, x)); }
static sw_value erf_slope(sw_value x) {
  return sw_mul(two_over_sqrt_pi, sw_exp(sw_negate(square(x))));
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
  X(SQRT, sqrt, sw_div(0.5, d->y))                                                                 \
  X(RSQRT, rsqrt, sw_mul(-0.5, sw_div(d->y, d->x)))                                                \
  X(CBRT, cbrt, sw_div(1.0 / 3, square(d->y)))                                                     \
  X(EXP, exp, d->y)                                                                                \
  X(EXPM1, expm1, sw_exp(d->x))                                                                    \
  X(LOG, log, sw_div(1, d->x))                                                                     \
  X(LOG1P, log1p, sw_div(1, sw_add(1, d->x)))                                                      \
  X(SIN, sin, sw_cos(d->x))                                                                        \
  X(COS, cos, sw_negate(sw_sin(d->x)))                                                             \
  X(TAN, tan, sw_add(1, square(d->y)))                                                             \
  X(ASIN, asin, sw_rsqrt(one_less_square(d->x)))                                                   \
  X(ACOS, acos, sw_negate(sw_rsqrt(one_less_square(d->x))))                                        \
  X(ATAN, atan, sw_div(1, sw_add(1, square(d->x))))                                                \
  X(SINH, sinh, sw_cosh(d->x))                                                                     \
  X(COSH, cosh, sw_sinh(d->x))                                                                     \
  X(TANH, tanh, one_less_square(d->y))                                                             \
  X(ASINH, asinh, sw_rsqrt(sw_add(square(d->x), 1)))                                               \
  X(ACOSH, acosh, sw_rsqrt(sw_mul(sw_sub(d->x, 1), sw_add(d->x, 1))))                              \
  X(ATANH, atanh, sw_div(1, one_less_square(d->x)))                                                \
  X(PLOGIS, plogis, sw_mul(d->y, sw_sub(1, d->y)))                                                 \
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
  return swi_scale(swi_subtract_tangents(d->dx, scaled(d->d_in[1], d->y)), sw_div(1, d->in[1]));
}

/* Whether every element of `node` is `value`, as written in the program. */
static bool is_constant(const swi_node *node, double value) {
  const swi_stmt *broadcast = swi_made_by(node, SWI_BROADCAST), *fill = swi_made_by(node, SWI_FILL);
  if (fill) return swi_scalar_to_double(fill->params->fill.value, node->type->dtype) == value;
  if (broadcast) node = broadcast->in[0];
  return node->kind == SWI_NODE_LITERAL &&
         swi_scalar_to_double(node->literal, node->type->dtype) == value;
}

static sw_value pow_along_base(const swi_jvp *d) {
  sw_value exponent = d->in[1];
  if (swi_is_zero(d->dx) || is_constant(d->stmt->in[1], 1)) return d->dx;
  if (is_constant(d->stmt->in[1], 2)) return swi_scale(d->dx, sw_add(d->x, d->x));
  if (is_constant(d->stmt->in[1], 3)) return swi_scale(d->dx, sw_mul(3, square(d->x)));
  /* Scaling by the exponent gives x^0 slope 0 at 0. */
  return swi_scale(d->dx, swi_scale(exponent, sw_pow(d->x, sw_sub(exponent, 1))));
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

static sw_value jvp_atan2(const swi_jvp *d) {
  sw_value rise = d->in[0], run = d->in[1];
  sw_value turn = swi_subtract_tangents(scaled(d->d_in[0], run), scaled(d->d_in[1], rise));
  return swi_scale(turn, sw_div(1, sw_add(square(rise), square(run))));
}

static sw_value jvp_psigamma(const swi_jvp *d) {
  sw_value dy = scaled(d->dx, swi_binary(SWI_PSIGAMMA, d->x, sw_add(d->in[1], 1)));
  if (swi_is_zero(d->d_in[1])) return dy;
  const char *message = "psigamma has no derivative with respect to its order";
  return swi_add_tangents(dy, swi_missing_tangent(d->y, d->d_in[1], message));
}

#define ROW(ID, name, slope) [SWI_##ID] = {.one = jvp_##name},
const swi_jvp_rule swi_jvp_elementwise[SWI_PRIM_COUNT] = {[SWI_ADD] = {.one = jvp_add},
                                                          [SWI_SUB] = {.one = jvp_sub},
                                                          [SWI_MUL] = {.one = jvp_mul},
                                                          [SWI_SCALE] = {.one = jvp_mul},
                                                          [SWI_DIV] = {.one = jvp_div},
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
