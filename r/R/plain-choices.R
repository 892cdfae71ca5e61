# Text at a traced subscript, as in `if (d$type[i] == "a")`, and text or a function that a branch
# has chosen. It is a pending *choice*: the `options` that it may be, and the traced `index` of the
# one that it is. A function of a choice and known values is applied to each option by R.

# To R's length() the list has one item, as the text has.
choice_of <- function(options, index) {
  structure(new_pending("choice", index = index), options = options)
}

options_of <- function(x) {
  if (inherits(x, "swage_choice")) attr(x, "options") else list(x)
}

is_choosable <- function(x) {
  is.function(x) || is.character(x) && length(x) == 1L || inherits(x, "swage_choice")
}

# For each of the `items`, its place among the `options`, or NA.
places_among <- function(items, options) {
  if (identical(items, options)) {
    return(seq_along(items))
  }
  vapply(items, \(item) Position(\(option) identical(option, item), options), 0L)
}

# The template (plain-merging.R) for either of two values.
unify_choices <- function(a, b) {
  added <- options_of(b)[is.na(places_among(options_of(b), options_of(a)))]
  choice_of(c(options_of(a), added), slot_for(1L))
}

# `x` as a choice among more `options`. On a path that never reads it, its index is 0.
as_choice <- function(x, options) {
  places <- places_among(options_of(x), options)
  if (!inherits(x, "swage_choice")) {
    return(choice_of(options, places))
  }
  if (identical(places, seq_along(places))) {
    return(x)
  }
  at <- stand_in(nv_add(numbers_of(x$index), 1))
  choice_of(options, read_elements(`[`, c(0L, places), list(at)))
}

# f(option), in a branch for each.
branch_among <- function(choice, f, from = 1L) {
  options <- options_of(choice)
  if (from == length(options)) {
    return(f(options[[from]]))
  }
  is_chosen <- nv_eq(numbers_of(choice$index), from)
  branch(is_chosen, f(options[[from]]), branch_among(choice, f, from + 1L))
}

# The elements of `x` that `read` takes from a vector of numbers with the same attributes.
new_choice <- function(x, read) {
  options <- unique(as.vector(unclass(x)))
  index <- read(`attributes<-`(match(unclass(x), options), attributes(x)))
  if (length(index) != 1L) cannot_trace("a traced subscript can only take one element of text")
  choice_among(as.list(options), unname(index))
}

# The simplest value for a choice: its only option, or a stand-in if they are numbers of one shape.
choice_among <- function(options, index) {
  first <- options[[1L]]
  if (all(vapply(options, identical, NA, first))) {
    return(first)
  }
  is_alike <- function(x) {
    is_numbers(x) && length(x) == length(first) && identical(attributes(x), attributes(first))
  }
  if (!all(vapply(options, is_alike, NA))) {
    return(choice_of(options, index))
  }
  table <- matrix(unlist(lapply(options, unclass)), ncol = length(options))
  `attributes<-`(read_elements(`[`, table, c(empty_argument, list(index))), attributes(first))
}

map_choice <- function(choice, f) {
  choice_among(lapply(options_of(choice), f), choice$index)
}

call_on_choice <- function(f, values, site) {
  chosen <- vapply(values, inherits, NA, "swage_choice")
  first <- values[chosen][[1L]]
  has_same_index <- vapply(values[chosen], \(x) .Call(C_is_same_object, x$index, first$index), NA)
  if (!all(has_same_index) && is_one_of(f, list(`==`, `!=`))) {
    texts <- unlist(lapply(values, options_of))
    codes <- lapply(values, map_choice, \(text) match(text, texts, incomparables = NA))
    return(call_with_values(f, codes, site))
  }
  if (!all(has_same_index) || holds_traced(values[!chosen])) {
    return(if (identical(f, list)) values else refuse_pending(first))
  }
  results <- lapply(seq_along(options_of(first)), function(i) {
    values[chosen] <- lapply(values[chosen], \(x) options_of(x)[[i]])
    tryCatch(call_natively(f, values, site$scope$env), error = \(error) refuse_pending(first))
  })
  choice_among(results, first$index)
}
