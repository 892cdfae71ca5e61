# A variable that a rolled loop lengthens (plain-growth.R). It is a pending *buffer*: the traced
# `count` of its elements, rows, columns or items, and the `values`, which have room for all that
# will come. A vector has NA there, which is what R reads past its end and leaves in a gap. A list
# has a matrix for each slot of its items, with a row for each item.
#
#   c(v, x)   ==>   values[count + 1] <- x; count <- count + 1
#
# Such a result is *lengthened*, and can only be assigned to the buffer's own variable. Functions
# with no method here get a vector as a selection (plain-selections.R), and refuse the rest.
#
# The *plan* is what stays the same in all steps: the variable's `env` and `name`, the `axis` that
# grows, the `original` value with its `first_count`, and for a list the template of an `item`.

plan_of <- function(buffer) {
  attr(buffer, "plan")
}

# A buffer for `x` with room for `capacity`, or for `x` itself. NULL if `x` cannot have one.
new_buffer <- function(x, variable, capacity = 0L) {
  x <- usable(x)
  count <- extent_of(x)[variable$axis]
  allowed <- if (is.matrix(x)) c("dim", "dimnames") else if (!is.list(x)) "names"
  if (!isTRUE(count > 0L) || !all(names(attributes(x)) %in% allowed) || !length(x)) {
    return(NULL)
  }
  plan <- list2env(c(variable, list(original = x, first_count = count, is_selected = FALSE)))
  room <- max(1L, capacity - count)
  values <- if (is.list(x)) item_tables(plan, room) else with_room(x, variable$axis, room)
  if (length(values)) {
    count <- stand_in(numbers_of(count), "integer")
    structure(new_pending("buffer", count = count, values = values), plan = plan)
  }
}

# Its room is too small, so its values are made to depend on the `unknown` number. Then no count
# that is known can depend on them.
measuring_buffer <- function(x, variable, unknown) {
  buffer <- new_buffer(x, variable)
  if (!is.null(buffer)) {
    hidden <- \(values) as_stand_in(nv_add(numbers_of(values), unknown), values)
    buffer$values <- if (is.list(buffer$values)) lapply(buffer$values, hidden) else
      hidden(buffer$values)
    list2env(list(unknown = unknown, counts = list()), plan_of(buffer))
  }
  buffer
}

# The labels along the axis that grows.
labels_along <- function(x, axis) {
  if (is.matrix(x)) dimnames(x)[[axis]] else names(x)
}

# What is added will probably have the label of what was added last.
with_room <- function(x, axis, room) {
  sizes <- extent_of(x)
  bind <- if (is.matrix(x)) list(nv_rbind, nv_cbind)[[axis]] else nv_concatenate
  values <- bind(numbers_in(x, sizes), nv_fill(NaN, replace(sizes, axis, room), "f64"))
  labels <- labels_along(x, axis)
  labels <- c(labels, rep(labels[length(labels)], room))
  stand_in(values, typeof(x), if (is.matrix(x)) {
    list(dim = shape(values), dimnames = if (length(labels)) {
      replace(dimnames(x), axis, list(labels))
    } else {
      dimnames(x)
    })
  } else {
    list(names = labels)
  })
}

# The value of the variable after the loop.
contents_of <- function(buffer, count) {
  if (!inherits(buffer, "swage_buffer")) cannot_trace("the loop replaces a value that it lengthens")
  plan <- plan_of(buffer)
  if (is.list(plan$original)) {
    return(listed_items(buffer, count))
  }
  values <- buffer$values
  if (extent_of(values)[[plan$axis]] > count) {
    values <- read_elements(`[`, values, c(along(plan, seq_len(count)), drop = FALSE))
  }
  known_if_possible(values)
}

# The subscripts for the positions `at` of the axis that grows.
along <- function(plan, at) {
  if (is.matrix(plan$original)) replace(rep(empty_argument, 2L), plan$axis, list(at)) else list(at)
}

# The numbers `at` as traced ones, which no rehearsal holds against the room while it is too small.
as_places <- function(plan, at) {
  stand_in(nv_add(numbers_of(at), plan$unknown %||% 0))
}

# For usable().
as_selection <- function(buffer) {
  plan <- plan_of(buffer)
  if (is.list(plan$original) || is.matrix(plan$original)) refuse_growth()
  plan$is_selected <- TRUE
  count <- numbers_of(as_places(plan, buffer$count))
  is_filled <- nv_le(nv_iota(1L, length(buffer$values), "f64", start = 1L), count)
  new_selection(unname(buffer$values), stand_in(is_filled, "logical"))
}

