/* Sparse matrices, seen from inside the library. These need the scope of a SWI_OP(). */
#ifndef SWI_NUMERICS_SPARSE_MATRIX_H
#define SWI_NUMERICS_SPARSE_MATRIX_H

#include "ops/entrywise.h"

typedef struct {
  sw_sparse_pattern pattern;
  sw_value values; /* a typed vector of floats */
  sw_value label;  /* that owns the pattern */
} swi_sparse;

/* `what` names the argument in an error. */
sw_status swi_read_sparse(const char *what, sw_value given, swi_sparse *a);
/* The matrix with these entries, which may come in any order, and repeat. */
sw_value swi_assemble(sw_sparse_pattern pattern, sw_value values);
/* The matrix with the pattern of `a` and other values. */
sw_value swi_with_values(const swi_sparse *a, sw_value values);
/* Brings the values, and an operand `x` or the values of another matrix, to one float dtype. */
sw_status swi_promote_with(swi_sparse *a, sw_value *x);

/* Sets the modulus and the sign of the determinant, in f64. With `definite` they are NaN unless the
 * matrix is symmetric and positive definite. */
sw_status swi_sparse_determinant(const swi_sparse *a, bool definite, sw_value out[2]);

#endif
