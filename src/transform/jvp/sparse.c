/* The tangents of the sparse primitives.
 *
 * That of the inverse, -A^-1 dA A^-1, is wanted on the pattern alone, and would be dense on the
 * way. But it is in the inverse of a matrix that is as sparse as A:
 *
 *   | A     h dA | ^-1     |  A^-1              -h A^-1 dA A^-1 |
 *   | h dA  A    |      =  | -h A^-1 dA A^-1     A^-1           |   + O(h^2)
 *
 * As in the complex-step method, no term of order 1 is ever added to one of order h. So h can be so
 * small that the result is exact to rounding. Higher derivatives double the matrix again. */
#include <swage/tree.h>

#include "backend/sparse/system.h"
#include "ops/entrywise.h"
#include "ops/numerics.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"

/* The size of h dA beside that of A. It leaves room for condition numbers of 1e40, and for five
 * more doublings above the least double. */
static const double STEP = 0x1p-160;

static sw_value along_entries(swi_prim reduction, sw_value x) {
  return swi_over_axes(reduction, x, SW_INTS(sw_rank(x) - 1));
}

static sw_status jvp_sparse_determinant(const swi_jvp *d, sw_value *d_out) {
  sw_value gradient = swi_bind1(SWI_SPARSE_INVERSE, d->params, 1, &d->x);
  *d_out = along_entries(SWI_SUM, swi_scale(d->dx, gradient));
  return sw_check(*d_out);
}

/* A dX = db - dA X */
static sw_value jvp_sparse_solve(const swi_jvp *d) {
  sw_sparse_pattern a = swi_system_of(d->params)->entries->pattern;
  if (d->params->sparse.transpose) a = swi_transposed_pattern(a);
  sw_value change = d->d_in[1];
  if (!swi_is_zero(d->dx))
    change = swi_subtract_tangents(change, swi_multiply_entries(a, d->dx, d->y));
  return swi_bind1(SWI_SPARSE_SOLVE, d->params, 2, (sw_value[]){d->x, change});
}

static void release_system(void *system) { swi_attachment_release(system); }

static const sw_static_class held_system = {sizeof held_system, .destroy = release_system};

/* The system in which each entry has become a block of 2 by 2, as a static value. */
static sw_value doubled(const swi_sparse_system *system) {
  sw_sparse_pattern a = system->entries->pattern;
  int64_t size = 2 * (int64_t)a.n_rows, count = 4 * (int64_t)a.count, q = 0;
  int32_t *order = swi_new_indices(size), *rows = swi_new_indices(count);
  int32_t *columns = swi_new_indices(count);
  if (!order || !rows || !columns) return swi_poison();
  for (int32_t j = 0; j < size; j++) {
    order[j] = 2 * system->order[j / 2] + j % 2;
    for (int64_t k = 2 * system->starts[j / 2]; k < 2 * system->starts[j / 2 + 1]; k++) {
      rows[q] = 2 * a.rows[k / 2] + (int32_t)(k % 2);
      columns[q++] = j;
    }
  }
  sw_sparse_pattern blocks = {(int32_t)size, (int32_t)size, (int32_t)count, rows, columns};
  swi_sparse_system *result = swi_sparse_system_new(&blocks, order);
  return result ? sw_static(&held_system, result) : swi_poison();
}

/* The largest magnitude, or 1 for all zeros, at each entry. */
static sw_value size_of(sw_value x) {
  sw_value largest = along_entries(SWI_MAX, swi_unary(SWI_ABS, swi_unary(SWI_STOP_GRADIENT, x)));
  largest = sw_ifelse(sw_eq(largest, 0), 1, largest);
  return swi_insert_axis(largest, sw_rank(x) - 1, sw_size(x, -1));
}

/* From (A, dA) to the tangent of the inverse. */
static sw_status body_curvature(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  swi_sparse_system *system = sw_static_payload(data, &held_system);
  sw_sparse_pattern blocks = system->entries->pattern;
  int32_t count = blocks.count / 4;
  int32_t *sources = swi_new_indices(blocks.count), *corners = swi_new_indices(count);
  if (!sources || !corners) return swi_failure();
  int64_t met[2] = {0};
  for (int32_t q = 0; q < blocks.count; q++) {
    int row = blocks.rows[q] % 2, column = blocks.columns[q] % 2;
    int32_t p = (int32_t)(met[column]++ / 2);
    sources[q] = row == column ? p : count + p;
    if (row > column) corners[p] = q;
  }
  sw_value unit = size_of(in[1]), step = sw_mul(size_of(in[0]), STEP);
  const sw_value halves[] = {in[0], sw_mul(sw_div(in[1], unit), step)};
  sw_value values = swi_concatenate(n_in, halves, sw_rank(in[0]) - 1);
  values = swi_take_at(values, -1, blocks.count, sources);
  swi_params params = swi_sparse_params(system, false);
  sw_value inverse = swi_bind1(SWI_SPARSE_INVERSE, &params, 1, &values);
  *out = sw_mul(sw_div(swi_take_at(inverse, -1, count, corners), step), unit);
  return sw_check(*out);
}

/* It is the Hessian of the modulus, and so its own transpose. */
static sw_status transpose_curvature(const swi_transposition *t, sw_value *sums) {
  sw_value product;
  SWI_TRY(swi_trace_call(swi_callee_of(t->params), 2, (sw_value[]){t->in[0], t->ct}, 1, &product));
  sums[1] = swi_add_tangents(sums[1], product);
  return sw_check(sums[1]);
}

/* The doubled matrix need not be definite, so the tangent is given the result's own NaN. */
static sw_value jvp_sparse_inverse(const swi_jvp *d) {
  static const swi_call_rules rules = {.body = body_curvature, .transpose = transpose_curvature};
  swi_callee callee = {"sparse_curvature", &rules, doubled(swi_system_of(d->params))};
  sw_value values = swi_nan_where(sw_is_nan(d->y), d->x), tangent;
  SWI_NEED(sw_check(callee.data));
  SWI_NEED(swi_trace_call(callee, 2, (sw_value[]){values, d->dx}, 1, &tangent));
  return tangent;
}

const swi_jvp_rule swi_jvp_sparse[SWI_PRIM_COUNT] = {
    [SWI_SPARSE_DETERMINANT] = {.many = jvp_sparse_determinant},
    [SWI_SPARSE_INVERSE] = {.one = jvp_sparse_inverse},
    [SWI_SPARSE_SOLVE] = {.one = jvp_sparse_solve},
};
