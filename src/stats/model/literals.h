/* Taking numbers that may come from the data out of a model's code. */
#ifndef SWI_STATS_MODEL_LITERALS_H
#define SWI_STATS_MODEL_LITERALS_H

#include "runtime/trace.h"

/* The sw_graph with constants of one element in place of those literals. */
sw_value swi_lift_literals(sw_value graph);

#endif
