# The first three derivatives of every function against mpmath's, along each argument and along all
# of them at once.

# Forward mode twice over reverse, for an elementwise `f` at 0.
three_orders <- function(f, count) {
  with_next <- function(g) {
    function(t) {
      both <- value_and_pushforward(g, t)
      c(both$value[1], both$pushforward(nv_fill_like(t, 1)))
    }
  }
  first <- \(t) list(gradient(\(t) sum(f(t)))(t)$t)
  orders <- \(t) c(list(f(t)), with_next(with_next(first))(t))
  lapply(with_backend("kernels", jit(orders)(nv_array(double(count)))), as.double)
}

# The helpers define the names that are not defined here.
# nolint start: object_usage_linter.
slope_cases <- function(key, variant, count) {
  family <- families[[key]]
  parameters <- draw_parameters(key, count)
  # The tails of a wide, nearly Poisson negative binomial have slopes of only eight digits.
  if (key == "nbinom_mu" && variant$kind == "p") {
    parameters$mu <- ifelse(parameters$size > 1e3, parameters$mu %% 2e3, parameters$mu)
  }
  arguments <- c(list(first = draw_first(key, variant, parameters, deepest = 30)), parameters)
  is_moderate <- \(x) abs(log(abs(x))) < 100
  kept <- which(is_moderate(in_base_r(key, variant, arguments)) &
                  (family$discrete | (is_moderate(arguments$first) & arguments$first != 1)))
  if (!length(kept)) {
    return(slope_cases(key, variant, count))
  }

  moving <- setdiff(names(arguments), c(family$whole, if (family$discrete) "first"))
  along <- rep(c(moving, "all"), each = length(kept))
  arguments <- lapply(arguments, \(x) rep(x[kept], length(moving) + 1))
  steps <- lapply(arguments, \(x) 0 * x)
  for (name in moving) {
    steps[[name]] <- arguments[[name]] * ifelse(along == "all", runif(along), along == name)
  }
  moved <- \(t) replace(arguments, moving, lapply(moving, \(x) arguments[[x]] + t * steps[[x]]))
  orders <- three_orders(\(t) in_swage(key, variant, moved(t)), length(along))
  as_cases(key, variant, c(arguments, steps, orders))
}
# nolint end

test_that("slopes are mpmath's, to the third order", {
  local_sweep_seed()
  cases <- character()
  for (key in swept_families()) {
    for (kind in c("d", "p", if (!families[[key]]$discrete) "q")) {
      # Tracing takes most of the time, so the small sweep draws one tail and scale.
      chosen <- Filter(\(variant) variant$kind == kind, variants)
      if (points_times(1) == 1) chosen <- sample(chosen, 1)
      for (variant in chosen) cases <- c(cases, slope_cases(key, variant, points_times(3)))
    }
  }
  expect_exact("slopes", cases)
})
