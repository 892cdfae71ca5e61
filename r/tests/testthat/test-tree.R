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
