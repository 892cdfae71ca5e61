#' Sample a posterior
#'
#' `sample_model()` draws from a posterior with the no-U-turn sampler. The objective's function must
#' give the negative log posterior: minus the log-likelihood, minus the log of the priors.
#'
#' Write each prior for the parameter as you defined it. For one with a constraint, the sampler
#' works on a transformed scale, and adds the Jacobian itself. A parameter with no prior has a flat
#' one. For a simplex that is Dirichlet(1, ..., 1), and for a correlation matrix LKJ(1).
#'
#' All parameters that are not fixed are sampled, random effects too. Chains start at random points
#' near the starting values, and run on threads. An interactive session shows progress after two
#' seconds. A point where the function is not finite, or raises an error, is rejected.
#'
#' @section Method:
#' Each iteration follows a *trajectory* through the parameters, in small steps that the gradient
#' steers, until it turns back. It then draws one of the trajectory's points. This is the
#' multinomial form of Betancourt (2017), "A conceptual introduction to Hamiltonian Monte Carlo".
#'
#' The warm-up tunes the length of the steps, by dual averaging. It also learns the *metric*, the
#' scale of the parameters, from the variances of both the draws and their gradients. The mean
#' acceptance rate then comes out a little above `target_accept`.
#'
#' @section Warnings:
#' Each says what to try.
#'
#' * *Transitions were divergent.* The steps were too long for a part of the posterior, or met a
#'   point that was rejected. The draws may miss that part.
#' * *Trees were saturated.* Trajectories were cut off at `max_depth`, so the chains move slowly.
#' * *The chains disagree.* R-hat is above 1.05, so the draws cannot be trusted.
#'
#' @param objective The result of [as_objective()].
#' @param chains The number of chains.
#' @param warmup The number of iterations that tune each chain, and are not kept.
#' @param draws The number of draws to keep from each chain.
#' @param seed A whole number, or `NULL` to take one from R's generator. The draws depend on it, and
#'   not on the number of threads.
#' @param ... Any of these, by name:
#'
#' * `target_accept = 0.8`: nearer to 1, steps are shorter and fewer trajectories diverge.
#' * `max_depth = 10`: a trajectory has fewer than `2^max_depth` steps.
#' * `metric = "diagonal"` learns the scale of each parameter. `"dense"` also learns their
#'   correlations, at a cost that grows with the square of their number.
#' * `laplace = FALSE`: if `TRUE`, random effects are integrated out by Laplace's approximation, and
#'   the chains move only the other parameters. The effects of each draw then come from the normal
#'   approximation at their mode. This is exact only if the density is normal in the effects.
#' @return A list of class `swage_draws`, which is plain data, with [methods][as.array.swage_draws].
#'
#' * `draws`: an array of draws by chains by variables, which is what `as.array()` gives.
#' * `sampler`: such an array of the sampler's own statistics, under Stan's names: `lp__`,
#'   `accept_stat__`, `stepsize__`, `treedepth__`, `n_leapfrog__`, `divergent__` and `energy__`.
#' * `gradients`: how many each chain evaluated, with those of the warm-up.
#' * `warmup` and `seed`, as they were used, and `problems`, the text of the warnings.
#' @seealso `vignette("sampling", "swage")`
#' @examples
#' loss <- function(p, y) {
#'   prior <- dnorm(p$mean, 0, 100, log = TRUE) + dexp(p$sd, 0.1, log = TRUE)
#'   list(-prior - sum(dnorm(y, p$mean, p$sd, log = TRUE)), variation = p$sd / p$mean)
#' }
#' objective <- as_objective(loss, list(mean = 30, sd = 10), y = precip,
#'                           constraints = list(sd = c(0, Inf)))
#' draws <- sample_model(objective, seed = 1)
#' draws
#' mean(as.array(draws)[, , "variation"] > 0.4)
#' @export
sample_model <- function(objective, chains = 4, warmup = 1000, draws = 1000, seed = NULL, ...) {
  caller <- "sample_model"
  model <- model_of(caller, objective)
  check_range(chains, 1L)
  check_range(warmup, 0L)
  check_range(draws, 1L)
  if (!is.null(seed)) check_range(seed, -.Machine$integer.max)
  controls <- sampler_controls(list(...))
  start <- flat_point(caller, objective$par, model$labels)
  check_bounded(model)

  handle <- model_handle(caller, model)
  is_kept <- c(!model$elements$fixed, !logical(length(model$derived)))
  seed <- seed %||% sample.int(.Machine$integer.max, 1L)
  progress <- local_progress(caller)
  result <- model_sample(
    caller, handle, start, chains, warmup, draws, seed, controls$target_accept, controls$max_depth,
    controls$metric, controls$laplace, variable_names(model)[is_kept], sampler_statistics,
    \(done, total) progress(sprintf("%.0f%% of %.0f iterations", floor(100 * done / total), total))
  )
  problems <- as.character(c(
    divergence_problem(result, controls), saturation_problem(result, controls),
    disagreement_problem(result$draws)
  ))
  for (problem in problems) warning(caller, ": ", problem, call. = FALSE)
  structure(class = "swage_draws", c(
    result[c("draws", "sampler", "gradients")],
    list(warmup = as.integer(warmup), seed = as.integer(seed), problems = problems)
  ))
}

# In the order of sw_sampler_statistic.
sampler_statistics <- c(
  "lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__"
)

# Arguments

