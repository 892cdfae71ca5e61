#' Fit a model with R's optimisers
#'
#' `as_objective()` turns a function of parameters and data into the plain R functions that
#' [optim()] and [nlminb()] take, with exact derivatives. `f` is traced once, at the first call
#' of any of them, and later changes to the variables that it reads have no effect. Each is
#' [compiled][jit] at its first call.
#'
#' `f` receives the parameters as `f64` traced values with the structure of `par`, and the default
#' float is `f64` while it runs. The elements of a vector lose their names, so put parameters in a
#' list to reach them by name. R's own densities [cannot take traced values][base_r]: use
#' [nv_dnorm()], or write one out with `log()` and `lgamma()`.
#'
#' The data becomes arrays, once: doubles `f64`, integers `i32`, and logicals `bool`. One number has
#' no axes. Lists keep their structure, and a data frame becomes a list of its columns, for which
#' `nrow()` works. Arrays and factors stay as they are. A factor can be a subscript or a group of
#' [nv_rowsum()]; for any other use of its codes, pass `as.integer()` of it.
#'
#' @param f A function of the parameters, and then the data, that gives one number to minimise. For
#'   standard errors that must be a negative log-likelihood.
#' @param par The starting values: a numeric vector, or a [tree][trees] of vectors and matrices.
#' @param ... Data for `f`.
#' @param static The names of those in `...` that reach `f` as they are, such as sizes and options.
#' @return A list, which survives [saveRDS()] and can be sent to workers. There `f` is traced again,
#' and needs the variables that it read to be as they were.
#'
#' * `par`: the starting values as one flat vector, named as by [unlist()].
#' * `fn(par)`, `gr(par)` and `he(par)`: the value, gradient and Hessian at a flat vector, as a
#'   plain number, vector and matrix. One that has the names of `par` is matched by name.
#' * `relist(par)`: a flat vector in the structure of the starting values.
#' * `report(g, par)`: at the minimum `par`, a data frame with the `estimate` and the `std_error` of
#'   each element of `g(parameters)`, by the delta method. `g` is traced as `f` is, and gives an
#'   array or a tree of them; if left out, the parameters themselves. Where the Hessian is not
#'   positive definite the standard errors are `NaN`, with a warning. There is also a warning if
#'   the minimum seems more than a tenth of a standard error away.
#' @examples
#' loss <- function(par, y) -sum(nv_dnorm(y, par$mean, exp(par$log_sd), log = TRUE))
#' objective <- as_objective(loss, list(mean = 30, log_sd = 2), y = precip)
#' fit <- nlminb(objective$par, objective$fn, objective$gr, objective$he)
#' objective$relist(fit$par)
#' objective$report(par = fit$par)
#' objective$report(function(par) list(sd = exp(par$log_sd)), fit$par)
#' @export
as_objective <- function(f, par, ..., static = character()) {
  check_function("as_objective", f)
  written <- match.call(function(...) NULL, sys.call(), envir = parent.frame())
  check_not_abbreviated(names_or_blank(written)[-1L])
  start <- starting_values(par)
  data <- objective_data(list(...), static)
  flat <- flat_values(start)
  model <- list2env(list(objective = f, start = start, data = data), parent = emptyenv())

  of_par <- as.function(alist(par = , NULL), baseenv())
  traced <- \(slope) new_wrapper(of_par, "trace_objective", model = model, slope = slope)
  of_point <- function(signature, runner, ...) {
    new_wrapper(signature, runner, size = length(flat), labels = names(flat), ...)
  }
  compiled <- function(name, traced) {
    of_point(of_par, "C_run_objective", program = wrapper_state(jit(traced)), name = name)
  }
  gr <- compiled("gr", traced(TRUE))
  he <- compiled("he", new_wrapper(of_par, "trace_hessian", slope = traced(TRUE)))
  list(
    par = flat, fn = compiled("fn", traced(FALSE)), gr = gr, he = he,
    relist = of_point(of_par, "call_relist", start = start),
    report = of_point(
      as.function(alist(g = NULL, par = , NULL), baseenv()), "call_report",
      start = start, gr = gr, he = he
    )
  )
}

# R takes data called `p` for `par`, and then the starting values for data.
check_not_abbreviated <- function(given) {
  short <- intersect(given, c("p", "pa"))
  if (length(short) && !"par" %in% given && sum(given %in% c("", "f")) > 1L) {
    refuse("as_objective", "with data called ", ticks(short), ", give `par` by its full name")
  }
}

# Parameters

