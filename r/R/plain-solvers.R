# uniroot() and integrate(), and what all solvers with a callback share.
#
# The callback may be all that reaches a traced value. So R's own solver is tried first, and is left
# as soon as the callback gives one. Then the callback is traced once, as a region of its own, and
# the library's solver replays that.

# What R's `solver` gives for the `values`, with the callback `f` as its argument `name`. NULL if
# `f` or one of the values is traced.
solved_by_r <- function(solver, name, f, values, site) {
  if (holds_traced(values)) {
    return(NULL)
  }
  solve <- \(callback) invoke(solver, replace(values, name, list(callback)))
  if (!is.null(known_assignments(list(f, values), site$scope$env))) {
    return(solve(f))
  }
  call_plainly <- plain_caller(site)
  callCC(function(leave) {
    solve(function(...) {
      value <- known_if_possible(usable(call_plainly(f, ...)))
      if (holds_traced(value)) leave(NULL) else value
    })
  })
}

# `run` takes an f64 for each shape in the list `sizes`, and calls plain R. Gives a function that
# does the same in any trace.
traced_callback <- function(run, sizes, site) {
  inputs <- lapply(sizes, nv_aval, dtype = "f64")
  side <- trace_region("callback", \(inputs) until_jump(usable(do.call(run, inputs))), inputs)
  the$plain$site <- site
  if (length(side$changes)) {
    cannot_trace("the function for a solver cannot assign to ", variable_labels(side$changes)[[1L]])
  }
  if (!identical(exits_of(side$outcome), "done")) {
    cannot_trace("the function for a solver must return a value")
  }
  side$graph <- rewrite_loops("traceable", side$graph)
  \(...) replay(side, list(...))$outcome$values$done
}

# The same for a function of one number, with the further arguments `fixed`.
scalar_callback <- function(f, fixed, site) {
  run <- function(x) {
    value <- usable(call_with_code(f, as_code(c(list(stand_in(x)), fixed)), site))
    if (!is_numbers(value) || length(value) != 1L) {
      stop("the function must give one number for each that it gets")
    }
    value
  }
  traced_callback(run, list(integer()), site)
}

# Fields of a result that tell how R's own solver went.
unknown_fields <- function(names) {
  sapply(names, simplify = FALSE, function(name) {
    new_pending("unusable", reason = paste(ticks(name), "of a solver is not known in a trace"))
  })
}

# Roots

# nolint start: object_name_linter. These have the arguments of R's own function.

plain_uniroot <- function(f, interval, ..., lower, upper, f.lower, f.upper, extendInt = "no",
                          check.conv = FALSE, tol = .Machine$double.eps^0.25, maxiter = 1000,
                          trace = 0) {
  site <- the$plain$site
  f <- callback_for(f, site)
  given <- lapply(as.list(match.call())[-1L], eval)
  by_r <- solved_by_r(stats::uniroot, "f", f, given, site)
  if (!is.null(by_r)) {
    return(by_r)
  }
  if (!missing(interval) && length(interval) != 2L) stop("'interval' must be a vector of length 2")
  callback <- scalar_callback(f, list(...), site)
  value_at <- \(x) numbers_in(callback(x), integer())
  end_at <- function(name, extreme) {
    x <- if (is.null(given[[name]])) extreme(numbers_of(interval)) else one_number(given[[name]])
    y <- given[[paste0("f.", name)]]
    list(x = x, y = if (is.null(y)) value_at(x) else one_number(y))
  }
  root <- root_between(
    value_at, list(lower = end_at("lower", nv_min), upper = end_at("upper", nv_max)),
    match.arg(extendInt, c("no", "yes", "downX", "upX")), known_data(tol, "`tol`"),
    known_data(maxiter, "`maxiter`")
  )
  the$plain$is_approximate <- TRUE
  c(list(root = stand_in(root), f.root = callback(root)),
    unknown_fields(c("iter", "init.it", "estim.prec")))
}

# nolint end

# Integrals

# R gives the integrand many points at once, and the library one. With max() in place of pmax(),
# say, they would integrate different functions. This compares the two ways at two points.
ensure_vectorised <- function(f, fixed, value_at, lower, upper, site) {
  from <- nv_ifelse(nv_is_finite(lower), lower, nv_ifelse(nv_is_finite(upper), upper - 2, -1))
  to <- nv_ifelse(nv_is_finite(upper), upper, from + 2)
  points <- lapply(c(0.23, 0.81), \(share) from + share * (to - from))
  together <- usable(call_with_code(
    f, as_code(c(list(stand_in(do.call(nv_concatenate, points))), fixed)), site
  ))
  the$plain$site <- site
  if (length(together) != 2L) stop("evaluation of function gives a result of incorrect length")
  apart <- do.call(nv_concatenate, lapply(points, value_at))
  ensure_that(!(nv_abs(flat_numbers(together) - apart) > 1e-6 * nv_sum(nv_abs(apart))),
              "the integrand must treat each element of its argument by itself")
}

plain_integrate <- function(f, lower, upper, ..., subdivisions, rel.tol = 1e-8, abs.tol,
                            stop.on.error, keep.xy, aux) {
  site <- the$plain$site
  f <- callback_for(f, site)
  given <- lapply(as.list(match.call())[-1L], eval)
  by_r <- solved_by_r(stats::integrate, "f", f, given, site)
  if (!is.null(by_r)) {
    return(by_r)
  }
  if (length(lower) != 1L || length(upper) != 1L) stop("a bound must be of length one")
  lower <- one_number(lower)
  upper <- one_number(upper)
  ensure_that(!(lower == Inf | upper == -Inf), "only `upper` can be Inf, and only `lower` -Inf")
  callback <- scalar_callback(f, list(...), site)
  value_at <- \(x) numbers_in(callback(nv_reshape(x, integer())), 1L)
  ensure_vectorised(f, list(...), value_at, lower, upper, site)
  value <- nv_integrate(value_at, lower, upper, min(1e-8, known_data(rel.tol, "`rel.tol`")))
  the$plain$is_approximate <- TRUE
  unknown <- unknown_fields(c("abs.error", "subdivisions", "message", "call"))
  structure(c(list(value = stand_in(value)), unknown), class = "integrate")
}

solver_substitutes <- function() {
  list("stats::uniroot" = always(plain_uniroot), "stats::integrate" = always(plain_integrate))
}
