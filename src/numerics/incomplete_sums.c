/* The series and continued fractions of the incomplete gamma and beta functions, as pointwise
 * functions. They hold only arithmetic: logarithms and exponentials are left to array code.
 *
 * Each point takes the tail on its own side of the mean, roughly. The border lies a little further
 * from the ends, where the other tail is still over 0.01 and a fraction is slow. For a shape under
 * 1 the other tail may be tiny anywhere, so that shape is kept as a factor (Gautschi, "A
 * computational procedure for incomplete gamma functions", 1979). */
#include <math.h>

#include <swage/arithmetic.h>

#include "numerics/incomplete_parts.h"
#include "numerics/series.h"
#include "transform/pointwise.h"

enum { FOR_SLOPES = 1 };
/* The operands. The gamma function has the first two. */
enum { A, X, B, Y, SHORTFALL };

/* Gamma */

static sw_value is_gamma_below(sw_value a, sw_value x) { return sw_lt(x, sw_add(a, 2)); }

/* DLMF 8.7.1: P = x^a / Gamma(a + 1) (1 + a sum of (-x)^n / (n! (a + n))). */
static swi_link small_gamma_link(const sw_value *in, sw_value n) {
  sw_value above = sw_mul(sw_negate(in[X]), sw_add(in[A], sw_sub(n, 1)));
  return (swi_link){.factor = sw_div(above, sw_mul(n, sw_add(in[A], n)))};
}

static sw_value small_gamma(const sw_value *in, bool slopes) {
  return swi_sum_series((swi_chain){small_gamma_link, in, slopes}, in[A]);
}

/* DLMF 8.7.1 too: P = kernel (1 + x / (a + 1) + x^2 / ((a + 1) (a + 2)) + ...). */
static swi_link gamma_series_link(const sw_value *in, sw_value n) {
  return (swi_link){.factor = sw_div(in[X], sw_add(in[A], n))};
}

static sw_value gamma_series(const sw_value *in, bool slopes) {
  sw_value sum = swi_sum_series((swi_chain){gamma_series_link, in, slopes}, swi_full_like(*in, 1));
  return sw_div(in[A], sw_add(sum, 1));
}

/* Perron's fraction: a - x + x / (a - x + 1 + 2 x / (a - x + 2 + ...)). */
static swi_link lower_gamma_link(const sw_value *in, sw_value n) {
  return (swi_link){.factor = sw_mul(n, in[X]), .denominator = sw_add(sw_sub(in[A], in[X]), n)};
}

static sw_value lower_gamma_fraction(const sw_value *in, bool slopes) {
  return swi_sum_fraction((swi_chain){lower_gamma_link, in, slopes}, sw_sub(in[A], in[X]));
}

/* The series has cheaper terms. Where it would be long, a point that is not central is far below
 * the mean, as the fraction needs. */
static sw_value lower_gamma(const sw_value *in, bool slopes) {
  enum { LONGEST_SERIES = 60 };
  return swi_either(sw_lt(in[X], LONGEST_SERIES), gamma_series, lower_gamma_fraction, in, slopes);
}

static sw_value gamma_below(const sw_value *in, bool slopes) {
  return swi_either(sw_lt(in[A], 1), small_gamma, lower_gamma, in, slopes);
}

/* Legendre's, the even part of DLMF 8.9.2: x - a + 1 + (a - 1) / (x - a + 3 + 2 (a - 2) / ...). */
static sw_value legendre_first(const sw_value *in) { return sw_add(sw_sub(in[X], in[A]), 1); }

static swi_link upper_gamma_link(const sw_value *in, sw_value n) {
  return (swi_link){n, sw_sub(in[A], n), sw_add(legendre_first(in), sw_add(n, n))};
}

static sw_value gamma_above(const sw_value *in, bool slopes) {
  return swi_sum_fraction((swi_chain){upper_gamma_link, in, slopes}, legendre_first(in));
}

static sw_value gamma_sum(const sw_value *in, bool slopes) {
  return swi_either(is_gamma_below(in[A], in[X]), gamma_below, gamma_above, in, slopes);
}

static sw_value gamma_element(const sw_value *in, int options) {
  return swi_unless_nan(in[X], gamma_sum, in, options & FOR_SLOPES);
}

static swi_near_tail near_gamma_tail(sw_value a, sw_value x, sw_value skipped) {
  static const swi_pointwise sum = {SWI_POINTWISE_RULES, "incomplete_gamma", 2, gamma_element,
                                    .when_derived = FOR_SLOPES};
  sw_value wanted = sw_and(sw_not(skipped), sw_and(sw_gt(a, 0), sw_ge(x, 0)));
  sw_value below = is_gamma_below(a, x);
  return (swi_near_tail){below, sw_and(below, sw_lt(a, 1)),
                         swi_apply_pointwise(&sum, 0, (sw_value[]){a, sw_ifelse(wanted, x, NAN)})};
}

