# S3 dispatch in the evaluator, so that a method is entered like any other function.
#
# A *dispatch* is the name of the `generic`, the `classes` that NextMethod() has yet to try, and the
# `variables` that R gives a method.

s3_groups <- local({
  each <- \(group, names) stats::setNames(rep(group, length(names)), names)
  c(
    each("Ops", c("+", "-", "*", "/", "^", "%%", "%/%", "&", "|", "!", "==", "!=", "<", "<=", ">=",
                  ">")),
    each("Math", c("abs", "sign", "sqrt", "floor", "ceiling", "trunc", "round", "signif", "exp",
                   "log", "log2", "log10", "expm1", "log1p", "cos", "sin", "tan", "cospi", "sinpi",
                   "tanpi", "acos", "asin", "atan", "cosh", "sinh", "tanh", "acosh", "asinh",
                   "atanh", "lgamma", "gamma", "digamma", "trigamma", "cumsum", "cumprod", "cummax",
                   "cummin")),
    each("Summary", c("all", "any", "sum", "prod", "min", "max", "range")),
    each("matrixOps", c("%*%", "crossprod", "tcrossprod"))
  )
})

# A list of the method `f`, its `name` and the `classes` after its own; NULL if there is none.
find_method <- function(generic, classes, env, home = baseenv()) {
  generics <- c(generic, s3_groups[generic][generic %in% names(s3_groups)])
  for (i in seq_along(classes)) {
    for (name in paste(generics, classes[[i]], sep = ".")) {
      f <- get0(name, env, mode = "function") %||% method_table(home)[[name]]
      if (!is.null(f)) {
        return(list(f = f, name = name, classes = classes[-seq_len(i)]))
      }
    }
  }
  NULL
}

call_method <- function(method, generic, args, site, home, used = method$name) {
  variables <- list(.Generic = generic, .Method = used, .Class = method$classes)
  dispatch <- list(generic = generic, classes = method$classes, home = home, variables = variables)
  call_with_code(method$f, args, site, dispatch)
}

# The method gets the generic's own arguments, with the value of the first in its place.
use_method <- function(args, site) {
  frame <- site$scope$frame
  generic <- value_of(args[[1L]], site$scope)
  first <- formal_names(frame$f)[[1L]]
  chosen <- if (length(args) > 1L) args[[2L]] else as.name(if (first == "...") "..1" else first)
  object <- value_of(chosen, site$scope)
  if (inherits(object, "swage_choice")) refuse_pending(object)
  classes <- .class2(unmasked(object))
  home <- environment(frame$f)
  method <- find_method(generic, c(classes, "default"), frame$site$scope$env, home) %||%
    find_method(generic, c(classes, "default"), home, home) %||%
    stop("no applicable method for '", generic, "' applied to an object of class \"", classes[[1L]],
         "\"")
  given <- frame$args
  at <- match(first, names(given), nomatch = match("", names_or_blank(given)))
  if (length(args) == 1L && !is.na(at) && is.call(given[[at]])) given[at] <- as_code(list(object))
  caller <- frame$site$scope$env
  value <- if (is_plain_sparse(object) && is_for_matrices(generic, list(object))) {
    call_on_matrices(generic, frame$f, argument_values(given, frame$site$scope), frame$site)
  } else if (is_ours(method$f)) {
    call_array_code(frame$f, given, frame$site)
  } else if (identical(known_assignments(as.call(c(list(method$f), given)), caller), list())) {
    run_in(as.call(c(list(frame$f), given)), caller)
  } else {
    call_method(method, generic, given, frame$site, home)
  }
  jump(frame$exit, value)
}

# The next method gets the present values of the formals, in the order of the call.
next_method <- function(args, site) {
  frame <- site$scope$frame
  dispatch <- frame$dispatch %||% cannot_trace("NextMethod() needs a call through its generic")
  given <- expand_dots(frame$args, frame$site$scope$env)
  places <- argument_places(frame$f, given)
  for (i in seq_along(places$...)) given[[places$...[[i]]]] <- as.name(paste0("..", i))
  for (name in setdiff(names(places), "...")) given[[places[[name]]]] <- as.name(name)
  extra <- args[!names_or_blank(args) %in% c("", "generic", "object")]
  given[names(extra)] <- extra
  generic <- dispatch$generic
  method <- find_method(generic, c(dispatch$classes, "default"), site$scope$env, dispatch$home)
  if (is.null(method)) {
    call_with_code(get(generic, baseenv()), given, site, dispatch)
  } else {
    call_method(method, generic, given, site, dispatch$home, dispatch$variables$.Method)
  }
}

