/* Solving equations. */
#ifndef SWAGE_ROOTS_H
#define SWAGE_ROOTS_H

#include "function.h"

/* The x at which f(x) is 0, to within atol + rtol * |x| or as near as rounding allows. It has the
 * shape of `start`, and `f` gives as many elements. If none is found, all of it is NaN. An
 * asymptote at which `f` only rounds to 0 is no root.
 *
 * The search is Newton's method with a line search, from `start`. It stays within `lower` and
 * `upper`, each a scalar, an array like `start`, or sw_null(). For one unknown, finite bounds at
 * which `f` has opposite signs are a bracket, in which the search cannot get lost.
 *
 * `f` is traced once, and must be differentiable. The result has derivatives in what `f` closes
 * over, by the implicit function theorem. Bare operands take the dtype at which `f` uses x. */
SW_API sw_value sw_root(sw_fn f, sw_value start, sw_value lower, sw_value upper, double rtol,
                        double atol);
SW_API sw_task sw_root_begin(sw_value start, sw_value lower, sw_value upper, double rtol,
                             double atol);
#define sw_root(f, start, lower, upper, rtol, atol)                                                \
  sw_root(f, SW_VALUE(start), SW_VALUE(lower), SW_VALUE(upper), rtol, atol)

#endif
