/* Random choices among indices or elements: with or without replacement, and with or without
 * weights. Indices are i64 and count from 0 until they are returned. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/random.h>
#include <swage/settings.h>
#include <swage/sorting.h>
#include <swage/tree.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/generators.h"
#include "ops/numerics.h"
#include "runtime/ensure.h"
#include "stats/sampler.h"

static sw_value counting(int64_t count) { return swi_iota(SW_I64, SW_INTS(count), 0); }
static sw_value total(swi_prim prim, sw_value x) { return swi_over_axes(prim, x, SW_INTS(0)); }
static sw_value element_of(sw_value x, int64_t position) {
  return swi_remove_axis(swi_slice_axis(x, 0, position, position + 1), 0);
}

/* An index below `n` from each word. */
static sw_value uniform_below(sw_value words, sw_value n) {
  return sw_pmin(swi_convert(sw_mul(swi_as_uniform(words), n), SW_I64), sw_sub(n, 1));
}

/* The first `k` steps of Fisher and Yates's shuffle, all at once and without its array of `n`.
 *
 * Step i swaps position i with a target from i on, and draws what was at the target. That is the
 * target itself, unless an earlier step had the same one, and so left there what its own position
 * held. That in turn was put there by the last step with that position as its target, and so on.
 * Sorting by target finds these links, and pointer jumping follows them to their ends. */
static sw_value shuffled(sw_value words, int64_t k, int64_t n) {
  sw_value steps = counting(k), sorted[2];
  sw_value targets = sw_add(steps, uniform_below(words, sw_sub(n, steps)));
  SWI_NEED(swi_bind(SWI_SORT, &(swi_params){.sort = {0, false}}, 2, (sw_value[]){targets, steps},
                    sorted));
  sw_value target = sorted[0], step = sorted[1];
  sw_value before = sw_sub(steps, 1), after = sw_add(steps, 1);
  sw_value is_first = sw_or(sw_eq(steps, 0), sw_ne(swi_gather(target, before, 0), target));
  sw_value is_last = sw_or(sw_eq(after, k), sw_ne(swi_gather(target, after, 0), target));

  /* Position k takes the links that lead nowhere. */
  sw_value linked = sw_ifelse(is_last, sw_pmin(target, k), k);
  sw_value origin = swi_scatter(counting(k + 1), linked, step, 0, false, false);
  for (int64_t reach = 1; reach < k; reach *= 2) origin = swi_gather(origin, origin, 0);
  sw_value drawn = sw_ifelse(is_first, target, swi_gather(origin, swi_gather(step, before, 0), 0));
  return swi_scatter(steps, step, drawn, 0, false, true);
}

/* Inversion: a binary search for the number of running totals that a uniform point has passed. */
static sw_value weighted(sw_value words, int64_t k, sw_value weights, int64_t n) {
  sw_value totals = swi_along_axis(SWI_CUMSUM, weights, 0);
  sw_value point = sw_mul(swi_as_uniform(words), element_of(totals, n - 1));
  sw_value passed = swi_zeros(&(swi_type){SW_I64, 1, {k}});
  int64_t stride = 1;
  while (2 * stride < n) stride *= 2;
  for (; stride > 0; stride /= 2) {
    sw_value probe = swi_gather(totals, sw_add(passed, stride - 1), 0);
    passed = sw_ifelse(sw_le(probe, point), sw_add(passed, stride), passed);
  }
  return passed;
}

/* The first `k` to finish a race in which each index takes an exponential time, at its weight as
 * the rate: Efraimidis and Spirakis, "Weighted random sampling with a reservoir" (2006). The times
 * come from a stream under the first word. */
static sw_value raced(sw_value words, int64_t k, sw_value weights, int64_t n) {
  sw_value key = swi_broadcast(element_of(words, 0), SW_INTS(n), SW_NONE);
  sw_value u = swi_as_open_uniform(swi_binary(SWI_THREEFRY, key, swi_iota(SW_U64, SW_INTS(n), 0)));
  sw_value speeds = sw_sub(sw_log(weights), sw_log(sw_negate(sw_log(u))));
  sw_value first = sw_get(sw_top_k(speeds, k, SW_ALL, SW_WITH_INDICES), "indices");
  return sw_sub(swi_convert(first, SW_I64), swi_origin());
}

