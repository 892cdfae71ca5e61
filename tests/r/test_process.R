test_that("forked children compile, run and exit after the parent has used everything", {
  cache <- withr::local_tempdir()
  plugin <- library_info("test")$cpu_plugin
  env <- c(SWAGE_CACHE_DIR = cache, PJRT_PLUGIN_PATH_CPU = plugin)
  output <- in_new_process(env = c(env, SWAGE_NUM_THREADS = 2, OPENBLAS_NUM_THREADS = 2), {
    # Large enough for threads and BLAS.
    m <- diag(400) + 0.001
    f <- \(x, k) sum(exp(chol(x %*% x) * k))
    run <- \(backend, k) with_backend(backend, jit(f, "k")(nv_array(m, dtype = "f64"), k))
    root <- chol(m %*% m)
    is_right <- \(result, k) isTRUE(all.equal(as.vector(result), sum(exp(root * k))))
    made <- lapply(c("kernels", "native", "pjrt"), run, 1)
    on_device <- nv_array(1:3, device = "cpu:1")
    in_child <- \(code) {
      parallel::mclapply(1:2, mc.cores = 2, \(i) tryCatch(code(i), swage_error = conditionMessage))
    }

    for (backend in c("auto", "kernels", "native")) {
      cat(mapply(is_right, in_child(\(i) run(backend, 1 + i)), 2:3), fill = TRUE)
    }
    cat(sapply(in_child(\(i) made[[3]] + 0), is_right, 1), fill = TRUE)
    cat(grepl("forked", c(in_child(\(i) run("pjrt", 1)), in_child(\(i) -on_device))), fill = TRUE)
    # Their finalizers run in the child.
    collected <- in_child(\(i) {
      rm(made, on_device, envir = globalenv())
      is.matrix(gc())
    })
    cat(unlist(collected), fill = TRUE)
    cat(is_right(run("pjrt", 4), 4), as.vector(-on_device), fill = TRUE)
  })
  # A child that dies leaves a warning here, and a parent that fails a status.
  expect_identical(
    output, c(rep("TRUE TRUE", 4), "TRUE TRUE TRUE TRUE", "TRUE TRUE", "TRUE -1 -2 -3")
  )
})

# The limit turns an interrupt that is lost into a failure, not a hang.
is_interrupted <- function(code) {
  setTimeLimit(elapsed = 60, transient = TRUE)
  on.exit(setTimeLimit())
  tryCatch(is.null(list(code)), interrupt = \(condition) TRUE)
}

# R ignores the signal until system() has returned, so the sender waits for word of that.
interrupt_soon <- function() {
  ready <- tempfile()
  sender <- "(until [ -e %s ]; do sleep 0.05; done; sleep 0.2; kill -INT %d)"
  system(sprintf(sender, shQuote(ready), Sys.getpid()), wait = FALSE)
  file.create(ready)
}

test_that("an interrupt stops a loop, and the next call works", {
  step <- \(x) sin(x) * 0 + x + 1
  count_to <- jit(\(n) nv_while(list(i = 0), \(i) i < n, \(i) list(i = step(i)))$i)
  scan_long <- jit(\(x) nv_scan(x, steps = 1e15, body = \(x, no) list(carry = step(x), out = NULL)))
  circle <- jit(\(end) nv_ode(\(t, y) c(y[2], -y[1]), 0:1, 0:1 * min(end, 1e12), max_steps = 1e15))
  for (backend in c("kernels", "native")) {
    local_backend(backend)
    for (endless in list(count_to, scan_long, circle)) {
      jit_explain(endless, f64(Inf))
      expect_true(is_interrupted(c(interrupt_soon(), endless(f64(Inf)))))
      expect_identical(as.vector(count_to(f64(3))), 3)
    }
  }
})

test_that("an interrupt stops all chains, and leaves no handle", {
  objective <- as_objective(\(p) sum(p^2) / 2, c(0, 0))
  before <- sample_model(objective, seed = 1)
  handles <- count_handles()
  expect_true(is_interrupted(c(interrupt_soon(), sample_model(objective, warmup = 2e9))))
  expect_identical(count_handles(), handles)
  expect_identical(sample_model(objective, seed = 1), before)
})

