/* Moving elements to places that the caller has worked out. A gather could do that, but a view or a
 * join fuses, has a cheap derivative and needs no table. So the pattern is looked for:
 *
 *   from (1, x) at   1 2      ==>      concatenate(broadcast(1), x)  along the second axis
 *                    1 3
 *
 * A block of the result is a view of one source if it can be. Otherwise it is cut along one axis
 * where the source or the stride changes, and only what stays irregular is gathered. */
#include <swage/subset.h>

#include <inttypes.h>
#include <math.h>

#include "base/context.h"
#include "ops/indices.h"
#include "ops/views.h"
#include "runtime/promote.h"
#include "runtime/tree.h"

/* The pieces that may be joined beyond two for each source. A small array lives in registers, so
 * there should be enough for each of its elements. */
enum { SPARE_PIECES = 24, MOST_RUNS = 4, SMALL_BLOCK = 16, MAX_DEPTH = 6 };

/* The sources end with a 0 and a NaN. */
typedef struct {
  int count;
  sw_value *values;
  int64_t *starts; /* of each among all elements, and the end */
  int64_t pieces_left;
} pool;

/* For each element, in row-major order: its source, and its row-major offset there. */
typedef struct {
  swi_type type;
  int64_t count;
  int32_t *sources, *offsets;
} block;

static sw_status block_init(block *b, const swi_type *type) {
  size_t count = (size_t)swi_element_count(type);
  *b = (block){*type, (int64_t)count, swi_scratch(count, sizeof(int32_t)),
               swi_scratch(count, sizeof(int32_t))};
  return b->sources && b->offsets ? SW_OK : swi_failure();
}

static sw_value arranged(pool *p, const block *b, int depth);

/* Gathers */

static sw_value gathered_along(sw_value x, int axis, int64_t count, const int32_t *indices) {
  return swi_gather(x, swi_constant(&(swi_type){SW_I32, 1, {count}}, indices), axis);
}

static sw_value gathered(const pool *p, const block *b) {
  int first = p->count, last = 0;
  for (int64_t i = 0; i < b->count; i++) {
    first = b->sources[i] < first ? b->sources[i] : first;
    last = b->sources[i] > last ? b->sources[i] : last;
  }
  sw_value *flat = swi_new_values(last + 1 - first);
  int32_t *indices = swi_scratch((size_t)b->count, sizeof *indices);
  if (!flat || !indices) return swi_poison();
  for (int s = first; s <= last; s++)
    flat[s - first] = swi_reshape(p->values[s], SW_INTS(sw_count(p->values[s])));
  for (int64_t i = 0; i < b->count; i++)
    indices[i] = (int32_t)(p->starts[b->sources[i]] - p->starts[first] + b->offsets[i]);
  sw_value all = first == last ? *flat : swi_concatenate(last + 1 - first, flat, 0);
  return swi_reshape(gathered_along(all, 0, b->count, indices), swi_shape_of(&b->type));
}

/* x[indices, ] or x[, indices], or a zeroed handle. */
static sw_value gathered_slices(sw_value x, const block *b) {
  const swi_type *type = swi_type_of(x);
  if (type->rank < 2 || type->rank != b->type.rank) return SWI_NOTHING;
  int32_t *indices = swi_scratch((size_t)b->count, sizeof *indices);
  if (!indices) return swi_poison();
  for (int axis = 0; axis < type->rank; axis++) {
    swi_type wanted = *type;
    int64_t size = wanted.shape[axis] = b->type.shape[axis];
    if (!swi_same_shape(&wanted, &b->type)) continue;
    int64_t inner = swi_stride_within(type, axis, type->rank), i = 0;
    for (int64_t k = 0; k < size; k++) indices[k] = (int32_t)(b->offsets[k * inner] / inner);
    for (; i < b->count; i++) {
      int64_t outer = i / inner / size, index = indices[i / inner % size];
      if (index >= type->shape[axis]) break;
      if (b->offsets[i] != (outer * type->shape[axis] + index) * inner + i % inner) break;
    }
    if (i == b->count) return gathered_along(x, axis, size, indices);
  }
  return SWI_NOTHING;
}

