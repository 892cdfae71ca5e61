/* The decomposition of each factorisation and its kernel: both satisfy its definition, and agree.
 */
#include "ops/matrices.h"
#include "support/scrambled.h"
#include "transform/decompose/factorisations.h"

static double tolerance_of(sw_value x) { return sw_dtype_of(x) == SW_F32 ? 2e-5 : 4e-14; }

typedef struct {
  sw_value kernel[3], decomposed[3];
} results;

static results both_ways(swi_prim prim, const swi_params *params, const sw_value *in) {
  results out;
  assert_ok(swi_bind(prim, params, swi_prims[prim].n_operands, in, out.kernel));
  assert_ok(swi_decompose_factorisation(prim, params, in, out.decomposed));
  return out;
}

static void assert_orthonormal_columns(sw_value q) {
  sw_value gram = swi_crossprod(q, q);
  assert_same(gram, swi_identity_like(gram), tolerance_of(q));
}

static sw_value scale_columns(sw_value x, sw_value factors) {
  return sw_mul(x, swi_in_each_row(factors, sw_size(x, -2)));
}

/* The following take x * size, and check the factors of x. */

static void check_qr(sw_value x, double size) {
  results out = both_ways(SWI_QR, NULL, (sw_value[]){sw_mul(x, size)});
  for (int i = 0; i < 2; i++) {
    const sw_value *qr = i ? out.kernel : out.decomposed;
    assert_orthonormal_columns(qr[0]);
    assert_same(qr[1], swi_triu(qr[1], 0), 0);
    assert_same(swi_matmul(qr[0], sw_div(qr[1], size)), x, tolerance_of(x));
  }
}

static void check_lu(sw_value x) {
  results out = both_ways(SWI_LU, NULL, &x);
  for (int i = 0; i < 2; i++) {
    const sw_value *lu = i ? out.kernel : out.decomposed;
    assert_same(swi_matmul(swi_lu_lower(lu[0]), swi_lu_upper(lu[0])), swi_take_rows(x, lu[2]),
                tolerance_of(x));
  }
}

static void check_svd(sw_value x, double size) {
  results out = both_ways(SWI_SVD, NULL, (sw_value[]){sw_mul(x, size)});
  assert_same(sw_div(out.decomposed[0], size), sw_div(out.kernel[0], size), tolerance_of(x));
  for (int i = 0; i < 2; i++) {
    const sw_value *svd = i ? out.kernel : out.decomposed;
    assert_orthonormal_columns(svd[1]);
    assert_orthonormal_columns(swi_flip(svd[2]));
    assert_same(swi_matmul(scale_columns(svd[1], sw_div(svd[0], size)), svd[2]), x,
                tolerance_of(x));
  }
}

static void check_eigh(sw_value x, double size) {
  results out = both_ways(SWI_EIGH, NULL, (sw_value[]){sw_mul(x, size)});
  assert_same(sw_div(out.decomposed[0], size), sw_div(out.kernel[0], size), tolerance_of(x));
  for (int i = 0; i < 2; i++) {
    const sw_value *eigh = i ? out.kernel : out.decomposed;
    assert_orthonormal_columns(eigh[1]);
    assert_same(swi_tcrossprod(scale_columns(eigh[1], sw_div(eigh[0], size)), eigh[1]),
                swi_mirror_lower(x), tolerance_of(x));
  }
}

static void assert_agree(swi_prim prim, const swi_params *params, const sw_value *in) {
  results out = both_ways(prim, params, in);
  for (int i = 0; i < swi_result_count(prim, params, swi_prims[prim].n_operands); i++)
    assert_same(out.decomposed[i], out.kernel[i], 20 * tolerance_of(in[0]));
}

/* Both sides of the limit for unrolling, odd and even. */
static const int64_t orders[] = {1, 2, 3, 8, 9, 20};
enum { ORDERS = sizeof orders / sizeof *orders };

static sw_value dominant_diagonal(sw_dtype dtype, int64_t n) {
  sw_value x = scrambled_floats(dtype, SW_INTS(2, n, n));
  return sw_add(x, sw_mul(swi_identity_like(x), n + 1));
}

