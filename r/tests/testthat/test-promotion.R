operand <- function(text) {
  if (text %in% all_dtypes) nv_scalar(TRUE, text) else eval(str2lang(text))
}

target <- function(rule, ...) {
  tryCatch(
    unique(vapply(apply_promotion(lapply(c(...), operand), rule), dtype_name, "")),
    swage_error = \(error) "error"
  )
}

test_that("the built-in rules follow their table", {
  local_f32()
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
  expect_identical(column(promotion_rdata_common()), table$rdata)
  expect_identical(column(promotion_like(1)), table$like)
})

test_that("coerce, fallback and a fixed type", {
  local_f32()
  expect_identical(target(promotion_like(1, coerce = TRUE), "f32", "f64"), "f32")
  expect_identical(target(promotion_like(1, coerce = TRUE), "i32", "f32"), "i32")
  expect_identical(target(promotion_common(fallback = "f64"), "1L", "2L"), "f64")
  expect_identical(target(promotion_common(fallback = "f64"), "1", "f32"), "f32")
  expect_identical(target(promotion_common(fallback = "i64"), "1", "2"), "f32")
  expect_identical(target(promotion_common(), "1L", "bool", "i8"), "i8")
  expect_identical(target(promotion_dtype("i16"), "ui8", "1L"), "i16")
  expect_identical(target(promotion_dtype("i16"), "i32"), "error")
  expect_identical(target(promotion_dtype("i16", coerce = TRUE), "i32", "2"), "i16")
})

test_that("apply_promotion() keeps names, is idempotent, and leaves the rest alone", {
  once <- apply_promotion(list(lhs = nv_scalar(1, "f64"), rhs = 2), promotion_rdata_common())
  expect_output(print(dtype(once$rhs)), "<f64>", fixed = TRUE)
  expect_true(all.equal(apply_promotion(once, promotion_rdata_common()), once))
  some <- apply_promotion(list(a = f64(1), b = 2, c = c(k = 3L), d = "x"), promotion_common(1:2))
  expect_identical(some[3:4], list(c = c(k = 3L), d = "x"))
  expect_refused(apply_promotion(list(a = 1), promotion_common("z")), "z")
  expect_refused(apply_promotion(list(a = 1), promotion_like(2)), "2")
})

test_that("groups merge their rules' answers, and are checked at once", {
  rule <- promotion_grouped(
    promotion_like("a", on = "b"),
    promotion_grouped(promotion_dtype("i64", on = "c"), promotion_common(on = "d"))
  )
  expect_identical(rule(list(a = f64(1), b = 1, c = 1L, d = TRUE)),
                   c(list(NULL), lapply(c("f64", "i64", "bool"), as_dtype)))
  expect_refused(promotion_grouped(promotion_common(), promotion_common("a")))
  expect_refused(promotion_grouped(promotion_common(1), promotion_common("a")))
  expect_refused(promotion_grouped(rule, promotion_common("d")))
  expect_refused(promotion_grouped(\(args) list()), "PromotionRule")
})

test_that("a rule can be written in R", {
  widen <- function(args) lapply(args, \(x) if (peek_dtype(x) == "f32") as_dtype("f64"))
  rule <- promotion_rule(widen, "widen", note = 1)
  expect_s3_class(rule, c("PromotionRule", "function"), exact = TRUE)
  expect_identical(attributes(rule)[c("kind", "spec")],
                   list(kind = "widen", spec = list(on = NULL, note = 1)))
  expect_identical(plain(apply_promotion(list(0.1, 1L), rule)), list(0.1, 1L))
  traced <- jit(\(a, b) as_anvl_arrays(a = a, b = b, .promote = widen))(0.1, 1L)
  expect_identical(lapply(traced, dtype_name), list(a = "f64", b = "i32"))
  expect_identical(as.vector(traced$a), 0.1)
  expect_refused(apply_promotion(list(1), \(args) list("f32")), "DataType or NULL")
  expect_refused(apply_promotion(list(1), \(args) list()), "each of the 1")
})

test_that("rules print", {
  rules <- list(promotion_common(fallback = "f64"), promotion_like("a", "b", TRUE),
                promotion_rdata_common(), promotion_rule(identity, "mine"))
  expect_identical(vapply(rules, format, ""), c(
    "<promotion_common(fallback f64)>", "<promotion_like(\"a\", coerce) on \"b\">",
    "<promotion_rdata_common>", "<mine>"
  ))
})