test_that("an interrupt stops a wait for the C compiler, and that compiler", {
  folder <- withr::local_tempdir()
  compiler <- file.path(folder, "cc")
  writeLines(con = compiler, c("#!/bin/sh", "echo $$ >\"$0.pid\"", "kill -INT $PPID", "sleep 600"))
  Sys.chmod(compiler, "755")
  withr::local_envvar(SWAGE_CACHE_DIR = folder)
  local_backend("native")
  f <- jit(\(x) x * 1234.5)
  expect_true(is_interrupted(withr::with_envvar(c(CC = compiler), f(2))))
  expect_false(tools::pskill(as.integer(readLines(paste0(compiler, ".pid"))), 0L))
  expect_identical(dir(file.path(folder, "native")), character())
  expect_identical(as.vector(f(2)), 2469)
})

test_that("small calls, and a cache that keeps evicting, stay flat", {
  growth <- in_new_process({
    resident_kb <- \() {
      gc()
      as.numeric(gsub("\\D", "", grep("VmRSS", readLines("/proc/self/status"), value = TRUE)))
    }
    # A leak shows in every round, and the heap may take two to reach its size.
    growth_over <- function(work) {
      sizes <- replicate(3, {
        work()
        resident_kb()
      })
      min(diff(sizes))
    }
    x <- nv_array(c(1, 2, 3))
    scale <- jit(\(a, x) a * x)
    cat(growth_over(\() for (i in 1:30000) scale(0.5, x + 1)), fill = TRUE)
    # Each key, and the constant that its program holds, takes 80 kB.
    evicting <- jit(\(x, key) x * sum(nv_array(key)), "key", cache_size = 2)
    for (backend in c("kernels", "native", "pjrt")) {
      options(anvl.backend = backend)
      cat(growth_over(\() for (i in 1:100) evicting(x, runif(1e4))), fill = TRUE)
    }
  })
  # 70 bytes lost in each small call would be more, and so would one program in three.
  expect_identical(as.numeric(growth) < 2000, rep(TRUE, 4))
})

test_that("garbage is collected before memory is said to have run out", {
  output <- in_new_process(env = c(SWAGE_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1), {
    options(anvl.backend = "kernels")
    make <- \(n) nv_iota(axis = 1, shape = n, dtype = "f64")
    cached <- jit(\(x) x + make(5e6))
    invisible(cached(1))
    invisible(gc())
    # Room for three arrays of 40 MB, and not for a fourth.
    kb <- as.numeric(gsub("\\D", "", grep("VmSize", readLines("/proc/self/status"), value = TRUE)))
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", kb * 1024 + 140e6)))
    for (work in list(\() make(5e6), \() cached(1), \() jit(\(x) x - make(5e6))(1))) {
      # These survive a collection, and so are old when they become garbage.
      held <- list(make(5e6), make(5e6), make(5e6))
      invisible(gc())
      rm(held)
      cat(length(work()), fill = TRUE)
    }
    cat(tryCatch(make(5e7), swage_error_memory = \(error) "refused"), fill = TRUE)
  })
  expect_identical(output, c(rep("5000000", 3), "refused"))
})

test_that("text that is not ASCII keeps its bytes in the C locale", {
  folder <- withr::local_tempdir()
  output <- in_new_process(env = c(LC_ALL = "C", FOLDER = folder), {
    bytes <- as.raw(c(0xc3, 0xa9))
    for (name in c(rawToChar(bytes), intToUtf8(0xe9))) {
      tree <- stats::setNames(list(nv_scalar(1)), name)
      path <- paste0(Sys.getenv("FOLDER"), "/", name)
      nv_save(tree, path)
      saved <- readBin(file.path(Sys.getenv("FOLDER"), rawToChar(bytes)), raw(), 1000)
      cat(
        identical(names(jit(\(p) p)(tree)), name), identical(names(nv_read(path)), name),
        as.vector(jit(\(p) p[[name]] + 1)(tree)), length(grepRaw(bytes, saved)), fill = TRUE
      )
      unlink(dir(Sys.getenv("FOLDER"), full.names = TRUE))
    }
  })
  expect_identical(output, rep("TRUE TRUE 2 1", 2))
})
