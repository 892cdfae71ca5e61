test_that("data types parse, print and compare", {
  for (name in all_dtypes) expect_identical(as.character(as_dtype(name)), name)
  expect_identical(as_dtype("pred"), as_dtype("bool"))
  expect_identical(as_dtype("i1"), as_dtype("bool"))
  expect_output(print(as_dtype("f32")), "^<f32>$")
  expect_true(as_dtype("f32") == "f32")
  expect_true(as_dtype("f32") != as_dtype("f64"))
  expect_false(is_dtype("f32"))
  expect_refused(as_dtype("float"), "as_dtype: .*\"float\"")
  for (name in c("f16", "bf16", "c64", "c128")) {
    expect_true(is_dtype(as_dtype(name)))
    expect_refused(nv_scalar(1, as_dtype(name)), name)
  }
})

test_that("common_dtype() follows its table", {
  table <- as.matrix(utils::read.table(text = "
    bool i8  i16 i32 i64 ui8  ui16 ui32 ui64 f32 f64
    i8   i8  i16 i32 i64 i16  i32  i64  -    f32 f64
    i16  i16 i16 i32 i64 i16  i32  i64  -    f32 f64
    i32  i32 i32 i32 i64 i32  i32  i64  -    f32 f64
    i64  i64 i64 i64 i64 i64  i64  i64  -    f32 f64
    ui8  i16 i16 i32 i64 ui8  ui16 ui32 ui64 f32 f64
    ui16 i32 i32 i32 i64 ui16 ui16 ui32 ui64 f32 f64
    ui32 i64 i64 i64 i64 ui32 ui32 ui32 ui64 f32 f64
    ui64 -   -   -   -   ui64 ui64 ui64 ui64 f32 f64
    f32  f32 f32 f32 f32 f32  f32  f32  f32  f32 f64
    f64  f64 f64 f64 f64 f64  f64  f64  f64  f64 f64"))
  common <- function(a, b) tryCatch(as.character(common_dtype(a, b)), swage_error = \(e) "-")
  expect_identical(outer(all_dtypes, all_dtypes, Vectorize(common, USE.NAMES = FALSE)),
                   unname(table))
})

defaults <- function() {
  paste(default_dtypes(), collapse = " ")
}

test_that("the option sets the defaults, and its entry for pjrt wins", {
  expect_identical(default_dtypes(), list(float = as_dtype("f64"), int = as_dtype("i32")))
  local_f32()
  expect_identical(defaults(), "f32 i32")
  options(anvl.default_dtypes = list(pjrt = list(int = "i64"), int = "i16", float = "f64"))
  expect_identical(defaults(), "f64 i64")
  expect_identical(with_backend("kernels", defaults()), "f64 i64")
})

test_that("local defaults merge, end with their frame, and fail at first use", {
  with_default_dtypes(c(float = "f32"), {
    expect_identical(with_default_dtypes(list(int = as_dtype("i64")), defaults()), "f32 i64")
    expect_identical(defaults(), "f32 i32")
  })
  expect_null(getOption("anvl.default_dtypes"))
  local({
    local_default_dtypes(c(float = "i8"))
    expect_refused(nv_scalar(1), "\"i8\" cannot be the default float")
  })
  expect_identical(defaults(), "f64 i32")
  expect_refused(local_default_dtypes("f64"), "named by")
})

test_that("variables of the environment count while the options are unset", {
  variables <- c(ANVL_DEFAULT_DTYPES = "float=f32,int=i64")
  output <- in_new_process(env = variables, {
    Sys.setenv(ANVL_DEFAULT_DTYPES = "float=f64")
    cat(unlist(default_dtypes()), "\n")
    cat(unlist(with_default_dtypes(c(int = "i16"), default_dtypes())), "\n")
    options(anvl.default_dtypes = c(int = "i16"))
    cat(unlist(default_dtypes()), "\n")
  })
  expect_identical(trimws(output), c("f32 i64", "f32 i16", "f64 i16"))
})

test_that("defaults are in the cache key, and an override in the body is not", {
  local_f32()
  f <- jit(function() {
    list(outer = nv_scalar(1), inner = with_default_dtypes(c(int = "i8"), nv_scalar(1L)))
  })
  expect_identical(lapply(f(), dtype_name), list(outer = "f32", inner = "i8"))
  expect_identical(dtype_name(with_default_dtypes(c(float = "f64"), f())$outer), "f64")
  expect_identical(jit_cache_size(f), 2L)
  x <- nv_scalar(1)
  expect_identical(dtype_name(with_default_dtypes(c(float = "f64"), x + 1)), "f32")
})

test_that("with_dtypes() converts arguments and results by category", {
  seen <- NULL
  f <- function(x, n, u, k = 1) {
    seen <<- c(dtype(x), dtype(n), dtype(u), default_float(), default_int())
    list(nv_scalar(1, "f32"), n, k)
  }
  for (g in list(f, jit(f))) {
    wrapped <- with_dtypes(g, c(float = "f64", uint = "ui16"))
    expect_identical(formals(wrapped), formals(f))
    expect_identical(class(wrapped), class(g))
    result <- wrapped(nv_scalar(1), nv_scalar(1L, "i8"), nv_scalar(1L, "ui8"))
    expect_identical(seen, c("f64", "i8", "ui16", "f64", "i32"))
    expect_identical(vapply(result[1:2], dtype_name, ""), c("f64", "i8"))
  }
  expect_identical(as.vector(with_dtypes(jit(\(x) x * 3), c(float = "f64"))(0.1)), 0.1 * 3)
  expect_refused(with_dtypes(f, c(int = "ui8")), "`int` cannot be ui8")
})
