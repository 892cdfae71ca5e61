# The matrices of the package Matrix, where they meet a traced value.
#
# A traced sparse matrix is that of R/sparse.R, with a stand-in for its values and with the `labels`
# that are its dimnames. It has no class of Matrix's: a symmetric or triangular one is written out.
# A dense result is a plain matrix.
#
# Base R's functions, their S3 methods and the S4 generics that Matrix puts before them are many
# objects for one operation. So the evaluator asks here by name, once an operand is such a matrix.

is_plain_sparse <- function(x) {
  is_sparse(x) && !is_array(x$values)
}

# Whether the function of this `name` is for call_on_matrices().
is_for_matrices <- function(name, values) {
  is_one <- \(x) is_plain_sparse(x) || is_matrix_object(x)
  any(vapply(values, is_one, NA)) && length(name) && holds_traced(values) &&
    !is_empty(values[1L]) && (typeof(values[[1L]]) != "list" || is_sparse(values[[1L]])) &&
    !is.null(matrix_operation(name))
}

# These primitives are right for stand-ins as they are, and so have no entry.
name_of <- function(f, entry) {
  without_entry <- c("length", "isS4", "dimnames<-", "class", "oldClass", "is.list")
  entry$name %||% Find(\(name) identical(f, original_of(name)), without_entry)
}

# An operation gives NULL where it has no sparse form, and `f` then gets dense matrices.
call_on_matrices <- function(name, f, values, site) {
  the$plain$site <- site
  operation <- matrix_operation(name)
  operands <- if (startsWith(name, "@")) values else map_given(values, plain_matrix)
  if (startsWith(name, "@") || any(vapply(operands, is_sparse, NA))) {
    result <- call_natively(operation, operands, baseenv())
    if (!is.null(result)) {
      return(result)
    }
  }
  is_asked_for <- grepl("^as[.]", name)
  call_with_code(f, as_code(map_given(operands, densified, is_asked_for)), site)
}

# As lapply(), but past the empty arguments.
map_given <- function(values, f, ...) {
  for (i in seq_along(values)) if (!is_empty(values[i])) values[i] <- list(f(values[[i]], ...))
  values
}

# Conversions

labelled <- function(a, labels) {
  `attr<-`(a, "labels", if (length(unlist(labels))) labels)
}

relabelled <- function(x, value) {
  labels <- lapply(value, \(names) if (length(names)) as.character(names))
  if (!all(lengths(labels) == 0L | lengths(labels) == dim(x))) stop("invalid dimnames")
  labelled(x, labels)
}

labels_of_matrix <- function(x) {
  dimnames(x) %||% list(NULL, NULL)
}

# To the library's operand, and from its result.
matrix_numbers_of <- function(x) {
  if (is_sparse(x)) with_values(x, flat_numbers(x$values)) else numbers_of(x)
}

matrix_for <- function(result, labels = NULL) {
  if (!is_sparse(result)) {
    return(matrix_stand_in(result, labels))
  }
  labelled(with_values(result, stand_in(result$values)), labels)
}

most_dense_elements <- 2^24

densified <- function(x, is_asked_for = FALSE) {
  if (!is_sparse(x)) {
    return(x)
  }
  if (!is_asked_for && prod(dim(x)) > most_dense_elements) {
    cannot_trace("this would make a sparse matrix of ", nrow(x), " by ", ncol(x), " dense. ",
                 "If that is meant, use as.matrix()")
  }
  if (holds_traced(x)) {
    matrix_for(sparse_dense("as.matrix", matrix_numbers_of(x)), labels_of_matrix(x))
  } else {
    as.matrix(as_matrix_object(x))
  }
}

as_matrix_object <- function(x) {
  if (!is_sparse(x)) {
    return(if (is_plain_list(x)) lapply(x, as_matrix_object) else x)
  }
  Matrix::sparseMatrix(attr(x, "rows"), attr(x, "columns"), x = as.double(x$values), dims = dim(x),
                       dimnames = labels_of_matrix(x), index1 = FALSE)
}

# Functions that only move elements: as in plain-moving.R, Matrix runs them on positions.

