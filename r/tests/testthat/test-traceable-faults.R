# Errors and side effects, inside traceable().
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

up <- usual_points[[1]]
down <- usual_points[[2]]
run <- \(f, p) with_backend("kernels", numbers_among(jit(traceable(f))(p)))

test_that("an error under a traced test is raised only if the program gets there", {
  f <- \(p) { if (p[1] < 0) stop("`a` must be positive"); log(p[1]) }
  expect_as_r(f)
  expect_error(run(f, down), "`a` must be positive")
  expect_as_r(\(p) { stopifnot(is.numeric(p), length(p) == 3, p[1:2] > 0); sum(p) })
  expect_error(run(\(p) { stopifnot("too low" = all(p > 0)); 1 }, down), "too low")
  expect_error(run(\(p) { stopifnot(y > p[1] - 9); 1 }, down), "are not all TRUE")
  expect_as_r(\(p) { stopifnot(all.equal(sum(exp(p) / sum(exp(p))), 1)); p })
  expect_as_r(\(p) if (p[1] > 0) p[2] else stop(sprintf("a is %g", p[1])))
  expect_as_r(\(p) if (p[1] > 0) p[2] else no_such_function(p))
  expect_as_r(\(p) if (p[1] > 0) p[2] else p[["d"]])
  expect_as_r(\(p) { for (i in 1:n) if (z[i] * p[1] < -2) stop("at step ", i); p[2] })
  expect_as_r(\(p) ifelse(p[1] > 0, p[2], stop("negative")))
  expect_as_r(\(p) { f <- \(x) { if (p[1] > 0) return(1); x + x }; f(stop("needed")) })
  expect_error(run(\(p) if (p[1] > 0) stop("one") else stop("other"), down), "other")
})

test_that("tryCatch() and try() are their expression", {
  expect_as_r(\(p) tryCatch(sum(p^2), error = \(error) 1e10, warning = \(warning) 1e10))
  expect_as_r(\(p) { v <- try(exp(p), silent = TRUE); if (inherits(v, "try-error")) NA else v })
  expect_as_r(\(p) { v <- tryCatch(exp(p), error = \(error) NULL); if (is.null(v)) NA else v })
  expect_as_r(\(p) tryCatch({ if (p[1] > 0) return(3); p[2] }, error = \(error) 0) * 2)
  expect_as_r(\(p) { x <- 1; f <- \() tryCatch(if (p[1] > 0) return(), finally = x <<- 2); f(); x })
  expect_as_r(\(p) suppressWarnings(log(p)) + tryCatch(stop("known"), error = \(error) 2))
  expect_untraceable(\(p) tryCatch(Re(fft(p)), error = \(error) 0), "fft")
  expect_untraceable(\(p) try(Re(fft(p)), silent = TRUE), "fft")
  expect_untraceable(\(p) tryCatch(p * as.numeric("x"), warning = \(warning) 0), "tryCatch")
})

test_that("side effects happen as often as in R, or are refused", {
  expect_output(run(\(p) { for (i in 1:3) { cat(i, ""); p <- p * 2 }; p }, up), "^1 2 3 $")
  expect_message(run(\(p) { message("a is ", p[1]); p }, up), "a is `p[1]`", fixed = TRUE)
  expect_silent(run(\(p) { if (p[1] < 0) { warning("low"); cat("low") }; p }, up))
  calls <- 0
  run(\(p) { for (i in 1:5) { calls <<- calls + 1; p <- p * 2 }; p }, up)
  expect_identical(calls, 5)
  expect_untraceable(\(p) { if (p[1] > 0) calls <<- calls + 1; p }, "side effect")
  expect_untraceable(\(p) calls <<- sum(p), "outside the traced function")
  expect_identical(calls, 5)
  file <- withr::local_tempfile()
  expect_untraceable(\(p) { if (p[1] > 0) cat("x", file = file); p }, "side effect")
  expect_false(file.exists(file))
})

test_that("a traced number never becomes text", {
  expect_untraceable(\(p) nchar(paste(p)), "paste")
  expect_untraceable(\(p) nchar(deparse(p)), "deparse")
  expect_untraceable(\(p) nchar(as.character(list(p))), "text")
  expect_untraceable(\(p) nchar(c(p, "a")), "text")
  expect_untraceable(\(p) nchar(format(p)), "format")
  expect_as_r(\(p) nchar(paste0(if (p[1] > 0) "up" else "down", 1:2)))
})

test_that("an error names the call, its line, and the calls that led there", {
  file <- withr::local_tempfile(pattern = "model", fileext = ".R", lines = c(
    "spectrum_of <- function(x) {", "  x <- x^2", "  Mod(fft(x))", "}",
    "at_trace <- function(p) {", "  for (i in 1:3) p <- p + sum(spectrum_of(p))", "}",
    "at_run <- function(p) {", "  p <- p * 2", "  p[[3 + (p[1] > 0)]]", "}"
  ))
  source(file, local = TRUE, keep.source = TRUE)
  error <- expect_refused(run(at_trace, up))
  expect_identical(conditionCall(error), quote(fft(x)))
  line <- \(number, code) paste0(basename(file), ":", number, ": ", code)
  expect_match(conditionMessage(error), fixed = TRUE,
               paste0("at ", line(3, "fft(x)"), "\n  called from ", line(6, "spectrum_of(p)")))
  expect_error(run(at_run, up), line(10, "p[[3 + (p[1] > 0)]]"), fixed = TRUE)
})

test_that("with_checks() names the line that makes a NaN", {
  f <- \(p) { s <- 0; for (i in 1:3) s <- s + if (p[2] > 1) log(p[i]) else 0; s }
  expect_error(with_checks(run(f, up)), "log(p[i])", fixed = TRUE)
  expect_identical(with_checks(run(f, down)), 0)
  expect_identical(with_checks(run(\(p) sum(y > p[1], na.rm = TRUE), up)), 4)
})

test_that("with_checks() names a subscript that is out of range", {
  f <- \(p) if (p[2] > 1) sum(p[2:4], na.rm = TRUE) else sum(p[c(NA, 2)], na.rm = TRUE)
  expect_equal(run(f, up), f(up))
  expect_error(with_checks(run(f, up)), "subscript 4 is past the end.*p\\[2:4\\]")
  expect_equal(with_checks(run(f, down)), f(down))
})

test_that("an error or an interrupt leaves nothing behind", {
  interrupt <- \() signalCondition(structure(list(), class = c("interrupt", "condition")))
  deep <- \(fail) function(p) {
    for (i in 1:n) { if (p[1] > i) return(-p); if (p[2] > 0) p <- sapply(p, \(x) x + fail(x)) }
    p
  }
  attempt <- function() {
    expect_error(run(deep(fft), up), "fail")
    expect_true(tryCatch(run(deep(\(x) interrupt()), up), interrupt = \(condition) TRUE))
    expect_null(the$plain)
    expect_false(is_tracing())
  }
  attempt()
  before <- count_handles()
  attempt()
  expect_identical(count_handles(), before)
  expect_as_r(deep(sin))
})

# nolint end
