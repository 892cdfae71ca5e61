# Proportional odds for satisfaction with housing: a factor picks the cut points.
nll <- function(par, X, y, w) {
  beta <- head(par, ncol(X))
  zeta <- tail(par, nlevels(y) - 1)
  if (is.unsorted(zeta)) return(1e10)
  cuts <- c(-Inf, zeta, Inf)
  eta <- c(X %*% beta)
  prob <- plogis(cuts[as.integer(y) + 1] - eta) - plogis(cuts[y] - eta)
  -sum(w * log(prob))
}

housing <- MASS::housing
start <- c(rep(0, 6), -1, 1)
inputs <- list(X = model.matrix(~ Infl + Type + Cont, housing)[, -1], y = housing$Sat,
               w = housing$Freq)
