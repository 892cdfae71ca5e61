/* Left-looking LU with threshold pivoting (Gilbert and Peierls, 1988).
 *
 * Each step solves L x = a for the next column a. Row r of x can be nonzero only if a path leads to
 * it from a row of a, where a pivot row leads to the rows in its column of L. A depth-first search
 * finds those, in an order that suits the solve, so the time goes with the arithmetic.
 *
 * Rows keep the matrix's numbers throughout. */
#include "backend/sparse/lu.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"

enum { NO_STEP = -1, WATCHED_STEPS = 64 };

/* The order was made for pivots on the diagonal, so they are kept down to this share of the best.
 */
static const double LEAST_SHARE = 0.5;

typedef struct {
  int32_t row;
  double value;
} element;

/* Its elements from `upper` are those of U without the pivot, and from `lower` those of L. */
typedef struct {
  int upper, lower, end;
  int32_t pivot_row;
  double pivot;
} step;

typedef struct {
  int32_t step;    /* whose pivot it has, if any */
  int32_t visited; /* by the search of this step */
  int32_t from;    /* the row that led the search here */
  int next;        /* the element that the search follows next */
} row_state;

struct swi_sparse_lu {
  swi_lu_plan plan;
  SWI_VEC(element) elements;
  step *steps;
  row_state *rows;
  int32_t *reached;
  double *x;
};

swi_sparse_lu *swi_sparse_lu_new(swi_lu_plan plan) {
  swi_sparse_lu *lu = swi_malloc(sizeof *lu);
  if (!lu) return NULL;
  size_t n = (size_t)plan.size + 1;
  *lu = (swi_sparse_lu){.plan = plan,
                        .steps = swi_calloc(n, sizeof *lu->steps),
                        .rows = swi_calloc(n, sizeof *lu->rows),
                        .reached = swi_calloc(n, sizeof *lu->reached),
                        .x = swi_calloc(n, sizeof *lu->x)};
  if (lu->steps && lu->rows && lu->reached && lu->x) return lu;
  swi_sparse_lu_free(lu);
  return NULL;
}

void swi_sparse_lu_free(swi_sparse_lu *lu) {
  if (!lu) return;
  swi_free(lu->elements.items);
  swi_free(lu->steps);
  swi_free(lu->rows);
  swi_free(lu->reached);
  swi_free(lu->x);
  swi_free(lu);
}

/* x -= multiple * some elements, and the inner product of x with them. */
static void subtract(swi_sparse_lu *lu, int first, int end, double multiple) {
  const element *elements = lu->elements.items;
  for (int e = first; e < end; e++) lu->x[elements[e].row] -= multiple * elements[e].value;
}

static double inner_product(const swi_sparse_lu *lu, int first, int end) {
  const element *elements = lu->elements.items;
  double sum = 0;
  for (int e = first; e < end; e++) sum += lu->x[elements[e].row] * elements[e].value;
  return sum;
}

static void visit(swi_sparse_lu *lu, int32_t k, int32_t row, int32_t from) {
  row_state *state = &lu->rows[row];
  state->visited = k;
  state->from = from;
  if (state->step != NO_STEP) state->next = lu->steps[state->step].lower;
  lu->x[row] = 0;
}

/* Lists each new row that `row` leads to before all that follow from it, in front of
 * reached[*top]. */
static void search(swi_sparse_lu *lu, int32_t k, int32_t row, int32_t *top) {
  if (lu->rows[row].visited == k) return;
  for (visit(lu, k, row, -1); row >= 0;) {
    row_state *state = &lu->rows[row];
    const element *elements = lu->elements.items;
    int next = state->next, end = state->step == NO_STEP ? 0 : lu->steps[state->step].end;
    while (next < end && lu->rows[elements[next].row].visited == k) next++;
    state->next = next;
    if (next < end) {
      visit(lu, k, elements[next].row, row);
      row = elements[next].row;
    } else {
      lu->reached[--*top] = row;
      row = state->from;
    }
  }
}

/* Leaves a pivot of 0 if the column has none. */
static sw_status take_step(swi_sparse_lu *lu, int32_t k, const double *values) {
  swi_lu_plan a = lu->plan;
  int32_t column = a.order[k], top = a.size;
  for (int64_t p = a.starts[column]; p < a.starts[column + 1]; p++) {
    search(lu, k, a.rows[p], &top);
    lu->x[a.rows[p]] = values[p];
  }
  step *s = &lu->steps[k];
  *s = (step){.upper = lu->elements.count};
  double best = 0;
  for (int32_t t = top; t < a.size; t++) {
    int32_t row = lu->reached[t], earlier = lu->rows[row].step;
    double value = lu->x[row], merit = fabs(value) / (row == column ? LEAST_SHARE : 1);
    if (earlier != NO_STEP) {
      if (!SWI_PUSH(&lu->elements, (element){row, value})) return swi_failure();
      subtract(lu, lu->steps[earlier].lower, lu->steps[earlier].end, value);
    } else if (merit > best || isnan(merit)) {
      best = merit;
      s->pivot = value;
      s->pivot_row = row;
    }
  }
  if (s->pivot == 0) return SW_OK;
  lu->rows[s->pivot_row].step = k;
  s->lower = lu->elements.count;
  for (int32_t t = top; t < a.size; t++) {
    int32_t row = lu->reached[t];
    if (lu->rows[row].step == NO_STEP &&
        !SWI_PUSH(&lu->elements, (element){row, lu->x[row] / s->pivot}))
      return swi_failure();
  }
  s->end = lu->elements.count;
  return SW_OK;
}

