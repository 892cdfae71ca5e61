# The list that lapply() gives when its function was traced once. Cutting a million results apart
# only for unlist() to join them again would undo that, so the list stays a pending *stack*: the
# `slot` of an item, the `values` of all along a first axis, their `count` and their `labels`.

# A list of the `count` values of `template`, whose slots have their values in `stacked`.
new_stack <- function(template, stacked, count) {
  if (is_slot(template) && is.null(template$dtype)) {
    cache <- new.env(parent = emptyenv())
    return(new_pending("stack", slot = template, values = stacked[[1L]], count = count,
                       labels = NULL, cache = cache))
  }
  lapply(seq_len(count), \(k) filled(template, lapply(stacked, nv_select, 1L, k)))
}

stack_item <- function(stack, k) {
  index <- if (holds_traced(k)) prim_convert(numbers_of(k), "i32") else k
  filled(stack$slot, list(nv_select(stack$values, 1L, index)))
}

unstacked <- function(stack) {
  items <- stack$cache$items %||% lapply(seq_len(stack$count), stack_item, stack = stack)
  assign("items", items, stack$cache)
  stats::setNames(items, stack$labels)
}

with_item_names <- function(items, labels) {
  if (inherits(items, "swage_stack")) items["labels"] <- list(labels) else names(items) <- labels
  items
}

# The values of peeled steps, and then those of the rest.
joined_steps <- function(first, rest) {
  if (length(first)) c(first, usable(rest)) else rest
}

# What unlist() makes of a stack of single numbers, with no work for each item; otherwise NULL.
flat_stack <- function(x) {
  kept <- if (inherits(x, "swage_stack")) x$slot$attributes
  if (inherits(x, "swage_stack") && !length(x$slot$sizes) && all(names(kept) == "names")) {
    stand_in(x$values, x$slot$type, lapply(kept, rep, x$count))
  }
}

# For move_elements(): a stand-in with one item after another, and a list of the positions of each.

stacked_elements <- function(stack) {
  values <- nv_aperm(stack$values, c(seq_along(stack$slot$sizes) + 1L, 1L))
  stand_in(values, stack$slot$type, list(dim = shape(values)))
}

stack_positions <- function(stack, first) {
  size <- prod(stack$slot$sizes)
  positions <- first + seq_len(size * stack$count)
  items <- if (size == 1) {
    as.list(positions)
  } else {
    lapply(seq_len(stack$count) - 1L, \(k) positions[k * size + seq_len(size)])
  }
  if (length(stack$slot$attributes)) items <- lapply(items, `attributes<-`, stack$slot$attributes)
  stats::setNames(items, stack$labels)
}

# For do.call().
call_on_stack <- function(f, stack, site) {
  if (is_one_of(f, list(c, cbind, rbind))) {
    return(move_elements(\(items) do.call(f, items), list(stack)))
  }
  if (is_one_of(f, list(sum, prod, max, min)) && is.null(stack$labels)) {
    return(call_with_values(f, list(stacked_elements(stack)), site))
  }
  call_with_code(f, unstacked(stack), site)
}
