# The sweeps over parameters, tails and slopes are in the repository's tests/distributions/.

test_that("the discrete families take base R's arguments, eagerly and on every back end", {
  expect_cases(
    list(k = c(-1L, 0L, 3L, 40L), p = c(0, 1e-100, 0.6, 1), a = c(0.5, 1, 2, 40)),
    nv_dpois(k, a) ~ dpois(k, a),
    nv_dbinom(k, 40L, p, log = TRUE) ~ dbinom(k, 40L, p, log = TRUE),
    nv_dnbinom(k, a, 0.25, log = TRUE) ~ dnbinom(k, a, 0.25, log = TRUE),
    nv_pgeom(k, 0.1, lower_tail = FALSE) ~ pgeom(k, 0.1, lower.tail = FALSE),
    nv_qpois(p, a) ~ qpois(p, a)
  )
  expect_equal(as.double(nv_pnbinom(2, 3, mu = 1, log_p = TRUE)), log(pnbinom(2, 3, mu = 1)))
  expect_refused(nv_dnbinom(1, 2), "nv_dnbinom: give `prob` or `mu`")
  expect_refused(nv_qnbinom(0.5, 2, 0.5, 1), "nv_qnbinom: give `prob` or `mu`")
})

test_that("quantiles undo base R's probabilities", {
  k <- c(0, 1, 7, 20, 33)
  expect_identical(as.double(nv_qpois(ppois(k, 12), 12)), k)
  expect_identical(as.double(nv_qbinom(pbinom(k, 50, 0.3, FALSE), 50, 0.3, FALSE)), k)
  expect_identical(as.double(nv_qnbinom(pnbinom(k, 0.5, 0.1), 0.5, 0.1)), k)
  expect_identical(as.double(nv_qgeom(pgeom(k, 0.1, log.p = TRUE), 0.1, log_p = TRUE)), k)
})
