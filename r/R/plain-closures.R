# Entering closures, and the functions by which code looks at calls or evaluates other code.
#
# A closure is entered through a copy whose body calls the evaluator, with arguments that do so when
# R needs them. R itself thus matches the arguments and makes the frame, so laziness, missing(),
# parent.frame() and on.exit() keep their meaning.
#
# A *frame* records one call: the function `f`, the `args` and the `site` that called it, the
# `dispatch` that chose it if it is a method, and the name of the `exit` that return() takes.

new_frame <- function(site, ...) {
  list(site = site, exit = paste("return", next_serial()), ...)
}

enter_closure <- function(f, args, site, dispatch = NULL) {
  f <- attr(f, "entered") %||% f
  frame <- new_frame(site, f = f, args = args, dispatch = dispatch)
  inside <- list(frame = frame, srcref = attr(f, "srcref"))
  formals <- as.list(formals(f))
  for (name in names(formals)) {
    if (!is.language(formals[[name]]) || !length(all.vars(formals[[name]]))) next
    default <- list(code = formals[[name]], scope = inside, formal = name)
    formals[[name]] <- as.call(list(resume, default))
  }
  copy <- as.function(c(formals, as.call(list(run_body, inside))), environment(f))
  attr(copy, "entered") <- f
  the$plain$site <- site
  run_in(as.call(c(list(copy), as_promises(args, site$scope))), site$scope$env)
}

as_promises <- function(args, scope) {
  for (i in seq_along(args)) {
    if (!is.call(args[[i]])) next
    argument <- list(code = args[[i]], scope = scope, serial = the$plain$serial)
    args[[i]] <- as.call(list(resume, argument))
  }
  args
}

# A closure that the trace has made may outlive it.
resume <- function(site) {
  site$scope$env <- parent.frame()
  if (is.null(the$plain)) {
    return(run_in(site$code, site$scope$env))
  }
  outer <- the$plain$site
  value <- if (is.null(site$formal)) evaluate_argument(site) else evaluate_default(site)
  the$plain$site <- outer
  value
}

run_body <- function(scope) {
  scope$env <- parent.frame()
  note_birth(scope$env, scope$frame$exit)
  list2env(as.list(scope$frame$dispatch$variables), scope$env)
  run_to_return(body(scope$frame$f), scope)
}

run_to_return <- function(code, scope) {
  exit <- scope$frame$exit
  outcome <- until_jump(jump(exit, evaluate(code, scope)))
  proceed(as_finished(outcome, exit))
}

# The code that the user wrote for what as_promises() has made of it.
as_written_code <- function(code) {
  if (!is.call(code)) {
    return(code)
  }
  if (identical(code[[1L]], resume)) {
    return(code[[2L]]$code)
  }
  for (i in seq_along(code)) if (is.call(code[[i]])) code[i] <- list(as_written_code(code[[i]]))
  code
}

# substitute(), sys.call() and match.call()
quote_call <- function(args, site) {
  code <- as_written_code(run_in(site$code, site$scope$env))
  caller <- site$scope$frame$site$code
  is_entered <- is.call(code) && is.function(code[[1L]]) && !is.null(attr(code[[1L]], "entered"))
  if (is_entered && is.call(caller)) code[[1L]] <- caller[[1L]]
  code
}

run_as_written <- function(args, site) {
  run_in(site$code, site$scope$env)
}

# The arguments of a call of `f`, by the names of its formals.
matched_code <- function(f, args, scope) {
  as.list(match.call(f, as.call(c(quote(f), expand_dots(args, scope$env)))))[-1L]
}

# To eval(), return() means its own end.
evaluate_in <- function(code, env, site) {
  if (is.expression(code)) code <- as.call(c(quote(`{`), as.list(code)))
  scope <- site$scope
  scope$env <- env
  scope$frame[c("site", "exit")] <- new_frame(site)
  scope$srcref <- user_site(site)$scope$srcref
  run_to_return(code, scope)
}

new_environment <- function(items, parent) {
  items <- as.list(items)
  note_birth(list2env(items[nzchar(names_or_blank(items))], parent = parent))
}

