/* Moving a matrix into the layout that tiles read, and sums into a result. */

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
