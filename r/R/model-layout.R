# The arguments `par`, `random`, `fixed` and `constraints` of as_objective(), in the form that the
# library takes: trees with the structure of the start. Only R's vectors have names for their
# elements, so those are resolved here. The library checks the rest.

# The tree `par` with plain doubles for leaves.
starting_values <- function(par) {
  leaves <- flatten(par)
  start <- fill_by("as_objective", list(par = par), length(leaves), function(i) {
    leaf <- if (inherits(leaves[[i]], "AnvlArray")) as_array(leaves[[i]]) else leaves[[i]]
    if (!is.numeric(leaf)) raise_error(paste("parameters must be numeric, not", class(leaf)[[1L]]))
    kept <- attributes(leaf)[intersect(names(attributes(leaf)), c("names", "dim", "dimnames"))]
    `attributes<-`(as.double(leaf), kept)
  })$par
  if (any(vapply(flatten(start), is.list, NA))) {
    refuse("as_objective", "the lists in `par` cannot have a class")
  }
  if (!length(unlist(start))) refuse("as_objective", "`par` has no parameters")
  start
}

# For each item of `start`, the position of the item of `option` that has its name, or NA.
match_option <- function(name, option, start) {
  if (!is_uniquely_named(option)) {
    refuse("as_objective", "each item of `", name, "` needs a name of its own")
  }
  unknown <- setdiff(names(option), names(start))
  if (length(unknown)) {
    refuse("as_objective", "`", name, "` has ", ticks(unknown), ", which is not among the names ",
           "of the parameters: ", if (is.null(names(start))) "none" else some_of(names(start)))
  }
  match(names_or_blank(start), names(option))
}

# The list of f(the option for an item or NULL, the item) over the items of `start`.
by_name <- function(name, option, start, f) {
  unname(Map(f, unname(option)[match_option(name, option, start)], start))
}

# `name` is that of the argument.
masks_for <- function(mask, start, name) {
  if (!length(mask) || is.null(start)) {
    return(NULL)
  }
  if (is.character(mask)) mask <- sapply(unique(mask), \(item) TRUE, simplify = FALSE)
  if (is.logical(mask) && !anyNA(mask)) {
    return(if (is.null(names(mask))) mask else masks_by_name(mask, start, name))
  }
  if (!is_plain_list(mask)) {
    refuse("as_objective", "`", name, "` must be names, or a named list of logical masks ",
           "without NA")
  }
  masks_by_name(mask, start, name)
}

masks_by_name <- function(mask, start, name) {
  masks <- by_name(name, as.list(mask), start, \(item, part) masks_for(item, part, name))
  if (is.list(start)) {
    return(masks)
  }
  if (any(lengths(masks) > 1L)) refuse("as_objective", "one element needs one logical as its mask")
  vapply(masks, isTRUE, NA)
}

constraints_for <- function(constraint, start) {
  if (!length(constraint) || is.null(start)) {
    return(NULL)
  }
  if (is_string(constraint) && is.null(names(constraint))) {
    return(constraint)
  }
  if (is_bounds(constraint, start)) {
    return(bounds_for(constraint, start))
  }
  if (!is_plain_list(constraint) && !is.character(constraint)) {
    refuse("as_objective", "a constraint is c(lower, upper), \"increasing\", \"simplex\" or ",
           "\"correlation\"")
  }
  items <- by_name("constraints", as.list(constraint), start, constraints_for)
  if (is.list(start)) items else bounds_of_elements(items)
}

# To the library, a pair of bounds for a list would be a constraint for each of two items.
bounds_for <- function(bounds, start) {
  if (is.list(start)) {
    unname(lapply(start, constraints_for, constraint = bounds))
  } else {
    unname(lapply(bounds, \(bound) `storage.mode<-`(unname(bound), "double")))
  }
}

is_bounds <- function(constraint, start) {
  by_position <- is.null(names(constraint)) ||
    identical(names(constraint), c("lower", "upper")) && !any(names(constraint) %in% names(start))
  is_pair <- is.numeric(constraint) ||
    is_plain_list(constraint) && by_position && all(vapply(constraint, is.numeric, NA))
  is_pair && length(constraint) == 2L
}

bounds_of_elements <- function(items) {
  items[lengths(items) == 0L] <- list(list(-Inf, Inf))
  if (!all(vapply(items, \(item) is.list(item) && identical(lengths(item), c(1L, 1L)), NA))) {
    refuse("as_objective", "one element of a vector can only have c(lower, upper). For the other ",
           "constraints, make `par` a list")
  }
  lapply(1:2, \(side) vapply(items, `[[`, 0, side))
}
