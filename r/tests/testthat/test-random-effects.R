# tests/examples/test_mixed_models.R has the comparisons with glmmTMB and lme4.

positive <- list(sd = c(0, Inf))

sprays <- function(p, d) {
  rate <- exp(p$mean + p$u)
  loss <- -sum(dpois(d$count, rate[d$spray], log = TRUE), dnorm(p$u, 0, p$sd, log = TRUE))
  list(loss, rate = rate, variance = p$sd^2)
}
environment(sprays) <- globalenv()
sprays_objective <- function(d = InsectSprays, ...) {
  as_objective(sprays, list(mean = 0, sd = 1, u = numeric(6)), d = d, random = "u",
               constraints = positive, ...)
}

# Laplace's approximation, one spray at a time.
sprays_by_hand <- function(par, d = InsectSprays) {
  sum(vapply(split(d$count, d$spray), FUN.VALUE = 0, function(y) {
    precision <- exp(-2 * par[[2L]])
    slope <- \(u) length(y) * exp(par[[1L]] + u) - sum(y) + precision * u
    u <- uniroot(slope, c(-50, 50), tol = 1e-15)$root
    log((length(y) * exp(par[[1L]] + u) + precision) / (2 * pi)) / 2 -
      sum(dpois(y, exp(par[[1L]] + u), log = TRUE), dnorm(u, 0, exp(par[[2L]]), log = TRUE))
  }))
}

test_that("an objective is Laplace's approximation, whatever came before", {
  objective <- sprays_objective()
  expect_identical(objective$par, c(mean = 0, sd = 0))
  for (par in list(c(2, 0), c(2, 1e-7), c(-20, 3), c(2, 0), c(8, -4), c(1.9, -0.2))) {
    expect_lt(abs(objective$fn(par) - sprays_by_hand(par)), 1e-9)
  }
  expect_equal(objective$gr(par), numDeriv::grad(sprays_by_hand, par), tolerance = 1e-7)
  expect_equal(objective$he(par), numDeriv::hessian(sprays_by_hand, par), tolerance = 1e-6)
  p <- objective$relist(par)
  expect_equal(12 * exp(p$mean + p$u) + p$u / p$sd^2,
               as.vector(rowsum(InsectSprays$count, InsectSprays$spray)), tolerance = 1e-10)
  expect_output(print(objective), paste0(format(sprays_by_hand(c(0, 0))), ".*Random: +u1, u2"))

  copy <- unserialize(serialize(objective, NULL))
  expect_equal(copy$fn(par), objective$fn(par), tolerance = 1e-12)
  expect_equal(copy$relist(par), p, tolerance = 1e-9)
  in_forks <- lapply_in_forks(1:2, \(mean) objective$fn(c(mean, 0)))
  expect_equal(in_forks, lapply(1:2, \(mean) sprays_by_hand(c(mean, 0))), tolerance = 1e-10)
})

test_that("a fit has the errors of both kinds of parameter", {
  expect_silent(fit <- fit_model(sprays_objective()))
  best <- nlminb(c(2, 0), sprays_by_hand)
  expect_equal(c(logLik(fit)), -best$objective, tolerance = 1e-10)
  expect_identical(attributes(logLik(fit))[c("df", "nobs")], list(df = 2L, nobs = 72L))
  expect_output(print(summary(fit)), "Random effects: 6 ")

  par <- unname(fit$par)
  covariance <- solve(numDeriv::hessian(sprays_by_hand, par))
  p <- fit$objective$relist(par)
  given_par <- 1 / (12 * exp(p$mean + p$u) + 1 / p$sd^2)
  moves <- numDeriv::jacobian(\(par) fit$objective$relist(par)$u, par)
  spread <- \(jacobian) sqrt(given_par + rowSums(jacobian %*% covariance * jacobian))
  expect_equal(estimates(fit, "random"),
               data.frame(term = paste0("u", 1:6), estimate = p$u, std_error = spread(moves)),
               tolerance = 1e-5)
  rates <- exp(p$mean + p$u) * spread(moves + rep(1:0, each = 6))
  expect_equal(estimates(fit, "derived")$std_error, c(rates, 2 * p$sd^2 * sqrt(covariance[2, 2])),
               tolerance = 1e-5)
  expect_equal(fit$objective$report(\(p) exp(p$mean + p$u), par)$std_error, rates, tolerance = 1e-5)
  expect_identical(rownames(fit$objective$report(par = par)), c("mean", "sd"))

  ends <- confint(fit, c("sd", "variance"), method = "profile")
  expect_equal(ends[2, ], ends[1, ]^2, tolerance = 1e-5)
  for (end in log(ends[1, ])) {
    least <- optimise(\(mean) sprays_by_hand(c(mean, end)), c(0, 4), tol = 1e-8)$objective
    expect_equal(2 * (least - fit$value), qchisq(0.95, 1), tolerance = 1e-5)
  }
  expect_equal(c(confint(fit, "u2")), p$u[[2]] + qnorm(c(0.025, 0.975)) * spread(moves)[[2]],
               tolerance = 1e-5)
  for (term in c("u2", "rate2")) {
    expect_refused(confint(fit, term, method = "profile"), "depends on random effects")
  }
})

