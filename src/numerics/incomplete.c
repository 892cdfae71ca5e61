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

/* a / (a + b). Over 1/2 it is 1 less the other share, for the sake of its slopes. */
static sw_value share_of(sw_value a, sw_value b) {
  sw_value total = sw_add(a, b);
  return sw_ifelse(sw_lt(a, b), sw_div(a, total), sw_sub(1, sw_div(b, total)));
}

sw_value swi_log_share(sw_value a, sw_value b) {
  sw_value ratio = sw_div(b, a);
  return sw_ifelse(sw_lt(ratio, 1e30), sw_negate(sw_log1p(ratio)), sw_sub(sw_log(a), sw_log(b)));
}

/* A tail whose own shape is small is share * exp(power) * (1 + sum). */
typedef struct {
  sw_value shape, power;
  sw_value share, log_share, rest_of_share; /* the last is 1 - share */
  sw_value damping;                         /* the log kernel less `power` */
} small_tail;

typedef struct {
  swi_point point;
  swi_offset offset;
  sw_value log_kernel; /* the density of log(x) or log(x / y) is `size` times the kernel */
} terms;

static terms terms_at(swi_point p) {
  sw_value a = p.a, b = p.b;
  if (!b.id)
    return (terms){p, {a, sw_sub(p.at.x, a)}, swi_log_gamma_kernel_at(a, p.at.x, p.at.log_x)};
  sw_value size = sw_ifelse(sw_lt(a, b), sw_mul(a, share_of(b, a)), sw_mul(b, share_of(a, b)));
  return (terms){
      p, {size, swi_beta_excess(a, b, p.at.x, p.at.y)}, swi_log_beta_kernel_at(a, b, p.at)};
}

static small_tail small_tail_at(swi_point p, sw_value below) {
  sw_value from_x = sw_mul(p.a, p.at.log_x);
  if (!p.b.id) {
    sw_value zero = swi_full_like(p.a, 0), power = sw_sub(from_x, swi_lgamma1p(p.a));
    return (small_tail){p.a, power, swi_full_like(p.a, 1), zero, zero, sw_negate(p.at.x)};
  }
  sw_value from_y = sw_mul(p.b, p.at.log_y), of_a = share_of(p.a, p.b), of_b = share_of(p.b, p.a);
  return (small_tail){sw_ifelse(below, p.a, p.b),
                      sw_add(sw_ifelse(below, from_x, from_y), swi_log_binomial(p.a, p.b)),
                      sw_ifelse(below, of_b, of_a),
                      sw_ifelse(below, swi_log_share(p.b, p.a), swi_log_share(p.a, p.b)),
                      sw_ifelse(below, of_a, of_b),
                      sw_ifelse(below, from_y, from_x)};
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
  terms t = terms_at(point);
  sw_value central = swi_is_central(t.offset), kernel = sw_exp(t.log_kernel);
  swi_near_tail near = swi_sum_near_tail(point, central);
  small_tail s = small_tail_at(point, near.below);

  /* Any other is size * kernel / sum, or central. */
  sw_value size = t.offset.size, is_slight = sw_lt(size, 1), slight = sw_ifelse(is_slight, size, 1);
  sw_value share = sw_ifelse(near.is_small, s.share, slight);
  sw_value log_share = sw_ifelse(near.is_small, s.log_share, sw_log(slight));
  sw_value from_centre = central_tail((centre){&t, kernel, near.below}, central);
  sw_value factor =
      sw_ifelse(central, from_centre, sw_div(sw_ifelse(is_slight, 1, size), near.sum));
  sw_value exponent = sw_add(sw_ifelse(central, 0, t.log_kernel), sw_log(factor));
  exponent = sw_ifelse(near.is_small, sw_add(s.power, sw_log1p(near.sum)), exponent);
  if (!point.b.id) exponent = sw_ifelse(sw_eq(point.at.x, INFINITY), -INFINITY, exponent);

  sw_value tail = sw_mul(share, sw_exp(exponent)), is_most = sw_gt(tail, 0.5);
  sw_value other =
      sw_ifelse(sw_and(is_most, near.is_small),
                sw_sub(s.rest_of_share, sw_mul(s.share, sw_expm1(exponent))), sw_sub(1, tail));
  sw_value log_other = sw_ifelse(is_most, sw_log(other), sw_log1p(sw_negate(tail)));

  sw_value is_near = sw_eq(near.below, lower), value = sw_ifelse(is_near, tail, other);
  sw_value log = sw_ifelse(is_near, sw_add(log_share, exponent), log_other);

  /* The near tail may have underflowed, so its slope comes from the sum. */
  sw_value small_slope = sw_div(sw_mul(s.shape, sw_exp(s.damping)), sw_add(near.sum, 1));
  sw_value slope =
      sw_ifelse(sw_and(is_near, sw_not(central)), sw_ifelse(near.is_small, small_slope, near.sum),
                sw_div(sw_mul(size, kernel), value));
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
