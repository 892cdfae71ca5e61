# Tracing one step of a loop for all of them.
#
# The first trace starts from the variables as they are, and shows which of them change. Those
# become the *carry*, and the step is traced again on traced values for them, until the carry stops
# growing. A variable whose start cannot be merged with its end, such as a temporary, is *kept*: the
# step cannot read it before setting it, and the loop only hands out its last value.

# Text that grows, for one, never settles.
most_traces <- 8L

# `step(k)` gives an outcome, for a traced k from 1. So does this, for the loop. With `collect`, the
# value of "done" is a list of the steps' values.
roll <- function(step, count, collect) {
  settled <- settled_step(step, count)
  side <- settled$side
  carry <- settled$carry
  changes <- side$changes
  # In R, `x[i - 1]` is empty at i = 1 and `x[i] <- v` may lengthen `x`, which this loop would not
  # follow. So the checks that depend only on counters and data are run now.
  loop <- trace_region("step", \(inputs) bind_loop(side, carry, count, collect))
  if (!rehearse_graph(loop$graph)) {
    cannot_trace("at some step a subscript is out of range, or there is an error")
  }
  ended <- replay(loop)
  for (key in names(changes)) {
    set_variable(changes[[key]]$env, changes[[key]]$name, ended$variables[[key]])
  }
  outcome <- ended$outcome
  if (collect) {
    value <- side$template$outcome$values$done
    outcome$values["done"] <- list(new_stack(value, outcome$values$done, count))
  }
  outcome
}

# The `carry` once it has stopped growing, and the `side` that was traced with it.
settled_step <- function(step, count) {
  carry <- list()
  changes <- list()
  for (attempt in seq_len(most_traces)) {
    side <- trace_step(step, carry, changes, if (is.finite(count)) "step" else "open step")
    if (!"done" %in% exits_of(side$outcome)) cannot_trace("the loop ends in its first step")
    changes <- side$changes
    wider <- Map(widened, changes, side$template$variables, lapply(names(changes), \(k) carry[k]))
    if (identical(wider, carry) || !length(wider)) {
      return(list(side = side, carry = carry))
    }
    carry <- wider
  }
  cannot_trace("what the loop changes differs from step to step")
}

counter_type <- function() {
  nv_aval("i32", integer())
}

trace_step <- function(step, carry, changes, kind) {
  types <- lapply(slots_of(carry), \(slot) nv_aval(slot$dtype %||% "f64", slot$sizes))
  trace_region(kind, inputs = c(list(counter_type()), types), function(inputs) {
    start <- filled(carry, inputs[-1L])
    for (key in names(carry)) set_variable(changes[[key]]$env, changes[[key]]$name, start[[key]])
    step(stand_in(nv_convert(inputs[[1L]], "f64"), "integer"))
  })
}

slots_of <- function(template) {
  if (is_slot(template)) {
    list(template)
  } else if (is_branching(template)) {
    unlist(lapply(unclass(template), slots_of), recursive = FALSE, use.names = FALSE)
  }
}

# The template for a variable that has ended as `end`; `unset` if it is kept. `so_far` lists its
# template, unless this is the first trace that changes it.
widened <- function(change, end, so_far) {
  start <- if (identical(names(so_far), paste(birth_of(change$env)$serial, change$name))) {
    so_far[[1L]]
  } else {
    visible_before(change)
  }
  template <- if (identical(start, unset)) unset else unify(start, end, ticks(change$name))
  if (inherits(template, "swage_unusable")) unset else template
}

# The state of the library's loop is a list of the counter `k`, the `code` of the exit, and the
# values of the slots in `carried` and `kept`.
bind_loop <- function(side, carry, count, collect) {
  is_kept <- vapply(carry, identical, NA, unset)
  exits <- setdiff(exits_of(side$outcome), "done")
  if (collect && length(exits)) cannot_trace("the function jumps out of the loop")
  outputs <- function(ended) {
    list(values = ended$outcome$values[exits], variables = ended$variables[is_kept])
  }
  kept <- outputs(side$template)
  value <- if (collect) side$template$outcome$values$done
  if (inherits(value, "swage_unusable")) usable(value)
  if (has_own_variables(value)) cannot_trace("each step gives a function or an environment")

  advance <- function(state) {
    ended <- replay(side, c(list(state$k), state$carried))
    list(out = slot_values(value, ended$outcome$values$done), carry = list(
      k = nv_add(state$k, 1L), code = numbers_of(ended$outcome$code),
      carried = slot_values(carry, ended$variables),
      kept = latest_values(kept, outputs(ended), filled(kept, state$kept))
    ))
  }
  start <- list(
    k = nv_convert(1L, "i32"), code = numbers_of(exit_code("done")),
    carried = slot_values(carry, lapply(side$changes, visible_before)), kept = slot_values(kept)
  )
  loop <- bind_steps(start, advance, count, exits)

  last <- filled(kept, loop$carry$kept)
  variables <- filled(carry, loop$carry$carried)
  variables[is_kept] <- last$variables
  for (i in seq_along(variables)) {
    change <- side$changes[[i]]
    set_variable(change$env, change$name, sharpened(variables[[i]], side$variables[[i]]))
  }
  done <- if (is.finite(count) || !length(exits)) list(done = loop$out)
  list(
    code = if (length(exits)) stand_in(loop$carry$code) else exit_code("done"),
    values = c(done, last$values)
  )
}

has_own_variables <- function(x) {
  is.environment(x) || is.environment(attr(x, ".Environment")) || typeof(x) == "closure" ||
    typeof(x) == "list" && any(vapply(unclass(x), has_own_variables, NA))
}

# A scan is quicker to differentiate than a while loop, so a loop that is likely to take all its
# steps skips those after a return().
bind_steps <- function(start, advance, count, exits) {
  goes_on <- \(state) nv_eq(state$code, exit_code("done"))
  if (is.infinite(count) || any(startsWith(exits, "break"))) {
    more <- function(state) {
      if (is.finite(count)) nv_and(goes_on(state), nv_le(state$k, count)) else goes_on(state)
    }
    step <- \(state) list(state = advance(state)$carry)
    return(list(carry = run_while("while", list(state = start), more, step)$state))
  }
  guarded <- function(state) {
    after <- run_if("for", goes_on(state), \() advance(state)$carry[-1L], \() state[-1L])
    list(out = NULL, carry = c(list(k = nv_add(state$k, 1L)), after))
  }
  body <- if (length(exits)) guarded else advance
  run_scan("for", start, NULL, \(state, nothing) body(state), count, FALSE)
}

# The slots of what is kept after a step. Where the step has not set a variable, the `old` stays.
latest_values <- function(template, new, old) {
  variables <- Map(template$variables, new$variables, old$variables, f = function(slots, now, was) {
    values <- slot_values(slots, now)
    if (!inherits(now, "swage_partial") || !is_stand_in(now$defined)) {
      return(values)
    }
    is_set <- nv_ne(numbers_of(now$defined), 0)
    Map(\(a, b) nv_ifelse(is_set, a, b), values, slot_values(slots, was))
  })
  c(slot_values(template$values, new$values), unlist(variables, FALSE, FALSE))
}

# A variable after the loop is as some step left it, so what is known of `end` holds for it.
sharpened <- function(merged, end) {
  if (!holds_traced(end) && !is_ignored(end)) {
    return(end)
  }
  if (inherits(merged, "swage_partial") && !inherits(end, "swage_pending")) merged <- merged$value
  if (is_stand_in(merged) && is_stand_in(end)) as_stand_in(stood_for(merged), end) else merged
}
