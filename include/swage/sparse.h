/* Sparse matrices: a fixed pattern of entries, and a vector of floats with a value for each.
 *
 * One is a list of that vector, labelled with the pattern, so it can be traced, differentiated,
 * mapped over and passed to a jitted function. The pattern of a result follows from those of the
 * operands, and never from their values. An element outside the pattern is 0, whatever it is
 * multiplied by.
 *
 * An operand `a` must be sparse unless that is said otherwise. Dtypes are as for sw_div(). */
#ifndef SWAGE_SPARSE_H
#define SWAGE_SPARSE_H

#include "value.h"

/* Entry p lies at (rows[p], columns[p]), which count from 0 under both conventions. */
typedef struct sw_sparse_pattern {
  int32_t n_rows, n_columns, count;
  const int32_t *rows, *columns;
} sw_sparse_pattern;

/* The entries may come in any order, and those in one place add up. `values` is a vector with an
 * element for each, or a scalar for all. The pattern is copied. */
SW_API sw_value sw_sparse(const sw_sparse_pattern *pattern, sw_value values);
/* The pattern of a sparse matrix, which has each place once, ordered by columns and then by rows.
 * It is valid as long as `a`. For any other value NULL, and no error. */
SW_API const sw_sparse_pattern *sw_sparse_pattern_of(sw_value a);
/* The values, in that order. */
SW_API sw_value sw_sparse_values(sw_value a);

/* These two give ordinary arrays: the whole matrix, and its diagonal. */
SW_API sw_value sw_sparse_dense(sw_value a);
SW_API sw_value sw_sparse_diagonal(sw_value a);

SW_API sw_value sw_sparse_transpose(sw_value a);
/* Of two sparse matrices of one shape. */
SW_API sw_value sw_sparse_add(sw_value a, sw_value b);
SW_API sw_value sw_sparse_sub(sw_value a, sw_value b);
/* Elementwise. `b` is sparse too, or a scalar, vector or matrix that broadcasts to the shape of
 * `a`.
 */
SW_API sw_value sw_sparse_mul(sw_value a, sw_value b);
/* ab and a'b. One operand may be a vector or an ordinary matrix, and then so is the result. */
SW_API sw_value sw_sparse_matmul(sw_value a, sw_value b);
SW_API sw_value sw_sparse_crossprod(sw_value a, sw_value b);

/* The rest factorise a square matrix, in f64: by Cholesky's method if it turns out symmetric and
 * positive definite, and else by the slower LU. The order is chosen when they are called, as
 * ordering.h says. A factor too large for the memory is SW_ERR_MEMORY.
 *
 * XLA and exported C factorise the matrix as a dense one. There an order above 4096 is
 * SW_ERR_LIMIT, and each derivative of a determinant after the first halves that. */

/* The X of aX = b, for a vector or an ordinary matrix `b`. NaN if a pivot is 0. */
SW_API sw_value sw_sparse_solve(sw_value a, sw_value b);
/* The list named "modulus", the logarithm of the absolute value, and "sign". */
SW_API sw_value sw_sparse_determinant(sw_value a);
/* The density of a Gaussian Markov random field: the normal whose covariance is the inverse of the
 * sparse `precision`. All else is as for sw_dmvnorm(), but that an infinite `x` may give NaN. */
SW_API sw_value sw_dgmrf(sw_value x, sw_value precision, sw_value mean, bool log);

#define sw_sparse_mul(a, b) sw_sparse_mul(a, SW_VALUE(b))
#define sw_dgmrf(x, precision, mean, log) sw_dgmrf(x, precision, SW_VALUE(mean), log)

#endif
