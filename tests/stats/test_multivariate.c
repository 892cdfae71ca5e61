/* The multivariate distributions. The normal's values are SciPy's, and the tables are mpmath's,
 * from the textbook formulas at 80 digits. */
#include "ops/expect.h"
#include "support/everywhere.h"

#define V(...) VECTOR(SW_F64, __VA_ARGS__)
#define MATRIX(m, n, ...) ARRAY(SW_F64, SW_INTS(m, n), __VA_ARGS__)

static sw_value covariance(void) { return MATRIX(3, 3, 4, 2, 1, 2, 5, 3, 1, 3, 6); }
static sw_value correlation(double a, double b, double c) {
  return MATRIX(3, 3, 1, a, b, a, 1, c, b, c, 1);
}

static void the_normal_has_an_observation_in_each_row(void **state) {
  sw_value x = MATRIX(2, 3, 0, 1, 2, 3, -1, 40), mean = V(1, 0, -1);
  sw_value expected = V(-5.903938028712487, -213.98602758095137);
  for (sw_convention c = SW_C_CONVENTION; c <= SW_R_CONVENTION; c++) {
    assert_ok(sw_use_convention(c));
    assert_same(sw_dmvnorm(x, mean, covariance(), true), expected, 1e-14);
    assert_same(sw_dmvnorm(mean, x, covariance(), false), sw_exp(expected), 1e-14);
  }
  expect_near(sw_dmvnorm(VECTOR(SW_I32, 1, 1), 1, sw_eye(2, SW_F32), false), "f32[]", 1e-7,
              0.5 / acos(-1));
  expect_empty(sw_dmvnorm(sw_zeros(SW_INTS(4, 0, 3), SW_F64), 0, covariance(), true), "f64[4,0]");
  assert_error(sw_dmvnorm(V(1, 2), 0, covariance(), true), "dmvnorm: `x` must have 3 elements");
  assert_error(sw_dmvnorm(x, V(1, 2), covariance(), true), "`mean` must have 3 elements");
  assert_error(sw_dmvnorm(x, 0, x, true), "`sigma` must be a square matrix, not f64[2,3]");
}

static void the_normal_keeps_bad_values_apart(void **state) {
  sw_value x = MATRIX(3, 2, 1, 2, INFINITY, -INFINITY, NAN, 0), sigma = MATRIX(2, 2, 2, 1, 1, 2);
  double first = -1 - log(2 * acos(-1)) - log(3) / 2;
  assert_near(sw_dmvnorm(x, 0, sigma, true), 1e-15, first, -INFINITY, NAN);
  assert_same(GRADIENT(sigma, sw_select(sw_dmvnorm(x, 0, in, true), 0, 0)),
              MATRIX(2, 2, -1.0 / 3, 1.0 / 6, 1.0 / 6, 1.0 / 6), 1e-15);
  const sw_value invalid[] = {MATRIX(2, 2, 1, 2, 2, 1), MATRIX(2, 2, 1, 1, 1, 1),
                              MATRIX(2, 2, 2, 1, 0, 2), MATRIX(2, 2, INFINITY, 0, 0, 1)};
  for (int i = 0; i < 4; i++) {
    assert_values(sw_dmvnorm(x, 0, invalid[i], false), NAN, NAN, NAN);
    assert_values(GRADIENT(V(1, 2), sw_dmvnorm(in, 0, invalid[i], true)), NAN, NAN);
    assert_values(sw_get(sw_rmvnorm(SW_NONE, sw_rng_state(1), 0, invalid[i], 0), "values"), NAN,
                  NAN);
  }
}

/* The bounds are five standard errors. */
static void draws_have_the_mean_and_covariance_asked_for(void **state) {
  enum { COUNT = 40000 };
  sw_value seed = sw_rng_state(7), mean = V(1, 0, -1);
  sw_value drawn = sw_rmvnorm(SW_INTS(COUNT), seed, mean, covariance(), SW_NO_DTYPE);
  sw_value x = sw_sub(sw_get(drawn, "values"), mean);
  assert_near(sw_mean(x, SW_INTS(0), 0), 5 * sqrt(6.0 / COUNT), 0, 0, 0);
  sw_value error = sw_sub(sw_div(sw_crossprod(x, x), COUNT), covariance());
  assert_near(sw_max(sw_abs(error), SW_ALL, 0), 5 * sqrt(72.0 / COUNT), 0);
  assert_true(sw_item(sw_any(sw_ne(sw_get(drawn, "state"), seed), SW_ALL, 0)));
  assert_type(sw_get(sw_rmvnorm(SW_INTS(2, 5), seed, 0, covariance(), SW_F32), "values"),
              "f32[2,5,3]");
  assert_error(sw_rmvnorm(SW_INTS(5), seed, covariance(), covariance(), 0),
               "rmvnorm: `mean` must fit");
  assert_error(sw_rmvnorm(SW_INTS(5), seed, 0, covariance(), SW_I32), "`dtype` must be a float");
}

