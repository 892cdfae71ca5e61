# Loops that lengthen a vector, a matrix or a list. Shorter loops than these are unrolled.

x <- sin(1.7 * 1:14)
gaps <- replace(x, c(1:3, 7, 14), NA)
n <- length(x)

rolls <- \(f, ...) expect_as_r(f, ..., slopes = FALSE)
unrolls <- \(f, ...) expect_as_r(f, ..., slopes = FALSE, unrolled = 1L)

# nolint start: semicolon_linter, brace_linter. One row for each idiom.

test_that("a write past the end is traced once", {
  expect_as_r(\(p) { h <- NULL; h[1] <- 1; for (t in 2:n) h[t] <- p[1] * h[t - 1] + x[t]; h })
  rolls(\(p) { h <- c(first = 1L); for (t in 1:n) h[[t + 1]] <- p[2] * h[[t]]; h })
  rolls(\(p) { h <- vector(); for (t in 1:n) if (!is.na(gaps[t])) h[2 * t] <- p[1] * t; h })
  rolls(\(p) { h <- 1; for (t in 2:n) h[t] <- p[1] + is.na(h[t]) + is.na(h[t + 20]); h })
  rolls(\(p) { h <- c(); k <- 0; for (e in x) if (e > 0) { k <- k + 1; h[k] <- e * p[1] }; h })
  rolls(\(p) { h <- 1; t <- 1; while (t < n) { t <- t + 1; h[t] <- h[t - 1] * p[1] }; h })
  rolls(\(p) { h <- k <- 0; for (i in 1:9) for (e in x) { k <- k + 1; h[k] <- e * p[1] + i }; h })
  expect_as_r(function(p) {
    h <- 0.5
    for (t in 2:n) {
      if (h[t - 1] > p[1]) h[t] <- h[t - 1] * p[3] else h[t] <- x[t] + p[2]
      if (h[t] > 5) return(h[2] * x)
    }
    h
  })
})

test_that("so is c() or append()", {
  expect_as_r(\(p) { v <- c(); for (t in 1:n) v <- c(v, p["a"] * x[t]); v })
  rolls(\(p) { v <- 1:2; for (e in x) v <- append(v, sum(tail(v, 2)) * p[[1]] + v[length(v)]); v })
  rolls(\(p) { v <- 0; for (e in x) v <- c(v, length(v), mean(v) + p[[1]] * max(v)); v })
  rolls(\(p) { v <- c(); for (e in gaps) { if (is.na(e)) next; v <- c(v, e * p[[1]]) }; v })
  rolls(\(p) { v <- c(); for (t in 1:n) { v <- c(v, t * p[[1]]); if (t > 10) break }; v })
  rolls(\(p) { v <- c(); for (e in x) if (e > p[1]) v <- c(v, e) else v <- c(v, p[[2]]); v })
  rolls(\(p) { v <- c(); for (i in 1:10) for (j in 1:i) v <- c(v, x[j] * p[[1]] + i); v })
  rolls(\(p) { v <- c(); for (i in 1:10) for (j in 1:10) v <- c(v, x[j] * p[[1]] + i); v })
  rolls(\(p) { v <- c(); add <- \(e) v <<- c(v, e); sapply(x, \(e) add(e * p[[1]])); v })
  rolls(function(p) {
    v <- c()
    for (t in 1:n) {
      if (x[t] * p[2] > 1.5) return(0 * x[1:9])
      if (!is.na(gaps[t])) v <- c(v, gaps[t] * p[[1]])
    }
    v
  })
})

test_that("so is a growing matrix", {
  expect_as_r(\(p) { m <- NULL; for (e in x) { row <- e * p; m <- rbind(m, row) }; m })
  rolls(\(p) { m <- cbind(1:2); for (e in x) m <- cbind(m, m[, ncol(m)] * p[[1]] + e); m })
})

test_that("so is a list that is filled", {
  expect_as_r(\(p) { l <- list(); for (t in 1:n) l[[t]] <- p * x[t]; do.call(rbind, l) })
  rolls(\(p) { l <- vector("list", 16); for (t in 2:n) l[[t]] <- p * t; c(unlist(l), lengths(l)) })
  rolls(\(p) { l <- list(diag(2)); for (e in x) l <- c(l, list(l[[length(l)]] * p[1] + e)); l })
  rolls(\(p) { l <- list(); for (t in 1:n) l[[t]] <- list(t = t, v = p * t, s = "a"); l[[9]][1:2] })
})

test_that("an inner loop that is unrolled where it is short is still rolled where it is long", {
  f <- \(p) { v <- 1; for (k in c(3, 200)) for (j in 1:k) v <- c(v, cosh(j * p[[1]])); v }
  graph <- with_backend("kernels", jit_explain(jit(traceable(f)), usual_points[[1]]))$graph
  expect_lt(sum(gregexpr("cosh", toString(format(graph)))[[1]] > 0), 20)
})

test_that("names that differ between the steps cannot be read", {
  named <- stats::setNames(x, letters[1:n])
  expect_untraceable(\(p) { v <- c(); for (t in 1:n) v <- c(v, named[t] * p[1]); v["e"] }, "names")
})

test_that("other growth is unrolled", {
  unrolls(\(p) { v <- c(); for (e in x) v <- c(e * p[[1]], v); v })
  unrolls(\(p) { v <- c(); for (e in x) v <- c(v, e * p); v })
  unrolls(\(p) { v <- 1; for (e in x) { old <- v; v <- c(v, e * p[[1]]) }; c(old, v) })
  unrolls(\(p) { v <- 1:2; for (t in 1:n) v <- c(v, sum(v[-t]) * p[[1]] / 9); v })
  unrolls(\(p) { v <- 1; for (t in 1:n) { v <- c(v, p[[1]]); if (t == 9) v <- 2 }; v })
  unrolls(\(p) { l <- list(); for (t in 1:n) l[[2 * t]] <- p[1]; c(unlist(l), lengths(l)) })
  unrolls(function(p) {
    v <- 1
    fill <- \() for (t in 1:n) { v <<- c(v, p[[1]]); if (t > 11) return(rev(v)) }
    c(fill(), v)
  })
})

test_that("a length that a traced test decides is an error", {
  expect_untraceable(\(p) { v <- 1; for (e in x) if (e > p[1]) v <- c(v, e); v }, "depending on")
  expect_untraceable(function(p) {
    v <- 1
    for (t in 1:n) { v <- c(v, 1); if (t > 4 && x[t] > p[1]) break }
    v
  }, "depending on")
})

# nolint end
