test_that("distributions agree with base R", {
  expect_cases(
    list(x = c(-30, -1, 0.5, 2), p = c(1e-100, 0.2, 0.9, 1)),
    nv_dnorm(x) ~ dnorm(x),
    nv_dnorm(x, 1, p + 1, log = TRUE) ~ dnorm(x, 1, p + 1, log = TRUE),
    nv_pnorm(x, sd = 2) ~ pnorm(x, sd = 2),
    nv_pnorm(x, log_p = TRUE) ~ pnorm(x, log.p = TRUE),
    nv_qnorm(p, 1, lower_tail = FALSE) ~ qnorm(p, 1, lower.tail = FALSE),
    nv_qnorm(x - 2, log_p = TRUE) ~ qnorm(x - 2, log.p = TRUE),
    nv_dunif(x, -1, 2) ~ dunif(x, -1, 2),
    nv_dunif(x, log = TRUE) ~ dunif(x, log = TRUE),
    nv_punif(x, -2, 1, lower_tail = FALSE) ~ punif(x, -2, 1, lower.tail = FALSE),
    nv_qunif(log(p), max = 3, log_p = TRUE) ~ qunif(log(p), max = 3, log.p = TRUE)
  )
  expect_refused(nv_dnorm(nv_scalar(1, "f32"), f64(0)), "nv_dnorm: .*f64")
})

test_that("samplers give anvl's draws, eagerly and on every back end", {
  local_f32()
  draw <- function(seed) {
    state <- nv_rng_state(seed)
    list(nv_runif(2:3, state), nv_rnorm(2:3, state), nv_rbinom(2:3, state),
         nv_sample_int(6, state, 6), nv_sample(6, state, nv_seq(10, 60, 10)))
  }
  draws <- \(counter, values) list(state = c(42, counter), values = values)
  expected <- list(
    draws(3, matrix(c(0.8690, 0.3103, 0.1506, 0.9928, 0.5203, 0.1065), 2)),
    draws(4, matrix(c(-0.0675, 0.9489, 1.9457, -0.5255, 1.2002, 0.0008), 2)),
    draws(6, matrix(c(0, 0, 1, 0, 1, 1), 2)),
    draws(6, c(4, 6, 2, 5, 1, 2)),
    draws(6, c(40, 60, 20, 50, 10, 20))
  )
  rounded <- \(tree) map_tree(tree, \(x) drop(round(as_array(nv_convert(x, "f64")), 4)))
  expected <- map_tree(expected, as.array)
  expect_equal(rounded(draw(42)), expected)
  for (backend in backends) expect_equal(rounded(with_backend(backend, jit(draw)(42L))), expected)
})

test_that("samplers take their parameters and types", {
  state <- nv_rng_state(1L)
  values <- \(sampler, ...) sampler(4, state, ...)$values
  expect_equal(as.vector(values(nv_runif, f64(2), 5)),
               2 + 3 * as.vector(values(nv_runif, dtype = "f64")))
  expect_equal(as.vector(values(nv_rnorm, 1:4, 2, "f64")),
               1:4 + 2 * as.vector(values(nv_rnorm, dtype = "f64")))
  expect_identical(as.vector(values(nv_rbinom, size = 7, prob = 1, dtype = "f32")), rep(7, 4))
  expect_identical(dtype_name(values(nv_sample_int, 3, "i8")), "i8")
  expect_refused(nv_runif(4, 42L), "nv_runif: .*state")
  expect_refused(nv_rng_state(0.5), "nv_rng_state")
})

test_that("split states differ, and draw as a loop over them would", {
  states <- nv_rng_split(nv_rng_state(1L), 3)
  draw <- \(state) nv_rnorm(2, state)$values
  mapped <- as_array(vectorize(draw)(states))
  expect_identical(mapped, sapply(1:3, \(i) as.vector(draw(states[, i]))))
  expect_identical(anyDuplicated(c(mapped)), 0L)
})

test_that("raw bits are Threefry's", {
  # The known answer of Random123 for a zero key and counter.
  bits <- prim_rng_bit_generator(nv_rng_state(0L), dtype = "ui32", shape = 2)
  expect_identical(as.double(bits$values), c(0x6b200159, 0x99ba4efe))
  expect_refused(prim_rng_bit_generator(bits$state, "MT", "ui32", 2), "prim_rng_bit_generator")
})

test_that("invalid and extreme parameters give what base R gives", {
  grid <- expand.grid(at = 1:6, a = c(-Inf, 1, Inf, NaN), b = c(-Inf, -1, 0, 1, 3, Inf, NaN))
  quietly <- suppressWarnings
  expect_cases(
    list(x = c(-Inf, 0, 1, 2, Inf, NaN)[grid$at], p = c(-1, 0, 0.2, 0.5, 1, NaN)[grid$at],
         a = grid$a, b = grid$b),
    nv_dnorm(x, a, b) ~ quietly(dnorm(x, a, b)),
    nv_dnorm(x, a, b, log = TRUE) ~ quietly(dnorm(x, a, b, log = TRUE)),
    nv_pnorm(x, a, b) ~ quietly(pnorm(x, a, b)),
    nv_pnorm(x, a, b, FALSE, TRUE) ~ quietly(pnorm(x, a, b, FALSE, TRUE)),
    nv_qnorm(p, a, b) ~ quietly(qnorm(p, a, b)),
    nv_qnorm(-p, a, b, FALSE, TRUE) ~ quietly(qnorm(-p, a, b, FALSE, TRUE)),
    nv_dunif(x, a, b) ~ quietly(dunif(x, a, b)),
    nv_punif(x, a, b) ~ quietly(punif(x, a, b)),
    nv_qunif(p, a, b) ~ quietly(qunif(p, a, b)),
    is.nan(nv_rnorm(168, nv_rng_state(1L), a, b)$values) ~ is.nan(quietly(rnorm(168, a, b))),
    is.nan(nv_runif(168, nv_rng_state(1L), a, b)$values) ~ is.nan(quietly(runif(168, a, b)))
  )
})
