/* Finding large blocks of zeros, so that products and solves with a triangular or banded matrix can
 * leave them out. The derivatives of factorisations are full of those, and a graph does not say. */
#ifndef SWI_DENSE_ZEROS_H
#define SWI_DENSE_ZEROS_H

#include "backend/dense/dense.h"

enum {
  SWI_BANDS = 4,         /* along each axis */
  SWI_LEAST_BANDED = 256 /* the size along every axis from which blocks multiply at full speed */
};

typedef struct {
  int64_t first, end;
} swi_extent;

static inline int64_t swi_length(swi_extent extent) { return extent.end - extent.first; }

static inline swi_extent swi_band(int64_t size, int band) {
  return (swi_extent){size * band / SWI_BANDS, size * (band + 1) / SWI_BANDS};
}

/* Whether all of x (m, n) is +0. */
bool swi_is_zero_matrix(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x);

/* For each band of the rows of x (m, n), columns outside which it is +0. False if that is all of
 * them in every band, which a few elements usually show. */
bool swi_find_zeros(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, swi_extent *columns);

/* Zeros may be left out only if what they would multiply is finite. This may give false also for a
 * matrix of very large numbers. */
bool swi_is_finite_matrix(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x);
/* The same for one triangle of a square, without its diagonal. */
bool swi_is_finite_triangle(sw_dtype dtype, int64_t n, swi_matrix x, bool lower);

#endif
