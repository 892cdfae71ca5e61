/* Sums, products, maxima and minima over any axes.
 *
 * A reduction folds the second half of its rows onto the first with an elementwise loop, until one
 * row is left. That is vectorised at every dtype, and it sums pairwise, so the error grows only
 * with the logarithm of the count. The order of the folds depends on the shape alone. */
#include <limits.h>

#include "backend/kernels/dtypes.h"
#include "backend/kernels/loops.h"
#include "backend/kernels/table.h"
#include "base/parallel.h"

enum {
  TILE_BYTES =
      32 << 10, /* of input: half of it, the first fold's result, stays in the first cache */
  TILE_ROW_BYTES = 2048, /* the most that a tile takes of each row */
  CHUNK_BYTES = 256 << 10,
  SHORT_PLANE = 64 /* elements: a plane of fewer is reduced together with others */
};

/* Three folds of a sum in one, for consecutive floats: each 8 neighbouring vectors become one. It
 * reads memory once and in order, which a sum too long for the caches is bound by. `to` may be
 * `from`. */
typedef void condenser(size_t blocks, const void *from, void *to);
enum { VECTOR_BYTES = 16, BLOCK_BYTES = 8 * VECTOR_BYTES, AHEAD = 48 /* vectors */ };

#define CONDENSER(dtype, S, T, unused)                                                             \
  static void condense##S(size_t blocks, const void *from, void *to) {                             \
    typedef T vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));    \
    const vector *x = from;                                                                        \
    for (size_t i = 0; i < blocks; i++, x += 8) {                                                  \
      __builtin_prefetch(x + AHEAD);                                                               \
      __builtin_prefetch(x + AHEAD + 4);                                                           \
      ((vector *)to)[i] = ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));       \
    }                                                                                              \
  }
SWI_EACH_FLOATS(CONDENSER, )

/* One pass over (outer, size, inner), which turns each `rows` rows into one. */
typedef struct {
  swi_loop *loop;
  condenser *condense; /* for a sum of floats */
  size_t width;
  swi_extents extents;
  int64_t planes, rows, columns; /* of a tile */
  int64_t down, across, tiles, tiles_per_chunk;
  const char *x;
  char *out;
} reduction_pass;

/* Reduces `rows` rows, `stride` bytes apart, of `columns` elements each. */
static void fold(const reduction_pass *pass, const char *x, size_t stride, int64_t rows,
                 int64_t columns, char *out) {
  _Alignas(SWI_ALIGNMENT) char folded[TILE_BYTES / 2 + TILE_BYTES / 4];
  size_t row = (size_t)columns * pass->width;
  if (rows == 1) memcpy(out, x, row);
  while (pass->condense && stride == pass->width && (size_t)rows * row >= BLOCK_BYTES) {
    size_t blocks = (size_t)rows * row / BLOCK_BYTES, rest = (size_t)rows * row % BLOCK_BYTES;
    pass->condense(blocks, x, folded);
    memmove(folded + blocks * VECTOR_BYTES, x + blocks * BLOCK_BYTES, rest);
    rows = (int64_t)((blocks * VECTOR_BYTES + rest) / row);
    x = folded;
  }
  while (rows > 1) {
    int64_t pairs = rows / 2;
    rows -= pairs;
    char *to = rows == 1 ? out : folded;
    const char *second = x + (size_t)rows * stride;
    if (stride == row) {
      pass->loop(pairs * columns, to, x, second, NULL);
    } else {
      for (size_t i = 0; i < (size_t)pairs; i++)
        pass->loop(columns, to + i * row, x + i * stride, second + i * stride, NULL);
    }
    if (rows > pairs && x != to) memcpy(to + (size_t)pairs * row, x + (size_t)pairs * stride, row);
    x = to;
    stride = row;
  }
}

/* Lays short planes side by side, so that one fold serves them all. */
static void fold_planes(const reduction_pass *pass, int64_t first, int64_t planes) {
  _Alignas(SWI_ALIGNMENT) char tile[TILE_BYTES / 2];
  int64_t size = pass->extents.size, inner = pass->extents.inner;
  size_t width = pass->width, row = (size_t)(planes * inner) * width;
  const char *x = pass->x + (size_t)(first * size * inner) * width;
  for (int64_t i = 0; i < size; i++)
    for (int64_t j = 0; j < inner; j++)
      swi_copy_row(planes, width, tile + (size_t)i * row + (size_t)j * width, inner,
                   x + (size_t)(i * inner + j) * width, size * inner);
  fold(pass, tile, row, size, planes * inner, pass->out + (size_t)(first * inner) * width);
}

static void fold_tiles(void *context, int64_t chunk, int worker) {
  (void)worker;
  const reduction_pass *pass = context;
  swi_extents extents = pass->extents;
  int64_t first = chunk * pass->tiles_per_chunk;
  int64_t end = swi_smaller(first + pass->tiles_per_chunk, pass->tiles);
  for (int64_t tile = first; tile < end; tile++) {
    int64_t column = tile % pass->across * pass->columns, band = tile / pass->across;
    int64_t row = band % pass->down * pass->rows, plane = band / pass->down * pass->planes;
    if (pass->planes > 1) {
      fold_planes(pass, plane, swi_smaller(pass->planes, extents.outer - plane));
      continue;
    }
    fold(pass,
         pass->x + (size_t)((plane * extents.size + row) * extents.inner + column) * pass->width,
         (size_t)extents.inner * pass->width, swi_smaller(pass->rows, extents.size - row),
         swi_smaller(pass->columns, extents.inner - column),
         pass->out + (size_t)(band * extents.inner + column) * pass->width);
  }
}

