# The families that the sweeps take. Each has its density and tails in exact.py too.
#
#   draw    From `size`, which draws positive numbers, and `place`, which draws any: the parameters,
#           by base R's names. Those of a discrete family that are `whole` have no slopes.
#   valid   Which values of the parameters make a distribution.
#   name    As in dgamma(), where that is not the row's.
family <- function(draw, valid, name = NULL, discrete = FALSE, whole = character()) {
  list(draw = draw, valid = valid, name = name, discrete = discrete, whole = whole)
}

chance <- function(odds) odds / (1 + odds)

families <- list(
  norm = family(\(size, place) list(mean = place(), sd = size()), \(mean, sd) sd >= 0),
  lnorm = family(
    \(size, place) list(meanlog = asinh(place()), sdlog = size()), \(meanlog, sdlog) sdlog >= 0
  ),
  unif = family(\(size, place) list(min = -size(), max = size()), \(min, max) min <= max),
  exp = family(\(size, place) list(rate = size()), \(rate) rate >= 0),
  weibull = family(
    \(size, place) list(shape = size(), scale = size()), \(shape, scale) shape > 0 & scale > 0
  ),
  cauchy = family(
    \(size, place) list(location = place(), scale = size()), \(location, scale) scale >= 0
  ),
  logis = family(
    \(size, place) list(location = place(), scale = size()), \(location, scale) scale >= 0
  ),
  gamma = family(
    \(size, place) list(shape = size(), scale = size()), \(shape, scale) shape >= 0 & scale >= 0
  ),
  chisq = family(\(size, place) list(df = size()), \(df) df >= 0),
  beta = family(
    \(size, place) list(shape1 = size(), shape2 = size()),
    \(shape1, shape2) shape1 >= 0 & shape2 >= 0
  ),
  t = family(\(size, place) list(df = size()), \(df) df > 0),
  f = family(\(size, place) list(df1 = size(), df2 = size()), \(df1, df2) df1 > 0 & df2 > 0),
  binom = family(
    \(size, place) list(size = ceiling(size()), prob = chance(size())),
    \(size, prob) size >= 0 & size == round(size) & prob >= 0 & prob <= 1,
    discrete = TRUE, whole = "size"
  ),
  pois = family(\(size, place) list(lambda = size()), \(lambda) lambda >= 0, discrete = TRUE),
  nbinom = family(
    \(size, place) list(size = size(), prob = chance(size())),
    \(size, prob) size >= 0 & prob > 0 & prob <= 1, discrete = TRUE
  ),
  nbinom_mu = family(
    \(size, place) list(size = size(), mu = size()), \(size, mu) size >= 0 & mu >= 0,
    name = "nbinom", discrete = TRUE
  ),
  geom = family(
    \(size, place) list(prob = chance(size())), \(prob) prob > 0 & prob <= 1, discrete = TRUE
  )
)
