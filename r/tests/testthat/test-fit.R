positive <- c(0, Inf)
fit_to <- \(..., options = list()) invoke(fit_model, c(list(as_objective(...)), options))

normal <- function(p, y) {
  list(-sum(dnorm(y, p$mean, p$sd, log = TRUE)), variation = p$sd / p$mean)
}
normal_fit <- \(y, ...) {
  fit_to(normal, list(mean = 1, sd = 1), y = y, constraints = list(sd = positive), ...)
}

poisson <- function(p, x, y) {
  eta <- x %*% p
  sum(exp(eta) - y * eta + lgamma(y + 1))
}
poisson_fit <- function(reference, ...) {
  fit_to(poisson, coef(reference) * 0, x = model.matrix(reference), y = reference$y, ...)
}
breaks <- glm(breaks ~ wool + tension, stats::poisson, warpbreaks, control = list(epsilon = 1e-14))

test_that("a fit answers as glm() does", {
  expect_silent(fit <- poisson_fit(breaks))
  for (method in c(coef, vcov, logLik, AIC, BIC, nobs, \(x) coef(summary(x)))) {
    expect_equal(method(fit), method(breaks), tolerance = 1e-8)
  }
  expect_equal(confint(fit, level = 0.9), confint.default(breaks, level = 0.9), tolerance = 1e-8)
  # R interpolates its profiles.
  expect_equal(confint(fit, 2:3, method = "profile"), suppressMessages(confint(breaks, 2:3)),
               tolerance = 1e-4)
  expect_identical(estimates(fit), data.frame(
    term = names(coef(fit)), estimate = unname(coef(fit)), std_error = unname(sqrt(diag(vcov(fit))))
  ))
  expect_identical(c(nrow(estimates(fit, "random")), nrow(estimates(fit, "derived"))), c(0L, 0L))

  smaller <- poisson_fit(breaks, fixed = c("tensionM", "tensionH"))
  reference <- update(breaks, . ~ wool)
  expect_equal(coef(smaller), coef(reference))
  table <- anova(fit, smaller)
  expected <- anova(reference, breaks, test = "LRT")
  expect_identical(rownames(table), c("smaller", "fit"))
  expect_equal(table[c("Df", "Chisq")], expected[c("Df", "Deviance")], ignore_attr = TRUE)
  expect_equal(log(table[["Pr(>Chisq)"]]), log(expected[["Pr(>Chi)"]]))
  expect_equal(AIC(smaller, fit), AIC(reference, breaks), ignore_attr = TRUE)

  expect_equal(unname(as.matrix(generics::tidy(fit, conf.int = TRUE)[-1])),
               unname(cbind(coef(summary(breaks)), confint.default(breaks))), tolerance = 1e-8)
  expect_equal(generics::glance(fit), data.frame(
    df = 4L, logLik = c(logLik(breaks)), AIC = AIC(breaks), BIC = BIC(breaks), nobs = 54L,
    converged = TRUE
  ))
})

