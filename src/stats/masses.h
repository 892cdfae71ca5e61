/* The masses of the Poisson, binomial and negative binomial families. Operands are f64, as a
 * family's `density` gets them. Derivatives in the continuous ones are accurate at any order, also
 * where all of the mass is at one end. */
#ifndef SWI_STATS_MASSES_H
#define SWI_STATS_MASSES_H

#include "runtime/bind.h"

sw_value swi_poisson_mass(sw_value x, sw_value mean, bool log);
sw_value swi_binomial_mass(sw_value x, sw_value size, sw_value prob, bool log);
sw_value swi_nbinom_mass(sw_value x, sw_value size, sw_value prob, bool log);
/* `size` is finite. */
sw_value swi_nbinom_mu_mass(sw_value x, sw_value size, sw_value mu, bool log);

/* a / (a + b), whose derivatives do not cancel when it is near 1. */
sw_value swi_share_of(sw_value a, sw_value b);

#endif
