# Finding and installing XLA's plugins.

test_that("swage_info() shows the plugin and its devices", {
  expect_output(info <- swage_info(), "xla_cpu_pjrt")
  expect_true("cpu:1" %in% info$devices)
  expect_true(file.exists(info$plugins[["cpu"]]))
})

test_that("a missing plugin is an error that says how to get it", {
  withr::local_envvar(PJRT_PLUGIN_PATH_CUDA = tempfile())
  expect_refused(nv_device("cuda"), "CUDA plugin.*install_swage", "swage_error_unavailable")
  expect_refused(nv_device("tpu"), "tpu")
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

test_that("install_swage() says that there is no plugin for other systems", {
  local_mocked_bindings(system_name = \() "Darwin")
  expect_refused(install_swage(), "install_swage: XLA has no plugin for Windows or macOS",
                 "swage_error_unavailable")
})
