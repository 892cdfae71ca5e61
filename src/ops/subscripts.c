/* Checking subscripts, and reducing each to a span, a position or a list of positions. */
#include "ops/subscripts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include <swage/arithmetic.h>
#include <swage/subset.h>

#include "base/alloc.h"
#include "base/context.h"
#include "base/map.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/layout.h"
#include "runtime/ensure.h"

#define OUT_OF_RANGE(index)                                                                        \
  "index " index " is out of range for %" PRId64 " positions, counted from %d"

/* Spans as callers hold them: static leaves, so that a jitted function can take one. */

typedef struct {
  int64_t from, to, step;
} span;

static uint64_t hash_span(const void *payload) {
  const span *s = payload;
  return swi_mix(swi_mix((uint64_t)s->from, (uint64_t)s->to), (uint64_t)s->step);
}

static bool equal_spans(const void *left, const void *right) {
  const span *a = left, *b = right;
  return a->from == b->from && a->to == b->to && a->step == b->step;
}

static const sw_static_class span_class = {sizeof span_class, hash_span, equal_spans, swi_free};

static sw_value new_span(span given) {
  if (given.step == 0) return swi_invalid("`step` must not be 0");
  span *payload = swi_malloc(sizeof *payload);
  if (!payload) return swi_poison();
  *payload = given;
  return sw_static(&span_class, payload);
}

sw_value sw_span(int64_t from, int64_t to, int64_t step) {
  return SWI_OP("span", new_span((span){from, to, step}));
}

/* Known positions */

static swi_subscript span_of(int64_t start, int64_t step, int64_t count) {
  return (swi_subscript){.form = SWI_BY_SPAN,
                         .count = count,
                         .start = count ? start : 0,
                         .step = count > 1 ? step : 1,
                         .unique = true};
}

static int64_t lowest_of(const swi_subscript *s) {
  return s->step > 0 ? s->start : s->start + (s->count - 1) * s->step;
}

static int64_t *new_positions(int64_t count) { return swi_scratch((size_t)count, sizeof(int64_t)); }

static sw_value constant_indices(const int64_t *positions, int64_t count, int64_t size) {
  swi_type type = {swi_index_dtype(size), 1, {count}};
  if (type.dtype == SW_I64) return swi_constant(&type, positions);
  int32_t *narrow = swi_scratch((size_t)count, sizeof *narrow);
  if (!narrow) return swi_poison();
  for (int64_t i = 0; i < count; i++) narrow[i] = (int32_t)positions[i];
  return swi_constant(&type, narrow);
}

static bool is_span(const int64_t *positions, int64_t count, swi_subscript *out) {
  int64_t step = count > 1 ? positions[1] - positions[0] : 1;
  for (int64_t i = 2; i < count; i++)
    if (positions[i] - positions[i - 1] != step) return false;
  *out = span_of(count ? positions[0] : 0, step, count);
  return step != 0;
}

static sw_status from_positions(const int64_t *positions, int64_t count, int64_t size,
                                swi_subscript *out) {
  if (is_span(positions, count, out)) return SW_OK;
  *out = (swi_subscript){.form = SWI_BY_LIST, .count = count, .unique = true};
  for (int64_t i = 1; i < count; i++) out->unique &= positions[i] > positions[i - 1];
  out->indices = constant_indices(positions, count, size);
  return sw_check(out->indices);
}

/* The row-major offsets where `mask` is true, in the convention's order of elements. */
static sw_status from_known_mask(const bool *mask, const swi_type *type, swi_subscript *out) {
  int64_t total = swi_element_count(type), count = 0;
  for (int64_t i = 0; i < total; i++) count += mask[i];
  int64_t *positions = new_positions(count);
  if (!positions) return swi_failure();
  bool column_major = swi_r_convention() && type->rank > 1;
  int64_t at[SWI_MAX_RANK] = {0}, strides[SWI_MAX_RANK];
  for (int axis = 0; axis < type->rank; axis++)
    strides[axis] = swi_stride_within(type, axis, type->rank);
  for (int64_t found = 0, offset = 0; found < count;) {
    positions[found] = offset;
    found += mask[offset];
    if (!column_major) offset++;
    for (int axis = 0; column_major && axis < type->rank; axis++) {
      offset += strides[axis];
      if (++at[axis] < type->shape[axis]) break;
      offset -= at[axis] * strides[axis];
      at[axis] = 0;
    }
  }
  return from_positions(positions, count, total, out);
}

