/* Joining arrays along an axis. */
#include <swage/prim.h>
#include <swage/shape.h>

#include "ops/arguments.h"
#include "runtime/bind.h"

/* The operands at their common dtype. As in R, a null among them adds nothing. */
static sw_status take_pieces(sw_value list, swi_values *pieces) {
  SWI_TRY(swi_take_list(list, pieces));
  int kept = 0;
  for (int i = 0; i < pieces->count; i++)
    if (sw_kind_of(pieces->items[i]) != SW_KIND_NULL) pieces->items[kept++] = pieces->items[i];
  pieces->count = kept;
  if (kept == 0) return swi_refuse("at least one array is needed");
  return swi_apply_promotion(SWI_COMMON, SWI_ANY, kept, pieces->items);
}

/* The type of the first piece with the most axes. */
static swi_type model_of(swi_values pieces) {
  const swi_type *model = swi_type_of(pieces.items[0]);
  for (int i = 1; i < pieces.count; i++) {
    const swi_type *type = swi_type_of(pieces.items[i]);
    if (type->rank > model->rank) model = type;
  }
  return *model;
}

/* Joins valid pieces, of which scalars become slices with at least `least_rank` axes. */
static sw_value join(swi_values pieces, int axis, int least_rank) {
  swi_type slice = model_of(pieces);
  while (slice.rank < least_rank) slice.shape[slice.rank++] = 1;
  SWI_NEED(swi_resolve_axis(axis, slice.rank, &axis));
  slice.shape[axis] = 1;
  for (int i = 0; i < pieces.count; i++)
    if (sw_rank(pieces.items[i]) == 0)
      pieces.items[i] = swi_broadcast(pieces.items[i], swi_shape_of(&slice), SW_NONE);
  return swi_concatenate(pieces.count, pieces.items, axis);
}

static sw_value concatenate(sw_value list, int axis) {
  swi_values pieces;
  SWI_NEED(take_pieces(list, &pieces));
  if (axis != SW_FLAT) return join(pieces, axis, 1);
  swi_type model = model_of(pieces);
  if (model.rank > 1)
    return swi_invalid("an axis must be given to join %s", swi_type_name(&model).text);
  return join(pieces, 0, 1);
}

sw_value sw_concatenate(sw_value operands, int axis) {
  return SWI_OP("concatenate", concatenate(operands, axis));
}

static sw_value bind_along(sw_value list, int axis) {
  swi_values pieces;
  SWI_NEED(take_pieces(list, &pieces));
  for (int i = 0; i < pieces.count; i++) {
    if (sw_rank(pieces.items[i]) != 1) continue;
    pieces.items[i] = swi_insert_axis(pieces.items[i], axis, 1);
    SWI_NEED(sw_check(pieces.items[i]));
  }
  return join(pieces, axis, 2);
}

sw_value sw_rbind(sw_value operands) { return SWI_OP("rbind", bind_along(operands, 0)); }
sw_value sw_cbind(sw_value operands) { return SWI_OP("cbind", bind_along(operands, 1)); }

static sw_value concatenate_strictly(sw_value list, int axis) {
  swi_values pieces;
  SWI_NEED(swi_take_list(list, &pieces));
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, pieces.count, pieces.items));
  SWI_NEED(swi_resolve_axis(axis, sw_rank(pieces.items[0]), &axis));
  return swi_concatenate(pieces.count, pieces.items, axis);
}

sw_value sw_prim_concatenate(sw_value operands, int axis) {
  return SWI_OP("prim_concatenate", concatenate_strictly(operands, axis));
}
