/* The quantiles of a family of counts, by a search on its distribution function. */
#ifndef SWI_STATS_COUNT_SEARCH_H
#define SWI_STATS_COUNT_SEARCH_H

#include "stats/family.h"
#include "transform/pointwise.h"

/* As a family's `probability`. */
typedef sw_value (*swi_tail_formula)(sw_value k, const sw_value *p, swi_tail tail);

/* A family, for the search. Its pointwise function calls swi_search_element() with `probability`.
 */
typedef struct {
  swi_pointwise pointwise; /* SWI_COUNT_SEARCH() */
  swi_tail_formula probability;
  sw_value (*density)(sw_value x, const sw_value *p, bool log);
  int trend;
} swi_count_search;

#define SWI_COUNT_SEARCH(function)                                                                 \
  {                                                                                                \
    SWI_POINTWISE_RULES, .name = "count_search", .n_in = 3 + SWI_MAX_PARAMETERS,                   \
                         .element = (function)                                                     \
  }
sw_value swi_search_element(swi_tail_formula probability, const sw_value *in, int options);

/* A member of that family, in f64 without derivatives. Its mass at k + 1 is that at k times
 * gain (anchor + trend k) / (k + 1). */
typedef struct {
  sw_value p[SWI_MAX_PARAMETERS];
  sw_value gain, anchor;
  sw_value mean, dispersion; /* the variance over the mean */
  sw_value greatest;
} swi_counts;

/* The least count with at least `probability` up to it, at the dtype of that. The ends of its range
 * give 0 and `greatest`, and an infinite mean the latter. */
sw_value swi_search_counts(const swi_count_search *search, const swi_counts *counts,
                           sw_value probability, swi_tail tail);

#endif
