/* Reading a caller's linear system. */
#ifndef SWI_OPS_SYSTEMS_H
#define SWI_OPS_SYSTEMS_H

#include "ops/matrices.h"

typedef struct {
  sw_value a, b;  /* floats, and b as a matrix */
  int added_axis; /* that made it one, or -1 */
} swi_system;

/* For aX = b, or Xa = b if not `left`. */
sw_status swi_read_system(sw_value a, sw_value b, bool left, swi_system *system);
/* The solution with the shape that the caller's `b` had. */
sw_value swi_shaped_as_given(const swi_system *system, sw_value solution);

#endif
