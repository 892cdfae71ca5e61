# The likelihoods of examples/likelihoods/, as versions for programs.R. See likelihoods.py.

# The file's variables are global, as they would be in a user's session.
read_likelihood <- function(name) {
  source(file.path("examples", "likelihoods", paste0(name, ".R")))
  mget(c("nll", "start", "inputs"), globalenv(), ifnotfound = list(NULL))
}

# `f` of the parameters alone.
with_inputs <- function(f, inputs) {
  as.function(c(alist(par = ), as.call(c(f, quote(par), inputs))), globalenv())
}

# For what is timed once. The worker then asks again for its result.
only_once <- function(run) {
  force(run)
  result <- NULL
  \() result <<- result %||% run()
}

# BFGS's first step is as long as the gradient, and may go where the function fails. A user would
# then scale the function down. Solvers write their complaints where the worker's answers go.
fit_by_optim <- function(f, start) {
  sink(nullfile())
  on.exit(sink())
  search <- \(...) optim(start, f, method = "BFGS", hessian = TRUE, control = list(...))
  suppressWarnings(tryCatch(search(), error = \(error) search(fnscale = abs(f(start)))))
}

# Both give the value, the estimates, their standard errors, and 1 if the search has converged.
fit_versions <- function(name) {
  list(
    default = function() {
      model <- read_likelihood(name)
      only_once(function() {
        fit <- fit_model(do.call(as_objective, c(list(model$nll, model$start), model$inputs)))
        list(fit$value, coef(fit), sqrt(diag(vcov(fit))), as.double(fit$converged))
      })
    },
    base = function() {
      model <- read_likelihood(name)
      only_once(function() {
        fit <- fit_by_optim(with_inputs(model$nll, model$inputs), model$start)
        errors <- sqrt(abs(diag(solve(fit$hessian, tol = 0))))
        list(fit$value, fit$par, errors, as.double(fit$convergence == 0L))
      })
    }
  )
}

# The same loops for arrays.
twins <- list(
  garch = function(p, r) {
    e <- as.vector(r) - p[1]
    step <- \(h, e) list(carry = p[2] + p[3] * e^2 + p[4] * h, out = h)
    sigma2 <- nv_scan(nv_scalar(var(r), "f64"), e, step)$out
    0.5 * sum(log(2 * pi) + log(sigma2) + e^2 / sigma2)
  },
  hawkes = function(par, times, end) {
    rates <- exp(par)
    step <- function(excitement, gap) {
      excitement <- exp(-rates[3] * gap) * (1 + excitement)
      list(carry = excitement, out = log(rates[1] + rates[2] * excitement))
    }
    logs <- nv_scan(nv_scalar(0, "f64"), nv_array(diff(times), dtype = "f64"), step)$out
    offspring <- rates[2] / rates[3] * sum(1 - exp(-rates[3] * (end - times)))
    rates[1] * end + offspring - par[1] - sum(logs)
  },
  kalman_level = function(par, y) {
    variances <- exp(par)
    step <- function(state, x) {
      spread <- state$spread + variances[1]
      error <- x$y - state$level
      variance <- spread + variances[2]
      gain <- x$seen * spread / variance
      list(
        carry = list(level = state$level + gain * error, spread = spread * (1 - gain)),
        out = x$seen * (log(2 * pi) + log(variance) + error^2 / variance)
      )
    }
    data <- list(y = replace(y, is.na(y), 0)[-1], seen = as.double(!is.na(y))[-1])
    start <- list(level = nv_scalar(y[[1]], "f64"), spread = variances[2])
    0.5 * sum(nv_scan(start, lapply(data, nv_array, dtype = "f64"), step)$out)
  },
  predator_prey = function(par) {
    k <- exp(par)
    slope <- \(z) c(k[1] - k[2] * z[2], k[3] * z[1] - k[4]) * z
    step <- function(z, index) {
      k1 <- slope(z)
      k2 <- slope(z + 0.025 * k1)
      k3 <- slope(z + 0.025 * k2)
      k4 <- slope(z + 0.05 * k3)
      list(carry = z + 0.05 / 6 * (k1 + 2 * k2 + 2 * k3 + k4), out = z)
    }
    path <- nv_scan(k[5:6], nv_array(1:401), step)$out
    -sum(nv_dlnorm(pelts, log(path[yearly, ]), k[7], log = TRUE))
  }
)

# One value in R, or one value and gradient. With `only_value`, the gradient is not an output.
loop_versions <- function(name, only_value, read = read_likelihood) {
  with_swage <- function(backend, prepare) {
    function() {
      model <- read(name)
      local_backend(backend, globalenv())
      local_default_dtypes(c(float = "f64"), envir = globalenv())
      both <- jit(value_and_gradient(prepare(model)))
      start <- model$start
      if (only_value) \() both(start)$value else \() both(start)
    }
  }
  plain <- \(model) traceable(with_inputs(model$nll, model$inputs))
  list(
    base = function() {
      model <- read(name)
      f <- with_inputs(compiler::cmpfun(model$nll), model$inputs)
      \() as.double(f(model$start))
    },
    trace = function() {
      model <- read(name)
      par <- nv_aval("double", length(model$start))
      \() length(trace_fn(plain(model), list(par = par))$inputs)
    },
    default = with_swage("auto", plain), native = with_swage("native", plain),
    twin = with_swage("native", \(model) with_inputs(twins[[name]], model$inputs))
  )
}

with_million_steps <- function(name) {
  model <- read_likelihood(name)
  model$inputs[[1L]] <- rep_len(as.vector(model$inputs[[1L]]), 1e6)
  model
}

# For a program such as "fit.garch"; NULL for any other.
likelihood_versions <- function(program) {
  name <- sub("^[a-z]+[.]", "", program)
  switch(sub("[.].*", ".", program),
    fit. = fit_versions(name),
    value. = loop_versions(name, only_value = TRUE),
    gradient. = loop_versions(name, only_value = FALSE),
    million. = {
      by_mode <- loop_versions(name, only_value = TRUE, with_million_steps)
      lapply(by_mode, \(version) \() only_once(version()))
    }
  )
}
