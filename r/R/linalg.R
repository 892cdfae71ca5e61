#' Matrix products
#'
#' `x %*% y`, `t(x) %*% y`, `x %*% t(y)`, and the products of all pairs from two vectors, at the
#' operands' [common type][promotion]. `%*%`, `crossprod()` and `tcrossprod()` call these functions.
#'
#' A matrix is the last two axes, and any before them are a batch. Two batches must be the same. An
#' operand with none goes with each matrix of the other, in one large product. A vector is
#' multiplied as in base R, but its own axis is absent from the result: so `X %*% beta` has one
#' axis. [nv_einsum()] has other products.
#'
#' @param x,y Arrays or R numbers. `NULL` for `y` means `x`.
#' @param precision `"highest"`, `"high"` or `"default"`: how far a GPU may round the operands of an
#'   `f32` product. A CPU never does.
#' @return An array.
#' @examples
#' x <- nv_matrix(c(1, 2, 3, 4, 5, 6), nrow = 3)
#' x %*% c(1, -1)
#' crossprod(x)
#' nv_outer(1:2, 1:3)
#' shape(nv_fill(1, c(10, 4, 3)) %*% x)
#' @name products
NULL

#' @export
`%*%.AnvlArray` <- function(x, y) {
  like_product(nv_matmul(x, y), x, y)
}

#' @method crossprod AnvlArray
#' @export
crossprod.AnvlArray <- function(x, y = NULL, ...) {
  like_product(nv_crossprod(x, y, ...), x, y)
}

#' @method tcrossprod AnvlArray
#' @export
tcrossprod.AnvlArray <- function(x, y = NULL, ...) {
  like_product(nv_tcrossprod(x, y, ...), x, y)
}

#' Matrix factorisations
#'
#' A matrix is the last two axes, `(m, n)` with `k = min(m, n)`, and any before them are a batch.
#' Integers go to the default float. All can be differentiated. `chol()` and `qr()` call the first
#' two.
#'
#' @param x An array or an R matrix.
#' @param lower Whether to give the lower factor, from the lower triangle of `x`, not the upper.
#' @return
#' * `nv_chol()`: the triangular factor, which is all `NaN` unless `x` is positive definite.
#' * `nv_qr()`: `Q`, `(m, k)`, and `R`, `(k, n)`, whose diagonal may be negative.
#' * `nv_lu()`: `L` and `U`; `pivots`, LAPACK's `k` row swaps; and `permutation`, such that
#'   `x[permutation, ]` is `L %*% U`.
#' * `nv_svd()`: the `k` singular values `d`, descending, with `u`, `(m, k)`, and `vt`, `(k, n)`.
#' * `nv_eigh()`: `values`, ascending, and `vectors`, in columns, of the symmetric matrix with the
#'   lower triangle of `x`.
#'
#' In each column of `vectors` and `u`, the element of greatest magnitude is positive, on every
#' device. Of several within 0.1% of it, the last is. Base R's signs may differ.
#' @examples
#' x <- nv_matrix(c(4, 2, 2, 5), nrow = 2)
#' chol(x)
#' with(qr(x), Q %*% R)
#' nv_eigh(x)$values
#' @name factorisations
NULL

#' @export
chol.AnvlArray <- function(x, ..., lower = FALSE) {
  check_no_dots("chol", ...)
  like_operands(nv_chol(x, lower), x)
}

#' @export
qr.AnvlArray <- function(x, ...) {
  check_no_dots("qr", ...)
  nv_qr(x)
}

#' Linear systems, inverses and determinants
#'
#' Matrices are square, and batched as in [factorisations]. A singular one gives non-finite values,
#' not an error. `solve()`, `det()` and `determinant()` call these functions. The derivatives of
#' `nv_det()` hold at a singular matrix too.
#'
#' @param a,x Arrays or R matrices.
#' @param b The right-hand sides: a matrix, or a vector.
#' @param left Whether to solve `a %*% X = b`, or else `X %*% a = b`.
#' @param lower Which triangle of `a` to read.
#' @param unit_diag Whether to take the diagonal of `a` as ones.
#' @param transpose Whether to solve with `t(a)`.
#' @param logarithm Whether `modulus` is on the log scale, where it does not overflow.
#' @return A solution has the shape of `b`. `nv_determinant()` gives a list of `modulus`, the
#'   absolute determinant, and `sign`.
#' @examples
#' a <- nv_matrix(c(4, 2, 2, 5), nrow = 2)
#' solve(a, c(8, 12))
#' nv_triangular_solve(chol(a), c(4, 4), lower = FALSE)
#' determinant(a)$modulus
#' @name linear_systems
NULL

#' @export
solve.AnvlArray <- function(a, b, ...) {
  check_no_dots("solve", ...)
  if (missing(b)) like_operands(nv_inv(a), a) else like_operands(nv_solve(a, b), a, b)
}

#' @export
determinant.AnvlArray <- function(x, logarithm = TRUE, ...) {
  check_no_dots("determinant", ...)
  # det() is not generic: it calls this, and gives sign * exp(modulus). A singular matrix would get
  # a modulus of -Inf, through which no derivative passes, so det() gets its result as the sign.
  if (identical(sys.function(sys.parent()), base::det)) {
    return(list(modulus = 0, sign = nv_det(x)))
  }
  nv_determinant(x, logarithm)
}

#' Diagonals and triangles
#'
#' `nv_diag()` makes a diagonal matrix from a vector, `nv_extract_diag()` takes a matrix's diagonal,
#' and `nv_trace()` sums it. `nv_tril()` and `nv_triu()` keep a triangle and zero the rest.
#' `nv_lower_tri()` and `nv_upper_tri()` give such a triangle as a mask.
#'
#' @param x An array or R numbers.
#' @param diagonal The last diagonal to include, as column less row: 0 is the main one.
#' @param shape The numbers of rows and of columns.
#' @param like An array, which supplies what is `NULL`.
#' @param device A [device][nv_device]; by default [default_device()].
#' @return An array.
#' @examples
#' x <- nv_matrix(1:9, nrow = 3)
#' nv_diag(nv_extract_diag(x))
#' nv_triu(x)
#' x[nv_lower_tri_like(x)]
#' @name triangles
NULL

#' Convolution
#'
#' As in neural networks, the kernel slides over `x` without being flipped. The operands take their
#' [common type][promotion].
#'
#' @param x An array of shape `(batch, input channels, spatial axes)`.
#' @param kernel An array of shape `(output channels, input channels / groups, spatial axes)`.
#' @param stride,padding,dilation One number, or one per spatial axis: the step between windows, the
#'   zeros on each side of `x`, and the distance between the kernel's elements.
#' @param groups The number of groups of channels that are convolved apart.
#' @inheritParams products
#' @return An array of shape `(batch, output channels, spatial axes)`. A spatial axis has size
#'   `(size + 2 * padding - dilation * (kernel size - 1) - 1) %/% stride + 1`.
#' @examples
#' x <- nv_array(c(1, 4, 9, 16), c(1, 1, 4))
#' nv_conv1d(x, nv_array(c(-1, 1), c(1, 1, 2)))
#' @name convolution
NULL