# The position 1 has the number 1, for a unit diagonal.
move_entries <- function(f, values, is_data) {
  prepared <- function(x) {
    if (is_plain_list(x)) {
      return(lapply(x, prepared))
    }
    x <- plain_matrix(x)
    if (is_sparse(x) && !holds_traced(x)) x <- plain_matrix(as_matrix_object(x))
    if (is_sparse(x)) labelled(with_values(x, x$values), labels_of_matrix(x)) else x
  }
  values[!is_data] <- map_given(values[!is_data], known_data, "a size, a position or an option")
  arrange <- function(one, ...) {
    as_double <- \(x) if (is_plain_list(x)) lapply(x, as_double) else x + 0
    data <- lapply(lapply(list(...), as_matrix_object), as_double)
    plain_matrix(call_natively(f, replace(values, is_data, data), baseenv()))
  }
  moved <- move_elements(arrange, c(list(1), lapply(unname(values[is_data]), prepared)))
  if (!is_sparse(moved)) {
    moved
  } else if (holds_traced(moved)) {
    matrix_for(sparse_normal_form("sparseMatrix", matrix_numbers_of(moved)), attr(moved, "labels"))
  } else {
    as_matrix_object(moved)
  }
}

# A substitute for the function of Matrix with this `name`; see mover().
entry_mover <- function(name, data) {
  function(...) {
    f <- getExportedValue("Matrix", name)
    values <- arguments_given(...)
    move_entries(f, values, seq_along(values) %in% unlist(argument_places(f, values)[data]))
  }
}

# Triplets keep the entries that share a place apart, so that their values can be added later.
plain_sparse_matrix <- function(...) {
  values <- arguments_given(...)
  places <- argument_places(Matrix::sparseMatrix, values)
  names(values)[unlist(places)] <- names(places)
  values[c("repr", "giveCsparse")] <- NULL
  move_entries(Matrix::sparseMatrix, c(values, repr = "T"), c(names(values) == "x", FALSE))
}

# Without `uplo` Matrix goes by the class, and reads the lower triangle of a lower triangular one.
plain_force_symmetric <- function(x, uplo) {
  if (missing(uplo)) {
    offsets <- if (is_sparse(x)) attr(x, "rows") - attr(x, "columns")
    if (any(offsets > 0L) && !any(offsets < 0L)) cannot_trace("give forceSymmetric() its `uplo`")
    uplo <- "U"
  }
  move_entries(Matrix::forceSymmetric, list(x, uplo), c(TRUE, FALSE))
}

# `f` on the matrix, known subscripts, and perhaps a `value`.
subscripting <- function(f) {
  function(...) {
    values <- map_given(arguments_given(...), known_if_possible)
    is_data <- seq_along(values) == 1L | names_or_blank(values) == "value"
    if (is_sparse(values[[1L]]) && !holds_traced(values[!is_data])) move_entries(f, values, is_data)
  }
}

binding_matrices <- function(f) {
  \(...) move_entries(f, list(...), rep(TRUE, ...length()))
}

# A matrix whose `x` has been replaced keeps that, and the object that says what it means.
write_matrix_slot <- function(object, name, value) {
  template <- if (is_sparse(object)) attr(object, "template") else object
  # Careful code then drops the factorisation that Matrix may have cached.
  if (name == "factors" && !length(value)) {
    return(object)
  }
  if (name != "x" || is.null(template)) refuse_slot(name)
  # To call `slot<-` as a function would change the user's own matrix.
  fill <- function(x) {
    template@x <- as.vector(x)
    template
  }
  if (length(value) != length(template@x)) stop("the slot `x` must keep its length")
  result <- move_entries(fill, list(value), TRUE)
  if (is_sparse(result)) {
    result$slot <- value
    attr(result, "template") <- template
  }
  result
}

# `@`, for which a dense result of Matrix's is a plain matrix.
read_slot <- function(object, name) {
  is_dense <- is_stand_in(object) && is.matrix(object) && !isS4(object)
  if (!is_sparse(object) && !is_dense) {
    return(call_natively(`@`, list(object, name), baseenv()))
  }
  switch(name,
    Dim = dim(object), Dimnames = labels_of_matrix(object),
    x = if (is_sparse(object)) object$slot else as_vector(object)
  ) %||% refuse_slot(name)
}

