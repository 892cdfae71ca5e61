functions {
  vector change(real t, vector state, real beta, real gamma, data real people) {
    real infections = beta * state[1] * state[2] / people;
    return [-infections, infections - gamma * state[2]]';
  }
}
data {
  int N;
  real people;
  array[N] real days;
  array[N] int ill;
}
parameters {
  real<lower=0> beta;
  real<lower=0> gamma;
  real<lower=0> first;
  real<lower=0> size;
}
model {
  array[N] vector[2] states = ode_rk45_tol(change, [people - first, first]', 0, days, 1e-6, 1e-6,
                                           10000, beta, gamma, people);
  beta ~ lognormal(0, 0.5);
  gamma ~ lognormal(-1, 0.5);
  first ~ lognormal(1, 1);
  size ~ gamma(2, 0.1);
  ill ~ neg_binomial_2(states[:, 2], size);
}
