/* eigh and SVD in terms of other primitives, by Jacobi's rotations of pairs of rows.
 *
 * A round rotates each row of the upper half with its partner in the lower half, then moves the
 * rows on as in a round-robin tournament. After a cycle of n - 1 rounds every pair has met, and the
 * rows are back in order. An odd n gets a row of zeros, which no rotation touches. */
#include <float.h>
#include <math.h>

#include "runtime/control.h"
#include "transform/decompose/sweep.h"

/* Convergence is quadratic and takes some ten cycles. This only guards against rounding. */
enum { MAX_CYCLES = 60 };

/* BASIS is the product of the rotations so far; MOVED says whether this cycle has had any. */
enum { MATRIX, BASIS, MOVED, ROUNDS, JACOBI_STATE };

typedef struct jacobi {
  int64_t n; /* even */
  double epsilon;
  void (*round)(const struct jacobi *, sw_value *state);
} jacobi;

typedef struct {
  sw_value cosine, sine, tangent; /* a column, with an entry per pair */
} rotation;

static sw_value upper_half(const jacobi *method, sw_value x) {
  return swi_rows(x, 0, method->n / 2);
}
static sw_value lower_half(const jacobi *method, sw_value x) {
  return swi_rows(x, method->n / 2, method->n);
}

/* The smaller rotation that makes [first, coupling; coupling, second] diagonal, where `needed`. */
static rotation rotation_for(sw_value first, sw_value second, sw_value coupling, sw_value needed) {
  sw_value cotangent = sw_div(sw_sub(second, first), sw_mul(coupling, 2)); /* of twice the angle */
  sw_value root = sw_sqrt(sw_add(sw_mul(cotangent, cotangent), 1));
  sw_value tangent =
      sw_div(1, sw_add(cotangent, sw_ifelse(sw_lt(cotangent, 0), sw_negate(root), root)));
  tangent = sw_ifelse(needed, tangent, 0);
  sw_value cosine = sw_div(1, sw_sqrt(sw_add(sw_mul(tangent, tangent), 1)));
  return (rotation){cosine, sw_mul(tangent, cosine), tangent};
}

/* Written as a correction to each row. With the cosine itself, which rounds to 1 for small angles,
 * the many late rotations would all lengthen the rows. */
static sw_value rotate(const jacobi *method, sw_value x, rotation by) {
  sw_value upper = upper_half(method, x), lower = lower_half(method, x);
  sw_value half = sw_div(by.sine, sw_add(by.cosine, 1)); /* the tangent of half the angle */
  return swi_stack_rows(sw_sub(upper, sw_mul(by.sine, sw_add(lower, sw_mul(half, upper)))),
                        sw_add(lower, sw_mul(by.sine, sw_sub(upper, sw_mul(half, lower)))));
}

/* The first row stays, and the others move one seat around the table. */
static sw_value next_partners(const jacobi *method, sw_value x) {
  int64_t half = method->n / 2;
  if (half == 1 || swi_failed(x)) return x;
  const sw_value seats[] = {swi_rows(x, 0, 1), swi_rows(x, half, half + 1),
                            swi_rows(x, 1, half - 1), swi_rows(x, half + 1, method->n),
                            swi_rows(x, half - 1, half)};
  return swi_concatenate(5, seats, sw_rank(x) - 2);
}

static void follow_rotation(const jacobi *method, rotation by, sw_value *state) {
  state[BASIS] = next_partners(method, rotate(method, state[BASIS], by));
  sw_value moved = swi_reshape(sw_ne(by.tangent, 0), SW_INTS(sw_count(by.tangent)));
  state[MOVED] = sw_or(state[MOVED], swi_over_axes(SWI_SUM, moved, SW_INTS(0)));
}

static sw_value diagonal_column(sw_value x) { return swi_in_each_column(swi_diagonal_of(x), 1); }

/* Rotates rows and columns alike. The elements that are known afterwards are set, not computed, so
 * that rounding leaves nothing off the diagonal that would need rotating again. */
static void symmetric_round(const jacobi *method, sw_value *state) {
  int64_t half = method->n / 2;
  sw_value a = state[MATRIX], diagonal = diagonal_column(a);
  sw_value first = upper_half(method, diagonal), second = lower_half(method, diagonal);
  sw_value coupling = diagonal_column(lower_half(method, a));
  sw_value needed = sw_gt(swi_unary(SWI_ABS, coupling), method->epsilon / (double)method->n);
  rotation by = rotation_for(first, second, coupling, needed);

  sw_value shift = sw_mul(by.tangent, coupling);
  diagonal = swi_stack_rows(sw_sub(first, shift), sw_add(second, shift));
  a = rotate(method, swi_flip(rotate(method, a, by)), by);
  sw_value distance = swi_unary(SWI_ABS, sw_sub(swi_line_numbers(SWI_ROW, method->n),
                                                swi_line_numbers(SWI_COLUMN, method->n)));
  a = sw_ifelse(sw_eq(distance, 0), diagonal, sw_ifelse(sw_eq(distance, half), 0, a));
  state[MATRIX] = next_partners(method, swi_flip(next_partners(method, a)));
  follow_rotation(method, by, state);
}

static sw_value row_products(sw_value a, sw_value b) {
  return swi_reduce_lines(SWI_SUM, sw_mul(a, b), SWI_COLUMN);
}

