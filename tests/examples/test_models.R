# Each example against an answer that owes nothing to swage.

infert_fit <- glm(case ~ spontaneous + induced + age + parity, binomial, infert, epsilon = 1e-14)

test_that("logistic.R finds the coefficients of glm()", {
  expect_within(run_example("logistic.R")$fit$par, coef(infert_fit), 1e-6)
})

test_that("standard_errors.R finds those of glm()", {
  example <- run_example("standard_errors.R")
  expected <- coef(summary(infert_fit))[, 1:2]
  expect_identical(example$coefficients$term, rownames(expected))
  expect_within(example$coefficients[-1], c(expected), 1e-6)
  odds <- exp(expected[2:3, 1])
  expect_within(example$odds_ratios[-1], c(odds, odds * expected[2:3, 2]), 1e-5)
})

test_that("gaussian_process.R agrees with the textbook's formulas", {
  example <- run_example("gaussian_process.R")
  year <- c(time(LakeHuron))
  level <- c(LakeHuron - mean(LakeHuron))
  kernel <- \(p, a, b) p[1]^2 * exp(-outer(a, b, `-`)^2 / (2 * p[2]^2))
  covariance <- \(p) kernel(p, year, year) + diag(p[3]^2, length(year))
  loss <- \(p) determinant(covariance(p))$modulus + sum(level * solve(covariance(p), level))
  best <- optim(c(0, 1, -1), \(log_p) loss(exp(log_p)), control = list(reltol = 1e-13))$par
  expect_within(example$fit$par, best, 1e-4)

  p <- exp(example$fit$par)
  cross <- kernel(p, year, example$new_year)
  weights <- solve(covariance(p), cross)
  expect_within(example$forecast$mean, level %*% weights, 1e-9)
  expect_within(example$forecast$sd, sqrt(p[1]^2 - colSums(weights * cross)), 1e-9)
})

test_that("metropolis.R draws from the conjugate posterior", {
  example <- run_example("metropolis.R")
  probs <- c(0.025, 0.25, 0.5, 0.75, 0.975)
  # Four standard errors in the tails, with one draw in five independent.
  expected <- qgamma(probs, sum(discoveries) + 2, length(discoveries) + 1)
  expect_within(quantile(example$rate, probs), expected, 0.01)
})

test_that("network.R follows backpropagation in base R", {
  example <- run_example("network.R")
  start <- swage::flatten(swage::map_tree(example$untrained, swage::as_array))
  hidden_layer <- rbind(start[[1]], start[[2]])
  output_layer <- rbind(start[[3]], start[[4]])
  x <- cbind(example$x[!example$held_out, ], 1)
  y <- diag(3)[example$species[!example$held_out], ]
  losses <- double(500)
  for (step in 1:500) {
    hidden <- tanh(x %*% hidden_layer)
    p <- proportions(exp(cbind(hidden, 1) %*% output_layer), 1)
    losses[step] <- -sum(y * log(p)) / nrow(x)
    error <- (p - y) / nrow(x)
    hidden_error <- tcrossprod(error, head(output_layer, -1)) * (1 - hidden^2)
    output_layer <- output_layer - 0.2 * crossprod(cbind(hidden, 1), error)
    hidden_layer <- hidden_layer - 0.2 * crossprod(x, hidden_error)
  }
  expect_within(example$losses, losses, 1e-5)
  expect_gt(mean(example$guesses == example$species[example$held_out]), 0.9)
})

test_that("kalman.R finds the variances of StructTS(), and their standard errors", {
  variances <- run_example("kalman.R")$variances
  # StructTS() has a slightly different prior for the first level.
  expected <- StructTS(Nile, "level")$coef
  expect_within(variances$estimate, expected, 1e-4 * expected)
  hessian <- optimHess(variances$estimate, local_level_loss, flow = Nile,
                       control = list(ndeps = c(1, 10)))
  expected <- sqrt(diag(solve(hessian)))
  expect_within(variances$std_error, expected, 1e-4 * expected)
})

test_that("ode.R finds the fit of nls() to the equation's exact solution", {
  example <- run_example("ode.R")
  exact <- nls(conc ~ SSfol(Dose, Time, lKe, lKa, lCl), example$subject[-1, ],
               control = list(tol = 1e-7))
  expect_within(log(example$rates$estimate), coef(exact), 1e-5)
})

test_that("hmc.R draws from the known posterior with four chains, and plots them", {
  example <- run_example("hmc.R", then = {
    dev.off()
    file.size("Rplots.pdf")
  })
  fit <- lm(scale(dist) ~ scale(speed), cars)
  half <- df.residual(fit) / 2
  means <- c(coef(fit), (log(deviance(fit) / 2) - digamma(half)) / 2)
  sds <- sqrt(c(diag(vcov(fit)) * half / (half - 1), trigamma(half) / 4))
  expect_identical(dim(example$kept), c(4500L, 3L, 4L))
  expect_within(apply(example$kept, 2:3, mean), rep(means, 4), 0.07 * sds)
  expect_within(apply(example$kept, 2:3, sd), rep(sds, 4), 0.07 * sds)
  correlations <- cor(example$kept[, "slope", ])
  expect_lt(max(abs(correlations[upper.tri(correlations)])), 0.07)
  expect_gt(example$then, 20000)
})