test_that("a linear normal state-space model has the Kalman filter's likelihood", {
  y <- replace(as.vector(Nile) / 100, c(20:29, 77), NA)
  filter <- function(par) {
    level <- 10
    spread <- 4
    loss <- 0
    for (flow in y) {
      if (!is.na(flow)) {
        variance <- spread + exp(2 * par[[1L]])
        loss <- loss - dnorm(flow, level, sqrt(variance), log = TRUE)
        level <- level + spread / variance * (flow - level)
        spread <- spread - spread^2 / variance
      }
      level <- 9 + par[[3L]] * (level - 9)
      spread <- par[[3L]]^2 * spread + exp(2 * par[[2L]])
    }
    loss
  }
  vectorised <- function(p) {
    -sum(dnorm(p$x, c(10, 9 + p$phi * (p$x[-100] - 9)), c(2, rep(exp(p$step), 99)), log = TRUE),
         dnorm(y, p$x, exp(p$noise), log = TRUE)[!is.na(y)])
  }
  looped <- function(p) {
    loss <- -dnorm(p$x[1], 10, 2, log = TRUE)
    for (t in 2:100) {
      loss <- loss - dnorm(p$x[t], 9 + p$phi * (p$x[t - 1] - 9), exp(p$step), log = TRUE)
    }
    for (t in which(!is.na(y))) loss <- loss - dnorm(y[t], p$x[t], exp(p$noise), log = TRUE)
    loss
  }
  start <- list(noise = 0, step = 0, phi = 0.5, x = numeric(100))
  for (f in c(vectorised, looped)) {
    objective <- as_objective(f, start, random = "x")
    for (par in list(c(0.2, -1, 0.9), c(-3, 1, -0.5), c(1, -5, 1))) {
      expect_lt(abs(objective$fn(par) - filter(par)), 1e-9)
      expect_equal(objective$gr(par), numDeriv::grad(filter, par), tolerance = 1e-7)
    }
  }
})

test_that("a variance of 0 gives the simpler model and one warning", {
  even <- transform(InsectSprays, count = rep(c(3, 5, 4, 9, 2, 7), 12))
  simple <- glm(count ~ 1, poisson, even)
  objective <- sprays_objective(even)
  for (log_sd in c(0, -14, -22)) {
    warnings <- capture_warnings(fit <- fit_model(objective, start = c(0, log_sd)))
    expect_match(warnings, "lies on a bound for `sd`")
    expect_length(warnings, 1L)
    expect_true(fit$converged)
    expect_equal(c(logLik(fit)), c(logLik(simple)), tolerance = 1e-8)
    expect_equal(unlist(estimates(fit)[1L, -1L]), coef(summary(simple))[1:2], tolerance = 1e-5,
                 ignore_attr = TRUE)
    expect_lt(max(abs(as.matrix(estimates(fit, "random")[-1L]))), 1e-3)
  }
  # Where the likelihood is as flat, but the variance is not 0.
  expect_silent(fit <- fit_model(sprays_objective(), start = c(0, -22)))
  expect_equal(fit$value, nlminb(c(2, 0), sprays_by_hand)$objective)
})

