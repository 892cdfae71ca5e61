test_that("the functions of glm()'s families take traced values", {
  successes <- c(0, 1, 0.25)
  for (family in list(binomial(), binomial("probit"), binomial("cloglog"), poisson())) {
    expect_as_r(\(p) family$dev.resids(successes, family$linkinv(p / 2), 1:3))
    expect_as_r(\(p) family$linkfun(family$linkinv(p / 2)) + family$mu.eta(p))
  }
})

test_that("the logit stays away from 0 and 1 as it does in R", {
  family <- binomial()
  expect_as_r(\(p) log(family$linkinv(-abs(p) * 40)) + log(family$mu.eta(p * 40)))
})
