normal_loss <- function(par, y) {
  length(y) * par$log_sd + sum((y - par$mean)^2) / exp(2 * par$log_sd) / 2
}

test_that("fn, gr and he give plain numbers in full precision, on every back end", {
  local_f32()
  y <- c(0.1, 0.7, 2.3)
  objective <- as_objective(normal_loss, list(mean = 0, log_sd = 0), y = y)
  r <- y - 0.3
  precision <- exp(-2 * 0.2)
  for (backend in backends) {
    local_backend(backend)
    # The first point takes the short way.
    for (par in list(c(0.3, 0.2), c(a = 0.3, b = 0.2))) {
      expect_equal(objective$fn(par), 0.6 + sum(r^2) * precision / 2, tolerance = 1e-14)
      expect_equal(objective$gr(par), c(0, 3) - c(sum(r), sum(r^2)) * precision, tolerance = 1e-14)
      expect_equal(objective$he(par), matrix(c(3, 2 * sum(r), 2 * sum(r), 2 * sum(r^2)), 2) *
                     precision, tolerance = 1e-14)
    }
  }
  expect_identical(as.character(default_float()), "f32")
})

test_that("work on the data alone is done once", {
  counts <- nv_array(c(0L, 3L, 1L, 7L))
  objective <- as_objective(\(par, y) -sum(y * par - exp(par) - lgamma(y + 1)), 0, y = counts)
  expect_equal(objective$fn(0.5), -sum(dpois(c(0, 3, 1, 7), exp(0.5), log = TRUE)))
  program <- jit_explain(jit(\(par) sum(par - lgamma(counts + 1))), 0.5)
  expect_no_match(paste(format(program$graph), collapse = ""), "lgamma")
})

test_that("other data of the same shapes finds the compiled code", {
  folder <- withr::local_tempdir()
  withr::local_envvar(SWAGE_CACHE_DIR = folder)
  local_backend("native")
  loss <- function(p, y) {
    level <- y[1]
    for (t in seq_along(y)) level <- level * p[["mean"]] + y[t]
    sum((y - level)^2) / var(y) + p[["scale"]] * p[["mean"]] * max(y)
  }
  entries_after <- function(y) {
    start <- c(mean = mean(y), scale = sd(y))
    objective <- as_objective(loss, start, y = y, fixed = "scale",
                              constraints = list(mean = range(y)))
    expect_equal(objective$fn(objective$par), loss(start, y))
    dir(folder, recursive = TRUE)
  }
  first <- entries_after(10 + 1:30 %% 7)
  expect_length(first, 1)
  expect_identical(entries_after(sin(1:30)), first)
})

test_that("the function is not called again, whatever form the point has", {
  calls <- 0
  objective <- as_objective(function(par) {
    calls <<- calls + 1
    sum(par^2)
  }, c(1, 1))
  # One trace, and two runs in R.
  expect_identical(calls, 3)
  points <- list(c(1, 2), 1:2, c(a = 1, b = 2), matrix(c(1, 2)))
  expect_identical(lapply(points, objective$fn), rep(list(5), 4))
  expect_identical(list(objective$gr(1:2), objective$he(1:2)), list(c(2, 4), diag(2, 2)))
  expect_identical(calls, 3)
})

test_that("parameters with names are matched by name", {
  objective <- as_objective(\(p) p$a - 10 * p$b + p$c^2, list(a = 0, b = 0, c = 0))
  point <- c(b = 2, c = 3, a = 1)
  expect_identical(objective$fn(point), -10)
  expect_identical(objective$gr(point), c(1, -10, 6))
  expect_identical(objective$relist(point), list(a = 1, b = 2, c = 3))
  expect_identical(objective$fn(c(a = 1, 2, 3)), -10)
  expect_refused(objective$fn(c(b = 1, a = 2, d = 3)), "fn: .*another order.*`c`")
  expect_refused(objective$fn(c(a = 1, a = 2, c = 3)), "another order.*`b`")
})

