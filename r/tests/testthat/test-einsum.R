test_that("einsum and a batch times one matrix give base R's product for each matrix", {
  a <- array(sin(1:24), c(2, 3, 4))
  right <- matrix(cos(1:20), 4)
  left <- matrix(cos(1:15), 5)
  for_each <- \(f) aperm(simplify2array(lapply(1:2, \(i) f(a[i, , ]))), c(3, 1, 2))
  expect_equal(as_array(nv_array(a) %*% right), for_each(\(m) m %*% right))
  expect_equal(as_array(left %*% nv_array(a)), for_each(\(m) left %*% m))
  expect_equal(as_array(nv_einsum("li,bij,jk->blk", left, a, right)),
               for_each(\(m) left %*% m %*% right))
  expect_equal(as.double(nv_einsum("ii", crossprod(left))), sum(left^2))
  expect_refused(nv_einsum("ij,jk", left, right), "nv_einsum.*operand 2.*`j` has size 4 here")
})

test_that("a matrix of indices selects along one axis", {
  table <- matrix(as.double(1:12), 4)
  tokens <- matrix(c(4L, 1L, 1L, 2L, 4L, 4L), 2)
  expected <- array(table[tokens, ], c(2, 3, 3))
  expect_identical(as_array(nv_array(table)[tokens, ]), expected)
  embed <- jit(function(table, tokens) table[tokens, ])
  expect_identical(as_array(embed(nv_array(table), tokens)), expected)
  expect_identical(as_array(embed(nv_array(table), nv_array(tokens + 0L))), expected)
  slope <- gradient(function(table) sum(table[tokens, ]))(nv_array(table))$table
  expect_equal(as_array(slope), matrix(tabulate(tokens), 4, 3))

  written <- nv_array(table)
  written[tokens, ] <- array(-(1:18), c(2, 3, 3))
  table[tokens, ] <- -(1:18)
  expect_identical(as_array(written), table)
  expect_refused(written[tokens], "needs a column per axis")
  expect_refused(written[tokens + 1L, ], "index 5 is out of range")
})

test_that("on a plain argument a matrix of indices is a vector, as in R", {
  table <- matrix(as.double(1:12), 4)
  tokens <- matrix(c(4L, 1L, 1L, 2L, 4L, 4L), 2)
  uses <- function(x, i) {
    v <- x[, 1]
    y <- x
    y[i, ] <- 1:18
    list(x[i, ], x[tokens, 2], x[i], v[i], v[tokens], y)
  }
  expect_equal(jit(uses)(table, tokens), lapply(uses(table, tokens), nv_array))
})
