# `[`, `[[`, `$` and their assignments.
#
# R applies known subscripts to positions (plain-moving.R). A traced one, such as a loop's counter,
# is a checked read or update in the library. R still gives the shape of the part, from a subscript
# of ones in its place.

# The arguments after `x`: the `subscripts`, and the `options` such as `drop`.
split_subscripts <- function(x, given) {
  is_option <- names_or_blank(given) %in% c("drop", "exact")
  subscripts <- unname(given[!is_option])
  for (i in seq_along(subscripts)) {
    if (!is_empty(subscripts[i])) subscripts[i] <- list(prepared_subscript(subscripts, i, x))
  }
  list(subscripts = subscripts, options = lapply(given[is_option], known_data, "`drop`"))
}

prepared_subscript <- function(subscripts, axis, x) {
  subscript <- subscripts[[axis]]
  if (is.character(subscript) || inherits(subscript, "swage_choice")) check_certain(x, "names")
  if (inherits(subscript, "swage_choice")) {
    labels <- if (length(subscripts) == 1L) names(x) else dimnames(x)[[axis]]
    return(map_choice(subscript, \(option) match(option, labels, nomatch = length(x) + 1L)))
  }
  if (is_array(subscript)) {
    subscript <- stand_in(numbers_of(subscript), typeof(subscript), list(dim = dim(subscript)))
  }
  if (is.logical(subscript) || is.list(x)) known_if_possible(subscript) else subscript
}

is_traced_mask <- function(subscript) {
  is.logical(subscript) && is_stand_in(subscript) || inherits(subscript, "swage_selection")
}

subscripted <- function(f, x, parts, ...) {
  call_natively(f, c(list(x), parts$subscripts, parts$options, list(...)), baseenv())
}

check_subscriptable <- function(x, parts) {
  if (is.list(x)) cannot_trace("a list cannot have a traced subscript, such as a loop's counter")
  if (inherits(x, "swage_pending")) refuse_pending(x)
  if (any(vapply(parts$subscripts, is_traced_mask, NA)) && length(parts$subscripts) > 1L) {
    cannot_trace("how many rows or columns a traced mask selects is not known")
  }
}

# Reading

read_elements <- function(f, x, given) {
  parts <- split_subscripts(x, given)
  if (!holds_traced(parts$subscripts)) {
    if (inherits(x, "swage_pending")) refuse_pending(x)
    if (!is_stand_in(x)) {
      return(subscripted(f, x, parts))
    }
    return(move_elements(\(x) subscripted(f, x, parts), list(x)))
  }
  check_subscriptable(x, parts)
  if (is_traced_mask(parts$subscripts[[1L]]) && identical(f, `[`)) {
    return(select_by_mask(x, parts$subscripts[[1L]]))
  }
  if (!is_numbers(x)) {
    return(new_choice(x, \(codes) read_elements(f, codes, given)))
  }
  model <- part_model(f, x, parts)
  indices <- library_subscripts(x, parts$subscripts, strict = !identical(f, `[`))
  stand_in(read_part("[", numbers_in(x, indices$sizes), indices$subscripts), typeof(x),
           attributes(model))
}

# d[i, j] with a traced `i`. R's method would read it, to make the names of the rows.
read_rows <- function(frame, rows, columns, site) {
  part <- call_with_values(`[`, c(list(frame), empty_argument, columns), site)
  take <- function(column) {
    call_with_values(`[`, c(list(column, rows), if (is.matrix(column)) empty_argument), site)
  }
  if (!is.data.frame(part)) {
    return(take(part))
  }
  `attr<-`(map_items(part, take), "row.names", rep(uncertain_markers[["names"]], length(rows)))
}

# What R gives for the positions of `x` and any subscripts of these lengths.
part_model <- function(f, x, parts) {
  traced <- vapply(parts$subscripts, holds_traced, NA)
  parts$subscripts[traced] <- lapply(parts$subscripts[traced], function(subscript) {
    `dim<-`(rep(1L, length(subscript)), dim(subscript))
  })
  positions <- positions_of(x)
  marked <- \(labels) if (length(labels)) replace(labels, 1L, uncertain_markers[["names"]])
  if (length(traced) == 1L && !is.null(names(x))) {
    names(positions) <- marked(names(x))
  } else if (length(traced) > 1L && !is.null(dimnames(x))) {
    dimnames(positions)[traced] <- lapply(dimnames(x)[traced], marked)
  }
  subscripted(f, positions, parts)
}

# The `subscripts` for the library, and the `sizes` of `x` that they are for. Unless it is `strict`,
# a vector gives NA past its end.
library_subscripts <- function(x, subscripts, strict) {
  sizes <- dim(x) %||% length(x)
  if (length(subscripts) > 1L) {
    for (axis in seq_along(subscripts)) {
      subscripts[axis] <- axis_subscript(subscripts[axis], sizes[[axis]], dimnames(x)[[axis]])
    }
    return(list(sizes = sizes, subscripts = subscripts))
  }
  only <- subscripts[[1L]]
  if (length(sizes) > 1L && is.matrix(only) && ncol(only) == length(sizes)) {
    columns <- lapply(seq_along(sizes), \(axis) read_elements(`[`, only, list(TRUE, axis)))
    return(list(sizes = sizes, subscripts = list(index_matrix(Map(checked_index, columns, sizes)))))
  }
  index <- checked_index(only, length(x), strict || length(sizes) > 1L)
  if (length(sizes) == 1L) {
    return(list(sizes = sizes, subscripts = list(index)))
  }
  # Flattening the array would pass over all of it.
  strides <- as.integer(cumprod(c(1, sizes[-length(sizes)])))
  along <- \(stride, size) nv_add(nv_remainder(nv_floor_div(nv_sub(index, 1L), stride), size), 1L)
  coordinates <- Map(along, strides, sizes)
  if (naxes(index)) coordinates <- list(index_matrix(coordinates))
  list(sizes = sizes, subscripts = coordinates)
}

