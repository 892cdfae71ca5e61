# Neal's funnel, non-centred. Its tails are too heavy to compare moments without the asinh().
loss <- function(p, d) {
  list(-dnorm(p$v, 0, 3, log = TRUE) - sum(dnorm(p$z, log = TRUE)), x = asinh(exp(p$v / 2) * p$z))
}
