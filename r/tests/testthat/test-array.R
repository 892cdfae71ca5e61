test_that("R data gives an array its shape and type", {
  local_f32()
  expect_identical(shape(nv_array(1)), 1L)
  expect_identical(shape(nv_scalar(1)), integer())
  expect_identical(shape(nv_array(1, integer())), integer())
  expect_identical(dim(nv_array(array(0, 2:4))), 2:4)
  expect_identical(length(nv_array(array(0, 2:4))), 24L)
  expect_identical(shape(nv_array(double(), c(0, 2))), c(0L, 2L))
  expect_identical(vapply(list(1, 1L, TRUE), \(x) dtype_name(nv_array(x)), ""),
                   c("f32", "i32", "bool"))
  expect_refused(nv_array(double()), "nv_array: empty data needs `shape`")
  expect_refused(nv_array(1:5, c(2, 3)), "6 elements, but `data` has 5")
  expect_refused(nv_array(1:2, c(-1, -2)), "negative")
  expect_refused(nv_scalar(1:2), "nv_scalar")
})

test_that("elements are in column-major order unless by row", {
  expect_identical(as_array(nv_array(1:24, 2:4)), array(1:24, 2:4))
  expect_identical(as_array(nv_array(1:24, 2:4, byrow = TRUE)), aperm(array(1:24, 4:2)))
  expect_identical(as.matrix(nv_matrix(1:6, ncol = 2, byrow = TRUE)), matrix(1:6, 3, byrow = TRUE))
  expect_identical(as_array(nv_matrix(7L, nrow = 2)), matrix(7L, 2, 1))
  expect_identical(as_array(nv_matrix(7L, 2, 3)), matrix(7L, 2, 3))
  expect_refused(nv_matrix(1:5, nrow = 2))
  expect_refused(nv_matrix(1:4), "`nrow` or `ncol`")
  expect_identical(arr(3, 1), array(c(3, 1)))
  expect_identical(arr(0L, shape = 2:3), array(0L, 2:3))
})

test_that("raw bytes go in and out", {
  bytes <- writeBin(1:4, raw(), size = 2L, endian = "little")
  x <- nv_array(bytes, c(2, 2), "i16")
  expect_identical(as_array(x), matrix(1:4, 2))
  expect_identical(as_raw(x), bytes)
  expect_identical(as_raw(x, row_major = TRUE), bytes[c(1, 2, 5, 6, 3, 4, 7, 8)])
  expect_identical(as_array(nv_array(bytes, c(2, 2), "i16", byrow = TRUE)), t(matrix(1:4, 2)))
  expect_identical(as_raw(nv_array(c(TRUE, FALSE))), as.raw(1:0))
  expect_refused(nv_array(bytes, 3, "i16"), "6 bytes, but `data` has 8")
  expect_refused(nv_array(bytes), "needs `shape` and `dtype`")
  expect_refused(x + as.raw(1), "`e2` .* raw")
})

test_that("an array passes through nv_array() only as it is", {
  x <- nv_array(1:2)
  expect_true(all.equal(nv_array(x, 2, "i32", "cpu"), x))
  expect_refused(nv_array(x, c(1, 2)), "another shape")
  expect_refused(nv_array(x, dtype = "i8"), "nv_convert")
  expect_refused(nv_array(x, byrow = TRUE), "byrow")
  expect_refused(jit(\(x) nv_array(x))(1), "traced")
})

test_that("R values have a shape and no type", {
  expect_identical(lapply(list(1, 1:3, matrix(0, 1, 1), stats::ts(1:2)), shape),
                   list(integer(), 3L, c(1L, 1L), 2L))
  expect_identical(axes(matrix(0, 2, 3)), 1:2)
  expect_refused(dtype(1), "no dtype")
  expect_refused(jit(\(x) dtype(x))(1), "no dtype")
  expect_identical(peek_dtype(1L), as_dtype("i32"))
  expect_identical(vapply(list(1, 1:2, NA_real_, NA, "a", factor(1), list(1)), is_arrayish, NA),
                   rep(c(TRUE, FALSE), 4:3))
  expect_false(is_arrayish(1, convert_ok = FALSE))
})

test_that("R values take their type at each use", {
  local_f32()
  expect_identical(as.vector(f64(3) * 0.1), 3 * 0.1)
  expect_identical(as.vector(jit(\(x, k) x * k * 0.1)(f64(3), 0.7)), 3 * 0.7 * 0.1)
  expect_no_match(repr(stablehlo(trace_fn(\(x) x * 0.1, list(nv_scalar(1))))[[1]]), "f64")
  mixed <- jit(\(v) v * 3 + f64(0))(0.1)
  expect_identical(as.vector(mixed), round_f32(round_f32(0.1) * 3))
  expect_identical(dtype_name(mixed), "f64")
  both <- jit(\(v) list(v + nv_scalar(0), v + f64(0)))(0.1)
  expect_identical(plain(both), list(round_f32(0.1), 0.1))
})

test_that("R values are checked against their range, and arrays wrap", {
  expect_refused(nv_scalar(1L, "ui16") + (-5L), "^[+]: .*ui16")
  expect_refused(nv_scalar(1L, "i8") + 200L, "200")
  expect_refused(nv_convert(300L, "ui8"), "300")
  add <- jit(\(x, k) x + k)
  expect_identical(as.vector(add(nv_scalar(1L, "i8"), 100L)), 101L)
  expect_refused(add(nv_scalar(1L, "i8"), 200L), "200")
  expect_identical(as.vector(nv_convert(nv_scalar(300L), "ui8")), 44L)
  expect_identical(as.vector(nv_convert(-2.7, "i32")), -2L)
  expect_identical(as.character(nv_convert(5e9, "i64")), "5000000000")
  expect_identical(as.vector(nv_array(2.9, dtype = "i32")), 2L)
  expect_refused(nv_array(5e9, dtype = "i32"))
})

