# deSolve's solvers of differential equations.

adaptive_methods <- c(
  "lsoda", "lsode", "lsodes", "lsodar", "vode", "daspk", "ode23", "ode45", "radau", "bdf", "bdf_d",
  "adams", "impAdams", "impAdams_d"
)

# These only say how an adaptive method is to reach its tolerance.
search_options <- c(
  "jacfunc", "jactype", "bandup", "banddown", "hini", "hmin", "maxordn", "maxords", "maxsteps",
  "tcrit", "verbose"
)

# Adaptive methods

# As lsoda does, this turns to an implicit method if the explicit one needs too many steps. The
# tolerances bound the error of each step, as deSolve's do.
switching_solution <- function(slope, y0, times, options) {
  tolerance <- \(x) numbers_of(unname(known_data(x, "a tolerance") %||% 1e-6))
  solve <- function(method, steps) {
    nv_ode(slope, y0, times, method, tolerance(min(options$rtol %||% 1e-6)),
           tolerance(options$atol), steps)
  }
  explicit <- solve("explicit", 3000)
  run_if("ode", nv_any(nv_is_nan(explicit)), \() solve("stiff", 1e5), \() explicit)
}

# The rows for `times`, where advance(y, from, to) gives each from the one before.
row_by_row <- function(advance, y0, times) {
  count <- length(times)
  ends <- list(nv_static_slice(times, 1L, count - 1L, 1L), nv_static_slice(times, 2L, count, 1L))
  step <- function(y, ends) {
    y <- advance(y, ends[[1L]], ends[[2L]])
    list(carry = y, out = y)
  }
  nv_rbind(y0, run_scan("ode", y0, ends, step, NULL, FALSE)$out)
}

# No step of deSolve's is longer than `hmax`, by default the longest gap in the times, so it sees a
# pulse of input that lasts as long. The library's steps have no such limit. So an equation that
# `reads_time` is solved from each time to the next.
adaptive_solution <- function(slope, y0, times, options, reads_time) {
  if (!reads_time) {
    return(switching_solution(slope, y0, flat_numbers(times), options))
  }
  longest <- known_data(options$hmax, "`hmax`") %||% 0
  parts <- if (longest > 0) {
    ceiling(max(abs(diff(known_data(times, "with `hmax`, a time")))) / longest)
  }
  advance <- \(y, from, to) nv_select(switching_solution(slope, y, c(from, to), options), 1L, 2L)
  in_parts <- function(y, from, to) {
    rows <- row_by_row(advance, y, numbers_of(evenly_spaced(from, to, parts + 1)))
    nv_select(rows, 1L, parts + 1)
  }
  row_by_row(if (isTRUE(parts > 1)) in_parts else advance, y0, flat_numbers(times))
}

reads_first_argument <- function(f) {
  first <- formal_names(f)[[1L]]
  first == "..." || first %in% unlist(lapply(c(body(f), formals(f)), all.names))
}

# Methods with one step from each time to the next

fixed_steps <- list(
  euler = \(slope, y, t, h) y + h * slope(t, y),
  rk4 = function(slope, y, t, h) {
    k1 <- slope(t, y)
    k2 <- slope(t + h / 2, y + h / 2 * k1)
    k3 <- slope(t + h / 2, y + h / 2 * k2)
    y + h / 6 * (k1 + 2 * k2 + 2 * k3 + slope(t + h, y + h * k3))
  }
)

# The call

# Of the arguments after `parms`: the solver's `options`, and those that are `fixed` for `func`.
split_ode_arguments <- function(arguments, method) {
  formals <- setdiff(formal_names(original_of("deSolve::lsoda")), c("y", "times", "func", "parms"))
  matched <- formals[pmatch(names_or_blank(arguments), formals)]
  options <- Filter(Negate(is.null), stats::setNames(arguments, matched)[!is.na(matched)])
  followed <- if (method %in% adaptive_methods) c("rtol", "atol", "hmax", search_options)
  refused <- setdiff(names(options), c("ynames", followed))
  if (length(refused)) cannot_trace(method, " cannot be traced with ", ticks(refused))
  list(options = options, fixed = arguments[is.na(matched)])
}

