/* Tiles of every shape, and strips of them.
 *
 * Up to three quarters of the registers hold sums, and the rest factors. EACH_SHAPE lists the
 * widths in vectors, each with its most rows. TILE_ROWS by TILE_VECTORS does most with each load.
 */

/* clang-format off */
#if !defined(REGISTERS)
#define TILE_VECTORS 2
#define TILE_ROWS 4
#define NARROW_ROWS 4
#define EACH_SHAPE(X) X(1, 4) X(2, 4)
#elif REGISTERS == 16
#define TILE_VECTORS 2
#define TILE_ROWS 6
#define NARROW_ROWS 8
#define EACH_SHAPE(X) X(1, 8) X(2, 6) X(3, 4) X(4, 2) X(5, 1) X(6, 1) X(7, 1) X(8, 1)
#else
#define TILE_VECTORS 4
#define TILE_ROWS 6
#define NARROW_ROWS 8
#define EACH_SHAPE(X) X(1, 8) X(2, 8) X(3, 6) X(4, 6) X(5, 1) X(6, 1) X(7, 1) X(8, 1)
#endif
/* clang-format on */

/* With `whole`, the last vector is full. */
SHAPED void NAME(tile_of)(int rows, int vectors, bool whole, const swi_product *shape, const T *a,
                          const T *b, T *c) {
  int64_t a_down = shape->a.row_stride, a_across = shape->a.column_stride;
  int64_t b_down = shape->b.row_stride, c_down = shape->c_stride;
  int masked = whole ? -1 : vectors - 1;
  int64_t in_last = whole ? LANES : shape->n - (vectors - 1) * LANES;
  MASK mask = FIRST_LANES(in_last);
  VECTOR sum[SWI_TALLEST_TILE][SWI_WIDEST_STRIP], row[SWI_WIDEST_STRIP];
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      sum[i][v] = (VECTOR){0};
      if (whole && v * VECTOR_BYTES % LINE_BYTES == 0)
        __builtin_prefetch(c + i * c_down + v * LANES, 1);
    }
  }
  for (int64_t left = shape->k; left > 0; left--, a += a_across, b += b_down) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      row[v] = NAME(load)(b + v * LANES, v == masked, mask);
    }
    UNROLLED for (int i = 0; i < rows; i++) {
      VECTOR factor = SPLAT(a[i * a_down]);
      UNROLLED for (int v = 0; v < vectors; v++) sum[i][v] = MULADD(factor, row[v], sum[i][v]);
    }
  }

  VECTOR alpha = SPLAT((T)shape->alpha), beta = SPLAT((T)shape->beta);
  if (shape->alpha != 1) {
    UNROLLED for (int i = 0; i < rows; i++) {
      UNROLLED for (int v = 0; v < vectors; v++) sum[i][v] *= alpha;
    }
  }
  if (shape->beta != 0) {
    const T *from = c;
    UNROLLED for (int i = 0; i < rows; i++, from += c_down) {
      UNROLLED for (int v = 0; v < vectors; v++) {
        sum[i][v] = MULADD(beta, NAME(load)(from + v * LANES, v == masked, mask), sum[i][v]);
      }
    }
  }
  VECTOR last[SWI_TALLEST_TILE];
  UNROLLED for (int i = 0; i < rows; i++) {
    UNROLLED for (int v = 0; v < vectors - 1; v++) STORE(c + i * c_down + v * LANES, sum[i][v]);
    last[i] = sum[i][vectors - 1];
  }
  NAME(store_first)(rows, in_last, last, c + (vectors - 1) * LANES, c_down);
}

/* Covers rows with tiles of one shape, and gives how many. If they do not come out even, it leaves
 * enough for two tiles. */
SWI_ALWAYS_INLINE int64_t NAME(cover)(int rows, int vectors, bool whole, const swi_product *shape,
                                      const T *a, const T *b, T *c) {
  const swi_product fixed = *shape; /* no store can change a copy */
  int64_t covered = fixed.m % rows == 0 ? fixed.m : (fixed.m / rows - 1) * rows;
  for (int64_t i = 0; i < covered; i += rows) {
    const T *from = a + i * fixed.a.row_stride;
    NAME(tile_of)(rows, vectors, whole, &fixed, from, b, c + i * fixed.c_stride);
  }
  return covered;
}

/* Large products spend their time in the first. A narrow tile would spend it in being called. */
__attribute__((noinline)) static int64_t NAME(cover_whole)(const swi_product *shape, const T *a,
                                                           const T *b, T *c) {
  return NAME(cover)(TILE_ROWS, TILE_VECTORS, true, shape, a, b, c);
}

__attribute__((noinline)) static int64_t NAME(cover_narrow)(const swi_product *shape, const T *a,
                                                            const T *b, T *c) {
  return NAME(cover)(NARROW_ROWS, 1, false, shape, a, b, c);
}

#define DEFINE_TILE(vectors, rows)                                                                 \
  static void NAME(tile_##rows##_by_##vectors)(const swi_product *shape, const void *a,            \
                                               const void *b, void *c) {                           \
    NAME(tile_of)(rows, vectors, false, shape, a, b, c);                                           \
  }
#define DEFINE_TILES(vectors, rows) UP_TO_##rows(DEFINE_TILE, vectors)
EACH_SHAPE(DEFINE_TILES)

static const swi_tiles NAME(tiles);

static void NAME(strip)(const swi_product *shape, const void *a, const void *b, void *c) {
  const swi_tile_shapes *shapes = &NAME(tiles).shapes[(uint64_t)(shape->n - 1) / LANES];
  int64_t most = shapes->most_rows, i = 0;
  if (shape->m >= 2 * most && shape->n == TILE_VECTORS * LANES)
    i = NAME(cover_whole)(shape, a, b, c);
  if (shape->m >= 2 * most && shape->n <= LANES) i = NAME(cover_narrow)(shape, a, b, c);
  for (int64_t rows; i < shape->m; i += rows) {
    /* The last two share what is left, since a low tile has too few sums to hide their latency. */
    int64_t left = shape->m - i;
    rows = left <= most ? left : swi_smaller((left + 1) / 2, most);
    shapes->tile[rows - 1](shape, (const T *)a + i * shape->a.row_stride, b,
                           (T *)c + i * shape->c_stride);
  }
}
