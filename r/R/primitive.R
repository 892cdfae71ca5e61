#' Define a primitive
#'
#' A primitive stays one statement in a graph, with rules of its own. `fn` brings its operands to
#' their types, as with [apply_promotion()], and records the statement with `graph_desc_add()`; in
#' it, `self` is the primitive's definition. Rules are set afterwards, by reference:
#'
#' * `p[["stablehlo"]]` is a function of the operands by position, then the parameters by name, and
#'   `output_types` if it has that formal. It gives a list of outputs in terms of other operations:
#'   `hlo_*()`, `prim_*()` or `nv_*()`. Every back end runs this rule, and without the next two
#'   derivatives go through it.
#' * `p[["reverse"]]` comes from `rule_reverse()`. Forward mode and higher orders are derived from
#'   it.
#' * `p[["tangent"]]` is the rule for forward mode: a function of `inputs`, `outputs`, `tangents`
#'   and `params` that gives a list with the tangent of each output, and is linear in `tangents`.
#'   Without a `"reverse"` rule, reverse mode is derived from it.
#'
#' The rules of swage's own primitives, such as `prim_mul[["reverse"]]`, can be read and not set.
#'
#' @param name The primitive's name.
#' @param fn A function. Each formal that takes no array must be in `static`.
#' @param subgraphs The names of parameters that hold graphs.
#' @param static As for [jit()].
#' @param register Has no effect: a graph holds the rules that it needs.
#' @param primitive A primitive or its definition.
#' @param args A list of operands. R values take their default type.
#' @param params A named list of static values.
#' @param infer_fn A function of the operands' [avals][nv_aval] and the parameters that checks them,
#'   and gives a list with an aval for each output.
#' @param desc Has no effect: the statement goes to the trace under way.
#' @param device The [device][nv_device] on which the program must run, if any.
#' @param backward A function of `inputs`, `outputs`, `grads`, `params` and `required`, which flags
#'   the inputs that need a gradient. It gives a list with a gradient, or `NULL`, for each input.
#' @param forward Instead of `backward`, a function of `inputs`, `params` and `required` that gives
#'   `list(outputs = , backward = )`. It may be called more than once.
#' @return `new_primitive()` gives a jitted function of class `AnvlPrimitive`, and
#'   `graph_desc_add()` a list of traced values.
#' @examples
#' prim_square <- new_primitive("square", function(x) {
#'   graph_desc_add(self, list(x = x), infer_fn = function(x) list(x))[[1]]
#' })
#' prim_square[["stablehlo"]] <- function(x) list(x * x)
#' prim_square[["reverse"]] <- rule_reverse(function(inputs, outputs, grads, params, required) {
#'   list(2 * inputs[[1]] * grads[[1]])
#' })
#' prim_square(3)
#' gradient(prim_square)(3)
#' @export
new_primitive <- function(name, fn, subgraphs = character(), static = character(),
                          register = TRUE) {
  if (typeof(fn) != "closure") refuse("new_primitive", "`fn` must be a function")
  definition <- AnvlPrimitiveDef(name, subgraphs)
  environment(fn) <- list2env(list(self = definition), parent = environment(fn))
  structure(jit(fn, static), class = c("AnvlPrimitive", "JitFunction"), definition = definition)
}

#' @rdname new_primitive
#' @export
AnvlPrimitiveDef <- function(name, subgraphs = character()) {
  if (!is_string(name)) refuse("AnvlPrimitiveDef", "`name` must be a string")
  if (!is.character(subgraphs)) refuse("AnvlPrimitiveDef", "`subgraphs` must hold names")
  definition <- list(name = name, subgraphs = subgraphs, rules = new.env(parent = emptyenv()))
  structure(definition, class = "AnvlPrimitiveDef")
}

definition_of <- function(caller, primitive) {
  definition <- attr(primitive, "definition") %||% primitive
  if (!inherits(definition, "AnvlPrimitiveDef")) {
    refuse(caller, "`primitive` must come from new_primitive()")
  }
  definition
}

rules_of <- function(caller, primitive, key) {
  keys <- c("stablehlo", "reverse", "tangent", "quickr")
  if (!is_string(key) || !key %in% keys) refuse(caller, "a primitive's rules are ", ticks(keys))
  definition_of(caller, primitive)$rules
}

