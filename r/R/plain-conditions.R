# Errors, handlers and side effects in plain R, and where an error happened.

# Locations

is_base_site <- function(site) {
  .Call(C_in_base_r, site$scope$env) || isTRUE(site$scope$frame$is_entry)
}

# The user's call that has led to `site` through R's own code.
user_site <- function(site) {
  while (is_base_site(site) && !is.null(site$scope$frame$site)) site <- site$scope$frame$site
  site
}

location_at <- function(site) {
  site <- user_site(site)
  list(call = if (!isTRUE(site$scope$frame$is_entry)) site$code, srcref = site$scope$srcref)
}

# The library asks at each subscript, so the text for each call is kept.
location_text <- function(site) {
  site <- user_site(site)
  texts <- the$plain$locations
  if (!is.call(site$code)) {
    return(format_location(location_at(site)))
  }
  texts[[site$code]] %||% utils::sethash(texts, site$code, format_location(location_at(site)))
}

# The text of the location of `site`, and then those of the calls that led there.
trail_of <- function(site, most = 10L) {
  trail <- character()
  while (!is.null(site) && length(trail) < most) {
    site <- user_site(site)
    trail <- c(trail, format_location(location_at(site)))
    site <- site$scope$frame$site
  }
  unique(trail)
}

# Errors

# R has tried to read the elements of a stand-in.
refuse_reading <- function() {
  call <- user_site(the$plain$site)$code
  name <- if (is.call(call) && is.language(call[[1L]])) paste0(deparse1(call[[1L]]), "()")
  cannot_trace(
    name %||% "this code", " cannot take a traced value here. ?traceable lists the functions that ",
    "can, and register_traceable() adds one"
  )
}

# An error that R would raise too, under a traced test, is raised when the program gets there. Any
# other gains its location, and goes on.
handle_error <- function(error) {
  if (inherits(error, "stackOverflowError")) {
    return()
  }
  site <- error$site %||% the$plain$site
  if (!inherits(error, "swage_error") && is_under_test()) {
    the$plain$leave(list(error = error, site = site))
  }
  if (!is.null(error$site)) {
    return()
  }
  trail <- trail_of(site)
  message <- conditionMessage(error)
  error$reason <- paste0(message, if (length(trail)) paste0(", at ", trail[[1L]]))
  prefixes <- c(before_location, rep("\n  called from ", length(trail)))[seq_along(trail)]
  error$message <- paste0(message, paste0(prefixes, trail, collapse = ""))
  error[c("call", "site", "bare_message")] <- list(location_at(site)$call, site, message)
  stop(error)
}

# Evaluates the `code` of a whole session. An argument whose error was put off until run time is
# evaluated again if another path needs it, of which R would warn.
guarding_session <- function(code) {
  restarting <- gettext("restarting interrupted promise evaluation", domain = "R")
  muffle <- \(warning) if (conditionMessage(warning) == restarting) invokeRestart("muffleWarning")
  tryCatch(withCallingHandlers(code, warning = muffle), stackOverflowError = function(error) {
    withCallingHandlers(error = handle_error, cannot_trace(
      "a function calls itself too deeply, or to a depth that a traced value decides. Write a loop"
    ))
  })
}

fail_at_run_time <- function(failure) {
  the$plain$site <- failure$site
  the$plain$deferred <- failure$error
  ensure_that(FALSE, failure$error$bare_message %||% conditionMessage(failure$error))
  no_outcome()
}

# A list of the values of `args` that are known, with the code of the others as text.
values_or_text <- function(args, site) {
  lapply(expand_dots(args, site$scope$env), function(code) {
    value <- value_if_traceable(code, site)
    if (holds_traced(value)) ticks(deparse1(code)) else value
  })
}

value_if_traceable <- function(code, site) {
  earlier <- the$failure
  tryCatch(value_of(code, site$scope), swage_error = function(error) {
    forget_failure(earlier)
    new_pending("unusable", reason = error$bare_message %||% conditionMessage(error))
  })
}

stop_syntax <- function(args, site) {
  values <- values_or_text(args, site)
  the$plain$site <- site
  call_natively(stop, values, site$scope$env)
}

stopifnot_syntax <- function(args, site) {
  args <- expand_dots(args, site$scope$env)
  if ("exprs" %in% names(args)) args <- as.list(args$exprs)[-1L]
  for (i in seq_along(args)) {
    holds <- value_of(args[[i]], site$scope)
    the$plain$site <- site
    if (inherits(holds, "swage_choice")) holds <- map_choice(holds, isTRUE)
    message <- names_or_blank(args)[[i]]
    if (!nzchar(message)) {
      verb <- if (length(holds) > 1L) "are not all TRUE" else "is not TRUE"
      message <- paste(deparse1(args[[i]]), verb)
    }
    if (is.logical(holds) && holds_traced(holds)) {
      ensure_that(nv_eq(numbers_of(holds), 1), message)
    } else if (inherits(holds, "swage_pending")) {
      refuse_pending(holds)
    } else if (!is.logical(holds) || !isTRUE(all(holds))) {
      stop(message)
    }
  }
}

