# Random programs in plain R, for which base R is the oracle.
#
# A program is text from a grammar below, in which <S> stands for any form of the kind S. The
# first form of each kind is the one to take when the nesting is deep enough. Values go through
# bounded functions on their way into a variable, so that rounding errors stay small.

general_grammar <- list(
  # One number
  S = c(
    "<x>", "<x>", "<x>", "(<S> + <S>)", "(<S> - <S>)", "(<S> * <S>)", "(<S> / (2 + sin(<S>)))",
    "-<x>", "exp(cos(<S>))", "abs(<S>)", "log1p((<S>)^2)", "sum(<V>)", "mean(<V>)", "max(<W>)",
    "min(<S>, <S>)", "prod(sin(<W>))", "sum(<V>, na.rm = TRUE)", "sum(y * <S>, na.rm = TRUE)",
    "<V>[<I>]", "<V>[[<I>]]", "<W>[<J>]", "<W>[[<J>]]", "w[<T>]", "p[[<T>]]", "p[g[<I>]]",
    "<M>[<J>, <J>]", "<M>[<I> + 2]", "m[<I>, 'z']", "d$z[<I>]", "d[<I>, 'k']", "sum(<V>[-<I>])",
    "sum(<V>[<L>], na.rm = TRUE)", "sum(sin(<V>[which(<L>)]))", "sum(m[<L>, ] %*% <W>)",
    "sum(<V>[id == <J>])", "sum(<L>, na.rm = TRUE)", "(<B> + <B>)", "(if (<B>) <S> else <S>)",
    "ifelse(<B>, <S>, <S>)", "switch(<J>, <S>, <S>, <S>)", "switch(<T>, a = <S>, b = , <S>)",
    "clip(<S>)", "clip(<S>, to = <S>)", "bump(<S>)", "link(<S>)", "(maybe %||% <S>)",
    "with(as.list(p), a * <S> + c)", "do.call(sum, list(<S>, <W>))", "dnorm(<S>, <S>, log = TRUE)",
    "Reduce(function(a, x) sin(a) * x + <S>, <W>, 0)", "local({ s <- <S>; s * u })",
    "tryCatch(<S>, error = function(error) stop(error))", "(function() { <A>; <S> })()",
    "sum(grown)", "(count %% 3L)", "size(structure(list(<S>), class = 'boxed'))"
  ),
  x = c("s", "u", "s", "u", "p[1]", "p['b']", "p[['c']]", "0.35", "2L", "l$one", "e$one", "<i>"),
  # Six numbers, three numbers, and a 3 by 3 matrix
  V = c(
    "<v>", "<v>", "<v>", "(<V> * <S>)", "(<V> + <W>)", "sin(<V>)", "rev(<V>)", "cumsum(<V>)",
    "c(<W>, <W>)", "rep(<W>, each = 2)", "<W>[g]", "ifelse(<L>, <V>, <S>)", "pmax(<V>, <S>)",
    "drop(m %*% <W>)", "replace(<V>, <I>, <S>)", "c(<S>, <V>[-1])", "<M>[c(0, 2:7)]",
    "sapply(1:6, function(<+>) <S>)", "mapply(function(a, b) a * b + <S>, <V>, 1:2)",
    "(if (<B>) <V> else <V>)", "apply(m, 1, function(row) sum(row * <W>))"
  ),
  v = c("v", "z", "v", "k", "d$z", "m[, 2]"),
  W = c(
    "<w>", "<w>", "<w>", "(<W> * <W>)", "(<S> - <W>)", "c(<S>, x = <S>, 1)", "<V>[-(2:4)]",
    "<V>[c(TRUE, FALSE)]", "<V>[<J> + 0:2]", "<M>[<J>, ]", "<M>[, <J>]", "diag(<M>)", "m[<I>, ]",
    "rowSums(<M>)", "vapply(<W>, function(x) x * <S>, 0)", "unlist(lapply(1:3, function(<+>) <S>))"
  ),
  w = c("p", "w", "l$three"),
  M = c("a", "a", "t(<M>)", "(<M> * <W>)", "outer(<W>, <W>)", "cbind(<W>, 1, <W>)", "diag(<W>)"),
  # One logical, and six
  B = c(
    "(<x> > 0.3123)", "(<S> > 0.3123)", "(<S> < 0.8371)", "flag", "!flag", "(<B> && <B>)",
    "(<B> || <B>)", "(<B> & <B>)", "(<I> == <I>)", "is.na(y[<I>])", "(g[<I>] == 'a')",
    "(<T> != <T>)", "(<I> %in% c(2, 3))", "any(<L>, na.rm = TRUE)", "isTRUE(y[<I>] > <S> + 1e-3)",
    "is.null(maybe)"
  ),
  L = c("(<V> > 0.3123)", "(z < <S> + 1e-3)", "(id != <J>)", "(!is.na(y) & y > <S> + 1e-3)"),
  # A position up to 6, one up to 3, and one of the names of `p`
  I = c("<i>", "<i>", "<i>", "(7 - <i>)", "(k[<I>] + 1L)", "(count %% 6L + 1L)", "(<J> + 3 * <B>)"),
  J = c("(<i> %% 3 + 1)", "2", "id[<I>]", "(1 + <B>)", "as.integer(g[<I>])"),
  T = c("text", "'b'", "ch[<I>]", "names(p)[<J>]", "(if (<B>) 'a' else 'c')"),
  # Assignments
  A = c(
    "s <- sin(<S>)", "s <- s / 2 + sin(<S>)", "u <- cos(<S>)", "u <- <B>", "s <- <I>",
    "v <- sin(<V>)", "v[<I>] <- sin(<S>)", "v[[<I>]] <- cos(<S>)", "v[<L>] <- sin(<S>)",
    "v[-<I>] <- <x>", "w[] <- sin(<W>)", "w[<T>] <- sin(<S>)", "w[<J>] <- NA; w[is.na(w)] <- 1",
    "a <- sin(<M>)", "a[<J>, ] <- sin(<W>)", "a[<J>, <J>] <- sin(<S>)", "diag(a) <- cos(<W>)",
    "l$one <- sin(<S>)", "l$three[<J>] <- sin(<S>)", "e$one <- sin(<S>)", "d$z[<I>] <- sin(<S>)",
    "flag <- <B>", "count <- count + <B>", "text <- <T>", "maybe <- sin(<S>)", "maybe <- NULL",
    "link <- cos", "bump(<S>)", "names(v) <- letters[1:6]", "fresh <- <S>; u <- sin(fresh)"
  ),
  # Statements
  C = c(
    "<A>", "<A>", "<A>", "<A>", "if (<B>) {<D>}", "if (<B>) {<D>} else {<D>}", "if (<B>) <E>",
    "for (<+> in <R>) {<O>}", "for (<+> in <R>) {<O>}", "switch(<J>, {<D>}, {<D>})",
    "<+> <- 0; while (<*> < 4 && <B>) { <*> <- <*> + 1; <O> }",
    "<+> <- 0; repeat { <*> <- <*> + 1; if (<*> > 3) break; <O> }", "<rare>"
  ),
  D = c("<C>", "<C>; <C>"),
  O = c("<C>", "<C>; <C>", "<C>; if (<B>) <leap>; <C>"),
  E = c("return(result() + 1)", "return(result() * <S>)", "{<A>; return(result())}"),
  leap = c("break", "next", "<E>"),
  R = c("1:6", "seq_along(z)", "5:2", "c(4, 1, 1)", "1:<I>", "seq_len(k[<I>])", "which(<L>)"),
  # What unrolls a loop, or may be an error
  rare = c(
    "<A>", "grown <- c(grown, sin(<S>))", "s <- sin(sum(v[1:<I>]))", "u <- sin(sum(v[<I> - 1]))",
    "s <- sin(list(1, s, u)[[<J>]])", "if (<B> && <B>) stop('no')", "stopifnot(<B> || <B>)",
    "u <- y[<I>]", "s <- v[<I> + 1]"
  )
)