#' @export
`[[.AnvlPrimitiveDef` <- function(x, i, ...) {
  rules_of("[[", x, i)[[i]]
}

#' @export
`[[<-.AnvlPrimitiveDef` <- function(x, i, ..., value) {
  rules <- rules_of("[[<-", x, i)
  if (environmentIsLocked(rules)) {
    refuse("[[<-", "swage's own primitives take no new rules; see prim_custom_gradient()")
  }
  valid <- if (i == "reverse") inherits(value, "anvl_rule_reverse") else is.function(value)
  if (!valid && !is.null(value)) {
    refuse("[[<-", "the `reverse` rule must come from rule_reverse(), and others be functions")
  }
  rules[[i]] <- value
  x
}

#' @export
`[[.AnvlPrimitive` <- `[[.AnvlPrimitiveDef`

#' @export
`[[<-.AnvlPrimitive` <- `[[<-.AnvlPrimitiveDef`

#' @export
print.AnvlPrimitiveDef <- function(x, ...) {
  cat("<", class(x)[[1L]], ":", definition_of("print", x)$name, ">\n", sep = "")
  invisible(x)
}

#' @export
print.AnvlPrimitive <- print.AnvlPrimitiveDef

#' @rdname new_primitive
#' @export
rule_reverse <- function(backward = NULL, forward = NULL) {
  if (is.null(backward) == is.null(forward) || !is.function(backward %||% forward)) {
    refuse("rule_reverse", "exactly one of `backward` and `forward` must be a function")
  }
  structure(list(backward = backward, forward = forward), class = "anvl_rule_reverse")
}

#' @rdname new_primitive
#' @export
graph_desc_add <- function(primitive, args, params = list(), infer_fn, desc = NULL,
                           device = NULL) {
  definition <- definition_of("graph_desc_add", primitive)
  caller <- paste0("prim_", definition$name)
  check_function(caller, infer_fn)
  args <- as_arrays(caller, args, NULL, device)
  types <- withCallingHandlers(
    invoke(infer_fn, c(lapply(args, to_abstract, pure = TRUE), params)),
    error = \(error) refuse(caller, conditionMessage(error))
  )
  if (!is_plain_list(types) || !all(vapply(types, inherits, NA, "AbstractArray"))) {
    refuse(caller, "`infer_fn` must return a list of avals")
  }
  reverse <- definition[["reverse"]]
  apply_primitive(
    caller, definition$name,
    decompose = decompose_callback(caller, definition[["stablehlo"]]),
    reverse = reverse_callback(caller, reverse, names(args)),
    forward = forward_callback(caller, reverse$forward, names(args)),
    tangent = tangent_callback(caller, definition[["tangent"]], names(args)),
    args, params, types, device
  )
}

rule_result <- function(caller, result, rule) {
  if (!is_plain_list(result)) refuse(caller, "the `", rule, "` rule must return a list")
  unname(result)
}

flags <- function(required) {
  vapply(required, as.logical, NA)
}

decompose_callback <- function(caller, rule) {
  if (is.null(rule)) {
    return(NULL)
  }
  function(call) {
    local_platform(lowering_platform())
    types <- if ("output_types" %in% formal_names(rule)) list(output_types = call$types)
    rule_result(caller, invoke(rule, c(unname(call$inputs), call$params, types)), "stablehlo")
  }
}

run_forward <- function(caller, forward, call, names) {
  result <- forward(stats::setNames(call$inputs, names), call$params, flags(call$required))
  if (!is_plain_list(result) || !is.list(result$outputs) || !is.function(result$backward)) {
    refuse(caller, "`forward` must return list(outputs = , backward = )")
  }
  result
}

forward_callback <- function(caller, forward, names) {
  force(names)
  if (!is.null(forward)) \(call) list(run_forward(caller, forward, call, names)$outputs, NULL)
}

