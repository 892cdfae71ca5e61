/* The distributions of counts, as base R has them. Arguments are as in distributions.h.
 *
 * The mass at a number that is not whole is 0. A quantile is the least count with at least the
 * probability `p` up to it, and is a float. Derivatives in a count, and those of a quantile, are 0.
 */
#ifndef SWAGE_DISCRETE_H
#define SWAGE_DISCRETE_H

#include "value.h"

/* Successes in `size` trials, which is a whole number, at a chance from 0 to 1. */
SW_API sw_value sw_dbinom(sw_value x, sw_value size, sw_value prob, bool log);
SW_API sw_value sw_pbinom(sw_value q, sw_value size, sw_value prob, bool lower_tail, bool log_p);
SW_API sw_value sw_qbinom(sw_value p, sw_value size, sw_value prob, bool lower_tail, bool log_p);

/* A mean of 0 puts all the mass at 0. */
SW_API sw_value sw_dpois(sw_value x, sw_value lambda, bool log);
SW_API sw_value sw_ppois(sw_value q, sw_value lambda, bool lower_tail, bool log_p);
SW_API sw_value sw_qpois(sw_value p, sw_value lambda, bool lower_tail, bool log_p);

/* Failures before `size` successes, which need not be a whole number. The chance is above 0. */
SW_API sw_value sw_dnbinom(sw_value x, sw_value size, sw_value prob, bool log);
SW_API sw_value sw_pnbinom(sw_value q, sw_value size, sw_value prob, bool lower_tail, bool log_p);
SW_API sw_value sw_qnbinom(sw_value p, sw_value size, sw_value prob, bool lower_tail, bool log_p);

/* The same by its mean. An infinite `size` gives Poisson's distribution. */
SW_API sw_value sw_dnbinom_mu(sw_value x, sw_value size, sw_value mu, bool log);
SW_API sw_value sw_pnbinom_mu(sw_value q, sw_value size, sw_value mu, bool lower_tail, bool log_p);
SW_API sw_value sw_qnbinom_mu(sw_value p, sw_value size, sw_value mu, bool lower_tail, bool log_p);

/* Failures before the first success. The chance is above 0. */
SW_API sw_value sw_dgeom(sw_value x, sw_value prob, bool log);
SW_API sw_value sw_pgeom(sw_value q, sw_value prob, bool lower_tail, bool log_p);
SW_API sw_value sw_qgeom(sw_value p, sw_value prob, bool lower_tail, bool log_p);

#define sw_dbinom(x, size, prob, log) sw_dbinom(SW_VALUE(x), SW_VALUE(size), SW_VALUE(prob), log)
#define sw_pbinom(q, size, prob, lower_tail, log_p)                                                \
  sw_pbinom(SW_VALUE(q), SW_VALUE(size), SW_VALUE(prob), lower_tail, log_p)
#define sw_qbinom(p, size, prob, lower_tail, log_p)                                                \
  sw_qbinom(SW_VALUE(p), SW_VALUE(size), SW_VALUE(prob), lower_tail, log_p)
#define sw_dpois(x, lambda, log) sw_dpois(SW_VALUE(x), SW_VALUE(lambda), log)
#define sw_ppois(q, lambda, lower_tail, log_p)                                                     \
  sw_ppois(SW_VALUE(q), SW_VALUE(lambda), lower_tail, log_p)
#define sw_qpois(p, lambda, lower_tail, log_p)                                                     \
  sw_qpois(SW_VALUE(p), SW_VALUE(lambda), lower_tail, log_p)
#define sw_dnbinom(x, size, prob, log) sw_dnbinom(SW_VALUE(x), SW_VALUE(size), SW_VALUE(prob), log)
#define sw_pnbinom(q, size, prob, lower_tail, log_p)                                               \
  sw_pnbinom(SW_VALUE(q), SW_VALUE(size), SW_VALUE(prob), lower_tail, log_p)
#define sw_qnbinom(p, size, prob, lower_tail, log_p)                                               \
  sw_qnbinom(SW_VALUE(p), SW_VALUE(size), SW_VALUE(prob), lower_tail, log_p)
#define sw_dnbinom_mu(x, size, mu, log)                                                            \
  sw_dnbinom_mu(SW_VALUE(x), SW_VALUE(size), SW_VALUE(mu), log)
#define sw_pnbinom_mu(q, size, mu, lower_tail, log_p)                                              \
  sw_pnbinom_mu(SW_VALUE(q), SW_VALUE(size), SW_VALUE(mu), lower_tail, log_p)
#define sw_qnbinom_mu(p, size, mu, lower_tail, log_p)                                              \
  sw_qnbinom_mu(SW_VALUE(p), SW_VALUE(size), SW_VALUE(mu), lower_tail, log_p)
#define sw_dgeom(x, prob, log) sw_dgeom(SW_VALUE(x), SW_VALUE(prob), log)
#define sw_pgeom(q, prob, lower_tail, log_p)                                                       \
  sw_pgeom(SW_VALUE(q), SW_VALUE(prob), lower_tail, log_p)
#define sw_qgeom(p, prob, lower_tail, log_p)                                                       \
  sw_qgeom(SW_VALUE(p), SW_VALUE(prob), lower_tail, log_p)

#endif
