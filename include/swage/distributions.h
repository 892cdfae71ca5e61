/* Densities, distribution functions and quantiles, as base R has them.
 *
 * The first argument is a float, and the parameters are brought to its dtype. All broadcast as the
 * operands of arithmetic do. Values and derivatives stay accurate far into both tails. With `log_p`
 * a probability, given or returned, is on the log scale; one outside its range gives NaN. */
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

#endif