test_that("results are on the natural scale, with intervals inside the constraints", {
  y <- c(2.1, 3.4, 0.8, 5.5, 4.2)
  n <- 5
  sd <- sqrt(mean((y - mean(y))^2))
  fit <- normal_fit(y)
  expect_equal(coef(fit), c(mean = mean(y), sd = sd), tolerance = 1e-9)
  expect_equal(unname(vcov(fit)), diag(sd^2 / c(n, 2 * n)), tolerance = 1e-9)
  ratio <- sd / mean(y)
  expect_equal(estimates(fit, "derived"), data.frame(
    term = "variation", estimate = ratio, std_error = ratio * sqrt((0.5 + ratio^2) / n)
  ))
  limit <- qnorm(0.975)
  expect_equal(confint(fit)["sd", ], sd * exp(c(-1, 1) * limit / sqrt(2 * n)), ignore_attr = TRUE)

  ends <- confint(fit, c("mean", "sd", "variation"), method = "profile")
  expect_equal(ends[1, ], mean(y) + c(-1, 1) * sd * sqrt(expm1(limit^2 / n)), ignore_attr = TRUE,
               tolerance = 1e-6)
  deviance_at <- \(s) n * (2 * log(s / sd) + sd^2 / s^2 - 1)
  expect_equal(unname(deviance_at(ends[2, ])), rep(limit^2, 2), tolerance = 1e-6)
  for (end in ends[3, ]) {
    best <- optimize(\(mean) normal(list(mean = mean, sd = end * mean), y)[[1]], c(0.1, 20))
    expect_equal(2 * (best$objective - fit$value), limit^2, tolerance = 1e-6)
  }

  points <- profile(fit, "sd")
  sides <- sign(points$value - coef(fit)[["sd"]])
  expect_equal(points$z, sides * sqrt(abs(deviance_at(points$value))), tolerance = 1e-6)
  expect_true(!is.unsorted(points$z) && all(abs(range(points$z)) > limit))
  withr::local_pdf(NULL)
  expect_invisible(plot(points, col = "red"))
  expect_equal(mean(par("usr")[1:2]), mean(range(points$value)))
  plot(profile(fit))
  expect_identical(par("mfrow"), c(1L, 1L))

  expect_identical(capture.output(print(fit))[c(2, 3, 5)], c(
    " mean     sd  ", "  3.2  1.631  ",
    "Log-likelihood: -9.5405 (df = 2), AIC: 23.081, observations: 5"
  ))
  expect_output(print(summary(fit)), "sd +1.6310 +0.5158 *\n.*Derived:.*variation +0.5097")
})

test_that("joint constraints give the textbook's estimates, errors and profiles", {
  counts <- c(12, 30, 8)
  fit <- fit_to(\(p) -sum(counts * log(p)), rep(1, 3) / 3, constraints = "simplex")
  shares <- counts / 50
  expect_equal(unname(vcov(fit)), (diag(shares) - shares %o% shares) / 50, tolerance = 1e-8)
  expect_identical(attr(logLik(fit), "df"), 2L)
  ends <- confint(fit, 3, method = "profile")
  expect_equal(2 * (dbinom(8, 50, 0.16, log = TRUE) - dbinom(8, 50, c(ends), log = TRUE)),
               rep(qchisq(0.95, 1), 2), tolerance = 1e-6)

  x <- scale(as.matrix(trees)) * sqrt(31 / 30)
  loss <- \(p) -sum(nv_dmvnorm(x, 0, p$r * p$sd %o% p$sd, log = TRUE))
  fit <- fit_to(loss, list(r = diag(3), sd = rep(2, 3)),
                constraints = list(r = "correlation", sd = positive))
  expect_equal(unname(coef(fit)), c(cor(trees), 1, 1, 1), tolerance = 1e-8)
  expect_equal(estimates(fit)$std_error[1:9], c(1 - cor(trees)^2) / sqrt(31), tolerance = 1e-7)
  expect_equal(unname(confint(fit, 1:2)),
               rbind(1, tanh(atanh(cor(trees)[2]) + qnorm(c(0.025, 0.975)) / sqrt(31))))

  cumulative <- \(cuts) -sum(counts * log(diff(c(0, plogis(cuts), 1))))
  fit <- fit_to(cumulative, c(-3, 5), constraints = "increasing")
  below <- cumsum(shares)[1:2]
  expect_equal(estimates(fit)[-1], data.frame(
    estimate = qlogis(below), std_error = 1 / sqrt(50 * below * (1 - below))
  ))
})

