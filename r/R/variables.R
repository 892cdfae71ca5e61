# Finding the variables that a traced function reads from outside itself.
#
# R cannot report which variables a call has read, so this searches the code: from a function to the
# names that are free in it (src/free_names.c), from those to their values, and on into the
# functions, lists and environments among them. The result is a *watch*: a list of lookups, each
# with what it found. swr_unchanged() in src/variables.c repeats them.
#
# Search after the trace. The promises that it needed have then been evaluated, and what it assigned
# does not count as a change.

# The watch for `roots`, a list of functions and of the values that reach them.
watch_variables <- function(roots) {
  search <- list2env(parent = emptyenv(), list(
    notes = utils::hashtab(), # by lookup
    visited = utils::hashtab("address"),
    pending = list(), # values that wait for a visit; a chain of them may be too long to recurse on
    scopes = list(), # the environments of the functions met
    called = character(), generics = character(), strings = character(), classes = character()
  ))
  reach(search, roots, emptyenv())
  # A promise that has failed once warns when it is tried again.
  suppressWarnings(while (length(search$pending)) {
    batch <- search$pending
    search$pending <- list()
    for (item in batch) visit(search, item$value, item$scope)
    if (!length(search$pending)) find_unnamed_functions(search)
  })
  watch <- list()
  utils::maphash(search$notes, \(key, note) watch[[length(watch) + 1L]] <<- note)
  watch
}

# Lookups

lookups <- c("variable", "function", "field", "size", "setting")
absent <- as.name("<absent>")

# Makes a lookup, notes it, and gives what it found. A missing argument or a promise that fails
# cannot have been read by the trace, and is left out.
note_lookup <- function(search, how, what, where) {
  key <- list(match(how, lookups), if (is.character(what)) as.name(what) else what, where)
  note <- search$notes[[key]] %||% tryCatch(error = \(error) NULL, {
    value <- switch(how,
      variable = get0(what, where, ifnotfound = absent),
      "function" = get0(what, where, "function", ifnotfound = absent),
      field = get0(what, where, inherits = FALSE, ifnotfound = absent),
      size = length(bound_names(where)),
      setting = eval(what, where)
    )
    force(value)
    utils::sethash(search$notes, key, c(key, list(value)))
  })
  note[[4L]]
}

bound_names <- function(env) {
  ls(env, all.names = TRUE, sorted = FALSE)
}

is_package_env <- function(env) {
  isNamespace(env) || identical(env, baseenv()) || identical(env, emptyenv()) ||
    startsWith(environmentName(env), "package:")
}

