# The calls of base R that test-sweep.R makes. `x` is the array, or the same data in R.

calls_of <- function(template, names) {
  lapply(scan(text = names, what = "", quiet = TRUE), \(name) {
    do.call(substitute, list(template, list(f = as.name(name))))
  })
}

swept_calls <- c(
  calls_of(quote(f(x)), "
    abs acos acosh addmargins all anyDuplicated anyNA any aperm Arg array as.array as.character
    as.complex as.data.frame as.dist as.double as.factor as.hexmode as.integer as.list as.logical
    as.matrix as.numeric as.octmode as.ordered as.pairlist as.raw as.roman as.single as.table as.ts
    as.vector asin asinh atan atanh bitwNot c casefold cbind ceiling chol cmdscale col colMeans
    colnames colSums complete.cases Conj cor cos cosh cospi cov cov2cor crossprod cummax cummin
    cumprod cumsum data.frame data.matrix det diag diff diffinv digamma dimnames dist drop
    duplicated encodeString exp expand.grid expm1 factor factorial fft fivenum floor formatC
    frequency ftable gamma head Im interaction intToBits intToUtf8 invisible IQR is.atomic
    is.character is.complex is.data.frame is.factor is.finite is.function is.infinite is.list
    is.logical is.matrix is.na is.nan is.null is.numeric is.raw is.recursive is.unsorted isFALSE
    isSymmetric isTRUE jitter kappa length lengths lfactorial lgamma list log log10 log1p log2
    lower.tri lowess mad make.names marginSums matrix max max.col mean median min Mod mvfft na.fail
    na.omit names nchar NCOL NROW nlevels norm nzchar order paste paste0 poly polyroot ppoints
    pretty prettyNum prod proportions range rank rbind rcond Re rle round row rowMeans rownames
    rowSums sample scale sd seq seq_along sequence sign signif sin sinh sinpi smooth solve sort.int
    sort.list spline sqrt sum summary t table tabulate tail tan tanh tanpi tcrossprod time toeplitz
    tolower toString trigamma trimws trunc unique unlist unname upper.tri var weighted.mean which
    which.max which.min zapsmall dnorm pnorm qnorm dlogis plogis qlogis dexp pexp qexp dunif punif
    qunif dcauchy pcauchy qcauchy dlnorm plnorm qlnorm stopifnot numeric seq_len
  "),
  calls_of(quote(f(x, 2)), "
    + - * / ^ %% %/% %in% %o% %x% append asplit atan2 besselI besselJ besselK besselY beta bitwAnd
    bitwOr bitwShiftL bitwXor c cbind choose combn cut dchisq dgamma dpois dt dweibull embed filter
    findInterval head is.element kronecker lag lbeta lchoose length<- log match matrix max min paste
    pchisq pgamma pmax pmax.int pmin pmin.int ppois psigamma pt pweibull qchisq qgamma qpois qt
    rbind rep rep.int rep_len round sample setdiff signif split tail union xor
  "),
  calls_of(quote(f(2, x)), "
    + - * / ^ %in% append atan2 beta c cbind choose dnorm dpois match max min paste pmax pmin prod
    range rbind rep seq sum union
  "),
  calls_of(quote(f(x, x)), "
    == != < <= > >= all.equal approx c cbind convolve cor cov crossprod data.frame identical
    intersect match merge outer pmax pmin rbind rowsum setdiff setequal setNames split table
    tcrossprod union weighted.mean
  "),
  calls_of(quote(f(x, sum)), "lapply sapply"),
  expression(
    aggregate(x, list(seq_len(NROW(x)) %% 2), sum), apply(x, 1, sum), apply(x, 2, rev),
    acf(x, plot = FALSE)$acf, approxfun(seq_along(x), x)(1.5), `attr<-`(x, "dim", NULL),
    `attr<-`(x, "dim", c(1, length(x))), ave(x, seq_along(x) %% 2), backsolve(x, c(1, 2)),
    forwardsolve(x, c(1, 2)), boxplot.stats(x)$stats, bw.nrd0(x),
    c(by(x, seq_len(NROW(x)) %% 2, sum)), capture.output(cat(x)), chisq.test(x)$p.value,
    coef(lm(y ~ z, list(y = x, z = seq_len(NROW(x))))), coef(lm.fit(cbind(seq_len(NROW(x))), x)),
    cov.wt(x)$cov, cutree(hclust(dist(x)), 2), density(x, n = 4)$y, determinant(x)$modulus,
    `diag<-`(x, 0), `dim<-`(x, NULL), do.call(rbind, list(x, x)), drop(`dim<-`(x, c(1, length(x)))),
    dbinom(x, 9, 0.3), dbeta(x, 2, 3), ecdf(x)(2), eigen(x)$values, Filter(is.finite, x),
    Find(is.finite, x), Position(is.finite, x), format(x, digits = 3), format(x, nsmall = 2),
    hist(x, plot = FALSE)$counts, ifelse(is.na(x), 0, x), ifelse(TRUE, x, 0), `is.na<-`(x, 1),
    kruskal.test(x, seq_along(x) %% 2)$p.value, ks.test(x, "pnorm")$p.value, letters[x],
    mahalanobis(x, c(0, 0), diag(2)), Map(`+`, x, 1), mapply(identity, x),
    medpolish(x, trace.iter = FALSE)$row, `mode<-`(x, "integer"), `storage.mode<-`(x, "double"),
    mode(x), order(x, decreasing = TRUE), outer(x, 1:2), outer(x, 1:2, "+"), outer(1:2, x, pmax),
    p.adjust(x), prcomp(x)$sdev, qr.solve(x), quantile(x, 0.3, names = FALSE),
    unname(quantile(x, 0.3)), rapply(list(x), sum), Reduce(`+`, x),
    Reduce(`+`, x, accumulate = TRUE), relist(x, list(a = numeric(length(x)))), replace(x, 1, 0),
    replace(x, -1, 0.5), replace(x, is.na(x), 1), replace(x, 9, 1), replace(1:6, 1, x),
    rev(unclass(x)), runmed(x, 3), sample(x, 1), sapply(x, identity), shapiro.test(x)$p.value,
    simplify2array(list(x, x)), slice.index(x, 1), splinefun(seq_along(x), x)(1.5),
    sprintf("%.2f", x), sprintf("%s", x), stack(list(a = x))$values, strrep("a", x),
    subset(x, seq_len(NROW(x)) == 1), substring("abcdefgh", x), svd(x)$d, sweep(x, 2, 1:2),
    t.test(x)$p.value, tapply(x, seq_along(x) %% 2, sum), ts(x, start = 2),
    type.convert(x, as.is = TRUE), unsplit(split(x, 1), rep(1, length(x))), vapply(x, as.double, 0),
    var.test(x, 1:3)$p.value, Vectorize(\(a) a + 1)(x), wilcox.test(x)$p.value, which(is.finite(x)),
    capture.output(write.table(x)), cumsum(rev(c(x))), if (x) 1 else 2, x && TRUE,
    switch(x, 5, 6, 7), seq(1, x), 1:x, `for`(element, x, x <- element) %||% x
  )
)
