/* Lowering elementwise primitives. */
#include "backend/stablehlo/rules.h"

typedef struct {
  const char *name;
  const char *on_bool; /* where that differs */
  bool chlo;           /* it is in XLA's dialect of composite functions */
} operation;

static const operation operations[SWI_PRIM_COUNT] = {
    [SWI_ADD] = {"add", "or", false},
    [SWI_MUL] = {"multiply", "and", false},
    [SWI_PMAX] = {"maximum", "or", false},
    [SWI_PMIN] = {"minimum", "and", false},
    [SWI_SUB] = {.name = "subtract"},
    [SWI_DIV] = {.name = "divide"},
    [SWI_POW] = {.name = "power"},
    [SWI_REMAINDER] = {.name = "remainder"},
    [SWI_NEGATE] = {.name = "negate"},
    [SWI_ABS] = {.name = "abs"},
    [SWI_SQRT] = {.name = "sqrt"},
    [SWI_RSQRT] = {.name = "rsqrt"},
    [SWI_CBRT] = {.name = "cbrt"},
    [SWI_EXP] = {.name = "exponential"},
    [SWI_EXPM1] = {.name = "exponential_minus_one"},
    [SWI_LOG] = {.name = "log"},
    [SWI_LOG1P] = {.name = "log_plus_one"},
    [SWI_SIN] = {.name = "sine"},
    [SWI_COS] = {.name = "cosine"},
    [SWI_TAN] = {.name = "tan"},
    [SWI_TANH] = {.name = "tanh"},
    [SWI_PLOGIS] = {.name = "logistic"},
    [SWI_ATAN2] = {.name = "atan2"},
    [SWI_ASIN] = {"asin", .chlo = true},
    [SWI_ACOS] = {"acos", .chlo = true},
    [SWI_ATAN] = {"atan", .chlo = true},
    [SWI_SINH] = {"sinh", .chlo = true},
    [SWI_COSH] = {"cosh", .chlo = true},
    [SWI_ASINH] = {"asinh", .chlo = true},
    [SWI_ACOSH] = {"acosh", .chlo = true},
    [SWI_ATANH] = {"atanh", .chlo = true},
    [SWI_ERF] = {"erf", .chlo = true},
    [SWI_ERFC] = {"erfc", .chlo = true},
    [SWI_SIGN] = {.name = "sign"},
    [SWI_FLOOR] = {.name = "floor"},
    [SWI_CEILING] = {.name = "ceil"},
    [SWI_ROUND_EVEN] = {.name = "round_nearest_even"},
    [SWI_ROUND_AWAY] = {.name = "round_nearest_afz"},
    [SWI_BITCAST] = {.name = "bitcast_convert"},
    [SWI_AND] = {.name = "and"},
    [SWI_OR] = {.name = "or"},
    [SWI_XOR] = {.name = "xor"},
    [SWI_NOT] = {.name = "not"},
    [SWI_SHIFT_LEFT] = {.name = "shift_left"},
    [SWI_SHIFT_RIGHT_LOGICAL] = {.name = "shift_right_logical"},
    [SWI_SHIFT_RIGHT_ARITHMETIC] = {.name = "shift_right_arithmetic"},
    [SWI_POPCNT] = {.name = "popcnt"},
    [SWI_IS_FINITE] = {.name = "is_finite"},
    [SWI_IFELSE] = {.name = "select"},
};

const char *swi_hlo_name_of(swi_prim prim, sw_dtype dtype) {
  const operation *op = &operations[prim];
  return dtype == SW_BOOL && op->on_bool ? op->on_bool : op->name;
}

void swi_hlo_lower_directly(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_prim prim = use->stmt->prim;
  const char *format = "stablehlo.$s $V : $r";
  if (operations[prim].chlo)
    format = "chlo.$s $V : $r -> $r";
  else if (prim == SWI_BITCAST || prim == SWI_IS_FINITE || prim == SWI_IFELSE)
    format = "stablehlo.$s $V : $f";
  use->out[0] = swi_hlo_op(hlo, use->out[0], format, swi_hlo_name_of(prim, use->in[0].dtype),
                           swi_hlo_operands(use));
}

/* XLA treats floats as real numbers here: (x + 1e16) - 1e16 and log(exp(x)) become x, x / y / y
 * becomes x / (y * y), and x / 49 a product, which is below 1 at 49. */
