/* The Cholesky factorisation of a sparse symmetric matrix of doubles, in host memory.
 *
 * The *symbolic* factor follows from the pattern alone. It never changes, so threads may share one.
 * A *factor* holds the numbers and all the memory that they need, for one thread at a time. No
 * result depends on the number of threads. Callers never see the order of elimination: vectors and
 * values are numbered as in the pattern. */
#ifndef SWI_SPARSE_SPARSE_H
#define SWI_SPARSE_SPARSE_H

#include <swage/core.h>

/* The lower triangle by columns: column j has rows[starts[j]] to rows[starts[j + 1] - 1], which
 * ascend from j itself. The *values* of a matrix are one for each of those entries. */
typedef struct {
  int32_t size;
  const int64_t *starts;
  const int32_t *rows;
} swi_pattern;

/* An order of elimination that causes little fill: column order[k] is the k-th to go. It may call
 * the hook of sw_set_sparse_ordering(), so a binding's thread should be the one that asks. */
sw_status swi_sparse_order(swi_pattern pattern, int32_t *order);

typedef struct swi_symbolic swi_symbolic;

/* With NULL for `order` it asks swi_sparse_order(). Neither argument is kept. A factor that would
 * not fit in memory is SW_ERR_MEMORY, with its size, before anything of that size is allocated. */
sw_status swi_symbolic_new(swi_pattern pattern, const int32_t *order, swi_symbolic **symbolic);
swi_symbolic *swi_symbolic_retain(swi_symbolic *symbolic);
/* Takes NULL too. */
void swi_symbolic_release(swi_symbolic *symbolic);
/* The numbers that a factor stores. */
int64_t swi_symbolic_stored(const swi_symbolic *symbolic);

typedef struct swi_factor swi_factor;

/* It retains `symbolic`. Only one that `inverts` has room for swi_factor_invert(). */
sw_status swi_factor_new(swi_symbolic *symbolic, bool inverts, swi_factor **factor);
/* Takes NULL too. */
void swi_factor_free(swi_factor *factor);

/* What follows allocates nothing, and fails only with SW_ERR_CANCELLED. */

/* Factorises A + shift I. That is not `definite` if a pivot is not positive and finite. The rest
 * need the last factorisation to have been definite, and leave it as it is. */
sw_status swi_factor_compute(swi_factor *factor, const double *values, double shift,
                             bool *definite);
double swi_factor_log_determinant(const swi_factor *factor);
/* What was left of a diagonal element when its column was eliminated. */
double swi_factor_pivot(const swi_factor *factor, int32_t column);

/* With A = F F', where F is triangular but for the order of its rows and columns. */
typedef enum {
  SWI_BY_FACTOR = 1,    /* F^-1 x, whose squares add up to x' A^-1 x */
  SWI_BY_TRANSPOSE = 2, /* F'^-1 x, which has the covariance A^-1 if x has I */
  SWI_BY_MATRIX = 3     /* A^-1 x */
} swi_divisor;

/* Solves in place, for x (size, sides) in row-major order. */
sw_status swi_factor_solve(swi_factor *factor, swi_divisor divisor, int64_t sides, double *x);
/* Writes the element of A^-1 for each entry of the pattern. The slope of the log determinant in a
 * value is that on the diagonal, and twice that below it. */
sw_status swi_factor_invert(swi_factor *factor, double *inverse);

#endif
