#' Interpolation
#'
#' The values `y` of [approx()] and [spline()] at `xout`, with derivatives in `x`, `y` and `xout`.
#' As there, the points may come in any order, one with a missing value is left out, and points with
#' equal `x` count as one, at the mean of their `y`. Where too few are left the result is `NaN`.
#'
#' | | Inside the range of `x` | Outside it |
#' |---|---|---|
#' | `nv_approx()` | Straight lines | `NaN` |
#' | `"fmm"` | A spline whose ends follow the cubics through their four points | The end pieces |
#' | `"natural"` | A spline with no curvature at its ends | Straight lines |
#' | `"periodic"` | A periodic spline; the first `y` stands for the last too | It repeats |
#' | `"hyman"` | `"fmm"`, made monotone; `NaN` unless the points are | The end pieces |
#'
#' At a point, derivatives are those of the piece to its right. Of equal `x`, the first takes the
#' whole derivative.
#'
#' @param x,y Vectors of one length: the points.
#' @param xout An array or R numbers.
#' @param method The kind of cubic spline.
#' @return An array of floats, in the shape of `xout`.
#' @examples
#' x <- c(0, 1, 2, 4)
#' nv_approx(x, x^2, c(0.5, 3, 5))
#' nv_spline(x, x^2, c(0.5, 3, 5))
#' gradient(function(at) nv_spline(x, x^2, at))(3)
#' @name interpolation
NULL
