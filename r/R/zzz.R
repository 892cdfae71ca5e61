# Gives the prim_*() functions rules that a user's primitive can borrow. R reads this file last,
# when they all exist.

# The library has the real rules. These reach them by calling the primitive.
builtin_rules <- function(primitive) {
  force(primitive)
  decompose <- \(...) flatten(primitive(...))
  backward <- function(inputs, outputs, grads, params, required) {
    of_inputs <- \(inputs) invoke(decompose, c(inputs, params))
    slopes <- pullback(of_inputs, unname(inputs))(unname(grads))$inputs
    replace(slopes, !required, list(NULL))
  }
  rules <- as.environment(list(stablehlo = decompose, reverse = rule_reverse(backward)))
  lockEnvironment(rules, bindings = TRUE)
  rules
}

local({
  namespace <- parent.env(environment())
  for (name in ls(namespace, pattern = "^prim_")) {
    definition <- AnvlPrimitiveDef(sub("^prim_", "", name))
    definition$rules <- builtin_rules(namespace[[name]])
    attr(namespace[[name]], "definition") <- definition
    class(namespace[[name]]) <- "AnvlPrimitive"
  }
})
