# The parts that likelihoods are commonly made of, inside traceable().
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

test_that("regressions run", {
  expect_as_r(\(p) { eta <- m %*% p; -sum(k * eta - exp(eta) - lgamma(k + 1)) })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + dnorm(z[i], m[i, ] %*% p, log = TRUE); -s })
  expect_as_r(\(p) { u <- outer(z, p); u <- exp(u - apply(u, 1, max)); u[cbind(1:n, id)] })
  expect_as_r(\(p) log(prop.table(exp(cbind(0, z * p[1], z * p[2])), 1)))
  expect_as_r(\(p) { cuts <- c(-Inf, cumsum(exp(p)), Inf); diff(plogis(cuts))[id] })
  expect_as_r(\(p) Reduce("+", Map(\(w, mu) w * dnorm(z, mu), p, 1:3)))
  expect_as_r(\(p) sum(mapply(dnorm, z, mean = p, MoreArgs = list(log = TRUE))))
  expect_as_r(\(p) sum(sapply(1:n, \(i) { if (k[i] == 0) return(0); log(k[i] + p[2]) })))
  expect_as_r(\(p) { l <- rep(NA, n); for (i in 1:n) l[i] <- if (k[i]) p[1] * k[i] else p[2]; l })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + with(d[i, ], z * p[1] + k); s })
  expect_as_r(\(p) sapply(1:3, \(j) { i <- which(id == j); sum(dnorm(z[i], m[i, ] %*% p)) }))
})

test_that("parameters are unpacked", {
  expect_as_r(\(p) { q <- split(p, c("u", "u", "v")); sum(q$u) * q$v })
  expect_as_r(\(p) { p[names(p) %in% c("a", "b")] <- exp(p[c("a", "b")]); p })
  expect_as_r(\(p) { attach(as.list(p), name = "given"); on.exit(detach("given")); a * b })
  expect_as_r(function(p) {
    root <- diag(3)
    i <- 0
    for (r in 1:3) for (c in 1:3) if (r > c) { i <- i + 1; root[r, c] <- p[i] }
    root %*% t(root)
  })
  expect_as_r(function(p) {
    unpack <- \(x) if (x < 0) NULL else list(v = x^2, w = 1)
    q <- unpack(p[1])
    if (is.null(q)) return(9)
    q$v + q$w
  })
})

test_that("filters and recursions are traced once", {
  expect_as_r(function(p) {
    a <- c(0, 0)
    v <- diag(2)
    move <- matrix(c(p[1], 1, 0, p[3] / 4), 2)
    see <- t(c(1, 0))
    total <- 0
    for (t in 1:n) {
      a <- move %*% a
      v <- move %*% v %*% t(move) + diag(2)
      if (is.na(y[t])) next
      f <- see %*% v %*% t(see) + 1
      r <- y[t] - see %*% a
      gain <- v %*% t(see) %*% solve(f)
      a <- a + gain %*% r
      v <- v - gain %*% see %*% v
      total <- total + log(det(f)) + t(r) %*% solve(f, r)
    }
    c(total)
  })
  expect_as_r(function(p) {
    f <- c(0.5, 0.5)
    for (t in 1:n) {
      seen <- if (is.na(y[t])) rep(1, 2) else dnorm(y[t], p[1:2])
      f <- f %*% matrix(c(0.9, 0.2, 0.1, 0.8), 2) %*% diag(seen)
      f <- f / sum(f)
    }
    f
  })
  expect_as_r(\(p) { for (t in 1:n) for (j in 1:2) if (t > j) z[t] <- z[t] + p[j] * z[t - j]; z })
  expect_as_r(\(p) { for (t in 2:n) for (j in 1:min(2, t - 1)) z[t] <- p[j] * z[t - j] + 1; z })
  expect_as_r(\(p) { lag <- c(0, 0, 0); for (x in z) lag <- c(x + sum(lag * p), lag[-3]); lag })
  expect_as_r(\(p) { for (i in 1:n) { if (i == 1 || id[i] != id[i - 1]) h <- p; h <- h * i }; h })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + ifelse(i == 1, 0, z[i - 1]) * p[[1]]; s })
  expect_as_r(function(p) {
    update <- \(state, x) list(mean = state$mean + x * p[1], variance = state$variance * p[2])
    state <- list(mean = 0, variance = diag(2))
    for (x in z) state <- update(state, x)
    state
  })
  expect_as_r(\(p) { j <- 0; repeat { j <- j + 1; if (ppois(j, exp(p[1])) > 0.999) break }; j })
})

# nolint end
