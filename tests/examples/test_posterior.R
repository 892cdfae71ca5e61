# The example of sample_model(), against sums over a grid.

test_that("posterior.R finds the means of the posterior, and plots it", {
  example <- run_example("posterior.R", then = list(
    summary(draws, NULL, "mean", "mcse_mean"), file.size(dir(pattern = "[.]png$"))
  ))
  grid <- expand.grid(median_dose = seq(1, 12, 0.05), steepness = seq(0.3, 4.5, 0.02))
  weights <- with(grid, dlnorm(median_dose, log(5), 2) * dexp(steepness, 0.5))
  for (i in 1:6) {
    chance <- with(grid, 1 / (1 + (median_dose / example$moths$dose[[i]])^steepness))
    weights <- weights * dbinom(example$moths$dead[[i]], 20, chance)
  }
  grid$dose_for_90 <- with(grid, median_dose * 9^(1 / steepness))
  found <- example$then[[1L]]
  expect_identical(found$variable, names(grid))
  expect_within(found$mean, sapply(grid, weighted.mean, weights), 5 * found$mcse_mean)
  expect_within(found$mcse_mean / found$mean, numeric(3), 0.01)
  expect_identical(example$then[[2L]] > 5000, c(TRUE, TRUE))
})
