# The apply family. Each is a loop (plain-loops.R) that collects its values. To simplify those, R's
# own function then runs on their positions, with a callback that only hands them out in turn.

# A list of f(k) for k up to `count`, which may be a stack.
map_steps <- function(f, count, site) {
  steps <- run_steps(\(k) until_jump(usable(f(k))), count, site, collect = TRUE)
  proceed(steps$outcome)
  the$plain$site <- site
  steps$values
}

callback_for <- function(f, site) {
  if (!is.function(f)) f <- function_for(f, site$scope)
  force_promises(f, site$scope$env)
  f
}

# What `arrange` makes of `items`, which it gets from a function that gives the next at each call.
simplified <- function(items, arrange) {
  from <- function(items) {
    count <- 0L
    arrange(\(...) items[[count <<- count + 1L]])
  }
  if (holds_traced(items)) move_elements(from, list(items)) else from(items)
}

# What lapply() goes through.
sequence_for <- function(x) {
  if (inherits(x, "swage_stack") || is.vector(x) && !is.object(x) || is_array(x)) {
    x
  } else if (is_numbers(x) && (!is.object(x) || inherits(x, "ts"))) {
    `attributes<-`(x, list(names = names(x)))
  } else {
    plain_caller()(as.list, x)
  }
}

# Known data with the length and the names of a sequence, and its text, which may name results.
outline_of <- function(x) {
  if (is.character(x)) {
    return(x)
  }
  stats::setNames(logical(item_count(x)), if (inherits(x, "swage_stack")) x$labels else names(x))
}

is_unlabelled <- function(x) {
  !is.character(x) && is.null(names(outline_of(x)))
}

# A function from k to the arguments of call k, where the `sequences` are recycled.
argument_reader <- function(sequences, count) {
  readers <- lapply(sequences, function(x) {
    size <- item_count(x)
    item <- item_reader(x)
    wrapped <- function(k) {
      if (!holds_traced(k)) (k - 1L) %% size + 1L else
        stand_in(nv_add(nv_remainder(nv_sub(numbers_of(k), 1), size), 1), "integer")
    }
    if (size == count) item else if (size == 1L) \(k) item(1L) else \(k) item(wrapped(k))
  })
  \(k) lapply(readers, \(reader) reader(k))
}

# The results of `f` on the items of the `sequences` in parallel, and on the `fixed` arguments.
map_sequences <- function(f, sequences, fixed, site) {
  f <- callback_for(f, site)
  sizes <- vapply(sequences, item_count, 0)
  count <- if (length(sizes) && all(sizes > 0)) max(sizes) else 0
  arguments <- argument_reader(sequences, count)
  # Where Map() or its like calls the user's function, the loop is the user's.
  is_users <- !is.primitive(f) && !.Call(C_in_base_r, environment(f))
  step <- function(k) {
    value <- call_with_code(f, as_code(c(arguments(k), fixed)), site)
    if (is_statement(site) && inherits(value, "swage_pending")) NA else value
  }
  map_steps(step, count, if (is_users) user_site(site) else site)
}

# nolint start: object_name_linter. These have the arguments of R's own functions.

plain_lapply <- function(X, FUN, ...) {
  site <- the$plain$site
  X <- sequence_for(X)
  with_item_names(map_sequences(FUN, list(X), list(...), site), names(outline_of(X)))
}

plain_sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  site <- the$plain$site
  X <- sequence_for(X)
  items <- map_sequences(FUN, list(X), list(...), site)
  flat <- if (!isFALSE(simplify) && is_unlabelled(X)) flat_stack(items)
  flat %||% simplified(items, function(next_item) {
    sapply(outline_of(X), next_item, simplify = simplify, USE.NAMES = USE.NAMES)
  })
}

