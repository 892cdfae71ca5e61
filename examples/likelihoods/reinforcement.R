# Learning the values of two levers from rewards: 20 people, with 100 trials each.
set.seed(18)
trials <- do.call(rbind, lapply(1:20, function(id) {
  value <- c(0, 0)
  choice <- reward <- integer(100)
  for (t in 1:100) {
    choice[t] <- sample(2, 1, prob = exp(3 * value))
    reward[t] <- rbinom(1, 1, c(0.3, 0.7)[choice[t]])
    value[choice[t]] <- 0.7 * value[choice[t]] + 0.3 * reward[t]
  }
  data.frame(id, choice, reward)
}))

one_person <- function(d, rate, temperature) {
  Q <- c(0, 0)
  ll <- 0
  for (t in 1:nrow(d)) {
    prob <- exp(temperature * Q) / sum(exp(temperature * Q))
    a <- d$choice[t]
    ll <- ll + log(max(prob[a], 1e-10))
    Q[a] <- Q[a] + rate * (d$reward[t] - Q[a])
  }
  ll
}

nll <- function(par, trials) {
  total <- 0
  for (s in unique(trials$id)) {
    total <- total + one_person(trials[trials$id == s, ], plogis(par[1]), exp(par[2]))
  }
  -total
}

start <- c(0, 0)
inputs <- list(trials = trials)
