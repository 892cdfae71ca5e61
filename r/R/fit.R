#' Fit a model by maximum likelihood
#'
#' `fit_model()` finds the parameters that minimise an objective, and their standard errors.
#'
#' It runs [nlminb()], and refines the result with Newton's method. If `nlminb()` stops short, it is
#' started again with the Hessian and a scale for each parameter, unless it has reached a limit that
#' you set in `control`. The search backs away from a point where the function is not finite, or
#' raises an error. The minimum is a local one. An interactive session shows progress after two
#' seconds.
#'
#' The standard errors come from the exact Hessian, or with random effects from differences of the
#' exact gradient.
#'
#' @section Warnings:
#' Each names the parameters at fault.
#'
#' * *The gradient is not near 0.* The search stopped short, by what seems over 0.01 standard
#'   errors. Try other starting values.
#' * *The Hessian is not positive definite.* The data cannot tell these parameters apart, or this is
#'   no minimum. All standard errors are `NaN`. Try holding one of them `fixed`.
#' * *An estimate lies on a bound, or runs off to infinity,* as when the variance of random effects
#'   is estimated as 0. Its standard error is `NaN`, and the others are computed as if it were
#'   known. A [profile interval][profile.swage_fit] is still valid.
#'
#' @section The number of observations:
#' [nobs()] and [BIC()] need it. swage counts the rows of the data that you gave to
#' [as_objective()], if all of it has the same number and no `NA`. Otherwise they give an error. To
#' set the number yourself, let your function give it as a derived quantity:
#' `list(loss, nobs = sum(!is.na(y)))`.
#'
#' @param objective The result of [as_objective()]. The search starts at its `par`.
#' @param ... Arguments of [nlminb()], such as `control`. Its `start`, `lower` and `upper` apply to
#'   the transformed parameters, the [coordinates][as_objective].
#' @return A list of class `swage_fit`, for [estimates()], [confint()][profile.swage_fit] and the
#'   usual methods. It has the `objective`, the coordinates `par` of the minimum, and the `value`,
#'   `gradient` and `hessian` there. `converged` is `TRUE` if the gradient is near 0 and the Hessian
#'   positive definite.
#' @seealso `vignette("models", "swage")`
#' @examples
#' loss <- function(p, y) {
#'   list(-sum(dgamma(y, p[["shape"]], p[["rate"]], log = TRUE)), mean = p[["shape"]] / p[["rate"]])
#' }
#' positive <- list(shape = c(0, Inf), rate = c(0, Inf))
#' fit <- fit_model(as_objective(loss, c(shape = 1, rate = 1), y = rivers, constraints = positive))
#' summary(fit)
#' confint(fit)
#' @export
fit_model <- function(objective, ...) {
  caller <- "fit_model"
  model <- model_of(caller, objective)
  arguments <- nlminb_arguments(list(...), model$labels)
  start <- flat_point(caller, arguments$start %||% objective$par, model$labels)
  arguments$start <- NULL
  progress <- local_progress(caller)
  count <- 0L
  target <- model_target(caller, model, arguments, function() {
    count <<- count + 1L
    progress(paste(count, "evaluations, value", format(target$best$value, digits = 10)))
  })
  start <- usable_start(model, target, start)
  here <- if (length(start)) minimise(target, start, arguments) else examine(target, start)
  bounds <- find_bounds(model, target, here)
  if (target$is_differenced) here$hessian <- confirmed_hessian(target, here, bounds$held)
  here[c("step", "distance", "share", "weak", "bend")] <-
    newton_step(here$gradient, here$hessian, bounds$held)

  fit <- structure(class = "swage_fit", list(
    objective = objective, par = stats::setNames(here$point, model$labels), value = here$value,
    gradient = here$gradient, hessian = here$hessian, held = bounds$held,
    converged = is_settled(here) && !any(here$weak), message = here$result$message,
    problems = problems(model, target, here, bounds), evaluations = count,
    limits = arguments[c("lower", "upper")]
  ))
  found <- estimate_parameters(caller, model, here$point, information(fit), covariance = TRUE)
  on_bound <- found$terms %in% c(bounds$finite, bounds$infinite, bounds$idle)
  on_bound <- on_bound | follows_held(model, here$point, bounds$held)
  found$covariance[on_bound, ] <- found$covariance[, on_bound] <- NaN
  fit$coefficients <- stats::setNames(found$estimate, found$terms)
  fit$vcov <- `dimnames<-`(found$covariance, list(found$terms, found$terms))
  for (problem in fit$problems) warning(caller, ": ", problem, call. = FALSE)
  fit
}

