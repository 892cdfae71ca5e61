# `[`, `[[`, `$` and their assignments.
#
# R applies known subscripts to positions (plain-moving.R). A traced one, such as a loop's counter,
# is a checked read or update in the library. R still gives the shape of the part, from a subscript
# of ones in its place.

# The arguments after `x`: the `subscripts`, and the `options` such as `drop`.
split_subscripts <- function(x, given) {
  options <- NULL
  subscripts <- given
  if (!is.null(names(given))) {
    is_option <- names(given) %in% c("drop", "exact")
    options <- lapply(given[is_option], known_data, "`drop`")
    subscripts <- unname(given[!is_option])
  }
  for (i in seq_along(subscripts)) {
    if (!is_empty(subscripts[i])) subscripts[i] <- list(prepared_subscript(subscripts, i, x))
  }
  list(subscripts = subscripts, options = options)
}

prepared_subscript <- function(subscripts, axis, x) {
  subscript <- subscripts[[axis]]
  if (is.numeric(subscript) && !holds_traced(subscript)) {
    return(subscript)
  }
  if (is.character(subscript) || inherits(subscript, "swage_choice")) check_certain(x, "names")
  if (inherits(subscript, "swage_choice")) {
    labels <- if (length(subscripts) == 1L) names(x) else dimnames(x)[[axis]]
    return(map_choice(subscript, \(option) match(option, labels, nomatch = length(x) + 1L)))
  }
  if (is_array(subscript)) {
    subscript <- stand_in(numbers_of(subscript), typeof(subscript), list(dim = dim(subscript)))
  }
  facts <- the$plain$facts[[subscript]]
  if (!is.null(facts$may_be_mask)) {
    cannot_trace("this subscript is logical or numeric, depending on a traced value")
  }
  size <- \() if (length(subscripts) == 1L) length(x) else dim(x)[[axis]]
  if (!is.null(facts$negated)) subscript <- all_but(facts$negated, size())
  if (is.logical(subscript) || is.list(x)) subscript <- known_if_possible(subscript)
  if (inherits(x, "swage_pending")) {
    return(subscript)
  }
  compacted(positions_in_kind(subscript, size()), size())
}

# The size of `x[-i]` is known, if `i` is one of the positions.
all_but <- function(position, size) {
  position <- nv_trunc(numbers_in(position, integer()))
  ensure_that(nv_and(nv_ge(position, 1), nv_le(position, size)),
              "a traced subscript with a minus sign must leave out one element")
  kept <- numbers_of(seq_len(max(0L, size - 1L)))
  stand_in(nv_add(kept, nv_convert(nv_ge(kept, position), "f64")), "integer")
}

is_traced_mask <- function(subscript) {
  is.logical(subscript) && is_stand_in(subscript) || inherits(subscript, "swage_selection")
}

subscripted <- function(f, x, parts, ...) {
  call_natively(f, c(list(x), parts$subscripts, parts$options, list(...)), baseenv())
}

check_subscriptable <- function(x, parts) {
  if (inherits(x, "swage_pending")) refuse_pending(x)
  if (is.list(x)) cannot_trace("a list cannot have a traced subscript, such as a loop's counter")
  masks <- vapply(parts$subscripts, is_traced_mask, NA)
  if (any(masks[-1L]) || masks[[1L]] && length(masks) > 2L) {
    cannot_trace("a traced mask can only select the elements of a vector or the rows of a matrix")
  }
}

# Reading

read_elements <- function(f, x, given) {
  parts <- split_subscripts(x, given)
  if (inherits(x, "swage_selection") && identical(f, `[`) && length(given) == 1L) {
    return(read_selected(x, parts$subscripts[[1L]]))
  }
  if (!holds_traced(parts$subscripts)) {
    if (inherits(x, "swage_pending")) refuse_pending(x)
    if (!is_stand_in(x)) {
      return(subscripted(f, x, parts))
    }
    at <- subscripted(f, positions_of(x), parts)
    if (anyNA(at) && length(parts$subscripts) == 1L) check_in_range(parts$subscripts[[1L]], x)
    return(select_elements(list(x), as.integer(unclass(at)), at, typeof(x)))
  }
  is_item <- identical(f, `[[`) && is.list(x) && length(given) == 1L
  item <- if (is_item) item_in_kind(x, parts$subscripts[[1L]])
  if (!is.null(item)) {
    return(item[[1L]])
  }
  check_subscriptable(x, parts)
  if (is_traced_mask(parts$subscripts[[1L]]) && identical(f, `[`)) {
    mask <- parts$subscripts[[1L]]
    return(if (length(parts$subscripts) == 1L) select_by_mask(x, mask) else masked_rows(x, parts))
  }
  if (!is_numbers(x)) {
    return(new_choice(x, \(codes) read_elements(f, codes, given)))
  }
  model <- part_model(f, x, parts)
  indices <- library_subscripts(x, parts$subscripts, strict = !identical(f, `[`))
  stand_in(read_part("[", numbers_in(x, indices$sizes), indices$subscripts), typeof(x),
           attributes(model))
}