refuse_growth <- function() {
  cannot_trace("a value that the loop lengthens cannot be used in this way")
}

# Counts

# The buffer with other `values`, after a write whose `last` position may be past its end.
lengthened <- function(buffer, values, last = NULL) {
  buffer$values <- values
  if (!is.null(last)) buffer$count <- count_after(buffer, last)
  `oldClass<-`(buffer, c("swage_lengthened", "swage_pending"))
}

# What `value` is once it is assigned to a variable.
as_assigned <- function(value, env, name) {
  if (!inherits(value, "swage_lengthened")) {
    return(value)
  }
  if (!identical(plan_of(value)$env, env) || plan_of(value)$name != name) refuse_growth()
  `oldClass<-`(value, c("swage_buffer", "swage_pending"))
}

count_plus <- function(buffer, offset) {
  call_with_values(`+`, list(buffer$count, offset), the$plain$site)
}

# A gap in a list makes its count NaN, which no measurement accepts.
count_after <- function(buffer, last) {
  plan <- plan_of(buffer)
  old <- shifted(buffer$count)
  new <- if (holds_traced(last)) shifted(last) else list(base = NULL, offset = max(last))
  beyond <- if (.Call(C_is_same_object, old$base, new$base)) new$offset - old$offset
  if (isTRUE(beyond <= 0)) {
    return(buffer$count)
  }
  if (isTRUE(beyond == 1) || is_count(beyond) && !is.list(plan$original)) {
    return(shared_count(plan, NULL, new, count_plus(buffer, as.integer(beyond))))
  }
  count <- numbers_of(buffer$count)
  last <- nv_floor(nv_max(numbers_of(last)))
  if (is.list(plan$original)) last <- nv_ifelse(nv_gt(last, nv_add(count, 1)), NaN, last)
  shared_count(plan, buffer$count, new, stand_in(nv_pmax(count, last), "integer"))
}

# A count that a traced test has chosen could not be measured. So while measuring, the same write
# gives the same object on both sides of a branch, and writing there again changes nothing.
shared_count <- function(plan, old, position, count) {
  if (is.null(plan$unknown)) {
    return(count)
  }
  for (seen in plan$counts) {
    is_from <- is_same_value(seen$old, old) || is_same_value(seen$count, old)
    if (is_from && are_same_values(seen$position, position)) {
      return(seen$count)
    }
  }
  plan$counts <- c(plan$counts, list(list(old = old, position = position, count = count)))
  count
}

# For the same reason, it is left out of a branch whose other side has returned. This gives the
# `template` for such a branch, in which the buffer is `x`.
with_measured_count <- function(template, x) {
  if (inherits(x, "swage_buffer") && !is.null(plan_of(x)$unknown)) template$count <- x$count
  template
}

# Methods. Each takes the buffer and the list of the other arguments, and may decline with NULL.

buffer_method <- function(f, entry) {
  name <- entry$name %||% if (identical(f, append)) "append" else if (identical(f, utils::tail)) {
    "tail"
  }
  switch(if (is.null(name) || isTRUE(entry$is_registered)) "" else name,
    "[" = , "[[" = \(buffer, given) read_buffer(f, buffer, given),
    "[<-" = , "[[<-" = \(buffer, given) write_buffer(f, buffer, given),
    c = , rbind = , cbind = \(buffer, given) add_to_buffer(name, buffer, given),
    append = \(buffer, given) if (length(given) == 1L) add_to_buffer("c", buffer, unname(given)),
    tail = buffer_tail, is.null = \(buffer, given) list(FALSE),
    length = , dim = , nrow = , ncol = \(buffer, given) list(buffer_size(name, buffer))
  )
}

# A list of the `value` of the call, if it is one on a buffer. Otherwise it has the `args` to go on
# with, since they may have been evaluated.
call_on_buffer <- function(f, args, site, entry) {
  method <- buffer_method(f, entry)
  if (is.null(method) || !length(args)) {
    return(list(args = args))
  }
  entry$takes <- c(entry$takes, "swage_buffer")
  values <- argument_values(args, site$scope, entry)
  the$plain$site <- site
  is_buffer <- vapply(seq_along(values), \(i) inherits(values[[i]], "swage_buffer"), NA)
  has_tag <- !isTRUE(entry$labels) && any(nzchar(names(values)[1L]))
  result <- if (identical(which(is_buffer), 1L) && !has_tag) method(values[[1L]], values[-1L])
  if (is.null(result)) list(args = as_code(values)) else list(value = result[[1L]])
}

