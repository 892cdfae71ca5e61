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
    # The first call traces, and the second takes the short way.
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
  y <- c(0L, 3L, 1L, 7L)
  objective <- as_objective(\(par, y) -sum(y * par - exp(par) - lgamma(y + 1)), 0, y = y)
  expect_equal(objective$fn(0.5), -sum(dpois(y, exp(0.5), log = TRUE)))
  counts <- nv_array(y)
  program <- jit_explain(jit(\(par) sum(par - lgamma(counts + 1))), 0.5)
  expect_no_match(paste(format(program$graph), collapse = ""), "lgamma")
})

test_that("the function is traced once, whatever form the point has", {
  traces <- 0
  objective <- as_objective(function(par) {
    traces <<- traces + 1
    sum(par^2)
  }, c(1, 1))
  points <- list(c(1, 2), 1:2, c(a = 1, b = 2), matrix(c(1, 2)))
  expect_identical(lapply(points, objective$fn), rep(list(5), 4))
  expect_identical(list(objective$gr(1:2), objective$he(1:2)), list(c(2, 4), diag(2, 2)))
  expect_identical(traces, 1)
})

test_that("all the functions see the same outside variables, on every back end", {
  y <- 1:2
  objective <- as_objective(\(p) sum((y - p)^2), 0)
  expect_identical(objective$fn(0), 5)
  y <- c(10, 20, 30)
  for (backend in backends) {
    local_backend(backend)
    expect_identical(c(objective$gr(0), objective$he(0), objective$fn(0L)), c(-6, 4, 5))
  }
})

test_that("parameters with names are matched by name", {
  objective <- as_objective(\(p) p$a - 10 * p$b + p$c^2, list(a = 0, b = 0, c = 0))
  point <- c(b = 2, c = 3, a = 1)
  expect_identical(c(objective$fn(point), objective$fn(point)), c(-10, -10))
  expect_identical(objective$gr(point), c(1, -10, 6))
  expect_identical(objective$relist(point), list(a = 1, b = 2, c = 3))
  expect_identical(objective$fn(c(a = 1, 2, 3)), -10)
  expect_refused(objective$fn(c(b = 1, a = 2, d = 3)), "fn: .*another order.*`c`")
  expect_refused(objective$fn(c(a = 1, a = 2, c = 3)), "another order.*`b`")
})

test_that("factors and data frames give what they give in R", {
  cars <- transform(mtcars, am = factor(am), cyl = factor(cyl))
  losses <- list(
    \(p, d) sum(p[1] * d$mpg * (d$am == 1)), \(p, d) sum(p[d$cyl] * ("6" != d$cyl)),
    \(p, d) sum(p[1] * (d$cyl[2:5] == 4)), \(p, d) p[1] * (d$am[[1]] == 1) * (d$am[4] == 2),
    \(p, d) p[1] * sum(rev(d$cyl) %in% 6) + p[2] * sum(as.numeric(as.character(d$cyl))),
    \(p, d) p[1] * NROW(d) + p[2] * nrow(d[c("am", "wt")]) + p[3] * ncol(d) * length(colnames(d))
  )
  point <- c(2, 3, 5)
  for (f in losses) expect_equal(as_objective(f, point, d = cars)$fn(point), f(point, cars))
  expect_refused(as_objective(\(p, d) sum(p * d$am), 1, d = cars)$fn(1), "not a factor")
  by_group <- as_objective(\(p, d) sum(p * nv_rowsum(d$mpg, d$cyl, 3)), point, d = cars)
  expect_equal(by_group$gr(point), c(rowsum(cars$mpg, cars$cyl)))
})

test_that("an index in the data means what it means in R, or is an error", {
  at <- \(i) as_objective(\(p, i) sum(p[i]), c(0, 0, 0), i = i)$fn(c(1, 10, 100))
  expect_identical(c(at(-1L), at(c(3L, 3L, 1L))), c(110, 201))
  for (i in list(0L, 4L, c(1L, 0L), c(1L, 4L), c(1L, -1L))) expect_refused(at(i), "^\\[: ")
})

