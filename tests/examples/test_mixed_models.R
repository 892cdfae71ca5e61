# Mixed models against glmmTMB and lme4, written in each of the ways that users write them.
library(swage, warn.conflicts = FALSE)
data(cbpp, sleepstudy, grouseticks, Penicillin, Dyestuff2, package = "lme4", envir = environment())

positive <- c(0, Inf)
fit_to <- \(...) fit_model(as_objective(...))
normal_loss <- \(u, sd) -sum(dnorm(u, 0, sd, log = TRUE))

# The fit's parameters start with `beta` and `sd`. Its effects are in the reference's order, or in
# that order after `[order]`. helper.R defines expect_within().
# nolint start: object_usage_linter.
expect_as_glmmtmb <- function(fit, reference, order = TRUE) {
  expect_true(fit$converged)
  expect_within(c(logLik(fit)), c(logLik(reference)), 1e-6)
  expect_identical(attr(logLik(fit), "df"), attr(logLik(reference), "df"))
  fixed <- estimates(fit)
  table <- coef(summary(reference))$cond
  beta <- fixed[startsWith(fixed$term, "beta"), -1L]
  expect_within(beta, c(table[, 1:2]), 1e-3 * table[, 2L])
  sd <- fixed[startsWith(fixed$term, "sd"), -1L]
  theta <- head(summary(reference$sdr, "fixed")[names(reference$sdr$par.fixed) == "theta", ,
                                                drop = FALSE], nrow(sd))
  expect_within(list(log(sd$estimate), sd$std_error / sd$estimate), c(theta), 2e-3 * theta[, 2L])
  modes <- summary(reference$sdr, "random")
  expect_within(estimates(fit, "random")[order, -1L], c(modes), 1e-3 * modes[, 2L])
}

expect_as_lme4 <- function(fit, reference, distance) {
  expect_within(c(logLik(fit)), c(logLik(reference)), distance)
  table <- coef(summary(reference))
  expect_within(estimates(fit)[seq_len(nrow(table)), -1L], c(table[, 1:2]), distance * table[, 2L])
}
# nolint end

test_that("a binomial model matches, with an index, design matrices or a loop", {
  formula <- cbind(incidence, size - incidence) ~ period + (1 | herd)
  reference <- glmmTMB::glmmTMB(formula, cbpp, binomial)
  x <- model.matrix(~ period, cbpp)
  with_effects <- function(effects) {
    function(p, d) {
      eta <- as.vector(x %*% p$beta) + as.vector(effects(p$u))
      list(normal_loss(p$u, p$sd) - sum(dbinom(d$incidence, d$size, plogis(eta), log = TRUE)),
           eta = eta)
    }
  }
  looped <- function(p, d) {
    loss <- normal_loss(p$u, p$sd)
    eta <- numeric(nrow(d))
    for (i in seq_len(nrow(d))) {
      eta[i] <- sum(x[i, ] * p$beta) + p$u[d$herd[i]]
      loss <- loss - dbinom(d$incidence[i], d$size[i], plogis(eta[i]), log = TRUE)
    }
    list(loss, eta = eta)
  }
  dense <- model.matrix(~ herd - 1, cbpp)
  sparse <- Matrix::sparse.model.matrix(~ herd - 1, cbpp)
  predicted <- predict(reference, se.fit = TRUE)
  for (f in c(with_effects(\(u) u[cbpp$herd]), with_effects(\(u) dense %*% u),
              with_effects(\(u) sparse %*% u), looped)) {
    fit <- fit_to(f, list(beta = numeric(4), sd = 1, u = numeric(15)), d = cbpp, random = "u",
                  constraints = list(sd = positive))
    expect_as_glmmtmb(fit, reference)
    expect_within(estimates(fit, "derived")[-1L], predicted, 1e-4)
  }
  # By default lme4's search for the modes stops early.
  control <- lme4::glmerControl("bobyqa", tolPwrss = 1e-13)
  expect_as_lme4(fit, lme4::glmer(formula, cbpp, binomial, control = control), 1e-3)
  expect_within(log(confint(fit, "sd", method = "profile")),
                c(confint(reference, "theta_", method = "uniroot")[, 1:2]), 1e-3)
})

test_that("Poisson and negative binomial models match, with nested effects", {
  x <- model.matrix(~ YEAR + cHEIGHT, grouseticks)
  start <- list(beta = numeric(4), sd = c(1, 1), brood = numeric(118), site = numeric(63))
  ticks <- function(p, d) {
    mean <- exp(x %*% p$beta + p$brood[d$BROOD] + p$site[d$LOCATION])
    seen <- if (is.null(p$size)) dpois(d$TICKS, mean, log = TRUE) else
      dnbinom(d$TICKS, p$size, mu = mean, log = TRUE)
    normal_loss(p$brood, p$sd[1]) + normal_loss(p$site, p$sd[2]) - sum(seen)
  }
  formula <- TICKS ~ YEAR + cHEIGHT + (1 | BROOD) + (1 | LOCATION)
  fit <- fit_to(ticks, start, d = grouseticks, random = c("brood", "site"),
                constraints = list(sd = positive))
  expect_as_glmmtmb(fit, glmmTMB::glmmTMB(formula, grouseticks, poisson))

  fit <- fit_to(ticks, c(start, size = 1), d = grouseticks, random = c("brood", "site"),
                constraints = list(sd = positive, size = positive))
  reference <- glmmTMB::glmmTMB(formula, grouseticks, glmmTMB::nbinom2)
  expect_as_glmmtmb(fit, reference)
  expect_within(coef(fit)[["size"]], sigma(reference), 1e-3)
})

