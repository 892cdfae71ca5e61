test_that("arrays are made from rules", {
  expect_cases(
    list(m = irregular(2, 3), i = 1:2),
    nv_fill(2.5, c(2, 3)) ~ matrix(2.5, 2, 3),
    nv_fill(0, c(), "i32") ~ 0L,
    nv_fill_like(m, 1L) ~ matrix(1, 2, 3),
    nv_fill_like(m, 1, shape = 2, dtype = "bool") ~ c(TRUE, TRUE),
    nv_iota(2, c(2, 3), "i32") ~ col(m),
    nv_iota_like(m, 1, start = 0) ~ row(m) - 1,
    nv_seq(5, 2) ~ 5:2,
    nv_seq(1, 8, by = 3, dtype = "ui8") ~ c(1L, 4L, 7L),
    nv_seq_like(m, 1, 2) ~ c(1, 2),
    nv_linspace(1, -1, 6) ~ seq(1, -1, length.out = 6),
    nv_linspace_like(m, 3, 4, 1) ~ array(3),
    nv_eye(3) ~ diag(3),
    nv_eye_like(i, 2) ~ diag(1:2 * 0L + 1L),
    prim_fill(3L, 2, "i32") ~ c(3L, 3L),
    prim_iota(1, 3, "i32", start = 5L) ~ 5:7
  )
  expect_identical(format(nv_empty_like(nv_empty(c(2, 0), "i8"))), "AnvlArray(dtype=i8, shape=2x0)")
  expect_refused(nv_fill(0.5, 2, "i32"), "nv_fill")
  expect_refused(nv_fill(c(1, 2), 2), "nv_fill")
  expect_refused(nv_fill_like(1, 0), "nv_fill_like: `like` must be an array")
  expect_refused(nv_seq(1, 3, by = -1), "nv_seq")
  expect_refused(nv_linspace(0, 1, 0), "nv_linspace")
  expect_refused(jit(\(n) nv_eye(n))(2L), "nv_eye: `n` must be an R value.*`static`")
})

test_that("elements move as in base R", {
  expect_cases(
    list(a = irregular(2, 3, 4), m = irregular(2, 3), v = c(1, 2), s = 5),
    nv_reshape(a, c(4, -1)) ~ matrix(a, 4),
    nv_flatten(a) ~ c(a),
    nv_flatten(s) ~ array(s),
    ~ aperm(a), ~ aperm(a, c(2, 3, 1)), ~ t(m), ~ rev(v), ~ `dim<-`(m, 3:2), ~ `dim<-`(m, NULL),
    nv_transpose(a, c(1, -1, 2)) ~ aperm(a, c(1, 3, 2)),
    rev(m) ~ m[2:1, 3:1],
    nv_rev(m, -1) ~ m[, 3:1],
    nv_unsqueeze(m, c(1, -1)) ~ array(m, c(1, 2, 3, 1)),
    nv_squeeze(nv_unsqueeze(m, 2)) ~ m,
    nv_drop(nv_unsqueeze(v, 2:3), 3) ~ matrix(v),
    nv_broadcast_to(v, c(2, 3)) ~ matrix(v, 2, 3),
    nv_broadcast_arrays(v, m = m) ~ list(matrix(v, 2, 3), m = m),
    nv_broadcast_scalars(1L, v) ~ list(c(1L, 1L), v),
    nv_promote_to_common(1L, v) ~ list(1, v),
    nv_static_slice(m, c(2, 1), c(2, 3), c(1, 2)) ~ m[2, c(1, 3), drop = FALSE],
    nv_pad(v, 0L, 1, 2, interior = 1) ~ c(0, 1, 0, 2, 0, 0),
    nv_pad(m, 9, c(1, -1), c(0, 0)) ~ rbind(9, m[, -1]),
    prim_reshape(m, 3:2) ~ matrix(m, 3),
    prim_transpose(m, 2:1) ~ t(m),
    prim_rev(m, 1) ~ m[2:1, ],
    prim_broadcast_in_axes(v, c(3, 2), 2) ~ rbind(v, v, v),
    prim_pad(v, s, 1, 0, 0) ~ c(s, v),
    prim_static_slice(v, 2, 2, 1) ~ array(2)
  )
  expect_refused(t(nv_array(1:2)), "^t: ")
  expect_refused(nv_reshape(nv_array(1:6), 4), "nv_reshape")
  expect_refused(nv_rev(nv_array(1:2), 2), "nv_rev: axis 2")
  expect_refused(nv_squeeze(nv_array(1:2), 1), "nv_squeeze")
  expect_refused(nv_broadcast_to(nv_array(1:3), 2:3), "nv_broadcast_to")
  expect_refused(nv_pad(nv_array(1:2), 0, 1, 1), "nv_pad")
})

test_that("arrays join as in base R", {
  expect_cases(
    list(m = irregular(2, 3), v = c(0.5, 2), i = 1:3, s = 5),
    ~ c(v, s, i, c(0.1, 0.2), NULL, TRUE), ~ c(a = v, use.names = FALSE),
    ~ rbind(m, i, s), ~ cbind(1, v, m), ~ rbind(NULL, v, deparse.level = 0),
    c(s) ~ array(s),
    nv_concatenate(m, 0L, m, axis = -1) ~ cbind(m, 0, m),
    prim_concatenate(m, m, axis = 1) ~ rbind(m, m)
  )
  expect_refused(c(nv_matrix(1:4, 2)), "^c: ")
  expect_refused(nv_rbind(), "nv_rbind")
  expect_refused(prim_concatenate(f64(1:2), nv_array(1:2), axis = 1), "prim_concatenate: .*i32")
})

test_that("a rule written with hlo_*() follows StableHLO, on every back end and in derivatives", {
  shuffle <- new_primitive("shuffle", function(x, y) {
    operands <- apply_promotion(list(x = x, y = y), promotion_rdata_common())
    graph_desc_add(self, operands, infer_fn = \(x, y) list(nv_aval(x$dtype, c(2, 3))))[[1]]
  })
  shuffle[["stablehlo"]] <- function(x, y) {
    rows <- hlo_concatenate(hlo_reshape(x, c(3, 2)), hlo_broadcast_in_dim(y, NULL, c(1, 2)),
                            dimension = 0)
    rows <- hlo_reverse(hlo_slice(rows, c(1, 0), c(4, 2), c(1, 1)), 0)
    list(hlo_transpose(hlo_multiply(rows, rows), c(1, 0)))
  }
  expect_cases(
    list(m = rbind(c(1, 2, 3), c(4, 5, 6))),
    shuffle(m, 0.1) ~ rbind(c(0.1, 5, 3), c(0.1, 6, 4))^2,
    gradient(\(m) sum(shuffle(m, 0.1)))(m)$m ~ 2 * m * (m > 2),
    hlo_bitcast_convert(nv_array(c(1L, 513L)), "i16") ~ cbind(c(1L, 513L), 0L),
    hlo_broadcast_in_dim(arr(1L, 2L), 1, c(3, 2)) ~ col(matrix(0, 3, 2))
  )
})
