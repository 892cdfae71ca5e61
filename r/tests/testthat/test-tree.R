x <- list(u = 1, v = list(2, NULL, 3))

test_that("trees flatten and fill", {
  tree <- build_tree(x)
  expect_identical(flatten(x), list(1, 2, 3))
  expect_identical(flatten(list(cars, NULL, list())), list(cars))
  expect_output(print(tree), "list<named>(u = *, v = list(*, NULL, *))", fixed = TRUE)
  expect_identical(unflatten(tree, list("a", list(1), NULL)),
                   list(u = "a", v = list(list(1), NULL, NULL)))
  expect_refused(unflatten(tree, list(1)), "unflatten: .*3")
  expect_identical(tree_size(tree), 3L)
  expect_identical(vapply(1:3, tree_path, "", tree = tree), c("u", "v[[1]]", "v[[3]]"))
  expect_identical(tree_path(build_tree(list(a = list(b = 1))), 1), "a$b")
  expect_identical(tree_path(build_tree(1), 1), "")
  expect_refused(tree_path(tree, 4))
  expect_refused(tree_path(tree, 0))
})

test_that("functions map over leaves", {
  expect_identical(map_tree(x, `+`, 1), list(u = 2, v = list(3, NULL, 4)))
  expect_identical(pmap_tree(list(a = x, b = x), \(p, q, k) p * q * k, k = 2),
                   list(u = 2, v = list(8, NULL, 18)))
  expect_error(map_tree(x, \(leaf) if (leaf == 3) stop("three")), "`v[[3]]`: three", fixed = TRUE)
  expect_refused(pmap_tree(list(x, list(u = 1, v = list(2, 3, 4))), c), "v")
  expect_refused(pmap_tree(list(), c), "`.l`")
})

test_that("a tree that is too deep is an error", {
  deep <- Reduce(\(tree, i) list(tree), 1:600, 1)
  expect_refused(flatten(deep), class = "swage_error_limit")
})

fit <- function(..., class = "fit") {
  structure(list(...), class = class, link = "log")
}

test_that("a list with a class is an inner node if it holds an array", {
  model <- fit(w = f64(c(1, 2)), inner = fit(b = f64(3), name = "a"))
  expect_identical(plain(model), fit(w = c(1, 2), inner = fit(b = 3, name = "a")))
  expect_identical(unflatten(build_tree(model), 1:3), fit(w = 1L, inner = fit(b = 2L, name = 3L)))
  expect_identical(flatten(list(fit(1, 2))), list(fit(1, 2)))
  expect_refused(pmap_tree(list(model, unclass(model)), c), "different classes")
})

test_that("transformations keep the class of a list, on each back end", {
  score <- function(model) UseMethod("score")
  score.fit <- function(model) sum(model$w^2) * nchar(attr(model, "link"))
  score.other <- function(model) sum(model$w)
  for (backend in backends) {
    local_backend(backend)
    f <- jit(\(model) fit(score = score(model), class = "result"))
    for (w in list(f64(c(1, 2)), c(1, 2))) {
      expect_identical(plain(f(fit(w = w))), fit(score = 15, class = "result"))
      gc()
      expect_identical(plain(f(fit(w = w, class = "other"))), fit(score = 3, class = "result"))
      expect_identical(plain(f(fit(w = w))), fit(score = 15, class = "result"))
    }
    expect_identical(jit_cache_size(f), 4L)
  }
  model <- fit(w = c(1, 2))
  expect_identical(plain(gradient(\(model) score(model))(model)$model), fit(w = c(6, 12)))
  expect_identical(plain(pullback(\(model) score(model), model)(1)$model), fit(w = c(6, 12)))
  expect_identical(plain(vectorize(\(model) fit(s = score(model)))(model)), fit(s = c(3, 12)))
  expect_identical(plain(nv_while(fit(n = 1), \(n) n < 9, \(n) fit(n = n * 2))), fit(n = 16))
  twice <- \(model, x) list(carry = fit(w = model$w * 2), out = score(model))
  expect_identical(plain(nv_scan(model, NULL, twice, steps = 2)),
                   list(carry = fit(w = c(4, 8)), out = c(15, 60)))

  f <- jit(\(model) score(model))
  f(model)
  score.fit <- function(model) -1
  expect_identical(plain(f(model)), -1)
})

test_that("a class is not lost or mixed up in silence", {
  expect_refused(nv_if(TRUE, \() fit(1), \() list(1)), "branches differ.*different classes")
  expect_refused(jit(identity)(structure(fit(1), f = sum)), "attributes of `x` must be plain data")
  expect_refused(jit(identity)(cars), "data frame")
  options <- fit(n = 2, name = "a")
  vectorize(\(x, given) x * length(expect_identical(given, options)))(c(1, 2), options)
})
