test_that("donating a result leaves the array that it came from", {
  same <- alist(
    x[1:4], x[], nv_subset(x, 1:4), nv_reshape(x, 4), nv_convert(x, "f64"), nv_flatten(x),
    nv_broadcast_to(x, 4), nv_concatenate(x), c(x), head(x, 4), +x, nv_array(x), nv_squeeze(x),
    nv_transpose(x), nv_broadcast_arrays(x, x)[[2]], nv_promote_to_common(x, x)[[1]],
    jit(identity)(x), vectorize(identity)(x), nv_if(TRUE, \() x, \() -x),
    nv_while(list(x = x), \(x) nv_scalar(FALSE), \(x) list(x = -x))$x
  )
  for (backend in backends) {
    withr::local_options(anvl.backend = backend)
    f <- jit(\(a) a + 1, donate = "a")
    for (code in same) {
      x <- f64(c(1, 2, 3, 4))
      y <- eval(code)
      expect_identical(as.vector(f(y)), c(2, 3, 4, 5), label = deparse(code))
      expect_refused(-y, "donated")
      expect_identical(as.vector(x), c(1, 2, 3, 4), label = deparse(code))
    }
    # Nor does a view change when what it reads is donated.
    x <- f64(c(1, 2, 3, 4))
    views <- list(x[1:4], x[2:3], nv_reshape(x, c(4, 1)))
    f(x)
    expect_identical(plain(views), list(c(1, 2, 3, 4), c(2, 3), c(1, 2, 3, 4)))
  }
})

test_that("a tree that only sharing keeps small is refused before it is walked", {
  # Walking all of this one would take days.
  tree <- Reduce(\(x, i) list(x, x), 1:45, 1)
  expect_limit <- \(code) expect_refused(code, "2\\^24 nodes", "swage_error_limit")
  expect_limit(jit(\(x) 1)(tree))
  expect_limit(jit(\(x) 1, static = "x")(tree))
  expect_limit(flatten(structure(tree, class = "fit")))
  expect_limit(nv_serialize(list(x = tree)))
})

test_that("a message that quotes a long name is whole characters", {
  for (lead in c("", "a", "ab")) {
    name <- paste0(lead, strrep("\u540d", 1000))
    errors <- list(
      expect_error(nv_scalar(1, name)),
      expect_error(nv_device(name)),
      expect_error(jit(\(x) x)(stats::setNames(list("text"), name))),
      expect_error(nv_serialize(stats::setNames(list(1), name)))
    )
    messages <- vapply(errors, conditionMessage, "")
    expect_true(all(validUTF8(messages)))
    expect_match(messages, "\u540d")
  }
})

test_that("a sample that is too large says so", {
  state <- nv_rng_state(1L)
  expect_refused(nv_runif(1e14, state), "nv_runif: .*memory", "swage_error_memory")
  expect_refused(nv_rnorm(1e14, state), "nv_rnorm: .*memory", "swage_error_memory")
})
