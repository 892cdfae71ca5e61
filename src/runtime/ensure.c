/* Binding checks, and conversions that are checked. */
#include "runtime/ensure.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

#include <swage/control.h>

#include "runtime/promote.h"

sw_status swi_ensure(sw_value ok, int n_values, const sw_value *values, const char *format, ...) {
  assert(n_values <= SWI_MAX_CHECK_VALUES);
  char message[SWI_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(message, sizeof message, format, args);
  va_end(args);
  sw_value in[1 + SWI_MAX_CHECK_VALUES] = {ok};
  for (int i = 0; i < n_values; i++) in[1 + i] = values[i];
  swi_params params = {.check = {swi_current.caller ? swi_current.caller : "", message}};
  return swi_bind(SWI_CHECK, &params, 1 + n_values, in, NULL);
}

static sw_status ensure(sw_value ok, const char *message) {
  if (!message) return swi_refuse("`message` must not be NULL");
  const swi_type *type = swi_type_of(ok);
  if (!type) return swi_failure();
  SWI_TRY(swi_require_dtype("`ok`", type->dtype, SWI_BOOLS));
  return swi_ensure(ok, 0, NULL, "%s", message);
}

sw_status sw_ensure(sw_value ok, const char *message) {
  return SWI_ACT("ensure", ensure(ok, message));
}

bool swi_holds_now(sw_value ok) {
  if (sw_tracing() || swi_failed(ok)) return false;
  swi_axes all = swi_axis_range(sw_rank(ok));
  return sw_item(all.count ? swi_over_axes(SWI_MIN, ok, swi_ints(&all)) : ok) == 1;
}

static sw_value compare(swi_prim prim, sw_value x, swi_scalar bound) {
  sw_value scalar = swi_scalar_value(sw_dtype_of(x), bound);
  return swi_binary(prim, x, swi_broadcast(scalar, sw_shape(x), SW_NONE));
}

static sw_value float_fits(sw_value x, sw_dtype from, sw_dtype to) {
  int bits = 8 * (int)sw_dtype_size(to) - swi_dtype_in(to, SWI_SIGNED_INTS);
  double lowest = swi_scalar_to_double(swi_lowest(to), to);
  /* Where no float lies between them, `lowest - 1` rounds to `lowest`. */
  swi_scalar below = swi_scalar_of(lowest - 1, from);
  swi_prim from_below = swi_scalar_to_double(below, from) < lowest ? SWI_GT : SWI_GE;
  return swi_binary(SWI_AND, compare(from_below, x, below),
                    compare(SWI_LT, x, swi_scalar_of(ldexp(1, bits), from)));
}

/* A limit of `to`, or else the one of `from` that lies within it. */
static swi_scalar limit(swi_scalar (*end)(sw_dtype), sw_dtype from, sw_dtype to) {
  return swi_scalar_fits(end(to), to, from) ? swi_scalar_convert(end(to), to, from) : end(from);
}

sw_value swi_fits(sw_value x, sw_dtype dtype) {
  SWI_NEED(sw_check(x));
  sw_dtype from = sw_dtype_of(x);
  if (swi_is_float(from)) return float_fits(x, from, dtype);
  return swi_binary(SWI_AND, compare(SWI_GE, x, limit(swi_lowest, from, dtype)),
                    compare(SWI_LE, x, limit(swi_highest, from, dtype)));
}

sw_status swi_ensure_fits(sw_value x, sw_dtype dtype) {
  sw_value ok = dtype == SW_BOOL ? swi_binary(SWI_EQ, x, x) : swi_fits(x, dtype);
  return swi_ensure(ok, 1, &x, "%s cannot hold {}", sw_dtype_name(dtype));
}

static bool may_change_value(sw_dtype from, sw_dtype to) {
  if (swi_is_float(from)) return !swi_is_float(to);
  return swi_dtype_in(to, SWI_SIGNED_INTS) && swi_join_dtypes(from, to) != to;
}

sw_value swi_convert_checked(sw_value x, sw_dtype dtype) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return swi_poison();
  sw_dtype from = operand->type->dtype;
  /* Within its category, a bare value is checked as it is built. */
  bool built = operand->bare && sw_dtype_category(from) == sw_dtype_category(dtype);
  if (built || !swi_dtype_in(dtype, SWI_ANY) || !may_change_value(from, dtype))
    return swi_convert(x, dtype);
  x = swi_convert(x, from);
  SWI_NEED(swi_ensure_fits(x, dtype));
  return swi_convert(x, dtype);
}
