/* Log likelihoods, alone and with their gradients. */
#include <math.h>

#include "programs.h"

static sw_value with_gradient(sw_callback f, sw_value parameters, sw_value inputs) {
  return sw_call(sw_value_and_grad(sw_closure(f, &inputs)), parameters);
}

static sw_value input(const void *inputs, const char *name) {
  return sw_get(*(const sw_value *)inputs, name);
}

/* The sum of what `step` puts out along `ys`, from a scan. */
static sw_value sum_rolled(sw_value init, sw_value ys, sw_callback step, void *data) {
  return total(sw_get(sw_scan(init, ys, sw_closure(step, data), -1, false), "out"));
}

/* The same from a loop of the host's, each step of which is traced. */
static sw_value sum_unrolled(sw_value carry, sw_value ys, sw_callback step, void *data) {
  sw_value sum = sw_zeros(SW_NONE, SW_F64);
  for (int t = 0; t < sw_size(ys, 0); t++) {
    sw_value result = step(SW_LIST(carry, element(ys, t)), data);
    carry = sw_at(result, 0);
    sum = sw_add(sum, sw_at(result, 1));
  }
  return sum;
}

/* A linear state-space model with one observation at each step */

static sw_value kalman_step(sw_value step, void *data) {
  sw_value model = *(sw_value *)data, carry = sw_at(step, 0), y = sw_at(step, 1);
  sw_value A = sw_at(model, 0), Q = sw_at(model, 1), h = sw_at(model, 2), r = sw_at(model, 3);
  sw_value mean = sw_matmul(A, sw_at(carry, 0));
  sw_value P = sw_add(sw_matmul(sw_matmul(A, sw_at(carry, 1)), sw_t(A)), Q);

  sw_value Ph = sw_matmul(P, h), variance = sw_add(sw_matmul(h, Ph), r);
  sw_value error = sw_sub(y, sw_matmul(h, mean)), gain = sw_div(Ph, variance);
  sw_value deviance = sw_add(sw_log(sw_mul(2 * M_PI, variance)), sw_div(square(error), variance));
  return SW_LIST(SW_LIST(sw_add(mean, sw_mul(gain, error)), sw_sub(P, sw_outer(gain, Ph))),
                 sw_mul(-0.5, deviance));
}

static sw_value prior(void) { return SW_LIST(sw_zeros(SW_INTS(4), SW_F64), sw_eye(4, SW_F64)); }

static sw_value state_space(sw_value model, void *inputs) {
  return sum_rolled(prior(), input(inputs, "ys"), kalman_step, &model);
}

static sw_value state_space_unrolled(sw_value model, void *inputs) {
  return sum_unrolled(prior(), input(inputs, "ys"), kalman_step, &model);
}

static sw_value state_space_model(sw_value inputs) {
  return SW_LIST(sw_get(inputs, "A"), sw_get(inputs, "Q"), sw_get(inputs, "h"),
                 sw_get(inputs, "r"));
}

sw_value kalman_value(sw_value inputs, void *unused) {
  (void)unused;
  return state_space(state_space_model(inputs), &inputs);
}

sw_value kalman(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(state_space, state_space_model(inputs), inputs);
}

sw_value kalman_unrolled(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(state_space_unrolled, state_space_model(inputs), inputs);
}

/* GARCH(1, 1): the next variance is a constant plus multiples of the last square and variance */

static sw_value garch_step(sw_value step, void *data) {
  sw_value theta = *(sw_value *)data, variance = sw_at(step, 0), shock = square(sw_at(step, 1));
  sw_value next = sw_add(sw_add(sw_at(theta, 0), sw_mul(sw_at(theta, 1), shock)),
                         sw_mul(sw_at(theta, 2), variance));
  return SW_LIST(next, sw_mul(-0.5, sw_add(sw_log(variance), sw_div(shock, variance))));
}

static sw_value volatility(sw_value theta, void *inputs) {
  return sum_rolled(sw_ones(SW_NONE, SW_F64), input(inputs, "ys"), garch_step, &theta);
}