# The tree `par` with plain doubles for leaves.
starting_values <- function(par) {
  leaves <- flatten(par)
  start <- fill_by("as_objective", list(par = par), length(leaves), function(i) {
    leaf <- if (inherits(leaves[[i]], "AnvlArray")) as_array(leaves[[i]]) else leaves[[i]]
    if (!is.numeric(leaf)) raise_error(paste("parameters must be numeric, not", class(leaf)[[1L]]))
    kept <- attributes(leaf)[intersect(names(attributes(leaf)), c("names", "dim", "dimnames"))]
    `attributes<-`(as.double(leaf), kept)
  })$par
  if (any(vapply(flatten(start), is.list, NA))) {
    refuse("as_objective", "the lists in `par` cannot have a class")
  }
  if (!length(unlist(start))) refuse("as_objective", "`par` has no parameters")
  start
}

# An element without a name gets `prefix` and its position.
flat_values <- function(tree, prefix = "par") {
  values <- unlist(tree)
  labels <- names_or_blank(values)
  labels[!nzchar(labels)] <- paste0(prefix, which(!nzchar(labels)))
  stats::setNames(as.vector(values), make.unique(labels))
}

# The tree `start` with cut(leaf, the number of elements before it) for each leaf.
cut_like <- function(start, cut) {
  leaves <- flatten(start)
  before <- cumsum(lengths(leaves)) - lengths(leaves)
  tree_fill("as_objective", start, Map(cut, leaves, before))
}

# The shape that R numbers have as an operand.
shape_of_numbers <- function(x) {
  dim(x) %||% if (length(x) == 1L) integer() else length(x)
}

as_f64_vector <- function(x) {
  nv_flatten(nv_convert(x, "f64"))
}

traced_parameters <- function(start, flat) {
  flat <- as_f64_vector(flat)
  cut_like(start, function(leaf, before) {
    nv_reshape(nv_static_slice(flat, before + 1, before + length(leaf), 1), shape_of_numbers(leaf))
  })
}

# `par` of a call, as a flat vector of doubles in the order of the starting values.
flat_point <- function(caller, par, state) {
  if (!is.numeric(par) || length(par) != state$size) {
    refuse(
      caller, "`par` must be a flat numeric vector of length ", state$size, ", not ",
      if (is.numeric(par)) length(par) else class(par)[[1L]]
    )
  }
  places <- match(names(par), state$labels)
  if (all(places == seq_along(places), na.rm = TRUE)) {
    return(as.double(par))
  }
  if (anyNA(places) || anyDuplicated(places)) {
    refuse(caller, "`par` has names in another order, but lacks ",
           ticks(setdiff(state$labels, names(par))))
  }
  as.double(par)[order(places)]
}

# Data

objective_data <- function(data, static) {
  if (!is.null(static) && (!is.character(static) || !all(static %in% setdiff(names(data), "")))) {
    refuse(
      "as_objective", "`static` must name data, of which there is ",
      ticks(setdiff(names(data), "")), "; got ", ticks(setdiff(static, names(data)))
    )
  }
  converted <- !names_or_blank(data) %in% static
  columns <- map_tree(data[converted], \(x) if (is.data.frame(x)) c(x) else x)
  leaves <- flatten(columns)
  arrays <- fill_by("as_objective", columns, length(leaves), \(i) data_array(leaves[[i]]))
  data[converted] <- mark_frames(arrays, data[converted])
  data
}

# `arrays` with a class on each list that is a data frame in `data`.
mark_frames <- function(arrays, data) {
  if (is.data.frame(data)) {
    structure(arrays, class = "swage_frame", rows = nrow(data))
  } else if (is_plain_list(data)) {
    replace(arrays, seq_along(arrays), Map(mark_frames, arrays, data))
  } else {
    arrays
  }
}

#' @export
dim.swage_frame <- function(x) {
  c(attr(x, "rows"), length(x))
}

#' @export
`[.swage_frame` <- function(x, ...) {
  if (...length() != 1L) refuse("[", "of a data frame in an objective, take a column first")
  structure(NextMethod(), class = class(x), rows = nrow(x))
}

#' @export
dimnames.swage_frame <- function(x) {
  list(NULL, names(x))
}

data_array <- function(x) {
  if (is_array(x) || is.factor(x)) {
    return(x)
  }
  if (!is.numeric(x) && !is.logical(x)) {
    raise_error(paste0(
      "data must be numeric, logical or a factor, not ", class(x)[[1L]],
      "; name it in `static` to pass it as it is"
    ))
  }
  if (!is.double(x) && anyNA(x)) {
    raise_error("only doubles can be NA; convert it with as.double(), and test it with is.na()")
  }
  dtype <- if (!inherits(x, "integer64")) {
    switch(typeof(x), double = "f64", integer = "i32", logical = "bool")
  }
  array <- nv_array(x, shape_of_numbers(x), dtype)
  # As a subscript, it is then checked as R numbers are. Out of range, an array would give NaN.
  if (is.integer(x)) attr(array, "known") <- TRUE
  array
}

