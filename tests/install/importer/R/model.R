# All of this is made as the package is installed, and stored in its namespace.
weights <- nv_array(c(1, 2, 3))
weighted <- function(x) sum(weights * x^2)
slope <- jit(gradient(weighted))

# Plain R in a helper of the package is traced too.
surprise <- function(counts, rate) {
  total <- 0
  for (count in counts) total <- total - dpois(count, rate, log = TRUE)
  total
}
objective <- as_objective(function(p, counts) surprise(counts, p[["rate"]]), c(rate = 1),
                          counts = c(2, 3, 7), constraints = c(0, Inf))

# This runs the C compiler during the installation.
first_slope <- as.double(with_backend("native", slope(c(1, 1, 1)))$x)