# R gives NA past the end of a vector, or for a name that it lacks. To with_checks() that is a
# fault, unless R's own code does it. An NA among the subscripts only passes through.
check_in_range <- function(subscript, x) {
  if (active_checks() == "none" || is_base_site(the$plain$site)) {
    return()
  }
  fault <- if (is.character(subscript)) {
    lacking <- setdiff(subscript, c(names(x), NA))
    if (length(lacking)) paste("no element is named", some_of(lacking))
  } else {
    positions <- if (is.logical(subscript)) which(subscript) else unclass(subscript)
    last <- max(0, positions, na.rm = TRUE)
    if (last >= length(x) + 1) {
      sprintf("the subscript %.15g is past the end of a vector of length %d", last, length(x))
    }
  }
  # The library tells the checks of with_checks() from others by these last words.
  if (length(fault)) ensure_that(FALSE, paste(fault, "(found by the checks)"))
}

# The function for d[i, j], d[[i, j]] or d[i, j] <- v with a traced `i`, which the methods of a data
# frame or a tibble would read. NULL for any other call.
for_traced_rows <- function(f, values) {
  if (!is.data.frame(values[[1L]]) || length(values) < 3L || !holds_traced(values[2L])) {
    NULL
  } else if (identical(f, `[`) && !is.logical(values[[2L]])) {
    read_rows
  } else if (identical(f, `[[`) && is.numeric(values[[2L]])) {
    read_cell
  } else if (identical(f, `[<-`) && length(values) > 3L) {
    write_rows
  }
}

read_cell <- function(frame, row, column, site) {
  call_with_values(`[[`, list(call_with_values(`[[`, c(list(frame), column), site), row), site)
}

read_rows <- function(frame, rows, columns, site) {
  part <- call_with_values(`[`, c(list(frame), empty_argument, columns), site)
  take <- function(column) {
    if (is.character(column) && length(rows) > 1L) {
      return(new_pending("unusable", reason = "traced rows can only take one element of text"))
    }
    call_with_values(`[`, c(list(column, rows), if (is.matrix(column)) empty_argument), site)
  }
  if (!is.data.frame(part)) {
    return(take(part))
  }
  count <- length(take(logical(nrow(frame))))
  `attr<-`(map_items(part, take), "row.names", rep(uncertain_markers[["names"]], count))
}

write_rows <- function(frame, rows, rest, site) {
  if (is_empty(rest[1L]) || length(rest[[1L]]) != 1L || is.list(rest[[2L]])) {
    cannot_trace("in a traced row of a data frame, only one column can be replaced at a time")
  }
  column <- call_with_values(`[`, c(list(frame), empty_argument, rest[1L]), site)
  column <- call_with_values(`[<-`, list(column, rows, value = rest[[2L]]), site)
  call_with_values(`[[<-`, list(frame, rest[[1L]], value = column), site)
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
  if (inherits(x, "swage_pending")) refuse_pending(x)
  parts <- split_subscripts(x, given)
  if (is.environment(x)) {
    set_variable(x, parts$subscripts[[1L]], value)
    return(x)
  }
  if (length(parts$subscripts) == 1L && is_stand_in(parts$subscripts[[1L]])) {
    # A position that an earlier loop has counted can lengthen `x` only as a known one.
    at <- known_if_possible(parts$subscripts[[1L]])
    if (!is_stand_in(at) && isTRUE(any(at > length(x)))) parts$subscripts[[1L]] <- at
  }
  is_known <- !holds_traced(parts$subscripts)
  if (is_known && (is.list(x) || is_plain_list(value) || is.null(x) && identical(f, `[[<-`))) {
    return(write_items(f, x, parts, value))
  }
  if (!is_known) check_subscriptable(x, parts)
  if (!is_known && is_traced_mask(parts$subscripts[[1L]])) {
    write <- if (length(parts$subscripts) == 1L) write_by_mask else write_masked_rows
    return(do.call(write, c(list(x), parts$subscripts, list(value = value))))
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
  } else if (length(given) == 1L && length(parts$subscripts[[1L]]) == 1L) {
    note_write(c(shifted(parts$subscripts[[1L]]), size = length(x)))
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

# `$` and `@`

write_field <- function(f) {
  function(x, name, value) {
    if (inherits(x, "swage_pending")) refuse_pending(x)
    if (!is.environment(x) || !identical(f, `$<-`)) {
      return(call_natively(f, list(x, name, value), baseenv()))
    }
    set_variable(x, name, value)
    x
  }
}

subscript_substitutes <- function() {
  pending <- c("selection", "choice")
  reader <- \(f) taking(pending, \(x, ...) read_elements(f, x, arguments_given(...)))
  writer <- function(f) {
    write <- \(x, ..., value) write_elements(f, x, arguments_given(...), value)
    c(taking(pending, write), writes = TRUE)
  }
  field_writer <- \(f) c(taking("choice", write_field(f)), writes = TRUE, field = TRUE)
  list(
    "[" = reader(`[`), "[[" = reader(`[[`), .subset = reader(`[`), .subset2 = reader(`[[`),
    "[<-" = writer(`[<-`), "[[<-" = writer(`[[<-`), "$" = list(field = TRUE),
    "@" = list(substitute = read_slot, field = TRUE),
    "$<-" = field_writer(`$<-`), "@<-" = field_writer(`@<-`)
  )
}
