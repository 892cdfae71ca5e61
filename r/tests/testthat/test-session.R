test_that("no handle outlives its R object, also after an error in mid-trace", {
  work <- function() {
    x <- nv_array(c(1, 2))
    failing <- \(x) nv_while(list(x = x), \(x) stop("in a loop"), \(x) list(x = x))
    expect_error(jit(gradient(failing))(x), "in a loop")
    expect_refused(jit(\(x) list(x, "a"))(x))
    expect_refused(x + 1:3)
    expect_identical(callCC(\(escape) jit(\(x) escape(1))(x)), 1)
    expect_null(current_descriptor(silent = TRUE))
    # A static closure that refers back to the jitted function makes a cycle through the cache.
    f <- jit(\(x, g) g(x), "g")
    as.vector(f(x, \(x) x + 1))
  }
  before <- count_handles()
  expect_identical(work(), c(2, 3))
  expect_identical(count_handles(), before)
})

test_that("a trace carries on after an error caught inside it", {
  f <- jit(function(x) {
    try(nv_if(x > 0, \() stop("no"), \() x), silent = TRUE)
    x + 1
  })
  expect_identical(as.vector(f(1)), 2)
})

test_that("the collector runs as arrays pile up", {
  x <- nv_array(double(2.5e6), dtype = "f64")
  peak <- 0
  for (round in 1:50) {
    x <- x + 1
    peak <- max(peak, live_bytes())
  }
  expect_lt(peak, 400e6)
  expect_identical(x[[1]], 50)
})

test_that("arrays and functions come back from saveRDS() in another process", {
  path <- withr::local_tempfile()
  saved <- local(envir = new.env(parent = globalenv()), {
    weights <- swage::nv_array(c(1, 2), dtype = "f64")
    f <- swage::jit(swage::gradient(\(x, n) sum(x^n * weights), "x"), "n")
    f(weights, 2)
    list(f = f, weights = weights, rule = swage::promotion_like(1))
  })
  saveRDS(saved, path)
  output <- in_new_process(env = paste0("SAVED=", shQuote(path)), {
    saved <- readRDS(Sys.getenv("SAVED"))
    cat(jit_cache_size(saved$f), as.vector(saved$f(saved$weights, 3)$x), jit_cache_size(saved$f),
        saved$rule(list(saved$weights))[[1]])
  })
  expect_identical(output, "0 3 24 1 f64")
})

test_that("what the first release saved still opens", {
  saved <- readRDS(test_path("fixtures", "saved-1.rds"))
  expect_identical(as_array(saved$array), matrix(1:6, 2))
  expect_identical(as.vector(saved$jitted(f64(c(1, 1)), 2)$x), c(2, 4))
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

test_that("forked children compile and run after the parent has used every back end", {
  f <- \(x) sum(exp(x %*% x))
  m <- matrix(0.01, 64, 64)
  x <- f64(m)
  for (backend in backends) with_backend(backend, jit(f)(x))
  results <- parallel::mclapply(c("auto", "kernels", "native", "pjrt"), mc.cores = 2, \(backend) {
    tryCatch(with_backend(backend, jit(\(x) f(x) + 1)(x)), swage_error = conditionMessage)
  })
  expect_equal(plain(results[1:3]), rep(list(f(m) + 1), 3))
  expect_match(results[[4]], "forked")
})

test_that("an interrupt stops a loop, and the next call works", {
  count_to <- jit(\(n) nv_while(list(i = 0), \(i) i < n, \(i) list(i = sin(i) * 0 + i + 1))$i)
  for (backend in c("kernels", "native")) {
    local_backend(backend)
    count_to(f64(1))
    outcome <- tryCatch(interrupt = \(condition) "interrupted", {
      system(sprintf("(sleep 0.2; kill -INT %d)", Sys.getpid()), wait = FALSE)
      count_to(f64(Inf))
    })
    expect_identical(outcome, "interrupted")
    expect_identical(as.vector(count_to(f64(3))), 3)
  }
})

test_that("the glue protects what it makes", {
  primitive <- new_primitive("twice", \(x) graph_desc_add(self, list(x), infer_fn = list)[[1]])
  primitive[["stablehlo"]] <- \(x) list(x * 2)
  f <- jit(\(p, s, ...) list(y = primitive(p$x) + ..1, device = nv_scalar(s)), "s")
  run <- function() {
    x <- nv_array(1:4, c(2, 2), "f64", "cpu", byrow = TRUE)
    list(as_array(f(list(x = x), 1L, k = 1)$y), as_array(f(list(x = x), 1L, k = 2)$y),
         to_abstract(x, TRUE), device(x), promotion_common()(list(a = x)), build_tree(list(a = x)),
         as_raw(unserialize(serialize(x, NULL))), tryCatch(x + "a", error = conditionMessage))
  }
  expected <- run()
  f <- unserialize(serialize(f, NULL))
  former <- gctorture2(as.integer(Sys.getenv("SWAGE_GC_STEP", "50")))
  actual <- tryCatch(run(), finally = gctorture2(former))
  expect_identical(actual, expected)
})

test_that("swage_info() and swage_threads() report", {
  former <- swage_threads(3)
  withr::defer(swage_threads(former))
  expect_output(info <- swage_info(), "threads: +3")
  expect_true("cpu:1" %in% info$devices && "f64" %in% info$blas)
  expect_true(file.exists(info$plugins[["cpu"]]))
  expect_refused(swage_threads(0), "swage_threads")
})

test_that("install_swage() leaves a whole folder or none", {
  # A stand-in for Python that does what pip would, or fails halfway.
  bin <- withr::local_tempdir()
  writeLines(con = file.path(bin, "python3"), c(
    "#!/bin/sh",
    "case \"$*\" in *--require-hashes*) ;; *) exit 2 ;; esac",
    "for target; do :; done",
    "mkdir -p \"$target/xla_cpu_pjrt-0.0.1.dist-info\"",
    "exit $PIP_STATUS"
  ))
  Sys.chmod(file.path(bin, "python3"), "755")
  withr::local_path(bin)
  cache <- withr::local_tempdir(pattern = "a cache")
  withr::local_envvar(SWAGE_CACHE_DIR = cache, PIP_STATUS = 1)
  expect_refused(install_swage(), "pip ended with status 1", "swage_error_unavailable")
  expect_identical(dir(file.path(cache, "plugins")), character())
  withr::with_envvar(c(PIP_STATUS = 0), expect_message(install_anvl("pjrt"), "plugin is in"))
  expect_identical(dir(file.path(cache, "plugins")), "cpu")
  expect_message(install_swage(), "plugin is in")
})
