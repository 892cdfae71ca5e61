/* Partial evaluation: work on *data*, the arrays that a function closes over, is done once, and its
 * results take the place of the data as constants.
 *
 *   sum(y * x - lgamma(y + 1))      ==>      sum(y * x - c),  with c = lgamma(y + 1)
 *
 * Such work is also taken out of loops, but not out of branches, which may never run. Prints stay,
 * and so do checks, unless they are known to pass. */
#ifndef SWI_TRANSFORM_PRECOMPUTE_H
#define SWI_TRANSFORM_PRECOMPUTE_H

#include "runtime/trace.h"

/* Runs a sw_graph that has no inputs. */
typedef sw_status (*swi_evaluator)(sw_value graph, const void *context, sw_value *out);

/* Takes a simplified sw_graph that has no calls and closes only over arrays. Gives a simplified one
 * with the same inputs and outputs, or `graph` itself if nothing is worth storing. Results of one
 * element stay constants, and do not become literals. */
sw_value swi_precompute(sw_value graph, swi_evaluator evaluate, const void *context);

#endif
