/* The inner problem of a model with random effects. */
#ifndef SWI_STATS_MODEL_MODE_H
#define SWI_STATS_MODEL_MODE_H

#include "stats/model/marginal.h"

/* Moves the state to `point`. To find no mode there is no error: `has_mode` tells. */
sw_status swi_find_mode(swi_inner *inner, const double *point);

#endif
