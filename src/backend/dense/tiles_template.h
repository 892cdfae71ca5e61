/* The loops of tiles.h, written once. The includer defines VECTOR_BYTES, and for each inclusion the
 * element type T and NAME(x), which makes names unique. It may also define:
 *
 *   MULADD(a, b, c)   a * b + c on vectors, rounded once
 *   REGISTERS         how many vectors the processor holds, to get tiles of every shape that fits
 *   NARROW            the table for vectors of half the size
 *   MASK              a type that picks lanes, with FIRST_LANES(count) to make one, and
 *                     LOAD_SOME(from, mask), which gives 0 in the other lanes
 *   STORE_SOME(to, mask, x)
 *
 * SHAPED functions get constants for their numbers of rows and vectors, so that
 * their arrays become registers. */

typedef T NAME(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
typedef T NAME(quad) __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T)), may_alias));

#define VECTOR NAME(vector)
#define QUAD NAME(quad)
#define LANES ((int)(VECTOR_BYTES / sizeof(T)))
#define LOAD(from) (*(const VECTOR *)(from))
#define STORE(to, x) (*(VECTOR *)(to) = (x))
/* Subtracting zero changes no value, not even -0, so this compiles to a broadcast. */
#define SPLAT(x) ((x) - (VECTOR){0})

#ifndef MULADD
#define MULADD(a, b, c) ((a) * (b) + (c))
#endif
#ifndef NARROW
#define NARROW NAME(tiles)
#endif

#ifndef MASK
#define MASK int
#define FIRST_LANES(count) (int)(count)
#define LOAD_SOME NAME(load_some)

SWI_ALWAYS_INLINE VECTOR NAME(load_some)(const T *from, int count) {
  if (count == LANES) return LOAD(from);
  VECTOR x = {from[0]};
  UNROLLED for (int lane = 1; lane < LANES - 1; lane++) x[lane] = lane < count ? from[lane] : 0;
  return x;
}
#endif

/* Stores the first `count` lanes of x[i] at to[i * stride], for each of some rows. */
SWI_ALWAYS_INLINE void NAME(store_first)(int rows, int64_t count, const VECTOR *x, T *to,
                                         int64_t stride) {
#ifdef STORE_SOME
  UNROLLED for (int i = 0; i < rows; i++) STORE_SOME(to + i * stride, FIRST_LANES(count), x[i]);
#else
  if (count == LANES) {
    UNROLLED for (int i = 0; i < rows; i++) STORE(to + i * stride, x[i]);
    return;
  }
  VECTOR spilt[SWI_TALLEST_TILE];
  UNROLLED for (int i = 0; i < rows; i++) spilt[i] = x[i];
  /* A piece for each binary digit of the count. */
  UNROLLED for (int piece = LANES / 2; piece > 0; piece /= 2) {
    if (!(count & piece)) continue;
    int64_t done = count & -2 * piece;
    UNROLLED for (int i = 0; i < rows; i++) {
      memcpy(to + i * stride + done, (const T *)&spilt[i] + done, piece * sizeof(T));
    }
  }
#endif
}

SWI_ALWAYS_INLINE VECTOR NAME(load)(const T *from, bool masked, MASK mask) {
  if (masked) return LOAD_SOME(from, mask);
  return LOAD(from);
}

/* Tiles. Three quarters of the registers hold sums, and the rest factors. EACH_SHAPE lists the
 * numbers of vectors, each with its most rows. */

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
  for (int64_t i = 0; i < covered; i += rows) NAME(tile_of)
  (rows, vectors, whole, &fixed, a + i * fixed.a.row_stride, b, c + i * fixed.c_stride);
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
  int64_t most = shapes->most_rows;
  int64_t i = 0;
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

/* Inner products */

