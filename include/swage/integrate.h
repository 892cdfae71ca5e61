/* Numerical integration. */
#ifndef SWAGE_INTEGRATE_H
#define SWAGE_INTEGRATE_H

#include "function.h"

/* The integral of `f` from `lower` to `upper`, as a scalar. A bound may be infinite, and `f` may be
 * singular at one. The result is NaN unless its estimated error is within `atol`, or `rtol` times
 * its size, or the integral of |f| times 1e-14 (in f32, 1e-4).
 *
 * `f` is traced once, on a vector of one point, and gives one element. The result has derivatives
 * in the bounds and in what `f` closes over. Each is the integral of a derivative of `f`, to the
 * same tolerances, plus the motion of its jumps, or NaN where that cannot be followed. Bare bounds
 * take the dtype at which `f` uses its argument. */
SW_API sw_value sw_integrate(sw_fn f, sw_value lower, sw_value upper, double rtol, double atol);
SW_API sw_task sw_integrate_begin(sw_value lower, sw_value upper, double rtol, double atol);
#define sw_integrate(f, lower, upper, rtol, atol)                                                  \
  sw_integrate(f, SW_VALUE(lower), SW_VALUE(upper), rtol, atol)

#endif
