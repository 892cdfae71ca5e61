/* Densities, distribution functions and quantiles, as base R has them.
 *
 * If the first argument is a float array, the parameters are brought to its dtype. It may also hold
 * integers or bools, and then all are promoted to a float. All broadcast as the operands of
 * arithmetic do. Values and derivatives stay accurate far into both tails. With `log_p` a
 * probability, given or returned, is on the log scale. One outside its range gives NaN, as does a
 * parameter that is not valid, and so do the derivatives there. */
#ifndef SWAGE_DISTRIBUTIONS_H
#define SWAGE_DISTRIBUTIONS_H

#include "value.h"

/* A negative `sd` gives NaN, and one of 0 puts all the mass at the mean. */
SW_API sw_value sw_dnorm(sw_value x, sw_value mean, sw_value sd, bool log);
SW_API sw_value sw_pnorm(sw_value q, sw_value mean, sw_value sd, bool lower_tail, bool log_p);
SW_API sw_value sw_qnorm(sw_value p, sw_value mean, sw_value sd, bool lower_tail, bool log_p);

/* The interval includes both ends. Where max < min the result is NaN. So is the density of a
 * single point, and a probability or quantile of an infinite interval. */
SW_API sw_value sw_dunif(sw_value x, sw_value min, sw_value max, bool log);
SW_API sw_value sw_punif(sw_value q, sw_value min, sw_value max, bool lower_tail, bool log_p);
SW_API sw_value sw_qunif(sw_value p, sw_value min, sw_value max, bool lower_tail, bool log_p);

/* The exponential of a normal. */
SW_API sw_value sw_dlnorm(sw_value x, sw_value meanlog, sw_value sdlog, bool log);
SW_API sw_value sw_plnorm(sw_value q, sw_value meanlog, sw_value sdlog, bool lower_tail,
                          bool log_p);
SW_API sw_value sw_qlnorm(sw_value p, sw_value meanlog, sw_value sdlog, bool lower_tail,
                          bool log_p);

/* A rate of 0 puts all the mass at infinity. */
SW_API sw_value sw_dexp(sw_value x, sw_value rate, bool log);
SW_API sw_value sw_pexp(sw_value q, sw_value rate, bool lower_tail, bool log_p);
SW_API sw_value sw_qexp(sw_value p, sw_value rate, bool lower_tail, bool log_p);

/* Both parameters are positive. */
SW_API sw_value sw_dweibull(sw_value x, sw_value shape, sw_value scale, bool log);
SW_API sw_value sw_pweibull(sw_value q, sw_value shape, sw_value scale, bool lower_tail,
                            bool log_p);
SW_API sw_value sw_qweibull(sw_value p, sw_value shape, sw_value scale, bool lower_tail,
                            bool log_p);

/* A scale of 0 has quantiles only. */
SW_API sw_value sw_dcauchy(sw_value x, sw_value location, sw_value scale, bool log);
SW_API sw_value sw_pcauchy(sw_value q, sw_value location, sw_value scale, bool lower_tail,
                           bool log_p);
SW_API sw_value sw_qcauchy(sw_value p, sw_value location, sw_value scale, bool lower_tail,
                           bool log_p);

/* R's dlogis(), plogis() and qlogis(). sw_plogis() is the standard one's distribution function. A
 * scale of 0 has quantiles only. */
SW_API sw_value sw_dlogistic(sw_value x, sw_value location, sw_value scale, bool log);
SW_API sw_value sw_plogistic(sw_value q, sw_value location, sw_value scale, bool lower_tail,
                             bool log_p);
SW_API sw_value sw_qlogistic(sw_value p, sw_value location, sw_value scale, bool lower_tail,
                             bool log_p);

/* For a rate, pass its reciprocal. A shape of 0 puts all the mass at 0, and a scale of 0 has
 * quantiles only. */
SW_API sw_value sw_dgamma(sw_value x, sw_value shape, sw_value scale, bool log);
SW_API sw_value sw_pgamma(sw_value q, sw_value shape, sw_value scale, bool lower_tail, bool log_p);
SW_API sw_value sw_qgamma(sw_value p, sw_value shape, sw_value scale, bool lower_tail, bool log_p);