refuse_slot <- function(name) {
  cannot_trace("the slot `", name, "` depends on how Matrix would store this traced matrix")
}

refuse_class <- function(...) {
  cannot_trace("the class depends on how Matrix would store this traced matrix")
}

# Whether a traced sparse matrix has one of the `classes`.
has_matrix_class <- function(classes) {
  is_certain <- classes %in% c("Matrix", "sparseMatrix")
  if (!any(is_certain) && any(endsWith(classes, "Matrix"))) refuse_class()
  any(is_certain)
}

plain_is <- function(object, ...) {
  if (!is_sparse(object)) {
    return(enter_closure(methods::is, as_code(list(object, ...)), the$plain$site))
  }
  if (...length() && is.character(..1)) has_matrix_class(..1) else refuse_class()
}

# Arithmetic

# `b` as the library broadcasts it. R repeats a vector down the columns.
scales_for <- function(a, b) {
  if (is_sparse(b) || length(b) == 1L) {
    return(if (is_sparse(b)) matrix_numbers_of(b) else numbers_in(b, integer()))
  }
  if (length(dim(b)) == 2L && !identical(dim(b), dim(a))) stop("non-conformable matrix dimensions")
  if (!length(b) || length(b) > prod(dim(a))) stop("the vector does not fit the matrix")
  sizes <- if (nrow(a) %% length(b) == 0L) nrow(a) else dim(a)
  numbers_in(recycled(b, prod(sizes)), sizes)
}

is_known_zero <- function(x) {
  is.numeric(x) && length(x) == 1L && is.null(dim(x)) && !holds_traced(x) && isTRUE(x == 0)
}

sparse_arithmetic <- function(name) {
  function(a, b) {
    if (missing(b)) {
      return(if (name == "-") sparse_arithmetic("*")(a, -1) else a)
    }
    # A sum in a loop starts from 0.
    if (name %in% c("+", "-") && (is_known_zero(a) || is_known_zero(b))) {
      return(if (is_sparse(a)) a else sparse_arithmetic(name)(b))
    }
    labelling <- if (length(unlist(labels_of_matrix(a)))) a else b
    if (name == "*" && !is_sparse(a)) {
      operands <- list(matrix_numbers_of(b), scales_for(b, a))
    } else if (switch(name, "*" = TRUE, "/" = !is_sparse(b), is_sparse(a) && is_sparse(b))) {
      operands <- list(matrix_numbers_of(a), scales_for(a, b))
    } else {
      return(NULL)
    }
    matrix_for(operate_on_sparse(name, operands[[1L]], operands[[2L]]), labels_of_matrix(labelling))
  }
}

# A function of each element keeps the pattern if it keeps 0.
on_entries <- function(f) {
  function(x, ...) {
    if (is_sparse(x) && !holds_traced(list(...)) && identical(f(0, ...), 0)) {
      labelled(with_values(x, plain_caller()(f, x$values, ...)), labels_of_matrix(x))
    }
  }
}

transposed <- function(x) {
  if (!is_sparse(x)) {
    return(if (length(dim(x)) == 2L) plain_caller()(t.default, x) else x)
  }
  labelled(new_sparse(x$values, attr(x, "columns"), attr(x, "rows"), rev(dim(x))),
           rev(labels_of_matrix(x)))
}

sparse_symmetric_part <- function(x) {
  sparse_arithmetic("/")(sparse_arithmetic("+")(x, transposed(x)), 2)
}

# A vector lies whichever way makes the product possible.
sparse_product <- function(x, y) {
  as_operand <- function(v, inner, along) {
    if (is_sparse(v) || length(dim(v)) == 2L) {
      return(matrix_numbers_of(v))
    }
    numbers_in(v, replace(c(1L, 1L), if (length(v) == inner) along else 3L - along, length(v)))
  }
  left <- as_operand(x, nrow(y), 2L)
  right <- as_operand(y, ncol(x), 1L)
  if (ncol(left) != nrow(right)) stop("non-conformable arguments")
  labels <- \(v, axis) if (length(dim(v)) == 2L) labels_of_matrix(v)[[axis]]
  matrix_for(sparse_matmul("%*%", left, right), list(labels(x, 1L), labels(y, 2L)))
}