# Handlers

# A handler must not turn a failure to trace into a value. Nor can it wait for a run-time warning.
try_catch_syntax <- function(args, site) {
  args <- matched_code(tryCatch, args, site$scope)
  classes <- setdiff(names(args), c("", "expr", "finally", "error", "interrupt"))
  refuse_signal <- function(condition) {
    if (inherits(condition, classes) && !inherits(condition, c("error", "interrupt"))) {
      cannot_trace("tryCatch() cannot handle this in traced code: ", conditionMessage(condition))
    }
  }
  outcome <- tryCatch(finally = run_statement(args$finally, site$scope), until_jump(
    withCallingHandlers(evaluate(args$expr, site$scope), condition = refuse_signal)
  ))
  proceed(outcome)
}

try_syntax <- function(args, site) {
  evaluate(matched_code(try, args, site$scope)$expr, site$scope)
}

# R's own function can run, with arguments that come back to the evaluator.
around <- function(f) {
  syntax(function(args, site) {
    run_in(as.call(c(list(f), as_promises(args, site$scope))), site$scope$env)
  })
}

# Side effects happen while the function is traced. So a loop that has one is unrolled, and one
# under a traced test is an error. Text is only for the eye, and is left out there instead.

is_unconditional <- function() {
  the$plain$region$kind == "function"
}

refuse_effect <- function(site) {
  cannot_trace(
    deparse1(site$code[[1L]]), "() is a side effect, which cannot ",
    if (is_under_test()) "depend on a traced test" else "be traced once for all steps"
  )
}

effect_syntax <- function(args, site) {
  if (!is_unconditional()) refuse_effect(site)
  run_in(as.call(c(site$code[[1L]], as_promises(args, site$scope))), site$scope$env)
}

# R's generator may be used where the code has set its seed. A step would draw the same numbers each
# time, and after draws on one path it is not known which numbers come next.
check_draws <- function(region) {
  state <- generator_state()
  if (identical(state, region$generator)) {
    return()
  }
  if (endsWith(region$kind, "step") || !identical(state, the$plain$last_draw %||% state)) {
    cannot_trace("R's random numbers would be drawn in an order that depends on a traced value")
  }
  the$plain$last_draw <- state
}

# Whether text is to be written now. A loop with no known end cannot be unrolled.
may_write <- function(args, site) {
  kinds <- open_kinds()
  is_file <- any(c("file", "con") %in% names(args))
  if (!is_unconditional() && (is_file || "step" %in% kinds && !"open step" %in% kinds)) {
    refuse_effect(site)
  }
  is_unconditional()
}

reporting <- function(f) {
  watched(syntax(function(args, site) {
    if (if (identical(f, warning)) is_unconditional() else may_write(args, site)) {
      call_natively(f, values_or_text(args, site), site$scope$env)
    }
  }))
}

# Traced numbers are printed when the program runs.
print_syntax <- function(args, site) {
  x <- value_if_traceable(args[[1L]], site)
  the$plain$site <- site
  if (is_numbers(x) && holds_traced(x)) {
    nv_print(numbers_of(x))
  } else if (inherits(x, "swage_pending") && the$plain$has_buffers) {
    refuse_growth()
  } else if (!holds_traced(x) && may_write(args, site)) {
    call_natively(print, c(list(x), values_or_text(args[-1L], site)), site$scope$env)
  }
  x
}

condition_substitutes <- function() {
  effects <- c(
    "options", "Sys.setenv", "Sys.sleep", "delayedAssign", "makeActiveBinding",
    "attach", "source", "saveRDS", "save", "write", "utils::write.table", "utils::write.csv",
    "utils::setTxtProgressBar", "plot", "graphics::lines", "graphics::points", "browser"
  )
  reports <- c("cat", "message", "warning", "writeLines", "utils::str", "utils::flush.console")
  c(
    sapply(effects, \(name) watched(syntax(effect_syntax)), simplify = FALSE),
    sapply(reports, \(name) reporting(original_of(name)), simplify = FALSE),
    list(
      print = watched(syntax(print_syntax)), stop = syntax(stop_syntax),
      stopifnot = syntax(stopifnot_syntax), tryCatch = syntax(try_catch_syntax),
      try = syntax(try_syntax), suppressWarnings = around(suppressWarnings),
      suppressMessages = around(suppressMessages), withCallingHandlers = around(withCallingHandlers)
    )
  )
}
