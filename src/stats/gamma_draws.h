/* Gamma draws, from which several samplers are made. They come as logarithms, since at a shape of
 * 0.001 half of the draws themselves are too small for a double. */
#ifndef SWI_STATS_GAMMA_DRAWS_H
#define SWI_STATS_GAMMA_DRAWS_H

#include "stats/sampler.h"

/* One for each element of the sample, at a scale of 1. They have derivatives in the f64 `shape`. */
sw_value swi_log_gamma_draws(swi_draw *d, sw_value shape);
/* The same at a mean of 1, which is what an infinite shape then draws. */
sw_value swi_log_unit_gamma_draws(swi_draw *d, sw_value shape);

#endif
