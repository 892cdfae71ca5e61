# R's rules for numbers, recycling, attributes and NA, inside traceable().
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

test_that("logicals and integers count as they do in R", {
  expect_as_r(\(p) (p[1] > 0) + (p[2] > 0))
  expect_as_r(\(p) c(sum(p > 0), mean(p > 0), -(p > 0), TRUE * p))
  expect_as_r(\(p) (10L * (p[2] > 0))^-2L + prod(as.integer(p * 3 + 0.05)))
  expect_as_r(\(p) { j <- as.integer(p * 3 + 0.05); c(j %/% 2L, j %% 2L, j / 2L, j %/% 0L) })
  expect_as_r(\(p) c(p %% 0.7, p %/% 0.7, -5 %% p, (-8)^p, p^0, 0^p), slopes = FALSE)
  expect_as_r(\(p) 1 / c(-as.integer(p > 9), 0L * as.integer(p - 2.5), sum(-(p > 9)), -0 * p))
  expect_as_r(\(p) c(round(p * 7.1), round(p, 2), floor(p), ceiling(p), trunc(p), sign(p)),
              slopes = FALSE)
  expect_as_r(\(p) signif(c(p * 123.456, 0, Inf, NA), 2:4), slopes = FALSE)
  expect_as_r(\(p) c(xor(p > 0, p > 1), !p, p & 0, isTRUE(p[1] > 0), isFALSE(p[1] > 0)))
  expect_as_r(\(p) c(is.numeric(p), is.logical(p > 0), is.integer(sum(p > 0)), is.vector(p)) * p[1])
  expect_as_r(\(p) c(log(abs(p), 2), log(abs(p), base = 3), log10(p^2), log1p(p^2), expm1(p)))
  expect_as_r(\(p) { x <- p * 2.2; storage.mode(x) <- "integer"; x })
  expect_as_r(\(p) c(p[1] + .Machine$double.eps, pi * p[2], 1e-300 * p[3] * 1e300))
})

test_that("unequal lengths are recycled", {
  expect_as_r(\(p) p * z)
  expect_as_r(\(p) p * z[1:4])
  expect_as_r(\(p) m * p)
  expect_as_r(\(p) t(t(m) * p))
  expect_as_r(\(p) c(p * numeric(), p + NULL, sum(p[0]), prod(p[0]), p[1]))
  expect_as_r(\(p) pmin(pmax(z, p), 2))
  expect_as_r(\(p) ifelse(z > 0.5, p, -p[1:2]))
  expect_as_r(\(p) matrix(p[1]) * z)
  expect_untraceable(\(p) m * matrix(p, 3, 6), "non-conformable")
})

test_that("names, dim and dimnames are kept", {
  expect_as_r(\(p) exp(-p) * 2)
  expect_as_r(\(p) c(x = 1, y = 2, z = 3) * p)
  expect_as_r(\(p) (1:3 * p)["b"])
  expect_as_r(\(p) c(first = p[1], rest = p[-1], u = unname(p[2]), p[["c"]]))
  expect_as_r(\(p) abs(m * p[1])[, "z"])
  expect_as_r(\(p) list(cumsum(p), p > 0, is.na(p), pmax(p, 0), ifelse(p > 0, 1, 2)))
  expect_as_r(\(p) { names(p) <- c("u", "v", "w"); names(p)[2] <- "s"; p[c("s", "u")] })
  expect_as_r(\(p) p[grep("[bc]", names(p))] * sum(p[names(p) != "b"]))
  expect_as_r(\(p) p[setdiff(names(p), "a")] + ("d" %in% names(p)))
  expect_as_r(\(p) { x <- m * p[1]; rownames(x) <- letters[1:6]; x["c", "z"] + x["d", ] })
  expect_as_r(\(p) { x <- z * p[1]; dim(x) <- 2:3; dimnames(x) <- list(1:2, names(p)); x })
  expect_as_r(\(p) structure(p * 2, dim = c(1, 3)))
  expect_as_r(\(p) table(g) * p)
  expect_as_r(\(p) sum(table(g) * log(p^2)[names(table(g))]))
})

