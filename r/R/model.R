# The model behind an objective: an environment that all its functions share.
#
# It holds what is needed to make the library's model again, which saveRDS() cannot store:
#
#   start, fixed, constraints   the arguments of sw_model_begin(),
#   random                      and one more
#   snapshot                    the function and its data; see R/snapshot.R
#   value, tolerance            what the function gave at the start, and how exactly
#   marginal                    the same with the random effects integrated out, or NULL
#   noise, is_approximate       more on that; see R/model-checks.R
#   terms, labels, derived      the names of all elements, of the coordinates and of derived values
#   derived_shapes              the shapes of those values, for naming draws
#   elements                    what sw_model_describe() says of each element
#   nobs                        the number of observations, or NULL
#   handles                     the library's models, by the checks that they were traced with
#   as_arrays                   TRUE if the function takes arrays; see R/objective-migration.R

new_model <- function(start, fixed, constraints, random = NULL) {
  model <- new.env(parent = emptyenv())
  model$start <- start
  model$terms <- element_names(start, "par", exact = TRUE)
  model$fixed <- masks_for(fixed, start, "fixed")
  model$random <- masks_for(random, start, "random")
  model$constraints <- constraints_for(constraints, start)
  model$handles <- list()
  model
}

describe_model <- function(model, handle) {
  model$elements <- model_describe("as_objective", handle)
  model$elements$coordinate <- model$elements$coordinate + 1
  model$labels <- model$terms[model$elements$coordinate > 0]
}

has_effects <- function(model) {
  any(model$elements$random)
}

is_estimated <- function(elements) {
  !elements$fixed & !elements$random
}

is_constrained <- function(elements) {
  elements$joint | is.finite(elements$lower) | is.finite(elements$upper)
}

# Tracing

trace_model <- function(caller, model, f, data) {
  local_default_dtypes(c(float = "f64"))
  begin <- function() {
    model_begin(caller, model$start, model$fixed, model$constraints, model$random, model$terms)
  }
  unsaved(run_task(caller, begin(), function(parameters) {
    traced <- call_on_parameters(model, f, parameters, data)
    model$is_approximate <- traced$is_approximate
    results <- split_result(caller, traced$value)
    model$derived <- element_names(results[-1L], "derived")
    model$derived_shapes <- shapes_of(results[-1L])
    results
  }))
}

# A list of the `value`, and whether R's own `is_approximate`.
call_on_parameters <- function(model, f, parameters, data = list()) {
  if (isTRUE(model$as_arrays)) {
    return(list(value = invoke(f, c(list(parameters), data)), is_approximate = FALSE))
  }
  parameters <- pmap_tree(list(parameters, model$start), as_stand_in)
  traced <- trace_plain(f, c(list(parameters), data))
  list(value = as_result(traced$value), is_approximate = isTRUE(traced$is_approximate))
}

# What the function gave, as a list of its value and then the derived quantities.
split_result <- function(caller, result) {
  results <- as_number_tree(caller, "`f`", if (is.list(result)) result else list(result))
  value <- if (length(results)) results[[1L]]
  if (is.list(value) || length(value) != 1L) {
    refuse(caller, "`f` must give one number, or a list that starts with one, not ",
           if (is.list(value)) "a list in a list" else length(value))
  }
  results
}

# `x` with plain lists for its nodes.
as_number_tree <- function(caller, source, x) {
  if (is.list(x)) {
    return(lapply(unclass(x), as_number_tree, caller = caller, source = source))
  }
  if (!is.null(x) && !is_arrayish(x)) {
    refuse(caller, source, " must give numbers, or a list of them, not ", class(x)[[1L]])
  }
  x
}

# As unlist() has them, but that list(ratio = p["a"] / p["b"]) is "ratio" and not "ratio.a" unless
# `exact`. An element without a name gets `prefix` and its position.
element_names <- function(tree, prefix, exact = FALSE) {
  outline <- function(x, is_named) {
    if (is.list(x)) {
      return(`names<-`(Map(outline, x, nzchar(names_or_blank(x))), names(x)))
    }
    own <- if (is_array(x)) attr(x, "names") else names(x)
    `names<-`(logical(length(x)), if (exact || !is_named || length(x) != 1L) own)
  }
  names <- names_or_blank(unlist(outline(tree, FALSE)))
  names[is.na(names)] <- ""
  names[!nzchar(names)] <- paste0(prefix, which(!nzchar(names)))
  make.unique(names)
}

# The library's model. After readRDS(), and under with_checks(), that takes another trace.
model_handle <- function(caller, model) {
  checks <- active_checks()
  handle <- model$handles[[checks]]
  if (!is.null(handle) && !is_restored(handle)) {
    return(handle)
  }
  saved <- if (isTRUE(model$as_arrays)) model$snapshot else open_snapshot(model$snapshot)
  handle <- quietly(trace_model(caller, model, saved$f, saved$data))
  if (checks == "none" && !is.null(model$value)) check_unchanged(caller, model, handle)
  model$handles[[checks]] <- handle
  handle
}

# That of the function itself, in which no effects are integrated out.
joint_handle <- function(caller, model, handle) {
  if (has_effects(model)) model_joint(caller, handle) else handle
}

# Results

# On the natural scale, with the structure and attributes of the start.
parameters_at <- function(caller, model, point, handle = model_handle(caller, model)) {
  values <- flatten(model_values(caller, handle, point, "parameters"))
  tree_fill(caller, model$start, Map(`[<-`, flatten(model$start), TRUE, values))
}

# These give the list of sw_model_estimates(), with the `terms` that it is about.
estimate_parameters <- function(caller, model, point, hessian = NULL, covariance = FALSE) {
  handle <- model_handle(caller, model)
  found <- model_estimates(caller, handle, point, hessian, "estimated", covariance)
  c(found, list(terms = model$terms[is_estimated(model$elements)]))
}

estimate_effects <- function(caller, model, point, hessian) {
  found <- model_estimates(caller, model_handle(caller, model), point, hessian, "random", FALSE)
  c(found, list(terms = model$terms[model$elements$random]))
}

estimate_derived <- function(caller, model, point, hessian) {
  found <- model_estimates(caller, model_handle(caller, model), point, hessian, "derived", FALSE)
  c(found, list(terms = model$derived))
}

estimate_function <- function(caller, model, point, g) {
  local_default_dtypes(c(float = "f64"))
  handle <- model_handle(caller, model)
  terms <- NULL
  found <- run_task(caller, model_report_begin(caller, handle, point), function(parameters) {
    result <- as_number_tree(caller, "`g`", call_on_parameters(model, g, parameters)$value)
    terms <<- element_names(result, "")
    if (!length(terms)) refuse(caller, "`g` must give numbers, or a list of them, not nothing")
    result
  })
  is_numbered <- identical(terms, as.character(seq_along(terms)))
  c(lapply(found, as.double), list(terms = if (!is_numbered) terms))
}
