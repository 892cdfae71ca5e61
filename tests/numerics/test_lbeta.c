/* lbeta, lchoose and logaddexp. The tables are mpmath's, from lgamma and psi at 260 digits. */
#include "ops/expect.h"
#include "support/everywhere.h"

#define assert_relative(value, expected) assert_near(sw_div(value, expected), 1e-12, 1)

static sw_value lbeta_of(sw_value x, void *data) {
  return sw_lbeta(sw_select(x, 0, 0), sw_select(x, 0, 1));
}

static void lbeta_keeps_its_digits_to_the_third_order(void **state) {
  /* a, b, the value, three derivatives in a, and the one in a, a and b */
  static const double cases[][7] = {
      {0.5, 0.25, 1.65710651619148, -0.877649146234951, 2.39292255287307, -11.5261634278967,
       5.30263321633764},
      {3, 7.5, -5.71311380208509, -1.38021669919922, 0.2950171107891, -0.144138662071473,
       9.97514424771517e-3},
      {9.5, 10.5, -13.7099255469985, -0.7727861158392, 0.0597264655338959, -9.67972340539468e-3,
       2.62812240231465e-3},
      {1e-08, 100000000.0, 18.4206805539734, -1.00000018997896e+8, 1.0e+16, -2.0e+24,
       1.00000001e-16},
      {100000000.0, 1e-08, 18.4206805539734, -1.000000005e-16, 1.00000001e-24, -2.00000003e-32,
       1.00000001e-16},
      {100000000.0, 300000000.0, -2.24934065995084e+8, -1.38629436486989, 7.500000046875e-9,
       -9.3750000984375e-17, 6.250000015625e-18},
      {1000000000000000.0, 2, -69.0775527898214, -2.0e-15, 2.0e-30, -3.99999999999999e-45,
       9.99999999999997e-31},
      {1e-08, 2e-08, 18.8261458520605, -6.66666666666667e+7, 8.88888888888889e+15,
       -1.92592592592593e+24, 7.40740740740741e+22},
      {2, 1e-12, 27.6310211159275, -6.44934066848024e-13, 4.04113806318942e-13,
       -4.93939402266386e-13, 0.404113806318695},
      {1e-60, 1e+60, 138.155105579643, -1.0e+60, 1.0e+120, -2.0e+180, 1.0e-120},
      {1e+50, 1e+40, -2.40258509299905e+41, -9.9999999995e-11, 9.999999999e-61, -1.9999999997e-110,
       9.999999998e-101},
      {7.9, 0.01, 4.57945074965501, -1.34839969870036e-3, 1.81545817557522e-4, -4.88134013532724e-5,
       0.0181301914369693},
  };
  sw_fn slope = sw_jit(sw_grad(FN(lbeta_of))), second = sw_jit(sw_hessian(FN(lbeta_of), SW_ALL));
  sw_fn third = sw_jit(sw_jacobian(second, SW_ALL, SW_REVERSE_MODE));
  assert_ok(sw_use_backend(SW_KERNELS));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double *c = cases[i];
    sw_value x = VECTOR(SW_F64, c[0], c[1]), thirds = sw_flatten(sw_call(third, x));
    assert_relative(sw_lbeta(c[0], c[1]), c[2]);
    assert_relative(sw_lbeta(c[1], c[0]), c[2]);
    assert_relative(sw_select(sw_call(slope, x), 0, 0), c[3]);
    assert_relative(sw_select(sw_flatten(sw_call(second, x)), 0, 0), c[4]);
    assert_relative(sw_select(thirds, 0, 0), c[5]);
    for (int mixed = 1; mixed < 7; mixed++) assert_relative(sw_select(thirds, 0, mixed), c[6]);
  }
}

static void lbeta_has_the_edges_of_r(void **state) {
  expect(sw_lbeta(VECTOR(SW_F32, 1, 0, 0, 2, INFINITY, -1, 0, NAN),
                  VECTOR(SW_F32, 1, 2, INFINITY, INFINITY, INFINITY, 3, -1, 0)),
         "f32[8]", 0, INFINITY, INFINITY, -INFINITY, -INFINITY, NAN, NAN, NAN);
  expect_near(sw_lbeta(VECTOR(SW_I32, 2, 4), 1), "f64[2]", 1e-15, -log(2), -log(4));
  assert_relative(sw_lbeta(1e308, 1e308), -log(4) * 1e308);
  assert_values(sw_call(sw_grad(FN(lbeta_of)), VECTOR(SW_F64, -0.5, 3)), NAN, NAN);
  assert_error(sw_lbeta(VECTOR(SW_F64, 1, 2), VECTOR(SW_F64, 1, 2, 3)), "lbeta: the shapes");
}

