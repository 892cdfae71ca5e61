#' Arrays in base R
#'
#' A function of base R gives on an array what it gives on the same data in R, or an error. To base
#' R an array is a logical, integer or double vector with a `dim`, whose elements it reads when it
#' needs them. So `if`, `for`, `stopifnot()`, `sprintf()` and `dnorm()` work, and so do
#' `identical()`, hashing and testthat's expectations, which tell data types and shapes apart.
#'
#' A traced value has its type and shape, but no elements yet:
#'
#' * Operators, mathematical and summary functions, `[`, `[[`, `length()`, `dim()`, `dim<-`,
#'   `drop()`, `rep()`, `diff()`, `head()`, `tail()`, `replace()`, `is.numeric()` and `is.matrix()`
#'   work on it. `[[` gives one element: of an array as an R value, and of a traced value as a
#'   traced value.
#' * One that stands for a plain R argument has its attributes but not its class, and takes
#'   subscripts as that does. Subscripts and elementwise functions hand the names on. After other
#'   functions, to ask for them is an error. So is asking for the `time()` of a `ts`.
#' * What reads elements is an error that says what to write, such as [nv_if()] for `if`.
#' * R chooses a method by the first argument of `c()`, `sum()` and `max()`, and by what stands
#'   before `[`, so that must be an array. [nv_concatenate()] and [nv_pmax()] take R numbers
#'   anywhere.
#'
#' @section Where arrays differ:
#' * In your own code `m[2]` is the second row, `rev()` keeps the shape, `sort()` keeps `NaN`, and
#'   `format(x)` describes the array. A comparison with `NaN` is false. See [subsetting], [joining]
#'   and [comparison].
#' * An array has no names. `setNames()` gives R data.
#' * It has a class, so `is.vector()` and `inherits(x, "numeric")` are false, and `identical()` and
#'   `all.equal()` find it unlike R data. The same holds for a traced value, also one
#'   that stands for a plain R argument.
#' * Base R sees `i64`, `ui32` and `ui64` as doubles. From 2^53 on `order()` and `paste()` are exact
#'   and most functions refuse, but those that allow no method, such as `which.max()` and `cat()`,
#'   see the nearest double.
#'
#' @return Each function gives what it gives in base R: an array where swage has a method for it,
#'   and otherwise R data.
#' @examples
#' x <- nv_array(c(4, 1, 9))
#' diff(x)
#' summary(x)
#' if (x[1] > 0) "positive"
#' try(jit(function(x) if (x[1] > 0) x else -x)(x))
#' @name base_r
NULL

as_flat <- function(x) {
  if (naxes(x) == 1L) x else like_operands(nv_flatten(x), x)
}

#' @export
`[[.AnvlArray` <- function(x, ...) {
  subscripts <- list(...)
  if (is_bare(x)) subscripts <- as_array_subscripts("[[", x, subscripts)$subscripts
  if (length(subscripts) == 1L) x <- as_flat(x)
  element <- read_part("[[", x, subscripts)
  if (naxes(element)) refuse("[[", "must select one element; use `[` for more")
  if (inherits(element, "GraphBox")) {
    keep_bare(element, list(x))
  } else if (.Call(C_in_base_r, parent.frame())) {
    elements_of("[[", element)
  } else {
    read_array("[[", element, "warn", FALSE)
  }
}

#' @export
`[[<-.AnvlArray` <- function(x, ..., value) {
  refuse("[[<-", "assign into an array with `[<-`")
}

#' @export
`$.AnvlArray` <- function(x, name) {
  refuse("$", "an array has no field `", name, "`; see dtype(), shape() and as_array()")
}

#' @export
`$.GraphBox` <- function(x, name) {
  switch(name,
    gnode = new_graph_node(aval_of("$", x)),
    desc = current_descriptor(),
    refuse("$", "a traced value has no field `", name, "`")
  )
}

#' @export
all.equal.AnvlArray <- function(target, current, ...) {
  elements <- read_array("all.equal", target, FALSE, TRUE)
  if (!is_array(current)) {
    return(paste("target is an array, current is", class(current)[[1L]]))
  }
  if (dtype(target) != dtype(current)) {
    return(paste0("target is ", dtype(target), ", current is ", dtype(current)))
  }
  all.equal(elements, read_array("all.equal", current, FALSE, TRUE), ...)
}

# What testthat's expectations compare in place of the object.
#' @exportS3Method waldo::compare_proxy
compare_proxy.AnvlArray <- function(x, path) {
  elements <- read_array("compare", x, FALSE, FALSE)
  # The bits of a negative integer64 are a NaN, which identical() takes for any other.
  if (inherits(elements, "integer64")) elements <- as.character(elements)
  list(object = structure(elements, dtype = as.character(dtype(x)), shape = shape(x)), path = path)
}

