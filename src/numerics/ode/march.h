/* The loops that take a problem from its first time to its last.
 *
 * `rows` gets an array for each block, with a new first axis for the times. A row that was not
 * reached is NaN. */
#ifndef SWI_NUMERICS_ODE_MARCH_H
#define SWI_NUMERICS_ODE_MARCH_H

#include "numerics/ode/system.h"

/* With steps that keep the error of every block within the tolerance. */
sw_status swi_ode_march(const swi_ode *ode, sw_value *rows);
/* The *mesh* of that march: an f64 vector with the time elapsed after each step, and then NaN. */
sw_value swi_ode_mesh(const swi_ode *ode);
/* With the steps of a mesh. These loops decide nothing, so they can be differentiated. */
sw_status swi_ode_replay(const swi_ode *ode, sw_value mesh, sw_value *rows);

#endif