general_grammar$program <- "function(p) {
  s <- 0.5; u <- p[[2]]; v <- z; w <- p / 2; a <- diag(3); flag <- TRUE; count <- 0L; text <- 'a'
  l <- list(one = 1, three = 1:3); e <- new.env(); e$one <- 0; grown <- maybe <- NULL; link <- sin
  clip <- function(x, to = x / 2) { if (x > 0.7123) return(to); x }
  bump <- function(x) u <<- sin(u + x)
  size <- function(x) UseMethod('size')
  size.boxed <- function(x) 2 * x[[1]]
  result <- function() as.vector(c(s, u, v, w, a, flag, count, unlist(l), e$one, d$z, sum(grown)))
  <C>; <C>; <C>
  result()
}"

# Longer and plainer loops, of the kinds that the library rewrites: sums, maps, tallies, recurrences
# with lags, and early exits.
loop_grammar <- list(
  S = c(
    "<x>", "<x>", "(<S> + <S>)", "(<S> * <x>)", "(<x> - <S>)", "exp(cos(<S>))", "log(2 + sin(<S>))",
    "(if (<B>) <S> else <S>)", "max(<S>, 0.2)", "sum(<W>)", "(if (t > 4) h[t - 4] else <x>)",
    "(if (is.na(gaps[t])) 0 else gaps[t] * <x>)", "(if (x[t] > 0) sqrt(x[t] * p[2]^2) else 0)"
  ),
  x = c(
    "s", "u", "p[1]", "p[3]", "x[<I>]", "x[<I>]", "h[<I>]", "h[<I>]", "e[<I>]", "a[<I>, <J>]",
    "w[<J>]", "p[<J>]", "(t / 9)", "0.35"
  ),
  W = c("<w>", "<w>", "(<W> * <W>)", "(<W> + <S>)", "rev(<W>)"),
  w = c("p", "w", "a[<I>, ]", "h[t - 1:3]", "x[(t - 2):t]", "e[t + 0:2]"),
  B = c(
    "(<x> > 0.3123)", "(<S> > 0.8371)", "(t == 4)", "(t > 6)", "(t >= 20)", "(t %% 2 == 0)",
    "is.na(gaps[t])", "(group[t] == 1)", "(<B> && <B>)", "(x[t] * p[2] > 1.5)"
  ),
  I = c("t", "t", "t", "t", "t - 1", "t - 1", "t - 1", "t - 2", "t - 3", "t + 1", "25 - t", "2",
        "t - group[t]", "t - j", "at"),
  J = c("1", "2", "j", "group[t]"),
  A = c(
    "s <- s + sin(<S>)", "s <- s - sin(<S>) + cos(<x>)", "u <- sin(<S>)", "u <- u / 2 + sin(<S>)",
    "u <- u * cos(<S>)", "h[t] <- sin(<S>)", "h[t] <- h[t - 1] / 2 + sin(<S>)", "e[t] <- sin(<S>)",
    "h[<I>] <- sin(<S>)", "e[<I>] <- e[<I>] / 2 + sin(<S>)", "e[t] <- e[t] + sin(<S>)",
    "w[group[t]] <- w[group[t]] + sin(<S>)", "w <- sin(<W>)", "a[t, ] <- sin(<W>)",
    "a[<I>, <J>] <- sin(<S>)", "a[group[t], ] <- a[group[t], ] + sin(<W>)",
    "h[t - 0:2] <- sin(<W>)", "at <- at %% 24 + 1"
  ),
  C = c(
    "<A>", "<A>", "<A>", "<A>", "<A>", "if (<B>) {<D>}", "if (<B>) {<D>} else {<D>}",
    "for (j in <inner>) {<D>}", "if (<B> && <B>) <leap>"
  ),
  D = c("<C>", "<C>", "<C>; <C>"),
  O = c("<C>", "<C>; <C>", "<C>; <C>; <C>"),
  inner = c("1:3", "1:2", "3:1", "1:group[t]"),
  leap = c("next", "break", "return(result() + 1)", "if (u > 0.99) stop('no')"),
  R = c("4:21", "4:21", "4:21", "21:4", "seq(4, 20, by = 2)", "c(9, 5, 5, 20, 13, 14)"),
  loop = c(
    "for (t in <R>) {<O>}", "for (t in <R>) {<O>}", "for (t in <R>) {<O>}",
    "t <- 3; while (t < 21) { t <- t + 1; <O> }", "e[4:21] <- sapply(4:21, function(t) sin(<S>))"
  ),
  program = "function(p) {
    x <- sin(1.7 * 1:24); gaps <- replace(x, c(5, 11), NA); group <- (1:24)^2 %% 7 %% 3 + 1
    s <- 0.5; u <- p[[2]]; h <- x * p[[1]]; e <- numeric(24); a <- matrix(0.1, 24, 3); w <- p / 2
    j <- at <- 1; result <- function() as.vector(c(s, u, h, e, a, w, j, at))
    <loop>; <loop>
    result()
  }"
)

