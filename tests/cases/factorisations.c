/* Cases of the factorisations and the triangular solve. Most operands are built from the factors
 * that must come out. */
#include "cases/table.h"

/* `count` matrices; with NO_BATCH, one that has no batch axis. */
enum { NO_BATCH = -1 };
typedef struct {
  sw_dtype dtype;
  int64_t count;
} batch;

static int64_t matrices_in(batch b) { return b.count == NO_BATCH ? 1 : b.count; }

static tensor stack_of(batch b, sw_dtype dtype, sw_ints shape) {
  position sizes = {{b.count}};
  int lead = b.count != NO_BATCH;
  for (int axis = 0; axis < shape.count; axis++) sizes.on[lead + axis] = shape.items[axis];
  return zeros(dtype, (sw_ints){lead + shape.count, sizes.on});
}

static tensor matrices(batch b, int64_t rows, int64_t columns) {
  return stack_of(b, b.dtype, SW_INTS(rows, columns));
}

static number *cell(tensor t, int64_t matrix, int64_t row, int64_t column) {
  const int64_t *end = t.shape.items + t.shape.count;
  return &t.items[(matrix * end[-2] + row) * end[-1] + column];
}

static tensor scrambled(tensor t) { return sample(t.dtype, t.shape); }

static test_case *factorisation(swi_prim prim, batch b, const swi_params *params) {
  test_case *c = add_case(prim, b.dtype, params, "");
  c->ulps = 2000;
  c->floor = 1;
  return c;
}

/* Well conditioned, with zeros in the other triangle. */
static tensor triangles(batch b, int64_t n, bool lower) {
  tensor t = scrambled(matrices(b, n, n));
  for (int64_t m = 0; m < matrices_in(b); m++)
    for (int64_t i = 0; i < n; i++)
      for (int64_t j = 0; j < n; j++) {
        number *x = cell(t, m, i, j);
        *x = i == j ? 2 + fabsl(*x) : (i > j) == lower ? *x / 4 : 0;
      }
  return t;
}

static void poison_triangle(tensor t, bool upper, bool diagonal) {
  int rank = t.shape.count;
  for (int64_t i = 0; i < t.count; i++) {
    position p = position_of(t, i);
    int64_t row = p.on[rank - 2], column = p.on[rank - 1];
    if (row == column ? diagonal : (row < column) == upper) t.items[i] = NAN;
  }
}

static sw_value flipped(sw_value x) { return swi_move_axis(x, sw_rank(x) - 1, sw_rank(x) - 2); }

/* Derivatives are those along symmetric matrices, so lawful cases stay on them. */
static sw_value symmetric_if_lawful(const test_case *c, sw_value a) {
  return c->lawful ? sw_mul(sw_add(a, flipped(a)), 0.5) : a;
}

static void apply_cholesky(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = swi_unary(SWI_CHOLESKY, symmetric_if_lawful(c, in[0]));
}

static test_case *cholesky(batch b, int64_t n, bool lawful) {
  test_case *c = factorisation(SWI_CHOLESKY, b, NULL);
  tensor factor = expect(c, triangles(b, n, true)), a = given(c, matrices(b, n, n));
  for (int64_t m = 0; m < matrices_in(b); m++)
    for (int64_t i = 0; i < n; i++)
      for (int64_t j = 0; j < n; j++)
        for (int64_t k = 0; k < n; k++)
          *cell(a, m, i, j) += *cell(factor, m, i, k) * *cell(factor, m, j, k);
  if (!lawful) poison_triangle(a, true, false);
  c->apply = apply_cholesky;
  c->lawful = lawful;
  return c;
}

/* Only the first matrix of the batch has no factor. */
static void failed_cholesky(sw_dtype dtype, int64_t n) {
  test_case *c = cholesky((batch){dtype, 2}, n, false);
  c->label = "not positive definite";
  *cell(c->in[0], 0, n - 1, n - 1) = -1;
  for (int64_t i = 0; i < n * n; i++) c->expected[0].items[i] = NAN;
}

enum { LEFT = 1, LOWER = 2, UNIT = 4, TRANSPOSE = 8, ALL_FORMS = 16 };

static void triangular_solve(batch b, int64_t rows, int64_t columns, int form, bool lawful) {
  swi_params params = {
      .triangular_solve = {form & LEFT, form & LOWER, form & UNIT, form & TRANSPOSE}};
  test_case *c = factorisation(SWI_TRIANGULAR_SOLVE, b, &params);
  int64_t n = form & LEFT ? rows : columns;
  tensor a = given(c, triangles(b, n, form & LOWER)), rhs = given(c, matrices(b, rows, columns));
  tensor x = expect(c, scrambled(rhs));
  for (int64_t m = 0; m < matrices_in(b); m++)
    for (int64_t i = 0; i < rows; i++)
      for (int64_t j = 0; j < columns; j++)
        for (int64_t k = 0; k < n; k++) {
          int64_t row = form & LEFT ? i : k, column = form & LEFT ? k : j;
          number factor = form & TRANSPOSE ? *cell(a, m, column, row) : *cell(a, m, row, column);
          if (form & UNIT && row == column) factor = 1;
          *cell(rhs, m, i, j) += factor * (form & LEFT ? *cell(x, m, k, j) : *cell(x, m, i, k));
        }
  if (!lawful) poison_triangle(a, form & LOWER, form & UNIT);
  c->lawful = lawful;
}

