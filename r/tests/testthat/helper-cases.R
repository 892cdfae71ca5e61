# Checks formulas `swage ~ base R`, eagerly and as one jitted program on each back end. The left
# side sees the R data in `inputs` as arrays, with doubles at f64, and the right side sees the data.
# A formula with one side is both. Shapes must agree, and so must doubles, integers and logicals.
expect_cases <- function(inputs, ..., tolerance = 1e-12) {
  cases <- list(...)
  names(cases) <- vapply(cases, \(case) deparse1(case[[2]]), "")
  evaluate <- function(values, side) {
    lapply(cases, \(case) eval(case[[min(side, length(case))]], values, environment(case)))
  }
  expected <- map_tree(evaluate(inputs, 3), comparable)
  run <- \(arrays) evaluate(arrays, 2)
  arrays <- map_tree(inputs, as_anvl_array)
  for (mode in c("eager", backends)) {
    results <- if (mode == "eager") run(arrays) else with_backend(mode, jit(run)(arrays))
    actual <- map_tree(results, \(x) comparable(as_array(x)))
    expect_equal(actual, expected, tolerance = tolerance, info = mode)
  }
}

# A vector of one differs from a scalar by its `dim`.
comparable <- function(x) {
  shape <- dim(x) %||% if (length(x) != 1) length(x)
  list(type = typeof(x), shape = shape, values = as.vector(x))
}

# Numbers without a pattern, the same in every run.
irregular <- function(...) {
  array(round(10 * sin(seq_len(prod(...))^2), 2), c(...))
}
