# A Gaussian process for the depths of 250 earthquakes, with tryCatch() around chol().
places <- quakes[1:250, c("long", "lat")]
depth <- as.vector(scale(quakes$depth[1:250]))

matern <- function(d, range) (1 + sqrt(3) * d / range) * exp(-sqrt(3) * d / range)

nll <- function(log_par, coords, z) {
  par <- exp(log_par)
  K <- par[1] * matern(as.matrix(dist(coords)), par[2])
  diag(K) <- diag(K) + par[3]
  U <- tryCatch(chol(K), error = function(e) NULL)
  if (is.null(U)) return(1e10)
  alpha <- backsolve(U, forwardsolve(t(U), z))
  0.5 * sum(z * alpha) + sum(log(diag(U))) + length(z) / 2 * log(2 * pi)
}

start <- log(c(variance = 1, range = 3, nugget = 0.1))
inputs <- list(coords = places, z = depth)
