#' Sparse matrices
#'
#' A sparse matrix has a fixed *pattern* of entries, and an array `$values` with a value for each,
#' ordered by columns and then by rows. It can be traced, differentiated and passed to a jitted
#' function. In [plain R][traceable], the matrices of the package Matrix work too.
#'
#' | Operation | Gives |
#' |---|---|
#' | `%*%`, `crossprod()`, `tcrossprod()` | A sparse matrix from two, and otherwise an array |
#' | `+`, `-` | The same |
#' | `t()`; `*` and `/` by a number, by a vector for the rows, or by a matrix | A sparse matrix |
#' | `solve()`, `determinant()`, `as.matrix()` | Arrays |
#'
#' An element outside the pattern is 0, whatever it is multiplied by. The pattern of a result never
#' depends on the values. To combine one with a matrix of Matrix's, convert that with `nv_sparse()`.
#'
#' `solve()` and `determinant()` take any square matrix, and are fastest if it is symmetric and
#' positive definite. A singular one may give `NaN`. The back end `"pjrt"` and exported C factorise
#' the matrix as a dense one, of order 4096 at most. A pattern such as a lattice's needs the package
#' Matrix, for the order in which it is factorised.
#'
#' @param i,j The row and the column of each entry. Those in one place add up. Or leave out `j`, and
#'   give as `i` a matrix of the package Matrix, a sparse matrix, or an R matrix with its zeros.
#' @param x The values: an array or R numbers, with one element or with one for each entry. If left
#'   out, they are 1, or those of the matrix `i`.
#' @param dims The numbers of rows and of columns. If left out, the greatest of `i` and of `j`.
#' @return A list of class `swage_sparse`.
#' @seealso [nv_dgmrf()]
#' @examples
#' steps <- nv_sparse(c(1:3, 1:3), c(1:3, 2:4), rep(c(-1, 1), each = 3))
#' steps %*% c(1, 4, 9, 16)
#' log_det <- function(nugget) {
#'   determinant(crossprod(steps) + nv_sparse(1:4, 1:4, nugget))$modulus
#' }
#' jit(gradient(log_det))(0.5)$nugget
#' @export
nv_sparse <- function(i, j, x, dims) {
  if (missing(j)) {
    if (!missing(dims)) refuse("nv_sparse", "`dims` needs both `i` and `j`")
    a <- sparse_normal_form("nv_sparse", as_sparse("nv_sparse", i, "i"))
  } else {
    largest <- c(check_positions(i), check_positions(j))
    if (length(i) != length(j)) refuse("nv_sparse", "`i` and `j` must have the same length")
    if (missing(dims)) dims <- largest
    if (length(dims) != 2L || !all(vapply(dims, is_count, NA)) || max(dims) > largest_size) {
      refuse("nv_sparse", "`dims` must be two counts")
    }
    a <- new_sparse(1, as.integer(i) - 1L, as.integer(j) - 1L, as.integer(dims))
  }
  sparse_normal_form("nv_sparse", if (missing(x)) a else with_values(a, x))
}

#' The normal distribution with a sparse precision
#'
#' The density of a Gaussian Markov random field: the normal whose covariance is the inverse of
#' `precision`. That inverse is never made, so time and memory follow the sparse Cholesky factor.
#'
#' A precision that is not symmetric and positive definite gives `NaN`, and so may an infinite `x`.
#' One that is singular but for rounding, such as that of a random walk, needs something added to
#' its diagonal. The limits are those of [nv_sparse()].
#'
#' @param x A vector, or a matrix with an observation in each row. One column counts as a vector.
#' @param precision A matrix of the package Matrix, one from [nv_sparse()], or an ordinary one. It
#'   counts as its symmetric part if its two triangles, as correlations, are within `1e-4`.
#' @param mean The same as `x`, or one vector for all its rows, or a number.
#' @param log Whether to give the logarithm.
#' @return An array with an element for each observation.
#' @examples
#' chain <- nv_sparse(c(1:3, 1:2, 2:3), c(1:3, 2:3, 1:2), c(1, 1.25, 1, rep(-0.5, 4)))
#' nv_dgmrf(c(0.3, -0.1, 0.8), chain, log = TRUE)
#' @export
nv_dgmrf <- function(x, precision, mean = 0, log = FALSE) {
  precision <- as_sparse("nv_dgmrf", precision, "precision")
  as_observations <- function(v) {
    if (is_matrix_object(v)) v <- as.matrix(v)
    is_column <- identical(dim(v), c(nrow(precision), 1L)) && nrow(precision) > 1L
    if (!is_column) v else if (is_array(v)) nv_reshape(v, length(v)) else as.vector(v)
  }
  dgmrf("nv_dgmrf", as_observations(x), precision, as_observations(mean), log)
}

# `rows` and `columns` count from 0, as in Matrix.
new_sparse <- function(values, rows, columns, sizes) {
  structure(list(values = values), rows = rows, columns = columns, sizes = sizes,
            class = "swage_sparse")
}

is_sparse <- function(x) {
  inherits(x, "swage_sparse")
}

with_values <- function(a, values) {
  new_sparse(values, attr(a, "rows"), attr(a, "columns"), dim(a))
}

largest_size <- .Machine$integer.max

