#' The matrix exponential
#'
#' `I + x + x %*% x / 2 + ...`, by scaling and squaring, with derivatives of any order.
#'
#' @param x A square matrix, or a batch of them as in [factorisations].
#' @return An array with the shape of `x`. A matrix with an element that is not finite gives `NaN`
#'   throughout.
#' @examples
#' rates <- nv_matrix(c(-1, 2, 1, -2), nrow = 2)
#' nv_expm(rates * 0.5)
#' @name matrix_exponential
NULL
