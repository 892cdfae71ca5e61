# What anvl 0.5 takes, and its manual hardly mentions.

test_that("one value fills a matrix, which needs no size", {
  expect_identical(as_array(nv_matrix(7)), matrix(7))
  expect_identical(as_array(nv_matrix(f64(7))), matrix(7))
  filled <- nv_matrix(nv_scalar(7, "f32"), 2, 3, byrow = TRUE)
  expect_identical(list(as_array(filled), dtype_name(filled)), list(matrix(7, 2, 3), "f32"))
})

test_that("the pure type of an R value is its default", {
  expect_identical(to_abstract(2L, pure = TRUE), AbstractArray("i32", integer()))
  expect_identical(to_abstract(RData(3, "logical"), pure = TRUE), AbstractArray("bool", 3))
  expect_identical(to_abstract(2L), RData(integer(), "integer"))
})

test_that("leaves may come in a vector", {
  expect_identical(unflatten(build_tree(list(1)), 1), list(1))
  expect_identical(unflatten(build_tree(list(a = 0, list(0))), 1:2), list(a = 1L, list(2L)))
})

test_that("a user's primitive can borrow the rules of one of swage's", {
  borrow <- function(primitive, fn, static = character()) {
    own <- new_primitive("own", fn, static = static)
    for (rule in c("stablehlo", "reverse")) own[[rule]] <- primitive[[rule]]
    own
  }
  times <- borrow(prim_mul, \(a, b) {
    graph_desc_add(self, list(a = a, b = b), infer_fn = \(a, b) list(a))[[1]]
  })
  expect_identical(plain(value_and_gradient(times)(f64(2), f64(5))),
                   list(value = 10, grad = list(a = 5, b = 2)))
  reversed <- borrow(prim_rev, static = "axes", \(x, axes) {
    graph_desc_add(self, list(x), list(axes = axes), \(x, axes) list(x))[[1]]
  })
  expect_identical(plain(gradient(\(x) sum(reversed(x, 1) * 1:3))(f64(1:3))$x), c(3, 2, 1))
  expect_s3_class(prim_mul[["reverse"]], "anvl_rule_reverse")
  expect_refused(prim_mul[["reverse"]] <- NULL, "no new rules")
})

test_that("subscripts can be spliced", {
  a <- array(1:24, 2:4)
  x <- nv_array(a)
  quosures <- (\(i) rlang::quos(i, , i:i))(2L)
  forward <- \(where, ...) nv_subset_assign(x, ..., value = 0L)
  where <- list(1L, 2L, 3L)
  # Not in an expectation, which would do the splicing itself.
  results <- list(
    nv_subset(x, !!!list(2L, 1L)), nv_subset(x, , !!!list(3L), 2:3, !!!list()),
    nv_subset(x, !!!quosures), rlang::inject(nv_subset(x, !!!quosures)), forward(NULL, !!!where),
    nv_subset(x, !c(TRUE, FALSE), 1, 1)
  )
  expect_identical(lapply(results, as_array), list(
    array(a[2, 1, ]), a[, 3, 2:3], matrix(a[2, , 2]), matrix(a[2, , 2]),
    replace(a, cbind(1, 2, 3), 0L), array(2L)
  ))
})
