/* Samplers: turning random bits into draws. The recipes are anvl's, so a seed gives its numbers. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/random.h>
#include <swage/settings.h>

#include "backend/strided.h"
#include "base/context.h"
#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/generators.h"
#include "ops/layout.h"
#include "ops/numerics.h"
#include "runtime/control.h"

static const double two_pi = 6.283185307179586477;

/* Uniform on [0, 1): random words as the fraction of a float in [1, 2), less one. */
static sw_value as_uniform(sw_value words, sw_dtype dtype) {
  sw_value fraction = sw_shift_right_logical(words, dtype == SW_F32 ? 9 : 11);
  sw_value one = sw_uint(swi_scalar_of(1, dtype).bits);
  return sw_sub(swi_bitcast(sw_or(fraction, one), dtype), 1.0);
}

static sw_value uniform(sw_value *state, sw_dtype dtype, sw_ints shape) {
  swi_type words;
  SWI_NEED(swi_type_init(&words, dtype == SW_F32 ? SW_U32 : SW_U64, shape));
  return as_uniform(swi_random_bits(state, &words), dtype);
}

/* The same on (0, 1): zero moves up by half a step. */
static sw_value open_uniform(sw_value *state, sw_dtype dtype, sw_ints shape) {
  return sw_pmax(uniform(state, dtype, shape), dtype == SW_F32 ? 0x1p-24 : 0x1p-53);
}

/* A line of draws as an array of the sample's shape, filled in the convention's order. */
static sw_value shaped(sw_value draws, const swi_type *sample) {
  return swi_reshape_as(draws, swi_shape_of(sample), swi_current.convention);
}

/* A draw from a family with two float parameters. */
typedef struct {
  sw_value state, parameters[2];
  swi_type type;
  bool standard; /* the parameters are the literals 0 and 1 */
} draw;

/* Scalar parameters stay so, which keeps the work on them out of the loop over elements. */
static sw_status prepare(draw *d, sw_ints shape, sw_dtype dtype) {
  SWI_TRY(swi_take_rng_state(&d->state));
  d->standard =
      swi_literal_value(d->parameters[0]) == 0 && swi_literal_value(d->parameters[1]) == 1;
  if (dtype) SWI_TRY(swi_require_dtype("`dtype`", dtype, SWI_FLOATS));
  swi_promotion promotion = dtype ? (swi_promotion){SWI_PROMOTE_DTYPE, dtype, true} : SWI_TO_FLOAT;
  SWI_TRY(swi_apply_promotion(promotion, SWI_FLOATS, 2, d->parameters));
  SWI_TRY(swi_type_init(&d->type, sw_dtype_of(d->parameters[0]), shape));
  for (sw_value *parameter = d->parameters; parameter < d->parameters + 2; parameter++) {
    if (sw_rank(*parameter) == 0) continue;
    *parameter = swi_broadcast_to(*parameter, shape, swi_current.convention);
    if (swi_failed(*parameter)) return swi_add_context("a parameter must fit the sample's shape");
  }
  return SW_OK;
}

static sw_value runif(draw d, sw_ints shape, sw_dtype dtype) {
  SWI_NEED(prepare(&d, shape, dtype));
  sw_value values = open_uniform(&d.state, d.type.dtype, shape);
  if (!d.standard) {
    sw_value min = d.parameters[0], max = d.parameters[1];
    swi_check_interval(&min, &max);
    values = sw_add(sw_mul(values, sw_sub(max, min)), min);
  }
  return swi_with_state(d.state, values);
}

sw_value(sw_runif)(sw_ints shape, sw_value state, sw_value min, sw_value max, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("runif", swi_elements_in(shape),
                       runif((draw){.state = state, .parameters = {min, max}}, shape, dtype));
}

/* Box and Muller's transform: all the sines, then as many cosines as are needed. */
static sw_value standard_normal(sw_value *state, sw_dtype dtype, int64_t count) {
  int64_t pairs = (count + 1) / 2;
  sw_value radius = sw_sqrt(sw_mul(sw_log(open_uniform(state, dtype, SW_INTS(pairs))), -2.0));
  sw_value angle = sw_mul(uniform(state, dtype, SW_INTS(pairs)), two_pi);
  sw_value sines = sw_mul(radius, sw_sin(angle));
  if (count == pairs) return sines;
  sw_value cosines = sw_mul(radius, sw_cos(angle));
  if (count % 2) cosines = swi_slice_axis(cosines, 0, 0, pairs - 1);
  return swi_concatenate(2, (sw_value[]){sines, cosines}, 0);
}

static sw_value rnorm(draw d, sw_ints shape, sw_dtype dtype) {
  SWI_NEED(prepare(&d, shape, dtype));
  sw_value values = standard_normal(&d.state, d.type.dtype, swi_element_count(&d.type));
  values = shaped(values, &d.type);
  if (!d.standard) {
    sw_value mean = d.parameters[0], sd = d.parameters[1];
    sd = swi_nan_where(sw_or(sw_lt(sd, 0.0), sw_eq(sd, INFINITY)), sd);
    values = sw_add(sw_mul(values, sd), mean);
  }
  return swi_with_state(d.state, values);
}

sw_value(sw_rnorm)(sw_ints shape, sw_value state, sw_value mean, sw_value sd, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("rnorm", swi_elements_in(shape),
                       rnorm((draw){.state = state, .parameters = {mean, sd}}, shape, dtype));
}

