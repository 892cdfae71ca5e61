#' Install a plugin, and see what swage has found
#'
#' `install_swage()` has `pip` fetch XLA's plugin for a platform, checks its hash, and puts it in
#' [the cache folder][swage_clear_cache]. Nothing else in swage downloads anything. The back end
#' `"pjrt"` and all devices but the first CPU need a plugin, and there are plugins only for Linux.
#' `install_anvl()` is the same under anvl's name.
#'
#' The variables `PJRT_PLUGIN_PATH_CPU` and `PJRT_PLUGIN_PATH_CUDA` name plugins elsewhere, and may
#' begin with `~/`. C programs have a cache folder of their own, and find R's plugin through these
#' variables, or if `SWAGE_CACHE_DIR` gives both the same folder.
#'
#' The C compiler is the variable `CC`, else what `R CMD config CC` prints, else `cc`.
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
  if (!is_string(platform) || !platform %in% plugin_platforms) {
    refuse("install_swage", "`platform` must be \"cpu\" or \"cuda\"")
  }
  if (system_name() != "Linux") {
    refuse("install_swage", "XLA has no plugin for Windows or macOS, only for Linux. swage needs ",
           "none, except for the back end \"pjrt\" and for GPUs", kind = "unavailable")
  }
  folder <- file.path(cache_folder("install_swage"), "plugins", platform)
  run_installer(platform, folder)
  message("XLA's ", platform, " plugin is in ", folder)
}

plugin_platforms <- c("cpu", "cuda")

#' @rdname install_swage
#' @export
install_anvl <- function(backend = active_backend(), ...) {
  parse_backend("install_anvl", backend)
  options <- list(...)
  invoke(install_swage, options[names_or_blank(options) != "cuda"])
  if (isTRUE(options$cuda)) install_swage("cuda")
  invisible()
}

# The script prints why it failed, if it knows.
run_installer <- function(platform, folder) {
  fail <- function(...) refuse("install_swage", ..., kind = "unavailable")
  python <- Filter(nzchar, Sys.which(c("python3", "python")))
  if (!length(python)) fail("needs Python with pip, and there is no python3 on the PATH")
  files <- system.file("plugins", c("install.py", paste0(platform, ".txt")), package = "swage")
  reason <- suppressWarnings(system2(python[[1L]], shQuote(c(files, folder)), stdout = TRUE))
  if (is.null(attr(reason, "status"))) return(invisible())
  fail(if (length(reason)) paste(reason, collapse = "\n") else "the installer did not finish")
}

#' @rdname install_swage
#' @export
swage_info <- function() {
  found <- findings("swage_info")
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

# What the library finds, with R's folders as they are now.
findings <- function(caller) {
  use_r_folders()
  use_r_compiler()
  library_info(caller)
}
