/* What all samplers share. Uniform draws are anvl's, so a seed gives its numbers. */
#include "stats/sampler.h"

#include <math.h>

#include <swage/arithmetic.h>

#include "base/context.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/generators.h"
#include "ops/layout.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/ensure.h"

/* The words are the fraction of a float in [1, 2). */
sw_value swi_as_uniform(sw_value words) {
  sw_dtype dtype = sw_dtype_of(words) == SW_U32 ? SW_F32 : SW_F64;
  sw_value fraction = sw_shift_right_logical(words, dtype == SW_F32 ? 9 : 11);
  sw_value one = sw_uint(swi_scalar_of(1, dtype).bits);
  return sw_sub(swi_bitcast(sw_or(fraction, one), dtype), 1.0);
}

/* Zero moves up by half a step. */
sw_value swi_as_open_uniform(sw_value words) {
  return sw_pmax(swi_as_uniform(words), sw_dtype_of(words) == SW_U32 ? 0x1p-24 : 0x1p-53);
}

sw_value swi_random_words(sw_value *state, sw_dtype float_dtype, sw_ints shape) {
  swi_type words;
  SWI_NEED(swi_type_init(&words, float_dtype == SW_F32 ? SW_U32 : SW_U64, shape));
  return swi_random_bits(state, &words);
}

sw_value swi_shaped(sw_value draws, const swi_type *sample) {
  return swi_reshape_as(draws, swi_shape_of(sample), swi_current.convention);
}

sw_value swi_next_keys(swi_draw *d) {
  sw_ints line = SW_INTS(swi_element_count(&d->type));
  return swi_shaped(swi_random_words(&d->state, SW_F64, line), &d->type);
}

/* Rejection */

enum { CANDIDATE, REJECTED, BLOCKS_USED, ATTEMPT_STATE };

typedef struct {
  sw_value key;
  swi_attempt attempt;
  void *context;
} attempts;

/* Each method accepts over half of its candidates, so only rounding at absurd parameters could
 * reach the limit. */
static void may_try_again(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  enum { MOST_ATTEMPTS = 200 };
  *out = sw_and(in[REJECTED], sw_lt(in[BLOCKS_USED], 2 * MOST_ATTEMPTS));
}

static void try_again(void *context, const sw_value *in, sw_value *out) {
  const attempts *a = context;
  sw_value u = swi_as_open_uniform(swi_binary(SWI_THREEFRY, a->key, in[BLOCKS_USED]));
  sw_value v = swi_as_open_uniform(swi_binary(SWI_THREEFRY, a->key, sw_add(in[BLOCKS_USED], 1)));
  out[CANDIDATE] = a->attempt(a->context, u, v, &out[REJECTED]);
  out[BLOCKS_USED] = sw_add(in[BLOCKS_USED], 2);
}

sw_value swi_first_accepted(sw_value key, swi_attempt attempt, void *context) {
  sw_value start[] = {swi_zeros(swi_scalar_type(SW_F64)), swi_materialize(sw_bool(true)),
                      swi_zeros(swi_scalar_type(SW_U64))};
  sw_value end[ATTEMPT_STATE];
  SWI_NEED(swi_while(ATTEMPT_STATE, start, may_try_again, try_again,
                     &(attempts){key, attempt, context}, end));
  return sw_ifelse(end[REJECTED], NAN, end[CANDIDATE]);
}

/* Arguments */

/* Scalar parameters stay so, which keeps the work on them out of the loop over elements. */
sw_status swi_prepare_draw(swi_draw *d, const swi_family *family, sw_ints shape, sw_dtype dtype,
                           bool in_f64) {
  SWI_TRY(swi_take_rng_state(&d->state));
  if (!dtype) SWI_TRY(swi_promotion_target(SWI_TO_FLOAT, family->n_parameters, d->p, &dtype));
  SWI_TRY(swi_require_dtype("`dtype`", dtype, family->discrete ? SWI_NUMERIC : SWI_FLOATS));
  swi_promotion promotion = {SWI_PROMOTE_DTYPE, in_f64 ? SW_F64 : dtype, true};
  SWI_TRY(swi_apply_promotion(promotion, SWI_FLOATS, family->n_parameters, d->p));
  SWI_TRY(swi_type_init(&d->type, dtype, shape));
  for (int i = 0; i < family->n_parameters; i++) {
    if (sw_rank(d->p[i]) == 0) continue;
    d->p[i] = swi_broadcast_to(d->p[i], shape, swi_current.convention);
    if (swi_failed(d->p[i]))
      return swi_add_context("`%s` must fit the sample's shape", family->parameters[i]);
  }
  return SW_OK;
}

/* An integer has no NaN, and any number in its place would pass for a draw. */
static sw_value as_integers(sw_value counts, sw_value valid, const swi_family *family,
                            sw_dtype dtype) {
  bool two = family->n_parameters == 2;
  SWI_NEED(swi_ensure(valid, 0, NULL, "`%s%s%s` is not valid, and %s has no NaN to draw",
                      family->parameters[0], two ? "` or `" : "", two ? family->parameters[1] : "",
                      sw_dtype_name(dtype)));
  return swi_convert_checked(counts, dtype);
}

static sw_value sample(const swi_family *family, swi_recipe recipe, swi_draw d, sw_ints shape,
                       sw_dtype dtype) {
  SWI_NEED(swi_prepare_draw(&d, family, shape, dtype, true));
  sw_value valid = family->is_valid(d.p), values = recipe(&d);
  dtype = d.type.dtype;
  values = swi_is_float(dtype) ? swi_convert(swi_nan_where(sw_not(valid), values), dtype)
                               : as_integers(values, valid, family, dtype);
  return swi_with_state(d.state, values);
}

sw_value swi_sample(const char *name, const swi_family *family, swi_recipe recipe, swi_draw d,
                    sw_ints shape, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE(name, swi_elements_in(shape), sample(family, recipe, d, shape, dtype));
}