test_that("a ridge is a warning, although differences give it a little curvature", {
  y <- sin(1:300)
  # Only the sum of the variances counts.
  split <- \(p) -sum(dnorm(y, p$u, p$sd[1], log = TRUE), dnorm(p$u, 0, p$sd[2], log = TRUE))
  for (other in c(0.3, 0.5, 2)) {
    objective <- as_objective(split, list(sd = c(1, other), u = 0 * y), random = "u",
                              constraints = positive)
    expect_warning(fit <- fit_model(objective), "not positive definite in `sd1`, `sd2`")
    expect_equal(sum(coef(fit)^2), mean(y^2), tolerance = 1e-6)
    expect_identical(estimates(fit)$std_error, c(NaN, NaN))
  }
  # A random walk has a level of its own.
  walk <- function(p) {
    -sum(dpois(Nile %/% 100, exp(p$mean + p$u), log = TRUE), dnorm(diff(p$u), 0, 0.1, log = TRUE))
  }
  expect_warning(fit_model(as_objective(walk, list(mean = 0, u = numeric(100)), random = "u")),
                 "not positive definite in `mean`")
})

test_that("effects may be fixed, bounded, elements of a vector, or all there is", {
  objective <- sprays_objective(fixed = list(u = 1:6 > 4))
  few <- droplevels(InsectSprays[1:48, ])
  rest <- -sum(dpois(InsectSprays$count[-(1:48)], exp(2), log = TRUE), 2 * dnorm(0, log = TRUE))
  expect_equal(objective$fn(c(2, 0)), sprays_by_hand(c(2, 0), few) + rest, tolerance = 1e-12)

  fit <- fit_model(sprays_objective(fixed = c("mean", "sd")))
  expect_equal(fit$value, sprays_by_hand(c(0, 0)), tolerance = 1e-12)
  expect_identical(c(nrow(estimates(fit)), nrow(estimates(fit, "random"))), c(0L, 6L))
  expect_output(print(fit), "^\nLog-likelihood")

  # On the log scale, the approximation for a gamma density is Stirling's.
  frailty <- as_objective(\(p) -dgamma(p[["z"]], p[["shape"]], log = TRUE), c(z = 1, shape = 5),
                          random = "z", constraints = list(z = c(0, Inf)))
  expect_equal(frailty$fn(5), lgamma(5) - (4.5 * log(5) - 5 + log(2 * pi) / 2), tolerance = 1e-9)
  expect_equal(frailty$relist(7), c(z = 7, shape = 7))
})

test_that("where there is no mode the value is NaN, and later calls are right", {
  f <- function(p) {
    if (p$a > 5) stop("too large")
    sum(exp(-p$u) + p$a * p$u)
  }
  environment(f) <- globalenv()
  objective <- as_objective(f, list(a = 1, u = c(0, 1)), random = "u")
  for (a in c(0, -1, 6, NA)) {
    expect_identical(c(objective$fn(a), objective$gr(a), objective$he(a)), rep(NaN, 3))
    expect_equal(objective$fn(2), 2 * (2 - 2 * log(2) + log(2 / (2 * pi)) / 2), tolerance = 1e-10)
  }
  expect_error(with_checks(objective$fn(6)), "too large")
  expect_refused(fit_model(objective, start = -1), "no mode of the random effects was found")
})

test_that("mistakes with random effects are refused", {
  start <- list(mean = 0, sd = 1, u = numeric(6))
  refused <- function(pattern, f = sprays, ...) {
    expect_refused(as_objective(f, start, d = InsectSprays, ...), pattern)
  }
  refused("`random` has `v`, which is not among", random = "v")
  refused("`random` must be names", random = 3)
  refused("does not use the random effects `u6`", \(p, d) sum(p$u[1:5]^2), random = "u")
  start$u <- 1:6
  refused("not the constraint \"increasing\"", random = "u", constraints = list(u = "increasing"))
  refused("is NaN at the starting values", \(p, d) sum(log(p$u - 2.5)), random = "u")
})
