plain_arguments <- list(
  p = c(a = 2, b = 3, c = 5), v = c(7, 11, 13), s = c(only = 4), i = 2L,
  m = matrix(c(1, 4, 9, 16, 25, 36), 2, dimnames = list(c("r", "q"), c("x", "y", "z"))),
  u = matrix(c(4, 1, 1, 3), 2), cube = array(1:12 / 2, c(2, 1, 6)),
  counts = table(c("no", "yes", "no"))
)

# The elements of an expression and what R can read of its attributes, without jit and with it.
both_ways <- function(code) {
  described <- list()
  f <- function(p, v, s, i, m, u, cube, counts) {
    value <- eval(code)
    described[[length(described) + 1L]] <<- list(
      names(value), dim(value), dimnames(value), NROW(value), NCOL(value), length(value)
    )
    if (is.character(value)) 0 else value
  }
  values <- lapply(list(f, jit(f)), \(g) as.double(do.call(g, plain_arguments)))
  Map(list, values, described)
}

assigned <- function(x, ..., value) {
  x[...] <- value
  x
}

test_that("plain arguments have R's names, dimensions and subscripts", {
  codes <- alist(
    p, v, s, m, u, cube, counts, p["b"], p[["b"]], p[c("c", "a")], p[2], p[-1], p[2:3], p[[i]],
    v[i], p[c(TRUE, FALSE, TRUE)], s["only"], s[1], i[1], counts["yes"], counts[2:1],
    counts[["no"]],
    m["q", "y"], m[["q", "y"]], m["r", ], m[, c("z", "x")], m[2], m[2:5], m[[3]], m[-1], m[2:2, ],
    m[1, , drop = FALSE], m[cbind(2:1, 2:3)], m[matrix(c(TRUE, FALSE), 2, 3)], u[i], u[i, ], u[, i],
    u[i + 0:1], cube[, , 2], cube[2, , ], cube[i, , ], cube[7], colnames(m), rownames(m * 2),
    p * 2, 1 - p, v + p, p + rev(v), v * c(x = 1, y = 2, z = 3), s * v, s + 1, p / sum(p),
    -p, exp(m),
    m > 4, m * u[, 1], cumsum(p), is.na(p), round(p / 3, 1), log(p, 2), counts * 2, (p * 2)["b"],
    head(p, 2), tail(v, 1), diff(p), rep(p, 2), head(u, 1), diff(u), t(u), rev(v), c(v, 1), sum(v),
    solve(u), solve(u)[2], unname(p), unname(m), setNames(v, c("x", "y", "z"))["y"],
    setNames(rev(p), 3:1), `colnames<-`(u, c("x", "y"))[, "y"], replace(p, "b", 0),
    replace(m, 2, 0),
    assigned(p, "b", value = 0), assigned(p, i, value = 0), assigned(m, "q", "y", value = 0),
    assigned(m, 3, value = 0), assigned(m, m > 4, value = 0), assigned(u, i, value = s),
    assigned(m, 2:2, 1:3, value = p), assigned(m, 1:2, 2:3, value = 1:4), p[factor(c(9, 5))]
  )
  for (code in codes) {
    results <- both_ways(code)
    expect_equal(results[[2]], results[[1]], label = deparse1(code))
  }
})

test_that("names that a trace does not follow are an error, and never NULL", {
  at <- \(code) do.call(jit(\(p, v, i, m, u, ...) eval(code)), plain_arguments)
  unknown <- alist(
    names(rev(p)), names(sort(p) * 2), names(v + rev(p)), names(p[i]), rev(p)["a"], names(c(v, p)),
    names(c(x = i)), colnames(t(m)), colnames(cbind(v, v)), rownames(m %*% t(m)), names(rev(p)[1]),
    dim(u %*% u[, 1]), nrow(2 * crossprod(v))
  )
  for (code in unknown) expect_refused(at(code), "R may give this value")
  expect_refused(at(quote(p["d"])), "nothing named `d`")
  expect_refused(at(quote(m["x", ])), "nothing named `x`")
  expect_refused(at(quote(m["r"])), "nothing named `r`")
  expect_refused(at(quote(v[["a"]])), "nothing named `a`")
  expect_refused(at(quote(m[1, 1, 1])), "number of dimensions")
})

test_that("names are part of the key, on each back end", {
  f <- jit(\(given) given$p[["a"]] + is.null(dim(given$v)))
  for (backend in backends) {
    local_backend(backend)
    calls <- list(
      list(p = c(a = 10, b = 20), v = 1:2), list(p = c(b = 10, a = 20), v = 1:2),
      list(p = c(a = 30, b = 40), v = 1:2), list(p = c(a = 30, b = 40), v = array(1:2))
    )
    expect_identical(plain(lapply(calls, f)), list(11, 21, 31, 30))
    expect_identical(jit_cache_size(f), 3L)
  }
})

test_that("other attributes are there too, and what a class would change is an error", {
  unscale <- \(z) (z + 0) * attr(z + 0, "scaled:scale") + attr(z, "scaled:center")
  f <- jit(unscale)
  for (x in list(c(1, 2, 6), c(10, 30, 80))) expect_equal(as.vector(f(scale(x))), x)
  quarters <- ts(1:8, frequency = 4)
  expect_identical(as.vector(jit(\(y) sum(y - y[1]) * tsp(y)[[3]])(quarters)), 112)
  for (g in list(frequency, deltat, time, cycle, start, end, window, stats::lag)) {
    expect_refused(jit(\(y) g(y))(quarters), "no times")
  }
  expect_refused(jit(\(a, b) a - 2 * b)(quarters, stats::lag(quarters)), "ts.intersect")
  expect_refused(jit(\(x) x + 1L)(as.roman(4)), "class `roman`")
})

test_that("names reach a function through derivatives", {
  f <- \(p, n = c(k = 2L)) p[["a"]]^2 * p["b"] * n["k"] * is.null(dim(n))
  p <- c(b = 3, a = 5)
  expect_identical(plain(gradient(f, "p")(p)$p), c(50, 60))
  expect_identical(plain(jit(gradient(f, "p"))(p, c(j = 0L, k = 2L))$p), c(50, 60))
  expect_identical(plain(hessian(f, "p")(p)$p$p), c(0, 20, 20, 12))
  expect_identical(plain(pullback(f, p, c(j = 0L, k = 2L))(1)$p), c(50, 60))
})

test_that("an array keeps its own rules", {
  m <- plain_arguments$m
  expect_identical(as.vector(jit(\(m) m[2])(f64(m))), c(4, 16, 36))
  expect_identical(as.vector(jit(\(m) nv_subset(m, 2))(m)), c(4, 16, 36))
  jit(function(p, w) {
    expect_identical(list(names(p * w), dim(w)), list(NULL, 3L))
    p
  })(plain_arguments$p, f64(1:3))
})
