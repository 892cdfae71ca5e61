# Rolling a loop whose sizes follow its data, as a Kalman filter's do where values are missing. The
# steps fall into a few *kinds*, in each of which all sizes are the same. The loop then has one
# trace for each kind, and a branch between them:
#
#   f(y[t, seen[t, ]])   ==>   if (kind[t] == 1) f(y[t, one[t]]) else f(y[t, two[t, ]])
#
# All steps start as one kind. Where a size is needed but traced, the library gives its value at
# each step. If those differ, the kind is *split* and the loop is traced again. The same goes for
# the item of a list, whose numbers then come from tables.
#
# `the$plain$kind` is the kind that is being traced: its `steps`, the traced `counter`, the function
# to `split` it, and the `outer` one, of an enclosing loop.

# A kind is traced twice or more, so it must stand for more steps than that.
most_kinds <- function(count) {
  if (is.finite(count) && count >= 8L) min(32L, count %/% 3L) else 0L
}

# As `roll`, which is roll() or a function like it.
roll_by_kinds <- function(roll, step, count, collect) {
  kinds <- rep(1L, count)
  repeat {
    outcome <- callCC(function(again) {
      split <- function(steps, keys, spare) {
        finer <- replace(kinds, steps, max(kinds) + keys)
        finer <- match(finer, unique(finer))
        parts <- length(unique(keys))
        if (max(finer) <= most_kinds(count) && parts <= max(spare, most_kinds(length(steps)))) {
          kinds <<- finer
          again(NULL)
        }
      }
      roll(\(k) step_among(seq_len(max(kinds)), kinds, step, k, split), count, collect)
    })
    if (!is.null(outcome)) {
      return(outcome)
    }
  }
}

# The outcome of step `k`, whose kind is one of the `choices`.
step_among <- function(choices, kinds, step, k, split) {
  if (length(choices) > 1L) {
    is_low <- seq_along(choices) <= length(choices) / 2
    side <- \(some) trace_region("branch", \(inputs) step_among(some, kinds, step, k, split))
    test <- nv_le(numbers_of(read_elements(`[[`, kinds, list(k))), max(choices[is_low]))
    return(join(test, side(choices[is_low]), side(choices[!is_low])))
  }
  session <- the$plain
  outer <- session$kind
  on.exit(session$kind <- outer)
  session$kind <- list(
    steps = which(kinds == choices), counter = k, split = split, outer = outer, masks = by_address()
  )
  step(k)
}

# The first result of `f` that is not NULL, for the kinds from the innermost outwards.
for_some_kind <- function(f) {
  the$plain$sizes_asked <- the$plain$sizes_asked + 1L
  kind <- the$plain$kind
  result <- NULL
  while (is.null(result) && !is.null(kind)) {
    result <- f(kind)
    kind <- kind$outer
  }
  result
}

# A matrix with the elements of the traced `value` in a row for each step; NULL if it depends on
# more than the counter.
at_each_step <- function(value, kind) {
  steps <- numbers_in(kind$steps, length(kind$steps))
  table <- known_at(nv_flatten(value), numbers_of(kind$counter), steps)
  if (!is.null(table)) as_array(table)
}

# Whether all steps have the same key, a whole number from 1. If they do not, this returns only if
# there would be too many kinds. However few the steps, they may become `spare` kinds.
have_one_key <- function(keys, kind, spare = 3L) {
  if (any(keys != keys[[1L]])) kind$split(kind$steps, keys, spare)
  all(keys == keys[[1L]])
}

# The one number that `value` is at each step, or NULL.
common_number <- function(value, kind, ...) {
  numbers <- at_each_step(value, kind)
  is_usable <- length(numbers) && !anyNA(numbers)
  if (is_usable && have_one_key(match(numbers, numbers), kind, ...)) numbers[[1L]]
}

# The row of the step that is being traced, from a `table` with one for each step.
row_for_step <- function(table, kind) {
  rows <- cumsum(tabulate(kind$steps))
  row <- read_elements(`[[`, rows, list(kind$counter))
  read_elements(`[`, table, c(list(row), empty_argument))
}

# What the evaluator asks for. Each gives its argument back if the kinds cannot help.

# One traced number as a known one.
size_in_kind <- function(x) {
  size <- if (is_stand_in(x) && length(x) == 1L) {
    for_some_kind(\(kind) common_number(numbers_of(x), kind))
  }
  if (is.null(size)) x else `attributes<-`(as.vector(size, typeof(x)), attributes(x))
}

# A test that goes one way at all steps, as TRUE or FALSE. The other side may have no valid sizes.
test_in_kind <- function(test) {
  kind <- the$plain$kind
  answers <- if (!is.null(kind)) at_each_step(test, kind)
  if (length(answers) && all(answers == answers[[1L]])) answers[[1L]] else test
}

