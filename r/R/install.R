#' Install a plugin, and see what swage has found
#'
#' `install_swage()` has `pip` fetch XLA's plugin for a platform, checks its hash, and puts it in
#' the user's cache folder, where C programs find it too. Nothing else in swage downloads anything.
#' The back end `"pjrt"` and all devices but the first CPU need a plugin. `install_anvl()` is the
#' same under anvl's name.
#'
#' The cache folder is `SWAGE_CACHE_DIR`, else `swage` under an absolute `XDG_CACHE_HOME` or
#' `~/.cache`. The variables `PJRT_PLUGIN_PATH_CPU` and `PJRT_PLUGIN_PATH_CUDA` name plugins
#' elsewhere. These two and `SWAGE_CACHE_DIR` may begin with `~/`.
#'
#' @param platform `"cpu"` or `"cuda"`. The latter comes with NVIDIA's libraries, some gigabytes.
#' @param backend The name of a back end.
#' @param ... Passed to `install_swage()`; `cuda = TRUE` installs both plugins.
#' @return `swage_info()` prints and returns a list of `version`, `plugins` (their paths),
#'   `devices`, `problems` with plugins, the C `compiler`, the data types that go to `blas`,
#'   `threads` and the `cache` folder. The others return `NULL`, invisibly.
#' @examples
#' swage_info()
#' \dontrun{
#' install_swage()
#' }
#' @export
install_swage <- function(platform = "cpu") {
  if (!is_string(platform) || !platform %in% c("cpu", "cuda")) {
    refuse("install_swage", "`platform` must be \"cpu\" or \"cuda\"")
  }
  requirements <- system.file("plugins", paste0(platform, ".txt"), package = "swage")
  folder <- file.path(library_info("install_swage")$cache, "plugins", platform)
  if (!has_wheels(folder, requirements)) install_wheels(folder, requirements)
  message("XLA's ", platform, " plugin is in ", folder)
}

#' @rdname install_swage
#' @export
install_anvl <- function(backend = active_backend(), ...) {
  parse_backend("install_anvl", backend)
  options <- list(...)
  invoke(install_swage, options[names_or_blank(options) != "cuda"])
  if (isTRUE(options$cuda)) install_swage("cuda")
  invisible()
}

has_wheels <- function(folder, requirements) {
  pins <- sub(" .*", "", grep("^[a-z0-9-]+==", readLines(requirements), value = TRUE))
  all(dir.exists(file.path(folder, paste0(sub("==", "-", chartr("-", "_", pins)), ".dist-info"))))
}

fail_install <- function(...) {
  refuse("install_swage", ..., kind = "unavailable")
}

# The user's settings of pip say where packages come from, but not where they go.
pip_install <- function(arguments) {
  python <- Filter(nzchar, Sys.which(c("python3", "python")))
  if (!length(python)) fail_install("needs Python with pip, and there is no python3 on the PATH")
  status <- system2(
    python[[1L]],
    shQuote(c("-m", "pip", "install", "--disable-pip-version-check", "--no-user", arguments)),
    env = c("PIP_REQUIRE_VIRTUALENV=0", "PIP_REQUIRE_VENV=0", "PIP_DRY_RUN=0",
            "PIP_ROOT_USER_ACTION=ignore")
  )
  if (status != 0L) fail_install("pip ended with status ", status, ", and nothing was installed")
}

# The folder appears by a rename, so that nothing ever loads half a plugin.
install_wheels <- function(folder, requirements) {
  staging <- tempfile(paste0(basename(folder), "."), dirname(folder))
  if (!dir.create(staging, showWarnings = FALSE, recursive = TRUE, mode = "0700")) {
    fail_install("cannot write to ", dirname(folder))
  }
  on.exit(unlink(staging, recursive = TRUE))
  fetched <- file.path(staging, "new")
  pip_install(c(
    "--no-deps", "--no-compile", "--only-binary", ":all:", "--require-hashes", "-r", requirements,
    "--prefix=", "--root=/", "--target", fetched
  ))
  # Another process may have been quicker.
  if (!has_wheels(folder, requirements)) {
    if (file.exists(folder)) file.rename(folder, file.path(staging, "old"))
    if (!file.rename(fetched, folder)) fail_install("cannot write to ", folder)
  }
}

#' @rdname install_swage
#' @export
swage_info <- function() {
  found <- library_info("swage_info")
  items <- function(text, separator) strsplit(text, separator, fixed = TRUE)[[1L]]
  info <- list(
    version = found$version,
    plugins = Filter(nzchar, c(cpu = found$cpu_plugin, cuda = found$cuda_plugin)),
    devices = items(found$devices, ", "),
    problems = items(found$problems, "\n"),
    compiler = items(found$compiler, "\n"),
    blas = items(found$blas, ", "),
    threads = as.integer(found$threads),
    cache = found$cache
  )
  values <- vapply(info, \(item) if (length(item)) toString(item) else "none", "")
  writeLines(paste(format(paste0(names(info), ":")), values))
  invisible(info)
}
