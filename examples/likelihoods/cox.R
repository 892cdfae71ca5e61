# Cox's partial likelihood, with Efron's correction for ties: a loop over the times of death.
nll <- function(beta, time, status, X) {
  eta <- drop(X %*% beta)
  risk <- exp(eta)
  loglik <- 0
  for (t in sort(unique(time[status == 1]))) {
    deaths <- which(time == t & status == 1)
    d <- length(deaths)
    at_risk <- sum(risk[time >= t])
    tied <- sum(risk[deaths])
    loglik <- loglik + sum(eta[deaths]) - sum(log(at_risk - (0:(d - 1)) / d * tied))
  }
  -loglik
}

lung <- na.omit(survival::lung[c("time", "status", "age", "sex", "ph.ecog")])
start <- c(age = 0, sex = 0, ph.ecog = 0)
inputs <- list(time = lung$time, status = lung$status - 1, X = as.matrix(lung[names(start)]))
