test_that("no handle outlives its R object, also after an error in mid-trace", {
  work <- function() {
    x <- nv_array(c(1, 2))
    failing <- \(x) nv_while(list(x = x), \(x) stop("in a loop"), \(x) list(x = x))
    expect_error(jit(gradient(failing))(x), "in a loop")
    expect_refused(jit(\(x) list(x, "a"))(x))
    expect_refused(x + 1:3)
    expect_identical(callCC(\(escape) jit(\(x) escape(1))(x)), 1)
    expect_null(current_descriptor(silent = TRUE))
    # A static closure that refers back to the jitted function makes a cycle through the cache.
    f <- jit(\(x, g) g(x), "g")
    as.vector(f(x, \(x) x + 1))
  }
  before <- count_handles()
  expect_identical(work(), c(2, 3))
  expect_identical(count_handles(), before)
})

test_that("a trace carries on after an error caught inside it", {
  f <- jit(function(x) {
    try(nv_if(x > 0, \() stop("no"), \() x), silent = TRUE)
    x + 1
  })
  expect_identical(as.vector(f(1)), 2)
})

test_that("swage_info() and swage_threads() report", {
  former <- swage_threads(3)
  withr::defer(swage_threads(former))
  expect_output(info <- swage_info(), "threads: +3")
  expect_true("cpu:1" %in% info$devices && "f64" %in% info$blas)
  expect_true(file.exists(info$plugins[["cpu"]]))
  expect_refused(swage_threads(0), "swage_threads")
})

test_that("install_swage() leaves a whole folder or none", {
  # A stand-in for Python that does what pip would, or fails halfway.
  bin <- withr::local_tempdir()
  writeLines(con = file.path(bin, "python3"), c(
    "#!/bin/sh",
    "case \"$*\" in *--require-hashes*) ;; *) exit 2 ;; esac",
    "for target; do :; done",
    "mkdir -p \"$target/xla_cpu_pjrt-0.0.1.dist-info\"",
    "exit $PIP_STATUS"
  ))
  Sys.chmod(file.path(bin, "python3"), "755")
  withr::local_path(bin)
  cache <- withr::local_tempdir(pattern = "a cache")
  withr::local_envvar(SWAGE_CACHE_DIR = cache, PIP_STATUS = 1)
  expect_refused(install_swage(), "pip ended with status 1", "swage_error_unavailable")
  expect_identical(dir(file.path(cache, "plugins")), character())
  withr::with_envvar(c(PIP_STATUS = 0), expect_message(install_anvl("pjrt"), "plugin is in"))
  expect_identical(dir(file.path(cache, "plugins")), "cpu")
  expect_message(install_swage(), "plugin is in")
  withr::with_envvar(c(PIP_STATUS = 0), expect_message(install_swage("cuda"), "plugin is in"))
  expect_identical(dir(file.path(cache, "plugins")), c("cpu", "cuda"))
})

test_that("a plugin goes to its folder whatever pip's settings say", {
  work <- withr::local_tempdir()
  system2("python3", shQuote(c(test_path("fixtures", "make_wheel.py"), work)))
  # Outside a virtual environment, as for most users.
  base <- system2("python3", c("-c", shQuote("import sys; print(sys.base_prefix)")), stdout = TRUE)
  withr::local_path(file.path(base, "bin"))
  astray <- file.path(work, "astray")
  withr::local_envvar(
    PIP_NO_INDEX = 1, PIP_FIND_LINKS = work, PIP_QUIET = 1, PIP_USER = 1,
    PIP_REQUIRE_VIRTUALENV = 1, PIP_PREFIX = astray, PIP_ROOT = astray, PIP_TARGET = astray
  )
  install_wheels(file.path(work, "cpu"), file.path(work, "requirements.txt"))
  expect_identical(readLines(file.path(work, "cpu", "plugin.txt")), "installed")
  expect_false(file.exists(astray))
})
