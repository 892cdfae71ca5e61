# What base R's habits do with an array: what the user means, or a clear error.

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
    "with nv_if(), nv_ifelse(), nv_while() and nv_scan(), or outside a trace call as_array() first."
  ))
}

#' @export
`[[.AnvlArray` <- function(x, ...) {
  read_array("[[", x, "warn", TRUE)[[...]]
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
