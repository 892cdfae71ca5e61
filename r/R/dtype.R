#' Data types
#'
#' An array has one of the types `bool`, `i8`, `i16`, `i32`, `i64`, `ui8`, `ui16`, `ui32`, `ui64`,
#' `f32` and `f64`. Wherever a function takes a `dtype`, its name will do. `==` compares a
#' `DataType` with another or with a name.
#'
#' @param x A name or a `DataType`; for `is_dtype()`, any object. `"pred"` and `"i1"` mean `bool`.
#'   `"f16"`, `"bf16"`, `"c64"` and `"c128"` are names too, but no array can have them.
#' @return A `DataType`; `is_dtype()` tells whether `x` is one.
#' @examples
#' as_dtype("f32")
#' dtype(nv_scalar(1L)) == "i32"
#' is_dtype("f32")
#' @export
as_dtype <- function(x) {
  if (is_string(x) && unclass(x) %in% c("f16", "bf16", "c64", "c128")) {
    return(structure(as.character(x), class = "DataType"))
  }
  parse_dtype("as_dtype", x)
}

#' @rdname as_dtype
#' @export
is_dtype <- function(x) {
  inherits(x, "DataType")
}

#' @export
format.DataType <- function(x, ...) {
  as.character(x)
}

#' @export
print.DataType <- function(x, ...) {
  cat("<", x, ">\n", sep = "")
  invisible(x)
}

#' The type that two types promote to
#'
#' The result is of the higher category (bool, integer, float), and among integers holds the values
#' of both. There is none for `ui64` with a signed integer.
#'
#' @param lhs_dtype,rhs_dtype Data types or their names.
#' @return A `DataType`.
#' @examples
#' common_dtype("i8", "ui8")
#' common_dtype("i64", "f32")
#' @name common_dtype
NULL

category_of <- function(dtype) {
  c("bool", "int", "float")[dtype_category(dtype)]
}

#' Default data types
#'
#' The defaults apply only where nothing else decides: to R values that meet no array, to
#' constructors without a `dtype`, and to results such as indices. They are `f64` and `i32` unless
#' the option `anvl.default_dtypes` says otherwise, as in `c(float = "f32")`, or while that is unset
#' the variable `ANVL_DEFAULT_DTYPES`, as in `float=f32,int=i64`, which is read when the package
#' loads. One pair serves all back ends. An entry `pjrt` in the option wins over the rest of it.
#'
#' `with_dtypes()` wraps a function: its array arguments and results of each named category are
#' converted, and `float` and `int` are the defaults while it runs.
#'
#' @param dtypes Data types named `float` and `int`, or for `with_dtypes()` also `uint`. A category
#'   that is left out stays as it is.
#' @param backend The name of a back end. All share one pair.
#' @param envir The frame until whose exit the setting lasts.
#' @param code Code to run with the setting.
#' @param f A function.
#' @return `default_dtypes()` gives `list(float, int)`. `with_default_dtypes()` gives the value of
#'   `code`, and `with_dtypes()` a function with the formals of `f`, which is jitted if `f` is.
#' @examples
#' default_dtypes()
#' with_default_dtypes(c(float = "f32"), nv_scalar(1))
#' single <- with_dtypes(function(x) x / 3, c(float = "f32"))
#' single(nv_scalar(1))
#' @export
default_dtypes <- function() {
  list(float = default_float(), int = default_int())
}

check_categories <- function(caller, dtypes, categories) {
  named <- is_uniquely_named(dtypes) && all(names(dtypes) %in% categories)
  if (!(is.character(dtypes) || is.list(dtypes)) || !named || !all(vapply(dtypes, is_string, NA))) {
    refuse(caller, "`dtypes` must hold data types named by ", ticks(categories))
  }
  lapply(dtypes, as.character)
}

#' @rdname default_dtypes
#' @export
local_default_dtypes <- function(dtypes, backend = NULL, envir = parent.frame()) {
  caller <- "local_default_dtypes"
  dtypes <- check_categories(caller, dtypes, c("float", "int"))
  if (!is.null(backend)) parse_backend(caller, backend)
  # Setting the option hides the variable of the environment, so start from what that gives.
  option <- as.list(getOption("anvl.default_dtypes") %||% lapply(default_dtypes(), as.character))
  option$pjrt <- utils::modifyList(as.list(option$pjrt), dtypes)
  local_option("anvl.default_dtypes", option, envir)
}

#' @rdname default_dtypes
#' @export
with_default_dtypes <- function(dtypes, code, backend = NULL) {
  local_default_dtypes(dtypes, backend)
  code
}

conversion_category <- function(dtype) {
  if (startsWith(dtype, "ui")) "uint" else category_of(dtype)
}

#' @rdname default_dtypes
#' @export
with_dtypes <- function(f, dtypes) {
  check_function("with_dtypes", f)
  dtypes <- check_categories("with_dtypes", dtypes, c("float", "int", "uint"))
  for (category in names(dtypes)) {
    if (conversion_category(parse_dtype("with_dtypes", dtypes[[category]])) != category) {
      refuse("with_dtypes", "`", category, "` cannot be ", dtypes[[category]])
    }
  }
  if (!inherits(f, "JitFunction")) {
    return(new_wrapper(f, "call_with_dtypes", dtypes = dtypes))
  }
  state <- wrapper_state(f)
  converting <- new_wrapper(state$f, "call_with_dtypes", dtypes = dtypes)
  jit(converting, state$static, state$cache_size, state$device, donate = state$donate)
}

call_with_dtypes <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  local_default_dtypes(state$dtypes[names(state$dtypes) != "uint"])
  convert <- function(leaf) {
    target <- if (is_array(leaf)) state$dtypes[[conversion_category(peek_dtype(leaf))]]
    if (is.null(target)) leaf else nv_convert(leaf, target)
  }
  args <- map_tree(args, \(leaf) if (is_bare(leaf)) leaf else convert(leaf))
  result <- invoke(state$f, args)
  map_tree(result, convert)
}
