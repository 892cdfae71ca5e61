# Branches, loops and jumps, inside traceable().
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

test_that("a branch merges what either side assigns", {
  expect_as_r(\(p) if (p[1] > 0) p[2] else if (p[2] > 1) 0 else -p[3])
  expect_as_r(\(p) { x <- 1; w <- z; if (p[1] > 0) { x <- p[2]; w[2] <- 0 } else w <- w^2; x * w })
  expect_as_r(\(p) { if (p[1] > 0) x <- p[2] else x <- 2L; if (round(p[1])) x <- -x; x })
  expect_as_r(\(p) { if (p[1] > 0) x <- p[2]; if (p[1] > 0) x else 0 })
  expect_as_r(\(p) { if (p[1] > 0) only <- p[2]; only })
  expect_as_r(\(p) { if (p[1] > 0) z <- z * p[2]; z })
  expect_as_r(\(p) { l <- list(u = 1, s = "x"); if (p[1] > 0) l$u <- p[2]; l$u * nchar(l$s) })
  expect_as_r(\(p) { if (p[1] > 0) tmp <- 1:3 else tmp <- "unused"; p[2] })
  expect_as_r(\(p) { if (p[1] > p[3]) { t <- p[1]; p[1] <- p[3]; p[3] <- t }; p })
  expect_as_r(\(p) c(p[1] > 0 && p[2] > 1, p[1] > 0 || p[2] > 1, is.null(z) || p[3] > 0))
  expect_as_r(\(p) { x <- 0; p[1] > 0 && (x <- p[2]) > 0; x })
  expect_as_r(\(p) { if (p[1] > 0) only <- 1; exists("only", inherits = FALSE) })
  expect_as_r(\(p) { x <- NULL; if (p[1] > 0) x <- p[2]; if (is.null(x)) p[3] else x })
  expect_untraceable(\(p) sum(if (p[1] > 0) p else z), "3 numbers or 6 numbers")
  expect_untraceable(\(p) if (p > 0) 1 else 2, "length")
})

test_that("switch() takes numbers and text", {
  expect_as_r(\(p) switch(1 + (p[1] > 0), p[2], p[3]^2))
  expect_as_r(\(p) switch("log", identity = p, log = exp(p), stop("no such link")))
  expect_as_r(\(p) { x <- 1; switch(2 + (p[1] > 0), x <- 5, x <- p[2]); x })
  expect_as_r(\(p) switch(if (p[1] > 0) "up" else "down", up = p[2], down = -p[3]))
  expect_as_r(\(p) { s <- "a"; if (p[1] > 0) s <- "b"; if (s == "a") p[s] else 2 * p[[s]] })
  expect_as_r(\(p) sapply(ch, \(s) switch(s, a = p[[1]], b = , c = p[[2]]^2)))
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + switch(as.character(g[i]), a = p[1], 2); s })
  expect_as_r(\(p) { l <- list(s = if (p[1] > 0) "u" else "vv", p = p); nchar(l$s) })
  expect_as_r(\(p) { link <- if (p[1] > 0) exp else function(x) x^2; link(p[2]) })
})

