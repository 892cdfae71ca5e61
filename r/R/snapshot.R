# Snapshots: copies of functions that no later assignment can reach, and that are small to save.
#
# saveRDS() stores all of a closure's frame but none of the global environment. A snapshot has a
# copy of each environment, the global one too, with just the variables that R/variables.R found the
# code to read. R copies a vector before it changes one, so the values themselves are shared.
#
#   copy of f's frame --> copy of the global environment --> imports --> global environment
#
# A function of an attached package is an import: only its name and its package are kept.

# `notes` are those of a watch on `value`.
take_snapshot <- function(value, notes) {
  copier <- list2env(list(copies = by_address(), packages = character()), parent = emptyenv())
  imports <- new.env(parent = globalenv())
  utils::sethash(copier$copies, globalenv(), new.env(parent = imports))
  for (note in notes) {
    how <- lookups[[note[[1L]]]]
    is_binding <- how %in% c("variable", "function", "field") && !identical(note[[4L]], absent)
    if (is_binding) copy_binding(copier, how, as.character(note[[2L]]), note[[3L]], note[[4L]])
  }
  list(value = copy_value(copier, value), imports = imports, packages = copier$packages)
}

# The value, in another copy: to run a function may change its variables.
open_snapshot <- function(snapshot) {
  snapshot <- unserialize(serialize(snapshot, NULL, xdr = FALSE))
  import <- function(name, package) {
    delayedAssign(name, get(name, asNamespace(package)), assign.env = snapshot$imports)
  }
  Map(import, names(snapshot$packages), snapshot$packages)
  snapshot$value
}

copy_binding <- function(copier, how, name, where, value) {
  frames <- if (how == "field") list(where) else user_frames(where)
  mode <- if (how == "function") "function" else "any"
  home <- Find(\(frame) exists(name, frame, mode = mode, inherits = FALSE), frames)
  if (is.null(home)) {
    # It lies in the namespace that encloses the code, which the copy has too, or is attached.
    if (!length(frames) || !identical(frames[[length(frames)]], globalenv())) {
      return()
    }
    package <- owning_package(name, value)
    if (!is.null(package)) {
      return(copier$packages[[name]] <- package)
    }
  }
  copy <- copy_environment(copier, home %||% globalenv())
  if (is.null(home)) copy <- parent.env(copy)
  if (!is_package_env(copy)) assign(name, copy_value(copier, value), copy)
}

# The package whose namespace has the function `value` as `name`; else NULL.
owning_package <- function(name, value) {
  top <- if (is.function(value)) topenv(environment(value) %||% .BaseNamespaceEnv, NULL)
  if (isNamespace(top) && identical(get0(name, top, inherits = FALSE), value)) {
    getNamespaceName(top)[[1L]]
  }
}

# It starts empty, and copy_binding() fills it.
copy_environment <- function(copier, env) {
  if (is_package_env(env)) {
    return(env)
  }
  if (is.null(copier$copies[[env]])) {
    copy <- new.env(parent = copy_environment(copier, parent.env(env)))
    utils::sethash(copier$copies, env, copy)
    attributes(copy) <- copy_value(copier, attributes(env))
  }
  copier$copies[[env]]
}

copy_value <- function(copier, x) {
  # An S4 function keeps its methods in its environment, and a substitute is found by identity.
  if (!leads_on(x) || is.function(x) && (isS4(x) || !is.null(entry_for(x)))) {
    return(x)
  }
  if (typeof(x) == "environment") {
    return(copy_environment(copier, x))
  }
  if (is.environment(x)) {
    copy_reference_object(copier, as.environment(x))
  } else if (typeof(x) == "closure") {
    copy_dots(copier, x)
    environment(x) <- copy_environment(copier, environment(x))
  } else if (typeof(x) == "list") {
    items <- unclass(x)
    deep <- which(vapply(items, leads_on, NA))
    items[deep] <- lapply(items[deep], copy_value, copier = copier)
    if (!identical(items, unclass(x))) x <- `oldClass<-`(items, oldClass(x))
  }
  for (name in setdiff(names(attributes(x)), inert_attributes)) {
    copy <- copy_value(copier, attr(x, name, exact = TRUE))
    if (!identical(copy, attr(x, name, exact = TRUE))) attr(x, name) <- copy
  }
  x
}

# An object of a reference class gets a method only when that is first called, so the search has
# not seen which fields it reads.
copy_reference_object <- function(copier, env) {
  if (is.null(copy_environment(copier, env)$.self)) {
    assign(".self", FALSE, copy_environment(copier, env))
    for (name in bound_names(env)) copy_binding(copier, "field", name, env, env[[name]])
  }
}

# The `...` of an enclosing call are no variable to a watch, since they cannot change.
copy_dots <- function(copier, f) {
  has_dots <- \(frame) exists("...", frame, inherits = FALSE)
  home <- Find(has_dots, user_frames(environment(f)))
  if (is.null(home) || has_dots(copy_environment(copier, home)) ||
        !"..." %in% unlist(free_names(call("function", formals(f), body(f)))$variables)) {
    return()
  }
  copy <- copy_environment(copier, home)
  copy[["..."]] <- NULL
  values <- copy_value(copier, tryCatch(eval(quote(list(...)), home), error = \(error) list()))
  # Once a promise has been evaluated, it lets go of its environment.
  holder <- invoke(function(...) list(list(...), environment())[[2L]], values)
  copy[["..."]] <- holder[["..."]]
}
