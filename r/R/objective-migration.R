# Objectives that the first release saved. Their functions call the three runners below, and their
# states hold the function with arrays for its data. They become models whose function gets arrays
# for its parameters too, so that `m[2]` is still a row.

# `jitted` is the state of the program of `fn`, `gr` or `he`. The model is kept beside the state.
migrated_model <- function(caller, jitted, frame) {
  home <- parent.env(frame)
  if (is.null(home$.model)) {
    old <- wrapper_state(jitted$f)
    if (is.function(old$slope)) old <- wrapper_state(old$slope)
    # That release took any starting values, and used only their shapes.
    model <- new_model(map_tree(old$start, \(leaf) replace(leaf, TRUE, 0)), NULL, NULL)
    model$snapshot <- list(f = old$objective, data = old$data)
    model$as_arrays <- TRUE
    describe_model(model, model_handle(caller, model))
    home$.model <- model
  }
  home$.model
}

# It also ignored the names of a point.
migrated_frame <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  list2env(list(g = args$g, par = unname(args$par)))
}

call_objective <- function(state, frame) {
  given <- migrated_frame(state, frame)
  state$model <- migrated_model(state$name, state$program, frame)
  evaluate_objective(state, given)
}

call_report <- function(state, frame) {
  given <- migrated_frame(state, frame)
  state$model <- migrated_model("report", wrapper_state(state$he)$program, frame)
  report_objective(state, given)
}

call_relist <- function(state, frame) {
  flat <- flat_point("relist", migrated_frame(state, frame)$par, character(state$size))
  leaves <- flatten(state$start)
  parts <- split(flat, factor(rep(seq_along(leaves), lengths(leaves)), seq_along(leaves)))
  tree_fill("relist", state$start, Map(`[<-`, leaves, TRUE, unname(parts)))
}