static sw_value volatility_unrolled(sw_value theta, void *inputs) {
  return sum_unrolled(sw_ones(SW_NONE, SW_F64), input(inputs, "ys"), garch_step, &theta);
}

static sw_value garch_model(sw_value inputs) {
  return SW_LIST(sw_get(inputs, "omega"), sw_get(inputs, "alpha"), sw_get(inputs, "beta"));
}

sw_value garch(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(volatility, garch_model(inputs), inputs);
}

sw_value garch_unrolled(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(volatility_unrolled, garch_model(inputs), inputs);
}

/* Logistic regression */

sw_value logistic(sw_value coefficients, void *inputs) {
  sw_value z = sw_matmul(input(inputs, "X"), coefficients);
  return total(sw_sub(sw_mul(input(inputs, "y"), z), sw_log1pexp(z)));
}

sw_value logreg_value(sw_value inputs, void *unused) {
  (void)unused;
  return logistic(sw_get(inputs, "coefficients"), &inputs);
}

sw_value logreg(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(logistic, sw_get(inputs, "coefficients"), inputs);
}

/* A Gaussian process. `theta` holds the kernel's variance and length, and the noise's variance. */

static sw_value gaussian_process(sw_value theta, void *inputs) {
  sw_value x = input(inputs, "x");
  int64_t n = sw_count(x);
  sw_value distances = square(sw_sub(sw_unsqueeze(x, SW_INTS(1)), x));
  sw_value correlation = sw_exp(sw_mul(sw_div(-0.5, square(element(theta, 1))), distances));
  sw_value K =
      sw_add(sw_mul(element(theta, 0), correlation), sw_mul(element(theta, 2), sw_eye(n, SW_F64)));
  sw_value L = sw_chol(K, true);
  sw_value z = sw_triangular_solve(L, input(inputs, "y"), true, true, false, false);
  sw_value half_log_det = total(sw_log(sw_extract_diag(L)));
  return sw_sub(sw_sub(sw_mul(-0.5, sw_matmul(z, z)), half_log_det), n * log(2 * M_PI) / 2);
}

sw_value gp(sw_value inputs, void *unused) {
  (void)unused;
  return gaussian_process(sw_get(inputs, "theta"), &inputs);
}

sw_value gp_gradient(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(gaussian_process, sw_get(inputs, "theta"), inputs);
}

/* A panel mixed logit, by simulation: each person's tastes are normal, and fixed across choices */

static sw_value one_person(sw_value person, void *data) {
  sw_value parameters = *(sw_value *)data;
  sw_value attributes = sw_at(person, 0); /* (choice, alternative, attribute) */
  sw_value chosen = sw_at(person, 1);     /* (choice, alternative) */
  sw_value draws = sw_at(person, 2);      /* (draw, attribute) */
  sw_value tastes = sw_add(sw_at(parameters, 0), sw_mul(sw_at(parameters, 1), draws));
  sw_value utility = sw_prim_dot_general(attributes, tastes, SW_INTS(2), SW_INTS(1), SW_NONE,
                                         SW_NONE, SW_PRECISION_HIGHEST);
  sw_value terms = sw_mul(sw_unsqueeze(chosen, SW_INTS(2)), sw_log_softmax(utility, 1));
  sw_value by_draw = sw_sum(terms, SW_INTS(0, 1), 0);
  return sw_sub(sw_logsumexp(by_draw, SW_ALL, 0), log((double)sw_count(by_draw)));
}

static sw_value all_people(sw_value parameters, void *inputs) {
  sw_fn each = sw_vectorize(sw_closure(one_person, &parameters), sw_int(0), sw_int(0));
  return total(sw_call(
      each, SW_LIST(input(inputs, "attributes"), input(inputs, "chosen"), input(inputs, "draws"))));
}

sw_value mixed_logit(sw_value inputs, void *unused) {
  (void)unused;
  return with_gradient(all_people, SW_LIST(sw_get(inputs, "mean"), sw_get(inputs, "sd")), inputs);
}
