# Sorting, ranks, and the summaries that come from sorted elements.
#
# The library sorts NaN last. So elements that do not count are made NaN, and only their number is
# traced.

# `x` for a result whose names depend on the order of traced values.
with_moved_names <- function(x, like) {
  if (is.null(names(like))) x else with_uncertain(x, "names")
}

# R drops an NA, which would change the size.
ensure_complete <- function(values) {
  ensure_that(!nv_is_nan(values), "NA cannot be dropped from traced values: set `na.last`")
}

# The stable permutation for one f64 key.
permutation_for <- function(key, decreasing, na.last) {
  if (is.na(na.last)) ensure_complete(key)
  is_ascending <- decreasing == isFALSE(na.last)
  nv_order(if (is_ascending) key else -key, decreasing = isFALSE(na.last))
}

# As in a radix sort, the last key goes first.
plain_order <- function(..., na.last = TRUE, decreasing = FALSE, method = "auto") {
  keys <- list(...)
  if (length(unique(lengths(keys))) > 1L) stop("argument lengths differ")
  decreasing <- rep_len(as.logical(known_data(decreasing, "`decreasing`")), length(keys))
  is_radix <- match.arg(method, c("auto", "shell", "radix")) == "radix"
  permutation <- NULL
  for (i in rev(seq_along(keys))) {
    key <- keys[[i]]
    if (is.character(key) && is_radix) key <- match(key, sort(key, method = "radix"))
    key <- flat_numbers(if (holds_traced(key)) key else xtfrm(key))
    if (!is.null(permutation)) key <- nv_subset(key, permutation)
    step <- permutation_for(key, decreasing[[i]], known_data(na.last, "`na.last`"))
    permutation <- if (is.null(permutation)) step else nv_subset(permutation, step)
  }
  stand_in(permutation, "integer")
}

plain_sort <- function(x, partial = NULL, na.last = NA, decreasing = FALSE, method = NULL,
                       index.return = FALSE) {
  if (!is.null(partial)) cannot_trace("a partial sort cannot be traced: leave out `partial`")
  values <- flat_numbers(x)
  permutation <- permutation_for(values, known_flag(decreasing), known_data(na.last, "`na.last`"))
  kept <- if (length(dim(x)) == 1L && !is.null(names(x))) list(dim = dim(x))
  sorted <- with_moved_names(stand_in(nv_subset(values, permutation), typeof(x), kept), x)
  if (known_flag(index.return)) list(x = sorted, ix = stand_in(permutation, "integer")) else sorted
}

# Equal elements are a run among the sorted ones. An NA equals nothing, so it has a rank of its own.
plain_rank <- function(x, na.last = TRUE, ties.method = "average") {
  ties <- match.arg(ties.method, c("average", "first", "last", "random", "max", "min"))
  if (ties == "random") cannot_trace("ties of traced values cannot be broken at random")
  values <- flat_numbers(x)
  keeps_na <- identical(known_data(na.last, "`na.last`"), "keep")
  permutation <- permutation_for(values, FALSE, keeps_na || na.last)
  sorted <- nv_subset(values, permutation)
  places <- flat_numbers(seq_along(x))
  is_edge <- \(shift) sorted != rearrange(list(sorted), shift, length(x))
  first <- nv_cummax(nv_ifelse(is_edge(c(-1L, seq_along(x)[-length(x)])), places, 0))
  last <- nv_rev(nv_cummin(nv_rev(nv_ifelse(is_edge(c(seq_along(x)[-1L], -1L)), places, Inf))))
  ranks <- switch(ties,
    average = (first + last) / 2, first = places, last = first + last - places, min = first,
    max = last
  )
  ranks <- nv_subset(ranks, nv_order(permutation))
  if (keeps_na) ranks <- nv_ifelse(nv_is_nan(values), NaN, ranks)
  stand_in(ranks, if (ties == "average") "double" else "integer", list(names = names(x)))
}

