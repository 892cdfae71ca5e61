/* Sparse matrices, against the same work on dense ones. */
#include "support/everywhere.h"

#define CALLBACK(name) static sw_value name(sw_value x, __attribute__((unused)) void *data)

enum { MOST = 4000 };

static sw_value wave(sw_ints shape, double phase) {
  double items[MOST];
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  for (int64_t k = 0; k < count; k++) items[k] = sin((double)(k * k) + phase);
  return make_array(SW_F64, shape, count, items);
}

/* Entries in no order, some in the same place. The same matrix goes to `dense`. */
static sw_value scattered(int32_t m, int32_t n, int32_t count, uint32_t seed, sw_value *dense) {
  int32_t rows[MOST], columns[MOST];
  double values[MOST], elements[MOST] = {0};
  for (int32_t p = 0; p < count; p++) {
    seed = seed * 1664525 + 1013904223;
    rows[p] = (int32_t)((seed >> 8) % m);
    columns[p] = (int32_t)((seed >> 20) % n);
    elements[rows[p] * n + columns[p]] += values[p] = cos(seed);
  }
  *dense = make_array(SW_F64, SW_INTS(m, n), m * n, elements);
  return sw_sparse(&(sw_sparse_pattern){m, n, count, rows, columns},
                   make_vector(SW_F64, count, values));
}

static sw_value flipped(sw_value x) { return sw_transpose(x, SW_INTS(1, 0)); }

#define assert_matrix(a, expected) assert_same(sw_sparse_dense(a), expected, 1e-13)

static void entries_are_ordered_and_added_up(void **state) {
  sw_sparse_pattern given = {3, 2, 4, (int32_t[]){2, 1, 0, 2}, (int32_t[]){1, 0, 1, 1}};
  sw_value a = sw_sparse(&given, VECTOR(SW_I32, 1, 2, 3, 4));
  const sw_sparse_pattern *pattern = sw_sparse_pattern_of(a);
  assert_int_equal(pattern->count, 3);
  assert_memory_equal(pattern->rows, ((int32_t[]){1, 0, 2}), 3 * sizeof(int32_t));
  assert_memory_equal(pattern->columns, ((int32_t[]){0, 1, 1}), 3 * sizeof(int32_t));
  assert_type(sw_sparse_values(a), "f64[3]");
  assert_values(sw_sparse_values(a), 2, 3, 5);
  assert_values(sw_sparse_dense(sw_sparse(&given, sw_real(1))), 0, 1, 1, 0, 0, 2);
  assert_null(sw_sparse_pattern_of(sw_sparse_values(a)));
}

static void arithmetic_is_that_of_dense_matrices(void **state) {
  const int32_t counts[] = {0, 1, 7, 30};
  for (int k = 0; k < 16; k++) {
    sw_value da, db, dc, x = wave(SW_INTS(7), 1), y = wave(SW_INTS(5, 3), 2);
    sw_value a = scattered(5, 7, counts[k / 4], k, &da),
             b = scattered(5, 7, counts[k % 4], 99, &db);
    sw_value c = scattered(7, 4, counts[k % 4], 7, &dc), column = wave(SW_INTS(5, 1), 3);
    assert_matrix(a, da);
    assert_matrix(sw_sparse_transpose(a), flipped(da));
    assert_same(sw_sparse_diagonal(a), sw_extract_diag(da), 1e-13);
    assert_matrix(sw_sparse_add(a, b), sw_add(da, db));
    assert_matrix(sw_sparse_sub(a, b), sw_sub(da, db));
    assert_matrix(sw_sparse_mul(a, b), sw_mul(da, db));
    assert_matrix(sw_sparse_mul(a, 3), sw_mul(da, 3));
    assert_matrix(sw_sparse_mul(a, x), sw_mul(da, x));
    assert_matrix(sw_sparse_mul(a, column), sw_mul(da, column));
    assert_matrix(sw_sparse_mul(a, db), sw_mul(da, db));
    assert_matrix(sw_sparse_matmul(a, c), sw_matmul(da, dc));
    assert_matrix(sw_sparse_crossprod(a, b), sw_matmul(flipped(da), db));
    assert_same(sw_sparse_matmul(a, x), sw_matmul(da, x), 1e-13);
    assert_same(sw_sparse_matmul(x, c), sw_matmul(x, dc), 1e-13);
    assert_same(sw_sparse_matmul(a, dc), sw_matmul(da, dc), 1e-13);
    assert_same(sw_sparse_matmul(da, c), sw_matmul(da, dc), 1e-13);
    assert_same(sw_sparse_crossprod(a, y), sw_matmul(flipped(da), y), 1e-13);
    assert_same(sw_sparse_crossprod(y, a), sw_matmul(flipped(y), da), 1e-13);
  }
}

