# Generated from R/plain-table.R by tools/generate.R. Do not edit.

#' @section Functions:
#' These take traced values. So does any function that is written in R in terms of them.
#'
#' * Control flow: `{`, `(`, `if`, `switch`, `&&`, `||`, `break`, `next`, `return`, `invisible`,
#'   `for`, `while`, `repeat`, `lapply`, `sapply`, `vapply`, `mapply`, `apply`, `Reduce`, `Map`,
#'   `outer`, `Vectorize`
#' * Building: `c`, `rep`, `rep_len`, `matrix`, `array`, `cbind`, `rbind`, `diag`, `unlist`, `t`,
#'   `aperm`, `length<-`, `simplify2array`, `split`, `embed`, `as.list`, `as.vector`,
#'   `as.data.frame`, `:`, `seq_len`, `seq`, `rev`, `numeric`, `append`, `replace`, `with`,
#'   `as.numeric`, `as.matrix`, `data.frame`, `drop`, `unname`, `setNames`, `relist`, `head`,
#'   `tail`, `toeplitz`, `kronecker`
#' * Indexing: `[`, `[[`, `[<-`, `[[<-`, `$`, `@`, `$<-`, `@<-`, `which`, `length`, `na.omit`,
#'   `drop`, `unname`, `diag<-`, `dim<-`, `names<-`
#' * Elementwise: `+`, `-`, `*`, `/`, `^`, `%%`, `%/%`, `&`, `|`, `!`, `==`, `!=`, `<`, `<=`, `>=`,
#'   `>`, `abs`, `sign`, `sqrt`, `floor`, `ceiling`, `trunc`, `exp`, `log2`, `log10`, `expm1`,
#'   `log1p`, `cos`, `sin`, `tan`, `cospi`, `sinpi`, `tanpi`, `acos`, `asin`, `atan`, `cosh`,
#'   `sinh`, `tanh`, `acosh`, `asinh`, `atanh`, `lgamma`, `gamma`, `digamma`, `trigamma`, `is.na`,
#'   `is.nan`, `is.finite`, `is.infinite`, `cumsum`, `cumprod`, `cummax`, `cummin`, `log`, `round`,
#'   `signif`, `pmax`, `pmin`, `ifelse`, `as.double`, `as.integer`, `as.logical`, `as.character`,
#'   `as.character.factor`, `storage.mode<-`, `mode<-`, `atan2`, `lbeta`, `lchoose`, `besselI`,
#'   `besselK`, `beta`, `choose`, `psigamma`, `factorial`, `lfactorial`, `xor`
#' * Questions: `names`, `dimnames`, `rownames`, `row.names`, `colnames`, `attributes`, `dim`,
#'   `nrow`, `ncol`, `is.matrix`, `is.array`, `attr`, `identical`, `all.equal.numeric`, `match`,
#'   `findInterval`, `is.unsorted`, `isTRUE`, `is.null`, `%in%`
#' * Distributions: `dnorm`, `pnorm`, `qnorm`, `dlnorm`, `plnorm`, `qlnorm`, `dexp`, `pexp`,
#'   `qexp`, `dgamma`, `pgamma`, `qgamma`, `dchisq`, `pchisq`, `qchisq`, `dbeta`, `pbeta`, `qbeta`,
#'   `dt`, `pt`, `qt`, `df`, `pf`, `qf`, `dcauchy`, `pcauchy`, `qcauchy`, `dlogis`, `plogis`,
#'   `qlogis`, `dweibull`, `pweibull`, `qweibull`, `dunif`, `punif`, `qunif`, `dbinom`, `pbinom`,
#'   `qbinom`, `dpois`, `ppois`, `qpois`, `dnbinom`, `pnbinom`, `qnbinom`, `dgeom`, `pgeom`,
#'   `qgeom`, `dmultinom`
#' * Summaries: `sum`, `prod`, `max`, `min`, `any`, `all`, `range`, `anyNA`, `mean`,
#'   `weighted.mean`, `rowSums`, `colSums`, `rowMeans`, `colMeans`, `var`, `sd`, `cov`, `cor`,
#'   `rowsum`, `tapply`, `ave`, `order`, `rank`, `which.max`, `which.min`, `median`, `quantile`,
#'   `stats::filter`, `sort`, `diff`, `sweep`, `scale`
#' * Matrices: `%*%`, `crossprod`, `tcrossprod`, `solve`, `backsolve`, `forwardsolve`, `chol`,
#'   `chol2inv`, `det`, `determinant`, `eigen`, `svd`, `norm`, `isSymmetric`, `dist`, `as.matrix`,
#'   `%o%`, `cov2cor`, `mahalanobis`
#' * Solvers: `uniroot`, `integrate`, `approx`, `approxfun`, `spline`, `splinefun`
#' * Other packages: `deSolve::ode`, `deSolve::lsoda`, `deSolve::rk4`, `Matrix::expm`,
#'   `mvtnorm::dmvnorm`, `Matrix::Diagonal`, `Matrix::.sparseDiagonal`, `Matrix::.symDiagonal`,
#'   `Matrix::bandSparse`, `Matrix::Matrix`, `Matrix::bdiag`, `Matrix::.bdiag`, `Matrix::triu`,
#'   `Matrix::tril`, `Matrix::band`, `Matrix::sparseMatrix`, `Matrix::drop0`,
#'   `Matrix::forceSymmetric`, `methods::as`, `methods::is`
#' @name traceable
NULL
