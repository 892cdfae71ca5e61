# Dense algebra in base R is the oracle for nv_sparse(), and the package Matrix for plain R.

lattice <- function(side) {
  steps <- Matrix::bandSparse(side, k = 1L, symmetric = TRUE) * 1
  same <- Matrix::Diagonal(side)
  Matrix::kronecker(steps, same) + Matrix::kronecker(same, steps)
}

log_normal <- function(x, precision) {
  precision <- as.matrix(precision)
  (c(determinant(precision)$modulus) - sum(x * precision %*% x) - length(x) * log(2 * pi)) / 2
}

expect_numbers <- function(actual, expected) {
  expect_equal(as.double(if (is_sparse(actual)) as.matrix(actual) else actual), as.double(expected))
}

test_that("nv_sparse() takes entries or a matrix, and acts as the dense one does", {
  dense <- matrix(c(4, 0, 1, 0, 3, 0, 2, -1, 5), 3)
  a <- nv_sparse(c(3, 1, 2, 1, 2, 3, 1), c(3, 1, 2, 3, 3, 1, 1), c(5, 1, 3, 2, -1, 1, 3))
  v <- c(1, -2, 0.5)
  expect_output(print(a), "3 by 3, with 6 entries")
  expect_numbers(a$values, dense[dense != 0])
  expect_numbers(nv_sparse(dense), dense)
  expect_numbers(nv_sparse(Matrix::Matrix(crossprod(dense), sparse = TRUE)), crossprod(dense))
  expect_numbers(nv_sparse(dense, x = 7), 7 * (dense != 0))
  expect_identical(dim(nv_sparse(1, 2, dims = c(3, 4))), 3:4)
  expect_numbers(t(a) %*% a - a * a / 2, crossprod(dense) - dense^2 / 2)
  expect_numbers(nv_array(v) * -a + tcrossprod(a), v * -dense + tcrossprod(dense))
  expect_numbers(nv_array(v) %*% a, v %*% dense)
  expect_numbers(crossprod(a, dense) + a, crossprod(dense) + dense)
  expect_numbers(a + nv_sparse(Matrix::Diagonal(3)), dense + diag(3))
  expect_numbers(solve(a, v), solve(dense, v))
  expect_numbers(solve(a), solve(dense))
  expect_numbers(det(-a), det(-dense))
  expect_numbers(jit(gradient(\(a) determinant(a)$modulus))(a)$a, t(solve(dense)) * (dense != 0))
  expect_numbers(unserialize(serialize(a, NULL)), dense)
})

test_that("mistakes with sparse matrices are errors that name the function", {
  a <- nv_sparse(1:2, 2:3)
  expect_error(nv_sparse(c(1, NA), 1:2), "nv_sparse: `i` must be R's own whole numbers")
  expect_error(nv_sparse(1:2, 0:1), "nv_sparse: `j` must be")
  expect_error(nv_sparse(1:2, 1), "nv_sparse: `i` and `j` must have the same length")
  expect_error(nv_sparse(1:2, 1:2, dims = 2), "nv_sparse: `dims` must be two counts")
  expect_error(nv_sparse(1:2, 1:2, dims = 1:2), "nv_sparse: the entry \\(2, 2\\) is outside")
  expect_error(nv_sparse(1:2, 1:2, 1:3), "nv_sparse: the values of a sparse matrix with 2 entries")
  expect_error(nv_sparse(1:3), "nv_sparse: `i` must be a matrix")
  expect_error(a %*% a, "%\\*%: inner sizes differ")
  expect_error(a^2, "would not leave this sparse matrix sparse")
  expect_error(determinant(a), "determinant: the sparse matrix must be square")
  expect_error(nv_dgmrf(1:2, a), "nv_dgmrf: `precision` must be square")
  expect_error(nv_dgmrf(1:3, diag(2)), "nv_dgmrf: `x` must have 2 elements")
  expect_error(t(`attr<-`(a, "rows", 1)), "pattern is damaged")
})

