# Extracted from test-promotion.R:37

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
table <- utils::read.table(header = TRUE, colClasses = "character", text = "
    a    b    common rdata like
    f64  0.5  f64    f64   f64
    f64  3L   f64    error f64
    f32  TRUE f32    error f32
    i8   3L   i8     i8    i8
    ui64 3L   ui64   ui64  ui64
    i64  3    f32    error error
    bool 3L   i32    error error
    bool TRUE bool   bool  bool
    f32  f64  f64    error error
    f64  f32  f64    error f64
    f32  i64  f32    error f32
    i32  f32  f32    error error
    i16  ui8  i16    error i16
    i32  ui32 i64    error error
    ui64 i8   error  error error
    1    2    f32    f32   f32
    1L   2L   i32    i32   i32
    1    2L   f32    error f32
    1L   2    f32    error error
    TRUE 2L   i32    error error
    1    f64  f64    f64   error")
column <- function(rule) unname(mapply(target, list(rule), table$a, table$b))
expect_identical(column(promotion_common()), table$common)
