# Arrays and programs on a device other than the host.

test_that("a program runs where its arrays are, or where it is told to", {
  near <- nv_scalar(1)
  far <- nv_scalar(2, device = "cpu:1")
  expect_output(print(device(near)), "<CpuDevice(id=0)>", fixed = TRUE)
  expect_true(device(near) == "cpu" && device(near) != device(far))
  expect_identical(c(platform(far), backend(far)), c("cpu", "auto"))
  expect_identical(device(jit(\(x) x + nv_scalar(1))(far)), device(far))
  expect_identical(device(jit(\(x) x + far)(1)), device(far))
  expect_identical(device(jit(\() nv_scalar(1, device = "cpu:1"))()), device(far))
  expect_identical(device(with_default_device("cpu:1", jit(\(x) x)(1))), device(far))
  expect_refused(jit(`+`)(near, far), "cpu:0 and cpu:1", "swage_error_device")
  expect_refused(near + far, "^[+]: ", "swage_error_device")
  moved <- await(jit(\(x) x + far, device = "cpu:1")(near))
  expect_identical(list(as.vector(moved), device(moved)), list(3, device(far)))
})

test_that("_like constructors take what is left out", {
  like <- nv_array(1:4, c(2, 2), "i8", "cpu:1")
  x <- nv_array_like(like, 5:8)
  expect_identical(list(dtype(x), shape(x), device(x)), list(dtype(like), c(2L, 2L), device(like)))
  expect_identical(device(nv_scalar_like(like, 1L, device = "cpu")), nv_device("cpu"))
  expect_refused(nv_scalar_like(1, 2), "no dtype")
})

test_that("as_anvl_arrays() builds R values on the arrays' device", {
  far <- nv_scalar(1, device = "cpu:1")
  expect_identical(device(as_anvl_arrays(2, far)[[1]]), device(far))
  expect_identical(device(as_anvl_array(2, "cpu:1")), device(far))
  expect_identical(as.vector(as_anvl_array(0.1, .promote = promotion_dtype("f64"))), 0.1)
  expect_refused(as_anvl_arrays(nv_scalar(1), far), class = "swage_error_device")
  expect_refused(as_anvl_array(far, "cpu"), class = "swage_error_device")
  expect_refused(as_anvl_arrays(a = "x"), "`a` must be an array")
  trace_fn(\() expect_s3_class(as_anvl_array(1), "GraphBox"), list())
})

test_that("a trace sees one array as one constant, on its own device", {
  w <- f64(c(1, 2))
  f <- function(x) {
    y <- x * w
    use_many()
    y + w
  }
  graph <- trace_fn(\(x) sum(f(x)), list(x = f64(c(3, 4))))
  expect_length(graph$constants, 1L)
  use_many()
  far <- nv_array(c(3, 4), device = "cpu:1")
  expect_refused(jit(f)(far), "cpu:1", "swage_error_device")
  expect_identical(as.vector(jit(\(x) x * f64(c(1, 2)))(far)), c(3, 8))
  use_many()
  jit(\(x) -x, donate = "x")(w)
  expect_refused(transform_gradient(graph, "x"), "donated")
})

test_that("it runs on another device, and at the dtype of what the function closes over", {
  rate <- nv_scalar(2, "f64", device = "cpu:1")
  left <- \(rate) nv_ode(\(t, y) -rate * y, 1, 0:1, "stiff")[2]
  both <- list(left(rate), gradient(left)(rate)$rate)
  expect_equal(plain(both), list(exp(-2), -exp(-2)), tolerance = 1e-5)
  expect_identical(lapply(both, device), rep(list(device(rate)), 2))
  local_f32()
  expect_identical(dtype_name(left(2)), "f32")
  expect_identical(dtype_name(left(f64(2))), "f64")
})

test_that("XLA draws what the host does, on a device", {
  draw <- function(state, x) {
    list(nv_rnbinom(3, state, 0.5, mu = x), nv_sample_int(2, state, 3, replace = FALSE, prob = x),
         nv_sample_int(5, state, 9, replace = FALSE))
  }
  x <- c(0.1, 4, 300)
  on_device <- jit(draw)(nv_rng_state(5L, "cpu:1"), nv_array(x, device = "cpu:1"))
  expect_equal(plain(on_device), plain(draw(nv_rng_state(5L), f64(x))), tolerance = 1e-10)
})

test_that("an array stays on its device, except through serialization", {
  x <- nv_array(c(4, 1, 2), device = "cpu:1")
  expect_refused(nv_array(x, device = "cpu"), class = "swage_error_device")
  expect_identical(which.max(x), 1L)
  x[2] <- 0
  expect_identical(device(x), nv_device("cpu:1"))
  expect_identical(unserialize(serialize(x, NULL)), f64(c(4, 0, 2)))
  expect_identical(device(unserialize(serialize(x, NULL))), nv_device("cpu"))
})

test_that("an objective takes data from a device", {
  y <- nv_array(c(1, 2, 6), device = "cpu:1")
  expect_identical(as_objective(\(p, y) sum((y - p)^2), 0, y = y)$gr(1), -12)
})

test_that("ANVL_DEFAULT_DEVICE counts while the option is unset", {
  output <- in_new_process(env = c(ANVL_DEFAULT_DEVICE = "cpu:1"), {
    writeLines(format(device(nv_scalar(1))))
    options(anvl.default_device = "cpu")
    writeLines(format(default_device()))
  })
  expect_identical(output, c("<CpuDevice(id=1)>", "<CpuDevice(id=0)>"))
})
