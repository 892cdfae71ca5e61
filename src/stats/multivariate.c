/* The multivariate normal, multinomial, Dirichlet and LKJ distributions.
 *
 * Once its arguments are read, each function takes up the C convention, under which a parameter
 * lines up with the last axes of `x`. So work on a parameter alone is done once, at its own shape.
 *
 * The terms of a textbook log density grow with the counts, and cancel. Values then come from the
 * saddle point form of Loader, "Fast and accurate computation of binomial probabilities" (2000),
 * and derivatives from the textbook form, where they are short and cancel no more than they must.
 */
#include <swage/multivariate.h>

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/array.h>
#include <swage/elementary.h>
#include <swage/lbeta.h>
#include <swage/random.h>
#include <swage/settings.h>
#include <swage/tree.h>

#include "numerics/motion.h"
#include "numerics/saddle.h"
#include "numerics/sparse/matrix.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/generators.h"
#include "ops/matrices.h"
#include "ops/numerics.h"
#include "transform/faults.h"
#include "transform/values.h"

static const double log_two_pi = 1.8378770664093454836;

/* What they share */

static sw_value over_vectors(swi_prim prim, sw_value x) {
  return swi_over_axes(prim, x, SW_INTS(sw_rank(x) - 1));
}
static sw_value total(sw_value x) { return over_vectors(SWI_SUM, x); }
static sw_value all(sw_value x) { return over_vectors(SWI_PROD, x); }
static sw_value any(sw_value x) { return over_vectors(SWI_SUM, x); }
/* A number for each vector, ready to broadcast along it. */
static sw_value per_vector(sw_value x) { return swi_in_each_column(x, 1); }

static sw_value is_positive(sw_value x) { return sw_and(sw_gt(x, 0), sw_lt(x, INFINITY)); }

/* Whether `x` is 1, but for the rounding errors of numbers of `dtype`. */
static sw_value is_one(sw_value x, sw_dtype dtype) {
  return sw_le(sw_abs(sw_sub(x, 1)), sqrt(swi_epsilon(dtype)));
}

/* Gives a vector parameter its axis if it is a scalar, and checks its size. */
static sw_status fit_vector(const char *name, sw_value *x, int64_t size, bool repeats) {
  if (sw_rank(*x) == 0) *x = swi_insert_axis(*x, 0, repeats ? size : 1);
  SWI_TRY(sw_check(*x));
  if (sw_size(*x, -1) == size) return SW_OK;
  return swi_refuse("`%s` must have %lld elements on its last axis, not be %s", name,
                    (long long)size, swi_value_name(*x).text);
}

/* The arguments of a density that computes in f64. */
typedef struct {
  sw_value x, parameter;
  sw_dtype dtype, x_dtype; /* of the result, and that to which `x` was rounded */
} arguments;

static sw_status read_arguments(sw_value x, sw_value parameter, arguments *a) {
  sw_value in[] = {x, parameter};
  SWI_TRY(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 2, in));
  sw_dtype dtype = sw_dtype_of(in[0]);
  bool is_narrow = !sw_bare_storage(x) && sw_dtype_of(x) == SW_F32;
  *a = (arguments){swi_convert(in[0], SW_F64), swi_convert(in[1], SW_F64), dtype,
                   is_narrow ? SW_F32 : dtype};
  SWI_TRY(swi_check_values(2, (sw_value[]){a->x, a->parameter}));
  return sw_use_convention(SW_C_CONVENTION);
}

static sw_status read_vectors(sw_value x, const char *name, sw_value parameter, arguments *a) {
  SWI_TRY(read_arguments(x, parameter, a));
  int64_t size = sw_rank(a->x) ? sw_size(a->x, -1) : 1;
  SWI_TRY(fit_vector("x", &a->x, size, false));
  SWI_TRY(fit_vector(name, &a->parameter, size, true));
  swi_axes shape;
  return swi_broadcast_shape(2, (sw_value[]){a->x, a->parameter}, SW_C_CONVENTION, &shape);
}

/* The formula stays in place where the result is NaN, so that its slopes are NaN too. */
static sw_value finish(sw_value log_density, sw_value inside, sw_value invalid, bool log) {
  log_density = sw_ifelse(sw_or(inside, invalid), log_density, -INFINITY);
  log_density = swi_nan_where(sw_or(invalid, sw_is_nan(log_density)), log_density);
  return log ? log_density : sw_exp(log_density);
}

static sw_value symmetric_part(sw_value x) {
  return sw_add(x, sw_mul(sw_sub(swi_flip(x), x), 0.5));
}

