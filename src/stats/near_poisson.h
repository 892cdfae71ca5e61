/* The slopes of a negative binomial's tails, where it is nearly Poisson's distribution. */
#ifndef SWI_STATS_NEAR_POISSON_H
#define SWI_STATS_NEAR_POISSON_H

#include "stats/tails.h"

/* `y` is the tail at the count `k`. This gives it again, with accurate slopes in a large, finite
 * `size`. All are f64. */
sw_value swi_mend_size_slopes(sw_value y, sw_value k, sw_value size, sw_value mu, swi_tail tail);

#endif