/* Makes each pair of rows orthogonal, unless it is so within rounding or one row is negligible. */
static void one_sided_round(const jacobi *method, sw_value *state) {
  sw_value upper = upper_half(method, state[MATRIX]), lower = lower_half(method, state[MATRIX]);
  sw_value first = row_products(upper, upper), second = row_products(lower, lower);
  sw_value coupling = row_products(upper, lower);
  sw_value lengths = sw_mul(sw_sqrt(first), sw_sqrt(second));
  sw_value oblique = sw_gt(swi_unary(SWI_ABS, coupling),
                           sw_mul(lengths, method->epsilon * sqrt((double)method->n)));
  sw_value matters = sw_gt(sw_pmin(first, second), pow(method->epsilon, 4));
  rotation by = rotation_for(first, second, coupling, sw_and(oblique, matters));
  state[MATRIX] = next_partners(method, rotate(method, state[MATRIX], by));
  follow_rotation(method, by, state);
}

static sw_value starts_cycle(const jacobi *method, const sw_value *state) {
  return sw_eq(sw_remainder(state[ROUNDS], method->n - 1), 0);
}

static void is_unsettled(void *context, const sw_value *state, sw_value *out) {
  const jacobi *method = context;
  sw_value goes_on = sw_or(state[MOVED], sw_not(starts_cycle(method, state)));
  *out = sw_and(goes_on, sw_lt(state[ROUNDS], MAX_CYCLES * (method->n - 1)));
}

static void play_round(void *context, const sw_value *state, sw_value *next) {
  const jacobi *method = context;
  next[MATRIX] = state[MATRIX];
  next[BASIS] = state[BASIS];
  next[MOVED] = sw_and(state[MOVED], sw_not(starts_cycle(method, state)));
  next[ROUNDS] = sw_add(state[ROUNDS], 1);
  method->round(method, next);
}

/* Rotates the square *matrix until a whole cycle moves nothing. */
static sw_status iterate(void (*round)(const jacobi *, sw_value *), sw_value *matrix,
                         sw_value *basis) {
  SWI_TRY(sw_check(*matrix));
  sw_dtype dtype = sw_dtype_of(*matrix);
  int64_t n = sw_size(*matrix, SWI_ROW);
  jacobi method = {n + n % 2, dtype == SW_F32 ? FLT_EPSILON : DBL_EPSILON, round};
  sw_value padded = *matrix;
  if (method.n > n) {
    padded = swi_stack_rows(padded, swi_zero_matrices(padded, dtype, 1, n));
    padded = swi_stack_columns(padded, swi_zero_matrices(padded, dtype, method.n, 1));
  }
  const sw_value start[JACOBI_STATE] = {padded, swi_identity_like(padded),
                                        swi_scalar_value(SW_BOOL, swi_scalar_of(1, SW_BOOL)),
                                        swi_zeros(swi_scalar_type(SW_I32))};
  sw_value end[JACOBI_STATE];
  SWI_TRY(swi_while(JACOBI_STATE, start, is_unsettled, play_round, &method, end));
  *matrix = swi_columns(swi_rows(end[MATRIX], 0, n), 0, n);
  *basis = swi_columns(swi_rows(end[BASIS], 0, n), 0, n);
  return SW_OK;
}

/* A matrix over `scale`, which brings its largest element near 1; zeros if it is not `finite`. */
typedef struct {
  sw_value matrix, scale, finite;
} normalised;

static normalised normalise(sw_value x) {
  sw_value finite = swi_reduce_lines(SWI_PROD, swi_unary(SWI_IS_FINITE, x), SWI_ROW);
  finite = swi_reduce_lines(SWI_PROD, finite, SWI_COLUMN);
  x = sw_ifelse(finite, x, 0);
  sw_value scale = swi_binary_scale(x, true);
  return (normalised){sw_div(x, scale), scale, finite};
}

static sw_value or_nan(const normalised *input, sw_value x) {
  return sw_ifelse(input->finite, x, NAN);
}

/* Sorts a column of values, undoes their scaling, and gives them as a vector with their *order. */
static sw_value sort_values(const normalised *input, sw_value values, bool decreasing,
                            sw_value *order) {
  *order = swi_sorting_order(swi_drop_line(values, SWI_COLUMN), decreasing);
  return swi_drop_line(or_nan(input, sw_mul(swi_take_rows(values, *order), input->scale)),
                       SWI_COLUMN);
}

sw_status swi_decompose_eigh(sw_value x, sw_value *out) {
  normalised input = normalise(swi_mirror_lower(x));
  sw_value matrix = input.matrix, basis, order;
  SWI_TRY(iterate(symmetric_round, &matrix, &basis));
  out[0] = sort_values(&input, diagonal_column(matrix), false, &order);
  out[1] = or_nan(&input, swi_flip(swi_take_rows(basis, order)));
  return SW_OK;
}

/* For a tall x = QR, rotations W make the rows of WR orthogonal, so that x = QW' diag(d) V'.
 * Normalising those rows would give no direction for a d of zero, so a second QR finds V. */
sw_status swi_decompose_svd(sw_value x, sw_value *out) {
  bool wide = sw_size(x, SWI_ROW) < sw_size(x, SWI_COLUMN);
  normalised input = normalise(wide ? swi_flip(x) : x);
  sw_value first[2], second[2], basis, order;
  SWI_TRY(swi_decompose_qr(input.matrix, first));
  sw_value rows = first[1];
  SWI_TRY(iterate(one_sided_round, &rows, &basis));
  out[0] = sort_values(&input, sw_sqrt(row_products(rows, rows)), true, &order);
  SWI_TRY(swi_decompose_qr(swi_flip(swi_take_rows(rows, order)), second));

  sw_value vt = swi_flip(second[0]);
  vt = or_nan(&input, sw_ifelse(sw_lt(diagonal_column(second[1]), 0), sw_negate(vt), vt));
  sw_value u = or_nan(&input, swi_tcrossprod(first[0], swi_take_rows(basis, order)));
  out[1] = wide ? swi_flip(vt) : u;
  out[2] = wide ? swi_flip(u) : vt;
  return SW_OK;
}
