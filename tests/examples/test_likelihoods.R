# The likelihoods of examples/likelihoods/, each as it is, against plain R and R's own models.
library(swage, warn.conflicts = FALSE)

# Each gives the estimates, the standard errors and the log-likelihood, from the file's variables.
# A standard error that R does not give is NA.
models_in_r <- local({
  of_fit <- \(fit) list(coef(fit), sqrt(diag(vcov(fit))), logLik(fit))
  of_survreg <- \(fit) replace(of_fit(fit), 1L, list(c(coef(fit), log(fit$scale))))
  cox <- \(time, status, x, ties) survival::coxph(survival::Surv(time, status) ~ x, ties = ties)
  tight <- list(reltol = 1e-14, maxit = 1000L)
  list(
    arma = function(e) {
      fit <- arima(e$inputs$y, c(2, 0, 1), method = "CSS", optim.control = tight)
      replace(of_fit(fit), 3L, fit$loglik)
    },
    arma_exact = function(e) {
      fit <- arima(e$inputs$y, c(1, 0, 1), method = "ML", optim.control = tight)
      Map(c, of_fit(fit), list(log(fit$sigma2), NA, NULL))
    },
    cox = \(e) of_fit(cox(e$inputs$time, e$inputs$status, e$inputs$X, "efron")),
    cox_breslow = \(e) of_fit(cox(e$veteran$time, e$veteran$status, e$Z, "breslow")),
    logistic = \(e) of_fit(glm(e$y ~ e$X - 1, binomial, epsilon = 1e-14)),
    negative_binomial = function(e) {
      fit <- MASS::glm.nb(e$inputs$formula, e$inputs$data, epsilon = 1e-12)
      Map(c, of_fit(fit), list(log(fit$theta), fit$SE.theta / fit$theta, NULL))
    },
    ordinal = function(e) {
      fit <- MASS::polr(Sat ~ Infl + Type + Cont, e$housing, Freq, Hess = TRUE, control = tight)
      replace(of_fit(fit), 1L, list(c(coef(fit), fit$zeta)))
    },
    tobit = function(e) {
      formula <- survival::Surv(y, y > 0, type = "left") ~ income + size
      of_survreg(survival::survreg(formula, e$spending, dist = "gaussian"))
    },
    weibull = function(e) {
      of_survreg(survival::survreg(survival::Surv(time, status) ~ age + sex, e$inputs$d))
    }
  )
})

# The same from optim() and numDeriv. Both work in the units of `fit`, where they are accurate with
# few evaluations, and the search starts half a standard error away from it.
model_by_optim <- function(f, fit) {
  root <- t(chol(vcov(fit)))
  at <- \(u) coef(fit) + drop(root %*% u)
  size <- nrow(root)
  best <- optim(rep(0.5 / sqrt(size), size), \(u) f(at(u)) - fit$value + 1, method = "BFGS",
                control = list(reltol = 1e-8, ndeps = rep(0.01, size)))$par
  hessian <- numDeriv::hessian(\(u) f(at(best + u)), 0 * best, method.args = list(eps = 0.1, r = 2))
  list(at(best), sqrt(diag(root %*% solve(hessian, t(root)))), -f(at(best)))
}

# integrate() is too rough for second differences. The trapezoid rule is exact to rounding here.
glmm_on_grid <- function(par, data) {
  u <- seq(-9, 9, by = 0.2)
  eta <- outer(par[1] + par[2] * data$drug + par[3] * data$late, exp(par[4]) * u, `+`)
  by_child <- exp(rowsum(plogis((2 * data$y - 1) * eta, log.p = TRUE), data$ID))
  -sum(log(by_child %*% (0.2 * dnorm(u))))
}

for (path in dir(test_path("..", "..", "examples", "likelihoods"), "[.]R$", full.names = TRUE)) {
  name <- sub("[.]R$", "", basename(path))
  test_that(paste(name, "is fitted as it is written"), {
    e <- new.env(parent = globalenv())
    source(path, e)
    in_r <- if (name == "glmm") glmm_on_grid else e$nll
    plain <- \(par) as.double(do.call(in_r, c(list(par), e$inputs)))
    # deSolve stops at errors of 1e-6, and swage's integrals at 1e-8.
    slack <- switch(name, epidemic = 1e5, glmm = 100, 1)

    expect_no_warning(objective <- do.call(as_objective, c(list(e$nll, e$start), e$inputs)))
    expect_no_warning(fit <- fit_model(objective))
    expect_true(fit$converged)

    point <- (e$start + coef(fit)) / 2
    expect_equal(objective$fn(unname(point)), plain(point), tolerance = 1e-10 * slack)
    slopes <- numDeriv::grad(plain, point, method.args = list(d = 1e-5, zero.tol = 1, r = 2))
    expect_equal(unname(objective$gr(unname(point))), slopes, tolerance = 1e-6 * sqrt(slack))

    program <- jit(traceable(\(par) do.call(e$nll, c(list(par), e$inputs))))
    expect_identical(NROW(with_backend("kernels", jit_explain(program, e$start))$unrolled), 0L)

    expected <- if (name %in% names(models_in_r)) models_in_r[[name]](e) else
      model_by_optim(plain, fit)
    found <- estimates(fit)
    expect_within(found$estimate, expected[[1L]], 2e-3 * found$std_error)
    # glm.nb() takes the expected information, and the size as known.
    share <- if (name == "negative_binomial") 0.05 else 2e-3
    given <- !is.na(expected[[2L]])
    expect_within(found$std_error[given] / expected[[2L]][given], rep(1, sum(given)), share)
    expect_within(-fit$value, as.double(expected[[3L]]), 1e-6 * sqrt(slack))
  })
}
