#' Confidence intervals and profiles
#'
#' `confint()` gives intervals that stay within the constraints. A Wald interval comes from the
#' standard error. For a positive parameter it is made for the logarithm and transformed back, and
#' likewise for other bounds.
#'
#' A profile interval holds the values that a likelihood ratio test would not reject. It takes about
#' twenty fits for each term, but is the more accurate, and is also valid for an estimate on a
#' bound. If the likelihood never falls far enough, the interval reaches the bound.
#'
#' `profile()` gives the likelihood at a series of values of each term, maximised over the others.
#' `plot()` draws it, with the limit of the interval dashed and Wald's approximation dotted.
#'
#' @param object,fitted The result of [fit_model()].
#' @param parm The names of parameters or derived quantities, or positions in [coef()]. By default,
#'   all the parameters but random effects. Those, and what is derived from them, have only Wald's
#'   intervals.
#' @param level The confidence level. A profile reaches somewhat beyond its interval.
#' @param method `"wald"` or `"profile"`.
#' @param x The result of `profile()`.
#' @param ... For `plot()`, graphical parameters.
#' @return `confint()` gives a matrix with a row for each term. `profile()` gives a data frame of
#'   `term`, `value` and `z`, the signed root of twice the loss in log-likelihood.
#' @examples
#' loss <- function(p, y) -sum(dnorm(y, p$mean, p$sd, log = TRUE))
#' fit <- fit_model(as_objective(loss, list(mean = 0, sd = 1), y = sleep$extra[1:10],
#'                               constraints = list(sd = c(0, Inf))))
#' confint(fit)
#' confint(fit, method = "profile")
#' plot(profile(fit))
#' @exportS3Method stats::profile
profile.swage_fit <- function(fitted, parm = NULL, level = 0.95, ...) {
  reach <- normal_limit("profile", level) + 0.75
  terms <- select_terms("profile", fitted, parm)
  terms <- terms[!terms$is_constant, ]
  progress <- local_progress("profile")
  rows <- lapply(seq_len(nrow(terms)), function(i) {
    profiler <- new_profiler("profile", fitted, terms[i, ], progress)
    points <- c(rev(walk_profile(profiler, -1, reach)$points),
                walk_profile(profiler, 1, reach)$points[-1L])
    warn_if_better(profiler)
    links <- vapply(points, `[[`, 0, "link")
    data.frame(term = terms$term[[i]], value = from_link(links, terms[i, ]),
               z = vapply(points, `[[`, 0, "z") * sign(links - profiler$origin$link))
  })
  if (!length(rows)) refuse("profile", "there is no term that can vary")
  structure(do.call(rbind, rows), terms = terms, level = level,
            class = c("swage_profile", "data.frame"))
}

#' @rdname profile.swage_fit
#' @exportS3Method stats::confint
confint.swage_fit <- function(object, parm = NULL, level = 0.95, method = "wald", ...) {
  if (!is_string(method) || !tolower(method) %in% c("wald", "profile")) {
    refuse("confint", "`method` must be \"wald\" or \"profile\"")
  }
  limit <- normal_limit("confint", level)
  terms <- select_terms("confint", object, parm)
  progress <- local_progress("confint")
  ends <- vapply(seq_len(nrow(terms)), FUN.VALUE = double(2L), function(i) {
    term <- as.list(terms[i, ])
    if (term$is_constant) {
      return(rep(term$estimate, 2L))
    }
    if (tolower(method) == "wald") {
      return(from_link(to_link(term$estimate, term) + c(-1, 1) * limit * link_error(term), term))
    }
    profiler <- new_profiler("confint", object, term, progress)
    links <- c(profile_end(profiler, -1, limit), profile_end(profiler, 1, limit))
    warn_if_better(profiler)
    from_link(links, term)
  })
  percent <- format(50 * (1 + c(-level, level)), trim = TRUE, scientific = FALSE, digits = 3L)
  `dimnames<-`(t(ends), list(terms$term, paste(percent, "%")))
}

normal_limit <- function(caller, level) {
  if (!is.numeric(level) || length(level) != 1L || !isTRUE(level > 0 && level < 1)) {
    refuse(caller, "`level` must be one number between 0 and 1")
  }
  stats::qnorm((1 + level) / 2)
}

