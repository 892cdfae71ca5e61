# Bootstraps the variances of the Nile's local-level model on mirai's daemons. They find the
# compiled likelihood in the cache on disk, and each takes its share of the cores.
library(swage)
library(mirai)

# The Kalman filter of kalman.R.
negative_log_likelihood <- function(log_variance, flow) {
  variance <- exp(log_variance)
  filter_step <- function(state, observed) {
    spread <- state$spread + variance[1]
    error <- observed - state$level
    error_variance <- spread + variance[2]
    gain <- spread / error_variance
    list(
      carry = list(level = state$level + gain * error, spread = spread * (1 - gain)),
      out = log(error_variance) + error^2 / error_variance
    )
  }
  sum(nv_scan(list(level = flow[1], spread = variance[2]), flow[-1], filter_step)$out) / 2
}

# The data is no part of a compiled program, so every series of this length runs the same code.
fit_variances <- function(flow, loss) {
  swage::local_backend("native")
  objective <- swage::as_objective(loss, c(level = 7, noise = 9), flow = flow)
  exp(nlminb(objective$par, objective$fn, objective$gr)$par)
}

# Workers read these variables as they start, both for swage and for the BLAS.
start_daemons <- function(count) {
  threads <- max(1, swage_threads() %/% count)
  Sys.setenv(SWAGE_NUM_THREADS = threads, OPENBLAS_NUM_THREADS = threads, OMP_NUM_THREADS = threads)
  daemons(count)
  invisible(everywhere(library(swage))[.stop])
}

# With `.stop`, a fit that fails or a daemon that dies is an error here.
fit_all <- function(series, loss) {
  do.call(rbind, mirai_map(series, fit_variances, .args = list(loss = loss))[.stop])
}

# Fitting here first fills the cache, so that no worker runs the compiler.
estimate <- fit_variances(Nile, negative_log_likelihood)

set.seed(1)
simulate_flow <- function() {
  level <- Nile[1] + cumsum(rnorm(length(Nile), sd = sqrt(estimate[["level"]])))
  rnorm(length(Nile), level, sqrt(estimate[["noise"]]))
}
series <- replicate(40, simulate_flow(), simplify = FALSE)

start_daemons(2)
replicates <- fit_all(series, negative_log_likelihood)
daemons(0)

print(cbind(estimate, std_error = apply(replicates, 2, sd)))
