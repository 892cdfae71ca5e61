/* The incomplete gamma and beta functions, put together from their kernel and a sum.
 *
 * One tail is found as share * exp(exponent), and the other from that. The share is what goes to 0
 * with a shape, as Q(a, x) does with a. It stays outside the exponential, where its derivatives
 * would cancel. */
#include "numerics/incomplete.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/incomplete_parts.h"
#include "runtime/control.h"

/* a / (a + b) and the same of b. The greater is 1 less the other, for the sake of its slopes. */
static void find_shares(sw_value a, sw_value b, sw_value *of_a, sw_value *of_b) {
  sw_value ordered = sw_lt(a, b), lesser = sw_div(sw_ifelse(ordered, a, b), sw_add(a, b));
  *of_a = sw_ifelse(ordered, lesser, sw_sub(1, lesser));
  *of_b = sw_ifelse(ordered, sw_sub(1, lesser), lesser);
}

sw_value swi_log_share(sw_value a, sw_value b) {
  sw_value ratio = sw_div(b, a);
  return sw_ifelse(sw_lt(ratio, 1e30), sw_negate(sw_log1p(ratio)), sw_sub(sw_log(a), sw_log(b)));
}

/* What one side of the distribution gives to its tail. */
typedef struct {
  sw_value shape, share, log_share;
  sw_value rest_of_share; /* 1 - share */
  sw_value power;         /* the logarithm of the leading power of the tail, over the share */
  sw_value damping;       /* the log kernel less that */
} side;

typedef struct {
  swi_point point;
  swi_offset offset;
  sw_value log_kernel; /* the density of log(x) or log(x / y) is `size` times the kernel */
  side below, above;
} terms;

static terms gamma_terms(swi_point point) {
  sw_value a = point.a, x = point.at.x, zero = swi_full_like(a, 0), one = swi_full_like(a, 1);
  sw_value power = sw_sub(sw_mul(a, point.at.log_x), swi_lgamma1p(a));
  return (terms){point,
                 {a, sw_sub(x, a)},
                 swi_log_gamma_kernel_at(a, x, point.at.log_x),
                 {a, one, zero, zero, power, sw_negate(x)},
                 {one, a, sw_log(a), sw_sub(1, a), power, zero}};
}

static terms beta_terms(swi_point point) {
  sw_value a = point.a, b = point.b, of_a = SWI_NOTHING, of_b = SWI_NOTHING;
  find_shares(a, b, &of_a, &of_b);
  sw_value size = sw_ifelse(sw_lt(a, b), sw_mul(a, of_b), sw_mul(b, of_a));
  sw_value from_x = sw_mul(a, point.at.log_x), from_y = sw_mul(b, point.at.log_y);
  sw_value binomial = swi_log_binomial(a, b);
  return (terms){point,
                 {size, swi_beta_excess(a, b, point.at.x, point.at.y)},
                 swi_log_beta_kernel_at(a, b, point.at),
                 {a, of_b, swi_log_share(b, a), of_a, sw_add(from_x, binomial), from_y},
                 {b, of_a, swi_log_share(a, b), of_b, sw_add(from_y, binomial), from_x}};
}

static side pick_side(sw_value test, side yes, side no) {
  return (side){sw_ifelse(test, yes.shape, no.shape),
                sw_ifelse(test, yes.share, no.share),
                sw_ifelse(test, yes.log_share, no.log_share),
                sw_ifelse(test, yes.rest_of_share, no.rest_of_share),
                sw_ifelse(test, yes.power, no.power),
                sw_ifelse(test, yes.damping, no.damping)};
}

typedef struct {
  const terms *t;
  sw_value kernel, below;
} centre;

static void bind_centre(void *context, bool taken, sw_value *out) {
  const centre *c = context;
  *out = taken ? swi_central_tail(c->t->point, c->t->offset, c->kernel, c->below) : c->kernel;
}

/* A single point, as in the search for a quantile, can skip the work where it is not central. */
static sw_value central_tail(centre c, sw_value central) {
  sw_value tail = SWI_NOTHING;
  if (sw_rank(central) == 0)
    (void)swi_if(central, 1, bind_centre, &c, &tail);
  else
    bind_centre(&c, true, &tail);
  return tail;
}

swi_tail_at swi_tail_of(swi_point point, sw_value lower) {
  terms t = point.b.id ? beta_terms(point) : gamma_terms(point);
  sw_value central = swi_is_central(t.offset), kernel = sw_exp(t.log_kernel);
  swi_near_tail near = swi_sum_near_tail(point, central);
  side s = pick_side(near.below, t.below, t.above);

  sw_value from_centre = central_tail((centre){&t, kernel, near.below}, central);
  sw_value factor = sw_ifelse(central, sw_div(from_centre, s.share), sw_div(s.shape, near.sum));
  sw_value exponent = sw_add(sw_ifelse(central, 0, t.log_kernel), sw_log(factor));
  exponent = sw_ifelse(near.is_small, sw_add(s.power, sw_log1p(near.sum)), exponent);
  if (!point.b.id) exponent = sw_ifelse(sw_eq(point.at.x, INFINITY), -INFINITY, exponent);

  sw_value tail = sw_mul(s.share, sw_exp(exponent)), is_most = sw_gt(tail, 0.5);
  sw_value other =
      sw_ifelse(sw_and(is_most, near.is_small),
                sw_sub(s.rest_of_share, sw_mul(s.share, sw_expm1(exponent))), sw_sub(1, tail));
  sw_value log_other = sw_ifelse(is_most, sw_log(other), sw_log1p(sw_negate(tail)));

  sw_value is_near = sw_eq(near.below, lower), value = sw_ifelse(is_near, tail, other);
  sw_value log = sw_ifelse(is_near, sw_add(s.log_share, exponent), log_other);

  /* The near tail may have underflowed, so its slope comes from the sum. */
  sw_value small_slope = sw_div(sw_mul(s.shape, sw_exp(s.damping)), sw_add(near.sum, 1));
  sw_value slope =
      sw_ifelse(sw_and(is_near, sw_not(central)), sw_ifelse(near.is_small, small_slope, near.sum),
                sw_div(sw_mul(t.offset.size, kernel), value));
  return (swi_tail_at){value, log, sw_ifelse(lower, slope, sw_negate(slope))};
}

static sw_value incomplete(swi_point point, bool lower, bool log) {
  sw_value wanted = swi_fill(swi_scalar_type(SW_BOOL), swi_scalar_of(lower, SW_BOOL));
  swi_tail_at tail = swi_tail_of(point, wanted);
  return log ? tail.log : tail.value;
}

sw_value swi_incomplete_gamma(sw_value a, sw_value x, bool lower, bool log) {
  return incomplete((swi_point){.a = a, .at = {.x = x, .log_x = sw_log(x)}}, lower, log);
}

sw_value swi_incomplete_beta(sw_value a, sw_value b, sw_value x, sw_value y, bool lower, bool log) {
  return incomplete((swi_point){a, b, swi_proportion_of(x, y)}, lower, log);
}
