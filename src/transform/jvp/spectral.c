/* The derivatives of eigh and svd. ' is the transpose.
 *
 * Their vectors turn by a tangent over the gap between two values. Where that gap is mere rounding
 * error the quotient is noise, so NaN takes its place. It multiplies through scale, so vectors that
 * nothing uses do no harm. */
#include <math.h>

#include "ops/matrices.h"
#include "ops/numerics.h"
#include "transform/jvp/rules.h"

/* Per matrix, what is negligible beside the largest element of `x` along its last `axes`. It allows
 * for the error of a factorisation, and for that of a quotient by a gap that is barely larger. */
static sw_value tolerance_of(sw_value x, int axes) {
  if (swi_failed(x)) return x;
  double epsilon = swi_epsilon(sw_dtype_of(x));
  int last = sw_rank(x) - 1;
  sw_value largest =
      swi_over_axes(SWI_MAX, sw_abs(x), (sw_ints){axes, (int64_t[]){last, last - 1}});
  return sw_mul(largest, pow(epsilon, 0.75) + 4 * sqrt((double)sw_size(x, -1)) * epsilon);
}

/* Where `x` is within the tolerance of its matrix. */
static sw_value is_negligible(sw_value x, sw_value tolerance) {
  if (swi_failed(x) || swi_failed(tolerance)) return swi_poison();
  swi_axes batch = swi_axis_range(sw_rank(tolerance));
  return sw_le(sw_abs(x), swi_broadcast(tolerance, sw_shape(x), swi_ints(&batch)));
}

/* A direction that keeps values tied, as the identity does, turns their vectors by nothing but
 * rounding error. Making that 0 gives the true derivative in place of NaN. It is not linear in the
 * tangent, so only forward mode can. */
static sw_value without_noise(const swi_jvp *d, sw_value turns, sw_value gaps, sw_value moved) {
  if (d->split) return turns;
  sw_value is_noise = sw_and(sw_ne(gaps, gaps), is_negligible(turns, tolerance_of(moved, 2)));
  return swi_snap(turns, is_noise, swi_full_like(turns, 0));
}

/* A matrix of the gaps between pairs of values, with NaN for ties and 1 on the diagonal. */
static sw_value checked_gaps(sw_value gaps, sw_value tolerance) {
  gaps = swi_nan_where(is_negligible(gaps, tolerance), gaps);
  return swi_where_diagonal(gaps, SWI_NE, 0, swi_full_like(gaps, 1));
}

/* tangent / gaps off the diagonal, and 0 on it. */
static sw_value divide_off_diagonal(sw_value tangent, sw_value gaps) {
  return swi_scale(tangent, swi_where_diagonal(sw_div(1, gaps), SWI_NE, 0, SWI_NOTHING));
}

static sw_value column_sums(sw_value x, const swi_jvp *d) {
  return swi_over_axes(SWI_SUM, x, SW_INTS(d->stmt->in[0]->type->rank - 2));
}

/* What a node's derivative depends on: some of the values or vectors, or all of them alike. */
enum { SOME_VALUES = 1, SOME_VECTORS = 2, ALL_VALUES = 4, ALL_VECTORS = 8 };
enum { SOME = SOME_VALUES | SOME_VECTORS, ALL = ALL_VALUES | ALL_VECTORS };

static swi_facts lost_at(const swi_node *result) {
  swi_prim prim = result->stmt->prim;
  swi_class cls = swi_prims[prim].cls;
  if (cls == SWI_CLASS_STEPWISE || cls == SWI_CLASS_PREDICATE) return SOME | ALL;
  return swi_has_trait(prim, SWI_TRAIT_SELECTS) || result->type->rank == 0 ? ALL : 0;
}

/* How the values meet the vectors in the rest of the program: as ALL, as SOME, or else 0. */
static sw_status find_meeting(const swi_jvp *d, unsigned *meeting) {
  swi_flow *reads =
      swi_flow_new(&(swi_analysis){.is_whole = swi_any_statement, .blocks = lost_at}, d->graph);
  if (!reads) return swi_failure();
  for (int i = 0; i < d->stmt->n_out; i++)
    swi_flow_add(reads, &d->stmt->out[i],
                 i == 0 ? SOME_VALUES | ALL_VALUES : SOME_VECTORS | ALL_VECTORS);
  unsigned given = 0;
  *meeting = 0;
  for (int s = 0; s < d->graph->stmts.count; s++) {
    const swi_stmt *stmt = d->graph->stmts.items[s];
    unsigned all = 0;
    for (int i = 0; i < stmt->n_in; i++) all |= swi_flow_at(reads, stmt->in[i]);
    if ((all & ALL) == ALL) *meeting = ALL;
  }
  for (int i = 0; i < d->graph->outputs.count; i++)
    given |= swi_flow_at(reads, d->graph->outputs.items[i]);
  swi_flow_free(reads);
  if (!*meeting && (given & SOME) == SOME) *meeting = SOME;
  return SW_OK;
}

