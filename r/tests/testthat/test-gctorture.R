# A fresh process has a small heap, which makes each collection several times cheaper.

test_that("short calls survive a collection at every allocation", {
  output <- in_new_process({
    x <- nv_array(1:4, c(2, 2), "f64")
    jitted <- jit(\(p, s, ...) list(y = p$x + ..1, s = s * p$x), "s")
    objective <- as_objective(\(par) sum(par^3), c(1, 2))
    bytes <- nv_serialize(list(a = x))
    calls <- expression(
      nv_array(1:4, c(2, 2), "i8", "cpu", byrow = TRUE), x + c(TRUE, FALSE), x[2:1, ], dtype(x),
      as_array(x), as_raw(x), device(x), jitted(list(x = x), 1L, k = 2), objective$he(c(1, 2)),
      unserialize(serialize(x, NULL)), nv_unserialize(bytes), nv_qr(x), flatten(list(a = list(1))),
      jitted(structure(list(x = c(a = 1)), class = "fit"), 1L, k = 2),
      tryCatch(x + "a", error = conditionMessage)
    )
    describe <- \(result) capture.output(print(result))
    for (call in calls) {
      # Twice, so that R has compiled what it wants to.
      for (round in 1:2) expected <- describe(eval(call))
      gctorture(TRUE)
      result <- eval(call)
      gctorture(FALSE)
      if (!identical(describe(result), expected)) print(call)
    }
    cat("done\n")
  })
  expect_identical(output, "done")
})

# These allocate thousands of times, so only a manual run can afford SWAGE_GC_STEP=1.
test_that("traces, rules and static keys survive frequent collections", {
  output <- in_new_process({
    former <- compiler::enableJIT(0)
    primitive <- new_primitive("twice", \(x) graph_desc_add(self, list(x), infer_fn = list)[[1]])
    primitive[["stablehlo"]] <- \(x) list(x * 2)
    run <- function() {
      x <- nv_array(1:4, c(2, 2), "f64")
      f <- jit(\(x, s) primitive(x) + s[[1]](), "s")
      k <- 1
      key <- list(\() k)
      list(as_array(f(x, key)), as_array(f(x, key)), to_abstract(x, TRUE),
           promotion_common()(list(a = x)), build_tree(list(a = x)))
    }
    expected <- run()
    former <- gctorture2(as.integer(Sys.getenv("SWAGE_GC_STEP", "20")))
    actual <- run()
    gctorture(FALSE)
    cat(identical(actual, expected), fill = TRUE)
  })
  expect_identical(output, "TRUE")
})
