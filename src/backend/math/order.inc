/* Sorting short rows, by a merge sort from the bottom up. */

/* Stores for each row the positions that put its keys in order, stably. `spare` holds one row. */
SWI_ROUTINE(void, sort_rows,
            (int64_t rows, int64_t n, const uint64_t *keys, int64_t *order, int64_t *spare), {
  for (; rows > 0; rows--, keys += n, order += n) {
    int64_t *from = order;
    int64_t *to = spare;
    for (int64_t i = 0; i < n; i++) order[i] = i;
    for (int64_t run = 1; run < n; run *= 2) {
      for (int64_t k = 0; k < n;) {
        int64_t i = k, middle = k + run < n ? k + run : n;
        int64_t j = middle, end = middle + run < n ? middle + run : n;
        while (i < middle && j < end) {
          int64_t right = keys[from[j]] < keys[from[i]];
          to[k++] = from[right ? j : i];
          i += 1 - right, j += right;
        }
        while (k < end) to[k++] = from[i < middle ? i++ : j++];
      }
      int64_t *merged = to;
      to = from, from = merged;
    }
    for (int64_t i = 0; from != order && i < n; i++) order[i] = from[i];
  }
})
