# Distributions and special functions. Each is a function of elements (plain-elementwise.R), which
# the library computes under its own name.

# Of the arguments for `f`, by their full names, those that are not empty.
named_arguments <- function(f, ...) {
  matched_code(f, arguments_given(...), NULL)
}

# R's compiled code reads an option from its first element.
known_flag <- function(x, name = deparse(substitute(x))) {
  flag <- as.logical(known_data(x, ticks(name)))[1L]
  if (is.na(flag)) cannot_trace(ticks(name), " must be TRUE or FALSE")
  flag
}

# A substitute for the function of R with this name. The library's has `_` for `.` in its options.
numerical <- function(name, compute = get(sub("^(stats::)?", "nv_", name))) {
  force(name)
  taking("selection", function(...) {
    f <- original_of(name)
    given <- named_arguments(f, ...)
    if ("ncp" %in% names(given)) cannot_trace("a distribution with `ncp` cannot be traced")
    is_option <- names(given) %in% c("log", "lower.tail", "log.p", "expon.scaled")
    options <- Map(known_flag, given[is_option], names(given)[is_option])
    names(options) <- chartr(".", "_", names(options))
    operands <- given[!is_option]
    names(operands)[names(operands) == formal_names(f)[[1L]]] <- ""
    elementwise(\(...) do.call(compute, c(list(...), options)), operands, f)
  })
}

# The sign is that of n (n - 1) ... (n - k + 1). For a whole `n` the result is whole too.
binomial_coefficient <- function(n, k) {
  k <- nv_round(k)
  negatives <- nv_pmax(nv_pmin(k - 1 - nv_floor(n), k), 0)
  value <- (1 - 2 * nv_mod(negatives, 2)) * nv_exp(nv_lchoose(n, k))
  is_whole <- n == nv_floor(n) & nv_is_finite(value)
  value + nv_ifelse(is_whole, nv_stop_gradient(nv_round(value) - value), 0)
}

multinomial_mass <- function(x, size = NULL, prob, log = FALSE) {
  if (length(x) != length(prob)) stop("x[] and prob[] must be equal length vectors.")
  counts <- nv_trunc(flat_numbers(x) + 0.5)
  weights <- flat_numbers(prob)
  ensure_that(nv_is_finite(weights) & weights >= 0 & nv_sum(weights) > 0,
              "probabilities must be finite, non-negative and not all 0")
  ensure_that(counts >= 0, "'x' must be non-negative")
  if (!is.null(size)) ensure_that(one_number(size) == nv_sum(counts), "size != sum(x)")
  stand_in(nv_dmultinom(counts, weights, known_flag(log)))
}

special_substitutes <- function() {
  direct <- c("atan2", "lbeta", "lchoose", "besselI", "besselK")
  c(sapply(direct, numerical, simplify = FALSE), list(
    beta = numerical("beta", \(a, b) nv_exp(nv_lbeta(a, b))),
    choose = numerical("choose", binomial_coefficient),
    psigamma = numerical("psigamma", \(x, deriv = 0) nv_psigamma(x, nv_round(deriv)))
  ))
}

distribution_substitutes <- function() {
  families <- c(
    "norm", "lnorm", "exp", "gamma", "chisq", "beta", "t", "f", "cauchy", "logis", "weibull",
    "unif", "binom", "pois", "nbinom", "geom"
  )
  names <- paste0("stats::", c("d", "p", "q"), rep(families, each = 3L))
  c(sapply(names, numerical, simplify = FALSE), "stats::dmultinom" = multinomial_mass)
}
