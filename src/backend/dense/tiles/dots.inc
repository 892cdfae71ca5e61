/* Inner products of a vector with the rows of a matrix, several rows side by side. */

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

/* Asks for as many bytes as a step of four rows reads, into the second-level cache. The processor
 * cannot tell that short rows, read side by side, make one stream. */
SWI_ALWAYS_INLINE void NAME(prefetch)(uintptr_t *ahead) {
  UNROLLED for (int line = 0; line < 4 * VECTOR_BYTES / LINE_BYTES; line++, *ahead += LINE_BYTES) {
    __builtin_prefetch((const void *)*ahead, 0, 1);
  }
}

SHAPED void NAME(dots_of)(int rows, bool prefetches, int64_t k, const T *x, const T *b,
                          int64_t stride, T *totals) {
  VECTOR sum[8];
  UNROLLED for (int i = 0; i < rows; i++) sum[i] = (VECTOR){0};
  uintptr_t ahead = (uintptr_t)b + AHEAD_BYTES;
  for (; k >= LANES; k -= LANES, x += LANES, b += LANES) {
    if (prefetches) NAME(prefetch)(&ahead);
    VECTOR factor = LOAD(x);
    UNROLLED for (int i = 0; i < rows; i++) sum[i] = MULADD(factor, LOAD(b + i * stride), sum[i]);
  }
  if (k > 0) {
    if (prefetches) NAME(prefetch)(&ahead);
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
    NAME(dots_of)(4, false, k, x, b + j * stride, stride, out + j);
}

static void NAME(short_column)(const swi_product *shape, const void *a, const void *b, void *c) {
  NAME(few_dots)(shape->k, shape->m, b, a, shape->a.row_stride, c);
}

static void NAME(all_dots)(bool cached, int64_t k, int64_t n, const T *x, const T *b,
                           int64_t stride, T *out) {
  int64_t j = 0;
  for (; n < 4 && j < n; j++) out[j] = NAME(dot)(k, x, b + j * stride);
  if (!cached && (uint64_t)stride <= SHORT_ROW_BYTES / sizeof(T)) {
    for (; j + 4 <= n; j += 4) NAME(dots_of)(4, true, k, x, b + j * stride, stride, out + j);
  }
  for (; j + 8 <= n; j += 8) NAME(dots_of)(8, false, k, x, b + j * stride, stride, out + j);
  if (j == n) return;
  j = swi_smaller(j, n - 4);
  NAME(few_dots)(k, n - j, x, b + j * stride, stride, out + j);
}

static void NAME(dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride,
                       void *sums) {
  NAME(all_dots)(false, k, n, x, b, stride, sums);
}

static void NAME(column)(const swi_product *shape, const void *a, const void *b, void *c) {
  NAME(all_dots)(false, shape->k, shape->m, b, a, shape->a.row_stride, c);
}

static void NAME(cached_column)(const swi_product *shape, const void *a, const void *b, void *c) {
  NAME(all_dots)(true, shape->k, shape->m, b, a, shape->a.row_stride, c);
}