/* The tangent of the values divides by no gap, and serves a function of them alone even at ties.
 * But where they meet the vectors, as in V log(values) V' at the identity, a factor of 0 can hide
 * the vectors' NaN and leave half of the derivative. So this adds NaN to the tangent of each value
 * whose column of `turns` is divided by a gap of NaN. If all of them meet, the tied ones count even
 * with a cotangent of 0, and a dot product lets NaN past that. */
static sw_value spoilt_by_ties(const swi_jvp *d, sw_value d_values, sw_value turns, sw_value gaps) {
  unsigned meeting;
  SWI_NEED(find_meeting(d, &meeting));
  if (!meeting) return d_values;
  sw_value ties = sw_ifelse(sw_eq(gaps, gaps), 0, gaps);
  if (meeting == SOME || !d->split) return sw_add(d_values, column_sums(swi_scale(turns, ties), d));
  int rows = d->stmt->in[0]->type->rank - 2;
  swi_axes others = swi_other_axes(rows + 2, SW_INTS(rows), SW_NONE);
  return sw_add(d_values, swi_dot(turns, ties, SW_INTS(rows), SW_INTS(rows), swi_ints(&others),
                                  swi_ints(&others)));
}

static sw_status jvp_eigh(const swi_jvp *d, sw_value *d_out) {
  sw_value values = d->out[0], vectors = d->out[1];
  int64_t n = sw_size(values, -1);
  sw_value moved = swi_matmul(swi_mirror_lower(d->dx), vectors);
  sw_value gaps = checked_gaps(sw_sub(swi_in_each_row(values, n), swi_in_each_column(values, n)),
                               tolerance_of(values, 1));
  sw_value turns = without_noise(d, swi_crossprod(vectors, moved), gaps, moved);
  d_out[0] = spoilt_by_ties(d, column_sums(sw_mul(vectors, moved), d), turns, gaps);
  d_out[1] = swi_matmul(vectors, divide_off_diagonal(turns, gaps));
  return sw_check(d_out[1]);
}

/* With S = U' dA V, the symmetric part of S turns U and V together and its skew part apart. A
 * factor that is not square also moves out of its own span, where the values are zeros. */
static sw_status jvp_svd(const swi_jvp *d, sw_value *d_out) {
  int64_t m = sw_size(d->x, -2), n = sw_size(d->x, -1), k = m < n ? m : n;
  sw_value values = d->out[0], u = d->out[1], vt = d->out[2];
  sw_value moved = swi_tcrossprod(d->dx, vt), s = swi_crossprod(u, moved);
  sw_value across = swi_in_each_row(values, k), down = swi_in_each_column(values, k);
  sw_value tolerance = tolerance_of(values, 1);
  sw_value gaps = checked_gaps(sw_sub(across, down), tolerance);
  sw_value sums = checked_gaps(sw_add(across, down), tolerance);
  sw_value symmetric = without_noise(d, sw_mul(sw_add(s, swi_flip(s)), 0.5), gaps, moved);
  sw_value skew = without_noise(d, sw_mul(sw_sub(s, swi_flip(s)), 0.5), sums, moved);
  sw_value together = divide_off_diagonal(symmetric, gaps), apart = divide_off_diagonal(skew, sums);
  d_out[0] = spoilt_by_ties(d, column_sums(sw_mul(u, moved), d), symmetric, gaps);
  d_out[0] = spoilt_by_ties(d, d_out[0], skew, sums);
  d_out[1] = swi_matmul(u, sw_add(together, apart));
  d_out[2] = swi_crossprod(sw_sub(together, apart), vt);
  if (m == n) return sw_check(d_out[2]);

  bool tall = m > n;
  sw_value outside = tall ? sw_sub(moved, swi_matmul(u, s))
                          : swi_flip(sw_sub(swi_crossprod(u, d->dx), swi_matmul(s, vt)));
  gaps = swi_in_each_row(swi_nan_where(is_negligible(values, tolerance), values), tall ? m : n);
  outside = without_noise(d, outside, gaps, moved);
  d_out[0] = spoilt_by_ties(d, d_out[0], outside, gaps);
  outside = swi_scale(outside, sw_div(1, gaps));
  if (tall)
    d_out[1] = sw_add(d_out[1], outside);
  else
    d_out[2] = sw_add(d_out[2], swi_flip(outside));
  return sw_check(d_out[2]);
}

const swi_jvp_rule swi_jvp_spectral[SWI_PRIM_COUNT] = {
    [SWI_SVD] = {.many = jvp_svd},
    [SWI_EIGH] = {.many = jvp_eigh},
};
