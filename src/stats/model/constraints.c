/* The maps from coordinates to constrained parameters, and their inverses.
 *
 * A map is array code, so its derivatives of any order come with the model's. An inverse is needed
 * once, for the starting values, and is plain C. Each is written so that a parameter near the edge
 * of its range keeps its distance from that edge to full precision. */
#include "stats/model/constraints.h"

#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/logscale.h>
#include <swage/shape.h>

#include "backend/dense/dense.h"
#include "ops/matrices.h"

/* How far a sum or a diagonal of the starting values may be from 1. */
static const double slack = 1e-8;

sw_value swi_per_element(const swi_block *block, sw_dtype dtype,
                         double (*field)(const swi_element *element)) {
  size_t width = sw_dtype_size(dtype);
  char *data = swi_scratch((size_t)block->count, width);
  if (!data) return swi_poison();
  for (int64_t i = 0; i < block->count; i++) {
    swi_scalar value = swi_scalar_of(field(&block->elements[i]), dtype);
    memcpy(data + (size_t)i * width, &value, width);
  }
  return swi_constant(&(swi_type){dtype, 1, {block->count}}, data);
}

/* A block of at most two axes as a matrix, in which a vector is one row. */
static int64_t rows_of(const swi_block *block) {
  return block->type.rank == 2 ? block->type.shape[0] : 1;
}
static int64_t columns_of(const swi_block *block) { return block->count / rows_of(block); }
static int64_t position_of(const swi_block *block, int64_t row, int64_t column) {
  return swi_r_convention() ? row + column * rows_of(block) : row * columns_of(block) + column;
}
static swi_element *element_at(const swi_block *block, int64_t row, int64_t column) {
  return &block->elements[position_of(block, row, column)];
}
static sw_value as_matrix(const swi_block *block, sw_value u) {
  return sw_reshape(u, SW_INTS(rows_of(block), columns_of(block)));
}

static swi_name number(double x) { return swi_scalar_name((swi_scalar){.f64 = x}, SW_F64); }

/* Bounds */

static double is_only_above(const swi_element *e) { return isfinite(e->lower) && isinf(e->upper); }
static double is_only_below(const swi_element *e) { return isinf(e->lower) && isfinite(e->upper); }
static double is_between(const swi_element *e) { return isfinite(e->lower) && isfinite(e->upper); }
static double finite_lower(const swi_element *e) { return isfinite(e->lower) ? e->lower : 0; }
static double finite_upper(const swi_element *e) { return isfinite(e->upper) ? e->upper : 0; }

static sw_value above(const swi_block *block, sw_value u) {
  return sw_add(swi_per_element(block, SW_F64, finite_lower), sw_exp(u));
}

static sw_value below(const swi_block *block, sw_value u) {
  return sw_sub(swi_per_element(block, SW_F64, finite_upper), sw_exp(sw_negate(u)));
}

/* The logistic function, measured from the nearest of the two ends and the middle. From the lower
 * end alone, 0.1 in (-1e9, 1e9) would keep six digits, and -1e-20 in (-1, 0) none. */
static sw_value between(const swi_block *block, sw_value u) {
  sw_value lower = swi_per_element(block, SW_F64, finite_lower);
  sw_value upper = swi_per_element(block, SW_F64, finite_upper);
  sw_value half = sw_sub(sw_mul(upper, 0.5), sw_mul(lower, 0.5)), is_low = sw_lt(u, 0);
  sw_value gap = sw_mul(half, sw_mul(sw_plogis(sw_ifelse(is_low, u, sw_negate(u))), 2));
  sw_value from_end = sw_ifelse(is_low, sw_add(lower, gap), sw_sub(upper, gap));
  sw_value from_middle = sw_add(sw_add(lower, half), sw_mul(half, sw_tanh(sw_mul(u, 0.5))));
  return sw_ifelse(sw_lt(sw_abs(u), 1), from_middle, from_end);
}

typedef sw_value bounds_form(const swi_block *block, sw_value u);

/* For each element, the one of `forms` that its bounds call for, or else that of `x`. */
static sw_value by_bounds(const swi_block *block, sw_value u, bounds_form *const forms[3],
                          sw_value x) {
  static double (*const tests[])(const swi_element *) = {is_only_above, is_only_below, is_between};
  for (int f = 0; f < SWI_COUNT_OF(tests); f++) {
    int64_t count = 0;
    for (int64_t i = 0; i < block->count; i++) count += tests[f](&block->elements[i]) != 0;
    if (count == block->count) return forms[f](block, u);
    if (count == 0) continue;
    sw_value applies = swi_per_element(block, SW_BOOL, tests[f]);
    x = sw_ifelse(applies, forms[f](block, sw_ifelse(applies, u, 0)), x);
  }
  return x;
}

