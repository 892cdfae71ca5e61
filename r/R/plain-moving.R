# Functions that only move elements. Base R does the index arithmetic: the function runs on the
# positions of the elements, with the same attributes, and the result says which go where.
#
#   cbind(1, x)   with x traced   ==>   cbind(1L, 2:4)   ==>   gather from (1, x) at 1 1 1 2 3 4
#
# So shapes, names, recycling and errors are R's own.

# `arrange` is called with the positions of each item of the list `sources`, which may hold lists.
move_elements <- function(arrange, sources) {
  pool <- list()
  total <- 0L
  number <- function(x) {
    is_stack <- inherits(x, "swage_stack")
    if (!is_stack && typeof(x) == "list") {
      if (inherits(x, "swage_pending")) refuse_pending(x)
      return(map_items(x, number))
    }
    if (!is_stack && !is_numbers(x)) {
      return(x)
    }
    pool[[length(pool) + 1L]] <<- if (is_stack) stacked_elements(x) else x
    first <- total
    total <<- total + length(pool[[length(pool)]])
    if (is_stack) stack_positions(x, first) else positions_of(x, first)
  }
  positions <- do.call(arrange, lapply(sources, number), quote = TRUE)
  gathered(positions, pool)
}

# A factor's class would give its positions another meaning.
positions_of <- function(x, first = 0L) {
  positions <- if (length(x)) (first + 1L):(first + length(x)) else integer()
  kept <- if (is_array(x)) list(dim = if (naxes(x) > 1L) shape(x)) else attributes(x)
  if (is.null(kept)) {
    return(positions)
  }
  if (is.factor(x)) kept$class <- NULL
  `attributes<-`(positions, kept)
}

# The values for `positions`, where 0 stands for 0.
gathered <- function(positions, pool) {
  starts <- cumsum(c(1, lengths(pool)))[seq_along(pool)]
  gather <- function(at, type = NULL) {
    if (typeof(at) == "list") {
      return(map_items(at, gather))
    }
    if (!is_numbers(at)) {
      return(at)
    }
    places <- as.integer(unclass(at))
    ends <- suppressWarnings(range(places[places > 0L], na.rm = TRUE))
    used <- if (all(is.finite(ends))) do.call(`:`, as.list(findInterval(ends, starts)))
    if (length(used) && used[[1L]] > 1L) {
      places <- places - (places > 0L) * as.integer(starts[[used[[1L]]]] - 1)
    }
    select_elements(pool[used], places, at, type %||% highest_type(pool[used]))
  }
  if (is.character(positions)) cannot_trace("a traced number cannot become text")
  if (typeof(positions) == "list") gather(positions) else gather(positions, highest_type(pool))
}

select_elements <- function(sources, places, like, type) {
  kept <- attributes(like)
  if (length(sources) == 1L && is.factor(sources[[1L]]) && !is.null(kept$levels)) {
    kept$class <- oldClass(sources[[1L]])
  }
  known <- if (holds_traced(sources)) {
    known_part_at(sources, places)
  } else {
    c(0, unlist(lapply(sources, \(x) as.double(unclass(x)))))[places + 1L]
  }
  if (!holds_traced(sources) || length(known) && !anyNA(known)) {
    return(`attributes<-`(as.vector(known, type), kept))
  }
  x <- stand_in(rearrange(lapply(sources, numbers_of), places, shape_of_numbers(like)), type, kept)
  if (is.null(known)) x else note_known_part(x, known)
}

# A substitute for `f`, whose arguments named in `data` hold elements. Its others must be known.
mover <- function(f, data) {
  signature <- if (is.primitive(f)) args(f) else f
  function(...) {
    values <- arguments_given(...)
    is_data <- seq_along(values) %in% unlist(argument_places(signature, values)[data])
    values[!is_data] <- lapply(values[!is_data], known_data, "a size or an option")
    arrange <- \(...) call_natively(f, replace(values, is_data, list(...)), baseenv())
    move_elements(arrange, unname(values[is_data]))
  }
}

recycled <- function(x, count) {
  if (length(x) == count) x else move_elements(\(x) rep_len(unclass(x), count), list(x))
}

# The arguments of a substitute, which may be empty. The evaluator has put their values in the call.
arguments_given <- function(...) {
  as.vector(substitute(list(...)), "list")[-1L]
}

# Of one number, diag() makes an identity matrix of that size.
diagonal <- function(x = 1, ...) {
  if (length(x) == 1L && is.null(dim(x)) && !...length()) {
    return(diag(known_data(x, "the size of an identity matrix")))
  }
  options <- lapply(list(...), known_data, "a size")
  move_elements(\(x) do.call(diag, c(list(x), options)), list(x))
}

as_items <- function(x, ...) {
  if (!is_numbers(x)) {
    return(as.list.default(x, ...))
  }
  check_certain(x, "names")
  move_elements(as.list.default, list(x))
}

as_vector <- function(x, mode = "any") {
  if (mode == "list") {
    as_items(x)
  } else if (mode != "any") {
    as_type(x, if (mode == "numeric") "double" else mode)
  } else if (is_stand_in(x)) {
    `attributes<-`(x, NULL)
  } else {
    as.vector(x)
  }
}

# Code labels things with the code of an argument, which here may be a traced value. Text for the
# value itself would be the same for all numbers.
label_for <- function(expr, ...) {
  words <- all.names(user_site(the$plain$site)$code)
  if (any(c("deparse", "deparse1") %in% words) && !"substitute" %in% words) refuse_reading()
  uncertain_markers[["names"]]
}

# The methods for numbers look at the stack of calls, and otherwise do the same.
column_substitutes <- function() {
  as_column <- syntax(\(args, site) enter_closure(as.data.frame.vector, args, site))
  sapply(paste0("as.data.frame.", c("numeric", "integer", "logical")), \(name) as_column,
         simplify = FALSE)
}

moving_substitutes <- function() {
  binding <- \(f) c(entry_of(mover(f, "...")), labels = TRUE)
  list(
    c = mover(function(..., recursive = FALSE, use.names = TRUE) {
      c(..., recursive = recursive, use.names = use.names)
    }, "..."),
    rep = mover(function(x, ...) rep(x, ...), "x"), rep.int = mover(rep.int, "x"),
    rep_len = mover(rep_len, "x"), matrix = mover(matrix, "data"), array = mover(array, "data"),
    cbind = binding(cbind), rbind = binding(rbind), diag = diagonal,
    unlist = taking("stack", mover(unlist, "x")), t.default = mover(t.default, "x"),
    aperm.default = mover(aperm.default, "a"), "length<-" = mover(`length<-`, "x"),
    simplify2array = taking("stack", mover(simplify2array, "x")),
    split.default = mover(split.default, "x"), "stats::embed" = mover(stats::embed, "x"),
    as.list.default = as_items, as.vector = as_vector, deparse = label_for
  )
}