SWI_ALWAYS_INLINE void NAME(transpose)(QUAD x[4]) {
  /* The first step interleaves pairs of rows, in the way that takes one instruction on x86-64. */
  enum { SECOND = sizeof(T) == 4 ? 1 : 2, THIRD = 3 - SECOND };
  QUAD ab = SHUFFLE(x[0], x[1], 0, 4, SECOND, 4 + SECOND);
  QUAD cd = SHUFFLE(x[2], x[3], 0, 4, SECOND, 4 + SECOND);
  QUAD other_ab = SHUFFLE(x[0], x[1], THIRD, 4 + THIRD, 3, 7);
  QUAD other_cd = SHUFFLE(x[2], x[3], THIRD, 4 + THIRD, 3, 7);
  x[0] = SHUFFLE(ab, cd, 0, 1, 4, 5);
  x[SECOND] = SHUFFLE(ab, cd, 2, 3, 6, 7);
  x[THIRD] = SHUFFLE(other_ab, other_cd, 0, 1, 4, 5);
  x[3] = SHUFFLE(other_ab, other_cd, 2, 3, 6, 7);
}

/* Adds up the lanes of each of four vectors. Together they take few more steps than one. */
SWI_ALWAYS_INLINE void NAME(add_lanes)(const VECTOR x[4], T *totals) {
  QUAD folded[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    union {
      VECTOR all;
      QUAD part[4];
    } lanes = {x[i]};
    if (LANES == 2) totals[i] = x[i][0] + x[i][1];
    if (LANES == 4) folded[i] = lanes.part[0];
    if (LANES == 8) folded[i] = lanes.part[0] + lanes.part[1];
    if (LANES == 16) folded[i] = (lanes.part[0] + lanes.part[2]) + (lanes.part[1] + lanes.part[3]);
  }
  if (LANES == 2) return;
  NAME(transpose)(folded);
  *(QUAD *)totals = (folded[0] + folded[1]) + (folded[2] + folded[3]);
}

SHAPED void NAME(dots_of)(int rows, int64_t k, const T *x, const T *b, int64_t stride, T *totals) {
  VECTOR sum[8];
  UNROLLED for (int i = 0; i < rows; i++) sum[i] = (VECTOR){0};
  /* The processor cannot tell that short rows, read side by side, make one stream. */
  bool prefetches = rows == 8 && (uint64_t)stride <= SHORT_ROW_BYTES / sizeof(T);
  uintptr_t ahead = (uintptr_t)b + AHEAD_BYTES;
  for (; k >= LANES; k -= LANES, x += LANES, b += LANES) {
    if (prefetches) {
      UNROLLED for (int line = 0; line < 8 * VECTOR_BYTES / LINE_BYTES; line++) {
        __builtin_prefetch((const void *)(ahead += LINE_BYTES));
      }
    }
    VECTOR factor = LOAD(x);
    UNROLLED for (int i = 0; i < rows; i++) sum[i] = MULADD(factor, LOAD(b + i * stride), sum[i]);
  }
  if (k > 0) {
    MASK mask = FIRST_LANES(k);
    VECTOR factor = LOAD_SOME(x, mask);
    UNROLLED for (int i = 0; i < rows; i++) {
      sum[i] = MULADD(factor, LOAD_SOME(b + i * stride, mask), sum[i]);
    }
  }
  UNROLLED for (int i = 0; i < rows; i += 4) NAME(add_lanes)(sum + i, totals + i);
}

/* A lone inner product needs several sums, to hide the latency of each. */
static T NAME(dot)(int64_t k, const T *x, const T *y) {
  VECTOR sum[4] = {{0}};
  int64_t p = 0;
  for (; p + 4 * LANES <= k; p += 4 * LANES) {
    UNROLLED for (int s = 0; s < 4; s++) {
      sum[s] = MULADD(LOAD(x + p + s * LANES), LOAD(y + p + s * LANES), sum[s]);
    }
  }
  for (; p < k; p += LANES) {
    MASK mask = FIRST_LANES(swi_smaller(k - p, LANES));
    sum[0] = MULADD(LOAD_SOME(x + p, mask), LOAD_SOME(y + p, mask), sum[0]);
  }
  T totals[4];
  NAME(add_lanes)(sum, totals);
  return (totals[0] + totals[1]) + (totals[2] + totals[3]);
}

