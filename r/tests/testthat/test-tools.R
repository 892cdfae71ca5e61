# Arrays in the tools that R's users rely on.

wide <- function(text, dtype = "i64") nv_array(bit64::as.integer64(text), dtype = dtype)

# Each differs from all others in dtype, shape or value, some only beyond a double's digits.
distinct_arrays <- function() {
  c(
    lapply(all_dtypes, \(dtype) nv_array(c(1, 0), dtype = dtype)),
    list(
      f64(c(1, 2)), f64(c(1, NaN)), f64(matrix(c(1, 0), 1)), f64(matrix(c(1, 0), 2)), f64(1),
      nv_array(1, dtype = "f64"), nv_array(double(), 0, "f64"), f64(seq_len(200)),
      wide("9007199254740992"), wide("9007199254740993"), wide("-1"), wide("-2"),
      nv_rng_state(-1L), nv_rng_state(-2L)
    )
  )
}

test_that("identical(), unique() and hashes tell arrays apart by dtype, shape and value", {
  first <- distinct_arrays()
  second <- distinct_arrays()
  same <- outer(seq_along(first), seq_along(first), Vectorize(\(i, j) {
    identical(first[[i]], second[[j]])
  }))
  expect_identical(same, diag(length(first)) == 1)
  expect_identical(duplicated(c(first, second)), rep(c(FALSE, TRUE), each = length(first)))
  expect_length(unique(c(first, second)), length(first))
  for (hash in list(rlang::hash, digest::digest)) {
    # R has read those in `first`, and not these.
    hashes <- vapply(distinct_arrays(), hash, "")
    expect_identical(anyDuplicated(hashes), 0L)
    expect_identical(vapply(first, hash, ""), hashes)
    expect_identical(hash(list(a = first[[1]])), hash(list(a = second[[1]])))
  }
  expect_true(compiler::cmpfun(\() identical(nv_rng_state(-1L), nv_rng_state(-1L)))())
  expect_true(identical(t(f64(matrix(1:6, 2))), f64(t(matrix(1:6, 2)))))
})

test_that("testthat compares values, dtypes and shapes", {
  first <- distinct_arrays()
  second <- distinct_arrays()
  expect_success(expect_identical(first, second))
  for (i in seq_along(first)) {
    expect_success(expect_equal(first[[i]], second[[i]]))
    expect_failure(expect_identical(first[[i]], second[[i %% length(first) + 1]]))
  }
  x <- f64(c(1, 2))
  expect_success(expect_equal(list(a = x + 1e-10), list(a = x)))
  expect_success(expect_equal(x + 1e-4, x, tolerance = 1e-3))
  expect_failure(expect_identical(x + 1e-10, x))
  expect_failure(expect_equal(nv_convert(x, "f32"), x), "f32")
  expect_failure(expect_equal(nv_reshape(x, 1:2), x), "shape")
  expect_failure(expect_equal(x + 1, x))
  expect_failure(expect_equal(x, c(1, 2)))
  expect_success(expect_lt(sum(x), 5))
  expect_failure(expect_gt(sum(x), 5))
  expect_success(expect_true(all(x > 0)))
  expect_failure(expect_false(all(x > 0)))
  expect_error(stopifnot(all(x > 1)), "is not TRUE")
})

test_that("an error on a mirai daemon comes back, whatever its calls hold", {
  mirai::daemons(1, dispatcher = FALSE)
  withr::defer(mirai::daemons(0))
  paths <- .libPaths()
  mirai::everywhere(.libPaths(paths), paths = paths)
  fail <- \(a) stop("mine")
  tasks <- list(
    fail,
    \(a) swage::jit(\(a) do.call(\(b) stop("mine"), list(a)))(a),
    \(a) stop("mine", dim(swage::jit(\(a) a + 1, donate = "a")(a))[0])
  )
  for (task in tasks) {
    environment(task) <- baseenv()
    result <- mirai::mirai_map(list(f64(c(1, 2))), task)[][[1]]
    expect_true(mirai::is_mirai_error(result))
    expect_identical(result$message, "mine")
  }
})

test_that("version 2 of R's format stores arrays whole, and is not stopped by spent ones", {
  path <- withr::local_tempfile()
  arrays <- distinct_arrays()
  spent <- f64(c(1, 2))
  leaked <- NULL
  jit(\(x) (leaked <<- x) + 1, donate = "x")(spent)
  save(arrays, spent, leaked, file = path, version = 2)
  restored <- new.env()
  load(path, restored)
  expect_identical(lapply(restored$arrays, as_raw), lapply(arrays, as_raw))
  expect_identical(lapply(restored$arrays, format), lapply(arrays, format))
  expect_refused(restored$spent + 1, "donated")
  expect_refused(restored$leaked + 1, "traced")
  expect_refused(which.max(spent), "donated")
})

test_that("arrays outlive the package's namespace, and work when it is back", {
  output <- in_new_process({
    kept <- nv_array(1:3)
    dropped <- jit(\(x) x + 1L)(kept)
    pkgload::unload("swage")
    rm(dropped)
    invisible(gc())
    cat(kept, fill = TRUE)
    library(swage)
    cat(as.vector(kept * 2L), fill = TRUE)
  })
  expect_identical(output, c("1 2 3", "2 4 6"))
})

test_that("a long name is not cut in the middle of a character", {
  for (prefix in c("", "a", "aa")) {
    name <- paste0(prefix, strrep("\u3042", 1000))
    error <- expect_refused(jit(identity)(stats::setNames(list("text"), name)), "not text")
    expect_true(validUTF8(conditionMessage(error)))
  }
})
