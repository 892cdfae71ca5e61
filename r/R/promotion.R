#' Promotion rules
#'
#' A rule says which data type each operand is to have. It is a function from a list of operands to
#' a list that holds a `DataType` for each, or `NULL` to leave one alone. An R value has a category
#' (bool, integer or float) but no type until a rule gives it one, so `x * 0.1` is exact for an
#' `f64` array and stays `f32` for an `f32` one.
#'
#' * `promotion_common()` gives the arrays' [common_dtype()], unless an R value is of a higher
#'   category: then that category's default.
#' * `promotion_like()` gives the type of one operand, and `promotion_dtype()` a fixed one.
#' * `promotion_rdata_common()`, the rule of the primitives, gives the one type that all arrays have
#'   already. R values must be of exactly its category.
#' * `promotion_grouped()` joins rules that cover different operands, all by name or all by
#'   position.
#' * `promotion_rule()` makes a rule of your own function.
#'
#' @param on The names or positions of the operands that the rule covers; `NULL` for all.
#' @param fallback The type for R values alone, unless they are of a higher category.
#' @param arg The name or position of an operand.
#' @param dtype A [data type][as_dtype].
#' @param coerce Whether operands may be narrowed, or brought to a lower category.
#' @param fn A function as above, which must itself honour `on`.
#' @param kind The rule's name, for printing.
#' @param ... For `promotion_grouped()`, rules. For `promotion_rule()`, what else to keep in the
#'   rule's attribute `spec`.
#' @return A `PromotionRule`.
#' @seealso [apply_promotion()]
#' @examples
#' rule <- promotion_common(fallback = "f64")
#' rule
#' rule(list(1L, 2L))
#' widest <- promotion_rule(function(args) rep(list(as_dtype("f64")), length(args)), "widest")
#' apply_promotion(list(nv_scalar(1L), 0.1), widest)
#' @name promotion
NULL

check_selection <- function(caller, on, name = deparse(substitute(on))) {
  positions <- is.numeric(on) && all(vapply(on, is_count, NA)) && all(on >= 1)
  if (!is.null(on) && !positions && !(is.character(on) && !anyNA(on))) {
    refuse(caller, "`", name, "` must hold names or positions")
  }
}

#' @rdname promotion
#' @export
promotion_rule <- function(fn, kind, on = NULL, ...) {
  check_function("promotion_rule", fn)
  if (!is_string(kind)) refuse("promotion_rule", "`kind` must be a string")
  check_selection("promotion_rule", on)
  structure(fn, class = c("PromotionRule", "function"), kind = kind, spec = list(on = on, ...))
}

#' @rdname promotion
#' @export
promotion_common <- function(on = NULL, fallback = NULL) {
  caller <- "promotion_common"
  check_selection(caller, on)
  if (!is.null(fallback)) fallback <- parse_dtype(caller, fallback)
  promotion_rule(\(args) common_targets(caller, args, on, fallback), "common", on,
                 fallback = fallback)
}

#' @rdname promotion
#' @export
promotion_like <- function(arg, on = NULL, coerce = FALSE) {
  caller <- "promotion_like"
  check_selection(caller, arg)
  if (length(arg) != 1L) refuse(caller, "`arg` must be one name or position")
  check_selection(caller, on)
  check_flag(caller, coerce)
  promotion_rule(\(args) like_targets(caller, args, arg, on, coerce), "like", on,
                 arg = arg, coerce = coerce)
}

#' @rdname promotion
#' @export
promotion_dtype <- function(dtype, on = NULL, coerce = FALSE) {
  caller <- "promotion_dtype"
  dtype <- parse_dtype(caller, dtype)
  check_selection(caller, on)
  check_flag(caller, coerce)
  promotion_rule(\(args) dtype_targets(caller, args, dtype, on, coerce), "dtype", on,
                 dtype = dtype, coerce = coerce)
}

#' @rdname promotion
#' @export
promotion_rdata_common <- function(on = NULL) {
  caller <- "promotion_rdata_common"
  check_selection(caller, on)
  promotion_rule(\(args) rdata_targets(caller, args, on), "rdata_common", on)
}