/* For at least four rows. The last four may overlap those before, and go first so that a later load
 * of whole vectors finds each in one store. */
SWI_ALWAYS_INLINE void NAME(few_dots)(int64_t k, int64_t n, const T *x, const T *b, int64_t stride,
                                      T *out) {
  for (int64_t j = n - 4; j >= 0; j = (j - 1) & ~3)
    NAME(dots_of)(4, k, x, b + j * stride, stride, out + j);
}

static void NAME(short_column)(const swi_product *shape, const void *a, const void *b, void *c) {
  NAME(few_dots)(shape->k, shape->m, b, a, shape->a.row_stride, c);
}

static void NAME(dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride,
                       void *sums) {
  const T *rows = b;
  T *out = sums;
  int64_t j = 0;
  for (; n < 4 && j < n; j++) out[j] = NAME(dot)(k, x, rows + j * stride);
  for (; j + 8 <= n; j += 8) NAME(dots_of)(8, k, x, rows + j * stride, stride, out + j);
  if (j == n) return;
  j = swi_smaller(j, n - 4);
  NAME(few_dots)(k, n - j, x, rows + j * stride, stride, out + j);
}

static void NAME(column)(const swi_product *shape, const void *a, const void *b, void *c) {
  NAME(dots)(shape->k, shape->m, b, a, shape->a.row_stride, c);
}

/* Copies */

static void NAME(pack)(int64_t m, int64_t n, swi_matrix x, void *to, int64_t stride) {
  const T *from = x.data;
  T *out = to;
  int64_t i = 0;
  for (; x.column_stride == 1 && i < m; i++) {
    int64_t j = 0;
    for (; j + LANES <= n; j += LANES)
      STORE(out + i * stride + j, LOAD(from + i * x.row_stride + j));
    if (j == n) continue;
    VECTOR rest = LOAD_SOME(from + i * x.row_stride + j, FIRST_LANES(n - j));
    NAME(store_first)(1, n - j, &rest, out + i * stride + j, 0);
  }
  if (x.row_stride == 1 && i == 0 && m >= 4 && n >= 4) {
    /* A square that would pass an edge steps back, and copies some elements a second time. */
    for (int64_t j = 0; j < n; j += 4) {
      int64_t left = swi_smaller(j, n - 4);
      for (i = 0; i < m; i += 4) {
        int64_t top = swi_smaller(i, m - 4);
        QUAD square[4];
        UNROLLED for (int s = 0; s < 4; s++) {
          square[s] = *(const QUAD *)(from + (left + s) * x.column_stride + top);
        }
        NAME(transpose)(square);
        UNROLLED for (int s = 0; s < 4; s++) * (QUAD *)(out + (top + s) * stride + left) =
            square[s];
      }
    }
  }
  for (; i < m; i++)
    for (int64_t j = 0; j < n; j++)
      out[i * stride + j] = from[i * x.row_stride + j * x.column_stride];
}

static void NAME(blend)(int64_t m, int64_t n, const void *sums, int64_t sums_stride,
                        swi_blend blend, void *c, int64_t c_stride) {
  T alpha = (T)blend.alpha, beta = (T)blend.beta;
  bool fresh = blend.beta == 0;
  for (int64_t i = 0; i < m; i++) {
    const T *from = (const T *)sums + i * sums_stride;
    T *to = (T *)c + i * c_stride;
    int64_t j = 0;
    for (; j + LANES <= n; j += LANES)
      STORE(to + j, fresh ? alpha * LOAD(from + j) : alpha * LOAD(from + j) + beta * LOAD(to + j));
    for (; j < n; j++) to[j] = fresh ? alpha * from[j] : alpha * from[j] + beta * to[j];
  }
}

/* Convolutions */

