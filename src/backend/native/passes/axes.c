/* Loop interchange and collapsing: orders the axes of each nest so that the innermost runs along
 * memory, and merges axes that continue one another, so that it runs as far as it can.
 *
 *   nest i < 6, j < 7 { y[i + 6 * j] = x[i + 6 * j] }   becomes   nest i < 42 { y[i] = x[i] }
 *
 * A transposition has no good order, and is blocked instead. It needs no dependence test, because
 * the form lets the axes of a nest run in any order. It comes after fusion and tiling, which match
 * nests by their extents. */
#include "backend/native/costs.h"
#include "backend/native/passes.h"

static void remove_axis(swi_unit *unit, swi_instr *nest, int position) {
  swi_instr *axis = nest->axes[position];
  SWI_EACH(instr, nest->body) {
    instr->at = swi_affine_step(unit, instr->at, -swi_stride(instr->at, axis), axis);
  }
  nest->n_axes--;
  for (int i = position; i < nest->n_axes; i++) nest->axes[i] = nest->axes[i + 1];
}

static void sort_axes(swi_instr *nest) {
  for (int i = 1; i < nest->n_axes; i++) {
    swi_instr *axis = nest->axes[i];
    int64_t reach = swi_axis_reach(nest, axis);
    int place = i;
    for (; place > 0 && swi_axis_reach(nest, nest->axes[place - 1]) < reach; place--)
      nest->axes[place] = nest->axes[place - 1];
    nest->axes[place] = axis;
  }
}

static bool continues(const swi_instr *nest, const swi_instr *outer, const swi_instr *inner) {
  if (inner == nest->limited || (double)outer->extent * (double)inner->extent > SWI_MAX_ELEMENTS)
    return false;
  SWI_EACH(instr, nest->body) {
    if (swi_stride(instr->at, outer) != swi_stride(instr->at, inner) * inner->extent) return false;
  }
  return true;
}

void swi_merge_nest_axes(swi_unit *unit, swi_instr *nest) {
  for (int i = nest->n_axes - 2; i >= 0; i--) {
    swi_instr *outer = nest->axes[i], *inner = nest->axes[i + 1];
    if (!continues(nest, outer, inner)) continue;
    if (outer == nest->limited) {
      swi_affine count = swi_affine_step(unit, swi_affine_constant(0), inner->extent, nest->arg[0]);
      swi_limit(nest, inner, swi_make_affine(unit, count));
    }
    inner->extent *= outer->extent;
    remove_axis(unit, nest, i);
  }
}

static void move_inwards(swi_instr *nest, int from, int to) {
  swi_instr *axis = nest->axes[from];
  for (; from < to; from++) nest->axes[from] = nest->axes[from + 1];
  nest->axes[to] = axis;
}

static void choose_innermost(swi_instr *nest) {
  int last = nest->n_axes - 1, best = last;
  for (int i = last - 1; i >= 0; i--)
    if (swi_friction(nest, nest->axes[i]) < swi_friction(nest, nest->axes[best]) &&
        nest->axes[i]->extent >= SWI_SHORT_AXIS)
      best = i;
  move_inwards(nest, best, last);
}

/* In a transposition, runs a short piece of the innermost axis at every point of the axis that is
 * contiguous in the source. Both arrays then use each cache line whole while they have it. */
static void block_transposition(swi_unit *unit, swi_instr *nest) {
  int last = nest->n_axes - 1, source = last - 1;
  swi_instr *inner = nest->axes[last];
  while (source >= 0 && !swi_transposes(nest, nest->axes[source], inner)) source--;
  int64_t piece = SWI_LANES;
  while (inner->extent % piece != 0) piece--;
  if (nest->form != SWI_NEST_PLAIN || inner == nest->limited || piece < SWI_SHORT_AXIS ||
      source < 0)
    return;

  move_inwards(nest, source, last - 1);
  swi_instr *pieces = swi_make_axis(unit, nest->body, inner->extent / piece);
  inner->extent = piece;
  SWI_EACH(instr, nest->body) {
    instr->at = swi_affine_step(unit, instr->at, piece * swi_stride(instr->at, inner), pieces);
  }
  swi_instr **axes = SWI_UNIT_NEW(unit, swi_instr *, ++nest->n_axes);
  for (int i = 0; i < last - 1; i++) axes[i] = nest->axes[i];
  axes[last - 1] = pieces;
  axes[last] = nest->axes[last - 1];
  axes[last + 1] = inner;
  nest->axes = axes;
}

static void order_axes(swi_instr *nest, void *context) {
  swi_unit *unit = context;
  if (nest->kind == SWI_INSTR_NEST && !swi_is_product(nest)) {
    for (int i = nest->n_axes - 1; i >= 0; i--)
      if (nest->axes[i]->extent == 1 && nest->axes[i] != nest->limited) remove_axis(unit, nest, i);
    sort_axes(nest);
    swi_merge_nest_axes(unit, nest);
    choose_innermost(nest);
    if (nest->n_axes >= 2) block_transposition(unit, nest);
  }
  swi_block_append(unit->here, nest);
}

void swi_order_axes(swi_unit *unit) { swi_replace_each(unit, order_axes, unit); }
