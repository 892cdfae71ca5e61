test_that("arithmetic and rounding agree with base R", {
  expect_cases(
    list(x = c(-7.5, -0.5, 1.25, 2.5, 1234.567), y = c(2, -2, 0.5, -1, 10), i = c(-7L, 7L, 0L)),
    ~ x %% y, ~ x %/% y, ~ i %% 2L, ~ i %/% -2L,
    nv_remainder(x, y) ~ x - y * trunc(x / y),
    nv_pmin(x, y) ~ pmin(x, y),
    nv_clamp(x, -1, y) ~ pmin(pmax(x, -1), y),
    ~ abs(x), ~ abs(i), ~ sign(x), ~ floor(x), ~ ceiling(x), ~ trunc(x), ~ round(x), ~ round(x, 1),
    ~ round(x, digits = -2),
    round(i, -1) ~ c(-10L, 10L, 0L),
    floor(i) ~ i,
    nv_round(x, "afz") ~ c(-8, -1, 1, 3, 1235)
  )
  expect_refused(nv_round(1.5, "up"), 'nv_round: `method` must be "nearest_even" or "afz"')
  expect_refused(trunc(nv_scalar(1.5), 2), "trunc: takes no further arguments")
  expect_refused(abs(nv_scalar(1L, "ui8")), "^abs: .*ui8")
  expect_refused(nv_clamp(nv_scalar(1L), 0, 1), "nv_clamp")
})

test_that("special functions and tests of values agree with base R", {
  expect_cases(
    list(x = c(-2.25, -0.75, 0.1, 3), p = c(0.5, 8, 1000), odd = c(1, NaN, Inf, -Inf), i = 1:2),
    ~ sinpi(x), ~ cospi(x), ~ tanpi(x), ~ gamma(x), ~ log2(p), ~ log10(p), ~ trigamma(p),
    nv_psigamma(p) ~ digamma(p),
    nv_psigamma(p, 2L) ~ psigamma(p, 2),
    nv_atan2(x, -1) ~ atan2(x, -1),
    ~ is.finite(odd), ~ is.infinite(odd), ~ is.nan(odd), ~ is.na(odd), ~ is.finite(i), ~ is.na(i),
    nv_logsumexp(p) ~ 1000,
    nv_softmax(x) ~ exp(x) / sum(exp(x)),
    nv_log_softmax(x) ~ x - log(sum(exp(x))),
    nv_log1pexp(p) ~ p + log1p(exp(-p)),
    tolerance = 1e-9
  )
})

test_that("bits shift and count", {
  expect_cases(
    list(i = c(1L, 12L, -8L)),
    nv_shift_left(i, 2L) ~ i * 4L,
    nv_shift_right_arithmetic(i, 1L) ~ i %/% 2L,
    nv_shift_right_logical(i, 28L) ~ c(0L, 0L, 15L),
    nv_popcnt(i) ~ c(1L, 2L, 29L),
    nv_bitcast_convert(i, "ui8") ~ matrix(as.integer(writeBin(i, raw(), endian = "little")), 4),
    nv_bitcast_convert(nv_bitcast_convert(i, "i16"), "i32") ~ i
  )
})