index_matrix <- function(columns) {
  invoke(nv_cbind, lapply(columns, nv_flatten))
}

axis_subscript <- function(listed, size, labels) {
  if (is_empty(listed)) {
    return(listed)
  }
  if (holds_traced(listed[[1L]])) {
    return(list(checked_index(listed[[1L]], size)))
  }
  positions <- unname(stats::setNames(seq_len(size), labels)[listed[[1L]]])
  if (anyNA(positions)) cannot_trace("NA cannot go with a traced subscript")
  list(as.vector(positions))
}

# In R, 0 and negative subscripts change the size of the result.
checked_index <- function(subscript, size, strict = TRUE) {
  if (!holds_traced(subscript)) {
    return(nv_convert(numbers_in(subscript, if (length(subscript) != 1L) length(subscript)), "i32"))
  }
  values <- numbers_in(subscript, if (length(subscript) == 1L) integer() else length(subscript))
  ensure_that(nv_ge(values, 1), "a traced subscript must be at least 1")
  if (strict) ensure_that(nv_lt(values, size + 1), "subscript out of bounds")
  prim_convert(values, "i32")
}

# Writing

write_elements <- function(f, x, given, value) {
  parts <- split_subscripts(x, given)
  if (is.environment(x)) {
    set_variable(x, parts$subscripts[[1L]], value)
    return(x)
  }
  is_known <- !holds_traced(parts$subscripts)
  if (is_known && (is.list(x) || is_plain_list(value) || is.null(x) && identical(f, `[[<-`))) {
    return(write_items(f, x, parts, value))
  }
  if (!is_known) check_subscriptable(x, parts)
  if (!is_known && is_traced_mask(parts$subscripts[[1L]])) {
    return(write_by_mask(x, parts$subscripts[[1L]], value))
  }
  reader <- if (identical(f, `[<-`)) `[` else `[[`
  if (is_known) {
    # Moving all the elements for the sake of a few would make an unrolled loop quadratic.
    at <- if (is_stand_in(x)) places_within(reader, x, parts, length(value))
    if (is.null(at)) {
      return(move_elements(\(x, value) subscripted(f, x, parts, value = value), list(x, value)))
    }
    if (length(parts$subscripts) == 1L) parts$subscripts <- list(at)
  } else if (!length(x)) {
    cannot_trace("the assignment lengthens a vector")
  }
  update_elements(x, parts$subscripts, value, length(part_model(reader, x, parts)))
}

write_items <- function(f, x, parts, value) {
  check_listable(value)
  if (is_stand_in(x)) x <- as_items(x)
  if (identical(f, `[<-`) && is_stand_in(value)) value <- as_items(unname(value))
  subscripted(f, x %||% list(), parts, value = value)
}

# To R, a pending value is a list. Only a choice then has the right length.
check_listable <- function(x) {
  if (inherits(x, "swage_pending") && !inherits(x, "swage_choice")) refuse_pending(x)
}

# The distinct positions that known subscripts replace, if `x` keeps its length; else NULL.
places_within <- function(reader, x, parts, count) {
  lengths <- vapply(parts$subscripts, length, 0L)
  at <- tryCatch(as.vector(subscripted(reader, positions_of(x), parts)), error = \(error) NULL)
  fits <- length(at) && !anyNA(at) && !anyDuplicated(at) && count %in% c(1L, length(at))
  if (fits && length(at) < length(x) && all(lengths <= length(x))) at
}

update_elements <- function(x, subscripts, value, count) {
  if (!is_numbers(x)) cannot_trace("only numbers can be replaced at a traced subscript")
  if (length(value) != 1L && length(value) != count) {
    if (!length(value) || count %% length(value)) {
      stop("number of items to replace is not a multiple of replacement length")
    }
    value <- recycled(value, count)
  }
  indices <- library_subscripts(x, subscripts, strict = TRUE)
  whole <- numbers_in(x, indices$sizes)
  sizes <- integer()
  if (length(value) > 1L) sizes <- shape(read_part("[<-", whole, indices$subscripts))
  updated <- replace_part("[<-", whole, indices$subscripts, numbers_in(value, sizes), FALSE)
  stand_in(updated, highest_type(list(x, value)), attributes(x))
}

# `$`

field_syntax <- function(f) {
  function(args, site) {
    args[[2L]] <- as.character(args[[2L]])
    values <- argument_values(args, site$scope)
    the$plain$site <- site
    x <- values[[1L]]
    if (inherits(x, "swage_pending")) refuse_pending(x)
    if (length(values) > 2L) check_listable(values[[3L]])
    if (length(values) > 2L && is.environment(x)) {
      set_variable(x, values[[2L]], values[[3L]])
      return(x)
    }
    call_natively(f, values, site$scope$env)
  }
}

subscript_substitutes <- function() {
  reader <- function(f) {
    taking(c("selection", "choice"), \(x, ...) read_elements(f, x, arguments_given(...)))
  }
  writer <- function(f) {
    write <- \(x, ..., value) write_elements(f, x, arguments_given(...), value)
    c(taking(c("selection", "choice"), write), writes = TRUE)
  }
  list(
    "[" = reader(`[`), "[[" = reader(`[[`), .subset = reader(`[`), .subset2 = reader(`[[`),
    "[<-" = writer(`[<-`), "[[<-" = writer(`[[<-`),
    "$" = syntax(field_syntax(`$`)), "$<-" = syntax(field_syntax(`$<-`))
  )
}
