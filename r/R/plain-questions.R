# Questions about whole values: whether they are equal, where they occur, and what their attributes
# are. R answers the part that depends on no element.

# `x` with zeros for the elements of its numbers.
zeroed <- function(x) {
  if (inherits(x, "swage_pending")) refuse_pending(x)
  if (typeof(x) == "list") {
    return(map_items(x, zeroed))
  }
  check_certain(x, "names")
  if (is_numbers(x)) `attributes<-`(vector(typeof(x), length(x)), attributes(x)) else x
}

# The f64 elements of all the numbers in `x`, along one axis.
all_numbers <- function(x) {
  leaves <- rapply(list(x), \(leaf) if (is_numbers(leaf)) unclass(leaf), how = "list")
  flat_numbers(move_elements(unlist, list(leaves)))
}

# As `==`, but NA equals NA.
are_equal <- function(a, b) {
  nv_or(nv_eq(a, b), nv_and(nv_is_nan(a), nv_is_nan(b)))
}

plain_identical <- function(x, y) {
  if (!identical(zeroed(x), zeroed(y))) {
    return(FALSE)
  }
  stand_in(nv_all(are_equal(all_numbers(x), all_numbers(y))), "logical")
}

# The mean difference of the elements that differ is relative, unless they are near 0.
plain_all_equal <- function(target, current, tolerance = sqrt(.Machine$double.eps), ...) {
  if (any(c("scale", "countEQ") %in% ...names())) refuse_reading()
  verdict <- all.equal(zeroed(target), zeroed(current), ...)
  if (!isTRUE(verdict)) {
    return(verdict)
  }
  a <- flat_numbers(target)
  b <- flat_numbers(current)
  tolerance <- one_number(tolerance)
  differs <- !are_equal(a, b)
  mean_size <- \(values) nv_sum(nv_ifelse(differs, nv_abs(values), 0)) / count_true(differs)
  scale <- nv_ifelse(nv_is_finite(mean_size(a)) & mean_size(a) > tolerance, mean_size(a), 1)
  agrees <- !nv_any(differs) | mean_size(a - b) / scale <= tolerance
  choice_of(list("the numbers differ", TRUE), stand_in(1 + count_true(agrees), "integer"))
}

plain_match <- function(x, table, nomatch = NA_integer_) {
  x <- known_if_possible(x)
  table <- known_if_possible(table)
  if (!holds_traced(list(x, table))) {
    return(match(x, table, nomatch))
  }
  if (is.factor(x) && !holds_traced(table)) {
    codes <- flat_numbers(x)
    at <- stand_in(nv_ifelse(nv_is_nan(codes), nlevels(x) + 1, codes))
    return(read_elements(`[`, match(c(levels(x), NA), table, nomatch), list(at)))
  }
  if (is.factor(x) || is.factor(table) || !length(table)) refuse_reading()
  each <- nv_broadcast_to(numbers_in(x, c(length(x), 1L)), c(length(x), length(table)))
  found <- are_equal(each, numbers_in(table, c(1L, length(table))))
  first <- nv_min(nv_ifelse(found, numbers_in(seq_along(table), c(1L, length(table))), Inf), 2L)
  stand_in(nv_ifelse(first == Inf, one_number(nomatch), first), "integer")
}

# The number of breaks that are not above each element.
plain_find_interval <- function(x, vec) {
  breaks <- numbers_in(vec, c(1L, length(vec)))
  ensure_that(nv_eq(breaks, nv_cummax(breaks, 2L)), "'vec' must be sorted, and have no NA")
  each <- nv_broadcast_to(numbers_in(x, c(length(x), 1L)), c(length(x), length(vec)))
  stand_in(nv_ifelse(nv_is_nan(flat_numbers(x)), NaN, count_true(each >= breaks, 2L)), "integer")
}

plain_is_unsorted <- function(x, na.rm = FALSE, strictly = FALSE) {
  if (known_flag(na.rm)) refuse_reading()
  if (length(x) < 2L) {
    return(FALSE)
  }
  part <- \(at) rearrange(list(numbers_of(x)), seq_along(x)[at], length(x) - 1L)
  falls <- if (known_flag(strictly)) part(-1L) <= part(-length(x)) else part(-1L) < part(-length(x))
  stand_in(nv_ifelse(nv_any(nv_is_nan(numbers_of(x))), NaN, count_true(nv_any(falls))), "logical")
}

plain_is_null <- function(x) {
  if (inherits(x, "swage_optional")) stand_in(nv_eq(numbers_of(x$defined), 0), "logical") else FALSE
}

plain_is_true <- function(x) {
  if (is.logical(x) && length(x) == 1L) stand_in(nv_eq(one_number(x), 1), "logical") else FALSE
}

# For a function that asks about attributes which may be uncertain. R's own code mostly hands them
# on, and is stopped only if the answer is to be `firm`.
asking <- function(f, what, firm = FALSE) {
  function(x, ...) {
    if (firm || !is_base_site(the$plain$site)) check_certain(x, what)
    answer <- f(x, ...)
    # Of a data frame, only the names of the rows may be uncertain.
    if (is.data.frame(x) && !is_base_site(the$plain$site)) {
      check_certain(stats::setNames(0, toString(unlist(answer))), "names")
    }
    answer
  }
}

plain_attr <- function(x, which, exact = FALSE) {
  if (which %in% c("names", "dimnames", "dim") && !is_base_site(the$plain$site)) {
    check_certain(x, if (which == "dim") "dim" else "names")
  }
  attr(x, which, exact)
}

question_substitutes <- function() {
  ask <- \(names, ...) sapply(names, \(name) asking(original_of(name), ...))
  c(
    ask(c("names", "dimnames", "rownames", "row.names", "colnames", "attributes"), "names"),
    ask(c("dim", "nrow", "ncol"), "dim"), ask(c("is.matrix", "is.array"), "dim", firm = TRUE),
    list(
      attr = plain_attr, identical = plain_identical, all.equal.numeric = plain_all_equal,
      match = plain_match, findInterval = plain_find_interval, is.unsorted = plain_is_unsorted,
      isTRUE = plain_is_true,
      is.null = taking(c("optional", "selection", "rows", "range", "stack"), plain_is_null)
    )
  )
}
