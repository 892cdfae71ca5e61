# Compacting the masks of a loop over groups. A selection (plain-selections.R) works on all the
# elements, so `y[g == j]` would cost each step as much as the whole of `y`. If a long mask depends
# only on the counter and selects few elements, a table gives their positions instead:
#
#   y[g == j]   ==>   y[positions[j, ]][1:widest <= count[j]]
#
# A short row is padded with its own first position, which ties no further random effects together.
#
# `the$plain$compaction` is the innermost loop that allows this: its traced `counter`, its number of
# `steps`, and the `masks` that it has seen.

# Below this many elements in all steps together, the masks take less time than finding the table.
fewest_to_compact <- 2^18

# As `roll`, with compacted masks.
compacting <- function(roll) {
  function(step, count, collect) {
    step_with_masks <- function(k) {
      session <- the$plain
      outer <- session$compaction
      on.exit(session$compaction <- outer)
      session$compaction <- list(counter = k, steps = count, masks = by_address())
      step(k)
    }
    roll(step_with_masks, count, collect)
  }
}

# A traced mask for `count` elements as a selection of positions, or else as it is.
compacted <- function(mask, count = length(mask)) {
  loop <- the$plain$compaction
  is_long <- !is.null(loop) && is.finite(loop$steps) &&
    as.double(loop$steps) * count >= fewest_to_compact
  if (!is_long || !is_stand_in(mask) || !is.logical(mask) || length(mask) != count) {
    return(mask)
  }
  if (is.null(loop$masks[[mask]])) loop$masks[[mask]] <- list(compact_selection(mask, loop))
  loop$masks[[mask]][[1L]] %||% mask
}

compact_selection <- function(mask, loop) {
  flags <- flat_numbers(mask)
  at_steps <- \(steps) list(counter = loop$counter, steps = steps)
  counts_if_few <- function(steps) {
    counts <- as.vector(at_each_step(nv_sum(flags), at_steps(steps)))
    if (length(counts) && isTRUE(max(counts) <= length(mask) / 4)) counts
  }
  # A few steps rule out most masks, such as the risk sets of a Cox model.
  sample <- round(seq(1, loop$steps, length.out = 8L))
  counts <- if (!is.null(counts_if_few(sample))) counts_if_few(seq_len(loop$steps))
  if (is.null(counts)) {
    return(NULL)
  }
  the$plain$masks_compacted <- the$plain$masks_compacted + 1L
  widest <- max(counts, 1)
  table <- table_of_positions(flags, widest, at_steps(seq_len(loop$steps)))
  is_real <- table > 0L
  table[!is_real] <- pmax(table[, 1L], 1L)[row(table)[!is_real]]
  row_of <- \(table) read_elements(`[`, table, c(list(loop$counter), empty_argument))
  structure(new_selection(row_of(table), row_of(is_real)), is_compacted = TRUE)
}
