test_that("arrays and functions come back from saveRDS() in another process", {
  path <- withr::local_tempfile()
  saved <- local(envir = new.env(parent = globalenv()), {
    weights <- swage::nv_array(c(1, 2), dtype = "f64")
    data <- swage::nv_array(c(1, 2), dtype = "f64")
    loss <- \(x, n) sum(x^n * data)
    list(
      weights = weights,
      jitted = swage::jit(swage::gradient(loss, "x"), "n"),
      hessian = swage::hessian(loss, "x"),
      mapped = swage::jit(swage::vectorize(loss, list(x = 1))),
      pullback = swage::pullback(\(x) x * data, data),
      objective = swage::as_objective(\(par, y) loss(par - y, 2), c(0, 0), y = c(3, 4)),
      rule = swage::promotion_like(1)
    )
  })
  saved$jitted(c(1, 1), 2)
  saved$objective$gr(c(0, 0))
  saveRDS(saved, path)
  output <- in_new_process(env = c(SAVED = path), {
    saved <- readRDS(Sys.getenv("SAVED"))
    x <- saved$weights
    show <- \(...) writeLines(toString(unlist(lapply(flatten(list(...)), as.vector))))
    show(format(device(x)), saved$rule(list(x)))
    show(jit_cache_size(saved$jitted), saved$jitted(x, 3), jit_cache_size(saved$jitted))
    show(saved$hessian(x, 3))
    show(saved$mapped(diag(2), 2))
    show(saved$pullback(c(5, 5)))
    show(saved$objective$gr(c(0, 0)), saved$objective$report(par = c(3, 4))$std_error^-2)
  })
  expect_identical(output, c(
    "<CpuDevice(id=0)>, f64", "0, 3, 24, 1", "6, 0, 0, 24", "1, 2", "5, 10", "-6, -16, 2, 4"
  ))
})

test_that("reading an array loads the package", {
  path <- withr::local_tempfile()
  saveRDS(nv_array(1:3), path)
  output <- in_new_process(env = c(SAVED = path), attach = FALSE, {
    cat(as.vector(readRDS(Sys.getenv("SAVED")) * 2L), fill = TRUE)
  })
  expect_identical(output, "2 4 6")
})

test_that("what the first release saved still opens", {
  saved <- readRDS(test_path("fixtures", "saved-1.rds"))
  expect_identical(as_array(saved$array), matrix(1:6, 2))
  expect_identical(as.vector(saved$jitted(f64(c(1, 1)), 2)$x), c(2, 4))
  # Of \(par, y) sum((par$mean - y)^2) / 2, with y = c(1, 2, 3, 6).
  objective <- readRDS(test_path("fixtures", "objective-1.rds"))
  expect_identical(c(objective$fn(3), objective$gr(4), objective$he(0)), c(7, 4, 4))
  expect_identical(objective$relist(3), list(mean = 3))
  expect_identical(objective$report(par = 3)$std_error, 0.5)
  # Of sum((par$w[2] - m[2])^power) + sum((par$b[d$g] - d$y)^2) + sum(par$w[1]^2) + sum(d$g), where
  # `m[2]` was a row, the factor `d$g` its codes and `power` static. The numbers are that release's.
  objective <- readRDS(test_path("fixtures", "objective-1-rows.rds"))
  for (copy in 1:2) {
    expect_identical(c(objective$fn(c(b2 = 1, b1 = 2, 3:6)), objective$gr(1:6)),
                     c(51, 2, 0, 6, 0, 8, 12))
    expect_equal(objective$report(\(p) p$w[2], c(0, 2, 0, 4, 1, 3)),
                 data.frame(estimate = c(2, 4), std_error = sqrt(0.5)))
    expect_identical(objective$relist(1:6), list(w = matrix(c(1, 2, 3, 4), 2), b = c(5, 6)))
    objective <- unserialize(serialize(objective, NULL))
  }
})

test_that("a fit, a profile and draws that 0.2.0 saved open", {
  # Four groups of two have these means. Their effects `u` are random, and the noise is fixed at 1.
  means <- c(3, 7, 7, 1)
  total <- mean((means - 4.5)^2)
  saved <- readRDS(test_path("fixtures", "fit-1.rds"))
  fit <- saved$fit
  expect_equal(coef(fit), c(mean = 4.5, sd = sqrt(total - 0.5)), tolerance = 1e-8)
  expect_equal(fit$objective$fn(fit$par), -as.double(logLik(fit)))
  expect_equal(estimates(fit, "random")$estimate, means - (means - 4.5) * 0.5 / total)
  expect_equal(estimates(fit, "derived")$estimate, total - 0.5)
  expect_equal(coef(fit_model(fit$objective)), coef(fit))
  expect_output(print(summary(fit)), "Random effects: 4")
  points <- saved$profile
  expect_equal(points$z^2, 4 * log1p((points$value - 4.5)^2 / total), tolerance = 1e-5)

  again <- suppressWarnings(sample_model(fit$objective, 2, 100, 10, seed = 1))
  expect_identical(dimnames(as.array(saved$draws)), dimnames(as.array(again)))
  expect_identical(summary(saved$draws, "sd", "mean")$mean, mean(as.array(saved$draws, "sd")))
})

test_that("an array is stored as the manual says, and a later version is refused", {
  little <- \(x, size) writeBin(as.integer(x), raw(), size, endian = "little")
  stored <- c(
    charToRaw("swage"), raw(1), little(1, 2), charToRaw("i16"), raw(1), little(2, 4),
    little(c(2, 0, 3, 0), 4), little(c(1, 3, 5, 2, 4, 6), 2)
  )
  bytes <- serialize(nv_array(1:6, 2:3, "i16"), NULL)
  start <- grepRaw(stored, bytes, fixed = TRUE)
  expect_length(start, 1)
  bytes[start + 6] <- as.raw(2)
  expect_refused(unserialize(bytes), "version 2")

  for (f in list(jit(identity), gradient(sum), as_objective(sum, 1)$fn)) {
    environment(f)$.state$version <- 2L
    expect_refused(f(1), "later version")
  }
})

test_that("every type is serialized, and a spent array does not stop that", {
  restore <- function(x) unserialize(serialize(x, NULL))
  for (dtype in all_dtypes) {
    x <- nv_array(c(1, 0, 1, 1, 0, 0), 2:3, dtype)
    expect_true(all.equal(restore(x), x))
  }
  jit(\(x) x + 1, donate = "x")(x)
  expect_refused(restore(x) + 1, "donated when it was saved")
  expect_refused(format(restore(trace_fn(\() 1, list()))), "does not survive")
})