static void the_multinomial_keeps_its_digits(void **state) {
  static const double cases[][7] = {
      {1, 2, 1, 1, 3, 1, -1.75562042261218},
      {0, 5, 0, 0.2, 0.3, 0.5, -6.01986402162968},
      {200000000.0, 300005000.0, 500000000.0, 0.2, 0.3, 0.5, -20.8370362447643},
      {100000030000000.0, 200000000000000.0, 699999900000000.0, 0.1, 0.2, 0.7, -43.435161569968},
      {1000000.0, 0, 0, 1, 1e-14, 0, -9.99999999999995e-9},
      {3, 1000000000000.0, 2, 1e-12, 1, 3e-12, -4.28768207244878},
      {4, 1, 2, 1e-200, 1e+100, 1, -3218.96516984151},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double *c = cases[i];
    assert_near(sw_div(sw_dmultinom(V(c[0], c[1], c[2]), V(c[3], c[4], c[5]), true), c[6]), 1e-13,
                1);
  }
  sw_value x = MATRIX(6, 2, 0, 0, 3, 0, 1, 1, -1, 0, 1.5, 0, NAN, 0);
  expect(sw_dmultinom(x, V(2, 0), false), "f64[6]", 1, 1, 0, 0, 0, NAN);
  expect(sw_dmultinom(V(1, 0), MATRIX(4, 2, 1, -0.5, 0, 0, INFINITY, 1, NAN, 1), true), "f64[4]",
         NAN, NAN, NAN, NAN);
  assert_near(GRADIENT(V(1, 3, 0), sw_dmultinom(VECTOR(SW_I32, 2, 3, 0), in, true)), 1e-15, 0.75,
              -0.25, -1.25);
  assert_values(GRADIENT(V(2, -1), sw_dmultinom(V(1, 2), in, true)), NAN, NAN);
  assert_error(sw_dmultinom(x, V(1, 2, 3), true), "dmultinom: `prob` must have 2 elements");
  assert_error(sw_dmultinom(x, MATRIX(2, 2, 1, 2, 3, 4), true), "do not broadcast");
}

static void the_dirichlet_keeps_its_digits(void **state) {
  static const double cases[][7] = {
      {0.2, 0.3, 0.5, 2, 3, 5, 2.14065422584783},
      {0.2, 0.3, 0.5, 1e-08, 1e-09, 2, -37.023683050997},
      {0.2, 0.3, 0.5, 200000000.0, 300005000.0, 500000000.0, 20.6095070956688},
      {0.1, 0.2, 0.7, 100000030000000.0, 200000000000000.0, 699999900000000.0, 25.6423914469961},
      {1e-09, 0.999999997, 2e-09, 0.5, 1000000000.0, 3, 38.5673139144031},
      {0, 0.4, 0.6, 1, 4000000.0, 6000000.0, 23.971763094664},
      {0, 0.4, 0.6, 1, 2, 3, 2.15640258281596},
      {0.2, 0.3, 0.5, 30, 30, 41, 1.58985989803121},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double *c = cases[i];
    assert_near(sw_div(sw_ddirichlet(V(c[0], c[1], c[2]), V(c[3], c[4], c[5]), true), c[6]), 1e-13,
                1);
  }
  sw_value slopes = GRADIENT(V(1e9, 0.5, 3), sw_ddirichlet(V(1 - 3e-9, 1e-9, 2e-9), in, true));
  assert_near(sw_div(slopes, V(4.99999964948492e-10, 1.96351002902142, -0.229637151538522)), 1e-12,
              1, 1, 1);
  assert_near(GRADIENT(V(0.25, 0.75), sw_ddirichlet(in, V(1, 4), true)), 1e-15, 0, 4);
  sw_value x = MATRIX(5, 2, 0, 1, 1, 0, 0.5, 0.6, -0.5, 1.5, NAN, 1);
  expect(sw_ddirichlet(x, V(0.5, 200), false), "f64[5]", INFINITY, 0, 0, 0, NAN);
  expect(sw_ddirichlet(x, 1, true), "f64[5]", 0, 0, -INFINITY, -INFINITY, NAN);
  expect(sw_ddirichlet(x, V(0, 1), true), "f64[5]", NAN, NAN, NAN, NAN, NAN);
  assert_near(sw_ddirichlet(VECTOR(SW_F32, 0.1, 0.9), V(1, 1), false), 1e-15, 1);
}

