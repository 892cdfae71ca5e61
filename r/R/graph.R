#' Trace a function into a graph
#'
#' `trace_fn()` calls `f` once and records what it does to arrays. Arrays, avals and traced values
#' among the arguments become inputs. Any other leaf, an R number too, reaches `f` as it is; ask for
#' an input that is an R value with `nv_aval("double", shape)`.
#'
#' An `AnvlGraph` prints as a program, and `format(graph, "dot")` gives Graphviz text. Its fields
#' can be read:
#'
#' * `inputs`, `constants` and `outputs` hold nodes, each a `GraphValue` or a `GraphLiteral` with an
#'   `aval`. Compare nodes with [identical()].
#' * `statements` holds a `GraphStatement` per operation, with `primitive`, `inputs`, `params` and
#'   `outputs`. These are the library's own primitives, whose axes count from 0.
#' * `in_tree` and `out_tree` are the [structures][trees] of the arguments and the result.
#' * `is_static_flat` flags the leaves of `in_tree` that are no inputs, and `static_args_flat` holds
#'   them. `rdata_types` has the storage type of each input that is an R value and `NA` for the
#'   others, or is `NULL`.
#'
#' @param f A function.
#' @param args A list of its arguments.
#' @param desc Must be `NULL`: each trace has a descriptor of its own.
#' @param args_flat,in_tree Instead of `args`, its leaves and its structure.
#' @param optimize `TRUE`, `FALSE`, or the names of passes: `"inline_scalars"` makes literals of
#'   constants with one element, and `"remove_unused_constants"` drops those that nothing reads.
#' @param graph,x An `AnvlGraph`.
#' @param wrt The names of arguments, as for [gradient()].
#' @param statement A `GraphStatement`.
#' @param silent Whether to give `NULL` outside a trace, and not an error.
#' @param style `"text"` or `"dot"`.
#' @param width The characters in a line.
#' @param ... Not used.
#' @return `trace_fn()` gives an `AnvlGraph`, and `transform_gradient()` that of its gradient.
#'   `subgraphs()` gives a named list of the graphs among a statement's parameters.
#'   `current_descriptor()` gives a `GraphDescriptor` that stands for the trace under way.
#' @examples
#' graph <- trace_fn(function(x, k) sum(x * k), list(x = nv_aval("f32", 3), k = 2))
#' graph
#' graph$inputs[[1]]$aval
#' transform_gradient(graph, "x")
#' @export
trace_fn <- function(f, args = NULL, desc = NULL, args_flat = NULL, in_tree = NULL,
                     optimize = FALSE) {
  caller <- "trace_fn"
  if (!is.null(desc)) refuse(caller, "`desc` must be NULL")
  if (is.null(args) == is.null(in_tree) || is.null(args_flat) != is.null(in_tree)) {
    refuse(caller, "give either `args`, or `args_flat` and `in_tree`")
  }
  passes <- select_passes(caller, optimize)
  handle <- trace_handle(caller, f, args %||% fill_arguments(caller, in_tree, args_flat))
  new_graph(if (any(passes)) simplify_graph(caller, handle, passes[[1L]], passes[[2L]]) else handle)
}

select_passes <- function(caller, optimize) {
  passes <- c("inline_scalars", "remove_unused_constants")
  if (isTRUE(optimize) || isFALSE(optimize)) {
    return(c(optimize, optimize))
  }
  if (!is.character(optimize) || !all(optimize %in% passes)) {
    refuse(caller, "`optimize` must be TRUE, FALSE or some of ", ticks(passes))
  }
  passes %in% optimize
}

fill_arguments <- function(caller, in_tree, args_flat) {
  tree_fill(caller, skeleton_of(caller, in_tree), args_flat)
}

trace_handle <- function(caller, f, args) {
  args <- match_arguments(caller, f, args)
  run_task(caller, trace_begin(caller, args), \(traced) invoke(f, traced))
}

graph_field_names <- c(
  "inputs", "outputs", "constants", "in_tree", "out_tree", "is_static_flat", "static_args_flat",
  "rdata_types"
)

# Most graphs are only printed or passed on, so the fields are made when one is first read. The
# statements and the other nodes, which cost the most, stay in the library until they are read too.
new_graph <- function(handle) {
  graph <- structure(list2env(list(.handle = handle), parent = emptyenv()), class = "AnvlGraph")
  delayedAssign("facts", describe_graph("graph", handle))
  delayedAssign("nodes_at", node_finder(facts))
  delayedAssign("fields", graph_fields(facts, nodes_at))
  statements <- \() lapply(graph_fact("graph", facts, "statements"), new_statement, nodes_at)
  delayedAssign("statements", statements(), assign.env = graph)
  lapply(graph_field_names, \(name) delayedAssign(name, fields[[name]], assign.env = graph))
  graph
}

