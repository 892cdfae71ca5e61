/* The loops of leaves.h, written once. The includer defines VECTOR_BYTES, and for each inclusion
 * the element type T, an INTEGER of its width, and NAME(x), which makes names unique.
 *
 * All three are left-looking: a line takes in multiples of the finished lines before it, while it
 * stays in registers. */

typedef T NAME(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
typedef INTEGER NAME(integers) __attribute__((vector_size(VECTOR_BYTES)));

#define VECTOR NAME(vector)
#define INTEGERS NAME(integers)
#define LANES ((int64_t)(VECTOR_BYTES / sizeof(T)))
#define AT(address) (*(VECTOR *)(address))
#define CHOOSE(test, yes, no) (((test) & (INTEGERS)(yes)) | (~(test) & (INTEGERS)(no)))
#define UNROLLED _Pragma("GCC unroll 4")

SWI_ALWAYS_INLINE INTEGERS NAME(lane_numbers)(void) {
  INTEGERS numbers = {0};
  _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
  return numbers;
}

/* `vectors` is a constant at each call, so that the sums are registers. */
SWI_ALWAYS_INLINE void NAME(eliminate_in)(int vectors, int64_t count, const T *factors,
                                          int64_t step, const T *lines, int64_t stride,
                                          const T *divisor, T *to) {
  VECTOR rest[4];
  UNROLLED for (int v = 0; v < vectors; v++) rest[v] = AT(to + v * LANES);
  for (int64_t j = 0; j < count; j++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      rest[v] -= factors[j * step] * AT(lines + j * stride + v * LANES);
    }
  }
  if (divisor) {
    UNROLLED for (int v = 0; v < vectors; v++) rest[v] /= *divisor;
  }
  UNROLLED for (int v = 0; v < vectors; v++) AT(to + v * LANES) = rest[v];
}

/* Subtracts from line i, in the vectors from `first` to `end`, factors[j * step] times each line j
 * before it. Then divides by *divisor, if there is one. */
SWI_ALWAYS_INLINE void NAME(eliminate)(int64_t i, int64_t first, int64_t end, const T *factors,
                                       int64_t step, T *lines, int64_t stride, const T *divisor) {
  T *to = lines + i * stride;
  for (; first + 3 * LANES < end; first += 4 * LANES)
    NAME(eliminate_in)(4, i, factors, step, lines + first, stride, divisor, to + first);
  if (first + LANES < end) {
    NAME(eliminate_in)(2, i, factors, step, lines + first, stride, divisor, to + first);
    first += 2 * LANES;
  }
  if (first < end)
    NAME(eliminate_in)(1, i, factors, step, lines + first, stride, divisor, to + first);
}

static void NAME(substitute)(int64_t order, int64_t sides, swi_matrix a, bool unit_diagonal,
                             void *lines, int64_t stride) {
  for (int64_t i = 0; i < order; i++) {
    const T *row = (const T *)a.data + i * a.row_stride;
    const T *divisor = unit_diagonal ? NULL : row + i * a.column_stride;
    NAME(eliminate)(i, 0, sides, row, a.column_stride, lines, stride, divisor);
  }
}

/* Four unknowns take in the known ones together, which hides the latency of each. */
static void NAME(substitute_one)(int64_t order, swi_matrix a, bool unit_diagonal, void *side,
                                 int64_t step) {
  T *x = side;
  for (int64_t top = 0; top < order; top += 4) {
    const T *row[4];
    T rest[4];
    UNROLLED for (int r = 0; r < 4; r++) {
      int64_t i = top + r < order ? top + r : order - 1;
      row[r] = (const T *)a.data + i * a.row_stride;
      rest[r] = x[i * step];
    }
    for (int64_t j = 0; j < top; j++) {
      UNROLLED for (int r = 0; r < 4; r++) rest[r] -= row[r][j * a.column_stride] * x[j * step];
    }
    UNROLLED for (int r = 0; r < 4; r++) {
      if (top + r == order) return;
      int64_t column = (top + r) * a.column_stride;
      if (!unit_diagonal) rest[r] /= row[r][column];
      x[(top + r) * step] = rest[r];
      UNROLLED for (int s = r + 1; s < 4; s++) rest[s] -= row[s][column] * rest[r];
    }
  }
}

static bool NAME(cholesky)(int64_t order, void *lines, int64_t stride) {
  for (int64_t i = 0; i < order; i++) {
    T *column = (T *)lines + i * stride;
    int64_t first = i / LANES * LANES;
    NAME(eliminate)(i, first, order, (T *)lines + i, stride, lines, stride, NULL);
    if (!(column[i] > 0)) return false;
    T root = sqrt(column[i]);
    for (int64_t k = 0; k < first; k += LANES) AT(column + k) = (VECTOR){0};
    for (int64_t k = first + LANES; k < order; k += LANES) AT(column + k) /= root;
    INTEGERS below = NAME(lane_numbers)() - (int)(i - first);
    AT(column + first) =
        (VECTOR)((below >= 0) & CHOOSE(below == 0, root - (VECTOR){0}, AT(column + first) / root));
  }
  return true;
}