/* All positions but `excluded`. */
static sw_status from_exclusions(const int64_t *excluded, int64_t count, int64_t size,
                                 swi_subscript *out) {
  swi_subscript run;
  if (is_span(excluded, count, &run) && llabs(run.step) == 1 &&
      (lowest_of(&run) == 0 || lowest_of(&run) + count == size)) {
    *out = span_of(lowest_of(&run) == 0 ? count : 0, 1, size - count);
    return SW_OK;
  }
  bool *kept = swi_scratch((size_t)size, sizeof *kept);
  if (!kept) return swi_failure();
  for (int64_t i = 0; i < size; i++) kept[i] = true;
  for (int64_t i = 0; i < count; i++) kept[excluded[i]] = false;
  return from_known_mask(kept, &(swi_type){SW_BOOL, 1, {size}}, out);
}

static swi_name index_name(double index) {
  return swi_scalar_name((swi_scalar){.f64 = index}, SW_F64);
}

static sw_status require_whole(double index) {
  if (isfinite(index) && index == trunc(index)) return SW_OK;
  return swi_refuse("an index must be a whole number, not %s", index_name(index).text);
}

static sw_status known_position(double index, int64_t size, int64_t *position) {
  double offset = index - swi_origin();
  if (offset >= 0 && offset < (double)size) {
    *position = (int64_t)offset;
    if ((double)*position == offset) return SW_OK;
  }
  SWI_TRY(require_whole(index));
  return swi_refuse(OUT_OF_RANGE("%s"), index_name(index).text, size, swi_origin());
}

/* R's negative indices. One past the end excludes nothing. */
static sw_status from_negatives(const void *elements, sw_dtype dtype, int64_t count, int64_t size,
                                swi_subscript *out) {
  int64_t *excluded = new_positions(count), found = 0;
  if (!excluded) return swi_failure();
  for (int64_t i = 0; i < count; i++) {
    double index = swi_element_at(elements, dtype, i);
    SWI_TRY(require_whole(index));
    if (dtype == SW_I32 && index == INT32_MIN) return swi_refuse("an index must not be NA");
    if (index >= 0) return swi_refuse("negative indices cannot go with %s", index_name(index).text);
    if (-index <= (double)size) excluded[found++] = (int64_t)-index - 1;
  }
  return from_exclusions(excluded, found, size, out);
}

static int64_t *known_positions(const void *elements, const swi_type *type, int64_t size) {
  int64_t count = swi_element_count(type), *positions = new_positions(count);
  for (int64_t i = 0; positions && i < count; i++)
    if (known_position(swi_element_at(elements, type->dtype, i), size, &positions[i]) != SW_OK)
      return NULL;
  return positions;
}

static sw_status from_bare(sw_value indices, int64_t size, swi_subscript *out) {
  const void *elements = swi_known_elements("an index", indices);
  if (!elements) return swi_failure();
  const swi_type *type = swi_type_of(indices);
  int64_t count = swi_element_count(type);
  if (swi_r_convention() && count && swi_element_at(elements, type->dtype, 0) < 0)
    return from_negatives(elements, type->dtype, count, size, out);
  const int64_t *positions = known_positions(elements, type, size);
  if (!positions) return swi_failure();
  SWI_TRY(from_positions(positions, count, size, out));
  out->drops_axis = type->rank == 0;
  return SW_OK;
}

static sw_status from_span(span given, int64_t size, swi_subscript *out) {
  bool ascends = given.step > 0, included = swi_r_convention();
  *out = span_of(0, 1, 0);
  if (given.from == given.to ? !included : (given.from < given.to) != ascends) return SW_OK;
  uint64_t from = (uint64_t)given.from, to = (uint64_t)given.to, step = (uint64_t)given.step;
  uint64_t steps = ((ascends ? to - from : from - to) - !included) / (ascends ? step : 0 - step);
  int64_t last = (int64_t)(from + steps * step), start = 0, end = 0;
  bool excludes = swi_r_convention() && given.from < 0 && last < 0;
  double sign = excludes ? -1 : 1;
  SWI_TRY(known_position(sign * (double)given.from, size, &start));
  SWI_TRY(known_position(sign * (double)last, size, &end));
  int64_t count = (int64_t)steps + 1;
  *out = span_of(start, steps ? (end - start) / (count - 1) : 1, count);
  if (!excludes) return SW_OK;
  int64_t *excluded = new_positions(count);
  if (!excluded) return swi_failure();
  for (int64_t i = 0; i < count; i++) excluded[i] = out->start + i * out->step;
  return from_exclusions(excluded, count, size, out);
}

