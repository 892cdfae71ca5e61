#' swage: fit models, and compile and differentiate array programs
#'
#' swage fits statistical models that are written as ordinary R functions. It compiles the
#' likelihood, loops included, and works out its exact derivatives. The same tools serve any
#' numerical function.
#'
#' @section Models:
#' [as_objective()] takes a negative log-likelihood, with its starting values and data.
#' [fit_model()] gives estimates and standard errors, also with random effects, and [sample_model()]
#' samples the posterior. The help of [traceable()] says what the function may contain.
#'
#' Start with `vignette("models", "swage")`, and go on to `vignette("random-effects", "swage")` and
#' `vignette("sampling", "swage")`.
#'
#' @section Arrays:
#' [jit()] compiles a function, [gradient()] differentiates it, and [vectorize()] runs it on many
#' inputs at once. They work on R's numbers and on the arrays of [nv_array()]. Start with
#' `vignette("arrays", "swage")`. This part has the interface of the package anvl 0.5, whose
#' programs run unchanged.
#'
#' @section Errors:
#' An error has the class `swage_error`, and a class for its kind: `swage_error_argument`, or the
#' same with `_device`, `_stale`, `_derivative`, `_memory`, `_limit`, `_io`, `_unavailable` or
#' `_backend`.
#'
#' @examples
#' loss <- function(p, y) -sum(dnorm(y, p$mean, p$sd, log = TRUE))
#' fit_model(as_objective(loss, list(mean = 30, sd = 10), y = precip,
#'                        constraints = list(sd = c(0, Inf))))
#'
#' slope <- jit(gradient(function(w, x) sum((w * x - 1)^2), wrt = "w"))
#' slope(0.5, c(1, 2, 3))$w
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
