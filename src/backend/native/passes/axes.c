/* Orders the axes of each nest so that its innermost loop runs along memory, and as far as it can.
 */
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"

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

/* What stands in the way of vectors along an axis. */
static int friction(const swi_instr *nest, const swi_instr *axis) {
  int total = nest->form == SWI_NEST_PRODUCT || axis->extent >= 8 ? 0 : 2;
  SWI_EACH(access, nest->body) {
    int64_t stride = swi_stride(access->at, axis);
    if (access->kind == SWI_INSTR_LOAD) total += stride != 0 && stride != 1;
    if (access->kind == SWI_INSTR_STORE && stride != 1)
      total += stride == 0 && swi_is_reduction(nest) ? 0 : 2;
  }
  return total;
}

static void choose_innermost(swi_instr *nest) {
  int last = nest->n_axes - 1, best = last;
  for (int i = last - 1; i >= 0; i--)
    if (friction(nest, nest->axes[i]) < friction(nest, nest->axes[best]) &&
        nest->axes[i]->extent >= 4)
      best = i;
  for (; best < last; best++) {
    swi_instr *axis = nest->axes[best];
    nest->axes[best] = nest->axes[best + 1];
    nest->axes[best + 1] = axis;
  }
}

/* In a transposition, runs a short piece of the innermost axis at every point of the axis that is
 * contiguous in the source. Both arrays then use each cache line whole while they have it. */
static void block_transposition(swi_unit *unit, swi_instr *nest) {
  enum { PIECE = 8, SHORTEST_PIECE = 4 };
  int last = nest->n_axes - 1;
  swi_instr *inner = nest->axes[last], *across = nest->axes[last - 1];
  int64_t piece = PIECE;
  while (inner->extent % piece != 0) piece--;
  if (nest->form != SWI_NEST_PLAIN || inner == nest->limited || piece < SHORTEST_PIECE ||
      !swi_transposes(nest, across, inner))
    return;

  swi_instr *pieces = swi_make_axis(unit, nest->body, inner->extent / piece);
  inner->extent = piece;
  SWI_EACH(instr, nest->body) {
    instr->at = swi_affine_step(unit, instr->at, piece * swi_stride(instr->at, inner), pieces);
  }
  swi_instr **axes = SWI_UNIT_NEW(unit, swi_instr *, ++nest->n_axes);
  for (int i = 0; i < last - 1; i++) axes[i] = nest->axes[i];
  axes[last - 1] = pieces;
  axes[last] = across;
  axes[last + 1] = inner;
  nest->axes = axes;
}

static void order_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  SWI_TAKE_EACH(nest, block) {
    if (nest->kind == SWI_INSTR_NEST && nest->form != SWI_NEST_GEMM) {
      for (int i = nest->n_axes - 1; i >= 0; i--)
        if (nest->axes[i]->extent == 1 && nest->axes[i] != nest->limited)
          remove_axis(unit, nest, i);
      sort_axes(nest);
      if (nest->form != SWI_NEST_PRODUCT) swi_merge_nest_axes(unit, nest);
      choose_innermost(nest);
      if (nest->n_axes >= 2) block_transposition(unit, nest);
    }
    swi_block_append(block, nest);
  }
}

void swi_order_axes(swi_unit *unit) { swi_each_block(unit, order_in); }
