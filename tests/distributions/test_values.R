# Every density, distribution function and quantile against base R's.

# A log density is as good as the density, so near 0 its error is absolute.
agrees <- function(ours, theirs, variant) {
  size <- if (variant$kind == "d" && variant$log) pmax(abs(theirs), 1) else abs(theirs)
  (ours == theirs | (is.finite(theirs) & abs(ours - theirs) <= 1e-11 * size)) %in% TRUE
}

test_that("values are base R's to 1e-11, or else mpmath's", {
  local_sweep_seed()
  disputed <- character()
  for (key in swept_families()) {
    for (variant in variants) {
      parameters <- draw_parameters(key, points_times(40))
      first <- draw_first(key, variant, parameters, deepest = if (variant$log) 1e4 else 700)
      arguments <- c(list(first), parameters)
      ours <- as.double(in_swage(key, variant, arguments))
      differ <- !agrees(ours, in_base_r(key, variant, arguments), variant)
      disputed <- c(disputed, as_cases(key, variant, c(arguments, list(ours)))[differ])
    }
  }
  expect_exact("values", disputed)
})

test_that("mpmath takes base R's ordinary values, and refuses slightly other ones", {
  local_sweep_seed()
  cases <- function(factor) {
    unlist(lapply(swept_families(), function(key) {
      parameters <- families[[key]]$draw(\() 2.5, \() 1)
      lapply(variants, function(variant) {
        first <- if (variant$kind != "q") 1 - 0.3 * !families[[key]]$discrete else 0.3
        arguments <- c(list(if (variant$kind == "q" && variant$log) -first else first), parameters)
        value <- in_base_r(key, variant, arguments)
        change <- if (variant$kind == "q" && families[[key]]$discrete) sign(factor) else factor
        as_cases(key, variant, c(arguments, value + change * max(abs(value), 1)))
      })
    }))
  }
  expect_exact("values", cases(0))
  wrong <- cases(1e-10)
  output <- system2("python3", c(test_path("exact.py"), "values"), input = wrong, stdout = TRUE)
  expect_length(output, length(wrong) + 1)
})

# R 4.5 gives a beta with mass at 0 mass below 0, ignores the tail where both shapes are 0, and
# misses the median of t below one degree of freedom. For the negative binomial it has a finite log
# mass at an infinite size, and on the log scale passes a median that lies on a jump.
is_base_r_wrong <- function(key, variant, grid) {
  switch(paste0(variant$kind, key),
    pbeta = grid$first < 0 & (grid$shape1 == 0 | grid$shape2 == Inf),
    qbeta = !variant$lower & grid$shape1 == 0 & grid$shape2 == 0,
    qt = grid$first == (if (variant$log) log(0.5) else 0.5) & grid$df < 1,
    dnbinom = variant$log & grid$size == Inf & grid$prob < 1,
    qnbinom = grid$first == log(0.5) & grid$size == 20 & grid$prob == 0.5,
    qnbinom_mu = grid$first == log(0.5) & grid$size == 20 & grid$mu == 20,
    FALSE
  )
}

test_that("the edges of the support and the limits of the parameters are base R's", {
  for (key in swept_families()) {
    valid <- families[[key]]$valid
    limits <- lapply(formals(valid), \(x) c(-1, 0, 0.5, 1, 2, 20, Inf, NaN))
    for (variant in variants) {
      first <- c(-Inf, -1, 0, 0.25, 0.5, 1, 2, Inf, NaN)
      if (variant$kind == "q" && variant$log) first <- c(1, log(first[-(1:2)]))
      grid <- expand.grid(c(list(first = first), limits))
      expected <- in_base_r(key, variant, grid)
      ours <- as.double(in_swage(key, variant, grid))

      invalid <- !(do.call(valid, grid[-1]) %in% TRUE) | !complete.cases(grid)
      if (variant$kind == "q") invalid <- invalid | is.nan(in_base_r("norm", variant, grid[1]))
      # The normal and the uniform keep R's numbers for some parameters that are not valid.
      if (!key %in% c("norm", "unif")) expected[invalid] <- NaN
      # Where R has NaN for valid parameters, as for Inf / Inf, anything will do.
      right <- ifelse(is.na(expected), is.na(ours) | !invalid, agrees(ours, expected, variant))
      right <- right | (!invalid & is_base_r_wrong(key, variant, grid))
      wrong <- capture.output(head(cbind(grid, ours, expected)[!right, ], 12))
      expect(all(right), paste(c(paste(key, toString(variant)), wrong), collapse = "\n"))
    }
  }
})
