/* Long sums of f32. A product is cut into pieces along its inner axes, since in f64 it would take
 * twice as long, and on most GPUs many times as long. A scatter or a convolution has no such cut.
 */
#include "transform/decompose/sums.h"

#include "backend/sums.h"
#include "runtime/promote.h"

enum {
  PIECE = 512
}; /* terms: few enough to keep five digits, and enough to multiply at full speed */

static sw_value in_f64(swi_prim prim, const swi_params *params, const sw_value *in) {
  sw_value wide[3];
  int count = swi_prims[prim].n_operands;
  for (int i = 0; i < count; i++)
    wide[i] = sw_dtype_of(in[i]) == SW_F32 ? swi_convert(in[i], SW_F64) : in[i];
  return swi_convert(swi_bind1(prim, params, count, wide), SW_F32);
}

/* An operand of a product, whose contracting axis `axis` is to be cut. */
typedef struct {
  sw_value x;
  int axis;
  sw_ints contracting, batch;
} factor;

/* The factor with its axis as two, which number the pieces and the terms in each. The first of them
 * becomes its first batch axis. */
static sw_value as_pieces(factor f, int64_t pieces, swi_axes *contracting, swi_axes *batch) {
  *contracting = (swi_axes){0};
  *batch = (swi_axes){1, {f.axis}};
  for (int i = 0; i < f.contracting.count; i++)
    contracting->items[contracting->count++] =
        f.contracting.items[i] + (f.contracting.items[i] >= f.axis);
  for (int i = 0; i < f.batch.count; i++)
    batch->items[batch->count++] = f.batch.items[i] + (f.batch.items[i] > f.axis);

  swi_axes shape = {0};
  for (int axis = 0; axis < sw_rank(f.x); axis++) {
    if (axis == f.axis) shape.items[shape.count++] = pieces;
    shape.items[shape.count++] = sw_size(f.x, axis) / (axis == f.axis ? pieces : 1);
  }
  return swi_reshape(f.x, swi_ints(&shape));
}

static sw_value product(const swi_params *params, sw_value a, sw_value b);

static sw_value sum_of_pieces(const swi_params *params, factor lhs, factor rhs, int64_t pieces) {
  swi_axes contracting[2], batch[2];
  sw_value a = as_pieces(lhs, pieces, &contracting[0], &batch[0]);
  sw_value b = as_pieces(rhs, pieces, &contracting[1], &batch[1]);
  swi_params batched = {.dot = {swi_ints(&contracting[0]), swi_ints(&contracting[1]),
                                swi_ints(&batch[0]), swi_ints(&batch[1]), params->dot.precision}};
  return swi_over_axes(SWI_SUM, product(&batched, a, b), SW_INTS(0));
}

static sw_value product_of_span(const swi_params *params, factor lhs, factor rhs, int64_t start,
                                int64_t limit) {
  sw_value a = swi_slice_axis(lhs.x, lhs.axis, start, limit);
  return product(params, a, swi_slice_axis(rhs.x, rhs.axis, start, limit));
}

/* Whether the products of so many pieces can be kept side by side: they need an axis of their own,
 * and should take no more memory than the operands do. */
static bool has_room(const swi_params *params, const swi_type *lhs, const swi_type *rhs,
                     int64_t pieces) {
  swi_type result;
  if (swi_infer(SWI_DOT_GENERAL, params, 2, (const swi_type *[]){lhs, rhs}, &result) != SW_OK)
    return false;
  return lhs->rank < SWI_MAX_RANK && rhs->rank < SWI_MAX_RANK && result.rank < SWI_MAX_RANK &&
         swi_element_count(&result) <= (swi_element_count(lhs) + swi_element_count(rhs)) / pieces;
}

static sw_value product(const swi_params *params, sw_value a, sw_value b) {
  const swi_type *a_type = swi_type_of(a), *b_type = swi_type_of(b);
  if (!a_type || !b_type) return swi_poison();
  if (!swi_is_long_sum(SWI_DOT_GENERAL, params, a_type, b_type))
    return swi_bind1(SWI_DOT_GENERAL, params, 2, (sw_value[]){a, b});

  sw_ints inner = params->dot.lhs_contracting;
  int longest = 0;
  for (int i = 1; i < inner.count; i++)
    if (a_type->shape[inner.items[i]] > a_type->shape[inner.items[longest]]) longest = i;
  factor lhs = {a, (int)inner.items[longest], inner, params->dot.lhs_batch};
  factor rhs = {b, (int)params->dot.rhs_contracting.items[longest], params->dot.rhs_contracting,
                params->dot.rhs_batch};

  int64_t size = a_type->shape[lhs.axis], across = swi_term_count(params, a_type) / size;
  int64_t length = across < PIECE ? PIECE / across : 1, pieces = size / length;
  bool at_once = has_room(params, a_type, b_type, pieces);
  if (at_once && size % length == 0) return sum_of_pieces(params, lhs, rhs, pieces);
  int64_t cut = at_once ? pieces * length : size / 2;
  sw_value head = product_of_span(params, lhs, rhs, 0, cut);
  return swi_binary(SWI_ADD, head, product_of_span(params, lhs, rhs, cut, size));
}

sw_value swi_decompose_long_sum(swi_prim prim, const swi_params *params, const sw_value *in) {
  return prim == SWI_DOT_GENERAL ? product(params, in[0], in[1]) : in_f64(prim, params, in);
}