nlminb_arguments <- function(arguments, labels) {
  known <- c("start", "gradient", "hessian", "scale", "control", "lower", "upper")
  if (!is_uniquely_named(arguments) || !all(names(arguments) %in% known)) {
    refuse("fit_model", "`...` takes these arguments of nlminb(), by name: ", ticks(known),
           ". Data goes to as_objective()")
  }
  for (side in c("lower", "upper")) {
    limit <- arguments[[side]] %||% if (side == "lower") -Inf else Inf
    if (!is.numeric(limit) || anyNA(limit) || !length(limit) %in% c(1L, length(labels))) {
      refuse("fit_model", "`", side, "` must be one number, or one for each coordinate")
    }
    if (length(limit) > 1L) limit <- flat_point("fit_model", limit, labels)
    arguments[[side]] <- rep_len(as.double(limit), length(labels))
  }
  arguments
}

model_target <- function(caller, model, limits, on_evaluation) {
  handle <- model_handle(caller, model)
  evaluate <- function(point) {
    on_evaluation()
    model_evaluate(caller, handle, point, "both")
  }
  new_target(evaluate, \(point) model_evaluate(caller, handle, point, "he"), limits$lower,
             limits$upper, is_differenced = has_effects(model))
}

# A slope may be infinite just at the start, as that of sqrt(x^2 + y^2) is at 0.
usable_start <- function(model, target, start) {
  for (point in list(start, nearby(start))) {
    point <- pmin(pmax(point, target$lower), target$upper)
    if (is.finite(target$value(point))) {
      return(point)
    }
  }
  if (!is.null(target$error)) stop(target$error)
  if (has_effects(model)) {
    refuse("fit_model", "at the start, no mode of the random effects was found. Does `f` have a ",
           "density for each of them? If so, try other starting values")
  }
  steep <- model$labels[!is.finite(target$at(point)$gradient)]
  refuse("fit_model", "at the start, ",
         if (length(steep)) paste("the slope in", some_of(steep)) else "`f`", " is not finite")
}

# The Hessian with the coordinates on a bound taken as known.
information <- function(fit) {
  hessian <- fit$hessian
  hessian[fit$held, ] <- hessian[, fit$held] <- 0
  diag(hessian)[fit$held] <- 1e300
  hessian
}

# Estimates on a bound

# The coordinates to be `held`, and the terms that are on a `finite` bound, are `infinite`, or are
# `idle` because of those.
find_bounds <- function(model, target, here) {
  elements <- lapply(model$elements, `[`, model$elements$coordinate > 0)
  constrained <- is_constrained(elements)
  limited <- at_limits(target, here)
  # So far out the curvature may have underflowed, or be all rounding error.
  curvature <- abs(diag(here$hessian))
  lost <- constrained & abs(here$point) > 25 & (!is.finite(curvature) | curvature < 1e-6)
  # Or the parameter may have no digits left to come any nearer.
  values <- model_values("fit_model", model_handle("fit_model", model), here$point, "estimated")
  values <- values[model$elements$coordinate[is_estimated(model$elements)] > 0]
  end <- ifelse(here$point < 0, elements$lower, elements$upper)
  lost <- lost | is.finite(end) & abs(values - end) <= 1e-13 * abs(end)
  lost <- lost | target$level$plateau
  vanished <- vanished_shares(model, here$point)
  held <- limited | lost | seq_along(lost) %in% vanished
  idle <- target$level$idle & !held
  running <- lost | are_running_off(target, here, held | idle, constrained)

  is_finite <- is.finite(end) | elements$joint & here$point < 0
  list(
    held = unname(held | running | idle), idle = model$labels[idle],
    infinite = model$labels[running & !is_finite],
    finite = c(model$labels[limited | running & is_finite], names(vanished))
  )
}

