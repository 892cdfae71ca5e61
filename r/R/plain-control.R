# R's blocks, tests and jumps. Each takes the unevaluated arguments and the site of the call.

block_syntax <- function(args, site) {
  srcrefs <- attr(site$code, "srcref")
  value <- NULL
  for (i in seq_along(args)) {
    if (length(srcrefs) > i) site$scope$srcref <- srcrefs[[i + 1L]]
    code <- args[[i]]
    the$plain$site <- list(code = code, scope = site$scope)
    value <- if (i < length(args)) run_statement(code, site$scope) else evaluate_tail(code, site)
  }
  value
}

# The traced bool for a condition, or TRUE or FALSE if that is known.
condition_of <- function(code, site) {
  test <- value_of(code, site$scope)
  the$plain$site <- site
  if (!is_numbers(test) || !holds_traced(test)) {
    if (inherits(test, "swage_pending")) refuse_pending(test)
    return(if (test) TRUE else FALSE)
  }
  if (length(test) != 1L) if (logical(length(test))) NULL
  if (is_array(test) && peek_dtype(test) == "bool") {
    return(nv_reshape(test, integer()))
  }
  test <- numbers_in(test, integer())
  ensure_that(nv_eq(test, test), "missing value where TRUE/FALSE needed")
  test_in_kind(nv_ne(test, 0))
}

# As `if`, for a result of condition_of().
branch_on <- function(test, yes, no) {
  if (is_array(test)) branch(test, yes, no) else if (test) yes else no
}

if_syntax <- function(args, site) {
  branch_on(
    condition_of(args[[1L]], site), evaluate_tail(args[[2L]], site),
    if (length(args) > 2L) evaluate_tail(args[[3L]], site)
  )
}

# `&&` and `||`. The right side runs unless the left is `decisive`, so also after NA.
short_circuit_syntax <- function(operator, decisive) {
  function(args, site) {
    operand <- function(code) {
      x <- value_of(code, site$scope)
      the$plain$site <- site
      if (!holds_traced(x)) {
        return(x && TRUE)
      }
      x <- stand_in(numbers_of(x))
      if (length(x) != 1L) logical(length(x)) && TRUE
      x
    }
    left <- operand(args[[1L]])
    both <- function() {
      right <- operand(args[[2L]])
      call_with_values(get(operator, baseenv()), list(left, right), site)
    }
    if (!holds_traced(left)) {
      return(if (identical(left, decisive)) decisive else both())
    }
    value <- numbers_of(left)
    branch(if (decisive) nv_gt(nv_abs(value), 0) else nv_eq(value, 0), decisive, both())
  }
}

switch_syntax <- function(args, site) {
  args <- expand_dots(args, site$scope$env)
  at <- match("EXPR", names(args), nomatch = 1L)
  selector <- value_of(args[[at]], site$scope)
  the$plain$site <- site
  cases <- args[-at]
  # R says which case a selector leads to, by names, defaults and empty cases.
  numbered <- cases
  for (i in seq_along(cases)) if (!is_empty(cases[i])) numbered[[i]] <- i
  case_for <- \(selector) do.call(switch, c(list(EXPR = selector), numbered)) %||% 0L
  case <- if (holds_traced(selector) && is_numbers(selector)) {
    if (length(selector) != 1L) stop("EXPR must be a length 1 vector")
    stand_in(nv_trunc(numbers_of(selector)))
  } else {
    call_with_values(case_for, list(selector), site, NULL)
  }
  if (!holds_traced(case)) {
    return(if (case) evaluate_tail(cases[[case]], site))
  }
  from_case <- function(remaining) {
    if (!length(remaining)) {
      return(NULL)
    }
    first <- remaining[[1L]]
    branch(nv_eq(numbers_of(case), first), evaluate_tail(cases[[first]], site),
           from_case(remaining[-1L]))
  }
  from_case(unlist(Filter(is.numeric, numbered), use.names = FALSE))
}

# The exit that `break` or `next` takes from the innermost loop of this scope.
loop_exit <- function(word, scope) {
  paste(word, birth_of(scope$env)$serial)
}

control_substitutes <- function() {
  leaving <- \(word) syntax(\(args, site) jump(loop_exit(word, site$scope)))
  list(
    "{" = syntax(block_syntax), "(" = syntax(\(args, site) evaluate(args[[1L]], site$scope)),
    "if" = syntax(if_syntax), switch = syntax(switch_syntax),
    "&&" = syntax(short_circuit_syntax("&", FALSE)), "||" = syntax(short_circuit_syntax("|", TRUE)),
    "break" = leaving("break"), "next" = leaving("next"),
    "return" = syntax(function(args, site) {
      jump(site$scope$frame$exit, if (length(args)) evaluate(args[[1L]], site$scope))
    }),
    invisible = syntax(\(args, site) if (length(args)) evaluate_tail(args[[1L]], site))
  )
}
