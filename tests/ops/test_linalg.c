/* Products, factorisations, solvers and parts of matrices. Expected values are base R's. */
#include "support/scrambled.h"

#define MATRIX(m, n, ...) ARRAY(SW_F64, SW_INTS(m, n), __VA_ARGS__)

static const sw_value NOTHING = {0};

static sw_value general(void) { return MATRIX(3, 3, 1, 2, 3, 4, 5, 6, 7, 8, 10); }
static sw_value tall(void) { return MATRIX(3, 2, 1, 2, 4, 5, 7, 8); }
static sw_value positive_definite(void) { return MATRIX(3, 3, 4, 2, 1, 2, 5, 3, 1, 3, 6); }

static bool all_finite(sw_value x) { return sw_item(sw_all(sw_is_finite(x), SW_ALL, 0)) == 1; }
static bool all_nan(sw_value x) { return sw_item(sw_all(sw_ne(x, x), SW_ALL, 0)) == 1; }

static void products_promote_and_batch(void **state) {
  sw_value whole = sw_convert(tall(), SW_I32);
  assert_type(sw_crossprod(whole, NOTHING), "i32[2,2]");
  assert_values(sw_crossprod(whole, NOTHING), 66, 78, 78, 93);
  assert_values(sw_tcrossprod(whole, MATRIX(1, 2, 0.5, 1)), 2.5, 7, 11.5);
  assert_values(sw_matmul(general(), whole), 30, 36, 66, 81, 109, 134);
  sw_value batch = ARRAY(SW_F32, SW_INTS(2, 1, 2), 1, 2, 3, 4);
  assert_type(sw_tcrossprod(batch, NOTHING), "f32[2,1,1]");
  assert_values(sw_tcrossprod(batch, NOTHING), 5, 25);
  assert_values(sw_outer(VECTOR(SW_I32, 1, 2), VECTOR(SW_F32, 1, 0.5, 3)), 1, 0.5, 3, 2, 1, 6);
  assert_values(sw_prim_dot_general(tall(), tall(), SW_INTS(-1), SW_INTS(1), SW_INTS(0), SW_INTS(0),
                                    SW_PRECISION_DEFAULT),
                5, 41, 113);
}

static void vectors_multiply_as_in_r(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 2, 3), row = MATRIX(1, 2, 1, 10), column = MATRIX(2, 1, 1, 10);
  assert_type(sw_matmul(x, x), "f64[]");
  assert_values(sw_crossprod(x, NOTHING), 14);
  assert_type(sw_matmul(general(), x), "f64[3]");
  assert_values(sw_matmul(x, tall()), 30, 36);
  assert_values(sw_crossprod(tall(), x), 30, 36);
  assert_type(sw_matmul(x, row), "f64[3,2]");
  assert_values(sw_matmul(column, x), 1, 2, 3, 10, 20, 30);
  assert_values(sw_tcrossprod(x, VECTOR(SW_F64, 1, 10)), 1, 10, 2, 20, 3, 30);
  assert_values(sw_tcrossprod(x, column), 1, 10, 2, 20, 3, 30);
  assert_type(sw_matmul(column, sw_real(2)), "f64[2]");
  assert_values(sw_matmul(sw_real(2), x), 2, 4, 6);
}

static void products_refuse_what_does_not_fit(void **state) {
  sw_value batch = sw_ones(SW_INTS(2, 3, 3), SW_F64);
  assert_error(sw_matmul(tall(), tall()), "matmul: inner sizes differ: f64[3,2] and f64[3,2]");
  assert_error(sw_matmul(VECTOR(SW_F64, 1, 2), VECTOR(SW_F64, 1, 2, 3)), "inner sizes differ");
  assert_error(sw_matmul(batch, sw_ones(SW_INTS(2, 2, 3, 3), SW_F64)), "equal rank");
  assert_error(sw_matmul(tall(), batch), "inner sizes differ: f64[3,2] and f64[2,3,3]");
  assert_error(sw_matmul(sw_ones(SW_INTS(2, 3, 1), SW_F64), VECTOR(SW_F64, 1, 2)), "inner sizes");
  assert_error(sw_matmul(batch, sw_ones(SW_INTS(3, 3, 3), SW_F64)), "batch sizes differ");
  assert_values(sw_matmul(VECTOR(SW_BOOL, 1, 1, 0), VECTOR(SW_BOOL, 1, 1, 1)), 2);
  assert_error(sw_matmul_with(general(), general(), (sw_precision)7), "precision");
  assert_error(sw_outer(tall(), tall()), "outer: needs two vectors");
  assert_error(sw_crossprod(sw_error("lost"), NOTHING), "lost");
}