test_that("data reaches the function as it is, and parameters follow R's rules", {
  data <- list(
    0.1, count = c(1L, NA), series = Nile, nothing = NULL, day = as.Date("2020-01-01"),
    frame = data.frame(g = factor(c("b", "a")), id = c("x", "y")), link = plogis, model = y ~ x
  )
  seen <- list()
  objective <- invoke(as_objective, c(data, list(par = matrix(1:4, 2), f = function(m, ...) {
    seen[[length(seen) + 1L]] <<- list(...)
    m[2] * sum(m)
  })))
  expect_identical(seen, rep(list(data), 3))
  expect_identical(objective$gr(1:4), c(2, 12, 2, 2))

  cars <- transform(mtcars, cyl = factor(cyl))
  loss <- \(p, d) sum((d$mpg - p[d$cyl])^2) + p[["6"]] * nrow(d[d$am == 1, ])
  start <- c("4" = 2, "6" = 3, "8" = 5)
  expect_equal(as_objective(loss, start, d = cars)$fn(start * 2), loss(start * 2, cars))
})

test_that("functions of arrays work, and so does data that is an array", {
  local_f32()
  by_group <- as_objective(\(p, d) sum(p * nv_rowsum(d$mpg, factor(d$cyl), 3)), 1:3, d = mtcars)
  expect_equal(by_group$gr(1:3), c(rowsum(mtcars$mpg, mtcars$cyl)))
  decay <- function(p, y) {
    step <- \(level, y) list(carry = p$keep * level + y, out = nv_dnorm(y, level, log = TRUE))
    -sum(nv_scan(p$first, y, step)$out)
  }
  expected <- -sum(dnorm(c(1, 2, 4), c(0.1, 1.03, 2.309), log = TRUE))
  flow <- c(1, 2, 4)
  for (y in list(flow, f64(flow))) {
    objective <- as_objective(decay, list(keep = 0.3, first = 0.1), y = y)
    expect_equal(objective$fn(objective$par), expected, tolerance = 1e-14)
  }
  rows <- as_objective(\(p, x) sum(x[2] * p), c(1, 1), x = nv_array(matrix(1:4 / 10, 2)))
  expect_equal(rows$gr(c(0, 0)), c(0.2, 0.4), tolerance = 1e-6)
})

test_that("a tree of parameters is flattened as by unlist(), and restored", {
  start <- list(a = 1L, b = list(w = matrix(2:7, 2), no = NULL, v = c(x = 8, y = 9)), e = double())
  weights <- matrix(c(1, 10, 100, 1e3, 1e4, 1e5), 2)
  objective <- as_objective(\(p) p$a^2 + sum(p$b$w * weights) + p$b$v["x"] * p$b$v[2], start)
  expect_identical(objective$par, unlist(start))
  expect_identical(objective$relist(objective$par * 2), map_tree(start, \(leaf) leaf * 2))
  expect_identical(objective$gr(objective$par), c(2, weights, 9, 8))
  expect_identical(objective$he(objective$par), replace(matrix(0, 9, 9), c(1, 72, 80), c(2, 1, 1)))

  names_for <- \(par) names(as_objective(\(p) sum(unlist(p)), par)$par)
  expect_identical(names_for(c(1, 2)), c("par1", "par2"))
  expect_identical(names_for(list(1, a = 2, a = nv_scalar(3))), c("par1", "a", "a.1"))
  expect_identical(names_for(diag(2)), paste0("par", 1:4))
  single <- as_objective(\(x) t(x) %*% x^2, 1)
  expect_identical(list(single$fn(2), single$gr(2), single$he(2)), list(8, 12, matrix(12)))
})

test_that("data may have a name that R would take for `f` or `par`", {
  loss <- \(x, p = 0, f = 0, pa = 0) x + 10 * p + 100 * f + 1000 * pa
  relay <- \(...) as_objective(...)
  objectives <- list(
    as_objective(loss, 1, p = 2), relay(p = 2, loss, 1), as_objective(loss, par = 1, p = 2),
    as_objective(loss, 1, f = 3), as_objective(loss, 1, f = 3, pa = 4), as_objective(loss, p = 1),
    as_objective(f = loss, 1, 2, 3), as_objective(\(x, f) f(x), 1, f = exp)
  )
  expect_equal(vapply(objectives, \(objective) objective$fn(objective$par), 0),
               c(21, 21, 21, 301, 4301, 1, 321, exp(1)))
})

wavy <- \(p) sum(sin(unlist(p) + seq_along(unlist(p))))^2

