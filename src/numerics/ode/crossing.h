/* What a solution's derivatives gain where its slope jumps at a time or a state that moves. */
#ifndef SWI_NUMERICS_ODE_CROSSING_H
#define SWI_NUMERICS_ODE_CROSSING_H

#include "numerics/events.h"
#include "numerics/ode/system.h"

/* A crossing takes this in place of SWI_STEP_SIZE: the vector y at the end of the step. */
enum { SWI_STEP_END = SWI_STEP_SIZE };
/* Its derivatives are exact up to this order. */
enum { SWI_CROSSING_ORDER = 4 };

/* Sets `jumps` of the user's problem, but for the crossing, if its function has any switch. */
sw_status swi_ode_find_jumps(swi_ode *ode);
/* Adds the crossing, if the problem needs one and has none. */
sw_status swi_ode_define_crossing(swi_ode *ode);

/* The switches that flip with the time, and those whose motion the sensitivities must follow. */
sw_status swi_ode_watch(const swi_ode *ode, swi_switches *timed, swi_switches *watched);
/* The sides of either at `t` and `y`. */
sw_value swi_ode_sides(const swi_ode *ode, const swi_switches *switches, sw_value t, sw_value y);

#endif
