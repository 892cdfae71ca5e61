/* Replacing the elements of an array that subscripts select.
 *
 * Each assignment is one primitive applied to the array itself, or to a row-major reshape of it, so
 * that a back end can update it in place. */
#include <swage/subset.h>

#include <stdlib.h>

#include <swage/arithmetic.h>
#include <swage/graph.h>

#include "backend/kernels/kernels.h"
#include "base/context.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/indices.h"
#include "ops/layout.h"
#include "ops/subscripts.h"

enum { MOST_OPERANDS = 2 + SWI_MAX_RANK };

/* The primitive that makes an assignment. Its first operand is the array, at `shape`. */
typedef struct {
  swi_prim prim;
  swi_params params;
  swi_axes shape;
  int count;
  sw_value operands[MOST_OPERANDS];
} update;

static bool fills_box(const swi_selection *selection) {
  for (int axis = 0; axis < selection->type.rank; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    if (s->form == SWI_BY_LIST || (s->form == SWI_BY_SPAN && llabs(s->step) > 1)) return false;
  }
  return true;
}

static sw_status plan_box(update *plan, const swi_selection *selection, sw_value block) {
  swi_box box;
  swi_box_init(&box, selection);
  SWI_TRY(swi_box_place(&box, selection));
  if (box.descending.count) block = swi_over_axes(SWI_REV, block, swi_ints(&box.descending));
  int rank = selection->type.rank;
  *plan = (update){.prim = SWI_DYNAMIC_UPDATE_SLICE, .shape.count = rank, .count = 2 + rank};
  plan->operands[1] = block;
  for (int axis = 0; axis < rank; axis++) {
    plan->shape.items[axis] = selection->type.shape[axis];
    plan->operands[2 + axis] = box.starts[axis];
  }
  return SW_OK;
}

static sw_value coordinates_of(const swi_subscript *s, int64_t size) {
  if (s->form != SWI_BY_SPAN) return swi_reshape(s->indices, SW_INTS(s->count));
  return sw_add(sw_mul(swi_iota(swi_index_dtype(size), SW_INTS(s->count), 0), s->step), s->start);
}

/* The offsets of the selection into its axes [first, end), merged. */
static sw_value offsets_of(const swi_selection *selection, int first, int end) {
  const swi_type *type = &selection->type;
  if (end - first == 1) return coordinates_of(&selection->axes[first], type->shape[first]);
  swi_offsets offsets = swi_offsets_begin(swi_stride_within(type, first - 1, end),
                                          (sw_ints){end - first, selection->block.shape + first});
  for (int axis = first; axis < end; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    sw_value coordinates = coordinates_of(s, type->shape[axis]);
    if (s->form != SWI_BY_SPAN)
      swi_offsets_require(&offsets, coordinates, SW_INTS(axis - first), type->shape[axis] - 1);
    swi_offsets_add(&offsets, coordinates, SW_INTS(axis - first),
                    swi_stride_within(type, axis, end));
  }
  return swi_offsets_end(&offsets);
}

/* Whole axes at either end stay as they are, and those between are merged. */
static void plan_scatter(update *plan, const swi_selection *selection, sw_value block) {
  int first = 0, end = selection->type.rank;
  while (swi_is_whole_axis(selection, first)) first++;
  while (swi_is_whole_axis(selection, end - 1)) end--;
  bool unique = true;
  for (int axis = first; axis < end; axis++) unique &= selection->axes[axis].unique;
  swi_axes merged = swi_merge_axes(&selection->block, first, end);
  *plan = (update){.prim = SWI_SCATTER,
                   .params.scatter = {.axis = first, .unique = unique},
                   .shape = swi_merge_axes(&selection->type, first, end),
                   .count = 3};
  plan->operands[1] = offsets_of(selection, first, end);
  plan->operands[2] = swi_reshape(block, swi_ints(&merged));
}

/* `result`, made without reusing the memory of `x`, which is spent all the same if asked. */
static sw_value replace(sw_value x, sw_value result, bool inplace) {
  if (inplace && !swi_failed(result)) swi_buffer_release(swi_array_spend(x));
  return result;
}