static void the_lkj_is_normalised(void **state) {
  static const double cases[][5] = {
      {0.3, -0.2, 0.5, 1, -1.59631259113886},
      {0.3, -0.2, 0.5, 2.5, -1.16270541799223},
      {0.9, 0.95, 0.98, 1e-08, -14.867096018229},
      {1e-05, -2e-05, 3e-06, 10000000000.0, 27.7316695653627},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const double *c = cases[i];
    assert_near(sw_div(sw_dlkj(correlation(c[0], c[1], c[2]), c[3], true), c[4]), 1e-13, 1);
  }
  /* The volumes of the correlation matrices of each size */
  double square = acos(-1) * acos(-1), volumes[] = {1, 2, square / 2, 32 * square / 27};
  for (int size = 1; size <= 4; size++)
    assert_near(sw_dlkj(sw_eye(size, SW_F64), 1, false), 1e-15, 1 / volumes[size - 1]);

  sw_value x = ARRAY(SW_F64, SW_INTS(5, 2, 2), 1, 0.5, 0.5, 1, 1, 2, 2, 1, 2, 0, 0, 2, 1, 0.5, 0, 1,
                     1, NAN, 0, 1);
  expect_near(sw_dlkj(x, 2, false), "f64[5]", 1e-15, 0.5625, 0, 0, 0, NAN);
  expect(sw_dlkj(sw_eye(2, SW_F64), V(0, -1, INFINITY), true), "f64[3]", NAN, NAN, NAN);
  assert_values(GRADIENT(MATRIX(2, 2, 1, 2, 2, 1), sw_dlkj(in, 2, false)), 0, 0, 0, 0);
  assert_error(sw_dlkj(V(1, 0), 1, true), "dlkj: needs a square matrix");
  assert_error(sw_dlkj(x, V(1, 2), true), "go with each matrix of f64[5,2,2], not be f64[2]");
}

static sw_value all_densities(sw_value p, void *data) {
  sw_dtype dtype = sw_dtype_of(p);
  sw_value shares = sw_softmax(p, 0), rows = sw_rbind(SW_LIST(p, shares));
  sw_value sigma = sw_add(sw_outer(p, p), sw_eye(3, dtype));
  sw_value scales = sw_rsqrt(sw_extract_diag(sigma));
  sw_value terms = SW_LIST(sw_dmvnorm(rows, sw_log(p), sigma, true),
                           sw_dmultinom(VECTOR(SW_I32, 4, 0, 2), rows, true),
                           sw_ddirichlet(shares, sw_mul(rows, 40), true),
                           sw_dlkj(sw_mul(sigma, sw_outer(scales, scales)), p, false));
  return TOTAL(sw_concatenate(terms, 0));
}

static sw_value sum_of_draws(sw_value p, void *data) {
  sw_value sigma = sw_add(sw_outer(p, p), sw_eye(3, sw_dtype_of(p)));
  return TOTAL(sw_get(sw_rmvnorm(SW_INTS(2), sw_rng_state(3), p, sigma, SW_F64), "values"));
}

static void they_work_everywhere(void **state) {
  sw_value p = V(0.6, 1.4, 0.9);
  assert_derivatives(FN(all_densities), p);
  assert_same_everywhere(FN(all_densities), p);
  assert_survives_failures(FN(all_densities), p);
  assert_derivatives(FN(sum_of_draws), p);
  assert_survives_failures(FN(sum_of_draws), p);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_normal_has_an_observation_in_each_row),
      TEST(the_normal_keeps_bad_values_apart),
      TEST(draws_have_the_mean_and_covariance_asked_for),
      TEST(the_multinomial_keeps_its_digits),
      TEST(the_dirichlet_keeps_its_digits),
      TEST(the_lkj_is_normalised),
      TEST(they_work_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
