/* Joining arrays along an axis. */
#include <swage/prim.h>
#include <swage/shape.h>

#include "ops/arguments.h"
#include "runtime/bind.h"

/* The operands at their common dtype. As in R, a null among them adds nothing. */
static sw_status take_parts(sw_value list, swi_values *parts) {
  SWI_TRY(swi_take_list(list, parts));
  int kept = 0;
  for (int i = 0; i < parts->count; i++)
    if (sw_kind_of(parts->items[i]) != SW_KIND_NULL) parts->items[kept++] = parts->items[i];
  parts->count = kept;
  if (kept == 0) return swi_refuse("at least one array is needed");
  return swi_apply_promotion(SWI_COMMON, SWI_ANY, kept, parts->items);
}

/* The type of the first part with the most axes. */
static swi_type model_of(swi_values parts) {
  const swi_type *model = swi_type_of(parts.items[0]);
  for (int i = 1; i < parts.count; i++) {
    const swi_type *type = swi_type_of(parts.items[i]);
    if (type->rank > model->rank) model = type;
  }
  return *model;
}

/* Joins valid parts, of which scalars become slices with at least `least_rank` axes. */
static sw_value join(swi_values parts, int axis, int least_rank) {
  swi_type slice = model_of(parts);
  while (slice.rank < least_rank) slice.shape[slice.rank++] = 1;
  SWI_NEED(swi_resolve_axis(axis, slice.rank, &axis));
  slice.shape[axis] = 1;
  for (int i = 0; i < parts.count; i++)
    if (sw_rank(parts.items[i]) == 0)
      parts.items[i] = swi_broadcast(parts.items[i], swi_shape_of(&slice), SW_NONE);
  return swi_concatenate(parts.count, parts.items, axis);
}

static sw_value concatenate(sw_value list, int axis) {
  swi_values parts;
  SWI_NEED(take_parts(list, &parts));
  if (axis != SW_FLAT) return join(parts, axis, 1);
  swi_type model = model_of(parts);
  if (model.rank > 1)
    return swi_invalid("an axis must be given to join %s", swi_type_name(&model).text);
  return join(parts, 0, 1);
}

sw_value sw_concatenate(sw_value operands, int axis) {
  return SWI_OP("concatenate", concatenate(operands, axis));
}

static sw_value bind_along(sw_value list, int axis) {
  swi_values parts;
  SWI_NEED(take_parts(list, &parts));
  for (int i = 0; i < parts.count; i++) {
    if (sw_rank(parts.items[i]) != 1) continue;
    parts.items[i] = swi_insert_axis(parts.items[i], axis, 1);
    SWI_NEED(sw_check(parts.items[i]));
  }
  return join(parts, axis, 2);
}

sw_value sw_rbind(sw_value operands) { return SWI_OP("rbind", bind_along(operands, 0)); }
sw_value sw_cbind(sw_value operands) { return SWI_OP("cbind", bind_along(operands, 1)); }

static sw_value concatenate_strictly(sw_value list, int axis) {
  swi_values parts;
  SWI_NEED(swi_take_list(list, &parts));
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, parts.count, parts.items));
  SWI_NEED(swi_resolve_axis(axis, sw_rank(parts.items[0]), &axis));
  return swi_concatenate(parts.count, parts.items, axis);
}

sw_value sw_prim_concatenate(sw_value operands, int axis) {
  return SWI_OP("prim_concatenate", concatenate_strictly(operands, axis));
}
