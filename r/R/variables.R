# Finding the variables that a traced function reads from outside itself.
#
# R cannot report which variables a call has read, so this searches the code: from a function to the
# names that are free in it (src/free_names.c), from those to their values, and on into the
# functions, lists and environments among them. The result is a *watch*: a list of lookups, each
# with what it found. swr_unchanged() in src/variables.c repeats them.
#
# Search after the trace. The promises that it needed have then been evaluated, and what it assigned
# does not count as a change.

# Two watches for a program: the `common` one has what the function `f` leads to, and its `own` what
# the list of `keys`, the values that reached `f`, adds to that.
watch_variables <- function(f, keys) {
  search <- as.environment(list(
    notes = by_address(), # for each environment, a table by lookup
    met = by_address(), # the values that have been or will be visited
    pending = by_address(), # a queue, since a chain may be too long to recurse on
    scopes = list(), # the environments of the functions met
    strings = by_address(),
    called = character(), generics = character(), classes = character()
  ))
  common <- search_from(search, f)
  keys <- keys[vapply(keys, \(key) is.character(key) || leads_on(key), NA)]
  list(common = common, own = if (length(keys)) search_from(search, keys) else list())
}

# The notes that are new to the search.
search_from <- function(search, root) {
  search$fresh <- by_address()
  reach(search, root, emptyenv())
  # A promise that has failed once warns when it is tried again.
  suppressWarnings(while (length(search$pending)) {
    batch <- search$pending
    search$pending <- by_address()
    utils::maphash(batch, \(value, scope) visit(search, value, scope))
    if (!length(search$pending)) find_unnamed_functions(search)
  })
  table_values(search$fresh)
}

by_address <- function() {
  utils::hashtab("address")
}

# As union(), which takes ten times as long to ask about classes.
joined <- function(strings, more) {
  c(strings, more[!more %in% strings])
}

table_values <- function(table) {
  values <- vector("list", length(table))
  count <- 0L
  utils::maphash(table, function(key, value) {
    count <<- count + 1L
    values[[count]] <<- value
  })
  values
}

# Lookups

lookups <- c("variable", "function", "field", "size", "setting")
absent <- as.name("<absent>")

# Makes a lookup, notes it, and gives what it found. A missing argument or a promise that fails
# cannot have been read by the trace, and is left out.
note_lookup <- function(search, how, what, where) {
  key <- list(match(how, lookups), if (is.character(what)) as.name(what) else what)
  notes <- search$notes[[where]] %||% utils::sethash(search$notes, where, utils::hashtab())
  note <- notes[[key]] %||% tryCatch(error = \(error) NULL, {
    value <- switch(how,
      variable = get0(what, where, ifnotfound = absent),
      "function" = get0(what, where, "function", ifnotfound = absent),
      field = get0(what, where, inherits = FALSE, ifnotfound = absent),
      size = length(bound_names(where)),
      setting = eval(what, where)
    )
    force(value)
    made <- c(key, list(where, value))
    utils::sethash(search$fresh, made, made)
    utils::sethash(notes, key, made)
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
  if (is.character(value)) utils::sethash(search$strings, value, value)
  if (leads_on(value) && is.null(search$met[[value]])) {
    utils::sethash(search$met, value, TRUE)
    utils::sethash(search$pending, value, scope)
  }
}

leads_on <- function(value) {
  if (is.function(value)) {
    !is_package_env(environment(value) %||% baseenv())
  } else {
    !inherits(value, c("AnvlArray", "GraphBox", "classRepresentation")) &&
      (is.recursive(value) || !is.null(attributes(value)))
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
  if (!is.function(value)) search$classes <- joined(search$classes, oldClass(value))
  held <- attributes(value)
  held <- held[!names(held) %in% c(inert_attributes, ".Environment")]
  for (item in held) reach(search, item, scope)
}

inert_attributes <- c(
  "names", "row.names", "dimnames", "levels", "srcref", "srcfile", "wholeSrcref"
)

visit_function <- function(search, f) {
  if (inherits(f, "genericFunction")) {
    reach(search, environment(f)$.MTable, emptyenv()) # its S4 methods
  } else {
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
  search$called <- joined(search$called, called)
}

# Follows a path such as c("e", "k") as far as it leads to one value. The other fields of `e` are
# then free to change.
follow <- function(search, how, path, scope) {
  name <- path[[1L]]
  if (name == "...") {
    return(reach(search, tryCatch(eval(quote(list(...)), scope), error = \(error) NULL), scope))
  }
  value <- note_lookup(search, how, name, scope)
  if (how == "function" && is_s3_generic(value)) search$generics <- joined(search$generics, name)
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

# What S3 dispatches on, where there is no class attribute to find.
implicit_classes <- c(
  "default", "numeric", "double", "integer", "logical", "character", "list", "function", "matrix",
  "array", "AnvlArray", "GraphBox"
)

# The functions that run without the code calling them: those given as text, as in do.call("g", x),
# and the S3 methods of the generics and classes met. Any string may be the name of a class.
find_unnamed_functions <- function(search) {
  strings <- c(unlist(table_values(search$strings), use.names = FALSE), implicit_classes)
  for (frame in unique(unlist(lapply(search$scopes, user_frames)))) {
    names <- bound_names(frame)
    names <- names[names != "..."]
    dots <- gregexpr(".", names, fixed = TRUE)
    # Each name at each of its dots. One without a dot is its own class.
    whole <- rep(names, lengths(dots))
    generic <- substring(whole, 1L, unlist(dots) - 1L)
    class <- substring(whole, unlist(dots) + 1L)
    chosen <- whole %in% strings | class %in% strings | generic %in% search$generics
    for (name in unique(whole[chosen])) follow(search, "function", name, frame)
  }
  if (length(search$classes)) find_class_methods(search)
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