/* Of the permutation from pivot rows to their columns: each swap that undoes it changes the sign.
 */
static double parity(swi_sparse_lu *lu) {
  int32_t *to = lu->reached;
  double sign = 1;
  for (int32_t k = 0; k < lu->plan.size; k++) to[lu->steps[k].pivot_row] = lu->plan.order[k];
  for (int32_t i = 0; i < lu->plan.size; i++)
    for (; to[i] != i; sign = -sign) {
      int32_t j = to[i];
      to[i] = to[j];
      to[j] = j;
    }
  return sign;
}

/* The list doubles as it grows, and the inverse takes half as much again. */
static sw_status check_size(const swi_sparse_lu *lu, int32_t k) {
  double bytes = (double)lu->elements.count * sizeof(element);
  if (3 * bytes <= swi_usable_memory()) return SW_OK;
  return swi_fail(SW_ERR_MEMORY,
                  "a sparse matrix of order %d is too dense: its LU factors take %.3g GB after %d "
                  "columns",
                  lu->plan.size, bytes / 1e9, k);
}

sw_status swi_sparse_lu_compute(swi_sparse_lu *lu, const double *values,
                                swi_signed_logarithm *determinant) {
  lu->elements.count = 0;
  for (int32_t i = 0; i < lu->plan.size; i++) lu->rows[i] = (row_state){NO_STEP, NO_STEP, 0, 0};
  *determinant = (swi_signed_logarithm){0, 1};
  for (int32_t k = 0; k < lu->plan.size; k++) {
    if (k % WATCHED_STEPS == 0) {
      SWI_TRY(swi_poll_cancel());
      SWI_TRY(check_size(lu, k));
    }
    SWI_TRY(take_step(lu, k, values));
    double pivot = lu->steps[k].pivot;
    if (pivot == 0) {
      *determinant = (swi_signed_logarithm){-INFINITY, 1};
      return SW_OK;
    }
    determinant->modulus += log(fabs(pivot));
    determinant->sign *= copysign(1, pivot);
  }
  determinant->sign *= isnan(determinant->modulus) ? NAN : parity(lu);
  return SW_OK;
}

static void solve_one(swi_sparse_lu *lu, double *b, int64_t stride) {
  const step *steps = lu->steps;
  for (int32_t i = 0; i < lu->plan.size; i++) lu->x[i] = b[i * stride];
  for (int32_t k = 0; k < lu->plan.size; k++)
    subtract(lu, steps[k].lower, steps[k].end, lu->x[steps[k].pivot_row]);
  for (int32_t k = lu->plan.size - 1; k >= 0; k--) {
    double unknown = b[lu->plan.order[k] * stride] = lu->x[steps[k].pivot_row] / steps[k].pivot;
    subtract(lu, steps[k].upper, steps[k].lower, unknown);
  }
}

static void solve_one_transposed(swi_sparse_lu *lu, double *b, int64_t stride) {
  const step *steps = lu->steps;
  for (int32_t k = 0; k < lu->plan.size; k++) {
    double rest = b[lu->plan.order[k] * stride] - inner_product(lu, steps[k].upper, steps[k].lower);
    lu->x[steps[k].pivot_row] = rest / steps[k].pivot;
  }
  for (int32_t k = lu->plan.size - 1; k >= 0; k--)
    lu->x[steps[k].pivot_row] -= inner_product(lu, steps[k].lower, steps[k].end);
  for (int32_t i = 0; i < lu->plan.size; i++) b[i * stride] = lu->x[i];
}

sw_status swi_sparse_lu_solve(swi_sparse_lu *lu, bool transposed, int64_t sides, double *x) {
  for (int64_t side = 0; side < sides; side++) {
    SWI_TRY(swi_poll_cancel());
    (transposed ? solve_one_transposed : solve_one)(lu, x + side, sides);
  }
  return SW_OK;
}

/* Reverse mode through take_step() and the logarithm of its pivot. `slopes` are those in the
 * elements of L, and x becomes those in the step's column. */
static void undo_step(swi_sparse_lu *lu, const step *s, double *slopes) {
  const element *elements = lu->elements.items;
  double own = 1;
  for (int e = s->lower; e < s->end; e++) {
    lu->x[elements[e].row] = slopes[e] / s->pivot;
    own -= slopes[e] * elements[e].value;
  }
  lu->x[s->pivot_row] = own / s->pivot;
  for (int e = s->lower - 1; e >= s->upper; e--) {
    const step *earlier = &lu->steps[lu->rows[elements[e].row].step];
    lu->x[elements[e].row] = -inner_product(lu, earlier->lower, earlier->end);
    for (int f = earlier->lower; f < earlier->end; f++)
      slopes[f] -= lu->x[elements[f].row] * elements[e].value;
  }
}

/* The transposed inverse is the gradient of the modulus. */
sw_status swi_sparse_lu_invert(swi_sparse_lu *lu, double *inverse) {
  swi_lu_plan a = lu->plan;
  double *slopes = swi_calloc((size_t)lu->elements.count + 1, sizeof *slopes);
  sw_status status = slopes ? SW_OK : swi_failure();
  for (int32_t k = a.size - 1; k >= 0 && status == SW_OK; k--) {
    undo_step(lu, &lu->steps[k], slopes);
    for (int64_t p = a.starts[a.order[k]]; p < a.starts[a.order[k] + 1]; p++)
      inverse[p] = lu->x[a.rows[p]];
    if (k % WATCHED_STEPS == 0) status = swi_poll_cancel();
  }
  swi_free(slopes);
  return status;
}
