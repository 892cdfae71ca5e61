/* Means, variances, quantiles and sums by group. */
#include <inttypes.h>
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/construction.h>
#include <swage/elementary.h>
#include <swage/reduction.h>
#include <swage/sorting.h>

#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/indices.h"
#include "ops/integers.h"
#include "ops/layout.h"
#include "ops/missing.h"
#include "ops/numerics.h"
#include "ops/subscripts.h"

/* The floats that a statistic is taken of. */
typedef struct {
  sw_value x;
  swi_reduction over;
  unsigned flags; /* without SW_SKIP_NAN if the data cannot hold NaN */
} sample;

static sw_status sample_init(sample *data, sw_value x, sw_ints axes, unsigned flags) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_failure();
  SWI_TRY(swi_require_flags(flags, SW_KEEP_AXES | SW_SKIP_NAN));
  SWI_TRY(swi_require_countable(x, flags));
  data->flags = swi_is_float(type->dtype) || swi_may_hold_na(x) ? flags : flags & SW_KEEP_AXES;
  data->x = swi_is_float(type->dtype) ? x : swi_convert(x, swi_default_dtype(SW_FLOAT));
  return swi_reduction_init(&data->over, swi_take(&data->x, SWI_FLOATS), axes);
}

/* How many values of each slice are not NaN. They are counted as integers, which stay exact. */
static sw_value count_numbers(const sample *data, sw_dtype dtype) {
  sw_value ones = swi_convert(sw_eq(data->x, data->x), swi_index_dtype(data->over.count));
  return swi_convert(swi_reduce_by(SWI_SUM, ones, &data->over), dtype);
}

/* The number of values that count, per slice or as one scalar. */
static sw_value sample_size(const sample *data) {
  sw_dtype dtype = data->over.type->dtype;
  if (data->flags & SW_SKIP_NAN) return count_numbers(data, dtype);
  return swi_convert(sw_real((double)data->over.count), dtype);
}

static sw_value sample_mean(const sample *data, sw_value size) {
  sw_value terms = swi_replace_nan(data->x, SWI_SUM, data->flags);
  return sw_div(swi_reduce_by(SWI_SUM, terms, &data->over), size);
}

static sw_value mean(sw_value x, sw_ints axes, unsigned flags) {
  sample data;
  SWI_NEED(sample_init(&data, x, axes, flags));
  return swi_restore_axes(sample_mean(&data, sample_size(&data)), &data.over, flags);
}

sw_value sw_mean(sw_value x, sw_ints axes, unsigned flags) {
  return SWI_OP("mean", mean(x, axes, flags));
}

static sw_value variance(sw_value x, sw_ints axes, double correction, unsigned flags) {
  sample data;
  SWI_NEED(sample_init(&data, x, axes, flags));
  if (!isfinite(correction)) return swi_invalid("`correction` must be finite");
  sw_value size = sample_size(&data);
  sw_value deviations = sw_sub(data.x, swi_spread(sample_mean(&data, size), &data.over));
  if (data.flags & SW_SKIP_NAN) deviations = sw_ifelse(sw_eq(data.x, data.x), deviations, 0);
  sw_value squares = swi_reduce_by(SWI_SUM, sw_mul(deviations, deviations), &data.over);
  return swi_restore_axes(sw_div(squares, sw_pmax(sw_sub(size, correction), 0)), &data.over, flags);
}

sw_value sw_var(sw_value x, sw_ints axes, double correction, unsigned flags) {
  return SWI_OP("var", variance(x, axes, correction, flags));
}

sw_value sw_sd(sw_value x, sw_ints axes, double correction, unsigned flags) {
  return SWI_OP("sd", sw_sqrt(variance(x, axes, correction, flags)));
}

/* `probs`, checked, at f64. */
static sw_value take_probabilities(sw_value probs) {
  const void *elements = swi_known_elements("`probs`", probs);
  if (!elements) return swi_poison();
  swi_type type = *swi_type_of(probs);
  if (type.rank > 1 || type.dtype == SW_BOOL)
    return swi_invalid("`probs` must be numbers on at most one axis, not %s",
                       swi_value_name(probs).text);
  int64_t count = swi_element_count(&type);
  double *checked = swi_scratch((size_t)count, sizeof(double));
  if (!checked) return swi_poison();
  for (int64_t i = 0; i < count; i++) {
    checked[i] = swi_element_at(elements, type.dtype, i);
    if (!(checked[i] >= 0 && checked[i] <= 1))
      return swi_invalid("`probs` must lie in [0, 1], not be %s",
                         swi_scalar_name((swi_scalar){.f64 = checked[i]}, SW_F64).text);
  }
  type.dtype = SW_F64;
  return swi_constant(&type, checked);
}

/* Where each quantile lies among the sorted values of its slice, from 1, at f64. The axis of
 * `probs`, if any, comes before those of the slices. */
