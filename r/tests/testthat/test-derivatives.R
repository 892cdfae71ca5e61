test_that("a gradient is named by argument, with each one's tree and type", {
  local_f32()
  f <- function(p, unused, n, scale = 2) sum(p$w^2 * p$b) * n * scale
  p <- list(w = f64(c(1, 2)), b = nv_scalar(3))
  g <- gradient(f, c("unused", "p"))
  expect_identical(formals(g), formals(f))
  for (h in list(g, jit(g))) {
    result <- h(n = 5L, p, f64(c(1, 1)))
    expect_identical(plain(result), list(p = list(w = c(60, 120), b = 50), unused = c(0, 0)))
    expect_identical(dtype_name(result$p$b), "f32")
  }
  expect_identical(plain(value_and_gradient(\(x, y) x * y)(f64(2), 0.1)),
                   list(value = 0.2, grad = list(x = 0.1, y = 2)))
  expect_identical(plain(gradient(\(x, how) get(how)(x), 1)(f64(0), "exp")), list(x = 1))
})

test_that("what has no gradient is an error", {
  expect_refused(gradient(\(x) x, "y"), "gradient: `wrt`")
  expect_refused(gradient(\(x) x * 1)(nv_scalar(1L)), "gradient: .*x")
  expect_refused(gradient(\(x) x)(nv_array(c(1, 2))), "gradient")
  expect_refused(gradient(\(x) list(x, x))(1), "gradient")
  expect_refused(gradient(\(x, y = 1) x, "y")(1), "`y`, which was not given")
})

test_that("gradients at kinks follow their table", {
  slope <- function(f, x) as.vector(gradient(\(x) sum(f(x)))(f64(x))$x)
  expect_identical(slope(abs, 0), 0)
  expect_identical(slope(\(x) nv_pmax(x, 1), 1), 0.5)
  expect_identical(slope(max, c(2, 2, 1, 2, 2)), c(0.25, 0.25, 0, 0.25, 0.25))
  expect_identical(slope(\(x) nv_clamp(x, 0, 1), c(-1, 0, 1, 2)), c(0, 1, 1, 0))
  expect_identical(slope(\(x) floor(x) + sign(x) + (x > 0), 1.5), 0)
  expect_identical(slope(\(x) nv_convert(x, "f32") + nv_convert(x, "i32"), 1.5), 1)
  expect_identical(slope(\(x) nv_if(x > 0, \() x * 2, \() x * 3), -1), 3)
  expect_identical(slope(\(x) nv_ifelse(x > 1, sqrt(x), 3 * x), c(-1, 0, 4)), c(3, 3, 0.25))
  expect_identical(slope(prod, c(2, 0, 3)), c(0, 6, 0))
  expect_identical(slope(cummax, c(1, 1, 0)), c(1, 2, 0))
  expect_identical(slope(\(x) sort(x) * 1:3, c(5, 3, 4)), c(3, 1, 2))
  expect_identical(slope(\(x) nv_remainder(7, x), 2), -3)
  expect_identical(slope(\(x) x[nv_array(c(1L, 1L, 9L))], c(1, 2, 3)), c(2, 0, 0))
  expect_identical(slope(\(x) `[<-`(x, 2, value = 0), c(1, 2, 3)), c(1, 0, 1))
  expect_identical(c(slope(\(x) x^0, 0), slope(\(y) 0^y, 2)), c(0, 0))
})

test_that("Jacobians and Hessians have the axes of the result, then of the argument", {
  a <- matrix(c(1, 2, 3, 4, 5, 6), 3)
  x <- c(0.5, -1)
  for (mode in c("auto", "backward", "forward")) {
    result <- jacobian(\(x) list(y = exp(a %*% x)), mode = mode)(f64(x))
    expect_equal(as_array(result$y$x), c(exp(a %*% x)) * a)
  }
  blocks <- jit(hessian(\(x, k) k^2 * sum(x^3)))(f64(x), f64(2))
  expect_equal(as_array(blocks$x$x), diag(24 * x))
  expect_equal(as.vector(blocks$x$k), 12 * x^2)
  expect_equal(as.vector(blocks$k$k), 2 * sum(x^3))
})