test_that("nv_dgmrf() is the normal density, for a precision of any class", {
  q <- Matrix::Diagonal(9, 4.5) - lattice(3)
  x <- sin(1:9)
  for (form in list(q, methods::as(q, "TsparseMatrix"), as.matrix(q), nv_array(as.matrix(q)),
                    methods::as(q, "denseMatrix"), nv_sparse(q))) {
    expect_numbers(nv_dgmrf(x, form, 1, log = TRUE), log_normal(x - 1, q))
  }
  expect_numbers(nv_dgmrf(cbind(x), q, q %*% x), exp(log_normal(x - as.vector(q %*% x), q)))
  expect_numbers(nv_dgmrf(rbind(x, 0), Matrix::Diagonal(9)), c(prod(dnorm(x)), dnorm(0)^9))
  expect_numbers(nv_dgmrf(x, -q), NaN)
})

test_that("Matrix orders a lattice, and only a pattern that needs it", {
  asked <- list()
  real <- fill_reducing_order
  local_mocked_bindings(fill_reducing_order = function(...) {
    asked[[length(asked) + 1L]] <<- real(...)
  })
  nv_dgmrf(numeric(900), Matrix::bandSparse(900, k = -1:1) + Matrix::Diagonal(900, 2))
  expect_length(asked, 0L)
  q <- Matrix::Diagonal(900, 4.5) - lattice(30)
  expect_numbers(2 * nv_dgmrf(numeric(900), q, log = TRUE) + 900 * log(2 * pi),
                 Matrix::determinant(q)$modulus)
  order <- asked[[1L]] + 1L
  expect_lt(Matrix::nnzero(Matrix::chol(q[order, order])), Matrix::nnzero(Matrix::chol(q)) / 2)
  local_mocked_bindings(fill_reducing_order = \(...) stop("no order today"))
  expect_error(nv_dgmrf(numeric(900), q), "no order today")
})

# Plain R. The functions see Matrix as if it were attached, unless they name it.

with_matrix <- function(f) {
  exports <- mget(getNamespaceExports("Matrix"), asNamespace("Matrix"), inherits = TRUE)
  `environment<-`(f, list2env(exports, parent = environment(f)))
}

general <- Matrix::sparseMatrix(c(1, 2, 3, 1, 3), c(1, 2, 3, 3, 2), x = c(4, 3, 5, 1, -2),
                                dimnames = list(letters[1:3], LETTERS[1:3]))
near <- Matrix::bandSparse(3, k = 1L, diagonals = list(c(1, 0.5)), symmetric = TRUE)
point <- c(0.3, 1.7, -0.8)

test_that("products take every class of Matrix", {
  classes <- list(
    general, near,
    Matrix::sparseMatrix(c(1, 1, 2), c(2, 2, 3), x = 1:3, dims = c(3, 3), repr = "T"),
    Matrix::Diagonal(3), Matrix::diagN2U(Matrix::triu(near) + Matrix::Diagonal(3)),
    methods::as(c(2L, 2L, 3L), "indMatrix"), near != 0, Matrix::Matrix(sin(1:9), 3)
  )
  expect_as_r(function(p) {
    results <- list()
    for (m in classes) results <- c(results, list(as.matrix(m %*% p), as.vector(p %*% (m * p[1]))))
    results
  }, point, unrolled = 1L)
})

