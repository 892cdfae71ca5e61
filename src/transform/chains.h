/* Separating the few chains of a batched loop, so that threads can run them. */
#ifndef SWI_TRANSFORM_CHAINS_H
#define SWI_TRANSFORM_CHAINS_H

#include "runtime/handle.h"

/* For a decomposed sw_graph. Gives `graph` itself if no loop of it gains. */
sw_value swi_separate_chains(sw_value graph);

#endif
