# ARMA(2, 1) for the yearly sunspots, by conditional sums of squares. The residuals grow by c().
nll <- function(par, y) {
  z <- y - par["mean"]
  res <- c(0, 0)
  for (t in 3:length(y)) {
    fitted <- par["ar1"] * z[t - 1] + par["ar2"] * z[t - 2] + par["ma1"] * res[t - 1]
    res <- c(res, z[t] - fitted)
  }
  res <- res[-(1:2)]
  length(y) / 2 * (log(2 * pi * mean(res^2)) + 1)
}

start <- c(ar1 = 1, ar2 = -0.5, ma1 = 0, mean = 6)
inputs <- list(y = sqrt(sunspot.year))
