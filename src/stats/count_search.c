/* The quantiles of counts, in three stages.
 *
 * 1. The Cornish-Fisher expansion gives a guess, and array code the tail and the mass there.
 * 2. A short walk from the guess adds or takes away masses, each of which follows from the last.
 *    That settles nearly every quantile.
 * 3. Where the walk was too long, or ended too near a jump to trust its rounding, a search on the
 *    tails themselves takes strides that double until it has passed the quantile, and then bisects.
 *    A guess that is off by d costs 2 log2(d) tails. */
#include "stats/count_search.h"

#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "stats/continuous.h"

/* The walk. Probabilities are in units of the tail at the guess. */

/* SHORTFALL is what the probability up to COUNT lacks. The walk carries the first three. */
enum { COUNT, MASS, SHORTFALL, MARGIN, GAIN, ANCHOR, WALK_OPERANDS };
enum { STEPS = SHORTFALL + 1, WALK_STATE, MOST_STEPS = 256 };

typedef struct {
  const sw_value *in;
  int trend;
} walk;

static void is_unsettled(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  sw_value is_off = sw_or(sw_gt(in[SHORTFALL], 0), sw_le(sw_add(in[SHORTFALL], in[MASS]), 0));
  *out = sw_and(is_off, sw_lt(in[STEPS], MOST_STEPS));
}

static void take_step(void *context, const sw_value *in, sw_value *out) {
  const walk *w = context;
  sw_value up = sw_gt(in[SHORTFALL], 0), lower = sw_ifelse(up, in[COUNT], sw_sub(in[COUNT], 1));
  sw_value upper = sw_add(lower, 1);
  sw_value rise = sw_mul(w->in[GAIN], sw_add(w->in[ANCHOR], sw_mul(lower, w->trend)));
  out[COUNT] = sw_ifelse(up, upper, lower);
  out[MASS] = sw_mul(in[MASS], sw_div(sw_ifelse(up, rise, upper), sw_ifelse(up, upper, rise)));
  out[SHORTFALL] = sw_ifelse(up, sw_sub(in[SHORTFALL], out[MASS]), sw_add(in[SHORTFALL], in[MASS]));
  out[STEPS] = sw_add(in[STEPS], 1);
}

/* NaN unless it is sure. The options are the trend plus 1. */
static sw_value walk_element(const sw_value *in, int options) {
  sw_value start[] = {in[COUNT], in[MASS], in[SHORTFALL], swi_zeros(swi_scalar_type(SW_I32))};
  sw_value end[WALK_STATE];
  SWI_NEED(swi_while(WALK_STATE, start, is_unsettled, take_step, &(walk){in, options - 1}, end));
  sw_value clearance = sw_pmin(sw_negate(end[SHORTFALL]), sw_add(end[SHORTFALL], end[MASS]));
  return sw_ifelse(sw_gt(clearance, in[MARGIN]), end[COUNT], NAN);
}

static sw_value walk_from(sw_value guess, const swi_count_search *search, const swi_counts *c,
                          sw_value target, swi_tail tail) {
  static const swi_pointwise pointwise = {SWI_POINTWISE_RULES, .name = "count_walk",
                                          .n_in = WALK_OPERANDS, .element = walk_element};
  const double tiny = 1e-280; /* what is less may have lost digits to underflow */
  sw_value found = search->probability(guess, c->p, tail);
  sw_value log_mass = search->density(guess, c->p, true), mass, gap, error;
  if (tail.log) {
    mass = sw_exp(sw_sub(log_mass, found));
    gap = sw_expm1(sw_sub(target, found));
    error = sw_mul(sw_sub(100, found), 1e-12);
  } else {
    mass = sw_div(sw_exp(log_mass), found);
    gap = sw_div(sw_sub(target, found), found);
    error = sw_add(sw_div(tiny, found), 1e-10);
  }
  sw_value is_lost = sw_lt(tail.log ? mass : sw_mul(mass, found), tiny);
  sw_value in[] = {[COUNT] = guess,
                   [MASS] = mass,
                   [SHORTFALL] = swi_nan_where(is_lost, tail.lower ? gap : sw_negate(gap)),
                   [MARGIN] = sw_mul(error, sw_add(sw_abs(gap), 1)),
                   [GAIN] = c->gain,
                   [ANCHOR] = c->anchor};
  return swi_apply_pointwise(&pointwise, search->trend + 1, in);
}

/* The search. The quantile is above LOW, and at most HIGH. */

enum { TARGET, GUESS, GREATEST, PARAMETERS };
enum { LOW, HIGH, PROBE, STRIDE, BRACKET };
enum { LOWER_TAIL = 1, LOG_SCALE = 2 };

typedef struct {
  swi_tail_formula probability;
  swi_tail tail;
  const sw_value *in;
} bisection;

