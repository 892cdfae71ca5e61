#' Turn a likelihood into an objective
#'
#' `as_objective()` joins a negative log-likelihood with its starting values and data, and compiles
#' it with exact derivatives. Pass the result to [fit_model()], or its parts to any optimiser.
#'
#' Write `f` as you would for [optim()]. This call *traces* it: it runs `f` once with placeholders
#' for the parameters, and records the arithmetic. The help of [traceable()] says what `f` may
#' contain. The objective keeps the values that your variables have now, also through [saveRDS()].
#' If you change one, make a new objective.
#'
#' As a check, this call also lets R run `f`, silently, at the start and at a point near it. It is
#' an error if R gets another value, or if `f` is not finite at the start. A parameter that `f`
#' never uses is a warning. If `f` has `nv_` calls that work only in a trace, the comparison is left
#' out.
#'
#' @section Constraints:
#' `f`, the starting values and all estimates use the parameters as you defined them. An optimiser
#' works on transformed values that can be any real numbers, the *coordinates*:
#'
#' | Constraint | Use it for | Its coordinates |
#' |---|---|---|
#' | `c(lower, upper)` | Bounds | `log(x - lower)`, `-log(upper - x)`, or with two their sum |
#' | `list(lower, upper)` | Vectors of bounds, with one for each element | The same |
#' | `"increasing"` | An ordered vector | The first element, then the logs of the differences |
#' | `"simplex"` | Shares that sum to 1, in a vector or each row | `log(x / last)` for the others |
#' | `"correlation"` | A correlation matrix | `atanh()` of the partial correlations |
#'
#' A bound may be infinite. A starting value must lie strictly within its constraint, except that a
#' fixed one may be on a bound. A parameter with one of the last three constraints can be fixed only
#' as a whole.
#'
#' @section Random effects:
#' With `random`, `f` gives the negative log of the joint density of the data and the effects. The
#' likelihood is the integral of that density over the effects, which swage computes by Laplace's
#' approximation. Its gradient `gr` is exact, and its Hessian `he` comes from differences of that.
#'
#' The effects are not in the objective's `par`. `relist()` gives their *mode*, the values that make
#' the joint density largest. Where no mode is found the results are `NaN`, and later calls are not
#' affected.
#'
#' `f` must use every effect. An effect may have bounds, but no other constraint. The approximation
#' is then made for its coordinate, and swage adds the Jacobian of that transformation. swage also
#' finds out by itself which second derivatives are 0, so there can be very many effects.
#'
#' @param f A function, called as `f(par, ...)`, that gives the negative log-likelihood. It may
#'   instead give a list of that number and then named *derived quantities*, such as predictions,
#'   for which [estimates()] gives standard errors.
#' @param par The starting values: a numeric vector, or a named list of vectors, matrices and
#'   arrays. `f` gets the parameters in the same form, with the same names.
#' @param ... Data: any R objects, which reach `f` unchanged.
#' @param random The names of the parameters that are random effects. For only some elements of one,
#'   give a named list of logical vectors or arrays that are `TRUE` for those. An element that is
#'   also `fixed` is fixed.
#' @param fixed The parameters to hold at their starting values, in the same form as `random`.
#' @param constraints A list of constraints that is named by parameter, or one for all parameters.
#' @return A list of class `swage_objective`, which can be saved or sent to workers.
#'
#' * `par`: the coordinates of the start, ordered and named as by [unlist()].
#' * `fn(par)`, `gr(par)` and `he(par)`: the value, gradient and Hessian at such coordinates, as a
#'   plain number, vector and matrix. If they have the names of `par`, they may be in any order.
#' * `relist(par)`: the parameters at such coordinates, in the form of the starting values.
#' * `report(g, par)`: for the coordinates `par` of the minimum, a data frame with the `estimate`
#'   and the `std_error` of each element of `g(parameters)`, by the delta method. `g` is traced as
#'   `f` is. Without `g`, it reports the parameters that are neither fixed nor random. It warns if
#'   the Hessian is not positive definite, and the standard errors are then `NaN`. It also warns if
#'   the minimum seems over a tenth of a standard error away from `par`.
#' @seealso `vignette("models", "swage")`, `vignette("random-effects", "swage")`
#' @examples
#' loss <- function(p, y) -sum(dnorm(y, p$mean, p$sd, log = TRUE))
#' objective <- as_objective(loss, list(mean = 30, sd = 10), y = precip,
#'                           constraints = list(sd = c(0, Inf)))
#' objective
#' fit <- nlminb(objective$par, objective$fn, objective$gr, objective$he)
#' objective$relist(fit$par)
#' objective$report(par = fit$par)
#' objective$report(function(p) list(variation = p$sd / p$mean), fit$par)
#'
#' # A random effect for each spray
#' joint <- function(p, d) {
#'   -sum(dpois(d$count, exp(p$u[d$spray]), log = TRUE), dnorm(p$u, p$mean, p$sd, log = TRUE))
#' }
#' mixed <- as_objective(joint, list(mean = 0, sd = 1, u = numeric(6)), d = InsectSprays,
#'                       random = "u", constraints = list(sd = c(0, Inf)))
#' estimates(fit_model(mixed), "random")
#' @export
as_objective <- function(f, par, ..., random = NULL, fixed = NULL, constraints = NULL) {
  written <- match.call(function(...) NULL, sys.call(), envir = parent.frame())
  if (missing(f) || missing(par)) refuse("as_objective", "needs a function `f`, and `par`")
  given <- as_meant(names_or_blank(written)[-1L], f, par, list(...))
  check_function("as_objective", given$f, "f")
  taken <- intersect(formal_names(given$f), objective_options)
  if (length(taken)) {
    refuse("as_objective", "`f` has an argument ", ticks(taken), ", and so has as_objective(). ",
           "Give that of `f` another name")
  }

  model <- new_model(starting_values(given$par), fixed, constraints, random)
  notes <- unlist(watch_variables(given$f, given$data), recursive = FALSE)
  model$snapshot <- take_snapshot(given[c("f", "data")], notes)
  model$nobs <- count_observations(given$data, notes)
  local_checks("none")
  handle <- model$handles$none <- trace_model("as_objective", model, given$f, given$data)
  describe_model(model, handle)
  check_objective(model, given$f, given$data)
  start <- model_start("as_objective", handle)
  if (has_effects(model)) {
    model$marginal <- quietly(model_evaluate("as_objective", handle, start, "fn"))
  }
  new_objective(model, stats::setNames(start, model$labels))
}