/* `weights` on the diagonal, or on the one above it, which wraps round. */
static sw_value shifted(int32_t n, int32_t by, sw_value weights) {
  int32_t rows[MOST], columns[MOST];
  for (int32_t i = 0; i < n; i++) columns[i] = ((rows[i] = i) + by) % n;
  return sw_sparse(&(sw_sparse_pattern){n, n, n, rows, columns}, weights);
}

static sw_value modulus_and_solution(sw_value a, sw_value b) {
  bool is_sparse = sw_sparse_pattern_of(a);
  sw_value parts = is_sparse ? sw_sparse_determinant(a) : sw_determinant(a, true);
  sw_value x = is_sparse ? sw_sparse_solve(a, b) : sw_solve(a, b);
  return sw_add(sw_mul(sw_get(parts, "modulus"), sw_get(parts, "sign")), TOTAL(sw_sin(x)));
}

/* `data` is the matrix that gives the pattern. */
static sw_value by_sparse(sw_value x, void *data) {
  sw_value a = sw_sparse(sw_sparse_pattern_of(*(sw_value *)data), x);
  return modulus_and_solution(a, wave(SW_INTS(40, 2), 0));
}

static sw_value by_dense(sw_value x, void *data) {
  sw_value a = sw_sparse(sw_sparse_pattern_of(*(sw_value *)data), x);
  return modulus_and_solution(sw_sparse_dense(a), wave(SW_INTS(40, 2), 0));
}

static sw_value gradient_squares(sw_value x, void *f) {
  sw_value gradient = sw_call(sw_grad(*(sw_fn *)f), x);
  return TOTAL(sw_mul(gradient, sw_mul(gradient, wave(sw_shape(x), 5))));
}

static void any_square_matrix_has_a_determinant_and_solutions(void **state) {
  for (uint32_t seed = 0; seed < 3; seed++) {
    sw_value dense, r = scattered(40, 40, 70, seed, &dense), gram = sw_sparse_crossprod(r, r);
    sw_value kinds[] = {sw_sparse_add(gram, shifted(40, 0, sw_real(1))),
                        sw_sparse_sub(gram, shifted(40, 0, sw_real(0.77))),
                        sw_sparse_add(r, shifted(40, 1 + (int32_t)seed, sw_real(2)))};
    for (int k = 0; k < 3; k++) {
      sw_value x = sw_sparse_values(kinds[k]);
      sw_fn f = sw_closure(by_sparse, &kinds[k]), g = sw_closure(by_dense, &kinds[k]);
      assert_same(sw_call(f, x), sw_call(g, x), 1e-10);
      assert_same(sw_call(sw_grad(f), x), sw_call(sw_grad(g), x), 1e-9);
      assert_same(sw_call(sw_grad(sw_closure(gradient_squares, &f)), x),
                  sw_call(sw_grad(sw_closure(gradient_squares, &g)), x), 1e-7);
    }
  }
}

/* The precision of a cyclic autoregression, and a density with it. */
static sw_value precision(int32_t n, sw_value scale, sw_value rho) {
  sw_value root =
      sw_sparse_sub(shifted(n, 0, sw_convert(sw_real(1), sw_dtype_of(rho))), shifted(n, 1, rho));
  return sw_sparse_mul(sw_sparse_crossprod(root, root), scale);
}

static sw_value element(sw_value x, int i) { return sw_subset(x, SW_LIST(i)); }

CALLBACK(field) {
  sw_value q = precision(4, element(x, 0), element(x, 1));
  sw_value solved = sw_sparse_solve(sw_sparse_add(q, shifted(4, 1, element(x, 2))), x);
  return sw_add(sw_dgmrf(x, q, element(x, 3), true), TOTAL(solved));
}

CALLBACK(small_field) { return sw_dgmrf(x, shifted(2, 0, x), 0, true); }

static void the_field_is_the_normal(void **state) {
  sw_value q = precision(9, sw_real(2), SCALAR(SW_F64, 0.6)), sigma = sw_inv(sw_sparse_dense(q));
  sw_value x = wave(SW_INTS(3, 9), 1), mean = wave(SW_INTS(9), 2);
  assert_same(sw_dgmrf(x, q, mean, true), sw_dmvnorm(x, mean, sigma, true), 1e-12);
  assert_same(sw_dgmrf(mean, q, 0.5, false), sw_dmvnorm(mean, 0.5, sigma, false), 1e-12);
  sw_value point = VECTOR(SW_F64, 1.5, 0.4, 0.3, -0.2);
  assert_derivatives(FN(field), point);
  assert_same_everywhere(FN(small_field), VECTOR(SW_F64, 1.5, 0.4));
}