check_range <- function(x, least, most = .Machine$integer.max, name = deparse(substitute(x))) {
  if (!is.numeric(x) || !is_count(abs(x)) || x < least || x > most) {
    refuse("sample_model", "`", name, "` must be one whole number from ", least, " to ", most)
  }
}

# C checks the metric and the flag.
sampler_controls <- function(given) {
  controls <- list(target_accept = 0.8, max_depth = 10L, metric = "diagonal", laplace = FALSE)
  if (!is_uniquely_named(given) || !all(names(given) %in% names(controls))) {
    refuse("sample_model", "`...` takes these arguments, by name: ", ticks(names(controls)),
           ". Data goes to as_objective()")
  }
  controls[names(given)] <- given
  check_range(controls$max_depth, 1L, 30L, "max_depth")
  accept <- controls$target_accept
  if (!is.numeric(accept) || length(accept) != 1L || !isTRUE(accept > 0 && accept < 1)) {
    refuse("sample_model", "`target_accept` must be one number strictly between 0 and 1")
  }
  controls
}

check_bounded <- function(model) {
  elements <- model$elements
  is_flat <- !elements$used & !elements$fixed & !elements$joint
  open <- model$terms[is_flat & is.infinite(elements$upper - elements$lower)]
  if (length(open)) {
    refuse("sample_model", "the posterior is improper, since `f` does not use ", some_of(open),
           ". Give each a prior, or name it in `fixed`")
  }
}

# Variables

# A tree with the `dim` of each leaf, or else its length. That of a single number is empty.
shapes_of <- function(x) {
  if (is.list(x)) {
    return(lapply(x, shapes_of))
  }
  if (length(dim(x)) > 1L) dim(x) else length(x)[length(x) != 1L]
}

# As Stan would name the elements of the parameters, and then those of the derived quantities.
variable_names <- function(model) {
  start <- model$start
  if (!is.list(start)) {
    is_named <- is.null(dim(start)) && !is.null(names(start))
    start <- if (is_named) as.list(start) else list(par = start)
  }
  shapes <- c(named_leaves(shapes_of(start), "par"), named_leaves(model$derived_shapes, "derived"))
  unlist(use.names = FALSE, Map(make.unique(names(shapes)), shapes, f = function(name, shape) {
    if (!length(shape)) {
      return(name)
    }
    subscripts <- do.call(paste, c(expand.grid(lapply(unname(shape), seq_len)), sep = ","))
    paste0(name, "[", subscripts, "]", recycle0 = TRUE)
  }))
}

# The leaves of a list, under names such as "a.b". One without a name gets `prefix` and its place.
named_leaves <- function(tree, prefix, path = "") {
  names <- names_or_blank(tree)
  is_blank <- is.na(names) | !nzchar(names)
  names[is_blank] <- paste0(prefix, which(is_blank))
  do.call(c, unname(Map(tree, paste0(path, names, recycle0 = TRUE), f = function(item, name) {
    if (is.list(item)) named_leaves(item, "", paste0(name, ".")) else `names<-`(list(item), name)
  })))
}

# The warnings

of_all_draws <- function(count, result) {
  sprintf("%.0f of %.0f", count, prod(dim(result$draws)[1:2]))
}

divergence_problem <- function(result, controls) {
  if (result$divergent == 0) {
    return(NULL)
  }
  rejected <- sum(result$rejected)
  paste0(
    of_all_draws(result$divergent, result), " transitions were divergent, so the draws may be ",
    "biased. Try a `target_accept` above ", controls$target_accept, ", or write effects as ",
    "`sd * z` with a standard normal `z`",
    if (rejected > 0) {
      paste0(". In ", rejected, " of them `f` was not finite or failed. Where that is at the edge ",
             "of a parameter's range, use `constraints`")
    },
    if (!is.null(result$error)) paste0(". The first error: ", result$error)
  )
}

saturation_problem <- function(result, controls) {
  if (result$saturated > 0) {
    paste0(
      of_all_draws(result$saturated, result), " trees were saturated at the depth ",
      controls$max_depth, ", so the chains move slowly. Try ",
      if (controls$metric != "dense") "`metric = \"dense\"`, ",
      "a larger `max_depth`, or priors for parameters that the data cannot tell apart"
    )
  }
}

# To load posterior, and to rank the draws of every variable, takes longer than many models take to
# sample. So a rough ratio of variances, which is about R-hat^2 - 1, picks the few that may be high.
disagreement_problem <- function(draws) {
  ratios <- disagreement(draws)
  suspects <- utils::head(order(-ratios)[seq_len(sum(ratios > suspect_ratio, na.rm = TRUE))], 50L)
  names <- dimnames(draws)$variable[suspects]
  advice <- paste(". Try more `warmup` and `draws`. If that does not help, the posterior may have",
                  "several modes, or be improper and need priors")
  if (!length(suspects)) {
    return(NULL)
  }
  if (!has_posterior()) {
    return(paste0("the chains seem to disagree on ", some_of(names), " (for R-hat, install the ",
                  "package posterior)", advice))
  }
  rhats <- vapply(suspects, \(i) posterior::rhat(matrix(draws[, , i], nrow(draws))), 0)
  # There is none for a chain that never moved.
  rhats[is.na(rhats)] <- Inf
  if (max(rhats) > 1.05) {
    paste0("the chains disagree on ", some_of(names[rhats > 1.05]), ", with an R-hat of up to ",
           signif(max(rhats), 3L), advice)
  }
}

# An R-hat of 1.02, which leaves room for the roughness.
suspect_ratio <- 0.04

has_posterior <- function() {
  requireNamespace("posterior", quietly = TRUE)
}