# `given` has all the arguments for `solver`, by name.
traced_ode <- function(solver, given, method, site) {
  y <- given[["y"]]
  times <- given[["times"]]
  rest <- split_ode_arguments(
    given[!names(given) %in% c("y", "times", "func", "parms", "method")], method
  )
  labels <- if (!isFALSE(rest$options$ynames)) list(names = names(y))
  callback <- traced_callback(sizes = list(integer(), length(y)), site = site, function(t, y) {
    values <- list(stand_in(t), stand_in(y, "double", labels), given[["parms"]])
    call_with_code(given[["func"]], as_code(c(values, rest$fixed)), site)
  })
  results <- NULL
  slope <- function(t, y) {
    results <<- callback(t, y)
    if (!is.list(results)) stop("Model function must return a list")
    if (length(results[[1L]]) != length(y)) {
      stop("The number of derivatives returned by func() must equal the length of `y`")
    }
    flat_numbers(results[[1L]])
  }
  states <- if (method %in% adaptive_methods) {
    the$plain$is_approximate <- TRUE
    reads_time <- reads_first_argument(given[["func"]])
    adaptive_solution(slope, flat_numbers(y), times, rest$options, reads_time)
  } else {
    advance <- \(y, from, to) fixed_steps[[method]](slope, y, from, to - from)
    row_by_row(advance, flat_numbers(y), flat_numbers(times))
  }
  columns <- list(flat_numbers(times), states)
  if (any(lengths(results[-1L]))) columns[[3L]] <- further_outputs(callback, columns)
  kept <- solution_attributes(solver, given, results)
  solution <- stand_in(do.call(nv_cbind, columns), "double", kept)
  times <- known_if_possible(times)
  if (holds_traced(times)) solution else note_known_part(solution, as.double(times))
}

# deSolve names the columns, for a function that gives zeros in place of its `results`.
solution_attributes <- function(solver, given, results) {
  zeros <- rapply(results, zeros_like, how = "replace")
  still <- list(zeros_like(given[["y"]]), 0:1, \(...) zeros, NULL)
  kept <- attributes(do.call(solver, c(still, given[names(given) == "method"])))
  kept$dim[[1L]] <- length(given[["times"]])
  replace(kept, c("istate", "rstate"), unknown_fields(c("istate", "rstate")))
}

# What `func` gives after the derivatives, at each row of the times and the states.
further_outputs <- function(callback, rows) {
  step <- function(nothing, row) {
    outputs <- move_elements(unlist, list(callback(row[[1L]], row[[2L]])[-1L]))
    list(carry = nothing, out = flat_numbers(outputs))
  }
  run_scan("ode", numbers_of(0), rows, step, NULL, FALSE)$out
}

ode_solver <- function(name, default) {
  always(function(...) {
    site <- the$plain$site
    solver <- original_of(name)
    given <- matched_code(solver, list(...), NULL)
    func <- given[["func"]]
    if (is.function(func)) force_promises(func, site$scope$env)
    by_r <- solved_by_r(solver, "func", func, given, site)
    if (!is.null(by_r)) {
      return(by_r)
    }
    method <- given[["method"]] %||% default
    if (!is.function(func)) cannot_trace("`func` must be a function of R")
    if (!is_string(method) || !method %in% c(adaptive_methods, names(fixed_steps))) {
      cannot_trace("`method` must name an adaptive method, \"rk4\" or \"euler\"")
    }
    traced_ode(solver, given, method, site)
  })
}

ode_substitutes <- function() {
  methods <- c("deSolve::ode" = "lsoda", "deSolve::lsoda" = "lsoda", "deSolve::rk4" = "rk4")
  Map(ode_solver, names(methods), methods)
}
