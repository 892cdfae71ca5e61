/* One step of a method for dy/dt = f(t, y).
 *
 * A step computes seven *stages*, each with the shape of y. The change of y, the estimate of its
 * error and the values in between are all weighted sums of those. Being linear, the same sums serve
 * for the stages' tangents, so what follows swi_ode_stages() takes them of shape (..., 7, n). */
#ifndef SWI_NUMERICS_ODE_METHODS_H
#define SWI_NUMERICS_ODE_METHODS_H

#include <swage/ode.h>

#include "runtime/trace.h"

enum { SWI_STAGES = 7 };

/* The scalars that place a step: it goes from one time to another, and SIZE is their difference,
 * which is known more exactly than they are. */
enum { SWI_STEP_FROM, SWI_STEP_TO, SWI_STEP_SIZE, SWI_STEP_SCALARS };

/* Binds the sw_graph `f`, which takes a scalar and a vector. */
sw_value swi_ode_slope(sw_value f, sw_value t, sw_value y);
/* The stages of a step from the vector `y`. Unless `f` is short, they hold one copy of it. */
sw_value swi_ode_stages(sw_ode_method method, sw_value f, const sw_value step[SWI_STEP_SCALARS],
                        sw_value y);

/* The estimate of a step's error grows as this power of its size. */
int swi_ode_error_order(sw_ode_method method);

sw_value swi_ode_change(sw_ode_method method, sw_value stages);
/* The change by Euler's method, from the first stage alone. */
sw_value swi_ode_first_guess(sw_ode_method method, sw_value stages);
/* An absolute value for each element. */
sw_value swi_ode_error(sw_ode_method method, sw_value stages);
/* Dense output: what to add to y at the step's end, to go back by the share `back` of the step. */
sw_value swi_ode_way_back(sw_ode_method method, sw_value stages, sw_value back);

#endif