# The rows of estimates() for `parm`. Each has its range, its `position` among the quantities of
# sw_model_linearize(), and its `coordinate` if that alone determines it, else 0.
select_terms <- function(caller, fit, parm) {
  model <- model_of_fit(caller, fit)
  elements <- lapply(model$elements, `[`, is_estimated(model$elements))
  terms <- data.frame(
    estimates(fit), which = rep("estimated", length(fit$coefficients)),
    position = seq_along(fit$coefficients), coordinate = elements$coordinate * !elements$joint,
    lower = elements$lower, upper = elements$upper
  )
  if (is.character(parm) && any(parm %in% model$derived)) {
    terms <- rbind(terms, data.frame(
      estimates(fit, "derived"), which = "derived", position = seq_along(model$derived),
      coordinate = 0, lower = -Inf, upper = Inf
    ))
  }
  random <- model$elements$random
  if (is.character(parm) && any(parm %in% model$terms[random])) {
    terms <- rbind(terms, data.frame(
      estimates(fit, "random"), which = "random", position = seq_len(sum(random)), coordinate = 0,
      lower = model$elements$lower[random], upper = model$elements$upper[random]
    ))
  }
  rows <- if (is.character(parm)) match(parm, terms$term) else seq_len(nrow(terms))[parm %||% TRUE]
  if (anyNA(rows) && !is.null(parm)) {
    refuse(caller, "`parm` must be among ", some_of(c(names(fit$coefficients), model$derived)))
  }
  terms$is_constant <- terms$std_error %in% 0
  terms[rows[!is.na(rows)], ]
}

# The link: an increasing map from the range of a term onto all real numbers. For a parameter with
# bounds it gives the coordinate.

to_link <- function(x, term) {
  below <- if (is.finite(term$lower)) log(x - term$lower)
  above <- if (is.finite(term$upper)) log(term$upper - x)
  if (is.null(below) && is.null(above)) x else (below %||% 0) - (above %||% 0)
}

link_slope <- function(x, term) {
  is_bounded <- is.finite(term$lower) || is.finite(term$upper)
  if (is_bounded) 1 / (x - term$lower) + 1 / (term$upper - x) else 1
}

link_error <- function(term) {
  term$std_error * link_slope(term$estimate, term)
}

from_link <- function(link, term) {
  if (is.finite(term$lower) && is.finite(term$upper)) {
    gap <- (term$upper - term$lower) * stats::plogis(-abs(link))
    ifelse(link < 0, term$lower + gap, term$upper - gap)
  } else if (is.finite(term$lower)) {
    term$lower + exp(link)
  } else if (is.finite(term$upper)) {
    term$upper - exp(-link)
  } else {
    link
  }
}

# Profiles
#
# An element of a simplex, or a derived quantity, is no coordinate that could be held fixed. So the
# link g of a term is pulled towards a goal by a spring, in the minimum of f + k (g - goal)^2 / 2.
# Wherever g comes to rest, no point with the same g has a lower f. So that is an exact point of the
# profile, and the spring need not be stiff.

# A function of the coordinates that gives the link and its gradient.
link_of_point <- function(caller, model, term) {
  if (term$coordinate > 0) {
    slope <- seq_along(model$labels) == term$coordinate
    return(\(point) list(value = point[slope], slope = slope))
  }
  handle <- model_handle(caller, model)
  function(point) {
    linear <- model_linearize(caller, handle, point, term$which)
    x <- min(max(linear$value[[term$position]], term$lower), term$upper)
    list(value = to_link(x, term), slope = link_slope(x, term) * linear$jacobian[term$position, ])
  }
}

# Whether a term would vary even if all coordinates were known.
is_random <- function(caller, model, fit, term) {
  if (term$which != "derived" || !has_effects(model)) {
    return(term$which == "random")
  }
  known <- diag(1e300, length(fit$par))
  estimate_derived(caller, model, unname(fit$par), known)$std_error[[term$position]] > 1e-100
}

new_profiler <- function(caller, fit, term, progress) {
  model <- model_of_fit(caller, fit)
  if (isTRUE(is_random(caller, model, fit, term))) {
    refuse(caller, ticks(term$term), " depends on random effects, so it has no profile. Use ",
           "confint(method = \"wald\")")
  }
  handle <- model_handle(caller, model)
  link_at <- link_of_point(caller, model, term)
  start <- model_start(caller, handle)
  error <- link_error(term)
  is_bounded <- is.finite(term$lower) || is.finite(term$upper)
  profiler <- list2env(list(
    caller = caller, term = term$term, gain = 0, is_bounded = is_bounded,
    step = min(if (is.finite(error)) error / 2 else 0.5, if (is_bounded) 1),
    origin = list(point = unname(fit$par), link = link_at(unname(fit$par))$value, z = 0)
  ))
  # The point of the profile for a goal that lies about `step` from the point `from`.
  profiler$pull <- function(from, goal, step) {
    stiffness <- 10 / step^2
    evaluate <- function(point) {
      progress(ticks(term$term))
      link <- link_at(point)
      model_evaluate(caller, handle, point, "both") +
        stiffness * (link$value - goal) * c((link$value - goal) / 2, link$slope)
    }
    spring <- \(point) stiffness * tcrossprod(link_at(point)$slope)
    hessian <- \(point) model_evaluate(caller, handle, point, "he") + spring(point)
    target <- new_target(evaluate, hessian, fit$limits$lower, fit$limits$upper, has_effects(model))
    if (!is.finite(target$value(from$point))) {
      return(from)
    }
    rough <- if (target$is_differenced) fit$hessian + spring(from$point) else
      target$hessian(from$point)
    scale <- pmax(curvature_scales(rough), fit$held)
    here <- minimise(target, from$point, c(fit$limits, list(scale = scale)), home = start)
    link <- link_at(here$point)$value
    rise <- here$value - stiffness * (link - goal)^2 / 2 - fit$value
    profiler$gain <- max(profiler$gain, -rise)
    list(point = here$point, link = link, z = sqrt(2 * max(rise, 0)), goal = goal, step = step)
  }
  profiler
}

