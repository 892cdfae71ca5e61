#' swage: compile, differentiate and vectorize array programs
#'
#' Arrays ([nv_array()]) have a data type and live on a device. Functions on them run at once, or
#' are traced into a graph that [jit()] compiles and [gradient()] differentiates. The interface is
#' that of the package anvl 0.5, whose programs run unchanged.
#'
#' @section Errors:
#' An error has class `swage_error`, and before that one of `swage_error_argument`, `_device`,
#' `_stale`, `_derivative`, `_memory`, `_limit`, `_io`, `_unavailable` and `_backend`.
#'
#' @examples
#' loss <- function(w, x) sum((w * x - 1)^2)
#' slope <- jit(gradient(loss, wrt = "w"))
#' slope(nv_scalar(0.5), c(1, 2, 3))$w
#' @useDynLib swage, .registration = TRUE, .fixes = "C_"
#' @keywords internal
"_PACKAGE"

# What changes during a session.
the <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  use_r_folders()
  limit_threads_in_check()
  namespace <- asNamespace(pkgname)
  share_array_methods(namespace)
  # R searches every attached package for an operator's own method before it tries the group's.
  operators <- c("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", ">", ">=", "<", "<=", "&", "|")
  for (operator in operators) {
    registerS3method(operator, "AnvlArray", Ops.AnvlArray, namespace)
    registerS3method(operator, "GraphBox", Ops.AnvlArray, namespace)
  }
}

.onUnload <- function(libpath) stop_compiler()

# A method for AnvlArray serves GraphBox too, unless that has its own. R needs the two to be one
# function to dispatch an operator on an array and a traced value.
share_array_methods <- function(namespace) {
  methods <- getNamespaceInfo(namespace, "S3methods")
  generics_of <- function(class) unlist(methods[methods[, 2] == class & is.na(methods[, 4]), 1])
  for (generic in setdiff(generics_of("AnvlArray"), generics_of("GraphBox"))) {
    registerS3method(generic, "GraphBox", paste0(generic, ".AnvlArray"), namespace)
  }
}
