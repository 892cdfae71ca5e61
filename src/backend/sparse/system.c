/* Factorising any square sparse matrix. Whether it is symmetric shows only in its values, as in
 * t(A) %*% D %*% A. So Cholesky's method is tried whenever they allow, and LU takes the rest. */
#include "backend/sparse/system.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"

typedef enum { UNTRIED, BY_CHOLESKY, NOT_DEFINITE, BY_LU } outcome;

struct swi_sparse_factors {
  swi_sparse_system *system;
  swi_factor *cholesky; /* these two are made when they are first needed */
  swi_sparse_lu *lu;
  outcome outcome;
  swi_signed_logarithm determinant;
  double *lower; /* room for the lower triangle */
  double values[];
};

static void free_factors(swi_sparse_factors *f) {
  if (!f) return;
  swi_factor_free(f->cholesky);
  swi_sparse_lu_free(f->lu);
  swi_free(f);
}

static void destroy(swi_attachment *attachment) {
  swi_sparse_system *system = (swi_sparse_system *)attachment;
  free_factors(system->spare);
  swi_symbolic_release(system->symbolic);
  swi_free(system->entries);
  swi_free(system->starts);
  swi_free(system->order);
  swi_free(system->lower_places);
  swi_free(system);
}

/* The lower triangle of A + A' + I. */
static swi_entries *fold(const sw_sparse_pattern *a, int32_t *places) {
  int32_t count = a->count + a->n_rows, *rows = swi_calloc(2 * (size_t)count + 1, sizeof *rows);
  if (!rows) return NULL;
  int32_t *columns = rows + count;
  for (int32_t p = 0; p < a->count; p++) {
    bool is_lower = a->rows[p] >= a->columns[p];
    rows[p] = (is_lower ? a->rows : a->columns)[p];
    columns[p] = (is_lower ? a->columns : a->rows)[p];
  }
  for (int32_t j = 0; j < a->n_rows; j++) rows[a->count + j] = columns[a->count + j] = j;
  swi_entries *lower =
      swi_sort_entries((sw_sparse_pattern){a->n_rows, a->n_rows, count, rows, columns}, places);
  swi_free(rows);
  return lower;
}

static sw_status analyse(swi_sparse_system *system, const swi_entries *folded,
                         const int32_t *order) {
  const sw_sparse_pattern *a = &system->entries->pattern;
  swi_pattern lower = {a->n_rows, system->starts, folded->pattern.rows};
  system->n_lower = folded->pattern.count;
  swi_find_starts(&folded->pattern, system->starts);
  if (order)
    memcpy(system->order, order, (size_t)lower.size * sizeof *order);
  else
    SWI_TRY(swi_sparse_order(lower, system->order));
  if (a->count == 2 * (int64_t)system->n_lower - lower.size)
    SWI_TRY(swi_symbolic_new(lower, system->order, &system->symbolic));
  swi_find_starts(a, system->starts);
  system->digest = swi_sha256(system->entries->indices, 2 * (size_t)a->count * sizeof *a->rows);
  return SW_OK;
}

swi_sparse_system *swi_sparse_system_new(const sw_sparse_pattern *pattern, const int32_t *order) {
  size_t n = (size_t)pattern->n_rows;
  if (swi_check_entry_count((int64_t)pattern->count + pattern->n_rows) != SW_OK) return NULL;
  swi_sparse_system *system = swi_malloc(sizeof *system);
  if (!system) return NULL;
  *system = (swi_sparse_system){
      .attachment = {1, .destroy = destroy},
      .entries = swi_sort_entries(*pattern, NULL),
      .starts = swi_calloc(n + 1, sizeof *system->starts),
      .order = swi_calloc(n + 1, sizeof *system->order),
      .lower_places = swi_calloc((size_t)pattern->count + n + 1, sizeof *system->lower_places)};
  bool allocated = system->entries && system->starts && system->order && system->lower_places;
  swi_entries *folded = allocated ? fold(pattern, system->lower_places) : NULL;
  bool analysed = folded && analyse(system, folded, order) == SW_OK;
  swi_free(folded);
  if (analysed) return system;
  destroy(&system->attachment);
  return NULL;
}