static void cholesky_reproduces_its_operand(void **state) {
  for (int i = 0; i < 2 * ORDERS; i++) {
    sw_value x = dominant_diagonal(i % 2 ? SW_F32 : SW_F64, orders[i / 2]);
    sw_value lower_only = swi_where_diagonal(x, SWI_LE, 0, swi_full_like(x, NAN));
    sw_value factor = swi_unary(SWI_CHOLESKY, lower_only);
    assert_same(swi_tcrossprod(factor, factor), swi_mirror_lower(x), tolerance_of(x));
    assert_agree(SWI_CHOLESKY, NULL, &lower_only);
    sw_value upper_only = swi_where_diagonal(swi_flip(x), SWI_GE, 0, swi_full_like(x, NAN));
    assert_same(swi_unary(SWI_CHOLESKY, swi_flip(upper_only)), factor, tolerance_of(x));
    assert_agree(SWI_CHOLESKY, NULL,
                 (sw_value[]){sw_mul(x, ARRAY(SW_I32, SW_INTS(2, 1, 1), -1, 1))});
    assert_agree(SWI_CHOLESKY, NULL, (sw_value[]){swi_full_like(x, 4)});
  }
}

static sw_value weighted_square(sw_value x, void *weights) {
  sw_value factor = swi_unary(SWI_CHOLESKY, x);
  return sw_sum(sw_mul(swi_tcrossprod(factor, factor), *(sw_value *)weights), SW_ALL, 0);
}

/* L L' is the operand again, so the gradient is the symmetric part of the weights. */
static void a_large_cholesky_is_differentiated_by_blocks(void **state) {
  sw_value x = dominant_diagonal(SW_F64, 257), weights = scrambled_floats(SW_F64, sw_shape(x));
  assert_same(sw_call(sw_grad(sw_closure(weighted_square, &weights)), x),
              sw_mul(sw_add(weights, swi_flip(weights)), 0.5), 1e-11);
}

static void triangular_solve_undoes_a_product(void **state) {
  for (int i = 0; i < ORDERS * 16 * 2; i++) {
    sw_scope scope = sw_open();
    bool left = i & 1, lower = i & 2, unit = i & 4, transpose = i & 8;
    int64_t n = i & 16 || i / 32 < ORDERS - 1 ? orders[i / 32] : 30, sides = i & 16 ? 5 : 1;
    sw_dtype dtype = draw(2) ? SW_F32 : SW_F64;
    sw_value full = sw_div(dominant_diagonal(dtype, n), n);
    swi_prim read = lower ? (unit ? SWI_LT : SWI_LE) : (unit ? SWI_GT : SWI_GE);
    sw_value a = swi_where_diagonal(full, read, 0, swi_identity_like(full));
    sw_value x = scrambled_floats(dtype, left ? SW_INTS(2, n, sides) : SW_INTS(2, sides, n));
    if (transpose) a = swi_flip(a);
    const sw_value in[] = {swi_where_diagonal(full, read, 0, swi_full_like(full, NAN)),
                           left ? swi_matmul(a, x) : swi_matmul(x, a)};
    swi_params params = {.triangular_solve = {left, lower, unit, transpose}};
    results out = both_ways(SWI_TRIANGULAR_SOLVE, &params, in);
    assert_same(out.kernel[0], x, tolerance_of(x));
    assert_same(out.decomposed[0], x, tolerance_of(x));
    assert_ok(sw_close(scope));
  }
}

static void general_matrices_of_every_shape(void **state) {
  for (int i = 0; i < ORDERS * ORDERS; i++) {
    sw_scope scope = sw_open();
    int64_t m = orders[i / ORDERS], n = orders[i % ORDERS];
    sw_value x = scrambled_floats(draw(3) ? SW_F64 : SW_F32, SW_INTS(2, m, n));
    check_lu(x);
    check_qr(x, 1);
    check_svd(x, 1);
    if (m == n) check_eigh(x, 1);
    assert_agree(SWI_LU, NULL, &x);
    assert_agree(SWI_QR, NULL, &x);
    assert_ok(sw_close(scope));
  }
}

