# Fits the library to R's way of doing things: R's folders, R's compiler, and the rules of
# R CMD check. The variables SWAGE_CACHE_DIR and CC come before what is set here.

# The second is for the package that the check is installing.
is_in_check <- function() {
  nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_")) ||
    grepl(".Rcheck", Sys.getenv("R_PACKAGE_DIR"), fixed = TRUE)
}

use_r_folders <- function() {
  # It warns if there is no home folder. The library then compiles without a cache.
  cache <- suppressWarnings(tools::R_user_dir("swage", "cache"))
  .Call(C_configure, "cache", if (is_in_check()) temporary_cache(cache) else cache)
  .Call(C_configure, "temporary", tempdir())
}

# A check must leave nothing in the user's home, but may use the plugins that are there.
temporary_cache <- function(cache) {
  folder <- file.path(tempdir(), "swage-cache")
  links <- file.path(folder, "plugins", plugin_platforms)
  plugins <- file.path(cache, "plugins", plugin_platforms)
  for (i in which(dir.exists(plugins) & !file.exists(links))) {
    dir.create(dirname(links[[i]]), showWarnings = FALSE, recursive = TRUE)
    file.symlink(normalizePath(plugins[[i]]), links[[i]])
  }
  folder
}

# The package parallel reads the variable in the same way.
limit_threads_in_check <- function() {
  if (!tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")) .Call(C_limit_threads, 2L)
}

# Once in a session, before the first trace.
use_r_compiler <- function() {
  if (is.null(the$compiler)) {
    the$compiler <- r_compiler()
    .Call(C_configure, "compiler", the$compiler)
  }
}

# What `R CMD config CC` prints, or "" if that fails. It runs make and takes as long as many traces,
# so a plain setting that no Makevars can override is read from R's own file.
r_compiler <- function() {
  makeconf <- file.path(R.home("etc"), .Platform$r_arch, "Makeconf")
  if (file.exists(makeconf) && !length(c(tools::makevars_site(), tools::makevars_user()))) {
    setting <- grep("^CC *=", readLines(makeconf), value = TRUE, useBytes = TRUE)
    if (length(setting) == 1L && !grepl("[$#\\]", setting)) return(sub("^CC *= *", "", setting))
  }
  printed <- tryCatch(
    system2(file.path(R.home("bin"), "R"), c("CMD", "config", "CC"), stdout = TRUE, stderr = FALSE),
    warning = \(failure) NULL, error = \(failure) NULL
  )
  if (length(printed)) printed[[length(printed)]] else ""
}

system_name <- function() Sys.info()[["sysname"]]
