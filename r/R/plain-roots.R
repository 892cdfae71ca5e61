# The search for the root that uniroot() finds in an interval.

# The search only picks the root. The library makes it exact, and gives it derivatives.
root_between <- function(f, ends, extension, tol, limit) {
  fixed_f <- \(x) nv_stop_gradient(f(x))
  ends <- lapply(ends, lapply, nv_stop_gradient)
  is_ordered <- ends$lower$x < ends$upper$x
  if (extension != "no") {
    rising <- c(yes = 0, downX = -1, upX = 1)[[extension]]
    ends <- widened_interval(fixed_f, ends$lower, ends$upper, rising, limit)
  }
  is_bracket <- is_ordered & nv_sign(ends$lower$y) * nv_sign(ends$upper$y) <= 0
  near <- narrowed_interval(fixed_f, ends$lower, ends$upper, tol, nv_ifelse(is_bracket, limit, 0))
  root <- nv_root(f, near$best$x, nv_pmin(near$best$x, near$other$x),
                  nv_pmax(near$best$x, near$other$x))
  failing_unless(is_bracket, root)
}

# An *end* of an interval is a list of `x` and `y`, the function's value there.
either_end <- function(test, yes, no) {
  Map(nv_ifelse, list(test), yes, no) |> stats::setNames(names(yes))
}

# Moves the ends outwards, in steps that double, until the signs differ. Only a `rising` function
# can have its root below an end where it is positive. 0 means that the direction is not known.
widened_interval <- function(f, lower, upper, rising, limit) {
  must_move <- function(lower, upper) {
    if (rising) {
      return(list(rising * lower$y > 0, rising * upper$y < 0))
    }
    rep(list(nv_sign(lower$y) * upper$y > 0), 2L)
  }
  with_step <- \(end, sign) c(end, list(step = sign * 0.01 * nv_pmax(nv_abs(end$x), 1e-4)))
  moved <- function(end, moves) {
    x <- nv_ifelse(moves, end$x + end$step, end$x)
    further <- list(x = x, y = f(x), step = 2 * end$step)
    either_end(nv_is_finite(further$y), further, list(x = end$x, y = end$y, step = end$step / 2))
  }
  start <- list(lower = with_step(lower, -1), upper = with_step(upper, 1), count = numbers_of(0))
  goes_on <- \(lower, upper, count) Reduce(nv_or, must_move(lower, upper)) & count < limit
  ends <- run_while("uniroot", start, goes_on, function(lower, upper, count) {
    moves <- must_move(lower, upper)
    list(lower = moved(lower, moves[[1L]]), upper = moved(upper, moves[[2L]]), count = count + 1)
  })
  lapply(ends[c("lower", "upper")], `[`, c("x", "y"))
}

# Brent's method, which uniroot() uses too, so that both close in on the same one of several roots.
# The root is between `best` and `other`, and `last` was the best before the latest `step`.
narrowed_interval <- function(f, lower, upper, tol, limit) {
  slack_at <- \(best) 2 * .Machine$double.eps * nv_abs(best$x) + tol / 2
  arranged <- function(last, best, other, step, count) {
    swaps <- nv_abs(other$y) < nv_abs(best$y)
    list(
      last = either_end(swaps, best, last), best = either_end(swaps, other, best),
      other = either_end(swaps, best, other), step = step, count = count
    )
  }
  goes_on <- function(best, other, count, ...) {
    nv_abs(other$x - best$x) / 2 > slack_at(best) & nv_abs(best$y) > 0 & count < limit
  }
  advance <- function(last, best, other, step, count) {
    slack <- slack_at(best)
    half <- (other$x - best$x) / 2
    guess <- interpolated_step(last, best, other)
    is_good <- nv_abs(step) >= slack & nv_abs(last$y) > nv_abs(best$y) & guess * half >= 0 &
      nv_abs(guess) < nv_pmin(1.5 * nv_abs(half) - slack / 2, nv_abs(step) / 2)
    step <- nv_ifelse(is_good, guess, half)
    x <- best$x + nv_ifelse(nv_abs(step) < slack, nv_sign(half) * slack, step)
    new <- list(x = x, y = f(x))
    has_crossed <- nv_sign(new$y) == nv_sign(other$y)
    arranged(best, new, either_end(has_crossed, best, other), x - best$x, count + 1)
  }
  start <- arranged(lower, upper, lower, upper$x - lower$x, numbers_of(0))
  run_while("uniroot", start, goes_on, advance)
}

# From `best` to the root of the inverse parabola through three points, or of the line through two.
interpolated_step <- function(last, best, other) {
  term <- \(a, b) (a$x - best$x) * best$y / (a$y - best$y) * b$y / (a$y - b$y)
  secant <- (best$x - last$x) * best$y / (last$y - best$y)
  nv_ifelse(last$x == other$x, secant, term(last, other) + term(other, last))
}