buffer_size <- function(name, buffer) {
  plan <- plan_of(buffer)
  x <- plan$original
  apply_to <- \(f, ...) call_with_values(f, list(...), the$plain$site)
  if (!is.matrix(x)) {
    has_room <- length(x) > plan$first_count
    return(if (name == "length" && has_room) apply_to(max, buffer$count, length(x)) else
             if (name == "length") buffer$count)
  }
  sizes <- replace(as.list(dim(x)), plan$axis, list(buffer$count))
  switch(name,
    nrow = sizes[[1L]], ncol = sizes[[2L]], dim = apply_to(c, sizes[[1L]], sizes[[2L]]),
    length = apply_to(`*`, sizes[[1L]], sizes[[2L]])
  )
}

# The subscript of the axis that grows, if it lists positions. The result of any other kind would
# depend on the length.
position_among <- function(given, plan) {
  count <- sum(!nzchar(names_or_blank(given)))
  if (count != max(1L, length(dim(plan$original))) || any(nzchar(names(given)[seq_len(count)])) ||
        is_empty(given[plan$axis])) {
    return(NULL)
  }
  at <- given[[plan$axis]]
  if (is.numeric(at) && !is.object(at) && is.null(dim(at)) && length(at)) {
    if (if (is_stand_in(at)) is.null(the$plain$facts[[at]]$negated) else isTRUE(all(at >= 1))) at
  }
}

ensure_filled <- function(buffer, at) {
  ensure_that(nv_le(nv_floor(numbers_of(at)), numbers_of(buffer$count)), "subscript out of bounds")
}

read_buffer <- function(f, buffer, given) {
  plan <- plan_of(buffer)
  at <- position_among(given, plan)
  if (is.null(at)) {
    return(NULL)
  }
  if (is.list(plan$original)) {
    return(if (identical(f, `[[`) && length(at) == 1L) list(read_item(buffer, at)))
  }
  if (!identical(f, `[`) || is.matrix(plan$original)) ensure_filled(buffer, at)
  if (holds_traced(at) || any(at > plan$first_count)) given[[plan$axis]] <- as_places(plan, at)
  list(read_elements(f, buffer$values, given))
}

buffer_tail <- function(buffer, given) {
  plan <- plan_of(buffer)
  n <- if (length(given) == 1L && names_or_blank(given) %in% c("", "n")) given[[1L]]
  if (!holds_traced(n) && is_count(n) && n %in% seq_len(plan$first_count)) {
    read_buffer(`[`, buffer, list(count_plus(buffer, as.integer(seq_len(n) - n))))
  }
}

write_buffer <- function(f, buffer, given) {
  plan <- plan_of(buffer)
  value <- given[["value"]]
  given <- given[names(given) != "value"]
  at <- position_among(given, plan)
  if (is.null(at) || inherits(value, "swage_pending")) refuse_growth()
  if (is.list(plan$original)) {
    items <- if (identical(f, `[<-`)) as_list_items(list(unname(value))) else list(value)
    if (length(at) != 1L || length(items) != 1L) refuse_growth()
    return(list(write_item(buffer, at, items[[1L]])))
  }
  if (!is_numbers(value)) refuse_growth()
  given[[plan$axis]] <- as_places(plan, at)
  values <- write_elements(f, buffer$values, given, value)
  if (!is.matrix(values)) {
    return(list(lengthened(buffer, with_added_labels(values, ""), at)))
  }
  ensure_filled(buffer, at)
  list(lengthened(buffer, values))
}

# The `values` of a vector, to which elements with these `labels` have been added. Several labels
# are probably there to be read.
with_added_labels <- function(values, labels) {
  expected <- names(values)[length(values)] %||% ""
  if (length(unique(labels)) > 1L) refuse_growth()
  if (all(labels == expected)) values else with_uncertain(values, "names")
}