eval_syntax <- function(quoted) {
  function(args, site) {
    args <- matched_code(eval, args, site$scope)
    given <- function(name) {
      if (name %in% names(args)) value_of(args[[name]], site$scope) else site$scope$env
    }
    code <- if (quoted) args$expr else given("expr")
    env <- given("envir")
    if (is.list(env) || is.null(env)) env <- new_environment(env, given("enclos") %||% baseenv())
    evaluate_in(code, if (is.numeric(env)) sys.frame(env) else env, site)
  }
}

local_syntax <- function(args, site) {
  args <- matched_code(local, args, site$scope)
  env <- value_of(args$envir, site$scope) %||% new_environment(NULL, site$scope$env)
  evaluate_in(args$expr, env, site)
}

do_call <- function(what, args, quote = FALSE, envir = site$scope$env) {
  site <- the$plain$site
  site$scope$env <- envir
  f <- if (is.character(what)) function_for(what, site$scope) else what
  if (inherits(args, "swage_stack")) {
    return(call_on_stack(f, args, site))
  }
  if (!is.list(args)) stop("second argument must be a list")
  args <- as.list(args)
  call_with_code(f, if (quote) as_code(args) else args, site)
}

on_exit_syntax <- function(args, site) {
  if (is_older_than_region(site$scope$env)) {
    cannot_trace("on.exit() cannot come under a traced test, or in a loop that is traced once")
  }
  at <- match("expr", names(args), nomatch = match("", names_or_blank(args)))
  if (!is.na(at)) args[at] <- as_promises(args[at], site$scope)
  run_in(as.call(c(quote(on.exit), args)), site$scope$env)
}

# R's own code ends in these. A function among the arguments would be run without the evaluator.
internal_syntax <- function(args, site) {
  inner <- args[[1L]]
  call_internal <- function(...) {
    values <- lapply(list(...), for_compiled_code)
    names(values) <- names(inner)[-1L][seq_along(values)]
    run_in(as.call(list(site$code[[1L]], as.call(c(inner[[1L]], as_code(values))))), site$scope$env)
  }
  values <- argument_values(as.list(inner)[-1L], site$scope)
  if (any(vapply(seq_along(values), \(i) is_empty(values[i]), NA))) {
    return(run_as_written(args, site))
  }
  if (is_for_matrices(paste(".Internal", inner[[1L]]), values)) {
    return(call_on_matrices(paste(".Internal", inner[[1L]]), call_internal, values, site))
  }
  call_with_values(call_internal, values, site, NULL)
}

for_compiled_code <- function(x) {
  if (typeof(x) == "closure" && !is_package_env(environment(x))) traceable(x) else x
}

closure_substitutes <- function() {
  recall <- \(args, site) call_with_code(site$scope$frame$f, args, site)
  of_variable <- \(f) watched(\(...) call_natively(f, list(...), the$plain$site$scope$env))
  list(
    "function" = syntax(run_as_written), quote = syntax(run_as_written),
    "~" = syntax(run_as_written), missing = syntax(run_as_written),
    expression = syntax(run_as_written), "::" = syntax(run_as_written),
    ":::" = syntax(run_as_written), match.arg = syntax(run_as_written),
    UseMethod = watched(syntax(use_method)),
    NextMethod = watched(syntax(next_method)), Recall = watched(syntax(recall)),
    substitute = watched(syntax(quote_call)), sys.call = watched(syntax(quote_call)),
    match.call = watched(syntax(quote_call)), eval = watched(syntax(eval_syntax(FALSE))),
    evalq = watched(syntax(eval_syntax(TRUE))), local = watched(syntax(local_syntax)),
    eval.parent = watched(syntax(\(args, site) enter_closure(eval.parent, args, site))),
    do.call = watched(taking("stack", do_call)), on.exit = watched(syntax(on_exit_syntax)),
    .Internal = syntax(internal_syntax), get = of_variable(get), get0 = of_variable(get0),
    mget = of_variable(mget), match.fun = watched(syntax(match_fun_syntax)),
    forceAndCall = syntax(\(args, site) {
      call_with_code(value_of(args[[2L]], site$scope), args[-(1:2)], site)
    })
  )
}

# It looks for a name in the caller of its caller.
match_fun_syntax <- function(args, site) {
  f <- value_of(args[[1L]], site$scope)
  if (is.function(f)) f else run_as_written(args, site)
}
