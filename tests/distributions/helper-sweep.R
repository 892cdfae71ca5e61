library(swage)

# helper-families.R defines `families`.
# nolint start: object_usage_linter.

# SWAGE_SWEEP_SCALE multiplies the number of points, and SWAGE_SWEEP_FAMILIES names some families.
points_times <- function(count) count * as.integer(Sys.getenv("SWAGE_SWEEP_SCALE", "1"))
swept_families <- function() {
  chosen <- strsplit(Sys.getenv("SWAGE_SWEEP_FAMILIES"), " ")[[1]]
  if (length(chosen)) chosen else names(families)
}
local_sweep_seed <- function(env = parent.frame()) {
  withr::local_seed(as.numeric(Sys.getenv("SWAGE_TEST_SEED", "0")) %% 1e9, .local_envir = env)
}

# Each of a family's functions, with each of its tails and scales.
variants <- expand.grid(
  kind = c("d", "p", "q"), lower = c(TRUE, FALSE), log = c(FALSE, TRUE), stringsAsFactors = FALSE
)
variants <- variants[variants$kind != "d" | variants$lower, ]
variants <- split(variants, seq_len(nrow(variants)))

call_variant <- function(prefix, key, variant, arguments) {
  name <- paste0(prefix, variant$kind, families[[key]]$name %||% key)
  flags <- if (variant$kind == "d") list(log = variant$log) else as.list(variant[c("lower", "log")])
  if (variant$kind != "d") {
    names(flags) <- if (prefix == "") c("lower.tail", "log.p") else c("lower_tail", "log_p")
  }
  names(arguments)[1] <- ""
  do.call(name, c(arguments, flags))
}
in_base_r <- function(key, variant, arguments) {
  suppressWarnings(call_variant("", key, variant, arguments))
}
in_swage <- function(key, variant, arguments) call_variant("nv_", key, variant, arguments)

log_uniform <- function(count, from, to) exp(runif(count, log(from), log(to)))

# Half of the parameters are ordinary, and the rest from 1 / `most` to `most`.
draw_parameters <- function(key, count, most = 1e8) {
  size <- function() {
    ifelse(runif(count) < 0.5, log_uniform(count, 0.1, 100), log_uniform(count, 1 / most, most))
  }
  families[[key]]$draw(size, place = \() size() * sample(c(-1, 0, 1), count, replace = TRUE))
}

# Logarithms of tails, from the median down to -`deepest`.
draw_log_tails <- function(count, deepest) -log(2) - log_uniform(count, 1e-3, deepest)

# The first argument of a function, on either side of the median.
draw_first <- function(key, variant, parameters, deepest) {
  count <- length(parameters[[1]])
  log_tail <- draw_log_tails(count, deepest)
  flip <- runif(count) < 0.5
  if (variant$kind == "q") {
    log_p <- ifelse(flip, log1p(-exp(log_tail)), log_tail)
    return(if (variant$log) log_p else exp(log_p))
  }
  at <- function(lower) {
    in_base_r(key, list(kind = "q", lower = lower, log = TRUE), c(list(log_tail), parameters))
  }
  x <- ifelse(flip, at(TRUE), at(FALSE))
  # At extreme parameters most quantiles are out of range.
  lost <- is.na(x) | abs(x) > 1e290 | (abs(x) < 1e-290 & !families[[key]]$discrete)
  replace(x, lost, if (families[[key]]$discrete) 1 else log_uniform(sum(lost), 1e-20, 1))
}
# nolint end

# A line for exact.py from each row of `numbers`, a list of vectors.
as_cases <- function(key, variant, numbers) {
  hexadecimal <- lapply(numbers, \(x) sprintf("%a", as.double(x)))
  do.call(paste, c(list(key, variant$kind, +variant$lower, +variant$log), hexadecimal,
                   recycle0 = TRUE))
}

# exact.py prints the cases that it finds wrong.
expect_exact <- function(task, cases) {
  script <- testthat::test_path("exact.py")
  output <- suppressWarnings(system2("python3", c(script, task), input = cases, TRUE, TRUE))
  last <- length(output)
  testthat::expect(
    identical(output, paste(length(cases), "cases")),
    paste(c(head(output[-last], 40), output[last]), collapse = "\n")
  )
}