# A bound lies at an infinite coordinate u, and near it the function is like exp(-|u|). So Newton's
# step stays long although it gains next to nothing, and a few steps on, the curvature is gone.
are_running_off <- function(target, here, held, constrained) {
  newton <- newton_step(here$gradient, here$hessian, held)
  outward <- newton$step * sign(here$point)
  running <- outward > ifelse(constrained, 0.01, 0.005 * abs(here$point))
  if (!isTRUE(newton$distance <= settled_within && any(running))) {
    return(FALSE)
  }
  step <- newton$step[running]
  curvature <- \(hessian) abs(sum(step * hessian[running, running] %*% step))
  further <- target$hessian(here$point + 4 * newton$step * running)
  running & !isTRUE(curvature(further) > 0.2 * curvature(here$hessian))
}

# The last element of a simplex has no coordinate, and vanishes when all the others' grow together.
# For each that has, this gives one of those coordinates, under the element's name.
vanished_shares <- function(model, point) {
  elements <- lapply(model$elements, `[`, is_estimated(model$elements))
  last <- which(elements$joint & elements$coordinate == 0 & elements$lower == 0)
  if (!length(last)) {
    return(integer())
  }
  linear <- model_linearize("fit_model", model_handle("fit_model", model), point, "estimated")
  last <- last[linear$value[last] < 1e-6]
  stats::setNames(vapply(last, \(i) which.max(abs(linear$jacobian[i, ])), 0L),
                  model$terms[is_estimated(model$elements)][last])
}

# Whether each estimate has no coordinate of its own, and moves only with those that are `held`, as
# does the other half of a correlation on its bound.
follows_held <- function(model, point, held) {
  is_implied <- model$elements$coordinate[is_estimated(model$elements)] == 0
  if (!any(held) || !any(is_implied)) {
    return(FALSE)
  }
  # On the bound itself the slopes have vanished.
  inside <- replace(point, held, 0.5)
  linear <- model_linearize("fit_model", model_handle("fit_model", model), inside, "estimated")
  moves_with <- \(some) rowSums(linear$jacobian[, some, drop = FALSE] != 0, na.rm = TRUE) > 0
  is_implied & moves_with(held) & !moves_with(!held)
}

# The warnings

problems <- function(model, target, here, bounds) {
  known <- paste0(
    if (length(bounds$idle)) paste(", where the data says nothing of", some_of(bounds$idle)),
    ". The other standard errors take it as known"
  )
  is_flat <- length(here$point) && isTRUE(all(here$gradient == 0, here$hessian == 0))
  c(
    if (!is_settled(here)) gradient_problem(model, target, here, bounds$held),
    if (any(here$weak)) {
      paste0(
        "the Hessian is not positive definite in ", some_of(model$labels[here$weak]),
        ", so there are no standard errors. ",
        if (is_flat) "`f` is constant here: start elsewhere" else
          "Either the data does not determine them, or this is no minimum"
      )
    },
    if (length(bounds$finite)) {
      paste0("the estimate lies on a bound for ", some_of(bounds$finite), known)
    },
    if (length(bounds$infinite)) {
      paste0("the estimate runs off to an infinite bound for ", some_of(bounds$infinite), known)
    }
  )
}

gradient_problem <- function(model, target, here, held) {
  slopes <- abs(here$gradient) / curvature_scales(here$hessian) * !held
  steep <- order(-slopes)[seq_len(sum(slopes >= max(slopes) / 10))]
  paste0(
    "the gradient is not near 0 in ", some_of(model$labels[steep]), ", and nlminb() says \"",
    here$result$message, "\". Try other starting values, or `constraints` where `f` has a jump",
    if (!is.null(target$error)) paste0(". `f` failed at some points: ", target$error$message)
  )
}
