# Linear systems, determinants, factorisations and norms. Where R would raise an error about the
# values of a matrix, the result is NaN, so that an optimiser backs off.
#
# Filters solve a 1 by 1 or 2 by 2 system at each step. Those have formulas, with no pivoting.

# The f64 matrix for `x`, which as.matrix() would make a column if it is not one.
matrix_numbers <- function(x) {
  numbers_in(x, if (length(dim(x)) == 2L) dim(x) else c(length(x), 1L))
}

square_numbers <- function(x, name) {
  values <- matrix_numbers(x)
  if (nrow(values) != ncol(values)) stop("'", name, "' must be a square matrix")
  values
}

matrix_stand_in <- function(values, dimnames = NULL) {
  if (!length(unlist(dimnames)) && is.null(names(dimnames))) dimnames <- NULL
  stand_in(values, "double", list(dim = shape(values), dimnames = dimnames))
}

# `values`, which are NaN unless `ok`, and so are their slopes.
failing_unless <- function(ok, values) {
  values * nv_ifelse(ok, numbers_of(1), NaN)
}

# The symmetric matrix with one triangle of `values`, so that the other has no slope.
mirrored <- function(values, upper) {
  is_read <- if (upper) nv_upper_tri(shape(values)) else nv_lower_tri(shape(values))
  nv_ifelse(is_read, values, nv_transpose(values))
}

one_norm <- function(values) {
  nv_max(nv_sum(nv_abs(values), 1L))
}

determinant_of <- function(values) {
  at <- \(i, j) nv_subset(values, i, j)
  if (nrow(values) == 1L) {
    at(1L, 1L)
  } else if (nrow(values) == 2L) {
    at(1L, 1L) * at(2L, 2L) - at(1L, 2L) * at(2L, 1L)
  } else {
    nv_det(values)
  }
}

# Linear systems

inverse_of <- function(values) {
  if (nrow(values) != 2L) {
    return(nv_inv(values))
  }
  adjugate <- nv_transpose(nv_rev(values)) * numbers_of(matrix(c(1, -1, -1, 1), 2L))
  adjugate / determinant_of(values)
}

# The solution for the matrix `right`, or for NULL the inverse. As in R, a matrix is singular if its
# condition number is above 1 / tol. The norm of an inverse is about 1 / the least pivot, or more.
solution_of <- function(values, right, tol) {
  if (nrow(values) == 1L) {
    return((right %||% 1) / nv_ifelse(values == 0, NaN, values))
  }
  if (is.null(right) || nrow(values) == 2L) {
    inverse <- inverse_of(values)
    growth <- one_norm(inverse)
    solution <- if (is.null(right)) inverse else nv_matmul(inverse, right)
  } else {
    growth <- 1 / nv_min(nv_abs(nv_extract_diag(prim_lu(values)$LU)))
    solution <- nv_solve(values, right)
  }
  failing_unless(growth * one_norm(values) * tol <= 1, solution)
}

# nolint start: object_name_linter. These have the arguments of R's own functions.

plain_solve <- function(a, b, tol = .Machine$double.eps, ...) {
  tol <- max(0, known_data(tol, "`tol`"))
  a <- without_frame(a)
  values <- square_numbers(a, "a")
  labels <- if (is.matrix(a)) dimnames(a) else list(names(a), NULL)
  if (missing(b)) {
    return(matrix_stand_in(solution_of(values, NULL, tol), list(labels[[2L]], labels[[1L]])))
  }
  right <- matrix_numbers(b)
  if (nrow(right) != nrow(values)) stop("'b' must be compatible with 'a'")
  solution <- solution_of(values, right, tol)
  if (is.matrix(b)) {
    matrix_stand_in(solution, list(labels[[2L]], dimnames(b)[[2L]]))
  } else {
    stand_in(solution, "double", list(names = labels[[2L]]))
  }
}

# The first `k` rows and columns, in which only the triangle that is read has slopes.
leading_triangle <- function(x, k, upper, name) {
  values <- matrix_numbers(x)
  if (k < 1L || k > min(shape(values))) stop("invalid '", name, "' argument")
  corner <- nv_static_slice(values, c(1L, 1L), c(k, k), c(1L, 1L))
  if (upper) nv_triu(corner) else nv_tril(corner)
}

triangular_solution <- function(triangle, right, upper, transpose) {
  solution <- nv_triangular_solve(triangle, right, lower = !upper, transpose = transpose)
  failing_unless(nv_all(nv_extract_diag(triangle) != 0), solution)
}

plain_backsolve <- function(r, x, k = NCOL(r), upper.tri = TRUE, transpose = FALSE) {
  k <- as.integer(known_data(k, "`k`"))
  upper <- known_flag(upper.tri)
  triangle <- leading_triangle(without_frame(r), k, upper, "k")
  right <- matrix_numbers(without_frame(x))
  if (k > nrow(right)) stop("invalid 'k' argument")
  right <- nv_static_slice(right, c(1L, 1L), c(k, ncol(right)), c(1L, 1L))
  solution <- triangular_solution(triangle, right, upper, known_flag(transpose))
  if (is.matrix(x) || ncol(right) != 1L) matrix_stand_in(solution) else stand_in(solution)
}

plain_forwardsolve <- function(l, x, k = NCOL(l), upper.tri = FALSE, transpose = FALSE) {
  plain_backsolve(l, x, k, upper.tri, transpose)
}

