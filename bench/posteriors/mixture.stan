data {
  int N;
  int K;
  vector[N] y;
  vector[K] guess;
}
parameters {
  simplex[K] share;
  ordered[K] mu;
  vector<lower=0>[K] sigma;
}
model {
  matrix[N, K] terms;
  for (k in 1:K) {
    terms[:, k] = log(share[k] / sigma[k]) - 0.5 * square((y - mu[k]) / sigma[k]);
  }
  share ~ dirichlet(rep_vector(2, K));
  mu ~ normal(guess, 1);
  sigma ~ lognormal(0, 0.5);
  for (n in 1:N) {
    target += log_sum_exp(terms[n]);
  }
}
