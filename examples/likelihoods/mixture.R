# Two normals for the waiting times of a geyser. The function counts its calls.
calls <- 0

nll <- function(theta, x) {
  calls <<- calls + 1
  p <- theta[1]
  if (p <= 0 || p >= 1 || any(theta[4:5] <= 0)) return(Inf)
  -sum(log(p * dnorm(x, theta[2], theta[4]) + (1 - p) * dnorm(x, theta[3], theta[5])))
}

start <- c(p = 0.5, mu1 = 50, mu2 = 80, sd1 = 5, sd2 = 5)
inputs <- list(x = faithful$waiting)
