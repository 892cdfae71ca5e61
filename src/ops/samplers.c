/* Samplers: turning random bits into draws. The recipes are anvl's, so a seed gives its numbers. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/random.h>
#include <swage/settings.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/generators.h"
#include "ops/layout.h"

static const double two_pi = 6.283185307179586477;

/* Uniform on [0, 1): random bits as the fraction of a float in [1, 2), less one. */
static sw_value uniform(sw_value *state, sw_dtype dtype, sw_ints shape) {
  bool single = dtype == SW_F32;
  swi_type words;
  SWI_NEED(swi_type_init(&words, single ? SW_U32 : SW_U64, shape));
  sw_value fraction = sw_shift_right_logical(swi_random_bits(state, &words), single ? 9 : 11);
  sw_value one = sw_uint(swi_scalar_of(1, dtype).bits);
  return sw_sub(swi_bitcast(sw_or(fraction, one), dtype), 1.0);
}

/* The same on (0, 1): zero moves up by half a step. */
static sw_value open_uniform(sw_value *state, sw_dtype dtype, sw_ints shape) {
  return sw_pmax(uniform(state, dtype, shape), dtype == SW_F32 ? 0x1p-24 : 0x1p-53);
}

/* A line of draws as an array of the sample's shape, filled in the convention's order. */
static sw_value shaped(sw_value draws, const swi_type *sample) {
  return swi_reshape_as(draws, swi_shape_of(sample), swi_current.convention);
}

static bool is_literal(sw_value x, double value) {
  const swi_operand *operand = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : NULL;
  return operand && operand->type->rank == 0 &&
         swi_scalar_to_double(operand->scalar, operand->type->dtype) == value;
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
  d->standard = is_literal(d->parameters[0], 0) && is_literal(d->parameters[1], 1);
  if (dtype) SWI_TRY(swi_require_dtype("`dtype`", dtype, SWI_FLOATS));
  swi_promotion rule = dtype ? (swi_promotion){SWI_PROMOTE_DTYPE, dtype, true} : SWI_TO_FLOAT;
  SWI_TRY(swi_apply_promotion(rule, SWI_FLOATS, 2, d->parameters));
  SWI_TRY(swi_type_init(&d->type, sw_dtype_of(d->parameters[0]), shape));
  for (sw_value *parameter = d->parameters; parameter < d->parameters + 2; parameter++) {
    if (sw_rank(*parameter) == 0) continue;
    *parameter = swi_broadcast_to(*parameter, shape, swi_current.convention);
    if (swi_failed(*parameter)) return swi_add_context("a parameter must fit the sample's shape");
  }
  return SW_OK;
}

/* location + scale * values, or NaN where the parameters are not `valid`. */
static sw_value rescaled(sw_value values, sw_value location, sw_value scale, sw_value valid) {
  return sw_add(sw_mul(values, sw_ifelse(valid, scale, NAN)), location);
}

static sw_value runif(draw d, sw_ints shape, sw_dtype dtype) {
  SWI_NEED(prepare(&d, shape, dtype));
  sw_value values = open_uniform(&d.state, d.type.dtype, shape);
  if (!d.standard) {
    sw_value min = d.parameters[0], max = d.parameters[1];
    sw_value valid = sw_and(sw_le(min, max), sw_and(sw_is_finite(min), sw_is_finite(max)));
    values = rescaled(values, min, sw_sub(max, min), valid);
  }
  return swi_with_state(d.state, values);
}

sw_value(sw_runif)(sw_ints shape, sw_value state, sw_value min, sw_value max, sw_dtype dtype) {
  return SWI_OP("runif", runif((draw){.state = state, .parameters = {min, max}}, shape, dtype));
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
    values = rescaled(values, mean, sd, sw_and(sw_ge(sd, 0.0), sw_is_finite(sd)));
  }
  return swi_with_state(d.state, values);
}

sw_value(sw_rnorm)(sw_ints shape, sw_value state, sw_value mean, sw_value sd, sw_dtype dtype) {
  return SWI_OP("rnorm", rnorm((draw){.state = state, .parameters = {mean, sd}}, shape, dtype));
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

static sw_value rbinom(sw_ints shape, sw_value state, int64_t size, double prob, sw_dtype dtype) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  if (size < 0) return swi_invalid("`size` must not be negative, but is %lld", (long long)size);
  if (!(prob >= 0 && prob <= 1))
    return swi_invalid("`prob` must be in [0, 1], not %s",
                       swi_scalar_name((swi_scalar){.f64 = prob}, SW_F64).text);
  SWI_NEED(counts_type(&type, shape, dtype, size));
  sw_value trials = uniform(&state, SW_F64, SW_INTS(swi_element_count(&type), size));
  sw_value counts = swi_over_axes(SWI_SUM, swi_convert(sw_lt(trials, prob), SW_I64), SW_INTS(1));
  return swi_with_state(state, shaped(swi_convert(counts, type.dtype), &type));
}

sw_value sw_rbinom(sw_ints shape, sw_value state, int64_t size, double prob, sw_dtype dtype) {
  return SWI_OP("rbinom", rbinom(shape, state, size, prob, dtype));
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
  return SWI_OP("sample_int", sample_int(shape, state, n, dtype));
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
  return SWI_OP("sample", sample(shape, state, x));
}
