/* Walking and copying strided host memory. */
#include "backend/strided.h"

#include <limits.h>
#include <stdlib.h>

#include "backend/kernels/isa.h"
#include "base/parallel.h"

enum {
  CHUNK_BYTES = 256 << 10, /* enough work to pay for waking a thread */
  TILE = 64,               /* the side of a square whose rows and columns both stay in the cache */
  CACHE_LINE = 64,
  VECTOR = 16,
  SHORT_ROW = 8
};

void swi_row_major_strides(sw_ints shape, int64_t *strides) {
  int64_t stride = 1;
  for (int axis = shape.count - 1; axis >= 0; axis--) {
    strides[axis] = stride;
    stride *= shape.items[axis];
  }
}

void swi_buffer_strides(const swi_buffer *buffer, const swi_type *type, int64_t *strides) {
  if (buffer->strides)
    memcpy(strides, buffer->strides, (size_t)type->rank * sizeof *strides);
  else
    swi_row_major_strides(swi_shape_of(type), strides);
}

bool swi_is_row_major(sw_ints shape, const int64_t *strides) {
  int64_t stride = 1;
  for (int axis = shape.count - 1; axis >= 0; axis--) {
    if (shape.items[axis] != 1 && strides[axis] != stride) return false;
    stride *= shape.items[axis];
  }
  return true;
}

/* A rectangle of elements. Its strides are in bytes, outer first. */
typedef struct {
  int64_t rows, columns;
  int64_t to[2], from[2];
} rectangle;

SWI_ALWAYS_INLINE void fill_row(int64_t count, size_t width, char *to, const char *from) {
  char pattern[32];
  for (size_t at = 0; at < sizeof pattern; at += width) memcpy(pattern + at, from, width);
  size_t size = (size_t)count * width, at = 0;
  for (; at + sizeof pattern <= size; at += sizeof pattern)
    memcpy(to + at, pattern, sizeof pattern);
  for (; at < size; at += width) memcpy(to + at, pattern, width);
}

SWI_ALWAYS_INLINE void copy_at_width(rectangle r, size_t width, char *to, const char *from) {
  bool whole_rows = r.to[1] == (int64_t)width && r.columns >= SHORT_ROW;
  for (int64_t i = 0; i < r.rows; i++) {
    char *row = to + i * r.to[0];
    const char *source = from + i * r.from[0];
    if (whole_rows && r.from[1] == (int64_t)width) {
      memcpy(row, source, (size_t)r.columns * width);
    } else if (whole_rows && r.from[1] == 0) {
      fill_row(r.columns, width, row, source);
    } else {
      for (int64_t j = 0; j < r.columns; j++)
        memcpy(row + j * r.to[1], source + j * r.from[1], width);
    }
  }
}

static void copy_rectangle(const rectangle *r, size_t width, char *to, const char *from) {
  switch (width) {
  case 1: copy_at_width(*r, 1, to, from); break;
  case 2: copy_at_width(*r, 2, to, from); break;
  case 4: copy_at_width(*r, 4, to, from); break;
  default: copy_at_width(*r, 8, to, from); break;
  }
}

void swi_copy_row(int64_t count, size_t width, void *to, int64_t to_stride, const void *from,
                  int64_t from_stride) {
  int64_t bytes = (int64_t)width;
  rectangle row = {1, count, {0, to_stride * bytes}, {0, from_stride * bytes}};
  copy_rectangle(&row, width, to, from);
}

SWI_ALWAYS_INLINE void copy_from_at_width(int64_t count, size_t width, char *to, const char *from,
                                          const int64_t *offsets) {
  for (int64_t i = 0; i < count; i++)
    memcpy(to + (size_t)i * width, from + offsets[i] * (int64_t)width, width);
}

void swi_copy_from(int64_t count, size_t width, void *to, const void *from,
                   const int64_t *offsets) {
  switch (width) {
  case 1: copy_from_at_width(count, 1, to, from, offsets); break;
  case 2: copy_from_at_width(count, 2, to, from, offsets); break;
  case 4: copy_from_at_width(count, 4, to, from, offsets); break;
  default: copy_from_at_width(count, 8, to, from, offsets); break;
  }
}

void swi_walk_init(swi_walk *walk, sw_ints shape, int n_arrays, const int64_t *const *strides) {
  int64_t row_major[SWI_MAX_RANK];
  swi_row_major_strides(shape, row_major);
  int rank = 0;
  for (int axis = 0; axis < shape.count; axis++) {
    int64_t size = shape.items[axis];
    if (size == 1) continue;
    bool merges = rank > 0;
    for (int k = 0; k < n_arrays && merges; k++)
      merges = walk->strides[k][rank - 1] == (strides[k] ? strides[k] : row_major)[axis] * size;
    if (!merges) walk->shape[rank++] = 1;
    walk->shape[rank - 1] *= size;
    for (int k = 0; k < n_arrays; k++)
      walk->strides[k][rank - 1] = (strides[k] ? strides[k] : row_major)[axis];
  }
  if (rank == 0) {
    walk->shape[rank++] = 1;
    for (int k = 0; k < n_arrays; k++) walk->strides[k][0] = 1;
  }
  walk->rank = rank;
  walk->n_arrays = n_arrays;
}

