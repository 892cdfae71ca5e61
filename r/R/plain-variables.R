# Assignments. Each is noted in the innermost region (plain-regions.R) with the value that it
# replaces, so that a branch can be undone and merged, and a loop can find its carry.

next_serial <- function() {
  the$plain$serial <- the$plain$serial + 1L
}

# Registers an environment that the traced code has made. `exit` ends the frame that it is.
note_birth <- function(env, exit = NULL) {
  utils::sethash(the$plain$births, env, list(serial = next_serial(), exit = exit))
  env
}

birth_of <- function(env) {
  the$plain$births[[env]]
}

is_older_than_region <- function(env) {
  (birth_of(env)$serial %||% 0L) < the$plain$region$serial
}

variable_in <- function(env, name) {
  .Call(C_variable, as.name(name), env, unset)
}

note_change <- function(env, name) {
  if (!is.null(the$plain$watch)) note_extent(env, name)
  region <- the$plain$region
  if (region$kind == "function") {
    return()
  }
  birth <- birth_of(env)$serial %||% cannot_trace(
    "the assignment to `", name, "`, outside the traced function, is a side effect, which cannot ",
    "depend on a traced test"
  )
  key <- paste(birth, name)
  if (birth < region$serial && is.null(region$changes[[key]])) {
    region$changes[[key]] <- list(env = env, name = name, before = variable_in(env, name))
  }
}

set_variable <- function(env, name, value) {
  if (is.null(birth_of(env)) && holds_traced(value)) {
    cannot_trace("a traced value cannot be assigned to `", name, "`, outside the traced function")
  }
  note_change(env, name)
  assign(name, value, envir = env)
}

# The present values of the variables that a region has changed.
changed_values <- function(region) {
  lapply(region$changes, \(change) variable_in(change$env, change$name))
}

undo_changes <- function(changes) {
  for (change in changes) {
    if (!identical(change$before, unset)) {
      assign(change$name, change$before, envir = change$env)
    } else if (exists(change$name, change$env, inherits = FALSE)) {
      rm(list = change$name, envir = change$env)
    }
  }
}

# What code would have read before the change: where a variable is unset, R looks further out.
visible_before <- function(change) {
  if (inherits(change$before, "swage_default")) {
    return(default_value(change$before))
  }
  if (!identical(change$before, unset)) {
    return(change$before)
  }
  outer <- variable_in(defining_env(change$name, parent.env(change$env)), change$name)
  if (is.function(outer)) unset else outer
}

defining_env <- function(name, env) {
  while (!identical(env, emptyenv()) && !exists(name, env, inherits = FALSE)) env <- parent.env(env)
  if (identical(env, emptyenv())) globalenv() else env
}

# `<-` and `<<-`

assignment_syntax <- function(outwards) {
  function(args, site) {
    scope <- site$scope
    kept <- c("swage_stack", "swage_optional", "swage_lengthened")
    value <- value_of(args[[2L]], scope, kept)
    variable <- args[[1L]]
    while (is.call(variable)) variable <- variable[[2L]]
    name <- as.character(variable)
    env <- if (outwards) defining_env(name, parent.env(scope$env)) else scope$env
    whole <- value
    if (is.call(args[[1L]])) {
      old <- usable(run_in(as.name(name), env), keep = "swage_buffer")
      whole <- replaced(args[[1L]], old, usable(value), site)
    }
    the$plain$site <- site
    whole <- as_assigned(whole, env, name)
    if (!is.environment(whole) || !is.call(args[[1L]])) set_variable(env, name, whole)
    value
  }
}

# The variable `old` after `target <- value`. For f(g(x)) that is `g<-`(x, `f<-`(g(x), value)).
replaced <- function(target, old, value, site) {
  if (!is.call(target)) {
    return(value)
  }
  head <- target[[1L]]
  setter <- if (is.call(head)) {
    run_in(replace(head, 3L, list(paste0(head[[3L]], "<-"))), site$scope$env)
  } else {
    function_for(paste0(head, "<-"), site$scope)
  }
  if (identical(setter, methods::`slot<-`)) setter <- in_plain_r(with_slot)
  args <- c(as_code(list(part_of(target[[2L]], old, site))), as.list(target)[-(1:2)],
            as_code(list(value = value)))
  replaced(target[[2L]], old, usable(call_with_code(setter, args, site), "swage_lengthened"), site)
}

# R hands `slot<-` a copy, which it changes in place. Here the old object must stay as it is.
with_slot <- function(object, name, check = TRUE, value) {
  do.call(`@<-`, list(object, name, value))
}

part_of <- function(target, old, site) {
  if (!is.call(target)) {
    return(old)
  }
  target[2L] <- as_code(list(part_of(target[[2L]], old, site)))
  value_of(target, site$scope)
}

# Other ways to assign

assign_variable <- function(x, value, pos = -1, envir = NULL, inherits = FALSE, immediate = TRUE) {
  env <- envir %||% if (identical(pos, -1)) the$plain$site$scope$env else as.environment(pos)
  set_variable(if (inherits) defining_env(x, env) else env, x, value)
  value
}

assign_items <- function(x, envir = NULL, parent = the$plain$site$scope$env, ...) {
  envir <- envir %||% new_environment(NULL, parent)
  for (i in seq_along(x)) set_variable(envir, names(x)[[i]], x[[i]])
  envir
}

variable_exists <- function(x, where = -1, envir = NULL, ..., inherits = TRUE) {
  env <- envir %||% if (identical(where, -1)) the$plain$site$scope$env else as.environment(where)
  found <- exists(x, envir = env, ..., inherits = inherits)
  value <- if (found) variable_in(defining_env(x, env), x)
  if (identical(value, unset)) cannot_trace("whether `", x, "` exists is not known here")
  if (inherits(value, "swage_partial")) value$defined else found
}

remove_syntax <- function(args, site) {
  if (the$plain$region$kind != "function" && is_older_than_region(site$scope$env) ||
        any(c("envir", "pos") %in% names(args))) {
    if (any(nzchar(names_or_blank(args)))) cannot_trace("give rm() only the names of variables")
    for (name in args) note_change(site$scope$env, as.character(name))
  }
  run_as_written(args, site)
}

variable_substitutes <- function() {
  new_env <- \(hash = TRUE, parent = the$plain$site$scope$env, size) new_environment(NULL, parent)
  list(
    "<-" = watched(syntax(assignment_syntax(FALSE))), "=" = syntax(assignment_syntax(FALSE)),
    "<<-" = watched(syntax(assignment_syntax(TRUE))), assign = watched(assign_variable),
    list2env = watched(assign_items), new.env = watched(new_env),
    exists = watched(variable_exists), rm = watched(syntax(remove_syntax))
  )
}
