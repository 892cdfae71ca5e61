# The final sizes of outbreaks at several levels of vaccination, each the root of an equation.
attack_rate <- function(R) {
  if (R <= 1) return(1e-6)
  uniroot(function(z) 1 - exp(-R * z) - z, c(1e-9, 1), tol = 1e-12)$root
}

set.seed(16)
towns <- data.frame(coverage = runif(40, 0, 0.6), tested = 200)
towns$positive <- rbinom(40, 200, sapply(2.5 * (1 - 0.7 * towns$coverage), attack_rate))

nll <- function(par, towns) {
  R <- exp(par[["log_r0"]]) * (1 - plogis(par[["efficacy"]]) * towns$coverage)
  z <- vapply(R, attack_rate, numeric(1))
  -sum(dbinom(towns$positive, towns$tested, z, log = TRUE))
}

start <- c(log_r0 = 1, efficacy = 0.5)
inputs <- list(towns = towns)
