/* Which elements of its parameters a model reads. */
#ifndef SWI_STATS_MODEL_USAGE_H
#define SWI_STATS_MODEL_USAGE_H

#include "stats/model/layout.h"

/* Sets a flag for each element of the layout, unless the simplified sw_graph `graph`, a function of
 * the parameters, cannot depend on it. The flags start false. */
sw_status swi_find_used(const swi_layout *layout, sw_value graph, bool *used);

#endif
