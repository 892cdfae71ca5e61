# `x[mask, ]` with a traced mask, as for the risk set of a Cox model. Like a selection
# (plain-selections.R), pending *rows* are all the `values` and the `mask`, with a flag for each
# row. They know whether R `drops` a single row to a vector.
#
#   colSums(x[mask, ] * w[mask])   ==>   colSums(ifelse(mask, x * w, 0))

# One column is a selection.
new_rows <- function(values, mask, drops) {
  if (ncol(values) == 1L) {
    return(new_selection(`attributes<-`(values, NULL), mask))
  }
  new_pending("rows", values = values, mask = mask, drops = drops)
}

all_rows <- function(x, columns) {
  if (!is_numbers(x) || holds_traced(columns) && is.logical(columns[[1L]])) refuse_reading()
  read_elements(`[`, x, c(empty_argument, columns, drop = FALSE))
}

masked_rows <- function(x, parts) {
  values <- all_rows(x, parts$subscripts[2L])
  rows <- parts$subscripts[[1L]]
  drops <- !isFALSE(parts$options$drop)
  if (isTRUE(attr(rows, "is_compacted"))) {
    values <- read_elements(`[`, values, c(list(rows$values), empty_argument, drop = FALSE))
    return(new_rows(values, rows$mask, drops))
  }
  mask <- mask_for(nrow(x), rows)
  is_missing <- nv_is_nan(numbers_in(mask, c(nrow(x), 1L)))
  values <- as_stand_in(nv_ifelse(is_missing, NaN, numbers_of(values)), values)
  new_rows(values, mask, drops)
}

# `...` is the subscript for the columns, which may be empty.
write_masked_rows <- function(x, mask, ..., value) {
  columns <- arguments_given(...)
  part <- write_by_mask(all_rows(x, columns), mask_for(nrow(x), mask), value)
  write_elements(`[<-`, x, c(empty_argument, columns), part)
}

# A call of the table's function `name` on `values`, of which it cannot itself take the pending `x`.
call_on_masked <- function(f, values, site, name, x) {
  is_reshaping <- length(values) == 1L && name %in% c("c", "as.vector", "drop", "unname")
  if (is_reshaping && inherits(x, "swage_selection")) {
    return(x)
  }
  if (!inherits(x, "swage_rows")) refuse_pending(x)
  is_masked <- vapply(values, inherits, NA, c("swage_rows", "swage_selection"))
  on_all <- \() call_with_values(f, lapply(values, unmasked), site)
  group <- unname(s3_groups[name])
  if (group %in% c("Ops", "Math") && !startsWith(name, "cum") &&
        all(lengths(values[!is_masked]) == 1L)) {
    for (other in values[is_masked]) ensure_same_mask(x, other)
    new_rows(on_all(), x$mask, x$drops)
  } else if (!identical(unname(which(is_masked)), 1L)) {
    refuse_pending(x)
  } else if (name == "%*%") {
    new_rows(on_all(), x$mask, FALSE)
  } else if (group %in% "Summary" || name %in% c("mean.default", "length")) {
    mask <- mask_for(length(x$values), x$mask)
    values[[1L]] <- new_selection(`attributes<-`(x$values, NULL), mask)
    call_with_values(f, values, site)
  } else {
    along_rows(f, values, site, name)
  }
}

# The functions that need the rows to be a matrix.
along_rows <- function(f, values, site, name) {
  x <- values[[1L]]
  if (!name %in% c("nrow", "rowSums", "rowMeans", "colSums", "colMeans") || length(values) > 1L) {
    refuse_pending(x)
  }
  count <- count_true(is_selected(x))
  if (x$drops) ensure_that(nv_ne(count, 1), "one selected row is no matrix, without drop = FALSE")
  if (name == "nrow") {
    return(stand_in(count, "integer"))
  }
  if (startsWith(name, "row")) {
    return(new_selection(unname(call_with_values(f, list(x$values), site)), x$mask))
  }
  is_counted <- nv_reshape(is_selected(x), c(length(x$mask), 1L))
  sums <- nv_sum(nv_ifelse(is_counted, numbers_of(x$values), 0), 1L)
  if (name == "colMeans") sums <- sums / count
  stand_in(sums, "double", list(names = colnames(x$values)))
}