test_that("a for loop is traced once", {
  expect_as_r(\(p) { s <- 0; for (i in seq_along(z)) s <- s + (z[i] - p[1])^2; s + i })
  expect_as_r(\(p) { s <- 0; for (x in z * p[1]) s <- s * p[2] + x; s })
  expect_as_r(\(p) { h <- rep(1, n); for (t in 2:n) h[t] <- p["a"] * z[t - 1] + h[t - 1]; h })
  expect_as_r(\(p) { b <- numeric(n); for (t in (n - 1):1) b[t] <- p[1] * b[t + 1] + z[t]; b })
  expect_as_r(\(p) { s <- 0; for (i in c(5, 2, 2, 6)) s <- s * p[1] + z[i]; s })
  expect_as_r(\(p) { s <- 0; for (x in seq(0.1, 0.9, by = 0.2)) s <- s + exp(p[1] * x); s })
  expect_as_r(\(p) { for (i in 1:n) for (j in 1:3) m[i, j] <- m[i, j] * p[j] + i; m })
  expect_as_r(\(p) { s <- 0; for (i in 1:5) for (j in (i + 1):n) s <- s + z[i] * z[j] * p[1]; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) for (j in seq_len(k[i])) s <- s + log(j + p[2]); s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) for (j in 0:k[i]) s <- s + p[1]^j; s })
  expect_as_r(\(p) { s <- 0; for (i in 2:n) for (j in rev(seq_len(i - 1))) s <- s * p[1] + j; s })
  expect_as_r(\(p) { s <- 0; for (t in 4:n) s <- s + sum(p * z[(t - 1):(t - 3)] + z[t - 1:3]); s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + sum((z[-i] - z[i] * p[1])^2); s })
  expect_as_r(\(p) { s <- numeric(3); for (i in 1:n) s[g[i]] <- s[g[i]] + z[i] * p[id[i]]; s })
  expect_as_r(\(p) { a <- array(0, c(2, 3, 4)); for (t in 2:4) a[, , t] <- a[, , t - 1] + p; a })
  expect_as_r(\(p) { a <- p; for (t in 1:n) { a <- a * m[t, ] + 1; a <- a / sum(abs(a)) }; a })
  expect_as_r(\(p) { l <- list(u = 0, v = p); for (i in 1:n) l$u <- l$u + l$v[id[i]]; l$u })
  expect_as_r(\(p) { s <- p[1]; for (i in integer()) s <- 0; c(s, length(i)) })
  expect_as_r(\(p) { s <- 0; for (i in 1:3) { i <- i * p[1]; s <- s + i }; s })
  expect_as_r(\(p) { for (t in 1:n) s <- if (t == 1) p[1] else s * p[2] + z[t]; s })
  expect_as_r(\(p) { s <- NULL; for (t in 1:n) s <- if (is.null(s)) p else s * z[t]; s })
  expect_as_r(\(p) { s <- 0; for (t in 1:n) s <- s + p * z[t]; s })
})

test_that("a loop goes through groups, rows and text", {
  expect_as_r(\(p) { s <- 0; for (j in unique(id)) s <- s + sum(z[id == j] * p[j])^2; s })
  expect_as_r(\(p) { s <- 0; for (l in levels(g)) s <- s + sum(z[g == l] - p[l])^2; s })
  expect_as_r(\(p) { s <- 0; for (l in unique(ch)) s <- s + sum(z[ch == l] - p[l])^2; s })
  expect_as_r(\(p) { s <- 0; for (name in names(p)) s <- s * 2 + p[[name]]; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + log(sum(exp(p[1] * z)[z >= z[i]])); s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + d$z[i] * p[d$g[i]] + d[i, "k"]; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) { r <- d[i, ]; s <- s + r$z * p[r$ch] }; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + if (g[i] == "a") p[1] else p[2]^2; s })
  expect_as_r(\(p) { s <- 0; for (i in 2:n) if (ch[i] != ch[i - 1]) s <- s + p[1] * i; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + d[[i, "z"]] * p[d[[i, 3]]]; s })
  expect_as_r(\(p) { d$mu <- 0; for (i in 1:n) d$mu[i] <- p[1] * d$z[i]; d$mu })
  expect_as_r(\(p) { d$mu <- 0; for (i in 1:n) d[i, "mu"] <- p[1] * d[i, "z"]; d$mu })
  expect_as_r(\(p) { x <- numeric(n); for (j in 1:3) x[id == j] <- p[j]; x })
})

