/* The sparse Cholesky factorisation, against a textbook's dense one and against closed forms. */
#include <pthread.h>
#include <stdlib.h>

#include "backend/sparse/system.h"
#include "base/alloc.h"
#include "support/check.h"

/* A matrix that is built column by column, with random values below a dominant diagonal. */
typedef struct {
  swi_pattern pattern;
  double *values;
} matrix;

typedef bool links(int32_t i, int32_t j, int32_t n);

static double noise(uint64_t i, uint64_t j) {
  uint64_t x = (i * 0x9E3779B97F4A7C15 + j + 1) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 31) * 0x94D049BB133111EB;
  return (double)((x ^ x >> 29) >> 11) / 0x1p53;
}

static matrix make(int32_t n, links *linked) {
  int64_t *starts = calloc((size_t)n + 1, sizeof *starts), count = 0;
  for (int32_t j = 0; j < n; j++)
    for (int32_t i = j; i < n; i++) count += i == j || linked(i, j, n);
  int32_t *rows = calloc((size_t)count + 1, sizeof *rows);
  double *values = calloc((size_t)count + 1, sizeof *values);
  double *sums = calloc((size_t)n + 1, sizeof *sums);
  for (int32_t j = 0, p = 0; j < n; starts[++j] = p) {
    rows[p++] = j;
    for (int32_t i = j + 1; i < n; i++) {
      if (!linked(i, j, n)) continue;
      rows[p] = i;
      values[p] = noise(j, i) - 0.7;
      sums[i] += fabs(values[p]);
      sums[j] += fabs(values[p++]);
    }
    values[starts[j]] = sums[j] + 0.1;
  }
  free(sums);
  return (matrix){{n, starts, rows}, values};
}

static void discard(matrix a) {
  free((void *)a.pattern.starts);
  free((void *)a.pattern.rows);
  free(a.values);
}

static bool diagonal(int32_t i, int32_t j, int32_t n) { return false; }
static bool chain(int32_t i, int32_t j, int32_t n) { return i - j == 1; }
static bool band(int32_t i, int32_t j, int32_t n) { return i - j <= 30; }
static bool blocks(int32_t i, int32_t j, int32_t n) { return i / 3 == j / 3; }
static bool arrow(int32_t i, int32_t j, int32_t n) { return j < 2; }
static bool dense(int32_t i, int32_t j, int32_t n) { return true; }
static bool scattered(int32_t i, int32_t j, int32_t n) { return noise(i, j) * n < 9; }
static bool nested(int32_t i, int32_t j, int32_t n) {
  return j % 10 == 5 ? i / 10 == j / 10 : i == j / 10 * 10 + 5;
}
static bool crossed(int32_t i, int32_t j, int32_t n) {
  return j < n / 3 && i >= n / 3 && noise(i, j) * n < 30;
}
static bool lattice(int32_t i, int32_t j, int32_t n) {
  int32_t side = (int32_t)sqrt(n);
  return i - j == side || (i - j == 1 && i % side != 0);
}

static swi_factor *factor_of(matrix a, const int32_t *order, double shift) {
  swi_symbolic *symbolic;
  swi_factor *factor;
  bool definite;
  assert_ok(swi_symbolic_new(a.pattern, order, &symbolic));
  assert_ok(swi_factor_new(symbolic, true, &factor));
  swi_symbolic_release(symbolic);
  assert_ok(swi_factor_compute(factor, a.values, shift, &definite));
  assert_true(definite);
  return factor;
}

static int64_t stored_for(matrix a) {
  swi_symbolic *symbolic;
  assert_ok(swi_symbolic_new(a.pattern, NULL, &symbolic));
  int64_t stored = swi_symbolic_stored(symbolic);
  swi_symbolic_release(symbolic);
  return stored;
}

#define assert_close(a, b) assert_true(fabs((a) - (b)) <= 1e-10 * fmax(1, fabs(b)))
#define FOR_ENTRIES(a, j, p)                                                                       \
  for (int32_t j = 0; j < (a).pattern.size; j++)                                                   \
    for (int64_t p = (a).pattern.starts[j]; p < (a).pattern.starts[j + 1]; p++)