static void swap(number *a, number *b) {
  number kept = *a;
  *a = *b;
  *b = kept;
}

/* Gaussian elimination with the largest pivot of each column. */
static void eliminate(tensor a, int64_t m, int64_t rows, int64_t columns, number *swaps,
                      number *order) {
  for (int64_t i = 0; i < rows; i++) order[i] = i;
  for (int64_t k = 0; k < rows && k < columns; k++) {
    int64_t pivot = k;
    for (int64_t i = k; i < rows; i++)
      if (fabsl(*cell(a, m, i, k)) > fabsl(*cell(a, m, pivot, k))) pivot = i;
    swaps[k] = pivot;
    swap(&order[k], &order[pivot]);
    for (int64_t j = 0; j < columns; j++) swap(cell(a, m, k, j), cell(a, m, pivot, j));
    for (int64_t i = k + 1; i < rows; i++) {
      number multiple = *cell(a, m, i, k) /= *cell(a, m, k, k);
      for (int64_t j = k + 1; j < columns; j++) *cell(a, m, i, j) -= multiple * *cell(a, m, k, j);
    }
  }
}

/* One entry dominates each column, off the diagonal, so pivots are clear and rows do swap. */
static tensor general(batch b, int64_t rows, int64_t columns) {
  tensor a = scrambled(matrices(b, rows, columns));
  for (int64_t m = 0; m < matrices_in(b); m++)
    for (int64_t k = 0; k < rows && k < columns; k++) {
      number *dominant = cell(a, m, (k + m + 1) % rows, k);
      *dominant += copysignl(4 + rows, *dominant);
    }
  return a;
}

static test_case *lu(batch b, int64_t rows, int64_t columns) {
  test_case *c = factorisation(SWI_LU, b, NULL);
  int64_t k = rows < columns ? rows : columns;
  tensor a = given(c, general(b, rows, columns));
  tensor packed = expect(c, tensor_from(b.dtype, a.shape, a.items));
  tensor swaps = expect(c, stack_of(b, SW_I32, SW_INTS(k)));
  tensor order = expect(c, stack_of(b, SW_I32, SW_INTS(rows)));
  for (int64_t m = 0; m < matrices_in(b); m++)
    eliminate(packed, m, rows, columns, swaps.items + m * k, order.items + m * rows);
  return c;
}

/* Reflects each column of the matrix `a` in the plane normal to `v`. */
static void reflect(tensor a, const number *v) {
  int64_t rows = a.shape.items[0];
  for (int64_t j = 0; j < a.shape.items[1]; j++) {
    number along = 0, length = 0;
    for (int64_t i = 0; i < rows; i++) {
      along += v[i] * *cell(a, 0, i, j);
      length += v[i] * v[i];
    }
    for (int64_t i = 0; i < rows; i++) *cell(a, 0, i, j) -= 2 * along / length * v[i];
  }
}

static tensor identity_matrix(int64_t n) {
  tensor t = zeros(SW_F64, SW_INTS(n, n));
  for (int64_t i = 0; i < n; i++) *cell(t, 0, i, i) = 1;
  return t;
}

/* Leaves R in `a` and returns the transpose of Q. As in LAPACK, a reflection flips the sign of its
 * diagonal entry, and the last row needs none. */
static tensor triangularise(tensor a) {
  int64_t rows = a.shape.items[0];
  tensor q_transposed = identity_matrix(rows);
  for (int64_t k = 0; k + 1 < rows && k < a.shape.items[1]; k++) {
    number *v = lasting((size_t)rows, sizeof *v), length = 0;
    for (int64_t i = k; i < rows; i++) length = hypotl(length, v[i] = *cell(a, 0, i, k));
    v[k] += copysignl(length, v[k]);
    reflect(a, v);
    reflect(q_transposed, v);
  }
  return q_transposed;
}

