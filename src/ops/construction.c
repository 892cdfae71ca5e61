/* Arrays made from a formula rather than from data, and the triangles of a matrix. */
#include <swage/construction.h>

#include <inttypes.h>
#include <math.h>

#include <swage/prim.h>

#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/matrices.h"
#include "runtime/ensure.h"

static sw_dtype or_default(sw_dtype dtype, sw_category category) {
  return dtype == SW_NO_DTYPE ? swi_default_dtype(category) : dtype;
}

/* A bare scalar at `dtype`. Only a float may lose digits. */
static sw_status exact_scalar(const char *what, sw_value x, sw_dtype dtype, swi_scalar *result) {
  SWI_TRY(swi_require_rank(what, x, 0));
  const void *element = swi_known_elements(what, x);
  if (!element) return swi_failure();
  sw_dtype from = swi_type_of(x)->dtype;
  swi_scalar given = swi_scalar_load(from, element);
  *result = swi_scalar_convert(given, from, dtype);
  if (swi_is_float(dtype) ||
      (swi_scalar_fits(given, from, dtype) &&
       swi_scalar_to_double(*result, dtype) == swi_scalar_to_double(given, from)))
    return SW_OK;
  return swi_refuse("%s must be a value that %s can hold, not %s", what, sw_dtype_name(dtype),
                    swi_scalar_name(given, from).text);
}

static sw_value fill(const char *what, sw_value value, sw_ints shape, sw_dtype dtype) {
  SWI_NEED(swi_require_rank(what, value, 0));
  swi_type type;
  SWI_NEED(swi_type_init(&type, dtype == SW_NO_DTYPE ? sw_peek_dtype(value) : dtype, shape));
  if (sw_kind_of(value) != SW_KIND_BARE)
    return swi_broadcast(swi_convert_checked(value, type.dtype), shape, SW_NONE);
  swi_scalar element;
  SWI_NEED(exact_scalar(what, value, type.dtype, &element));
  return swi_fill(&type, element);
}

sw_value(sw_fill)(sw_value value, sw_ints shape, sw_dtype dtype) {
  return SWI_OP("fill", fill("`value`", value, shape, dtype));
}

sw_value sw_prim_fill(sw_value value, sw_ints shape, sw_dtype dtype) {
  return SWI_OP("prim_fill", fill("`value`", value, shape, dtype));
}

sw_value sw_zeros(sw_ints shape, sw_dtype dtype) {
  return SWI_OP("zeros", sw_fill(0.0, shape, dtype));
}

sw_value sw_ones(sw_ints shape, sw_dtype dtype) {
  return SWI_OP("ones", sw_fill(1.0, shape, dtype));
}

sw_value sw_empty(sw_ints shape, sw_dtype dtype) { return SWI_OP("empty", sw_zeros(shape, dtype)); }

static sw_value fill_like(sw_value like, sw_value value) {
  if (sw_bare_storage(like) != SW_NO_DTYPE)
    return swi_invalid("`like` must have a dtype, not be the bare %s", swi_value_name(like).text);
  const swi_type *type = swi_take(&like, SWI_ANY);
  return type ? sw_fill(value, swi_shape_of(type), type->dtype) : swi_poison();
}

sw_value(sw_fill_like)(sw_value like, sw_value value) {
  return SWI_OP("fill_like", fill_like(like, value));
}

sw_value sw_zeros_like(sw_value like) { return SWI_OP("zeros_like", sw_fill_like(like, 0)); }
sw_value sw_ones_like(sw_value like) { return SWI_OP("ones_like", sw_fill_like(like, 1)); }

static sw_value iota(int axis, sw_ints shape, sw_dtype dtype, sw_value start) {
  swi_type type;
  SWI_NEED(swi_type_init(&type, or_default(dtype, SW_INTEGER), shape));
  SWI_NEED(swi_require_dtype("`dtype`", type.dtype, SWI_NUMERIC));
  SWI_NEED(swi_resolve_axis(axis, type.rank, &axis));
  sw_value line = swi_iota(type.dtype, SW_INTS(type.shape[axis]), 0);
  return swi_broadcast(sw_add(line, fill("`start`", start, SW_NONE, type.dtype)), shape,
                       SW_INTS(axis));
}

sw_value(sw_iota)(int axis, sw_ints shape, sw_dtype dtype, sw_value start) {
  return SWI_OP("iota", iota(axis, shape, dtype, start));
}

sw_value sw_prim_iota(int axis, sw_ints shape, sw_dtype dtype, sw_value start) {
  return SWI_OP("prim_iota", iota(axis, shape, dtype, start));
}