test_that("other loops are unrolled, and listed", {
  once <- \(f) expect_as_r(f, unrolled = 1)
  once(\(p) { v <- c(); for (i in 1:n) v <- c(v, p[1] * i); v })
  once(\(p) { v <- 1; for (i in 2:n) v[i] <- p[1] * v[i - 1]; v })
  once(\(p) { r <- NULL; for (i in 1:4) r <- rbind(r, p * i); r })
  once(\(p) { s <- 0; for (i in 1:n) s <- s + sum(z[1:i]) * p[1]; s })
  once(\(p) { l <- list(); for (i in 1:4) l[[i]] <- p * i; do.call(cbind, l) })
  once(\(p) { s <- 0; for (x in list(1, 2:3, z)) s <- s + sum(x * p[1]); s })
  once(\(p) { s <- 0; for (i in 1:n) s <- s + sum(z[k[i] - 2]) * p[1]; s })
  once(\(p) { s <- 0; for (j in 1:3) { e <- d[id == j, ]; s <- s + e$z[nrow(e)] * p[j] }; s })
  once(\(p) { for (i in 1:3) assign(paste0("b", i), p[[i]]); b1 * b2 + get("b3") })
  once(\(p) { l <- list(1, 2, 3, 4); for (i in 1:4) if (l[[i]] > p[2]) break; i })
  once(\(p) { s <- "a"; for (i in 1:n) if (z[i] > p[2]) s <- paste0(s, "b"); nchar(s) })
  once(\(p) { s <- 0; for (i in 1:4) s <- s + sum(p[-i]); s })
  once(\(p) unlist(Map(\(u, v) sum(u * v), list(z, 1:2, 3), p)))
})

test_that("a first step that differs is run on its own", {
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + sum(z[i - 1]) * p[1]; s })
  expect_as_r(\(p) { for (t in 1:n) { s <- if (t > 1) s + last * p[1] else 0; last <- z[t] }; s })
})

test_that("while and repeat are one loop", {
  expect_as_r(\(p) { x <- 5; while (x > p[2]) x <- x / 2 + p[2] / 10; x })
  expect_as_r(\(p) { j <- 1; while (j < n) { p <- p * sum(z[j:(j + 2 - 1)]); j <- j + 2 }; p })
  expect_as_r(\(p) { x <- p[1]; while (x < 0) x <- x + 0.25; x })
  expect_as_r(\(p) { i <- s <- 0; while ((i <- i + 1) <= n) s <- s + z[i] * p[1]; s + i })
  expect_as_r(\(p) { i <- 1; while (i <= n && z[i] < p[2]) i <- i + 1; i })
  expect_as_r(\(p) { x <- 1; repeat { old <- x; x <- cos(x * p[1] / 2); if (x == old) break }; x },
              usual_points[[1]])
  expect_as_r(function(p) {
    term <- total <- j <- 1
    done <- FALSE
    while (!done) { term <- term * p[3] / j; total <- total + term; j <- j + 1; done <- j > 30 }
    total
  })
  expect_as_r(\(p) { s <- 0; for (x in z^2) { while (x > p[2]) x <- x / 2; s <- s + x * p[1] }; s })
  expect_as_r(\(p) { while (TRUE) { p <- p / 2; if (max(abs(p)) < 0.11) return(p) } })
})

test_that("jumps come from any depth", {
  expect_as_r(\(p) { if (any(p[1:2] <= 0)) return(1e3); sum(log(p[1:2])) })
  expect_as_r(\(p) { if (p[1] < 0) return(Inf); if (p[2] > 2) return(NA); p[3] })
  expect_as_r(\(p) 1 + sum(z * (if (p[1] > 0) return(p[2]) else p[3])))
  expect_as_r(\(p) { s <- 0; for (i in 1:n) { if (is.na(y[i])) next; s <- s + y[i] * p[1] }; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) { s <- s + z[i] * p[2]; if (s > 2) break }; s + i })
  expect_as_r(\(p) { r <- NULL; for (i in 1:n) if (z[i] > p[3]^2) { r <- i; break }; r %||% 0 })
  expect_as_r(\(p) { for (i in 1:n) if (z[i] * p[1] > 0.6) return(i * p[2]); -1 })
  expect_as_r(function(p) {
    s <- 0
    for (i in 1:n) {
      for (j in 1:i) {
        if (j == 2) next
        s <- s + p[2] * z[j]
        if (s > 8) return(-s)
        if (z[j] > p[3]) break
      }
      if (s > 3 && i > 4) break
    }
    s * j
  }, usual_points[[1]], usual_points[[2]], c(a = 0, b = 2.5, c = 9))
  expect_as_r(\(p) { f <- \(x) { if (x < 0) return(0); x^2 }; f(p[1]) + f(p[3]) })
  expect_as_r(\(p) { f <- \(x) x + 1; f(if (p[1] > 0) return(p[2]) else p[3]) * 2 })
  expect_as_r(\(p) local({ if (p[1] > 0) return(p[2]); p[3] }) * 2)
})

