# Finding a minimum: nlminb(), then Newton's steps, and if that is not enough, other ways on.
#
# All decisions rest on Newton's decrement, the *distance* to the minimum of the local quadratic.
# For a negative log-likelihood it is in standard errors, so it means the same however the
# parameters are scaled, which neither the size of the gradient nor nlminb()'s message does.

# A point within this distance counts as a minimum.
settled_within <- 0.01
# As in sw_model_estimates(): a smaller share of a coordinate's curvature is rounding error.
least_share <- 1e-12

# A function to minimise, which remembers its last evaluations and its best point. `evaluate` gives
# the value and then the gradient. A point where either is not finite, or where the program raises
# an error, has the value Inf, from which every optimiser backs off. A Hessian that
# `is_differenced` costs two evaluations for each coordinate, so it is asked for sparingly.
new_target <- function(evaluate, hessian, lower = -Inf, upper = Inf, is_differenced = FALSE) {
  target <- list2env(list(lower = lower, upper = upper, is_differenced = is_differenced,
                          level = list(plateau = FALSE, idle = FALSE), best = list(value = Inf)))
  last <- last_hessian <- NULL
  reject <- function(error) {
    target$error <- error
    NaN
  }
  target$at <- function(point) {
    point <- c(point, use.names = FALSE)
    if (!identical(point, last$point)) {
      is_inside <- isTRUE(all(point >= lower & point <= upper))
      both <- if (is_inside) tryCatch(evaluate(point), swage_error_argument = reject) else NaN
      value <- if (all(is.finite(both))) both[[1L]] else Inf
      last <<- list(point = point, value = value, gradient = rep_len(both[-1L], length(point)))
      if (value < target$best$value) target$best <- last
    }
    last
  }
  target$value <- \(point) target$at(point)$value
  target$hessian <- function(point) {
    point <- c(point, use.names = FALSE)
    if (!identical(point, last_hessian$point)) {
      matrix <- tryCatch(hessian(point), swage_error_argument = reject)
      last_hessian <<- list(point = point, matrix = matrix(matrix, length(point), length(point)))
    }
    last_hessian$matrix
  }
  target
}

finite_or_zero <- function(x) {
  replace(x, !is.finite(x), 0)
}

# The unit of each coordinate in which its curvature is 1.
curvature_scales <- function(hessian) {
  scales <- finite_or_zero(sqrt(abs(diag(hessian))))
  replace(scales, scales < 1e-150, 1)
}

# Newton's `step` for the coordinates that are not `held`, and its `distance`. Unless the Hessian is
# positive definite, the step goes downhill by the size of each eigenvalue, `weak` flags the
# coordinates that are to blame, and `bend` is the direction of least curvature.
newton_step <- function(gradient, hessian, held = FALSE) {
  free <- !rep_len(held, length(gradient))
  newton <- list(step = 0 * free, distance = 0, share = 1, weak = free & FALSE, bend = 0 * free)
  if (!any(free)) {
    return(newton)
  }
  hessian <- hessian[free, free, drop = FALSE]
  is_broken <- rowSums(!is.finite(hessian)) > 0
  scales <- curvature_scales(hessian)
  unit <- finite_or_zero(hessian / scales / rep(scales, each = length(scales)))
  slope <- gradient[free] / scales
  root <- if (!any(is_broken)) tryCatch(chol(unit), error = \(error) NULL)
  newton$share <- if (is.null(root)) 0 else min(diag(root))^2
  if (newton$share > least_share) {
    whitened <- backsolve(root, slope, transpose = TRUE)
    newton$step[free] <- -backsolve(root, whitened) / scales
  } else {
    spectrum <- eigen(unit, symmetric = TRUE)
    sizes <- pmax(abs(spectrum$values), least_share)
    along <- drop(crossprod(spectrum$vectors, slope))
    whitened <- along / sqrt(sizes)
    newton$step[free] <- -(spectrum$vectors %*% (along / sizes * (sizes > least_share))) / scales
    is_weak <- spectrum$values <= max(least_share, min(spectrum$values))
    loadings <- rowSums(spectrum$vectors[, is_weak, drop = FALSE]^2)
    newton$weak[free] <- if (any(is_broken)) is_broken else loadings > 0.01 * max(loadings)
    newton$bend[free] <- spectrum$vectors[, length(sizes)] / scales
  }
  newton$distance <- sqrt(sum(whitened^2))
  newton
}