# `env` and its enclosures, as far as the global environment or short of a package.
user_frames <- function(env) {
  frames <- list()
  while (!is_package_env(env)) {
    frames <- c(frames, env)
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
  frames
}

# Values

# Queues a value that code in the environment `scope` can get at.
reach <- function(search, value, scope) {
  if (is.character(value)) search$strings <- c(search$strings, unclass(value))
  is_leaf <- is_array(value) || is.primitive(value) || inherits(value, "classRepresentation") ||
    (!is.recursive(value) && is.null(attributes(value)))
  if (!is_leaf && is.null(search$visited[[value]])) {
    utils::sethash(search$visited, value, TRUE)
    search$pending[[length(search$pending) + 1L]] <- list(value = value, scope = scope)
  }
}

visit <- function(search, value, scope) {
  if (is.function(value)) {
    visit_function(search, value)
  } else if (inherits(value, "formula")) {
    visit_code(search, value, environment(value) %||% scope)
  } else if (is.environment(value)) {
    visit_environment(search, as.environment(value), scope)
  } else if (is.list(value)) {
    lapply(unclass(value), reach, search = search, scope = scope)
  }
  if (!is.function(value)) search$classes <- union(search$classes, oldClass(value))
  held <- attributes(value)
  inert <- c("names", "row.names", "dimnames", "levels", "srcref", "srcfile", "wholeSrcref")
  for (item in held[!names(held) %in% c(inert, ".Environment")]) reach(search, item, scope)
}

visit_function <- function(search, f) {
  if (inherits(f, "genericFunction")) {
    reach(search, environment(f)$.MTable, emptyenv()) # its S4 methods
  } else if (!is_package_env(environment(f))) {
    visit_code(search, call("function", formals(f), body(f)), environment(f))
  }
}

# An environment that is used as a whole. It may inherit from others than the code's own.
visit_environment <- function(search, env, scope) {
  if (is_package_env(env)) {
    return()
  }
  note_lookup(search, "size", NULL, env)
  # The code of R6's clone() looks as if it could read any variable.
  for (name in setdiff(bound_names(env), c("...", if (inherits(env, "R6")) "clone"))) {
    reach(search, note_lookup(search, "field", name, env), scope)
  }
  parent <- parent.env(env)
  is_own <- vapply(c(user_frames(scope), globalenv()), identical, NA, parent)
  if (!any(is_own) && !identical(env, globalenv())) reach(search, parent, scope)
}

# Code

# With one of these, code can read a variable that it does not name.
reflective_functions <- c(
  "get", "get0", "mget", "exists", "dynGet", "eval", "eval.parent", "source", "parent.env", "topenv"
)

visit_code <- function(search, code, scope) {
  found <- lapply(free_names(code), unique)
  called <- unlist(found$functions)
  for (name in called) follow(search, "function", name, scope)
  for (path in found$variables) follow(search, "variable", path, scope)
  for (constant in found$constants) {
    if (is.call(constant)) constant <- note_lookup(search, "setting", constant, baseenv())
    reach(search, constant, scope)
  }
  if (any(reflective_functions %in% c(called, found$variables))) {
    for (frame in user_frames(scope)) reach(search, frame, scope)
  }
  search$scopes <- unique(c(search$scopes, scope))
  search$called <- union(search$called, called)
}

# Follows a path such as c("e", "k") as far as it leads to one value. The other fields of `e` are
# then free to change.
follow <- function(search, how, path, scope) {
  name <- path[[1L]]
  if (name == "...") {
    return(reach(search, tryCatch(eval(quote(list(...)), scope), error = \(error) NULL), scope))
  }
  value <- note_lookup(search, how, name, scope)
  if (how == "function" && is_s3_generic(value)) search$generics <- union(search$generics, name)
  if (is_package_state(name, value, scope)) {
    return()
  }
  for (field in path[-1L]) {
    if (has_own_accessor(value, scope)) break
    if (is.environment(value)) {
      value <- note_lookup(search, "field", field, as.environment(value))
    } else if (is.list(value) && field %in% attr(value, "names")) {
      value <- .subset2(value, field)
    } else {
      break
    }
  }
  reach(search, value, scope)
}

is_package_state <- function(name, value, scope) {
  top <- topenv(scope, NULL)
  is.environment(value) && isNamespace(top) && identical(get0(name, top, inherits = FALSE), value)
}

# Methods

is_s3_generic <- function(f) {
  typeof(f) == "closure" && "UseMethod" %in% all.names(body(f))
}

method_names <- function(generics, classes) {
  as.vector(outer(generics, classes, paste, sep = "."))
}

# Where registerS3method() puts the methods of a generic that was defined in `env`.
method_table <- function(env) {
  topenv(env, NULL)$.__S3MethodsTable__. %||% emptyenv()
}

has_own_accessor <- function(x, scope) {
  is_defined <- \(name) exists(name, scope) || exists(name, method_table(baseenv()))
  is.object(x) && any(vapply(method_names(c("$", "[["), class(x)), is_defined, NA))
}

# The functions that run without the code calling them by name.
find_unnamed_functions <- function(search) {
  for (frame in unique(unlist(lapply(search$scopes, user_frames)))) {
    for (name in Filter(\(name) may_be_called(search, name), candidate_names(search, frame))) {
      follow(search, "function", name, frame)
    }
  }
  if (length(search$classes)) find_class_methods(search)
}

candidate_names <- function(search, frame) {
  names <- setdiff(bound_names(frame), "...")
  names[names %in% search$strings | grepl(".", names, fixed = TRUE)]
}

# What S3 dispatches on, where there is no class attribute to find.
implicit_classes <- c(
  "default", "numeric", "double", "integer", "logical", "character", "list", "function", "matrix",
  "array", "AnvlArray", "GraphBox"
)

# Whether `name` is given as text, as in do.call("g", args), or is that of an S3 method for a generic
# or a class that the search has met. A string may be the name of a class.
may_be_called <- function(search, name) {
  dots <- gregexpr(".", name, fixed = TRUE)[[1L]]
  any(substring(name, 1L, dots - 1L) %in% search$generics) ||
    any(c(name, substring(name, dots + 1L)) %in% c(search$strings, implicit_classes))
}

# Methods that are registered, and those that do not exist yet and would take over.
find_class_methods <- function(search) {
  for (scope in search$scopes) {
    for (generic in search$generics) {
      table <- method_table(environment(get0(generic, scope, "function")) %||% baseenv())
      for (name in method_names(generic, search$classes)) {
        follow(search, "function", name, scope)
        follow(search, "field", name, table)
      }
    }
  }
  table <- method_table(baseenv())
  primitives <- c(search$called, "$", "[[", "Ops", "Math", "Summary", "matrixOps")
  for (name in method_names(primitives, search$classes)) {
    if (!is.null(table[[name]])) follow(search, "field", name, table)
  }
}