/* The first of the greatest in magnitude, from position j on. NaN wins only there. */
SWI_ALWAYS_INLINE int64_t NAME(find_pivot)(const T *column, int64_t j, int64_t m) {
  int64_t pivot = j, i = j + 1;
  T greatest = fabs(column[j]);
  for (int64_t end = m - j < 3 * LANES ? m : (j / LANES + 1) * LANES; i < end; i++) {
    pivot = fabs(column[i]) > greatest ? i : pivot;
    greatest = fabs(column[i]) > greatest ? fabs(column[i]) : greatest;
  }
  if (i == m) return pivot;
  VECTOR best = {0};
  INTEGERS where = {0}, sign = (INTEGERS)-best;
  for (; i < m; i += LANES) {
    VECTOR size = (VECTOR)((INTEGERS)AT(column + i) & ~sign);
    INTEGERS better = size > best;
    best = (VECTOR)CHOOSE(better, size, best);
    where = CHOOSE(better, NAME(lane_numbers)() + (int)i, where);
  }
  for (int lane = 0; lane < LANES; lane++) {
    bool better = (best[lane] > greatest) |
                  ((best[lane] == greatest) & (where[lane] < pivot) & (greatest > 0));
    pivot = better ? where[lane] : pivot;
    greatest = better ? best[lane] : greatest;
  }
  return pivot;
}

/* Brings the vector at row `top` of some columns up to date with the first `done` columns. Each of
 * its elements is final once those above it have been taken from it. */
SWI_ALWAYS_INLINE void NAME(reduce_vector)(int64_t top, int64_t done, const T *lines,
                                           int64_t stride, T *first, const T *end) {
  for (T *column = first; column < end; column += stride)
    NAME(eliminate_in)(1, top, column, 1, lines + top, stride, NULL, column + top);
  for (int64_t k = top; k < done && k < top + LANES - 1; k++) {
    INTEGERS below = NAME(lane_numbers)() > (int)(k - top);
    for (T *column = first; column < end; column += stride) {
      VECTOR rest = AT(column + top);
      AT(column + top) =
          (VECTOR)CHOOSE(below, rest - column[k] * AT(lines + k * stride + top), rest);
    }
  }
}

static void NAME(lu)(int64_t m, int64_t n, void *lines, int64_t stride, int32_t *swaps) {
  T *all = lines, *end = all + n * stride;
  for (int64_t j = 0; j < n; j++) {
    T *column = all + j * stride;
    int64_t first = j / LANES * LANES;
    /* No later swap reaches the rows of the vector before, so all columns finish it together. */
    if (j == first && j > 0) NAME(reduce_vector)(j - LANES, j, all, stride, column, end);
    NAME(reduce_vector)(first, j, all, stride, column, column + stride);
    NAME(eliminate)(j, first + LANES, m, column, 1, all, stride, NULL);

    int64_t pivot = NAME(find_pivot)(column, j, m);
    swaps[j] = (int32_t)pivot;
    T divisor = column[pivot];
    for (T *line = all; pivot != j && line < end; line += stride) {
      T displaced = line[j];
      line[j] = line[pivot];
      line[pivot] = displaced;
    }
    if (divisor == 0) continue;
    VECTOR head = AT(column + first);
    AT(column + first) =
        (VECTOR)CHOOSE(NAME(lane_numbers)() > (int)(j - first), head / divisor, head);
    for (int64_t k = first + LANES; k < m; k += LANES) AT(column + k) /= divisor;
  }
}

static void NAME(swap)(int64_t count, void *a, void *b) {
  T *x = a, *y = b;
  int64_t i = 0;
  for (; i + LANES <= count; i += LANES) {
    VECTOR displaced = AT(x + i);
    AT(x + i) = AT(y + i);
    AT(y + i) = displaced;
  }
  for (; i < count; i++) {
    T displaced = x[i];
    x[i] = y[i];
    y[i] = displaced;
  }
}

static const swi_leaves NAME(leaves) = {LANES,          NAME(substitute), NAME(substitute_one),
                                        NAME(cholesky), NAME(lu),         NAME(swap)};

#undef T
#undef INTEGER
#undef NAME
#undef VECTOR
#undef INTEGERS
#undef LANES
#undef AT
#undef CHOOSE
#undef UNROLLED
