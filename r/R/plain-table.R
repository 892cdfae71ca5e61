# The table of the functions that the evaluator does not simply enter or call.
#
# Each file gives its part as a list by name, such as "sum" or "stats::dnorm". An *entry* has one of
#
#   substitute  A function that gets the values of the arguments, if one of them is traced. The
#               package's own is array code on numbers_of() and stand_in(). Any other is plain R.
#   syntax      A function of the unevaluated arguments and the site of the call.
#
# and may have
#
#   takes       The kinds of pending value that the substitute can take.
#   always      Whether it is for known arguments too, since a callback may reach a traced value.
#   watched     Whether code that mentions it is never left to R, since it assigns or has an effect.
#   writes      Whether it assigns, if its first argument is an environment.
#   field       Whether its second argument is a name, as that of `$` is.
#   labels      Whether variables name the arguments that have no name.

all_substitutes <- function() {
  listed <- do.call(c, unname(functions_by_kind()))
  language <- c(
    closure_substitutes(), variable_substitutes(), condition_substitutes(), link_substitutes()
  )
  c(language, listed[lengths(listed) > 0L])
}

# The part of the table that the manual lists. tools/generate.R writes that list from this one.
functions_by_kind <- function() {
  list(
    "Control flow" = c(
      control_substitutes(), loop_substitutes(), apply_substitutes(),
      entered("Map", "outer", "Vectorize")
    ),
    Building = c(moving_substitutes(), column_substitutes(), range_substitutes(), entered(
      "numeric", "append", "replace", "with", "as.numeric", "as.matrix", "data.frame", "drop",
      "unname", "stats::setNames", "utils::relist", "rev", "utils::head", "utils::tail",
      "stats::toeplitz", "kronecker"
    )),
    Indexing = c(
      subscript_substitutes(), selection_substitutes(), entered("diag<-", "dim<-", "names<-")
    ),
    Elementwise = c(
      elementwise_substitutes(), special_substitutes(), entered("factorial", "lfactorial", "xor")
    ),
    Questions = c(question_substitutes(), entered("%in%")),
    Distributions = distribution_substitutes(),
    Summaries = c(
      summary_substitutes(), covariance_substitutes(), group_substitutes(), ordering_substitutes(),
      filter_substitutes(), entered("sort", "diff", "sweep", "scale")
    ),
    Matrices = c(
      product_substitutes(), factorisation_substitutes(), distance_substitutes(),
      entered("%o%", "stats::cov2cor", "stats::mahalanobis")
    ),
    Solvers = c(solver_substitutes(), interpolation_substitutes()),
    "Other packages" = c(ode_substitutes(), package_substitutes(), sparse_substitutes())
  )
}

# Functions that need no entry, since R's own code for them can be traced.
entered <- function(...) {
  stats::setNames(vector("list", ...length()), c(...))
}

entry_of <- function(x) {
  if (is.function(x)) list(substitute = x) else x
}

syntax <- function(f) {
  list(syntax = f)
}

taking <- function(kinds, x) {
  c(entry_of(x), list(takes = paste0("swage_", kinds)))
}

always <- function(x) {
  c(entry_of(x), always = TRUE)
}

watched <- function(x) {
  c(always(x), watched = TRUE)
}

# A substitute in plain R, which sees the functions of base and stats.
in_plain_r <- function(f) {
  `environment<-`(f, asNamespace("stats"))
}

package_of <- function(name) {
  ifelse(grepl("^\\w+::", name, perl = TRUE), sub("::.*", "", name, perl = TRUE), "base")
}

without_package <- function(name) {
  sub("^\\w+::", "", name, perl = TRUE)
}

original_of <- function(name) {
  get(without_package(name), asNamespace(package_of(name)))
}

# A list of the `entries` by function, the `watched` functions, and the entries that are `waiting`
# for their package to be loaded.
substitutes <- function() {
  if (is.null(the$substitutes)) {
    entries <- lapply(all_substitutes(), entry_of)
    waiting <- split(entries, package_of(names(entries)))
    the$substitutes <- list2env(parent = emptyenv(), list(
      entries = utils::hashtab(), watched = list(), waiting = waiting
    ))
    for (package in intersect(names(waiting), loadedNamespaces())) add_entries(package)
  }
  the$substitutes
}

add_entries <- function(package) {
  table <- the$substitutes
  entries <- table$waiting[[package]]
  table$waiting[[package]] <- NULL
  names <- without_package(names(entries))
  originals <- unname(mget(names, asNamespace(package), inherits = TRUE))
  Map(\(f, entry, name) utils::sethash(table$entries, f, c(entry, name = name)),
      originals, entries, names)
  table$watched <- c(table$watched, originals[vapply(entries, \(x) isTRUE(x$watched), NA)])
}

entry_for <- function(f) {
  table <- substitutes()
  if (length(table$waiting) && !is.primitive(f)) {
    package <- environmentName(topenv(environment(f), NULL))
    if (package %in% names(table$waiting)) add_entries(package)
  }
  table$entries[[f]]
}

#' Let a function take traced values
#'
#' [traceable()] can enter any function that is written in R. For one that ends in compiled code,
#' give it a substitute that computes the same result.
#'
#' @param f The function. It is recognised by identity, under any name.
#' @param substitute A function with the same arguments, which is called in its place when one of
#'   them is traced. It is [plain R][traceable], and may use `nv_` functions. `NULL` removes it.
#' @return `NULL`, invisibly. Programs that have been traced already stay as they are, so a package
#'   registers its substitutes when it is loaded.
#' @examples
#' tukey_pairs <- function(q) ptukey(q, nmeans = 2, df = Inf)
#' register_traceable(tukey_pairs, function(q) 2 * pnorm(q / sqrt(2)) - 1)
#' jit(gradient(traceable(function(q) tukey_pairs(q)^2)))(1.5)$q
#' @export
register_traceable <- function(f, substitute) {
  check_function("register_traceable", f)
  if (!is.null(substitute)) check_function("register_traceable", substitute)
  current <- entry_for(f)
  original <- if (isTRUE(current$is_registered)) current$original else current
  if (!is.null(original$syntax) || isTRUE(original$watched)) {
    refuse("register_traceable", ticks(original$name), " cannot be given a substitute")
  }
  entry <- list(substitute = substitute, name = original$name %||% "", is_registered = TRUE,
                original = original)
  utils::sethash(substitutes()$entries, f, if (is.null(substitute)) original else entry)
  invisible()
}
