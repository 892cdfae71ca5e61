#' Remove compiled code and plugins from the cache folder
#'
#' swage keeps two things between sessions: compiled code, of which it holds the 64 MiB that were
#' used last, and the plugins of [install_swage()]. `swage_clear_cache()` removes both. Code is then
#' compiled again when it is needed, and a plugin has to be installed again. Other files in the
#' folder stay.
#'
#' The folder is the variable `SWAGE_CACHE_DIR`, which may begin with `~/`, or else
#' `tools::R_user_dir("swage", "cache")`. Under `R CMD check` a folder in [tempdir()] takes the
#' place of the latter, and plugins that are installed are still found. [swage_info()] shows it.
#'
#' @return `NULL`, invisibly.
#' @examples
#' swage_info()$cache
#' \dontrun{
#' swage_clear_cache()
#' }
#' @export
swage_clear_cache <- function() {
  cache <- cache_folder("swage_clear_cache")
  folders <- file.path(cache, c("native", "plugins"))
  ours <- c(compiled_files(folders[[1L]]), plugin_folders(folders[[2L]]))
  unlink(ours, recursive = TRUE, expand = FALSE)
  if (any(left <- file.exists(ours))) {
    refuse("swage_clear_cache", "cannot remove ", ours[left][[1L]], kind = "io")
  }
  for (folder in c(folders, if (!nzchar(Sys.getenv("SWAGE_CACHE_DIR"))) cache)) {
    if (is_empty_folder(folder)) unlink(folder, recursive = TRUE, expand = FALSE)
  }
  message("There is no compiled code and no plugin left in ", cache)
}

cache_folder <- function(caller) {
  folder <- findings(caller)$cache
  if (!nzchar(folder)) {
    refuse(caller, "there is no cache folder; set SWAGE_CACHE_DIR", kind = "unavailable")
  }
  folder
}

# SWAGE_CACHE_DIR may name a folder that holds other things too, so ours are known by their form.

# The entries, and the folders in which src/backend/native/cache.c makes them.
compiled_files <- function(folder) {
  entries <- dir(folder, "^[0-9a-f]{64}[.]so$", full.names = TRUE)
  c(entries[!dir.exists(entries)], dir(folder, "^swage-build-[[:alnum:]]+$", full.names = TRUE))
}

# The plugins, and what a kill has left of the folders in which inst/plugins/install.py works.
plugin_folders <- function(folder) {
  is_plugin <- \(path) length(dir(path, "_pjrt-.*[.]dist-info$")) > 0L
  is_unfinished <- \(path) dir.exists(path) && all(contents(path) %in% c("new", "old"))
  staging <- sprintf("^(%s)[.][a-z0-9_]{8}$", paste(plugin_platforms, collapse = "|"))
  c(Filter(is_plugin, file.path(folder, plugin_platforms)),
    Filter(is_unfinished, dir(folder, staging, full.names = TRUE)))
}

contents <- function(folder) dir(folder, all.files = TRUE, no.. = TRUE)

# A link is the user's, and a folder that cannot be read only looks empty.
is_empty_folder <- function(path) {
  dir.exists(path) && !nzchar(Sys.readlink(path)) && file.access(path, 4L) == 0L &&
    !length(contents(path))
}