static void is_open(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  *out = sw_and(sw_lt(in[LOW], in[PROBE]), sw_lt(in[PROBE], in[HIGH]));
}

static void narrow(void *context, const sw_value *in, sw_value *out) {
  const bisection *b = context;
  sw_value found = b->probability(in[PROBE], b->in + PARAMETERS, b->tail);
  sw_value reached = b->tail.lower ? sw_ge(found, b->in[TARGET]) : sw_le(found, b->in[TARGET]);
  out[LOW] = sw_ifelse(reached, in[LOW], in[PROBE]);
  out[HIGH] = sw_ifelse(reached, in[PROBE], sw_ifelse(sw_ne(found, found), NAN, in[HIGH]));
  sw_value middle = sw_floor(sw_add(sw_mul(out[LOW], 0.5), sw_mul(out[HIGH], 0.5)));
  out[PROBE] = sw_ifelse(reached, sw_pmax(sw_sub(in[PROBE], in[STRIDE]), middle),
                         sw_pmin(sw_add(in[PROBE], in[STRIDE]), middle));
  out[STRIDE] = sw_mul(in[STRIDE], 2);
}

/* A guess of NaN ends at once. A stride must move a guess that is beyond the whole doubles. */
sw_value swi_search_element(swi_tail_formula probability, const sw_value *in, int options) {
  bisection b = {probability, {options & LOWER_TAIL, options & LOG_SCALE}, in};
  sw_value stride = sw_pmax(sw_floor(sw_mul(in[GUESS], 2 * DBL_EPSILON)), 1), end[BRACKET];
  sw_value start[] = {swi_full_like(stride, -1), in[GREATEST], in[GUESS], stride};
  SWI_NEED(swi_while(BRACKET, start, is_open, narrow, &b, end));
  return end[HIGH];
}

/* The whole */

/* A probability that was computed at a count, and rounded to `dtype`, must give that count again.
 * So the search asks for a little less: by the rounding, and by the error in the lesser tail. */
static sw_value relaxed(sw_value probability, swi_tail tail, sw_dtype dtype) {
  const double rounding = dtype == SW_F32 ? FLT_EPSILON / 2 : 8 * DBL_EPSILON, error = 0x1p-40;
  if (tail.log) return sw_mul(probability, 1 + (tail.lower ? 1 : -1) * (rounding + error));
  sw_value rest = sw_sub(1, probability);
  sw_value slack = sw_add(sw_mul(probability, rounding), sw_mul(sw_pmin(probability, rest), error));
  /* An upper tail of 1 would be reached at once. */
  return tail.lower ? sw_sub(probability, slack)
                    : sw_add(probability, sw_pmin(slack, sw_mul(rest, 0.5)));
}

/* In all these families, the third cumulant is the variance times 2 dispersion - 1. The guess is
 * below `greatest`, and NaN where there is nothing to search for. */
static sw_value first_guess(const swi_counts *c, sw_value probability, swi_tail tail) {
  sw_value z = swi_normal_quantile(probability, tail.log);
  z = swi_nan_where(sw_or(sw_is_infinite(z), sw_is_infinite(c->mean)),
                    tail.lower ? z : sw_negate(z));
  sw_value sd = sw_mul(sw_sqrt(c->mean), sw_sqrt(c->dispersion));
  sw_value skew = sw_mul(sw_sub(c->dispersion, 0.5), 1.0 / 3);
  sw_value shift = sw_add(sw_mul(sd, z), sw_mul(skew, sw_sub(sw_mul(z, z), 1)));
  sw_value last = sw_floor(sw_mul(sw_pmin(c->greatest, DBL_MAX), 1 - DBL_EPSILON));
  return sw_pmin(sw_pmax(sw_floor(sw_add(sw_add(c->mean, shift), 0.5)), 0), last);
}

sw_value swi_search_counts(const swi_count_search *search, const swi_counts *counts,
                           sw_value probability, swi_tail tail) {
  sw_dtype dtype = sw_dtype_of(probability);
  probability = sw_stop_gradient(swi_convert(probability, SW_F64));
  sw_value target = relaxed(probability, tail, dtype),
           guess = first_guess(counts, probability, tail);
  sw_value walked = walk_from(guess, search, counts, target, tail),
           is_found = sw_eq(walked, walked);

  sw_value in[] = {target, sw_ifelse(is_found, NAN, guess), counts->greatest, counts->p[0],
                   counts->p[1]};
  int options = (tail.lower ? LOWER_TAIL : 0) | (tail.log ? LOG_SCALE : 0);
  sw_value k = sw_ifelse(is_found, walked, swi_apply_pointwise(&search->pointwise, options, in));
  k = sw_ifelse(sw_eq(probability, swi_none_below(tail)), 0, k);
  return swi_convert(k, dtype);
}
