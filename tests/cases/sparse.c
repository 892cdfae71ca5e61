/* Cases of the sparse primitives, whose results come from cofactors. Each matrix has the pattern
 *
 *   x x .
 *   x x x
 *   . x x      or has no entries */
#include "backend/sparse/system.h"
#include "cases/table.h"

enum { SIZE = 3, COUNT = 7, SIDES = 2 };

static const int32_t rows[] = {0, 1, 0, 1, 2, 1, 2}, columns[] = {0, 0, 1, 1, 1, 2, 2};

static void apply(const test_case *c, const sw_value *in, sw_value *out) {
  int32_t size = (int32_t)c->params.sparse.size, count = (int32_t)c->params.sparse.count;
  swi_sparse_system *system =
      swi_sparse_system_new(&(sw_sparse_pattern){size, size, count, rows, columns}, NULL);
  swi_params params = swi_sparse_params(system, c->params.sparse.definite);
  params.sparse.transpose = c->params.sparse.transpose;
  (void)swi_bind(c->prim, &params, c->n_in, in, out);
  swi_attachment_release(&system->attachment);
}

static test_case *sparse_case(swi_prim prim, swi_params params, const char *label, tensor values) {
  params.sparse.pattern = "";
  test_case *c = add_case(prim, SW_F64, &params, label);
  given(c, values);
  c->apply = apply;
  c->ulps = 200;
  c->floor = 1;
  return c;
}

/* Sets the transposed inverse, and gives the determinant. */
static number invert(const number *values, number inverse[SIZE][SIZE]) {
  number a[SIZE][SIZE] = {{0}}, determinant = 0;
  for (int p = 0; p < COUNT; p++) a[rows[p]][columns[p]] = values[p];
  for (int i = 0; i < SIZE; i++)
    for (int j = 0; j < SIZE; j++)
      inverse[i][j] = a[(i + 1) % 3][(j + 1) % 3] * a[(i + 2) % 3][(j + 2) % 3] -
                      a[(i + 1) % 3][(j + 2) % 3] * a[(i + 2) % 3][(j + 1) % 3];
  for (int j = 0; j < SIZE; j++) determinant += a[0][j] * inverse[0][j];
  for (int k = 0; k < SIZE * SIZE; k++)
    inverse[k / SIZE][k % SIZE] *= determinant == 0 ? NAN : 1 / determinant;
  return determinant;
}

enum { LAWFUL = 1, TRANSPOSE = 2, DEFINITE = 4, REFUSED = 8 };

static void add_matrix(const char *label, tensor values, int flags) {
  swi_params params = {.sparse = {SIZE, COUNT, .definite = flags & DEFINITE}};
  number inverse[SIZE][SIZE], spoilt = flags & REFUSED ? NAN : 1;
  number determinant = invert(values.items, inverse);
  test_case *c = sparse_case(SWI_SPARSE_DETERMINANT, params, label, values);
  expect(c, TENSOR(SW_F64, SW_NONE, spoilt * logl(fabsl(determinant))));
  expect(c, TENSOR(SW_F64, SW_NONE, determinant < 0 ? -spoilt : spoilt));
  c->lawful = flags & LAWFUL;

  c = sparse_case(SWI_SPARSE_INVERSE, params, label, values);
  tensor entries = expect(c, zeros(SW_F64, SW_INTS(COUNT)));
  for (int p = 0; p < COUNT; p++) entries.items[p] = spoilt * inverse[rows[p]][columns[p]];
  c->lawful = flags & LAWFUL;

  params.sparse.transpose = flags & TRANSPOSE;
  c = sparse_case(SWI_SPARSE_SOLVE, params, label, values);
  tensor b = given(c, sample(SW_F64, SW_INTS(SIZE, SIDES))), x = expect(c, zeros(SW_F64, b.shape));
  for (int k = 0; k < SIZE * SIDES; k++)
    for (int i = k / SIDES, j = 0; j < SIZE; j++)
      x.items[k] += spoilt * (flags & TRANSPOSE ? inverse[i][j] : inverse[j][i]) *
                    b.items[j * SIDES + k % SIDES];
  c->lawful = flags & LAWFUL;
}

void add_sparse_cases(void) {
  add_matrix("positive definite", ROW(SW_F64, 4, 1, 1, 3, -1, -1, 5), LAWFUL);
  add_matrix("with a swap", ROW(SW_F64, 0.25, 3, 4, 1, -1, 0.5, 5), TRANSPOSE);
  add_matrix("singular", ROW(SW_F64, 1, 1, 1, 2, 1, 1, 1), 0);
  add_matrix("indefinite", ROW(SW_F64, 1, 2, 2, 1, 1, 1, 3), DEFINITE | REFUSED);

  swi_params empty = {.sparse = {.definite = true}};
  tensor none = zeros(SW_F64, SW_INTS(2, 0)), sides = zeros(SW_F64, SW_INTS(2, 0, SIDES));
  test_case *c = sparse_case(SWI_SPARSE_DETERMINANT, empty, "", none);
  expect(c, ROW(SW_F64, 0, 0));
  expect(c, ROW(SW_F64, 1, 1));
  expect(sparse_case(SWI_SPARSE_INVERSE, empty, "", none), none);
  c = sparse_case(SWI_SPARSE_SOLVE, empty, "", none);
  expect(c, given(c, sides));
}
