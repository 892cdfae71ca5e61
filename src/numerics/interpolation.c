/* Linear and cubic interpolation, as a polynomial for each knot that holds up to the next one.
 *
 * How many knots there are depends on the data, since ties merge and missing points go. So the
 * knots fill the front of vectors as long as `x`, and the slots behind them are never read. There
 * is no loop: every step is elementwise or a gather, which clamps its indices.
 *
 * The splines are those of Forsythe, Malcolm and Moler, Computer Methods for Mathematical
 * Computations (1977), chapter 4, and of Hyman, SIAM J. Sci. Stat. Comput. 4 (1983). */
#include <swage/interpolation.h>

#include <inttypes.h>
#include <math.h>

#include <swage/arithmetic.h>

#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/numerics.h"

typedef struct {
  int64_t room;  /* the length of the vectors */
  sw_value slot; /* 0, 1, ... */
  sw_value last; /* the slot of the last knot; -1 if there is none */
  sw_value x, y; /* x ascends strictly */
  sw_value
      partner; /* the other end of a knot's piece: the next knot, or for the last the previous */
  sw_value width, secant; /* x[partner] - x, and the slope of the line between the two */
} knots;

static sw_value at(sw_value vector, sw_value slots) { return swi_gather(vector, slots, 0); }
static sw_value scalar_at(sw_value vector, sw_value slot) {
  return swi_index_axis(vector, 0, slot);
}

/* Adds each value to its slot, of which -1 stands for none. */
static sw_value collect(sw_value values, sw_value slots) {
  return swi_scatter(swi_full_like(values, 0), slots, values, 0, true, false);
}

/* Knots */

static sw_status read_operands(sw_value *in, int64_t fewest) {
  SWI_TRY(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 3, in));
  if (sw_rank(in[0]) > 1 || sw_rank(in[1]) > 1 || sw_count(in[0]) != sw_count(in[1]))
    return swi_refuse("`x` and `y` must be vectors of one length, not %s and %s",
                      swi_value_name(in[0]).text, swi_value_name(in[1]).text);
  if (sw_count(in[0]) >= fewest) return SW_OK;
  return swi_refuse("needs at least %s, not %" PRId64, fewest == 1 ? "one point" : "two points",
                    sw_count(in[0]));
}

static knots find_knots(sw_value x, sw_value y) {
  knots k = {.room = sw_count(x)};
  k.slot = swi_iota(SW_I32, SW_INTS(k.room), 0);
  y = swi_reshape(y, SW_INTS(k.room));
  /* Missing points sort to the end. */
  x = sw_ifelse(sw_eq(y, y), swi_reshape(x, SW_INTS(k.room)), NAN);
  sw_value order = swi_sorting_order(swi_unary(SWI_STOP_GRADIENT, x), false);
  x = at(x, order);
  sw_value present = sw_eq(x, x);
  sw_value differs = sw_or(sw_eq(k.slot, 0), sw_ne(x, at(x, sw_sub(k.slot, 1))));
  sw_value leads = sw_and(present, differs);
  sw_value rank = sw_sub(swi_along_axis(SWI_CUMSUM, swi_convert(leads, SW_I32), 0), 1);
  sw_value slots = sw_ifelse(present, rank, -1), ties = collect(swi_full_like(y, 1), slots);
  k.last = swi_over_axes(SWI_MAX, rank, SW_INTS(0));
  k.x = collect(x, sw_ifelse(leads, rank, -1));
  k.y = sw_div(collect(at(y, order), slots), sw_pmax(ties, 1));
  return k;
}

/* A lone knot is its own partner, with a secant of 0. */
static void join_knots(knots *k) {
  k->partner = sw_ifelse(sw_lt(k->slot, k->last), sw_add(k->slot, 1), sw_sub(k->last, 1));
  k->width = sw_ifelse(sw_gt(k->last, 0), sw_sub(at(k->x, k->partner), k->x), 1);
  k->secant = sw_div(sw_sub(at(k->y, k->partner), k->y), k->width);
}

/* For each of `places`, the last knot that is not above it, or else the first: a binary search that
 * settles one bit of the slot at each step. */
static sw_value search(const knots *k, sw_value places) {
  sw_value found = swi_zeros(&(swi_type){SW_I32, 1, {sw_count(places)}});
  int64_t step = 1;
  while (2 * step < k->room) step *= 2;
  for (; step > 0; step /= 2) {
    sw_value probe = sw_pmin(sw_add(found, step), k->last);
    found = sw_ifelse(sw_le(at(k->x, probe), places), probe, found);
  }
  return found;
}

static sw_value flattened(sw_value x) { return swi_reshape(x, SW_INTS(sw_count(x))); }

