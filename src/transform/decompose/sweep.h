/* What the decompositions of the factorisations share: stepping along the diagonal of a matrix.
 *
 * They run under the C convention, and keep a vector as a matrix of one row or column, so that
 * elementwise operations broadcast it. */
#ifndef SWI_TRANSFORM_DECOMPOSE_SWEEP_H
#define SWI_TRANSFORM_DECOMPOSE_SWEEP_H

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/matrices.h"

enum { SWI_UNROLLED_STEPS = 8, SWI_SWEEP_STATE = 5 };

/* A position on the diagonal. */
typedef struct {
  sw_value index; /* an i32 scalar */
  int64_t known;  /* its value in an unrolled sweep; -1 in a loop */
} swi_step;

/* Replaces the entries of `state`. */
typedef void swi_step_function(const void *context, swi_step at, sw_value *state);

/* Takes `steps` steps, from the last if `reverse`: unrolled if they are few, else as a loop. */
sw_status swi_sweep(int64_t steps, bool reverse, int n_state, sw_value *state,
                    swi_step_function *step, const void *context);

/* An axis of a matrix, counted from the end. */
typedef enum { SWI_ROW = -2, SWI_COLUMN = -1 } swi_line;

/* One row or column of `x`, and `x` with it replaced. */
sw_value swi_line_at(sw_value x, swi_line line, swi_step at);
sw_value swi_replace_line(sw_value x, swi_line line, swi_step at, sw_value replacement);
/* The i32 numbers of `count` rows, as a column, or of `count` columns, as a row. */
sw_value swi_line_numbers(swi_line line, int64_t count);
/* Reduces all rows to one, or all columns. */
sw_value swi_reduce_lines(swi_prim reduction, sw_value x, swi_line line);
/* A matrix of one row or column as a vector. */
sw_value swi_drop_line(sw_value x, swi_line line);
/* Zeros with the batch of `like`. */
sw_value swi_zero_matrices(sw_value like, sw_dtype dtype, int64_t m, int64_t n);
/* A power of two near the largest magnitude of each column, or with `whole` of each matrix.
 * Dividing by it is exact, and keeps squares from overflow and underflow. */
sw_value swi_binary_scale(sw_value x, bool whole);

/* Each takes nonempty operands, and sets the results of its primitive. */
sw_status swi_decompose_cholesky(sw_value x, sw_value *out);
sw_status swi_decompose_triangular_solve(const swi_params *params, sw_value a, sw_value b,
                                         sw_value *out);
sw_status swi_decompose_lu(sw_value x, sw_value *out);
sw_status swi_decompose_qr(sw_value x, sw_value *out);
sw_status swi_decompose_svd(sw_value x, sw_value *out);
sw_status swi_decompose_eigh(sw_value x, sw_value *out);

/* x = lower diag(pivots) upper, by complete pivoting of a square `x` that is not empty. The outer
 * factors have determinant 1 or -1, and no element above 1 in size. */
typedef struct {
  sw_value lower, pivots, upper;
} swi_ldu;
sw_status swi_decompose_ldu(sw_value x, swi_ldu *factors);

#endif
