#' The results of a fit
#'
#' `estimates()` gives a data frame of estimates with their standard errors. [coef()], [vcov()],
#' [logLik()], [AIC()], [BIC()], [nobs()], [summary()] and [anova()] work as for R's own models, and
#' so do `tidy()` and `glance()` of the package generics, which broom uses.
#'
#' They report the parameters as you defined them, not transformed, and leave out those that are
#' held by `fixed`. They show every element of a simplex or a correlation matrix, though the degrees
#' of freedom count only the free ones. `summary()` tests an estimate against 0 only if its
#' constraint allows 0.
#'
#' @param fit,object The result of [fit_model()].
#' @param which `"fixed"` for the ordinary parameters, which mixed models call fixed effects.
#'   `"random"` for the random effects, at their mode. `"derived"` for the further items of the list
#'   that the model's function gives. The standard errors of the last two come from the delta
#'   method, and include the uncertainty of both kinds of parameter.
#' @param ... For `anova()`, further fits of the same data. Each is tested by its likelihood ratio
#'   against the next smaller one, which must be nested in it. For `tidy()`, `conf.int` and
#'   `conf.level`.
#' @return `estimates()` gives a data frame of `term`, `estimate` and `std_error`.
#' @examples
#' loss <- function(p, d) {
#'   mean <- p$intercept + p$slope * d$speed
#'   list(-sum(dnorm(d$dist, mean, p$sd, log = TRUE)), at_20 = p$intercept + p$slope * 20)
#' }
#' fit_with <- function(...) {
#'   fit_model(as_objective(loss, list(intercept = 0, slope = 0, sd = 10), d = cars,
#'                          constraints = list(sd = c(0, Inf)), ...))
#' }
#' line <- fit_with()
#' estimates(line)
#' estimates(line, "derived")
#' level <- fit_with(fixed = "slope")
#' anova(level, line)
#' @export
estimates <- function(fit, which = "fixed") {
  model <- model_of_fit("estimates", fit)
  if (!is_string(which) || !which %in% c("fixed", "random", "derived")) {
    refuse("estimates", "`which` must be \"fixed\", \"random\" or \"derived\"")
  }
  found <- if (which == "fixed") {
    list(terms = names(fit$coefficients), estimate = fit$coefficients,
         std_error = sqrt(diag(fit$vcov)))
  } else if (which == "random" && has_effects(model)) {
    estimate_effects("estimates", model, unname(fit$par), information(fit))
  } else if (which == "derived" && length(model$derived)) {
    estimate_derived("estimates", model, unname(fit$par), information(fit))
  }
  data.frame(term = as.character(found$terms), estimate = as.double(found$estimate),
             std_error = as.double(found$std_error))
}

model_of_fit <- function(caller, fit) {
  if (!inherits(fit, "swage_fit")) refuse(caller, "the fit must come from fit_model()")
  model_of(caller, fit$objective)
}

#' @exportS3Method stats::coef
coef.swage_fit <- function(object, ...) {
  object$coefficients
}

#' @exportS3Method stats::vcov
vcov.swage_fit <- function(object, ...) {
  object$vcov
}

# NULL if it is not known.
known_nobs <- function(caller, fit) {
  model <- model_of_fit(caller, fit)
  if (!"nobs" %in% model$derived) {
    return(model$nobs)
  }
  derived <- model_values(caller, model_handle(caller, model), unname(fit$par), "derived")
  unlist(derived)[[match("nobs", model$derived)]]
}

needed_nobs <- function(caller, fit) {
  known_nobs(caller, fit) %||% refuse(
    caller, "the number of observations is not known. Let `f` give it as a derived quantity, as ",
    "in list(value, nobs = length(y))"
  )
}

#' @exportS3Method stats::nobs
nobs.swage_fit <- function(object, ...) {
  needed_nobs("nobs", object)
}

#' @exportS3Method stats::logLik
logLik.swage_fit <- function(object, ...) {
  structure(-object$value, df = length(object$par), nobs = known_nobs("logLik", object),
            class = "logLik")
}

# R's default method would give NA.
#' @exportS3Method stats::BIC
BIC.swage_fit <- function(object, ...) {
  for (fit in list(object, ...)) if (inherits(fit, "swage_fit")) needed_nobs("BIC", fit)
  NextMethod()
}