static sw_status count_steps(int64_t from, int64_t to, int64_t by, int64_t *steps) {
  if (by == 0 || (from != to && (by > 0) != (to > from)))
    return swi_refuse("`by` must lead from %" PRId64 " to %" PRId64 ", not be %" PRId64, from, to,
                      by);
  uint64_t distance = by > 0 ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
  uint64_t count = distance / (by > 0 ? (uint64_t)by : 0 - (uint64_t)by);
  if (count >= SWI_MAX_ELEMENTS)
    return swi_fail(SW_ERR_LIMIT, "the sequence has more than the limit of 2^48 elements");
  *steps = (int64_t)count;
  return SW_OK;
}

static sw_value seq(sw_value from_value, sw_value to_value, sw_value by_value, sw_dtype dtype) {
  dtype = or_default(dtype, SW_INTEGER);
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_NUMERIC));
  swi_scalar from, to, by;
  SWI_NEED(exact_scalar("`from`", from_value, SW_I64, &from));
  SWI_NEED(exact_scalar("`to`", to_value, SW_I64, &to));
  by.i64 = from.i64 > to.i64 ? -1 : 1;
  if (!swi_is_omitted(by_value)) SWI_NEED(exact_scalar("`by`", by_value, SW_I64, &by));
  int64_t steps = 0;
  SWI_NEED(count_steps(from.i64, to.i64, by.i64, &steps));
  swi_scalar last = {.u64 = from.u64 + (uint64_t)steps * by.u64};
  if (!swi_scalar_fits(from, SW_I64, dtype) || !swi_scalar_fits(last, SW_I64, dtype))
    return swi_invalid("%s cannot hold the numbers from %" PRId64 " to %" PRId64,
                       sw_dtype_name(dtype), from.i64, last.i64);
  /* Integers wrap, so even an unsigned dtype counts down. Floats are rounded once, at the end. */
  sw_dtype exact = swi_is_float(dtype) ? SW_I64 : dtype;
  sw_value line = swi_iota(exact, SW_INTS(steps + 1), 0);
  if (by.i64 != 1)
    line = sw_mul(line, swi_scalar_value(exact, swi_scalar_convert(by, SW_I64, exact)));
  return swi_convert(sw_add(line, from.i64), dtype);
}

sw_value(sw_seq)(sw_value from, sw_value to, sw_value by, sw_dtype dtype) {
  return SWI_OP("seq", seq(from, to, by, dtype));
}

static sw_value linspace(double from, double to, int64_t count, sw_dtype dtype) {
  dtype = or_default(dtype, SW_FLOAT);
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_FLOATS));
  if (count < 1) return swi_invalid("the length must be at least 1, not %" PRId64, count);
  if (!isfinite(from) || !isfinite(to))
    return swi_invalid(
        "`from` and `to` must be finite, not %s",
        swi_scalar_name((swi_scalar){.f64 = isfinite(from) ? to : from}, SW_F64).text);
  if (count == 1) return sw_fill(from, SW_INTS(1), dtype);
  /* Ends whose distance overflows are halved, and the result doubled. */
  bool halve = isinf(swi_scalar_to_double(swi_scalar_of(to - from, dtype), dtype));
  double scale = halve ? 2 : 1;
  double step = (to / scale - from / scale) / (double)(count - 1);
  sw_value position = swi_iota(swi_index_dtype(count), SW_INTS(count), 0);
  sw_value line = sw_add(sw_mul(swi_convert(position, dtype), step), from / scale);
  return sw_ifelse(sw_eq(position, count - 1), to, halve ? sw_mul(line, scale) : line);
}

sw_value sw_linspace(double from, double to, int64_t count, sw_dtype dtype) {
  return SWI_OP("linspace", linspace(from, to, count, dtype));
}

static sw_value eye(int64_t n, sw_dtype dtype) {
  swi_type type;
  SWI_NEED(swi_type_init(&type, dtype, SW_INTS(n, n)));
  return swi_convert(swi_diagonal_mask(swi_shape_of(&type), SWI_EQ, 0), dtype);
}

sw_value sw_eye(int64_t n, sw_dtype dtype) {
  return SWI_OP("eye", eye(n, or_default(dtype, SW_FLOAT)));
}

static sw_value diag(sw_value x) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_rank("`x`", x, 1));
  return swi_where_diagonal(swi_in_each_row(x, type->shape[0]), SWI_EQ, 0, SWI_NOTHING);
}

sw_value sw_diag(sw_value x) { return SWI_OP("diag", diag(x)); }
