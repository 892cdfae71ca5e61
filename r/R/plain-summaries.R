# Sums, extremes and means.

# The f64 elements of a stand-in or a selection, with `neutral` for those that do not count.
counted_elements <- function(x, neutral, na.rm) {
  is_selection <- inherits(x, "swage_selection")
  values <- numbers_of(if (is_selection) x$values else x)
  if (is_selection) values <- nv_ifelse(is_selected(x), values, neutral)
  if (na.rm) nv_ifelse(nv_is_nan(values), neutral, values) else values
}

summary_of <- function(reduce, combine, neutral, type = NULL) {
  taking("selection", function(..., na.rm = FALSE) {
    na.rm <- known_data(na.rm, "`na.rm`")
    operands <- list(...)
    parts <- lapply(operands, \(x) reduce(counted_elements(x, neutral, na.rm)))
    typed <- lapply(operands, \(x) if (inherits(x, "swage_selection")) x$values else x)
    stand_in(Reduce(combine, parts), type %||% highest_type(c(typed, 0L)))
  })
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

mean_of <- function(x, trim = 0, na.rm = FALSE, ...) {
  if (known_data(trim, "`trim`") != 0) cannot_trace("a trimmed mean cannot be traced")
  na.rm <- known_data(na.rm, "`na.rm`")
  values <- numbers_of(if (inherits(x, "swage_selection")) x$values else x)
  counts <- nv_fill(TRUE, shape(values), "bool")
  if (inherits(x, "swage_selection")) counts <- is_selected(x)
  if (na.rm) counts <- nv_and(counts, nv_not(nv_is_nan(values)))
  stand_in(nv_div(nv_sum(counted_elements(x, 0, na.rm)), nv_sum(nv_convert(counts, "f64"))))
}

summary_substitutes <- function() {
  list(
    sum = summary_of(nv_sum, nv_add, 0), prod = summary_of(nv_prod, nv_mul, 1, "double"),
    max = summary_of(nv_max, nv_pmax, -Inf), min = summary_of(nv_min, nv_pmin, Inf),
    any = logical_summary("|", TRUE), all = logical_summary("&", FALSE),
    mean.default = taking("selection", mean_of)
  )
}