test_that("fixed parameters keep their values and have no coordinates", {
  start <- list(a = 1, m = matrix(2:5, 2), v = c(x = 6, y = 7))
  lower <- lower.tri(start$m, diag = TRUE)
  cases <- list(
    list("m", c("a", "v.x", "v.y")),
    list(list(m = !lower, a = TRUE), c("m1", "m2", "m4", "v.x", "v.y")),
    list(list(v = "x", m = TRUE, a = FALSE), c("a", "v.y"))
  )
  for (case in cases) {
    objective <- as_objective(wavy, start, fixed = case[[1]])
    expect_identical(objective$par, unlist(start)[case[[2]]])
    moved <- replace(unlist(start), case[[2]], objective$par + 0.5)
    expect_identical(unlist(objective$relist(objective$par + 0.5)), moved)
    expect_equal(objective$fn(objective$par + 0.5), wavy(moved))
  }
  expect_identical(as_objective(wavy, c(a = 1, b = 2, c = 3), fixed = c("c", "a"))$par, c(b = 2))
  expect_identical(as_objective(wavy, 1:3, fixed = c(TRUE, FALSE, TRUE))$par, c(par2 = 2))
})

test_that("constraints hold, with the documented coordinates and exact derivatives", {
  start <- list(
    sd = 2, share = c(0.2, 0.9), top = -1, each = c(1, 5), cuts = c(-1, 0, 3), w = c(0.2, 0.3, 0.5),
    r = matrix(c(1, 0.4, 0.4, 1), 2, dimnames = list(c("a", "b"), NULL))
  )
  objective <- as_objective(wavy, start, constraints = list(
    r = "correlation", sd = c(0, Inf), share = 0:1, top = c(-Inf, 0), each = list(c(0, 4), Inf),
    cuts = "increasing", w = "simplex"
  ))
  expect_equal(objective$par, c(
    sd = log(2), share = qlogis(c(0.2, 0.9)), top = 0, each = c(0, 0), cuts = c(-1, 0, log(3)),
    w = log(c(0.4, 0.6)), r2 = atanh(0.4)
  ))
  expect_equal(objective$relist(objective$par), start, tolerance = 1e-14)
  point <- unname(objective$par) + sin(1:12)
  plainly <- \(point) wavy(objective$relist(point))
  expect_equal(objective$fn(point), plainly(point))
  expect_equal(objective$gr(point), numDeriv::grad(plainly, point), tolerance = 1e-7)
  expect_equal(objective$he(point), numDeriv::jacobian(objective$gr, point), tolerance = 1e-7)

  named <- as_objective(wavy, c(mean = -3, sd = 2, p = 0.25, nu = 0), fixed = "nu",
                        constraints = list(p = c(0, 1), sd = c(0, Inf), nu = c(0, Inf)))
  expect_equal(named$par, c(mean = -3, sd = log(2), p = qlogis(0.25)))
  expect_equal(as_objective(wavy, list(a = 1, b = 2), constraints = c(0, Inf))$par,
               log(c(a = 1, b = 2)))
  expect_identical(capture.output(print(named))[-1], c(
    "Parameters:  mean, sd, p", "Fixed:       nu", "Constrained: sd, p"
  ))
})

test_that("report() gives the standard errors of a normal sample", {
  n <- length(precip)
  sd <- sqrt(mean((precip - mean(precip))^2))
  objective <- as_objective(normal_loss, list(mean = 30, log_sd = 2), y = precip)
  best <- c(mean(precip), log(sd))
  expect_equal(unname(nlminb(objective$par, objective$fn, objective$gr, objective$he)$par), best)
  expect_equal(
    objective$report(par = best),
    data.frame(estimate = c(mean = best[1], log_sd = best[2]), std_error = c(sd, 0.5^0.5) / n^0.5)
  )
  quantiles <- \(par) par$mean + c(-2, 0, 2) * exp(par$log_sd)
  expected <- data.frame(
    estimate = best[1] + c(-2, 0, 2) * sd, std_error = sd * sqrt(c(3, 1, 3) / n)
  )
  expect_equal(objective$report(quantiles, best), expected)
  expect_equal(
    objective$report(\(par) list(q = quantiles(par), 0.1), best),
    `row.names<-`(rbind(expected, c(0.1, 0)), c("q1", "q2", "q3", "4")), tolerance = 1e-12
  )
})