static void chol_reads_the_triangle_that_it_gives(void **state) {
  use_f32();
  sw_value upper = MATRIX(3, 3, 2, 1, 0.5, 0, 2, 1.25, 0, 0, 2.046338192968113);
  assert_same(sw_chol(sw_triu(positive_definite(), 0), false), upper, 1e-15);
  assert_same(sw_chol(sw_tril(positive_definite(), 0), true), sw_t(upper), 1e-15);
  assert_type(sw_chol(sw_convert(positive_definite(), SW_I32), false), "f32[3,3]");
  assert_error(sw_prim_chol(sw_convert(positive_definite(), SW_I32), false), "prim_chol: ");
  assert_error(sw_chol(tall(), false), "chol: needs a square matrix, not f64[3,2]");
}

static void factors_have_their_names(void **state) {
  sw_value qr = sw_qr(tall()), svd = sw_svd(tall()),
           eigh = sw_eigh(sw_tril(positive_definite(), 0));
  assert_near(sw_get(qr, "Q"), 1e-14, -0.1230914909793328, 0.9045340337332908, -0.4923659639173309,
              0.3015113445777640, -0.8616404368553291, -0.3015113445777640);
  assert_near(sw_get(qr, "R"), 1e-14, -8.124038404635961, -9.601136296387953, 0,
              0.9045340337332888);
  assert_near(sw_get(svd, "d"), 1e-14, 12.596017180511964, 0.5833962531996856);
  assert_same(sw_matmul(sw_mul(sw_get(svd, "u"), sw_get(svd, "d")), sw_get(svd, "vt")), tall(),
              1e-14);
  sw_value values = sw_get(eigh, "values"), vectors = sw_get(eigh, "vectors");
  assert_near(values, 1e-14, 1.921346941961690, 3.730159123688257, 9.348493934350046);
  assert_same(sw_matmul(positive_definite(), vectors), sw_mul(vectors, values), 1e-14);
  assert_error(sw_svd(VECTOR(SW_F64, 1, 2)), "svd: needs a matrix");
}

static void lu_counts_rows_by_the_convention(void **state) {
  sw_value x = tall(), lu = sw_lu(x);
  assert_near(sw_get(lu, "L"), 1e-15, 1, 0, 1 / 7.0, 1, 4 / 7.0, 0.5);
  assert_near(sw_get(lu, "U"), 1e-15, 7, 8, 0, 6 / 7.0);
  assert_values(sw_get(lu, "pivots"), 2, 2);
  assert_values(sw_get(lu, "permutation"), 2, 0, 1);
  assert_error(sw_prim_lu(sw_ones(SW_INTS(0, 2), SW_F64)), "not empty");

  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_ok(sw_use_dtypes(SW_NO_DTYPE, SW_I64));
  assert_type(sw_get(sw_lu(x), "pivots"), "i64[2]");
  assert_values(sw_get(sw_prim_lu(x), "pivots"), 3, 3);
  assert_values(sw_get(sw_prim_lu(x), "permutation"), 3, 1, 2);
  assert_near(sw_get(sw_prim_lu(x), "LU"), 1e-15, 7, 1 / 7.0, 4 / 7.0, 8, 6 / 7.0, 0.5);
}

static void solves_for_vectors_matrices_and_batches(void **state) {
  assert_near(sw_inv(general()), 1e-14, -2 / 3.0, -4 / 3.0, 1, -2 / 3.0, 11 / 3.0, -2, 1, -2, 1);
  assert_same(sw_solve(general(), VECTOR(SW_I32, 14, 32, 53)), VECTOR(SW_F64, 1, 2, 3), 1e-14);
  sw_value lower = MATRIX(2, 2, 2, NAN, 1, 4), b = VECTOR(SW_F64, 2, 9);
  assert_values(sw_triangular_solve(lower, b, true, true, false, false), 1, 2);
  assert_values(sw_triangular_solve(lower, b, false, true, false, true), 1, 2);
  assert_values(sw_triangular_solve(lower, b, true, true, true, true), -7, 9);
  assert_error(sw_solve(general(), b),
               "solve: the matrix and the right-hand side do not match: f64[3,3] and f64[2]");
  assert_error(sw_prim_triangular_solve(lower, b, true, true, false, false), "do not match");
  assert_error(sw_solve(tall(), tall()), "square");

  for (sw_convention convention = SW_C_CONVENTION; convention <= SW_R_CONVENTION; convention++) {
    assert_ok(sw_use_convention(convention));
    sw_value a = scrambled_floats(SW_F64, SW_INTS(2, 3, 30, 30));
    sw_value x = scrambled_floats(SW_F64, SW_INTS(2, 3, 30, 4));
    assert_same(sw_solve(a, sw_matmul(a, x)), x, 1e-10);
    assert_same(sw_mul(sw_det(a), sw_det(sw_inv(a))), sw_ones(SW_INTS(2, 3), SW_F64), 1e-10);
  }
}