# Loops that lengthen the vectors `h` and `v`, the matrix `a` and the list `l`.
growth_grammar <- list(
  S = c(
    "<x>", "<x>", "(<S> + <S>)", "(<S> * <x>)", "(if (<B>) <S> else <S>)", "sum(<W>)",
    "sum(<v>, na.rm = TRUE)", "max(<v>[<I>], 0.2, na.rm = TRUE)", "mean(is.na(<v>))"
  ),
  x = c(
    "s", "p[[1]]", "p['c']", "x[t]", "0.35", "length(<v>)", "v[length(v)]", "tail(v, 1)", "v[[1]]",
    "is.na(<v>[<I>])", "sum(h[<I>], na.rm = TRUE)", "nrow(a)", "a[nrow(a), 2]", "length(l)"
  ),
  v = c("h", "v"),
  W = c("unname(p)", "a[nrow(a), ]", "l[[length(l)]]", "l[[1]] * x[t]", "x[t + 0:2]"),
  I = c("t", "t", "t", "t + 1", "t - 1", "t + j", "2 * t", "length(h) + 1", "at", "3"),
  # Tests of the data, and of the parameters
  K = c("(t > 6)", "(t %% 2 == 0)", "is.na(gaps[t])", "(x[t] > 0)", "(t == 11)"),
  B = c("<K>", "(x[t] * p[2] > 0.8371)", "(s > 0.3123)"),
  A = c(
    "h[<I>] <- sin(<S>)", "h[t] <- sin(<S>)", "h[[<I>]] <- <B>", "h[t + 0:2] <- sin(<W>)",
    "v <- c(v, sin(<S>))", "v <- c(v, sin(<S>))", "v <- append(v, sin(<W>))", "push(sin(<S>))",
    "a <- rbind(a, sin(<W>))", "a[nrow(a), 1] <- sin(<S>)", "l[[length(l) + 1]] <- sin(<W>)",
    "l <- c(l, list(sin(<W>)))", "s <- sin(<S>)", "at <- at + 1; h[at] <- sin(<S>)",
    "if (<B>) h[t] <- sin(<S>) else h[t] <- cos(<S>)", "if (<B>) push(sin(<S>)) else push(0)"
  ),
  C = c(
    "<A>", "<A>", "<A>", "<A>", "if (<K>) {<D>}", "if (<K>) {<D>} else {<D>}",
    "for (j in <inner>) {<D>}", "if (<K>) <leap>", "if (<B> && s > 0.9) return(rep(s, 13))"
  ),
  D = c("<C>", "<C>", "<C>; <C>"),
  O = c("<C>", "<C>; <C>", "<C>; <C>; <C>"),
  inner = c("1:3", "1:2", "1:group[t]"),
  leap = c("next", "next", "if (t > 12) break"),
  R = c("2:16", "2:16", "2:16", "16:2", "c(2:9, 5, 12, 11, 14)"),
  loop = c(
    "for (t in <R>) {<O>}", "for (t in <R>) {<O>}", "for (t in <R>) {<O>}",
    "t <- 1; while (t < 16) { t <- t + 1; <O> }"
  ),
  start = c("NULL", "numeric()", "p[2]", "c(1L, 2L, NA)"),
  program = "function(p) {
    x <- sin(1.7 * 1:24); gaps <- replace(x, c(2, 5, 11), NA); group <- (1:24)^2 %% 7 %% 3 + 1
    s <- 0.5; j <- at <- 1; h <- <start>; v <- 0.5; a <- rbind(1:3); l <- list(c(1, 2, 3))
    push <- function(x) v <<- c(v, x)
    weighed <- function(x) c(length(x), sum(is.na(x)), sum(cos(seq_along(x)) * x, na.rm = TRUE))
    <loop>
    as.vector(c(s, weighed(h), weighed(v), weighed(a), weighed(unlist(l))))
  }"
)

