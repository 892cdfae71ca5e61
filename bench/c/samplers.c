/* Monte Carlo methods. */
#include "programs.h"

static sw_value banana(sw_value x) {
  sw_value first = square(element(x, 0));
  return sw_sub(sw_mul(-0.5, first), sw_mul(2, square(sw_sub(element(x, 1), first))));
}

static sw_value metropolis_step(sw_value step, void *unused) {
  (void)unused;
  sw_value carry = sw_at(step, 0), x = sw_at(carry, 0), density = sw_at(carry, 1);
  sw_value normal = sw_rnorm(SW_INTS(2), sw_at(carry, 2), 0, 1, SW_F64);
  sw_value uniform = sw_runif(SW_NONE, sw_get(normal, "state"), 0, 1, SW_F64);

  sw_value proposal = sw_add(x, sw_mul(0.5, sw_get(normal, "values")));
  sw_value proposed = banana(proposal);
  sw_value accept = sw_lt(sw_log(sw_get(uniform, "values")), sw_sub(proposed, density));
  x = sw_ifelse(accept, proposal, x);
  return SW_LIST(SW_LIST(x, sw_ifelse(accept, proposed, density), sw_get(uniform, "state")), x);
}

sw_value metropolis(sw_value inputs, void *unused) {
  sw_value x = sw_get(inputs, "start");
  sw_value init = SW_LIST(x, banana(x), sw_rng_state(sw_get(inputs, "seed")));
  sw_fn step = sw_closure(metropolis_step, unused);
  return sw_get(sw_scan(init, sw_null(), step, 200000, false), "out");
}

static sw_value log_posterior(sw_value coefficients, void *inputs) {
  return sw_sub(logistic(coefficients, inputs), sw_mul(0.5, sw_matmul(coefficients, coefficients)));
}

static sw_value leapfrog(sw_value step, void *inputs) {
  const double size = 0.01;
  sw_value carry = sw_at(step, 0), q = sw_at(carry, 0), p = sw_at(carry, 1);
  q = sw_add(q, sw_mul(size / 2, p));
  p = sw_add(p, sw_mul(size, sw_call(sw_grad(sw_closure(log_posterior, inputs)), q)));
  return SW_LIST(SW_LIST(sw_add(q, sw_mul(size / 2, p)), p), sw_null());
}

sw_value hmc(sw_value inputs, void *unused) {
  (void)unused;
  sw_value init = SW_LIST(sw_get(inputs, "position"), sw_get(inputs, "momentum"));
  return sw_get(sw_scan(init, sw_null(), sw_closure(leapfrog, &inputs), 1000, false), "carry");
}

/* Systematic resampling. The copies of a particle end where n times its cumulative weight does, so
 * the ancestor of a place is the number of particles that have ended by then. */
static sw_value ancestors(sw_value weights, sw_value offset) {
  int64_t n = sw_count(weights);
  sw_value ends = sw_convert(sw_add(sw_mul(n, sw_cumsum(weights, 0, 0)), offset), SW_I32);
  sw_value counts = sw_rowsum(sw_ones_like(ends), ends, n + 1);
  return sw_cumsum(sw_select(counts, 0, sw_span(0, n, 1)), 0, 0);
}

/* The particles are log variances of the observation, and follow an AR(1) process. */
static sw_value filter_particles(sw_value step, void *unused) {
  (void)unused;
  sw_value carry = sw_at(step, 0), y = sw_at(step, 1), x = sw_at(carry, 0);
  sw_value normal = sw_rnorm(sw_shape(x), sw_at(carry, 1), 0, 1, SW_F64);
  sw_value uniform = sw_runif(SW_NONE, sw_get(normal, "state"), 0, 1, SW_F64);

  x = sw_add(sw_mul(0.9, x), sw_mul(0.3, sw_get(normal, "values")));
  sw_value log_weights = sw_mul(-0.5, sw_add(x, sw_mul(square(y), sw_exp(sw_negate(x)))));
  sw_value weights = sw_softmax(log_weights, 0);
  sw_value survivors = sw_select(x, 0, ancestors(weights, sw_get(uniform, "values")));
  return SW_LIST(SW_LIST(survivors, sw_get(uniform, "state")), total(sw_mul(weights, x)));
}

sw_value particle_filter(sw_value inputs, void *unused) {
  sw_value init = SW_LIST(sw_get(inputs, "particles"), sw_rng_state(sw_get(inputs, "seed")));
  sw_fn step = sw_closure(filter_particles, unused);
  return sw_get(sw_scan(init, sw_get(inputs, "ys"), step, -1, false), "out");
}
