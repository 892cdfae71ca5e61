# The names of plain R arguments in a trace.
#
# Without jit(), `p["a"]` works and `names(p * 2)` has an answer. So the bare traced value for `p`
# carries its *naming*: all its attributes but the class and a `dim` that its shape implies.
# Subscripts and elementwise functions hand that on as R does. Any other method marks its result
# with the attribute `unknown`, which lists "names" or "dim". To ask for those is then an error,
# where NULL could be wrong.

subscript_naming <- c("dim", "names", "dimnames")

naming_of <- function(x) {
  naming <- attributes(x) %||% list()
  naming[["class"]] <- NULL
  if (length(naming[["dim"]]) != 1L) naming[["dim"]] <- NULL
  naming
}

with_naming <- function(x, naming) {
  for (name in names(naming)) attr(x, name) <- naming[[name]]
  x
}

# `traced`, the tree that a transformation has made of `given`, with the namings of that.
with_namings_of <- function(traced, given) {
  if (typeof(traced) == "list" && !isS4(traced)) {
    items <- unclass(traced)
    for (i in seq_along(items)) {
      items[i] <- list(with_namings_of(items[[i]], .subset2(given, i)))
    }
    return(if (is.object(traced)) `oldClass<-`(items, oldClass(traced)) else items)
  }
  if (!is_array(traced)) {
    return(given)
  }
  is_plain <- !inherits(given, "AnvlArray") && is_bare(traced)
  if (!is_plain) {
    return(traced)
  }
  if (!is_array(given)) check_plain_class(given)
  with_naming(traced, naming_of(given))
}

# A traced value has a class of its own, so the methods of any other would be passed over.
check_plain_class <- function(x) {
  numbers <- c("table", "xtabs", "AsIs", "ts", "mts", "matrix", "array", "numeric", "integer")
  other <- setdiff(oldClass(x), numbers)
  if (length(other)) {
    raise_error(base_call = NULL, paste0(
      "an argument of class ", ticks(other[[1L]]), " would lose its methods in a trace. Pass ",
      "unclass() of it, or make it `static`"
    ))
  }
}

# Without jit(), a function of base R gives plain numbers for plain numbers. So in a trace its
# method gives a bare value where all operands are bare. `.unknown` is what R may add of its own.
like_operands <- function(result, ..., .unknown = NULL) {
  if (!inherits(result, "GraphBox")) {
    return(result)
  }
  operands <- without_nulls(...)
  result <- keep_bare(result, operands)
  if (!is_bare(result)) {
    return(result)
  }
  unknown <- c(.unknown, if (!is.null(names(operands))) "names", unlist(lapply(operands, at_stake)))
  if (is.null(unknown)) result else `attr<-`(result, "unknown", unique(unknown))
}

# A product with a vector lacks that axis, where R's is still a matrix.
like_product <- function(result, ...) {
  like_operands(result, ..., .unknown = if (naxes(result) < 2L) "dim")
}

# What is unknown of a result that may or may not take the naming of `x`.
at_stake <- function(x) {
  naming <- naming_of(x)
  has_names <- !is.null(naming$names) || !is.null(naming$dimnames)
  c(naming$unknown, if (has_names) "names", if (!is.null(naming[["dim"]])) "dim")
}

# R takes the naming from the first operand that has one and is as long as the result. C calls this.
name_elementwise <- function(result, ...) {
  size <- length(result)
  named <- list(...)
  named <- named[vapply(named, \(x) length(naming_of(x)) && length(x) == size, NA)]
  if (!length(named) || !is_bare(result)) {
    return(result)
  }
  first <- naming_of(named[[1L]])
  dims <- lapply(named, attr, "dim")
  same_dims <- all(vapply(dims, identical, NA, first[["dim"]] %||% attr(result, "dim")))
  # Most often there is nothing to reconcile.
  if (same_dims && all(vapply(named[-1L], \(x) identical(naming_of(x), first), NA))) {
    return(with_naming(result, first))
  }
  if (length(unique(Filter(length, lapply(named, attr, "tsp")))) > 1L) {
    raise_error("these time series cover different times: align them with ts.intersect() first",
                base_call = NULL)
  }
  stakes <- unique(unlist(lapply(named, at_stake)))
  agree <- same_dims && all(stakes %in% at_stake(named[[1L]]))
  for (x in rev(named)) {
    naming <- naming_of(x)
    result <- with_naming(result, naming[!names(naming) %in% c(subscript_naming, "unknown")])
  }
  with_naming(result, if (agree) first else list(unknown = stakes))
}

# Reading and setting

is_unknown <- function(x, what) {
  what %in% attr(x, "unknown")
}

refuse_unknown <- function(caller, what) {
  raise_error(base_call = NULL, paste0(
    caller, ": R may give this value ", if (what == "dim") "a `dim`" else "names", ", which a ",
    "trace follows only through subscripts and elementwise functions. Take ",
    if (what == "dim") "shape() or length()" else "the names of the argument itself"
  ))
}

# Base R asks for names in order to put them on its result, which is marked in its turn.
known_names <- function(x, which, by_base_r) {
  if (is_unknown(x, "names") && !by_base_r) refuse_unknown(which, "names")
  attr(x, which)
}

#' @export
names.GraphBox <- function(x) {
  known_names(x, "names", called_by_base_r())
}

#' @export
dimnames.GraphBox <- function(x) {
  for_user <- is_one_of(sys.function(sys.parent()), list(rownames, colnames))
  known_names(x, "dimnames", !for_user && called_by_base_r())
}

#' @export
dim.GraphBox <- function(x) {
  if (!is_bare(x) || naxes(x) > 1L) {
    return(shape_of("dim", x))
  }
  if (is_unknown(x, "dim")) refuse_unknown("dim", "dim")
  attr(x, "dim")
}

