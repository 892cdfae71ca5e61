# Who is using an array: the user, or the code of base R on the user's behalf. That decides what a
# subscript means, whether missing elements matter, and which call an error names.

is_one_of <- function(f, functions) {
  for (candidate in functions) {
    if (identical(f, candidate)) {
      return(TRUE)
    }
  }
  FALSE
}

# The frame that called frame number `frame`; 0 at the top, or if that frame has returned.
caller_of <- function(frame) {
  caller <- sys.parents()[[frame]]
  if (caller < frame) caller else 0L
}

is_base_frame <- function(frame) {
  frame > 0L && .Call(C_in_base_r, sys.frame(frame))
}

# These only hand on their caller's choice of function: in `lapply(matrices, "[", 2)` it is the user
# who takes rows. as.vector() likewise stands between its caller and its method.
is_relay <- function(frame) {
  relays <- list(lapply, sapply, vapply, mapply, .mapply, Map, Reduce, rapply, eapply, as.vector)
  is_one_of(sys.function(frame), relays)
}

# For a method to ask.
called_by_base_r <- function() {
  if (!.Call(C_in_base_r, parent.frame(2L))) {
    return(FALSE)
  }
  frame <- caller_of(sys.parent())
  while (is_base_frame(frame) && is_relay(frame)) frame <- caller_of(frame)
  is_base_frame(frame)
}

# The user's call of base R that has led to frame number `frame`, through no code but R's and the
# package's. NULL if the user called the package, or wrote that frame's function, and
# unless `relays` count, if the call is of one.
users_call <- function(frame, relays = FALSE) {
  call <- NULL
  while (frame > 0L) {
    in_base <- is_base_frame(frame)
    if (!in_base && !identical(environment(sys.function(frame)), topenv())) break
    call <- if (in_base && (relays || !is_relay(frame))) sys.call(frame)
    frame <- caller_of(frame)
  }
  call
}
