# Fits a Poisson regression whose rows stay on the workers of a socket cluster. At each step of
# optim() only the coefficients go out, and a value or a gradient comes back from each worker.
library(swage)
library(parallel)

negative_log_likelihood <- function(beta, x, y) {
  eta <- x %*% beta
  sum(exp(eta) - y * eta)
}

# Stands in for reading the worker's own file.
read_shard <- function(number, rows = 50000) {
  set.seed(number)
  x <- cbind(1, matrix(rnorm(rows * 3), rows))
  list(x = x, y = rpois(rows, exp(x %*% c(0.5, 0.3, -0.2, 0))))
}

# These two run on a worker, which keeps its objective from one call to the next.
load_shard <- function(number) {
  shard <- read_shard(number)
  objective <- as_objective(negative_log_likelihood, numeric(4), x = shard$x, y = shard$y)
  assign("objective", objective, globalenv())
  NULL
}
evaluate_shard <- function(part, beta) get("objective", globalenv())[[part]](beta)

start_workers <- function(count) {
  # Workers read these variables as they start, both for swage and for the BLAS.
  threads <- max(1, swage_threads() %/% count)
  Sys.setenv(SWAGE_NUM_THREADS = threads, OPENBLAS_NUM_THREADS = threads, OMP_NUM_THREADS = threads)
  cluster <- makeCluster(count)
  clusterExport(cluster, c("negative_log_likelihood", "read_shard"))
  clusterEvalQ(cluster, library(swage))
  clusterApply(cluster, seq_len(count), load_shard)
  cluster
}

# The sum over the workers of `part`: "fn", "gr" or "he". A worker that has died is an error.
total <- function(cluster, part) {
  function(beta) Reduce(`+`, clusterCall(cluster, evaluate_shard, part, beta))
}

cluster <- start_workers(2)
fit <- optim(numeric(4), total(cluster, "fn"), total(cluster, "gr"), method = "BFGS",
             control = list(reltol = 1e-14))
information <- total(cluster, "he")(fit$par)
stopCluster(cluster)

coefficients <- cbind(estimate = fit$par, std_error = sqrt(diag(solve(information))))
print(coefficients)
