# traceable() with the transformations, the back ends and arrays.
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

up <- usual_points[[1]]
down <- usual_points[[2]]

# A branch, a jump, a recurrence, names and NA.
recursion <- function(p, y) {
  if (p["b"] < 0) stop("`b` must be positive")
  h <- rep(1, length(y))
  total <- 0
  for (t in 2:length(y)) {
    h[t] <- p["b"] + 0.5 * h[t - 1]
    if (is.na(y[t])) next
    total <- total + log(h[t]) + if (y[t] > p["a"]) (y[t] - p["a"])^2 / h[t] else p["c"]^2
  }
  total
}
of_p <- \(p) recursion(stats::setNames(p, names(up)), y) # nolint: object_usage_linter.

test_that("every back end runs it", {
  for (backend in backends) expect_as_r(of_p, backend = backend)
})

test_that("data may be traced, static or closed over", {
  f <- traceable(recursion)
  expect_equal(as.vector(jit(f)(up, y)), unname(of_p(up)))
  expect_equal(as.vector(jit(f, static = "y")(up, y)), unname(of_p(up)))
  expect_equal(as.vector(jit(gradient(f, wrt = "p"))(up, y)$p), numDeriv::grad(of_p, up))
  expect_identical(f(up, y), of_p(up))
  by_group <- \(p, d) sum((d$z - p[d$k + 1])^2, d$low * p[1], na.rm = TRUE)
  frame <- list(z = y, k = k, low = z < 1)
  expect_equal(as.vector(jit(traceable(by_group))(up, frame)), by_group(up, frame))
  for (flags in list(c(1L, NA), c(TRUE, NA))) {
    expect_identical(as.vector(jit(traceable(\(k) k + 1))(flags)), c(2, NaN))
  }
})

test_that("each derivative takes it", {
  f <- traceable(of_p)
  expect_equal(as.vector(gradient(f)(up)$p), numDeriv::grad(of_p, up))
  expect_equal(as_array(jit(hessian(f))(up)$p$p), numDeriv::hessian(of_p, up), tolerance = 1e-7)
  steps <- \(p) { while (p[2] < 3) p <- p * 1.5; cumsum(p^2) }
  slopes <- numDeriv::jacobian(steps, up)
  for (mode in c("forward", "backward")) {
    expect_equal(as_array(jacobian(traceable(steps), mode = mode)(up)$p), slopes)
  }
  expect_equal(as.vector(pullback(traceable(steps), up)(c(1, 0, 2))$p), drop(c(1, 0, 2) %*% slopes))
})

test_that("vectorize() keeps R's rules in each call", {
  points <- cbind(up, down, up + 1)
  expect_equal(as.vector(vectorize(traceable(recursion), list(p = 2))(points, y)),
               unname(apply(points, 2, of_p)))
  f <- \(x) { if (x > 6) return(0); while (x < 3) x <- x + 1; z[[x]] + sum(z * c(x, 1)) }
  expect_equal(as.vector(jit(vectorize(traceable(f)))(c(1, 9, 5))), sapply(c(1, 9, 5), f))
})

test_that("transformations nest inside and around it", {
  inner <- jit(\(x) sum(x^2))
  expect_as_r(\(p) { s <- 0; for (i in 1:3) if (p[i] > 0) s <- s + as.double(inner(p * i)); s })
  plain <- jit(traceable(\(x) if (x[1] > 0) x["b"] else x["c"]))
  expect_equal(as.vector(jit(\(p) 2 * plain(p))(down)), 2 * down[["c"]])
  slope <- gradient(traceable(\(x) if (x > 0) x^3 else x))
  expect_equal(as.vector(jit(traceable(\(p) sapply(p, \(x) slope(x)$x)))(up)),
               c(3 * up[[1]]^2, 3 * up[[2]]^2, 1))
})

test_that("arrays keep their own rules inside", {
  run <- \(f) as.vector(jit(traceable(f))(up))
  rows <- nv_array(m)
  expect_equal(run(\(p) rows[2] * p), unname(m[2, ] * up))
  expect_equal(run(\(p) { s <- 0; for (i in 1:n) s <- s + sum(rows[i] * p); s }), sum(m %*% up))
  expect_equal(run(\(p) if (nv_sum(p) > 1) nv_softmax(p) else p), unname(exp(up) / sum(exp(up))))
  expect_equal(run(\(p) as.vector(rows * p[1])[2] + as.numeric(nv_sum(p))), up[[1]] + sum(up))
  step <- \(p) \(h, x) list(carry = if (x > 1) h * p[1] + x else h, out = NULL)
  expect_equal(run(\(p) nv_scan(0, z, step(p))$carry), (z[1] * up[[1]] + z[3]) * up[[1]] + z[6])
})

test_that("doubles stay f64 where the default is f32", {
  local_f32()
  expect_as_r(of_p)
})

test_that("a changed outside variable is seen", {
  scale <- 1
  helper <- \(x) x * scale
  f <- jit(traceable(\(p) { s <- 0; for (x in p) s <- s + helper(x); s }))
  expect_equal(as.vector(f(up)), sum(up))
  scale <- 2
  expect_equal(as.vector(f(up)), 2 * sum(up))
  helper <- \(x) x^2
  expect_equal(as.vector(f(up)), sum(up^2))
  picks <- jit(traceable(\(p) p[["a"]]))
  expect_identical(c(as.vector(picks(up)), as.vector(picks(rev(up)))), c(0.3, 0.3))
})

test_that("it can be saved, and exported as C", {
  f <- jit(traceable(`environment<-`(recursion, globalenv())))
  f(up, y)
  expect_equal(as.vector(unserialize(serialize(f, NULL))(down, y)), unname(of_p(down)))
  withr::local_dir(withr::local_tempdir())
  export_c(traceable(\(p) of_p(as.vector(p))), list(p = nv_aval("f64", 3L)), "recursion", ".")
  system2(file.path(R.home("bin"), "R"), c("CMD", "SHLIB", "recursion.c"), stdout = FALSE)
  library <- dyn.load(paste0("recursion", .Platform$dynlib.ext))
  withr::defer(dyn.unload(library[["path"]]))
  expect_equal(.C(library$recursion, up, total = 0, raw(1e5))$total, unname(of_p(up)))
})

test_that("a million steps are traced once", {
  long <- sin(seq_len(1e6))
  f <- \(p) { h <- numeric(1e6); for (t in 2:1e6) h[t] <- p[1] * h[t - 1] + long[t]; sum(h^2) }
  program <- jit(traceable(f))
  facts <- jit_explain(program, up)
  expect_identical(nrow(facts$unrolled), 0L)
  expect_lt(length(format(facts$graph)), 100)
  expect_equal(as.vector(program(up)), sum(stats::filter(long[-1], up[[1]], "recursive")^2))
})

# nolint end