static sw_value approx(sw_value *in) {
  SWI_NEED(read_operands(in, 2));
  knots k = find_knots(in[0], in[1]);
  join_knots(&k);
  sw_value places = flattened(in[2]);
  SWI_NEED(sw_check(places));
  sw_value piece = search(&k, places), offset = sw_sub(places, at(k.x, piece));
  /* At a knot the value is its own, even if the next is infinite. */
  sw_value values = sw_add(at(k.y, piece), swi_scale(offset, at(k.secant, piece)));
  sw_value inside = sw_and(sw_ge(offset, 0), sw_le(places, scalar_at(k.x, k.last)));
  values = swi_nan_where(sw_not(sw_and(inside, sw_gt(k.last, 0))), values);
  return swi_reshape(values, sw_shape(in[2]));
}

sw_value(sw_approx)(sw_value x, sw_value y, sw_value xout) {
  SWI_RETURN_COMPOSITE("approx", SWI_MOST_ELEMENTS(x, xout), approx((sw_value[]){x, y, xout}));
}

/* Splines */

/* The equations  below m[before] + m + above m[after] = right,  one for each slot. */
typedef struct {
  sw_value before, after, below, above, right;
} tridiagonal;

/* Parallel cyclic reduction (Hockney and Jesshope): each equation takes in its two neighbours, and
 * then involves unknowns twice as far away. A spline's have |below| + |above| = 1/2, and each step
 * at least squares that. After seven it is 2^-128, however many knots there are, also in a ring. */
static sw_value solve(tridiagonal t, int64_t reach) {
  for (int64_t distance = 1; distance < reach && distance < 128; distance *= 2) {
    sw_value pivot = sw_sub(sw_sub(1, sw_mul(t.below, at(t.above, t.before))),
                            sw_mul(t.above, at(t.below, t.after)));
    sw_value right = sw_sub(sw_sub(t.right, sw_mul(t.below, at(t.right, t.before))),
                            sw_mul(t.above, at(t.right, t.after)));
    sw_value factor = sw_div(-1, pivot);
    t = (tridiagonal){.before = at(t.before, t.before),
                      .after = at(t.after, t.after),
                      .below = sw_mul(sw_mul(t.below, at(t.below, t.before)), factor),
                      .above = sw_mul(sw_mul(t.above, at(t.above, t.after)), factor),
                      .right = sw_div(right, pivot)};
  }
  return t.right;
}

/* The equations for the second derivatives that make the slope continuous at the knots `inner`.
 * `right` is three times the second divided difference. All other unknowns are 0. */
static tridiagonal continuity(const knots *k, sw_value inner, sw_value before, sw_value after) {
  sw_value width_before = at(k->width, before), span = sw_add(width_before, k->width);
  sw_value bend = sw_sub(k->secant, at(k->secant, before));
  return (tridiagonal){.before = before,
                       .after = after,
                       .below = sw_ifelse(inner, sw_mul(sw_div(width_before, span), 0.5), 0),
                       .above = sw_ifelse(inner, sw_mul(sw_div(k->width, span), 0.5), 0),
                       .right = sw_ifelse(inner, sw_mul(sw_div(bend, span), 3), 0)};
}

/* At each end, (m[partner] - m) / width is six times the third divided difference there, which
 * three knots take to be 0. Two knots keep their straight line. */
static void add_cubic_ends(const knots *k, tridiagonal *t) {
  sw_value side = swi_iota(SW_I32, SW_INTS(2), 0), inward = sw_sub(1, sw_mul(side, 2));
  sw_value end = sw_mul(side, k->last), second = sw_add(end, inward),
           third = sw_add(second, inward);
  sw_value span = sw_sub(at(k->x, sw_add(third, inward)), at(k->x, end));
  sw_value change = sw_div(sw_sub(at(t->right, third), at(t->right, second)), span);
  sw_value right = sw_ifelse(sw_gt(k->last, 2), sw_mul(sw_mul(change, at(k->width, end)), -2), 0);
  sw_value curved = sw_gt(k->last, 1);
  sw_value is_first = sw_and(curved, sw_eq(k->slot, 0));
  sw_value is_last = sw_and(curved, sw_eq(k->slot, k->last));
  t->above = sw_ifelse(is_first, -1, t->above);
  t->below = sw_ifelse(is_last, -1, t->below);
  t->right = sw_ifelse(sw_or(is_first, is_last), at(right, k->slot), t->right);
}

