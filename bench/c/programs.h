/* The programs that the benchmark times, in swage's C API. Each takes the named list of arrays that
 * ../inputs.py makes for it, and those that race against JAX have a twin in ../jax_programs.py. */
#ifndef BENCH_PROGRAMS_H
#define BENCH_PROGRAMS_H

#include <swage/swage.h>

/* clang-format off */
#define PROGRAMS(X)                                                                                \
  X(metropolis) X(hmc) X(particle_filter)                               /* samplers.c */           \
  X(kalman) X(kalman_value) X(logreg) X(logreg_value)                   /* likelihoods.c */        \
  X(gp) X(gp_gradient) X(mixed_logit)                                                              \
  X(kalman_unrolled) X(garch) X(garch_unrolled)                                                    \
  X(viterbi) X(kmeans)                                                  /* latent.c */             \
  X(mlp_small) X(mlp_large) X(convnet)                                  /* networks.c */           \
  X(ode) X(stencil)                                                     /* equations.c */          \
  X(log_dnorm) X(log_dlnorm) X(log_dunif) X(log_dexp) X(log_dweibull)   /* distributions.c */      \
  X(log_dcauchy) X(log_dlogis) X(log_dgamma) X(log_dchisq) X(log_dbeta) X(log_dt) X(log_df)        \
  X(log_dbinom) X(log_dpois) X(log_dnbinom) X(log_dgeom) X(pgamma) X(pbeta) X(pt) X(qnorm)         \
  X(qweibull) X(qcauchy) X(qlogis) X(qgamma) X(qbeta) X(qt) X(qf) X(qbinom) X(qpois) X(qnbinom)    \
  X(gamma_gradient)                                                                                \
  X(elementwise) X(sort) X(cumsum) X(affine) X(standardise) X(chain)    /* arrays.c */
/* clang-format on */

#define DECLARE(name) sw_value name(sw_value inputs, void *unused);
PROGRAMS(DECLARE)
#undef DECLARE

/* The log likelihood of a logistic regression. `inputs` points to a list with "X" and "y". */
sw_value logistic(sw_value coefficients, void *inputs);

static inline sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }
static inline sw_value square(sw_value x) { return sw_mul(x, x); }
static inline sw_value element(sw_value x, int i) { return sw_select(x, 0, i); }

#endif