# R itself says what is added, by joining it to a piece of the buffer's room.
add_to_buffer <- function(name, buffer, given) {
  plan <- plan_of(buffer)
  joins <- if (is.matrix(plan$original)) c("rbind", "cbind")[[plan$axis]] else "c"
  if (name != joins || any(c("recursive", "use.names") %in% names(given))) refuse_growth()
  if (is.list(plan$original)) {
    return(list(add_items(buffer, as_list_items(given))))
  }
  values <- buffer$values
  take <- \(x, at) read_elements(`[`, x, c(along(plan, at), drop = FALSE))
  piece <- take(positions_of(values), extent_of(values)[[plan$axis]]) > 0L
  joined <- call_with_values(get(name, baseenv()), c(list(piece), given), the$plain$site)
  if (!is_numbers(joined) || is.object(joined)) refuse_growth()
  count <- extent_of(joined)[[plan$axis]] - 1L
  if (!is.matrix(values)) {
    values <- with_added_labels(values, names(joined)[-1L])
  } else if (!are_alike(attributes(joined), attributes(take(piece, rep(1L, count + 1L))))) {
    refuse_growth()
  }
  if (count) {
    at <- as_places(plan, count_plus(buffer, seq_len(count)))
    values <- write_elements(`[<-`, values, along(plan, at), take(joined, -1L))
  }
  list(lengthened(buffer, values, if (count) count_plus(buffer, count)))
}

# Lists

# The template with a slot for all the numbers in `x`; NULL if steps could not share one.
item_template <- function(x) {
  if (inherits(x, "swage_pending") || is_array(x) || isS4(x) || has_own_variables(x)) {
    NULL
  } else if (typeof(x) == "list") {
    items <- map_items(x, item_template)
    if (!any(vapply(unclass(items), is.null, NA))) items
  } else {
    if (is_numbers(x)) slot_for(x) else x
  }
}

fits_template <- function(x, template) {
  !is.null(x) && identical(unify(template, x, "an item"), template)
}

# The items up to the last that has another form are `skipped`: they stay as they are.
item_tables <- function(plan, room) {
  items <- plan$original[seq_len(plan$first_count)]
  plan$item <- item_template(items[[plan$first_count]])
  if (!length(slots_of(plan$item))) {
    return(NULL)
  }
  plan$skipped <- Position(\(x) !fits_template(x, plan$item), items, right = TRUE, nomatch = 0L)
  rows <- lapply(items[seq_along(items) > plan$skipped], slot_values, template = plan$item)
  lapply(seq_along(rows[[1L]]), function(i) {
    filled <- lapply(rows, \(row) nv_reshape(row[[i]], c(1L, prod(shape(row[[i]])))))
    table <- invoke(nv_rbind, filled)
    with_room(stand_in(table, "double", list(dim = shape(table))), 1L, room)
  })
}

# The row of the tables for position `at` of the list.
item_row <- function(plan, at) {
  c(list(as_places(plan, nv_sub(numbers_of(at), plan$skipped))), empty_argument)
}

read_item <- function(buffer, at) {
  plan <- plan_of(buffer)
  if (!holds_traced(at) && at <= plan$skipped) {
    return(plan$original[[at]])
  }
  ensure_filled(buffer, at)
  filled(plan$item, Map(buffer$values, slots_of(plan$item), f = function(table, slot) {
    numbers_in(read_elements(`[`, table, item_row(plan, at)), slot$sizes)
  }))
}

write_item <- function(buffer, at, item) {
  plan <- plan_of(buffer)
  if (!fits_template(item, plan$item)) cannot_trace("the items of the list differ in form")
  tables <- Map(buffer$values, slot_values(plan$item, item), f = function(table, values) {
    write_elements(`[<-`, table, item_row(plan, at), stand_in(nv_flatten(values)))
  })
  lengthened(buffer, tables, at)
}

# The items that c() would add to a list, which must have no names.
as_list_items <- function(given) {
  items <- call_with_values(c, c(list(list()), given), the$plain$site)
  if (!is_plain_list(items) || !is.null(names(items))) refuse_growth()
  items
}

add_items <- function(buffer, items) {
  if (length(plan_of(buffer)$original) > plan_of(buffer)$first_count) refuse_growth()
  buffer <- lengthened(buffer, buffer$values)
  for (item in items) buffer <- write_item(buffer, count_plus(buffer, 1L), item)
  buffer
}

listed_items <- function(buffer, count) {
  plan <- plan_of(buffer)
  rows <- count - plan$skipped
  stacked <- Map(buffer$values, slots_of(plan$item), f = function(table, slot) {
    used <- read_elements(`[`, table, c(list(seq_len(rows)), empty_argument))
    numbers_in(used, c(rows, slot$sizes))
  })
  items <- new_stack(plan$item, stacked, rows)
  if (!plan$skipped && length(plan$original) <= count) {
    return(items)
  }
  replace(plan$original, plan$skipped + seq_len(rows), usable(items))
}