static sw_value constrain_bounds(const swi_block *block, sw_value u) {
  return by_bounds(block, u, (bounds_form *const[]){above, below, between}, u);
}

static sw_value log_slope_above(const swi_block *block, sw_value u) {
  (void)block;
  return u;
}

static sw_value log_slope_below(const swi_block *block, sw_value u) {
  (void)block;
  return sw_negate(u);
}

static double log_width(const swi_element *e) {
  return is_between(e) != 0 ? log(e->upper / 2 - e->lower / 2) + M_LN2 : 0;
}

static sw_value log_slope_between(const swi_block *block, sw_value u) {
  return sw_sub(swi_per_element(block, SW_F64, log_width),
                sw_add(sw_log1pexp(u), sw_log1pexp(sw_negate(u))));
}

static sw_value log_jacobian_of_bounds(const swi_block *block, sw_value u) {
  return by_bounds(block, u,
                   (bounds_form *const[]){log_slope_above, log_slope_below, log_slope_between},
                   swi_full_like(u, 0));
}

static double unbounded(const swi_element *e) {
  if (is_only_above(e) != 0) return log(e->start - e->lower);
  if (is_only_below(e) != 0) return -log(e->upper - e->start);
  if (is_between(e) == 0) return e->start;
  double half = e->upper / 2 - e->lower / 2, offset = (e->start - (e->lower + half)) / half;
  return fabs(offset) < 0.5 ? 2 * atanh(offset)
                            : log(e->start - e->lower) - log(e->upper - e->start);
}

static sw_status prepare_bounds(swi_block *block, int64_t *culprit) {
  for (*culprit = 0; *culprit < block->count; ++*culprit) {
    swi_element *e = &block->elements[*culprit];
    if (!(e->lower < e->upper))
      return swi_refuse("the lower bound must be below the upper one, but they are %s and %s",
                        number(e->lower).text, number(e->upper).text);
    e->coordinate = unbounded(e);
    bool is_outside = e->start < e->lower || e->start > e->upper;
    if (e->role == SWI_ELEMENT_FIXED ? is_outside : !isfinite(e->coordinate))
      return swi_refuse("the starting value %s must lie strictly between the bounds %s and %s",
                        number(e->start).text, number(e->lower).text, number(e->upper).text);
  }
  return SW_OK;
}

const swi_constraint swi_bounds = {"bounds", prepare_bounds, constrain_bounds,
                                   log_jacobian_of_bounds};

/* An increasing vector */

static sw_value constrain_increasing(const swi_block *block, sw_value u) {
  sw_value steps[] = {swi_slice_axis(u, 0, 0, 1), sw_exp(swi_slice_axis(u, 0, 1, block->count))};
  return swi_along_axis(SWI_CUMSUM, swi_concatenate(2, steps, 0), 0);
}

static sw_value log_jacobian_of_increasing(const swi_block *block, sw_value u) {
  return swi_slice_axis(u, 0, 1, block->count);
}

static sw_status prepare_increasing(swi_block *block, int64_t *culprit) {
  if (block->type.rank > 1)
    return swi_refuse("\"increasing\" needs a vector, not the shape %s",
                      swi_shape_name(swi_shape_of(&block->type)).text);
  swi_element *e = block->elements;
  e[0].coordinate = e[0].start;
  for (int64_t i = 1; i < block->count; i++) {
    e[i].coordinate = log(e[i].start - e[i - 1].start);
    if (isfinite(e[i].coordinate)) continue;
    *culprit = i;
    return swi_refuse("the starting values must increase strictly, but %s follows %s",
                      number(e[i].start).text, number(e[i - 1].start).text);
  }
  return SW_OK;
}

/* A simplex in each row: the inverse of the additive log ratio */

static sw_value constrain_simplex(const swi_block *block, sw_value u) {
  return sw_softmax(as_matrix(block, u), 1);
}

/* dx/du is diag(x) - x x' without its last row and column, whose determinant is the product of all
 * x. */
static sw_value log_jacobian_of_simplex(const swi_block *block, sw_value u) {
  return sw_log_softmax(as_matrix(block, u), 1);
}