/* This admits what solve() leaves of symmetry, and the step of a finite difference. */
static const double asymmetry = 1e-4;

static sw_value is_symmetric(sw_value x) {
  sw_value scales = sw_sqrt(swi_diagonal_of(x));
  sw_value bounds = sw_mul(swi_in_each_row(sw_mul(scales, asymmetry), 1), per_vector(scales));
  return all(all(sw_le(sw_abs(sw_sub(x, swi_flip(x))), bounds)));
}

/* The normal */

static sw_status read_normal(sw_value *mean, sw_value sigma) {
  if (sw_rank(sigma) != 2 || sw_size(sigma, 0) != sw_size(sigma, 1))
    return swi_refuse("`sigma` must be a square matrix, not %s", swi_value_name(sigma).text);
  SWI_TRY(fit_vector("mean", mean, sw_size(sigma, 0), true));
  return sw_use_convention(SW_C_CONVENTION);
}

/* The lower Cholesky factor; all NaN unless `sigma` is a covariance matrix. */
static sw_value factor_of(sw_value sigma) {
  return swi_unary(SWI_CHOLESKY, swi_nan_where(sw_not(is_symmetric(sigma)), symmetric_part(sigma)));
}

static sw_value dmvnorm(sw_value x, sw_value mean, sw_value sigma, bool log) {
  sw_value in[] = {x, mean, sigma};
  SWI_NEED(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 3, in));
  SWI_NEED(read_normal(&in[1], in[2]));
  int64_t size = sw_size(in[2], 0), count = 1;
  SWI_NEED(fit_vector("x", &in[0], size, false));
  sw_value deviation = sw_sub(in[0], in[1]), factor = factor_of(in[2]);
  SWI_NEED(sw_check(deviation));
  sw_ints shape = sw_shape(deviation);
  for (int axis = 0; axis < shape.count - 1; axis++) count *= shape.items[axis];

  /* What is not finite goes round the solve, through which it would reach the slopes of all rows.
   */
  sw_value finite = sw_is_finite(deviation);
  sw_value rows = swi_reshape(sw_ifelse(finite, deviation, 0), SW_INTS(count, size));
  rows =
      swi_triangular_solve(factor, rows, SWI_SOLVE_LOWER | SWI_SOLVE_RIGHT | SWI_SOLVE_TRANSPOSED);
  sw_value z = sw_ifelse(finite, swi_reshape(rows, shape), deviation),
           squares = total(sw_mul(z, z));
  sw_value constant =
      sw_add(total(sw_log(swi_diagonal_of(factor))), 0.5 * (double)size * log_two_pi);
  return finish(sw_sub(sw_mul(squares, -0.5), constant), sw_ne(squares, INFINITY),
                sw_is_nan(constant), log);
}

sw_value(sw_dmvnorm)(sw_value x, sw_value mean, sw_value sigma, bool log) {
  SWI_RETURN_COMPOSITE("dmvnorm", SWI_MOST_ELEMENTS(x, mean, sigma), dmvnorm(x, mean, sigma, log));
}

static sw_value rmvnorm(sw_ints shape, sw_value state, sw_value mean, sw_value sigma,
                        sw_dtype dtype) {
  sw_value in[] = {mean, sigma};
  swi_type sample;
  if (dtype) SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_FLOATS));
  swi_promotion promotion = dtype ? (swi_promotion){SWI_PROMOTE_DTYPE, dtype, true} : SWI_TO_FLOAT;
  SWI_NEED(swi_apply_promotion(promotion, SWI_FLOATS, 2, in));
  SWI_NEED(read_normal(&in[0], in[1]));
  SWI_NEED(swi_type_init(&sample, sw_dtype_of(in[1]), shape));
  if (sample.rank == SWI_MAX_RANK)
    return swi_error(SW_ERR_LIMIT, "an array has at most %d axes", SWI_MAX_RANK);
  sample.shape[sample.rank++] = sw_size(in[1], 0);
  sw_value drawn = sw_rnorm(swi_shape_of(&sample), state, 0, 1, sample.dtype);
  SWI_NEED(sw_check(drawn));
  mean = swi_broadcast_to(in[0], swi_shape_of(&sample), SW_C_CONVENTION);
  if (swi_failed(mean)) {
    (void)swi_add_context("`mean` must fit the sample's shape");
    return swi_poison();
  }
  sw_value deviation = swi_dot(sw_get(drawn, "values"), factor_of(in[1]), SW_INTS(sample.rank - 1),
                               SW_INTS(1), SW_NONE, SW_NONE);
  return swi_with_state(sw_get(drawn, "state"), sw_add(mean, deviation));
}

