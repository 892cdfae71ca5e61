# sample_model() and its methods. The library's own tests have the exact moments under each
# constraint, the calibration, and the threads.

positive <- c(0, Inf)
briefly <- function(objective, ...) {
  suppressWarnings(sample_model(objective, chains = 2, warmup = 50, draws = 20, ...))
}
variables_of <- \(...) dimnames(as.array(briefly(as_objective(...))))$variable

expect_means <- function(draws, expected) {
  found <- summary(draws, names(expected), "mean", "mcse_mean", "sd")
  expect_lt(max(abs(found$mean - expected) / found$mcse_mean), 5)
  expect_lt(max(found$mcse_mean / found$sd), 0.1)
}

schools <- list(y = c(28, 8, -3, 7, -1, 1, 18, 12), se = c(15, 10, 16, 11, 9, 11, 10, 18))
schools_prior <- \(mu, tau) dnorm(mu, 0, 5, log = TRUE) + dcauchy(tau, 0, 5, log = TRUE)
schools_objective <- function(loss) {
  as_objective(loss, list(mu = 0, tau = 1, u = numeric(8)), d = schools, random = "u",
               constraints = list(tau = positive))
}
centred <- schools_objective(function(p, d) {
  -sum(schools_prior(p$mu, p$tau), dnorm(p$u, p$mu, p$tau, log = TRUE),
       dnorm(d$y, p$u, d$se, log = TRUE))
})
non_centred <- schools_objective(function(p, d) {
  theta <- p$mu + p$tau * p$u
  terms <- c(schools_prior(p$mu, p$tau), dnorm(p$u, log = TRUE),
             dnorm(d$y, theta, d$se, log = TRUE))
  list(-sum(terms), theta = theta, square = theta[1]^2)
})
draws <- suppressWarnings(sample_model(non_centred, seed = 1, target_accept = 0.95))

test_that("the non-centred eight schools agree with quadrature, also by Laplace's approximation", {
  grid <- expand.grid(mu = seq(-20, 30, 0.25), tau = seq(0.05, 80, 0.1))
  log_weights <- schools_prior(grid$mu, grid$tau)
  for (j in 1:8) {
    sd <- sqrt(grid$tau^2 + schools$se[[j]]^2)
    log_weights <- log_weights + dnorm(schools$y[[j]], grid$mu, sd, log = TRUE)
  }
  variance <- 1 / (1 / grid$tau^2 + 1 / 15^2)
  grid[["theta[1]"]] <- variance * (grid$mu / grid$tau^2 + 28 / 15^2)
  grid$square <- grid[["theta[1]"]]^2 + variance
  expected <- sapply(grid, weighted.mean, exp(log_weights))

  expect_means(draws, expected)
  expect_lt(sum(draws$sampler[, , "divergent__"]), 5)
  marginal <- suppressWarnings(sample_model(non_centred, 2, 300, seed = 1, laplace = TRUE))
  expect_means(marginal, expected)
  expect_identical(dimnames(as.array(marginal)), dimnames(as.array(draws)))
})

test_that("the centred eight schools and Neal's funnel report divergences", {
  funnel <- function(p) -dnorm(p$v, 0, 3, log = TRUE) - sum(dnorm(p$x, 0, exp(p$v / 2), log = TRUE))
  for (objective in list(centred, as_objective(funnel, list(v = 0, x = numeric(2))))) {
    warnings <- capture_warnings(found <- sample_model(objective, chains = 8, seed = 1))
    count <- sum(found$sampler[, , "divergent__"])
    expect_match(warnings[[1]], paste(":", count, "of 8000 .* divergent.* `target_accept`"))
    expect_identical(paste("sample_model:", found$problems), warnings)
  }
  expect_output(print(found, "v"), "Warning: [0-9]+ of 8000 transitions were divergent")
})

test_that("a conjugate model gives no warning, and matrices keep R's order", {
  counts <- matrix(c(10, 20, 30, 40, 50, 60), 2)
  loss <- \(p) list(-sum(counts * log(p$share)), twice = t(2 * p$share))
  objective <- as_objective(loss, list(share = matrix(1 / 3, 2, 3)), constraints = "simplex")
  found <- expect_no_warning(sample_model(objective, seed = 1, metric = "dense"))
  exact <- (counts + 1) / rowSums(counts + 1)
  expect_means(found, c("share[2,1]" = exact[2, 1], "share[1,3]" = exact[1, 3],
                        "twice[3,2]" = 2 * exact[2, 3], "twice[2,1]" = 2 * exact[1, 2]))
})