/* Positions known only at run time */

/* In R, y[-i] leaves elements out, which changes the shape. That is what the user means if the
 * subscript is a plain number, or is written with a minus. Any other negative one, such as t - 2 at
 * the first step of a loop, is only out of range. */
static bool may_mean_exclusion(const swi_operand *index) {
  return swi_r_convention() &&
         (index->bare || (index->node && swi_made_by(index->node, SWI_NEGATE)));
}

/* Sets out->indices, and out->within or else checks them. */
static sw_status take_indices(sw_value given, int64_t size, swi_access access, swi_subscript *out) {
  const swi_operand *operand = swi_operand_of(given);
  if (!operand) return swi_failure();
  bool is_double = operand->bare && swi_is_float(operand->type->dtype);
  sw_value index = is_double ? swi_convert_checked(given, SW_I64) : swi_materialize(given);
  out->indices = swi_write_index(index, size);
  SWI_TRY(sw_check(out->indices));
  if (may_mean_exclusion(operand))
    SWI_TRY(swi_ensure(sw_ge(index, 0), 1, &index,
                       "the subscript {} is negative, so the shape of the result would depend on "
                       "it: make the argument that it comes from `static`"));
  sw_value within = swi_index_is_within(out->indices, size - 1);
  if (access != SWI_TO_READ_FLOATS || swi_current.checks)
    return swi_ensure(within, 1, &index, OUT_OF_RANGE("{}"), size, swi_origin());
  out->within = swi_holds_now(within) ? SWI_NOTHING : within;
  return sw_check(within);
}

sw_value swi_indices_to_write(sw_value indices, int64_t size) {
  if (sw_kind_of(indices) != SW_KIND_BARE) {
    swi_subscript taken;
    SWI_NEED(take_indices(indices, size, SWI_TO_WRITE, &taken));
    return taken.indices;
  }
  const swi_type *type = swi_type_of(indices);
  SWI_NEED(swi_require_dtype("an index", type->dtype, SWI_NUMERIC));
  const void *elements = swi_known_elements("an index", indices);
  const int64_t *positions = elements ? known_positions(elements, type, size) : NULL;
  return positions ? constant_indices(positions, swi_element_count(type), size) : swi_poison();
}

/* Subscripts of any kind */

static sw_status from_mask(sw_value mask, swi_access access, swi_subscript *out) {
  const swi_type *type = swi_type_of(mask);
  if (sw_kind_of(mask) != SW_KIND_TRACED) {
    const bool *elements = swi_known_elements("a mask", mask);
    return elements ? from_known_mask(elements, type, out) : swi_failure();
  }
  if (access != SWI_TO_WRITE_SCALAR)
    return swi_refuse(
        "how much the traced mask %s selects is not known, so it can only be assigned "
        "a scalar; ifelse keeps the shape",
        swi_type_name(type).text);
  /* Every position is written, and the writes where the mask is false are dropped. */
  int64_t size = swi_element_count(type);
  sw_value all = swi_iota(swi_index_dtype(size), SW_INTS(size), 0);
  *out = (swi_subscript){.form = SWI_BY_LIST, .count = size, .indices = sw_ifelse(mask, all, -1)};
  return sw_check(out->indices);
}

static sw_status require_readable(int64_t count, int64_t size, swi_access access) {
  if (access >= SWI_TO_WRITE || count == 0 || size > 0) return SW_OK;
  return swi_refuse("there is no position to read");
}

sw_convention swi_grid_order(swi_access access) {
  return access >= SWI_TO_WRITE ? swi_current.convention : SW_C_CONVENTION;
}

/* Indices with several axes, as in table[tokens, ]. */
static sw_status from_grid(sw_value given, int64_t size, swi_access access, swi_subscript *out) {
  const swi_type *type = swi_type_of(given);
  if (type->dtype == SW_BOOL)
    return swi_refuse("a mask has one axis, unless it is the only subscript and has the whole "
                      "shape; this is %s",
                      swi_value_name(given).text);
  *out = (swi_subscript){.form = SWI_BY_LIST, .count = swi_element_count(type), .grid = type};
  SWI_TRY(require_readable(out->count, size, access));
  if (sw_kind_of(given) == SW_KIND_BARE)
    out->indices = swi_reshape(swi_indices_to_write(given, size), swi_shape_of(type));
  else
    SWI_TRY(take_indices(given, size, access, out));
  out->indices = swi_flatten_as(out->indices, swi_grid_order(access));
  if (out->within.id) out->within = swi_flatten_as(out->within, swi_grid_order(access));
  return sw_check(out->indices);
}

