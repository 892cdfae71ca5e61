/* Working on the bits of numbers: shifts, counts, and reading them as another dtype. */
#include <swage/prim.h>
#include <swage/shape.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"

sw_value(sw_shift_left)(sw_value x, sw_value shift) {
  return SWI_OP("shift_left", swi_elementwise(SWI_SHIFT_LEFT, SWI_LIKE_FIRST, x, shift));
}

sw_value(sw_shift_right_logical)(sw_value x, sw_value shift) {
  return SWI_OP("shift_right_logical",
                swi_elementwise(SWI_SHIFT_RIGHT_LOGICAL, SWI_LIKE_FIRST, x, shift));
}

sw_value(sw_shift_right_arithmetic)(sw_value x, sw_value shift) {
  return SWI_OP("shift_right_arithmetic",
                swi_elementwise(SWI_SHIFT_RIGHT_ARITHMETIC, SWI_LIKE_FIRST, x, shift));
}

sw_value sw_popcnt(sw_value x) { return SWI_OP("popcnt", swi_unary(SWI_POPCNT, x)); }

static sw_dtype unsigned_of(int bytes) {
  return bytes == 1 ? SW_U8 : bytes == 2 ? SW_U16 : bytes == 4 ? SW_U32 : SW_U64;
}

/* Shifts each piece along `axis` of the unsigned `pieces` by its place in the whole. */
static sw_value shift_pieces(swi_prim prim, sw_value pieces, int axis, int piece_bytes) {
  const swi_type *type = swi_type_of(pieces);
  if (!type) return swi_poison();
  sw_value places = sw_mul(swi_iota(type->dtype, SW_INTS(type->shape[axis]), 0), 8 * piece_bytes);
  return swi_binary(prim, pieces, swi_broadcast(places, swi_shape_of(type), SW_INTS(axis)));
}

/* The primitive keeps the width, so pieces are cut off and put together by shifts. */
static sw_value bitcast_convert(sw_value x, sw_dtype dtype) {
  const swi_type *type = swi_take(&x, SWI_NUMERIC);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_NUMERIC));
  int from = (int)sw_dtype_size(type->dtype), to = (int)sw_dtype_size(dtype);
  if (from == to) return swi_bitcast(x, dtype);
  sw_value bits = swi_bitcast(x, unsigned_of(from));
  if (from > to) {
    int axis = swi_r_convention() ? 0 : type->rank;
    bits = shift_pieces(SWI_SHIFT_RIGHT_LOGICAL, swi_insert_axis(bits, axis, from / to), axis, to);
    return swi_bitcast(swi_convert(bits, unsigned_of(to)), dtype);
  }
  int axis = swi_r_convention() ? 0 : type->rank - 1;
  if (type->rank == 0 || type->shape[axis] != to / from)
    return swi_invalid("%s needs a %s axis of size %d to become %s", swi_type_name(type).text,
                       swi_r_convention() ? "first" : "last", to / from, sw_dtype_name(dtype));
  bits = shift_pieces(SWI_SHIFT_LEFT, swi_convert(bits, unsigned_of(to)), axis, from);
  return swi_bitcast(swi_over_axes(SWI_SUM, bits, SW_INTS(axis)), dtype);
}

sw_value sw_bitcast_convert(sw_value x, sw_dtype dtype) {
  return SWI_OP("bitcast_convert", bitcast_convert(x, dtype));
}

sw_value sw_prim_bitcast_convert(sw_value x, sw_dtype dtype) {
  return SWI_OP("prim_bitcast_convert", bitcast_convert(x, dtype));
}
