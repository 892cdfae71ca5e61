# Text at a traced subscript, as in `if (d$type[i] == "a")`. It is a pending *choice*: the distinct
# values that it may have, and the traced `index` of the one that it has. A function of a choice and
# known values is applied to each of them by R.

# The elements of `x` that `read` takes from a vector of numbers with the same attributes.
new_choice <- function(x, read) {
  options <- unique(as.vector(unclass(x)))
  index <- read(`attributes<-`(match(unclass(x), options), attributes(x)))
  if (length(index) != 1L) cannot_trace("a traced subscript can only take one element of text")
  choice_among(as.list(options), unname(index))
}

# Two choices can be merged only if their attributes agree, so the options are one.
choice_among <- function(options, index) {
  first <- options[[1L]]
  if (length(unique(options)) == 1L) {
    return(first)
  }
  is_alike <- function(x) {
    is_numbers(x) && length(x) == length(first) && identical(attributes(x), attributes(first))
  }
  if (!all(vapply(options, is_alike, NA))) {
    return(structure(new_pending("choice", index = index), options = options))
  }
  table <- matrix(unlist(lapply(options, unclass)), ncol = length(options))
  `attributes<-`(read_elements(`[`, table, c(empty_argument, list(index))), attributes(first))
}

map_choice <- function(choice, f) {
  choice_among(lapply(attr(choice, "options"), f), choice$index)
}

call_on_choice <- function(f, values, site) {
  chosen <- vapply(values, inherits, NA, "swage_choice")
  first <- values[chosen][[1L]]
  has_same_index <- vapply(values[chosen], \(x) .Call(C_is_same_object, x$index, first$index), NA)
  if (!all(has_same_index) || holds_traced(values[!chosen])) refuse_pending(first)
  results <- lapply(seq_along(attr(first, "options")), function(i) {
    values[chosen] <- lapply(values[chosen], \(x) attr(x, "options")[[i]])
    tryCatch(call_natively(f, values, site$scope$env), error = \(error) refuse_pending(first))
  })
  choice_among(results, first$index)
}
