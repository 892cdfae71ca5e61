/* Integrals and differential equations whose function jumps at a point that moves, against closed
 * forms. r/tests/testthat/test-jumps.R has each kind of switch, and the hard cases. */
#include "support/derivatives.h"

#define AT(x, i) sw_select(x, 0, i)

static sw_value point(void) { return VECTOR(SW_F64, 0.75, 1.5); }

/* A step of a scan, whose carry is (x, a sum). It adds x^2 once x^2 has passed the threshold. */
static sw_value add_if_passed(sw_value both, void *data) {
  sw_value x = sw_at(sw_at(both, 0), 0), sum = sw_at(sw_at(both, 0), 1), square = sw_mul(x, x);
  sum = sw_add(sum, sw_ifelse(sw_gt(square, sw_at(both, 1)), square, 0));
  return SW_LIST(SW_LIST(x, sum), sw_null());
}

static sw_value stairs(sw_value x, void *p) {
  sw_value last = sw_scan(SW_LIST(x, sw_mul(x, 0)), *(sw_value *)p, FN(add_if_passed), -1, true);
  return sw_at(sw_get(last, "carry"), 1);
}

static sw_value integral(sw_value p, void *data) {
  return sw_integrate(sw_closure(stairs, &p), 0, 2, 1e-10, 0);
}

static sw_value integral_by_formula(sw_value p, void *data) {
  return TOTAL(sw_div(sw_sub(8, sw_pow(p, 1.5)), 3));
}

/* y grows as exp(p1 t) from 1/2 up to p0, and then with the slope t. */
static sw_value capped(sw_value both, void *data) {
  sw_value p = *(sw_value *)data, y = sw_at(both, 1);
  return sw_ifelse(sw_lt(y, AT(p, 0)), sw_mul(y, AT(p, 1)), sw_at(both, 0));
}

static sw_value solution(sw_value p, void *data) {
  sw_dtype dtype = sw_dtype_of(p);
  return AT(sw_ode(sw_closure(capped, &p), SCALAR(dtype, 0.5), VECTOR(dtype, 0, 2), SW_ODE_EXPLICIT,
                   dtype == SW_F32 ? 1e-5 : 1e-10, dtype == SW_F32 ? 1e-5 : 1e-10, 10000),
            1);
}

static sw_value solution_by_formula(sw_value p, void *data) {
  sw_value t = sw_div(sw_log(sw_mul(AT(p, 0), 2)), AT(p, 1));
  return sw_add(AT(p, 0), sw_sub(2, sw_mul(sw_mul(t, t), 0.5)));
}

static const struct {
  sw_callback solved, formula;
} cases[] = {{integral, integral_by_formula}, {solution, solution_by_formula}};
enum { N_CASES = sizeof cases / sizeof *cases };

static sw_value third_order(sw_callback callback) {
  return sw_call(sw_jacobian(sw_hessian(FN(callback), SW_ALL), SW_ALL, SW_REVERSE_MODE), point());
}

static void third_derivatives_are_right(void **state) {
  for (int i = 0; i < N_CASES; i++)
    assert_same(third_order(cases[i].solved), third_order(cases[i].formula), 1e-7);
}

static sw_value gradients(sw_callback callback, sw_dtype dtype) {
  sw_value rows = ARRAY(dtype, SW_INTS(2, 2), 0.75, 1.5, 1.25, 2.5);
  return sw_call(sw_vectorize(sw_grad(FN(callback)), sw_int(0), sw_int(0)), rows);
}

static void slices_have_their_own_jumps_in_f32_too(void **state) {
  for (int i = 0; i < N_CASES; i++)
    assert_same(gradients(cases[i].solved, SW_F32), gradients(cases[i].formula, SW_F32), 2e-3);
}

static void gradients_are_right_on_the_back_ends_of_the_host(void **state) {
  for (int i = 0; i < N_CASES; i++) {
    sw_value expected = sw_call(sw_grad(FN(cases[i].formula)), point());
    assert_same(run_on(SW_KERNELS, sw_grad(FN(cases[i].solved)), point()), expected, 1e-8);
    assert_same(run_on(SW_AUTO, sw_grad(FN(cases[i].solved)), point()), expected, 1e-8);
  }
}

static void failed_allocations_are_errors(void **state) {
  for (int i = 0; i < N_CASES; i++) assert_survives_failures(sw_grad(FN(cases[i].solved)), point());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(third_derivatives_are_right),
      TEST(slices_have_their_own_jumps_in_f32_too),
      TEST(gradients_are_right_on_the_back_ends_of_the_host),
      TEST(failed_allocations_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
