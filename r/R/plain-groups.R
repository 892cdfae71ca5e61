# Summaries by known groups. A sum or a mean is one scatter, however many groups there are. For any
# other function R's own code is entered, which calls it on each group in turn.

# The sums, or means, of the rows of `values` in each of `count` groups. `cells` may be NA.
group_totals <- function(values, cells, count, na.rm, average = FALSE) {
  cells <- nv_convert(flat_numbers(replace(cells, is.na(cells), count + 1L)), "i32")
  totals_of <- \(values) nv_select(nv_rowsum(values, cells, count + 1L), 1L, array(seq_len(count)))
  counts <- if (na.rm) !nv_is_nan(values) else nv_fill(TRUE, shape(values), "bool")
  totals <- totals_of(if (na.rm) nv_ifelse(counts, values, 0) else values)
  if (average) totals / totals_of(nv_convert(counts, "f64")) else totals
}

# R's own result for zeros has the groups in order, and their names.
plain_rowsum <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  group <- known_data(group, "the groups")
  if (!is.numeric(x)) stop("'x' must be numeric")
  values <- matrix_numbers(x)
  model <- suppressWarnings(rowsum(integer(nrow(values)), group, reorder))
  distinct <- unique(group)
  if (reorder) distinct <- sort(distinct, na.last = TRUE, method = "quick")
  totals <- group_totals(values, match(group, distinct), length(distinct), known_flag(na.rm))
  stand_in(totals, typeof(x), list(
    dim = shape(totals), dimnames = list(rownames(model), if (is.matrix(x)) colnames(x))
  ))
}

rowsum_of_frame <- function(x, group, ...) {
  totals <- lapply(x, plain_rowsum, group, ...)
  structure(lapply(totals, `attributes<-`, NULL), row.names = rownames(totals[[1L]]),
            class = "data.frame")
}

# Whether `f` with the further arguments `options` is a sum or a mean that a scatter can do.
is_scattered <- function(x, f, options = list()) {
  is_stand_in(x) && !is.object(x) && is_one_of(f, list(sum, mean)) &&
    all(names_or_blank(options) == "na.rm")
}

# nolint start: object_name_linter. These have the arguments of R's own functions.

plain_tapply <- function(X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE) {
  site <- the$plain$site
  INDEX <- known_data(INDEX, "the groups")
  f <- if (!is.null(FUN)) callback_for(FUN, site)
  options <- list(...)
  if (!is_scattered(X, f, options) || !isTRUE(simplify) || !is_numbers(default)) {
    given <- c(list(X, INDEX, f), options, list(default = default, simplify = simplify))
    return(enter_closure(tapply, as_code(given), site))
  }
  sizes <- tapply(seq_along(X), INDEX, length)
  average <- identical(f, mean)
  totals <- group_totals(flat_numbers(X), tapply(seq_along(X), INDEX), length(sizes),
                         known_flag(options$na.rm %||% FALSE, "na.rm"), average)
  if (anyNA(sizes)) totals <- nv_ifelse(nv_is_nan(flat_numbers(sizes)), one_number(default), totals)
  stand_in(totals, highest_type(list(X, default, if (average) 0 else 0L)), attributes(sizes))
}

# An element whose group is NA stays as it is.
plain_ave <- function(x, ..., FUN = mean) {
  site <- the$plain$site
  groups <- known_data(list(...), "the groups")
  if (!length(groups) || any(lengths(groups) != length(x)) || !is_scattered(x, FUN)) {
    return(enter_closure(stats::ave, as_code(c(list(x), groups, list(FUN = FUN))), site))
  }
  cells <- do.call(interaction, c(groups, drop = TRUE))
  average <- identical(FUN, mean)
  values <- flat_numbers(x)
  totals <- group_totals(values, as.integer(cells), nlevels(cells), FALSE, average)
  places <- ifelse(is.na(cells), nlevels(cells) + seq_along(x), as.integer(cells))
  stand_in(rearrange(list(totals, values), places, length(x)),
           highest_type(list(x, if (average) 0 else 0L)), attributes(x))
}

# nolint end

group_substitutes <- function() {
  list(
    rowsum.default = plain_rowsum, rowsum.data.frame = rowsum_of_frame,
    tapply = always(plain_tapply), "stats::ave" = always(plain_ave)
  )
}
