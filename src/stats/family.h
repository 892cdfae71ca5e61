/* A family of distributions: its formulas, and what the code that all families share must know.
 *
 * That code checks, promotes and broadcasts the arguments, makes a result and its slopes NaN where
 * a parameter is not valid or an argument is NaN, and answers outside the support. So a formula
 * gets floats of one dtype. Its first argument has the result's shape, and each of the parameters
 * `p` has that shape too or is a scalar, so that work on a scalar is done once. Where the shared
 * code answers, a formula's result is not used, but its loops must still end.
 *
 * Each regime has a formula of its own, and ifelse picks one. The others may be infinite or NaN
 * there, which derivatives ignore: a zero cotangent stays zero. */
#ifndef SWI_STATS_FAMILY_H
#define SWI_STATS_FAMILY_H

#include "stats/tails.h"

enum { SWI_MAX_PARAMETERS = 2 };

typedef struct {
  const char *name; /* as in dgamma() */
  int n_parameters;
  const char *parameters[SWI_MAX_PARAMETERS];
  /* Its values are whole numbers. `density` and `probability` then get only those. `quantile`
   * answers at the ends too, and gets the caller's dtype, whose rounding it must allow for. */
  bool discrete;
  /* Its formulas need f64, to which f32 is converted and back. */
  bool needs_f64;
  /* Its formulas answer for any arguments, valid or not, so the shared code leaves them alone. */
  bool answers_everywhere;
  /* `quantile` answers at 0 and 1 too, and `probability` has the right slopes at the lower end. */
  bool answers_at_ends;

  /* False for NaN. */
  sw_value (*is_valid)(const sw_value *p);
  /* What `density` and `probability` need besides, or NULL. As in R, a scale of 0 has quantiles and
   * draws, but neither of those. */
  sw_value (*has_density)(const sw_value *p);
  /* The ends of the support, which may be bare. NULL stands for an infinite one. */
  sw_value (*least)(const sw_value *p), (*greatest)(const sw_value *p);

  /* For a finite x in the support, ends included. */
  sw_value (*density)(sw_value x, const sw_value *p, bool log);
  /* For a finite q, from the lower end to below the upper one. */
  sw_value (*probability)(sw_value q, const sw_value *p, swi_tail tail);
  /* For a probability between 0 and 1, ends left out. */
  sw_value (*quantile)(sw_value probability, const sw_value *p, swi_tail tail);
} swi_family;

/* For `least`. */
sw_value swi_from_zero(const sw_value *p);
/* Whether a count that is not negative is close enough to `whole` to be taken for it. */
sw_value swi_is_nearly(sw_value x, sw_value whole);

/* Each is the whole of a public function, and takes the caller's arguments as they are. */
sw_value swi_density(const swi_family *family, sw_value x, const sw_value *p, bool log);
sw_value swi_probability(const swi_family *family, sw_value q, const sw_value *p, swi_tail tail);
sw_value swi_quantile(const swi_family *family, sw_value probability, const sw_value *p,
                      swi_tail tail);

/* Define sw_dNAME(), sw_pNAME() and sw_qNAME(), for a family with one parameter or with two. */
#define SWI_DEFINE_FAMILY_1(name, family, a) SWI_DEFINE_FAMILY(name, family, (a), sw_value a)
#define SWI_DEFINE_FAMILY_2(name, family, a, b)                                                    \
  SWI_DEFINE_FAMILY(name, family, (a, b), sw_value a, sw_value b)
#define SWI_PARAMETERS(...) ((const sw_value[]){__VA_ARGS__})
#define SWI_DEFINE_FAMILY(name, family, values, ...)                                               \
  sw_value(sw_d##name)(sw_value x, __VA_ARGS__, bool log) {                                        \
    return swi_density(&(family), x, SWI_PARAMETERS values, log);                                  \
  }                                                                                                \
  sw_value(sw_p##name)(sw_value q, __VA_ARGS__, bool lower_tail, bool log_p) {                     \
    return swi_probability(&(family), q, SWI_PARAMETERS values, (swi_tail){lower_tail, log_p});    \
  }                                                                                                \
  sw_value(sw_q##name)(sw_value p, __VA_ARGS__, bool lower_tail, bool log_p) {                     \
    return swi_quantile(&(family), p, SWI_PARAMETERS values, (swi_tail){lower_tail, log_p});       \
  }

#endif
