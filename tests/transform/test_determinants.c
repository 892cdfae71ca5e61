/* Derivatives of the determinant, of each order and at each rank. A determinant is linear in every
 * row, so a derivative is a sum of determinants with some rows replaced by the directions'. */
#include "support/derivatives.h"
#include "support/scrambled.h"

enum { MOST_ROWS = 10, MOST_ORDERS = 4 };

typedef long double wide;
typedef struct {
  int n;
  double at[MOST_ROWS][MOST_ROWS];
} matrix;

static wide eliminate(const matrix *a) {
  wide m[MOST_ROWS][MOST_ROWS], det = 1;
  for (int i = 0; i < a->n; i++)
    for (int j = 0; j < a->n; j++) m[i][j] = a->at[i][j];
  for (int k = 0; k < a->n && det != 0; k++) {
    for (int i = k + 1; i < a->n; i++) {
      bool swap = fabsl(m[i][k]) > fabsl(m[k][k]);
      for (int j = k; swap && j < a->n; j++) {
        wide kept = m[k][j];
        m[k][j] = m[i][j];
        m[i][j] = -kept;
      }
      wide factor = m[i][k] == 0 ? 0 : m[i][k] / m[k][k];
      for (int j = k; j < a->n; j++) m[i][j] -= factor * m[k][j];
    }
    det *= m[k][k];
  }
  return det;
}

/* `replaced` has a bit for each row that a direction has taken. */
static wide by_rows(matrix a, const matrix *directions, int order, unsigned replaced) {
  if (order == 0) return eliminate(&a);
  wide sum = 0;
  for (int i = 0; i < a.n; i++) {
    if (replaced >> i & 1) continue;
    matrix changed = a;
    memcpy(changed.at[i], directions->at[i], sizeof changed.at[i]);
    sum += by_rows(changed, directions + 1, order - 1, replaced | 1U << i);
  }
  return sum;
}

/* Of whole numbers, and at most of this rank. */
static matrix random_matrix(int n, int rank) {
  matrix a = {.n = n};
  for (int k = 0; k < rank; k++) {
    int64_t row[MOST_ROWS];
    for (int j = 0; j < n; j++) row[j] = draw(5) - 2;
    for (int i = 0; i < n; i++)
      for (int64_t j = 0, factor = draw(3) - 1; j < n; j++) a.at[i][j] += (double)(factor * row[j]);
  }
  return a;
}

static sw_value array_of(const matrix *a, sw_dtype dtype) {
  sw_value all =
      make_array(dtype, SW_INTS(MOST_ROWS, MOST_ROWS), MOST_ROWS * MOST_ROWS, (const void *)a->at);
  return sw_subset(all, SW_LIST(sw_span(0, a->n, 1), sw_span(0, a->n, 1)));
}

typedef struct {
  const matrix *directions;
  int order;
  unsigned reversed; /* a bit per order, for reverse mode */
} derivative;

static sw_value differentiate(sw_value x, void *data) {
  derivative inner = *(const derivative *)data;
  if (inner.order-- == 0) return sw_det(x);
  sw_fn f = sw_closure(differentiate, &inner);
  sw_value direction = array_of(&inner.directions[inner.order], sw_dtype_of(x));
  if (inner.reversed >> inner.order & 1) return TOTAL(sw_mul(sw_call(sw_grad(f), x), direction));
  return sw_call(sw_pushforward(f, x), direction);
}

static void check(sw_backend backend, sw_dtype dtype, const matrix *a, int order) {
  matrix directions[MOST_ORDERS];
  for (int k = 0; k < order; k++) directions[k] = random_matrix(a->n, a->n);
  derivative d = {directions, order, (unsigned)draw(1 << order)};
  sw_value got = run_on(backend, sw_closure(differentiate, &d), array_of(a, dtype));
  assert_near(got, dtype == SW_F32 ? 2e-3 : 1e-9, (double)by_rows(*a, directions, order, 0));
}

