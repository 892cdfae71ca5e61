restore <- \(x) unserialize(serialize(x, NULL))

test_that("later changes reach no part of an objective, saved or not", {
  y <- 1:2
  settings <- list2env(list(power = 2, unused = 1))
  helpers <- list(loss = \(r) sum(r^settings$power))
  shift <- structure(0, class = "offset")
  amount <- function(x) UseMethod("amount")
  amount.offset <- \(x) unclass(x)
  with_dots <- \(...) \(p) helpers$loss(y - p - amount(shift)) * prod(...)
  held <- list2env(list(weight = 1))
  loss <- with_dots(2, 0.5)
  objective <- as_objective(\(p, e) loss(p) * e$weight, 0, e = held)

  y <- c(10, 20, 30)
  settings$power <- 4
  held$weight <- 7
  helpers <- loss <- amount.offset <- NULL
  for (copy in list(objective, restore(objective), restore(restore(objective)))) {
    expect_identical(c(copy$fn(0), copy$gr(0), copy$he(0), with_checks(copy$fn(1))), c(5, -6, 4, 1))
    expect_identical(copy$report(par = 1.5)$std_error, 0.5)
  }
})

test_that("objects with methods, formulas and jitted functions are part of it", {
  local_class <- \(...) methods::setRefClass("Scale", ..., where = new.env(parent = globalenv()))
  times <- \(x) k * x
  k <- 2
  objects <- list(
    local_class(fields = list(k = "numeric"), methods = list(times = times))$new(k = 3),
    R6::R6Class(public = list(k = 5, times = \(x) self$k * x))$new()
  )
  first <- objects[[1]]
  jitted <- jit(times)
  z <- 7
  loss <- \(p, fo) jitted(first$times(objects[[2]]$times(p))) * model.frame(fo)[[1]]
  objective <- as_objective(loss, 1, fo = ~z)
  first$k <- objects[[2]]$k <- k <- z <- 0
  expect_identical(restore(objective)$gr(1), 2 * 3 * 5 * 7)
})

test_that("a function that changes its variables is traced again from where it began", {
  calls <- 0
  objective <- as_objective(function(x) {
    calls <<- calls + 1
    if (calls > 3) x else x^2
  }, 1)
  for (round in 1:4) {
    objective <- restore(objective)
    expect_identical(objective$gr(3), 6)
  }
})

test_that("a saved objective has what it reads, once, and nothing else of its frame", {
  make <- function(y) {
    unrelated <- runif(1e5)
    lent <- \(x) prim_custom_gradient(list(x = x), identity, \(grad, ...) list(x = grad))
    as_objective(\(p) sum((y - lent(p))^2), 0)
  }
  environment(make) <- globalenv()
  size <- \(y) length(serialize(utils::removeSource(make)(y), NULL))
  expect_lt(size(c(1, 2)), 2e4)
  expect_lt(size(runif(1e4)), 2e4 + 8e4)
})

test_that("a saved objective has the global variables, and needs no attached package", {
  path <- withr::local_tempfile()
  env <- c(SAVED = path)
  in_new_process(env = env, {
    library(tools)
    y <- c(1, 2, 6)
    square <- function(x) nv_mul(x, x) * nchar(file_ext("a.b"))
    objective <- as_objective(function(p) sum(square(y - p)) + women$height[1], c(mean = 0))
    saveRDS(list(objective, fit_model(objective)), Sys.getenv("SAVED"))
  })
  output <- in_new_process(env = env, attach = FALSE, {
    y <- square <- sum <- women <- function(...) 0
    saved <- readRDS(Sys.getenv("SAVED"))
    ends <- confint(saved[[2]], level = 2 * pnorm(sqrt(6)) - 1, method = "profile")
    cat(saved[[1]]$fn(0), round(ends, 5))
  })
  expect_identical(output, "99 2 4")
})

test_that("an objective goes to forks and to daemons", {
  y <- c(1, 2, 6)
  objective <- as_objective(\(p) sum((y - p)^2), 0)
  y <- NULL
  expect_identical(lapply_in_forks(1:2, objective$gr), list(-12, -6))
  mirai::daemons(1, dispatcher = FALSE)
  withr::defer(mirai::daemons(0))
  fitted <- mirai::mirai(swage::fit_model(objective), objective = objective)[]
  expect_equal(coef(fitted), c(par1 = 3))
})

test_that("what cannot be saved is an error if it has changed", {
  withr::local_options(test.weight = 2)
  objective <- as_objective(\(x) getOption("test.weight") * x, 1)
  withr::local_options(test.weight = 3)
  expect_identical(objective$fn(1), 2)
  expect_refused(restore(objective)$gr(1), "gr: this objective was 2 at its start .* is 3 here")
})
