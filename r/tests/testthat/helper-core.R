# These tests run wherever the package does. Those that need XLA or Linux are in the checkout's
# tests/r. A plugin that is named, as tools/test-r.sh does, adds XLA to the loops over back ends.
backends <- c("kernels", "native", if (nzchar(Sys.getenv("PJRT_PLUGIN_PATH_CPU"))) "pjrt")
all_dtypes <- c("bool", "i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64", "f32", "f64")

f64 <- function(x) {
  if (length(x) == 1L && is.null(dim(x))) nv_scalar(x, "f64") else nv_array(x, dtype = "f64")
}

# anvl's defaults, for the rest of a test.
local_f32 <- function(envir = parent.frame()) {
  withr::local_options(anvl.default_dtypes = c(float = "f32"), .local_envir = envir)
}

dtype_name <- function(x) {
  as.character(dtype(x))
}

# The nearest f32, by base R.
round_f32 <- function(x) {
  readBin(writeBin(x, raw(), size = 4L), "double", length(x), size = 4L)
}

# A tree with plain R vectors for its arrays.
plain <- function(x) {
  map_tree(x, as.vector)
}

expect_refused <- function(code, pattern = NULL, class = "swage_error") {
  expect_error(code, pattern, class = class)
}

count_handles <- function() {
  # Objects that a finalized one protects go in the next round.
  for (round in 1:3) gc()
  live_handles()
}

# Uses so many small arrays that all those used before are frozen again.
use_many <- function() {
  for (i in 1:300) shape(nv_scalar(i))
}

# Windows has no fork, and runs them in turn.
lapply_in_forks <- function(x, f) {
  parallel::mclapply(x, f, mc.cores = if (.Platform$OS.type == "windows") 1L else 2L)
}

# The output of a fresh R process that runs `code`, by default with swage attached. `env` has
# variables of the environment by name, with NA for those to unset.
in_new_process <- function(code, env = character(), attach = TRUE) {
  lines <- c(if (attach) "library(swage)", deparse(substitute(code)))
  script <- withr::local_tempfile(lines = lines)
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::local_envvar(c(R_LIBS = libraries, R_TESTS = "", env))
  system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE,
          timeout = 120)
}
