# Arguments that are evaluated at another time than R would evaluate them.
#
# R evaluates an argument when it is first needed. The evaluator may do so sooner, to see whether a
# loop can reach a traced value, or on a path that the program does not take. A traced value from
# such a path is computed again where it is used, so this matters in only two cases: the argument
# assigns a variable, or it is a default that reads a variable which its function changes.
#
#   function(x, w = x) for (i in 1:3) { x <- x + 1; x <- x * w }      `w` is the first x + 1
#
# Such a default is pending, with a `cell` for its value, until the code really reads it.

evaluate_argument <- function(site) {
  region <- the$plain$region
  if (region$serial <= site$serial) {
    return(evaluate(site$code, site$scope))
  }
  before <- changed_values(region)
  value <- evaluate(site$code, site$scope)
  if (region$kind != "guard" && !are_same_values(before, changed_values(region))) {
    cannot_trace("an argument that assigns a variable cannot be first used in a branch or a loop")
  }
  value
}

are_same_values <- function(a, b) {
  length(a) == length(b) && all(vapply(seq_along(a), \(i) is_same_value(a[[i]], b[[i]]), NA))
}

evaluate_default <- function(site) {
  # What may run before the default is needed, or before it is needed on another path.
  meanwhile <- if (is_older_than_region(site$scope$env)) {
    list(body(site$scope$frame$f))
  } else if (is.call(the$plain$site$code)) {
    as.list(the$plain$site$code)
  }
  inputs <- all.vars(site$code)
  inputs <- inputs[inputs %in% unlist(lapply(meanwhile, assigned_in))]
  if (!length(inputs)) {
    return(evaluate(site$code, site$scope))
  }
  new_pending("default", cell = list2env(list(site = site, inputs = inputs), parent = emptyenv()))
}

assigned_in <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  assigns <- is.name(code[[1L]]) && as.character(code[[1L]]) %in% c("<-", "=", "<<-", "for")
  c(if (assigns) all.vars(code[[2L]])[1L], unlist(lapply(as.list(code), assigned_in)))
}

default_value <- function(default) {
  cell <- default$cell
  regions <- open_regions()
  if (any(vapply(regions, identical, NA, cell$region))) {
    return(cell$value)
  }
  scope <- cell$site$scope
  inputs <- lapply(cell$inputs, variable_in, env = scope$env)
  # A loop then runs its first step on its own.
  born <- birth_of(scope$env)$serial
  is_step <- \(region) region$serial > born && endsWith(region$kind, "step")
  is_stale <- !is.null(cell$region) && !are_same_values(inputs, cell$seen)
  if (is_stale || any(vapply(regions, is_step, NA))) {
    cannot_trace(
      "the default of `", cell$site$formal, "` reads a variable that changes, and a traced value ",
      "decides when. Call force() on it first"
    )
  }
  if (is.null(cell$region)) {
    value <- evaluate(cell$site$code, scope)
    list2env(list(value = value, seen = inputs, region = the$plain$region), cell)
  }
  cell$value
}
