# Models with random effects, as versions for programs.R. See random_effects.py.
#
# Each has the arguments of as_objective(), what its rival needs, and a point `near` the estimates.
# The coordinates are the rival's, so that values and gradients can be compared.

lme4_data <- function(name) {
  get(utils::data(list = name, package = "lme4", envir = environment()))
}

effects_loss <- function(u, log_sd) -sum(dnorm(u, 0, exp(log_sd), log = TRUE))

cbpp_model <- function() {
  d <- lme4_data("cbpp")
  x <- model.matrix(~ period, d)
  f <- function(p) {
    chance <- plogis(x %*% p$beta + p$u[d$herd])
    effects_loss(p$u, p$theta) - sum(dbinom(d$incidence, d$size, chance, log = TRUE))
  }
  list(f = f, par = list(beta = numeric(4), theta = 0, u = numeric(15)), random = "u",
       formula = cbind(incidence, size - incidence) ~ period + (1 | herd), family = binomial,
       data = d, near = c(-1.4, -1, -1.1, -1.6, -0.4))
}

sleepstudy_model <- function() {
  d <- lme4_data("sleepstudy")
  f <- function(p) {
    mean <- p$beta[1] + p$a[d$Subject] + (p$beta[2] + p$b[d$Subject]) * d$Days
    # The slopes, given the intercepts. Their correlation is theta[3] / sqrt(1 + theta[3]^2).
    log_spare <- p$theta[2] - log1p(p$theta[3]^2) / 2
    slopes <- p$b - p$theta[3] * exp(log_spare - p$theta[1]) * p$a
    effects_loss(d$Reaction - mean, p$noise) + effects_loss(p$a, p$theta[1]) +
      effects_loss(slopes, log_spare)
  }
  par <- list(beta = c(250, 0), noise = 3, theta = c(3, 3, 0), a = numeric(18), b = numeric(18))
  list(f = f, par = par, random = c("a", "b"), formula = Reaction ~ Days + (Days | Subject),
       family = gaussian, data = d, near = c(251, 10, 3.2, 3.2, 1.7, 0.1))
}

grouseticks_model <- function() {
  d <- lme4_data("grouseticks")
  x <- model.matrix(~ YEAR + scale(HEIGHT), d)
  f <- function(p) {
    rate <- exp(x %*% p$beta + p$chick[d$INDEX] + p$brood[d$BROOD] + p$site[d$LOCATION])
    effects_loss(p$chick, p$theta[1]) + effects_loss(p$brood, p$theta[2]) +
      effects_loss(p$site, p$theta[3]) - sum(dpois(d$TICKS, rate, log = TRUE))
  }
  effects <- list(chick = numeric(403), brood = numeric(118), site = numeric(63))
  list(f = f, par = c(list(beta = numeric(4), theta = numeric(3)), effects),
       random = names(effects),
       formula = TICKS ~ YEAR + scale(HEIGHT) + (1 | INDEX) + (1 | BROOD) + (1 | LOCATION),
       family = poisson, data = d, near = c(0.4, 1.2, -1, -0.8, -0.6, -0.3, -0.6))
}

insteval_model <- function() {
  d <- lme4_data("InstEval")
  x <- model.matrix(~ service, d)
  f <- function(p) {
    mean <- x %*% p$beta + p$student[d$s] + p$teacher[d$d]
    effects_loss(p$student, p$theta[1]) + effects_loss(p$teacher, p$theta[2]) -
      sum(dnorm(d$y, mean, exp(p$noise), log = TRUE))
  }
  effects <- list(student = numeric(nlevels(d$s)), teacher = numeric(nlevels(d$d)))
  list(f = f, par = c(list(beta = c(0, 0), noise = 0, theta = c(0, 0)), effects),
       random = names(effects), formula = y ~ service + (1 | s) + (1 | d), family = gaussian,
       data = d, near = c(3.3, -0.1, 0.16, -1.1, -0.65))
}

