# The R tests that need XLA's plugin, Linux or the checkout. They share the package's helpers.
source(testthat::test_path("..", "..", "r", "tests", "testthat", "helper-core.R"), local = TRUE)
