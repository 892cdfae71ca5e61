/* Compositions on batches of matrices, for operations, decompositions and derivative rules.
 *
 * The matrix is the last two axes of a typed value, and a vector its last axis. As in
 * runtime/bind.h, these ignore the convention, and poison in gives poison out. */
#ifndef SWI_OPS_MATRICES_H
#define SWI_OPS_MATRICES_H

#include "runtime/bind.h"

sw_status swi_require_square(sw_value x);

/* Swaps rows and columns. */
sw_value swi_flip(sw_value x);
/* ab, a'b and ab' */
sw_value swi_matmul(sw_value a, sw_value b);
sw_value swi_crossprod(sw_value a, sw_value b);
sw_value swi_tcrossprod(sw_value a, sw_value b);

/* The rows, or columns, from `start` to before `limit`. */
sw_value swi_rows(sw_value x, int64_t start, int64_t limit);
sw_value swi_columns(sw_value x, int64_t start, int64_t limit);
/* One matrix above, or to the left of, another. */
sw_value swi_stack_rows(sw_value top, sw_value bottom);
sw_value swi_stack_columns(sw_value left, sw_value right);
/* The rows of each matrix at the positions in its own vector of `indices`. */
sw_value swi_take_rows(sw_value x, sw_value indices);
/* The i32 indices that put each vector in order. */
sw_value swi_sorting_order(sw_value vector, bool decreasing);
/* A matrix that has `vector` in each of `count` rows, or columns. */
sw_value swi_in_each_row(sw_value vector, int64_t count);
sw_value swi_in_each_column(sw_value vector, int64_t count);

/* Where column less row stands to `diagonal` as the comparison `relation` says. */
sw_value swi_diagonal_mask(sw_ints shape, swi_prim relation, int64_t diagonal);
/* `x` where that holds and `other` elsewhere. A zeroed `other` stands for zeros. */
sw_value swi_where_diagonal(sw_value x, swi_prim relation, int64_t diagonal, sw_value other);
static inline sw_value swi_tril(sw_value x, int64_t diagonal) {
  return swi_where_diagonal(x, SWI_LE, diagonal, SWI_NOTHING);
}
static inline sw_value swi_triu(sw_value x, int64_t diagonal) {
  return swi_where_diagonal(x, SWI_GE, diagonal, SWI_NOTHING);
}
/* Ones on the diagonal, at the type of `like`. */
sw_value swi_identity_like(sw_value like);
sw_value swi_diagonal_of(sw_value x);
/* The symmetric matrix with the lower triangle of `x`. */
sw_value swi_mirror_lower(sw_value x);

/* The options of the triangular_solve primitive, to be combined with `|`. */
enum {
  SWI_SOLVE_UPPER = 0,
  SWI_SOLVE_LOWER = 1,
  SWI_SOLVE_RIGHT = 2,
  SWI_SOLVE_UNIT = 4,
  SWI_SOLVE_TRANSPOSED = 8
};
sw_value swi_triangular_solve(sw_value a, sw_value b, unsigned options);

/* The results of the lu primitive. */
enum { SWI_LU_FACTORS, SWI_LU_SWAPS, SWI_LU_PERMUTATION, SWI_LU_RESULTS };

/* L (m, k) and U (k, n) out of the one matrix in which the lu primitive gives both. */
sw_value swi_lu_lower(sw_value factors);
sw_value swi_lu_upper(sw_value factors);
/* Of a square matrix: the sign of its permutation, that of its determinant (1 for 0), and the X of
 * aX = b. */
sw_value swi_lu_parity(sw_value factors, sw_value swaps);
sw_value swi_lu_sign(sw_value factors, sw_value swaps);
sw_value swi_lu_solve(sw_value factors, sw_value permutation, sw_value b);

#endif
