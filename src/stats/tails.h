/* Moving between the two tails of a distribution and the log scale, without losing digits. */
#ifndef SWI_STATS_TAILS_H
#define SWI_STATS_TAILS_H

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "runtime/bind.h"

/* Which probability is meant: of values up to a point or above it, and on which scale. */
typedef struct {
  bool lower, log;
} swi_tail;

/* That probability at a point with all of the mass up to it, and at one with none. */
static inline double swi_all_below(swi_tail tail) {
  return tail.lower ? (tail.log ? 0 : 1) : (tail.log ? -INFINITY : 0);
}
static inline double swi_none_below(swi_tail tail) {
  return swi_all_below((swi_tail){!tail.lower, tail.log});
}

/* 1 - p, where p may be on the log scale. The result is not. */
sw_value swi_complement(sw_value p, bool log);
/* log(1 - exp(x)), for x <= 0. */
sw_value swi_log1mexp(sw_value x);

/* From the cumulative hazard, which is -log of the upper tail, to a probability; and back. */
sw_value swi_from_hazard(sw_value hazard, swi_tail tail);
sw_value swi_to_hazard(sw_value probability, swi_tail tail);

/* A probability as seen from the median, which is what a symmetric family's quantile needs. */
typedef struct {
  sw_value offset; /* the lower tail less 1/2 */
  sw_value lesser; /* the lesser of the two tails */
  sw_value log_lesser;
} swi_folded;

swi_folded swi_fold(sw_value probability, swi_tail tail);

#endif
