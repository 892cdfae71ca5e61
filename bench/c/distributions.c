/* Functions of distributions, at "x" with the parameters "a" and "b". */
#include "programs.h"

#define ONE sw_get(inputs, "x"), sw_get(inputs, "a")
#define TWO ONE, sw_get(inputs, "b")

#define DEFINE(name, function, ...)                                                                \
  sw_value name(sw_value inputs, void *unused) {                                                   \
    (void)unused;                                                                                  \
    return (function)(__VA_ARGS__);                                                                \
  }

DEFINE(log_dnorm, sw_dnorm, TWO, true)
DEFINE(log_dlnorm, sw_dlnorm, TWO, true)
DEFINE(log_dunif, sw_dunif, TWO, true)
DEFINE(log_dexp, sw_dexp, ONE, true)
DEFINE(log_dweibull, sw_dweibull, TWO, true)
DEFINE(log_dcauchy, sw_dcauchy, TWO, true)
DEFINE(log_dlogis, sw_dlogistic, TWO, true)
DEFINE(log_dgamma, sw_dgamma, TWO, true)
DEFINE(log_dchisq, sw_dchisq, ONE, true)
DEFINE(log_dbeta, sw_dbeta, TWO, true)
DEFINE(log_dt, sw_dt, ONE, true)
DEFINE(log_df, sw_df, TWO, true)
DEFINE(log_dbinom, sw_dbinom, TWO, true)
DEFINE(log_dpois, sw_dpois, ONE, true)
DEFINE(log_dnbinom, sw_dnbinom, TWO, true)
DEFINE(log_dgeom, sw_dgeom, ONE, true)

DEFINE(pgamma, sw_pgamma, TWO, true, false)
DEFINE(pbeta, sw_pbeta, TWO, true, false)
DEFINE(pt, sw_pt, ONE, true, false)

DEFINE(qnorm, sw_qnorm, TWO, true, false)
DEFINE(qweibull, sw_qweibull, TWO, true, false)
DEFINE(qcauchy, sw_qcauchy, TWO, true, false)
DEFINE(qlogis, sw_qlogistic, TWO, true, false)
DEFINE(qgamma, sw_qgamma, TWO, true, false)
DEFINE(qbeta, sw_qbeta, TWO, true, false)
DEFINE(qt, sw_qt, ONE, true, false)
DEFINE(qf, sw_qf, TWO, true, false)
DEFINE(qbinom, sw_qbinom, TWO, true, false)
DEFINE(qpois, sw_qpois, ONE, true, false)
DEFINE(qnbinom, sw_qnbinom, TWO, true, false)

static sw_value gamma_likelihood(sw_value parameters, void *x) {
  return total(sw_dgamma(*(sw_value *)x, sw_at(parameters, 0), sw_at(parameters, 1), true));
}

sw_value gamma_gradient(sw_value inputs, void *unused) {
  (void)unused;
  sw_value x = sw_get(inputs, "x");
  return sw_call(sw_value_and_grad(sw_closure(gamma_likelihood, &x)),
                 SW_LIST(sw_get(inputs, "a"), sw_get(inputs, "b")));
}
