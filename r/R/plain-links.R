# The parts of binomial() that are compiled code. Its functions are made anew at each call, so they
# are recognised by the routine that they end in. R's other families are written in R.

# Beyond 30, R keeps a probability away from 0 and 1.
logit_routines <- function() {
  list(
    logit_link = function(mu) {
      if (any(mu < 0 | mu > 1, na.rm = TRUE)) stop("a value is out of range (0, 1)")
      log(mu / (1 - mu))
    },
    logit_linkinv = function(eta) {
      far <- -log(.Machine$double.eps)
      stats::plogis(ifelse(abs(eta) > 30, sign(eta) * far, eta))
    },
    logit_mu_eta = \(eta) ifelse(abs(eta) > 30, .Machine$double.eps, stats::dlogis(eta)),
    binomial_dev_resids = function(y, mu, wt) {
      term <- \(share, expected) ifelse(share == 0, 0, share * log(share / as.vector(expected)))
      2 * as.vector(wt) * (term(y, mu) + term(1 - y, 1 - mu))
    }
  )
}

routine_syntax <- function(args, site) {
  values <- argument_values(args, site$scope)
  routine <- values[[1L]]
  is_of_stats <- inherits(routine, "NativeSymbolInfo") && routine$dll[["name"]] == "stats"
  substitute <- if (is_of_stats) logit_routines()[[routine$name]]
  if (is.null(substitute) || !holds_traced(values)) {
    call_with_values(.Call, lapply(values, for_compiled_code), site, NULL)
  } else {
    enter_closure(in_plain_r(substitute), as_code(values[-1L]), site)
  }
}

link_substitutes <- function() {
  list(.Call = syntax(routine_syntax))
}