# Gives the greatest.
check_positions <- function(x, name = deparse(substitute(x))) {
  is_whole <- is.numeric(x) && !holds_traced(x) && !anyNA(x) && all(x == trunc(x))
  if (!is_whole || any(x < 1 | x > largest_size)) {
    refuse("nv_sparse", "`", name, "` must be R's own whole numbers, from 1")
  }
  max(0, x)
}

# The package Matrix

is_matrix_object <- function(x) {
  isS4(x) && methods::is(x, "Matrix")
}

# A dense one becomes R's own. Of a sparse one, a symmetric half or a unit diagonal is written out.
plain_matrix <- function(x) {
  if (!is_matrix_object(x)) {
    return(x)
  }
  if (!methods::is(x, "sparseMatrix")) {
    return(as.matrix(x))
  }
  for (class in c("TsparseMatrix", "generalMatrix", "dMatrix")) x <- methods::as(x, class)
  labelled(new_sparse(x@x, x@i, x@j, x@Dim), x@Dimnames)
}

# The zeros of known numbers are left out.
as_sparse <- function(caller, x, name) {
  x <- plain_matrix(x)
  if (is_sparse(x)) {
    return(x)
  }
  if (length(dim(x)) != 2L || !is_arrayish(x)) {
    refuse(caller, "`", name, "` must be a matrix, not ", class(x)[[1L]])
  }
  at <- if (is_array(x)) seq_along(x) else which(x != 0 | is.na(x))
  values <- if (is_array(x)) nv_reshape(x, length(x)) else as.double(x[at])
  new_sparse(values, (at - 1L) %% nrow(x), (at - 1L) %/% nrow(x), dim(x))
}

# The minimum degree order for these entries and their mirror images, all from 0. The matrix is the
# identity, with zeros that count as entries; src/ordering.c says why.
fill_reducing_order <- function(rows, columns) {
  if (!requireNamespace("Matrix", quietly = TRUE)) {
    raise_error("this sparse matrix needs the package Matrix to order its columns; install that",
                match("unavailable", error_kinds))
  }
  identity <- Matrix::sparseMatrix(rows, columns, x = as.double(rows == columns), index1 = FALSE)
  Matrix::lu(identity, order = 1L)@q
}

# Methods

#' @export
dim.swage_sparse <- function(x) {
  attr(x, "sizes")
}

#' @export
dimnames.swage_sparse <- function(x) {
  attr(x, "labels")
}

#' @export
print.swage_sparse <- function(x, ...) {
  cat("<sparse matrix> ", nrow(x), " by ", ncol(x), ", with ", length(attr(x, "rows")),
      " entries\n", sep = "")
  invisible(x)
}

#' @export
t.swage_sparse <- function(x) {
  sparse_transpose("t", x)
}

#' @export
as.matrix.swage_sparse <- function(x, ...) {
  sparse_dense("as.matrix", x)
}

#' @export
chooseOpsMethod.swage_sparse <- function(x, y, mx, my, cl, reverse) {
  TRUE
}

#' @export
Ops.swage_sparse <- function(e1, e2) {
  if (!missing(e2)) {
    operate_on_sparse(.Generic, e1, e2)
  } else if (.Generic == "!") {
    refuse("!", "is not for a sparse matrix; use as.matrix()")
  } else {
    sparse_mul(.Generic, e1, if (.Generic == "-") -1 else 1)
  }
}

operate_on_sparse <- function(name, a, b) {
  if (name %in% c("+", "-") && is_sparse(a) && is_sparse(b)) {
    if (name == "+") sparse_add(name, a, b) else sparse_sub(name, a, b)
  } else if (name %in% c("+", "-")) {
    dense <- \(x) if (is_sparse(x)) sparse_dense(name, x) else x
    get(name, baseenv())(dense(a), dense(b))
  } else if (name == "*") {
    if (is_sparse(a)) sparse_mul(name, a, b) else sparse_mul(name, b, a)
  } else if (name == "/" && !is_sparse(b)) {
    sparse_mul(name, a, 1 / b)
  } else {
    refuse(name, "would not leave this sparse matrix sparse; use as.matrix(), or its `$values`")
  }
}

#' @export
`%*%.swage_sparse` <- function(x, y) { # nolint: object_name_linter. It is a method.
  sparse_matmul("%*%", x, y)
}

#' @method crossprod swage_sparse
#' @export
crossprod.swage_sparse <- function(x, y = NULL, ...) {
  check_no_dots("crossprod", ...)
  sparse_crossprod("crossprod", x, y %||% x)
}

#' @method tcrossprod swage_sparse
#' @export
tcrossprod.swage_sparse <- function(x, y = NULL, ...) {
  check_no_dots("tcrossprod", ...)
  y <- y %||% x
  sparse_matmul("tcrossprod", x, if (length(dim(y)) == 2L) t(y) else y)
}

#' @export
solve.swage_sparse <- function(a, b, ...) {
  check_no_dots("solve", ...)
  if (missing(b)) b <- nv_eye(nrow(a), peek_dtype(a$values))
  sparse_solve("solve", a, if (is_sparse(b)) sparse_dense("solve", b) else b)
}

#' @export
determinant.swage_sparse <- function(x, logarithm = TRUE, ...) {
  check_no_dots("determinant", ...)
  check_flag("determinant", logarithm)
  parts <- sparse_determinant("determinant", x)
  if (!logarithm) parts$modulus <- nv_exp(parts$modulus)
  parts
}