#' @rdname promotion
#' @export
promotion_grouped <- function(...) {
  caller <- "promotion_grouped"
  rules <- unname(list(...))
  if (!length(rules) || !all(vapply(rules, inherits, NA, "PromotionRule"))) {
    refuse(caller, "`...` must hold one or more rules of class PromotionRule")
  }
  selections <- lapply(rules, \(rule) attr(rule, "spec")[["on"]])
  check_group(caller, selections)
  merge_answers <- function(args) {
    answers <- lapply(rules, rule_targets, caller = caller, operands = args)
    Reduce(\(merged, answer) Map(`%||%`, merged, answer), answers)
  }
  promotion_rule(merge_answers, "grouped", unlist(selections), rules = rules)
}

#' @export
format.PromotionRule <- function(x, ...) {
  kind <- attr(x, "kind")
  spec <- attr(x, "spec")
  show <- function(selection) {
    toString(if (is.character(selection)) encodeString(selection, quote = "\"") else selection)
  }
  coerce <- if (isTRUE(spec$coerce)) "coerce"
  details <- switch(kind,
    common = sprintf("fallback %s", as.character(spec$fallback)),
    like = c(show(spec$arg), coerce),
    dtype = c(spec$dtype, coerce),
    rdata_common = character(),
    grouped = vapply(spec$rules, format, "")
  )
  name <- if (is.null(details)) kind else paste0("promotion_", kind)
  paste0(
    "<", name, if (length(details)) paste0("(", toString(details), ")"),
    if (!is.null(spec[["on"]]) && kind != "grouped") paste(" on", show(spec[["on"]])), ">"
  )
}

#' @export
print.PromotionRule <- function(x, ...) {
  print_formatted(x)
}

# The checked answer of a rule.
rule_targets <- function(caller, rule, operands) {
  if (!is.function(rule)) refuse(caller, "a promotion rule must be a function")
  targets <- rule(operands)
  valid <- is_plain_list(targets) && length(targets) == length(operands) &&
    all(vapply(targets, \(target) is.null(target) || is_dtype(target), NA))
  if (!valid) {
    refuse(
      caller, "a promotion rule must return a list with a DataType or NULL for each of the ",
      length(operands), " operands"
    )
  }
  targets
}

#' Bring operands to the types that a rule gives them
#'
#' `apply_promotion()` converts the operands that the rule covers, and leaves the others as they
#' are. The other two make arrays of all: an R value that no rule covers takes its default type, and
#' goes to the device of the arrays. In a trace they give traced values.
#'
#' @param operands A list of arrays and R numbers.
#' @param x,... Arrays or R numbers.
#' @param promote,.promote A [rule][promotion], or any function that answers as one.
#' @param device A [device][nv_device]. An array on another is an error.
#' @return A list with the operands' names; from `as_anvl_array()` one array.
#' @examples
#' apply_promotion(list(lhs = nv_scalar(1, "f64"), rhs = 2), promotion_rdata_common())
#' as_anvl_arrays(a = 1L, b = 0.5, .promote = promotion_common())
#' as_anvl_array(TRUE)
#' @export
apply_promotion <- function(operands, promote) {
  if (!is_plain_list(operands)) refuse("apply_promotion", "`operands` must be a list")
  targets <- rule_targets("apply_promotion", promote, operands)
  covered <- !vapply(targets, is.null, NA)
  operands[covered] <- apply_targets("apply_promotion", operands[covered], targets[covered])
  operands
}

#' @rdname apply_promotion
#' @export
as_anvl_arrays <- function(..., .promote = NULL) {
  operands <- list(...)
  targets <- if (!is.null(.promote)) rule_targets("as_anvl_arrays", .promote, operands)
  as_arrays("as_anvl_arrays", operands, targets, NULL)
}

#' @rdname apply_promotion
#' @export
as_anvl_array <- function(x, device = NULL, .promote = NULL) {
  if (inherits(x, "AnvlArray")) check_device("as_anvl_array", x, device)
  targets <- if (!is.null(.promote)) rule_targets("as_anvl_array", .promote, list(x = x))
  as_arrays("as_anvl_array", list(x = x), targets, device)$x
}
