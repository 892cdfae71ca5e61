# What as_objective() makes sure of before it hands out an objective: that the function is finite at
# the start, that the traced program gives what R gives, and that each parameter is used.
# All of that is about the joint density, in which random effects are parameters like the others.

# Relative. The solvers of R stop at errors of about 1e-4, which a likelihood can magnify.
tolerances <- c(exact = 1e-8, arrays = 1e-4, approximate = 1e-2)

check_objective <- function(model, f, data) {
  handle <- joint_handle("as_objective", model, model$handles$none)
  start <- model_start("as_objective", handle)
  model$value <- quietly(model_evaluate("as_objective", handle, start, "fn"))
  if (!is.finite(model$value)) refuse_start(model, f, data, start)
  model$tolerance <- tolerances[[if (model$is_approximate) "approximate" else "exact"]]
  # R would compile `f` for these two runs, which takes longer than all else unless its loops are
  # long. The traced program tells whether they are.
  began <- as.double(Sys.time())
  quietly(model_evaluate("as_objective", handle, start, "fn"))
  if (as.double(Sys.time()) - began < 1e-3) {
    level <- compiler::enableJIT(0L)
    on.exit(compiler::enableJIT(level))
  }
  compare_with_r(model, handle, f, data, start, is_start = TRUE)
  compare_with_r(model, handle, f, data, second_point(model, handle, start), is_start = FALSE)
  check_usage(model)
}

check_usage <- function(model) {
  idle <- model$terms[!model$elements$used & model$elements$random]
  if (length(idle)) {
    refuse("as_objective", "`f` does not use the random effects ", some_of(idle), ", so the ",
           "integral over them is infinite. Give each a density, or name it in `fixed`")
  }
  unused <- model$terms[!model$elements$used & model$elements$coordinate > 0]
  if (length(unused)) {
    warning("as_objective: `f` does not use ", some_of(unused), ". Leave out of `par` what it ",
            "does not need, or name it in `fixed`", call. = FALSE)
  }
}

# Each coordinate moves by a share of its own, which may be all there is to say what its scale is.
nearby <- function(point, by = 0.01) {
  point + by * (0.2 + abs(sin(seq_along(point)))) * ifelse(point == 0, 0.1, abs(point))
}

# The move shrinks while it changes the value a lot: on incomes, a slope of 0.001 is far from 0.
second_point <- function(model, handle, start) {
  for (by in 10^(-2:-6)) {
    change <- run_traced(model, handle, nearby(start, by))[[1L]] - model$value
    if (!isTRUE(abs(change) > 0.5 * max(abs(model$value), 1))) break
  }
  nearby(start, by)
}

# Evaluates `code` with no trace of it left on the console or in R's generator.
quietly <- function(code) {
  seed <- generator_state()
  sink(nullfile())
  on.exit({
    sink()
    if (!is.null(seed)) {
      list2env(list(.Random.seed = seed), globalenv())
    } else if (!is.null(generator_state())) {
      rm(".Random.seed", envir = globalenv())
    }
  })
  suppressMessages(suppressWarnings(code))
}

# Another trace has the checks that know which operation is to blame.
refuse_start <- function(model, f, data, start) {
  local_checks("finite")
  cause <- tryCatch(swage_error = identity, quietly({
    handle <- joint_handle("as_objective", model, trace_model("as_objective", model, f, data))
    model_evaluate("as_objective", handle, start, "fn")
  }))
  text <- paste0("as_objective: `f` is ", model$value, " at the starting values")
  if (inherits(cause, "error")) {
    reason <- sub("^(as_objective: |traceable: |nv_)", "", conditionMessage(cause))
    cause$message <- paste0(text, ": ", sub(" (found by the checks)", "", reason, fixed = TRUE))
    stop(cause)
  }
  raise_error(paste0(text, ". No operation makes it so from finite numbers: look for NA or Inf ",
                     "in the data, in its subscripts, and in what `f` returns"))
}

# The value and the derived quantities as R computes them, with the attribute "by_arrays" if they
# came from nv_ functions; or R's error.
run_in_r <- function(model, handle, f, data, point) {
  local_default_dtypes(c(float = "f64"))
  parameters <- parameters_at("as_objective", model, point, handle)
  tryCatch(error = identity, quietly({
    leaves <- flatten(split_result("as_objective", invoke(f, c(list(parameters), data))))
    structure(unlist(lapply(leaves, as.double)), by_arrays = any(vapply(leaves, is_array, NA)))
  }))
}

