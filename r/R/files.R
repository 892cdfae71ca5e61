#' Arrays in safetensors files
#'
#' Other languages read and write this format too. `nv_save()` writes under another name and then
#' renames, so the file appears whole or not at all. It does not replace a write-protected file.
#' Floats of 8 and 16 bits are read as `f32`. A file that is cut short or inconsistent is an error.
#'
#' Arrays in nested lists are stored under dotted names, such as `layers.0.w`, and come back nested.
#' The tensors of any other file are read as a flat list. A file's metadata is the list's attribute
#' `"metadata"`, a named character vector. To store classes, other attributes or a jitted function,
#' use [saveRDS()].
#'
#' @param arrays A list of arrays and of lists of them, with distinct names.
#' @param path A file name. For `nv_read()` it may be the index of a checkpoint in several files,
#'   such as `model.safetensors.index.json`.
#' @param con A binary connection; one that is not open yet is opened, and closed afterwards.
#'   `nv_unserialize()` reads it to its end, and also takes a raw vector.
#' @param device The [device][nv_device] for the arrays; by default [default_device()].
#' @return `nv_read()` and `nv_unserialize()` give a named list of arrays. `nv_serialize()` without
#'   `con` gives a raw vector. Otherwise `NULL`, invisibly.
#' @examples
#' weights <- list(layer = list(w = nv_matrix(c(1, 2, 3, 4), nrow = 2)), step = nv_scalar(7L))
#' attr(weights, "metadata") <- c(model = "tiny")
#' path <- tempfile(fileext = ".safetensors")
#' nv_save(weights, path)
#' nv_read(path)$layer$w
#' nv_unserialize(nv_serialize(weights))$step
#' unlink(path)
#' @export
nv_save <- function(arrays, path) {
  invisible(save_arrays("nv_save", arrays, path))
}

#' @rdname nv_save
#' @export
nv_serialize <- function(arrays, con = NULL) {
  if (!is.null(con) && !inherits(con, "connection")) {
    refuse("nv_serialize", "`con` must be a connection or NULL; to write a file, see nv_save()")
  }
  bytes <- serialize_arrays("nv_serialize", arrays)
  if (is.null(con)) {
    return(bytes)
  }
  local_open(con, "wb")
  writeBin(bytes, con)
  invisible()
}

#' @rdname nv_save
#' @export
nv_unserialize <- function(con, device = NULL) {
  if (inherits(con, "connection")) {
    con <- read_to_end(con)
  } else if (!is.raw(con) || is_array(con)) {
    refuse("nv_unserialize", "`con` must be a connection or a raw vector")
  }
  unserialize_arrays("nv_unserialize", con, device)
}

# Opens a connection that is not open yet, until the frame `envir` exits.
local_open <- function(con, mode, envir = parent.frame()) {
  if (!isOpen(con)) {
    open(con, mode)
    defer(as.call(list(close, con)), envir)
  }
}

read_to_end <- function(con) {
  local_open(con, "rb")
  chunks <- list(raw())
  while (length(chunk <- readBin(con, "raw", 2^22))) chunks[[length(chunks) + 1L]] <- chunk
  unlist(chunks)
}
