# The values of plain R in a trace.
#
# A value is *known* if it is ordinary R data. A traced number has a *stand-in*: a vector with R's
# own type, length and attributes, but whose elements cannot be read. So length(), dim(), names<-()
# and dispatch are right with no help, and code that would compute with one fails. Behind it is a
# traced f64, also for integers and logicals, with NaN for NA.
#
# Other values are *pending*, and only the evaluator sees them: those that a branch could not merge
# (plain-merging.R), those whose size or text is traced (plain-selections.R, plain-ranges.R,
# plain-choices.R), and the results of a loop that have not been cut apart (plain-stacks.R).

is_stand_in <- function(x) {
  .Call(C_is_stand_in, x)
}

# Whether `x` is or lists a stand-in, an array or a pending value.
holds_traced <- function(x) {
  .Call(C_holds_traced, x)
}

new_pending <- function(kind, ...) {
  `oldClass<-`(list(...), c(paste0("swage_", kind), "swage_pending"))
}

number_types <- c("logical", "integer", "double")

is_numbers <- function(x) {
  typeof(x) %in% number_types
}

# The type that R coerces the list of `values` to.
highest_type <- function(values) {
  number_types[[max(1L, match(vapply(values, typeof, ""), number_types), na.rm = TRUE)]]
}

# A failure to trace, as opposed to an error that R would raise too.
cannot_trace <- function(...) {
  raise_error(paste0(...))
}

# From plain R to the library

# The f64 for a stand-in, for known numbers or for an array, in the shape that R sees.
numbers_of <- function(x) {
  if (is_stand_in(x)) {
    stood_for(x)
  } else if (is_array(x)) {
    nv_convert(x, "f64")
  } else if (is_numbers(x)) {
    constant_for(x)
  } else if (is.null(x)) {
    constant_for(numeric())
  } else if (inherits(x, "swage_pending")) {
    refuse_pending(x)
  } else {
    cannot_trace("a traced value cannot go with ", if (is.list(x)) "a list" else typeof(x), " here")
  }
}

# A fraction may come from the data, and as a literal would make the compiled code differ with it.
constant_for <- function(x) {
  if (length(x) == 1L && is.null(dim(x))) {
    x <- as.double(unclass(x))
    if (!is.finite(x) || 2 * x == trunc(2 * x)) {
      return(nv_convert(x, "f64"))
    }
  }
  if (is_lag_vector(x)) {
    places <- nv_iota(1L, length(x), "f64", start = 0L)
    return(if (x[[2L]] > x[[1L]]) nv_add(places, x[[1L]]) else nv_sub(x[[1L]], places))
  }
  constants <- the$plain$constants
  constants[[x]] %||% utils::sethash(constants, x, make_array(
    "traceable", as.double(unclass(x)), shape_of_numbers(x), "f64", NULL, FALSE
  ))
}

# Such as 1:3. As a formula it shows that `y[t - 1:3]` is one block.
is_lag_vector <- function(x) {
  is.integer(x) && is.null(attributes(x)) && length(x) <= 400L &&
    isTRUE(abs(as_range(x)$by %||% 0) == 1)
}

# The same with the elements of `x` in the shape `sizes`.
numbers_in <- function(x, sizes) {
  values <- numbers_of(x)
  if (identical(shape(values), as.integer(sizes))) values else nv_reshape(values, sizes)
}

# Makes the program fail with R's `message` unless the bools `ok` are all true.
ensure_that <- function(ok, message) {
  ensure("", ok, message)
}

# From the library to plain R

# A stand-in for the elements of the traced `value`, in column-major order.
stand_in <- function(value, type = "double", attributes = NULL) {
  x <- new_stand_in(value, type)
  if (length(attributes)) attributes(x) <- attributes
  x
}

# The same with the type and attributes of the R vector `like`.
as_stand_in <- function(value, like) {
  stand_in(value, typeof(like), attributes(like))
}

# The R data for a stand-in that depends on no traced argument, such as a count that a loop has
# made. Anything else comes back as it is.
known_if_possible <- function(x) {
  elements <- if (is_stand_in(x)) known_value(stood_for(x))
  if (is.null(elements)) {
    return(x)
  }
  `attributes<-`(as.vector(as.double(elements), typeof(x)), attributes(x))
}

# The same for what `must` be known, such as "a size".
known_data <- function(x, must) {
  x <- size_in_kind(known_if_possible(x))
  if (holds_traced(x)) cannot_trace(must, " cannot depend on a traced value")
  x
}

# Array code

# Outside traceable(), a plain argument of jit() is a bare traced value (naming.R).
from_array_code <- function(x) {
  if (typeof(x) == "list" && holds_traced(x)) {
    return(map_items(x, from_array_code))
  }
  if (!is_bare(x)) {
    return(x)
  }
  naming <- naming_of(x)
  if (naxes(x) > 1L) naming$dim <- shape(x)
  plain <- stand_in(nv_convert(x, "f64"), typeof(x), naming[names(naming) != "unknown"])
  if (length(naming$unknown)) with_uncertain(plain, naming$unknown) else plain
}

# Stand-ins become traced values. Doubles have the type f64, unless they are to be `bare`.
for_array_code <- function(x, bare = FALSE) {
  if (is.function(x) && !is_ours(x)) {
    return(traceable(x))
  }
  if (inherits(x, "swage_pending")) refuse_pending(x)
  if (typeof(x) == "list") {
    return(map_items(x, for_array_code, bare))
  }
  if (!is_stand_in(x)) {
    return(x)
  }
  if (is.double(x) && !bare) {
    return(stood_for(x))
  }
  value <- as_bare(stood_for(x), switch(typeof(x), double = "f64", integer = "i32", "bool"))
  unknown <- uncertain_in(x)
  with_naming(value, if (length(unknown)) list(unknown = unknown) else naming_of(x))
}

# As lapply(), but the list keeps all its attributes, and no method of its class is called.
map_items <- function(x, f, ...) {
  `attributes<-`(lapply(unclass(x), f, ...), attributes(x))
}

# Attributes that only the run decides
#
# `if (c) p["a"] else p["b"]` has a name, but no trace can say which. Such a value gets a marker for
# a name, which R's own rules then hand on or drop. For the user's code to read it is an error. A
# second marker stands for the `dim` of one number, which may or may not be a 1 by 1 matrix.

uncertain_markers <- c(names = "<name known at run time>", dim = "<dim known at run time>")

with_uncertain <- function(x, what) {
  marker <- uncertain_markers[[if ("dim" %in% what) "dim" else "names"]]
  if (is.null(dim(x))) {
    names(x) <- rep(marker, length(x))
  } else {
    dimnames(x) <- lapply(dim(x), rep, x = marker)
  }
  x
}

# Which of "names" and "dim" are uncertain.
uncertain_in <- function(x) {
  uncertain_among(attributes(x))
}

uncertain_among <- function(attributes) {
  labels <- c(attributes[["names"]], unlist(attributes[["dimnames"]]))
  is_marked <- \(marker) any(grepl(marker, labels, fixed = TRUE))
  if (is_marked(uncertain_markers[["dim"]])) {
    c("names", "dim")
  } else if (is_marked(uncertain_markers[["names"]])) {
    "names"
  }
}

check_certain <- function(x, what) {
  if (what %in% uncertain_in(x)) {
    cannot_trace(
      "the `", what, "` of this value may differ with a traced test or subscript. Set them, or ",
      "remove them with as.vector()"
    )
  }
}
