# The loops of plain R reach the back end in the form that one would give them by hand.

y <- sin(seq_len(200))
gappy <- replace(y, c(7, 50, 51), NA)
group <- rep(c(2, 1, 3, 3), 50)
n <- length(y)

# `f` gives R's value and slope, from a graph with so many `scans` and no `absent` word.
expect_rewritten <- function(f, scans, absent = c("while", "dynamic_", "check", "gather")) {
  p <- c(0.3, 0.2, 0.6)
  got <- jit(value_and_gradient(traceable(f)))(p)
  expect_equal(as.double(got$value), f(p))
  expect_equal(as.double(got$grad$p), numDeriv::grad(f, p), tolerance = 1e-7)
  plain <- \(p) traceable(f)(as_bare(p, "f64"))
  text <- capture.output(print(trace_fn(plain, list(p = nv_aval("f64", 3L)), optimize = TRUE)))
  expect_identical(sum(grepl("= scan", text, fixed = TRUE)), scans)
  for (word in absent) expect_false(any(grepl(word, text, fixed = TRUE)), label = word)
}

test_that("a recurrence carries its lags, and not the vector", {
  expect_rewritten(scans = 1L, function(p) {
    h <- numeric(n)
    h[1] <- 1
    for (t in 2:n) h[t] <- p[1] + p[2] * y[t - 1]^2 + p[3] * h[t - 1]
    sum(log(h) + y^2 / h)
  })
  expect_rewritten(scans = 1L, function(p) {
    e <- numeric(n)
    t <- 4
    while (t <= n) {
      e[t] <- y[t] - sum(p * e[t - 1:3])
      t <- t + 1
    }
    sum(e^2)
  })
  expect_rewritten(scans = 1L, function(p) {
    a <- numeric(n + 1)
    total <- 0
    for (t in 1:n) {
      if (is.na(gappy[t])) {
        a[t + 1] <- p[1] * a[t]
      } else {
        total <- total + log1p((gappy[t] - a[t])^2)
        a[t + 1] <- p[1] * a[t] + p[2] * gappy[t]
      }
    }
    total
  })
})

test_that("sums need no loop, also with early exits, groups and inner loops", {
  expect_rewritten(scans = 0L, absent = c("while", "dynamic_update"), function(p) {
    total <- 0
    for (i in seq_along(y)) {
      z <- p[1] + p[2] * y[i]
      if (z <= 0) {
        return(1e10)
      }
      total <- total - log(z)
    }
    total
  })
  expect_rewritten(scans = 0L, absent = c("while", "dynamic_update"), function(p) {
    sums <- numeric(3)
    for (i in 1:n) sums[group[i]] <- sums[group[i]] + (y[i] - p[group[i]])^2
    sum(log(sums))
  })
  expect_rewritten(scans = 0L, absent = c("while", "dynamic_update"), function(p) {
    total <- 0
    for (i in 2:80) for (j in 1:(i - 1)) total <- total + exp(-p[1] * (y[i] - y[j])^2)
    total
  })
})

test_that("the loops of a solver's function are rewritten too", {
  expect_rewritten(scans = 0L, absent = character(), function(p) {
    score <- function(centre) {
      total <- 0
      for (i in 1:n) total <- total + tanh(p[1] * y[i] + p[2] - centre)
      total
    }
    uniroot(score, c(-2, 2), tol = 1e-13)$root
  })
})

test_that("a heavy search that may stop early keeps its `while`", {
  search <- function(p) {
    x <- rep(y, 5)
    changes <- numeric(5000)
    for (step in 1:5000) {
      x <- p[1] * sin(x)
      changes[step] <- sum(x^2)
      if (changes[step] < 1e-12) break
    }
    sum(changes)
  }
  expect_rewritten(search, scans = 0L, absent = character())
})

test_that("what a skipped step would compute reaches no derivative", {
  rows <- cbind(gappy, y, 1)
  f <- function(p) {
    total <- h <- 0
    for (i in 1:n) if (!is.na(gappy[i])) total <- total + exp(drop(rows[i, ] %*% p)) * gappy[i]
    for (i in 1:n) {
      h <- p[1] * h + y[i]
      if (h > 0) total <- total + sqrt(h)^3 * log(h + p[2]) * p[3]
    }
    total
  }
  p <- c(0.3, 0.2, 0.6)
  expect_equal(as.double(jit(gradient(traceable(f)))(p)$p), numDeriv::grad(f, p), tolerance = 1e-7)
  curvature <- as.double(unlist(lapply(jit(hessian(traceable(f)))(p)$p, as.double)))
  wanted <- numDeriv::hessian(f, p, method.args = list(d = 1e-3))
  expect_equal(curvature, as.double(wanted), tolerance = 1e-4)
})
