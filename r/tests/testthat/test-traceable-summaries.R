# Summaries, groups, order statistics and filters in plain R.

z <- c(1.2, -0.4, 2.2, 0.1, 0.7, 1.9)
gappy <- replace(z, 4, NA)
table_of <- function(p) cbind(u = z * p[1], v = sin(z + p[2]), w = z^2 * p[3])

test_that("ranges and means are R's", {
  expect_all_as_r(function(p) {
    x <- z * p
    list(
      range(x), range(p > 0), range(p, NA, 7, na.rm = TRUE), range(list(p, Inf), finite = TRUE),
      range(x[x > 0]), mean(x, 0.2), mean(x, trim = 0.5), mean(gappy * p, 0.25, TRUE),
      weighted.mean(x, 0:5), weighted.mean(gappy, exp(x), na.rm = TRUE), weighted.mean(x),
      weighted.mean(c(Inf, p), 0:3), diff(x, 2), diff(table_of(p), differences = 2),
      diff(ts(z) * p[1]), sweep(table_of(p), 2, p), scale(table_of(p)), scale(z, p[1], p[2])
    )
  })
  expect_as_r(\(p) c(range(gappy * p), mean(gappy * p, 0.2), weighted.mean(p, c(1, NA, 1))))
})

test_that("sums along margins keep R's names", {
  expect_all_as_r(function(p) {
    x <- table_of(p)
    cube <- array(x, c(3, 2, 3), list(NULL, c("a", "b"), names(p)))
    list(
      rowSums(x), colSums(x > 0), colMeans(x * gappy, na.rm = TRUE), rowMeans(cube, dims = 2),
      colSums(cube), rowSums(data.frame(z, y = z * p[1])), rowSums(t(p))
    )
  })
  expect_untraceable(\(p) rowSums(p), "at least two dimensions")
})

test_that("variances and correlations follow `use`", {
  expect_all_as_r(function(p) {
    x <- table_of(p)
    holed <- replace(x, c(1, 8), NA)
    list(
      var(x[, 1]), sd(x), sd(x[x > 0]), var(gappy * p, na.rm = TRUE), var(x), var(x, z),
      cor(x), cor(x[, 2], z), cov(unname(x), x[, 1:2]), cov(as.data.frame(x)),
      var(holed, na.rm = TRUE), cor(holed, use = "complete"), cov(holed, use = "pairwise"),
      cor(holed, use = "pairwise")
    )
  })
  expect_as_r(function(p) {
    holed <- replace(table_of(p), 1, NA)
    list(var(p[1]), sd(p[p > 9]), cov(holed), cor(holed), cor(cbind(1, p)), cor(t(p)))
  })
  expect_untraceable(\(p) cov(c(p, NA), 1:4, "all.obs"), "missing observations")
  expect_untraceable(\(p) cor(p, 1:3, method = "spearman"), "only Pearson's method")
})

test_that("sorting treats ties and NA as R does", {
  tied <- c(2, NA, 1, 2, -1, NA, 1)
  expect_all_as_r(function(p) {
    x <- tied * p[[2]]
    list(
      sort(unname(p)), sort(table_of(p), TRUE), order(x), order(x, decreasing = TRUE),
      order(x, na.last = FALSE), order(x, na.last = FALSE, decreasing = TRUE),
      order(c("b", "a", "b", "a", "a", "b", "b"), -x), rank(p), rank(x), rank(x, "keep", "min"),
      rank(x, ties.method = "max"), rank(x, ties.method = "last"), rank(x, FALSE, "first"),
      which.max(x), which.min(x), z[order(z * p)]
    )
  })
  expect_as_r(\(p) list(sort(p), p[which.max(p)], sort(tied * p[[1]], na.last = TRUE)))
  expect_untraceable(\(p) sort(c(p, NA)), "NA cannot be dropped")
  expect_untraceable(\(p) names(sort(p)), "may differ")
  expect_untraceable(\(p) which.max(p * NA), "no element is a number")
})

test_that("medians and quantiles are R's", {
  expect_all_as_r(function(p) {
    x <- z * p
    list(
      median(x), median(p), median(gappy * p, TRUE), median(x[x > 0]), quantile(x), IQR(x), mad(x),
      quantile(gappy * p, c(0.1, 1), na.rm = TRUE), quantile(z, plogis(p), names = FALSE),
      quantile(x, 1:3 / 6, type = 1), quantile(x, 1:3 / 6, type = 2), quantile(x, 0.4, type = 8)
    )
  })
  expect_as_r(\(p) c(median(gappy * p), median(p[p > 9])) |> unname())
  expect_as_r(\(p) quantile(c(p, Inf, Inf), c(NA, 0.5, 0.9)))
  expect_untraceable(\(p) quantile(gappy * p), "missing values")
})

test_that("summaries by groups are R's", {
  g <- factor(c("b", "a", "b", NA, "a", "b"), c("a", "b", "c"))
  h <- c(2, 2, 1, 1, 2, 1)
  expect_all_as_r(function(p) {
    x <- z * p
    list(
      rowsum(x, h), rowsum(table_of(p) * gappy, letters[h], FALSE, TRUE),
      as.matrix(rowsum(data.frame(x, z), h)), tapply(x, h, sum),
      tapply(x, list(g = g, h = h), mean, default = 0),
      tapply(gappy * p, h, "mean", na.rm = TRUE), tapply(x > 0, h, sum), tapply(x, h, max),
      tapply(z, h, \(v) sum(v * p[1])), ave(x, g), ave(x, g, h, FUN = sum), ave(x),
      ave(x, h, FUN = cumsum)
    )
  }, unrolled = 1)
  expect_as_r(\(p) tapply(z * p, g, sum))
})

test_that("the graph of sums by groups does not grow with their number", {
  size_for <- function(count) {
    g <- rep(seq_len(count), 2)
    f <- \(p) sum(tapply(g * p, g, mean), ave(g * p, g), rowsum(g * p, g))
    length(format(trace_fn(traceable(f), list(p = 1))) |> strsplit("\n") |> unlist())
  }
  expect_identical(size_for(200), size_for(100))
})

test_that("filters are R's", {
  expect_all_as_r(function(p) {
    x <- table_of(p)
    list(
      stats::filter(z, p, circular = TRUE), stats::filter(x, p[1:2], sides = 1, circular = TRUE),
      stats::filter(sin(1:40), sin(1:34 * p[1]), circular = TRUE), stats::filter(z, p[1], "r"),
      stats::filter(ts(z, start = 2000), p / 3, "recursive", init = p),
      stats::filter(x, p[1:2], "recursive", init = x[1:2, ]), z - stats::filter(z, p[1], "r")
    )
  })
  expect_as_r(function(p) {
    list(stats::filter(z, p[1:2]), stats::filter(gappy, p, sides = 1), stats::filter(gappy, p, "r"))
  })
  expect_as_r(\(p) sum(stats::filter(z, p), na.rm = TRUE))
})