test_that("sparse arithmetic is Matrix's, with its names", {
  expect_as_r(with_matrix(\(p) drop(general %*% p)), point, slopes = FALSE)
  expect_as_r(with_matrix(\(p) as.matrix(t(p * general))), point, slopes = FALSE)
  expect_as_r(with_matrix(function(p) {
    d <- Diagonal(x = p)
    q <- crossprod(general, d) %*% near / p[2] - near * d %*% near
    lapply(list(
      q, tcrossprod(q), crossprod(q, cbind(p, 1)), tcrossprod(p, q), -q^2, q + 1, exp(q), diag(q),
      sum(q), rowSums(q), colSums(q), q * outer(p, 1:3), (q %*% p)@x, (q %*% p)[, 1], length(q),
      kronecker(q, near), kronecker(cbind(p, 2), near), solve(d), dim(q[, 1:2]), q[2, ],
      symmpart(q), rev(q)
    ), as.numeric)
  }), point, unrolled = 1L)
})

test_that("Matrix's constructors take traced values", {
  expect_as_r(with_matrix(function(p) {
    filled <- near
    filled@x <- p[1:2]
    filled@x[2] <- filled@x[1] * p[3]
    written <- general
    written[2, 1:2] <- p[1:2]
    diag(written) <- p^2
    lapply(list(
      filled, written, sparseMatrix(c(1, 2, 1), c(2, 2, 2), x = p, symmetric = TRUE),
      sparseMatrix(i = 1:2, p = c(0, 2, 2), x = p[1], dims = c(3, 2)), Diagonal(2, p[2]),
      bandSparse(3, k = 0:1, diagonals = list(p, exp(p[1:2])), symmetric = TRUE),
      bdiag(list(filled, outer(p, p), Diagonal(2))), forceSymmetric(written), tril(written),
      rbind(filled, p), as(written, "CsparseMatrix"), Matrix(p, 3, 2, sparse = TRUE)
    ), \(x) unname(as.matrix(x)))
  }), point, unrolled = 1L)
})

test_that("to replace the values or names of a copy leaves the user's matrix as it is", {
  own <- Matrix::sparseMatrix(1:3, 1:3, x = c(5, 6, 7))
  expect_as_r(with_matrix(function(p) {
    first <- second <- own
    first@x <- first@x * p
    methods::slot(second, "x") <- methods::slot(second, "x") + p
    rownames(first) <- letters[1:3]
    drop(first %*% second %*% own %*% p)
  }), point)
  expect_identical(own@x, c(5, 6, 7))
})

test_that("solve() and determinant() are R's for any square matrix", {
  expect_as_r(with_matrix(function(p) {
    definite <- Diagonal(3, 2 + p[1]) + p[3] * near
    spatial <- Diagonal(3) - p[2] * general
    list(
      determinant(definite)$modulus, determinant(spatial)$sign, det(near - Diagonal(x = p)),
      determinant(spatial, logarithm = FALSE)$modulus, as.vector(solve(definite, p)),
      as.vector(solve(general, cbind(p, 1))), as.vector(solve(spatial))
    )
  }), point, c(-3, 0.1, 1))
})

test_that("known factors, and functions with no sparse form, take traced values", {
  definite <- near + Matrix::Diagonal(3, 2)
  factors <- Matrix::Cholesky(definite)
  root <- Matrix::chol(definite)
  expect_as_r(with_matrix(\(p) solve(factors, p)), point)
  expect_as_r(with_matrix(function(p) {
    q <- definite
    q@x <- q@x + p[1]
    q@factors <- list()
    lapply(list(
      solve(factors, solve(factors, cbind(p, 1), system = "Lt"), system = "Pt"), solve(factors, q),
      solve(lu(general), p), backsolve(root, p), eigen(q)$values, svd(q)$d, isSymmetric(q),
      drop0(q), determinant(q)$modulus, 0 - q, q - 0
    ), as.numeric)
  }), point, unrolled = 1L)
})

