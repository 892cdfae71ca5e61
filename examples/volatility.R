# Stochastic volatility of the S&P 500 in the 1990s. The log of each day's variance is a random
# effect, 2,780 in all, and follows an autoregression.
library(swage)

joint <- function(p, y) {
  loss <- -dnorm(p$h[1], 0, p$sd / sqrt(1 - p$phi^2), log = TRUE)
  for (t in 2:length(y)) loss <- loss - dnorm(p$h[t], p$phi * p$h[t - 1], p$sd, log = TRUE)
  log_volatility <- log(p$scale) + p$h / 2
  list(loss - sum(dnorm(y, 0, exp(log_volatility), log = TRUE)), log_volatility = log_volatility)
}

returns <- as.vector(MASS::SP500 - mean(MASS::SP500))
start <- list(scale = 1, phi = 0.9, sd = 0.3, h = numeric(length(returns)))
objective <- as_objective(joint, start, y = returns, random = "h",
                          constraints = list(scale = c(0, Inf), phi = c(-1, 1), sd = c(0, Inf)))
fit <- fit_model(objective)
print(estimates(fit))

path <- estimates(fit, "derived")
band <- exp(path$estimate + outer(path$std_error, c(-1.96, 1.96)))
year <- 1990 + 10 * seq_along(returns) / length(returns)
png("volatility.png", 1000, 500, pointsize = 15)
plot(year, abs(returns), pch = ".", cex = 2, col = "grey55", ylim = c(0, 4), las = 1, xlab = "Year",
     ylab = "Size of the daily return, in %", main = "Volatility with its 95% band")
polygon(c(year, rev(year)), c(band[, 1], rev(band[, 2])), col = "#2166AC55", border = NA)
lines(year, exp(path$estimate), col = "#2166AC", lwd = 2)
invisible(dev.off())