# `text` with a form for each kind. <+> makes a new counter, <*> repeats it, and <i> reads any.
# Statements and expressions have each their own `room` for nesting.
expanded <- function(text, grammar, room = c(statements = 3L, expressions = 2L), counters = NULL) {
  pieces <- regmatches(text, gregexpr("<([[:alpha:]]+|[+*])>", text), invert = NA)[[1L]]
  pick <- \(forms) forms[[sample.int(length(forms), 1L)]]
  own <- paste0("i", length(counters) + 1L)
  for (at in which(seq_along(pieces) %% 2L == 0L)) {
    kind <- gsub("[<>]", "", pieces[[at]])
    forms <- grammar[[kind]]
    # The head of a loop cannot read the loop's counter.
    is_head <- kind == "R" || grepl("while [(]", text) && kind == "B"
    known <- c(counters, if (grepl("<+>", text, fixed = TRUE) && !is_head) own)
    nests <- names(room)[c(kind == "C", kind %in% c("S", "V", "W", "M", "B", "I", "J"))]
    pieces[[at]] <- if (kind %in% c("+", "*")) {
      own
    } else if (kind == "i") {
      pick(if (length(known)) known else c("1", "4L"))
    } else {
      form <- if (any(room[nests] == 0L)) forms[[1L]] else pick(forms)
      expanded(form, grammar, replace(room, nests, pmax(room[nests] - 1L, 0L)), known)
    }
  }
  paste(pieces, collapse = "")
}