/* The gamma with shape df / 2 and scale 2. */
SW_API sw_value sw_dchisq(sw_value x, sw_value df, bool log);
SW_API sw_value sw_pchisq(sw_value q, sw_value df, bool lower_tail, bool log_p);
SW_API sw_value sw_qchisq(sw_value p, sw_value df, bool lower_tail, bool log_p);

/* A shape may be 0 or infinite, which puts all the mass on 0, 1/2 or 1. */
SW_API sw_value sw_dbeta(sw_value x, sw_value shape1, sw_value shape2, bool log);
SW_API sw_value sw_pbeta(sw_value q, sw_value shape1, sw_value shape2, bool lower_tail, bool log_p);
SW_API sw_value sw_qbeta(sw_value p, sw_value shape1, sw_value shape2, bool lower_tail, bool log_p);

/* Student's t. `df` is positive, and if infinite gives the normal. */
SW_API sw_value sw_dt(sw_value x, sw_value df, bool log);
SW_API sw_value sw_pt(sw_value q, sw_value df, bool lower_tail, bool log_p);
SW_API sw_value sw_qt(sw_value p, sw_value df, bool lower_tail, bool log_p);

/* Degrees of freedom are positive, and may be infinite. */
SW_API sw_value sw_df(sw_value x, sw_value df1, sw_value df2, bool log);
SW_API sw_value sw_pf(sw_value q, sw_value df1, sw_value df2, bool lower_tail, bool log_p);
SW_API sw_value sw_qf(sw_value p, sw_value df1, sw_value df2, bool lower_tail, bool log_p);

#define sw_dnorm(x, mean, sd, log) sw_dnorm(SW_VALUE(x), SW_VALUE(mean), SW_VALUE(sd), log)
#define sw_pnorm(q, mean, sd, lower_tail, log_p)                                                   \
  sw_pnorm(SW_VALUE(q), SW_VALUE(mean), SW_VALUE(sd), lower_tail, log_p)
#define sw_qnorm(p, mean, sd, lower_tail, log_p)                                                   \
  sw_qnorm(SW_VALUE(p), SW_VALUE(mean), SW_VALUE(sd), lower_tail, log_p)
#define sw_dunif(x, min, max, log) sw_dunif(SW_VALUE(x), SW_VALUE(min), SW_VALUE(max), log)
#define sw_punif(q, min, max, lower_tail, log_p)                                                   \
  sw_punif(SW_VALUE(q), SW_VALUE(min), SW_VALUE(max), lower_tail, log_p)
#define sw_qunif(p, min, max, lower_tail, log_p)                                                   \
  sw_qunif(SW_VALUE(p), SW_VALUE(min), SW_VALUE(max), lower_tail, log_p)
#define sw_dlnorm(x, meanlog, sdlog, log)                                                          \
  sw_dlnorm(SW_VALUE(x), SW_VALUE(meanlog), SW_VALUE(sdlog), log)
#define sw_plnorm(q, meanlog, sdlog, lower_tail, log_p)                                            \
  sw_plnorm(SW_VALUE(q), SW_VALUE(meanlog), SW_VALUE(sdlog), lower_tail, log_p)
#define sw_qlnorm(p, meanlog, sdlog, lower_tail, log_p)                                            \
  sw_qlnorm(SW_VALUE(p), SW_VALUE(meanlog), SW_VALUE(sdlog), lower_tail, log_p)
#define sw_dexp(x, rate, log) sw_dexp(SW_VALUE(x), SW_VALUE(rate), log)
#define sw_pexp(q, rate, lower_tail, log_p) sw_pexp(SW_VALUE(q), SW_VALUE(rate), lower_tail, log_p)
#define sw_qexp(p, rate, lower_tail, log_p) sw_qexp(SW_VALUE(p), SW_VALUE(rate), lower_tail, log_p)
#define sw_dweibull(x, shape, scale, log)                                                          \
  sw_dweibull(SW_VALUE(x), SW_VALUE(shape), SW_VALUE(scale), log)
#define sw_pweibull(q, shape, scale, lower_tail, log_p)                                            \
  sw_pweibull(SW_VALUE(q), SW_VALUE(shape), SW_VALUE(scale), lower_tail, log_p)