#' @export
anyNA.AnvlArray <- function(x, recursive = FALSE) {
  anyNA(read_array("anyNA", x, FALSE, FALSE))
}

# `which` is "names" or "dimnames". Only base R may give them to an array, which becomes R data.
replace_names <- function(x, which, value, by_base_r, advice) {
  if (is_bare(x)) {
    return(set_names(x, which, value, by_base_r))
  }
  if (is.null(value)) {
    return(x)
  }
  caller <- paste0(which, "<-")
  if (!by_base_r) refuse(caller, "an array has no names; ", advice)
  match.fun(caller)(elements_of(caller, x), value)
}

#' @export
`names<-.AnvlArray` <- function(x, value) {
  replace_names(x, "names", value, called_by_base_r(), "keep named arrays in a list")
}

#' @export
`dimnames<-.AnvlArray` <- function(x, value) {
  replace_names(x, "dimnames", value, called_by_base_r(), "call as_array() first")
}

#' @export
rep.AnvlArray <- function(x, ...) {
  as_flat(x)[array(rep(seq_along(x), ...))]
}

# Also of a plain matrix, where one subscript would go through the elements.
rows_of <- function(x, ...) {
  if (naxes(x) == 1L) x[...] else like_operands(nv_subset(x, ...), x)
}

select_rows <- function(x, choose, ...) {
  if (!naxes(x)) x <- as_flat(x)
  rows_of(x, array(choose(seq_len(shape(x)[[1L]]), ...)))
}

#' @importFrom utils head
#' @export
head.AnvlArray <- function(x, ...) {
  select_rows(x, head, ...)
}

#' @importFrom utils tail
#' @export
tail.AnvlArray <- function(x, ...) {
  select_rows(x, tail, ...)
}

#' @export
diff.AnvlArray <- function(x, lag = 1L, differences = 1L, ...) {
  if (!is_count(lag) || !is_count(differences) || lag < 1 || differences < 1) {
    refuse("diff", "`lag` and `differences` must be whole numbers of at least 1")
  }
  if (naxes(x) != 2L) x <- as_flat(x)
  # A difference may be negative, and may not fit a narrow type.
  if (!is_bare(x) && category_of(dtype(x)) == "int") {
    x <- nv_convert(x, common_dtype(dtype(x), "i32"))
  }
  for (pass in seq_len(differences)) {
    last <- shape(x)[[1L]]
    if (last <= lag) {
      # From R 4.6 on, an empty difference keeps its columns, and that of logicals is an integer.
      none <- rows_of(x, integer())
      return(if (getRversion() >= "4.6") none - none else as_flat(none))
    }
    x <- rows_of(x, (lag + 1):last) - rows_of(x, 1:(last - lag))
  }
  x
}

#' @importFrom stats weighted.mean
#' @export
weighted.mean.AnvlArray <- function(x, w, ...) {
  # R's own method multiplies `x` by `w`, which may wrap on integers.
  if (category_of(peek_dtype(x)) == "float") NextMethod() else weighted.mean(x * 1, w, ...)
}

# Generics whose answer is R data. Without these, R would not find its methods for a matrix.

# bit64 has methods for a vector of integer64, but R's own code does not count on them.
data_for <- function(caller, x, in_base_r) {
  if (in_base_r || naxes(x) > 1L) elements_of(caller, x) else read_array(caller, x, "warn", FALSE)
}

#' @export
as.data.frame.AnvlArray <- function(x, ..., nm = deparse1(substitute(x))) {
  as.data.frame(data_for("as.data.frame", x, called_by_base_r()), ..., nm = nm)
}

#' @export
unique.AnvlArray <- function(x, incomparables = FALSE, ...) {
  unique(data_for("unique", x, called_by_base_r()), incomparables, ...)
}

#' @export
duplicated.AnvlArray <- function(x, incomparables = FALSE, ...) {
  duplicated(data_for("duplicated", x, FALSE), incomparables, ...)
}

#' @export
anyDuplicated.AnvlArray <- function(x, incomparables = FALSE, ...) {
  anyDuplicated(data_for("anyDuplicated", x, FALSE), incomparables, ...)
}

#' @export
summary.AnvlArray <- function(object, ...) {
  summary(elements_of("summary", object), ...)
}

#' @export
subset.AnvlArray <- function(x, ...) {
  subset(elements_of("subset", x), ...)
}

#' @export
isSymmetric.AnvlArray <- function(object, ...) {
  isSymmetric(elements_of("isSymmetric", object), ...)
}

#' @export
xtfrm.AnvlArray <- function(x) {
  keys <- read_array("xtfrm", x, "err", FALSE)
  if (inherits(keys, "integer64")) bit64::rank(keys) else xtfrm(keys)
}

# match() would compare an object's elements as text, to 15 digits.
#' @export
mtfrm.AnvlArray <- function(x) {
  c(elements_of("match", x))
}
