# Derivatives of integrals and differential equations whose function jumps, against closed forms.

slopes <- function(f, p) as.double(gradient(\(p) f(p))(p)$p)
curvatures <- function(f, p) as.double(hessian(\(p) f(p))(p)$p$p)

expect_slopes <- function(solved, formula, p, tolerance = 1e-7) {
  expect_equal(slopes(solved, p), slopes(formula, p), tolerance = tolerance)
}

expect_derivatives <- function(solved, formula, p, tolerance = 1e-7) {
  expect_slopes(solved, formula, p, tolerance)
  expect_equal(curvatures(solved, p), curvatures(formula, p), tolerance = tolerance)
}

# How much the elements of y gain between two times.
solution <- function(f, y0 = 0, times = c(0, 2), ...) {
  sum(nv_ode(f, y0, times, rtol = 1e-10, atol = 1e-10, ...)) - 2 * sum(y0)
}

angle_area <- \(u) pi * u - u * atan(u) + log1p(u^2) / 2

# Each is a function of (x, p), and but for a constant its integral from 0 to 2.
rough <- list(
  equal_levels = list(\(x, p) nv_ifelse(x < p[1], p[2], 3), \(p) p[1] * p[2] + 3 * (2 - p[1])),
  branches = list(
    \(x, p) nv_if(sum(x) < p[1], \() x, \() nv_if(sum(x) < p[2] / 2, \() 5 + 0 * x, \() 7 + 0 * x)),
    \(p) p[1]^2 / 2 - 5 * p[1] - p[2]
  ),
  floor = list(\(x, p) floor(x / (p[1] + 0.1)), \(p) -6 * p[1]),
  sign = list(\(x, p) sign(x^2 - p[1]) * p[2], \(p) (2 - 2 * sqrt(p[1])) * p[2]),
  remainder = list(\(x, p) ((x - p[1]) %% 1.25 < 0.5) * x, \(p) p[1] / 2 - (p[1] + 1.25)^2 / 2),
  window = list(
    \(x, p) (x > p[1] & x < p[1] + p[2] / 30) * x, \(p) p[1] * p[2] / 30 + p[2]^2 / 1800
  ),
  kinks = list(
    \(x, p) abs(x - p[1]) + nv_clamp(x, 0, p[2] / 2),
    \(p) p[1]^2 - 2 * p[1] + p[2] - p[2]^2 / 8
  ),
  largest = list(\(x, p) max(c(x^2, p[1], 0)) + 0 * x, \(p) 2 * p[1]^1.5 / 3),
  angle = list(\(x, p) nv_atan2(x - p[1], -1), \(p) angle_area(2 - p[1]) - angle_area(p[1])),
  after_kink = list(\(x, p) (nv_pmax(x - p[1], 0) > 0) * x, \(p) -p[1]^2 / 2),
  after_jump = list(\(x, p) nv_ifelse(x < p[1], x, x + 9) > p[2], \(p) -p[1]),
  # Three switches at one point, of which one is fixed.
  together = list(
    \(x, p) 2 * x * (x < p[1]) + 3 * (x < p[2] / 6) + 7 * (x < 0.5),
    \(p) p[1]^2 + p[2] / 2
  ),
  shifted_density = list(
    \(x, p) nv_dgamma(x - p[1], 1, p[2]), \(p) -exp(-p[2] * (2 - p[1]))
  ),
  one_sided = list(
    \(x, p) nv_ifelse(x > p[1], (x - p[1])^2.5 + 1, 0), \(p) (2 - p[1])^3.5 / 3.5 - p[1]
  )
)

for (name in names(rough)) {
  test_that(paste("both solvers follow the motion in:", name), {
    f <- rough[[name]][[1]]
    expect_derivatives(\(p) nv_integrate(\(x) f(x, p), 0, 2), rough[[name]][[2]], c(0.5, 3))
    expect_derivatives(\(p) solution(\(t, y) f(t, p) + 0 * y), rough[[name]][[2]], c(0.5, 3), 1e-6)
  })
}

test_that("an integral's range may be infinite, reversed, or end on the jump", {
  expect_derivatives(\(a) nv_integrate(\(x) nv_pmax(x - a, 0) * exp(-x), Inf, 0), \(a) -exp(-a), 2)
  expect_derivatives(\(a) nv_integrate(\(x) nv_ifelse(x < a, x, 5) + (x > 0.2), 0, a),
                     \(a) a^2 / 2 + a, 0.7)
  expect_slopes(\(a) nv_integrate(\(x) (x > 1) / sqrt(a - x), 0, a), \(a) 2 * sqrt(a - 1), 3)
  sum_of_gammas <- \(a) nv_integrate(\(x) nv_dgamma(x, 1.5) * nv_dgamma(a - x, 1.1), 0, a)
  expect_slopes(sum_of_gammas, \(a) nv_dgamma(a, 2.6), 2.5)
})

test_that("a threshold on the state moves with everything", {
  f <- function(p, method) solution(\(t, y) nv_ifelse(y < p[1], p[2] * y, 3), p[3], method = method)
  formula <- \(p) p[1] - p[3] + 3 * (2 - log(p[1] / p[3]) / p[2])
  for (method in c("explicit", "stiff")) expect_derivatives(\(p) f(p, method), formula, c(2, 1, 1))
  # With so many inputs the derivatives go through a replay.
  expect_derivatives(\(p) f(p, "explicit"), formula, c(2, 1, 1, numeric(32)))
  backwards <- \(p) solution(\(t, y) -nv_ifelse(y < p[1], p[2] * y, 3), p[3], c(2, 0))
  expect_slopes(backwards, formula, c(2, 1, 1))
  # It stays at 0 once it is there.
  expect_equal(slopes(\(p) solution(\(t, y) -p[1] * (y > 0), p[2]), c(1, 1.5)), c(0, -1))
})

