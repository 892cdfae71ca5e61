# Distributions and special functions in plain R.

test_that("each distribution has R's names for its functions and arguments", {
  families <- list(
    norm = c("mean", "sd"), lnorm = c("meanlog", "sdlog"), exp = "rate", chisq = "df", t = "df",
    gamma = c("shape", "rate"), gamma = c("shape", "scale"), beta = c("shape1", "shape2"),
    f = c("df1", "df2"), cauchy = c("location", "scale"), logis = c("location", "scale"),
    weibull = c("shape", "scale"), unif = c("min", "max"), binom = c("prob", "size"),
    pois = "lambda", nbinom = c("prob", "size"), nbinom = c("mu", "size"), geom = "prob"
  )
  calls <- unlist(Map(names(families), families, f = function(family, names) {
    parameters <- stats::setNames(alist(p[[1]], 3)[seq_along(names)], names)
    call_of <- \(prefix, ...) as.call(c(as.name(paste0(prefix, family)), list(...), parameters))
    c(call_of("d", c(0.5, 1, 2), log = TRUE), call_of("p", c(0.5, 2), lower.tail = FALSE),
      call_of("q", -0.7, log.p = TRUE))
  }))
  f <- function(p) NULL
  body(f) <- as.call(c(quote(c), unname(calls)))
  expect_as_r(f, slopes = FALSE, 0.4)
})

test_that("distributions recycle, keep attributes and pass NA on", {
  counts <- matrix(c(0L, 3L, NA, 1L, 7L, 2L), 3, dimnames = list(NULL, c("u", "v")))
  expect_all_as_r(\(p) list(dpois(counts, exp(p)), dnorm(1, p, -1), pnorm(p, , 2), dexp(p[0])))
  expect_all_as_r(function(p) {
    list(
      dnorm(1:6, p, exp(p[1:2]), TRUE), plogis(q = p, lower = FALSE, log = 1), qnorm(plogis(p)),
      dgamma(2, exp(p), scale = p[2]), dnbinom(0:2, mu = exp(p), size = p[2]), dt(p, p[2]),
      dbinom(c(TRUE, FALSE), 1, plogis(p[1])), dmultinom(c(1, 0, 3), prob = exp(p), log = TRUE)
    )
  })
  expect_as_r(\(p) sum(dnorm(p[p > 0], p[1], log = TRUE)))
})

test_that("special functions are R's", {
  expect_all_as_r(function(p) {
    x <- abs(p)
    list(
      atan2(p, 1:3), lbeta(x, 2), beta(b = 2, x), lchoose(p * 4, 2), choose(p * 3, 0:5),
      factorial(x), lfactorial(x), psigamma(x), psigamma(x, 2), besselI(x, x[1], TRUE),
      besselK(nu = x, 2), xor(p > 0, TRUE), anyNA(p), anyNA(list(1, p)), anyNA(list(p * NA), TRUE)
    )
  })
  expect_as_r(\(p) c(signif(p), signif(p, 0:4)), c(1234.5678, -0.025, 0, Inf, NA), slopes = FALSE)
  expect_as_r(\(p) choose(p, rep(c(-1, 0, 3, 7, 20), each = 3)), c(40, 5, -3), slopes = FALSE,
              tolerance = 0)
})

test_that("an argument that cannot be followed is an error", {
  expect_untraceable(\(p) dt(p, 3, ncp = 1), "`ncp` cannot be traced")
  expect_untraceable(\(p) pnorm(1, lower.tail = p[1] > 0), "`lower.tail` cannot depend on a traced")
  expect_untraceable(\(p) dgamma(p), "\"shape\" is missing")
  expect_untraceable(\(p) dnorm(mean = p), "\"x\" is missing")
  expect_untraceable(\(p) dnorm(p, lambda = 2), "unused argument")
  expect_untraceable(\(p) dmultinom(1:3, prob = p), "probabilities must be finite")
  expect_untraceable(\(p) dmultinom(1:3, 5, exp(p)), "size != sum")
})
