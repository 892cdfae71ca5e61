#' Trees of values
#'
#' Functions that swage transforms take and return trees. A list without a class is an inner node,
#' and `NULL` an empty one. Leaves are ordered depth first, as written.
#'
#' A list with a class is an inner node too if it holds an array, and for transformations and
#' control flow also if it holds only R numbers. It keeps its class and other attributes, which must
#' be plain data. Everything else is a leaf, data frames too.
#'
#' @param x,.x A tree; for `unflatten()`, a list or a vector of leaves.
#' @param .l A list of trees of one structure.
#' @param .f A function of a leaf, or of one leaf from each tree.
#' @param ... Further arguments to `.f`.
#' @param tree The structure that `build_tree()` gives.
#' @param i The position of a leaf.
#' @return `flatten()` gives an unnamed list of the leaves, `build_tree()` an `RTree`, `tree_size()`
#'   the number of leaves and `tree_path()` the way to one. The others give a tree.
#' @examples
#' x <- list(u = 1, v = list(2, NULL, 3))
#' tree <- build_tree(x)
#' tree
#' tree_path(tree, 3)
#' str(unflatten(tree, rev(flatten(x))))
#' str(pmap_tree(list(x, map_tree(x, sqrt)), `+`))
#' @name trees
NULL

#' @rdname trees
#' @export
flatten <- function(x) {
  tree_leaves("flatten", x)
}

#' @rdname trees
#' @export
build_tree <- function(x) {
  # With avals for leaves, a list that has a class stays an inner node.
  placeholders <- rep(list(new_rdata(integer(), "logical")), length(tree_leaves("build_tree", x)))
  structure(list(skeleton = tree_fill("build_tree", x, placeholders)), class = "RTree")
}

skeleton_of <- function(caller, tree) {
  if (!inherits(tree, "RTree")) refuse(caller, "the tree must come from build_tree()")
  tree$skeleton
}

#' @rdname trees
#' @export
unflatten <- function(tree, x) {
  is_vector <- is.atomic(x) && !is_array(x)
  tree_fill("unflatten", skeleton_of("unflatten", tree), if (is_vector) as.list(x) else x)
}

#' @rdname trees
#' @export
tree_size <- function(tree) {
  length(flatten(skeleton_of("tree_size", tree)))
}

#' @rdname trees
#' @export
tree_path <- function(tree, i) {
  leaf_path("tree_path", skeleton_of("tree_path", tree), i)
}

# `tree` with f(i) for its i-th leaf. An error gains the leaf's path, and keeps its class.
fill_by <- function(caller, tree, count, f) {
  leaves <- vector("list", count)
  withCallingHandlers(
    for (i in seq_len(count)) leaves[i] <- list(f(i)),
    error = function(error) {
      path <- leaf_path(caller, tree, i)
      place <- if (nzchar(path)) ticks(path) else "the root"
      error$message <- paste0(caller, ": at ", place, ": ", conditionMessage(error))
      error$call <- NULL
      stop(error)
    }
  )
  tree_fill(caller, tree, leaves)
}

#' @rdname trees
#' @export
map_tree <- function(.x, .f, ...) {
  .f <- match.fun(.f)
  leaves <- tree_leaves("map_tree", .x)
  fill_by("map_tree", .x, length(leaves), \(i) .f(leaves[[i]], ...))
}

#' @rdname trees
#' @export
pmap_tree <- function(.l, .f, ...) {
  .f <- match.fun(.f)
  if (!is_plain_list(.l) || !length(.l)) refuse("pmap_tree", "`.l` must be a list of trees")
  for (other in .l[-1L]) tree_match("pmap_tree", .l[[1L]], other)
  leaves <- lapply(unname(.l), flatten)
  apply_at <- function(i) invoke(.f, c(lapply(leaves, `[[`, i), list(...)))
  fill_by("pmap_tree", .l[[1L]], length(leaves[[1L]]), apply_at)
}

#' @export
format.RTree <- function(x, ...) {
  format_tree(x$skeleton)
}

#' @export
print.RTree <- function(x, ...) {
  print_formatted(x)
}