static double dense_log_determinant(matrix a, double shift) {
  int64_t n = a.pattern.size;
  double *l = calloc((size_t)(n * n) + 1, sizeof *l), total = 0;
  FOR_ENTRIES(a, j, p) l[a.pattern.rows[p] * n + j] = a.values[p];
  for (int64_t i = 0; i < n; i++)
    for (int64_t j = 0; j <= i; j++) {
      double rest = l[i * n + j] + (i == j) * shift;
      for (int64_t k = 0; k < j; k++) rest -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = i == j ? sqrt(rest) : rest / l[j * n + j];
      if (i == j) total += log(rest);
    }
  free(l);
  return total;
}

static double *identity(int64_t n) {
  double *x = calloc((size_t)(n * n) + 1, sizeof *x);
  for (int64_t i = 0; i < n; i++) x[i * n + i] = 1;
  return x;
}

/* Holds z (n, n) to (A + shift I) z = I, in some of its columns. */
static void check_inverse(matrix a, double shift, const double *z) {
  int64_t n = a.pattern.size;
  for (int64_t k = 0; k < n; k += 7) {
    double *product = calloc((size_t)n, sizeof *product);
    FOR_ENTRIES(a, j, p) {
      int64_t i = a.pattern.rows[p];
      product[i] += a.values[p] * z[j * n + k];
      product[j] += (i == j ? shift : a.values[p]) * z[i * n + k];
    }
    for (int64_t i = 0; i < n; i++) assert_close(product[i], (double)(i == k));
    free(product);
  }
}

static void check(matrix a, const int32_t *order, double shift) {
  int64_t n = a.pattern.size;
  swi_factor *factor = factor_of(a, order, shift);
  double expected = dense_log_determinant(a, shift);
  assert_close(swi_factor_log_determinant(factor), expected);
  double *z = identity(n), *on_pattern = calloc((size_t)a.pattern.starts[n] + 1, sizeof *z);
  assert_ok(swi_factor_invert(factor, on_pattern));
  assert_ok(swi_factor_solve(factor, SWI_BY_MATRIX, n, z));
  check_inverse(a, shift, z);
  FOR_ENTRIES(a, j, p) assert_close(on_pattern[p], z[a.pattern.rows[p] * n + j]);

  for (int64_t k = 0; k < n; k += n / 3 + 1) {
    double *x = calloc(2 * (size_t)n, sizeof *x), *halves = x + n, squares = 0;
    x[k] = halves[k] = 1;
    assert_ok(swi_factor_solve(factor, SWI_BY_MATRIX, 1, x));
    assert_ok(swi_factor_solve(factor, SWI_BY_FACTOR, 1, halves));
    for (int64_t i = 0; i < n; i++) squares += halves[i] * halves[i];
    assert_close(squares, z[k * n + k]);
    assert_ok(swi_factor_solve(factor, SWI_BY_TRANSPOSE, 1, halves));
    for (int64_t i = 0; i < n; i++) {
      assert_close(x[i], z[i * n + k]);
      assert_close(halves[i], z[i * n + k]);
    }
    free(x);
  }
  free(z);
  free(on_pattern);
  swi_factor_free(factor);
}

static void agrees_with_dense_algebra_in_any_order(void **state) {
  links *const kinds[] = {diagonal, chain, band, blocks, arrow, dense, scattered, crossed, lattice};
  const int32_t sizes[] = {0, 1, 2, 37, 97, 289};
  for (int kind = 0; kind < SWI_COUNT_OF(kinds); kind++)
    for (int size = 0; size < SWI_COUNT_OF(sizes); size++) {
      int32_t n = sizes[size], shuffled[289];
      for (int32_t k = 0; k < n; k++) {
        int32_t other = (int32_t)(noise(k, kind) * (k + 1));
        shuffled[k] = k;
        shuffled[k] = shuffled[other];
        shuffled[other] = k;
      }
      matrix a = make(n, kinds[kind]);
      check(a, NULL, 0);
      check(a, shuffled, 0.5);
      discard(a);
    }
}