# The functions that as_objective() gives

# Records the objective as the graph that all its functions share.
trace_model <- function(model) {
  local_default_dtypes(c(float = "f64"))
  value <- function(par) {
    result <- invoke(model$objective, c(list(par), model$data))
    if (!is_arrayish(result) || length(result) != 1L) {
      got <- if (is_arrayish(result)) length(result) else class(result)[[1L]]
      refuse("as_objective", "`f` must give one number, not ", got)
    }
    nv_reshape(nv_convert(result, "f64"), integer())
  }
  types <- map_tree(model$start, \(leaf) nv_aval("f64", shape_of_numbers(leaf)))
  model$graph <- trace_handle("as_objective", value, list(types))
}

# The gradient is taken for the tree and then joined: through the slices of the flat vector, each
# leaf would cost a pass over all the parameters.
trace_objective <- function(state, frame) {
  local_default_dtypes(c(float = "f64"))
  # The first release stored the fields of the model in the state itself.
  model <- state$model %||% list2env(state)
  if (is.null(model$graph) || is_restored(model$graph)) trace_model(model)
  value <- \(par) call_graph("as_objective", model$graph, flatten(par))
  par <- traced_parameters(model$start, frame$par)
  if (!state$slope) {
    return(value(par))
  }
  invoke(nv_concatenate, lapply(flatten(gradient(value)(par)), nv_flatten))
}

trace_hessian <- function(state, frame) {
  hessian <- jacobian(state$slope, mode = "forward")(as_f64_vector(frame$par))$par
  # Rounding may differ on the two sides of the diagonal.
  (hessian + t(hessian)) / 2
}

# C calls this unless it has the result at once.
call_objective <- function(state, frame) {
  numbers <- .Call(C_call_objective, state, frame$par)
  if (!is.null(numbers)) {
    return(numbers)
  }
  par <- flat_point(state$name, supplied_arguments(state, frame)$par, state)
  .Call(C_call_objective, state, par) %||%
    elements_of(state$name, run_jit_task(state$name, state$program, list(par = par), FALSE))
}

call_relist <- function(state, frame) {
  flat <- flat_point("relist", supplied_arguments(state, frame)$par, state)
  cut_like(state$start, \(leaf, before) `[<-`(leaf, flat[before + seq_along(leaf)]))
}

call_report <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  if (!is.null(args$g) && !is.function(args$g)) {
    refuse("report", "`g` must be a function; for the parameters alone, call report(par = )")
  }
  flat <- flat_point("report", args$par, state)
  derived <- if (is.null(args$g)) {
    names(flat) <- names(flat_values(state$start))
    list(estimate = flat, slope = diag(state$size))
  } else {
    linearize_report(args$g, state$start, flat)
  }
  errors <- delta_errors(state$he(flat), derived$slope, if (!is.null(state$gr)) state$gr(flat))
  data.frame(estimate = derived$estimate, std_error = errors)
}

# The elements of `g` at `flat`, and their Jacobian with a row for each.
linearize_report <- function(g, start, flat) {
  local_default_dtypes(c(float = "f64"))
  derived <- function(flat) {
    result <- g(traced_parameters(start, flat))
    leaves <- flatten(result)
    if (!length(leaves) || !all(vapply(leaves, is_arrayish, NA))) {
      refuse("report", "`g` must give an array or a tree of arrays")
    }
    map_tree(result, as_f64_vector)
  }
  slope <- jacobian(derived)
  result <- jit(\(flat) list(value = derived(flat), slope = slope(flat)))(array(flat))
  estimate <- unlist(map_tree(result$value, as.double))
  if (!is.null(names(estimate))) estimate <- flat_values(estimate, prefix = "")
  rows <- lapply(flatten(result$slope), \(leaf) matrix(as.double(leaf), ncol = length(flat)))
  list(estimate = estimate, slope = do.call(rbind, rows))
}

# The roots of the diagonal of slope %*% solve(hessian) %*% t(slope).
delta_errors <- function(hessian, slope, gradient) {
  root <- if (all(is.finite(hessian))) tryCatch(chol(hessian), error = \(error) NULL)
  if (is.null(root)) {
    warning("report: the Hessian is not positive definite; is `par` a minimum?", call. = FALSE)
    return(rep(NaN, nrow(slope)))
  }
  spread <- \(rows) sqrt(colSums(backsolve(root, t(rows), transpose = TRUE)^2))
  # Newton's decrement: the length of the step to the minimum, in standard errors.
  distance <- if (length(gradient)) spread(rbind(gradient)) else 0
  if (!isTRUE(distance <= 0.1)) {
    warning(
      "report: `par` is not a minimum, which seems ", signif(distance, 2), " standard errors away",
      call. = FALSE
    )
  }
  spread(slope)
}
