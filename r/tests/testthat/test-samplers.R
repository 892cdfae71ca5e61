# The samplers' fit, against base R's distribution functions. The draws are seeded, and there are
# about 70 tests at a level of 1e-4.

n <- 1e4 * as.integer(Sys.getenv("SWAGE_SWEEP_SCALE", "1"))

# One column of draws for each row of parameters, all from one call.
draws_at <- function(family, parameters) {
  rows <- nrow(parameters)
  arrays <- lapply(parameters, \(p) nv_array(matrix(p, n, rows, byrow = TRUE), dtype = "f64"))
  sampler <- get(paste0("nv_r", family))
  as_array(do.call(sampler, c(list(c(n, rows), nv_rng_state(nchar(family) + rows)), arrays))$values)
}

# A chi-squared test on cells that the quantile function makes about equally likely, with narrower
# ones in the tails. No cell ends where doubles are too coarse to resolve the distribution.
expect_fit <- function(family, ..., own_names = ...names()) {
  parameters <- data.frame(...)
  draws <- draws_at(family, stats::setNames(parameters, own_names))
  for (row in seq_len(nrow(parameters))) {
    at <- \(kind, x) do.call(paste0(kind, family), c(list(x), parameters[row, , drop = FALSE]))
    cuts <- unique(suppressWarnings(at("q", c(20 / n, 1:39 / 40, 1 - 20 / n))))
    cuts <- cuts[(cuts == 0 | abs(cuts) > 1e-290) & abs(cuts) < 1e290]
    if (family == "beta") cuts <- cuts[cuts < 1 - 1e-12]
    cuts <- c(-Inf, sort(cuts[at("p", cuts) > 5 / n & at("p", cuts) < 1 - 5 / n]), Inf)
    counts <- table(cut(draws[, row], cuts, labels = FALSE, include.lowest = TRUE) |>
                      factor(seq_along(cuts[-1])))
    label <- paste(family, toString(parameters[row, ]))
    expect_equal(sum(counts), n, label = label)
    fit <- suppressWarnings(chisq.test(counts, p = diff(at("p", cuts))))
    expect_gt(fit$p.value, 1e-4, label = label)
  }
}

test_that("continuous draws fit their distributions, at small and large parameters", {
  expect_fit("norm", mean = c(0, 1e8), sd = c(1e-8, 3))
  expect_fit("unif", min = c(0, -1e8), max = c(1e-8, 1e8))
  expect_fit("lnorm", meanlog = c(-5, 100), sdlog = c(1e-8, 20))
  expect_fit("exp", rate = c(1e-8, 1, 1e8))
  expect_fit("cauchy", location = c(0, 1e8), scale = c(1e-8, 1e8))
  expect_fit("logis", location = c(0, 1e8), scale = c(1e-8, 1e8))
  expect_fit("weibull", shape = c(0.01, 2, 1e8), scale = c(1, 1e-8, 1e8),
             own_names = c("shape1", "scale"))
  expect_fit("gamma", shape = c(1e-4, 0.05, 0.99, 1, 2.5, 1e8, 1e16),
             rate = c(1, 1e-8, 1, 3, 1e8, 1, 1), own_names = c("shape1", "rate"))
  expect_fit("chisq", df = c(0.01, 1, 1e8))
  expect_fit("beta", shape1 = c(1e-3, 0.5, 2, 1e8, 1e8, 0.1), shape2 = c(1e-3, 0.5, 5, 1e8, 3, 1e8))
  expect_fit("t", df = c(0.02, 1, 5, 1e8, Inf))
  expect_fit("f", df1 = c(0.1, 3, 1e5, 4), df2 = c(0.1, 7, 1e5, Inf))
})

test_that("counts fit their distributions, on both sides of each change of method", {
  expect_fit("pois", lambda = c(0.01, 1, 9.99, 10, 14, 100, 1e8, 1e14))
  expect_fit("binom", size = c(1, 2, 19, 20, 25, 1e8, 1e8, 1e8, 1000, 1e9),
             prob = c(0.7, 0.4, 0.5, 0.5, 0.55, 1e-8, 1.01e-7, 1 - 1e-7, 0.9, 0.3))
  expect_fit("nbinom", size = c(0.01, 1, 3.5, 1e8), prob = c(1e-4, 0.9, 0.2, 0.5))
  expect_fit("nbinom", size = c(0.1, 2, 1e8, 1e6, Inf), mu = c(1e3, 0.5, 12, 1e8, 3))
  expect_fit("geom", prob = c(1e-8, 0.3, 0.99))
})

test_that("tiny shapes put a beta's draws at its ends, in proportion", {
  x <- as.vector(nv_rbeta(n, nv_rng_state(1L), 1e-8, 3e-8, "f64")$values)
  expect_lt(mean(x > 0 & x < 1), 1e-3)
  expect_gt(binom.test(sum(x == 1), n, 0.25)$p.value, 1e-4)
})

test_that("indices come by their weights, with and without replacement", {
  w <- c(1, 0, 5, 2, 0.5)
  drawn <- as.vector(nv_sample_int(n, nv_rng_state(1L), 5, prob = w)$values)
  expect_identical(sort(unique(drawn)), c(1L, 3L, 4L, 5L))
  expect_gt(chisq.test(table(drawn), p = w[-2], rescale.p = TRUE)$p.value, 1e-4)

  for (prob in list(NULL, w[-2])) {
    draw <- \(state) nv_sample_int(2, state, 4, replace = FALSE, prob = prob)$values
    pairs <- as_array(vectorize(draw)(nv_rng_split(nv_rng_state(2L), 5000)))
    counts <- table(pairs[1, ], pairs[2, ])
    p <- proportions(prob %||% rep(1, 4))
    distinct <- row(counts) != col(counts)
    expect_identical(sum(diag(counts)), 0L)
    expect_gt(chisq.test(counts[distinct], p = outer(p / (1 - p), p)[distinct])$p.value, 1e-4)
  }
  expect_setequal(as.vector(nv_sample_int(2:3, nv_rng_state(3L), 6, replace = FALSE)$values), 1:6)
})

test_that("samplers take base R's alternatives, and name what is wrong", {
  state <- nv_rng_state(1L)
  expect_identical(plain(nv_rgamma(2, state, 3, 4)), plain(nv_rgamma(2, state, 3, scale = 0.25)))
  expect_identical(dtype_name(nv_rbinom(2, state, 5)$values), "i32")
  expect_identical(as.vector(nv_rpois(2, state, c(0, -1))$values), c(0, NaN))
  expect_refused(nv_rgamma(2, state, 3, rate = 1, scale = 1), "nv_rgamma: .*not both")
  expect_refused(nv_rnbinom(2, state, 3), "nv_rnbinom: .*`prob` or `mu`")
  expect_refused(jit(\(p) nv_rbinom(2, state, 3, p))(2), "nv_rbinom: `size` or `prob` is not valid")
})
