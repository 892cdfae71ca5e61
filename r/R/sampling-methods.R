#' Look at draws from a posterior
#'
#' These methods are for the result of [sample_model()]. The functions of the packages posterior and
#' bayesplot take it as it is, and so do bayesplot's `nuts_params()`, `log_posterior()`, `rhat()`
#' and `neff_ratio()`.
#'
#' The variables are the parameters that are not fixed, and then the derived quantities. They are
#' not transformed, and are named as in Stan: `sd`, `beta[2]`, `u[3,1]`.
#'
#' `summary()` needs the package posterior, and without that `print()` shows no table.
#'
#' @param x,object The result of [sample_model()].
#' @param variables Names such as `"beta[2]"`, or `"beta"` for all its elements. By default
#'   `as.array()` and `summary()` take all. `print()` takes 20 and `plot()` 6, which are the first
#'   elements of each parameter.
#' @param digits The significant digits to show.
#' @param ... For `summary()`, the measures of `posterior::summarise_draws()`. Otherwise ignored.
#' @return `as.array()` gives draws by chains by variables. `summary()` gives a data frame with a
#'   row for each `variable`: its `mean`, `median`, `sd`, `mad`, the quantiles `q5` and `q95`,
#'   `rhat`, and the effective sizes `ess_bulk` and `ess_tail`. `plot()` draws each chain's trace
#'   and density, with a red tick for each divergence. It and `print()` give `x`, invisibly.
#' @examples
#' loss <- function(p, d) -sum(dpois(d$count, p$rate[d$spray], log = TRUE))
#' objective <- as_objective(loss, list(rate = rep(5, 6)), d = InsectSprays,
#'                           constraints = c(0, Inf))
#' draws <- sample_model(objective, seed = 1)
#' dim(as.array(draws))
#' plot(draws, c("rate[1]", "rate[3]"))
#' if (requireNamespace("posterior", quietly = TRUE)) summary(draws)
#' @export
as.array.swage_draws <- function(x, variables = NULL, ...) {
  if (is.null(variables)) {
    return(x$draws)
  }
  x$draws[, , find_variables("as.array", x, variables), drop = FALSE]
}

#' @rdname as.array.swage_draws
#' @export
summary.swage_draws <- function(object, variables = NULL, ...) {
  if (!has_posterior()) {
    refuse("summary", "needs the package posterior: install.packages(\"posterior\")",
           kind = "unavailable")
  }
  if (!is.null(variables)) variables <- find_variables("summary", object, variables)
  draws <- posterior::as_draws_array(as.array(object, variables))
  list2DF(lapply(posterior::summarise_draws(draws, ...), as.vector))
}

#' @rdname as.array.swage_draws
#' @export
print.swage_draws <- function(x, variables = NULL, digits = 3L, ...) {
  size <- dim(x$draws)
  counted <- \(count, noun) paste0(count, " ", noun, if (count != 1L) "s")
  cat("<draws> of ", counted(size[[3L]], "variable"), ": ", counted(size[[2L]], "chain"), " of ",
      size[[1L]], ", after a warm-up of ", x$warmup, "\n", sep = "")
  if (has_posterior()) {
    shown <- find_variables("print", x, variables %||% leading_variables(x, 20L))
    # posterior warns for each effective size that is so large that it has capped it.
    print(summary_table(suppressWarnings(summary(x, shown)), digits), quote = FALSE, right = TRUE)
    more <- size[[3L]] - length(shown)
    if (is.null(variables) && more > 0L) cat("summary() has", more, "more\n")
  } else {
    cat("as.array() gives them. For a summary, install the package posterior.\n")
  }
  for (problem in x$problems) writeLines(strwrap(paste("Warning:", problem), exdent = 2L))
  invisible(x)
}

# Variables differ in size, so each row has its own decimals: those that its sd needs.
summary_table <- function(rows, digits) {
  numbers <- as.matrix(rows[c("mean", "sd", "q5", "median", "q95")])
  decimals <- digits - 1L - floor(log10(ifelse(is.finite(rows$sd) & rows$sd > 0, rows$sd, 1)))
  table <- cbind(
    t(vapply(seq_along(decimals), FUN.VALUE = format(numbers[1L, ]), function(i) {
      format(round(numbers[i, ], decimals[[i]]), digits = 15L)
    })),
    rhat = sprintf("%.2f", rows$rhat), ess_bulk = sprintf("%.0f", rows$ess_bulk),
    ess_tail = sprintf("%.0f", rows$ess_tail)
  )
  `rownames<-`(table, rows$variable)
}