static void lchoose_takes_any_real_n(void **state) {
  /* n, k, the value and its slope */
  static const double cases[][4] = {
      {10, 3, 4.78749174278205, 0.336111111111111},
      {1000000000000000.0, 2, 68.3844056092614, 2.0e-15},
      {1000000000000000.0, 400000000000000.0, 6.73011667009239e+14, 0.51082562376599},
      {1000000000000.0, 999999999999.0, 27.6310211159285, 27.2082367808306},
      {1e-20, 1, -46.0517018598809, 1.0e+20},
      {1e-20, 3, -47.150314148549, 1.0e+20},
      {2.5, 7, -6.0151810737253, -0.285714285714286},
      {0.5, 1000000000.0, -32.3504108785293, -20.6867758619678},
      {-3, 4, 2.70805020110221, -0.95},
      {-1e-09, 2, -21.4164130165064, -1.000000001e+9},
      {4.5, 5, -1.40204271808803, 3.57460317460317},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double *c = cases[i];
    assert_relative(sw_lchoose(c[0], c[1]), c[2]);
    assert_relative(GRADIENT(SCALAR(SW_F64, c[0]), sw_lchoose(in, c[1])), c[3]);
  }
  expect(sw_lchoose(VECTOR(SW_F64, 7, 7, 1e17, -1, 3, 3, 0, NAN, 3, 3),
                    VECTOR(SW_F64, 0, 7, 1e17, 9, 4, -1, 1, 0, NAN, 2.9)),
         "f64[10]", 0, 0, 0, 0, -INFINITY, -INFINITY, -INFINITY, NAN, NAN, 0);
  assert_near(GRADIENT(VECTOR(SW_F64, 3, 3, 3), total(sw_lchoose(in, BARE(0, 3, 4)))), 1e-13, 0,
              11.0 / 6, 0);
}

static void logaddexp_is_smooth_at_ties_and_cannot_overflow(void **state) {
  expect_near(sw_logaddexp(VECTOR(SW_F64, 1000, -1000, -INFINITY, INFINITY, -INFINITY, NAN, 1),
                           VECTOR(SW_F64, 1000, 0, -INFINITY, INFINITY, 2, 1, NAN)),
              "f64[7]", 1e-15, 1000 + log(2), 0, -INFINITY, INFINITY, 2, NAN, NAN);
  assert_relative(sw_logaddexp(0, -100), exp(-100));
  assert_values(
      HESSIAN(VECTOR(SW_F64, 5, 5), sw_logaddexp(sw_select(in, 0, 0), sw_select(in, 0, 1))), 0.25,
      -0.25, -0.25, 0.25);
  assert_relative(HESSIAN(SCALAR(SW_F64, 100), sw_logaddexp(in, 0)), exp(-100));
  assert_values(GRADIENT(VECTOR(SW_F64, -INFINITY, NAN), total(sw_logaddexp(in, 1))), 0, NAN);
}

static sw_value all_three(sw_value x, void *data) {
  sw_value reversed = sw_rev(x, SW_ALL);
  return TOTAL(sw_mul(sw_logaddexp(sw_lbeta(x, reversed), x), sw_lchoose(x, 3)));
}

static void they_work_everywhere(void **state) {
  sw_value x = VECTOR(SW_F64, 0.3, 12.5, 4.1);
  assert_derivatives(FN(all_three), x);
  assert_same_everywhere(FN(all_three), x);
  assert_survives_failures(sw_grad(FN(lbeta_of)), x);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(lbeta_keeps_its_digits_to_the_third_order),
      TEST(lbeta_has_the_edges_of_r),
      TEST(lchoose_takes_any_real_n),
      TEST(logaddexp_is_smooth_at_ties_and_cannot_overflow),
      TEST(they_work_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
