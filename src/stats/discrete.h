/* The discrete families. Their parameters are those of the public functions, in that order. */
#ifndef SWI_STATS_DISCRETE_H
#define SWI_STATS_DISCRETE_H

#include "stats/family.h"

extern const swi_family swi_pois_family, swi_binom_family, swi_nbinom_family, swi_nbinom_mu_family,
    swi_geom_family;

/* The mean of a negative binomial, from its size and `prob`. */
sw_value swi_nbinom_mean(const sw_value *p);

#endif
