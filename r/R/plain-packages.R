# Functions of matrices from other packages. Their entries wait until the package is loaded.

# The result is a plain matrix, where the package gives an object of its own class.
plain_expm <- function(x) {
  matrix_stand_in(nv_expm(square_numbers(x, "x")), dimnames(x))
}

# To mvtnorm, a `sigma` that is not positive definite puts all the mass at the mean.
# nolint next: object_name_linter. These are the package's own arguments.
plain_dmvnorm <- function(x, mean, sigma, log = FALSE, checkSymmetry = TRUE) {
  x <- without_frame(x)
  rows <- numbers_in(x, if (is.matrix(x)) dim(x) else c(1L, length(x)))
  size <- ncol(rows)
  if (missing(mean)) mean <- numeric(size)
  if (missing(sigma)) sigma <- diag(size)
  if (length(mean) != size) stop("x and mean have non-conforming size")
  if (!identical(dim(sigma), c(size, size))) stop("x and sigma have non-conforming size")
  sigma <- numbers_of(sigma)
  if (known_flag(checkSymmetry)) {
    ensure_symmetric(sigma, sqrt(.Machine$double.eps), "sigma must be a symmetric matrix")
  }
  root <- nv_chol(mirrored(sigma, upper = TRUE))
  gaps <- nv_transpose(rows) - flat_numbers(mean)
  scores <- nv_triangular_solve(root, gaps, lower = FALSE, transpose = TRUE)
  log_scale <- nv_sum(nv_log(nv_extract_diag(root))) + size * base::log(2 * pi) / 2
  logs <- nv_ifelse(nv_is_nan(log_scale), nv_ifelse(nv_all(gaps == 0, 1L), numbers_of(Inf), -Inf),
                    -nv_sum(scores * scores, 1L) / 2 - log_scale)
  stand_in(if (known_flag(log)) logs else nv_exp(logs), "double", list(names = dimnames(x)[[1L]]))
}

package_substitutes <- function() {
  list("Matrix::expm" = plain_expm, "mvtnorm::dmvnorm" = plain_dmvnorm)
}
