# Products, factorisations and distances in plain R.

labelled <- function(x, rows = letters, columns = LETTERS) {
  `dimnames<-`(x, list(r = rows[seq_len(nrow(x))], c = columns[seq_len(ncol(x))]))
}

# A positive definite matrix, and one with no symmetry.
definite <- function(p) labelled(tcrossprod(p) + diag(seq_along(p), length(p)))
general <- function(p) labelled(outer(p, seq_along(p), \(a, b) sin(a * b)) + diag(length(p)))

test_that("a vector lies whichever way R lays it in a product", {
  operands <- list(
    2, c(u = 1, v = 2), 1:3, labelled(matrix(2)), labelled(matrix(1:2, 1)), labelled(matrix(1:2)),
    labelled(matrix(1:6, 2)), array(1:2, 2, list(c("u", "v")))
  )
  pairs <- expand.grid(x = operands, y = operands)
  for (f in c(`%*%`, crossprod, tcrossprod)) {
    expected <- Map(\(x, y) tryCatch(f(x, y), error = conditionMessage), pairs$x, pairs$y)
    kept <- Map(\(x, y) tryCatch(product_attributes(f, list(x, y)), error = conditionMessage),
                pairs$x, pairs$y)
    expect_identical(kept, lapply(expected, function(x) {
      if (is.character(x)) x else list(dim = dim(x), dimnames = dimnames(x))
    }))
  }
  x <- labelled(matrix(c(1:5, 9), 2))
  expect_all_as_r(function(p) {
    list(
      x %*% p, p[1:2] %*% x, p %*% p, p %*% t(p), p[1] %*% p, crossprod(p), tcrossprod(p),
      crossprod(x * p[1]), tcrossprod(x, x * p), crossprod(x, p[1:2]), tcrossprod(p, x),
      (p > 0) %*% 1:3, x[, 0] %*% p[0], x[0, ] %*% p, p %o% 1:2, kronecker(p, x), toeplitz(p)
    )
  })
  expect_untraceable(\(p) x %*% p[1:2], "non-conformable")
})

test_that("systems and determinants are R's at each size", {
  for (size in 1:3) {
    expect_all_as_r(function(p) {
      p <- p[seq_len(size)]
      a <- general(p)
      list(solve(a), solve(a, p), solve(a, cbind(u = p, v = 1)), det(a), determinant(a)[1:2],
           determinant(-a, FALSE)$modulus, chol(definite(p)), chol2inv(a))
    })
  }
  expect_all_as_r(function(p) {
    a <- general(p)
    list(
      solve(p[1]), solve(as.data.frame(a), 1:3), backsolve(a, p), forwardsolve(a, a, 2),
      backsolve(a, p, transpose = TRUE), forwardsolve(a, p, upper.tri = TRUE), chol2inv(a, 2),
      chol(definite(p) + lower.tri(a) * a), chol(p[2]), cov2cor(definite(p)),
      mahalanobis(labelled(matrix(1:6, 2)), p, definite(p))
    )
  })
  expect_untraceable(\(p) solve(cbind(p, 1)), "must be a square matrix")
  expect_untraceable(\(p) chol(definite(p), pivot = TRUE), "cannot pivot")
})

test_that("a factorisation that R would refuse gives NaN", {
  results <- jit(traceable(function(p) {
    c(solve(p[1] * 0), solve(matrix(p[1], 2, 2)), solve(matrix(1:9, 3) * p[1]), chol(-definite(p)),
      solve(matrix(1:9, 3) * p[1], 1:3), backsolve(diag(c(1, 0)), p[1:2]))
  }))(usual_points[[1L]])
  expect_true(all(is.nan(as.double(results))))
})

test_that("spectra and norms are R's, up to the signs of vectors", {
  expect_all_as_r(function(p) {
    a <- general(p)
    roots <- eigen(definite(p))
    roots$vectors <- roots$vectors^2
    parts <- svd(a[, 1:2])
    list(
      roots, eigen(a, TRUE, only.values = TRUE), parts$u %*% (parts$d * t(parts$v)),
      svd(a, 0, 0), svd(a, 1, 2)$v^2, norm(a), norm(a, "i"), norm(a, "F"), norm(a, "M"),
      norm(p, "2"), isSymmetric(a), isSymmetric(unname(a)), isSymmetric(unname(definite(p)))
    )
  })
  expect_untraceable(\(p) eigen(general(p))$values, "needs a symmetric matrix")
  expect_untraceable(\(p) svd(cbind(p, 1), 3), "only as many vectors")
})

test_that("distances are R's, with slopes where two rows are equal", {
  x <- labelled(cbind(c(1, 4, 2, 1), c(0, 3, 5, 0), c(2, 1, 7, 2)))
  expect_all_as_r(function(p) {
    scaled <- sweep(x, 2, p, "/")
    list(
      dist(scaled), as.matrix(dist(scaled)), exp(-as.matrix(dist(p))), dist(scaled, "max"),
      dist(replace(scaled, 2, NA), "manhattan"), dist(scaled, "minkowski", p = 3)
    )
  })
  expect_untraceable(\(p) dist(p, "binary"), "cannot be traced")
})

test_that("the smallest systems need no factorisation", {
  graph_for <- function(size) {
    f <- traceable(\(a) list(solve(a), solve(a, seq_len(size)), det(a)))
    graph <- NULL
    jit(function(p) {
      graph <<- format(trace_fn(\(nothing) f(p), list(nothing = nv_scalar(0))))
      p
    })(diag(size))
    paste(graph, collapse = "\n")
  }
  expect_no_match(graph_for(2), "= lu")
  expect_match(graph_for(3), "= lu")
})

test_that("an argument that is a matrix stays one", {
  expect_as_r(\(a) solve(a)["A", ] * nrow(a), general(c(0.3, 1.7)))
  expect_as_r(\(a) a %*% 1:3, matrix(c(1:5, 9), 2))
})