static sw_status prepare_simplex(swi_block *block, int64_t *culprit) {
  if (block->type.rank > 2)
    return swi_refuse("\"simplex\" needs a vector or a matrix, not the shape %s",
                      swi_shape_name(swi_shape_of(&block->type)).text);
  for (int64_t i = 0; i < rows_of(block); i++) {
    swi_element *last = element_at(block, i, columns_of(block) - 1);
    double sum = 0;
    for (int64_t j = 0; j < columns_of(block); j++) {
      swi_element *e = element_at(block, i, j);
      if (e->start <= 0) {
        *culprit = position_of(block, i, j);
        return swi_refuse("the starting value of a simplex must be positive, not %s",
                          number(e->start).text);
      }
      *e = (swi_element){SWI_ELEMENT_FREE, e->start, 0, 1, log(e->start) - log(last->start)};
      sum += e->start;
    }
    last->role = SWI_ELEMENT_IMPLIED;
    if (fabs(sum - 1) > slack)
      return swi_refuse("the starting values of a simplex must sum to 1%s, not to %s",
                        block->type.rank == 2 ? " in each row" : "", number(sum).text);
  }
  return SW_OK;
}

/* A correlation matrix L L', by the canonical partial correlations tanh(u) of Lewandowski,
 * Kurowicka and Joe (2009). Each row of L has length 1. An element takes the share tanh(u) of the
 * length that those to its left have spared, and spares sech(u) of it. The diagonal gets the rest.
 */

/* sqrt(1 - tanh(u)^2) would be 0 from u = 19 on. */
static sw_value log_sech_of(sw_value u) {
  return sw_sub(sw_add(u, M_LN2), sw_log1pexp(sw_mul(u, 2)));
}

static sw_value constrain_correlation(const swi_block *block, sw_value u) {
  u = as_matrix(block, u);
  sw_value log_sech = log_sech_of(u);
  sw_value spared = sw_exp(sw_sub(swi_along_axis(SWI_CUMSUM, log_sech, 1), log_sech));
  sw_value identity = swi_identity_like(u);
  sw_value factor = sw_mul(sw_add(sw_tanh(u), identity), spared);
  return swi_mirror_lower(swi_where_diagonal(swi_tcrossprod(factor, factor), SWI_LT, 0, identity));
}

/* A coordinate in column j, from 0, has the slope sech(u)^2 in its partial correlation. It also
 * scales each of the n - j - 2 correlations that its row has with the other rows below j. */
static sw_value log_jacobian_of_correlation(const swi_block *block, sw_value u) {
  int64_t n = rows_of(block);
  sw_value powers = sw_sub((double)n, swi_iota(SW_F64, SW_INTS(n, n), 1));
  return sw_mul(powers, log_sech_of(as_matrix(block, u)));
}

static sw_status prepare_correlation(swi_block *block, int64_t *culprit) {
  int64_t n = rows_of(block);
  if (block->type.rank != 2 || columns_of(block) != n)
    return swi_refuse("\"correlation\" needs a square matrix, not the shape %s",
                      swi_shape_name(swi_shape_of(&block->type)).text);
  double *matrix = swi_scratch((size_t)block->count, 2 * sizeof *matrix);
  if (!matrix) return swi_failure();
  for (int64_t i = 0; i < n; i++)
    for (int64_t j = 0; j < n; j++) {
      swi_element *e = element_at(block, i, j);
      *e = (swi_element){j < i ? SWI_ELEMENT_FREE : SWI_ELEMENT_IMPLIED, e->start, -1, 1, 0};
      matrix[i * n + j] = e->start;
      if (fabs(e->start - (i == j ? 1 : element_at(block, j, i)->start)) <= slack) continue;
      *culprit = position_of(block, i, j);
      return swi_refuse("a correlation matrix must start symmetric, with 1 on its diagonal");
    }

  double *factor = matrix + block->count;
  SWI_TRY(swi_dense_cholesky(SW_F64, n, swi_row_major(matrix, n), factor));
  for (int64_t i = 0; i < n; i++) {
    double spared = factor[i * n + i];
    if (!(spared > 0)) return swi_refuse("a correlation matrix must start positive definite");
    for (int64_t j = i - 1; j >= 0; j--) {
      element_at(block, i, j)->coordinate = asinh(factor[i * n + j] / spared);
      spared = hypot(spared, factor[i * n + j]);
    }
  }
  return SW_OK;
}

const swi_constraint *swi_joint_constraint(const char *name) {
  static const swi_constraint joint[] = {
      {"increasing", prepare_increasing, constrain_increasing, log_jacobian_of_increasing},
      {"simplex", prepare_simplex, constrain_simplex, log_jacobian_of_simplex},
      {"correlation", prepare_correlation, constrain_correlation, log_jacobian_of_correlation}};
  for (int i = 0; i < SWI_COUNT_OF(joint); i++)
    if (strcmp(name, joint[i].name) == 0) return &joint[i];
  return NULL;
}