objective_options <- c("random", "fixed", "constraints")

# R takes data called `p` for `par`, and data called `f` for the function, and what was meant for
# those then ends up in `...`. `written` has the names in the call.
as_meant <- function(written, f, par, dots) {
  written <- written[!written %in% objective_options]
  places <- function(is_f, is_par) {
    named <- c(which(is_f)[1L], which(is_par)[1L])
    replace(named, is.na(named), which(written == "")[seq_len(sum(is.na(named)))])
  }
  is_f <- written == "f"
  is_par <- if ("par" %in% written) written == "par" else written %in% c("p", "pa")
  by_r <- places(is_f, is_par)
  args <- vector("list", length(written))
  args[c(by_r, seq_along(args)[-by_r])] <- c(list(f, par), dots)

  unnamed <- args[written == ""]
  if (length(unnamed) && is.function(unnamed[[1L]])) is_f[] <- FALSE
  if (length(unnamed) > !any(is_f)) is_par <- written == "par"
  meant <- places(is_f, is_par)
  if (anyNA(meant)) refuse("as_objective", "needs a function `f`, and `par`")
  if (any(nzchar(written[-meant]))) names(args) <- written
  list(f = args[[meant[[1L]]]], par = args[[meant[[2L]]]], data = args[-meant])
}

# The rows of the data, if all of it agrees on them and is complete; else NULL. A variable that `f`
# reads from outside can only cast doubt.
count_observations <- function(data, notes) {
  rows <- function(x) {
    if (is_plain_list(x)) {
      unlist(lapply(x, rows))
    } else if ((is.atomic(x) || is.data.frame(x)) && NROW(x) > 1L) {
      if (!is_array(x) && anyNA(x)) NA else NROW(x)
    }
  }
  counts <- unique(rows(data))
  agree <- length(counts) == 1L && !is.na(counts) && all(rows(lapply(notes, `[[`, 4L)) %in% counts)
  if (agree) counts
}