SHAPED void NAME(windows_of)(int vectors, const swi_windows *a, const T *panel, bool resumes,
                             T *out) {
  for (int64_t top = 0; top < a->m; top += SWI_WINDOW_ROWS) {
    const T *row[SWI_WINDOW_ROWS];
    VECTOR sum[SWI_WINDOW_ROWS][2];
    UNROLLED for (int i = 0; i < SWI_WINDOW_ROWS; i++) {
      row[i] = (const T *)a->data + a->rows[top + i];
      sum[i][0] = sum[i][1] = (VECTOR){0};
    }
    for (int64_t p = 0; p < a->k; p++) {
      UNROLLED for (int i = 0; i < SWI_WINDOW_ROWS; i++) {
        VECTOR factor = SPLAT(row[i][a->terms[p]]);
        UNROLLED for (int v = 0; v < vectors; v++) {
          sum[i][v] = MULADD(factor, LOAD(panel + (p * vectors + v) * LANES), sum[i][v]);
        }
      }
    }
    UNROLLED for (int i = 0; i < SWI_WINDOW_ROWS; i++) {
      UNROLLED for (int v = 0; v < vectors; v++, out += LANES) {
        if (resumes) sum[i][v] += LOAD(out);
        STORE(out, sum[i][v]);
      }
    }
  }
}

static void NAME(windows)(const swi_windows *a, int vectors, const void *panel, bool resumes,
                          void *sums) {
  if (vectors == 2)
    NAME(windows_of)(2, a, panel, resumes, sums);
  else
    NAME(windows_of)(1, a, panel, resumes, sums);
}

static void NAME(combine)(int64_t k, int64_t n, const void *weights, int64_t stride, const void *b,
                          const int64_t *depth, void *sums) {
  enum { STREAMS = 4 };
  const T *weight = weights, *from = b;
  T *out = sums;
  if (n < LANES) {
    VECTOR sum = {0};
    for (int64_t p = 0; p < k; p++)
      sum = MULADD(SPLAT(weight[p * stride]), LOAD_SOME(from + depth[p], FIRST_LANES(n)), sum);
    NAME(store_first)(1, n, &sum, out, 0);
    return;
  }
  for (int64_t j = 0; j < n; j += STREAMS * LANES) {
    int64_t start[STREAMS];
    VECTOR sum[STREAMS];
    /* A vector that would pass the end steps back, and computes some sums a second time. */
    UNROLLED for (int s = 0; s < STREAMS; s++) {
      start[s] = swi_smaller(j + s * LANES, n - LANES);
      sum[s] = (VECTOR){0};
    }
    for (int64_t p = 0; p < k; p++) {
      VECTOR factor = SPLAT(weight[p * stride]);
      UNROLLED for (int s = 0; s < STREAMS; s++) {
        sum[s] = MULADD(factor, LOAD(from + depth[p] + start[s]), sum[s]);
      }
    }
    UNROLLED for (int s = 0; s < STREAMS; s++) STORE(out + start[s], sum[s]);
  }
}

#define LIST_TILE(vectors, rows) NAME(tile_##rows##_by_##vectors),
#define LIST_TILES(vectors, rows) {rows, {UP_TO_##rows(LIST_TILE, vectors)}},

static const swi_tiles NAME(tiles) = {
    .size = sizeof(T),
    .lanes = LANES,
    .vectors = TILE_VECTORS,
    .narrow = &NARROW,
    .shapes = {EACH_SHAPE(LIST_TILES)},
    .strip = NAME(strip),
    .dots = NAME(dots),
    .column = NAME(column),
    .short_column = NAME(short_column),
    .pack = NAME(pack),
    .blend = NAME(blend),
    .windows = NAME(windows),
    .combine = NAME(combine),
};

#undef T
#undef NAME
#undef MULADD
#undef REGISTERS
#undef NARROW
#undef MASK
#undef FIRST_LANES
#undef LOAD_SOME
#undef STORE_SOME
#undef VECTOR
#undef QUAD
#undef LANES
#undef LOAD
#undef STORE
#undef SPLAT
#undef TILE_VECTORS
#undef TILE_ROWS
#undef NARROW_ROWS
#undef EACH_SHAPE
