# Functions of each element, with R's recycling, types and attributes.

# Applies `compute`, which takes f64 values of one shape or scalars, to the list of `operands`.
# `like_r` is the function of base R on as many operands, which is asked for the type and the
# attributes of the result.
elementwise <- function(compute, operands, like_r) {
  selected <- vapply(operands, inherits, NA, "swage_selection")
  if (any(selected)) {
    return(map_selections(operands, \(operands) elementwise(compute, operands, like_r)))
  }
  model <- elementwise_model(operands, like_r)
  count <- if (all(lengths(operands))) max(lengths(operands)) else 0L
  if (!count) {
    return(`attributes<-`(model$value[0L], model$attributes))
  }
  sizes <- model$attributes$dim %||% if (count == 1L) integer() else count
  values <- lapply(operands, function(x) {
    if (length(x) == 1L && count > 1L) {
      return(numbers_in(x, integer()))
    }
    numbers_in(recycled(x, count), sizes)
  })
  stand_in(do.call(compute, values), typeof(model$value), model$attributes)
}

# A `value` with the type of R's result, and its `attributes`.
elementwise_model <- function(operands, like_r) {
  kept <- lapply(operands, \(x) if (is_array(x)) attributes(positions_of(x)) else attributes(x))
  ones <- lapply(operands, \(x) if (is_numbers(x)) as.vector(TRUE, typeof(x)) else x)
  if (any(lengths(kept))) {
    ones <- Map(\(one, x, kept) if (is_numbers(x)) `attributes<-`(rep(one, length(x)), kept) else x,
                ones, operands, kept)
  }
  value <- suppressWarnings(do.call(like_r, ones))
  list(value = value, attributes = attributes(value))
}

# A substitute that takes selections, for a function whose arguments are all operands.
of_elements <- function(like_r, compute) {
  taking("selection", \(...) elementwise(compute, list(...), like_r))
}

operator <- function(name) {
  f <- get(name, baseenv())
  on_doubles <- \(a, b = NULL) operate_on_numbers(name, a, b)
  taking("selection", function(...) {
    operands <- list(...)
    names(operands) <- NULL
    result <- of_scalars(on_doubles, operands, f)
    if (is.null(result)) {
      is_whole <- !any(vapply(operands, \(x) is.double(unmasked(x)), NA))
      compute <- if (is_whole) \(...) operate_on_integers(name, ...) else on_doubles
      result <- elementwise(compute, operands, f)
    }
    if (name == "+" || name == "-") note_origin(result, name, operands)
    result
  })
}

# Most of a loop's step is arithmetic on one or two single numbers, of which one is a double. This
# gives elementwise() for those in a fifth of the time, and otherwise NULL.
of_scalars <- function(compute, operands, like_r) {
  has_double <- FALSE
  ones <- operands
  for (i in seq_along(operands)) {
    x <- operands[[i]]
    if (length(x) != 1L || !is.vector(x, "numeric")) {
      return(NULL)
    }
    has_double <- has_double || is.double(x)
    ones[[i]] <- `names<-`(1, names(x))
    operands[[i]] <- numbers_of(x)
  }
  if (has_double) as_stand_in(do.call(compute, operands), do.call(like_r, ones))
}

# R's integers have no -0 and no infinity.
operate_on_integers <- function(name, a, b = NULL) {
  result <- operate_on_numbers(name, a, b)
  if (name == "%/%") result <- nv_ifelse(nv_eq(b, 0), NaN, result)
  if (name %in% c("*", "%%") || name == "-" && is.null(b)) nv_add(result, 0) else result
}

cumulative <- function(name) {
  function(x) {
    model <- get(name, baseenv())(stats::setNames(vector(typeof(x), length(x)), names(x)))
    as_stand_in(operate_on_numbers(name, numbers_in(x, length(x))), model)
  }
}

logarithm <- function(x, base = NULL) {
  if (is.null(base)) {
    return(elementwise(nv_log, list(x), log))
  }
  elementwise(\(x, base) log_base(x, base), list(x, base), log)
}

rounded <- function(x, digits = 0, ...) {
  digits <- known_data(digits, "the number of digits")
  elementwise(\(x) round_digits("round", x, digits), list(x), round)
}

significant <- function(x, digits = 6) {
  compute <- function(x, digits) {
    scale <- 10^(nv_pmax(nv_round(digits), 1) - 1 - nv_floor(nv_log10(nv_abs(x))))
    nv_ifelse(nv_is_finite(x * scale), nv_round(x * scale) / scale, x)
  }
  elementwise(compute, list(x, digits), signif)
}

