# Branches on traced tests, and jumps out of them.
#
# A *region* is code that is traced into a graph of its own: the whole function, one side of a
# branch, or a loop's step. It notes the variables that it changes, and undoes that when it closes.
#
# An *outcome* says how code ended. `values` has an item for each exit that it may have taken:
# "done" for none, or a return() or break of some frame. `code` is the number of the one that it did
# take, which is traced if there are several. Then the code that follows runs only if that is
# "done":
#
#   if (bad) return(0)                if (bad) code = return, value = 0   else code = done
#   rest                    ==>       if (code == done) rest
#
# The second branch is a *guard*. It stays open until the function or the step ends, so a jump may
# come from any depth of an expression.

# Regions

# `inputs` is a list of avals, for which `region$inputs` has the traced values.
open_region <- function(kind, inputs = list()) {
  region <- list2env(parent = emptyenv(), list(
    kind = kind, serial = next_serial(), outer = the$plain$region, depth = task_depth("traceable"),
    changes = list(), generator = generator_state()
  ))
  the$plain$region <- region
  trace_begin("traceable", inputs)
  region$inputs <- task_next("traceable", region$depth)[[2L]]
  region
}

# Gives a *side*: the `outcome`, the `variables` as they ended, their `changes`, the `graph` that
# computes the traced values among the first two, and its `writes` (see note_write()).
close_region <- function(region, outcome) {
  force(outcome)
  changes <- region$changes
  check_draws(region)
  ended <- list(outcome = outcome, variables = changed_values(region))
  template <- loosened(ended)
  task_answer("traceable", region$depth, slot_values(template, ended))
  graph <- task_end("traceable", region$depth, NULL)
  undo_changes(changes)
  the$plain$region <- region$outer
  c(ended, list(changes = changes, template = template, graph = graph, writes = region$writes))
}

# After an error, for the regions from `region` inwards that are still open.
abandon_regions <- function(region) {
  while ((the$plain$region$serial %||% 0L) >= region$serial) {
    undo_changes(the$plain$region$changes)
    the$plain$region <- the$plain$region$outer
  }
  .Call(C_abandon_tasks, region$depth)
}

# `run` takes the traced inputs, and gives an outcome.
trace_region <- function(kind, run, inputs = list()) {
  region <- open_region(kind, inputs)
  on.exit(abandon_regions(region))
  close_region(region, run(region$inputs))
}

# The outcome and the variables of a side, recorded in the trace under way.
replay <- function(side, inputs = list()) {
  if (is.null(side$graph)) {
    return(side)
  }
  # A graph with no results may still have a check.
  results <- call_graph("traceable", side$graph, inputs)
  filled(side$template, results)
}

# From the innermost outwards.
open_regions <- function(region = the$plain$region) {
  regions <- list()
  while (!is.null(region)) {
    regions <- c(regions, region)
    region <- region$outer
  }
  regions
}

open_kinds <- function() {
  vapply(open_regions(), \(region) region$kind, "")
}

is_under_test <- function() {
  the$plain$region$kind %in% c("branch", "guard")
}

# Outcomes

exit_code <- function(exit) {
  the$plain$exits <- joined(the$plain$exits, exit)
  as.double(match(exit, the$plain$exits))
}

outcome_of <- function(exit, value = NULL) {
  list(code = exit_code(exit), values = stats::setNames(list(value), exit))
}

finished <- function(value = NULL) {
  outcome_of("done", value)
}

# That of code that always raises an error.
no_outcome <- function() {
  list(code = ignored, values = list())
}

exits_of <- function(outcome) {
  as.character(names(outcome$values))
}

has_finished <- function(outcome) {
  nv_eq(numbers_of(outcome$code), exit_code("done"))
}

# The outcome where it is known not to be "done".
having_jumped <- function(outcome) {
  values <- outcome$values[exits_of(outcome) != "done"]
  list(code = if (length(values) == 1L) exit_code(names(values)) else outcome$code, values = values)
}

# The outcome with "done" in place of `exit`, whose value it then has.
as_finished <- function(outcome, exit) {
  exits <- exits_of(outcome)
  if (!exit %in% exits) {
    return(outcome)
  }
  values <- outcome$values[exits != "done"]
  names(values)[names(values) == exit] <- "done"
  if (length(values) == 1L) {
    return(finished(values[[1L]]))
  }
  code <- numbers_of(outcome$code)
  code <- nv_ifelse(nv_eq(code, exit_code(exit)), exit_code("done"), code)
  list(code = stand_in(code), values = values)
}

# Jumps

jump <- function(exit, value = NULL) {
  outcome <- outcome_of(exit, value)
  the$plain$leave(outcome)
}

