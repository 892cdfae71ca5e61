# R's folders, R's compiler and the rules of R CMD check.

# A user with an empty home and none of the variables that would lead elsewhere.
local_user <- function(envir = parent.frame()) {
  home <- withr::local_tempdir(pattern = "a home", .local_envir = envir)
  unset <- c("SWAGE_CACHE_DIR", "XDG_CACHE_HOME", "R_USER_CACHE_DIR", "CC", "R_MAKEVARS_USER",
             "PJRT_PLUGIN_PATH_CPU")
  withr::local_envvar(c(HOME = home, setNames(rep(NA, length(unset)), unset)), .local_envir = envir)
  normalizePath(home)
}

files_in <- function(folder) dir(folder, recursive = TRUE, all.files = TRUE, include.dirs = TRUE)

make_files <- function(folder, names) {
  for (path in file.path(folder, names)) {
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    file.create(path)
  }
}

test_that("compiled code goes to R's folder for the package, and can be removed", {
  home <- local_user()
  output <- in_new_process({
    writeLines(format(dir.exists("~/.cache")))
    invisible(with_backend("native", jit(\(x) x * 2 + 1)(1:3)))
    writeLines(sub("[0-9a-f]{64}", "key", dir("~", recursive = TRUE, all.files = TRUE)))
    writeLines(tryCatch(nv_device("cpu:1"), swage_error_unavailable = conditionMessage))
    suppressMessages(swage_clear_cache())
  })
  expect_identical(output[1:2], c("FALSE", ".cache/R/swage/native/key.so"))
  expect_match(output[[3]], "R/swage/plugins/cpu.*run install_swage[(][)]")
  expect_identical(files_in(home), c(".cache", ".cache/R"))
})

test_that("SWAGE_CACHE_DIR comes before R's variable for the folder", {
  local_user()
  output <- in_new_process(env = c(R_USER_CACHE_DIR = "/first"), {
    show <- \() writeLines(grep("^cache", capture.output(swage_info()), value = TRUE))
    show()
    Sys.setenv(R_USER_CACHE_DIR = "/second")
    show()
    Sys.setenv(SWAGE_CACHE_DIR = "/third")
    show()
  })
  expect_identical(sub("cache: +", "", output), c("/first/R/swage", "/second/R/swage", "/third"))
})

test_that("swage_clear_cache() removes nothing but swage's own", {
  root <- withr::local_tempdir()
  cache <- file.path(root, "a*")
  entry <- paste0("native/", strrep("0f", 32), ".so")
  make_files(root, c(file.path("another", entry), "elsewhere/xla_cpu_pjrt-1.dist-info/RECORD"))
  make_files(cache, c(
    "notes.txt", "native/plants.so", "plugins/cuda/mine.cu", "plugins/vim/mine",
    "plugins/cpu.settings/mine", "plugins/cuda.settings"
  ))
  before <- files_in(root)
  make_files(cache, c(entry, "native/swage-build-a1B2c3/log", "plugins/cuda.a_1b2c3d/new/part"))
  file.symlink(file.path(root, "elsewhere"), file.path(cache, "plugins", "cpu"))
  withr::local_envvar(SWAGE_CACHE_DIR = cache)
  expect_message(expect_null(swage_clear_cache()), cache, fixed = TRUE)
  expect_identical(files_in(root), before)

  withr::local_envvar(SWAGE_CACHE_DIR = cache <- file.path(root, "only swage"))
  make_files(cache, c(entry, "plugins/cuda/jax_cuda13_pjrt-1.dist-info/RECORD", "plugins/cuda/x"))
  expect_message(swage_clear_cache())
  expect_true(dir.exists(cache))
  expect_identical(files_in(cache), character())
})

test_that("the compiler is CC, else R's own, else cc", {
  home <- local_user()
  configured <- system2(file.path(R.home("bin"), "R"), c("CMD", "config", "CC"), stdout = TRUE)
  expect_identical(r_compiler(), configured)

  # A compiler that notes its first argument, in a folder with a space.
  mine <- file.path(home, "my cc")
  writeLines(c("#!/bin/sh", 'echo "$1" >>"$0.runs"', 'exec cc "$@"'), mine)
  Sys.chmod(mine, "755")
  compile <- function(setting, env = character()) {
    dir.create(file.path(home, ".R"), showWarnings = FALSE)
    writeLines(setting, file.path(home, ".R", "Makevars"))
    in_new_process(env = c(env, SWAGE_CACHE_DIR = withr::local_tempdir()), {
      cat(as.double(with_backend("native", jit(\(x) x * 2 + 1)(3))), fill = TRUE)
    })
  }
  setting <- c("MARK = -DFROM_R", sprintf("CC = \"'%s'\" $(MARK)", mine))
  expect_identical(compile(setting), "7")
  expect_identical(compile(setting, c(CC = "cc")), "7")
  expect_identical(compile("CC = no-such-compiler"), "7")
  expect_identical(readLines(paste0(mine, ".runs")), "-DFROM_R")
})

test_that("threads are limited only where R CMD check asks for that", {
  threads <- \(limit) {
    in_new_process(cat(swage_threads()), c(SWAGE_NUM_THREADS = 5, `_R_CHECK_LIMIT_CORES_` = limit))
  }
  expect_identical(c(threads("warn"), threads("FALSE")), c("2", "5"))
})