# The coordinates that press against a `lower` or `upper` of nlminb().
at_limits <- function(target, here) {
  here$point <= target$lower & here$gradient >= 0 | here$point >= target$upper & here$gradient <= 0
}

# The point, value and gradient, with the Hessian and what newton_step() makes of them.
examine <- function(target, point, hessian = target$hessian(point)) {
  here <- target$at(point)
  here$hessian <- hessian
  held <- at_limits(target, here) | target$level$plateau | target$level$idle
  c(here, newton_step(here$gradient, here$hessian, held))
}

# Differences cannot measure the curvature where a variance has gone to 0, or a correlation to 1. So
# values must tell which coordinates lie far out on a `plateau`, and which are `idle` with those
# there. A plateau may also hide a better point further in, which becomes the target's best.
find_level <- function(target, here) {
  rise_at <- \(i, x) target$value(replace(here$point, i, x)) - here$value
  kind_of <- function(i) {
    x <- here$point[[i]]
    repeat {
      inner <- if (abs(x) > 1) 0.9 * x else 0
      if (abs(rise_at(i, inner)) > level_within(here$value)) break
      if (inner == 0) {
        return("idle")
      }
      x <- inner
    }
    # A parabola that is so level would not rise this much.
    if (x != here$point[[i]] && rise_at(i, 0) > 1e-3) "plateau" else "curved"
  }
  suspects <- which(abs(here$point) > 5 | abs(finite_or_zero(diag(here$hessian))) < 1e-6)
  kinds <- replace(character(length(here$point)), suspects, vapply(suspects, kind_of, ""))
  list(plateau = kinds == "plateau", idle = kinds == "idle" & any(kinds == "plateau"))
}

# Along a ridge, the error of differences is all the curvature there is, and it may be positive. So
# each direction with very little is measured again, on the scale of its own standard error. Where
# that disagrees, the curvature changes its sign, so that newton_step() finds the direction weak.
confirmed_hessian <- function(target, here, held) {
  hessian <- here$hessian
  free <- which(!held)
  if (!length(free) || any(newton_step(here$gradient, hessian, held)$weak)) {
    return(hessian)
  }
  part <- hessian[free, free, drop = FALSE]
  scales <- curvature_scales(part)
  spectrum <- eigen(part / scales / rep(scales, each = length(scales)), symmetric = TRUE)
  directions <- cbind(spectrum$vectors[, spectrum$values < 1e-4, drop = FALSE],
                      diag(length(free))[, diag(part) < 1e-6, drop = FALSE]) / scales
  for (i in seq_len(ncol(directions))) {
    one_error <- directions[, i] / sqrt(sum(directions[, i] * part %*% directions[, i]))
    move <- replace(0 * here$point, free, one_error)
    slope_at <- \(errors) sum(move * target$at(here$point + errors * move)$gradient)
    if (!isTRUE(abs((slope_at(1e-3) - slope_at(-1e-3)) / 2e-3 - 1) < 0.25)) {
      hessian[free, free] <- part - 2 * tcrossprod(part %*% one_error)
    }
  }
  hessian
}

# A variance may have gone to 0 only because its correlation, idle by then, had the wrong sign.
try_other_signs <- function(target, here, home, arguments) {
  for (side in c(-2, 2)) {
    point <- ifelse(target$level$idle, side, ifelse(target$level$plateau, home, here$point))
    if (is.finite(target$value(point))) run_nlminb(target, point, arguments)
  }
}

level_within <- function(value) {
  1e-6 + least_gain(value)
}

# A function of huge scale may leave a large distance between two neighbouring doubles.
is_settled <- function(here) {
  isTRUE(here$distance <= settled_within) ||
    !any(here$weak) && isTRUE(all(abs(here$step) <= 1e-12 * abs(here$point)))
}

