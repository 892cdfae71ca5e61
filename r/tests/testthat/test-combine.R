test_that("prim_reduce() combines along axes, and can be differentiated", {
  m <- matrix(c(1, 2, 3, 4, 5, 6), 2)
  add_logs <- \(a, b) log(exp(a) + exp(b))
  f <- \(x) prim_reduce(x, -Inf, 2, add_logs, drop = FALSE)
  for (backend in backends) {
    expect_equal(as_array(with_backend(backend, jit(f)(f64(m)))), matrix(log(rowSums(exp(m)))))
  }
  expect_equal(as_array(gradient(\(x) sum(f(x)))(f64(m))$x), exp(m) / rowSums(exp(m)))
})

test_that("prim_reduce() gives an R value `init` the type of `x`, and converts no array", {
  local_f32()
  expect_identical(as.vector(prim_reduce(f64(c(0.1, 0.2)), 0, 1, `+`)), 0.1 + 0.2)
  expect_refused(prim_reduce(f64(1:2), 0L, 1, `+`), "prim_reduce")
  expect_refused(prim_reduce(f64(1:2), nv_scalar(0), 1, `+`), "prim_reduce: .*f32")
})

scatter <- function(x, indices, update, ...) {
  prim_scatter(x, indices, update, NULL, 1, NULL, NULL, 1, 2, ...)
}

test_that("prim_scatter() replaces or combines, and drops what is out of range", {
  x <- f64(c(1, 2, 3))
  indices <- nv_array(c(3L, 1L, 3L, 7L))
  update <- f64(c(4, 5, 6, 7))
  expect_identical(as.vector(scatter(x, indices, update)), c(5, 2, 6))
  expect_identical(as.vector(scatter(x, indices, update, update_fn = `+`)), c(6, 2, 13))
  product <- jit(\(x) scatter(x, indices, update, update_fn = \(old, new) old * new))
  expect_identical(as.vector(product(x)), c(5, 2, 72))
  expect_identical(as.vector(gradient(\(x) sum(product(x)))(x)$x), c(5, 1, 24))
})

test_that("prim_scatter() promotes `x` with `update`, and leaves the indices alone", {
  local_f32()
  expect_identical(as.vector(scatter(f64(1:2), nv_array(2L, dtype = "ui8"), arr(0.1))), c(1, 0.1))
  expect_identical(dtype_name(scatter(c(1L, 2L), arr(2L), nv_array(0L, dtype = "i8"))), "i8")
  expect_refused(scatter(f64(1:2), arr(2L), arr(1L)), "prim_scatter")
  expect_refused(scatter(f64(1:2), arr(2L), nv_array(1)), "prim_scatter: .*f32")
})