int64_t swi_walk_offset(const swi_walk *walk, int array, int64_t position) {
  int64_t offset = 0;
  for (int axis = walk->rank - 1; axis > 0; axis--) {
    offset += position % walk->shape[axis] * walk->strides[array][axis];
    position /= walk->shape[axis];
  }
  return offset + position * walk->strides[array][0];
}

void swi_walk_offsets(const swi_walk *walk, int array, int64_t position, int64_t count,
                      int64_t *offsets) {
  const int64_t *shape = walk->shape, *strides = walk->strides[array];
  int last = walk->rank - 1;
  int64_t index[SWI_MAX_RANK], offset = swi_walk_offset(walk, array, position);
  for (int axis = last; axis >= 0; position /= shape[axis--]) index[axis] = position % shape[axis];

  for (int64_t stride = strides[last]; count > 0;) {
    int64_t run = swi_smaller(shape[last] - index[last], count);
    count -= run;
    index[last] += run;
    for (; run > 0; run--, offset += stride) *offsets++ = offset;
    for (int axis = last; axis > 0 && index[axis] == shape[axis]; axis--) {
      index[axis] = 0;
      index[axis - 1]++;
      offset += strides[axis - 1] - shape[axis] * strides[axis];
    }
  }
}

/* A copy cut into tiles: rectangles over two axes, repeated over the others. */
typedef struct {
  swi_walk outer;
  rectangle whole;
  int64_t tile_rows, tile_columns, down, across, tiles, tiles_per_chunk;
  size_t width;
  void (*copy_tile)(const rectangle *r, size_t width, char *to, const char *from);
  char *to;
  const char *from;
} tiled_copy;

/* Vectors of 16 bytes, which every processor has, at any address. */
typedef uint64_t pair __attribute__((vector_size(VECTOR), aligned(1), may_alias));
typedef uint32_t quartet __attribute__((vector_size(VECTOR), aligned(1), may_alias));

static inline void transpose_pairs(char *to, int64_t to_pitch, const char *from, int64_t pitch) {
  pair a = *(const pair *)from, b = *(const pair *)(from + pitch);
  *(pair *)to = (pair){a[0], b[0]};
  *(pair *)(to + to_pitch) = (pair){a[1], b[1]};
}

/* Interleaves neighbouring rows, which leaves pairs of pairs to transpose. */
static inline void transpose_quartets(char *to, int64_t to_pitch, const char *from, int64_t pitch) {
  quartet a = *(const quartet *)from, b = *(const quartet *)(from + pitch);
  quartet c = *(const quartet *)(from + 2 * pitch), d = *(const quartet *)(from + 3 * pitch);
  quartet left[] = {{a[0], b[0], a[1], b[1]}, {c[0], d[0], c[1], d[1]}};
  quartet right[] = {{a[2], b[2], a[3], b[3]}, {c[2], d[2], c[3], d[3]}};
  transpose_pairs(to, to_pitch, (const char *)left, VECTOR);
  transpose_pairs(to + 2 * to_pitch, to_pitch, (const char *)right, VECTOR);
}

/* The source has whole columns, and the target whole rows. Squares go through vectors, and the
 * edges singly. */
SWI_ALWAYS_INLINE void transpose_at_width(rectangle r, size_t width, char *to, const char *from) {
  int64_t bytes = (int64_t)width, side = VECTOR / bytes;
  int64_t rows = r.rows / side * side, columns = r.columns / side * side;
  for (int64_t i = 0; i < rows; i += side)
    for (int64_t j = 0; j < columns; j += side)
      (side == 2 ? transpose_pairs : transpose_quartets)(
          to + i * r.to[0] + j * bytes, r.to[0], from + i * bytes + j * r.from[1], r.from[1]);
  rectangle right = r, below = r;
  right.rows = rows;
  right.columns -= columns;
  below.rows -= rows;
  if (right.columns > 0)
    copy_rectangle(&right, width, to + columns * bytes, from + columns * r.from[1]);
  if (below.rows > 0) copy_rectangle(&below, width, to + rows * r.to[0], from + rows * bytes);
}

static void transpose_rectangle(const rectangle *r, size_t width, char *to, const char *from) {
  if (width < 4 || swi_smaller(r->rows, r->columns) < SHORT_ROW / 2)
    copy_rectangle(r, width, to, from);
  else if (width == 4)
    transpose_at_width(*r, 4, to, from);
  else
    transpose_at_width(*r, 8, to, from);
}

static void prefetch_rows(const char *first, int64_t rows, int64_t pitch, int64_t bytes) {
  for (int64_t i = 0; i < rows; i++)
    for (int64_t at = 0; at < bytes; at += CACHE_LINE)
      __builtin_prefetch(first + i * pitch + at, 0, 2);
}

/* Memory answers slowly to accesses that hop between many rows, so this first asks for both sides
 * of the tile, each in its own order. */
