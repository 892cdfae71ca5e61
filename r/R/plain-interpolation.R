# approx(), spline(), and the functions that approxfun() and splinefun() make.
#
# Those that R has made from known points, maybe before the trace, are entered. They end in one
# function each, which gets the sorted points and, for a spline, its coefficients.

# How many of the sorted `knots` are at most each of `at`, by bisection.
count_up_to <- function(knots, at) {
  count <- nv_fill(0L, shape(at), "i32")
  for (step in as.integer(2^(floor(log2(length(knots))):0))) {
    further <- nv_pmin(count + step, length(knots))
    count <- nv_ifelse(nv_subset(knots, further) <= at, further, count)
  }
  count
}

# The f64 `x` and `y` of R's arguments, and the `first` and `last` x that count. The library takes
# the mean of ties and leaves out NA, as R does by default. Under other rules there must be none.
points_of <- function(x, y, ties, na.rm = TRUE) {
  if (is.null(y)) cannot_trace("with a traced value, give the points as `x` and `y`")
  if (length(x) != length(y)) stop("'x' and 'y' lengths differ")
  x <- flat_numbers(x)
  y <- flat_numbers(y)
  is_missing <- nv_is_nan(x) | nv_is_nan(y)
  if (!known_flag(na.rm)) ensure_that(!is_missing, "with traced values, NA can only be left out")
  x <- nv_ifelse(is_missing, NaN, x)
  if (!identical(ties, mean) && length(x) > 1L) {
    sorted <- if (is.function(ties)) nv_sort(x) else x
    ensure_that(!(diff(sorted) <= 0), "with traced values, `ties` can only be `mean`")
  }
  list(x = x, y = y, first = nv_min(x, nan_rm = TRUE), last = nv_max(x, nan_rm = TRUE))
}

# `count` places from `from` to `to`, both exactly.
evenly_spaced <- function(from, to, count) {
  count <- known_data(count, "the number of points")
  shares <- flat_numbers(seq(0, 1, length.out = count))
  stand_in(nv_ifelse(shares == 1, to, from + shares * (to - from)))
}

# The functions that are made here are the package's own, so they must give what array code does.
as_interpolant <- function(values) {
  for_array_code(stand_in(values), bare = TRUE)
}

# Lines and steps

# A function from an f64 vector to the values there.
broken_line <- function(points, method, yleft, yright, rule, f) {
  method <- match.arg(method, c("linear", "constant"))
  rule <- rep_len(known_data(rule, "`rule`"), 2L)
  f <- known_data(f, "`f`")
  line <- \(at) nv_approx(points$x, points$y, at)
  steps <- function(at) {
    knots <- nv_sort(points$x)
    count <- nv_pmax(count_up_to(knots, at), 1L)
    below <- nv_subset(knots, count)
    above <- nv_ifelse(at == below, below, nv_subset(knots, nv_pmin(count + 1L, length(knots))))
    mixed <- (if (f != 1) (1 - f) * line(below) else 0) + (if (f != 0) f * line(above) else 0)
    nv_ifelse(nv_is_nan(at), NaN, mixed)
  }
  beyond <- \(y, rule, end) if (!is.null(y)) one_number(y) else if (rule == 1) NaN else line(end)
  function(at) {
    inside <- if (method == "linear") line(at) else steps(at)
    inside <- nv_ifelse(at > points$last, beyond(yright, rule[[2L]], points$last), inside)
    nv_ifelse(at < points$first, beyond(yleft, rule[[1L]], points$first), inside)
  }
}

plain_approx <- function(x, y = NULL, xout, method = "linear", n = 50, yleft = NULL, yright = NULL,
                         rule = 1, f = 0, ties = mean, na.rm = TRUE) {
  points <- points_of(x, y, ties, na.rm)
  if (missing(xout)) xout <- evenly_spaced(points$first, points$last, n)
  values <- broken_line(points, method, yleft, yright, rule, f)(flat_numbers(xout))
  list(x = xout, y = stand_in(values))
}

plain_approxfun <- function(x, y = NULL, method = "linear", yleft = NULL, yright = NULL, rule = 1,
                            f = 0, ties = mean, na.rm = TRUE) {
  line <- broken_line(points_of(x, y, ties, na.rm), method, yleft, yright, rule, f)
  \(v) as_interpolant(line(flat_numbers(v)))
}

known_line <- function(x, y, v, method, yleft, yright, f, na.rm) {
  if (anyDuplicated(x) || anyNA(y)) {
    cannot_trace("at a traced value, the points cannot have equal `x` or an NA")
  }
  points <- list(x = flat_numbers(x), y = flat_numbers(y), first = one_number(min(x)),
                 last = one_number(max(x)))
  line <- broken_line(points, c("linear", "constant")[[method]], yleft, yright, 1, f)
  stand_in(line(flat_numbers(v)))
}

# Splines

spline_through <- function(points, method) {
  method <- match.arg(method, c("fmm", "periodic", "natural", "monoH.FC", "hyman"))
  if (method == "monoH.FC") cannot_trace("the method \"monoH.FC\" cannot take traced points")
  \(at) nv_spline(points$x, points$y, at, method)
}

plain_spline <- function(x, y = NULL, n = 3 * length(x), method = "fmm", xmin, xmax, xout,
                         ties = mean) {
  points <- points_of(x, y, ties)
  if (missing(xout)) {
    # R counts only the points that are left.
    if (missing(n)) ensure_that(diff(nv_sort(points$x)) > 0, "with ties or NA, spline() needs `n`")
    xout <- evenly_spaced(if (missing(xmin)) points$first else one_number(xmin),
                          if (missing(xmax)) points$last else one_number(xmax), n)
  }
  values <- spline_through(points, method)(flat_numbers(xout))
  list(x = plain_caller()(as.double, xout), y = stand_in(values))
}

plain_splinefun <- function(x, y = NULL, method = "fmm", ties = mean) {
  curve <- spline_through(points_of(x, y, ties), method)
  slope_of <- \(f, ...) \(at) gradient(\(at) nv_sum(f(at)))(at)[[1L]]
  function(x, deriv = 0L) {
    deriv <- as.integer(known_data(deriv, "`deriv`"))
    if (deriv < 0L || deriv > 3L) stop("'deriv' must be between 0 and 3")
    as_interpolant(Reduce(slope_of, seq_len(deriv), curve)(flat_numbers(x)))
  }
}

# From knot i on, the spline is y + b h + c h^2 + d h^3. Method 1 is periodic, and 2 natural, which
# goes on straight before its first knot.
known_spline <- function(x, z) {
  at <- flat_numbers(x)
  first <- one_number(z$x[[1L]])
  if (z$method == 1L && z$n > 1L) at <- first + nv_mod(at - first, one_number(diff(range(z$x))))
  piece <- nv_pmax(count_up_to(flat_numbers(z$x), at), 1L)
  of_piece <- \(name) nv_subset(flat_numbers(z[[name]]), piece)
  h <- at - of_piece("x")
  cubic <- if (z$method == 2L) nv_ifelse(at < first, 0, of_piece("d")) else of_piece("d")
  stand_in(of_piece("y") + h * (of_piece("b") + h * (of_piece("c") + h * cubic)))
}

interpolation_substitutes <- function() {
  list(
    "stats::approx" = plain_approx, "stats::approxfun" = plain_approxfun,
    "stats::.approxfun" = known_line, "stats::spline" = plain_spline,
    "stats::splinefun" = plain_splinefun, "stats::.splinefun" = known_spline
  )
}
