#' Turn a likelihood into an objective
#'
#' `as_objective()` traces a function of parameters and data, and gives it exact derivatives. Pass
#' the result to [fit_model()], or its parts to any optimiser.
#'
#' `f` is [plain R][traceable], and is traced once, in this call. The objective keeps what `f` read
#' from outside, so later changes have no effect, also after [saveRDS()].
#'
#' This call also runs `f` as R would, at the start and at a point near it, and shows none of its
#' output. Another value than that of the traced program is an error, and so is a start at which `f`
#' is not finite. A parameter that `f` never uses is a warning. A function whose `nv_` calls work
#' only in a trace is not compared.
#'
#' @section Random effects:
#' With `random`, `f` gives the negative log of the joint density of the data and the effects. `fn`
#' is then the negative log of Laplace's approximation to its integral over the effects, and `gr`
#' the exact gradient of that. `he` takes differences of `gr`. The effects have no coordinates, and
#' `relist()` gives their mode. Where no mode is found the results are `NaN`, and later calls are
#' not affected.
#'
#' The Hessian in the effects is sparse, and its pattern is found from `f`. An effect with bounds is
#' integrated on the scale of its coordinate, with the Jacobian. It can have no other constraint,
#' and `f` must use it.
#'
#' @section Constraints:
#' `par`, `f` and all estimates are on the natural scale. An optimiser works on *coordinates*, which
#' may be any real numbers:
#'
#' | Constraint | For | Coordinates |
#' |---|---|---|
#' | `c(lower, upper)` | Anything | `log(x - lower)`, `-log(upper - x)`, or their sum |
#' | `list(lower, upper)` | The same, with a bound for each element | The same |
#' | `"increasing"` | A vector | The first element, then the logs of the steps |
#' | `"simplex"` | A vector, or each row of a matrix | `log(x / last)` for all but the last |
#' | `"correlation"` | A square matrix | `atanh()` of the partial correlations below the diagonal |
#'
#' A bound may be infinite. Starting values must lie strictly within their constraints, though a
#' fixed one may be on a bound. Under the last three, fix all of a parameter or none of it.
#'
#' @param f A function, called as `f(par, ...)`, that gives the negative log density. It may give a
#'   named list instead, of that number and then derived quantities.
#' @param par The starting values: a numeric vector, or a named list of vectors, matrices and
#'   arrays. `f` sees that structure, with its names.
#' @param ... Data: any R objects, which reach `f` as they are.
#' @param random The names in `par` to integrate out, or a named list of logical masks. An element
#'   that is also `fixed` is fixed.
#' @param fixed The names in `par` to hold at their starting values, or a named list of logical
#'   masks.
#' @param constraints A list of constraints by the names in `par`, or one for all of it.
#' @return A list of class `swage_objective`, which can be sent to workers.
#'
#' * `par`: the coordinates of the start, ordered and named as by [unlist()].
#' * `fn(par)`, `gr(par)` and `he(par)`: the value, gradient and Hessian at such a vector, as a
#'   plain number, vector and matrix. One that has the names of `par` is matched by name.
#' * `relist(par)`: the parameters there, on the natural scale and in the structure of the start.
#' * `report(g, par)`: at the minimum `par`, a data frame with the `estimate` and the `std_error` of
#'   each element of `g(parameters)`, by the delta method. `g` is traced as `f` is; if left out, the
#'   parameters that are neither fixed nor random. Where the Hessian is not positive definite the
#'   standard errors are `NaN`, with a warning. There is also a warning if the minimum seems more
#'   than a tenth of a standard error away.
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
