data {
  int N;
}
parameters {
  real v;
  vector[N] z;
}
model {
  v ~ normal(0, 3);
  z ~ std_normal();
}
generated quantities {
  vector[N] x = asinh(exp(v / 2) * z);
}