/* Hands the kernel the reference that `x` had, so that it writes there if nothing else shares it.
 */
static sw_value apply_in_place(const update *plan, sw_value x, const swi_type *type) {
  swi_type seen;
  SWI_NEED(swi_type_init(&seen, type->dtype, swi_ints(&plan->shape)));
  const swi_type *types[MOST_OPERANDS] = {&seen};
  swi_buffer *in[MOST_OPERANDS], *out = NULL;
  for (int i = 1; i < plan->count; i++)
    if (!(types[i] = swi_type_of(plan->operands[i]))) return swi_poison();
  for (int i = 0; i < plan->count; i++) {
    in[i] = swi_buffer_on(i ? plan->operands[i] : x, SWI_HOST);
    if (in[i]) continue;
    while (i--) swi_buffer_release(in[i]);
    return swi_poison();
  }
  swi_buffer_release(swi_array_spend(x));
  SWI_NEED(swi_kernel_run(
      &(swi_kernel_args){plan->prim, &plan->params, plan->count, 1, types, types, in, &out}));
  return swi_array_new(type, out);
}

static sw_value apply(update *plan, sw_value x, const swi_type *type, bool inplace) {
  if (inplace && swi_is_host(swi_current.device)) return apply_in_place(plan, x, type);
  plan->operands[0] = swi_reshape(x, swi_ints(&plan->shape));
  sw_value result = swi_bind1(plan->prim, &plan->params, plan->count, plan->operands);
  return replace(x, swi_reshape(result, swi_shape_of(type)), inplace);
}

/* `value` in the shape of the selection's block. */
static sw_value fit_value(sw_value value, const swi_selection *selection) {
  const swi_type *type = swi_type_of(value), *wanted = &selection->result;
  if (type->rank == 0) return swi_broadcast(value, swi_shape_of(&selection->block), SW_NONE);
  if (!swi_r_convention())
    value = swi_broadcast_to(value, swi_shape_of(wanted), SW_C_CONVENTION);
  else if (!swi_same_shape(type, wanted))
    return swi_invalid("`value` must be a scalar or have shape %s, not be %s",
                       swi_shape_name(swi_shape_of(wanted)).text, swi_type_name(type).text);
  return swi_reshape_as(value, swi_shape_of(&selection->block), swi_grid_order(SWI_TO_WRITE));
}

static sw_value subset_assign(sw_value x, sw_value list, sw_value value, bool inplace) {
  if (inplace && sw_tracing())
    return swi_invalid("`inplace` cannot be used in a trace, where the compiler reuses memory");
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  sw_value operands[] = {x, value};
  SWI_NEED(swi_apply_promotion(SWI_LIKE_FIRST, SWI_ANY, 2, operands));
  value = operands[1];
  swi_values subscripts;
  SWI_NEED(swi_take_subscripts(list, &subscripts));
  bool is_scalar = sw_rank(value) == 0;
  if (is_scalar && swi_is_element_mask(type, subscripts))
    return replace(x, sw_ifelse(subscripts.items[0], value, x), inplace);

  swi_selection selection;
  SWI_NEED(swi_selection_init(&selection, type, subscripts,
                              is_scalar ? SWI_TO_WRITE_SCALAR : SWI_TO_WRITE));
  sw_value block = fit_value(value, &selection);
  SWI_NEED(sw_check(block));
  if (swi_element_count(&selection.block) == 0 || swi_element_count(type) == 0)
    return inplace ? swi_array_new(type, swi_array_spend(x)) : x;
  update plan;
  if (fills_box(&selection))
    SWI_NEED(plan_box(&plan, &selection, block));
  else
    plan_scatter(&plan, &selection, block);
  return apply(&plan, x, type, inplace);
}

sw_value(sw_subset_assign)(sw_value x, sw_value subscripts, sw_value value, bool inplace) {
  return SWI_OP("subset_assign", subset_assign(x, subscripts, value, inplace));
}