test_that("poor starts and poor scales still lead to the minimum", {
  # Coefficients from 1e-6 to 1e4.
  d <- with(mtcars, data.frame(y = mpg * 1e3, a = disp * 1e5, b = wt, c = hp / 1e3))
  reference <- lm(y ~ a + b + c, d)
  x <- model.matrix(reference)
  fit <- fit_to(\(p) -sum(dnorm(d$y, x %*% p$beta, p$sd, log = TRUE)),
                list(beta = numeric(4), sd = 1), constraints = list(sd = positive))
  expect_equal(unname(coef(fit)[1:4] / coef(reference)), rep(1, 4), tolerance = 1e-7)
  expect_equal(estimates(fit)$std_error[1:4] / sqrt(diag(vcov(reference)) * 28 / 32), rep(1, 4),
               ignore_attr = TRUE)

  y <- unname(precip) * 1e-6
  best <- c(mean(y), sqrt(mean((y - mean(y))^2)))
  for (start in list(c(0, 1), c(1e3, 1e-9), c(-5, 1e9))) {
    # NaN for a negative sd, a wall, and an error.
    losses <- list(
      \(p) -sum(dnorm(y, p[1], p[2], log = TRUE)),
      \(p) if (p[2] <= 0) 1e300 else -sum(dnorm(y, p[1], p[2], log = TRUE)),
      \(p) if (p[2] <= 0) stop("no such sd") else -sum(dnorm(y, p[1], p[2], log = TRUE))
    )
    for (loss in losses) {
      expect_silent(fit <- fit_to(loss, start))
      expect_equal(unname(coef(fit)) / best, c(1, 1), tolerance = 1e-7)
    }
  }

  # The start is a saddle; it is as good as on a bound; its slope is not finite.
  expect_equal(abs(unname(coef(fit_to(\(p) (p[1]^2 - 1)^2 + p[2]^2, c(0, 0))))), c(1, 0))
  expect_equal(coef(fit_to(\(p) (p - 2)^2, 1e-20, constraints = positive)), c(par1 = 2))
  expect_equal(coef(fit_to(\(p) p - 2 * sqrt(p), 0)), c(par1 = 1))
})

test_that("a gradient that is not near 0 is a warning", {
  valley <- \(p) 100 * (p[["b"]] - p[["a"]]^2)^2 + (1 - p[["a"]])^2 + p[["c"]]^2
  start <- c(a = -3, b = 1, c = 0)
  expect_warning(fit <- fit_to(valley, start, options = list(control = list(iter.max = 1))),
                 "fit_model: the gradient is not near 0 in `[ab]`(, `[ab]`)?, .*iteration limit")
  expect_false(fit$converged)
  expect_output(print(fit), "Warning: the gradient")
  walled <- \(p) if (p[["a"]] > 1) stop("too large") else sum((p - 3)^2)
  expect_warning(fit <- fit_to(walled, c(a = 0, b = 0)), "not near 0 in `a`,.*failed.*too large")
  expect_equal(coef(fit), c(a = 1, b = 3), tolerance = 1e-3)
})

test_that("parameters that the data cannot tell apart are a warning", {
  y <- unname(precip)
  for (combine in c(`+`, `*`)) {
    loss <- \(p) -sum(dnorm(y, combine(p[["a"]], p[["b"]]), exp(p[["s"]]), log = TRUE))
    expect_warning(fit <- fit_to(loss, c(a = 1, s = 0, b = 2)), "positive definite in `a`, `b`, so")
    expect_equal(combine(coef(fit)[["a"]], coef(fit)[["b"]]), mean(y))
    expect_identical(estimates(fit)$std_error, rep(NaN, 3))
  }
  expect_warning(fit_to(\(p) if (p > 0) 1e10 else p^2, 1e4), "constant here")
})

test_that("an estimate on a bound is a warning, and the other errors take it as known", {
  y <- c(0.3, -0.5, 0.6, 0.2)
  extra <- \(p) -sum(dnorm(y, p$mean, sqrt(1 + p$extra), log = TRUE))
  start <- list(mean = 0, extra = 1)
  expect_warning(fit <- fit_to(extra, start, constraints = list(extra = positive)),
                 "lies on a bound for `extra`\\.")
  expect_equal(estimates(fit)[-1], data.frame(estimate = c(0.15, 0), std_error = c(0.5, NaN)),
               tolerance = 1e-6)
  ends <- confint(fit, "extra", method = "profile")
  deviance_at <- \(v) 2 * (extra(list(mean = 0.15, extra = v)) - fit$value)
  expect_identical(ends[[1]], 0)
  expect_equal(deviance_at(ends[[2]]), qchisq(0.95, 1), tolerance = 1e-6)
  expect_warning(limited <- fit_to(extra, start, options = list(lower = c(-Inf, 0))), "for `extra`")
  expect_equal(vcov(limited), vcov(fit), tolerance = 1e-6)
  expect_equal(confint(limited, "extra", method = "profile"), ends, tolerance = 1e-5)

  expect_warning(fit_to(\(p) -5 * log(p), c(p = 0.5), constraints = 0:1), "on a bound for `p`")
  expect_warning(fit <- fit_to(\(r) log(1 - r[2]), diag(2), constraints = "correlation"),
                 "on a bound for `par2`")
  expect_identical(estimates(fit)$std_error, c(0, NaN, NaN, 0))
  for (empty in 1:3) {
    counts <- append(c(10, 30), 0, empty - 1)
    loss <- \(p) -sum(counts * log(p))
    expect_warning(fit <- fit_to(loss, rep(1, 3) / 3, constraints = "simplex"),
                   paste0("on a bound for `par", empty, "`\\."))
    expect_equal(estimates(fit)$std_error[-empty], rep(sqrt(0.25 * 0.75 / 40), 2), tolerance = 1e-5)
  }
  expect_match(capture_warnings(normal_fit(c(1, 1, 1))), "on a bound for `sd`", all = FALSE)
  # The outcomes of the second group are all 0.
  separated <- \(p) sum(log1p(exp(p[["a"]] + p[["b"]] * c(0, 0, 0, 1, 1)))) - p[["a"]]
  expect_warning(fit <- fit_to(separated, c(a = 0, b = 0)), "infinite bound for `b`\\.")
  expect_equal(estimates(fit)$std_error, c(sqrt(1.5), NaN), tolerance = 1e-6)
  expect_identical(confint(fit, "b", method = "profile")[[1]], -Inf)
})

