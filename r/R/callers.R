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
caller_of <- function(frame, callers = sys.parents()) {
  caller <- callers[[frame]]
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

# The frames that have led to frame number `frame` through no code but R's and the package's, from
# that one outwards. So the last is the call that the user made. None if the user wrote the function
# of `frame`.
frames_below_user <- function(frame) {
  callers <- sys.parents()
  package <- topenv()
  frames <- integer()
  while (frame > 0L) {
    env <- sys.frame(frame)
    if (!identical(topenv(env, NULL), package) && !.Call(C_in_base_r, env)) break
    frames <- c(frames, frame)
    frame <- caller_of(frame, callers)
  }
  frames
}

# Among those, the call of a function of base R that has no way with arrays. NULL if the user called
# the package, or had base R call a closure such as a jitted function, and unless `relays` count, if
# the call is of one.
base_r_call <- function(frames, relays = FALSE) {
  call <- NULL
  for (frame in frames) {
    in_base <- is_base_frame(frame)
    if (!in_base && !identical(environment(sys.function(frame)), topenv())) break
    call <- if (in_base && (relays || !is_relay(frame))) sys.call(frame)
  }
  call
}
