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
  # A stand-in for pip that does what it would, or fails halfway.
  modules <- withr::local_tempdir()
  writeLines(con = file.path(modules, "pip.py"), c(
    "import os, sys",
    "os.makedirs(sys.argv[-1] + '/xla_cpu_pjrt-0.0.1.dist-info')",
    "sys.exit(int(os.environ['PIP_STATUS']))"
  ))
  withr::local_envvar(PYTHONPATH = modules)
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

test_that("install_swage() says what it lacks", {
  withr::local_envvar(SWAGE_CACHE_DIR = withr::local_tempfile(lines = "a file, not a folder"))
  expect_refused(install_swage(), "cannot write to", "swage_error_unavailable")
  withr::local_envvar(PATH = withr::local_tempdir())
  expect_refused(install_swage(), "needs Python with pip", "swage_error_unavailable")
})