/* Evenly spaced elements among zeros, as on a diagonal, or a zeroed handle. */
static sw_value spaced_out(pool *p, const block *b, int depth) {
  int64_t first = 0, last = 0, step = 0, count = 0;
  for (int64_t i = 0; i < b->count; i++) {
    if (b->sources[i] == p->count - 2) continue;
    if (count == 0) first = i;
    if (count == 1) step = i - first;
    if (count++ > 0 && (step == 1 || i - last != step)) return SWI_NOTHING;
    last = i;
  }
  if (count < 2) return SWI_NOTHING;
  block kept;
  SWI_NEED(block_init(&kept, &(swi_type){b->type.dtype, 1, {count}}));
  for (int64_t i = 0; i < count; i++) {
    kept.sources[i] = b->sources[first + i * step];
    kept.offsets[i] = b->offsets[first + i * step];
  }
  sw_value flat = swi_pad(arranged(p, &kept, depth + 1), p->values[p->count - 2], SW_INTS(first),
                          SW_INTS(b->count - 1 - last), SW_INTS(step - 1));
  return swi_reshape(flat, swi_shape_of(&b->type));
}

/* Joins */

typedef enum { AT_NEW_SOURCES, AT_NEW_STRIDES, EVERYWHERE } cutting;

/* Whether the slice at `at` along `axis` belongs to the piece that begins at `first`. */
static bool continues(const block *b, int axis, cutting how, int64_t first, int64_t at) {
  int64_t inner = swi_stride_within(&b->type, axis, b->type.rank);
  int64_t stride = (int64_t)b->offsets[(first + 1) * inner] - b->offsets[first * inner];
  for (int64_t row = at * inner; row < b->count; row += inner * b->type.shape[axis])
    for (int64_t i = row; i < row + inner; i++)
      if (b->sources[i] != b->sources[i - inner] || how == EVERYWHERE ||
          (how == AT_NEW_STRIDES && b->offsets[i] - b->offsets[i - inner] != stride))
        return false;
  return true;
}

/* Sets where each piece ends, and gives their number, or 0 if there are more than `most`. */
static int find_ends(const block *b, int axis, cutting how, int64_t most, int64_t *ends) {
  int count = 0;
  for (int64_t first = 0, size = b->type.shape[axis]; first < size; first = ends[count++]) {
    if (count >= most) return 0;
    ends[count] = first + 1;
    while (ends[count] < size && continues(b, axis, how, first, ends[count])) ends[count]++;
  }
  return count;
}

static sw_value piece_of(pool *p, const block *b, int axis, int64_t first, int64_t end, int depth) {
  swi_type type = b->type;
  type.shape[axis] = end - first;
  block piece;
  SWI_NEED(block_init(&piece, &type));
  int64_t inner = swi_stride_within(&type, axis, type.rank), next = 0;
  for (int64_t row = 0; row < b->count; row += inner * b->type.shape[axis]) {
    for (int64_t i = row + first * inner; i < row + end * inner; i++, next++) {
      piece.sources[next] = b->sources[i];
      piece.offsets[next] = b->offsets[i];
    }
  }
  return arranged(p, &piece, depth + 1);
}

/* Along the axis that gives the fewest pieces, or a zeroed handle if all give too many. */
static sw_value joined(pool *p, const block *b, cutting how, int depth) {
  int64_t most = how == AT_NEW_SOURCES || b->count <= SMALL_BLOCK ? b->count : MOST_RUNS;
  if (most > p->pieces_left + 1) most = p->pieces_left + 1;
  int64_t *ends = swi_scratch((size_t)most, sizeof *ends);
  if (!ends) return swi_poison();
  int best = -1;
  for (int axis = 0; axis < b->type.rank; axis++) {
    int count = find_ends(b, axis, how, best < 0 ? most : most - 1, ends);
    if (count < 2) continue;
    best = axis;
    most = count;
  }
  if (best < 0) return SWI_NOTHING;
  int count = find_ends(b, best, how, most, ends);
  p->pieces_left -= count - 1;
  sw_value *pieces = swi_new_values(count);
  if (!pieces) return swi_poison();
  for (int i = 0; i < count; i++)
    pieces[i] = piece_of(p, b, best, i ? ends[i - 1] : 0, ends[i], depth);
  return swi_concatenate(count, pieces, best);
}

