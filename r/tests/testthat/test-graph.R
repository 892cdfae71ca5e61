test_that("avals print, compare and have attributes", {
  avals <- list(nv_aval("i8", c(4, 2)), to_abstract(nv_array(1:8, c(4, 2), "i8")),
                nv_aval("double", c(4, 2)))
  expect_identical(vapply(avals, format, ""), c(
    "AbstractArray(dtype=i8, shape=4x2)", "ConcreteArray(i8, (4,2))", "RData(double, (4,2))"
  ))
  expect_true(eq_type(avals[[1]], avals[[2]]))
  expect_true(neq_type(avals[[1]], IotaArray(c(4, 2), "i16", 1)))
  expect_refused(eq_type(avals[[1]], avals[[3]]), "no dtype")
  expect_identical(to_abstract(avals[[2]], pure = TRUE), AbstractArray("i8", Shape(c(4, 2))))
  expect_identical(to_abstract(matrix(0, 4, 2)), avals[[3]])
  expect_identical(dtype_name(LiteralArray(1L, 3)), "i32")
  expect_refused(nv_aval("f32", -1), "negative")
})

test_that("a graph's fields can be read", {
  b <- f64(1:5)
  graph <- trace_fn(\(w, k, s) list(y = w * k * s - b),
                    list(s = 2, nv_aval("f64", 5), nv_aval("double", integer())))
  expect_s3_class(graph, "AnvlGraph")
  expect_identical(graph$in_tree, build_tree(list(w = 1, k = 1, s = 1)))
  expect_identical(graph$out_tree, build_tree(list(y = 1)))
  expect_identical(graph$is_static_flat, c(FALSE, FALSE, TRUE))
  expect_identical(graph$static_args_flat, list(2))
  expect_identical(graph$rdata_types, c(NA, "double"))
  expect_identical(graph$inputs[[2]]$aval, nv_aval("f64", integer()))
  expect_true(all.equal(graph$constants[[1]]$aval$data, b))

  last <- graph$statements[[length(graph$statements)]]
  expect_s3_class(last, "GraphStatement")
  expect_identical(last$primitive$name, "sub")
  expect_true(identical(last$outputs, graph$outputs))
  expect_true(identical(last$inputs[[2]], graph$constants[[1]]))
  operands <- unlist(lapply(graph$statements, `[[`, "inputs"))
  expect_identical(Filter(\(node) inherits(node, "GraphLiteral"), operands)[[1]]$aval$data, 2)
})

test_that("a graph prints as a program, or for Graphviz", {
  b <- f64(1:5)
  graph <- trace_fn(\(w, k) w * k - b, list(nv_aval("f64", 5), nv_aval("double", integer())))
  expect_identical(capture.output(print(graph, width = 100)), c(
    "<AnvlGraph> [%c1: f64[5]] (%x1: f64[5], %x2: f64[] <- double) {",
    "  %1: f64[5] = broadcast_in_axes [shape = 5, broadcast_axes = integer(0)] (%x2)",
    "  %2: f64[5] = mul(%x1, %1)",
    "  %3: f64[5] = sub(%2, %c1)",
    "  return %3",
    "}"
  ))
  expect_match(format(graph, "dot"), "^digraph")
})

test_that("trace_fn() takes flat arguments, and optimizes on request", {
  one <- nv_scalar(1)
  args <- list(x = nv_aval("f32", integer()))
  trace <- \(...) trace_fn(\(x) x + one, args_flat = flatten(args), in_tree = build_tree(args), ...)
  expect_length(trace()$constants, 1)
  expect_length(trace(optimize = TRUE)$constants, 0)
  expect_null(trace()$rdata_types)
  expect_refused(trace(optimize = "fuse"), "optimize")
  expect_refused(trace(args = args), "either")
  expect_refused(trace_fn(\(x) x, list(y = 1)), "trace_fn: unused argument")
})

test_that("control flow holds sub-graphs, and traced values know their type", {
  expect_null(current_descriptor(silent = TRUE))
  expect_refused(current_descriptor())
  graph <- trace_fn(function(x) {
    expect_s3_class(current_descriptor(), "GraphDescriptor")
    expect_identical(x$gnode$aval, nv_aval("i32", integer()))
    nv_while(list(x = x), \(x) x < 3L, \(x) list(x = x + 1L))
  }, list(nv_scalar(0L)))
  parts <- subgraphs(graph$statements[[1]])
  expect_identical(lapply(parts, \(part) dtype_name(part$outputs[[1]])),
                   list(cond = "bool", body = "i32"))
})

test_that("stablehlo() lowers a graph", {
  local_f32()
  b <- nv_array(c(1, 2))
  lowered <- stablehlo(trace_fn(\(x) x + b, list(nv_aval("f32", 2))), "plus", donate = "x")
  expect_match(repr(lowered[[1]]), "@plus.*tf.aliasing_output.*stablehlo.add")
  expect_identical(lengths(lowered[2:3]), 1:0)
  expect_identical(local({
    local_platform("cuda")
    current_platform()
  }), "cuda")
  expect_null(current_platform())
})

test_that("export_c() writes C that computes the function", {
  dir <- withr::local_tempdir()
  paths <- export_c(\(x, k) x * k + 1, list(x = nv_aval("f64", 2), k = f64(0)), "affine", dir)
  expect_identical(basename(paths), c("affine.h", "affine.c"))
  withr::local_dir(dir)
  system2(file.path(R.home("bin"), "R"), c("CMD", "SHLIB", "affine.c"), stdout = FALSE)
  library <- dyn.load(paste0("affine", .Platform$dynlib.ext))
  withr::defer(dyn.unload(library[["path"]]))
  expect_identical(.C(library$affine, c(1, 2), 3, y = double(2), raw(4096))$y, c(4, 7))
})