static sw_status from_subscript(sw_value given, int64_t size, swi_access access,
                                swi_subscript *out) {
  *out = span_of(0, 1, size);
  if (swi_is_omitted(given)) return SW_OK;
  const span *range =
      sw_kind_of(given) == SW_KIND_STATIC ? sw_static_payload(given, &span_class) : NULL;
  if (range) return from_span(*range, size, out);
  const swi_type *type = swi_type_of(given);
  if (!type) return swi_failure();
  int64_t count = swi_element_count(type);
  if (type->rank > 1) return from_grid(given, size, access, out);
  if (type->dtype == SW_BOOL && count != size)
    return swi_refuse("a mask must have %" PRId64 " elements, not be %s", size,
                      swi_value_name(given).text);
  if (type->dtype == SW_BOOL) return from_mask(given, access, out);
  if (sw_kind_of(given) == SW_KIND_BARE) return from_bare(given, size, out);
  SWI_TRY(require_readable(count, size, access));
  *out = (swi_subscript){.form = type->rank ? SWI_BY_LIST : SWI_BY_POSITION,
                         .count = count,
                         .drops_axis = type->rank == 0,
                         .unique = count <= 1};
  return take_indices(given, size, access, out);
}

static sw_status from_bare_matrix(sw_value matrix, const swi_type *x, swi_subscript *out) {
  const swi_type *type = swi_type_of(matrix);
  const void *elements = swi_known_elements("an index", matrix);
  int64_t *offsets = elements ? new_positions(type->shape[0]) : NULL;
  if (!offsets) return swi_failure();
  for (int64_t row = 0; row < type->shape[0]; row++)
    for (int axis = 0; axis < x->rank; axis++) {
      int64_t position = 0;
      double index = swi_element_at(elements, type->dtype, row * x->rank + axis);
      SWI_TRY(known_position(index, x->shape[axis], &position));
      offsets[row] = offsets[row] * x->shape[axis] + position;
    }
  return from_positions(offsets, type->shape[0], swi_element_count(x), out);
}

static sw_status from_matrix(sw_value matrix, const swi_type *x, swi_access access,
                             swi_subscript *out) {
  if (sw_kind_of(matrix) == SW_KIND_BARE) return from_bare_matrix(matrix, x, out);
  int64_t rows = sw_size(matrix, 0), total = swi_element_count(x);
  SWI_TRY(require_readable(rows, total, access));
  swi_offsets offsets = swi_offsets_begin(total, SW_INTS(rows));
  sw_value within = SWI_NOTHING;
  for (int axis = 0; axis < x->rank; axis++) {
    swi_subscript column = {0};
    SWI_TRY(take_indices(swi_remove_axis(swi_slice_axis(matrix, 1, axis, axis + 1), 1),
                         x->shape[axis], access, &column));
    if (column.within.id) within = within.id ? sw_and(within, column.within) : column.within;
    swi_offsets_add(&offsets, column.indices, SW_INTS(0), swi_stride_within(x, axis, x->rank));
  }
  *out = (swi_subscript){
      .form = SWI_BY_LIST, .count = rows, .indices = swi_offsets_end(&offsets), .within = within};
  return sw_check(out->indices);
}

static const swi_type *type_of_only(swi_values subscripts) {
  sw_kind kind = subscripts.count == 1 ? sw_kind_of(subscripts.items[0]) : SW_KIND_NULL;
  bool is_operand = kind == SW_KIND_ARRAY || kind == SW_KIND_BARE || kind == SW_KIND_TRACED;
  return is_operand ? swi_type_of(subscripts.items[0]) : NULL;
}

bool swi_is_element_mask(const swi_type *type, swi_values subscripts) {
  const swi_type *only = type_of_only(subscripts);
  return only && only->dtype == SW_BOOL && swi_same_shape(only, type);
}

static bool is_index_matrix(const swi_type *type, swi_values subscripts) {
  const swi_type *only = type_of_only(subscripts);
  return only && only->dtype != SW_BOOL && only->rank == 2 && only->shape[1] == type->rank &&
         type->rank > 0;
}

