/* Products of matrices and vectors. */
#include <swage/linalg.h>

#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/matrices.h"

_Static_assert((int)SW_PRECISION_HIGH == (int)SWI_PRECISION_HIGH &&
                   (int)SW_PRECISION_DEFAULT == (int)SWI_PRECISION_DEFAULT,
               "a caller's precision is a primitive's");

/* Which operand is transposed. */
typedef enum { NEITHER, LEFT, RIGHT } transposed;

static sw_value mismatch(const char *problem, const sw_value *operands) {
  return swi_invalid("%s: %s and %s", problem, swi_value_name(operands[0]).text,
                     swi_value_name(operands[1]).text);
}

/* R turns a vector whichever way makes the product exist. One that cannot be summed over stands
 * across the inner axis, which must then have size 1 in the other operand. Of two vectors, only the
 * left one may be that other. */
static bool turn_vector(sw_value *operands, int64_t *inner) {
  int other = sw_rank(operands[1]) == 1 ? 0 : 1;
  if (sw_rank(operands[!other]) != 1 || sw_size(operands[other], (int)inner[other]) != 1)
    return false;
  operands[!other] = swi_insert_axis(operands[!other], 0, 1);
  return true;
}

static sw_value product(sw_value x, sw_value y, transposed which, sw_precision precision) {
  sw_value operands[] = {x, y};
  SWI_NEED(swi_promote_to_numbers(2, operands));
  int64_t inner[2];
  int ranks[2];
  for (int i = 0; i < 2; i++) {
    if (sw_rank(operands[i]) == 0) operands[i] = swi_insert_axis(operands[i], 0, 1);
    if (swi_failed(operands[i])) return swi_poison();
    ranks[i] = sw_rank(operands[i]);
    bool sums_rows = i == 0 ? which == LEFT : which != RIGHT;
    inner[i] = ranks[i] == 1 ? 0 : ranks[i] - 1 - sums_rows;
  }
  const bool batched[] = {ranks[0] > 2, ranks[1] > 2};
  if (batched[0] && batched[1] && ranks[0] != ranks[1])
    return mismatch("two batches of matrices must have equal rank", operands);

  /* A batch in one operand alone is just more rows or columns, of one large product. */
  swi_axes batch = swi_axis_range(batched[0] && batched[1] ? ranks[0] - 2 : 0);
  int n_inner = which == RIGHT && ranks[0] == 1 && ranks[1] == 1 ? 0 : 1;
  if (n_inner && sw_size(operands[0], (int)inner[0]) != sw_size(operands[1], (int)inner[1]) &&
      (batched[0] || batched[1] || !turn_vector(operands, inner)))
    return mismatch("inner sizes differ", operands);
  swi_params params = {.dot = {{n_inner, &inner[0]},
                               {n_inner, &inner[1]},
                               swi_ints(&batch),
                               swi_ints(&batch),
                               (int)precision}};
  sw_value result = swi_bind_exact(SWI_DOT_GENERAL, &params, 2, operands);
  /* The rows of one matrix come out before the batch on its right. */
  return ranks[0] == 2 && batched[1] ? swi_move_axis(result, 0, ranks[1] - 2) : result;
}

sw_value sw_matmul(sw_value x, sw_value y) { return sw_matmul_with(x, y, SW_PRECISION_HIGHEST); }

sw_value sw_matmul_with(sw_value x, sw_value y, sw_precision precision) {
  return SWI_OP("matmul", product(x, y, NEITHER, precision));
}

/* One array serves as both operands, so that a kernel sees that the result is symmetric. */
static sw_value cross_product(sw_value x, sw_value y, transposed which) {
  if (!y.id) x = y = swi_materialize(x);
  return product(x, y, which, SW_PRECISION_HIGHEST);
}

sw_value sw_crossprod(sw_value x, sw_value y) {
  return SWI_OP("crossprod", cross_product(x, y, LEFT));
}

sw_value sw_tcrossprod(sw_value x, sw_value y) {
  return SWI_OP("tcrossprod", cross_product(x, y, RIGHT));
}

static sw_value outer(sw_value x, sw_value y) {
  sw_value operands[] = {x, y};
  SWI_NEED(swi_promote_to_numbers(2, operands));
  if (sw_rank(x) != 1 || sw_rank(y) != 1) return mismatch("needs two vectors", operands);
  sw_value factors[] = {swi_in_each_column(operands[0], sw_count(y)),
                        swi_in_each_row(operands[1], sw_count(x))};
  return swi_bind_exact(SWI_MUL, NULL, 2, factors);
}

sw_value sw_outer(sw_value x, sw_value y) { return SWI_OP("outer", outer(x, y)); }

static sw_value dot_general(sw_value *operands, const sw_ints *contracting, const sw_ints *batch,
                            sw_precision precision) {
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, 2, operands));
  swi_axes inner[2], shared[2];
  for (int i = 0; i < 2; i++) {
    SWI_NEED(swi_resolve_axes(contracting[i], sw_rank(operands[i]), &inner[i]));
    SWI_NEED(swi_resolve_axes(batch[i], sw_rank(operands[i]), &shared[i]));
  }
  swi_params params = {.dot = {swi_ints(&inner[0]), swi_ints(&inner[1]), swi_ints(&shared[0]),
                               swi_ints(&shared[1]), (int)precision}};
  return swi_bind1(SWI_DOT_GENERAL, &params, 2, operands);
}

sw_value sw_prim_dot_general(sw_value lhs, sw_value rhs, sw_ints lhs_contracting,
                             sw_ints rhs_contracting, sw_ints lhs_batch, sw_ints rhs_batch,
                             sw_precision precision) {
  sw_value operands[] = {lhs, rhs};
  const sw_ints contracting[] = {lhs_contracting, rhs_contracting},
                batch[] = {lhs_batch, rhs_batch};
  return SWI_OP("prim_dot_general", dot_general(operands, contracting, batch, precision));
}