plain_chol2inv <- function(x, size = NCOL(x)) {
  size <- as.integer(known_data(size, "`size`"))
  triangle <- leading_triangle(x, size, TRUE, "size")
  matrix_stand_in(nv_tcrossprod(triangular_solution(triangle, nv_eye(size, "f64"), TRUE, FALSE)))
}

# Determinants

plain_det <- function(x, ...) {
  if (!is.matrix(x)) stop("no applicable method for 'determinant', since 'x' is not a matrix")
  stand_in(determinant_of(square_numbers(x, "x")))
}

plain_determinant <- function(x, logarithm = TRUE, ...) {
  logarithm <- known_flag(logarithm)
  determinant_for(nv_determinant(square_numbers(x, "x"), logarithm), logarithm)
}

determinant_for <- function(parts, logarithm) {
  modulus <- stand_in(parts$modulus, "double", list(logarithm = logarithm))
  structure(list(modulus = modulus, sign = stand_in(parts$sign, "integer")), class = "det")
}

# Factorisations

plain_chol <- function(x, pivot = FALSE, LINPACK = FALSE, tol = -1, ...) {
  if (known_flag(pivot) || known_flag(LINPACK)) cannot_trace("a traced chol() cannot pivot")
  if (!is.matrix(x)) x <- plain_caller()(as.matrix, x)
  stand_in(nv_chol(mirrored(square_numbers(x, "a"), upper = TRUE)), "double", attributes(x))
}

# Two triangles that are computed apart, as those of an inverse are, differ by more than rounding.
ensure_symmetric <- function(values, tol, message) {
  asymmetry <- nv_sum(nv_abs(values - nv_transpose(values)))
  ensure_that(!(asymmetry > tol * nv_sum(nv_abs(values))), message)
}

plain_eigen <- function(x, symmetric, only.values = FALSE) {
  values <- square_numbers(without_frame(x), "x")
  message <- "eigen() of a traced value needs a symmetric matrix"
  if (missing(symmetric)) {
    ensure_symmetric(values, 1e-10, message)
  } else if (!known_flag(symmetric)) {
    cannot_trace(message)
  }
  parts <- nv_eigh(
    if (missing(symmetric)) (values + nv_transpose(values)) / 2 else mirrored(values, upper = FALSE)
  )
  roots <- stand_in(nv_rev(parts$values))
  if (known_flag(only.values)) {
    return(list(values = roots, vectors = NULL))
  }
  structure(list(values = roots, vectors = matrix_stand_in(nv_rev(parts$vectors, 2L))),
            class = "eigen")
}

# nolint end

plain_svd <- function(x, nu = min(shape(values)), nv = min(shape(values))) {
  values <- matrix_numbers(without_frame(x))
  parts <- nv_svd(values)
  leading <- function(vectors, count) {
    count <- known_data(count, "the number of singular vectors")
    if (count > ncol(vectors)) {
      cannot_trace("svd() of a traced value has only as many vectors as singular values")
    }
    if (count) matrix_stand_in(nv_select(vectors, 2L, array(seq_len(count))))
  }
  result <- list(d = stand_in(parts$d))
  result$u <- leading(parts$u, nu)
  result$v <- leading(nv_transpose(parts$vt), nv)
  result
}

plain_norm <- function(x, type = "O") {
  if (identical(type, "2")) {
    return(stand_in(nv_max(nv_svd(matrix_numbers(without_frame(x)))$d)))
  }
  if (!is.matrix(x)) stop("'A' must be a numeric matrix")
  norm(diag(1), type)
  values <- numbers_of(x)
  stand_in(switch(toupper(type[[1L]]),
    O = , "1" = one_norm(values), I = one_norm(nv_transpose(values)), M = nv_max(nv_abs(values)),
    nv_sqrt(nv_sum(values * values))
  ))
}

# R compares the triangles with all.equal(), first in the outer rows, and then as a whole.
is_symmetric <- function(object, tol = 100 * .Machine$double.eps, tol1 = 8 * tol, ...) {
  if (!isSymmetric(zeros_like(object), ...)) {
    return(FALSE)
  }
  are_near <- function(a, b, tol) {
    differs <- a != b & !(nv_is_nan(a) & nv_is_nan(b))
    mean_of_differing <- \(x) nv_sum(nv_ifelse(differs, nv_abs(x), 0)) / count_true(differs)
    scale <- mean_of_differing(a)
    gap <- mean_of_differing(a - b) / nv_ifelse(nv_is_finite(scale) & scale > tol, scale, 1)
    !nv_any(differs) | gap <= tol
  }
  values <- numbers_of(object)
  size <- nrow(values)
  outer_rows <- if (length(tol1) && size > 1L) unique(c(1L, 2L, size - 1L, size))
  is_mirrored <- \(i) are_near(nv_select(values, 1L, i), nv_select(values, 2L, i), tol1)
  rows <- lapply(outer_rows, is_mirrored)
  stand_in(Reduce(nv_and, rows, are_near(values, nv_transpose(values), tol)), "logical")
}

factorisation_substitutes <- function() {
  list(
    solve.default = plain_solve, backsolve = plain_backsolve, forwardsolve = plain_forwardsolve,
    chol.default = plain_chol, chol2inv = plain_chol2inv, det = plain_det,
    determinant.matrix = plain_determinant, eigen = plain_eigen, svd = plain_svd, norm = plain_norm,
    isSymmetric.matrix = is_symmetric
  )
}
