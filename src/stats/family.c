/* What the densities, distribution functions and quantiles of all families share.
 *
 *   dexp(x, rate)   ==>   ifelse(rate >= 0 & x == x,
 *                                ifelse(0 <= x < Inf, formula(x, rate), 0),
 *                                NaN)
 */
#include "stats/family.h"

#include <stdio.h>

#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "runtime/watch.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"

/* R takes a count to be whole within this relative distance, and a bound on counts to reach a
 * whole number that is within this absolute one. */
static const double nearly_whole = 1e-9, nearly_reached = 1e-7;

/* From this many elements, eager work gains more by being fused than it takes to trace. */
enum { FEWEST_STAGED = 1 << 15 };

typedef struct {
  const swi_family *family;
  enum { DENSITY = 'd', PROBABILITY = 'p', QUANTILE = 'q' } function;
  swi_tail tail;
  sw_value operands[1 + SWI_MAX_PARAMETERS]; /* the first argument, then the parameters */
} request;

sw_value swi_from_zero(const sw_value *p) {
  (void)p;
  return sw_real(0);
}

sw_value swi_is_nearly(sw_value x, sw_value whole) {
  return sw_le(sw_abs(sw_sub(x, whole)), sw_mul(sw_pmax(x, 1), nearly_whole));
}

/* Arguments */

/* A float array decides the dtype. Integer data has none to insist on, so the parameters do. */
static sw_status promote(int count, sw_value *operands) {
  const swi_operand *first = swi_operand_of(operands[0]);
  if (!first) return swi_failure();
  bool decides = !first->bare && swi_is_float(first->type->dtype);
  if (first->bare) operands[0] = swi_convert(operands[0], swi_default_dtype(SW_FLOAT));
  return swi_apply_promotion(decides ? SWI_LIKE_FIRST : SWI_TO_FLOAT, SWI_FLOATS, count, operands);
}

/* A scalar parameter stays one. */
static sw_status broadcast(int count, sw_value *operands) {
  sw_value full[1 + SWI_MAX_PARAMETERS];
  for (int i = 0; i < count; i++) full[i] = operands[i];
  SWI_TRY(swi_broadcast_operands(count, full));
  for (int i = 0; i < count; i++)
    if (i == 0 || sw_rank(operands[i]) > 0) operands[i] = full[i];
  return SW_OK;
}

/* NaN, with NaN for its derivatives of every order. A constant would have slopes of 0. */

static sw_status body_undefined(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = swi_full_like(*in, NAN);
  return sw_check(*out);
}

static sw_status jvp_undefined(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  *d_out = swi_scale(d->dx, *out);
  return sw_check(*d_out);
}

static sw_value undefined_in(int count, const sw_value *operands) {
  static const swi_call_rules rules = {
      .body = body_undefined, .jvp = jvp_undefined, .batch = swi_batch_call_leading};
  if (!sw_tracing()) return sw_real(NAN);
  sw_value all = operands[count - 1];
  for (int i = count - 2; i >= 0; i--) all = sw_add(operands[i], all);
  return swi_call_or_run("undefined", &rules, 1, &all);
}

/* 0, as the integral of a function from `q` to `q`, where only the upper bound moves. The operands
 * are `q` and the function's value there. */

static sw_status body_empty_integral(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = swi_full_like(*in, 0);
  return sw_check(*out);
}

static sw_status jvp_empty_integral(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  if (!swi_is_zero(d->dx)) *d_out = swi_scale(d->dx, d->in[1]);
  return swi_bind_primal(d, out);
}

static sw_value empty_integral(sw_value q, sw_value integrand) {
  static const swi_call_rules rules = {
      .body = body_empty_integral, .jvp = jvp_empty_integral, .batch = swi_batch_call_leading};
  return swi_call_or_run("empty_integral", &rules, 2, (sw_value[]){q, integrand});
}

/* Outside the support */

static sw_value density(const swi_family *family, sw_value x, const sw_value *p, bool log,
                        bool is_integer) {
  sw_value inside =
      family->least ? sw_and(sw_ge(x, family->least(p)), sw_lt(x, INFINITY)) : sw_is_finite(x);
  if (family->discrete && !is_integer) {
    sw_value whole = sw_round(x, SW_NEAREST_EVEN);
    inside = sw_and(inside, swi_is_nearly(x, whole));
    x = whole;
  }
  if (family->greatest) inside = sw_and(inside, sw_le(x, family->greatest(p)));
  return sw_ifelse(inside, family->density(x, p, log), log ? -INFINITY : 0);
}

/* A formula in log(q) has lost its slopes at q = 0, so there the density gives them. */
static sw_value rising_from_least(const swi_family *family, sw_value y, sw_value q,
                                  const sw_value *p, swi_tail tail) {
  sw_value at_least = sw_and(sw_eq(q, family->least(p)), sw_eq(y, swi_none_below(tail)));
  sw_value below = empty_integral(q, family->density(q, p, false));
  if (tail.lower) return sw_ifelse(at_least, tail.log ? sw_log(below) : below, y);
  return sw_ifelse(at_least, tail.log ? sw_log1p(sw_negate(below)) : sw_sub(1, below), y);
}

