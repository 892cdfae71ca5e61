/* The gamma density's term in its variable, of which the beta and F densities have two each. */
#ifndef SWI_STATS_GAMMA_H
#define SWI_STATS_GAMMA_H

#include "stats/terms.h"

/* From this shape on, a density is measured from its mean, so that its large parts cancel on paper
 * (numerics/saddle.h). Below it the textbook formula is as good, and exact at a shape of 1. */
enum { SWI_LARGE_SHAPE = 10 };

/* ratio^(shape - 1) exp(-excess), as a power and what is left of the excess. For a large
 * shape, `ratio` must be that of the variable to its mean, and `excess` shape * (ratio - 1). */
sw_value swi_gamma_term(sw_value shape, sw_value ratio, sw_value excess, swi_power *power);

#endif