test_that("the number of observations is known from the data or the function, or is an error", {
  y <- c(1, 2, 6)
  weights <- c(1, 1)
  expect_identical(nobs(fit_to(\(p, d, k) sum((p - d$y)^2) * k, 0, d = data.frame(y), k = 2)), 3L)
  unknown <- list(
    fit_to(\(p) sum((p - y)^2), 0), fit_to(\(p, w) sum((p - y)^2, w), 0, w = weights),
    fit_to(\(p, y) sum((p - y[-4])^2), 0, y = c(y, NA))
  )
  for (fit in unknown) expect_refused(BIC(fit), "BIC: .* not known.*nobs = length")
  expect_identical(generics::glance(unknown[[1]])$BIC, NA_real_)
  told <- fit_to(\(p) list(sum((p - y)^2), nobs = 30), 0)
  expect_equal(BIC(told), 28 + log(30))
  expect_refused(anova(told, normal_fit(y)), "different numbers of observations")
})

test_that("a model with nothing to estimate has a likelihood", {
  fit <- normal_fit(1:3, fixed = c("mean", "sd"))
  expect_equal(AIC(fit), -2 * sum(dnorm(1:3, 1, log = TRUE)))
  expect_identical(dim(confint(fit)), c(0L, 2L))
  expect_output(print(summary(fit)), "df = 0")
})

test_that("progress shows after two seconds in an interactive session, and is cleared", {
  now <- 0
  local_mocked_bindings(is_interactive = \() TRUE, seconds_elapsed = \() now <<- now + 0.15)
  lines <- capture_messages(poisson_fit(breaks))
  expect_match(lines[[1]], "^\rfit_model: 14 evaluations, value [0-9.]+$")
  expect_match(lines[[length(lines)]], "^\r +\r$")
  local_mocked_bindings(seconds_elapsed = \() 0)
  expect_silent(poisson_fit(breaks))
})

test_that("mistakes in a fit are named", {
  objective <- as_objective(\(p) sum((p - 1)^2), c(a = 0, b = 0))
  fit <- fit_model(objective)
  expect_refused(fit_model(sum), "fit_model: `objective` must come from as_objective")
  expect_refused(fit_model(objective, y = 1), "Data goes to as_objective")
  expect_refused(fit_model(objective, lower = 1:3), "`lower` must be one number, or")
  expect_refused(fit_model(objective, start = c(NaN, 0)), "at the start, .* not finite")
  expect_refused(estimates(objective), "estimates: the fit must come from fit_model")
  expect_refused(estimates(fit, "all"), "`which` must be")
  expect_refused(confint(fit, "c"), "confint: `parm` must be among `a`, `b`")
  expect_refused(profile(fit, 3), "profile: `parm` must be among")
  expect_refused(confint(fit, level = 95), "`level` must be")
  expect_refused(confint(fit, method = "boot"), "`method` must be")
  expect_refused(anova(fit), "two or more")
  expect_refused(anova(fit, breaks), "must come from fit_model")
})
