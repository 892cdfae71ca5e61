# Calls, scopes and methods, inside traceable().
# nolint start: semicolon_linter, brace_linter. One row for each idiom.

idiom_data()

test_that("arguments are matched as in R", {
  f <- function(x, scale = 2 * shift, shift = 1, ..., extra) {
    if (missing(extra)) sum((x - shift) / scale, ...) else extra
  }
  expect_as_r(\(p) c(f(p), f(sh = p[1], z), f(y, p[2], 0, na.rm = TRUE), f(extra = p[3])))
  expect_as_r(\(p) { h <- \(x, extra) f(x, extra = extra); h(p) + h(, p[1]) })
  expect_as_r(\(p) { h <- \(...) list(...)$b * ..1 + ...length() + nargs(); h(p[1], b = p[2]) })
  expect_as_r(\(p) { h <- \(...) sum(c(...)^2); (\(...) h(1, ...))(p, 2) })
  expect_as_r(\(p) { h <- \(x, how = c("sum", "prod")) get(match.arg(how))(x); h(p) + h(p, "pr") })
  expect_as_r(\(p) c(do.call(f, list(z, shift = p[1])), do.call("max", as.list(p))))
  expect_as_r(\(p) do.call(\(a, b, c) a * b - c, as.list(rev(p))))
  expect_as_r(\(p) { h <- \(x, w = NULL) sum(x * (w %||% 1)); h(p) + h(z, p) })
  expect_as_r(\(p) p |> exp() |> (\(x) x / sum(x))())
})

test_that("arguments are evaluated when R would", {
  expect_as_r(\(p) { f <- \(x, w = x * 2) { x <- x + 1; w }; f(p) })
  expect_as_r(\(p) { f <- \(x, w = x * 2) { h <- \() w; x <- x + 1; h() }; f(p) })
  expect_as_r(\(p) { f <- \(x, w = x) { for (i in 1:4) { x <- x + 1; x <- x * w }; x }; f(p) })
  expect_as_r(\(p) { make <- \(w) \(x) x * w; u <- p[1]; f <- make(u); u <- p[2]; f(2) })
  expect_as_r(\(p) { f <- \(x, w) { if (x > 0) w <- w * 2; w + 1 }; f(p[1], sum(p^2)) })
  expect_as_r(\(p) { f <- \(x, w) (if (x > 0) w else 0) + w; f(p[1], sum(sapply(z, `*`, p[2]))) })
  expect_as_r(\(p) { f <- \(x, w) { if (x > 0) return(0); w }; f(p[1], z[[4 + 4 * (p[1] > 0)]]) })
  expect_as_r(\(p) { f <- \(x, j = length(x)) { for (i in 1:j) x[i] <- x[i] / j; x }; f(p) })
  expect_untraceable(\(p) { f <- \(x, w) { if (x > 0) w; w }; f(p[1], j <- 1); j }, "assigns")
  expect_untraceable(\(p) { f <- \(x, w = x) { if (x < 0) w; x <- 5; w }; f(p[1]) }, "`w`")
})

test_that("closures share and change variables", {
  expect_as_r(\(p) { s <- 0; add <- \(x) s <<- s + x; for (x in z) if (x > p[1]) add(p[2]); s })
  expect_as_r(\(p) { h <- z; sapply(2:n, \(t) h[t] <<- h[t - 1] * p[1] + 1); h })
  expect_as_r(function(p) {
    counter <- function() { total <- 0; function(x) total <<- total + x }
    add <- counter()
    for (i in 1:n) if (z[i] > p[1]) add(p[2])
    add(0)
  })
  expect_as_r(\(p) { fs <- lapply(1:3, \(i) \(x) x * p[i]); fs[[2]](z) }, unrolled = 1)
  expect_as_r(\(p) { e <- new.env(); e$s <- 1; for (x in z) e$s <- e$s * p[1] + x; e[["s"]] })
  expect_as_r(\(p) { e <- new.env(); e$v <- z; f <- \(e) e$v[2] <- 0; if (p[1] > 0) f(e); e$v })
  expect_as_r(\(p) { list2env(as.list(p), environment()); a * b })
  expect_as_r(\(p) { x <- 1; f <- \() assign("x", p[2], parent.frame()); if (p[1] > 0) f(); x })
  expect_as_r(\(p) { x <- 1; f <- \() { on.exit(x <<- x * p[2]); x <<- 3 }; f(); x })
  expect_as_r(\(p) { x <- p[1]; local({ x <- 2; x <<- x * p[2] }); rm(p); x })
  expect_as_r(\(p) eval(quote(a * z + b), as.list(p)) + eval(parse(text = "p[3]")))
  expect_as_r(\(p) eval((~ a * exp(z * b))[[2]], c(as.list(p), d)))
  expect_as_r(\(p) c(eval(D(quote(sin(a * b)), "a"), as.list(p)), eval(bquote(.(n) * p[1]))))
})

test_that("no assignment escapes a branch", {
  expect_as_r(\(p) { x <- 1; if (p[1] > 0) "x" <- 2; if (p[2] > 1) base::`<-`(x, 3); x })
  expect_as_r(\(p) { x <- 1; if (p[1] > 0) eval(parse(text = "x <- 2")); x })
  expect_as_r(\(p) { x <- 1; if (p[1] > 0) suppressWarnings(x <- as.numeric("2")); x })
  expect_as_r(\(p) { x <- 1; set <- \(i) x <<- i; if (p[1] > 0) sapply(2, "set"); x })
  expect_as_r(\(p) { h <- z; invisible(lapply(1:3, \(i) if (p[i] > 0) h[i] <<- 0)); h })
  expect_as_r(\(p) { if (p[1] > 0) c <- 1; c(1, p) })
  expect_untraceable(\(p) { if (p[1] < 0) exp <- sin; exp(1) }, "no value")
  tally <- R6::R6Class(public = list(total = 0, add = \(x) self$total <- self$total + x))$new()
  expect_untraceable(\(p) { if (p[1] > 0) tally$add(1); p }, "side effect")
  class <- methods::setRefClass("Tally", c(total = "numeric"), where = environment(),
                                methods = list(add = \(x) total <<- total + x))
  tally <- class$new(total = 0)
  expect_untraceable(\(p) { if (p[1] > 0) tally$add(1); p }, "side effect")
})

