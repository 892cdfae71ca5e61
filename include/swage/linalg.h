/* Matrix products, factorisations, linear systems, and the triangles and diagonals of matrices.
 *
 * A matrix is the last two axes, (m, n) with k = min(m, n). Where a function is "batched", any
 * axes before them must be the same in all operands. Factorisations and solvers take integers to
 * the default float. None of them checks its input's values: a matrix that has no such factor or
 * no inverse gives non-finite results. Several results come as a named list. */
#ifndef SWAGE_LINALG_H
#define SWAGE_LINALG_H

#include "value.h"

/* How far a GPU may round the operands of an f32 product. A CPU never does. */
typedef enum sw_precision {
  SW_PRECISION_HIGHEST = 0, /* not at all */
  SW_PRECISION_HIGH,
  SW_PRECISION_DEFAULT /* as the device likes */
} sw_precision;

/* Products. Operands are numeric, and are promoted to their common dtype. */

/* The batched product of (m, n) and (n, p). An operand with no batch goes with each matrix of the
 * other. It may be a vector, or a scalar that counts as a vector of one; its axis is then absent
 * from the result. Where neither has a batch, a vector whose size does not fit is tried the other
 * way round, as R does: (m) by (1, p) is (m, p). */
SW_API sw_value sw_matmul(sw_value x, sw_value y);
SW_API sw_value sw_matmul_with(sw_value x, sw_value y, sw_precision precision);
/* x'y and xy', with operands as in sw_matmul(). A zeroed `y` stands for `x`. For two vectors these
 * are the inner and the outer product. */
SW_API sw_value sw_crossprod(sw_value x, sw_value y);
SW_API sw_value sw_tcrossprod(sw_value x, sw_value y);
/* The matrix of the products of two vectors, of any dtype. */
SW_API sw_value sw_outer(sw_value x, sw_value y);

/* Factorisations, all batched */

/* The upper factor U of x = U'U from the upper triangle of `x`, or with `lower` L of x = LL' from
 * the lower one. The other triangle of the result is zero. All of it is NaN unless `x` is positive
 * definite. The gradient is symmetric. */
SW_API sw_value sw_chol(sw_value x, bool lower);
/* "Q" (m, k) with orthonormal columns and "R" (k, n), whose diagonal may be negative. */
SW_API sw_value sw_qr(sw_value x);
/* With partial pivoting: unit lower "L" (m, k), upper "U" (k, n), the k successive row swaps
 * "pivots", and the m rows "permutation" of `x` that make up LU. */
SW_API sw_value sw_lu(sw_value x);
/* The k singular values "d", descending, with "u" (m, k) and "vt" (k, n). The columns of "u" have
 * the signs that sw_eigh() gives its vectors. */
SW_API sw_value sw_svd(sw_value x);
/* Of the symmetric matrix with the lower triangle of `x`: ascending "values", and "vectors" in
 * columns. On every device, the element of greatest magnitude in a vector is positive; of several
 * within 0.1% of it, the last. */
SW_API sw_value sw_eigh(sw_value x);

/* Linear systems, all batched. `b` is a matrix or, with one axis fewer than `a`, a vector, and the
 * result has its shape. */

/* X with aX = b. */
SW_API sw_value sw_solve(sw_value a, sw_value b);
SW_API sw_value sw_inv(sw_value x);
/* X with op(a) X = b, or X op(a) = b if not `left`, where op transposes if `transpose`. Reads only
 * the `lower` or upper triangle of `a`, and with `unit_diag` takes its diagonal as ones. */
SW_API sw_value sw_triangular_solve(sw_value a, sw_value b, bool left, bool lower, bool unit_diag,
                                    bool transpose);
SW_API sw_value sw_det(sw_value x);
/* "modulus", the absolute determinant or its `logarithm`, which does not overflow; and "sign",
 * which is 1 for a singular matrix. */
SW_API sw_value sw_determinant(sw_value x, bool logarithm);

/* Parts of one matrix, of any dtype. `diagonal` is column less row: 0 is the main one. */

SW_API sw_value sw_extract_diag(sw_value x);
/* The sum of the diagonal. bool is counted at the default integer. */
SW_API sw_value sw_matrix_trace(sw_value x);
/* `x` with zeros above, or below, `diagonal`. */
SW_API sw_value sw_tril(sw_value x, int64_t diagonal);
SW_API sw_value sw_triu(sw_value x, int64_t diagonal);
/* bool masks of what those two keep. */
SW_API sw_value sw_lower_tri(sw_ints shape, int64_t diagonal);
SW_API sw_value sw_upper_tri(sw_ints shape, int64_t diagonal);

/* Primitives, which do not promote: arrays must have one dtype, a float for all but the first. */

/* Sums products over the contracting axes, for each index of the batch axes. The result's axes are
 * the batch, the rest of `lhs`, and the rest of `rhs`. */
SW_API sw_value sw_prim_dot_general(sw_value lhs, sw_value rhs, sw_ints lhs_contracting,
                                    sw_ints rhs_contracting, sw_ints lhs_batch, sw_ints rhs_batch,
                                    sw_precision precision);
SW_API sw_value sw_prim_chol(sw_value x, bool lower);
/* `a` and `b` have the same rank. */
SW_API sw_value sw_prim_triangular_solve(sw_value a, sw_value b, bool left_side, bool lower,
                                         bool unit_diagonal, bool transpose_a);
SW_API sw_value sw_prim_qr(sw_value x);
/* "LU", both factors in one matrix, "pivots" and "permutation". An empty matrix is an error. */
SW_API sw_value sw_prim_lu(sw_value x);
SW_API sw_value sw_prim_svd(sw_value x);
SW_API sw_value sw_prim_eigh(sw_value x);

#endif