static sw_value second_derivatives(const knots *k, sw_spline_method method) {
  sw_value before = sw_sub(k->slot, 1), after = sw_add(k->slot, 1);
  sw_value has_next = sw_lt(k->slot, k->last);
  if (method == SW_SPLINE_PERIODIC) {
    /* The last knot is the first again. */
    before = sw_ifelse(sw_eq(k->slot, 0), sw_sub(k->last, 1), before);
    after = sw_ifelse(sw_eq(after, k->last), 0, after);
    sw_value ring = solve(continuity(k, has_next, before, after), INT64_MAX);
    return at(ring, sw_ifelse(has_next, k->slot, 0));
  }
  tridiagonal t = continuity(k, sw_and(sw_gt(k->slot, 0), has_next), before, after);
  if (method != SW_SPLINE_NATURAL) add_cubic_ends(k, &t);
  return solve(t, k->room);
}

/* y + b t + c t^2 + d t^3, at the distance t from each knot. The formulas hold for the last knot
 * too, whose width is negative. */
typedef struct {
  sw_value b, c, d;
} cubics;

static cubics from_second_derivatives(const knots *k, sw_value m) {
  sw_value other = at(m, k->partner);
  sw_value excess = sw_div(sw_mul(k->width, sw_add(sw_mul(m, 2), other)), 6);
  return (cubics){sw_sub(k->secant, excess), sw_mul(m, 0.5),
                  sw_div(sw_sub(other, m), sw_mul(k->width, 6))};
}

static cubics from_slopes(const knots *k, sw_value b) {
  sw_value here = sw_sub(k->secant, b), there = sw_sub(k->secant, at(b, k->partner));
  return (cubics){b, sw_div(sw_add(sw_mul(here, 2), there), k->width),
                  sw_div(sw_div(sw_negate(sw_add(here, there)), k->width), k->width)};
}

/* Hyman's filter: a piece is monotone if its slopes lie between 0 and three times its secant. */
static sw_value monotone_slopes(const knots *k, sw_value b) {
  sw_value previous = at(k->secant, sw_sub(k->slot, 1));
  sw_value low = sw_pmin(sw_pmax(previous, k->secant), 0);
  sw_value high = sw_pmax(sw_pmin(previous, k->secant), 0);
  return sw_clamp(b, sw_mul(low, 3), sw_mul(high, 3));
}

static sw_value rises_and_falls(const knots *k) {
  sw_value secants = sw_ifelse(sw_lt(k->slot, k->last), k->secant, 0);
  return sw_and(sw_gt(swi_over_axes(SWI_MAX, secants, SW_INTS(0)), 0),
                sw_lt(swi_over_axes(SWI_MIN, secants, SW_INTS(0)), 0));
}

/* Moves places by whole periods into the range of the knots. */
static sw_value wrap(const knots *k, sw_value places) {
  sw_value start = scalar_at(k->x, sw_int(0));
  sw_value period = sw_ifelse(sw_gt(k->last, 0), sw_sub(scalar_at(k->x, k->last), start), 1);
  sw_value turns = sw_floor(sw_div(sw_sub(places, start), period));
  return sw_sub(places, sw_mul(turns, period));
}

static sw_value spline(sw_value *in, sw_spline_method method) {
  if ((unsigned)method > SW_SPLINE_HYMAN) return swi_invalid("there is no method %d", (int)method);
  SWI_NEED(read_operands(in, 1));
  knots k = find_knots(in[0], in[1]);
  sw_value places = flattened(in[2]), invalid = sw_lt(k.last, 0);
  if (method == SW_SPLINE_PERIODIC) {
    k.y = at(k.y, sw_ifelse(sw_eq(k.slot, k.last), 0, k.slot));
    places = wrap(&k, places);
  }
  SWI_NEED(sw_check(places));
  join_knots(&k);
  cubics pieces = from_second_derivatives(&k, second_derivatives(&k, method));
  if (method == SW_SPLINE_HYMAN) {
    pieces = from_slopes(&k, monotone_slopes(&k, pieces.b));
    invalid = sw_or(invalid, rises_and_falls(&k));
  }
  sw_value piece = search(&k, places), t = sw_sub(places, at(k.x, piece)), d = at(pieces.d, piece);
  /* A natural spline has c = 0 at both ends already. */
  if (method == SW_SPLINE_NATURAL) d = sw_ifelse(sw_or(sw_lt(t, 0), sw_eq(piece, k.last)), 0, d);
  sw_value values = sw_add(sw_mul(d, t), at(pieces.c, piece));
  values = sw_add(sw_mul(values, t), at(pieces.b, piece));
  values = sw_add(sw_mul(values, t), at(k.y, piece));
  return swi_reshape(swi_nan_where(sw_or(invalid, sw_ne(t, t)), values), sw_shape(in[2]));
}

sw_value(sw_spline)(sw_value x, sw_value y, sw_value xout, sw_spline_method method) {
  SWI_RETURN_COMPOSITE("spline", SWI_MOST_ELEMENTS(x, xout),
                       spline((sw_value[]){x, y, xout}, method));
}