static void says_what_is_not_positive_definite_and_recovers(void **state) {
  links *const kinds[] = {chain, dense, lattice};
  const double faults[] = {-1, 0, NAN, INFINITY};
  for (int kind = 0; kind < SWI_COUNT_OF(kinds); kind++) {
    matrix a = make(144, kinds[kind]);
    swi_factor *factor = factor_of(a, NULL, 0);
    double before = swi_factor_log_determinant(factor);
    bool definite;
    for (int k = 0; k < 3 * SWI_COUNT_OF(faults); k++) {
      double *value = &a.values[a.pattern.starts[k % 3 * 143 / 2]], kept = *value;
      *value = faults[k / 3];
      assert_ok(swi_factor_compute(factor, a.values, 0, &definite));
      assert_false(definite);
      *value = kept;
    }
    assert_ok(swi_factor_compute(factor, a.values, 0, &definite));
    assert_true(definite && swi_factor_log_determinant(factor) == before);
    swi_factor_free(factor);
    discard(a);
  }
}

static void takes_pivots_of_any_magnitude(void **state) {
  matrix a = make(6, diagonal);
  memcpy(a.values, (double[]){1e200, 1e300, 1e300, 1e-310, 1e-300, 1e-180}, 6 * sizeof(double));
  swi_factor *factor = factor_of(a, NULL, 0);
  assert_close(swi_factor_log_determinant(factor), 10 * log(10));
  swi_factor_free(factor);
  discard(a);
}

static void gives_the_same_bits_on_any_threads(void **state) {
  matrix a = make(500, dense);
  size_t count = (size_t)a.pattern.starts[500];
  double *inverses = calloc(2 * count, sizeof *inverses);
  int threads = sw_threads();
  for (int run = 0; run < 2; run++) {
    assert_ok(sw_set_threads(run ? 5 : 1));
    swi_factor *factor = factor_of(a, NULL, 0);
    assert_ok(swi_factor_invert(factor, inverses + run * count));
    swi_factor_free(factor);
  }
  assert_ok(sw_set_threads(threads));
  assert_memory_equal(inverses, inverses + count, count * sizeof *inverses);
  free(inverses);
  discard(a);
}

/* Gives NULL unless a determinant of (2 x, 1; 1, x) is wrong. The first x needs LU. */
static void *factorise_often(void *system) {
  for (int k = 0; k < 200; k++) {
    double x = 0.5 + k % 5;
    swi_signed_logarithm found;
    swi_sparse_factors *factors = swi_take_factors(system);
    sw_status status = swi_factors_compute(factors, (double[]){2 * x, 1, 1, x}, false, &found);
    swi_give_back_factors(factors);
    if (status != SW_OK || fabs(found.sign * exp(found.modulus) - (2 * x * x - 1)) > 1e-12)
      return system;
  }
  return NULL;
}

static void threads_share_an_analysis(void **state) {
  sw_sparse_pattern full = {2, 2, 4, (int32_t[]){0, 1, 0, 1}, (int32_t[]){0, 0, 1, 1}};
  swi_sparse_system *system = swi_sparse_system_new(&full, NULL);
  pthread_t threads[3];
  for (int i = 0; i < SWI_COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, factorise_often, system), 0);
  for (int i = 0; i < SWI_COUNT_OF(threads); i++) {
    void *wrong;
    assert_int_equal(pthread_join(threads[i], &wrong), 0);
    assert_null(wrong);
  }
  swi_attachment_release(&system->attachment);
}

/* Gives each column the step 0 if `data` says so, and else the reverse order. */
static int asked;
static sw_status reverse(void *data, int32_t size, const int64_t *starts, const int32_t *rows,
                         int32_t *order) {
  asked++;
  for (int32_t k = 0; k < size; k++) order[k] = data ? 0 : size - 1 - k;
  return SW_OK;
}

