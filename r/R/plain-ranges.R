# Evenly spaced numbers with a traced end, as in `(t - 3):(t - 1)` or `1:i`.
#
# If their count is known, as in the first, they are a stand-in. Otherwise they are a pending
# *range* of `from`, `by` and `count`, which only `for` can go through.

new_range <- function(from, by, count, type) {
  known <- size_in_kind(known_if_possible(count))
  range <- new_pending("range", from = from, by = known_if_possible(by), count = count, type = type)
  if (holds_traced(known)) range else range_item(range, seq_len(max(0, known)))
}

# Two sizes follow from how a number was computed: that of `x[-i]`, and that of `(i - 2):i`. So this
# notes of a sum or difference what it has `negated`, or which `base` it is a known `offset` from.
note_origin <- function(result, sign, operands) {
  if (!is_stand_in(result) || length(result) != 1L) {
    return()
  }
  first <- operands[[1L]]
  facts <- if (length(operands) == 1L) {
    if (sign == "-" && is.null(the$plain$facts[[first]]$negated)) list(negated = first)
  } else if (!holds_traced(operands[[2L]])) {
    shifted(first, if (sign == "-") -operands[[2L]] else operands[[2L]])
  } else if (!holds_traced(first) && sign == "+") {
    shifted(operands[[2L]], first)
  }
  if (!is.null(facts)) utils::sethash(the$plain$facts, result, facts)
}

shifted <- function(x, by = 0) {
  facts <- the$plain$facts[[x]]
  list(base = facts$base %||% x, offset = sum(facts$offset, by))
}

# to - from, which is known if both are whole steps from one number.
distance_between <- function(from, to) {
  ends <- lapply(list(from, to), shifted)
  distance <- ends[[2L]]$offset - ends[[1L]]$offset
  if (.Call(C_is_same_object, ends[[1L]]$base, ends[[2L]]$base) && isTRUE(distance %% 1 == 0)) {
    return(distance)
  }
  known_if_possible(stand_in(nv_sub(one_number(to), one_number(from))))
}

range_item <- function(range, k) {
  if (!holds_traced(list(range$from, range$by, k))) {
    return(as.vector(range$from + range$by * (k - 1), range$type))
  }
  steps <- nv_mul(numbers_of(range$by), nv_sub(numbers_of(k), 1))
  stand_in(nv_add(numbers_of(range$from), steps), range$type)
}

# The range of known whole numbers, so that a loop needs no table of them; else NULL.
as_range <- function(x) {
  if (!is.numeric(x) || length(x) < 2L || is_stand_in(x)) {
    return(NULL)
  }
  from <- as.double(x[[1L]])
  by <- x[[2L]] - from
  is_whole <- is.finite(from + by) && from == trunc(from) && by == trunc(by)
  if (is_whole && identical(as.double(x), from + by * (seq_along(x) - 1))) {
    new_pending("range", from = from, by = by, count = length(x), type = typeof(x))
  }
}

one_number <- function(x) {
  if (length(x) != 1L) cannot_trace("the end of a range must be one number")
  numbers_in(x, integer())
}

# As R does, this allows for rounding in the last step.
range_between <- function(from, to, by = NULL) {
  known <- lapply(list(from, to, by), known_if_possible)
  if (!holds_traced(known)) {
    return(if (is.null(by)) known[[1L]]:known[[2L]] else do.call(seq, known))
  }
  is_whole <- is.null(by) && !holds_traced(known[[1L]]) && isTRUE(known[[1L]] %% 1 == 0)
  type <- if (is_whole) "integer" else highest_type(list(from, by, 0L))
  distance <- numbers_of(distance_between(from, to))
  step <- if (is.null(by)) nv_ifelse(nv_lt(distance, 0), numbers_of(-1), 1) else one_number(by)
  slack <- if (is.null(by)) 2^-23 else 1e-10
  count <- nv_add(nv_floor(nv_add(nv_div(distance, step), slack)), 1)
  is_valid <- nv_and(nv_is_finite(nv_add(count, one_number(from))), nv_ge(count, 1))
  ensure_that(is_valid, "the ends of a range must be finite, and its step must lead to the end")
  new_range(stand_in(one_number(from)), stand_in(step), stand_in(count), type)
}

range_up_to <- function(length.out) {
  count <- nv_trunc(one_number(length.out))
  ensure_that(nv_ge(count, 0), "argument of length 0, or not a non-negative number")
  new_range(1, 1, stand_in(count), "integer")
}

sequence_of <- function(from = 1, to = 1, by = NULL, length.out = NULL, along.with = NULL, ...) {
  if (!is.null(along.with)) length.out <- length(along.with)
  if (nargs() == 1L) {
    is_end <- !missing(from) && length(from) == 1L || !missing(to)
    return(if (is_end) range_between(1L, if (missing(to)) from else to) else
             if (missing(from)) range_up_to(length.out) else seq_along(from))
  }
  if (is.null(length.out)) {
    return(range_between(from, to, by))
  }
  count <- ceiling(known_data(length.out, "the length of a sequence"))
  step <- if (missing(from) || missing(to)) {
    one_number(by %||% 1)
  } else {
    nv_div(nv_sub(one_number(to), one_number(from)), max(1, count - 1))
  }
  first <- one_number(if (missing(from) && !missing(to)) to else from)
  if (missing(from) && !missing(to)) first <- nv_sub(first, nv_mul(step, count - 1))
  new_range(stand_in(first), stand_in(step), count, "double")
}

reversed <- function(x) {
  if (!inherits(x, "swage_range")) {
    return(move_elements(rev.default, list(x)))
  }
  backwards <- stand_in(nv_mul(numbers_of(x$by), -1))
  new_range(range_item(x, x$count), backwards, x$count, x$type)
}

range_substitutes <- function() {
  list(
    ":" = range_between, seq_len = range_up_to, seq.default = sequence_of, seq.int = sequence_of,
    rev.default = taking("range", reversed)
  )
}
