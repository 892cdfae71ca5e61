/* Greedy colouring. An entry can be *read* from the product with its column's colour if no other
 * entry of its row has that colour.
 *
 * In a general matrix all entries are read, which is a distance-2 colouring. In a symmetric one the
 * columns take turns, the longest first, and of two mirror images only that in the earlier column
 * is read. So a dense row costs one colour, and not one for each of its entries:
 *
 *   x x x x
 *   x x . .       colours 0 1 1 1: the first row is read from the first column
 *   x . x .
 *   x . . x
 */
#include "transform/sparsity/colouring.h"

#include "base/context.h"

enum { WORK_PER_POLL = 1 << 20, LENGTH_CLASSES = 32 };

typedef struct {
  const swi_rows *of_column; /* the rows in which it has an entry */
  const swi_rows *read;      /* per row, the columns that are read there, in the order of turns */
  int32_t *taken;            /* per colour, 1 + the last column that could not have it */
  int64_t work;
} painter;

/* A column that has had its turn rules out its colour in the rows where it is read. Where the new
 * column is read, so are all earlier ones. */
static int32_t first_free_colour(painter *p, const swi_colouring *c, int32_t column) {
  int32_t n_free = c->n_colours, colour = 0;
  for (int64_t e = p->of_column->starts[column + 1];
       n_free && e-- > p->of_column->starts[column];) {
    int32_t row = p->of_column->columns[e];
    for (int64_t k = p->read->starts[row]; k < p->read->starts[row + 1]; k++, p->work++) {
      int32_t other = c->colours[p->read->columns[k]];
      if (other < 0) break;
      n_free -= p->taken[other] != column + 1;
      p->taken[other] = column + 1;
    }
  }
  while (p->taken[colour] == column + 1) colour++;
  return colour;
}

static sw_status paint(const swi_rows *of_column, const swi_rows *read, const int32_t *order,
                       swi_colouring *c) {
  c->n_colours = 0;
  c->n_rows = read->n_rows;
  c->n_columns = read->n_columns;
  c->colours = swi_scratch((size_t)c->n_columns, sizeof *c->colours);
  painter p = {of_column, read, swi_scratch((size_t)c->n_columns, sizeof *p.taken), 0};
  if (!c->colours || !p.taken) return swi_failure();
  for (int32_t j = 0; j < c->n_columns; j++) c->colours[j] = -1;
  for (int32_t turn = 0; turn < c->n_columns; turn++) {
    int32_t j = order ? order[turn] : turn;
    c->colours[j] = first_free_colour(&p, c, j);
    c->n_colours += c->colours[j] == c->n_colours;
    if (p.work < WORK_PER_POLL) continue;
    p.work = 0;
    SWI_TRY(swi_poll_cancel());
  }
  return SW_OK;
}

sw_status swi_colour(const swi_rows *rows, swi_colouring *colouring) {
  swi_rows of_column, ascending;
  colouring->ranks = NULL;
  SWI_TRY(swi_transpose_rows(rows, NULL, NULL, NULL, &of_column));
  SWI_TRY(swi_transpose_rows(&of_column, NULL, NULL, NULL, &ascending));
  return paint(&of_column, &ascending, NULL, colouring);
}

/* Lengths count only by their power of two. A band or a lattice thus keeps its own order, in which
 * it needs the fewest colours. */
static int class_of(int64_t length) {
  int shorter = LENGTH_CLASSES - 1;
  for (; length > 1; length /= 2) shorter--;
  return shorter;
}

static bool is_no_later(const void *ranks, int32_t column, int32_t other) {
  return ((const int32_t *)ranks)[column] <= ((const int32_t *)ranks)[other];
}

sw_status swi_colour_symmetric(const swi_rows *rows, swi_colouring *colouring) {
  int32_t n = rows->n_rows, next[LENGTH_CLASSES + 1] = {0};
  int32_t *order = swi_scratch((size_t)n, sizeof *order);
  int32_t *ranks = colouring->ranks = swi_scratch((size_t)n, sizeof *ranks);
  if (!order || !ranks) return swi_failure();
  for (int32_t j = 0; j < n; j++) next[class_of(swi_row_length(rows, j)) + 1]++;
  for (int k = 0; k < LENGTH_CLASSES; k++) next[k + 1] += next[k];
  for (int32_t j = 0; j < n; j++) {
    ranks[j] = next[class_of(swi_row_length(rows, j))]++;
    order[ranks[j]] = j;
  }
  /* In a dense block, the row that comes last rules out all colours at once. */
  swi_rows of_column, read;
  SWI_TRY(swi_transpose_rows(rows, order, NULL, NULL, &of_column));
  SWI_TRY(swi_transpose_rows(rows, order, is_no_later, ranks, &read));
  return paint(&of_column, &read, order, colouring);
}
