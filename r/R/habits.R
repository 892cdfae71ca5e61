#' Arrays in base R
#'
#' An array is not an R vector. Base R works on it where swage has a method, and elsewhere gives an
#' error: bring the elements back with [as_array()], or use an `nv_` function.
#'
#' * `length()`, `dim()`, `dim<-`, `[`, `[[`, `rep()`, `diff()`, `head()`, `tail()`, operators,
#'   and mathematical and summary functions work on arrays and on traced values. `[[` gives one
#'   element: of an array as an R value, and of a traced value as a traced value.
#' * `sapply()`, `as.data.frame()`, `summary()`, `unique()`, `order()` and `all.equal()` read the
#'   elements of an array, which a traced value does not have yet.
#' * `if`, `while`, `for`, `&&` and `identical()` are errors; see [nv_if()]. So is giving names.
#' * R chooses a method by the first argument of `c()`, `sum()` and `max()`, so that must be an
#'   array. [nv_concatenate()] and [nv_pmax()] take R numbers anywhere.
#'
#' Where R allows no method, as in `dnorm()`, it sees a vector of type `raw`. An error about that
#' type, or about a non-numeric argument, means that an array has reached such a function. Two
#' things give no error: tests of type, such as `is.numeric()`, `is.matrix()` and `isTRUE()`, are
#' false, and `drop()` changes nothing; see [is_arrayish()] and [nv_drop()].
#'
#' @examples
#' x <- nv_array(c(4, 1, 9))
#' x[[3]]
#' diff(x)
#' summary(x)
#' try(if (x[1] > 0) "positive")
#' if (as.logical(x[1] > 0)) "positive"
#' @name base_r
NULL

# Called when R reads the byte that an array object seems to hold. To describe a call, or to report
# an error in one, R may have it.
refuse_elements <- function(traced) {
  reader <- if (sys.nframe() > 1L) sys.function(-1L)
  describers <- list(deparse, stop, warning, .traceback)
  if (any(vapply(describers, identical, NA, reader))) {
    return(invisible())
  }
  raise_error(paste(
    if (traced) "a traced value has no elements yet," else "R cannot read an array in place,",
    "so `if`, `while`, `for`, identical() and most of base R do not work on it. Branch and loop",
    "with nv_if(), nv_ifelse(), nv_while() and nv_scan(), or outside a trace call as_array()",
    "first. In c(), start with an array. See ?base_r."
  ))
}

# Handles an error in a trace. Where R allows no method, it complains only of the object's type.
explain_raw <- function(error) {
  message <- trimws(conditionMessage(error))
  if (grepl("'raw'|\\(raw\\)|argument to mathematical function", message)) {
    raise_error(paste0(
      message, ": a function of base R seems to have got an array. Use an nv_ function, or if it ",
      "needs a number, as `1:n` does, make that argument `static`. See ?base_r."
    ))
  }
}

#' @export
`[[.AnvlArray` <- function(x, ...) {
  subscripts <- list(...)
  if (length(subscripts) == 1L && naxes(x) > 1L) x <- nv_flatten(x)
  element <- read_part("[[", x, subscripts)
  if (naxes(element)) refuse("[[", "must select one element; use `[` for more")
  if (inherits(element, "GraphBox")) element else read_array("[[", element, "warn", FALSE)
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
  if (!is_array(current)) {
    return(paste("target is an array, current is", class(current)[[1L]]))
  }
  if (dtype(target) != dtype(current)) {
    return(paste0("target is ", dtype(target), ", current is ", dtype(current)))
  }
  all.equal(as_array(target, check = FALSE), as_array(current, check = FALSE), ...)
}

#' @export
anyNA.AnvlArray <- function(x, recursive = FALSE) {
  anyNA(read_array("anyNA", x, FALSE, FALSE))
}

#' @export
`names<-.AnvlArray` <- function(x, value) {
  if (!is.null(value)) refuse("names<-", "an array has no names; keep named arrays in a list")
  x
}

#' @export
`dimnames<-.AnvlArray` <- function(x, value) {
  if (!is.null(value)) refuse("dimnames<-", "an array has no names; call as_array() first")
  x
}

#' @export
rep.AnvlArray <- function(x, ...) {
  nv_flatten(x)[array(rep(seq_along(x), ...))]
}

select_rows <- function(x, choose, ...) {
  if (!naxes(x)) x <- nv_flatten(x)
  x[array(choose(seq_len(nrow(x)), ...))]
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
  if (!naxes(x)) x <- nv_flatten(x)
  for (pass in seq_len(differences)) {
    kept <- nrow(x) - lag
    x <- if (kept > 0) x[(lag + 1):nrow(x)] - x[1:kept] else x[integer()]
  }
  x
}

# Generics whose answer is R data.

# A vector, or with more than one axis an R array.
elements_of <- function(caller, x) {
  read_array(caller, x, "warn", naxes(x) > 1L)
}

#' @export
as.data.frame.AnvlArray <- function(x, ...) {
  x <- elements_of("as.data.frame", x)
  as.data.frame(x, ...)
}

#' @export
summary.AnvlArray <- function(object, ...) {
  summary(elements_of("summary", object), ...)
}

#' @export
unique.AnvlArray <- function(x, incomparables = FALSE, ...) {
  unique(elements_of("unique", x), incomparables, ...)
}

#' @export
duplicated.AnvlArray <- function(x, incomparables = FALSE, ...) {
  duplicated(elements_of("duplicated", x), incomparables, ...)
}

#' @export
anyDuplicated.AnvlArray <- function(x, incomparables = FALSE, ...) {
  anyDuplicated(elements_of("anyDuplicated", x), incomparables, ...)
}

#' @export
xtfrm.AnvlArray <- function(x) {
  xtfrm(elements_of("xtfrm", x))
}