test_that("by default a Jacobian runs a reverse rule as it was written", {
  rule <- \(x, out, grad, required) list(x = 3 * nv_stop_gradient(grad))
  f <- \(x) prim_custom_gradient(list(x = x), \(x) x, rule)
  expect_identical(as_array(jacobian(f)(f64(c(1, 2)))$x), diag(3, 2))
  expect_identical(as_array(jacobian(vectorize(f))(f64(c(1, 2)))$x), diag(3, 2))
})

test_that("pullbacks and pushforwards are the derivative's two products", {
  f <- function(x, y, n) list(product = x * y * n, same = x)
  x <- f64(c(1, 2))
  y <- f64(c(3, 5))
  back <- value_and_pullback(f, x, y, n = 2L)
  expect_identical(plain(back$value), list(product = c(6, 20), same = c(1, 2)))
  expect_identical(plain(back$pullback(list(product = c(1, 1), same = NULL))),
                   list(x = c(6, 10), y = c(2, 4), n = NULL))
  expect_identical(plain(pushforward(f, x, y, 2L)(y = c(1, 1))),
                   list(product = c(2, 4), same = c(0, 0)))
  expect_identical(plain(jit(\(x) pullback(sin, x)(1))(f64(0))), list(x = 1))
  restored <- unserialize(serialize(pullback(exp, f64(1)), NULL))
  expect_equal(as.vector(restored(2)$x), 2 * exp(1))
})

test_that("gradients go through loops, and nest", {
  power <- \(x) nv_while(list(i = 0L, p = 1), \(i, p) i < 4L, \(i, p) list(i = i + 1L, p = p * x))$p
  second <- gradient(\(x) gradient(power)(x)$x)
  expect_identical(as.vector(jit(second)(f64(3))$x), 12 * 3^2)
})

test_that("transform_gradient() goes from graph to graph", {
  graph <- trace_fn(\(a, b) a * b, list(nv_scalar(1), f64(1)))
  result <- transform_gradient(graph, "b")
  expect_identical(result$out_tree, build_tree(list(b = 1)))
  expect_identical(dtype_name(result$outputs[[1]]), "f64")
})

test_that("vectorize() maps over an axis, as a loop would", {
  m <- matrix(as.double(1:6), 2)
  f <- function(x, w, how = "sum") get(how)(x * w)
  expect_identical(as.vector(vectorize(f)(f64(m), f64(m), "max")), apply(m * m, 2, max))
  by_row <- vectorize(f, in_axes = list(x = 1))
  expect_identical(as.vector(jit(by_row)(f64(m), c(1, 2, 3))), c(m %*% 1:3))
  both <- vectorize(\(x) list(a = x, b = x * 2), out_axes = list(a = 1, b = -1))(f64(m))
  expect_identical(lapply(both, as_array), list(a = t(m), b = m * 2))
  expect_identical(as_array(vectorize(gradient(\(x) sum(x^2)))(f64(m))$x), 2 * m)
  expect_refused(vectorize(f, list(z = 1)), "`z`")
  expect_refused(vectorize(f)(f64(m), f64(t(m))), "vectorize")
})

test_that("a scalar that base R leaves with axes has derivatives", {
  expect_cases(
    list(m = diag(c(2, 4)), singular = matrix(c(1, 2, 3, 6), 2), v = matrix(c(1, 2))),
    gradient(\(x) log(det(x)))(m)$x ~ solve(m),
    gradient(\(x) det(x))(singular)$x ~ matrix(c(6, -3, -2, 1), 2),
    gradient(\(x) t(x) %*% m %*% x)(v)$x ~ 2 * m %*% v,
    value_and_gradient(\(x) crossprod(x))(v) ~ list(value = crossprod(v), grad = list(x = 2 * v)),
    hessian(\(x) crossprod(x, x^2))(v)$x$x ~ array(diag(6 * c(v)), c(2, 1, 2, 1))
  )
  expect_identical(shape(det(f64(diag(2)))), integer())
  expect_refused(gradient(\(x) c(sum(x)))(1), "float scalar")
})
