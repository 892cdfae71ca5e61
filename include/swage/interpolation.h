/* Interpolation through the points (x, y), as base R's approx() and spline() do it.
 *
 * `x` and `y` are vectors of one length, in any order. A point with a NaN is left out, and points
 * with equal `x` count as one, at the mean of their `y`. The result has the shape of `xout`, and
 * the dtype that sw_div() would give the three. It has derivatives in all of them; at a point,
 * those of the piece to its right. For n points and m values the time is of the order (n + m) log
 * n. */
#ifndef SWAGE_INTERPOLATION_H
#define SWAGE_INTERPOLATION_H

#include "value.h"

/* By straight lines. NaN outside the range of `x`, and if fewer than two points are left. */
SW_API sw_value sw_approx(sw_value x, sw_value y, sw_value xout);

typedef enum sw_spline_method {
  /* Each end has the third derivative of the cubic through its four points, and its piece goes on
   * beyond them. */
  SW_SPLINE_FMM = 0,
  SW_SPLINE_NATURAL,  /* the ends have no curvature, and go on as straight lines */
  SW_SPLINE_PERIODIC, /* repeats itself; the first `y` stands for the last too */
  SW_SPLINE_HYMAN     /* the first, made monotone; NaN unless `y` is monotone in `x` */
} sw_spline_method;

/* By a cubic spline. NaN if no point is left. */
SW_API sw_value sw_spline(sw_value x, sw_value y, sw_value xout, sw_spline_method method);

#define sw_approx(x, y, xout) sw_approx(x, y, SW_VALUE(xout))
#define sw_spline(x, y, xout, method) sw_spline(x, y, SW_VALUE(xout), method)

#endif
