# The evaluator of plain R. It walks the syntax tree only where code can reach a traced value, and
# leaves all else to R.
#
#   sum(dnorm(y - mean(y), 0, sd))      with `sd` traced
#
# Here `y - mean(y)` is R's to run. dnorm() and sum() are found in the table of substitutes
# (plain-table.R), by the identity of the function that the name leads to. A closure with no entry
# is entered (plain-closures.R). A primitive with none, such as length(), gets the stand-ins.
#
# Code is evaluated in a *scope*: its `env`, the `frame` of the function that it is part of, and the
# `srcref` of its statement. A *site* is a call's `code` with its scope.

evaluate <- function(code, scope) {
  if (!is.call(code)) {
    value <- run_in(code, scope$env)
    return(if (inherits(value, "swage_default")) default_value(value) else value)
  }
  head <- code[[1L]]
  site <- list(code = code, scope = scope)
  the$plain$site <- site
  if (!is_lazy_syntax(code)) {
    assigned <- known_assignments(code, scope$env)
    # Finding that out may have evaluated promises.
    the$plain$site <- site
    if (!is.null(assigned)) {
      for (name in assigned) note_change(scope$env, as.character(name))
      return(run_in(code, scope$env))
    }
  }
  f <- if (is.language(head) && !is.name(head)) value_of(head, scope) else function_for(head, scope)
  call_with_code(f, as.vector(code, "list")[-1L], site)
}

# Evaluates a statement, whose value a branch then need not merge.
run_statement <- function(code, scope) {
  scope$statement <- code
  evaluate(code, scope)
  NULL
}

# Evaluates the part of the call at `site` that gives it its value.
evaluate_tail <- function(code, site) {
  if (is_statement(site)) run_statement(code, site$scope) else evaluate(code, site$scope)
}

is_statement <- function(site) {
  .Call(C_is_same_object, site$code, site$scope$statement)
}

# Evaluates a value that is to be used. Those that are pending for `keep` stay so.
value_of <- function(code, scope, keep = NULL) {
  usable(evaluate(code, scope), keep)
}

usable <- function(x, keep = NULL) {
  if (!is.object(x) || inherits(x, keep %||% character())) {
    return(x)
  }
  switch(oldClass(x)[[1L]],
    swage_unusable = cannot_trace(x$reason),
    swage_partial = , swage_optional = usable(defined_value(x), keep),
    swage_default = usable(default_value(x), keep),
    swage_stack = unstacked(x),
    swage_buffer = as_selection(x),
    swage_lengthened = refuse_growth(),
    GraphBox = from_array_code(x),
    x
  )
}

refuse_pending <- function(x) {
  cannot_trace(switch(oldClass(x)[[1L]],
    swage_selection = , swage_rows = paste(
      "how many elements a traced mask selects is not known, so only elementwise functions, sum(),",
      "mean() and their like can take them"
    ),
    swage_range = "the length of this range depends on a traced value, such as a loop's counter",
    swage_choice = "text that depends on a traced value can only be compared, or be a subscript",
    "this value cannot be used here"
  ))
}

run_in <- function(code, env) {
  .Call(C_evaluate, code, env)
}

# To ask what these can reach would evaluate promises that R may never need, or not yet.
is_lazy_syntax <- function(code) {
  is.name(code[[1L]]) && switch(as.character(code[[1L]]),
    "{" = , "if" = , "&&" = , "||" = , switch = , "function" = TRUE,
    "<-" = , "=" = is.call(code[[3L]]) && identical(code[[3L]][[1L]], quote(`function`)),
    FALSE
  )
}

# NULL if `code` can reach a traced value. Otherwise the names that it assigns.
known_assignments <- function(code, env) {
  .Call(C_reach, code, env, substitutes()$watched, FALSE)
}

# A promise that is first evaluated in a loop would be computed at each step.
force_promises <- function(code, env) {
  .Call(C_reach, code, env, list(), TRUE)
}

