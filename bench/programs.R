# The programs that are timed from R. Arguments are named as in inputs.py.

# Those that read the same for plain vectors and for swage's arrays.
programs <- list(
  affine = function(a, x, b) a * x + b,
  add = function(x, y) x + y,
  exp = function(x) exp(x),
  total = function(x) sum(x),
  sort = function(x) sort(x),
  cumsum = function(x) cumsum(x),
  chol = function(x) chol(x),
  matmul = function(x, y) x %*% y,
  chain = function(x, y) {
    for (i in 1:250) x <- sin(x) * y + x - y
    x
  },
  nile = gradient(wrt = "log_variances", function(log_variances, flow) {
    variances <- exp(log_variances)
    step <- function(carry, y) {
      spread <- carry$spread + variances[1]
      error <- y - carry$level
      variance <- spread + variances[2]
      gain <- spread / variance
      list(
        carry = list(level = carry$level + gain * error, spread = spread * (1 - gain)),
        out = log(variance) + error^2 / variance
      )
    }
    0.5 * sum(nv_scan(list(level = flow[1], spread = variances[2]), flow[-1], step)$out)
  })
)

# Base R's function for a program of distributions.py, such as "log_dgamma" or "qt".
distribution_program <- function(name) {
  f <- getExportedValue("stats", sub("^log_", "", name))
  options <- if (startsWith(name, "log_")) list(log = TRUE)
  function(x, a, b = NULL) {
    second <- if (endsWith(name, "gamma")) list(scale = b) else if (!is.null(b)) list(b)
    do.call(f, c(list(x, a), second, options))
  }
}

# The same graph as `affine`, from a function whose three outside variables each call must check.
low <- 0
high <- 1
width <- 1
watchful_affine <- function(a, x, b) if (high - low == width) a * x + b

one_copy <- function(x) {
  function() {
    x[1] <- x[1]
    x
  }
}

logistic_loss <- function(coefficients, x, y) {
  z <- x %*% coefficients
  sum(log1p(exp(z)) - y * z)
}

# At two points in turn, so that an objective gains nothing by remembering the last call.
two_evaluations <- function(objective, par) {
  other <- -par
  \() list(objective$fn(par), objective$gr(par), objective$fn(other), objective$gr(other))
}

# Those with a version for each mode. A version takes plain inputs and gives the function to time.
versions <- list(
  to_array = list(
    base = one_copy,
    eager = function(x) \() nv_array(x, dtype = "f64")
  ),
  from_array = list(
    base = one_copy,
    eager = function(x) {
      x <- nv_array(x, dtype = "f64")
      \() as_array(x)
    }
  ),
  objective = list(
    base = function(coefficients, x, y) {
      by_hand <- list(
        fn = \(par) logistic_loss(par, x, y),
        gr = \(par) drop(crossprod(x, plogis(x %*% par) - y))
      )
      two_evaluations(by_hand, coefficients)
    },
    eager = function(coefficients, x, y) {
      two_evaluations(as_objective(logistic_loss, coefficients, x = x, y = y), coefficients)
    }
  )
)