sw_value(sw_rmvnorm)(sw_ints shape, sw_value state, sw_value mean, sw_value sigma, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("rmvnorm", swi_elements_in(shape) * sqrt(SWI_MOST_ELEMENTS(sigma)),
                       rmvnorm(shape, state, mean, sigma, dtype));
}

/* The normal with a sparse precision */

/* The symmetric part of `given`, in f64; all NaN unless that is close to it. */
static sw_status read_precision(const swi_sparse *given, swi_sparse *q) {
  sw_value a = swi_with_values(given, swi_convert(given->values, SW_F64));
  sw_value mirrored = sw_sparse_transpose(a), scales = sw_sqrt(sw_sparse_diagonal(a));
  SWI_TRY(swi_read_sparse("`precision`", sw_sparse_add(a, mirrored), q));
  sw_sparse_pattern places = q->pattern;
  sw_value gaps = sw_abs(sw_sparse_values(sw_sparse_sub(a, mirrored)));
  sw_value bounds = sw_mul(swi_take_at(sw_mul(scales, asymmetry), -1, places.count, places.rows),
                           swi_take_at(scales, -1, places.count, places.columns));
  q->values = swi_nan_where(sw_not(all(sw_le(gaps, bounds))), sw_mul(q->values, 0.5));
  return sw_check(q->values);
}

/* x'Qx / 2, from the lower triangle. Each term has two elements of `x` and no choice, so the search
 * for a Hessian's pattern finds Q, and finds that it is constant. */
static sw_value half_form(const swi_sparse *q, sw_value x) {
  sw_sparse_pattern a = q->pattern;
  int32_t *entries = swi_new_indices(a.count), *rows = swi_new_indices(a.count), count = 0;
  int32_t *columns = swi_new_indices(a.count);
  double *weights = swi_scratch((size_t)a.count + 1, sizeof *weights);
  if (!entries || !rows || !columns || !weights) return swi_poison();
  for (int32_t p = 0; p < a.count; p++) {
    if (a.rows[p] < a.columns[p]) continue;
    rows[count] = a.rows[p];
    columns[count] = a.columns[p];
    weights[count] = a.rows[p] == a.columns[p] ? 0.5 : 1;
    entries[count++] = p;
  }
  sw_value lower = sw_mul(swi_take_at(q->values, -1, count, entries),
                          swi_constant(&(swi_type){SW_F64, 1, {count}}, weights));
  return total(
      sw_mul(sw_mul(lower, swi_take_at(x, -1, count, rows)), swi_take_at(x, -1, count, columns)));
}

static sw_status explain_precision(sw_value values, sw_value log_determinant) {
  sw_value failed =
      sw_and(swi_has_bad(log_determinant, SW_CHECK_NAN), sw_not(swi_has_bad(values, SW_CHECK_NAN)));
  return swi_forbid_fault(swi_current.caller, failed, 0, NULL,
                          "`precision` is not symmetric and positive definite");
}

static sw_value dgmrf(sw_value x, sw_value precision, sw_value mean, bool log) {
  swi_sparse given, q;
  SWI_NEED(swi_read_sparse("`precision`", precision, &given));
  int32_t size = given.pattern.n_rows;
  if (given.pattern.n_columns != size)
    return swi_invalid("`precision` must be square, not %d by %d", size, given.pattern.n_columns);
  sw_value in[] = {x, mean, given.values}, determinant[2];
  SWI_NEED(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 3, in));
  SWI_NEED(fit_vector("x", &in[0], size, false));
  SWI_NEED(fit_vector("mean", &in[1], size, true));
  SWI_NEED(sw_use_convention(SW_C_CONVENTION));
  SWI_NEED(read_precision(&given, &q));
  SWI_NEED(swi_sparse_determinant(&q, true, determinant));
  if (swi_current.checks) SWI_NEED(explain_precision(in[2], determinant[0]));
  sw_value deviation = sw_sub(swi_convert(in[0], SW_F64), swi_convert(in[1], SW_F64));
  sw_value constant = sw_mul(sw_sub(determinant[0], size * log_two_pi), 0.5);
  sw_value log_density = sw_sub(constant, half_form(&q, deviation));
  return swi_convert(log ? log_density : sw_exp(log_density), sw_dtype_of(in[0]));
}

sw_value(sw_dgmrf)(sw_value x, sw_value precision, sw_value mean, bool log) {
  return SWI_OP("dgmrf", dgmrf(x, precision, mean, log));
}

/* The multinomial and the Dirichlet */

