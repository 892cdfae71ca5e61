# Merging the values that a variable has on two paths: the sides of a branch, or the start and the
# end of a loop's step.
#
# unify() gives a *template*: the value itself where the two agree, and a *slot* where they are
# numbers that differ. The library's `if` or loop carries one traced value for each slot.
#
#   list(n = 3, s = 0)   and   list(n = 3, s = <traced>)   ==>   list(n = 3, s = <slot>)
#
# What cannot be merged becomes *unusable*, which is an error only if it is read. A variable that
# only one path has set is *partial*: its value, with a flag that is checked when it is read.

# On a path that never reads it.
ignored <- structure(list(), class = "swage_ignored")

partial <- function(value, defined) {
  structure(list(value = value, defined = defined), class = c("swage_partial", "swage_pending"))
}

unset <- partial(ignored, FALSE)

as_partial <- function(x) {
  if (inherits(x, "swage_partial")) x else partial(x, if (is_ignored(x)) ignored else TRUE)
}

is_ignored <- function(x) {
  inherits(x, "swage_ignored")
}

defined_value <- function(x) {
  message <- "a variable is read where it has no value"
  if (is_ignored(x$value)) cannot_trace(message)
  if (is_stand_in(x$defined)) ensure_that(nv_ne(numbers_of(x$defined), 0), message)
  x$value
}

# Slots

# Of an array, it has the `dtype`. Of R's numbers it has their `type` and `attributes`.
slot_for <- function(x) {
  if (is_slot(x)) {
    return(x)
  }
  fields <- if (is_array(x)) {
    list(sizes = shape(x), dtype = peek_dtype(x))
  } else {
    list(sizes = shape_of_numbers(x), type = typeof(x), attributes = attributes(x))
  }
  structure(fields, class = c("swage_slot", "swage_pending"))
}

is_slot <- function(x) {
  inherits(x, "swage_slot")
}

# A list to go into. Those of pending values are too.
is_branching <- function(x) {
  typeof(x) == "list" && !inherits(x, c("swage_slot", "swage_unusable")) && holds_traced(x)
}

# `x` with a slot for each traced leaf.
loosened <- function(x) {
  if (inherits(x, "swage_stack")) x <- unstacked(x)
  if (is_branching(x)) {
    map_items(x, loosened)
  } else {
    if (is_numbers(x) && holds_traced(x)) slot_for(x) else x
  }
}

# Unifying

is_same_value <- function(a, b) {
  .Call(C_is_same_object, a, b) ||
    !holds_traced(a) && !holds_traced(b) && identical(a, b, num.eq = FALSE)
}

# `what` names the value in a message.
unify <- function(a, b, what) {
  if (is_same_value(a, b)) {
    return(a)
  }
  if (is_ignored(a) || is_ignored(b)) {
    return(loosened(if (is_ignored(a)) b else a))
  }
  kinds <- c(oldClass(a)[1L], oldClass(b)[1L])
  if (any(c("swage_stack", "swage_partial") %in% kinds)) {
    return(unify_pending(a, b, what))
  }
  merged <- if ("swage_unusable" %in% kinds) {
    if (inherits(a, "swage_unusable")) a else b
  } else if ((is_slot(a) || is_numbers(a)) && (is_slot(b) || is_numbers(b))) {
    unify_slots(slot_for(a), slot_for(b))
  } else if (typeof(a) == "list" && typeof(b) == "list") {
    unify_lists(a, b, what)
  }
  merged %||% new_pending("unusable", reason = paste(
    what, "would be", describe_value(a), "or", describe_value(b), "depending on a traced value"
  ))
}

unify_pending <- function(a, b, what) {
  if (inherits(a, "swage_stack") || inherits(b, "swage_stack")) {
    whole <- \(x) if (inherits(x, "swage_stack")) unstacked(x) else x
    return(unify(whole(a), whole(b), what))
  }
  unify_lists(as_partial(a), as_partial(b), what)
}