function_for <- function(head, scope) {
  if (is.function(head)) {
    return(head)
  }
  name <- as.character(head)
  nearest <- get0(name, scope$env)
  if (is.function(nearest)) {
    return(nearest)
  }
  if (may_be_function(nearest)) {
    return(usable(nearest))
  }
  get0(name, scope$env, mode = "function") %||% stop("could not find function \"", name, "\"")
}

# R passes over a variable that is no function, as it would over any pending value.
may_be_function <- function(x) {
  switch(oldClass(x)[1L] %||% "",
    swage_partial = , swage_optional = is_ignored(x$value) || may_be_function(x$value),
    swage_choice = any(vapply(options_of(x), is.function, NA)),
    swage_default = may_be_function(default_value(x)),
    swage_unusable = isTRUE(x$is_function),
    is.function(x)
  )
}

# Calls

# Calls `f` with the list of unevaluated `args`.
call_with_code <- function(f, args, site, dispatch = NULL) {
  if (inherits(f, "swage_choice")) {
    return(branch_among(f, \(f) call_with_code(f, args, site)))
  }
  if (!is.function(f)) stop("attempt to apply non-function")
  entry <- entry_for(f)
  if (the$plain$has_buffers) {
    called <- call_on_buffer(f, args, site, entry)
    if (is.null(called$args)) {
      return(called$value)
    }
    args <- called$args
  }
  # NextMethod() passes the name of a field as a value.
  if (!is.null(entry$field) && is.null(dispatch)) args[[2L]] <- as.character(args[[2L]])
  if (!is.null(entry$syntax)) {
    entry$syntax(args, site)
  } else if (!is.null(entry) || is.primitive(f)) {
    call_with_values(f, argument_values(args, site$scope, entry), site, entry, dispatch)
  } else if (inherits(f, "genericFunction")) {
    call_s4_generic(f, args, site)
  } else if (is_ours(f)) {
    call_array_code(f, args, site)
  } else {
    enter_closure(f, args, site, dispatch)
  }
}

# Calls `f` from the site of the call that is under way, as a substitute does with a callback.
plain_caller <- function(site = the$plain$site) {
  force(site)
  function(.f, ...) call_with_code(.f, as_code(list(...)), site)
}

# Arguments that evaluate to `values`.
as_code <- function(values) {
  for (i in seq_along(values)) {
    if (is.language(values[[i]]) && !is_empty(values[i])) values[[i]] <- enquote(values[[i]])
  }
  values
}

# An empty argument cannot be passed on, so this takes a list of one.
is_empty <- function(listed) {
  is.name(listed[[1L]]) && !nzchar(listed[[1L]])
}

empty_argument <- unname(alist(argument = ))

# `args` with ..1, ..2 and so on for the dots.
expand_dots <- function(args, env) {
  for (at in seq_along(args)) {
    if (!is.name(args[[at]]) || args[[at]] != "...") next
    dots <- lapply(sprintf("..%d", seq_len(run_in(quote(...length()), env))), as.name)
    names(dots) <- run_in(quote(...names()), env)
    return(c(args[seq_len(at - 1L)], dots, expand_dots(args[-seq_len(at)], env)))
  }
  args
}

# Whether an argument is empty, or names one of the caller's that has no value.
is_absent <- function(listed, env) {
  if (!is.name(listed[[1L]]) || is_empty(listed)) {
    return(is.name(listed[[1L]]))
  }
  name <- listed[[1L]]
  if (startsWith(as.character(name), "..") && grepl("^[.][.][0-9]+$", name)) {
    # The dots may be those of an enclosing call.
    while (!exists("...", env, inherits = FALSE) && !is_package_env(env)) env <- parent.env(env)
    return(run_in(call("missing", name), env) && is.null(try_value(name, env)))
  }
  .Call(C_is_same_object, .Call(C_variable, name, env, absent), absent) &&
    exists(name, env, inherits = FALSE)
}

try_value <- function(name, env) {
  tryCatch(list(run_in(name, env)), error = \(error) NULL)
}

