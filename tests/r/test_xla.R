# The back end "pjrt", and compile_pjrt().

test_that("the package's own tests take XLA among their back ends", {
  expect_true("pjrt" %in% backends)
})

test_that("jit_explain() shows XLA's program", {
  facts <- with_backend("pjrt", jit_explain(jit(\(x) exp(x) * 2), nv_array(c(1, 2))))
  expect_identical(facts[c("backend", "tier")], list(backend = "pjrt", tier = "compiled"))
  expect_match(facts$code, "stablehlo.exponential")
})

test_that("optim() on a jitted gradient through XLA fits what glm() does", {
  local_backend("pjrt")
  formula <- case ~ spontaneous + induced + age + parity
  design <- stats::model.matrix(formula, infert)
  loss <- function(beta, x, y) {
    eta <- x %*% beta
    sum(log1p(exp(eta)) - y * eta)
  }
  both <- jit(value_and_gradient(loss, "beta"))
  data <- list(f64(design), f64(infert$case))
  at <- function(beta) both(f64(beta), data[[1]], data[[2]])
  fit <- stats::optim(double(5), \(b) as.vector(at(b)$value), \(b) as.vector(at(b)$grad$beta),
                      method = "BFGS", control = list(reltol = 0, maxit = 1000))
  expect_lt(max(abs(fit$par - stats::coef(stats::glm(formula, stats::binomial, infert)))), 1e-6)
})

compile <- function(f, args, ...) {
  compile_pjrt(f, flatten(args), build_tree(args), ...)
}

test_that("compile_pjrt() gives a program and what it takes to call it", {
  b <- f64(c(10, 20))
  program <- compile(\(x, k, s) list(y = x * k + b, n = list(s)),
                     list(x = nv_aval("f64", 2), k = nv_aval("double", integer()), s = 3L))
  expect_named(program, c("exec", "out_tree", "const_arrays", "out_avals", "input_dtypes", "device",
                          "phantom_specs"))
  expect_identical(program$out_avals, list(list(dtype = "f64", shape = 2L),
                                           list(dtype = "i32", shape = integer())))
  expect_identical(program$input_dtypes, c(NA, "f64"))
  expect_identical(plain(program$const_arrays), list(c(10, 20)))
  expect_identical(program$phantom_specs, list())
  outputs <- pjrt_execute(program$exec, program$const_arrays[[1]], f64(c(1, 2)), f64(0.5))
  expect_identical(plain(unflatten(program$out_tree, outputs)), list(y = c(10.5, 21), n = list(3L)))
  expect_refused(pjrt_execute(program$exec, b), "pjrt_execute")
})

test_that("compile_pjrt() donates, and pins the default types", {
  local_f32()
  program <- compile(\(x) x + 1, list(x = nv_aval("f32", 2)), donate = "x")
  expect_null(program$input_dtypes)
  x <- nv_array(c(1, 2))
  expect_identical(plain(pjrt_execute(program$exec, x, simplify = FALSE)), list(c(2, 3)))
  expect_refused(pjrt_execute(program$exec, x), "donated")
  expect_refused(compile(\(x) x, list(x = nv_aval("f32", 2)), donate = "y"), "`y`")
  pinned <- compile(\() 0.1, list(), default_dtypes = list(float = "f64", int = "i32"))
  expect_identical(as.vector(pjrt_execute(pinned$exec)), 0.1)
})

test_that("compile_pjrt() takes the device given, else inferred, else the fallback", {
  far <- nv_array(c(1, 2), device = "cpu:1")
  index <- function(f = identity, ...) compile(f, list(x = nv_aval("f32", 2)), ...)$device$index
  expect_identical(index(), 0L)
  expect_identical(with_default_device("cpu:1", index()), 1L)
  expect_identical(index(fallback_device = "cpu:1", arg_devices = NULL), 1L)
  expect_identical(index(arg_devices = nv_device("cpu"), fallback_device = "cpu:1"), 0L)
  expect_identical(index(\(x) x + far), 1L)
  expect_refused(index(\(x) x + far, arg_devices = list("cpu")), class = "swage_error_device")
  moved <- compile(\() far + far, list(), device = "cpu", arg_devices = list("cpu:1"))
  expect_identical(device(moved$const_arrays[[1]]), nv_device("cpu"))
})

test_that("compile_pjrt() takes the arguments' device under both names", {
  withr::local_options(warnPartialMatchArgs = TRUE)
  args <- list(x = nv_aval("f32", 3))
  far <- nv_device("cpu:1")
  on <- \(...) compile_pjrt(identity, flatten(args), build_tree(args), ...)$device
  expect_no_warning(devices <- list(on(arg_device = far), on(arg_devices = list(far))))
  expect_identical(devices, list(far, far))
})
