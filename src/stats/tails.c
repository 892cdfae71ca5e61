/* Moving between the two tails of a distribution and the log scale, without losing digits. */
#include "stats/tails.h"

#include "stats/terms.h"

sw_value swi_complement(sw_value p, bool log) {
  return log ? sw_negate(sw_expm1(p)) : sw_sub(1.0, p);
}

sw_value swi_log1mexp(sw_value x) {
  return sw_ifelse(sw_gt(x, -SWI_LOG_TWO), sw_log(swi_complement(x, true)),
                   sw_log1p(sw_negate(sw_exp(x))));
}

sw_value swi_from_hazard(sw_value hazard, swi_tail tail) {
  sw_value log_upper = sw_negate(hazard);
  if (tail.lower) return tail.log ? swi_log1mexp(log_upper) : swi_complement(log_upper, true);
  return tail.log ? log_upper : sw_exp(log_upper);
}

sw_value swi_to_hazard(sw_value probability, swi_tail tail) {
  if (!tail.lower) return sw_negate(tail.log ? probability : sw_log(probability));
  return sw_negate(tail.log ? swi_log1mexp(probability) : sw_log1p(sw_negate(probability)));
}

swi_folded swi_fold(sw_value probability, swi_tail tail) {
  sw_value given = tail.log ? sw_exp(probability) : probability, is_lesser = sw_lt(given, 0.5);
  sw_value lesser = sw_ifelse(is_lesser, given, swi_complement(probability, tail.log));
  return (swi_folded){.offset = tail.lower ? sw_sub(given, 0.5) : sw_sub(0.5, given),
                      .lesser = lesser,
                      .log_lesser = tail.log ? sw_ifelse(is_lesser, probability, sw_log(lesser))
                                             : sw_log(lesser)};
}