test_that("a tree of parameters is flattened as by unlist(), and restored", {
  start <- list(a = 1L, b = list(w = matrix(2:7, 2), no = NULL, v = c(x = 8, y = 9)), e = double())
  weights <- matrix(c(1, 10, 100, 1e3, 1e4, 1e5), 2)
  objective <- as_objective(function(par) {
    expect_identical(map_tree(par, shape), list(
      a = integer(), b = list(w = 2:3, no = NULL, v = 2L), e = 0L
    ))
    par$a^2 + sum(par$b$w * weights) + par$b$v[1] * par$b$v[2]
  }, start)
  expect_identical(objective$par, unlist(start))
  expect_identical(objective$relist(objective$par * 2), map_tree(start, \(leaf) leaf * 2))
  expect_identical(objective$gr(objective$par), c(2, weights, 9, 8))
  expect_identical(objective$he(objective$par), replace(matrix(0, 9, 9), c(1, 72, 80), c(2, 1, 1)))

  names_for <- \(par) names(as_objective(sum, par)$par)
  expect_identical(names_for(c(1, 2)), c("par1", "par2"))
  expect_identical(names_for(list(1, a = 2, a = nv_scalar(3))), c("par1", "a", "a.1"))
  expect_identical(names_for(diag(2)), paste0("par", 1:4))
})

test_that("one parameter still has a matrix for its Hessian", {
  objective <- as_objective(\(x) t(nv_reshape(x, c(1, 1))) %*% x^2, 1)
  expect_identical(list(objective$fn(2), objective$gr(2), objective$he(2)), list(8, 12, matrix(12)))
  expect_equal(optimize(as_objective(\(x) (x - 0.5)^2, 0)$fn, 0:1)$minimum, 0.5)
})

test_that("data is converted once, unless it is static", {
  local_f32()
  seen <- NULL
  objective <- as_objective(
    function(par, ..., family) {
      seen <<- list(data = list(...), family = family, float = dtype_name(nv_scalar(1)))
      par
    },
    0, 0.1, count = 1:2, flag = matrix(TRUE), kept = nv_scalar(1), series = Nile, nothing = NULL,
    frame = data.frame(g = factor(c("b", "a")), y = c(NA, 1)), family = "poisson", static = "family"
  )
  objective$fn(0)
  expect_identical(dim(seen$data$frame), c(2L, 2L))
  expect_identical(seen$data$frame$g, factor(c("b", "a")))
  seen$data$frame <- c(seen$data$frame["y"])
  expect_identical(map_tree(seen$data, \(x) paste(dtype(x), toString(shape(x)))), list(
    "f64 ", count = "i32 2", flag = "bool 1, 1", kept = "f32 ", series = "f64 100", nothing = NULL,
    frame = list(y = "f64 2")
  ))
  expect_identical(as.vector(seen$data[[1]]), 0.1)
  expect_identical(seen[-1], list(family = "poisson", float = "f64"))
})

test_that("masked data, groups and logical subscripts reach the derivatives", {
  f <- function(mean, y, group, used) {
    sum(nv_ifelse(is.na(y), 0, (y - mean[group])^2)[used]) / 2
  }
  objective <- as_objective(f, c(0, 0), y = c(1, NA, 3, 5, 100), used = c(rep(TRUE, 4), FALSE),
                            group = factor(c("a", "a", "b", "b", "b")))
  expect_identical(objective$gr(c(0, 0)), c(-1, -8))
  expect_identical(objective$he(c(0, 0)), diag(c(1, 2)))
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

test_that("mistakes are named", {
  expect_refused(as_objective(1, 1), "as_objective: `f` must be a function")
  expect_refused((\(...) as_objective(...))(sum, 1, p = 2), "`p`, give `par` by its full name")
  expect_identical(as_objective(\(x, p) x - p, par = 1, p = 2)$fn(5), 3)
  expect_refused(as_objective(sum, list()), "no parameters")
  expect_refused(as_objective(sum, list(a = "1")), "`par\\$a`.*numeric, not character")
  expect_refused(as_objective(sum, factor(1)), "not factor")
  expect_refused(as_objective(sum, 1, y = 1, static = "n"), "there is `y`; got `n`")
  expect_refused(as_objective(sum, 1, d = data.frame(id = "a")), "`d\\$id`.*character.*`static`")
  expect_refused(as_objective(sum, 1, day = Sys.Date()), "`day`.*not Date")
  expect_refused(as_objective(sum, 1, y = c(1L, NA)), "`y`.*NA.*as.double")
  expect_refused(as_objective(\(x) x[["a"]], c(a = 1))$fn(1), "no names.*list")
  expect_refused(as_objective(\(x) x, 1:2)$fn(1:2), "one number, not 2")
  expect_refused(as_objective(\(x) list(x), 1)$gr(1), "one number, not list")

  objective <- as_objective(\(x) sum(x^2), c(1, 1))
  expect_refused(objective$fn(1:3), "fn: `par` must be .* of length 2, not 3")
  expect_refused(objective$he(list(1, 2)), "he: .*not list")
  expect_refused(objective$relist(1), "relist: ")
  expect_refused(objective$report(c(0, 0)), "report\\(par = \\)")
  expect_refused(objective$report(exp), "report: `par`")
  expect_refused(objective$report(\(x) "a", c(0, 0)), "`g` must give")
})