warn_if_better <- function(profiler) {
  if (profiler$gain > 1e-3) {
    warning(profiler$caller, ": the profile of ", ticks(profiler$term), " has a log-likelihood ",
            "that is higher by ", signif(profiler$gain, 2), ", so the fit is not the maximum",
            call. = FALSE)
  }
}

# The `points` on one `side` of the estimate, about half a unit of z apart, until z passes `reach`.
# If it does not, the profile `is_blocked` by a forbidden region or else stays low for ever.
walk_profile <- function(profiler, side, reach) {
  points <- list(profiler$origin)
  step <- profiler$step
  far <- if (profiler$is_bounded) 25 else 1e6 * step
  for (round in 1:80) {
    from <- points[[length(points)]]
    to <- profiler$pull(from, from$link + side * step, step)
    climb <- to$z - from$z
    if (climb > 1.5 && round < 70L) {
      step <- step / 3
      next
    }
    is_blocked <- !isTRUE(abs(to$link - from$link) > 1e-3 * step)
    if (is_blocked) break
    points <- c(points, list(to))
    is_level <- climb < 1e-4 && side * to$link > far
    if (to$z > reach || is_level) break
    # Inwards from a bound, a long step could pass over all that matters.
    is_inward <- profiler$is_bounded && side * to$link < 0
    step <- min(step * min(0.5 / max(climb, 0), 2), if (is_inward) max(2, abs(to$link) / 2))
  }
  list(points = points, is_blocked = is_blocked)
}

# The link at which z reaches `limit`.
profile_end <- function(profiler, side, limit) {
  walk <- walk_profile(profiler, side, limit)
  count <- length(walk$points)
  outer <- walk$points[[count]]
  if (outer$z <= limit) {
    return(if (walk$is_blocked) outer$link else side * Inf)
  }
  inner <- nearest <- walk$points[[count - 1L]]
  excess <- function(share) {
    nearest <<- profiler$pull(nearest, inner$link + share * (outer$goal - inner$link), outer$step)
    nearest$z - limit
  }
  # uniroot() ends with a call at its root.
  stats::uniroot(excess, 0:1, f.upper = outer$z - limit, tol = 1e-7)
  nearest$link
}

#' @rdname profile.swage_fit
#' @export
plot.swage_profile <- function(x, level = attr(x, "level"), ...) {
  limit <- normal_limit("plot", level)
  terms <- attr(x, "terms")
  terms <- terms[terms$term %in% x$term, ]
  if (nrow(terms) > 1L) {
    panels <- min(nrow(terms), 9L)
    size <- graphics::par("din")
    rows <- min(max(round(sqrt(panels * size[[2L]] / size[[1L]])), 1L), panels)
    former <- graphics::par(mfrow = c(rows, ceiling(panels / rows)), mar = c(4.1, 4.1, 1.1, 1.1))
    on.exit(graphics::par(former))
  }
  if (nrow(terms) > 9L && grDevices::dev.interactive(orNone = TRUE)) {
    asked <- grDevices::devAskNewPage(TRUE)
    on.exit(grDevices::devAskNewPage(asked), add = TRUE)
  }
  for (i in seq_len(nrow(terms))) {
    draw_profile(x[x$term == terms$term[[i]], ], terms[i, ], limit, ...)
  }
  invisible(x)
}

# z is nearly linear in the link, so the curve is drawn through that.
draw_profile <- function(points, term, limit, ...) {
  links <- to_link(points$value, term)
  known <- is.finite(links) & !duplicated(links)
  curve <- list(x = links[known], y = points$z[known])
  if (sum(known) > 2L) {
    grid <- stats::approx(curve$x, n = 20L * sum(known))$y
    curve <- list(x = grid, y = stats::splinefun(curve, method = "monoH.FC")(grid))
  }
  values <- from_link(curve$x, term)
  defaults <- list(x = values, y = -curve$y^2 / 2, type = "l", lwd = 2, las = 1, xlab = term$term,
                   ylab = "Relative log-likelihood", ylim = c(-(limit + 0.75)^2 / 2, 0))
  invoke(graphics::plot, utils::modifyList(defaults, list(...)))
  wald <- (curve$x - to_link(term$estimate, term)) / link_error(term)
  graphics::lines(values, -wald^2 / 2, lty = "dotted")
  graphics::abline(h = -limit^2 / 2, lty = "dashed", col = "grey40")
}
