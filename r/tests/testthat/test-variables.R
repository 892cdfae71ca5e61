# Runs `code` where a user would: below the global environment, and outside the package.
as_user <- function(code) {
  env <- list2env(list(expect_follows = expect_follows), parent = globalenv())
  eval(substitute(code), env)
}

# `jit(f)` gives what `f` gives before and after `change`, which alters that, and keeps one program.
expect_follows <- function(f, change, ..., static = character()) {
  jitted <- jit(f, static)
  both <- \() lapply(list(jitted, f), \(g) unlist(plain(g(f64(c(1, 2)), ...))))
  before <- both()
  change
  after <- both()
  expect_identical(list(before[[1]], after[[1]]), list(before[[2]], after[[2]]))
  expect_false(identical(before, after))
  expect_identical(jit_cache_size(jitted), 1L)
}

count_traces <- function(f, changes) {
  traces <- 0
  jitted <- jit(function(x) {
    traces <<- traces + 1
    f(x)
  })
  for (change in changes) {
    jitted(1)
    eval(change, parent.frame())
  }
  jitted(1)
  traces
}

test_that("a changed variable is noticed, on each back end", {
  for (backend in backends) {
    local_backend(backend)
    k <- 2
    f <- jit(\(x) x * k)
    expect_identical(as.vector(f(1)), 2)
    k <- 5
    expect_identical(as.vector(f(1)), 5)
  }
})

test_that("variables are followed through functions and transformations", as_user({
  k <- 2
  g <- \(x) x * k
  inner <- jit(g)
  layers <- list(first = list(g))
  slope <- gradient(\(x) sum(g(x)))
  mapped <- vectorize(g)
  with_default <- \(x, by = k) x * by
  held <- (\(...) \(x) list(...)[[1]](x))(g)
  inlined <- as.function(c(alist(x = ), as.call(list(g, quote(x)))))
  base_made <- Vectorize(\(n) n * k)
  name <- "g"
  routes <- list(
    g, inner, slope, mapped, with_default, held, inlined, \(x) inner(x), \(x) layers$first[[1]](x),
    \(x) Reduce(\(x, f) f(x), layers[[1]], x), \(x) do.call("g", list(x)),
    \(x) lapply(list(x), name)[[1]], \(x) do.call(paste0("", "g"), list(x)), \(x) x * base_made(1),
    \(x) nv_if(x[1] > 0, \() g(x), \() x), \(x) x * get("k"), \(x) x * base::get0("k"),
    \(x) x * get(letters[11]), \(x) x * eval(str2lang("k")),
    \(x) x * sapply("k", get, environment())
  )
  for (f in routes) expect_follows(f, k <- k + 1)
  expect_follows(\(x, h) h(x), k <- k + 1, h = g, static = "h")
  expect_follows(\(x, how) do.call(how, list(x)), k <- k + 1, how = "g", static = "how")
  expect_follows(\(x) g(x), g <- \(x) -x)
  form <- ~ I(n * k) - 1
  expect_follows(\(x) x * c(model.matrix(form, data.frame(n = 1))), k <- k + 1)
}))

test_that("a name is outside unless it is assigned for certain", as_user({
  k <- 2
  reads_k <- list(
    function(x) x * (k <- k + 1),
    function(x) {
      if (FALSE) k <- 1
      for (i in integer()) k <- 1
      local(k <- 1)
      x * k
    },
    function(x) {
      k[2] <- 1
      x * k
    }
  )
  for (f in reads_k) expect_follows(f, k <- k + 1)
}))

