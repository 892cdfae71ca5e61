# A posterior from a plain R function: how the chance that a tobacco budworm dies grows with the
# dose of an insecticide. Twenty moths got each dose.
library(swage)

moths <- data.frame(dose = 2^(0:5), dead = c(1, 4, 9, 13, 18, 20), total = 20)

chance <- function(p, dose) plogis(p$steepness * log(dose / p$median_dose))

negative_log_posterior <- function(p, d) {
  prior <- dlnorm(p$median_dose, log(5), 2, log = TRUE) + dexp(p$steepness, 0.5, log = TRUE)
  likelihood <- sum(dbinom(d$dead, d$total, chance(p, d$dose), log = TRUE))
  list(-prior - likelihood, dose_for_90 = p$median_dose * exp(qlogis(0.9) / p$steepness))
}

objective <- as_objective(negative_log_posterior, list(median_dose = 5, steepness = 1), d = moths,
                          constraints = c(0, Inf))
draws <- sample_model(objective, seed = 1)
print(draws)

png("posterior_chains.png", 900, 700, pointsize = 18)
plot(draws)
invisible(dev.off())

# Any function of the parameters has a posterior too: apply it to each draw.
values <- as.data.frame(apply(as.array(draws), "variable", c))
doses <- 2^seq(-0.5, 5.5, length.out = 100)
band <- sapply(doses, \(dose) quantile(chance(values, dose), c(0.05, 0.5, 0.95)))

png("posterior_curve.png", 900, 550, pointsize = 15)
plot(range(doses), 0:1, type = "n", log = "x", xaxt = "n", las = 1, xlab = "Dose, in micrograms",
     ylab = "Chance of death", main = "The posterior median and its 90% interval, with the data")
axis(1, moths$dose)
polygon(c(doses, rev(doses)), c(band[1, ], rev(band[3, ])), col = "#D1E5F0", border = NA)
lines(doses, band[2, ], col = "#2166AC", lwd = 2)
points(moths$dose, moths$dead / moths$total, pch = 16)
invisible(dev.off())