static void lower_as_written(swi_hlo *hlo, const swi_hlo_use *use) {
  if (swi_is_float(use->in[0].dtype)) swi_hlo_conceal(hlo, swi_hlo_operands(use));
  swi_hlo_lower_directly(hlo, use);
}

/* The exponent stays in sight, so that a square is still one multiplication. */
static void lower_pow(swi_hlo *hlo, const swi_hlo_use *use) {
  if (!swi_is_float(use->in[0].dtype)) {
    swi_hlo_lower_integer_pow(hlo, use);
    return;
  }
  swi_hlo_conceal(hlo, swi_hlo_one(&use->in[0]));
  swi_hlo_lower_directly(hlo, use);
  /* C's pow() does not give 1 here for a signalling NaN, which R's NA is. */
  swi_hlo_value base = use->in[0], one = swi_hlo_integer(hlo, base, 1);
  swi_hlo_value of_one = swi_hlo_compare(hlo, "EQ", base, one);
  swi_hlo_value to_zero = swi_hlo_compare(hlo, "EQ", use->in[1], swi_hlo_integer(hlo, base, 0));
  use->out[0] = swi_hlo_select(hlo, swi_hlo_binary(hlo, "or", of_one, to_zero), one, use->out[0]);
}

static void lower_clamp(swi_hlo *hlo, const swi_hlo_use *use) {
  sw_dtype dtype = use->in[0].dtype;
  swi_hlo_value x = swi_hlo_binary(hlo, swi_hlo_name_of(SWI_PMAX, dtype), use->in[0], use->in[1]);
  use->out[0] = swi_hlo_binary(hlo, swi_hlo_name_of(SWI_PMIN, dtype), x, use->in[2]);
}

static void lower_scale(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_hlo_conceal(hlo, swi_hlo_operands(use));
  swi_hlo_value t = use->in[0], s = use->in[1], zero = swi_hlo_integer(hlo, t, 0);
  swi_hlo_value t_is_zero = swi_hlo_compare(hlo, "EQ", t, zero);
  swi_hlo_value s_is_zero = swi_hlo_compare(hlo, "EQ", s, zero);
  swi_hlo_value either = swi_hlo_binary(hlo, "or", t_is_zero, s_is_zero);
  use->out[0] = swi_hlo_select(hlo, either, zero, swi_hlo_binary(hlo, "multiply", t, s));
}

static void lower_convert(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_convert(hlo, use->in[0], use->out[0].dtype);
}

static void lower_stop_gradient(swi_hlo *hlo, const swi_hlo_use *use) {
  (void)hlo;
  use->out[0] = use->in[0];
}

static void lower_comparison(swi_hlo *hlo, const swi_hlo_use *use) {
  static const char *const directions[SWI_PRIM_COUNT] = {
      [SWI_EQ] = "EQ", [SWI_NE] = "NE", [SWI_GT] = "GT",
      [SWI_GE] = "GE", [SWI_LT] = "LT", [SWI_LE] = "LE"};
  use->out[0] = swi_hlo_compare(hlo, directions[use->stmt->prim], use->in[0], use->in[1]);
}

swi_hlo_rules swi_hlo_elementwise_rules = {
    [SWI_ADD] = lower_as_written,
    [SWI_SUB] = lower_as_written,
    [SWI_MUL] = lower_as_written,
    [SWI_DIV] = lower_as_written,
    [SWI_SQRT] = lower_as_written,
    [SWI_RSQRT] = lower_as_written,
    [SWI_POW] = lower_pow,
    [SWI_CLAMP] = lower_clamp,
    [SWI_SCALE] = lower_scale,
    [SWI_CONVERT] = lower_convert,
    [SWI_LOG] = swi_hlo_lower_logarithm,
    [SWI_LOG1P] = swi_hlo_lower_logarithm,
    [SWI_LGAMMA] = swi_hlo_lower_gamma,
    [SWI_DIGAMMA] = swi_hlo_lower_gamma,
    [SWI_PSIGAMMA] = swi_hlo_lower_gamma,
    [SWI_ERF_INV] = swi_hlo_lower_erf_inv,
    [SWI_STOP_GRADIENT] = lower_stop_gradient,
    [SWI_THREEFRY] = swi_hlo_lower_threefry,
    [SWI_EQ] = lower_comparison,
    [SWI_NE] = lower_comparison,
    [SWI_GT] = lower_comparison,
    [SWI_GE] = lower_comparison,
    [SWI_LT] = lower_comparison,
    [SWI_LE] = lower_comparison,
};
