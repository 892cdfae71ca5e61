# Errors, checks and calls that the other files share.

# In the order of sw_status.
error_kinds <- c(
  "argument", "device", "stale", "derivative", "memory", "limit", "io", "unavailable", "backend",
  "cancelled", "user"
)

# `base_call` is the user's call of base R, if that is to blame.
raise_error <- function(message, status = 1L, frames = frames_below_user(sys.nframe() - 1L),
                        base_call = base_r_call(frames), location = find_location(frames)) {
  # The evaluator of plain R knows better where it is, and adds that.
  if (!is.null(the$plain)) base_call <- location <- NULL
  # The glue limits a message in bytes, which may cut a character.
  if (!validUTF8(message)) message <- iconv(enc2utf8(message), "UTF-8", "UTF-8", sub = "")
  # The glue cuts a long message by bytes.
  if (!validEnc(message)) message <- iconv(message, "UTF-8", "UTF-8", sub = "?")
  # The location of a statement, which the library knows, is nearer the cause than the stack is.
  parts <- regmatches(message, regexpr(before_location, message, fixed = TRUE), TRUE)[[1L]]
  message <- parts[[1L]]
  if (!is.null(base_call)) message <- in_users_terms(message, base_call)
  call <- location$call
  if (length(parts) > 1L) {
    place <- parts[[2L]]
    call <- parse_location(place) %||% call
  } else {
    # Outside a trace, R's own "Error in" says all but the line.
    is_news <- .Call(C_tracing) || !is.null(file_and_line(location$srcref))
    place <- if (is_news) format_location(location)
  }
  message <- paste(c(message, place), collapse = before_location)
  class <- c(paste0("swage_error_", error_kinds[status]), "swage_error")
  error <- errorCondition(message, class = class, call = call)
  note_failure(error)
  stop(error)
}

# An error under the name of the function that the user called.
refuse <- function(caller, ..., kind = "argument") {
  raise_error(paste0(caller, ": ", ...), match(kind, error_kinds))
}

ticks <- function(names) {
  if (length(names)) toString(paste0("`", names, "`")) else "nothing"
}

is_string <- function(x) {
  is.character(x) && length(x) == 1L && !is.na(x)
}

is_count <- function(x) {
  is_number <- is.numeric(x) && !is_array(x) && length(x) == 1L
  is_number && is.finite(x) && x >= 0 && x == trunc(x)
}

is_plain_list <- function(x) {
  is.list(x) && !is.object(x)
}

names_or_blank <- function(x) {
  names(x) %||% character(length(x))
}

is_uniquely_named <- function(x) {
  all(nzchar(names_or_blank(x))) && !anyDuplicated(names(x))
}

check_function <- function(caller, x, name = deparse(substitute(x))) {
  if (!is.function(x)) refuse(caller, "`", name, "` must be a function")
}

check_flag <- function(caller, x, name = deparse(substitute(x))) {
  if (is_array(x) || !isTRUE(x) && !isFALSE(x)) refuse(caller, "`", name, "` must be TRUE or FALSE")
}

# For a method whose generic has `...`. An argument that was ignored would change what a call means.
check_no_dots <- function(.caller, ...) {
  if (...length()) {
    named <- setdiff(...names(), "")
    extra <- if (length(named)) ticks(named) else "further arguments"
    refuse(.caller, "takes no ", extra, " for an array")
  }
}

# As do.call(), but the call holds no values: messages and tracebacks stay short.
invoke <- function(f, args) {
  items <- lapply(seq_along(args), \(i) call("[[", quote(args), i))
  eval(as.call(c(quote(f), stats::setNames(items, names(args)))))
}

# Evaluates the call `expression` when the frame `envir` exits.
defer <- function(expression, envir) {
  do.call(on.exit, list(expression, add = TRUE, after = FALSE), envir = envir)
}

# Sets an option until the frame `envir` exits, and returns its former value.
local_option <- function(name, value, envir = parent.frame()) {
  former <- options(stats::setNames(list(value), name))
  defer(as.call(list(options, former)), envir)
  invisible(former[[1L]])
}