slopes <- function(p, d) {
  mean <- p$beta[1] + p$u[d$Subject, 1] + (p$beta[2] + p$u[d$Subject, 2]) * d$Days
  covariance <- p$correlation * outer(p$sd, p$sd)
  normal_loss(d$Reaction - mean, p$noise) -
    sum(mvtnorm::dmvnorm(p$u, sigma = covariance, log = TRUE))
}
fit_slopes <- function(d, sd) {
  start <- list(beta = c(0, 0), sd = c(sd, sd), correlation = diag(2), noise = sd,
                u = matrix(0, 18, 2))
  fit_to(slopes, start, d = d, random = "u",
         constraints = list(sd = positive, noise = positive, correlation = "correlation"))
}

test_that("a normal model matches, with correlated effects", {
  fit <- fit_slopes(sleepstudy, 10)
  formula <- Reaction ~ Days + (Days | Subject)
  expect_as_glmmtmb(fit, glmmTMB::glmmTMB(formula, sleepstudy), order = c(rbind(1:18, 19:36)))
  reference <- lme4::lmer(formula, sleepstudy, REML = FALSE)
  expect_as_lme4(fit, reference, 1e-3)
  expect_within(coef(fit)[c("sd1", "sd2", "correlation2", "noise")],
                as.data.frame(lme4::VarCorr(reference))$sdcor, 5e-3)
})

test_that("a normal model matches, with crossed effects", {
  crossed <- function(p, d) {
    normal_loss(d$diameter - p$beta - p$plate[d$plate] - p$sample[d$sample], p$noise) +
      normal_loss(p$plate, p$sd[1]) + normal_loss(p$sample, p$sd[2])
  }
  start <- list(beta = 0, sd = c(1, 1), noise = 1, plate = numeric(24), sample = numeric(6))
  fit <- fit_to(crossed, start, d = Penicillin, random = c("plate", "sample"),
                constraints = list(sd = positive, noise = positive))
  formula <- diameter ~ (1 | plate) + (1 | sample)
  expect_as_glmmtmb(fit, glmmTMB::glmmTMB(formula, Penicillin))
  expect_as_lme4(fit, lme4::lmer(formula, Penicillin, REML = FALSE), 1e-3)
})

test_that("a variance of 0 matches lme4's singular fit", {
  batches <- function(p, d) {
    normal_loss(d$Yield - p$beta - p$u[d$Batch], exp(p$log_noise)) + normal_loss(p$u, exp(p$log_sd))
  }
  start <- list(beta = 0, log_sd = 0, log_noise = 0, u = numeric(6))
  warnings <- capture_warnings(fit <- fit_to(batches, start, d = Dyestuff2, random = "u"))
  expect_length(warnings, 1L)
  expect_match(warnings, "bound for `log_sd`")
  reference <- suppressMessages(lme4::lmer(Yield ~ (1 | Batch), Dyestuff2, REML = FALSE))
  expect_as_lme4(fit, reference, 1e-5)
})

test_that("so do a correlation of 1, and one between effects that do not vary", {
  seen <- character()
  for (seed in c(1, 2, 5)) {
    set.seed(seed)
    d <- transform(sleepstudy, Days = rnorm(180), Reaction = rnorm(180))
    warnings <- capture_warnings(fit <- fit_slopes(d, 1))
    reference <- suppressMessages(lme4::lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE))
    expect_length(warnings, as.integer(lme4::isSingular(reference)))
    expect_true(fit$converged)
    expect_within(c(logLik(fit)), c(logLik(reference)), 1e-5)
    # lme4's errors take the variances as known.
    expect_as_lme4(fit, reference, 0.02)
    seen <- c(seen, warnings)
  }
  expect_match(seen, "bound for `correlation2`", all = FALSE)
  expect_match(seen, "`sd1`, `sd2`, where the data says nothing of `correlation2`", all = FALSE)
})

test_that("random coefficients give the restricted likelihood", {
  one_way <- function(p, d) {
    normal_loss(d$diameter - p$beta - p$u[d$plate], p$noise) + normal_loss(p$u, p$sd)
  }
  fit <- fit_to(one_way, list(beta = 0, sd = 1, noise = 1, u = numeric(24)), d = Penicillin,
                random = c("beta", "u"), constraints = list(sd = positive, noise = positive))
  expect_within(c(logLik(fit)), c(logLik(lme4::lmer(diameter ~ (1 | plate), Penicillin))), 1e-6)
})
