# Rolling a loop that lengthens a vector, a matrix or a list, by allocating it first:
#
#   v <- 1                                  v <- c(1, rep(NA, n))
#   for (t in 1:n) v <- c(v, f(t))   ==>    for (t in 1:n) v[t + 1] <- f(t)
#
# A peeled step (plain-loops.R) shows which variables grow. For the other steps each becomes a
# buffer with a traced count (plain-buffers.R). The loop is then traced twice. The first trace is
# thrown away, and only *measures* the counts, which must follow from the counter and the data. The
# second has buffers of just that size, and takes each step's count from a formula or a table, so
# that it is the loop that one would have written with allocated vectors.

# Unrolling fewer steps is as quick as these traces.
fewest_growing_steps <- 8L

# Finding what grows

# Evaluates `code`. If it `is_watched`, this lists by key the `env`, `name` and `axis` of each
# variable that it has lengthened.
grown_by <- function(code, is_watched) {
  if (!is_watched) {
    force(code)
    return(list())
  }
  session <- the$plain
  watch <- list2env(list(serial = next_serial(), outer = session$watch, seen = list()))
  on.exit(session$watch <- watch$outer)
  session$watch <- watch
  force(code)
  grown <- lapply(watch$seen, function(seen) {
    axis <- growth_axis(seen$extent, extent_of(variable_in(seen$env, seen$name)))
    if (length(axis) == 1L) list(env = seen$env, name = seen$name, axis = axis)
  })
  grown[lengths(grown) > 0L]
}

# For note_change().
note_extent <- function(env, name, watch = the$plain$watch) {
  birth <- birth_of(env)$serial %||% Inf
  key <- paste(birth, name)
  while (!is.null(watch) && birth < watch$serial && is.null(watch$seen[[key]])) {
    watch$seen[[key]] <- list(env = env, name = name, extent = extent_of(variable_in(env, name)))
    watch <- watch$outer
  }
}

# The sizes of `x`, or NULL if it cannot grow. The NULLs at the end of a list are room, as in
# vector("list", n).
extent_of <- function(x) {
  if (inherits(x, "swage_stack")) {
    x$count
  } else if (is_plain_list(x)) {
    max(0L, which(lengths(x) > 0L))
  } else if (is.null(x) || is_numbers(x) && !is.object(x)) {
    dim(x) %||% length(x)
  }
}

growth_axis <- function(before, after) {
  if (is.null(before) || !length(after) %in% 1:2 || prod(after) <= prod(before)) {
    NULL
  } else if (length(before) == length(after)) {
    which(after != before)
  } else if (length(after) == 2L) {
    if (after[[1L]] > after[[2L]]) 2L else 1L
  }
}

# Rolling

# A function like roll(), for a loop that lengthens the variables in `grown`.
roll_growing <- function(grown) {
  function(step, count, collect) {
    session <- the$plain
    outer <- session$has_buffers
    on.exit(session$has_buffers <- outer)
    session$has_buffers <- TRUE
    counts <- measured_counts(grown, step, count)
    roll_with_buffers(grown[names(counts)], counts, step, count, collect)
  }
}

roll_with_buffers <- function(grown, counts, step, count, collect) {
  originals <- values_of(grown)
  finals <- originals
  on.exit(set_each(grown, finals))
  set_each(grown, Map(new_buffer, originals, grown, lapply(counts, \(x) max(x$last, x$starts))))
  outcome <- roll(count = count, collect = collect, function(k) {
    set_each(grown, Map(values_of(grown), counts, f = function(buffer, measured) {
      if (length(measured$starts)) buffer$count <- item_reader(measured$starts)(k)
      buffer
    }))
    step(k)
  })
  finals <- Map(\(buffer, measured) contents_of(buffer, measured$last), values_of(grown), counts)
  outcome
}

values_of <- function(variables) {
  lapply(variables, \(variable) variable_in(variable$env, variable$name))
}

set_each <- function(variables, values) {
  Map(\(variable, value) set_variable(variable$env, variable$name, value), variables, values)
}

