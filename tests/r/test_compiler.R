# Starting and stopping the C compiler.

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
    output <- in_new_process(env = c(UNLOAD = unload), {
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
