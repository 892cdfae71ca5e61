/* What all samplers share: their arguments, uniform draws, and the loop of a rejection
 * method.
 *
 * A rejection method takes as many random numbers as it happens to need. So each element takes one
 * block from the state, its *key*, and makes its attempts from a stream of its own under that key.
 * No draw then depends on another, and the next state depends only on the number of elements. */
#ifndef SWI_STATS_SAMPLER_H
#define SWI_STATS_SAMPLER_H

#include "stats/family.h"

/* A sample in the making. Each parameter is a scalar, or has the sample's shape. */
typedef struct {
  sw_value state, p[SWI_MAX_PARAMETERS];
  swi_type type; /* of the result */
} swi_draw;

/* Checks a caller's state, parameters and dtype, and sets the type. The parameters get its dtype,
 * or with `in_f64` that one. */
sw_status swi_prepare_draw(swi_draw *d, const swi_family *family, sw_ints shape, sw_dtype dtype,
                           bool in_f64);

/* Gives f64 draws from f64 parameters, and advances the state. Where the parameters are not valid
 * its result is not used, but its loops must still end. */
typedef sw_value (*swi_recipe)(swi_draw *d);
/* The whole of the public function `name`, which has set the state and the parameters of `d`. */
sw_value swi_sample(const char *name, const swi_family *family, swi_recipe recipe, swi_draw d,
                    sw_ints shape, sw_dtype dtype);
/* Define sw_NAME(), for a family with one parameter or with two. */
#define SWI_DEFINE_SAMPLER_1(name, family, recipe, a)                                              \
  sw_value(sw_##name)(sw_ints shape, sw_value state, sw_value a, sw_dtype dtype) {                 \
    return swi_sample(#name, &(family), recipe, (swi_draw){.state = state, .p = {a}}, shape,       \
                      dtype);                                                                      \
  }
#define SWI_DEFINE_SAMPLER_2(name, family, recipe, a, b)                                           \
  sw_value(sw_##name)(sw_ints shape, sw_value state, sw_value a, sw_value b, sw_dtype dtype) {     \
    return swi_sample(#name, &(family), recipe, (swi_draw){.state = state, .p = {a, b}}, shape,    \
                      dtype);                                                                      \
  }

/* Random words, ui32 for f32 and ui64 for f64, as uniform draws on [0, 1), or on (0, 1). */
sw_value swi_as_uniform(sw_value words);
sw_value swi_as_open_uniform(sw_value words);
/* Such words, for a float dtype. This advances *state. */
sw_value swi_random_words(sw_value *state, sw_dtype float_dtype, sw_ints shape);
/* A line of draws as an array of the sample's shape, filled in the convention's order. */
sw_value swi_shaped(sw_value draws, const swi_type *sample);
/* For each element of the sample, a ui64, or an f64 that is uniform on (0, 1). */
sw_value swi_next_keys(swi_draw *d);
static inline sw_value swi_next_uniforms(swi_draw *d) {
  return swi_as_open_uniform(swi_next_keys(d));
}

/* Makes a candidate from two f64 that are uniform on (0, 1). NaN must not count as rejected. */
typedef sw_value (*swi_attempt)(void *context, sw_value u, sw_value v, sw_value *rejected);
/* For one element: the first candidate that is not rejected. */
sw_value swi_first_accepted(sw_value key, swi_attempt attempt, void *context);

#endif