graph_handle <- function(caller, graph) {
  if (!inherits(graph, "AnvlGraph")) refuse(caller, "`graph` must come from trace_fn()")
  graph$.handle
}

new_graph_node <- function(aval) {
  class <- if (inherits(aval, "LiteralArray")) "GraphLiteral" else "GraphValue"
  structure(list2env(list(aval = aval), parent = emptyenv()), class = c(class, "GraphNode"))
}

node_aval <- function(node) {
  if (is.null(node$literal)) {
    return(node$type)
  }
  LiteralArray(as.vector(node$literal), shape(node$type), dtype(node$type))
}

# A function from positions to nodes, which makes each node once.
node_finder <- function(facts) {
  made <- vector("list", node_count("graph", facts))
  new_node <- \(position) new_graph_node(node_aval(node_facts("graph", facts, position)))
  node_at <- function(i) made[[i]] %||% (made[[i]] <<- new_node(i - 1L))
  function(positions) lapply(unname(unlist(positions)) + 1L, node_at)
}

graph_fields <- function(facts, nodes_at) {
  fact <- \(name) graph_fact("graph", facts, name)
  constants <- nodes_at(fact("constants"))
  values <- fact("values")
  for (i in seq_along(constants)) constants[[i]]$aval <- to_abstract(values[[i]])

  in_tree <- fact("in_tree")
  leaves <- flatten(in_tree)
  is_static <- !vapply(leaves, inherits, NA, "AbstractArray")
  rdata_types <- vapply(leaves[!is_static], \(aval) aval$r_type %||% NA_character_, "")
  list(
    inputs = nodes_at(fact("inputs")),
    outputs = nodes_at(fact("outputs")),
    constants = constants,
    in_tree = build_tree(in_tree),
    out_tree = build_tree(fact("out_tree")),
    is_static_flat = is_static,
    static_args_flat = leaves[is_static],
    rdata_types = if (!all(is.na(rdata_types))) rdata_types
  )
}

new_statement <- function(facts, nodes_at) {
  params <- lapply(facts$params, \(x) if (typeof(x) == "externalptr") new_graph(x) else x)
  holds_graph <- vapply(params, inherits, NA, "AnvlGraph")
  statement <- list(
    primitive = AnvlPrimitiveDef(facts$primitive, as.character(names(params))[holds_graph]),
    inputs = nodes_at(facts$inputs),
    params = params,
    outputs = nodes_at(facts$outputs)
  )
  structure(statement, class = "GraphStatement")
}

#' @rdname trace_fn
#' @export
transform_gradient <- function(graph, wrt) {
  caller <- "transform_gradient"
  handle <- graph_handle(caller, graph)
  positions <- if (length(wrt)) sort(argument_positions(caller, graph$in_tree$skeleton, wrt))
  new_graph(graph_gradient(caller, handle, positions))
}

argument_positions <- function(caller, args, selection, name = deparse(substitute(selection))) {
  positions <- match(selection, if (is.character(selection)) names(args) else seq_along(args))
  if (anyNA(positions)) {
    refuse(caller, "`", name, "` has ", ticks(selection[is.na(positions)]), ", which was not given")
  }
  unique(positions)
}

#' @rdname trace_fn
#' @export
subgraphs <- function(statement) {
  if (!inherits(statement, "GraphStatement")) {
    refuse("subgraphs", "`statement` must be a GraphStatement")
  }
  statement$params[statement$primitive$subgraphs]
}

#' @rdname trace_fn
#' @export
current_descriptor <- function(silent = FALSE) {
  if (is_tracing()) {
    return(structure(list(default_dtypes = default_dtypes()), class = "GraphDescriptor"))
  }
  if (!silent) refuse("current_descriptor", "no function is being traced")
}

#' @rdname trace_fn
#' @export
format.AnvlGraph <- function(x, style = "text", width = getOption("width"), ...) {
  sub("\n$", "", format_graph("format", x$.handle, style, width))
}

#' @export
print.AnvlGraph <- function(x, ...) {
  print_formatted(x, ...)
}

#' @export
dtype.GraphNode <- function(x, ...) {
  dtype(x$aval)
}

#' @export
shape.GraphNode <- function(x, ...) {
  shape(x$aval)
}

#' @export
format.GraphNode <- function(x, ...) {
  paste0(class(x)[[1L]], "(", format(x$aval), ")")
}

#' @export
print.GraphNode <- function(x, ...) {
  print_formatted(x)
}

#' @export
format.GraphStatement <- function(x, ...) {
  types <- function(nodes) {
    toString(vapply(nodes, \(node) paste0(dtype(node), "[", toString(shape(node)), "]"), ""))
  }
  paste0("<GraphStatement> ", x$primitive$name, "(", types(x$inputs), ") -> ", types(x$outputs))
}

#' @export
print.GraphStatement <- function(x, ...) {
  print_formatted(x)
}