# The outcome of evaluating `code`, with the guards that it opened closed.
until_jump <- function(code) {
  session <- the$plain
  region <- session$region
  outer <- session$leave
  on.exit(session$leave <- outer)
  outcome <- callCC(function(leave) {
    session$leave <- leave
    withCallingHandlers(finished(code), error = handle_error)
  })
  if (!is.null(outcome$error)) outcome <- fail_at_run_time(outcome)
  while (session$region$serial > region$serial) {
    guard <- session$region
    outcome <- join(guard$test, close_region(guard, outcome), list(outcome = guard$otherwise))
  }
  outcome
}

# Goes on after code with this outcome, and gives its value.
proceed <- function(outcome) {
  exits <- exits_of(outcome)
  if (!"done" %in% exits) the$plain$leave(outcome)
  if (length(exits) > 1L) {
    test <- has_finished(outcome)
    guard <- open_region("guard")
    guard$test <- test
    guard$otherwise <- having_jumped(outcome)
  }
  outcome$values$done
}

# Branches

# Evaluates both `yes` and `no`, and gives the value that the traced bool `test` chooses.
branch <- function(test, yes, no) {
  force(test)
  site <- the$plain$site
  on_true <- trace_region("branch", \(inputs) until_jump(yes))
  on_false <- trace_region("branch", \(inputs) until_jump(no))
  the$plain$site <- site
  proceed(join(test, on_true, on_false))
}

# The outcome of calling `run`, which gives one, unless `outcome` has jumped.
continue_after <- function(outcome, run) {
  if (identical(exits_of(outcome), "done")) {
    return(run())
  }
  test <- has_finished(outcome)
  join(test, trace_region("branch", \(inputs) run()), list(outcome = having_jumped(outcome)))
}

# Records a branch between two sides, sets the variables that either has changed, and gives the
# merged outcome.
join <- function(test, yes, no) {
  changes <- yes$changes
  changes[names(no$changes)] <- no$changes
  exits <- union(exits_of(yes$outcome), exits_of(no$outcome))
  labels <- c("the exit", rep("the result", length(exits)), variable_labels(changes))
  template <- Map(unify, ends_of(yes, exits, changes), ends_of(no, exits, changes), labels)
  # A variable of an enclosing environment may have the name of a local one by chance.
  shadowing <- vapply(changes, \(change) identical(change$before, unset), NA) &
    vapply(utils::tail(template, length(changes)), inherits, NA, "swage_unusable")
  if (any(shadowing)) {
    changes[shadowing] <- lapply(changes[shadowing], c, list(is_local = TRUE))
    template <- Map(unify, ends_of(yes, exits, changes), ends_of(no, exits, changes), labels)
  }
  before <- c(vector("list", 1L + length(exits)), lapply(changes, `[[`, "before"))
  results <- function(side) {
    # A side that gives no result may still have a check.
    ended <- replay(side)
    slot_values(template, Map(or_before, template, ends_of(ended, exits, changes), before))
  }
  merged <- filled(template, run_if("if", test, \() results(yes), \() results(no)))
  check_common_writes(yes, no)
  for (i in seq_along(changes)) {
    set_variable(changes[[i]]$env, changes[[i]]$name, merged[[1L + length(exits) + i]])
  }
  list(code = merged[[1L]], values = stats::setNames(merged[1L + seq_along(exits)], exits))
}

# A variable that nothing reads stays as it was, so that a loop's sum or array is still seen as one.
or_before <- function(slot, end, before) {
  if (is_ignored(end) && inherits(slot, "swage_buffer") && inherits(before, "swage_buffer")) {
    return(before)
  }
  fits <- is_ignored(end) && is_slot(slot) && is.null(slot$dtype) && is_stand_in(before)
  if (fits && length(before) == prod(slot$sizes)) before else end
}

variable_labels <- function(changes) {
  vapply(changes, \(change) ticks(change$name), "")
}

# A flat list of a side's code, its value for each of the `exits`, and that of each variable.
ends_of <- function(side, exits, changes) {
  taken <- exits_of(side$outcome)
  values <- lapply(exits, \(exit) if (exit %in% taken) side$outcome$values[[exit]] else ignored)
  variables <- Map(changes, names(changes), f = function(change, key) {
    # After its function has returned, nothing reads a variable.
    if (all(taken %in% birth_of(change$env)$exit)) {
      ignored
    } else if (key %in% names(side$variables)) {
      side$variables[[key]]
    } else {
      if (isTRUE(change$is_local)) unset else visible_before(change)
    }
  })
  unname(c(list(side$outcome$code), values, variables))
}