/* The type of a sample of whole numbers up to `greatest`. */
static sw_status counts_type(swi_type *type, sw_ints shape, sw_dtype dtype, int64_t greatest) {
  if (!dtype) dtype = sw_default_int();
  SWI_TRY(swi_require_dtype("`dtype`", dtype, SWI_NUMERIC));
  if (!swi_scalar_fits((swi_scalar){.i64 = greatest}, SW_I64, dtype))
    return swi_refuse("%s cannot hold values up to %lld", sw_dtype_name(dtype),
                      (long long)greatest);
  return swi_type_init(type, dtype, shape);
}

/* Each of `draws` has `size` trials, which follow one another in the state's stream. They are made
 * in rounds of `width` for every draw, so that memory does not grow with the size. */
typedef struct {
  sw_value state;
  int64_t draws, size, width;
  double prob;
} trials;

static sw_value count_by_row(sw_value won) {
  return swi_over_axes(SWI_SUM, swi_convert(won, SW_I64), SW_INTS(1));
}

enum { COUNTS, FIRST_TRIAL, ROUND_STATE };

static void play_round(void *context, const sw_value *in, sw_value *out) {
  const trials *t = context;
  sw_ints shape = SW_INTS(t->draws, t->width);
  sw_value numbers = sw_add(swi_iota(SW_U64, shape, 1), in[FIRST_TRIAL]);
  sw_value offsets = sw_add(sw_mul(swi_iota(SW_U64, shape, 0), t->size), numbers);
  sw_value won = sw_lt(as_uniform(swi_blocks_at(t->state, offsets), SW_F64), t->prob);
  out[COUNTS] = sw_add(in[COUNTS], count_by_row(sw_and(won, sw_lt(numbers, t->size))));
  out[FIRST_TRIAL] = sw_add(in[FIRST_TRIAL], t->width);
}

static sw_value count_successes(sw_value *state, int64_t draws, int64_t size, double prob) {
  enum { TRIALS_PER_ROUND = 1 << 18 };
  swi_type all;
  SWI_NEED(swi_type_init(&all, SW_U64, SW_INTS(draws, size)));
  int64_t width = draws ? swi_larger(1, TRIALS_PER_ROUND / draws) : size;
  if (width >= size) return count_by_row(sw_lt(uniform(state, SW_F64, swi_shape_of(&all)), prob));

  sw_value start[] = {swi_zeros(&(swi_type){SW_I64, 1, {draws}}),
                      swi_zeros(swi_scalar_type(SW_U64))};
  sw_value end[ROUND_STATE];
  swi_scan_form form = {.n_carry = ROUND_STATE, .steps = (size + width - 1) / width};
  SWI_NEED(swi_scan(form, start, play_round, &(trials){*state, draws, size, width, prob}, end));
  *state = swi_skip_blocks(*state, swi_element_count(&all));
  return end[COUNTS];
}

static sw_value rbinom(sw_ints shape, sw_value state, int64_t size, double prob, sw_dtype dtype) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  if (size < 0) return swi_invalid("`size` must not be negative, but is %lld", (long long)size);
  if (!(prob >= 0 && prob <= 1))
    return swi_invalid("`prob` must be in [0, 1], not %s",
                       swi_scalar_name((swi_scalar){.f64 = prob}, SW_F64).text);
  SWI_NEED(counts_type(&type, shape, dtype, size));
  sw_value counts = count_successes(&state, swi_element_count(&type), size, prob);
  return swi_with_state(state, shaped(swi_convert(counts, type.dtype), &type));
}

sw_value sw_rbinom(sw_ints shape, sw_value state, int64_t size, double prob, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("rbinom", swi_elements_in(shape) * (double)size,
                       rbinom(shape, state, size, prob, dtype));
}

/* One i64 below `n` for each element of the sample. */
static sw_value uniform_indices(sw_value *state, const swi_type *sample, int64_t n) {
  sw_value u = uniform(state, SW_F64, SW_INTS(swi_element_count(sample)));
  return sw_pmin(swi_convert(sw_mul(u, (double)n), SW_I64), n - 1);
}

static sw_value sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  if (n < 1 || n > (int64_t)1 << 52) /* a uniform draw has no more bits */
    return swi_invalid("`n` must be from 1 to 2^52, not %lld", (long long)n);
  SWI_NEED(counts_type(&type, shape, dtype, n - 1 + swi_origin()));
  sw_value indices = sw_add(uniform_indices(&state, &type, n), swi_origin());
  return swi_with_state(state, shaped(swi_convert(indices, type.dtype), &type));
}

sw_value sw_sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("sample_int", swi_elements_in(shape), sample_int(shape, state, n, dtype));
}

static sw_value sample(sw_ints shape, sw_value state, sw_value x) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  x = swi_materialize(x);
  SWI_NEED(swi_require_rank("`x`", x, 1));
  if (sw_count(x) == 0) return swi_invalid("`x` has no elements to draw from");
  SWI_NEED(swi_type_init(&type, sw_dtype_of(x), shape));
  sw_value drawn = swi_gather(x, uniform_indices(&state, &type, sw_count(x)), 0);
  return swi_with_state(state, shaped(drawn, &type));
}

sw_value sw_sample(sw_ints shape, sw_value state, sw_value x) {
  SWI_RETURN_COMPOSITE("sample", swi_elements_in(shape), sample(shape, state, x));
}
