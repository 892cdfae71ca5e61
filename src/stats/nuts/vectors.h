/* The sampler's vectors. Each is aligned, so that a program can work on it in place, and is padded
 * with zeros to its *width*, so that loops take SWI_LANES elements at a time with none left over.
 * Sums keep one total for each lane, which fixes their order and lets the compiler use vectors. */
#ifndef SWI_STATS_NUTS_VECTORS_H
#define SWI_STATS_NUTS_VECTORS_H

#include <string.h>

#include "backend/buffer.h"
#include "runtime/handle.h"

enum { SWI_LANES = 4 };

static inline int64_t swi_width_of(int64_t size) {
  int64_t unit = SWI_ALIGNMENT / sizeof(double);
  return (size + unit - 1) / unit * unit;
}

/* `count` vectors of zeros in a row, which the innermost scope frees; NULL on failure. */
static inline double *swi_new_vectors(int64_t count, int64_t width) {
  char *room =
      swi_scratch((size_t)(count * width) + SWI_ALIGNMENT / sizeof(double), sizeof(double));
  return room ? (double *)(room + -(uintptr_t)room % SWI_ALIGNMENT) : NULL;
}

static inline void swi_copy_vector(int64_t width, double *to, const double *from) {
  memcpy(to, from, (size_t)width * sizeof *to);
}

static inline double swi_sum_of_lanes(const double lanes[SWI_LANES]) {
  return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

static inline double swi_inner_product(int64_t width, const double *a, const double *b) {
  double lanes[SWI_LANES] = {0};
  for (int64_t i = 0; i < width; i += SWI_LANES)
    for (int k = 0; k < SWI_LANES; k++) lanes[k] += a[i + k] * b[i + k];
  return swi_sum_of_lanes(lanes);
}

/* y += factor x */
static inline void swi_add_multiple(int64_t width, double *restrict y, double factor,
                                    const double *restrict x) {
  for (int64_t i = 0; i < width; i += SWI_LANES)
    for (int k = 0; k < SWI_LANES; k++) y[i + k] += factor * x[i + k];
}

#endif
