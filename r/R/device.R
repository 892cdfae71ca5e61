#' Devices
#'
#' An array lives on a device, and a program runs on one. Nothing moves between devices unless
#' [jit()] is given a `device`. All but the first CPU need a plugin from [install_swage()]; the
#' variable `PJRT_CPU_DEVICE_COUNT` sets how many CPU devices there are.
#'
#' The default is the option `anvl.default_device`, else the variable `ANVL_DEFAULT_DEVICE` as it
#' was when the package loaded, else the first CPU.
#'
#' @param x,device A device, or a name such as `"cpu"`, `"cuda"` or `"cuda:1"`.
#' @param backend The name of a back end. All share the devices.
#' @param envir The frame until whose exit the setting lasts.
#' @param code Code to run with the setting.
#' @return A device. `is_device()` tells whether `x` is one, and `with_default_device()` gives the
#'   value of `code`.
#' @examples
#' nv_device("cpu")
#' with_default_device("cpu", device(nv_scalar(1)) == default_device())
#' @export
nv_device <- function(x) {
  if (is.null(x)) refuse("nv_device", "`x` must be a device or its name, not NULL")
  parse_device("nv_device", x)
}

new_device <- function(platform, index) {
  device <- list(platform = platform, index = index, name = paste0(platform, ":", index))
  class(device) <- c("AnvlDevice", "PJRTDevice")
  device
}

#' @rdname nv_device
#' @export
is_device <- function(x) {
  inherits(x, "AnvlDevice")
}

#' @rdname nv_device
#' @export
default_device <- function(backend = NULL) {
  if (!is.null(backend)) parse_backend("default_device", backend)
  current_device("default_device")
}

#' @rdname nv_device
#' @export
local_default_device <- function(device, envir = parent.frame()) {
  local_option("anvl.default_device", if (!is.null(device)) nv_device(device), envir)
}

#' @rdname nv_device
#' @export
with_default_device <- function(device, code) {
  local_default_device(device)
  code
}

#' @export
as.character.AnvlDevice <- function(x, ...) {
  sprintf("%sDevice(id=%d)", c(cpu = "Cpu", cuda = "Cuda")[[x$platform]], x$index)
}

#' @export
format.AnvlDevice <- function(x, ...) {
  paste0("<", as.character(x), ">")
}

#' @export
print.AnvlDevice <- function(x, ...) {
  print_formatted(x)
}

#' @export
Ops.AnvlDevice <- function(e1, e2) {
  if (!.Generic %in% c("==", "!=")) refuse(.Generic, "devices can only be compared for equality")
  identical(nv_device(e1), nv_device(e2)) == (.Generic == "==")
}

#' Back ends
#'
#' The back end, which is the option `anvl.backend`, is what runs a [jitted][jit] function. Arrays
#' work with all of them.
#'
#' * `"auto"`, the default, takes whichever of the others suits the program; [jit_explain()] tells
#'   which and why. It runs `"native"` in an interpreter at first, so it needs no compiler and never
#'   waits for one. A program that runs long is compiled in the background, with the same results.
#' * `"kernels"` runs one precompiled kernel at a time, on the CPU, and needs nothing.
#' * `"native"` generates C for the CPU, and waits for a C compiler.
#' * `"pjrt"` compiles with XLA, and needs a plugin from [install_swage()].
#'
#' @param backend One of these names.
#' @param envir The frame until whose exit the setting lasts.
#' @param code Code to run with the setting.
#' @param n A number of threads for `"kernels"` and `"native"`. It starts as the variable
#'   `SWAGE_NUM_THREADS`, else as the number of cores.
#' @return `active_backend()` gives a name, and `with_backend()` the value of `code`.
#'   `swage_threads()` gives the number of threads; when it sets that, the former one, invisibly.
#' @examples
#' active_backend()
#' with_backend("kernels", jit(function(x) x + 1)(1))
#' swage_threads()
#' @name backends
NULL

#' @rdname backends
#' @export
local_backend <- function(backend, envir = parent.frame()) {
  local_option("anvl.backend", parse_backend("local_backend", backend), envir)
}

#' @rdname backends
#' @export
with_backend <- function(backend, code) {
  local_option("anvl.backend", parse_backend("with_backend", backend))
  code
}

#' @rdname backends
#' @export
swage_threads <- function(n) {
  former <- thread_count()
  if (missing(n)) {
    return(former)
  }
  set_threads("swage_threads", n)
  invisible(former)
}