# Measuring

# For each variable that the step really adds to, its `last` count, and the count at which each step
# `starts`, unless the loop may break.
measured_counts <- function(grown, step, count) {
  region <- open_region("step", list(nv_aval("f64", integer())))
  on.exit(abandon_regions(region))
  originals <- values_of(grown)
  repeat {
    buffers <- Map(measuring_buffer, originals[names(grown)], grown, list(region$inputs[[1L]]))
    buffers <- buffers[lengths(buffers) > 0L]
    if (!length(buffers)) cannot_trace("the loop lengthens a value that has attributes")
    set_each(grown[names(buffers)], buffers)
    settled <- settled_step(step, count)
    # A temporary may be longer at each step too.
    stays <- vapply(settled$carry[names(buffers)], inherits, NA, "swage_buffer")
    if (all(stays)) break
    set_each(grown, originals[names(grown)])
    grown <- grown[names(buffers)[stays]]
  }
  check_contained(settled$side, buffers)
  counts_of(settled$side, settled$carry, count, buffers)
}

# After the loop, nothing else may have a length that was traced in it.
check_contained <- function(side, buffers) {
  kinds <- c("swage_buffer", "swage_lengthened")
  if (any(vapply(buffers, \(x) plan_of(x)$is_selected, NA))) kinds <- c(kinds, "swage_selection")
  escapes <- \(x) inherits(x, kinds) || is_branching(x) && any(vapply(unclass(x), escapes, NA))
  others <- side$variables[!names(side$variables) %in% names(buffers)]
  if (escapes(list(side$outcome$values, others))) {
    cannot_trace("the loop keeps a copy of a value that it lengthens")
  }
}

counts_of <- function(side, carry, count, buffers) {
  exits <- setdiff(exits_of(side$outcome), "done")
  ends_with_frame <- \(buffer) all(exits %in% birth_of(plan_of(buffer)$env)$exit)
  # Once a variable's function has returned its length does not matter, so those exits are ignored.
  takes_all_steps <- is.finite(count) && all(vapply(buffers, ends_with_frame, NA))
  ends <- if (takes_all_steps) {
    counts_after_steps(side, carry, count, names(buffers))
  } else {
    bind_loop(side, carry, count, FALSE)
    lapply(values_of(side$changes[names(buffers)]), \(buffer) numbers_of(buffer$count))
  }
  Map(buffers, ends, f = function(buffer, end) {
    end <- as.double(known_value(end) %||% NA)
    if (!isTRUE(all(end <= .Machine$integer.max))) {
      cannot_trace("how much the loop lengthens a value depends on a traced value")
    }
    starts <- if (takes_all_steps) as.integer(c(plan_of(buffer)$first_count, end[-count]))
    list(starts = starts, last = as.integer(end[[length(end)]]))
  })
}

counts_after_steps <- function(side, carry, count, keys) {
  advance <- function(state, nothing) {
    ended <- replay(side, c(list(state$k), state$carried))$variables
    list(out = lapply(ended[keys], \(buffer) numbers_of(buffer$count)),
         carry = list(k = nv_add(state$k, 1L), carried = slot_values(carry, ended)))
  }
  start <- list(k = nv_convert(1L, "i32"),
                carried = slot_values(carry, lapply(side$changes, visible_before)))
  run_scan("for", start, NULL, advance, count, FALSE)$out
}

# Writes on both sides of a branch
#
# A rehearsal passes over the sides of a traced test, and so would not see that both of them write
# past the end of `h` in `if (p > 0) h[t] <- 1 else h[t] <- 2`. That check is repeated outside them.

note_write <- function(write) {
  region <- the$plain$region
  if (is_under_test()) region$writes <- c(region$writes, list(write))
}

check_common_writes <- function(yes, no) {
  for (write in yes$writes) {
    if (!any(vapply(no$writes, are_same_values, NA, write))) next
    ensure_that(nv_lt(nv_add(numbers_of(write$base), write$offset), write$size + 1),
                "subscript out of bounds")
    note_write(write)
  }
}
