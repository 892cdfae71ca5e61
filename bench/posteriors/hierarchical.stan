data {
  int N;
  int J;
  array[N] int group;
  vector[N] x;
  vector[N] y;
}
parameters {
  vector[2] mu;
  vector<lower=0>[2] tau;
  real<lower=0> sigma;
  vector[J] za;
  vector[J] zb;
}
model {
  vector[J] a = mu[1] + tau[1] * za;
  vector[J] b = mu[2] + tau[2] * zb;
  mu ~ normal(0, 5);
  tau ~ std_normal();
  sigma ~ exponential(1);
  za ~ std_normal();
  zb ~ std_normal();
  y ~ normal(a[group] + b[group] .* x, sigma);
}
