# Arguments that R first evaluates inside an inner trace. Each function uses `z` there, and again.
inner_uses <- list(
  nv_if = \(z) nv_if(f64(1) > 2, \() -z, \() z * 3) + z,
  nested = \(z) nv_if(TRUE, \() (\(y) nv_if(TRUE, \() y, \() -y) + y)(z * 1.5), \() z) + z,
  nv_while = function(z) {
    nv_while(list(i = 0L, s = 0), \(i, s) i < 3L, \(i, s) list(i = i + 1L, s = s + z))$s + z
  },
  nv_scan = \(z) nv_scan(0, c(1, 2), \(s, x) list(carry = s + x * z, out = NULL))$carry + z,
  gradient = \(z) gradient(\(w) 3 * w * z)(f64(1))$w + z,
  vectorize = \(z) sum(vectorize(\(w) w * z)(c(1, 2))) + z,
  jit = \(z) jit(\(w) w * z)(3) + z
)

test_that("an argument may be evaluated first in an inner trace", {
  flip <- \(z, p) nv_if(p, \() z, \() -z)
  expect_identical(as.vector(jit(\(x) flip(x * 2, x > 0))(f64(1))), 2)
  all_uses <- \(x) lapply(inner_uses, \(use) use(x^2))
  expected <- lapply(inner_uses, \(use) 100)
  expect_identical(plain(all_uses(f64(5))), expected)
  for (backend in backends) {
    expect_identical(plain(with_backend(backend, jit(all_uses)(f64(5)))), expected)
  }
  expect_identical(plain(jit(all_uses)(5)), expected)
  slopes <- lapply(inner_uses, \(use) gradient(\(x) use(x^2))(5)$x)
  expect_identical(plain(slopes), lapply(inner_uses, \(use) 40))
})

test_that("its checks run where it is used, and only there", {
  either <- \(z, a, b) nv_if(a, \() z, \() 0L) + nv_if(b, \() z, \() 0L)
  f <- jit(\(y, i, a, b) either(y[i], a, b))
  y <- nv_array(c(10L, 20L))
  expect_identical(as.vector(f(y, 2L, TRUE, TRUE)), 40L)
  expect_identical(as.vector(f(y, 3L, FALSE, FALSE)), 0L)
  expect_refused(f(y, 3L, FALSE, TRUE), "out of range")
})

test_that("outside all traces it is an array, which can be saved", {
  make <- \(w) jit(\(x) x * w)
  f <- make(nv_array(c(1, 2), dtype = "f32") * 2)
  f(1)
  expect_identical(as.vector(f(c(1, 10))), c(2, 40))
  expect_identical(as.vector(unserialize(serialize(f, NULL))(1)), c(2, 4))
  expect_identical(environment(environment(f)$.state$f)$w, nv_array(c(2, 4), dtype = "f32"))
})

test_that("its draws are still those of the outer trace", {
  withr::local_seed(1)
  expect_refused(jit(\(x) inner_uses$nv_if(x * runif(1)))(1), "^jit: .*R's generator")
})
