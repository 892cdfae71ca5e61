test_that("products agree with base R", {
  expect_cases(
    list(m = irregular(3, 2), b = irregular(2, 3, 3), v = c(1, -2), i = matrix(1:4, 2)),
    ~ m %*% i, ~ matrix(1:6, 2) %*% m, ~ crossprod(m), ~ crossprod(m, m + 1), ~ tcrossprod(m),
    ~ tcrossprod(m, i), ~ tcrossprod(v),
    i %*% i ~ matrix(c(7L, 10L, 15L, 22L), 2),
    m %*% v ~ c(m %*% v),
    v %*% v ~ 5,
    nv_matmul(b, b, precision = "default")[2] ~ b[2, , ] %*% b[2, , ],
    nv_outer(v, 1:3) ~ outer(v, 1:3),
    prim_dot_general(m, m, list(1, 1), list(2, 2)) ~ colSums(m^2),
    prim_dot_general(b, m, list(3, 1), list(integer(), integer()))[1] ~ b[1, , ] %*% m
  )
  m <- nv_matrix(1:6, 2)
  expect_refused(m %*% m, "nv_matmul: .*2,3")
  expect_refused(nv_matmul(m, t(m), "low"), "`precision`")
  expect_refused(prim_dot_general(m, m, c(1, 1), list()), "`contracting_axes` must be a list")
})

test_that("factorisations and solvers agree with base R", {
  square <- irregular(3, 3)
  expect_cases(
    list(a = square, s = crossprod(square), m = irregular(4, 3), v = c(1, -2, 3)),
    ~ chol(s), ~ solve(a), ~ solve(a, v), ~ solve(a, s),
    chol(s, lower = TRUE) ~ t(chol(s)),
    qr(m) ~ list(Q = qr.Q(qr(m)), R = qr.R(qr(m))),
    with(nv_lu(m), L %*% U - m[permutation, ]) + 1 ~ matrix(1, 4, 3),
    nv_lu(m)$pivots[1] ~ which.max(abs(m[, 1])),
    nv_svd(m)$d ~ svd(m)$d,
    with(nv_svd(m), u %*% (d * vt)) ~ m,
    nv_eigh(s)$values ~ rev(eigen(s)$values),
    abs(nv_eigh(s)$vectors) ~ abs(eigen(s)$vectors[, 3:1]),
    nv_det(a) ~ det(a),
    determinant(a) ~ list(modulus = log(abs(det(a))), sign = sign(det(a))),
    determinant(a, logarithm = FALSE)$modulus ~ abs(det(a)),
    nv_triangular_solve(a, v) ~ forwardsolve(a, v),
    nv_triangular_solve(a, s, lower = FALSE, transpose = TRUE) ~ backsolve(a, s, transpose = TRUE),
    nv_triangular_solve(a, m, left = FALSE, unit_diag = TRUE) ~
      m %*% solve(a * lower.tri(a) + diag(3)),
    prim_chol(s) ~ chol(s),
    prim_triangular_solve(a, s, TRUE, FALSE, FALSE, FALSE) ~ backsolve(a, s),
    prim_qr(m)$R ~ qr.R(qr(m)),
    prim_lu(m)$LU[1] ~ m[which.max(abs(m[, 1])), ],
    prim_svd(m)$d ~ svd(m)$d,
    prim_eigh(s)$values ~ rev(eigen(s)$values),
    tolerance = 1e-9
  )
  expect_refused(chol(nv_eye(2), pivot = TRUE), "chol: takes no `pivot`")
  expect_refused(solve(nv_matrix(1:6, 2)), "nv_inv")
})

test_that("triangles and diagonals agree with base R", {
  expect_cases(
    list(m = irregular(3, 4), v = c(1, -2)),
    nv_diag(v) ~ diag(v),
    nv_extract_diag(m) ~ diag(m),
    nv_trace(m) ~ sum(diag(m)),
    nv_tril(m) ~ m * lower.tri(m, diag = TRUE),
    nv_triu(m, 2) ~ m * (col(m) - row(m) >= 2),
    nv_lower_tri(3:4) ~ lower.tri(m),
    nv_upper_tri(3:4) ~ upper.tri(m),
    nv_lower_tri_like(m, diagonal = 0) ~ lower.tri(m, diag = TRUE),
    nv_upper_tri_like(v, shape = 3:4) ~ upper.tri(m)
  )
})

test_that("convolutions are sums over windows", {
  windows <- \(x, kernel, starts) vapply(starts, \(i) sum(x[i + seq_along(kernel)] * kernel), 0)
  expect_cases(
    list(x = irregular(1, 1, 7), k = irregular(1, 1, 3), image = irregular(1, 2, 3, 3),
         cube = irregular(1, 1, 2, 2, 2)),
    nv_conv1d(x, k, stride = 2, padding = 1)[1, 1] ~ windows(c(0, x, 0), k, c(0, 2, 4, 6)),
    nv_conv1d(x, k, dilation = 2)[1, 1] ~ windows(x, c(k[1], 0, k[2], 0, k[3]), 0:2),
    nv_conv2d(image, array(c(2, 3), c(2, 1, 1, 1)), stride = 1:2, groups = 2) ~
      (image * c(2, 3))[, , , c(1, 3), drop = FALSE],
    nv_conv3d(cube, cube) ~ array(sum(cube^2), rep(1, 5)),
    prim_convolution(x, k, 1, 2, 3, 2, 1, 3, 2, 3, 1, 1, cbind(2, -3), 1, 1) ~
      array(windows(c(0, 0, x), k, 0:3), c(4, 1, 1))
  )
  x <- nv_fill(1, c(1, 1, 3))
  expect_refused(nv_conv2d(x, x), "nv_conv2d")
  expect_refused(prim_convolution(x, x, 1, 2, 3, 2, 1, 3, 1, 2, 3, 1, 0, 1, 1), "`padding`")
})