swi_sparse_factors *swi_take_factors(swi_sparse_system *system) {
  swi_sparse_factors *f = atomic_exchange(&system->spare, NULL);
  if (f) return f;
  size_t count = (size_t)system->entries->pattern.count;
  f = swi_calloc(1, sizeof *f + (count + (size_t)system->n_lower) * sizeof *f->values);
  if (!f) return NULL;
  f->system = system;
  f->lower = f->values + count;
  return f;
}

void swi_give_back_factors(swi_sparse_factors *factors) {
  free_factors(atomic_exchange(&factors->system->spare, factors));
}

/* An entry below the diagonal comes before its mirror image. */
static bool fold_if_symmetric(swi_sparse_factors *f) {
  const sw_sparse_pattern *a = &f->system->entries->pattern;
  for (int32_t p = 0; p < a->count; p++) {
    double *lower = &f->lower[f->system->lower_places[p]];
    if (a->rows[p] >= a->columns[p])
      *lower = f->values[p];
    else if (!(fabs(*lower - f->values[p]) <= SWI_ASYMMETRY * fabs(*lower)))
      return false;
  }
  return true;
}

static bool has_true_pivots(const swi_sparse_factors *f) {
  const sw_sparse_pattern *a = &f->system->entries->pattern;
  const int32_t *diagonal = f->system->lower_places + a->count;
  for (int32_t j = 0; j < a->n_rows; j++)
    if (swi_factor_pivot(f->cholesky, j) <= swi_least_pivot(a->n_rows) * f->lower[diagonal[j]])
      return false;
  return true;
}

static sw_status try_cholesky(swi_sparse_factors *f) {
  bool definite = f->system->symbolic && fold_if_symmetric(f);
  if (definite && !f->cholesky) SWI_TRY(swi_factor_new(f->system->symbolic, true, &f->cholesky));
  if (definite) SWI_TRY(swi_factor_compute(f->cholesky, f->lower, 0, &definite));
  f->outcome = definite && has_true_pivots(f) ? BY_CHOLESKY : NOT_DEFINITE;
  if (definite) f->determinant = (swi_signed_logarithm){swi_factor_log_determinant(f->cholesky), 1};
  return SW_OK;
}

static sw_status use_lu(swi_sparse_factors *f) {
  const swi_sparse_system *system = f->system;
  const sw_sparse_pattern *a = &system->entries->pattern;
  if (!f->lu)
    f->lu = swi_sparse_lu_new((swi_lu_plan){a->n_rows, system->starts, a->rows, system->order});
  if (!f->lu) return swi_failure();
  SWI_TRY(swi_sparse_lu_compute(f->lu, f->values, &f->determinant));
  f->outcome = BY_LU;
  return SW_OK;
}

sw_status swi_factors_compute(swi_sparse_factors *factors, const double *values, bool definite,
                              swi_signed_logarithm *determinant) {
  size_t bytes = (size_t)factors->system->entries->pattern.count * sizeof *values;
  if (bytes && memcmp(factors->values, values, bytes) != 0) {
    memcpy(factors->values, values, bytes);
    factors->outcome = UNTRIED;
  }
  if (factors->outcome == UNTRIED) SWI_TRY(try_cholesky(factors));
  if (factors->outcome == NOT_DEFINITE && !definite) SWI_TRY(use_lu(factors));
  bool counts = !definite || factors->outcome == BY_CHOLESKY;
  *determinant = counts ? factors->determinant : (swi_signed_logarithm){NAN, NAN};
  return SW_OK;
}

sw_status swi_factors_solve(swi_sparse_factors *factors, bool transposed, int64_t sides,
                            double *x) {
  if (factors->outcome == BY_LU) return swi_sparse_lu_solve(factors->lu, transposed, sides, x);
  return swi_factor_solve(factors->cholesky, SWI_BY_MATRIX, sides, x);
}

sw_status swi_factors_invert(swi_sparse_factors *factors, double *inverse) {
  if (factors->outcome == BY_LU) return swi_sparse_lu_invert(factors->lu, inverse);
  SWI_TRY(swi_factor_invert(factors->cholesky, factors->lower));
  for (int32_t p = 0; p < factors->system->entries->pattern.count; p++)
    inverse[p] = factors->lower[factors->system->lower_places[p]];
  return SW_OK;
}