# The `backward` that `forward` returns closes over values of the trace that it was made in, so it
# is made again in this one. Simplification merges the work that the two share.
reverse_callback <- function(caller, rule, names) {
  force(names)
  if (is.null(rule)) {
    return(NULL)
  }
  function(call) {
    backward <- rule$backward %||% run_forward(caller, rule$forward, call, names)$backward
    inputs <- stats::setNames(call$inputs, names)
    grads <- backward(inputs, call$outputs, call$grads, call$params, flags(call$required))
    rule_result(caller, grads, "reverse")
  }
}

tangent_callback <- function(caller, rule, names) {
  force(names)
  if (is.null(rule)) {
    return(NULL)
  }
  function(call) {
    inputs <- stats::setNames(call$inputs, names)
    tangents <- rule(inputs, call$outputs, stats::setNames(call$tangents, names), call$params)
    rule_result(caller, tangents, "tangent")
  }
}

#' Give a function a derivative of your own
#'
#' Both evaluate `fn` on `args`, and have derivatives use `rule`. For `prim_custom_gradient()` that
#' runs backwards, from the result to the arguments, and must be linear in `grad`. For
#' `prim_custom_tangent()` it runs forwards, and must be linear in `tangents`. Either way, the other
#' mode and higher orders are derived from it. A derivative in what `fn` closes over is that of
#' `fn`.
#'
#' @param args A named list of arrays, R numbers or [trees] of them.
#' @param fn A function that takes the items of `args` by name.
#' @param rule A function that takes them too, and by name `out`, the result; `grad`, its cotangent;
#'   and `required`, a named logical that flags the items whose gradient is needed. It gives a named
#'   list of those gradients. The rule of `prim_custom_tangent()` takes the items, `out`, and
#'   `tangents`, a list like `args` with zeros for what is constant. It gives the tangent of `out`.
#' @param forward Optionally, a function of the items and `required` that stands in for `fn` where
#'   that is differentiated, and gives `list(out, residuals)`. `rule` then takes `residuals` too.
#' @return The result of `fn`.
#' @examples
#' damp_gradient <- function(x) {
#'   prim_custom_gradient(
#'     list(x = x),
#'     fn = function(x) x,
#'     rule = function(x, out, grad, required) list(x = grad / 10)
#'   )
#' }
#' gradient(function(x) damp_gradient(x)^2)(3)
#'
#' softplus <- function(x) {
#'   prim_custom_tangent(
#'     list(x = x),
#'     fn = function(x) log1p(exp(x)),
#'     rule = function(x, out, tangents) nv_plogis(x) * tangents$x
#'   )
#' }
#' gradient(softplus)(1000)
#' @export
prim_custom_gradient <- function(args, fn, rule, forward = NULL) {
  caller <- "prim_custom_gradient"
  check_custom(caller, args, fn, rule)
  if (!is.null(forward)) check_function(caller, forward)

  call_rule <- function(call) {
    extra <- list(out = call$out, grad = call$grad, required = flags(call$required))
    if (!is.null(forward)) extra["residuals"] <- list(call$residuals)
    invoke(rule, c(call$args, extra))
  }
  call_forward <- function(call) {
    result <- invoke(forward, c(call$args, list(required = flags(call$required))))
    if (!is_plain_list(result) || length(result) != 2L) {
      refuse(caller, "`forward` must return list(out, residuals)")
    }
    if (setequal(names(result), c("out", "residuals"))) result[c("out", "residuals")] else result
  }
  run_task(
    caller, custom_gradient_begin(caller, args, call_rule, if (!is.null(forward)) call_forward),
    \(traced) invoke(fn, with_namings_of(traced, args))
  )
}

#' @rdname prim_custom_gradient
#' @export
prim_custom_tangent <- function(args, fn, rule) {
  caller <- "prim_custom_tangent"
  check_custom(caller, args, fn, rule)
  call_rule <- \(call) invoke(rule, c(call$args, call[c("out", "tangents")]))
  run_task(
    caller, custom_tangent_begin(caller, args, call_rule),
    \(traced) invoke(fn, with_namings_of(traced, args))
  )
}

check_custom <- function(caller, args, fn, rule) {
  if (!is_plain_list(args) || !is_uniquely_named(args)) {
    refuse(caller, "`args` must be a list with distinct names")
  }
  check_function(caller, fn)
  check_function(caller, rule)
}