/* Beta. The upper tail is the lower one with the shapes swapped, and x and y. */

/* Each operand has slopes of its own, so x and y travel as one: the lesser, with a minus for y. */
static void unfold(sw_value folded, sw_value *x, sw_value *y) {
  sw_value is_y = sw_lt(folded, 0);
  *x = sw_ifelse(is_y, sw_add(1, folded), folded);
  *y = sw_ifelse(is_y, sw_negate(folded), sw_sub(1, folded));
}

static sw_value is_beta_below(sw_value a, sw_value b, sw_value x, sw_value y) {
  return sw_lt(sw_mul(x, sw_add(b, 2)), sw_mul(y, sw_add(a, 2)));
}

/* DLMF 8.17.7: I = x^a / (a B(a, b)) (1 + a sum of (1 - b)_n x^n / (n! (a + n))). */
static swi_link small_beta_link(const sw_value *in, sw_value n) {
  swi_link link = small_gamma_link(in, n);
  link.root = sw_sub(in[B], n);
  return link;
}

static sw_value small_beta(const sw_value *in, bool slopes) {
  return swi_sum_series((swi_chain){small_beta_link, in, slopes}, in[A]);
}

/* The even part of DLMF 8.17.22, in the form of DiDonato and Morris ("Significant digit computation
 * of the incomplete beta function ratios", 1992, formula 40). All cancellation is in SHORTFALL,
 * which is 1 less the excess. */
static swi_link beta_link(const sw_value *in, sw_value n) {
  sw_value a_n = sw_add(in[A], n), a_2n = sw_add(a_n, n), before = sw_sub(a_n, 1);
  sw_value step = sw_div(in[X], sw_sub(a_2n, 1)), part = sw_mul(n, step), root = sw_sub(in[B], n);
  sw_value reach = sw_add(in[SHORTFALL], sw_mul(n, sw_add(in[Y], 1)));
  return (swi_link){
      sw_mul(sw_mul(part, before), sw_mul(sw_add(before, in[B]), step)), root,
      sw_add(sw_add(n, sw_mul(part, root)), sw_mul(sw_div(a_n, sw_add(a_2n, 1)), reach))};
}

static sw_value beta_fraction(const sw_value *in, bool slopes) {
  sw_value first = sw_mul(sw_div(in[A], sw_add(in[A], 1)), in[SHORTFALL]);
  return swi_sum_fraction((swi_chain){beta_link, in, slopes}, first);
}

static sw_value beta_sum(const sw_value *in, bool slopes) {
  sw_value x = SWI_NOTHING, y = SWI_NOTHING;
  unfold(in[X], &x, &y);
  sw_value below = is_beta_below(in[A], in[B], x, y), excess = swi_beta_excess(in[A], in[B], x, y);
  sw_value turned[] = {[A] = sw_ifelse(below, in[A], in[B]),
                       [B] = sw_ifelse(below, in[B], in[A]),
                       [X] = sw_ifelse(below, x, y),
                       [Y] = sw_ifelse(below, y, x),
                       [SHORTFALL] = sw_add(sw_ifelse(below, sw_negate(excess), excess), 1)};
  return swi_either(sw_lt(turned[A], 1), small_beta, beta_fraction, turned, slopes);
}

static sw_value beta_element(const sw_value *in, int options) {
  return swi_unless_nan(in[X], beta_sum, in, options & FOR_SLOPES);
}

static swi_near_tail near_beta_tail(swi_point point, sw_value skipped) {
  static const swi_pointwise sum = {SWI_POINTWISE_RULES, "incomplete_beta", 3, beta_element,
                                    .when_derived = FOR_SLOPES};
  sw_value a = point.a, b = point.b, x = point.at.x, y = point.at.y;
  /* A y of 0 would lose its sign. */
  sw_value folded = sw_ifelse(sw_le(x, y), x, sw_sub(-0x1p-1022, y));
  sw_value valid = sw_and(sw_and(sw_gt(a, 0), sw_gt(b, 0)), sw_and(sw_ge(x, 0), sw_ge(y, 0)));
  sw_value wanted = sw_and(sw_and(valid, sw_lt(sw_abs(folded), 1)), sw_not(skipped));
  sw_value in[] = {[A] = a, [X] = sw_ifelse(wanted, folded, NAN), [B] = b};
  unfold(folded, &x, &y);
  sw_value below = is_beta_below(a, b, x, y);
  return (swi_near_tail){below, sw_lt(sw_ifelse(below, a, b), 1), swi_apply_pointwise(&sum, 0, in)};
}

swi_near_tail swi_sum_near_tail(swi_point point, sw_value skipped) {
  return point.b.id ? near_beta_tail(point, skipped)
                    : near_gamma_tail(point.a, point.at.x, skipped);
}