test_that("report() warns where there is no minimum", {
  objective <- as_objective(\(x) x[1]^2 - x[2]^2, c(0, 0))
  expect_warning(report <- objective$report(par = c(0, 0)), "not positive definite")
  expect_identical(report$std_error, c(NaN, NaN))
  # The minimum is sqrt(50) away, and a standard error is sqrt(0.5).
  objective <- as_objective(\(p) sum((p - 5)^2), c(0, 0))
  expect_warning(objective$report(par = c(0, 0)), "not a minimum.* 10 standard errors")
  expect_no_warning(objective$report(par = c(5.001, 5)))
})

test_that("a failed factorisation makes an optimiser back off", {
  objective <- as_objective(\(v) log(chol(nv_reshape(v, c(1, 1))))[1, 1] + 0.005 / v, 1)
  expect_false(is.finite(objective$fn(-1)))
  fit <- optim(objective$par, objective$fn, objective$gr, method = "BFGS",
               control = list(reltol = 0))
  expect_equal(fit$par, c(par1 = 0.01), tolerance = 1e-6)
})

test_that("another value than R's is an error, at the start or near it", {
  calls <- 0
  counted <- \(x) x + (calls <<- calls + 1)
  expect_refused(as_objective(counted, 1), "at the starting values, `f` is 3 as plain R, but 2 as")
  expect_refused(as_objective(\(x) list(x, late = counted(x)), 1), "`late` is .* as plain R")
  square <- \(x) x^2
  register_traceable(square, \(x) x^2 + 1e-4 * (x - 1))
  withr::defer(register_traceable(square, NULL))
  expect_refused(as_objective(\(x) square(x), 1), "near the starting values")
  register_traceable(square, \(x) x^2)
  expect_identical(unserialize(serialize(as_objective(square, 1), NULL))$gr(3), 6)

  # R sums in long doubles, so it loses fewer digits here.
  large <- 1e9 * sin(1:1000)
  expect_no_error(as_objective(\(x) sum(c(x * large, -x * rev(large))) + x, 0.3))
  # 1 - plogis(25) has five digits, which depend on how plogis() is rounded.
  wide <- c(25, 24.3, -1)
  logit <- as_objective(\(b) -sum(dbinom(c(0, 0, 1), 1, plogis(b * wide), log = TRUE)), 1)
  expect_equal(logit$fn(1), -sum(plogis(-abs(wide), log.p = TRUE)), tolerance = 1e-5)
  incomes <- 1000 * (20:36)
  on_incomes <- \(b) -sum(dbinom(0, 1, plogis(b * incomes), log = TRUE))
  expect_equal(as_objective(on_incomes, 0)$gr(0), sum(incomes) / 2)
  # Nor need R's run succeed away from the start.
  expect_no_error(as_objective(\(x) if (x > 1) stop("too far") else x^2, 1))
})

test_that("R's solvers are allowed their tolerance, and nothing else is", {
  # With these tolerances uniroot() is off by about 1e-5.
  root <- \(a) uniroot(\(x) x^3 - a, c(0, 3))$root
  expect_gt(abs(root(2) - 2^(1 / 3)), 1e-7)
  expect_equal(as_objective(root, 2)$fn(2), 2^(1 / 3), tolerance = 1e-9)
  same <- \(x) x
  register_traceable(same, \(x) x * (1 + 1e-7))
  withr::defer(register_traceable(same, NULL))
  expect_refused(as_objective(same, 2), "2 as plain R, but 2.0000002 as traced")
})

test_that("the runs in R leave no output, and do not move the generator", {
  noisy <- function(x) {
    if (!is_tracing()) {
      print("printed")
      message("said")
      warning("warned")
      runif(1)
    }
    x^2
  }
  withr::local_seed(1)
  before <- .Random.seed
  expect_silent(as_objective(noisy, 1))
  expect_identical(.Random.seed, before)
})

test_that("a start that is not finite names the line, and so does with_checks()", {
  file <- withr::local_tempfile(fileext = ".R", lines = c(
    "function(p, y) {", "  rate <- p[1] - 1", "  -sum(y * log(rate) - rate)", "}"
  ))
  loss <- source(file, keep.source = TRUE)$value
  expect_refused(as_objective(loss, 0, y = 1:3), "is NaN at the starting .*R:3: log\\(rate\\)")
  expect_refused(as_objective(loss, 1, y = 1:3), "is Inf at the starting .*R:3: log\\(rate\\)")
  expect_refused(as_objective(loss, 2, y = c(1, NA)), "is (NaN|NA) at .*NA or Inf in the data")
  objective <- with_checks(as_objective(loss, 2, y = 1:3))
  expect_refused(with_checks(objective$gr(0)), "R:3: log\\(rate\\)")
  expect_identical(objective$fn(0), NaN)
})