# R's default methods would take a series for one that starts at 1, with one value a year.
refuse_times <- function(x, ...) {
  refuse(.Generic, "a traced value has no times. Take them first, and pass them as arguments")
}

#' @exportS3Method stats::frequency
frequency.GraphBox <- refuse_times

#' @exportS3Method stats::deltat
deltat.GraphBox <- refuse_times

#' @exportS3Method stats::time
time.GraphBox <- refuse_times

#' @exportS3Method stats::cycle
cycle.GraphBox <- refuse_times

#' @exportS3Method stats::start
start.GraphBox <- refuse_times

#' @exportS3Method stats::end
end.GraphBox <- refuse_times

#' @exportS3Method stats::window
window.GraphBox <- refuse_times

#' @exportS3Method stats::lag
lag.GraphBox <- refuse_times

# `which` is "names" or "dimnames". Base R may be replacing just a part of what it could not read.
set_names <- function(x, which, value, by_base_r) {
  is_whole <- if (which == "names") naxes(x) < 2L else !by_base_r
  attr(x, which) <- value
  if (is_whole) attr(x, "unknown") <- if (is_unknown(x, "dim")) "dim"
  x
}

# Subscripts

# The shape that R numbers have as an operand.
shape_of_numbers <- function(x) {
  dim(x) %||% if (length(x) == 1L) integer() else length(x)
}

# An R array of the positions in `x`, to which R can apply subscripts.
positions_in <- function(x) {
  naming <- naming_of(x)
  naming <- naming[names(naming) %in% subscript_naming]
  sizes <- shape(x)
  with_naming(`dim<-`(seq_along(x), if (length(sizes) > 1L) sizes), if (is_bare(x)) naming)
}

position_of_names <- function(caller, x, names, axis) {
  if (is_unknown(x, "names")) refuse_unknown(caller, "names")
  known <- if (is.null(axis)) attr(x, "names") else attr(x, "dimnames")[[axis]]
  positions <- match(names, known, incomparables = c("", NA))
  if (anyNA(positions)) refuse(caller, "there is nothing named ", ticks(names[is.na(positions)]))
  positions
}

# list(x, subscripts) that mean to an array what these mean to R: one subscript alone goes through
# all the elements, a name stands for its position, and a grid is the vector of its elements.
as_array_subscripts <- function(caller, x, subscripts) {
  is_alone <- length(subscripts) == 1L
  if (!is_alone && length(subscripts) != naxes(x)) refuse(caller, "incorrect number of dimensions")
  is_matrix <- is_alone && naxes(x) > 1L && selects_by_matrix(x, subscripts[[1L]])
  for (axis in which(vapply(subscripts, is.character, NA))) {
    subscripts[[axis]] <- position_of_names(caller, x, subscripts[[axis]], if (!is_alone) axis)
  }
  for (axis in which(are_grids(x, subscripts))) {
    grid <- subscripts[[axis]]
    subscripts[[axis]] <- if (is_array(grid)) as_flat(grid) else array(c(unclass(grid)))
  }
  list(x = if (is_alone && !is_matrix) as_flat(x) else x, subscripts = subscripts)
}

# Which subscripts are indices on several axes. R ignores those axes, and an array keeps them.
are_grids <- function(x, subscripts) {
  grids <- vapply(subscripts, \(s) length(attr(s, "dim")) > 1L && !is.logical(s), NA)
  if (identical(unname(grids), TRUE)) !selects_by_matrix(x, subscripts[[1L]]) else grids
}

selects_by_matrix <- function(x, subscript) {
  sizes <- attr(subscript, "dim")
  if (is.logical(subscript)) {
    identical(sizes, shape(x))
  } else {
    length(sizes) == 2L && sizes[[2L]] == naxes(x)
  }
}

# x[...] as R has it.
subset_plain <- function(x, subscripts, ...) {
  is_drop <- vapply(subscripts, identical, NA, quote(drop))
  given <- as_array_subscripts("[", x, subscripts[!is_drop])
  part <- read_part("[", given$x, given$subscripts)
  # R says what shape and names the part has, if it can read the subscripts.
  if (!any(vapply(subscripts, is_array, NA))) {
    return(shaped_like(part, positions_in(x)[...], attr(x, "unknown")))
  }
  if (any(is_drop)) refuse("[", "`drop` cannot go with a traced subscript; see nv_reshape()")
  like_operands(if (naxes(part) > 1L) nv_squeeze(part) else part, x)
}

# `part` in the shape of the R value `model`. Unless there is an array among the further operands
# that it came from, it is bare and has that naming too.
shaped_like <- function(part, model, unknown, ...) {
  sizes <- shape_of_numbers(model)
  if (!identical(shape(part), sizes)) part <- nv_reshape(part, sizes)
  part <- keep_bare(part, list(...))
  if (is_bare(part)) with_naming(part, c(naming_of(model), list(unknown = unknown))) else part
}

# x[...] <- value as R has it, which keeps the naming.
replace_plain <- function(x, subscripts, value, inplace) {
  given <- as_array_subscripts("[<-", x, subscripts)
  # R fills a block of a matrix from any value of the right length.
  if (length(subscripts) > 1L && length(value) > 1L && (is_bare(value) || !is_array(value))) {
    block <- read_part("[<-", x, given$subscripts)
    if (length(value) == length(block)) {
      value <- if (is_array(value)) `dim<-`(value, shape(block)) else array(value, shape(block))
    }
  }
  whole <- replace_part("[<-", given$x, given$subscripts, value, inplace)
  shaped_like(whole, with_naming(positions_in(x), naming_of(x)), NULL, value)
}
