/* The pieces of Loader's saddle-point form of densities ("Fast and accurate computation of binomial
 * probabilities", 2000). The terms of x log(mean) - mean - lgamma(x + 1) may be 1e9 where their sum
 * is 10. Stirling's formula lets the large parts cancel on paper.
 *
 * All is array code without branches, and has accurate derivatives. Operands are f64, and each is a
 * scalar or has the result's shape. */
#ifndef SWI_NUMERICS_SADDLE_H
#define SWI_NUMERICS_SADDLE_H

#include "runtime/bind.h"

/* lgamma(n + 1) - (n + 1/2) log(n) + n - log(2 pi) / 2, for n > 0. */
sw_value swi_stirling_error(sw_value n);
/* lgamma(1 + a) for a >= 0, to all its digits however small `a` is. */
sw_value swi_lgamma1p(sw_value a);
/* log(Gamma(a + b + 1) / (Gamma(a + 1) Gamma(b + 1))) for a, b >= 0, likewise. */
sw_value swi_log_binomial(sw_value a, sw_value b);

/* (t - log1p(t)) / t^2, for |t| up to SWI_NEAR_MEAN. */
#define SWI_NEAR_MEAN (1.0 / 3)
sw_value swi_deviance_factor(sw_value t);
/* log1p(t) - t, for t >= -1. */
sw_value swi_log1p_less(sw_value t);
/* x log(x / mean) + mean - x, for x > 0 and mean > 0. */
sw_value swi_deviance(sw_value x, sw_value mean);

/* A number x and y = 1 - x, with their logarithms, which may be finite where they underflow. */
typedef struct {
  sw_value x, y, log_x, log_y;
} swi_proportion;

/* The lesser of the two is taken as exact, here and below. */
swi_proportion swi_proportion_of(sw_value x, sw_value y);
/* (a + b) x - a, to all its digits. */
sw_value swi_beta_excess(sw_value a, sw_value b, sw_value x, sw_value y);

/* log(x^a exp(-x) / Gamma(a + 1)), for finite a >= 0 and finite x > 0: Poisson's log density. */
sw_value swi_log_gamma_kernel(sw_value a, sw_value x);
sw_value swi_log_gamma_kernel_at(sw_value a, sw_value x, sw_value log_x);
/* log(x^a y^b) + swi_log_binomial(a, b), for finite a, b >= 0 and x, y > 0: the binomial's. */
sw_value swi_log_beta_kernel(sw_value a, sw_value b, sw_value x, sw_value y);
sw_value swi_log_beta_kernel_at(sw_value a, sw_value b, swi_proportion at);

#endif
