/* The Cholesky factor of one matrix.
 *
 *   | A    |   | L    | | L' M' |      L = chol(A)
 *   | B  C | = | M  N | |    N' |      M = B L'^-1,   N = chol(C - M M')
 *
 * A small matrix is halved again and again. A large one is cut into square blocks, and each step
 * takes one column of them: threads solve for the blocks of M, and then update those of C. The
 * first of these is the next A, and is factorised while the others are updated (look-ahead). */
#include "backend/dense/copy.h"
#include "backend/dense/recursion.h"
#include "base/error.h"
#include "base/parallel.h"

enum { LEAST_BLOCKED = 200 };

static bool factorise_leaf(const swi_worker *worker, int64_t n, swi_matrix x, swi_matrix factor) {
  _Alignas(SWI_VECTOR_BYTES) char room[sizeof(double[SWI_LEAF][SWI_LEAF])];
  swi_matrix lines = swi_make_lines(worker, n, n, x, room);
  if (!worker->leaves->cholesky(n, room, lines.column_stride)) return false;
  swi_copy_into(worker, n, n, lines, factor);
  return true;
}

/* Makes B (rows, n) into M. */
static void divide(swi_worker *worker, int64_t rows, int64_t n, swi_matrix l, swi_matrix b) {
  swi_substitute(worker, n, rows, (swi_triangle){l, .lower = true}, swi_matrix_transposed(b));
}

/* C -= M M' for M (n, k). Above the diagonal it touches only the leaves, which clear that. */
static void subtract_square(swi_worker *worker, int64_t n, int64_t k, swi_matrix m, swi_matrix c) {
  if (n <= SWI_LEAF) {
    swi_subtract_product(worker, n, n, k, m, swi_matrix_transposed(m), c);
    return;
  }
  sw_dtype dtype = worker->dtype;
  int64_t half = swi_first_half(n);
  swi_matrix below = swi_matrix_from(dtype, m, half, 0);
  subtract_square(worker, half, k, m, c);
  swi_subtract_product(worker, n - half, half, k, below, swi_matrix_transposed(m),
                       swi_matrix_from(dtype, c, half, 0));
  subtract_square(worker, n - half, k, below, swi_matrix_from(dtype, c, half, half));
}

bool swi_factorise_square(swi_worker *worker, int64_t n, swi_matrix a) {
  if (n <= SWI_LEAF) return factorise_leaf(worker, n, a, a);
  int64_t half = swi_first_half(n);
  swi_matrix b = swi_matrix_from(worker->dtype, a, half, 0);
  swi_matrix c = swi_matrix_from(worker->dtype, a, half, half);
  if (!swi_factorise_square(worker, half, a)) return false;
  divide(worker, n - half, half, a, b);
  subtract_square(worker, n - half, half, b, c);
  return swi_factorise_square(worker, n - half, c);
}

/* On threads */

typedef struct {
  const swi_team *team;
  int64_t n, width;
  swi_matrix whole;
  int64_t column; /* of blocks, that this step finishes */
  bool exists;    /* only one chunk of a step writes it */
} job;

static swi_matrix block_at(const job *j, int64_t row, int64_t column) {
  return swi_matrix_from(j->team->first.dtype, j->whole, row * j->width, column * j->width);
}

static int64_t height_of(const job *j, int64_t row) {
  return swi_smaller(j->n - row * j->width, j->width);
}

static void divide_block(void *context, int64_t chunk, int number) {
  const job *j = context;
  swi_worker worker = swi_member_of(j->team, number);
  int64_t row = j->column + 1 + chunk;
  divide(&worker, height_of(j, row), j->width, block_at(j, j->column, j->column),
         block_at(j, row, j->column));
}

/* The chunks are the lower blocks of C, row by row. */
static void update_block(void *context, int64_t chunk, int number) {
  job *j = context;
  swi_worker worker = swi_member_of(j->team, number);
  int64_t row = j->column + 1, column = row + chunk;
  for (; column > row; row++) column -= row - j->column;
  swi_matrix m = block_at(j, row, j->column), c = block_at(j, row, column);
  if (column < row)
    swi_subtract_product(&worker, height_of(j, row), j->width, j->width, m,
                         swi_matrix_transposed(block_at(j, column, j->column)), c);
  else
    subtract_square(&worker, height_of(j, row), j->width, m, c);
  if (chunk == 0) j->exists = swi_factorise_square(&worker, height_of(j, row), c);
}

static bool factorise_by_blocks(swi_team *team, int64_t n, swi_matrix a) {
  job j = {.team = team, .n = n, .width = swi_panel_width(n), .whole = a};
  j.exists = swi_factorise_square(&team->first, j.width, a);
  for (int64_t below = (n - 1) / j.width; below > 0 && j.exists; below--, j.column++) {
    swi_parallel_for(below, team->count, divide_block, &j);
    swi_parallel_for(below * (below + 1) / 2, team->count, update_block, &j);
  }
  return j.exists;
}

sw_status swi_dense_cholesky(sw_dtype dtype, int64_t n, swi_matrix x, void *factor) {
  swi_team team;
  double order = (double)n;
  SWI_TRY(swi_team_new(&team, dtype, order * order * order / 6, n > SWI_LEAF ? n : 0, 0));
  swi_matrix result = swi_row_major(factor, n);
  if (n > SWI_LEAF) swi_matrix_copy(n, n, SWI_LOWER, dtype, x, dtype, factor);
  bool exists = n <= SWI_LEAF       ? factorise_leaf(&team.first, n, x, result)
                : n < LEAST_BLOCKED ? swi_factorise_square(&team.first, n, result)
                                    : factorise_by_blocks(&team, n, result);
  if (!exists) swi_fill_nan(dtype, n * n, factor);
  swi_buffer_release(team.memory);
  return SW_OK;
}
