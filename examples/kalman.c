/* Fits a local-level model to the flow of the Nile: a level that drifts, observed with noise. The
 * likelihood is a Kalman filter in one loop, and swage differentiates through that loop twice, for
 * Newton's method and for standard errors.
 *
 * The data is R's `Nile`, from Durbin and Koopman (2001); see data/README.md. */
#include <stdio.h>

#include <swage/swage.h>

enum { STEPS = 20 };
enum { LEVEL, NOISE };

/* The carry is the estimate of the level and its variance. Each year gives its term of the loss. */
static sw_value filter_step(sw_value carry_and_flow, void *data) {
  sw_value variances = *(sw_value *)data, carry = sw_at(carry_and_flow, 0);
  sw_value level = sw_at(carry, 0);
  sw_value spread = sw_add(sw_at(carry, 1), sw_select(variances, 0, LEVEL));
  sw_value error = sw_sub(sw_at(carry_and_flow, 1), level);
  sw_value error_variance = sw_add(spread, sw_select(variances, 0, NOISE));
  sw_value gain = sw_div(spread, error_variance);
  sw_value term = sw_add(sw_log(error_variance), sw_div(sw_mul(error, error), error_variance));
  return SW_LIST(SW_LIST(sw_add(level, sw_mul(gain, error)), sw_mul(spread, sw_sub(1, gain))),
                 term);
}

/* The filter starts from the first year's flow. */
static sw_value negative_log_likelihood(sw_value log_variances, void *data) {
  sw_value flow = *(sw_value *)data, variances = sw_exp(log_variances);
  sw_value start = SW_LIST(sw_select(flow, 0, 0), sw_select(variances, 0, NOISE));
  sw_value later = sw_select(flow, 0, sw_span(1, sw_count(flow), 1));
  sw_value filtered = sw_scan(start, later, sw_closure(filter_step, &variances), -1, false);
  return sw_mul(0.5, sw_sum(sw_get(filtered, "out"), SW_ALL, 0));
}

int main(int argc, char **argv) {
  sw_scope scope = sw_open();
  sw_value flow = sw_get(sw_load(argc > 1 ? argv[1] : "examples/data/nile.safetensors"), "flow");
  sw_fn loss = sw_closure(negative_log_likelihood, &flow);
  sw_fn gradient = sw_jit(sw_grad(loss)), hessian = sw_jit(sw_hessian(loss, SW_ALL));

  sw_value theta = sw_log(sw_array((double[]){1e3, 1e4}, SW_F64, SW_INTS(2)));
  sw_value step = sw_null();
  for (int i = 0; i < STEPS; i++) {
    step = sw_solve(sw_call(hessian, theta), sw_call(gradient, theta));
    theta = sw_sub(theta, step);
  }
  if (!(sw_item(sw_max(sw_abs(step), SW_ALL, 0)) < 1e-8))
    theta = sw_error("Newton's method has not converged in %d steps", STEPS);

  /* The delta method takes the standard errors from the log scale to that of the variances. */
  sw_value covariance = sw_inv(sw_call(hessian, theta));
  sw_value errors = sw_mul(sw_exp(theta), sw_sqrt(sw_extract_diag(covariance)));
  double table[2][2];
  if (sw_read(sw_cbind(SW_LIST(sw_exp(theta), errors)), table, sizeof table) == SW_OK) {
    printf("variance   estimate  std. error\n");
    printf("level    %10.2f  %10.2f\n", table[LEVEL][0], table[LEVEL][1]);
    printf("noise    %10.2f  %10.2f\n", table[NOISE][0], table[NOISE][1]);
  }
  sw_status status = sw_close(scope);
  if (status != SW_OK) fprintf(stderr, "%s\n", sw_last_error());
  return status != SW_OK;
}