test_that("changes in place, new variables and removed ones are noticed", as_user({
  k <- c(2, 3)
  w <- nv_array(c(1, 1), dtype = "f64")
  settings <- list(rate = 1)
  expect_follows(\(x) x * k, k[1] <- 5)
  expect_follows(\(x) x * w, w[1] <- 5)
  expect_follows(\(x) x * settings$rate, settings$rate <- 5)
  local({
    expect_follows(\(x) x * k, k <- 7)
    expect_follows(\(x) x * k, rm(k))
    expect_follows(\(x) x * exists("late"), late <- 1)
    exp <- "no function"
    expect_follows(\(x) exp(x), assign("exp", sin, parent.env(environment())))
  })
  f <- jit(\(x) x * k)
  f(1)
  rm(k)
  testthat::expect_error(f(1), "'k' not found")

  # Compiled code overwrites a loop's counter, and any scalar that nothing else holds.
  totals <- compiler::cmpfun(function(k = 0, seen = NULL) {
    f <- jit(\(x) x * i + k)
    for (i in 1:3) {
      k <- k + 10
      seen <- c(seen, as.vector(f(1)))
    }
    seen
  })
  testthat::expect_identical(totals(), c(11, 22, 33))
}))

test_that("environments, objects and settings are followed", as_user({
  e <- list2env(list(k = 2))
  field <- "k"
  nested <- list(structure(1, state = e))
  child <- new.env(parent = e)
  makeActiveBinding("active", \() e$k + 0, environment())
  routes <- list(
    \(x) x * e$k, \(x) x * e[["k"]], \(x) x * e[[field]], \(x) x * get(field, e),
    \(x) x * with(e, k), \(x) x * get("k", child), \(x) x * attr(nested[[1]], "state")$k,
    \(x) x * active
  )
  for (f in routes) expect_follows(f, e$k <- e$k + 1)
  expect_follows(\(x) x * length(e), e$more <- 1)
  expect_follows(\(x, s) x * attr(s[[1]], "state")$k, e$k <- 0, s = nested, static = "s")

  methods <- list(times = \(x) x * private$k, set = \(k) private$k <- k)
  r6 <- R6::R6Class("Scaler", methods, list(k = 2))$new()
  expect_follows(\(x) r6$times(x), r6$set(5))
  class <- setRefClass("Scaler", list(k = "numeric"), methods = list(times = \(x) x * k),
                       where = environment())
  object <- class$new(k = 2)
  expect_follows(\(x) x * object$k, object$k <- 3)
  expect_follows(\(x) object$times(x), object$k <- 4)
  for (s in list(r6, object, list(object))) {
    testthat::expect_error(jit(\(s) 1, "s")(s), "static argument `s` cannot hold .*environment")
  }
  s4 <- setClass("Holder", list(state = "environment"), where = environment())(state = e)
  expect_follows(\(x, s) x * s@state$k, e$k <- 9, s = s4, static = "s")

  withr::with_options(list(swage_test_k = 2), {
    expect_follows(\(x) x * getOption("swage_test_k"), options(swage_test_k = 3))
  })
}))

test_that("methods are followed", as_user({
  k <- 2
  size <- \(shape) UseMethod("size")
  size.default <- \(shape) k
  disc <- structure(list(), class = "disc")
  expect_follows(\(x) x * size(disc), k <- 3)
  expect_follows(\(x) x * size(disc), size.disc <- \(shape) 7)
  length.disc <- \(x) k
  expect_follows(\(x) x * length(disc), k <- 4)
  Ops.coin <- \(e1, e2) k # nolint: object_name_linter.
  expect_follows(\(x) x * (structure(1, class = "coin") + 1), k <- 5)
  .S3method("mean", "swage_test_disc", \(x, ...) k)
  other <- structure(1, class = "swage_test_disc")
  expect_follows(\(x) x * mean(other), k <- 6)
  setGeneric("swage_test_size", \(x) standardGeneric("swage_test_size"), where = environment()) |>
    suppressMessages() |>
    capture.output()
  setMethod("swage_test_size", "numeric", \(x) k, where = environment()) # nolint
  expect_follows(\(x) x * swage_test_size(1), k <- 7)
}))

test_that("what the function does not read causes no trace", {
  k <- 2
  state <- list2env(list(rate = 1, steps = 0))
  model <- R6::R6Class("Model", list(k = 1, times = \(x) x * self$k))$new()
  use <- \(model, x) model$times(x)
  makeActiveBinding("active", \() k + 0, environment())
  f <- function(x) {
    for (i in 1:2) x <- x * k
    if (k > 0) y <- x else y <- -x
    use(model, t(nv_reshape(y, c(1, 1)))) * state$rate * active
  }
  changes <- expression(x <- 1, y <- 1, i <- 1, t <- 1, t <- 2, k <- 1 + 1, state$steps <- 1)
  expect_identical(count_traces(f, changes), 1)
})