static test_case *qr(batch b, int64_t rows, int64_t columns) {
  test_case *c = factorisation(SWI_QR, b, NULL);
  int64_t k = rows < columns ? rows : columns;
  tensor a = given(c, general(b, rows, columns));
  tensor q = expect(c, matrices(b, rows, k)), r = expect(c, matrices(b, k, columns));
  for (int64_t m = 0; m < matrices_in(b); m++) {
    tensor work = tensor_from(b.dtype, SW_INTS(rows, columns), cell(a, m, 0, 0));
    tensor q_transposed = triangularise(work);
    for (int64_t l = 0; l < k; l++) {
      for (int64_t i = 0; i < rows; i++) *cell(q, m, i, l) = *cell(q_transposed, 0, l, i);
      for (int64_t j = l; j < columns; j++) *cell(r, m, l, j) = *cell(work, 0, l, j);
    }
  }
  return c;
}

/* left[i, l] * right[l, j] at (l, i, j): what remains of two sets of vectors when the signs that
 * they share are left open. */
static sw_value outer_products(sw_value left, sw_value right) {
  int rank = sw_rank(left);
  return sw_mul(swi_insert_axis(flipped(left), rank, sw_size(right, -1)),
                swi_insert_axis(right, rank - 1, sw_size(left, -2)));
}

static void apply_svd(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value factors[3];
  (void)swi_bind(c->prim, NULL, 1, in, factors);
  out[0] = factors[0];
  out[1] = outer_products(factors[1], factors[2]);
}

static void apply_eigh(const test_case *c, const sw_value *in, sw_value *out) {
  (void)swi_bind(c->prim, NULL, 1, (sw_value[]){symmetric_if_lawful(c, in[0])}, out);
  out[1] = outer_products(out[1], flipped(out[1]));
}

static tensor orthogonal(int64_t n) {
  tensor t = identity_matrix(n);
  for (int i = 0; i < 3; i++) reflect(t, sample(SW_F64, SW_INTS(n)).items);
  return t;
}

/* svd or eigh, of a sum of outer products of orthonormal vectors with values well apart. */
static void spectral(swi_prim prim, batch b, int64_t rows, int64_t columns, bool lawful) {
  test_case *c = factorisation(prim, b, NULL);
  int64_t k = rows < columns ? rows : columns;
  tensor a = given(c, matrices(b, rows, columns));
  tensor values = expect(c, stack_of(b, b.dtype, SW_INTS(k)));
  tensor products = expect(c, stack_of(b, b.dtype, SW_INTS(k, rows, columns)));
  for (int64_t m = 0; m < matrices_in(b); m++) {
    tensor left = orthogonal(rows), right = prim == SWI_SVD ? orthogonal(columns) : left;
    for (int64_t l = 0; l < k; l++) {
      number value = values.items[m * k + l] = prim == SWI_SVD ? k - l + m : l - 1.5 + m;
      for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++) {
          number product = *cell(left, 0, i, l) * *cell(right, 0, j, l);
          *cell(products, m * k + l, i, j) = product;
          *cell(a, m, i, j) += value * product;
        }
    }
  }
  if (prim == SWI_EIGH && !lawful) poison_triangle(a, true, false);
  c->apply = prim == SWI_SVD ? apply_svd : apply_eigh;
  c->lawful = lawful;
}

static void add_square(batch b, int64_t n, bool lawful) {
  cholesky(b, n, lawful);
  triangular_solve(b, n, 2, LEFT | LOWER, lawful);
  spectral(SWI_EIGH, b, n, n, lawful);
}

static void add_rectangular(batch b, int64_t rows, int64_t columns, bool lawful) {
  lu(b, rows, columns)->lawful = lawful;
  qr(b, rows, columns)->lawful = lawful;
  spectral(SWI_SVD, b, rows, columns, lawful);
}

void add_factorisation_cases(void) {
  /* Back ends treat tiny matrices in their own way, and these are not tiny. */
  enum { LARGE = 21 };
  batch one = {SW_F64, NO_BATCH};
  EACH_DTYPE(dtype, SWI_FLOATS) {
    add_square((batch){dtype, 2}, 3, true);
    add_square((batch){dtype, NO_BATCH}, LARGE, false);
    add_rectangular((batch){dtype, 2}, 4, 3, true);
    add_rectangular((batch){dtype, NO_BATCH}, LARGE, LARGE - (dtype == SW_F32), false);
  }
  add_square(one, 1, false);
  add_square(one, 2, false);
  add_square(one, 0, false);
  add_square((batch){SW_F64, 0}, 2, false);
  add_rectangular(one, 2, 3, true);
  add_rectangular(one, 1, 1, false);
  add_rectangular(one, 2, 0, false);
  add_rectangular((batch){SW_F64, 0}, 2, 2, false);
  failed_cholesky(SW_F32, 2);
  failed_cholesky(SW_F64, LARGE);

  for (int form = 0; form < ALL_FORMS; form++) triangular_solve(one, 3, 2, form, form % 3 == 0);
  triangular_solve((batch){SW_F64, 2}, 3, LARGE, TRANSPOSE, false);
  triangular_solve(one, LARGE, 1, LEFT | UNIT, false);
}
