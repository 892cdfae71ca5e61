// Stochastic volatility for TMB, as in random_effects.R.
#include <TMB.hpp>

template <class Type> Type objective_function<Type>::operator()() {
  DATA_VECTOR(y);
  PARAMETER(level);
  PARAMETER(persistence);
  PARAMETER(log_sd);
  PARAMETER_VECTOR(h);
  Type phi = tanh(persistence), sd = exp(log_sd);
  Type loss = -dnorm(h(0), Type(0), sd / sqrt(1 - phi * phi), true);
  for (int t = 1; t < h.size(); t++) loss -= dnorm(h(t), phi * h(t - 1), sd, true);
  for (int t = 0; t < h.size(); t++) loss -= dnorm(y(t), Type(0), exp(level + h(t) / 2), true);
  return loss;
}
