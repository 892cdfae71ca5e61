#' Print an array
#'
#' `print()` shows an array now. `nv_print()` also works on a traced value, which it shows each time
#' that the program gets there; `prim_print()` is the same. The options `pjrt.print_max_rows` (30),
#' `pjrt.print_max_rows_slice` (the same) and `pjrt.print_max_width` (85) limit the output; -1 lifts
#' a limit.
#'
#' @param x An array; for `nv_print()` also an R value.
#' @param header Whether the first line names the class.
#' @param ... Not used.
#' @return `x`.
#' @examples
#' print(nv_matrix(c(0.25, -3, 12, NaN), nrow = 2))
#' f <- jit(function(x) nv_print(x * 2) + 1)
#' y <- f(nv_array(1:3))
#' @export
nv_print <- function(x) {
  print_value("nv_print", x)
  x
}

#' @rdname nv_print
#' @export
prim_print <- function(x) {
  print_value("prim_print", x)
  x
}

#' @rdname nv_print
#' @export
print.AnvlArray <- function(x, header = TRUE, ...) {
  cat(format_array("print", x, !header))
  invisible(x)
}

#' @export
format.AnvlArray <- function(x, ...) {
  if (...length() || called_by_base_r()) {
    return(format(elements_of("format", x), ...))
  }
  sprintf("AnvlArray(dtype=%s, shape=%s)", dtype(x), paste(shape(x), collapse = "x"))
}

#' @export
format.GraphBox <- function(x, ...) {
  if (...length() || called_by_base_r()) {
    refuse("format", no_elements[["traced"]], "; show it with nv_print()")
  }
  sprintf("GraphBox(%s)", format(aval_of("format", x)))
}

print_formatted <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
print.GraphBox <- function(x, ...) {
  print_formatted(x)
}

#' @importFrom utils str
#' @export
str.AnvlArray <- function(object, ...) {
  cat(" ", format(object), "\n", sep = "")
}