unify_lists <- function(a, b, what) {
  if (length(unclass(a)) != length(unclass(b)) || !identical(attributes(a), attributes(b))) {
    return(NULL)
  }
  items <- Map(unify, unclass(a), unclass(b), what)
  failed <- Find(\(item) inherits(item, "swage_unusable"), items)
  failed %||% `attributes<-`(items, attributes(a))
}

unify_slots <- function(a, b) {
  is_single <- prod(a$sizes) == 1 && prod(b$sizes) == 1
  if (!identical(a$sizes, b$sizes) && !is_single) {
    return(NULL)
  }
  if (!is.null(a$dtype) || !is.null(b$dtype)) {
    typed <- if (is.null(a$dtype)) b else a
    return(if (is.null(a$dtype) || is.null(b$dtype) || identical(a, b)) typed)
  }
  if (!identical(a$attributes$class, b$attributes$class) && !is_single ||
        !identical(a$attributes$levels, b$attributes$levels)) {
    return(NULL)
  }
  a$type <- number_types[[max(match(c(a$type, b$type), number_types))]]
  if (identical(a$attributes, b$attributes)) a else with_common_attributes(a, b)
}

with_common_attributes <- function(a, b) {
  keys <- union(names(a$attributes), names(b$attributes))
  differing <- keys[!vapply(keys, \(key) identical(a$attributes[[key]], b$attributes[[key]]), NA)]
  model <- logical(prod(a$sizes))
  lost <- c(differing, if ("dim" %in% differing) "dimnames")
  attributes(model) <- a$attributes[!names(a$attributes) %in% lost]
  uncertain <- c(
    "names"[any(c("names", "dimnames") %in% differing)], "dim"["dim" %in% differing],
    uncertain_among(a$attributes), uncertain_among(b$attributes)
  )
  if (length(uncertain)) model <- with_uncertain(model, uncertain)
  a[c("sizes", "attributes")] <- list(shape_of_numbers(model), attributes(model))
  a
}

describe_value <- function(x) {
  if (is_slot(x) || is_numbers(x)) {
    sizes <- slot_for(x)$sizes
    count <- if (length(sizes)) paste(sizes, collapse = " by ") else 1L
    paste(count, if (identical(count, 1L)) "number" else "numbers")
  } else if (typeof(x) == "list") {
    paste("a list of", length(unclass(x)))
  } else if (is.character(x) && length(x) == 1L) {
    dQuote(x, FALSE)
  } else {
    if (is.null(x)) "NULL" else paste("a", class(x)[[1L]])
  }
}

# Between values and the library's

# The library's value for each slot of `template`, from a `value` that it covers.
slot_values <- function(template, value = ignored) {
  if (is_slot(template)) {
    return(list(slot_value(template, value)))
  }
  if (!is_branching(template)) {
    return(list())
  }
  if (inherits(value, "swage_stack")) value <- unstacked(value)
  if (inherits(template, "swage_partial")) value <- as_partial(value)
  items <- if (is_ignored(value)) list(ignored) else unclass(value)
  unlist(Map(slot_values, unclass(template), items), recursive = FALSE, use.names = FALSE) %||%
    list()
}

slot_value <- function(slot, value) {
  if (is_ignored(value)) {
    nv_convert(nv_fill(0, slot$sizes, "f64"), slot$dtype %||% "f64")
  } else if (is.null(slot$dtype)) {
    numbers_in(value, slot$sizes)
  } else {
    if (!is_array(value)) value <- numbers_of(value)
    nv_reshape(nv_convert(value, slot$dtype), slot$sizes)
  }
}

# `template` with the list of `values` in its slots.
filled <- function(template, values) {
  count <- 0L
  fill <- function(x) {
    if (!is_slot(x)) {
      return(if (is_branching(x)) map_items(x, fill) else x)
    }
    count <<- count + 1L
    if (is.null(x$dtype)) stand_in(values[[count]], x$type, x$attributes) else values[[count]]
  }
  fill(template)
}
