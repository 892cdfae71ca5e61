/* Series and continued fractions, summed in a loop. */
#include "numerics/series.h"

#include <math.h>

#include <swage/arithmetic.h>

#include "runtime/control.h"

/* Each derivative makes the n-th term up to n times as large, so slopes need more terms. */
static const double enough_for_values = 0x1p-52, enough_for_slopes = 0x1p-68;
/* At a tiny x, the derivatives of order k in x come from the k-th term. So the bound falls no
 * faster than this, which leaves at least six. */
static const double steepest_fall = 0x1p-12;

enum { STEP, TERM, SUM, BOUND, INVERSE, CARRIED };

typedef struct {
  swi_chain chain;
  sw_value tolerance;
} summation;

static sw_value numerator_of(swi_link link) {
  return link.root.id ? sw_mul(link.factor, link.root) : link.factor;
}

static sw_value next_bound(sw_value bound, swi_link link, sw_value weight) {
  if (link.root.id) link.root = sw_pmax(sw_abs(link.root), 1);
  sw_value fall = sw_pmax(sw_abs(sw_mul(numerator_of(link), weight)), steepest_fall);
  return swi_unary(SWI_STOP_GRADIENT, sw_mul(bound, fall));
}

static void is_unfinished(void *context, const sw_value *in, sw_value *out) {
  const summation *s = context;
  *out = sw_gt(s->chain.slopes ? in[BOUND] : sw_abs(in[TERM]), s->tolerance);
}

/* A fraction is the sum of the differences of its convergents (Steed's method: Barnett and others,
 * 1974). INVERSE is the ratio of the last two denominators of those. */
static void add_term(const summation *s, const sw_value *in, sw_value *out) {
  out[STEP] = sw_add(in[STEP], 1);
  swi_link link = s->chain.link(s->chain.operands, out[STEP]);
  sw_value ratio = numerator_of(link), weight = sw_int(1);
  out[INVERSE] = in[INVERSE];
  if (link.denominator.id) {
    sw_value part = sw_mul(ratio, in[INVERSE]);
    out[INVERSE] = sw_div(1, sw_add(link.denominator, part));
    ratio = sw_negate(sw_mul(part, out[INVERSE]));
    weight = sw_mul(in[INVERSE], out[INVERSE]);
  }
  out[TERM] = sw_mul(in[TERM], ratio);
  out[SUM] = sw_add(in[SUM], out[TERM]);
  out[BOUND] = next_bound(in[BOUND], link, weight);
}

/* In the interpreter the test costs as much as a term, so a value gets two for each. Slopes get
 * one, since each derivative multiplies the code. */
static void add_terms(void *context, const sw_value *in, sw_value *out) {
  const summation *s = context;
  sw_value between[CARRIED];
  if (!s->chain.slopes) {
    add_term(s, in, between);
    in = between;
  }
  add_term(s, in, out);
}

/* The simplifier drops what is carried for nothing. */
static sw_value sum_from(swi_chain chain, const sw_value *start, sw_value size) {
  summation s = {chain, sw_mul(size, chain.slopes ? enough_for_slopes : enough_for_values)};
  sw_value end[CARRIED];
  SWI_NEED(swi_while(CARRIED, start, is_unfinished, add_terms, &s, end));
  return end[SUM];
}

sw_value swi_sum_series(swi_chain chain, sw_value size) {
  sw_value zero = swi_full_like(size, 0), one = swi_full_like(size, 1);
  return sum_from(chain, (sw_value[CARRIED]){zero, one, zero, one, one}, size);
}

/* The first link is taken here, since the loop would have to divide by `first`, which may be 0. */
sw_value swi_sum_fraction(swi_chain chain, sw_value first) {
  sw_value one = swi_full_like(first, 1), size = sw_add(sw_abs(first), 1);
  swi_link link = chain.link(chain.operands, one);
  sw_value inverse = sw_div(1, link.denominator), term = sw_mul(numerator_of(link), inverse);
  sw_value bound = next_bound(size, link, sw_div(inverse, size));
  return sum_from(chain, (sw_value[CARRIED]){one, term, sw_add(first, term), bound, inverse}, size);
}

typedef struct {
  swi_regime yes, no;
  const sw_value *operands;
  bool slopes;
} choice;

static void bind_regime(void *context, bool taken, sw_value *out) {
  const choice *c = context;
  *out = (taken ? c->yes : c->no)(c->operands, c->slopes);
}

sw_value swi_either(sw_value test, swi_regime yes, swi_regime no, const sw_value *operands,
                    bool slopes) {
  sw_value result = SWI_NOTHING;
  (void)swi_if(test, 1, bind_regime, &(choice){yes, no, operands, slopes}, &result);
  return result;
}

static sw_value skip(const sw_value *operands, bool slopes) {
  (void)slopes;
  return swi_full_like(*operands, NAN);
}

sw_value swi_unless_nan(sw_value key, swi_regime regime, const sw_value *operands, bool slopes) {
  return swi_either(sw_eq(key, key), regime, skip, operands, slopes);
}
