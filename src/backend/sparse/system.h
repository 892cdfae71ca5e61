/* A *system* is a square pattern, with all that is needed to factorise any values on it. The sparse
 * primitives carry one as their attachment. Threads may share it. */
#ifndef SWI_SPARSE_SYSTEM_H
#define SWI_SPARSE_SYSTEM_H

#include "backend/sparse/entries.h"
#include "backend/sparse/lu.h"
#include "backend/sparse/sparse.h"
#include "base/sha256.h"
#include "ir/params.h"

typedef struct swi_sparse_factors swi_sparse_factors;

typedef struct {
  swi_attachment attachment;
  swi_digest digest; /* of the pattern */
  swi_entries *entries;
  int64_t *starts;
  int32_t *order;
  /* For each entry, its place or its mirror image's in the lower triangle. */
  int32_t *lower_places, n_lower;
  swi_symbolic *symbolic; /* NULL unless the pattern is symmetric, with all of its diagonal */
  _Atomic(swi_sparse_factors *) spare;
} swi_sparse_system;

/* For a sorted pattern. With NULL for `order` it asks swi_sparse_order(). NULL on failure. */
swi_sparse_system *swi_sparse_system_new(const sw_sparse_pattern *pattern, const int32_t *order);

static inline swi_params swi_sparse_params(swi_sparse_system *system, bool definite) {
  const sw_sparse_pattern *pattern = &system->entries->pattern;
  return (swi_params){.sparse = {pattern->n_rows, pattern->count, system->digest.hex,
                                 .definite = definite, .system = &system->attachment}};
}
static inline swi_sparse_system *swi_system_of(const swi_params *params) {
  return (swi_sparse_system *)params->sparse.system;
}

/* Mirror images that are this close, relative to their size, differ only by the order of a sum. */
#define SWI_ASYMMETRY 1e-14
/* A pivot of Cholesky's below this share of its diagonal element may be nothing but rounding. */
static inline double swi_least_pivot(int64_t size) { return (double)size * 0x1p-52; }

/* Memory for the factors of one matrix at a time. The system keeps one spare, which remembers its
 * matrix, so a determinant, a solution and their derivatives share a factorisation. Taking gives
 * NULL on failure. */
swi_sparse_factors *swi_take_factors(swi_sparse_system *system);
void swi_give_back_factors(swi_sparse_factors *factors);

/* With `definite`, a matrix that is not symmetric and positive definite gives NaN. */
sw_status swi_factors_compute(swi_sparse_factors *factors, const double *values, bool definite,
                              swi_signed_logarithm *determinant);
/* As in lu.h. */
sw_status swi_factors_solve(swi_sparse_factors *factors, bool transposed, int64_t sides, double *x);
sw_status swi_factors_invert(swi_sparse_factors *factors, double *inverse);

#endif