test_that("the solution steps over no pulse that a switch marks", {
  pulses <- list(\(t) t > 60 & t < 60.1, \(t) abs(t - 60) < 0.05, \(t) t %% 25 < 0.025,
                 \(t) nv_approx(c(0, 60, 60.1, 60.2, 100), c(0, 0, 1, 0, 0), t),
                 \(t) (sin(pi * t) > 0) / 500)
  for (f in pulses) {
    gain <- solution(\(t, y) f(t) + 0 * y, times = c(0, 100))
    expect_equal(as.double(gain), 0.1, tolerance = 1e-4)
  }
})

test_that("a change point may be one of the times", {
  row <- \(a, less) nv_ode(\(t, y) nv_ifelse(less(t, a), 2, 7), 0, c(a * 0 + 0.1, a, 3))[2:3]
  for (less in list(`<`, `<=`)) {
    expect_equal(as.double(jacobian(\(a) row(a, less))(1.7)$a), c(2, -5), tolerance = 1e-6)
  }
})

test_that("an epidemic's change point has the slope of a restart", {
  sir <- \(beta) \(t, y) c(-beta(t) * y[1] * y[2], (beta(t) * y[1] - 0.1) * nv_pmax(y[2], 0))
  at_once <- \(p) nv_ode(sir(\(t) nv_ifelse(t < p[1], p[2], p[3])), c(0.99, 0.01), 0:40)[41, 2]
  restarted <- function(p) {
    middle <- nv_ode(sir(\(t) p[2]), c(0.99, 0.01), c(0, 1) * p[1], rtol = 1e-9)[2, ]
    nv_ode(sir(\(t) p[3]), middle, c(p[1], 40), rtol = 1e-9)[2, 2]
  }
  expect_derivatives(at_once, restarted, c(10, 0.5, 0.15), 1e-4)
})

test_that("harmless switches change nothing", {
  half <- \(p) nv_integrate(\(x) (x > 0) * nv_dnorm(x, p[1], p[2]), -Inf, Inf)
  expect_derivatives(half, \(p) nv_pnorm(p[1] / p[2]), c(0, 2))
  for (density in list(nv_dlogis, nv_dcauchy, \(x, a) nv_dt(x - a, 4))) {
    expect_equal(slopes(\(a) a * nv_integrate(\(x) density(x, a), -Inf, Inf), 0.3), 1)
  }
  expect_derivatives(\(a) nv_integrate(\(x) x * nv_dgamma(x, a, 2), 0, Inf), \(a) a / 2, 30)
  chain <- \(p) \(t, y) p[1] * (c(0, 1) * y[1] - nv_ifelse(y > 0, y, 0))
  expect_derivatives(\(p) solution(chain(p), c(1, 0) * p[2]),
                     \(p) p[2] * ((1 + 2 * p[1]) * exp(-2 * p[1]) - 1), c(0.7, 2))
  # The second element decays to nothing, and then changes its sign at random.
  decays <- \(a) \(t, y) -a * c(1, 1e7) * nv_ifelse(y > 0, y, 2 * y)
  expect_derivatives(\(a) solution(decays(a), c(1, 1), method = "stiff", max_steps = 1e4),
                     \(a) exp(-2 * a), 0.7)
  # The number of Newton's steps changes with x, and the result does not.
  square_root <- function(a) {
    nv_while(list(r = a + 1), \(r) sum(abs(r * r - a)) > 1e-13, \(r) list(r = (r + a / r) / 2))$r
  }
  area <- \(a) ((2 + a)^1.5 - a^1.5) / 1.5
  expect_slopes(\(a) nv_integrate(\(x) square_root(x + a), 0, 2), area, 1)
  expect_slopes(\(a) solution(\(t, y) square_root(t + a)), area, 1)
})

test_that("a jump that cannot be followed gives NaN", {
  doses <- \(x, a) nv_while(list(n = 0 * x), \(n) sum(n * a) < sum(x), \(n) list(n = n + 1))$n
  expect_identical(slopes(\(a) nv_integrate(\(x) doses(x, a), 0, 2), 0.7), NaN)
  expect_identical(slopes(\(a) solution(\(t, y) doses(t, a), max_steps = 2000), 0.7), NaN)
  ranked <- \(a) nv_integrate(\(x) nv_sort(c(x, a))[1], 0, 2)
  expect_equal(c(slopes(ranked, 0.7), curvatures(ranked, 0.7)), c(1.3, NaN))
  for (method in c("explicit", "stiff")) {
    sliding <- \(a) nv_ode(\(t, y) sign(a - y), 0, c(0, 1.01), method, 1e-3, max_steps = 2000)[2]
    expect_equal(as.double(sliding(1)), 1, tolerance = 1e-2)
    expect_identical(slopes(sliding, 1), NaN)
  }
})

test_that("an outer solver sees the switches of an inner one", {
  outer <- \(inner) \(a) nv_integrate(vectorize(\(x) inner(x, a)), 0, 2)
  expect_slopes(outer(\(x, a) nv_integrate(\(y) y * (x < a), 0, 1)), \(a) a / 2, 0.7)
  expect_slopes(outer(\(x, a) nv_root(\(y) y - (x < a), 0.5)), \(a) a, 0.7)
  expect_slopes(outer(\(x, a) solution(\(t, y) 0 * y + (x < a))), \(a) 2 * a, 0.7)
  # This second derivative takes ten seconds.
  expect <- if (nzchar(Sys.getenv("SWAGE_TEST_SWEEP"))) expect_derivatives else expect_slopes
  expect(outer(\(x, a) nv_integrate(\(y) y < a, 0, x)), \(a) 2 * a - a^2 / 2, 0.7)
})