test_that("the apply family is traced once", {
  expect_as_r(\(p) sapply(1:n, \(i) p[[1]] * z[i]))
  expect_as_r(\(p) sapply(z, \(x, w) x * w, w = p))
  expect_as_r(\(p) sapply(p, \(x) if (x > 0) log(x) else x))
  expect_as_r(\(p) sapply(1:3, \(i) sapply(1:n, \(j) p[[i]] * z[j])))
  expect_as_r(\(p) sapply(1:3, \(i) diag(2) * p[i], simplify = "array"))
  expect_as_r(\(p) vapply(z, \(x) c(u = x, v = x * p[[1]]), c(u = 0, v = 0)))
  expect_as_r(\(p) sum(unlist(lapply(z, \(x) exp(p[1] * x)))))
  expect_as_r(\(p) do.call(rbind, lapply(1:4, \(i) p * i)))
  expect_as_r(\(p) { l <- lapply(1:3, \(i) list(u = p[i], v = i)); l[[2]]$u * l[[3]]$v })
  expect_as_r(\(p) mapply(\(u, v, w) u * v + w, z, 1:3, MoreArgs = list(w = p[[1]])))
  expect_as_r(\(p) unlist(Map(`*`, p, 1:3)))
  expect_as_r(\(p) list(apply(m, 1, \(r) sum(r * p)), apply(m * p, 2, max)))
  expect_as_r(\(p) apply(m * p, 1, cumsum))
  expect_as_r(\(p) apply(m, 1:2, \(x) if (x > p[1]) x else p[[2]]))
  expect_as_r(\(p) apply(d[1:2], 1, \(r) r[["z"]] * p[[1]] + r[["k"]]))
  expect_as_r(\(p) list(outer(p, z), outer(z, p, "-"), outer(1:2, 1:3, \(i, j) p[i] * j)))
  expect_as_r(\(p) Vectorize(\(u, v) if (u > v) u else v * p[[2]])(z, p[[1]]))
  expect_as_r(\(p) Reduce(\(h, x) h * p[[1]] + x, z, accumulate = TRUE))
  expect_as_r(\(p) Reduce(\(x, h) h * p[[1]] + x, z, 1, right = TRUE, accumulate = TRUE))
  expect_as_r(\(p) Reduce(`+`, lapply(1:5, \(i) p * i)))
  expect_as_r(\(p) c(sum(unlist(sapply(integer(), \(i) p))), replicate(3, p[[1]])))
  expect_as_r(\(p) sum(Filter(\(x) x > p[1], z)) * p[2])
})

test_that("random numbers are drawn as R draws them", {
  withr::local_preserve_seed()
  expect_as_r(\(p) { set.seed(1); mean(exp(p[1] * rnorm(5))) })
  expect_as_r(\(p) { set.seed(1); for (i in 1:4) p <- p * runif(1); p }, unrolled = 1)
  expect_as_r(\(p) { set.seed(1); replicate(4, p[[1]] * runif(1)) }, unrolled = 1)
  expect_as_r(\(p) { if (p[1] > 0) return(0); set.seed(1); p[2] * runif(1) })
  expect_untraceable(\(p) { set.seed(1); if (p[1] < 0) runif(1); runif(1) }, "random")
})

# nolint end
