#' Trace a function that is written in plain R
#'
#' `traceable(f)` lets [jit()], [gradient()] and the other transformations take a function in
#' ordinary R. Inside it, `if`, loops, `x[i] <- `, names, recycling, `NA`, `dnorm()` and the apply
#' family work as they do in R. So they do in the functions that `f` calls. [as_objective()] does
#' this for you.
#'
#' To *trace* a function is to run it once with placeholders for its arguments, and record what
#' happens to them. A *traced value* is a placeholder, or anything computed from one. Its length
#' cannot depend on the numbers in the arguments. Code that uses no traced value runs once, as
#' ordinary R, and may call any function. You can mix in `nv_` functions, whose results are
#' [arrays][nv_array].
#'
#' The result is the one that R gives, up to rounding, or there is an error that names the call and
#' its line. The main exceptions are:
#'
#' * `NA` comes back as `NaN`. Integers come back as doubles, and do not overflow.
#' * The recorded program raises no warnings.
#' * A factorisation or a solver that fails gives `NaN`, and not an error.
#' * The signs of eigenvectors and singular vectors may differ.
#'
#' @section Loops:
#' The body of a loop is traced once, however many steps there are. If lengths differ between the
#' steps, as in a loop over the groups of [split()], it is traced once for each of a few lengths.
#'
#' A loop may add to the end of a vector, a matrix or a list, as `v <- c(v, x)` does. One that takes
#' `x[1:i]` or has a side effect is *unrolled*: each step is traced separately. That gives the same
#' result, but is slow for a long loop. [jit_explain()] lists such loops, with the reason.
#'
#' @param f A function.
#' @return A function with the arguments of `f`. Outside a trace it simply calls `f`.
#' @seealso [register_traceable()] for a function that calls compiled code, and [with_checks()] to
#' find where a `NaN` comes from.
#' @examples
#' garch <- function(p, y) {
#'   if (p["a"] + p["b"] >= 1) return(1e10)
#'   h <- numeric(length(y))
#'   h[1] <- var(y)
#'   for (t in 2:length(y)) h[t] <- p["w"] + p["a"] * y[t - 1]^2 + p["b"] * h[t - 1]
#'   -sum(dnorm(y, 0, sqrt(h), log = TRUE))
#' }
#' slope <- jit(gradient(traceable(garch), wrt = "p"))
#' slope(c(w = 0.05, a = 0.1, b = 0.8), 100 * diff(log(as.vector(EuStockMarkets[, "DAX"]))))$p
#' @export
traceable <- function(f) {
  check_function("traceable", f)
  if (is_ours(f) && isTRUE(wrapper_state(f)$is_plain)) {
    return(f)
  }
  new_wrapper(f, "call_traceable", is_plain = TRUE)
}

call_traceable <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  if (!is_tracing()) {
    return(invoke(state$f, args))
  }
  is_outermost <- is.null(the$plain)
  value <- trace_plain(state$f, args)$value
  if (is_outermost) as_result(value) else for_array_code(value, bare = TRUE)
}

# Outside, an integer could overflow, and a bare double would take the default float.
as_result <- function(x) {
  if (typeof(x) == "list" && !inherits(x, "swage_pending")) {
    return(map_items(x, as_result))
  }
  if (!holds_traced(x)) {
    return(x)
  }
  if (is_stand_in(x) && is.integer(x)) x <- stand_in(stood_for(x), "double", attributes(x))
  for_array_code(x, bare = default_float() == "f64")
}

# What the evaluator knows while it runs.
new_session <- function() {
  list2env(parent = emptyenv(), list(
    serial = 0L, # orders environments and regions
    births = by_address(), # see plain-variables.R
    region = NULL, exits = "done", leave = NULL, deferred = NULL, # see plain-regions.R
    site = NULL, locations = by_address(), # the call that is under way, and the text of each
    constants = by_address(), # the array for each known vector
    facts = by_address(), # what a stand-in means as a subscript; see note_origin()
    last_draw = NULL, # see check_draws()
    unrolled = NULL, unrollable = by_address(), # see plain-loops.R
    kind = NULL, sizes_asked = 0L, # see plain-kinds.R
    compaction = NULL, masks_compacted = 0L, # see plain-compaction.R
    watch = NULL, has_buffers = FALSE, # see plain-growth.R
    is_approximate = FALSE # whether R would have used a solver with a loose tolerance
  ))
}

# Records `f` on the list `args`, which may hold stand-ins and bare traced values. Gives a list of
# the `value`, the loops that were `unrolled`, and whether R's own result `is_approximate`.
trace_plain <- function(f, args) {
  # A callback of nv_scan() or its like is part of the function that is being traced.
  if (!is.null(the$plain)) {
    return(list(value = usable(call_with_code(f, as_code(from_array_code(args)), the$plain$site))))
  }
  on.exit(the$plain <- NULL)
  session <- the$plain <- new_session()
  session$site <- list(code = quote(f()), scope = list(
    env = new.env(parent = globalenv()), frame = list(is_entry = TRUE), srcref = attr(f, "srcref")
  ))
  site <- session$site
  result <- function() {
    value <- usable(call_with_code(f, as_code(from_array_code(args)), site))
    if (inherits(value, "swage_pending")) refuse_pending(value)
    value
  }
  side <- guarding_session(trace_region("function", \(inputs) until_jump(result())))
  if (!length(side$outcome$values)) stop(session$deferred)
  side$graph <- rewrite_loops("traceable", side$graph)
  note_loops(session$unrolled)
  list(
    value = replay(side)$outcome$values$done, unrolled = session$unrolled,
    is_approximate = session$is_approximate
  )
}

# For jit_explain().
note_loops <- function(unrolled) {
  the$unrolled <- unique(rbind(the$unrolled, unrolled))
}