test_that("functions may call themselves, to a known depth", {
  power <- \(x, j) if (j == 0) 1 else x * power(x, j - 1)
  expect_as_r(\(p) power(p[1], 40))
  expect_as_r(\(p) (\(j) if (j < 2) p[j + 1] else Recall(j - 1) + Recall(j - 2))(5))
  expect_as_r(\(p) sapply(1:4, \(j) power(p[[1]], j)), unrolled = 1)
  expect_untraceable(\(p) power(2, round(p[2])), "calls itself")
})

test_that("a function is known by what it is, not by its name", {
  expect_as_r(\(p) { dnorm <- \(x, ...) x + 1; sum <- prod; sum(dnorm(p)) })
  expect_as_r(\(p) { `+` <- \(u, v) u * v; p[1] + p[2] })
  expect_as_r(\(p) { `%+%` <- \(u, v) log(exp(u) + exp(v)); p[1] %+% p[2] })
  expect_as_r(\(p) { c <- p[3]; t <- 2; exp <- 1; c(t(c), exp(t)) })
  expect_as_r(\(p) { links <- list(log = exp, root = \(x) x^2); links$log(p) + links[[2]](p) })
  expect_as_r(\(p) base::sum(base::exp(p)) + match.fun("abs")(p) + Negate(is.na)(p))
  expect_as_r(\(p) { `first<-` <- \(x, value) replace(x, 1, value); first(z) <- p[1]; z })
  expect_as_r(\(p) poisson()$linkinv(p) + make.link("cloglog")$linkinv(p) + Gamma()$variance(p))
  expect_as_r(compiler::cmpfun(\(p) { x <- 2; for (i in 1:3) x <- x * p[i]; x }))
})

test_that("S3 methods are found", {
  loss <- function(model, ...) UseMethod("loss")
  loss.default <- function(model, w = 1, ...) sum(model$r^2) * w # nolint: object_name_linter.
  loss.robust <- function(model, ...) { model$r <- tanh(model$r); NextMethod() + 1 } # nolint
  Ops.logged <- function(e1, e2) get(.Generic)(exp(unclass(e1)), e2) # nolint: object_name_linter.
  `[.padded` <- function(x, i) 2 * NextMethod()
  `$.doubled` <- function(x, name) 2 * .subset2(x, name)
  as <- \(x, class) structure(x, class = class)
  expect_as_r(\(p) loss(list(r = z - p[1])) + loss(as(list(r = p), "robust"), w = p[2]))
  expect_as_r(\(p) c(as(p, "logged") * 2, unclass(as(p, "padded")[2])))
  expect_as_r(\(p) as(list(u = p), "doubled")$u)
  expect_as_r(\(p) { s <- 0; for (i in 1:n) s <- s + unclass(as(z, "padded")[i]) * p[1]; s })
  expect_as_r(\(p) { w <- p[2]; loss.own <- \(model) w * 2; loss(as(1, "own")) }) # nolint
})

test_that("S4 methods are found", {
  where <- environment()
  methods::setClass("Scaled", contains = "numeric", slots = c(by = "numeric"), where = where)
  methods::setClass("Normal", slots = c(mean = "numeric"), where = where)
  suppressMessages(methods::setGeneric("cost", \(model, x) standardGeneric("cost"), where = where))
  methods::setMethod("cost", "Normal", \(model, x) sum((x - model@mean)^2), where = where)
  methods::setMethod("cost", "numeric", \(model, x) sum(model * x), where = where)
  methods::setMethod("Arith", c("Scaled", "numeric"), where = where,
                     \(e1, e2) methods::callGeneric(e1@.Data * e1@by, e2))
  withr::defer(methods::removeMethod("Arith", c("Scaled", "numeric"), where = where))
  normal <- methods::new("Normal", mean = 1)
  scaled <- methods::new("Scaled", 1:3, by = 10)
  expect_as_r(\(p) cost(normal, p) + cost(p, 2))
  expect_as_r(\(p) { normal@mean <- p[1]; cost(normal, z) + normal@mean })
  expect_as_r(\(p) cost(methods::new("Normal", mean = p[1]), z))
  expect_as_r(\(p) scaled + p)
})

test_that("a package's functions are entered, or have a substitute", {
  expect_as_r(\(p) c(stats::poly(z, 2)[, 1] * p[1], utils::head(p, 2)))
  expect_as_r(\(p) withr::with_options(list(digits = 3), sum(p^2)))
  expect_untraceable(\(p) Re(fft(p)), "fft\\(\\) cannot take a traced value")
  register_traceable(stats::convolve, \(x, y, ...) sapply(0:2, \(j) sum(x * y[(0:2 - j) %% 3 + 1])))
  withr::defer(register_traceable(stats::convolve, NULL))
  other_name <- stats::convolve
  expect_as_r(\(p) other_name(unname(p), z[1:3]))
  expect_refused(register_traceable(`if`, identity), "cannot be given a substitute")
  expect_refused(register_traceable(1, identity), "register_traceable")
})

# nolint end