test_that("variables are named as in Stan, and fixed ones are left out", {
  squares <- \(p) sum(unlist(p)^2)
  start <- list(sd = 1, beta = c(a = 1, b = 2, c = 3), u = diag(2), more = list(x = 1, 1:2), k = 1)
  expect_identical(
    variables_of(squares, start, fixed = list(beta = c(b = TRUE), k = TRUE)),
    c("sd", "beta[1]", "beta[3]", "u[1,1]", "u[2,1]", "u[1,2]", "u[2,2]", "more.x", "more.2[1]",
      "more.2[2]")
  )
  expect_identical(variables_of(squares, c(1, 2)), c("par[1]", "par[2]"))
  expect_identical(variables_of(squares, list(none = numeric(), one = matrix(1))), "one[1,1]")
  derived <- \(p) list(sum(p^2), p[[1]] > 0, a = p, none = NULL, cube = array(p, c(1, 2, 1)))
  expect_identical(variables_of(derived, c(a = 1, b = 2)),
                   c("a", "b", "derived1", "a.1[1]", "a.1[2]", "cube[1,1,1]", "cube[1,2,1]"))
})

test_that("the draws follow `seed`, or else set.seed()", {
  set.seed(3)
  state <- .Random.seed
  seeded <- briefly(centred, seed = -5)
  expect_identical(.Random.seed, state)
  first <- briefly(centred)
  expect_false(identical(briefly(centred)$draws, first$draws))
  set.seed(3)
  expect_identical(briefly(centred), first)
  expect_identical(briefly(centred, seed = first$seed), first)
  expect_identical(unserialize(serialize(seeded, NULL)), seeded)
})

two_modes <- as_objective(\(p) p[["y"]]^2 - log(dnorm(p[["x"]], -10) + dnorm(p[["x"]], 10)),
                          c(x = 0, y = 0))

test_that("chains that disagree are a warning, with or without the package posterior", {
  run <- \(objective) sample_model(objective, chains = 24, warmup = 100, draws = 200, seed = 1)
  expect_warning(run(two_modes), "disagree on `x`, with an R-hat of up to [1-9].* more `warmup`")
  moved <- two_modes
  moved$par[["x"]] <- 10
  expect_gt(min(suppressWarnings(as.array(run(moved), "x"))), 0)

  local_mocked_bindings(has_posterior = \() FALSE)
  expect_warning(found <- run(two_modes), "seem to disagree on `x`.* install the package posterior")
  expect_output(print(found), "24 chains of 200.*install the package posterior")
  expect_refused(summary(found), "summary: needs the package posterior", "swage_error_unavailable")
})

test_that("the screen lets no high R-hat through", {
  set.seed(1)
  chain <- rep(1:4, each = 300)
  cases <- replicate(60, {
    size <- runif(1, 0.2, 1.2)
    cbind(rnorm(1200) + size * (chain == 1), rcauchy(1200) + 2 * size * (chain == 1),
          rnorm(1200) * (1 + 2 * size * (chain == 1)), rexp(1200)^4 * exp(3 * size * (chain > 2)),
          rnorm(1200) + size * seq(-1, 1, length.out = 300),
          rbinom(1200, 1, 0.5 * size * (chain == 1)))
  })
  cases <- array(cases, c(300, 4, 360))
  is_high <- apply(cases, 3L, posterior::rhat) > 1.05
  expect_gt(sum(is_high, na.rm = TRUE), 100)
  expect_gt(min(disagreement(cases)[which(is_high)]), suspect_ratio)
  expect_identical(disagreement(array(rep(c(1, NaN), each = 40), c(10, 4, 2))) > 0, c(NA, NA))
})

test_that("saturated trees, errors in a part of the space and improper densities are reported", {
  run <- \(f, par, ...) sample_model(as_objective(f, par), warmup = 200, draws = 500, seed = 1, ...)
  expect_match(capture_warnings(run(\(p) sum(p^2), 1:3, max_depth = 1)), all = FALSE,
               "[0-9]+ of 2000 trees were saturated at the depth 1.* `max_depth`")
  half_normal <- function(p) {
    if (p < 0) stop("it is negative")
    p^2 / 2
  }
  expect_match(capture_warnings(found <- run(half_normal, 1)), all = FALSE,
               "was not finite or failed.* `constraints`.*it is negative")
  expect_gte(min(as.array(found)), 0)
  expect_refused(run(\(p) -p, 1), "sample_model: the posterior seems improper")
  expect_match(capture_warnings(run(\(p) (p[1] + p[2])^2, 1:2, max_depth = 6)), "be improper",
               all = FALSE)
  idle <- suppressWarnings(as_objective(\(p) p$a^2, list(a = 1, b = 1)))
  expect_refused(sample_model(idle), "improper, since `f` does not use `b`")
  outside <- as_objective(\(p) -log(p) + p, 1)
  outside$par[] <- -9
  expect_refused(sample_model(outside), "sample_model: at the start and all around it, .* finite")
})

test_that("progress shows in an interactive session, and an error there stops the chains", {
  now <- 0
  local_mocked_bindings(is_interactive = \() TRUE, seconds_elapsed = \() now <<- now + 3)
  lines <- capture_messages(briefly(centred))
  expect_match(lines[[1]], "^\rsample_model: [0-9]+% of 140 iterations$")
  expect_match(lines[[length(lines)]], "^\r +\r$")
  handles <- count_handles()
  expect_s3_class(tryCatch(sample_model(centred, warmup = 2e9), message = identity), "message")
  expect_identical(count_handles(), handles)
})

