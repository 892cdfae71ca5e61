# Products of matrices and vectors.
#
# R has many rules for which way a vector lies, and for the names of the result. So R multiplies
# *miniatures* of the operands, in which sizes that are equal stay equal, and 0 and 1 stay as they
# are. The sizes and names of that result are then translated back.

# The elements of `x` along one axis.
flat_numbers <- function(x) {
  numbers_in(x, length(x))
}

# Known numbers with the attributes of `x`, on which R's own function can give those of a result.
zeros_like <- function(x) {
  `attributes<-`(numeric(length(x)), if (is_array(x)) list(dim = dim(x)) else attributes(x))
}

# A data frame becomes a matrix, as in most of R's functions of matrices.
without_frame <- function(x) {
  if (is.data.frame(x)) plain_caller()(as.matrix, x) else x
}

# A known matrix of the package Matrix counts as a plain one, and so does the product.
without_s4 <- function(x) {
  if (isS4(x) && methods::is(x, "Matrix")) as.matrix(x) else x
}

# The `dim` and `dimnames` of the product `f` of the list of `operands`.
product_attributes <- function(f, operands) {
  extents <- lapply(operands, \(x) if (length(dim(x)) == 2L) dim(x) else length(x))
  sizes <- unique(c(0L, 1L, unlist(extents)))
  labels <- list()
  token_for <- function(names, size) {
    labels[length(labels) + 1L] <<- list(names)
    if (length(names)) rep(as.character(length(labels)), size)
  }
  miniatures <- Map(operands, extents, f = function(x, extent) {
    small <- match(extent, sizes) - 1L
    if (!is_numbers(x)) {
      x
    } else if (length(dim(x)) != length(small)) {
      numeric(small)
    } else {
      array(0, small, if (!is.null(dimnames(x))) Map(token_for, dimnames(x), small))
    }
  })
  model <- do.call(f, miniatures)
  list(
    dim = sizes[dim(model) + 1L],
    dimnames = if (!is.null(dimnames(model))) {
      lapply(dimnames(model), \(tokens) if (length(tokens)) labels[[as.integer(tokens[[1L]])]])
    }
  )
}

# A substitute for `f`. `turned` says which of the operands it transposes.
product <- function(f, multiply, turned) {
  function(x, y = NULL, ...) {
    if (...length()) cannot_trace("a product of traced values takes only two arguments")
    x <- without_s4(x)
    y <- without_s4(y)
    kept <- product_attributes(f, if (is.null(y)) list(x) else list(x, y))
    if (any(kept$dim == 0L)) {
      return(`attributes<-`(numeric(), kept))
    }
    inner <- length(x) %/% kept$dim[[1L]]
    oriented <- \(operand, sizes, i) numbers_in(operand, if (turned[[i]]) rev(sizes) else sizes)
    left <- oriented(x, c(kept$dim[[1L]], inner), 1L)
    right <- if (!is.null(y)) oriented(y, c(inner, kept$dim[[2L]]), 2L)
    stand_in(multiply(left, right), "double", kept)
  }
}

product_substitutes <- function() {
  list(
    "%*%" = product(`%*%`, nv_matmul, c(FALSE, FALSE)),
    crossprod = product(crossprod, nv_crossprod, c(TRUE, FALSE)),
    tcrossprod = product(tcrossprod, nv_tcrossprod, c(FALSE, TRUE))
  )
}