static void cut_into_tiles(reduction_pass *pass) {
  swi_extents extents = pass->extents;
  int64_t width = (int64_t)pass->width, plane = extents.size * extents.inner;
  pass->columns = swi_smaller(extents.inner, TILE_ROW_BYTES / width);
  pass->rows = swi_smaller(extents.size, TILE_BYTES / width / pass->columns);
  pass->planes =
      plane < SHORT_PLANE ? swi_smaller(extents.outer, TILE_BYTES / 2 / width / plane) : 1;
  pass->down = swi_divide_up(extents.size, pass->rows);
  pass->across = swi_divide_up(extents.inner, pass->columns);
  pass->tiles = swi_divide_up(extents.outer, pass->planes) * pass->down * pass->across;
  pass->tiles_per_chunk = CHUNK_BYTES / (pass->planes * pass->rows * pass->columns * width);
}

static swi_prim combiner(swi_prim prim) {
  return prim == SWI_SUM    ? SWI_ADD
         : prim == SWI_PROD ? SWI_MUL
         : prim == SWI_MAX  ? SWI_PMAX
                            : SWI_PMIN;
}

/* Reduces the middle axis. Takes over the reference to `x`; NULL on failure. */
static swi_buffer *reduce_axis(swi_prim prim, sw_dtype dtype, swi_extents extents, swi_buffer *x) {
  /* A product keeps its order, since another may overflow where that one does not. */
  bool in_order = prim == SWI_PROD && swi_is_float(dtype);
  reduction_pass pass = {.loop = swi_loops()->of[combiner(prim)][dtype],
                         .width = sw_dtype_size(dtype),
                         .extents = extents};
  if (prim == SWI_SUM && swi_is_float(dtype))
    pass.condense = dtype == SW_F32 ? condense_f32 : condense_f64;
  while (x && pass.extents.size > 1) {
    cut_into_tiles(&pass);
    int64_t left = in_order ? 1 : pass.down;
    swi_buffer *out = swi_buffer_new((size_t)(extents.outer * left * extents.inner) * pass.width);
    if (out && in_order) {
      swi_accumulate(SWI_CUMPROD, dtype, extents, false, x->data, out->data);
    } else if (out) {
      pass.x = x->data;
      pass.out = out->data;
      swi_parallel_for(swi_divide_up(pass.tiles, pass.tiles_per_chunk), INT_MAX, fold_tiles, &pass);
    }
    swi_buffer_release(x);
    x = out;
    pass.extents.size = left;
  }
  return x;
}

/* Lists the axes from the slowest in memory to the fastest, and says whether the elements fill that
 * memory, as those of a transpose do. */
static bool order_in_memory(const swi_buffer *x, const swi_type *type, int *order) {
  for (int i = 0; i < type->rank; i++) {
    int at = i;
    for (; x->strides && at > 0 && x->strides[order[at - 1]] < x->strides[i]; at--)
      order[at] = order[at - 1];
    order[at] = i;
  }
  if (!x->strides) return true;
  int64_t shape[SWI_MAX_RANK], strides[SWI_MAX_RANK];
  for (int i = 0; i < type->rank; i++) {
    shape[i] = type->shape[order[i]];
    strides[i] = x->strides[order[i]];
  }
  return swi_is_row_major((sw_ints){type->rank, shape}, strides);
}

static sw_status give_identity(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  swi_scalar identity = args->prim == SWI_MAX ? swi_lowest(type->dtype)
                        : args->prim == SWI_MIN
                            ? swi_highest(type->dtype)
                            : swi_scalar_of(args->prim == SWI_PROD, type->dtype);
  void *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  swi_fill_elements(out, &identity, swi_element_count(type), sw_dtype_size(type->dtype));
  return SW_OK;
}

sw_status swi_kernel_reduce(const swi_kernel_args *args) {
  const swi_type *type = args->in_types[0], *result = args->out_types[0];
  sw_ints axes = args->params->axes.axes;
  swi_extents extents = {swi_element_count(type), 1, 1};
  if (extents.outer == 0) return give_identity(args);
  if (axes.count == 0) return swi_kernel_identity(args);

  int order[SWI_MAX_RANK] = {0};
  swi_buffer *x = order_in_memory(args->in[0], type, order) ? swi_buffer_retain(args->in[0]) : NULL;
  if (!x) {
    x = swi_buffer_compact(args->in[0], type);
    if (!x) return swi_failure();
    order_in_memory(x, type, order);
  }

  /* From the fastest axis on, each run of axes that go is reduced at once. */
  int64_t kept_strides[SWI_MAX_RANK], strides[SWI_MAX_RANK];
  for (int i = type->rank - 1; i >= 0; i--) {
    int64_t size = type->shape[order[i]];
    if (swi_ints_find(axes, order[i]) >= 0) {
      extents.size *= size;
    } else {
      x = reduce_axis(args->prim, type->dtype, extents, x);
      kept_strides[order[i]] = extents.inner;
      extents.size = 1;
      extents.inner *= size;
    }
    extents.outer /= size;
  }
  x = reduce_axis(args->prim, type->dtype, extents, x);
  if (!x) return swi_failure();

  for (int axis = 0, kept = 0; axis < type->rank; axis++)
    if (swi_ints_find(axes, axis) < 0) strides[kept++] = kept_strides[axis];
  if (!x->strides && swi_is_row_major(swi_shape_of(result), strides)) {
    args->out[0] = x;
    return SW_OK;
  }
  args->out[0] = swi_buffer_view(x, x->data, result->rank, strides);
  swi_buffer_release(x);
  return args->out[0] ? SW_OK : swi_failure();
}
