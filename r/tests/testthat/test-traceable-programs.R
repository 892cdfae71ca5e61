# Random programs (helper-programs.R). SWAGE_SWEEP_SCALE multiplies their number.

expect_programs_as_r <- function(grammar, count = 12L, unrolled = 0.1) {
  seeds <- seq_len(count * as.integer(Sys.getenv("SWAGE_SWEEP_SCALE", "1")))
  results <- with_backend("kernels", lapply(seeds, try_program, grammar))
  those_with <- \(what) seeds[vapply(results, \(result) length(result[[what]]) > 0L, NA)]
  expect_identical(those_with("wrong"), integer())
  expect_lte(length(those_with("errors")), 0.1 * length(seeds))
  expect_lte(length(those_with("unrolled")), unrolled * length(seeds))
}

test_that("a random program gives what R gives, and is seldom refused or unrolled", {
  expect_programs_as_r(general_grammar)
})

test_that("so does a random loop of the kinds that are rewritten", {
  expect_programs_as_r(loop_grammar)
})

test_that("so does a random loop that lengthens its variables", {
  expect_programs_as_r(growth_grammar, count = 3L, unrolled = 0.4)
})
