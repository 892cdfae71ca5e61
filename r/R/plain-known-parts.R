# Stand-ins of which some elements are known, as the column of times is in an equation's solution.
# What only moves elements hands that knowledge on, so `out[out[, "time"] %in% seen, ]` has a size.
#
# The *known part* of a stand-in is a vector of its elements, with NA for those that are traced.

# Gives `x`, whose first elements are the `known` ones.
note_known_part <- function(x, known) {
  the$plain$known_parts <- the$plain$known_parts %||% by_address()
  utils::sethash(the$plain$known_parts, owner_of(x), known)
  x
}

# The known part of what `places` take from the list of `sources`; NULL if there is none.
known_part_at <- function(sources, places) {
  if (is.null(the$plain$known_parts)) {
    return(NULL)
  }
  parts <- lapply(sources, \(x) if (is_stand_in(x)) the$plain$known_parts[[owner_of(x)]])
  if (!length(unlist(parts))) {
    return(NULL)
  }
  elements <- c(0, unlist(Map(\(part, x) as.double(part)[seq_along(x)], parts, sources)))
  known <- elements[places + 1L]
  if (!all(is.na(known))) known
}
