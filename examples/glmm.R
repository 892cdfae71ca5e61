# A generalised linear mixed model: the seizures of 59 patients with epilepsy, counted at four
# visits. Each patient has a random effect on the log of the rate.
library(swage)

joint <- function(p, x, y, patient) {
  rate <- exp(x %*% p$beta + p$u[patient])
  loss <- -sum(dpois(y, rate, log = TRUE), dnorm(p$u, 0, p$sd, log = TRUE))
  list(loss, treatment_ratio = exp(p$beta[["trtprogabide"]]))
}

design <- model.matrix(~ lbase + trt + lage + V4, MASS::epil)
start <- list(beta = setNames(numeric(ncol(design)), colnames(design)), sd = 1, u = numeric(59))
objective <- as_objective(joint, start, x = design, y = MASS::epil$y, patient = MASS::epil$subject,
                          random = "u", constraints = list(sd = c(0, Inf)))
fit <- fit_model(objective)
print(summary(fit))

patients <- estimates(fit, "random")
ranked <- patients[order(patients$estimate), ]
low <- exp(ranked$estimate - 1.96 * ranked$std_error)
high <- exp(ranked$estimate + 1.96 * ranked$std_error)
png("glmm.png", 900, 500, pointsize = 15)
plot(exp(ranked$estimate), log = "y", ylim = range(low, high), pch = 16, las = 1,
     xlab = "Patients, by rank", ylab = "Rate, relative to a typical patient's",
     main = "Random effects with 95% intervals")
segments(1:59, low, y1 = high)
abline(h = 1, lty = "dashed", col = "grey40")
invisible(dev.off())