static void a_field_needs_a_positive_definite_precision(void **state) {
  sw_value x = wave(SW_INTS(300), 0), rho = SCALAR(SW_F64, 0.5);
  sw_value lopsided = sw_sparse_add(precision(300, sw_real(1), rho), shifted(300, 1, sw_real(0.1)));
  assert_values(sw_dgmrf(x, precision(300, sw_real(-1), rho), 0, true), NAN);
  assert_values(sw_dgmrf(x, lopsided, 0, true), NAN);
  assert_values(sw_dgmrf(x, shifted(300, 1, sw_real(1)), 0, true), NAN);
  /* A random walk is singular, whichever way its last pivot is rounded. */
  for (int k = 1; k < 8; k++)
    assert_values(sw_dgmrf(x, precision(300, sw_real(k / 7.0), SCALAR(SW_F64, 1)), 0, true), NAN);
  assert_ok(sw_use_checks(SW_CHECK_NAN));
  assert_error(sw_dgmrf(x, lopsided, 0, true), "dgmrf: `precision` is not symmetric and positive");
}

CALLBACK(modulus) { return sw_get(sw_sparse_determinant(x), "modulus"); }
CALLBACK(large_modulus) {
  int32_t diagonal[4097];
  for (int32_t i = 0; i < 4097; i++) diagonal[i] = i;
  return modulus(sw_sparse(&(sw_sparse_pattern){4097, 4097, 4097, diagonal, diagonal}, x), NULL);
}

static void a_matrix_can_be_an_argument(void **state) {
  sw_fn f = sw_jit(FN(modulus));
  assert_near(sw_call(f, shifted(3, 0, VECTOR(SW_F64, 1, 2, 3))), 1e-15, log(6));
  assert_near(sw_call(f, shifted(3, 0, VECTOR(SW_F64, 1, 2, 4))), 1e-15, log(8));
  assert_near(sw_call(f, shifted(3, 1, VECTOR(SW_F64, 1, 2, 5))), 1e-15, log(10));
  sw_value slopes = sw_call(sw_grad(f), shifted(3, 0, VECTOR(SW_F64, 1, 2, 4)));
  assert_values(sw_sparse_values(slopes), 1, 0.5, 0.25);
}

static void mistakes_are_errors(void **state) {
  sw_value dense, a = scattered(2, 3, 4, 1, &dense), x = VECTOR(SW_F64, 1, 2);
  sw_sparse_pattern outside = {2, 2, 1, (int32_t[]){2}, (int32_t[]){0}};
  assert_error(sw_sparse(&outside, x), "sparse: the entry (2, 0) is outside a matrix of 2 by 2");
  assert_error(sw_sparse(NULL, x), "the pattern is missing");
  assert_error(shifted(3, 0, x), "with 3 entries must be a vector of as many, not f64[2]");
  assert_error(sw_sparse_add(a, dense), "sparse_add: the second operand must be a sparse matrix");
  assert_error(sw_sparse_sub(a, sw_sparse_transpose(a)), "shapes differ: 2 by 3 and 3 by 2");
  assert_error(sw_sparse_mul(a, x), "f64[2] does not broadcast to a sparse matrix of 2 by 3");
  assert_error(sw_sparse_matmul(a, a), "inner sizes differ: 2 by 3 and 2 by 3");
  assert_error(sw_sparse_matmul(a, x), "inner sizes differ: f64[2] and a sparse matrix");
  assert_error(sw_sparse_solve(a, x), "sparse_solve: the sparse matrix must be square, not 2 by 3");
  assert_error(sw_sparse_solve(shifted(3, 0, sw_real(1)), x), "with 3 rows, not f64[2]");
  assert_error(sw_dgmrf(x, shifted(3, 0, sw_real(1)), 0, true), "dgmrf: `x` must have 3 elements");
  assert_near(run_on(SW_NATIVE, FN(large_modulus), SCALAR(SW_F64, 2)), 1e-14, 4097 * log(2));
  if (HAS_XLA)
    assert_error(run_on(SW_PJRT, FN(large_modulus), SCALAR(SW_F64, 2)),
                 "the order 4097 is more than the limit of 4096");
}

static void failed_allocations_are_errors(void **state) {
  sw_fn f = FN(field);
  sw_value point = VECTOR(SW_F64, 1.5, 0.4, 0.3, -0.2);
  assert_survives_failures(f, point);
  assert_survives_failures(sw_grad(sw_closure(gradient_squares, &f)), point);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(entries_are_ordered_and_added_up),
      TEST(arithmetic_is_that_of_dense_matrices),
      TEST(any_square_matrix_has_a_determinant_and_solutions),
      TEST(the_field_is_the_normal),
      TEST(a_field_needs_a_positive_definite_precision),
      TEST(a_matrix_can_be_an_argument),
      TEST(mistakes_are_errors),
      TEST(failed_allocations_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