test_that("summaries are those of posterior", {
  expect_identical(dim(as.array(draws)), c(1000L, 4L, 19L))
  expect_identical(dimnames(as.array(draws, c("tau", "u", "theta[2]")))$variable,
                   c("tau", paste0("u[", 1:8, "]"), "theta[2]"))
  rows <- summary(draws, c("tau", "mu"))
  tau <- as.array(draws)[, , "tau"]
  expect_s3_class(rows, "data.frame", exact = TRUE)
  expect_equal(unlist(rows[1, c("mean", "q95", "rhat", "ess_bulk")], use.names = FALSE),
               c(mean(tau), quantile(tau, 0.95)[[1]], posterior::rhat(tau),
                 posterior::ess_bulk(tau)))
  lines <- capture_output_lines(expect_invisible(print(draws, "tau")))
  expect_identical(lines[[1]], "<draws> of 19 variables: 4 chains of 1000, after a warm-up of 1000")
  expect_equal(scan(text = sub("tau", "", lines[[3]]), quiet = TRUE)[1:2],
               round(c(mean(tau), sd(tau)), 2))

  long <- briefly(as_objective(\(p) sum(p$u^2, p$last^2), list(u = numeric(300), last = 0)))
  expect_output(print(long), "\nu\\[19\\] [^\n]*\nlast [^\n]*\nsummary\\(\\) has 281 more")
  one <- suppressWarnings(sample_model(non_centred, chains = 1, warmup = 0, draws = 1))
  expect_output(print(one), "1 chain of 1,")
})

test_that("plot() draws two panels for each variable, and restores the device", {
  withr::local_pdf(NULL)
  panels <- 0L
  setHook("plot.new", \() panels <<- panels + 1L)
  withr::defer(setHook("plot.new", NULL, "replace"))
  expect_invisible(plot(draws))
  expect_identical(panels, 12L)
  odd <- briefly(as_objective(\(p) list(p^2, never = p * NaN, always = p * 0), 1))
  expect_output(print(odd), "never +NaN")
  plot(odd)
  plot(draws, "theta")
  expect_identical(panels, 12L + 6L + 16L)
  expect_identical(par("mfrow"), c(1L, 1L))
})

test_that("posterior and bayesplot take the draws as they are", {
  expect_identical(posterior::as_draws_df(draws)$tau, c(as.array(draws, "tau")))
  expect_identical(dim(posterior::as_draws_rvars(draws)$theta), 8L)
  expect_identical(posterior::ndraws(posterior::as_draws_matrix(draws)), 4000L)
  expect_equal(as.vector(posterior::summarise_draws(draws, "mean")$mean),
               unname(apply(as.array(draws), 3L, mean)))

  withr::local_pdf(NULL)
  nuts <- bayesplot::nuts_params(draws)
  expect_identical(nuts$Value[nuts$Parameter == "energy__" & nuts$Chain == 2L],
                   draws$sampler[, 2L, "energy__"])
  expect_identical(bayesplot::log_posterior(draws)$Value, c(draws$sampler[, , "lp__"]))
  tau <- as.array(draws)[, , "tau"]
  expect_equal(bayesplot::rhat(draws, "tau"), c(tau = posterior::rhat(tau)))
  expect_equal(bayesplot::neff_ratio(draws, "tau"), c(tau = posterior::ess_bulk(tau) / 4000))
  expect_setequal(suppressMessages(bayesplot::mcmc_trace(draws, "tau", np = nuts))$data$value, tau)
  expect_setequal(bayesplot::mcmc_hist(draws, "tau")$data$value, tau)
  expect_setequal(bayesplot::mcmc_scatter(draws, c("mu", "tau"))$data$y, tau)
})

test_that("mistakes in sampling are named", {
  expect_refused(sample_model(sum), "sample_model: `objective` must come from as_objective")
  mistakes <- list(
    chains = 0, chains = 1.5, chains = "4", warmup = -1, warmup = NA, draws = 0, draws = 1:2,
    draws = 3e9, seed = 0.5, seed = "a", max_depth = 0, max_depth = 31, target_accept = 1,
    target_accept = NA_real_, metric = "full", laplace = NA, laplace = NULL
  )
  for (i in seq_along(mistakes)) {
    expect_refused(do.call(sample_model, c(list(centred), mistakes[i])),
                   paste0("sample_model: `", names(mistakes)[[i]], "` must be"))
  }
  expect_refused(sample_model(centred, adapt_delta = 0.9), "`...` takes these .* `target_accept`")
  expect_refused(sample_model(centred, 1e6, draws = 1e9), "sample_model: the draws would take",
                 "swage_error_memory")
  only_random <- as_objective(\(p) p$u^2, list(u = 1), random = "u")
  expect_refused(sample_model(only_random, laplace = TRUE), "nothing to sample")
  expect_refused(plot(draws, "sigma"), "plot: there is no variable `sigma`, only `mu`, `tau`, `u`")
  expect_refused(summary(draws, 1), "summary: `variables` must be names")
})
