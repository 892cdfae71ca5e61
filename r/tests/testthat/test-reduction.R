test_that("reductions agree with base R", {
  expect_cases(
    list(a = irregular(2, 3, 4), v = c(2, NaN, -1), i = matrix(1:6, 2), p = c(TRUE, FALSE, TRUE)),
    ~ sum(a), ~ prod(v, na.rm = TRUE), ~ max(v), ~ min(v, na.rm = TRUE), ~ range(a), ~ sum(p),
    ~ any(p), ~ all(i > 1L, na.rm = TRUE), ~ sum(i, p, 3L), ~ sum(a, c(0.1, 0.2)),
    ~ all(p[1], TRUE),
    ~ max(v, i, 0.1, na.rm = TRUE), ~ range(v[2], i, -0.1, na.rm = TRUE),
    sum(a, axes = c(1, -1)) ~ apply(a, 2, sum),
    max(i, axes = 1, drop = FALSE) ~ i[2, , drop = FALSE],
    range(a, axes = 3) ~ apply(a, 1:2, range),
    any(i > 5L, axes = 2) ~ c(FALSE, TRUE),
    nv_prod(i, 1) ~ c(2L, 12L, 30L),
    nv_max(v[integer()]) ~ -Inf,
    nv_sum(i, integer()) ~ i,
    nv_logsumexp(a, 2:3, drop = FALSE) ~ array(log(rowSums(exp(a))), c(2, 1, 1)),
    nv_rowsum(t(i), c(3, 1, 3), 3) ~ rbind(3:4, 0L, c(6L, 8L)),
    prim_sum(p, 1) ~ TRUE,
    prim_prod(i, 1:2) ~ 720L,
    prim_max(i, 2, drop = FALSE) ~ matrix(5:6),
    prim_min(i, 2) ~ 1:2,
    prim_any(p, 1) ~ TRUE,
    prim_all(p, 1) ~ FALSE
  )
  x <- nv_array(1:3)
  expect_refused(sum(x, x, axes = 1), "^sum: ")
  expect_refused(sum(x, axis = 1), "^sum: ")
  expect_refused(nv_sum(x, c(1, -1)), "nv_sum")
  expect_refused(any(x), "^any: .*bool")
})

test_that("an R value beside an array is reduced at the array's type", {
  expect_identical(as.vector(max(f64(0), 0.1)), 0.1)
  expect_identical(as.vector(jit(\(x, y) sum(x, y))(f64(0), c(0.1, 0.2))), 0.1 + 0.2)
})

test_that("statistics agree with base R", {
  probs <- c(0.1, 0.5, 0.8)
  expect_cases(
    list(m = irregular(4, 3), v = c(2, NaN, -1, 7), i = c(4L, 1L, 2L, 8L)),
    ~ mean(m), ~ mean(i), ~ mean(v, na.rm = TRUE), ~ median(m), ~ median(v, na.rm = TRUE),
    ~ quantile(m), ~ quantile(v, 0.3, na.rm = TRUE),
    mean(m, axes = 2, drop = FALSE) ~ matrix(rowMeans(m)),
    median(i, method = "lower") ~ 2,
    median(v) ~ NaN,
    nv_var(m) ~ var(c(m)),
    nv_var(i, correction = 0) ~ var(i) * 3 / 4,
    nv_sd(m, 1) ~ apply(m, 2, sd),
    nv_sd(v, nan_rm = TRUE) ~ sd(v, na.rm = TRUE),
    quantile(m, probs, axes = 1) ~ apply(m, 2, quantile, probs),
    nv_quantile(i, probs, method = "higher") ~ c(2, 4, 8),
    nv_quantile(i, probs, method = "midpoint") ~ c(1.5, 3, 6),
    nv_quantile(i, probs, method = "nearest") ~ c(1, 4, 4)
  )
  x <- nv_array(1:3)
  expect_refused(mean(x, trim = 0.1), "mean: `trim`")
  expect_refused(quantile(x, type = 1), "quantile: takes no `type`")
  expect_refused(nv_quantile(x, 1.5), "nv_quantile")
})

test_that("running results, sorts and searches agree with base R", {
  expect_cases(
    list(m = irregular(4, 3), v = c(2, NaN, -1, 7), i = c(2L, 5L, 5L, 1L), p = c(TRUE, TRUE)),
    ~ cumsum(m), ~ cumprod(v), ~ cummax(m), ~ cummin(i), ~ cumsum(p), ~ sort(m),
    ~ sort(i, decreasing = TRUE),
    nv_cumsum(v, nan_rm = TRUE) ~ c(2, 2, 1, 8),
    nv_cumprod(m, 1) ~ apply(m, 2, cumprod),
    nv_cummax(i, indices = TRUE) ~ list(values = cummax(i), indices = c(1L, 2L, 3L, 3L)),
    sort(v, stable = TRUE) ~ c(-1, 2, 7, NaN),
    sort(m, axis = 1) ~ apply(m, 2, sort),
    nv_order(i, decreasing = TRUE, stable = TRUE) ~ order(i, decreasing = TRUE),
    nv_top_k(m, 3, indices = TRUE) ~ list(values = -sort(-m)[1:3], indices = order(-m)[1:3]),
    nv_top_k(m, 1, axes = 2) ~ matrix(apply(m, 1, max)),
    nv_which_max(m) ~ which.max(m),
    nv_which_max(v) ~ 2L,
    nv_which_min(v, nan_rm = TRUE) ~ 3L,
    nv_which_min(m, 1, drop = FALSE) ~ t(apply(m, 2, which.min)),
    prim_which_max(v, 1) ~ 4L,
    prim_which_min(i, 1, drop = FALSE) ~ array(4L),
    prim_cumsum(p, 1) ~ p,
    prim_cumprod(i, 1) ~ c(2L, 10L, 50L, 50L),
    prim_cummax(i, 1)$values ~ cummax(i),
    prim_cummin(i, 1)$indices ~ c(1L, 1L, 1L, 4L),
    prim_sort(list(i, v), 1, decreasing = TRUE) ~ list(i[order(-i)], v[order(-i)]),
    prim_top_k(i, 2, indices = FALSE) ~ list(values = c(5L, 5L))
  )
  expect_refused(sort(nv_scalar(1)), "nv_sort")
  expect_refused(nv_top_k(nv_array(1:3), 4), "nv_top_k")
})

test_that("prim_sort() promotes nothing, and R values take their default", {
  local_f32()
  sorted <- jit(prim_sort, static = "axis")(list(f64(2:1), c(0.1, 0.2), 3:4), 1)
  expect_identical(vapply(sorted, dtype_name, ""), c("f64", "f32", "i32"))
  expect_identical(plain(sorted), list(c(1, 2), round_f32(c(0.2, 0.1)), 4:3))
})