# pmax() and pmin() take their attributes from the first operand.
parallel_extreme <- function(f, compute) {
  taking("selection", function(..., na.rm = FALSE) {
    na.rm <- known_data(na.rm, "`na.rm`")
    either <- function(a, b) {
      both <- compute(a, b)
      if (na.rm) nv_ifelse(nv_is_nan(a), b, nv_ifelse(nv_is_nan(b), a, both)) else both
    }
    elementwise(\(...) Reduce(either, list(...)), list(...), f)
  })
}

# Types

as_type <- function(x, type, attributes = NULL) {
  if (inherits(x, "swage_selection")) {
    return(map_selections(list(x), \(operands) as_type(operands[[1L]], type)))
  }
  if (!type %in% number_types) cannot_trace("a traced number cannot become ", type)
  if (is.list(x)) {
    if (any(lengths(x) != 1L)) stop("'list' object cannot be coerced to type '", type, "'")
    x <- move_elements(unlist, list(x))
  }
  values <- numbers_of(x)
  if (type == "logical" && !is.logical(x)) {
    values <- operate_on_numbers("!=", values, numbers_of(0))
  } else if (type == "integer" && is.double(x)) {
    values <- nv_ifelse(nv_is_finite(values), nv_add(nv_trunc(values), 0), NaN)
  }
  stand_in(values, type, attributes)
}

with_mode <- function(x, value) {
  as_type(x, if (value == "numeric") "double" else value, attributes(x))
}

# Choosing

# R evaluates a side only if some element takes it.
ifelse_syntax <- function(args, site) {
  args <- matched_code(ifelse, args, site$scope)
  side <- \(name) value_of(args[[name]], site$scope)
  test <- side("test")
  if (is_array(test)) test <- stand_in(numbers_of(test), typeof(test), list(dim = dim(test)))
  if (is_stand_in(test) && length(test) == 1L) {
    first <- \(x) call_with_values(`[`, list(call_with_values(c, list(x), site), 1L), site)
    value <- numbers_of(test)
    the$plain$site <- site
    chosen <- branch(nv_is_nan(value), NA, branch(nv_ne(value, 0), first(side("yes")),
                                                  first(side("no"))))
    return(`attributes<-`(usable(chosen), attributes(test)))
  }
  is_traced <- holds_traced(test)
  yes <- if (is_traced || any(as.logical(test), na.rm = TRUE)) side("yes") else NA
  no <- if (is_traced || !all(as.logical(test), na.rm = TRUE)) side("no") else NA
  the$plain$site <- site
  if (!holds_traced(list(test, yes, no))) ifelse(test, yes, no) else select_between(test, yes, no)
}

select_between <- function(test, yes, no) {
  if (any(vapply(list(test, yes, no), inherits, NA, "swage_selection"))) {
    if (!inherits(test, "swage_selection")) refuse_pending(new_selection(NULL, NULL))
    return(map_selections(list(test, yes, no), \(operands) do.call(select_between, operands)))
  }
  sides <- lapply(list(yes, no), function(x) {
    if (!is_numbers(x)) cannot_trace("with a traced value, ifelse() can only choose numbers")
    if (length(x) == 1L) {
      return(numbers_in(x, integer()))
    }
    numbers_in(recycled(x, length(test)), shape_of_numbers(test))
  })
  values <- numbers_of(test)
  chosen <- nv_ifelse(nv_ne(values, 0), sides[[1L]], sides[[2L]])
  if (holds_traced(test) || anyNA(test)) chosen <- nv_ifelse(nv_is_nan(values), NaN, chosen)
  stand_in(chosen, highest_type(list(yes, no)), attributes(test))
}

elementwise_substitutes <- function() {
  running <- c("cumsum", "cumprod", "cummax", "cummin")
  members <- names(s3_groups)[s3_groups %in% c("Ops", "Math")]
  operators <- c(
    setdiff(members, c(running, "log", "round", "signif")),
    "is.na", "is.nan", "is.finite", "is.infinite"
  )
  conversion <- \(type) taking("selection", \(x, ...) as_type(x, type))
  c(sapply(operators, operator, simplify = FALSE), sapply(running, cumulative), list(
    log = taking("selection", logarithm), round = taking("selection", rounded),
    signif = taking("selection", significant),
    pmax = parallel_extreme(pmax, nv_pmax), pmin = parallel_extreme(pmin, nv_pmin),
    pmax.int = parallel_extreme(pmax.int, nv_pmax), pmin.int = parallel_extreme(pmin.int, nv_pmin),
    ifelse = syntax(ifelse_syntax), as.double = conversion("double"),
    as.integer = conversion("integer"), as.logical = conversion("logical"),
    as.character = \(x, ...) as.character(known_data(x, "text")),
    as.character.factor = \(x, ...) read_elements(`[`, levels(x), list(x)),
    "storage.mode<-" = with_mode, "mode<-" = with_mode
  ))
}
