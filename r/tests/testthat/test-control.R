# Runs `f` eagerly, and jitted on each back end.
expect_everywhere <- function(f, args, expected) {
  expect_equal(plain(do.call(f, args)), expected)
  for (backend in backends) {
    expect_equal(plain(with_backend(backend, do.call(jit(f), args))), expected, label = backend)
  }
}

test_that("nv_if() runs one branch, and an R value takes the other's type", {
  local_f32()
  f <- function(x) {
    lapply(list(x > 0, x < 0, TRUE), \(pred) nv_if(pred, \() list(y = x * 2), \() list(y = 0.1))$y)
  }
  expect_everywhere(f, list(f64(3)), list(6, 0.1, 6))
  expect_refused(nv_if(TRUE, \() f64(1), \() nv_scalar(1)), "nv_if: .*f64")
  expect_refused(prim_if(TRUE, \() list(a = 1), \() list(b = 1)), "prim_if")
  expect_refused(nv_if(nv_array(TRUE), \() 1, \() 2), "nv_if")
  expect_refused(nv_if(1, \() 1, \() 2), "bool")
})

test_that("nv_while() passes its state by name", {
  f <- function(x) {
    nv_while(list(i = 0L, s = list(total = 0)), \(s, i) i < 4L,
             \(s, i) list(i = i + 1L, s = list(total = s$total + x)))
  }
  expect_everywhere(f, list(f64(0.1)), list(i = 4L, s = list(total = 0.4)))
  expect_refused(nv_while(list(1), \(x) FALSE, \(x) list(x)), "names")
  expect_refused(nv_while(list(a = 1), \(a) a, \(a) list(a = a)), "bool")
  expect_refused(nv_while(list(a = 1, b = 1), \(a, b) FALSE, \(a, b) list(b = b, a = a)))
})

test_that("prim_while() promotes nothing, and gives an R value the body's type", {
  local_f32()
  loop <- \(a) prim_while(list(a = a), \(a) FALSE, \(a) list(a = a + f64(1)))$a
  expect_identical(as.vector(loop(0.1)), 0.1)
  expect_refused(loop(nv_scalar(0.1)), "prim_while: .*f32")
})

test_that("nv_scan() steps along the first axis", {
  step <- \(total, row) list(out = total + row, carry = total + row)
  m <- matrix(as.double(1:6), 3)
  f <- \(xs) list(nv_scan(c(0, 0), xs, step), nv_scan(c(0, 0), xs, step, reverse = TRUE)$out)
  expect_everywhere(f, list(f64(m)), list(
    list(carry = colSums(m), out = c(apply(m, 2, cumsum))), c(apply(m[3:1, ], 2, cumsum)[3:1, ])
  ))
  twice <- function(carry, x) {
    expect_null(x)
    list(carry = carry * 2L, out = NULL)
  }
  expect_identical(plain(prim_scan(1L, list(), twice, 3)), list(carry = 8L, out = NULL))
  expect_identical(shape(nv_scan(0, nv_array(double(), 0), step)$out), 0L)
  expect_refused(nv_scan(1L, body = twice), "steps")
  expect_refused(nv_scan(0, c(1, 2), step, steps = 3), "nv_scan")
  expect_refused(nv_scan(0, c(1, 2), \(a, b) list(a, b)), "carry = , out = ")
})
