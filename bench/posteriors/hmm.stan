data {
  int N;
  int K;
  vector[N] y;
  vector[K] guess;
}
transformed data {
  vector[K] first = rep_vector(1.0 / K, K);
}
parameters {
  array[K] simplex[K] moves;
  ordered[K] mu;
  vector<lower=0>[K] sigma;
}
model {
  matrix[K, K] transitions;
  matrix[K, N] log_densities;
  for (k in 1:K) {
    transitions[k] = moves[k]';
    log_densities[k] = -0.5 * square((y' - mu[k]) / sigma[k]) - log(sigma[k]);
  }
  mu ~ normal(guess, 1);
  sigma ~ lognormal(0, 0.5);
  target += hmm_marginal(log_densities, transitions, first);
}