test_that("each elementwise primitive and builder is the function of its name", {
  unary <- c(
    negate = "negate", abs = "abs", sign = "sign", sqrt = "sqrt", rsqrt = "rsqrt", cbrt = "cbrt",
    exp = "exponential", expm1 = "exponential_minus_one", log = "log", log1p = "log_plus_one",
    sin = "sine", cos = "cosine", tan = "tan", asin = "asin", acos = "acos", atan = "atan",
    sinh = "sinh", cosh = "cosh", tanh = "tanh", asinh = "asinh", acosh = "acosh", atanh = "atanh",
    plogis = "logistic", lgamma = "lgamma", digamma = "digamma", erf = "erf", erfc = "erfc",
    erf_inv = "erf_inv", floor = "floor", ceiling = "ceil", round = "round_nearest_even",
    is_finite = "is_finite"
  )
  binary <- c(add = "add", sub = "subtract", mul = "multiply", div = "divide", pow = "power",
              remainder = "remainder", pmax = "maximum", pmin = "minimum", atan2 = "atan2")
  shifts <- c("shift_left", "shift_right_logical", "shift_right_arithmetic")
  agree <- function(names, ...) {
    call_each <- \(names) lapply(names, \(name) as.vector(get(name)(...)))
    expected <- call_each(paste0("nv_", names(names) %||% names))
    expect_identical(call_each(paste0("prim_", names(names) %||% names)), expected)
    expect_identical(call_each(paste0("hlo_", names)), expected)
  }
  x <- f64(c(-0.75, 0.3, 2.5))
  y <- f64(c(2, 0.3, -1))
  i <- nv_array(c(-12L, 10L))
  agree(unary, x)
  agree(binary, x, y)
  agree(c("not", "popcnt"), i)
  agree(c("and", "or", "xor", shifts), i, nv_array(2:3))
  agree(c(ifelse = "select"), x > 0, x, y)
  agree("convert", x, "i8")

  relations <- c(eq = "==", ne = "!=", gt = ">", ge = ">=", lt = "<", le = "<=")
  for (name in names(relations)) {
    expected <- get(relations[[name]])(as.vector(x), as.vector(y))
    expect_identical(as.vector(get(paste0("prim_", name))(x, y)), expected)
    expect_identical(as.vector(hlo_compare(x, y, toupper(name), "FLOAT")), expected)
  }
  expect_identical(plain(list(prim_clamp(x, 0, 1), hlo_clamp(0, x, 1))), rep(list(c(0, 0.3, 1)), 2))
  expect_equal(plain(list(prim_psigamma(f64(3), 1), hlo_polygamma(1, f64(3)))),
               rep(list(trigamma(3)), 2))
  expect_identical(plain(list(prim_round(x, "afz"), hlo_round_nearest_afz(x))),
                   rep(list(c(-1, 0, 3)), 2))
})

test_that("primitives neither promote nor broadcast", {
  local_f32()
  expect_identical(as.vector(prim_div(nv_scalar(-7L), 2L)), -3L)
  expect_identical(as.vector(prim_mul(f64(3), 0.1)), 3 * 0.1)
  expect_refused(prim_mul(f64(3), 2L), "prim_mul")
  expect_refused(prim_mul(f64(1:2), 2), "prim_mul: shapes differ")
  expect_refused(prim_add(f64(1), nv_scalar(1)), "prim_add: .*f32")
  expect_refused(prim_exp(nv_scalar(1L)), "prim_exp: .*i32")
  expect_refused(prim_floor(nv_scalar(1L)), "prim_floor: .*i32")
})

test_that("prim_ifelse() promotes `yes` with `no`, and leaves `test` alone", {
  local_f32()
  expect_identical(as.vector(prim_ifelse(FALSE, f64(1), 0.1)), 0.1)
  expect_identical(dtype_name(jit(prim_ifelse)(TRUE, 1L, nv_scalar(2L, "i8"))), "i8")
  expect_identical(as.vector(prim_ifelse(nv_scalar(TRUE), arr(1, 2), f64(3:4))), c(1, 2))
  expect_refused(prim_ifelse(TRUE, f64(1), 1L), "prim_ifelse")
  expect_refused(prim_ifelse(TRUE, f64(1), nv_scalar(1)), "prim_ifelse: .*f32")
  expect_refused(prim_ifelse(1, f64(1), f64(2)), "prim_ifelse: .*bool")
})

test_that("nv_stop_gradient() hides a tree from derivatives", {
  f <- \(x) x * nv_stop_gradient(list(a = x))$a
  expect_identical(plain(value_and_gradient(f)(f64(3))), list(value = 9, grad = list(x = 3)))
})