test_that("a traced sparse matrix has Matrix's class, or it is an error to ask", {
  a <- Matrix::sparseMatrix(1:3, c(1, 3, 2), x = c(1, 2, 3))
  expect_as_r(function(p) {
    q <- p[[1]] * a
    p[[1]] * c(
      inherits(q, c("dgCMatrix", "Matrix")), methods::is(q, "sparseMatrix"), is.data.frame(q),
      methods::is(q, "numeric"), is.list(q), typeof(q) == "S4", methods::is(p, "numeric")
    )
  }, point)
  for (f in list(class, \(q) inherits(q, "dsCMatrix"), \(q) methods::is(q, "dgCMatrix"))) {
    expect_error(jit(traceable(\(p) length(f(p * a)) * p))(2), "how Matrix would store")
  }
})

test_that("a sum of large sparse matrices may start from 0", {
  parts <- list(Matrix::Diagonal(5000), Matrix::Diagonal(x = 1:5000))
  expect_as_r(function(p) {
    q <- 0
    for (k in 1:2) q <- q + p[k] * parts[[k]]
    sum(q)
  }, point, unrolled = 1L)
})

test_that("Matrix need not be attached", {
  expect_as_r(function(p) {
    q <- Matrix::crossprod(Matrix::t(general * p)) + Matrix::Diagonal(3)
    list(Matrix::determinant(q)$modulus, as.vector(solve(q, p)), as.numeric(kronecker(q, q)),
         sum(Matrix::diag(q)), nrow(q), as.vector(Matrix::solve(near + q, p)))
  }, point)
})

test_that("sparse matrices go through loops and branches", {
  expect_as_r(function(p) {
    q <- near * p[1]
    for (i in 1:3) q <- q * p[i] + near
    if (p[1] > 0) q <- 2 * q
    total <- 0
    for (i in 1:3) total <- total + sum(general[i, ] * p)
    c(as.vector(q %*% p), total)
  }, point, -point)
})

test_that("what would depend on Matrix's storage, or be huge, is an error", {
  expect_untraceable(\(p) (near * p[1])@x, "depends on how Matrix would store")
  expect_untraceable(\(p) Matrix::forceSymmetric(Matrix::tril(near * p[1])), "`uplo`")
  expect_untraceable(\(p) Matrix::Cholesky(near * p[1]), "use solve")
  expect_untraceable(\(p) Matrix::Diagonal(5000, p[1]) + 1, "5000 by 5000 dense")
})

test_that("an objective with a field has exact second derivatives", {
  neighbours <- lattice(4)
  y <- sin(1:16)
  precision <- \(p) exp(p[1]) * (Matrix::Diagonal(16, 4 + exp(p[2])) - neighbours)
  objective <- as_objective(\(p) -nv_dgmrf(y, precision(p), p[3], log = TRUE), point)
  by_r <- \(p) -log_normal(y - p[3], precision(p))
  expect_equal(objective$fn(point), by_r(point))
  expect_numbers(objective$gr(point), numDeriv::grad(by_r, point))
  expect_equal(c(objective$he(point)), c(numDeriv::hessian(by_r, point)), tolerance = 1e-6)
})

test_that("a field of random effects has the marginal likelihood of the normal model", {
  neighbours <- lattice(4)
  design <- Matrix::sparseMatrix(1:24, c(1:16, 2 * 1:8), x = 1 + cos(1:24))
  y <- sin(1:24)
  precision <- \(p) p$scale * (Matrix::Diagonal(16, 4.5) - neighbours)
  loss <- function(p) {
    -nv_dgmrf(p$u, precision(p), log = TRUE) -
      sum(dnorm(y, as.vector(design %*% p$u), p$sd, log = TRUE))
  }
  objective <- as_objective(loss, list(scale = 0.7, sd = 1.2, u = numeric(16)), random = "u")
  exact <- function(x) {
    shared <- design %*% Matrix::solve(precision(list(scale = x[[1L]])), Matrix::t(design))
    -log_normal(y, solve(as.matrix(shared) + diag(x[[2L]]^2, 24)))
  }
  expect_equal(objective$fn(objective$par), exact(objective$par))
  expect_numbers(objective$gr(objective$par), numDeriv::grad(exact, objective$par))
})