test_that("a start that a subscript makes NA names that subscript", {
  group <- c(1, 2, 3, 2)
  start <- c(a = 0, b = 1)
  expect_refused(as_objective(\(p) sum(p[group]^2), start), "subscript 3 is past .*p\\[group\\]")
  expect_refused(as_objective(\(p) sum(p[c("b", "c")]^2), start), "no element is named `c`")
  expect_refused(as_objective(\(p) sum(p[c(1, NA)]^2), start), "No operation .*in its subscripts")
  looped <- \(p) sum(sapply(1:4, \(i) p[group[i]]^2))
  expect_refused(as_objective(looped, start), "past the end .* length 2.*p\\[group\\[i\\]\\]")
})

test_that("a parameter that is never used is a warning", {
  expect_warning(as_objective(\(p) p$a^2, list(a = 1, b = 1:2)), "does not use `b1`, `b2`\\.")
  looped <- function(p) {
    total <- 0
    for (i in 1:100) total <- if (total > 1e9) p["c"] else total + i * p["a"]
    list(total, only_derived = p["d"])
  }
  start <- c(a = 1, b = 1, c = 1, d = 1)
  expect_warning(as_objective(looped, start), "does not use `b`, `d`\\.")
  expect_no_warning(as_objective(looped, start, fixed = c("b", "d")))
})

test_that("mistakes are named", {
  expect_refused(as_objective(1, 1), "as_objective: `f` must be a function")
  expect_refused(as_objective(sum), "needs a function `f`, and `par`")
  expect_refused(as_objective(sum, list()), "no parameters")
  expect_refused(as_objective(sum, list(a = "1")), "`par\\$a`.*numeric, not character")
  expect_refused(as_objective(sum, factor(1)), "not factor")
  expect_refused(as_objective(sum, c(a = 1, b = NA)), "`b`: the starting value must be finite")
  expect_refused(as_objective(\(x, fixed) x, 1), "an argument `fixed`")
  expect_refused(as_objective(\(x) x, 1:2), "one number, .* not 2")
  expect_refused(as_objective(\(x) list(x, name = "a"), 1), "must give numbers.* not character")
  expect_refused(as_objective(\(x) NULL, 1), "one number, .* not 0")

  start <- list(sd = 1, w = c(a = 0.5, b = 0.5))
  with <- \(...) as_objective(wavy, start, ...)
  expect_refused(with(fixed = "mean"), "`fixed` has `mean`.*: `sd`, `w`")
  expect_refused(with(fixed = 1), "`fixed` must be names")
  expect_refused(with(fixed = list(w = c(TRUE, NA))), "without NA")
  expect_refused(with(fixed = list(w = logical(3))), "`w`: the mask must have one element or")
  expect_refused(with(constraints = list(sd = c(1, Inf))), "`sd`: the starting value 1 must lie")
  expect_refused(with(constraints = list(w = list(b = c(1, 2)))), "`w.b`: the starting value 0.5")
  expect_refused(with(constraints = list(c(0, 1))), "needs a name of its own")
  expect_refused(with(constraints = list(sd = 0)), "a constraint is")
  expect_refused(with(constraints = list(sd = "positive")), "`sd`: a constraint is")
  expect_refused(with(constraints = list(w = list(a = "simplex"))), "one element of a vector")
  expect_refused(with(constraints = list(w = "simplex"), fixed = list(w = "a")), "all .* or none")

  objective <- as_objective(\(x) sum(x^2), c(1, 1))
  expect_refused(objective$fn(1:3), "fn: `par` must be .* of length 2, not 3")
  expect_refused(objective$he(list(1, 2)), "he: .*not list")
  expect_refused(objective$relist(1), "relist: ")
  expect_refused(objective$report(c(0, 0)), "report\\(par = \\)")
  expect_refused(objective$report(exp), "report: `par`")
  expect_refused(objective$report(\(x) "a", c(0, 0)), "`g` must give")
})
