# R's loops, as a number of steps and a function that traces step k.
#
# run_steps() first tries to *roll* the loop: to trace one step for all (plain-rolling.R). If that
# fails it *peels* a step, by running it with a known k, and tries again, since the first step often
# defines a variable or changes its size. If sizes were the trouble, it also tries one trace for
# each kind of step (plain-kinds.R). If a peeled step has lengthened a variable, it tries both with
# a buffer for that (plain-growth.R). After that it *unrolls*, and runs each step in turn. An error
# that R would raise too comes out there.

most_peeled_steps <- 2L

# A variable may first grow at a later step, which then earns another try.
most_late_tries <- 3L

# `count` may be Inf. `step(k)` gives an outcome. Gives the last `outcome`, and with `collect` a
# list of the steps' `values`, which may be a stack.
run_steps <- function(step, count, site, collect = FALSE) {
  outcome <- finished()
  values <- list()
  failure <- earlier_failure(site, count)
  attempts <- if (is.null(failure)) most_peeled_steps + 1L else 0L
  growth <- list(grown = list(), is_new = FALSE, tries = if (attempts) most_late_tries else 0L)
  done <- 0L
  while (done < count && "done" %in% exits_of(outcome)) {
    rolls <- c(if (done < attempts && count - done > 1L) roll,
               if (growth$is_new) roll_growing(growth$grown))
    for (way in rolls) {
      rolled <- try_with_kinds(way, outcome, step, done, count, collect)
      if (!inherits(rolled, "error")) {
        if (collect) values <- joined_steps(values, rolled$values$done)
        return(list(outcome = rolled, values = values))
      }
      if (identical(way, roll)) failure <- rolled
    }
    if (done >= attempts && is.infinite(count) && length(outcome$values) > 1L) stop(failure)
    done <- done + 1L
    may_grow <- growth$tries > 0L && count - done >= fewest_growing_steps
    grown <- grown_by(outcome <- continue_after(outcome, \() step(done)), may_grow)
    growth <- growth_after(growth, grown, done)
    if (collect) values[done] <- list(usable(outcome$values$done))
  }
  if (!is.null(failure) && done > 1L) note_unrolled(site, failure, count)
  list(outcome = outcome, values = values)
}

# What is known to grow once step `done` has lengthened the variables in `grown`. What the first
# step lengthens, it may only have set up.
growth_after <- function(growth, grown, done) {
  if (done <= most_peeled_steps) {
    return(list(grown = grown, is_new = length(grown) > 0L, tries = growth$tries))
  }
  is_new <- !all(names(grown) %in% names(growth$grown))
  growth$grown[names(grown)] <- grown
  list(grown = growth$grown, is_new = is_new, tries = growth$tries - is_new)
}

# The outcome of all steps after the first `done`, or the error that tracing them met.
try_with_kinds <- function(roll, outcome, step, done, count, collect) {
  asked <- the$plain$sizes_asked
  compacted <- the$plain$masks_compacted
  rolled <- try_rolling(compacting(roll), outcome, step, done, count, collect)
  if (inherits(rolled, "error") && the$plain$sizes_asked > asked && most_kinds(count - done)) {
    rolled <- try_kinds(roll, outcome, step, done, count, collect) %||% rolled
  }
  # Whole masks can do more than compacted ones, such as assign.
  if (inherits(rolled, "error") && the$plain$masks_compacted > compacted) {
    rolled <- try_rolling(roll, outcome, step, done, count, collect)
  }
  rolled
}

# The same by one call of `roll`.
try_rolling <- function(roll, outcome, step, done, count, collect) {
  noted <- mget(c("unrolled", "last_draw"), the$plain)
  earlier <- the$failure
  generator <- generator_state()
  later_step <- \(k) step(if (done) stand_in(nv_add(numbers_of(k), done), "integer") else k)
  tryCatch(
    continue_after(outcome, \() roll(later_step, count - done, collect)),
    error = function(error) {
      list2env(noted, the$plain)
      if (!is.null(generator)) list2env(list(.Random.seed = generator), globalenv())
      forget_failure(earlier)
      error
    }
  )
}

# The same by kinds of step, or NULL. Kinds may leave a variable with several sizes, so the last
# step comes after the loop, and sets it once more.
try_kinds <- function(roll, outcome, step, done, count, collect) {
  by_kinds <- \(...) roll_by_kinds(roll, ...)
  rolled <- try_rolling(by_kinds, outcome, step, done, count - !collect, collect)
  if (inherits(rolled, "error")) {
    return(NULL)
  }
  if (collect) rolled else continue_after(rolled, \() step(count))
}