static sw_value probability(const swi_family *family, sw_value q, const sw_value *p,
                            swi_tail tail) {
  sw_value before = family->least ? sw_lt(q, family->least(p)) : sw_eq(q, -INFINITY);
  if (family->discrete) q = sw_floor(sw_add(q, nearly_reached));
  sw_value after = sw_ge(q, family->greatest ? family->greatest(p) : sw_real(INFINITY));
  sw_value y = family->probability(q, p, tail);
  if (sw_tracing() && family->least && !family->discrete && !family->answers_at_ends)
    y = rising_from_least(family, y, q, p, tail);
  return sw_ifelse(before, swi_none_below(tail), sw_ifelse(after, swi_all_below(tail), y));
}

/* A finite end of the support, with the derivatives of a quantile there. Those obey
 * dy = dp / density(y), and each round of Picard's iteration makes one more of them right. */
static sw_value leaving_end(const swi_family *family, sw_value end, sw_value x, const sw_value *p,
                            swi_tail tail) {
  enum { ORDERS = 3 };
  if (!sw_tracing()) return end;
  sw_value mass = tail.log ? sw_exp(x) : x, below = tail.lower ? mass : sw_negate(mass);
  sw_value y = end = sw_add(swi_full_like(x, 0), end);
  for (int i = 0; i < ORDERS; i++)
    y = sw_add(end, empty_integral(below, sw_div(1, family->density(y, p, false))));
  return y;
}

static sw_value quantile(const swi_family *family, sw_value x, const sw_value *p, swi_tail tail) {
  sw_value y = family->quantile(x, p, tail);
  if (family->discrete || family->answers_at_ends) return y;
  sw_value least =
      family->least ? leaving_end(family, family->least(p), x, p, tail) : sw_real(-INFINITY);
  sw_value greatest =
      family->greatest ? leaving_end(family, family->greatest(p), x, p, tail) : sw_real(INFINITY);
  y = sw_ifelse(sw_eq(x, swi_none_below(tail)), least, y);
  return sw_ifelse(sw_eq(x, swi_all_below(tail)), greatest, y);
}

/* The whole of a call */

static sw_value by_formula(const request *r, sw_value x, const sw_value *p) {
  if (r->function == DENSITY) return r->family->density(x, p, r->tail.log);
  return (r->function == QUANTILE ? r->family->quantile : r->family->probability)(x, p, r->tail);
}

static sw_value where_defined(const request *r, sw_value x, const sw_value *p) {
  sw_value valid = r->family->is_valid(p);
  if (r->function == QUANTILE)
    return sw_and(valid, r->tail.log ? sw_le(x, 0) : sw_and(sw_ge(x, 0), sw_le(x, 1)));
  if (r->family->has_density) valid = sw_and(valid, r->family->has_density(p));
  return sw_and(valid, sw_eq(x, x));
}

static sw_value answer(const request *r, const sw_value *operands) {
  const swi_family *family = r->family;
  sw_value x = operands[0];
  const sw_value *p = operands + 1;
  if (family->answers_everywhere) return by_formula(r, x, p);
  bool is_integer = !swi_is_float(swi_type_of(r->operands[0])->dtype);
  sw_value y = r->function == DENSITY       ? density(family, x, p, r->tail.log, is_integer)
               : r->function == PROBABILITY ? probability(family, x, p, r->tail)
                                            : quantile(family, x, p, r->tail);
  return sw_ifelse(where_defined(r, x, p), y, undefined_in(1 + family->n_parameters, operands));
}

static sw_value evaluate(const request *r) {
  int count = 1 + r->family->n_parameters;
  sw_value operands[1 + SWI_MAX_PARAMETERS] = {{0}};
  for (int i = 0; i < count; i++) operands[i] = r->operands[i];
  SWI_NEED(promote(count, operands));
  sw_dtype dtype = sw_dtype_of(operands[0]);
  SWI_NEED(broadcast(count, operands));
  bool widens = r->family->needs_f64 && !(r->family->discrete && r->function == QUANTILE);
  for (int i = 0; widens && i < count; i++) operands[i] = swi_convert(operands[i], SW_F64);
  return swi_convert(answer(r, operands), dtype);
}

static void bind_request(void *context, const sw_value *unused, sw_value *out) {
  (void)unused;
  *out = evaluate(context);
}

static sw_value staged_if_large(request *r) {
  if (swi_most_elements(1 + r->family->n_parameters, r->operands) < FEWEST_STAGED)
    return evaluate(r);
  sw_value result = SWI_NOTHING;
  (void)swi_stage(1, bind_request, r, &result);
  return result;
}

/* A formula's branches and loops leave each element in its place, which a watch cannot tell. */
static sw_value elementwise(request *r) {
  swi_watch *watch = swi_current.watch;
  bool mixed = watch && watch->mixes;
  sw_value result = staged_if_large(r);
  if (watch) watch->mixes = mixed;
  return result;
}

static sw_value serve(request r, const sw_value *p) {
  for (int i = 0; i < r.family->n_parameters; i++) r.operands[1 + i] = p[i];
  char name[16];
  (void)snprintf(name, sizeof name, "%c%s", r.function, r.family->name);
  return SWI_OP(name, elementwise(&r));
}

sw_value swi_density(const swi_family *family, sw_value x, const sw_value *p, bool log) {
  return serve((request){family, DENSITY, {.log = log}, {x}}, p);
}

sw_value swi_probability(const swi_family *family, sw_value q, const sw_value *p, swi_tail tail) {
  return serve((request){family, PROBABILITY, tail, {q}}, p);
}

sw_value swi_quantile(const swi_family *family, sw_value probability, const sw_value *p,
                      swi_tail tail) {
  return serve((request){family, QUANTILE, tail, {probability}}, p);
}