static void transpose_tile(const rectangle *r, size_t width, char *to, const char *from) {
  if (r->rows > SHORT_ROW && r->columns > SHORT_ROW) {
    prefetch_rows(from, r->columns, r->from[1], r->rows * (int64_t)width);
    prefetch_rows(to, r->rows, r->to[0], r->columns * (int64_t)width);
  }
  transpose_rectangle(r, width, to, from);
}

static void copy_tiles(void *context, int64_t chunk, int worker) {
  (void)worker;
  const tiled_copy *copy = context;
  int64_t first = chunk * copy->tiles_per_chunk, bytes = (int64_t)copy->width;
  int64_t end = swi_smaller(first + copy->tiles_per_chunk, copy->tiles);
  rectangle r = copy->whole;
  for (int64_t tile = first; tile < end; tile++) {
    int64_t column = tile % copy->across * copy->tile_columns;
    int64_t row = tile / copy->across % copy->down * copy->tile_rows;
    int64_t plane = tile / copy->across / copy->down;
    r.rows = swi_smaller(copy->tile_rows, copy->whole.rows - row);
    r.columns = swi_smaller(copy->tile_columns, copy->whole.columns - column);
    int64_t to = swi_walk_offset(&copy->outer, 0, plane) * bytes;
    int64_t from = swi_walk_offset(&copy->outer, 1, plane) * bytes;
    copy->copy_tile(&r, copy->width, copy->to + to + row * r.to[0] + column * r.to[1],
                    copy->from + from + row * r.from[0] + column * r.from[1]);
  }
}

/* Removes an axis from a walk over two arrays, and makes it side `side` of a rectangle. */
static int64_t take_axis(swi_walk *walk, int axis, size_t width, rectangle *r, int side) {
  int64_t size = walk->shape[axis];
  r->to[side] = walk->strides[0][axis] * (int64_t)width;
  r->from[side] = walk->strides[1][axis] * (int64_t)width;
  walk->shape[axis] = 1;
  return size;
}

/* The axis to pair with the last: the one along which the source is closest to consecutive, if
 * the last is not. */
static int row_axis(const swi_walk *walk, bool *transposes) {
  int last = walk->rank - 1, best = last;
  const int64_t *from = walk->strides[1];
  for (int axis = 0; axis < last; axis++)
    if (from[axis] != 0 && llabs(from[axis]) < llabs(from[best])) best = axis;
  *transposes = best != last;
  return best != last ? best : last - 1;
}

void swi_copy_strided(sw_ints shape, size_t width, void *to, const int64_t *to_strides,
                      const void *from, const int64_t *from_strides) {
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  if (count == 0) return;

  tiled_copy copy;
  swi_walk *walk = &copy.outer;
  swi_walk_init(walk, shape, 2, (const int64_t *const[]){to_strides, from_strides});
  bool transposes;
  int rows = row_axis(walk, &transposes);
  rectangle *r = &copy.whole;
  *r = (rectangle){.rows = 1};
  if (rows >= 0) r->rows = take_axis(walk, rows, width, r, 0);
  r->columns = take_axis(walk, walk->rank - 1, width, r, 1);
  int64_t planes = count / (r->rows * r->columns), per_chunk = CHUNK_BYTES / (int64_t)width;
  bool dense = transposes && r->to[1] == (int64_t)width && r->from[0] == (int64_t)width;
  if (planes == 1 && count <= TILE * TILE) {
    (dense ? transpose_rectangle : copy_rectangle)(r, width, to, from);
    return;
  }

  int64_t area = transposes ? TILE * TILE : per_chunk;
  copy.tile_columns =
      swi_smaller(r->columns, transposes ? area / swi_smaller(r->rows, TILE) : area);
  copy.tile_rows = swi_smaller(r->rows, area / copy.tile_columns);
  copy.across = swi_divide_up(r->columns, copy.tile_columns);
  copy.down = swi_divide_up(r->rows, copy.tile_rows);
  copy.tiles = planes * copy.down * copy.across;
  copy.tiles_per_chunk = swi_divide_up(per_chunk, copy.tile_rows * copy.tile_columns);
  copy.copy_tile = dense ? transpose_tile : copy_rectangle;
  copy.width = width;
  copy.to = to;
  copy.from = from;
  swi_parallel_for(swi_divide_up(copy.tiles, copy.tiles_per_chunk), INT_MAX, copy_tiles, &copy);
}

void swi_copy_bytes(void *to, const void *from, size_t size) {
  if (size > CHUNK_BYTES)
    swi_copy_strided(SW_INTS((int64_t)size), 1, to, NULL, from, NULL);
  else if (size > 0)
    memcpy(to, from, size);
}

void swi_fill_elements(void *to, const void *element, int64_t count, size_t width) {
  if ((size_t)count * width > CHUNK_BYTES)
    swi_copy_strided(SW_INTS(count), width, to, NULL, element, (const int64_t[]){0});
  else
    swi_copy_row(count, width, to, 1, element, 0);
}