static void determinants_keep_sign_and_range(void **state) {
  assert_near(sw_det(general()), 1e-14, -3);
  assert_values(sw_det(MATRIX(2, 2, 0, 1, 1, 0)), -1);
  assert_values(sw_det(MATRIX(2, 2, 0, 1, 0, 2)), 0);
  assert_near(sw_get(sw_determinant(general(), false), "modulus"), 1e-14, 3);
  sw_value huge = sw_determinant(sw_mul(general(), 1e200), true);
  assert_near(sw_get(huge, "modulus"), 1e-14, log(3) + 600 * log(10));
  assert_values(sw_get(huge, "sign"), -1);
  sw_value singular = sw_determinant(MATRIX(2, 2, 1, 2, 2, 4), true);
  assert_values(sw_get(singular, "modulus"), -INFINITY);
  assert_values(sw_get(singular, "sign"), 1);
}

static void empty_matrices_follow_from_the_definitions(void **state) {
  sw_value none = sw_ones(SW_INTS(0, 0), SW_F64), flat = sw_ones(SW_INTS(2, 0), SW_F64);
  assert_values(sw_det(none), 1);
  assert_values(sw_get(sw_determinant(none, true), "modulus"), 0);
  assert_type(sw_inv(none), "f64[0,0]");
  assert_type(sw_chol(none, false), "f64[0,0]");
  assert_values(sw_tcrossprod(flat, NOTHING), 0, 0, 0, 0);
  assert_values(sw_get(sw_lu(flat), "permutation"), 0, 1);
  assert_type(sw_get(sw_svd(flat), "u"), "f64[2,0]");
  assert_values(sw_matrix_trace(flat), 0);
}

/* On both sides of the size from which a matrix is cut into blocks. */
static void failure_gives_values_that_are_not_finite(void **state) {
  for (int64_t n = 2; n <= 40; n += 38) {
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
      sw_value ones = sw_ones(SW_INTS(n, n), dtype), eye = sw_eye(n, dtype);
      assert_true(all_nan(sw_chol(ones, false)));
      assert_false(all_finite(sw_solve(ones, ones)));
      for (int i = 0; i < 2; i++) {
        sw_value spoilt = sw_ifelse(sw_lower_tri(SW_INTS(n, n), 1 - n), i ? NAN : INFINITY, eye);
        assert_true(all_nan(sw_chol(spoilt, true)));
        assert_true(all_nan(sw_get(sw_eigh(spoilt), "values")));
        assert_true(all_nan(sw_get(sw_svd(spoilt), "u")));
        assert_false(all_finite(sw_get(sw_qr(spoilt), "R")));
        assert_false(all_finite(sw_det(spoilt)));
      }
    }
  }
}

static void triangles_and_diagonals(void **state) {
  assert_values(sw_extract_diag(tall()), 1, 5);
  assert_values(sw_extract_diag(sw_t(tall())), 1, 5);
  assert_values(sw_matrix_trace(general()), 16);
  assert_same(sw_matrix_trace(sw_gt(general(), 2)), SCALAR(SW_I32, 2), 0);
  assert_values(sw_tril(tall(), -1), 0, 0, 4, 0, 7, 8);
  assert_values(sw_triu(tall(), -1), 1, 2, 4, 5, 0, 8);
  assert_same(sw_tril(tall(), INT64_MAX), tall(), 0);
  assert_same(sw_triu(tall(), INT64_MIN), tall(), 0);
  assert_values(sw_lower_tri(SW_INTS(2, 3), 0), 1, 0, 0, 1, 1, 0);
  assert_values(sw_upper_tri(SW_INTS(2, 3), 1), 0, 1, 1, 0, 0, 1);
  assert_error(sw_tril(VECTOR(SW_F64, 1), 0), "tril: needs a matrix");
  assert_error(sw_matrix_trace(sw_real(1)), "trace: needs a matrix");
  assert_error(sw_lower_tri(SW_INTS(2), 0), "lower_tri: ");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(products_promote_and_batch),
      TEST(vectors_multiply_as_in_r),
      TEST(products_refuse_what_does_not_fit),
      TEST(chol_reads_the_triangle_that_it_gives),
      TEST(factors_have_their_names),
      TEST(lu_counts_rows_by_the_convention),
      TEST(solves_for_vectors_matrices_and_batches),
      TEST(determinants_keep_sign_and_range),
      TEST(empty_matrices_follow_from_the_definitions),
      TEST(failure_gives_values_that_are_not_finite),
      TEST(triangles_and_diagonals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