#' @rdname as.array.swage_draws
#' @export
plot.swage_draws <- function(x, variables = NULL, ...) {
  most <- 6L
  shown <- find_variables("plot", x, variables %||% leading_variables(x, most))
  former <- graphics::par(mfrow = c(min(length(shown), most), 2L), mar = c(2.5, 3, 2, 1),
                          mgp = c(2, 0.6, 0),
                          ask = length(shown) > most && grDevices::dev.interactive())
  on.exit(graphics::par(former))
  colours <- grDevices::hcl.colors(max(ncol(x$draws), 2L), "Dark 3", alpha = 0.7)
  diverged <- which(rowSums(x$sampler[, , "divergent__", drop = FALSE]) > 0)
  for (name in shown) {
    plot_variable(name, matrix(x$draws[, , name], nrow(x$draws)), colours, diverged)
  }
  invisible(x)
}

# `draws` has a column for each chain.
plot_variable <- function(name, draws, colours, diverged) {
  frame <- function(x, y, title) {
    graphics::plot(range(x), range(y), type = "n", main = title, xlab = "", ylab = "")
  }
  limits <- if (any(is.finite(draws))) range(draws, finite = TRUE) else 0
  frame(c(1L, nrow(draws)), limits, paste("Trace of", name))
  for (i in seq_len(ncol(draws))) graphics::lines(draws[, i], col = colours[[i]])
  if (length(diverged)) graphics::rug(diverged, ticksize = 0.06, col = "red", lwd = 1)

  # The curves end at the outermost draws, so that none seems to cross a bound.
  curves <- lapply(asplit(draws, 2L), function(chain) {
    chain <- chain[is.finite(chain)]
    if (length(unique(chain)) > 1L) stats::density(chain, cut = 0)
  })
  frame(limits, c(0, unlist(lapply(curves, `[[`, "y"))), paste("Density of", name))
  Map(\(curve, colour) graphics::lines(curve, col = colour, lwd = 1.5), curves,
      colours[seq_along(curves)])
}

# Choosing variables

parameter_of_variable <- function(names) {
  sub("\\[[0-9,]+\\]$", "", names)
}

find_variables <- function(caller, x, variables) {
  names <- dimnames(x$draws)$variable
  if (!is.character(variables) || !length(variables) || anyNA(variables)) {
    refuse(caller, "`variables` must be names, such as ", some_of(names, "\"", 2L))
  }
  parameters <- parameter_of_variable(names)
  unknown <- setdiff(variables, c(names, parameters))
  if (length(unknown)) {
    refuse(caller, "there is no variable ", some_of(unknown), ", only ",
           some_of(unique(parameters)))
  }
  places <- pmin(match(names, variables), match(parameters, variables), na.rm = TRUE)
  names[order(places, na.last = NA)]
}

# The first element of each parameter, then the second, and so on. So a long vector hides no others.
leading_variables <- function(x, most) {
  names <- dimnames(x$draws)$variable
  ranks <- stats::ave(seq_along(names), parameter_of_variable(names), FUN = seq_along)
  names[sort(utils::head(order(ranks), most))]
}

# For other packages

#' @exportS3Method posterior::as_draws
as_draws.swage_draws <- function(x, ...) {
  posterior::as_draws_array(x$draws)
}

#' @exportS3Method bayesplot::nuts_params
nuts_params.swage_draws <- function(object, pars = NULL, ...) {
  names <- pars %||% setdiff(sampler_statistics, "lp__")
  values <- object$sampler[, , names, drop = FALSE]
  data.frame(
    Chain = as.vector(slice.index(values, 2L)), Iteration = as.vector(slice.index(values, 1L)),
    Parameter = factor(names[slice.index(values, 3L)], names), Value = as.vector(values)
  )
}

#' @exportS3Method bayesplot::log_posterior
log_posterior.swage_draws <- function(object, ...) {
  nuts_params.swage_draws(object, "lp__")[c("Chain", "Iteration", "Value")]
}

#' @exportS3Method bayesplot::rhat
rhat.swage_draws <- function(object, pars = NULL, ...) {
  rows <- summary(object, pars, "rhat")
  stats::setNames(rows$rhat, rows$variable)
}

#' @exportS3Method bayesplot::neff_ratio
neff_ratio.swage_draws <- function(object, pars = NULL, ...) {
  rows <- summary(object, pars, "ess_bulk")
  stats::setNames(rows$ess_bulk / prod(dim(object$draws)[1:2]), rows$variable)
}
