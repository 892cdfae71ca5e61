data {
  int N;
  vector[N] y;
}
transformed data {
  real first = variance(y);
}
parameters {
  real mu;
  real<lower=0> omega;
  real<lower=0, upper=1> alpha;
  real<lower=0, upper=1> beta;
}
model {
  vector[N] h;
  h[1] = first;
  for (t in 2:N) {
    h[t] = omega + alpha * square(y[t - 1] - mu) + beta * h[t - 1];
  }
  mu ~ std_normal();
  omega ~ std_normal();
  alpha ~ beta(2, 5);
  beta ~ beta(5, 2);
  y ~ normal(mu, sqrt(h));
}