static void deficient_rank_still_gives_orthonormal_factors(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    for (int64_t n = 4; n <= 11; n += 7) {
      sw_value thin = scrambled_floats(dtype, SW_INTS(n, 2)), ones = sw_ones(SW_INTS(n, n), dtype);
      const sw_value cases[] = {swi_tcrossprod(thin, thin), ones, sw_zeros_like(ones),
                                sw_eye(n, dtype), swi_triu(ones, 2)};
      for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_lu(cases[i]);
        check_qr(cases[i], 1);
        check_svd(cases[i], 1);
        check_eigh(cases[i], 1);
      }
    }
  }
}

static void squares_neither_overflow_nor_vanish(void **state) {
  static const double sizes[] = {1e-30, 1e30, 1e-300, 1e300};
  for (int i = 0; i < 4; i++) {
    sw_value x = scrambled_floats(i < 2 ? SW_F32 : SW_F64, SW_INTS(5, 5));
    check_qr(x, sizes[i]);
    check_svd(x, sizes[i]);
    check_eigh(x, sizes[i]);
  }
}

static void one_bad_matrix_spoils_only_itself(void **state) {
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 2, 2), 1, 0, INFINITY, 1, 2, 1, 1, 2);
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_near(both_ways(SWI_EIGH, NULL, &x).decomposed[0], 1e-15, NAN, 1, NAN, 3);
  assert_near(both_ways(SWI_SVD, NULL, &x).decomposed[0], 1e-15, NAN, 3, NAN, 1);
}

static sw_value spectra(sw_value x, void *data) { return SW_LIST(sw_svd(x), sw_eigh(x)); }

/* The kernels call LAPACK, and another device rotates. The last matrix is singular. */
static void signs_do_not_depend_on_the_device(void **state) {
  const double r = sqrt(0.5);
  sw_value pair = ARRAY(SW_F64, SW_INTS(2, 2), 2, 1, 1, 2), found = spectra(pair, NULL);
  assert_near(sw_get(sw_at(found, 0), "u"), 1e-15, r, -r, r, r);
  assert_near(sw_get(sw_at(found, 0), "vt"), 1e-15, r, r, -r, r);
  assert_near(sw_get(sw_at(found, 1), "vectors"), 1e-15, -r, r, r, r);

  sw_value batch = scrambled_floats(SW_F64, SW_INTS(8, 3, 3));
  sw_value special = ARRAY(SW_F64, SW_INTS(2, 3, 3), 2, -1, 0, -1, 2, -1, 0, -1, 2, /**/
                           1, 2, 3, 2, 5, 7, 3, 7, 10);
  sw_value all[] = {pair, sw_concatenate(SW_LIST(batch, special), 0)};
  sw_fn there =
      sw_jit_with(sw_closure(spectra, NULL), SW_OPTIONS(sw_jit_options, .device = {SW_CPU, 1}));
  for (int i = 0; i < SWI_COUNT_OF(all); i++)
    assert_same(sw_call(there, all[i]), spectra(all[i], NULL), 1e-12);
}

static void empty_operands(void **state) {
  sw_value flat = sw_ones(SW_INTS(2, 3, 0), SW_F64), no_batch = sw_ones(SW_INTS(0, 2, 2), SW_F64);
  for (swi_prim prim = SWI_LU; prim <= SWI_SVD; prim++) assert_agree(prim, NULL, &flat);
  assert_agree(SWI_CHOLESKY, NULL, &no_batch);
  assert_agree(SWI_EIGH, NULL, &no_batch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(cholesky_reproduces_its_operand),
    TEST(a_large_cholesky_is_differentiated_by_blocks),
    TEST(triangular_solve_undoes_a_product),
    TEST(general_matrices_of_every_shape),
    TEST(deficient_rank_still_gives_orthonormal_factors),
    TEST(squares_neither_overflow_nor_vanish),
    TEST(one_bad_matrix_spoils_only_itself),
#if HAS_XLA
    TEST(signs_do_not_depend_on_the_device),
#endif
    TEST(empty_operands),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
