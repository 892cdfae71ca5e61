/* Random bits from a state, built from integer primitives so that every back end agrees. */
#ifndef SWI_OPS_GENERATORS_H
#define SWI_OPS_GENERATORS_H

#include "runtime/bind.h"

/* Checks a caller's Threefry state, as swi_take() checks an operand. */
sw_status swi_take_rng_state(sw_value *state);
/* Threefry's bits as integers of `type`. Advances *state. */
sw_value swi_random_bits(sw_value *state, const swi_type *type);
/* The list named "state" and "values". */
sw_value swi_with_state(sw_value state, sw_value values);

#endif