# What counts as a change in a value near `value`.
least_gain <- function(value) {
  1e-9 * (1 + abs(value))
}

# A Hessian that has all but closed a short distance is as good as a new one from differences.
examine_after_step <- function(target, here, point) {
  if (target$is_differenced && here$distance < 1e-3) {
    there <- examine(target, point, here$hessian)
    if (isTRUE(there$distance < max(here$distance / 100, 1e-8))) {
      return(there)
    }
  }
  examine(target, point)
}

# Newton's steps from near a minimum. Within rounding of it the values no longer tell which point is
# the better, but the gradients do.
polish <- function(target, here) {
  for (round in 1:12) {
    # A Hessian that is singular at the minimum seems regular until one is very near.
    if (!isTRUE(here$distance < 1) || here$distance <= 1e-8 * here$share) break
    point <- pmin(pmax(here$point + here$step, target$lower), target$upper)
    if (target$value(point) > here$value + least_gain(here$value)) break
    there <- examine_after_step(target, here, point)
    if (!isTRUE(there$distance < here$distance)) break
    # Where an estimate runs off to infinity, each step gains only a constant factor.
    is_slow <- there$distance > here$distance / 4 && there$distance < 1e-4
    here <- there
    if (is_slow) break
  }
  here
}

run_nlminb <- function(target, point, arguments) {
  gradient <- \(point) finite_or_zero(target$at(point)$gradient)
  defaults <- list(start = point, objective = target$value, gradient = gradient,
                   control = list(iter.max = 300L, eval.max = 600L))
  invoke(stats::nlminb, utils::modifyList(defaults, arguments))
}

# Tries other points where nlminb() is stuck, and tells whether one is better: along the direction
# of least curvature, for a saddle; back towards the start, for a coordinate that has gone where the
# function is flat; and by the simplex method, which can slide along the edge of a forbidden region.
escape <- function(target, here, start) {
  lengths <- 2^(-12:8)
  tiny <- diag(here$hessian) < 1e-6
  back <- (start - here$point) * (here$weak | !is.na(tiny) & tiny)
  moves <- cbind(here$step %o% lengths, here$bend %o% c(lengths, -lengths),
                 back %o% c(1, 0.99, 0.9, 0.75, 0.5, 0.25))
  for (i in which(colSums(moves != 0) > 0)) target$at(here$point + moves[, i])
  is_better <- \() target$best$value < here$value - least_gain(here$value)
  if (!is_better() && !is_settled(here) && length(start) %in% 2:50) {
    sizes <- pmax(abs(here$point), 1e-3 * abs(start), 1e-8)
    stats::optim(here$point, target$value, control = list(parscale = sizes))
  }
  is_better()
}

# Gives what examine() does at the minimum, and nlminb()'s last `result`. `arguments` go to that.
minimise <- function(target, start, arguments = list(), home = start) {
  is_limited <- any(grepl("^(iter|eval|max)", names(arguments$control)))
  point <- start
  for (round in 1:12) {
    before <- target$value(point)
    result <- run_nlminb(target, point, arguments)
    here <- examine(target, target$best$point)
    if (target$is_differenced) {
      target$level <- find_level(target, here)
      if (any(target$level$idle)) try_other_signs(target, here, home, arguments)
      point <- target$best$point
      if (!is_limited && target$best$value < here$value - level_within(here$value)) next
      here <- examine(target, here$point, here$hessian)
    }
    here <- polish(target, here)
    if (is_settled(here) && !any(here$weak) || is_limited && grepl("limit", result$message)) break
    is_stuck <- is_settled(here) || round > 1L && here$value >= before - least_gain(before)
    if (is_stuck && !escape(target, here, home)) break
    # Later rounds know the curvature, and with it the scale of each coordinate.
    point <- target$best$point
    if (!target$is_differenced) arguments$hessian <- \(point) finite_or_zero(target$hessian(point))
    arguments$scale <- pmax(curvature_scales(target$hessian(point)), Reduce(`|`, target$level))
  }
  c(here, list(result = result))
}
