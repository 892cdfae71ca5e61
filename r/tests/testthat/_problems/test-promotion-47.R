# Extracted from test-promotion.R:47

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
operand <- function(text) {
  if (text %in% all_dtypes) nv_scalar(TRUE, text) else eval(str2lang(text))
}
target <- function(rule, ...) {
  tryCatch(
    unique(vapply(apply_promotion(lapply(c(...), operand), rule), dtype_name, "")),
    swage_error = \(error) "error"
  )
}

# test -------------------------------------------------------------------------
expect_identical(target(promotion_like(1, coerce = TRUE), "f32", "f64"), "f32")
expect_identical(target(promotion_like(1, coerce = TRUE), "i32", "f32"), "i32")
expect_identical(target(promotion_common(fallback = "f64"), "1L", "2L"), "f64")
expect_identical(target(promotion_common(fallback = "f64"), "1", "f32"), "f32")
expect_identical(target(promotion_common(fallback = "i64"), "1", "2"), "f32")
