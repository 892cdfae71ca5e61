/* A family of distributions: its formulas, and what the code that all families share must know.
 *
 * That code checks, promotes and broadcasts the arguments, makes a result and its slopes NaN where
 * a parameter is not valid or an argument is NaN, and answers outside the support. So a formula
 * gets floats of one dtype. Its first argument has the result's shape, and each of the parameters
 * `p` has that shape too or is a scalar, so that work on a scalar is done once. Where the shared
 * code answers, a formula's result is not used, but its loops must still end. */
#ifndef SWI_STATS_FAMILY_H
#define SWI_STATS_FAMILY_H

#include "runtime/bind.h"

enum { SWI_MAX_PARAMETERS = 2 };

/* Which probability is meant: of values up to a point or above it, and on which scale. */
typedef struct {
  bool lower, log;
} swi_tail;

typedef struct {
  const char *name; /* as in dgamma() */
  int n_parameters;
  const char *parameters[SWI_MAX_PARAMETERS];
  /* Its values are whole numbers. `density` and `probability` then get only those. */
  bool discrete;
  /* Its formulas need f64, to which f32 is converted and back. */
  bool needs_f64;

  sw_value (*is_valid)(const sw_value *p);
  /* The ends of the support, which may be bare. */
  sw_value (*least)(const sw_value *p), (*greatest)(const sw_value *p);

  /* For x in the support, ends included. */
  sw_value (*density)(sw_value x, const sw_value *p, bool log);
  /* For q from the lower end to below the upper one. */
  sw_value (*probability)(sw_value q, const sw_value *p, swi_tail tail);
  /* For a probability between 0 and 1, ends left out. */
  sw_value (*quantile)(sw_value probability, const sw_value *p, swi_tail tail);
} swi_family;

/* Each is the whole of a public function, and takes the caller's arguments as they are. */
sw_value swi_density(const swi_family *family, sw_value x, const sw_value *p, bool log);
sw_value swi_probability(const swi_family *family, sw_value q, const sw_value *p, swi_tail tail);
sw_value swi_quantile(const swi_family *family, sw_value probability, const sw_value *p,
                      swi_tail tail);

#endif