new_objective <- function(model, par) {
  of_par <- as.function(alist(par = , NULL), baseenv())
  of_g <- as.function(alist(g = NULL, par = , NULL), baseenv())
  evaluator <- \(name) new_wrapper(of_par, "C_run_objective", model = model, name = name)
  structure(class = "swage_objective", list(
    par = par, fn = evaluator("fn"), gr = evaluator("gr"), he = evaluator("he"),
    relist = new_wrapper(of_par, "relist_objective", model = model),
    report = new_wrapper(of_g, "report_objective", model = model)
  ))
}

model_of <- function(caller, objective) {
  if (!inherits(objective, "swage_objective")) {
    refuse(caller, "`objective` must come from as_objective()")
  }
  state <- wrapper_state(objective$relist)
  check_version(state)
  state$model
}

#' @export
print.swage_objective <- function(x, ...) {
  model <- model_of("print", x)
  elements <- model$elements
  cat("<objective> with the value", format(model$marginal %||% model$value), "at the start\n")
  groups <- list(
    "Parameters:" = model$terms[is_estimated(elements)], "Random:" = model$terms[elements$random],
    "Fixed:" = model$terms[elements$fixed],
    "Constrained:" = model$terms[is_constrained(elements) & !elements$fixed],
    "Derived:" = model$derived
  )
  for (name in names(groups)[lengths(groups) > 0L]) {
    cat(formatC(name, width = -13L), some_of(groups[[name]], quote = ""), "\n", sep = "")
  }
  invisible(x)
}

# The first few names, and how many more there are.
some_of <- function(names, quote = "`", most = 8L) {
  shown <- toString(paste0(quote, utils::head(names, most), quote))
  if (length(names) > most) paste(shown, "and", length(names) - most, "more") else shown
}

# The functions of an objective

# `par` of a call, as a flat vector of doubles in the order of the coordinates.
flat_point <- function(caller, par, labels) {
  if (!is.numeric(par) || length(par) != length(labels)) {
    refuse(
      caller, "`par` must be a flat numeric vector of length ", length(labels), ", not ",
      if (is.numeric(par)) length(par) else class(par)[[1L]]
    )
  }
  places <- match(names(par), labels)
  if (all(places == seq_along(places), na.rm = TRUE)) {
    return(as.double(par))
  }
  if (anyNA(places) || anyDuplicated(places)) {
    refuse(caller, "`par` has names in another order, but lacks ",
           ticks(setdiff(labels, names(par))))
  }
  as.double(par)[order(places)]
}

# C calls this unless it has the result at once.
evaluate_objective <- function(state, frame) {
  par <- supplied_arguments(state, frame)$par
  point <- flat_point(state$name, par, state$model$labels)
  model_evaluate(state$name, model_handle(state$name, state$model), point, state$name)
}

relist_objective <- function(state, frame) {
  par <- supplied_arguments(state, frame)$par
  point <- flat_point("relist", par, state$model$labels)
  parameters_at("relist", state$model, point)
}

report_objective <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  model <- state$model
  if (!is.null(args$g) && !is.function(args$g)) {
    refuse("report", "`g` must be a function; for the parameters alone, call report(par = )")
  }
  point <- flat_point("report", args$par, model$labels)
  found <- if (is.null(args$g)) {
    estimate_parameters("report", model, point)
  } else {
    estimate_function("report", model, point, args$g)
  }
  if (is.na(found$distance)) {
    warning("report: the Hessian is not positive definite; is `par` a minimum?", call. = FALSE)
  } else if (found$distance > 0.1) {
    warning("report: `par` is not a minimum, which seems ", signif(found$distance, 2),
            " standard errors away", call. = FALSE)
  }
  data.frame(estimate = found$estimate, std_error = found$std_error, row.names = found$terms)
}