static sw_status resolve_subscripts(swi_selection *selection, const swi_type *type,
                                    swi_values subscripts, swi_access access) {
  swi_subscript *axes = selection->axes;
  selection->type = (swi_type){type->dtype, 1, {swi_element_count(type)}};
  if (swi_is_element_mask(type, subscripts)) return from_mask(subscripts.items[0], access, axes);
  if (is_index_matrix(type, subscripts))
    return from_matrix(subscripts.items[0], type, access, axes);
  /* As a grid, its meaning would hang on its number of columns. */
  const swi_type *only = type_of_only(subscripts);
  if (only && only->dtype != SW_BOOL && only->rank > 1 && type->rank > 1)
    return swi_refuse("as the only subscript, %s needs a column per axis of %s; to select along "
                      "one axis, give the others a subscript too",
                      swi_value_name(subscripts.items[0]).text, swi_type_name(type).text);
  /* To a subscript, a scalar is a vector of one. */
  if (type->rank == 0 && subscripts.count == 1) {
    SWI_TRY(from_subscript(subscripts.items[0], 1, access, axes));
    axes->drops_axis |= swi_is_omitted(subscripts.items[0]);
    return SW_OK;
  }
  if (subscripts.count > type->rank)
    return swi_refuse("%d subscripts are too many for %s", subscripts.count,
                      swi_type_name(type).text);
  selection->type = *type;
  for (int axis = 0; axis < type->rank; axis++) {
    sw_value given = axis < subscripts.count ? subscripts.items[axis] : SWI_NOTHING;
    if (from_subscript(given, type->shape[axis], access, &axes[axis]) != SW_OK)
      return swi_add_context("axis %d of %s", axis + swi_origin(), swi_type_name(type).text);
  }
  return SW_OK;
}

sw_status swi_selection_init(swi_selection *selection, const swi_type *type, swi_values subscripts,
                             swi_access access) {
  SWI_TRY(resolve_subscripts(selection, type, subscripts, access));
  swi_type *block = &selection->block, *result = &selection->result;
  *block = selection->type;
  *result = (swi_type){.dtype = type->dtype};
  for (int axis = 0; axis < block->rank; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    block->shape[axis] = s->count;
    sw_ints sizes = s->grid ? swi_shape_of(s->grid) : (sw_ints){!s->drops_axis, &s->count};
    if (result->rank + sizes.count > SWI_MAX_RANK)
      return swi_fail(SW_ERR_LIMIT, "the selection would have more than %d axes", SWI_MAX_RANK);
    for (int i = 0; i < sizes.count; i++) result->shape[result->rank++] = sizes.items[i];
  }
  return swi_type_check(result);
}

sw_status swi_take_subscripts(sw_value list, swi_values *subscripts) {
  *subscripts = (swi_values){0};
  if (sw_kind_of(list) == SW_KIND_NULL) return SW_OK;
  swi_list *items = swi_object_of(list, SW_KIND_LIST);
  if (!items) return swi_failure();
  *subscripts = (swi_values){items->count, items->items};
  return SW_OK;
}

void swi_box_init(swi_box *box, const swi_selection *selection) {
  int rank = selection->type.rank;
  *box = (swi_box){.start.count = rank, .sizes.count = rank};
  for (int axis = 0; axis < rank; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    box->moves |= s->form == SWI_BY_POSITION;
    box->sizes.items[axis] = s->form == SWI_BY_LIST ? selection->type.shape[axis] : 1;
    if (s->form != SWI_BY_SPAN) continue;
    box->start.items[axis] = lowest_of(s);
    box->sizes.items[axis] = (s->count - 1) * llabs(s->step) + 1;
    if (s->step < 0) box->descending.items[box->descending.count++] = axis;
  }
}

sw_status swi_box_place(swi_box *box, const swi_selection *selection) {
  int rank = selection->type.rank;
  sw_dtype dtype = SW_I32;
  for (int axis = 0; axis < rank; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    bool moves = s->form == SWI_BY_POSITION;
    box->starts[axis] = moves ? s->indices : sw_int(box->start.items[axis]);
    if ((moves ? sw_dtype_of(s->indices) : swi_index_dtype(box->start.items[axis])) == SW_I64)
      dtype = SW_I64;
  }
  for (int axis = 0; axis < rank; axis++) {
    box->starts[axis] = swi_convert(box->starts[axis], dtype);
    SWI_TRY(sw_check(box->starts[axis]));
  }
  return SW_OK;
}
