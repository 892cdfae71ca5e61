/* Ordinary differential equations. docs/solvers.md says how to choose a method and tolerances. */
#ifndef SWAGE_ODE_H
#define SWAGE_ODE_H

#include "function.h"

typedef enum sw_ode_method {
  SW_ODE_EXPLICIT, /* Dormand and Prince's Runge-Kutta method, of order 5 */
  SW_ODE_STIFF     /* a Rosenbrock method of order 4, which differentiates `f` in t and y */
} sw_ode_method;

/* The solution of dy/dt = f(t, y) from `y0` at the first of `times`: y at each time, stacked along
 * a new axis 0. The times are a vector that never decreases, or never increases.
 *
 * `f` takes a list (t, y), gives an array with the shape of `y0`, and may close over anything. The
 * dtype is the common float of `y0` and `times`; if `f` gives a wider one, it is traced again at
 * that. It is evaluated between the first time and the last, at trial states too.
 *
 * Steps are chosen so that each adds an error of at most `atol + rtol * |y|` to an element. `atol`
 * is a scalar or has the shape of `y0`, and a zeroed handle is 1e-6 for either. Derivatives in
 * `y0`, `times` and what `f` closes over are held to the same tolerances. They include the motion
 * of jumps and kinks in `f`, or are NaN where that cannot be followed.
 *
 * Rows that the solver does not reach are NaN, as are their derivatives: after a blow-up, a NaN
 * from `f` or `max_steps` tries at a step, and if the times are out of order. */
SW_API sw_value sw_ode(sw_fn f, sw_value y0, sw_value times, sw_ode_method method, sw_value rtol,
                       sw_value atol, int64_t max_steps);
SW_API sw_task sw_ode_begin(sw_value y0, sw_value times, sw_ode_method method, sw_value rtol,
                            sw_value atol, int64_t max_steps);

#define sw_ode(f, y0, times, method, rtol, atol, max_steps)                                        \
  sw_ode(f, SW_VALUE(y0), times, method, SW_VALUE(rtol), SW_VALUE(atol), max_steps)

#endif
