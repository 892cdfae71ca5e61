# When R cannot have the elements of an array, and what to tell the user.

# Called from C when R reads elements that are missing. Gives the number of the frame that is
# reading, or NULL if NA will do for it: to describe a call, or to save a workspace.
refused_reader <- function() {
  frame <- sys.nframe() - 1L
  reader <- if (frame) sys.function(frame)
  harmless <- list(deparse, stop, warning, .traceback, save, saveRDS, serialize)
  if (!is_one_of(reader, harmless) && !maps_over_calls(reader, sys.frame(frame))) frame
}

# As mirai does with the stack of an error. `==` deparses a call.
maps_over_calls <- function(reader, frame) {
  identical(reader, lapply) && identical(frame$FUN, `==`) && is.call(frame$X[[frame$i]])
}

no_elements <- c(
  traced = "a traced value has no elements yet",
  donated = "this array has no data: it was donated, or was traced when it was saved"
)

# `error` is R's own, for the sake of its call.
explain_refusal <- function(error, reason, frame) {
  if (!is.null(the$plain) && reason == "traced") refuse_reading()
  frames <- frames_below_user(frame)
  assignment <- if_assignment(conditionCall(error))
  # The reader may be a primitive in the user's own function, such as `if`, which has no frame.
  location <- find_location(frames) %||% list(call = assignment, srcref = srcref_of(frame + 1L))
  if (reason == "donated") {
    stale <- match("stale", error_kinds)
    raise_error(no_elements[[reason]], stale, base_call = NULL, location = location)
  }
  message <- paste0(no_elements[[reason]], ", so R cannot compute with it")
  call <- base_r_call(frames, relays = TRUE) %||% assignment
  if (is.null(call)) message <- paste0(message, ". ", general_advice)
  raise_error(message, base_call = call, location = location)
}

# Of the calls of primitives, R notes only an assignment to a part, such as `x[1] <- p`.
assignments <- c("<-", "=", "<<-")
if_assignment <- function(call) {
  if (deparse(call[[1L]], nlines = 1L) %in% assignments) call
}

in_users_terms <- function(message, call) {
  name <- sub("^(base|stats|utils)::", "", deparse(call[[1L]], nlines = 1L))
  written <- deparse(call, width.cutoff = 60L, nlines = 2L)
  paste0(
    trimws(written[[1L]]), if (length(written) > 1L) " ...", ": ", sub("[.]$", "", message), ". ",
    advice_for(name)
  )
}

advice_for <- function(name) {
  twin <- paste0("nv_", chartr(".", "_", name))
  if (name %in% names(advice)) {
    advice[[name]]
  } else if (twin %in% getNamespaceExports(topenv())) {
    paste0("Use ", twin, "().")
  } else if (is_tracing()) {
    general_advice
  } else {
    "Call as_array() first."
  }
}

general_advice <- paste(
  "Use an nv_ function: nv_if() for `if` and `&&`, nv_while() or nv_scan() for a loop. Put an",
  "array first in c(), sum() and max(), and before `[`, as in `nv_array(y)[i]`. Sizes and the ends",
  "of a range must be `static`; for a moving window, write `x[i + 0:2]`. See ?base_r."
)

advice <- local({
  each <- \(names, text) stats::setNames(rep(text, length(names)), names)
  c(
    each(assignments, "Make the target an array first, as in `x <- nv_array(x)`."),
    each(c("isTRUE", "isFALSE"), "Branch with nv_if(), or for each element with nv_ifelse()."),
    each(c("seq", "numeric", "vector"), "Make the argument that gives the size `static`."),
    each(c("unlist", "sapply", "vapply"), "Use vectorize(), or do.call(c, items) to join."),
    each(c("cat", "sprintf", "message", "paste", "paste0"), "Show it with nv_print()."),
    each(c("matrix", "array"), "Use nv_reshape(), or nv_broadcast_to() to repeat."),
    each(c("apply", "Vectorize"), "Use vectorize(), or the `axes` of a reduction."),
    rowSums = "Use nv_sum(x, axes = 2).",
    colSums = "Use nv_sum(x, axes = 1).",
    rowMeans = "Use nv_mean(x, axes = 2).",
    colMeans = "Use nv_mean(x, axes = 1).",
    diag = "Use nv_diag() or nv_extract_diag().",
    eigen = "Use nv_eigh().",
    backsolve = "Use nv_triangular_solve().",
    forwardsolve = "Use nv_triangular_solve().",
    stopifnot = "Check the arguments before the call, or the result after it."
  )
})
