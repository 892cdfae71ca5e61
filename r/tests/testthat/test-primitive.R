# k * (lhs + rhs)^2, with the given rules.
new_example <- function(reverse = NULL) {
  infer <- function(lhs, rhs, k) {
    if (neq_type(lhs, rhs)) stop("the operands differ")
    list(y = AbstractArray(lhs$dtype, lhs$shape))
  }
  primitive <- new_primitive("example", static = "k", function(lhs, rhs, k = 1) {
    operands <- apply_promotion(list(lhs = lhs, rhs = rhs), promotion_rdata_common())
    graph_desc_add(self, operands, list(k = k), infer)$y # nolint: object_usage_linter.
  })
  primitive[["stablehlo"]] <- function(lhs, rhs, k, output_types) {
    stopifnot(current_platform() == "cpu", eq_type(output_types[[1]], to_abstract(lhs)))
    list(k * (lhs + rhs)^2)
  }
  primitive[["reverse"]] <- reverse
  primitive
}

test_that("a user's primitive runs eagerly, and jitted on each back end", {
  primitive <- new_example()
  expect_s3_class(primitive, c("AnvlPrimitive", "JitFunction"), exact = TRUE)
  expect_s3_class(attr(primitive, "definition"), "AnvlPrimitiveDef")
  expect_identical(as.vector(primitive(f64(1), 0.1)), 1.1^2)
  for (backend in backends) {
    result <- with_backend(backend, jit(\(x) primitive(x, 2, k = 3) + 1)(f64(1)))
    expect_identical(as.vector(result), 28)
  }
  graph <- trace_fn(\(x) primitive(x, x), list(f64(1)))
  expect_identical(graph$statements[[1]]$primitive$name, "example")
  expect_refused(primitive(f64(1), 2L))
  expect_refused(primitive(f64(1), f64(1:2)), "prim_example: the operands differ")
  expect_refused(primitive[["forward"]], "rules are")
})

test_that("it is differentiated through its decomposition, or by its rule", {
  slope <- function(primitive) as.vector(gradient(\(x) primitive(x, f64(2), k = 3))(f64(1))$x)
  expect_identical(slope(new_example()), 18)

  # A rule that differs from the true derivative shows which one ran.
  backward <- function(inputs, outputs, grads, params, required) {
    expect_identical(unname(required), c(TRUE, FALSE))
    list(grads[[1]] * (outputs[[1]] + params$k * inputs$rhs), NULL)
  }
  expect_identical(slope(new_example(rule_reverse(backward))), 33)

  forward <- function(inputs, params, required) {
    saved <- inputs[[1]] + inputs[[2]]
    list(outputs = list(params$k * saved^2),
         backward = \(inputs, outputs, grads, params, required) list(grads[[1]] * saved, NULL))
  }
  expect_identical(slope(new_example(rule_reverse(forward = forward))), 3)
  expect_refused(rule_reverse(backward, forward), "exactly one")
})

test_that("a missing rule is an error where it is needed", {
  primitive <- new_example()
  primitive[["stablehlo"]] <- NULL
  expect_length(trace_fn(\(x) primitive(x, x), list(f64(1)))$statements, 1)
  expect_refused(primitive(1, 2), "example")
})

test_that("a graph keeps the rules that it needs", {
  graph <- local({
    primitive <- new_example()
    trace_fn(\(x) primitive(x, x, k = 3), list(f64(1)))
  })
  count_handles()
  expect_match(repr(stablehlo(transform_gradient(graph, "x"))[[1]]), "stablehlo.multiply")
})

test_that("a jump out of a rule arrives where R sends it, and leaks nothing", {
  attempt <- function(rule) {
    primitive <- new_example(rule_reverse(rule))
    gradient(\(x) primitive(x, x))(f64(1))
  }
  before <- count_handles()
  expect_error(attempt(\(...) stop(errorCondition("mine", class = "mine"))), class = "mine")
  expect_identical(tryCatch(attempt(\(...) warning("careful")), warning = conditionMessage),
                   "careful")
  expect_identical(callCC(\(escape) attempt(\(...) escape(1))), 1)
  expect_refused(attempt(\(inputs, ...) list(inputs[[1]] + 1:2 + 1:3)), "2.*3")
  expect_identical(count_handles(), before)
})

test_that("prim_custom_gradient() replaces a derivative", {
  rule <- function(x, y, out, grad, required) {
    expect_identical(required, c(x = TRUE, y = FALSE))
    list(x = grad * out * y)
  }
  f <- \(x) prim_custom_gradient(list(x = x, y = f64(5)), \(y, x) x + y, rule)
  expect_identical(plain(jit(value_and_gradient(f))(f64(2))), list(value = 7, grad = list(x = 35)))
  expect_identical(as.vector(f(f64(1))), 6)

  g <- function(x) {
    prim_custom_gradient(
      list(x = x), exp,
      rule = \(x, out, grad, required, residuals) list(x = grad * residuals$slope),
      forward = \(x, required) list(out = exp(x), residuals = list(slope = x * 3))
    )
  }
  expect_identical(as.vector(gradient(g)(f64(2))$x), 6)
})

test_that("a tangent rule gives derivatives of each mode and order", {
  softplus <- function(x) {
    prim_custom_tangent(
      list(x = x, k = 2), \(x, k) log1p(exp(k * x)),
      \(x, k, out, tangents) nv_plogis(k * x) * (k * tangents$x + x * tangents$k)
    )
  }
  expect_identical(as.vector(jit(gradient(softplus))(1000)$x), 2)
  expect_equal(as.vector(pushforward(softplus, f64(1))(3)), 6 * plogis(2))
  expect_equal(as.vector(hessian(softplus)(f64(1))$x$x), 4 * dlogis(2))

  rounded <- new_primitive("rounded", \(x) graph_desc_add(self, list(x = x), list(), list)[[1]])
  rounded[["stablehlo"]] <- \(x) list(round(x))
  rounded[["tangent"]] <- \(inputs, outputs, tangents, params) list(tangents$x * outputs[[1]])
  expect_identical(as.vector(gradient(rounded)(2.7)$x), 3)
  rounded[["tangent"]] <- \(inputs, outputs, tangents, params) tangents$x
  expect_refused(gradient(rounded)(2.7), "`tangent` rule must return a list")
})

test_that("a custom derivative covers what its function closes over", {
  f <- function(x, w) {
    prim_custom_gradient(list(x = x), \(x) round(x) * w^2, \(x, grad, ...) list(x = grad))
  }
  expect_identical(plain(jit(gradient(f))(2.7, 5)), list(x = 1, w = 30))
})
