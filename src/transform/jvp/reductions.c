/* Tangents of the reductions, cumulative functions and sorts that are not linear. */
#include "transform/jvp/rules.h"
#include "transform/part.h"

/* Products never divide, so that their derivatives of every order are right at zeros. */

/* Pads along axis 0 alone. */
static sw_value pad_rows(sw_value x, double value, int64_t low, int64_t high, int64_t interior) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (!low && !high && !interior) return x;
  swi_axes lows = {type->rank, {low}}, highs = {type->rank, {high}};
  swi_axes interiors = {type->rank, {interior}};
  return swi_pad(x, swi_scalar_value(type->dtype, swi_scalar_of(value, type->dtype)),
                 swi_ints(&lows), swi_ints(&highs), swi_ints(&interiors));
}

static sw_value every_other_row(sw_value x, int64_t first) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  swi_axes start = {type->rank, {first}}, strides = {type->rank, {2}};
  for (int axis = 1; axis < type->rank; axis++) strides.items[axis] = 1;
  return swi_slice(x, swi_ints(&start), swi_shape_of(type), swi_ints(&strides));
}

/* Moves each row down by one, and fills the first. */
static sw_value shift_rows(sw_value x, double first) { return pad_rows(x, first, 1, -1, 0); }

static sw_value reverse_rows(sw_value x) { return swi_over_axes(SWI_REV, x, SW_INTS(0)); }

static sw_value product_of_earlier_rows(sw_value x) {
  return shift_rows(swi_along_axis(SWI_CUMPROD, x, 0), 1);
}

sw_value swi_product_of_other_rows(sw_value x) {
  sw_value later = reverse_rows(product_of_earlier_rows(reverse_rows(x)));
  return swi_scale(product_of_earlier_rows(x), later);
}

/* `x` with `axes` merged into a first one. */
static sw_value axes_to_rows(sw_value x, const swi_type *type, sw_ints axes) {
  swi_axes kept = swi_other_axes(type->rank, axes, SW_NONE), perm = {0}, shape = {1, {1}};
  for (int i = 0; i < axes.count; i++) {
    perm.items[perm.count++] = axes.items[i];
    shape.items[0] *= type->shape[axes.items[i]];
  }
  for (int i = 0; i < kept.count; i++) {
    perm.items[perm.count++] = kept.items[i];
    shape.items[shape.count++] = type->shape[kept.items[i]];
  }
  return swi_reshape(swi_transpose(x, swi_ints(&perm)), swi_ints(&shape));
}

static sw_value jvp_prod(const swi_jvp *d) {
  const swi_type *type = d->stmt->in[0]->type;
  sw_ints axes = d->params->axes.axes;
  if (axes.count == 0) return d->dx;
  sw_value others = swi_product_of_other_rows(axes_to_rows(d->x, type, axes));
  return swi_over_axes(SWI_SUM, swi_scale(axes_to_rows(d->dx, type, axes), others), SW_INTS(0));
}

/* Solves z[i] = a[i] z[i - 1] + b[i] over `n` rows, from z[-1] = 0. Joining the rows in pairs
 * halves the problem: linear work in a logarithmic number of steps, which suits every back end. */
static sw_value solve_recurrence(sw_value a, sw_value b, int64_t n) {
  if (n == 1) return b;
  int64_t excess = n % 2;
  a = pad_rows(a, 1, 0, excess, 0);
  b = pad_rows(b, 0, 0, excess, 0);
  sw_value a_even = every_other_row(a, 0), a_odd = every_other_row(a, 1);
  sw_value b_even = every_other_row(b, 0), b_odd = every_other_row(b, 1);
  sw_value odd = solve_recurrence(swi_scale(a_even, a_odd), sw_add(swi_scale(b_even, a_odd), b_odd),
                                  (n + excess) / 2);
  sw_value even = sw_add(swi_scale(shift_rows(odd, 0), a_even), b_even);
  return sw_add(pad_rows(even, 0, 0, 1 - excess, 1), pad_rows(odd, 0, 1, -excess, 1));
}

/* dy[i] = x[i] dy[i - 1] + y[i - 1] dx[i] */
static sw_value jvp_cumprod(const swi_jvp *d) {
  int axis = d->params->axis.axis;
  sw_value b =
      swi_scale(swi_move_axis(d->dx, axis, 0), shift_rows(swi_move_axis(d->y, axis, 0), 1));
  sw_value dy =
      solve_recurrence(swi_move_axis(d->x, axis, 0), b, d->stmt->in[0]->type->shape[axis]);
  return swi_move_axis(dy, 0, axis);
}

/* The elements that tie for the extreme share its slope. */
static sw_value jvp_max(const swi_jvp *d) {
  const swi_type *type = d->stmt->in[0]->type;
  sw_ints axes = d->params->axes.axes, shape = swi_shape_of(type);
  swi_axes kept = swi_other_axes(type->rank, axes, SW_NONE);
  sw_value chosen =
      swi_convert(sw_eq(d->x, swi_broadcast(d->y, shape, swi_ints(&kept))), type->dtype);
  sw_value share = sw_div(1, swi_over_axes(SWI_SUM, chosen, axes));
  sw_value slope = sw_mul(chosen, swi_broadcast(share, shape, swi_ints(&kept)));
  return swi_over_axes(SWI_SUM, swi_scale(d->dx, slope), axes);
}

/* Each element's row-major position. */
static sw_value positions(const swi_type *type) {
  int64_t count = swi_element_count(type);
  sw_value flat = swi_iota(count > INT32_MAX ? SW_I64 : SW_I32, SW_INTS(count), 0);
  return swi_reshape(flat, swi_shape_of(type));
}

static sw_value take(sw_value x, sw_value from, const swi_type *type) {
  sw_ints flat = SW_INTS(swi_element_count(type));
  return swi_reshape(swi_gather(swi_reshape(x, flat), swi_reshape(from, flat), 0),
                     swi_shape_of(type));
}

/* Among equal elements the last is chosen. */
static sw_value jvp_cummax(const swi_jvp *d) {
  const swi_type *type = d->stmt->in[0]->type;
  sw_value leads = sw_or(sw_eq(d->x, d->y), sw_ne(d->x, d->x));
  sw_value from =
      swi_along_axis(SWI_CUMMAX, sw_ifelse(leads, positions(type), 0), d->params->axis.axis);
  return take(d->dx, from, type);
}

/* Sorts the positions along with the operands. */
static sw_status jvp_sort(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const swi_type *type = d->stmt->in[0]->type;
  int count = d->stmt->n_in;
  sw_value before = positions(type), *sorted = swi_new_values(count + 1);
  swi_values in = SWI_JOIN(swi_view(d->in, count), swi_view(&before, 1));
  if (!in.items || !sorted) return swi_failure();
  SWI_TRY(swi_bind(SWI_SORT, d->params, in.count, in.items, sorted));
  SWI_TRY(swi_store(out, swi_view(sorted, count)));
  for (int i = 0; i < count; i++)
    if (!swi_is_zero(d->d_in[i])) d_out[i] = take(d->d_in[i], sorted[count], type);
  return SW_OK;
}

const swi_jvp_rule swi_jvp_reductions[SWI_PRIM_COUNT] = {
    [SWI_PROD] = {.one = jvp_prod},     [SWI_CUMPROD] = {.one = jvp_cumprod},
    [SWI_MAX] = {.one = jvp_max},       [SWI_MIN] = {.one = jvp_max},
    [SWI_CUMMAX] = {.one = jvp_cummax}, [SWI_CUMMIN] = {.one = jvp_cummax},
    [SWI_SORT] = {.joint = jvp_sort},
};