random_program <- function(seed, grammar) {
  env <- new.env(parent = globalenv())
  idiom_data(env)
  text <- withr::with_seed(seed, expanded(grammar$program, grammar))
  eval(parse(text = text, keep.source = TRUE), env)
}

# The gradient by numDeriv, or NULL near a jump or a kink, where two step sizes disagree.
smooth_slope <- function(f, p) {
  total <- \(values) suppressWarnings(weighted_total(f)(replace(p, TRUE, values)))
  slope <- \(d, ...) numDeriv::grad(total, unname(p), ..., method.args = list(d = d, r = 2))
  slopes <- tryCatch(list(slope(1e-5), slope(1e-7, side = c(1, 1, 1))), error = \(error) NULL)
  if (length(slopes) && is.null(difference("", slopes[[2L]], slopes[[1L]], 1e-3))) slopes[[1L]]
}

is_chaotic <- function(f, p) {
  nearby <- result_in_r(f, p * (1 + 1e-13))
  inherits(nearby, "error") ||
    !is.null(difference("", numbers_among(nearby), numbers_among(result_in_r(f, p)), 1e-9))
}

# A list of what the program for `seed` got `wrong`, the `errors` that R does not raise, and the
# reasons for which its loops were `unrolled`.
try_program <- function(seed, grammar) {
  f <- random_program(seed, grammar)
  points <- withr::with_seed(seed, c(usual_points, list(usual_points[[1L]] + stats::rnorm(3))))
  program <- jit(traceable(f))
  slope <- jit(gradient(traceable(weighted_total(f))))
  found <- list()
  for (p in points) {
    expected <- result_in_r(f, p)
    actual <- result_in_r(\(p) numbers_among(program(p)), p)
    if (inherits(actual, "error")) {
      if (!inherits(expected, "error")) found$errors <- conditionMessage(actual)
      if (jit_cache_size(program)) next else return(found)
    }
    found$wrong <- c(found$wrong, if (inherits(expected, "error")) {
      paste("R raises an error:", conditionMessage(expected))
    } else if (!is_chaotic(f, p)) {
      numerical <- if (!anyNA(expected)) smooth_slope(f, p)
      c(difference("value", actual, numbers_among(expected), 1e-8), if (length(numerical)) {
        difference("slope", numbers_among(slope(p)), numerical, 1e-5)
      })
    })
  }
  c(found, list(unrolled = jit_explain(program, points[[1L]])$unrolled$reason))
}