volatility_model <- function(y = as.vector(MASS::SP500 - mean(MASS::SP500)), looped = FALSE) {
  n <- length(y)
  vectorised <- function(p) {
    phi <- tanh(p$persistence)
    sd <- exp(p$log_sd)
    -dnorm(p$h[1], 0, sd / sqrt(1 - phi^2), log = TRUE) -
      sum(dnorm(p$h[-1], phi * p$h[-n], sd, log = TRUE)) -
      sum(dnorm(y, 0, exp(p$level + p$h / 2), log = TRUE))
  }
  in_loops <- function(p) {
    phi <- tanh(p$persistence)
    sd <- exp(p$log_sd)
    loss <- -dnorm(p$h[1], 0, sd / sqrt(1 - phi^2), log = TRUE)
    for (t in 2:n) loss <- loss - dnorm(p$h[t], phi * p$h[t - 1], sd, log = TRUE)
    for (t in 1:n) loss <- loss - dnorm(y[t], 0, exp(p$level + p$h[t] / 2), log = TRUE)
    loss
  }
  list(f = if (looped) in_loops else vectorised, random = "h", y = y, near = c(-0.2, 2.5, -2),
       par = list(level = 0, persistence = 1.5, log_sd = -1, h = numeric(n)))
}

# The template is compiled once, into build/bench/tmb.
load_template <- function() {
  folder <- file.path("build", "bench", "tmb")
  template <- file.path(folder, "volatility.cpp")
  object <- TMB::dynlib(file.path(folder, "volatility"))
  if (!isTRUE(file.mtime(object) > file.mtime("bench/volatility.cpp"))) {
    dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    file.copy("bench/volatility.cpp", template, overwrite = TRUE)
    code <- sprintf("TMB::compile('%s', flags = '-O2', framework = 'TMBad')", template)
    log <- file.path(folder, "log")
    if (system2("Rscript", c("-e", shQuote(code)), log, log) != 0L) stop("see ", log)
  }
  dyn.load(object)
}

# conda-forge's glmmTMB warns as it loads that it was built with an earlier TMB.
load_rival <- function(model) {
  if (is.null(model$formula)) load_template() else suppressWarnings(loadNamespace("glmmTMB"))
}

our_objective <- function(model) as_objective(model$f, model$par, random = model$random)

template_objective <- function(model) {
  TMB::MakeADFun(model["y"], model$par, random = model$random, DLL = "volatility", silent = TRUE)
}

# One value and gradient, at the next of some points. It gives those of the first.
at_new_points <- function(objective, near) {
  count <- 0L
  first <- NULL
  function() {
    count <<- count + 1L
    par <- near + 0.03 * sin(count * (1 + seq_along(near)))
    both <- list(as.double(objective$fn(par)), as.double(objective$gr(par)))
    first <<- first %||% both
  }
}

point_versions <- function(make) {
  list(
    native = function() {
      local_backend("native", globalenv())
      model <- make()
      at_new_points(our_objective(model), model$near)
    },
    tmb = function() {
      model <- make()
      load_rival(model)
      objective <- if (is.null(model$formula)) {
        template_objective(model)
      } else {
        structure <- glmmTMB::glmmTMB(model$formula, model$data, model$family, doFit = FALSE)
        glmmTMB::fitTMB(structure, doOptim = FALSE)
      }
      at_new_points(objective, model$near)
    }
  )
}

# Both give the minimum, the estimates, their standard errors, and the sum of those of the effects.
# likelihoods.R defines only_once().
# nolint start: object_usage_linter.
job_versions <- function(make) {
  list(
    default = function() {
      model <- make()
      only_once(function() {
        fit <- fit_model(our_objective(model))
        c(list(fit$value), estimates(fit)[-1L], sum(estimates(fit, "random")$std_error))
      })
    },
    tmb = function() {
      model <- make()
      load_rival(model)
      only_once(function() {
        if (is.null(model$formula)) {
          objective <- template_objective(model)
          best <- nlminb(objective$par, objective$fn, objective$gr)
          fit <- list(fit = best, sdr = TMB::sdreport(objective, best$par))
        } else {
          fit <- glmmTMB::glmmTMB(model$formula, model$data, model$family)
        }
        list(fit$fit$objective, fit$sdr$par.fixed, sqrt(diag(fit$sdr$cov.fixed)),
             sum(sqrt(fit$sdr$diag.cov.random)))
      })
    }
  )
}
# nolint end

# The first call also makes the objective.
series_versions <- function() {
  written <- function(looped) {
    function(y) {
      local_backend("native", globalenv())
      model <- volatility_model(y, looped)
      run <- NULL
      function() {
        run <<- run %||% at_new_points(our_objective(model), model$near)
        run()
      }
    }
  }
  list(vectorised = written(FALSE), looped = written(TRUE))
}

# For a program such as "point.cbpp"; NULL for any other.
random_effects_versions <- function(program) {
  make <- \() get(paste0(tolower(sub("^[a-z]+[.]", "", program)), "_model"))()
  switch(sub("[.].*", ".", program),
    point. = point_versions(make), job. = job_versions(make), series. = series_versions()
  )
}
