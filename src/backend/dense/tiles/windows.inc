/* The loops of convolutions, which find the elements of a factor through lists of offsets. */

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
