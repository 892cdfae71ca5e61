/* Interpolation, against functions that each method reproduces. R's tests compare with base R. */
#include "ops/expect.h"
#include "support/everywhere.h"

#define V(...) VECTOR(SW_F64, __VA_ARGS__)

static void lines_join_the_points_that_are_left(void **state) {
  sw_value x = V(4, 0, NAN, 2, 1, 2), y = V(0, 1, 7, 2, NAN, 8);
  expect(sw_approx(x, y, V(-1, 0, 1, 2, 3, 4, 4.5, NAN)), "f64[8]", NAN, 1, 3, 5, 2.5, 0, NAN, NAN);
  assert_values(GRADIENT(V(0, 2, 4, 5), total(sw_approx(x, y, in))), 2, -2.5, -2.5, NAN);
  assert_values(GRADIENT(y, sw_approx(x, in, 1)), 0, 0.5, 0, 0.25, 0, 0.25);
  expect(sw_approx(V(0, 1, 2), V(1, INFINITY, 3), V(0, 0.5, 1, 2)), "f64[4]", 1, INFINITY, INFINITY,
         3);
  expect(sw_approx(V(1, 1), V(2, 3), 1), "f64[]", NAN);
  expect(sw_approx(VECTOR(SW_I32, 0, 8), BARE(0, 4), counting(SW_F32, SW_INTS(2, 1))), "f32[2,1]",
         0.5, 1);
  expect_empty(sw_approx(x, y, sw_zeros(SW_INTS(0), SW_F64)), "f64[0]");
}

static sw_value polynomial(sw_value x, int degree) {
  sw_value y = sw_ones_like(x);
  for (int root = 0; root < degree; root++) y = sw_mul(y, sw_sub(x, root));
  return y;
}

static void fmm_reproduces_a_cubic(void **state) {
  static const int counts[] = {1, 2, 3, 4, 5, 300};
  sw_value places = V(-1.25, -0.3, 0, 0.77, 1.25);
  for (int i = 0; i < 6; i++) {
    int degree = i < 3 ? i : 3;
    sw_value x = sw_sin(sw_iota(0, SW_INTS(counts[i]), SW_F64, 0));
    /* Each point twice, so that half of the slots are spare. */
    x = sw_concatenate(SW_LIST(x, x), 0);
    assert_same(
        sw_spline(x, polynomial(x, degree), i < 5 ? places : sw_div(places, 1.25), SW_SPLINE_FMM),
        polynomial(i < 5 ? places : sw_div(places, 1.25), degree), 1e-12);
  }
}

static void each_method_has_its_own_ends(void **state) {
  sw_value x = V(0, 1, 2), y = V(0, 1, 0), places = V(-1.5, 0.5, 2, 2.25);
  /* On [0, 1] these are 3 t / 2 - t^3 / 2 and 3 t^2 - 2 t^3. */
  expect_near(sw_spline(x, y, places, SW_SPLINE_NATURAL), "f64[4]", 1e-15, -2.25, 0.6875, 0,
              -0.375);
  expect_near(sw_spline(x, V(0, 1, 9), places, SW_SPLINE_PERIODIC), "f64[4]", 1e-15, 0.5, 0.5, 0,
              0.15625);
  expect(sw_spline(x, y, places, SW_SPLINE_HYMAN), "f64[4]", NAN, NAN, NAN, NAN);
  expect_near(sw_spline(V(0, 1, 2, 3), V(0, 0, 1, 1), V(0.5, 1.25, 2.5), SW_SPLINE_HYMAN), "f64[3]",
              1e-15, 0, 0.15625, 1);
  for (sw_spline_method method = SW_SPLINE_FMM; method <= SW_SPLINE_HYMAN; method++) {
    assert_values(sw_spline(V(1, 1), V(2, 4), V(-3, 1, NAN), method), 3, 3, NAN);
    assert_values(sw_spline(V(1, NAN), V(NAN, 4), 1, method), NAN);
  }
}

static void mistakes_are_explained(void **state) {
  assert_error(sw_approx(V(1, 2), V(1, 2, 3), 1),
               "approx: `x` and `y` must be vectors of one length");
  assert_error(sw_approx(V(1), V(1), 1), "needs at least two points, not 1");
  assert_error(sw_spline(sw_eye(2, SW_F64), V(1, 2, 3, 4), 1, SW_SPLINE_FMM), "must be vectors");
  assert_error(sw_spline(V(1), V(1), 1, (sw_spline_method)4), "spline: there is no method 4");
}

static sw_value on_itself(sw_value x, void *data) { return sw_spline(x, x, x, SW_SPLINE_FMM); }

/* Each statement passes once over the points or the places. */
static void the_work_per_element_grows_with_the_logarithm(void **state) {
  int statements[3];
  for (int i = 0; i < 3; i++) {
    graph_census census = take_census(FN(on_itself), sw_zeros(SW_INTS(256 << 4 * i), SW_F64));
    assert_int_equal(census.scans, 0);
    statements[i] = census.statements;
  }
  assert_int_equal(statements[2] - statements[1], statements[1] - statements[0]);
}

/* Of six points, of which two are tied, and three places. */
static sw_value interpolated(sw_value p, void *method) {
  sw_value x = sw_select(p, 0, BARE(0, 1, 2, 3, 4, 1)), y = sw_select(p, 0, sw_span(5, 11, 1));
  sw_value places = sw_select(p, 0, sw_span(11, 14, 1));
  sw_value values = method ? sw_spline(x, y, places, *(sw_spline_method *)method)
                           : sw_approx(x, y, sw_sin(places));
  return TOTAL(sw_sin(values));
}

static sw_value point(void) {
  return V(2, 0.3, -1.1, 1.2, 3.4, 2.1, 0.4, -0.2, 1.9, 2.2, 0.6, -1.5, 0.8, 3.7);
}

static void derivatives_reach_points_and_places(void **state) {
  assert_derivatives(FN(interpolated), point());
  for (sw_spline_method method = SW_SPLINE_FMM; method <= SW_SPLINE_HYMAN; method++)
    assert_derivatives(sw_closure(interpolated, &method), point());
}

static void it_works_everywhere(void **state) {
  sw_spline_method method = SW_SPLINE_FMM;
  assert_same_everywhere(sw_closure(interpolated, &method), point());
  assert_survives_failures(sw_closure(interpolated, &method), point());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(lines_join_the_points_that_are_left),
      TEST(fmm_reproduces_a_cubic),
      TEST(each_method_has_its_own_ends),
      TEST(mistakes_are_explained),
      TEST(the_work_per_element_grows_with_the_logarithm),
      TEST(derivatives_reach_points_and_places),
      TEST(it_works_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
