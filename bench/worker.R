# Runs one program in R, and answers the commands that workers.py describes.
#
# Usage: Rscript bench/worker.R PROGRAM MODE INPUTS, where MODE is base, eager, jit, watch or lower.
library(swage, warn.conflicts = FALSE)
source("bench/programs.R")
source("bench/odes.R")
source("bench/likelihoods.R")
source("bench/random_effects.R")
source("bench/sampling.R")

as_plain <- function(x) if (length(shape(x)) > 1) as_array(x) else as.vector(as_array(x))

# The files above define the names that are not defined here.
# nolint start: object_usage_linter.
prepare <- function(name, mode, path) {
  inputs <- nv_read(path)
  by_mode <- versions[[name]] %||% likelihood_versions(name) %||% random_effects_versions(name) %||%
    sampling_versions(name)
  if (!is.null(by_mode)) {
    return(do.call(by_mode[[mode]], lapply(inputs, as_plain)))
  }
  program <- programs[[name]] %||% distribution_program(name)
  call_on <- \(f, arguments) as.function(list(as.call(c(f, arguments))))
  switch(mode,
    base = call_on(program, lapply(inputs, as_plain)),
    eager = call_on(program, inputs),
    jit = call_on(jit(program), inputs),
    watch = call_on(jit(watchful_affine), inputs),
    lower = \() repr(stablehlo(trace_fn(program, inputs))[[1]])
  )
}
# nolint end

time_calls <- function(run, calls) {
  start <- Sys.time()
  for (i in seq_len(calls)) run()
  end <- Sys.time()
  as.numeric(end) - as.numeric(start)
}

as_output <- function(x) {
  if (inherits(x, "AnvlArray")) {
    return(x)
  }
  nv_array(x, shape = if (length(x) == 1) integer(), dtype = "f64")
}

save_result <- function(run, path) {
  leaves <- lapply(flatten(run()), as_output)
  nv_save(setNames(leaves, seq_along(leaves) - 1), path)
  "saved"
}

run <- do.call(prepare, as.list(commandArgs(trailingOnly = TRUE)))
time_calls <- compiler::cmpfun(time_calls)
commands <- file("stdin", "r")
answer <- "ready"
repeat {
  cat(answer, "\n")
  flush(stdout())
  line <- readLines(commands, 1)
  if (!length(line)) break
  argument <- sub("^[a-z]+ ", "", line)
  answer <- if (startsWith(line, "time")) {
    time_calls(run, as.integer(argument))
  } else {
    save_result(run, argument)
  }
}
