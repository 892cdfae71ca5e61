# Variances, covariances and correlations.
#
# R's `use` drops the rows that have an NA. Here they stay, as zeros, and the rest are counted.

# The deviations from the mean of each column, which are 0 where `counts` is false.
deviations <- function(values, counts) {
  values <- nv_ifelse(counts, values, 0)
  count <- nv_sum(nv_convert(counts, "f64"), 1L, drop = FALSE)
  nv_ifelse(counts, values - nv_sum(values, 1L, drop = FALSE) / count, 0)
}

# With fewer than two rows R gives NA.
degrees_of_freedom <- function(count) {
  nv_ifelse(count > 1, count - 1, NaN)
}

variance_of <- function(x, na.rm) {
  if (is.factor(x)) stop("Calling var(x) on a factor x is defunct.")
  counts <- nv_flatten(is_counted(x, na.rm))
  spread <- deviations(flat_numbers(unmasked(x)), counts)
  nv_sum(spread * spread) / degrees_of_freedom(count_true(counts))
}

# Of the columns of the matrices `a` and `b`, in the rows that `use` keeps: the sums of `products`
# of deviations, the `scales` that make them correlations, and the `count` of rows.
complete_moments <- function(a, b, use) {
  rows <- nv_fill(TRUE, nrow(a), "bool")
  if (use != "everything") rows <- !nv_any(nv_is_nan(a), 2L) & !nv_any(nv_is_nan(b), 2L)
  if (use == "all.obs") ensure_that(rows, "missing observations in cov/cor")
  if (use == "complete.obs") ensure_that(nv_any(rows), "no complete element pairs")
  a <- deviations(a, nv_broadcast_to(rows, shape(a)))
  b <- deviations(b, nv_broadcast_to(rows, shape(b)))
  scales <- nv_outer(nv_sqrt(nv_sum(a * a, 1L)), nv_sqrt(nv_sum(b * b, 1L)))
  list(products = nv_crossprod(a, b), scales = scales, count = count_true(rows))
}

# The same where each pair of columns has its own rows, and so its own means.
pairwise_moments <- function(a, b) {
  in_a <- nv_convert(!nv_is_nan(a), "f64")
  in_b <- nv_convert(!nv_is_nan(b), "f64")
  a <- deviations(a, in_a == 1)
  b <- deviations(b, in_b == 1)
  count <- nv_crossprod(in_a, in_b)
  sum_a <- nv_crossprod(a, in_b)
  sum_b <- nv_crossprod(in_a, b)
  scales <- nv_sqrt(nv_crossprod(a * a, in_b) - sum_a * sum_a / count) *
    nv_sqrt(nv_crossprod(in_a, b * b) - sum_b * sum_b / count)
  list(products = nv_crossprod(a, b) - sum_a * sum_b / count, scales = scales, count = count)
}

# The moments of R's arguments, with the `attributes` of the result and whether they are `by_pairs`.
moments_of <- function(x, y, use, method) {
  uses <- c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
  use <- uses[pmatch(use, uses)]
  if (is.na(use)) stop("invalid 'use' argument")
  if (match.arg(method, c("pearson", "kendall", "spearman")) != "pearson") {
    cannot_trace("only Pearson's method takes traced values")
  }
  x <- without_frame(x)
  if (is.null(y) && !is.matrix(x)) stop("supply both 'x' and 'y' or a matrix-like 'x'")
  y <- without_frame(y %||% x)
  if (is.factor(x) || is.factor(y)) stop("'x' and 'y' must be numeric")
  a <- matrix_numbers(x)
  b <- matrix_numbers(y)
  if (nrow(a) != nrow(b)) stop("incompatible dimensions")
  labels <- lapply(list(x, y), \(x) if (is.matrix(x)) dimnames(x)[[2L]])
  kept <- if (is.matrix(x) || is.matrix(y)) {
    list(dim = c(ncol(a), ncol(b)), dimnames = if (length(unlist(labels))) labels)
  }
  by_pairs <- startsWith(use, "pairwise")
  moments <- if (by_pairs) pairwise_moments(a, b) else complete_moments(a, b, use)
  c(moments, list(attributes = kept, by_pairs = by_pairs))
}

plain_cov <- function(x, y = NULL, use = "everything", method = "pearson") {
  moments <- moments_of(x, y, use, method)
  stand_in(moments$products / degrees_of_freedom(moments$count), "double", moments$attributes)
}

# Unless it works by pairs, R takes a column's correlation with itself as 1, whatever it holds.
plain_cor <- function(x, y = NULL, use = "everything", method = "pearson") {
  moments <- moments_of(x, y, use, method)
  values <- nv_clamp(moments$products / moments$scales, -1, 1)
  if (is.null(y) && !moments$by_pairs) {
    values <- nv_ifelse(nv_eye(nrow(values), "f64") == 1, 1, values)
  }
  stand_in(failing_unless(moments$count > 1, values), "double", moments$attributes)
}

plain_var <- function(x, y = NULL, na.rm = FALSE, use) {
  if (!missing(use) || !is.null(y) || length(dim(x)) == 2L) {
    if (missing(use)) use <- if (known_flag(na.rm)) "na.or.complete" else "everything"
    return(plain_cov(x, y %||% x, use))
  }
  stand_in(variance_of(x, known_flag(na.rm)))
}

covariance_substitutes <- function() {
  plain_sd <- \(x, na.rm = FALSE) stand_in(nv_sqrt(variance_of(x, known_flag(na.rm))))
  list(
    "stats::var" = taking("selection", plain_var), "stats::sd" = taking("selection", plain_sd),
    "stats::cov" = plain_cov, "stats::cor" = plain_cor
  )
}
