#' Einstein summation
#'
#' Multiplies any number of arrays along the axes that share a letter, and sums over the letters
#' that the result lacks. The operands take their [common type][promotion], as in [products].
#'
#' | Subscripts | Give |
#' |---|---|
#' | `"ij,jk->ik"` | a matrix product |
#' | `"bij,jk->bik"` | one for each matrix of a batch |
#' | `"i,ij,j->"` | a quadratic form |
#' | `"ij->ji"`, `"ij->j"` | a transpose; the sums of the columns |
#' | `"ii->i"`, `"ii->"` | a diagonal; a trace |
#' | `"...ij,...jk->...ik"` | products over any other axes, which [broadcast][broadcasting] |
#'
#' Without `->` the result has the axes of `...`, then the letters that occur once, from `A` to `Z`
#' and `a` to `z`. Spaces are ignored.
#'
#' Operands are multiplied two at a time. Up to 12 go in the order with the fewest multiplications,
#' and a greedy choice brings more down to 12.
#'
#' @param subscripts A string with a letter for each axis of each operand, and of the result. Axes
#'   with one letter must have one size.
#' @param ... Arrays or R numbers. One R number has no axis, and `array(2)` has one.
#' @return An array.
#' @examples
#' a <- nv_matrix(c(1, 2, 3, 4), nrow = 2)
#' nv_einsum("ij,jk,k->i", a, a, c(1, -1))
#' nv_einsum("ii", a)
#' @name nv_einsum
NULL
