# Loops whose sizes follow the data, which are traced once for each kind of step.

group <- rep(1:12, rep(c(2L, 1L, 3L), 4L))
values <- sin(seq_along(group))
gaps <- replace(matrix(cos(1:36), 12L), c(2L, 5L, 17L, 19L, 29L), NA)
people <- data.frame(group, x = values, f = gl(3L, 1L, 24L), name = letters[1:24])

test_that("a mask from the data selects rows, columns and elements", {
  expect_as_r(function(p) {
    covariance <- diag(3) + p %o% p
    total <- 0
    for (t in 1:12) {
      seen <- !is.na(gaps[t, ])
      if (any(seen)) {
        error <- gaps[t, seen] - p[seen]
        total <- 0.9 * total + sum(error * solve(covariance[seen, seen], error))
      }
    }
    total
  })
  expect_as_r(function(p) {
    out <- numeric(24)
    for (g in 1:12) out[group == g] <- cumsum(p[1] * values[group == g]) + rev(which(group == g))
    out
  })
  expect_as_r(\(p) sapply(1:12, \(g) prod(p[2] + with(people[people$group == g, ], x + p[f]))))
})

test_that("risk sets stay masks beside the few sizes of ties", {
  time <- c(1:20, 3, 7, 7, 12)
  expect_as_r(function(p) {
    risk <- exp(p[[1]] * values)
    sum(sapply(1:20, \(t) sum(log(sum(risk[time >= t]) - cumsum(risk[time == t]) / 2))))
  })
})

test_that("a mask with NA, or one that is recycled, keeps R's meaning", {
  flags <- matrix(c(TRUE, FALSE, TRUE, TRUE, FALSE, NA), 12L, 3L, byrow = TRUE)
  expect_as_r(\(p) sapply(1:12, \(t) cumsum(rev(p[flags[t, ]]))[[1]]), unrolled = 1L)
  expect_as_r(\(p) sapply(1:12, \(t) cumsum(rev(p[flags[t, 1:2]]))[[2]]), unrolled = 1L)
})

test_that("loops by kinds may be nested in others, and hold others", {
  parts <- split(values, group)
  expect_as_r(function(p) {
    total <- 0
    for (round in 1:3) {
      for (part in parts) for (x in part) total <- total * p[[1]] / 2 + x * round
    }
    total
  })
})

test_that("a size may come from the counter", {
  counts <- rep(c(1, 3, 2), 4)
  expect_as_r(\(p) sapply(counts, \(n) sum(p[1]^(0:n) * rev(rep_len(p, n + 1)))))
})

test_that("the items of a list may differ in numbers, lengths and labels", {
  parts <- split(people, group)
  expect_as_r(\(p) sapply(parts, \(d) sum(cumsum(d$x * p[d$f])) / nrow(d)))
  expect_as_r(\(p) mapply(\(eta, d) max(eta * d$x), split(p[2] + values * p[1], group), parts))
  named <- lapply(1:9, \(i) list(x = stats::setNames(c(i, 1), letters[i + 0:1]), by = exp))
  expect_as_r(\(p) sum(sapply(named, \(item) sum(item$by(item$x * p[[1]] / 9)))))
  expect_as_r(\(p) sum(sapply(named, \(item) p[[1]] * ("c" %in% names(item$x)))), unrolled = 1L)
  expect_as_r(\(p) sapply(parts, \(d) p[[1]] * nchar(paste(d$name, collapse = ""))), unrolled = 1L)
  expect_as_r(\(p) sapply(parts, \(d) p[[1]] * as.numeric(rownames(d)[1])), unrolled = 1L)
  own_levels <- Map(\(d, id) cbind(d, id = factor(id)), parts, seq_along(parts))
  expect_as_r(\(p) sapply(own_levels, \(d) sum(cumsum(d$x * p[[1]]))))
  expect_as_r(\(p) sapply(own_levels, \(d) p[[1]] * as.numeric(levels(d$id))), unrolled = 1L)
})

test_that("the variables are as the last step left them, and a step may leave the loop", {
  expect_as_r(function(p) {
    for (part in split(values, group)) scaled <- p[[1]] * part
    c(scaled, part)
  })
  expect_as_r(function(p) {
    total <- 0
    for (part in split(values, group)) {
      total <- total + p[[1]] * sum(cumsum(abs(part)))
      if (total > 2) return(-total)
    }
    total
  })
})

test_that("a loop is unrolled if its sizes are many", {
  expect_as_r(\(p) sapply(1:12, \(i) prod(p[[1]] + values[1:i])), unrolled = 1L)
})

test_that("a loop over many groups works on each group's own elements", {
  # Up to 44 elements in a group, in no order, and none in most.
  many <- rep(6L * 1:44, 1:44)[order(sin(1:990))]
  y <- cos(seq_along(many))
  x <- cbind(1, y, sin(y))
  by_group <- function(p) {
    total <- 0
    for (j in 1:270) {
      i <- which(many == j)
      total <- total + sum((y[many == j] - x[i, , drop = FALSE] %*% p)^2) / j + length(i) * p[[1]]
    }
    total
  }
  expect_as_r(by_group, usual_points[[1L]])
  program <- format(jit_explain(jit(traceable(by_group)), usual_points[[1L]])$graph)
  expect_match(toString(program), "[270,44]", fixed = TRUE)
  expect_no_match(toString(program), "bool\\[(270,)?990\\]")
  expect_as_r(slopes = FALSE, function(p) {
    fitted <- numeric(length(y))
    for (j in 1:270) fitted[many == j] <- p[[1]] * j + y[many == j]
    fitted
  }, usual_points[[1L]])
})

test_that("a mask that depends on a parameter is not taken for data", {
  expect_untraceable(\(p) sapply(1:12, \(g) cumsum(values[values > p[1] * g])[1]), "traced mask")
})
