# Sums, extremes and means, of all elements or along margins.

# The elements of a selection or of rows before their mask, or else `x`.
unmasked <- function(x) {
  if (inherits(x, c("swage_selection", "swage_rows"))) x$values else x
}

# The f64 elements of a stand-in or a selection, with `neutral` for those that do not count.
counted_elements <- function(x, neutral, na.rm) {
  values <- numbers_of(unmasked(x))
  if (inherits(x, "swage_selection")) values <- nv_ifelse(is_selected(x), values, neutral)
  if (na.rm) nv_ifelse(nv_is_nan(values), neutral, values) else values
}

# The bools for those that do.
is_counted <- function(x, na.rm) {
  values <- numbers_of(unmasked(x))
  counts <- if (na.rm) nv_not(nv_is_nan(values)) else nv_fill(TRUE, shape(values), "bool")
  if (inherits(x, "swage_selection")) nv_and(counts, is_selected(x)) else counts
}

count_true <- function(flags, axes = NULL) {
  nv_sum(nv_convert(flags, "f64"), axes)
}

summary_of <- function(reduce, combine, neutral, type = NULL) {
  function(..., na.rm = FALSE) {
    na.rm <- known_flag(na.rm)
    operands <- list(...)
    parts <- lapply(operands, \(x) reduce(counted_elements(x, neutral, na.rm)))
    stand_in(Reduce(combine, parts), type %||% highest_type(c(lapply(operands, unmasked), 0L)))
  }
}

# any() and all() are NA only if no element decides.
logical_summary <- function(operator, decisive) {
  reduce <- function(values) {
    decides <- nv_any(if (decisive) nv_gt(nv_abs(values), 0) else nv_eq(values, 0))
    undecided <- nv_ifelse(nv_any(nv_is_nan(values)), NaN, numbers_of(!decisive))
    nv_ifelse(decides, numbers_of(decisive), undecided)
  }
  summary_of(reduce, \(a, b) operate_on_numbers(operator, a, b), as.double(!decisive), "logical")
}

range_of <- function(..., na.rm = FALSE, finite = FALSE) {
  operands <- lapply(list(...), function(x) {
    if (is.list(x) && !inherits(x, "swage_pending")) move_elements(unlist, list(x)) else x
  })
  finite <- known_flag(finite)
  values <- do.call(nv_concatenate, lapply(unname(operands), \(x) numbers_of(unmasked(x))))
  counts <- do.call(nv_concatenate, lapply(unname(operands), is_counted, known_flag(na.rm)))
  if (finite) counts <- counts & nv_is_finite(values)
  ends <- nv_concatenate(nv_min(nv_ifelse(counts, values, Inf)),
                         nv_max(nv_ifelse(counts, values, -Inf)))
  stand_in(ends, highest_type(c(lapply(operands, unmasked), 0L)))
}

# In a list, R looks only at single numbers, unless it is to be `recursive`.
any_missing <- function(x, recursive = FALSE) {
  if (is.list(x) && !inherits(x, "swage_pending")) {
    if (!known_flag(recursive)) x <- Filter(\(item) is.atomic(item) && length(item) == 1L, x)
    return(do.call(logical_summary("|", TRUE), c(FALSE, lapply(unname(x), any_missing, TRUE))))
  }
  if (!holds_traced(x)) {
    return(anyNA(x))
  }
  stand_in(nv_any(nv_is_nan(counted_elements(x, 0, FALSE))), "logical")
}

mean_of <- function(x, trim = 0, na.rm = FALSE, ...) {
  na.rm <- known_flag(na.rm)
  trim <- known_data(trim, "`trim`")
  if (!is.numeric(trim) || length(trim) != 1L) stop("'trim' must be numeric of length one")
  if (is.factor(x)) cannot_trace("a factor has no mean")
  if (trim > 0) {
    return(trimmed_mean(x, trim, na.rm))
  }
  stand_in(nv_sum(counted_elements(x, 0, na.rm)) / count_true(is_counted(x, na.rm)))
}

# A weight of 0 leaves out even an element that is not finite.
weighted_mean <- function(x, w, ..., na.rm = FALSE) {
  if (missing(w)) {
    return(mean_of(x, na.rm = na.rm))
  }
  if (length(w) != length(x)) stop("'x' and 'w' must have the same length")
  values <- flat_numbers(x)
  weights <- flat_numbers(w)
  if (known_flag(na.rm)) weights <- nv_ifelse(nv_is_nan(values), 0, weights)
  values <- nv_ifelse(weights == 0 & !nv_is_finite(values), 0, values)
  stand_in(nv_sum(values * weights) / nv_sum(weights))
}

# A substitute for rowSums() or one of its kin.
along_margin <- function(reduce, keeps_rows) {
  function(x, na.rm = FALSE, dims = 1L) {
    x <- without_frame(x)
    axes <- seq_along(dim(x))
    if (length(axes) < 2L) stop("'x' must be an array of at least two dimensions")
    dims <- known_data(dims, "`dims`")
    if (dims < 1L || dims >= length(axes)) stop("invalid 'dims'")
    is_kept <- (axes <= dims) == keeps_rows
    labels <- dimnames(x)[is_kept]
    kept <- if (sum(is_kept) > 1L) {
      list(dim = dim(x)[is_kept], dimnames = labels)
    } else {
      list(names = labels[[1L]])
    }
    stand_in(reduce(numbers_of(x), axes[!is_kept], nan_rm = known_flag(na.rm)), "double", kept)
  }
}

summary_substitutes <- function() {
  of_selections <- list(
    sum = summary_of(nv_sum, nv_add, 0), prod = summary_of(nv_prod, nv_mul, 1, "double"),
    max = summary_of(nv_max, nv_pmax, -Inf), min = summary_of(nv_min, nv_pmin, Inf),
    any = logical_summary("|", TRUE), all = logical_summary("&", FALSE), range = range_of,
    anyNA = any_missing, mean.default = mean_of
  )
  c(lapply(of_selections, taking, kinds = "selection"), list(
    "stats::weighted.mean.default" = weighted_mean,
    rowSums = along_margin(nv_sum, TRUE), colSums = along_margin(nv_sum, FALSE),
    rowMeans = along_margin(nv_mean, TRUE), colMeans = along_margin(nv_mean, FALSE)
  ))
}
