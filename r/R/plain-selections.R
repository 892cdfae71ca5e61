# `x[mask]` with a traced mask. Its length is not known, so it stays a pending *selection*: all the
# `values`, and the logical `mask`. Elementwise functions apply to all the values, and a sum leaves
# out those that are not selected.
#
#   sum(log(x[x > p]))   ==>   sum(ifelse(x > p, log(x), 0))

new_selection <- function(values, mask) {
  new_pending("selection", values = values, mask = mask)
}

# The bools for the elements that a selection has. An NA in the mask selects an NA.
is_selected <- function(selection) {
  nv_ne(numbers_of(selection$mask), 0)
}

# A mask, or which() of one, as a logical vector of `count` elements.
mask_for <- function(count, mask) {
  is_which <- inherits(mask, "swage_selection")
  if (is_which && !isTRUE(attr(mask, "is_which"))) refuse_pending(mask)
  if (is_which) mask <- mask$mask
  if (length(mask) > count) cannot_trace("a traced mask cannot be longer than its vector")
  if (is_which && length(mask) < count) {
    mask <- move_elements(\(mask) c(mask, integer(count - length(mask))), list(mask))
  }
  `attributes<-`(recycled(mask, count), NULL)
}

# All the values of a selection, as a subscript. One that is not selected may be out of range.
selected_positions <- function(selection) {
  if (is.logical(selection$values)) refuse_pending(selection)
  if (isTRUE(attr(selection, "is_compacted"))) {
    return(selection$values)
  }
  stand_in(nv_ifelse(is_selected(selection), numbers_of(selection$values), 1))
}

select_by_mask <- function(x, mask) {
  if (!is_numbers(x) || is.factor(x)) cannot_trace("a traced mask can only select numbers")
  x <- `attributes<-`(x, NULL)
  is_which <- isTRUE(attr(mask, "is_which")) && length(mask$mask) == length(x)
  if (inherits(mask, "swage_selection") && !is_which) {
    return(new_selection(read_elements(`[`, x, list(selected_positions(mask))), mask$mask))
  }
  mask <- mask_for(length(x), mask)
  values <- nv_ifelse(nv_is_nan(numbers_of(mask)), NaN, numbers_of(x))
  new_selection(stand_in(values, typeof(x)), mask)
}

# A selection at a mask of its own elements, or at one known position.
read_selected <- function(x, subscript) {
  if (inherits(subscript, "swage_selection") && is.logical(subscript$values)) {
    ensure_same_mask(x, subscript)
    return(select_by_mask(x$values, stand_in(
      nv_ifelse(is_selected(x), numbers_of(subscript$values), 0), "logical"
    )))
  }
  if (holds_traced(subscript) || !is_count(subscript) || subscript < 1) refuse_pending(x)
  is_it <- nv_and(is_selected(x), nv_eq(nv_cumsum(nv_flatten(nv_convert(is_selected(x), "f64"))),
                                        as.double(subscript)))
  value <- nv_sum(nv_ifelse(is_it, numbers_of(x$values), 0))
  with_uncertain(stand_in(nv_ifelse(nv_any(is_it), value, NaN), typeof(x$values)), "names")
}

ensure_same_mask <- function(a, b) {
  if (.Call(C_is_same_object, a$mask, b$mask)) {
    return()
  }
  message <- "the traced masks of two operands must select the same positions"
  if (length(a$mask) != length(b$mask)) cannot_trace(message)
  ensure_that(nv_eq(is_selected(a), is_selected(b)), message)
}

# The selection of f(operands), where each operand is a selection by one mask, or one number.
map_selections <- function(operands, f) {
  selected <- vapply(operands, inherits, NA, "swage_selection")
  first <- operands[selected][[1L]]
  if (any(lengths(operands[!selected]) != 1L)) refuse_pending(first)
  for (other in operands[selected]) ensure_same_mask(first, other)
  operands[!selected] <- lapply(operands[!selected], `attributes<-`, NULL)
  operands[selected] <- lapply(operands[selected], \(x) x$values)
  new_selection(f(operands), first$mask)
}

write_by_mask <- function(x, mask, value) {
  mask <- mask_for(length(x), mask)
  flags <- numbers_of(mask)
  if (inherits(value, "swage_selection")) {
    ensure_same_mask(new_selection(x, mask), value)
    ensure_that(nv_eq(flags, flags), "NAs are not allowed in subscripted assignments")
    value <- value$values
  } else if (length(value) != 1L) {
    refuse_pending(new_selection(x, mask))
  }
  sizes <- shape_of_numbers(x)
  replacement <- numbers_in(value, if (length(value) == 1L) integer() else sizes)
  updated <- nv_ifelse(nv_reshape(nv_gt(flags, 0), sizes), replacement, numbers_of(x))
  stand_in(updated, highest_type(list(x, value)), attributes(x))
}

true_positions <- function(x, ...) {
  x <- known_if_possible(x)
  if (!holds_traced(x) || ...length()) {
    return(which(known_data(x, "the rows and columns of which()"), ...))
  }
  if (!is.logical(x)) stop("argument to 'which' is not logical")
  positions <- if (is.null(names(x))) compacted(positions_in_kind(x)) else x
  if (!is.logical(positions)) {
    return(positions)
  }
  mask <- stand_in(nv_convert(nv_gt(numbers_of(x), 0), "f64"), "logical")
  structure(new_selection(seq_along(x), mask), is_which = TRUE)
}

length_of <- function(x) {
  if (inherits(x, "swage_stack")) {
    return(x$count)
  }
  if (inherits(x, "swage_optional")) {
    return(stand_in(nv_mul(numbers_of(x$defined), numbers_of(length_of(x$value))), "integer"))
  }
  if (inherits(x, "swage_selection")) stand_in(count_true(is_selected(x)), "integer") else length(x)
}

without_missing <- function(object, ...) {
  if (!is_numbers(object) || !is.null(dim(object))) refuse_reading()
  select_by_mask(object, stand_in(nv_not(nv_is_nan(numbers_of(object))), "logical"))
}

selection_substitutes <- function() {
  list(
    which = true_positions, length = taking(c("selection", "stack", "optional"), length_of),
    "stats::na.omit.default" = without_missing, drop = drop, unname = unname
  )
}