static sw_value arranged(pool *p, const block *b, int depth) {
  bool has_one_source = true;
  for (int64_t i = 1; i < b->count; i++) has_one_source &= b->sources[i] == b->sources[0];
  sw_value x = p->values[b->sources[0]], result = SWI_NOTHING;
  if (has_one_source) result = swi_view_at(x, b->offsets, swi_shape_of(&b->type));
  if (has_one_source && !result.id && b->count > SMALL_BLOCK) result = gathered_slices(x, b);
  if (!result.id && depth < MAX_DEPTH) {
    if (!has_one_source) result = spaced_out(p, b, depth);
    if (!result.id) result = joined(p, b, has_one_source ? AT_NEW_STRIDES : AT_NEW_SOURCES, depth);
    if (!result.id && has_one_source) result = joined(p, b, EVERYWHERE, depth);
  }
  return result.id ? result : gathered(p, b);
}

/* The caller's positions */

/* The row-major offset of an element that is counted in the convention's order. */
static int32_t offset_of(const swi_type *type, int32_t position) {
  if (type->rank < 2 || !swi_r_convention()) return position;
  int32_t offset = 0;
  for (int axis = 0; axis < type->rank; axis++) {
    int32_t size = (int32_t)type->shape[axis];
    offset = offset * size + position % size;
    position /= size;
  }
  return offset;
}

static int source_of(const pool *p, int64_t position) {
  int low = 0, high = p->count;
  while (high - low > 1) {
    int middle = low + (high - low) / 2;
    *(p->starts[middle] <= position ? &low : &high) = middle;
  }
  return low;
}

static sw_status locate(const pool *p, const int32_t *positions, block *b) {
  int64_t total = p->starts[p->count - 2];
  const swi_type *type = NULL;
  for (int32_t i = 0, source = 0; i < b->count; i++) {
    if (positions[i] > total)
      return swi_refuse("position %d is past the %" PRId64 " elements of `sources`", positions[i],
                        total);
    int64_t position = positions[i] > 0 ? positions[i] - 1 : total + (positions[i] < 0);
    if (!type || position < p->starts[source] || position >= p->starts[source + 1]) {
      source = source_of(p, position);
      type = swi_type_of(p->values[source]);
    }
    int32_t place = offset_of(&b->type, i);
    b->sources[place] = source;
    b->offsets[place] = offset_of(type, (int32_t)(position - p->starts[source]));
  }
  return SW_OK;
}

static sw_status pool_init(pool *p, sw_value sources) {
  swi_values leaves;
  SWI_TRY(swi_flatten(sources, &leaves));
  if (leaves.count)
    SWI_TRY(swi_apply_promotion((swi_promotion){.kind = SWI_PROMOTE_TO_FLOAT}, SWI_FLOATS,
                                leaves.count, leaves.items));
  int count = leaves.count + 2;
  *p = (pool){count, swi_new_values(count), swi_scratch((size_t)count + 1, sizeof *p->starts),
              2 * (int64_t)leaves.count + SPARE_PIECES};
  if (!p->values || !p->starts) return swi_failure();
  sw_dtype dtype = leaves.count ? sw_dtype_of(leaves.items[0]) : swi_default_dtype(SW_FLOAT);
  for (int i = 0; i < count; i++) {
    p->values[i] = i < leaves.count
                       ? leaves.items[i]
                       : swi_scalar_value(dtype, swi_scalar_of(i == count - 1 ? NAN : 0, dtype));
    SWI_TRY(sw_check(p->values[i]));
    p->starts[i + 1] = p->starts[i] + sw_count(p->values[i]);
    if (p->starts[i + 1] > INT32_MAX)
      return swi_fail(SW_ERR_LIMIT, "`sources` have too many elements");
  }
  return SW_OK;
}

static sw_value rearrange(sw_value sources, const int32_t *positions, sw_ints shape) {
  pool p;
  swi_type type;
  SWI_NEED(pool_init(&p, sources));
  SWI_NEED(swi_type_init(&type, sw_dtype_of(p.values[0]), shape));
  if (swi_element_count(&type) == 0) return swi_zeros(&type);
  if (swi_element_count(&type) > INT32_MAX)
    return swi_error(SW_ERR_LIMIT, "`shape` has too many elements");
  if (!positions) return swi_invalid("`positions` is NULL");
  block all;
  SWI_NEED(block_init(&all, &type));
  SWI_NEED(locate(&p, positions, &all));
  return arranged(&p, &all, 0);
}

sw_value sw_rearrange(sw_value sources, const int32_t *positions, sw_ints shape) {
  return SWI_OP("rearrange", rearrange(sources, positions, shape));
}