/* Brings a caller's weights to f64, with 1 as the greatest. *valid says whether they are finite and
 * not negative, with at least `needed` above 0. */
static sw_status take_weights(sw_value *weights, int64_t n, int64_t needed, sw_value *valid) {
  sw_value w = swi_convert(*weights, SW_F64);
  if (sw_rank(w) == 0) w = swi_reshape(w, SW_INTS(1));
  SWI_TRY(swi_require_rank("`prob`", w, 1));
  if (sw_count(w) != n)
    return swi_refuse("`prob` must have %lld elements, not %lld", (long long)n,
                      (long long)sw_count(w));
  w = sw_stop_gradient(sw_div(w, sw_abs(total(SWI_MAX, w))));
  sw_value positive = total(SWI_SUM, swi_convert(sw_gt(w, 0), SW_I64));
  *valid = sw_and(total(SWI_MIN, sw_ge(w, 0)), sw_ge(positive, needed));
  *weights = w;
  return sw_check(*valid);
}

static sw_value sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype, bool replace,
                           sw_value weights) {
  SWI_NEED(swi_take_rng_state(&state));
  if (n < 1 || n > (int64_t)1 << 52) /* a uniform draw has no more bits */
    return swi_invalid("`n` must be from 1 to 2^52, not %lld", (long long)n);
  if (!dtype) dtype = sw_default_int();
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_NUMERIC));
  int64_t greatest = n - 1 + swi_origin();
  if (!swi_scalar_fits((swi_scalar){.i64 = greatest}, SW_I64, dtype))
    return swi_invalid("%s cannot hold values up to %lld", sw_dtype_name(dtype),
                       (long long)greatest);
  swi_type type;
  SWI_NEED(swi_type_init(&type, dtype, shape));
  int64_t k = swi_element_count(&type);
  if (!replace && k > n)
    return swi_invalid("cannot draw %lld of %lld without replacement", (long long)k, (long long)n);

  bool distinct = !replace && k > 1;
  sw_value words = swi_random_words(&state, SW_F64, SW_INTS(k)), indices, valid = SWI_NOTHING;
  if (swi_is_omitted(weights)) {
    indices = distinct ? shuffled(words, k, n) : uniform_below(words, sw_int(n));
  } else {
    SWI_NEED(take_weights(&weights, n, distinct ? k : 1, &valid));
    indices = (distinct ? raced : weighted)(words, k, weights, n);
  }
  sw_value values = swi_convert(sw_add(indices, swi_origin()), dtype);
  if (valid.id && swi_is_float(dtype))
    values = swi_nan_where(sw_not(valid), values);
  else if (valid.id)
    SWI_NEED(swi_ensure(valid, 0, NULL,
                        "`prob` must be finite and not negative, with at least %lld above 0",
                        (long long)(distinct ? k : 1)));
  return swi_with_state(state, swi_shaped(values, &type));
}

sw_value sw_sample_int_with(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype, bool replace,
                            sw_value prob) {
  SWI_RETURN_COMPOSITE("sample_int", fmax(swi_elements_in(shape), SWI_MOST_ELEMENTS(prob)),
                       sample_int(shape, state, n, dtype, replace, prob));
}

sw_value sw_sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype) {
  return sw_sample_int_with(shape, state, n, dtype, true, SWI_NOTHING);
}

static sw_value sample(sw_ints shape, sw_value state, sw_value x) {
  swi_type type;
  SWI_NEED(swi_take_rng_state(&state));
  x = swi_materialize(x);
  SWI_NEED(swi_require_rank("`x`", x, 1));
  if (sw_count(x) == 0) return swi_invalid("`x` has no elements to draw from");
  SWI_NEED(swi_type_init(&type, sw_dtype_of(x), shape));
  sw_value words = swi_random_words(&state, SW_F64, SW_INTS(swi_element_count(&type)));
  sw_value drawn = swi_gather(x, uniform_below(words, sw_int(sw_count(x))), 0);
  return swi_with_state(state, swi_shaped(drawn, &type));
}

sw_value sw_sample(sw_ints shape, sw_value state, sw_value x) {
  SWI_RETURN_COMPOSITE("sample", swi_elements_in(shape), sample(shape, state, x));
}