static sw_value quantile_positions(const sample *data, sw_value probs) {
  const swi_type *wanted = swi_type_of(probs);
  if (!wanted) return swi_poison();
  sw_value counts = count_numbers(data, SW_F64);
  if (wanted->rank == 1) {
    counts = swi_insert_axis(counts, 0, wanted->shape[0]);
    SWI_NEED(sw_check(counts));
    probs = swi_broadcast(probs, sw_shape(counts), SW_INTS(0));
  }
  sw_value positions = sw_add(sw_mul(sw_sub(counts, 1), probs), 1);
  /* NaN sorts last, so a slice that is to give NaN reads its last value. */
  double size = (double)data->over.count;
  sw_value spoilt = data->flags & SW_SKIP_NAN ? sw_eq(counts, 0) : sw_lt(counts, size);
  return sw_ifelse(spoilt, size, positions);
}

/* The values at whole `positions`, from 1, along the last axis of `sorted`. */
static sw_value order_statistics(sw_value sorted, sw_value positions) {
  const swi_type *pool = swi_type_of(sorted), *result = swi_type_of(positions);
  if (!pool || !result) return swi_poison();
  int64_t size = pool->shape[pool->rank - 1], total = swi_element_count(pool);
  sw_ints grid = SW_INTS(swi_element_count(result) / (total / size), total / size);
  swi_offsets offsets = swi_offsets_begin(total, grid);
  swi_offsets_add(&offsets, swi_reshape(sw_sub(positions, 1), grid), SW_INTS(0, 1), 1);
  swi_offsets_add(&offsets, swi_iota(offsets.dtype, SW_INTS(total / size), 0), SW_INTS(1), size);
  sw_value values = swi_gather(swi_reshape(sorted, SW_INTS(total)), swi_offsets_end(&offsets), 0);
  return swi_reshape(values, swi_shape_of(result));
}

static sw_value interpolate(sw_value sorted, sw_value positions, sw_quantile_method method) {
  sw_value below = sw_floor(positions), above = sw_ceiling(positions);
  sw_value fraction = sw_sub(positions, below);
  switch (method) {
  case SW_QUANTILE_LOWER: return order_statistics(sorted, below);
  case SW_QUANTILE_HIGHER: return order_statistics(sorted, above);
  case SW_QUANTILE_NEAREST:
    return order_statistics(sorted, sw_ifelse(sw_lt(fraction, 0.5), below, above));
  case SW_QUANTILE_MIDPOINT: fraction = swi_full_like(fraction, 0.5); break;
  default: break;
  }
  sw_value low = order_statistics(sorted, below), high = order_statistics(sorted, above);
  fraction = swi_convert(fraction, sw_dtype_of(sorted));
  /* An infinite value with no weight must not give NaN, nor equal values anything but their own. */
  sw_value blend = sw_add(swi_scale(sw_sub(1, fraction), low), swi_scale(fraction, high));
  return swi_snap(blend, sw_eq(low, high), low);
}

static sw_value quantile(sw_value x, sw_value probs, sw_ints axes, sw_quantile_method method,
                         unsigned flags) {
  sample data;
  SWI_NEED(sample_init(&data, x, axes, flags));
  if ((unsigned)method > SW_QUANTILE_NEAREST)
    return swi_invalid("%d is no method for quantiles", (int)method);
  sw_value positions = quantile_positions(&data, take_probabilities(probs));
  SWI_NEED(sw_check(positions));
  sw_value result;
  if (swi_element_count(data.over.type) == 0) {
    result = sw_fill(NAN, sw_shape(positions), data.over.type->dtype);
  } else {
    sw_value sorted = sw_sort(swi_pool(data.x, &data.over, SW_C_CONVENTION), -1, false);
    SWI_NEED(sw_check(sorted));
    result = interpolate(sorted, positions, method);
  }
  return swi_restore_axes(result, &data.over, flags);
}

sw_value(sw_quantile)(sw_value x, sw_value probs, sw_ints axes, sw_quantile_method method,
                      unsigned flags) {
  return SWI_OP("quantile", quantile(x, probs, axes, method, flags));
}

sw_value sw_median(sw_value x, sw_ints axes, sw_quantile_method method, unsigned flags) {
  return SWI_OP("median", sw_quantile(x, 0.5, axes, method, flags));
}

static sw_value rowsum(sw_value x, sw_value group, int64_t n) {
  x = swi_countable(x);
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_rank("`group`", group, 1));
  if (type->rank == 0 || type->shape[0] != sw_count(group))
    return swi_invalid("`group` must have one index per row of %s, not be %s",
                       swi_type_name(type).text, swi_value_name(group).text);
  if (n < 0) return swi_invalid("`n` must not be negative, but is %" PRId64, n);
  swi_type sums = *type;
  sums.shape[0] = n;
  SWI_NEED(swi_type_check(&sums));
  sw_value operands[] = {swi_zeros(&sums), swi_indices_to_write(group, n), x};
  return swi_bind_exact(SWI_SCATTER, &(swi_params){.scatter = {.add = true}}, 3, operands);
}

sw_value sw_rowsum(sw_value x, sw_value group, int64_t n) {
  return SWI_OP("rowsum", rowsum(x, group, n));
}