test_that("what the function assigns is no change", {
  calls <- 0
  log <- list2env(list(n = 0))
  f <- function(x) {
    calls <<- calls + 1
    log$n <- log$n + 1
    x
  }
  expect_identical(count_traces(f, expression(NULL, calls <- 0)), 1)
  expect_identical(log$n, 1)
})

test_that("in a large cache, a call checks the variables of its own key alone", as_user({
  reads <- list2env(list(count = 0))
  rate <- 1
  make <- function(i) {
    makeActiveBinding("k", env = environment(), function() {
      reads$count <- reads$count + 1
      i * rate
    })
    \(x) x * k
  }
  reads_of <- function(code) {
    before <- reads$count
    force(code)
    reads$count - before
  }
  keys <- lapply(1:200, make)
  f <- jit(\(x, g) g(x), "g", cache_size = 1000)
  for (key in keys) f(1, key)
  testthat::expect_identical(reads_of(for (key in keys) f(2, key)), 200)
  testthat::expect_lt(reads_of(f(1, make(0))), 5)
  testthat::expect_identical(jit_cache_size(f), 201L)
  rate <- 3
  testthat::expect_identical(sapply(keys[1:2], \(key) as.vector(f(2, key))), c(6, 12))
}))

test_that("what one key assigns is no change for another, and what the user does is", as_user({
  log <- list2env(list(n = 0))
  k <- 1
  make <- function(i) {
    function(x) {
      log$n <- log$n + 1
      x * i * k
    }
  }
  keys <- lapply(1:3, make)
  f <- jit(\(x, g) g(x), "g")
  for (key in keys[c(1, 2, 1, 2)]) f(1, key)
  testthat::expect_identical(log$n, 2)
  k <- 10
  testthat::expect_identical(sapply(keys[c(3, 1)], \(key) as.vector(f(1, key))), c(30, 10))
}))

test_that("missing arguments and promises that fail are no obstacle", {
  make <- \(k, absent, failing = stop("unused")) jit(\(x) if (k > 0) x * k else absent + failing)
  f <- make(2)
  expect_no_warning(expect_identical(plain(list(f(1), f(1:2), f(2))), list(2, c(2, 4), 4)))
  expect_identical(jit_cache_size(f), 2L)
})

test_that("a failed trace leaves the programs, and old values are let go", {
  w <- f64(1:1000)
  f <- jit(\(x) sum(w * x))
  f(1)
  expect_refused(f(c(1, 2)))
  f(1)
  f(1L)
  expect_identical(jit_cache_size(f), 2L)
  w <- w + 1
  f(1)
  before <- count_handles()
  for (i in 1:10) {
    w <- w + 1
    f(1)
  }
  expect_identical(count_handles(), before)
  w <- w + 1
  jit_explain(f, 1)
  expect_identical(as.vector(f(1)), sum(1:1000 + 12))
})

test_that("a saved function holds neither old values nor keys", as_user({
  k <- runif(1e4)
  f <- jit(\(x, s) x * sum(k), "s")
  f(1, runif(1e4))
  k <- 3
  rm(expect_follows)
  bytes <- serialize(f, NULL)
  testthat::expect_identical(as.vector(unserialize(bytes)(1, 0)), 3)
  testthat::expect_lt(length(serialize(environment(f)$.state$cache, NULL)), 100)
}))

test_that("global and attached variables are followed", {
  output <- in_new_process({
    show <- \(f) cat(as.vector(f(1)), "")
    attach(list(k = 2), name = "first")
    f <- jit(\(x) x * k)
    g <- jit(\(x, k = 0) x * globalenv()$k)
    show(f)
    detach("first")
    attach(list(k = 3))
    show(f)
    for (k in 4:5) for (h in c(f, g)) show(h)
    rm(k)
    show(f)
  })
  expect_identical(output, "2 3 4 4 5 5 3 ")
})
