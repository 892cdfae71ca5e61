/* Arithmetic on integers that gives the true result or an error. */
#include "ops/integers.h"

#include <assert.h>
#include <math.h>

#include <swage/arithmetic.h>

#include "runtime/ensure.h"
#include "runtime/promote.h"

#define TOO_LARGE "the result, {}, is not an integer that %s can hold: convert to a float first"

typedef struct {
  swi_prim prim;
  const swi_params *params;
  int n_in;
  const sw_value *in;
} operation;

/* The result at another dtype: of the operands, or of their magnitudes. */
static sw_value result_at(const operation *op, sw_dtype dtype, bool magnitudes) {
  sw_value in[3];
  assert(op->n_in <= SWI_COUNT_OF(in));
  for (int i = 0; i < op->n_in; i++) {
    bool is_index = op->prim == SWI_SCATTER && i == 1;
    in[i] = is_index ? op->in[i] : swi_convert(op->in[i], dtype);
    if (magnitudes) in[i] = swi_unary(SWI_ABS, in[i]);
  }
  return swi_bind1(op->prim, op->params, op->n_in, in);
}

static bool adds(swi_prim prim) {
  return prim == SWI_SUM || prim == SWI_CUMSUM || prim == SWI_SCATTER;
}

static bool adds_products(swi_prim prim) {
  return prim == SWI_DOT_GENERAL || prim == SWI_CONVOLUTION;
}

static bool cannot_overflow_i64(const operation *op, sw_dtype dtype) {
  if (dtype == SW_I64) return false;
  if (adds(op->prim)) return sw_count(op->in[op->n_in - 1]) <= INT32_MAX;
  return op->prim == SWI_MUL || op->prim == SWI_ABS;
}

/* Range analysis can often remove this check. */
static sw_value by_widening(const operation *op, sw_dtype dtype) {
  sw_value wide = result_at(op, SW_I64, false);
  SWI_NEED(swi_ensure(swi_fits(wide, dtype), 1, &wide, TOO_LARGE, sw_dtype_name(dtype)));
  return swi_convert(wide, dtype);
}

/* A result that has wrapped is off by a multiple of 2^bits, which an estimate in f64 reveals. */
static sw_value by_estimate(const operation *op, sw_dtype dtype) {
  int bits = 8 * (int)sw_dtype_size(dtype);
  sw_value result = result_at(op, dtype, false), estimate = result_at(op, SW_F64, false);
  sw_value got = swi_convert(result, SW_F64), error = sw_abs(sw_sub(estimate, got));
  /* Terms that cancel leave an absolute error. Without a sum it is relative, and so small that a
   * fraction such as 2^-1 shows too. */
  sw_value ok = adds(op->prim) || adds_products(op->prim) ? sw_lt(error, ldexp(1, bits - 2))
                                                          : sw_le(error, sw_mul(sw_abs(got), 1e-9));
  if (adds_products(op->prim) && bits >= 32) /* larger terms would drown the estimate */
    ok = sw_and(ok, sw_lt(result_at(op, SW_F64, true), ldexp(1, bits + 32)));
  SWI_NEED(swi_ensure(ok, 1, &estimate, TOO_LARGE, sw_dtype_name(dtype)));
  return result;
}

sw_value swi_bind_exact(swi_prim prim, const swi_params *params, int n_in, const sw_value *in) {
  for (int i = 0; i < n_in; i++) SWI_NEED(sw_check(in[i]));
  sw_dtype dtype = sw_peek_dtype(in[0]);
  if (!swi_dtype_in(dtype, SWI_SIGNED_INTS)) return swi_bind1(prim, params, n_in, in);
  const operation op = {prim, params, n_in, in};
  return cannot_overflow_i64(&op, dtype) ? by_widening(&op, dtype) : by_estimate(&op, dtype);
}

sw_status swi_ensure_divisor(sw_value a, sw_value b) {
  if (swi_is_float(sw_dtype_of(b))) return SW_OK;
  return swi_ensure(sw_ne(b, 0), 1, &a, "cannot divide the integer {} by 0");
}

sw_status swi_promote_to_numbers(int count, sw_value *operands) {
  sw_dtype dtype = SW_NO_DTYPE;
  SWI_TRY(swi_promotion_target(SWI_COMMON, count, operands, &dtype));
  if (dtype == SW_BOOL) dtype = swi_default_dtype(SW_INTEGER);
  for (int i = 0; i < count; i++) {
    operands[i] = swi_convert(operands[i], dtype);
    SWI_TRY(sw_check(operands[i]));
  }
  return SW_OK;
}
