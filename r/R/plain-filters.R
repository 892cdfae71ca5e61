# Linear filters of time series, which have a series in each column.

rows_between <- function(values, first, last) {
  nv_static_slice(values, c(first, 1L), c(last, ncol(values)), c(1L, 1L))
}

# A sum of shifted copies is one fused loop, but its graph grows with the filter.
most_shifted_copies <- 32L

# The moving sums of the rows for which the whole filter fits. Its first weight is for the last row.
moving_sums <- function(values, weights) {
  width <- length(weights)
  if (width > most_shifted_copies) {
    series <- nv_unsqueeze(nv_transpose(values), 2L)
    sums <- nv_conv1d(series, nv_reshape(nv_rev(weights), c(1L, 1L, width)))
    return(nv_transpose(nv_squeeze(sums, 2L)))
  }
  term <- \(j) nv_subset(weights, j) * rows_between(values, width + 1L - j, nrow(values) + 1L - j)
  Reduce(nv_add, lapply(seq_len(width), term))
}

convolved <- function(values, weights, sides, circular) {
  ahead <- if (sides == 2L) length(weights) %/% 2L else 0L
  behind <- length(weights) - 1L - ahead
  if (!circular) {
    return(nv_pad(moving_sums(values, weights), NaN, c(behind, 0L), c(ahead, 0L)))
  }
  around <- (seq(-behind, nrow(values) - 1L + ahead) %% nrow(values)) + 1L
  moving_sums(nv_select(values, 1L, array(around)), weights)
}

# `before` has the rows before the first, the latest first. So has the carry.
recursed <- function(values, weights, before) {
  lags <- seq_along(weights)
  weights <- lapply(lags, \(j) nv_subset(weights, j))
  step <- function(earlier, row) {
    row <- Reduce(nv_add, Map(nv_mul, weights, earlier), row)
    list(carry = c(list(row), earlier)[lags], out = row)
  }
  run_scan("filter", lapply(lags, \(j) nv_select(before, 1L, j)), values, step, NULL, FALSE)$out
}

# R's own function checks the arguments and gives the attributes, from zeros.
plain_filter <- function(x, filter, method = "convolution", sides = 2L, circular = FALSE, init) {
  x <- without_frame(x)
  given <- list(zeros_like(x), zeros_like(filter), method, sides, circular)
  model <- invoke(stats::filter, c(given, if (!missing(init)) list(zeros_like(init))))
  values <- matrix_numbers(x)
  weights <- flat_numbers(filter)
  ensure_that(!nv_is_nan(weights), "missing values in 'filter'")
  filtered <- if (match.arg(method, c("convolution", "recursive")) == "convolution") {
    convolved(values, weights, sides, circular)
  } else {
    before <- if (missing(init)) numbers_of(0) else matrix_numbers(init)
    recursed(values, weights, nv_broadcast_to(before, c(length(filter), ncol(values))))
  }
  as_stand_in(filtered, model)
}

filter_substitutes <- function() {
  list("stats::filter" = plain_filter)
}