run_traced <- function(model, handle, point) {
  tryCatch(swage_error_argument = \(error) NaN, quietly(c(
    model_evaluate("as_objective", handle, point, "fn"),
    if (length(model$derived)) unlist(model_values("as_objective", handle, point, "derived"))
  )))
}

are_close <- function(a, b, tolerance, noise = 0) {
  # R's solvers have absolute tolerances too.
  size <- pmax(abs(a), abs(b), if (tolerance > tolerances[["arrays"]]) 1 else 0)
  is_close <- a == b | is.finite(size) & abs(a - b) <= tolerance * size + noise
  is.na(a) & is.na(b) | !is.na(is_close) & is_close
}

compare_with_r <- function(model, handle, f, data, point, is_start) {
  expected <- run_in_r(model, handle, f, data, point)
  if (inherits(expected, "error")) {
    # An error of the package shows that `f` is written for traced values alone.
    if (is_start && !inherits(expected, "swage_error")) {
      refuse("as_objective", "as plain R, `f` fails at the starting values: ",
             conditionMessage(expected))
    }
    return()
  }
  if (attr(expected, "by_arrays")) model$tolerance <- max(model$tolerance, tolerances[["arrays"]])
  # The traced program may be the more accurate, and so stay finite for longer.
  if (!is_start && !is.finite(expected[[1L]])) {
    return()
  }
  traced <- rep_len(run_traced(model, handle, point), length(expected))
  agree <- are_close(traced, expected, model$tolerance)
  if (!all(agree)) {
    noise <- rounding_noise(model, handle, f, data, point, expected)
    model$noise <- max(model$noise, noise[[1L]])
    agree <- are_close(traced, expected, model$tolerance, noise)
  }
  if (all(agree)) {
    return()
  }
  first <- which.min(agree)
  refuse(
    "as_objective", if (is_start) "at" else "near", " the starting values, ",
    ticks(c("f", model$derived)[first]), " is ", format(expected[[first]], digits = 12),
    " as plain R, but ", format(traced[[first]], digits = 12), " as traced. Does `f` depend on ",
    "anything that changes from one call to the next?"
  )
}

# How far rounding can move the results, as in a difference of large terms or a matrix that is
# nearly singular. A true gap between R and the trace is smooth in the point, and rounding makes it
# ragged, which second differences show. The long ones are for a `1 - p` near 0, which changes in
# rare steps. A function that does not even repeat itself gets no such allowance.
rounding_noise <- function(model, handle, f, data, point, expected) {
  noise <- 1e-14
  if (!identical(run_in_r(model, handle, f, data, point), expected)) {
    return(noise)
  }
  gap_at <- function(moved) {
    in_r <- run_in_r(model, handle, f, data, moved)
    if (is.numeric(in_r)) as.vector(in_r) - run_traced(model, handle, moved) else NaN
  }
  gap <- as.vector(expected) - run_traced(model, handle, point)
  for (by in c(1e-13, 3e-13, 1e-8, 1e-5, 1e-3)) {
    step <- by * pmax(abs(point), 1e-16 / by)
    ragged <- abs(gap_at(point + step) - 2 * gap + gap_at(point - step))
    noise <- pmax(noise, 30 * replace(ragged, !is.finite(ragged), 0))
  }
  # A jump is no noise.
  pmin(noise, 1e-3 * pmax(abs(expected), 1), na.rm = TRUE)
}

# For a model that has been traced again.
check_unchanged <- function(caller, model, handle) {
  handle <- joint_handle(caller, model, handle)
  value <- quietly(model_evaluate(caller, handle, model_start(caller, handle), "fn"))
  if (!are_close(value, model$value, model$tolerance, model$noise %||% 1e-14)) {
    refuse(caller, "this objective was ", format(model$value, digits = 12), " at its start when ",
           "it was made, but is ", format(value, digits = 12), " here. Its function must read ",
           "something that cannot be saved with it, such as a file or an option")
  }
}