test_that("other attributes may hold traced values", {
  expect_as_r(\(p) { v <- sum(p^2); attr(v, "gradient") <- 2 * p; v + attr(v, "gradient") })
  expect_as_r(\(p) { v <- structure(1, slope = p); sum(attr(v, "slope") * 2) })
  expect_as_r(\(p) { v <- structure(list(), slope = p); sum(attributes(v)$slope * 2) })
  expect_as_r(\(p) { if (p[1] > 0) return(1e3); structure(sum(p^2), gradient = 2 * p) })
})

test_that("attributes that a traced test decides are never guessed", {
  either <- \(p) if (p[1] > 0) p["a"] else p["b"]
  expect_as_r(\(p) c(u = unname(either(p)), v = 1)["u"])
  expect_untraceable(\(p) names(either(p)) == "a", "`names`")
  expect_untraceable(\(p) attr(either(p), "names") == "a", "`names`")
  expect_untraceable(\(p) c(either(p), b = 5)["b"], "`names`")
  expect_untraceable(\(p) length(dim(if (p[1] > 0) matrix(p[1]) else p[[2]])), "`dim`")
  expect_untraceable(\(p) sum(attr(if (p[1] > 0) structure(1, w = 2) else 3, "w")), "`w`")
  expect_untraceable(\(p) inherits(if (p[1] > 0) structure(1, class = "w") else 3, "w"), "class")
  expect_untraceable(\(p) sum(z[if (p[1] > 0) TRUE else 2]), "logical")
})

test_that("NA is passed on", {
  expect_as_r(\(p) (y > p[1]) + 0)
  expect_untraceable(\(p) y > p[1], "bool cannot hold NA")
  expect_as_r(\(p) ifelse(y > p[1], p[2], y))
  expect_as_r(\(p) c(y > p[1] & FALSE, y > p[1] | TRUE, y > p[1] & TRUE, !(y > p[1]), 2))
  expect_as_r(\(p) c(any(y > p[2]), all(y > p[1]), any(y > p[2] + 9), all(y > p, na.rm = TRUE), 2))
  expect_as_r(\(p) c(sum((y - p[1])^2, na.rm = TRUE), mean(y * p, na.rm = TRUE)))
  expect_as_r(\(p) c(max(y * p[1]), max(y * p[1], na.rm = TRUE), min(p, NA), cumsum(y * p[1])))
  expect_as_r(\(p) c(pmax(y, p[1]), pmax(y, p[1], na.rm = TRUE), cummax(y * p[1])))
  expect_as_r(\(p) { r <- y - p[1]; sum(r[!is.na(r)]^2) })
  expect_as_r(\(p) { r <- y - p[1]; r[is.na(r)] <- 0; sum(r^2) })
  expect_as_r(\(p) sum(ifelse(is.na(y), 0, (y - p[1])^2)))
  expect_as_r(\(p) { ok <- complete.cases(y, z); sum(p[1] * y[ok] + z[ok]) })
  expect_as_r(\(p) sum(na.omit(y) * p[1]))
  expect_as_r(\(p) sum(na.omit(y * p[1])^2))
  expect_as_r(\(p) c(anyNA(y * p[1]), anyNA(p), any(is.na(log(p))), all(is.finite(p / 0))))
  expect_as_r(\(p) c(k * NA_integer_ + (p[1] > 0), NA^(p[1] * 0), (p[1] * 0 + 1)^NA))
  expect_as_r(\(p) if (y[4] > p[1]) 1 else 2)
  expect_as_r(\(p) c(y[4] > p[1] && p[1] > 0, y[4] > p[1] || p[1] > 0, 2))
  expect_as_r(\(p) { v <- sum(log(p + 1)); if (is.na(v) || is.infinite(v)) 1e3 else v })
  expect_as_r(\(p) { v <- sqrt(p); v[!is.finite(v)] <- -7; sum(v) })
  expect_as_r(\(p) sum(ifelse(p > 0, sqrt(p), 0)))
})