test_that("NA goes in only where a type can hold it", {
  for (data in list(NA, NA_integer_, NA_real_)) {
    expect_true(is.na(as.vector(expect_silent(nv_array(data, dtype = "f32")))))
    for (dtype in c("bool", "i8", "i32", "i64")) expect_refused(nv_array(data, dtype = dtype))
  }
  expect_true(is.nan(as.vector(nv_array(c(1L, NA, 3L, 4L), c(2, 2), "f64", byrow = TRUE)))[[3]])
  expect_refused(nv_array(NaN, dtype = "i32"))
  for (missing in list(NA, NA_integer_, NA_real_)) expect_true(is.na(as.vector(f64(1) + missing)))
  least <- as.raw(c(0, 0, 0, 128))
  expect_identical(as_raw(nv_array(least, 1, "i32")), least)
})

test_that("integer64 goes only into 64-bit arrays", {
  big <- bit64::as.integer64("9007199254740993")
  expect_identical(as.vector(nv_array(big)), big)
  expect_identical(bit64::as.integer64(nv_array(big, dtype = "ui64")), big)
  expect_refused(nv_array(big, dtype = "f64"), "i64 or ui64")
  expect_refused(nv_array(-big, dtype = "ui64"))
  expect_refused(nv_add(1L, big), "integer64")
})

test_that("data frames and time series are their numbers, and other classes are refused", {
  expect_equal(as_array(nv_array(cars)), unname(as.matrix(cars)))
  expect_identical(as.vector(f64(0) + Nile), as.vector(Nile))
  expect_identical(as.vector(Nile - f64(1)), as.vector(Nile) - 1)
  expect_refused(nv_array(iris), "column `Species`.*factor")
  expect_refused(nv_array(data.frame(day = Sys.Date())), "column `day`.*Date")
  expect_refused(nv_array(factor("a")), "factor")
  expect_refused(nv_array("a"), "text")
  expect_refused(nv_scalar(1) + Sys.Date(), "Date")
})

test_that("each type comes back as its R type", {
  classes <- vapply(all_dtypes, \(dtype) class(as.vector(nv_array(1L, dtype = dtype))), "")
  expected <- c("logical", rep("integer", 3), "integer64", "integer", "integer", "integer64",
                "integer64", "numeric", "numeric")
  expect_identical(unname(classes), expected)
  expect_identical(as_array(nv_array(1:2)), array(1:2))
  expect_identical(as_array(nv_scalar(2L)), 2L)
  expect_identical(dim(as_array(nv_array(1:4, c(2, 2), "i64"))), c(2L, 2L))
  expect_identical(as.double(nv_array(c(TRUE, FALSE))), c(1, 0))
  expect_identical(as.double(nv_array(5e9, dtype = "i64")), 5e9)
  expect_identical(as.integer(nv_array(c(-2.7, 2.7))), c(-2L, 2L))
  expect_refused(as.logical(nv_array(1L)), "bool")
  expect_refused(bit64::as.integer64(nv_array(1)), "integer")
  expect_refused(as.matrix(nv_array(1:2)), "two axes")
  expect_refused(as.vector(nv_array(1), "list"), "mode")
})

test_that("`check` reports what R misreads", {
  top_bit <- \(dtype, size) nv_array(as.raw(c(rep(0, size - 1), 128)), 1, dtype)
  for (x in list(top_bit("i32", 4), top_bit("i64", 8), top_bit("ui64", 8))) {
    expect_warning(as_array(x), "NA")
    expect_refused(as_array(x, check = "err"), "NA")
    expect_true(is.na(expect_silent(as_array(x, check = FALSE))))
  }
  expect_refused(as_array(nv_scalar(1), check = TRUE), "`check`")
})

test_that("a traced value has no elements and no device", {
  readers <- list(as_array, as_raw, as.double, as.integer, as.vector, as.list, as.character, device)
  for (reader in readers) expect_refused(jit(\(x) reader(x))(nv_scalar(1L)), "traced")
})

test_that("arrays print", {
  local_f32()
  expect_identical(
    capture.output(f64(matrix(c(0.25, -3, 12, NaN), 2))),
    c("AnvlArray", "  0.2500 12.0000", " -3.0000     nan", "[ CPUf64{2,2} ] ")
  )
  withr::with_options(list(pjrt.print_max_rows = 2),
                      expect_output(print(nv_array(1:5)), "truncated"))
  expect_output(str(list(a = nv_array(1:2))), "a: AnvlArray\\(dtype=i32, shape=2\\)")
  expect_output(expect_identical(nv_print(2), 2), "RData.*printed at f32")
})

test_that("nv_print() prints in program order on each back end", {
  f <- jit(\(x) nv_print(nv_print(x + 1L) * 2L))
  for (backend in backends) {
    lines <- capture.output(invisible(with_backend(backend, f(nv_scalar(1L)))))
    expect_identical(trimws(lines[c(2, 3, 5)]), c("2", "[ i32{} ]", "4"))
  }
})