# Why the loop at `site` was unrolled before, or NULL. It may have been too short for a buffer.
earlier_failure <- function(site, count) {
  earlier <- the$plain$unrollable[[site$code]]
  is_short <- \(count) count <= fewest_growing_steps
  if (is.null(earlier) || !is_short(earlier$count) || is_short(count) && !the$plain$has_buffers) {
    earlier$failure
  }
}

note_unrolled <- function(site, failure, count) {
  if (is_base_site(site)) {
    return()
  }
  # In a step that is being rolled, it may have failed only for that loop's counter.
  if (!any(endsWith(open_kinds(), "step"))) {
    utils::sethash(the$plain$unrollable, site$code, list(failure = failure, count = count))
  }
  location <- location_at(site)
  row <- data.frame(
    line = file_and_line(location$srcref) %||% NA_character_, loop = one_line(location$call),
    reason = failure$reason %||% conditionMessage(failure)
  )
  the$plain$unrolled <- unique(rbind(the$plain$unrolled, row))
}

# `body(k)` gives NULL, or jumps.
run_loop <- function(body, count, site, more = NULL) {
  force_promises(site$code, site$scope$env)
  step <- function(k) {
    outcome <- as_finished(until_jump(body(k)), loop_exit("next", site$scope))
    if (is.null(more) || !"done" %in% exits_of(outcome)) {
      return(outcome)
    }
    test <- \() until_jump(branch_on(more(k), NULL, jump(loop_exit("break", site$scope))))
    continue_after(outcome, test)
  }
  outcome <- run_steps(step, count, site)$outcome
  proceed(as_finished(outcome, loop_exit("break", site$scope)))
  NULL
}

# The test comes at the end of a step, so that no variable depends on it.
while_syntax <- function(args, site) {
  holds <- \(k) condition_of(args[[1L]], site)
  branch_on(holds(), run_loop(\(k) run_statement(args[[2L]], site$scope), Inf, site, holds), NULL)
}

repeat_syntax <- function(args, site) {
  run_loop(\(k) run_statement(args[[1L]], site$scope), Inf, site)
}

for_syntax <- function(args, site) {
  scope <- site$scope
  sequence <- value_of(args[[2L]], scope, keep = "swage_stack")
  the$plain$site <- site
  if (is.factor(sequence)) sequence <- factor_labels(sequence)
  item <- item_reader(unmasked(sequence))
  # A loop with no steps leaves its variable NULL.
  set_item <- function(value = NULL) {
    set_variable(scope$env, as.character(args[[1L]]), value)
    NULL
  }
  body <- function(k) {
    the$plain$site <- site
    set_item(item(k))
    run_statement(args[[3L]], scope)
  }
  if (inherits(sequence, "swage_range")) {
    more <- \(k) nv_lt(numbers_of(k), numbers_of(sequence$count))
    branch(more(0), run_loop(body, Inf, site, more), set_item())
  } else if (inherits(sequence, "swage_selection")) {
    flag <- item_reader(sequence$mask)
    set_item()
    run_loop(\(k) branch(nv_ne(numbers_of(flag(k)), 0), body(k), NULL), length(sequence$mask), site)
  } else {
    if (item_count(sequence)) run_loop(body, item_count(sequence), site) else set_item()
  }
}

factor_labels <- function(x) {
  as.character(known_data(x, "the factor that a loop goes through"))
}

item_count <- function(x) {
  if (inherits(x, "swage_stack")) {
    return(x$count)
  }
  if (inherits(x, "swage_pending")) refuse_pending(x)
  length(if (is.list(x)) unclass(x) else x)
}

# A function from k, which may be traced, to x[[k]].
item_reader <- function(x) {
  if (inherits(x, "swage_stack")) {
    return(\(k) stack_item(x, k))
  }
  if (inherits(x, "swage_range")) {
    return(\(k) range_item(x, k))
  }
  if (is_array(x)) {
    return(\(k) nv_flatten(x)[for_array_code(k)])
  }
  if (!is.list(x)) attributes(x) <- NULL
  range <- as_range(x)
  function(k) {
    if (!holds_traced(k) && !is_stand_in(x)) {
      .subset2(x, k)
    } else if (is.null(range)) {
      read_elements(`[[`, x, list(k))
    } else {
      range_item(range, k)
    }
  }
}

loop_substitutes <- function() {
  list("for" = syntax(for_syntax), "while" = syntax(while_syntax), "repeat" = syntax(repeat_syntax))
}