/* The upper half of the bits of `x`, by Veltkamp's splitting. */
static sw_value upper_half(sw_value x) {
  sw_value scaled = sw_mul(x, 0x1p27 + 1);
  return sw_sub(scaled, sw_sub(scaled, x));
}

/* a b - product, which Dekker's method finds exactly unless it overflows. */
static sw_value rounding_error(sw_value a, sw_value b, sw_value product) {
  sw_value a1 = upper_half(a), a2 = sw_sub(a, a1), b1 = upper_half(b), b2 = sw_sub(b, b1);
  sw_value error = sw_add(sw_sub(sw_mul(a1, b1), product), sw_mul(a1, b2));
  return sw_add(sw_add(error, sw_mul(a2, b1)), sw_mul(a2, b2));
}

/* The deviances of positive counts from the means `factor * weight`. The rounding of a mean would
 * cost 1e-16 times its distance from the count, so that is put right, to first order. The rounding
 * of `factor` cancels in the sum. */
static sw_value deviances(sw_value counts, sw_value factor, sw_value weights) {
  sw_value means = sw_mul(factor, weights), slopes = sw_div(sw_sub(means, counts), means);
  sw_value correction = sw_mul(rounding_error(factor, weights, means), slopes);
  return sw_add(swi_deviance(counts, means), sw_ifelse(sw_is_finite(correction), correction, 0));
}

/* log(n!) - n log(n) + n, which is small. */
static sw_value factorial_rest(sw_value n) {
  sw_value rest = sw_add(swi_stirling_error(n), sw_mul(sw_add(sw_log(n), log_two_pi), 0.5));
  return sw_ifelse(sw_eq(n, 0), 0, rest);
}

static sw_value dmultinom(sw_value x, sw_value prob, bool log) {
  arguments a;
  SWI_NEED(read_vectors(x, "prob", prob, &a));
  prob = a.parameter;
  sw_value counts = sw_round(a.x, SW_NEAREST_EVEN), trials = total(counts), mass = total(prob);
  sw_value none = sw_eq(counts, 0), factor = per_vector(sw_div(trials, mass));
  sw_value misfit = total(sw_ifelse(none, sw_mul(factor, prob), deviances(counts, factor, prob)));
  sw_value value = sw_sub(sw_sub(factorial_rest(trials), total(factorial_rest(counts))), misfit);
  sw_value motion = sw_sub(total(swi_scale(counts, sw_log(prob))), sw_mul(trials, sw_log(mass)));

  /* As in R, a count may be off by 1e-7 of itself. */
  sw_value whole = sw_le(sw_abs(sw_sub(a.x, counts)), sw_mul(sw_pmax(counts, 1), 1e-7));
  sw_value possible = sw_or(none, sw_and(sw_gt(counts, 0), sw_gt(prob, 0)));
  sw_value valid = sw_and(all(sw_ge(prob, 0)), is_positive(mass));
  return swi_convert(finish(swi_moving_with(value, motion), all(sw_and(whole, possible)),
                            sw_or(sw_not(valid), any(sw_is_nan(a.x))), log),
                     a.dtype);
}

sw_value(sw_dmultinom)(sw_value x, sw_value prob, bool log) {
  SWI_RETURN_COMPOSITE("dmultinom", SWI_MOST_ELEMENTS(x, prob), dmultinom(x, prob, log));
}

/* The sum of lgamma(alpha) less lgamma of the sum, as lbeta of each and the sum of those before. */
static sw_value log_multivariate_beta(sw_value alpha, int64_t size) {
  int last = sw_rank(alpha) - 1;
  if (size == 0) return total(alpha);
  sw_value sums = swi_along_axis(SWI_CUMSUM, swi_slice_axis(alpha, last, 0, size - 1), last);
  return total(sw_lbeta(sums, swi_slice_axis(alpha, last, 1, size)));
}

/* This form divides `x` by its sum, whose rounding error the other multiplies by sum(alpha). At a
 * share of 0, which it takes to have an alpha of 1, -deviance - log(x) is log(factor) + 1. */
static sw_value dirichlet_by_saddle(sw_value x, sw_value alpha) {
  sw_value weight = total(alpha), sum = total(x), factor = per_vector(sw_div(weight, sum));
  sw_value misfits = sw_add(deviances(alpha, factor, x), sw_log(sw_div(x, per_vector(sum))));
  misfits = sw_ifelse(sw_eq(x, 0), per_vector(sw_sub(-1, sw_log(weight))), misfits);
  sw_value constant = sw_sub(total(sw_sub(sw_log(alpha), factorial_rest(alpha))),
                             sw_sub(sw_log(weight), factorial_rest(weight)));
  return sw_sub(constant, total(misfits));
}