position_of_extreme <- function(find) {
  function(x) {
    values <- flat_numbers(x)
    ensure_that(!nv_all(nv_is_nan(values)), "no element is a number, so there is no extreme")
    with_moved_names(stand_in(find(values, nan_rm = TRUE), "integer"), x)
  }
}

# Order statistics

# Of a stand-in or a selection: the sorted `values`, of which the first `count` count, and whether
# those are `complete`, with no NA.
order_statistics <- function(x, na.rm) {
  if (is.factor(x)) stop("need numeric data")
  is_fixed <- !na.rm && !inherits(x, "swage_selection")
  list(
    values = nv_sort(nv_flatten(counted_elements(x, NaN, FALSE))),
    count = if (is_fixed) numbers_of(length(x)) else count_true(is_counted(x, na.rm)),
    complete = !nv_any(nv_is_nan(counted_elements(x, 0, na.rm))), is_fixed = is_fixed
  )
}

# The sorted values at `places`, which may lie between two, or be NaN.
between_sorted <- function(sorted, places) {
  is_valid <- places >= 1 & sorted$count >= 1
  places <- nv_ifelse(is_valid, places, 1)
  at <- \(whole) nv_subset(sorted$values, prim_convert(whole, "i32"))
  below <- at(nv_floor(places))
  above <- at(nv_ceiling(places))
  share <- places - nv_floor(places)
  is_flat <- share == 0 | below == above & nv_is_infinite(below)
  nv_ifelse(is_valid, nv_ifelse(is_flat, below, (1 - share) * below + share * above), NaN)
}

plain_median <- function(x, na.rm = FALSE, ...) {
  sorted <- order_statistics(x, known_flag(na.rm))
  middle <- failing_unless(sorted$complete, between_sorted(sorted, (sorted$count + 1) / 2))
  stand_in(middle, if (sorted$is_fixed && length(x) %% 2L == 1L) typeof(x) else "double")
}

trimmed_mean <- function(x, trim, na.rm) {
  if (trim >= 0.5) {
    return(plain_median(x, na.rm))
  }
  sorted <- order_statistics(x, na.rm)
  dropped <- nv_floor(sorted$count * trim)
  places <- flat_numbers(seq_along(sorted$values))
  total <- nv_sum(nv_ifelse(places > dropped & places <= sorted$count - dropped, sorted$values, 0))
  stand_in(failing_unless(sorted$complete, total / (sorted$count - 2 * dropped)))
}

# R's quantiles of 1, 2, ..., n are the places of those of any n numbers, for each `type`.
plain_quantile <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7L,
                           ...) {
  sorted <- order_statistics(x, known_flag(na.rm))
  ensure_that(sorted$complete, "missing values and NaN's not allowed if 'na.rm' is FALSE")
  probs <- known_if_possible(probs)
  outline <- if (holds_traced(probs)) numeric(length(probs)) else probs
  model <- stats::quantile(seq_along(unmasked(x)), outline, names = names, type = type, ...)
  places <- if (sorted$is_fixed && !holds_traced(probs)) {
    flat_numbers(model)
  } else {
    if (type != 7L) cannot_trace("with a traced count or `probs`, quantile() has only type 7")
    shares <- flat_numbers(probs)
    ensure_that(!(nv_abs(shares - 0.5) > 0.5 + 100 * .Machine$double.eps), "'probs' outside [0,1]")
    1 + (sorted$count - 1) * nv_clamp(shares, 0, 1)
  }
  result <- stand_in(between_sorted(sorted, places), highest_type(list(model, unmasked(x))),
                     attributes(model))
  if (holds_traced(probs)) with_moved_names(result, model) else result
}

ordering_substitutes <- function() {
  list(
    sort.int = plain_sort, order = plain_order, rank = plain_rank,
    which.max = position_of_extreme(nv_which_max), which.min = position_of_extreme(nv_which_min),
    "stats::median.default" = taking("selection", plain_median),
    "stats::quantile.default" = taking("selection", plain_quantile)
  )
}