#' @rdname estimates
#' @exportS3Method stats::anova
anova.swage_fit <- function(object, ...) {
  fits <- list(object, ...)
  if (length(fits) < 2L) refuse("anova", "needs two or more fits to compare")
  written <- as.list(substitute(list(object, ...)))[-1L]
  names <- ifelse(vapply(written, is.name, NA), as.character(lapply(written, deparse, nlines = 1L)),
                  paste("Model", seq_along(fits)))
  if (length(unique(unlist(lapply(fits, known_nobs, caller = "anova")))) > 1L) {
    refuse("anova", "the fits have different numbers of observations")
  }
  size <- vapply(fits, \(fit) length(fit$par), 0L)
  loss <- vapply(fits, `[[`, 0, "value")
  table <- data.frame(npar = size, AIC = 2 * (loss + size), logLik = -loss,
                      row.names = make.unique(names))[order(size), ]
  table$Chisq <- c(NA, 2 * diff(table$logLik))
  table$Df <- c(NA, diff(table$npar))
  tested <- replace(table$Df, table$Df == 0L, NA)
  table[["Pr(>Chisq)"]] <- stats::pchisq(table$Chisq, tested, lower.tail = FALSE)
  structure(table, heading = "Likelihood ratio tests\n", class = c("anova", "data.frame"))
}

# Printing

#' @rdname estimates
#' @export
summary.swage_fit <- function(object, ...) {
  elements <- model_of_fit("summary", object)$elements
  as_matrix <- \(x) `dimnames<-`(as.matrix(x[-1L]), list(x$term, c("Estimate", "Std. Error")))
  fixed <- estimates(object)
  can_be_zero <- (elements$lower < 0 & elements$upper > 0)[is_estimated(elements)]
  z <- ifelse(can_be_zero & fixed$std_error > 0, fixed$estimate / fixed$std_error, NA_real_)
  structure(class = "summary.swage_fit", list(
    coefficients = cbind(as_matrix(fixed), "z value" = z, "Pr(>|z|)" = 2 * stats::pnorm(-abs(z))),
    derived = as_matrix(estimates(object, "derived")), logLik = stats::logLik(object),
    effects = sum(elements$random), problems = object$problems
  ))
}

print_footer <- function(log_likelihood, effects, problems, digits) {
  number <- \(x) format(c(x), digits = max(digits, 5L), nsmall = 2L)
  nobs <- attr(log_likelihood, "nobs")
  cat("\nLog-likelihood: ", number(log_likelihood), " (df = ", attr(log_likelihood, "df"),
      "), AIC: ", number(stats::AIC(log_likelihood)),
      if (!is.null(nobs)) paste0(", observations: ", format(nobs, scientific = FALSE)), "\n",
      sep = "")
  if (effects > 0L) cat("Random effects:", effects, "integrated out by Laplace's approximation\n")
  for (problem in problems) writeLines(strwrap(paste0("Warning: ", problem), exdent = 2L))
}

#' @export
print.swage_fit <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  if (length(x$coefficients)) {
    cat("Estimates:\n")
    shown <- vapply(x$coefficients, format, "", digits = digits)
    print(noquote(shown), right = TRUE, print.gap = 2L)
  }
  print_footer(stats::logLik(x), sum(model_of_fit("print", x)$elements$random), x$problems, digits)
  invisible(x)
}

#' @export
print.summary.swage_fit <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  if (nrow(x$coefficients)) {
    cat("Parameters:\n")
    stats::printCoefmat(x$coefficients, digits, na.print = "", ...)
  }
  derived <- x$derived[rownames(x$derived) != "nobs", , drop = FALSE]
  if (nrow(derived)) {
    cat("\nDerived:\n")
    print(utils::head(derived, 20L), digits = digits)
    if (nrow(derived) > 20L) cat("and", nrow(derived) - 20L, "more in estimates(, \"derived\")\n")
  }
  print_footer(x$logLik, x$effects, x$problems, digits)
  invisible(x)
}

# For broom

#' @exportS3Method generics::tidy
tidy.swage_fit <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  check_flag("tidy", conf.int)
  table <- summary(x)$coefficients
  colnames(table) <- c("estimate", "std.error", "statistic", "p.value")
  if (conf.int) {
    ends <- stats::confint(x, level = conf.level, ...)
    table <- cbind(table, conf.low = ends[, 1L], conf.high = ends[, 2L])
  }
  data.frame(term = as.character(rownames(table)), table, row.names = NULL)
}

#' @exportS3Method generics::glance
glance.swage_fit <- function(x, ...) {
  nobs <- known_nobs("glance", x) %||% NA_integer_
  data.frame(df = length(x$par), logLik = -x$value, AIC = stats::AIC(x),
             BIC = stats::AIC(x, k = log(nobs)), nobs = nobs, converged = x$converged)
}