static sw_value ddirichlet(sw_value x, sw_value alpha, bool log) {
  arguments a;
  SWI_NEED(read_vectors(x, "alpha", alpha, &a));
  x = a.x, alpha = a.parameter;
  sw_value textbook = sw_sub(total(swi_scale(sw_sub(alpha, 1), sw_log(x))),
                             log_multivariate_beta(alpha, sw_size(alpha, -1)));
  sw_value cancels = sw_and(sw_gt(total(alpha), 100), sw_ne(textbook, INFINITY));
  sw_value value = sw_ifelse(cancels, dirichlet_by_saddle(x, alpha), textbook);

  sw_value possible = sw_or(sw_gt(x, 0), sw_and(sw_eq(x, 0), sw_le(alpha, 1)));
  return swi_convert(finish(swi_moving_with(value, textbook),
                            sw_and(all(possible), is_one(total(x), a.x_dtype)),
                            sw_or(sw_not(all(is_positive(alpha))), any(sw_is_nan(x))), log),
                     a.dtype);
}

sw_value(sw_ddirichlet)(sw_value x, sw_value alpha, bool log) {
  SWI_RETURN_COMPOSITE("ddirichlet", SWI_MOST_ELEMENTS(x, alpha), ddirichlet(x, alpha, log));
}

/* The LKJ */

/* The log of the integral of det(x)^(eta - 1), from Lewandowski, Kurowicka and Joe, J. Multivariate
 * Anal. 100 (2009). By the duplication formula it is the sum of j lbeta(eta + (j - 1) / 2, 1 / 2)
 * over j from 1 to size - 1, in which nothing cancels. */
static sw_value log_lkj_constant(sw_value eta, int64_t size) {
  sw_value before = swi_iota(SW_F64, SW_INTS(size ? size - 1 : 0), 0);
  sw_value shapes = sw_add(per_vector(eta), sw_mul(before, 0.5));
  return total(sw_mul(sw_add(before, 1), sw_lbeta(shapes, 0.5)));
}

/* A large eta keeps `x` near the identity. The diagonal of its factor is then near 1, and has fewer
 * digits of the logarithm than the rest of each row has. */
static sw_value log_determinant(sw_value x) {
  sw_value factor = swi_unary(SWI_CHOLESKY, x), logs = sw_mul(sw_log(swi_diagonal_of(factor)), 2);
  sw_value explained = total(swi_tril(sw_mul(factor, factor), -1));
  sw_value precise = sw_ifelse(sw_lt(explained, 0.5), sw_log1p(sw_negate(explained)), logs);
  return total(swi_moving_with(precise, logs));
}

static sw_value dlkj(sw_value x, sw_value eta, bool log) {
  arguments a;
  SWI_NEED(read_arguments(x, eta, &a));
  SWI_NEED(swi_require_square(a.x));
  x = symmetric_part(a.x), eta = a.parameter;
  sw_value pivots = swi_diagonal_of(swi_unary(SWI_CHOLESKY, swi_unary(SWI_STOP_GRADIENT, x)));
  sw_value inside = all(sw_and(sw_gt(pivots, 0), is_one(swi_diagonal_of(a.x), a.x_dtype)));
  inside = sw_and(inside, is_symmetric(a.x));
  sw_value missing = any(any(sw_is_nan(a.x)));
  SWI_NEED(sw_check(missing));
  swi_axes shape;
  if (swi_broadcast_shape(2, (sw_value[]){missing, eta}, SW_C_CONVENTION, &shape) != SW_OK)
    return swi_invalid("`eta` must be a scalar or go with each matrix of %s, not be %s",
                       swi_value_name(a.x).text, swi_value_name(eta).text);
  /* A factor that does not exist would give a density of 0 slopes of NaN. */
  x = sw_ifelse(per_vector(per_vector(sw_or(inside, missing))), x, swi_identity_like(x));
  sw_value log_density =
      sw_sub(sw_mul(sw_sub(eta, 1), log_determinant(x)), log_lkj_constant(eta, sw_size(a.x, -1)));
  return swi_convert(finish(log_density, inside, sw_or(sw_not(is_positive(eta)), missing), log),
                     a.dtype);
}

sw_value(sw_dlkj)(sw_value x, sw_value eta, bool log) {
  SWI_RETURN_COMPOSITE("dlkj", SWI_MOST_ELEMENTS(x, eta), dlkj(x, eta, log));
}