# A traced mask for `count` elements as the positions that it selects.
positions_in_kind <- function(mask, count = length(mask)) {
  if (!is_stand_in(mask) || !is.logical(mask) || length(mask) != count) {
    return(mask)
  }
  for_some_kind(function(kind) {
    if (is.null(kind$masks[[mask]])) kind$masks[[mask]] <- list(true_at_steps(mask, kind))
    table <- kind$masks[[mask]][[1L]]
    if (is.null(table) || all(t(table) == table[1L, ])) table[1L, ] else row_for_step(table, kind)
  }) %||% mask
}

# The masks of all steps could take far more memory than their positions. No kind is spent on a few
# steps, since a mask may well do as it is.
true_at_steps <- function(mask, kind) {
  flags <- flat_numbers(mask)
  count <- common_number(nv_sum(flags), kind, spare = 1L)
  if (!is.null(count)) table_of_positions(flags, count, kind)
}

# A row for each step, with the at most `count` positions where `flags` is 1, and then zeros.
table_of_positions <- function(flags, count, kind) {
  table <- NULL
  # In a region that is thrown away, or the check of `places` would stay in the program.
  trace_region("branch", function(inputs) {
    places <- prim_convert(nv_ifelse(nv_eq(flags, 1), nv_cumsum(flags), count + 1), "i32")
    positions <- replace_part("[", nv_fill(0, count + 1, "f64"), list(places),
                              numbers_in(seq_along(flags), length(flags)), FALSE)
    table <<- at_each_step(positions, kind)
    finished()
  })
  if (!is.null(table)) `storage.mode<-`(table[, seq_len(count), drop = FALSE], "integer")
}

# A list of the item of the list `x` at the traced position `at`, or NULL.
item_in_kind <- function(x, at) {
  if (inherits(x, "swage_pending") || !is.numeric(at) || length(at) != 1L) {
    return(NULL)
  }
  x <- unclass(x)
  for_some_kind(function(kind) {
    positions <- at_each_step(numbers_of(at), kind)
    if (is.null(positions) || !all(positions %in% seq_along(x))) {
      return(NULL)
    }
    distinct <- unique(as.vector(positions))
    items <- unname(x[distinct])
    rows <- match(positions, distinct)
    if (have_one_key(form_numbers(items)[rows], kind)) {
      row <- if (length(items) > 1L) row_for_step(matrix(rows), kind)
      list(item_among(items, row))
    }
  })
}

# Items of lists

label_attributes <- c("names", "dimnames", "row.names")

# What must be the same for two items to share a trace: all but their numbers, text and labels.
form_of <- function(x) {
  if (inherits(x, "swage_pending") || is_array(x) || isS4(x)) refuse_reading()
  kept <- attributes(x)
  if (is.factor(x)) kept$levels <- NULL
  if (typeof(x) == "list") {
    kept$row.names <- length(kept$row.names)
    list(lapply(unclass(x), form_of), kept)
  } else if (is_numbers(x) || is.character(x)) {
    is_label <- names(kept) %in% label_attributes
    list(typeof(x), length(unclass(x)), kept[!is_label], names(kept)[is_label])
  } else {
    list(x)
  }
}

# A number for each item, which is the same for the same form.
form_numbers <- function(items) {
  seen <- utils::hashtab()
  vapply(items, FUN.VALUE = 0L, function(item) {
    form <- form_of(item)
    seen[[form]] %||% utils::sethash(seen, form, utils::numhash(seen) + 1L)
  })
}

# The one of the `items`, which have the same form, at the traced position `row`.
item_among <- function(items, row) {
  first <- items[[1L]]
  agree_in <- \(f) all(vapply(items, \(item) is_same_value(f(item), f(first)), NA))
  if (agree_in(identity)) {
    return(first)
  }
  if (is.character(first) || is.factor(first) && !agree_in(levels)) {
    return(new_pending("unusable", reason = "this text differs between the items of a list"))
  }
  if (typeof(first) == "list") {
    parts <- lapply(seq_along(unclass(first)), \(i) item_among(lapply(items, .subset2, i), row))
    kept <- attributes(first)
    if (!agree_in(\(item) attr(item, "row.names"))) {
      kept$row.names <- rep(uncertain_markers[["names"]], length(kept$row.names))
    }
    return(`attributes<-`(parts, kept))
  }
  bare <- lapply(items, `attributes<-`, NULL)
  table <- move_elements(\(rows) matrix(unlist(rows), length(rows), byrow = TRUE), list(bare))
  item <- `attributes<-`(read_elements(`[`, table, c(list(row), empty_argument)), attributes(first))
  if (agree_in(attributes)) item else with_uncertain(item, "names")
}
