# The location of an error: the user's call as it was written, and its file and line if R has them.
#
# An error that R raises finds it on the stack. One that comes later, from a check or a derivative,
# needs it on a statement of the graph, so the library asks for it when it records such a statement.
# There it is text, "model.R:12: y[i] <- 0", and it comes back at the end of a message. Other
# operations pay nothing.

before_location <- "\n  at "

# Called from C. A loop comes to the same call again and again, so the text for each site is kept
# until the outermost task ends.
current_location <- function() {
  if (!is.null(the$plain)) {
    return(location_text(the$plain$site))
  }
  site <- find_site(frames_below_user(sys.nframe() - 1L))
  if (is.null(site)) {
    return(NULL)
  }
  by_code <- the$locations %||% (the$locations <- by_address())
  texts <- by_code[[site$code]] %||% utils::sethash(by_code, site$code, utils::hashtab())
  key <- site[names(site) != "code"]
  utils::gethash(texts, key) %||% utils::sethash(texts, key, format_location(location_of(site)))
}

# For the result of frames_below_user(): a list of the `call` and its `srcref`, each perhaps NULL.
find_location <- function(frames) {
  if (length(frames)) location_of(find_site(frames))
}

location_of <- function(site) {
  list(call = as_written(site), srcref = site$srcref)
}

# All that a location depends on: the user's call as dispatch has left it, the `srcref` of its
# statement, and the `code` of the function that made it.
find_site <- function(frames) {
  if (!length(frames)) {
    return(NULL)
  }
  frame <- frames[[length(frames)]]
  callers <- sys.parents()
  caller <- caller_of(frame, callers)
  f <- if (caller) sys.function(caller)
  code <- if (typeof(f) == "closure") body(f)
  c(without_values(frame), list(srcref = find_statement(frame, caller, callers), code = code))
}

srcref_of <- function(frame) {
  attr(sys.call(frame), "srcref")
}

# A call has the srcref of the statement that R is at. For the lazy argument of `g(a + b)` that is a
# statement of g(), and the right one is that of the call of g(). So go back through the calls that
# `caller` has made, to one whose srcref is in none of the functions that run in between.
find_statement <- function(frame, caller, callers) {
  for (made in frame:(caller + 1L)) {
    srcref <- if (made == frame || callers[[made]] == caller) srcref_of(made)
    if (is.null(srcref)) next
    between <- caller + seq_len(made - caller - 1L)
    if (!any(vapply(between, \(other) is_in_function(srcref, sys.function(other)), NA))) {
      return(srcref)
    }
  }
  NULL
}

# The first and third numbers of a srcref are its first and last lines.
is_in_function <- function(srcref, f) {
  whole <- attr(f, "srcref")
  identical(attr(srcref, "srcfile"), attr(whole, "srcfile")) &&
    srcref[[1L]] >= whole[[1L]] && srcref[[3L]] <= whole[[3L]]
}

# Dispatch changes a call. The method's name replaces the generic's, sum() gets values in place of
# its arguments, and `y[i] <- 0` loses its `y`. This gives the `call` with the generic's name and
# with `...` for values, and says what it `lacks`. An assignment comes as `*tmp*`[i] <- 0.
without_values <- function(frame) {
  call <- sys.call(frame)
  attr(call, "srcref") <- NULL
  env <- sys.frame(frame)
  generic <- env$.Generic
  if (is_string(generic)) {
    call[[1L]] <- as.name(generic)
    if (length(call) > 2L && identical(call[[2L]], quote(`*tmp*`))) {
      target <- call[-length(call)]
      target[[1L]] <- as.name(sub("<-", "", generic, fixed = TRUE))
      value <- substitute(value, env)
      return(list(call = call("<-", target, if (is_value(value)) quote(...) else value),
                  lacks = "target"))
    }
  }
  has_value <- vapply(call, is_value, NA)
  call[has_value] <- list(quote(...))
  if (has_value[[1L]]) call[[1L]] <- quote(FUN)
  list(call = call, lacks = if (any(has_value[-1L]) && !has_value[[1L]]) "arguments" else "nothing")
}

# Looks up in the code what the call lacks. Unless just one call there fits, it stays as it is.
as_written <- function(site) {
  call <- site$call
  find <- \(name, assigned) .Call(C_find_calls, site$code, site$srcref, name, assigned)
  fitting <- switch(site$lacks,
    arguments = find(call[[1L]], FALSE),
    target = Filter(\(written) is_same_assignment(written, call), find(call[[2L]][[1L]], TRUE))
  )
  if (length(unique(fitting)) == 1L) fitting[[1L]] else call
}

# Whether an item of a call is no code, but was put there by dispatch or by do.call().
is_value <- function(x) {
  !is.language(x) && !is.null(x) && !(is.atomic(x) && length(x) == 1L && !is.object(x))
}

is_same_assignment <- function(written, seen) {
  identical(written[[2L]][-2L], seen[[2L]][-2L]) &&
    (identical(seen[[3L]], quote(...)) || identical(written[[3L]], seen[[3L]]))
}

# "model.R:12", or NULL for code from the console or without srcrefs.
file_and_line <- function(srcref) {
  file <- attr(srcref, "srcfile")$filename
  if (is_string(file) && nzchar(file)) paste0(basename(file), ":", srcref[[1L]])
}

# NULL if nothing is known.
format_location <- function(location) {
  parts <- c(file_and_line(location$srcref), if (!is.null(location$call)) one_line(location$call))
  if (length(parts)) paste(parts, collapse = ": ")
}

# A long call has `...` for its long arguments, such as the body of a loop, so that it still parses.
one_line <- function(call, width = 80L) {
  lines <- \(code) deparse(code, width.cutoff = 500L, backtick = TRUE, nlines = 2L)
  is_long <- \(text, limit) length(text) > 1L || nchar(text, "bytes") > limit
  text <- lines(call)
  if (is_long(text, width)) {
    call[vapply(call, \(item) is_long(lines(item), width / 2), NA)] <- list(quote(...))
    text <- lines(call)
  }
  text[[1L]]
}

# The call in the text of a location, or NULL.
parse_location <- function(text) {
  code <- sub("^.*?:[0-9]+: ", "", text, perl = TRUE)
  call <- tryCatch(str2lang(code), error = \(error) NULL)
  if (is.call(call)) call
}
