# Distances between the rows of a matrix.

# A root whose slope at 0 is 0, as that of abs() is, so that two equal rows do no harm.
safe_root <- function(values, power) {
  positive <- nv_ifelse(values == 0, 1, values)
  nv_ifelse(values == 0, 0, if (power == 2) nv_sqrt(positive) else positive^(1 / power))
}

# R leaves out the columns in which a pair has an NA, and scales a sum up to all columns.
plain_dist <- function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  site <- the$plain$site
  x <- plain_caller()(as.matrix, x)
  p <- known_data(p, "the power of a distance")
  origins <- matrix(0, nrow(x), dimnames = list(rownames(x), NULL))
  model <- stats::dist(origins, method, diag, upper, p)
  attr(model, "call") <- site$code
  if (!length(model)) {
    return(model)
  }
  method <- attr(model, "method")
  power <- switch(method,
    euclidean = 2, manhattan = , maximum = 1, minkowski = p,
    cannot_trace("the ", method, " distance cannot be traced")
  )
  later <- rev(seq_len(nrow(x) - 1L))
  rows <- \(at) nv_select(numbers_of(x), 1L, array(at))
  gaps <- rows(sequence(later, seq_along(later) + 1L)) - rows(rep(seq_along(later), later))
  count <- count_true(!nv_is_nan(gaps), 2L)
  sizes <- nv_ifelse(nv_is_nan(gaps), 0, gaps)
  distances <- if (method == "maximum") {
    nv_ifelse(count == 0, NaN, nv_max(nv_abs(sizes), 2L))
  } else {
    powers <- if (power == 2) sizes * sizes else nv_abs(sizes)^power
    safe_root(nv_sum(powers, 2L) / (count / ncol(x)), power)
  }
  as_stand_in(distances, model)
}

distance_substitutes <- function() {
  list(
    "stats::dist" = plain_dist,
    "stats::as.matrix.dist" = mover(original_of("stats::as.matrix.dist"), "x")
  )
}