#define sw_qweibull(p, shape, scale, lower_tail, log_p)                                            \
  sw_qweibull(SW_VALUE(p), SW_VALUE(shape), SW_VALUE(scale), lower_tail, log_p)
#define sw_dcauchy(x, location, scale, log)                                                        \
  sw_dcauchy(SW_VALUE(x), SW_VALUE(location), SW_VALUE(scale), log)
#define sw_pcauchy(q, location, scale, lower_tail, log_p)                                          \
  sw_pcauchy(SW_VALUE(q), SW_VALUE(location), SW_VALUE(scale), lower_tail, log_p)
#define sw_qcauchy(p, location, scale, lower_tail, log_p)                                          \
  sw_qcauchy(SW_VALUE(p), SW_VALUE(location), SW_VALUE(scale), lower_tail, log_p)
#define sw_dlogistic(x, location, scale, log)                                                      \
  sw_dlogistic(SW_VALUE(x), SW_VALUE(location), SW_VALUE(scale), log)
#define sw_plogistic(q, location, scale, lower_tail, log_p)                                        \
  sw_plogistic(SW_VALUE(q), SW_VALUE(location), SW_VALUE(scale), lower_tail, log_p)
#define sw_qlogistic(p, location, scale, lower_tail, log_p)                                        \
  sw_qlogistic(SW_VALUE(p), SW_VALUE(location), SW_VALUE(scale), lower_tail, log_p)
#define sw_dgamma(x, shape, scale, log)                                                            \
  sw_dgamma(SW_VALUE(x), SW_VALUE(shape), SW_VALUE(scale), log)
#define sw_pgamma(q, shape, scale, lower_tail, log_p)                                              \
  sw_pgamma(SW_VALUE(q), SW_VALUE(shape), SW_VALUE(scale), lower_tail, log_p)
#define sw_qgamma(p, shape, scale, lower_tail, log_p)                                              \
  sw_qgamma(SW_VALUE(p), SW_VALUE(shape), SW_VALUE(scale), lower_tail, log_p)
#define sw_dchisq(x, df, log) sw_dchisq(SW_VALUE(x), SW_VALUE(df), log)
#define sw_pchisq(q, df, lower_tail, log_p) sw_pchisq(SW_VALUE(q), SW_VALUE(df), lower_tail, log_p)
#define sw_qchisq(p, df, lower_tail, log_p) sw_qchisq(SW_VALUE(p), SW_VALUE(df), lower_tail, log_p)
#define sw_dbeta(x, shape1, shape2, log)                                                           \
  sw_dbeta(SW_VALUE(x), SW_VALUE(shape1), SW_VALUE(shape2), log)
#define sw_pbeta(q, shape1, shape2, lower_tail, log_p)                                             \
  sw_pbeta(SW_VALUE(q), SW_VALUE(shape1), SW_VALUE(shape2), lower_tail, log_p)
#define sw_qbeta(p, shape1, shape2, lower_tail, log_p)                                             \
  sw_qbeta(SW_VALUE(p), SW_VALUE(shape1), SW_VALUE(shape2), lower_tail, log_p)
#define sw_dt(x, df, log) sw_dt(SW_VALUE(x), SW_VALUE(df), log)
#define sw_pt(q, df, lower_tail, log_p) sw_pt(SW_VALUE(q), SW_VALUE(df), lower_tail, log_p)
#define sw_qt(p, df, lower_tail, log_p) sw_qt(SW_VALUE(p), SW_VALUE(df), lower_tail, log_p)
#define sw_df(x, df1, df2, log) sw_df(SW_VALUE(x), SW_VALUE(df1), SW_VALUE(df2), log)
#define sw_pf(q, df1, df2, lower_tail, log_p)                                                      \
  sw_pf(SW_VALUE(q), SW_VALUE(df1), SW_VALUE(df2), lower_tail, log_p)
#define sw_qf(p, df1, df2, lower_tail, log_p)                                                      \
  sw_qf(SW_VALUE(p), SW_VALUE(df1), SW_VALUE(df2), lower_tail, log_p)

#endif