static void every_order_at_every_rank(void **state) {
  for (int n = 1; n <= 5; n++)
    for (int rank = 0; rank <= n + 1; rank++)
      for (int order = 1; order <= MOST_ORDERS; order++) {
        matrix a = random_matrix(n, rank);
        check(SW_AUTO, n < 4 && rank % 2 ? SW_F32 : SW_F64, &a, order);
      }
}

/* The larger is past the size that is unrolled. In the shift, every pivot of LU is 0. */
static void every_back_end_and_size(void **state) {
  matrix small = random_matrix(4, 2), large = random_matrix(MOST_ROWS, 8), shift = {.n = MOST_ROWS};
  for (int i = 1; i < MOST_ROWS; i++) shift.at[i - 1][i] = 1;
  for (EACH_BACKEND(backend, SW_AUTO)) {
    check(backend, SW_F64, &small, 3);
    check(backend, SW_F64, &large, 2);
    check(backend, SW_F32, &shift, 1);
  }
}

static sw_value shifted(sw_value p, void *a) {
  return sw_det(sw_add(*(sw_value *)a, sw_mul(p, sw_eye(3, SW_F64))));
}

static sw_value log_det(sw_value x, void *data) { return sw_log(sw_det(x)); }
static sw_value plain_det(sw_value x, void *data) { return sw_det(x); }

/* The Hessian's element for x[i, j] and x[k, l] of a 3 by 3 matrix. */
static sw_value curvature(sw_callback f, sw_value x, int i, int j, int k, int l) {
  sw_value hessian = sw_reshape(sw_call(sw_hessian(FN(f), SW_ALL), x), SW_INTS(81));
  return sw_select(hessian, 0, 27 * i + 9 * j + 3 * k + l);
}

static void hessians_at_equal_columns_and_unlike_scales(void **state) {
  sw_value a = ARRAY(SW_F64, SW_INTS(3, 3), 1, 1, 2, 2, 2, 7, 3, 3, 1);
  for (EACH_BACKEND(backend, SW_AUTO))
    assert_near(run_on(backend, sw_hessian(sw_closure(shifted, &a), SW_ALL), SCALAR(SW_F64, 0)),
                1e-14, 8);

  /* The inverse of b has 3/4 in its first and last places, and that of log det is -inverse^2. */
  sw_value b = ARRAY(SW_F64, SW_INTS(3, 3), 2, 1, 0, 1, 2, 1, 0, 1, 2);
  sw_value units = VECTOR(SW_F64, 1e-10, 1, 1e10), scaled = sw_mul(b, sw_outer(units, units));
  assert_near(sw_mul(curvature(log_det, scaled, 0, 0, 0, 0), 1e-40), 1e-14, -0.5625);
  assert_near(sw_mul(curvature(log_det, scaled, 2, 2, 2, 2), 1e40), 1e-14, -0.5625);
  sw_value faint = sw_mul(b, ARRAY(SW_F64, SW_INTS(3, 1), 1, 1, 1e-17));
  assert_near(curvature(plain_det, faint, 2, 0, 2, 1), 1e-14, 0);
  assert_near(curvature(plain_det, faint, 2, 2, 1, 1), 1e-14, 2);
}

static void batches_mix_ranks(void **state) {
  sw_value x = ARRAY(SW_F64, SW_INTS(3, 2, 2), 0, 0, 0, 0, 1, 2, 2, 4, 0, 1, 3, 5);
  sw_value hessians = sw_call(sw_vectorize(sw_hessian(FN(plain_det), SW_ALL), 0, 0), x);
  for (int i = 0; i < 3; i++)
    assert_near(sw_select(hessians, 0, i), 1e-14, 0, 0, 0, 1, 0, 0, -1, 0, 0, -1, 0, 0, 1, 0, 0, 0);
  assert_survives_failures(sw_hessian(FN(plain_det), SW_ALL), sw_select(x, 0, 1));
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(every_order_at_every_rank), TEST(every_back_end_and_size),
                                     TEST(hessians_at_equal_columns_and_unlike_scales),
                                     TEST(batches_mix_ranks)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
