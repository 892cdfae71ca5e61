/* Where a chain starts, and its first metric. */
#ifndef SWI_STATS_NUTS_START_H
#define SWI_STATS_NUTS_START_H

#include "stats/nuts/trajectory.h"

/* Gives an allocated chain its metric, and a random position near `centre` that is not rejected. */
sw_status swi_start_chain(swi_chain *chain, const double *centre, bool is_dense);

#endif
