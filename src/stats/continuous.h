/* The continuous families. Their parameters are those of the public functions, in that order. */
#ifndef SWI_STATS_CONTINUOUS_H
#define SWI_STATS_CONTINUOUS_H

#include "stats/family.h"

extern const swi_family swi_norm_family, swi_lnorm_family, swi_unif_family, swi_exp_family,
    swi_weibull_family, swi_cauchy_family, swi_logis_family, swi_gamma_family, swi_chisq_family,
    swi_beta_family, swi_f_family, swi_t_family;

/* The standard normal's tail above z, and the z that has the tail `p` below it. */
sw_value swi_normal_tail(sw_value z, bool log);
sw_value swi_normal_quantile(sw_value p, bool log_p);

#endif
