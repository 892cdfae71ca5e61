# A fresh cache, and a compiler that is this script.
local_compiler <- function(lines, envir = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = envir)
  compiler <- file.path(folder, "cc")
  writeLines(c("#!/bin/sh", lines), compiler)
  Sys.chmod(compiler, "755")
  withr::local_envvar(SWAGE_CACHE_DIR = folder, CC = compiler, .local_envir = envir)
  compiler
}

compiler_is_gone <- function(compiler) {
  !tools::pskill(as.integer(readLines(paste0(compiler, ".pid"))), 0L)
}

smoothing_error <- function(weight, y) {
  step <- \(level, y) list(carry = level + weight * (y - level), out = log1p((y - level)^2))
  sum(nv_scan(y[1], y, step)$out)
}

test_that("both tiers give the same bits, and base R's numbers", {
  local_compiler('exec cc "$@"')
  y <- rep(as.double(Nile), 100)
  f <- jit(value_and_gradient(smoothing_error, "weight"))
  expect_identical(jit_explain(f, 0.25, y)$tier, "interpreted")
  first <- unlist(lapply(flatten(f(0.25, y)), as.double))
  level <- stats::filter(0.25 * y, 0.75, "recursive", init = y[1])
  expect_equal(first[[1]], sum(log1p((y - c(y[1], level[-length(y)]))^2)))
  while (jit_explain(f, 0.25, y)$tier == "interpreted") f(0.25, y)
  expect_identical(unlist(lapply(flatten(f(0.25, y)), as.double)), first)
})

test_that("with no compiler a loop runs, and jit_explain() says why it is interpreted", {
  withr::local_envvar(CC = "no-such-compiler")
  f <- jit(smoothing_error)
  expect_equal(as.double(f(1, c(1, 3, 4))), log(5) + log(2))
  expect_match(jit_explain(f, 1, c(1, 3, 4))$reason, "there is no C compiler")
})

test_that("an interrupt stops a compiler in the background", {
  compiler <- local_compiler(c('echo $$ >"$0.pid"', "kill -INT $PPID", "sleep 600"))
  endless <- jit(\(n) nv_while(list(i = 0), \(i) i < n, \(i) list(i = sin(i) * 0 + i + 1))$i)
  setTimeLimit(elapsed = 60, transient = TRUE)
  expect_true(tryCatch(is.null(endless(Inf)), interrupt = \(condition) TRUE))
  setTimeLimit()
  expect_true(compiler_is_gone(compiler))
})

test_that("unloading the package stops the compiler, and so does leaving R", {
  for (unload in c(TRUE, FALSE)) {
    compiler <- local_compiler(c('echo $$ >"$0.new"', 'mv "$0.new" "$0.pid"', "sleep 600"))
    output <- in_new_process(env = paste0("UNLOAD=", unload), {
      f <- jit(\(x) nv_scan(x, body = \(x, ...) list(carry = sin(x), out = NULL), steps = 1e5))
      started <- paste0(Sys.getenv("CC"), ".pid")
      while (!file.exists(started)) f(1)
      if (Sys.getenv("UNLOAD")) unloadNamespace("swage")
      cat(tools::pskill(as.integer(readLines(started)), 0L), fill = TRUE)
    })
    expect_identical(output, as.character(!unload))
    expect_true(compiler_is_gone(compiler))
  }
})