# nolint start: object_name_linter. These have the arguments of R's own functions.

sparse_kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE) {
  if (!identical(FUN, "*") || !isFALSE(make.dimnames)) {
    return(NULL)
  }
  entries <- function(x) {
    if (!is_sparse(x)) x <- if (holds_traced(x)) matrix_numbers(x) else as.matrix(x)
    as_sparse("kronecker", x, "X")
  }
  a <- entries(X)
  b <- entries(Y)
  if (any(as.double(dim(a)) * dim(b) > largest_size)) stop("the product is too large")
  places <- \(which, size) as.vector(outer(attr(b, which), attr(a, which) * size, `+`))
  values <- nv_outer(flat_numbers(b$values), flat_numbers(a$values))
  product <- new_sparse(nv_reshape(values, length(values)), places("rows", nrow(b)),
                        places("columns", ncol(b)), dim(a) * dim(b))
  matrix_for(sparse_normal_form("kronecker", product))
}

margin_sums <- function(axis) {
  function(x, na.rm = FALSE, ...) {
    if (known_flag(na.rm) || ...length()) {
      return(NULL)
    }
    if (axis == 2L) x <- transposed(x)
    sums <- sparse_matmul("rowSums", matrix_numbers_of(x), nv_fill(1, ncol(x), "f64"))
    stand_in(sums, "double", list(names = labels_of_matrix(x)[[1L]]))
  }
}

# nolint end

