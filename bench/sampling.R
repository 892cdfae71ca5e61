# Sampling the models of posteriors/, as versions for programs.R. See sampling.py.

# The objective of a model's file, from the inputs of posterior_inputs.py.
read_posterior <- function(name, inputs) {
  model <- new.env()
  source(file.path("bench", "posteriors", paste0(name, ".R")), model)
  is_start <- startsWith(names(inputs), "start.")
  start <- setNames(inputs[is_start], sub("^start[.]", "", names(inputs)[is_start]))
  as_objective(model$loss, start, d = inputs[!is_start], constraints = model$constraints)
}

sample_with <- function(objective, inputs, seed) {
  sample_model(objective, inputs$chains, inputs$warmup, inputs$draws, seed)
}

sampler_versions <- function(name) {
  list(
    # Each call takes the next seed, and gives its seconds and its draws. The first reads the model.
    default = function(...) {
      inputs <- list(...)
      objective <- NULL
      seed <- 0L
      function() {
        seed <<- seed + 1L
        began <- Sys.time()
        objective <<- objective %||% read_posterior(name, inputs)
        draws <- as.array(sample_with(objective, inputs, seed))
        seconds <- as.numeric(Sys.time()) - as.numeric(began)
        parameters <- sub("[[].*", "", dimnames(draws)[[3L]])
        list(seconds, unname(draws[, , order(parameters, method = "radix")]))
      }
    },
    # For the memory of a run. A short one has loaded and compiled all that it needs.
    prepared = function(...) {
      inputs <- list(...)
      local_backend("native", globalenv())
      objective <- read_posterior(name, inputs)
      sample_with(objective, replace(inputs, "draws", 1000L), 1L)
      gc()
      \() sample_with(objective, inputs, 1L)
    }
  )
}

# From draws by chains by variables to a row for each variable.
versions$summaries <- list(base = function(draws) {
  measures <- c("mean", "mcse_mean", "sd", "mcse_sd", "ess_bulk", "rhat")
  \() as.matrix(posterior::summarise_draws(posterior::as_draws_array(draws), measures)[-1L])
})

# For a program such as "sample.garch"; NULL for any other.
sampling_versions <- function(program) {
  if (startsWith(program, "sample.")) sampler_versions(sub("^sample[.]", "", program))
}
