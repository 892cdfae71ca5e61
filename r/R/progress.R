# A line on the console that shows how long work is going.

# Gives a function to call as often as one likes, with text that is evaluated only if it is shown:
# in an interactive session, after two seconds, and then five times a second. The line is cleared
# when the frame `envir` exits.
local_progress <- function(caller, envir = parent.frame()) {
  if (!is_interactive()) {
    return(function(text) NULL)
  }
  due <- seconds_elapsed() + 2
  width <- 0L
  show <- function(line) {
    message("\r", formatC(line, width = -width), if (!nzchar(line)) "\r", appendLF = FALSE)
    width <<- nchar(line)
  }
  defer(as.call(list(\() if (width) show(""))), envir)
  function(text) {
    if (seconds_elapsed() >= due) {
      due <<- seconds_elapsed() + 0.2
      show(strtrim(paste0(caller, ": ", text), getOption("width") - 1L))
    }
  }
}

is_interactive <- function() {
  interactive()
}

seconds_elapsed <- function() {
  proc.time()[[3L]]
}
