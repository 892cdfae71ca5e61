# Merging the values that a variable has on two paths: the sides of a branch, or the start and the
# end of a loop's step.
#
# unify() gives a *template*: the value itself where the two agree, and a *slot* where they are
# numbers that differ. The library's `if` or loop carries one traced value for each slot.
#
#   list(n = 3, s = 0)   and   list(n = 3, s = <traced>)   ==>   list(n = 3, s = <slot>)
#
# What cannot be merged becomes *unusable*, which is an error only if it is read. A variable that
# only one path has set is *partial*: its value, with a flag that is checked when it is read. One
# that is NULL on one path is *optional*, which is the same but that is.null() can ask for the flag.

# On a path that never reads it.
ignored <- structure(list(), class = "swage_ignored")

partial <- function(value, defined, kind = "swage_partial") {
  `oldClass<-`(list(value = value, defined = defined), c(kind, "swage_pending"))
}

unset <- partial(ignored, FALSE)

as_partial <- function(x, kind) {
  if (inherits(x, kind)) {
    x
  } else if (is.null(x) && kind == "swage_optional") {
    partial(ignored, FALSE, kind)
  } else {
    partial(x, if (is_ignored(x)) ignored else TRUE, kind)
  }
}

is_ignored <- function(x) {
  inherits(x, "swage_ignored")
}

defined_value <- function(x) {
  message <- if (inherits(x, "swage_optional")) {
    "a value that is NULL, depending on a traced value, can only go to is.null() or length()"
  } else {
    "a variable is read where it has no value"
  }
  if (is_ignored(x$value)) {
    cannot_trace("a variable has no value at the first step, or another size at the next")
  }
  if (is_stand_in(x$defined)) ensure_that(nv_ne(numbers_of(x$defined), 0), message)
  x$value
}

# Slots

# Of an array, it has the `dtype`. Of R's numbers it has their `type` and `attributes`, and whether
# they `may_be_mask`: TRUE is merged with 2 as 1, which is not the same as a subscript.
slot_for <- function(x) {
  if (is_slot(x)) {
    return(x)
  }
  fields <- if (is_array(x)) {
    list(sizes = shape(x), dtype = peek_dtype(x))
  } else {
    is_mask <- is.logical(x) && (is_stand_in(x) || any(x, na.rm = TRUE))
    list(sizes = shape_of_numbers(x), type = typeof(x), attributes = attributes(x),
         may_be_mask = is_mask || !is.null(the$plain$facts[[x]]$may_be_mask))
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
  .Call(C_is_same_object, a, b) || inherits(a, "swage_unusable") && identical(a, b) ||
    !holds_traced(a) && !holds_traced(b) && identical(a, b, num.eq = FALSE)
}

# `what` names the value in a message.
unify <- function(a, b, what) {
  if (is_same_value(a, b)) {
    return(a)
  }
  if (is_ignored(a) || is_ignored(b)) {
    read <- if (is_ignored(a)) b else a
    return(with_measured_count(loosened(read), read))
  }
  kinds <- c(oldClass(a)[1L], oldClass(b)[1L])
  if (is.null(a) || is.null(b)) kinds <- c(kinds, "swage_optional")
  if (any(c("swage_stack", "swage_partial", "swage_optional") %in% kinds)) {
    return(unify_pending(a, b, what))
  }
  merged <- if ("swage_unusable" %in% kinds) {
    if (inherits(a, "swage_unusable")) a else b
  } else if ((is_slot(a) || is_numbers(a)) && (is_slot(b) || is_numbers(b))) {
    unify_slots(slot_for(a), slot_for(b))
  } else if (is_choosable(a) && is_choosable(b)) {
    unify_choices(a, b)
  } else if (typeof(a) == "list" && typeof(b) == "list") {
    unify_lists(a, b, what)
  }
  merged %||% unmerged(a, b, what)
}

unmerged <- function(a, b, what) {
  new_pending("unusable", is_function = may_be_function(a) || may_be_function(b), reason = paste(
    what, "would be", describe_value(a), "or", describe_value(b), "depending on a traced value"
  ))
}

unify_pending <- function(a, b, what) {
  if (inherits(a, "swage_stack") || inherits(b, "swage_stack")) {
    whole <- \(x) if (inherits(x, "swage_stack")) unstacked(x) else x
    return(unify(whole(a), whole(b), what))
  }
  is_partial <- inherits(a, "swage_partial") || inherits(b, "swage_partial")
  kind <- if (is_partial) "swage_partial" else "swage_optional"
  unify_lists(as_partial(a, kind), as_partial(b, kind), what)
}

# Whether two lists of attributes are the same, in any order.
are_alike <- function(a, b) {
  length(a) == length(b) && are_same_values(a, b[names(a)])
}

unify_lists <- function(a, b, what) {
  if (length(unclass(a)) != length(unclass(b)) || !are_alike(attributes(a), attributes(b))) {
    return(NULL)
  }
  items <- Map(unify, unclass(a), unclass(b), what)
  # A list may have come with an item that is unusable, as a solver's result does.
  is_unusable <- \(item) inherits(item, "swage_unusable")
  failed <- Find(is_unusable, items[!vapply(unclass(a), is_unusable, NA)])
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
  if (!identical(methods_among(a$attributes), methods_among(b$attributes))) {
    return(NULL)
  }
  a$may_be_mask <- a$may_be_mask || b$may_be_mask
  a$type <- number_types[[max(match(c(a$type, b$type), number_types))]]
  if (are_alike(a$attributes, b$attributes)) a else with_common_attributes(a, b)
}

# The attributes that decide what operations mean. A few classes only label a number.
methods_among <- function(attributes) {
  classes <- attributes[["class"]]
  list(as.character(classes[!classes %in% c("logLik", "table", "AsIs")]), attributes[["levels"]],
       attributes[["tsp"]])
}

with_common_attributes <- function(a, b) {
  keys <- union(names(a$attributes), names(b$attributes))
  differing <- Filter(\(key) !is_same_value(a$attributes[[key]], b$attributes[[key]]), keys)
  model <- logical(prod(a$sizes))
  lost <- c(differing, if ("dim" %in% differing) "dimnames")
  attributes(model) <- a$attributes[!names(a$attributes) %in% lost]
  for (key in setdiff(differing, c("names", "dim", "dimnames", "class", "comment"))) {
    attr(model, key) <- new_pending("unusable", reason = paste(
      "the attribute", ticks(key), "of this value may differ with a traced test"
    ))
  }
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
    class <- slot_for(x)$attributes[["class"]]
    paste(c(count, if (identical(count, 1L)) "number" else "numbers",
            if (length(class)) c("of class", ticks(class[[1L]]))), collapse = " ")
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
  if (inherits(template, c("swage_partial", "swage_optional"))) {
    value <- as_partial(value, oldClass(template)[[1L]])
  } else if (inherits(template, "swage_choice") && !is_ignored(value)) {
    value <- as_choice(value, options_of(template))
  }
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
  # A branch that fills no slot may still have a check.
  force(values)
  count <- 0L
  fill <- function(x) {
    if (!is_slot(x)) {
      return(if (is_branching(x)) map_items(x, fill) else x)
    }
    count <<- count + 1L
    if (!is.null(x$dtype)) {
      return(values[[count]])
    }
    value <- stand_in(values[[count]], x$type, x$attributes)
    if (x$may_be_mask && x$type != "logical") {
      utils::sethash(the$plain$facts, value, list(may_be_mask = TRUE))
    }
    value
  }
  fill(template)
}
