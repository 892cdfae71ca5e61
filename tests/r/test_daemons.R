# Models on mirai's daemons, which get each objective by serialization and have one thread each.

local_daemons <- function(envir = parent.frame()) {
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::with_envvar(c(R_LIBS = libraries, SWAGE_NUM_THREADS = 1), {
    mirai::daemons(2, dispatcher = FALSE)
  })
  withr::defer(mirai::daemons(0), envir)
}

sprays_objective <- function(d) {
  loss <- function(p, d) {
    prior <- dnorm(p$mean, 0, 5, log = TRUE) + dexp(p$sd, log = TRUE)
    rate <- exp(p$mean + p$sd * p$u[d$spray])
    -sum(dpois(d$count, rate, log = TRUE), dnorm(p$u, log = TRUE), prior)
  }
  # Tests run below swage's namespace, so a daemon would take this for a function of swage's own.
  environment(loss) <- globalenv()
  as_objective(loss, list(mean = 0, sd = 1, u = numeric(6)), d = d, random = "u",
               constraints = list(sd = c(0, Inf)))
}

local_daemons()

test_that("fits with random effects are those of this process", {
  objectives <- lapply(split(InsectSprays, 1:2), sprays_objective)
  there <- mirai::mirai_map(objectives, swage::fit_model)[mirai::.stop]
  here <- lapply(objectives, fit_model)
  expect_false(identical(coef(here[[1]]), coef(here[[2]])))
  for (summarise in list(coef, vcov, logLik, estimates)) {
    expect_identical(lapply(there, summarise), lapply(here, summarise))
  }
})

test_that("sets of chains are those of this process", {
  # Chains this short are warned of.
  draw <- function(seed, objective) {
    suppressWarnings(swage::sample_model(objective, 2, warmup = 100, draws = 100, seed = seed))
  }
  environment(draw) <- baseenv()
  objective <- sprays_objective(InsectSprays)
  there <- mirai::mirai_map(1:2, draw, .args = list(objective = objective))[mirai::.stop]
  here <- lapply(1:2, draw, objective)
  expect_identical(dim(as.array(here[[1]])), c(100L, 2L, 8L))
  expect_false(identical(as.array(here[[1]]), as.array(here[[2]])))
  expect_identical(lapply(there, as.array), lapply(here, as.array))
})