static void asks_for_an_order_only_where_plain_ones_fill(void **state) {
  links *const without_fill[] = {diagonal, chain, blocks, arrow, nested};
  sw_set_sparse_ordering(reverse, NULL);
  for (int kind = 0; kind < SWI_COUNT_OF(without_fill); kind++) {
    matrix a = make(900, without_fill[kind]);
    assert_int_equal(stored_for(a), a.pattern.starts[900]);
    discard(a);
  }
  assert_int_equal(asked, 0);
  matrix a = make(900, lattice);
  assert_true(stored_for(a) > 30 * 870);
  assert_int_equal(asked, 1);
  swi_symbolic *symbolic;
  sw_set_sparse_ordering(reverse, &asked);
  assert_fails(swi_symbolic_new(a.pattern, NULL, &symbolic), "is not a permutation");
  sw_set_sparse_ordering(NULL, NULL);
#ifdef SWI_AMD
  assert_true(stored_for(a) < 20 * 900);
#endif
  discard(a);
}

/* An arrow whose full column goes first fills completely. */
static void refuses_a_factor_too_large_for_memory(void **state) {
  enum { N = 1000000 };
  int64_t *starts = calloc(N + 1, sizeof *starts);
  int32_t *rows = calloc(2 * N, sizeof *rows);
  for (int32_t j = 0; j < N; j++) {
    rows[j] = rows[N + j - 1] = j;
    starts[j + 1] = N + j;
  }
  rows[N - 1] = N - 1;
  swi_symbolic *symbolic;
  sw_status status = swi_symbolic_new((swi_pattern){N, starts, rows}, rows, &symbolic);
  assert_int_equal(status, SW_ERR_MEMORY);
  assert_fails(status, "order 1000000 is too dense: its Cholesky factor has 5000");
  free(starts);
  free(rows);
}

static bool stop(void *data) { return true; }

static void can_be_cancelled(void **state) {
  matrix a = make(300, dense);
  swi_factor *factor = factor_of(a, NULL, 0);
  double *x = identity(300);
  bool definite;
  sw_set_cancel_hook(stop, NULL);
  assert_int_equal(swi_factor_solve(factor, SWI_BY_MATRIX, 300, x), SW_ERR_CANCELLED);
  assert_int_equal(swi_factor_invert(factor, x), SW_ERR_CANCELLED);
  assert_int_equal(swi_factor_compute(factor, a.values, 0, &definite), SW_ERR_CANCELLED);
  sw_set_cancel_hook(NULL, NULL);
  swi_factor_free(factor);
  free(x);
  discard(a);
}

static void allocates_only_at_first_and_may_fail_there(void **state) {
  matrix a = make(400, lattice);
  double *x = calloc((size_t)a.pattern.starts[400], sizeof *x);
  swi_factor *factor = NULL;
  for (int64_t countdown = 0; !factor; countdown++) {
    swi_symbolic *symbolic;
    swi_fail_allocation(countdown, false);
    sw_status status = swi_symbolic_new(a.pattern, NULL, &symbolic);
    if (status == SW_OK) status = swi_factor_new(symbolic, true, &factor);
    assert_int_equal(status, swi_fail_allocation(-1, false) ? SW_ERR_MEMORY : SW_OK);
    swi_symbolic_release(symbolic);
  }
  bool definite;
  swi_fail_allocation(0, true);
  assert_ok(swi_factor_compute(factor, a.values, 0, &definite));
  assert_ok(swi_factor_invert(factor, x));
  assert_ok(swi_factor_solve(factor, SWI_BY_MATRIX, 2, x));
  assert_false(swi_fail_allocation(-1, false));
  swi_factor_free(factor);
  free(x);
  discard(a);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(agrees_with_dense_algebra_in_any_order),
      TEST(says_what_is_not_positive_definite_and_recovers),
      TEST(takes_pivots_of_any_magnitude),
      TEST(gives_the_same_bits_on_any_threads),
      TEST(threads_share_an_analysis),
      TEST(asks_for_an_order_only_where_plain_ones_fill),
      TEST(refuses_a_factor_too_large_for_memory),
      TEST(can_be_cancelled),
      TEST(allocates_only_at_first_and_may_fail_there),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