# A function of the table on objects. Only a primitive dispatches without UseMethod().
call_generic <- function(f, values, site, entry, dispatch) {
  is_binary <- s3_groups[entry$name] %in% c("Ops", "matrixOps")
  deciding <- seq_len(min(length(values), if (is_binary) 2L else 1L))
  if (entry$name %in% c("cbind", "rbind")) deciding <- which(vapply(values, is_array, NA))
  is_generic <- is.primitive(f) || entry$name %in% c("cbind", "rbind", "as.vector")
  if (!is_generic || !any(vapply(values[deciding], is.object, NA))) {
    return(apply_entry(f, values, site, entry))
  }
  if (identical(f, `[`) && length(values) > 2L && is.data.frame(values[[1L]]) &&
        holds_traced(values[2L])) {
    values[[2L]] <- positions_in_kind(values[[2L]], nrow(values[[1L]]))
  }
  rows <- for_traced_rows(f, values)
  if (!is.null(rows)) {
    return(rows(values[[1L]], values[[2L]], values[-(1:2)], site))
  }
  method <- if (is.null(dispatch)) s4_method(entry$name, values[deciding])
  if (!is.null(method)) {
    return(call_method(list(f = method, name = ""), entry$name, as_code(values), site, baseenv()))
  }
  methods <- lapply(values[deciding], function(x) {
    if (is.null(dispatch)) find_method(entry$name, oldClass(x), site$scope$env)
  })
  found <- Filter(Negate(is.null), methods)
  if (any(vapply(found, \(method) is_ours(method$f), NA))) {
    # Outside a trace, these make R's numbers of an array.
    if (!is_one_of(f, list(as.vector, as.double, as.integer, as.logical))) {
      return(call_array_method(f, values, site))
    }
    values[[1L]] <- stand_in(numbers_of(values[[1L]]), typeof(values[[1L]]))
    return(apply_entry(f, values, site, entry))
  }
  if (length(found) && !is_plain_subset(found[[1L]], values)) {
    if (s3_groups[entry$name] %in% "Summary") values$na.rm <- values[["na.rm"]] %||% FALSE
    used <- vapply(methods, \(method) method$name %||% "", "")
    return(call_method(found[[1L]], entry$name, as_code(values), site, baseenv(), used))
  }
  values[deciding] <- lapply(values[deciding], rename_attribute, "class", hidden_class)
  rename_attribute(apply_entry(f, values, site, entry), hidden_class, "class")
}

# For x[i], R's method of a time series only calls the default. Entering it would double the time
# that a loop over one takes to trace.
is_plain_subset <- function(method, values) {
  method$name == "[.ts" && !length(method$classes) && isNamespace(environment(method$f)) &&
    length(values) == 2L && !is_empty(values[2L])
}

# Under this name a class brings no methods, and R keeps or drops it as it would the class.
hidden_class <- "class without methods"

rename_attribute <- function(x, from, to) {
  value <- attr(x, from, exact = TRUE)
  is_opaque <- isS4(x) || is.environment(x) || is_array(x) || inherits(x, "swage_pending")
  if (is.null(value) || is_opaque) {
    return(x)
  }
  attr(x, from) <- NULL
  attr(x, to) <- value
  x
}

# The S4 method of a primitive, or NULL. Those of Matrix end in compiled code.
s4_method <- function(name, operands) {
  is_users <- \(x) isS4(x) && !identical(attr(class(x), "package"), "Matrix")
  if (any(vapply(operands, is_users, NA)) && !is.null(methods::getGeneric(name))) {
    method <- methods::selectMethod(name, vapply(operands, \(x) class(x)[[1L]], ""), TRUE)
    if (typeof(method) == "closure") method@.Data
  }
}

# Attaching a package such as Matrix puts S4 generics before many functions of base R.
call_s4_generic <- function(f, args, site) {
  values <- argument_values(args, site$scope)
  if (is_for_matrices(f@generic, values)) {
    return(call_on_matrices(f@generic, f, values, site))
  }
  if (f@generic == "solve" && is_factorisation(values[[1L]]) && holds_traced(values)) {
    return(call_natively(solve_factorised, values, baseenv()))
  }
  places <- argument_places(f, values)
  class_at <- function(name) {
    at <- unlist(places[[name]])
    if (is.null(at) || is_empty(values[at[[1L]]])) "missing" else class(values[[at[[1L]]]])[[1L]]
  }
  method <- methods::selectMethod(f, vapply(f@signature, class_at, ""))
  call_with_code(if (is.primitive(method)) method else method@.Data, as_code(values), site)
}

# For each formal of `f`, the position of the argument that R matches to it; for `...`, a list.
argument_places <- function(f, args) {
  numbered <- stats::setNames(as.list(seq_along(args)), names(args))
  as.list(match.call(f, as.call(c(quote(f), numbered)), expand.dots = FALSE))[-1L]
}

# To an array, the subscript i:i keeps its axis.
call_array_method <- function(f, values, site) {
  is_subset <- is_one_of(f, list(`[`, `[[`, `[<-`))
  written <- if (identical(f, `[`)) as.list(site$code)[-1L]
  args <- as_code(values)
  for (i in seq_along(values)) {
    if (is_empty(values[i])) next
    value <- values[[i]]
    is_span <- i <= length(written) && is_range(written[[i]]) && !holds_traced(value)
    args[i] <- list(if (is_span) {
      call(":", value[[1L]], value[[length(value)]])
    } else {
      as_code(list(for_array_code(value, bare = is_subset)))[[1L]]
    })
  }
  from_array_code(run_in(as.call(c(list(f), args)), site$scope$env))
}