plain_vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  site <- the$plain$site
  X <- sequence_for(X)
  items <- map_sequences(FUN, list(X), list(...), site)
  arrange <- \(like) \(next_item) vapply(outline_of(X), next_item, like, USE.NAMES = USE.NAMES)
  if (!holds_traced(items)) {
    return(simplified(items, arrange(FUN.VALUE)))
  }
  type <- if (inherits(items, "swage_stack")) items$slot$type else highest_type(items)
  if (!is_numbers(FUN.VALUE) || highest_type(list(FUN.VALUE, vector(type))) != typeof(FUN.VALUE)) {
    stop("values must be type '", typeof(FUN.VALUE), "', but the result is type '", type, "'")
  }
  is_flat <- is.vector(FUN.VALUE) && length(FUN.VALUE) == 1L && is_unlabelled(X)
  flat <- if (is_flat) unname(flat_stack(items))
  with_mode(flat %||% simplified(items, arrange(positions_of(FUN.VALUE))), typeof(FUN.VALUE))
}

plain_mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  site <- the$plain$site
  sequences <- lapply(list(...), sequence_for)
  items <- map_sequences(FUN, sequences, as.list(MoreArgs), site)
  arrange <- function(next_item, simplify = SIMPLIFY) {
    options <- list(SIMPLIFY = simplify, USE.NAMES = USE.NAMES)
    do.call(mapply, c(list(next_item), unname(lapply(sequences, outline_of)), options))
  }
  has_labels <- length(sequences) && !is_unlabelled(sequences[[1L]])
  if (isFALSE(SIMPLIFY)) {
    return(with_item_names(items, if (has_labels) names(arrange(\(...) NULL))))
  }
  (if (!has_labels) flat_stack(items)) %||% simplified(items, arrange)
}

plain_apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  site <- the$plain$site
  if (is.data.frame(X)) X <- plain_caller()(as.matrix, X)
  if (!is_numbers(X)) cannot_trace("with a traced value, apply() can only go through numbers")
  outline <- positions_of(X)
  slices <- apply(outline, MARGIN, identity, simplify = FALSE)
  first <- slices[[1L]]
  rows <- rearrange(list(numbers_of(X)), as.vector(do.call(rbind, lapply(slices, as.vector))),
                    c(length(slices), length(first)))
  f <- callback_for(FUN, site)
  slice <- function(k) {
    if (!holds_traced(list(X, k))) {
      return(`attributes<-`(X[as.vector(slices[[k]])], attributes(first)))
    }
    index <- if (holds_traced(k)) prim_convert(numbers_of(k), "i32") else k
    stand_in(nv_select(rows, 1L, index), typeof(X), attributes(first))
  }
  fixed <- list(...)
  items <- map_steps(\(k) call_with_code(f, as_code(c(list(slice(k)), fixed)), site),
                     length(slices), site)
  simplified(items, \(next_item) apply(outline, MARGIN, next_item, simplify = simplify))
}

# nolint end

plain_reduce <- function(f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE) {
  site <- the$plain$site
  f <- callback_for(f, site)
  x <- sequence_for(x)
  count <- item_count(x)
  item <- item_reader(x)
  backwards <- function(k) {
    if (holds_traced(k)) stand_in(nv_sub(count + 1, numbers_of(k)), "integer") else count + 1L - k
  }
  in_turn <- if (right) \(k) item(backwards(k)) else item
  skipped <- missing(init)
  if (skipped && !count) {
    return(if (accumulate) list())
  }
  first <- if (skipped) in_turn(1L) else init
  state <- new_environment(list(total = first), emptyenv())
  fold <- function(k) {
    if (skipped) k <- call_with_values(`+`, list(k, 1L), site)
    operands <- list(usable(state$total), in_turn(k))
    total <- usable(call_with_code(f, as_code(if (right) rev(operands) else operands), site))
    set_variable(state, "total", total)
    if (accumulate) total
  }
  totals <- map_steps(fold, count - skipped, site)
  if (!accumulate) {
    return(state$total)
  }
  arrange <- function(first, totals) {
    items <- c(list(first), totals)
    if (right) items <- rev(items)
    if (simplify && all(lengths(items) == 1L)) simplify2array(items) else items
  }
  move_elements(arrange, list(first, totals))
}

apply_substitutes <- function() {
  looping <- \(f) always(taking("stack", f))
  list(
    lapply = looping(plain_lapply), sapply = looping(plain_sapply), vapply = looping(plain_vapply),
    mapply = looping(plain_mapply), apply = always(plain_apply), Reduce = looping(plain_reduce)
  )
}
