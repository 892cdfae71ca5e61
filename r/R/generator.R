# R's random number generator in a trace, where a draw would become a constant of the program.

generator_state <- function() {
  globalenv()$.Random.seed
}

# Gives f(argument) for a function that is being traced, unless that draws or swallows a failure.
call_traced <- function(caller, f, argument) {
  before <- generator_state()
  result <- without_swallowing(f(argument))
  if (!identical(generator_state(), before) && draws_again(caller, f, argument)) {
    refuse(
      caller, "the function draws from R's generator while it is traced, so every run and every ",
      "step of a loop would get the same numbers. Use nv_runif(), nv_rnorm(), nv_sample() or ",
      "another nv_ sampler with a state from nv_rng_state(), or pass the draws as an argument"
    )
  }
  result
}

# The draw may have been that of a promise, as in make_model(rnorm(10)), which R evaluates once with
# or without a trace. Or compiled code may only have opened the generator, which seeds it the first
# time. So `f` gets a second call, in a trace that is thrown away.
draws_again <- function(caller, f, argument) {
  depth <- task_depth(caller)
  on.exit(.Call(C_abandon_tasks, depth))
  trace_begin(caller, NULL)
  task_next(caller, depth)
  before <- generator_state()
  f(argument)
  !identical(generator_state(), before)
}