argument_values <- function(args, scope, entry = NULL) {
  if (isTRUE(entry$labels)) args <- with_labels(args)
  args <- expand_dots(args, scope$env)
  for (i in seq_along(args)) {
    if (is.atomic(args[[i]]) && !is.object(args[[i]])) next
    args[i] <- if (is.name(args[[i]]) && is_absent(args[i], scope$env)) {
      empty_argument
    } else {
      list(value_of(args[[i]], scope, entry$takes))
    }
  }
  args
}

# cbind(a, b) names its columns after the variables.
with_labels <- function(args) {
  labels <- names_or_blank(args)
  is_variable <- !nzchar(labels) & vapply(args, is.name, NA)
  labels[is_variable] <- sub("^[.][.].*", "", as.character(args[is_variable]))
  if (any(nzchar(labels))) names(args) <- labels
  args
}

# With a `dispatch` under way, `f` stands for the default method, and looks for no other.
call_with_values <- function(f, values, site, entry = entry_for(f), dispatch = NULL) {
  force(values)
  the$plain$site <- site
  if (is.null(dispatch) && !needs_substitute(entry, values)) {
    call_natively(f, values, site$scope$env)
  } else if (has_object(values)) {
    call_on_objects(f, values, site, entry, dispatch)
  } else {
    apply_entry(f, values, site, entry)
  }
}

# This and expand_dots() run for every call, where vapply() would take several times as long.
has_object <- function(values) {
  for (i in seq_along(values)) if (is.object(values[[i]])) return(TRUE)
  FALSE
}

needs_substitute <- function(entry, values) {
  holds_traced(values) || isTRUE(entry$always) ||
    isTRUE(entry$writes) && is.environment(values[[1L]])
}

apply_entry <- function(f, values, site, entry) {
  substitute <- entry$substitute
  if (is.null(substitute) || !needs_substitute(entry, values)) {
    if (is.null(entry)) values[] <- lapply(values, known_if_possible)
    call_natively(f, values, site$scope$env)
  } else if (is_ours(substitute)) {
    call_natively(substitute, values, site$scope$env)
  } else {
    enter_closure(substitute, as_code(values), site)
  }
}

call_natively <- function(f, values, env) {
  run_in(as.call(c(list(f), as_code(values))), env)
}

# Pending values, arrays, and objects that may have methods.
call_on_objects <- function(f, values, site, entry, dispatch) {
  if (is_for_matrices(name_of(f, entry), values)) {
    return(call_on_matrices(name_of(f, entry), f, values, site))
  }
  pending <- vapply(values, inherits, NA, "swage_pending")
  for (x in values[pending]) {
    if (inherits(x, entry$takes %||% character())) next
    if (inherits(x, "swage_choice")) {
      return(call_on_choice(f, values, site))
    }
    return(call_on_masked(f, values, site, entry$name %||% "", x))
  }
  if (any(pending) || is.null(entry)) {
    return(apply_entry(f, values, site, entry))
  }
  call_generic(f, values, site, entry, dispatch)
}

# Array code

is_ours <- function(f) {
  !is.primitive(f) && identical(topenv(environment(f), NULL), topenv())
}

# The package's own functions follow the rules of arrays. Those that it makes, as jit() does, take
# plain numbers as they do outside a trace.
call_array_code <- function(f, args, site) {
  state <- if (!isNamespace(environment(f))) wrapper_state(f)
  if (isTRUE(state$is_plain)) {
    return(call_with_code(state$f, args, site))
  }
  args <- expand_dots(args, site$scope$env)
  for (i in seq_along(args)) {
    if (is_absent(args[i], site$scope$env) || is_splice(args[[i]])) next
    code <- args[[i]]
    if (is_range(code) && !is.null(known_assignments(code, site$scope$env))) next
    args[[i]] <- as.call(list(resume_for_arrays, list(code = code, scope = site$scope),
                              !is.null(state), site))
  }
  the$plain$site <- site
  from_array_code(run_in(as.call(c(list(f), args)), site$scope$env))
}

is_range <- function(code) {
  is.call(code) && identical(code[[1L]], quote(`:`))
}

resume_for_arrays <- function(argument, bare, site) {
  value <- value_of(argument$code, argument$scope)
  the$plain$site <- site
  for_array_code(value, bare)
}