test_that("traced numbers can be looked up and compared", {
  expect_as_r(\(p) c(round(p) %in% c(0, 2), match(round(p), c(2, NA, 0, 2)), 2 %in% round(p)))
  expect_as_r(\(p) { s <- 0; for (i in 1:n) if (i %in% c(2, 5)) s <- s + p[1] * i; s })
  expect_as_r(\(p) { s <- 0; for (i in 1:n) if (g[i] %in% c("a", "c")) s <- s + p[1] * i; s })
  expect_as_r(\(p) c(findInterval(y, cumsum(exp(p))), findInterval(p, c(0, 1, 1))))
  expect_as_r(\(p) c(is.unsorted(p), is.unsorted(p * 0, strictly = TRUE), is.unsorted(y * p), 2))
  expect_as_r(\(p) c(identical(round(p[[1]]), 0), identical(p, p + 0), identical(p, "a")))
  expect_as_r(\(p) if (isTRUE(all.equal(p[[1]], 0.3))) 1 else 2, slopes = FALSE)
})

test_that("what is known is ordinary R", {
  expect_as_r(\(p) sum(model.matrix(~ g, d) * rep(p, each = n)))
  expect_as_r(\(p) p[as.integer(cut(z, c(-1, 0.5, 1.5, 3)))] * nchar(paste0(ch, k)))
  expect_as_r(\(p) sum(tapply(z, g, mean) * p) + coef(lm(z ~ k))[[2]] * p[1])
  expect_as_r(\(p) { o <- order(z); sum(cumsum(rev(exp(p[1] * z[o])))[!duplicated(id)]) })
  expect_as_r(\(p) p[1] * as.numeric(diff(as.Date("2020-01-01") + k)))
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + nchar(ch[i]); s * p })
})

test_that("data frames hold traced columns", {
  expect_as_r(\(p) with(d, sum((z - p[g])^2)))
  expect_as_r(\(p) { d$mu <- p[1] * d$z; sum(d$mu[d$g == "a"]) })
  expect_as_r(\(p) { d[["mu"]] <- p[1] * d$z; d[, "r"] <- d$k - d$mu; sum(d[d$k > 1, "r"]^2) })
  expect_as_r(\(p) { e <- data.frame(mu = p[1] * z, g = g); sum(e$mu[e$g != "b"]) / nrow(e) })
  expect_as_r(\(p) sum(transform(d, mu = p[1] * z)$mu^2))
  expect_as_r(\(p) sum(within(d, { mu <- p[1] * z; r <- k - mu })$r^2))
  expect_as_r(\(p) sum(subset(cbind(d, mu = p[1] * z), g == "a")$mu))
  expect_as_r(\(p) { d$z <- d$z * p[1]; as.matrix(d[, c("z", "k")]) })
  expect_as_r(\(p) { d$z[2] <- p[1]; d[3, "z"] <- p[2]; sum(d$z^2) })
  expect_as_r(\(p) sum((d[, 1:2] * p[1])^2))
  expect_as_r(\(p) sum(sapply(split(d, d$g), \(e) sum(e$z * p[1])^2)), unrolled = 1)
  expect_as_r(\(p) { d$r <- z - p[1]; sum(sapply(split(d, g), \(e) sum(e$r)^2)) }, unrolled = 1)
  expect_as_r(\(p) unsplit(lapply(split(z * p[1], g), cumsum), g), unrolled = 1)
})

test_that("time series keep their times", {
  series <- ts(z, start = 2000, frequency = 4)
  expect_as_r(\(p) sum((series - p[1])^2) + frequency(series * p[1]))
  expect_as_r(\(p) as.vector((series - p[1]) - p[2] * stats::lag(series - p[1], -1)))
  expect_as_r(\(p) as.vector(window(series * p[1], start = 2000.5)))
  expect_as_r(\(p) as.vector(diff(ts(z * p[1]))) + p[cycle(series)[1:5] %% 3 + 1])
  expect_as_r(\(p) { e <- series - p[1]; for (t in 2:n) e[t] <- e[t] - p[2] * e[t - 1]; sum(e^2) })
})

# nolint end
