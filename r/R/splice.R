# Subscripts in the notation of rlang, which anvl takes: nv_subset(x, !!!subscripts), where each of
# the list may be a quosure.

is_splice <- function(code) {
  for (bang in 1:3) {
    if (!is.call(code) || !identical(code[[1L]], quote(`!`))) {
      return(FALSE)
    }
    code <- code[[2L]]
  }
  TRUE
}

# The subscripts in the `...` of the calling function, whose expressions are in the call `written`.
spliced_subscripts <- function(written, frame) {
  if (!any(c("!", "~") %in% all.names(written))) {
    return(.Call(C_subscripts, written, frame))
  }
  codes <- as.list(written)[-1L]
  spliced <- which(vapply(codes, is_splice, NA))
  # An empty subscript is not evaluated.
  written[spliced + 1L] <- alist(, )[1L]
  parts <- lapply(.Call(C_subscripts, written, frame), list)
  for (i in spliced) {
    parts[[i]] <- as.list(eval(codes[[i]][[c(2L, 2L, 2L)]], where_written(codes[[i]], frame)))
  }
  subscripts <- do.call(c, parts)
  for (i in which(vapply(subscripts, inherits, NA, "quosure"))) {
    subscripts[i] <- quosure_subscripts(subscripts[[i]])
  }
  subscripts
}

# The environment of an argument `code` of the call with this frame. It may have come through the
# `...` of other calls.
where_written <- function(code, frame) {
  repeat {
    call <- do.call(sys.call, list(), envir = frame)
    frame <- do.call(parent.frame, list(), envir = frame)
    if (is.null(call) || any(vapply(as.list(call), identical, NA, code))) {
      return(frame)
    }
  }
}

# As the quosure's expression is written, which may be empty or a range.
quosure_subscripts <- function(quosure) {
  as_written <- \(...) .Call(C_subscripts, substitute(list(...)), environment())
  eval(as.call(c(as_written, as.list(unclass(quosure))[2L])), environment(quosure))
}
