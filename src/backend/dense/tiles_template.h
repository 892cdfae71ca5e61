/* The loops of tiles.h, written once. The includer defines TARGET, the attributes of each function,
 * and VECTOR_BYTES. For each inclusion it also defines the element type T, NAME(x) to make names
 * unique, and MULADD and VECTOR_MULADD for a * b + c. */

typedef T NAME(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));

#define VECTOR NAME(vector)
#define LANES ((int)(VECTOR_BYTES / sizeof(T)))
#define WIDTH (2 * LANES)
#define LOAD(pointer) (*(const VECTOR *)(pointer))
#define STORE(pointer, value) (*(VECTOR *)(pointer) = (value))
/* Subtracting zero changes no value, not even -0, so this compiles to a broadcast. */
#define SPLAT(x) ((x) - (VECTOR){0})

TARGET static void NAME(fill_panel)(int64_t k, int columns, const void *b, const int64_t *depth,
                                    int64_t stride, void *panel) {
  T *to = panel;
  for (int64_t p = 0; p < k; p++, to += WIDTH) {
    const T *from = (const T *)b + depth[p];
    if (columns == WIDTH && stride == 1) {
      STORE(to, LOAD(from));
      STORE(to + LANES, LOAD(from + LANES));
      continue;
    }
    STORE(to, (VECTOR){0});
    STORE(to + LANES, (VECTOR){0});
    for (int j = 0; j < columns; j++) to[j] = from[j * stride];
  }
}

/* `vectors` is a constant at each call, so the sums live in registers. */
TARGET SWI_ALWAYS_INLINE void NAME(tile_of)(int vectors, int64_t k, const T *a, const int64_t *rows,
                                            const int64_t *depth, const T *panel, T *out) {
  const T *row[SWI_TILE_ROWS];
  VECTOR left[SWI_TILE_ROWS], right[SWI_TILE_ROWS];
  UNROLLED for (int i = 0; i < SWI_TILE_ROWS; i++) {
    row[i] = a + rows[i];
    left[i] = right[i] = (VECTOR){0};
  }
  for (int64_t p = 0; p < k; p++, panel += WIDTH) {
    VECTOR first = LOAD(panel), second = LOAD(panel + LANES);
    UNROLLED for (int i = 0; i < SWI_TILE_ROWS; i++) {
      VECTOR factor = SPLAT(row[i][depth[p]]);
      left[i] = VECTOR_MULADD(factor, first, left[i]);
      if (vectors == 2) right[i] = VECTOR_MULADD(factor, second, right[i]);
    }
  }
  UNROLLED for (int i = 0; i < SWI_TILE_ROWS; i++, out += WIDTH) {
    STORE(out, left[i]);
    STORE(out + LANES, right[i]);
  }
}

TARGET static void NAME(tile)(int64_t k, int columns, const void *a, const int64_t *rows,
                              const int64_t *depth, const void *panel, void *sums) {
  if (columns > LANES)
    NAME(tile_of)(2, k, a, rows, depth, panel, sums);
  else
    NAME(tile_of)(1, k, a, rows, depth, panel, sums);
}

TARGET static void NAME(combine)(int64_t k, int64_t n, const void *weights, int64_t stride,
                                 const void *b, const int64_t *depth, void *sums) {
  enum { STREAMS = 4 };
  const T *weight = weights, *from = b;
  T *out = sums;
  if (n < LANES) {
    for (int64_t j = 0; j < n; j++) {
      T sum = 0;
      for (int64_t p = 0; p < k; p++) sum = MULADD(weight[p * stride], from[depth[p] + j], sum);
      out[j] = sum;
    }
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
        sum[s] = VECTOR_MULADD(factor, LOAD(from + depth[p] + start[s]), sum[s]);
      }
    }
    UNROLLED for (int s = 0; s < STREAMS; s++) STORE(out + start[s], sum[s]);
  }
}

TARGET SWI_ALWAYS_INLINE T NAME(dot)(int64_t k, const T *x, const T *y) {
  enum { STREAMS = 4 };
  VECTOR sum[STREAMS] = {{0}};
  int64_t p = 0;
  for (; p + STREAMS * LANES <= k; p += STREAMS * LANES) {
    UNROLLED for (int s = 0; s < STREAMS; s++) {
      sum[s] = VECTOR_MULADD(LOAD(x + p + s * LANES), LOAD(y + p + s * LANES), sum[s]);
    }
  }
  VECTOR lanes = (sum[0] + sum[1]) + (sum[2] + sum[3]);
  for (; p + LANES <= k; p += LANES) lanes = VECTOR_MULADD(LOAD(x + p), LOAD(y + p), lanes);
  T total = 0;
  UNROLLED for (int lane = 0; lane < LANES; lane++) total += lanes[lane];
  for (; p < k; p++) total = MULADD(x[p], y[p], total);
  return total;
}

TARGET static void NAME(dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride,
                              void *sums) {
  for (int64_t j = 0; j < n; j++) ((T *)sums)[j] = NAME(dot)(k, x, (const T *)b + j * stride);
}

TARGET static void NAME(blend)(int64_t m, int64_t n, const void *sums, int64_t sums_stride,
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

TARGET static void NAME(scatter)(int64_t m, int columns, const void *sums, void *c,
                                 const int64_t *rows, int64_t stride) {
  for (int j = 0; j < columns; j++) {
    const T *from = (const T *)sums + j;
    T *to = (T *)c + j * stride;
    UNROLLED for (int64_t i = 0; i < m; i++) to[rows[i]] = from[i * WIDTH];
  }
}

TARGET static void NAME(direct)(const swi_product *product) {
  swi_matrix a = product->a, b = product->b;
  int64_t m = product->m, n = product->n, k = product->k;
  T alpha = (T)product->alpha, beta = (T)product->beta;
  bool fresh = product->beta == 0;
  for (int64_t i = 0; i < m; i++) {
    const T *row = (const T *)a.data + i * a.row_stride;
    T *to = (T *)product->c + i * product->c_stride;
    int64_t j = 0;
    for (; b.column_stride == 1 && j + LANES <= n; j += LANES) {
      const T *columns = (const T *)b.data + j;
      VECTOR sum = {0};
      for (int64_t p = 0; p < k; p++)
        sum = VECTOR_MULADD(SPLAT(row[p * a.column_stride]), LOAD(columns + p * b.row_stride), sum);
      STORE(to + j, fresh ? alpha * sum : alpha * sum + beta * LOAD(to + j));
    }
    for (; j < n; j++) {
      const T *column = (const T *)b.data + j * b.column_stride;
      T sum = 0;
      for (int64_t p = 0; p < k; p++)
        sum = MULADD(row[p * a.column_stride], column[p * b.row_stride], sum);
      to[j] = fresh ? alpha * sum : alpha * sum + beta * to[j];
    }
  }
}

static const swi_tiles NAME(tiles) = {
    .size = sizeof(T),
    .width = WIDTH,
    .fill_panel = NAME(fill_panel),
    .tile = NAME(tile),
    .combine = NAME(combine),
    .dots = NAME(dots),
    .blend = NAME(blend),
    .scatter = NAME(scatter),
    .direct = NAME(direct),
};

#undef VECTOR
#undef LANES
#undef WIDTH
#undef LOAD
#undef STORE
#undef SPLAT
#undef T
#undef NAME
#undef MULADD
#undef VECTOR_MULADD