sparse_diag <- function(x, ..., names = TRUE) {
  if (...length()) stop("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
  labels <- lapply(labels_of_matrix(x), `[`, seq_len(min(dim(x))))
  stand_in(sparse_diagonal("diag", matrix_numbers_of(x)), "double",
           list(names = if (names && identical(labels[[1L]], labels[[2L]])) labels[[1L]]))
}

# Systems

sparse_solution <- function(a, b, ...) {
  if (!is_sparse(a)) {
    return(NULL)
  }
  if (nrow(a) != ncol(a)) stop("'a' must be a square matrix")
  labels <- rev(labels_of_matrix(a))
  if (identical(attr(a, "rows"), seq_len(nrow(a)) - 1L) &&
        identical(attr(a, "rows"), attr(a, "columns")) && (missing(b) || is_sparse(b))) {
    inverse <- labelled(with_values(a, stand_in(1 / flat_numbers(a$values))), labels)
    return(if (missing(b)) inverse else sparse_product(inverse, b))
  }
  if (missing(b)) {
    b <- labelled(nv_sparse(seq_len(nrow(a)), seq_len(nrow(a))), list(NULL, labels[[2L]]))
  }
  b <- densified(b)
  solution <- sparse_solve("solve", matrix_numbers_of(a), matrix_numbers(b))
  if (!is.matrix(b)) {
    return(stand_in(solution, "double", list(names = labels[[1L]])))
  }
  matrix_for(solution, list(labels[[1L]], colnames(b)))
}

is_factorisation <- function(x) {
  isS4(x) && methods::is(x, "MatrixFactorization")
}

# For a known factorisation, such as that of Cholesky(), solve() is linear in `b` whatever the other
# arguments are. So Matrix can give the matrix of that map.
solve_factorised <- function(a, b, ...) {
  size <- nrow(a)
  if (size^2 > most_dense_elements) cannot_trace("give solve() this large matrix, not its factors")
  map <- plain_matrix(Matrix::solve(a, methods::as(diag(size), "generalMatrix"), ...))
  if (NROW(b) != size) stop("dimensions of 'a' and 'b' are inconsistent")
  solution <- sparse_product(as_sparse("solve", map, "a"), plain_matrix(b))
  if (is.null(dim(b))) plain_caller()(drop, solution) else solution
}

plain_sparse_determinant <- function(x, logarithm = TRUE, ...) {
  logarithm <- known_flag(logarithm)
  determinant_for(determinant.swage_sparse(matrix_numbers_of(x), logarithm), logarithm)
}

plain_sparse_det <- function(x, ...) {
  parts <- determinant.swage_sparse(matrix_numbers_of(x), logarithm = FALSE)
  stand_in(parts$sign * parts$modulus)
}

# The tables

matrix_operations <- function() {
  each <- \(names, make) sapply(names, make, simplify = FALSE)
  as_dense <- \(name) \(...) NULL
  of_values <- \(x) if (is_sparse(x)) x$values else x
  zero_keeping <- c("^", "abs", "sqrt", "sign", "expm1", "log1p", "sin", "tanh")
  operations <- c(
    each(c("+", "-", "*", "/"), sparse_arithmetic),
    each(zero_keeping, \(name) on_entries(original_of(name))),
    list(
      "%*%" = sparse_product, t = transposed, kronecker = sparse_kronecker,
      crossprod = \(x, y = NULL) sparse_product(transposed(x), y %||% x),
      tcrossprod = \(x, y = NULL) sparse_product(x, transposed(y %||% x)),
      solve = sparse_solution, determinant = plain_sparse_determinant, det = plain_sparse_det,
      diag = sparse_diag, rowSums = margin_sums(1L), colSums = margin_sums(2L),
      sum = \(...) do.call(plain_caller(), c(sum, lapply(list(...), of_values))),
      drop = \(x) if (all(dim(x) != 1L)) x, symmpart = sparse_symmetric_part,
      Cholesky = \(...) cannot_trace("for a traced matrix, use solve() or determinant()"),
      "[" = subscripting(`[`), "[<-" = subscripting(`[<-`),
      "diag<-" = \(x, value) move_entries(Matrix::`diag<-`, list(x, value = value), c(TRUE, TRUE)),
      cbind = binding_matrices(cbind), rbind = binding_matrices(rbind),
      "@" = read_slot, "@<-" = write_matrix_slot, isS4 = \(object) TRUE,
      length = \(x) prod(dim(x)), "dimnames<-" = relabelled, class = refuse_class,
      oldClass = refuse_class, is.list = \(x) FALSE, ".Internal typeof" = \(x) "S4",
      ".Internal inherits" = \(x, what, which) if (which) refuse_class() else has_matrix_class(what)
    )
  )
  dense <- c(names(s3_groups), "as.vector", "as.double", "as.numeric", "as.matrix", "as.array",
             "mean", "rowMeans", "colMeans", "chol", "norm", "is.na", "is.finite", "expm",
             "rev", "diff", "[[", "backsolve", "forwardsolve", "chol2inv", "eigen", "svd",
             "isSymmetric")
  c(operations, each(setdiff(dense, names(operations)), as_dense))
}

matrix_operation <- function(name) {
  the$matrix_operations <- the$matrix_operations %||% matrix_operations()
  the$matrix_operations[[sub("[.]default$", "", name)]]
}

# To change how a matrix is stored changes no element.
plain_as <- function(object, Class, ...) { # nolint: object_name_linter. This is R's own argument.
  keeping <- "^(d|sparse|[CRT]sparse|general|dense|dg[CRTe])?Matrix$"
  is_matrix <- is_sparse(object) || is_stand_in(object) && is.matrix(object)
  if (is_matrix && grepl(keeping, Class)) {
    object
  } else if (is_sparse(object) && Class == "matrix") {
    densified(object, TRUE)
  } else if (is_sparse(object)) {
    cannot_trace("a traced sparse matrix cannot become a \"", Class, "\"")
  } else {
    enter_closure(methods::as, as_code(list(object, Class, ...)), the$plain$site)
  }
}

plain_drop0 <- function(x, tol = 0, ...) {
  if (!is_known_zero(tol)) cannot_trace("the pattern cannot depend on the size of traced values")
  x
}

sparse_substitutes <- function() {
  moving <- list(
    Diagonal = "x", .sparseDiagonal = "x", .symDiagonal = "x", bandSparse = "diagonals",
    Matrix = "data", bdiag = "...", .bdiag = "lst", triu = "x", tril = "x", band = "x"
  )
  c(
    stats::setNames(Map(entry_mover, names(moving), moving), paste0("Matrix::", names(moving))),
    list(
      "Matrix::sparseMatrix" = plain_sparse_matrix, "Matrix::drop0" = plain_drop0,
      "Matrix::forceSymmetric" = plain_force_symmetric, "methods::as" = plain_as,
      "methods::is" = plain_is
    )
  )
}
