/* The solution of a problem, as a call with a rule for its derivatives. */
#ifndef SWI_NUMERICS_ODE_SOLUTION_H
#define SWI_NUMERICS_ODE_SOLUTION_H

#include "numerics/ode/system.h"

/* Gives what swi_ode_march() does. It needs a trace. */
sw_status swi_ode_solve(const swi_ode *ode, sw_value *rows);

#endif
