/* Implicit derivatives for a root that was found by other means. */
#ifndef SWI_NUMERICS_ROOT_ROOT_H
#define SWI_NUMERICS_ROOT_ROOT_H

#include "runtime/bind.h"

/* The scalar `x`, moving with what the sw_graph `f` closes over so that f(x) stays as it is. It
 * needs a trace. */
sw_value swi_known_root(sw_value f, sw_value x);

#endif
