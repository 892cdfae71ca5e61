#' Types without data
#'
#' An aval stands for an array when a function is traced or compiled. An `RData` stands for an R
#' value, which has a storage type and no data type. The other subclasses also say where the
#' elements come from. [dtype()], [shape()] and [naxes()] work on avals.
#'
#' @param dtype A [data type][as_dtype]; for `nv_aval()` also a storage type.
#' @param shape,dims The size of each axis.
#' @param r_type `"double"`, `"integer"` or `"logical"`.
#' @param data For `ConcreteArray()` an array, for `LiteralArray()` one value.
#' @param axis,start The axis along which the elements count up, and the first of them.
#' @param x An array, a traced value, R numbers or an aval.
#' @param pure Whether to keep only the type, and not where the elements come from. An R value
#'   then has its default type.
#' @param e1,e2 Avals that have a data type.
#' @return An `AbstractArray`, with fields `dtype` and `shape`. `Shape()` gives what the latter
#'   holds. `eq_type()` tells whether data type and shape agree, and `neq_type()` the opposite.
#' @examples
#' nv_aval("f32", c(4, 2))
#' nv_aval("double", integer())
#' eq_type(to_abstract(nv_array(1:3)), nv_aval("i32", 3))
#' @export
nv_aval <- function(dtype, shape) {
  if (is_string(dtype) && dtype %in% r_types) RData(shape, dtype) else AbstractArray(dtype, shape)
}

r_types <- c("double", "integer", "logical")

new_shape <- function(dims) {
  structure(list(dims = dims), class = "Shape")
}

new_aval <- function(dims, dtype, class = NULL, ...) {
  structure(list(dtype = dtype, shape = new_shape(dims), ...), class = c(class, "AbstractArray"))
}

new_rdata <- function(dims, r_type) {
  new_aval(dims, NULL, "RData", r_type = r_type)
}

check_dims <- function(caller, shape) {
  dims <- parse_shape(caller, shape)
  if (any(dims < 0)) refuse(caller, "`shape` must not have a negative size")
  dims
}

#' @rdname nv_aval
#' @export
AbstractArray <- function(dtype, shape) {
  new_aval(check_dims("AbstractArray", shape), parse_dtype("AbstractArray", dtype))
}

#' @rdname nv_aval
#' @export
RData <- function(shape, r_type) {
  if (!is_string(r_type) || !r_type %in% r_types) {
    refuse("RData", "`r_type` must be one of ", ticks(r_types))
  }
  new_rdata(check_dims("RData", shape), r_type)
}

#' @rdname nv_aval
#' @export
ConcreteArray <- function(data) {
  if (!inherits(data, "AnvlArray")) refuse("ConcreteArray", "`data` must be an array")
  new_aval(shape(data), dtype(data), "ConcreteArray", data = data)
}

default_dtype <- function(data) {
  peek_dtype(data)
}

#' @rdname nv_aval
#' @export
LiteralArray <- function(data, shape, dtype = default_dtype(data)) {
  caller <- "LiteralArray"
  if (!is_operand(data) || length(data) != 1L) refuse(caller, "`data` must be one value")
  new_aval(check_dims(caller, shape), parse_dtype(caller, dtype), caller, data = data)
}

#' @rdname nv_aval
#' @export
IotaArray <- function(shape, dtype, axis, start = 1L) {
  caller <- "IotaArray"
  dims <- check_dims(caller, shape)
  if (!is_count(axis) || !axis %in% seq_along(dims)) {
    refuse(caller, "`axis` must be one of the ", length(dims), " axes")
  }
  new_aval(dims, parse_dtype(caller, dtype), caller, axis = as.integer(axis), start = start)
}

#' @rdname nv_aval
#' @export
to_abstract <- function(x, pure = FALSE) {
  check_flag("to_abstract", pure)
  aval <- if (inherits(x, "AbstractArray")) x else aval_of("to_abstract", x)
  if (pure) {
    new_aval(shape(aval), aval$dtype %||% peek_dtype(aval))
  } else if (inherits(x, "AnvlArray")) {
    ConcreteArray(x)
  } else {
    aval
  }
}

#' @rdname nv_aval
#' @export
Shape <- function(dims = integer()) {
  new_shape(check_dims("Shape", dims))
}

#' @rdname nv_aval
#' @export
eq_type <- function(e1, e2) {
  if (!inherits(e1, "AbstractArray") || !inherits(e2, "AbstractArray")) {
    refuse("eq_type", "`e1` and `e2` must be avals")
  }
  dtype_of("eq_type", e1) == dtype_of("eq_type", e2) && identical(shape(e1), shape(e2))
}

#' @rdname nv_aval
#' @export
neq_type <- function(e1, e2) {
  !eq_type(e1, e2)
}

#' @export
shape.Shape <- function(x, ...) {
  x$dims
}

#' @export
format.Shape <- function(x, ...) {
  paste0("(", paste(x$dims, collapse = ","), ")")
}

#' @export
print.Shape <- function(x, ...) {
  print_formatted(x)
}

#' @export
Ops.Shape <- function(e1, e2) {
  if (!.Generic %in% c("==", "!=")) refuse(.Generic, "shapes can only be compared for equality")
  identical(parse_shape(.Generic, e1), parse_shape(.Generic, e2)) == (.Generic == "==")
}

#' @export
format.AbstractArray <- function(x, ...) {
  class <- class(x)[[1L]]
  shape <- format(x$shape)
  details <- switch(class,
    ConcreteArray = c(x$dtype, shape),
    RData = c(x$r_type, shape),
    LiteralArray = c(as.character(x$data), x$dtype, shape),
    IotaArray = sprintf("shape=%s, dtype=%s, axis=%d, start=%s", shape, x$dtype, x$axis, x$start),
    paste0(c("dtype=", "shape="), c(x$dtype, paste(x$shape$dims, collapse = "x")))
  )
  paste0(class, "(", toString(details), ")")
}

#' @export
print.AbstractArray <- function(x, ...) {
  print_formatted(x)
}
