/* Decides which nests may share a loop over rows, and rewrites them for one tile of it. */
#include "backend/native/passes/group.h"

#include <stdlib.h>

#include "backend/strided.h"

enum {
  TILE_ELEMENTS = 1024,   /* of each array, ... */
  FEW_ARRAYS = 3,         /* ... so that this many fit the first-level cache */
  LONG_ROW = 1 << 14,     /* a nest with longer rows is better cut along a later axis, ... */
  FEW_ROWS = 64,          /* ... if that leaves at most so many runs in a tile */
  SHORTEST_RUN = 64,      /* the rows of a tile, where rows are neighbours in memory */
  FAR = 128,              /* so many strides of so many elements overflow the cache */
  LARGEST_TOTAL = 1 << 12 /* the elements of a reduction across rows, kept once per chunk */
};

swi_group *swi_group_new(swi_unit *unit) {
  swi_group *group = SWI_UNIT_NEW(unit, swi_group, 1);
  group->unit = unit;
  return group;
}

void swi_start_group(swi_group *group, int64_t rows) {
  group->id++;
  group->rows = rows;
  group->count = 0;
}

swi_group_use *swi_use_of(const swi_group *group, swi_slab *slab) {
  if (!slab->note) slab->note = SWI_UNIT_NEW(group->unit, swi_group_use, 1);
  swi_group_use *use = slab->note;
  if (use->group != group->id) *use = (swi_group_use){.group = group->id};
  return use;
}

int64_t swi_axis_reach(const swi_instr *nest, const swi_instr *axis) {
  int64_t reach = 0;
  SWI_EACH(access, nest->body) {
    if (access->slab) reach += llabs(swi_stride(access->at, axis));
  }
  return reach;
}

bool swi_transposes(const swi_instr *nest, const swi_instr *across, const swi_instr *axis) {
  SWI_EACH(load, nest->body) {
    if (load->kind == SWI_INSTR_LOAD && swi_stride(load->at, across) == 1 &&
        swi_stride(load->at, axis) >= FAR && axis->extent >= FAR)
      return true;
  }
  return false;
}

static bool may_cut(const swi_instr *nest, const swi_instr *axis) {
  if (nest->form == SWI_NEST_GEMM || nest->limited || axis->extent < 2) return false;
  SWI_EACH(store, nest->body) {
    if (store->kind == SWI_INSTR_STORE && swi_stride(store->at, axis) == 0 &&
        !(swi_is_reduction(nest) && store->slab->count <= LARGEST_TOTAL))
      return false;
  }
  return true;
}

/* The points of a nest along the axes that lie further out in memory than `axis`. */
static double points_outside(const swi_instr *nest, const swi_instr *axis) {
  double points = 1;
  int64_t reach = swi_axis_reach(nest, axis);
  bool before = true;
  for (int i = 0; i < nest->n_axes; i++) {
    before &= nest->axes[i] != axis;
    if (swi_axis_reach(nest, nest->axes[i]) + before > reach)
      points *= (double)nest->axes[i]->extent;
  }
  return points;
}

swi_instr *swi_best_axis(const swi_instr *nest) {
  swi_instr *best = NULL;
  double least = 0;
  for (int i = 0; i < nest->n_axes; i++) {
    swi_instr *axis = nest->axes[i];
    if (!may_cut(nest, axis)) continue;
    double outside = points_outside(nest, axis);
    double inside = swi_domain(nest) / outside / (double)axis->extent;
    /* The outermost axis wins, unless it is short and its rows are long. */
    bool coarse = inside > LONG_ROW && axis->extent < FEW_ROWS && nest->form != SWI_NEST_PRODUCT;
    double penalty = outside * (coarse ? FEW_ROWS : 1);
    if (!best || penalty < least) best = axis, least = penalty;
  }
  return best;
}

/* The stride between rows if the access keeps to its row, else 0. */
static int64_t row_stride(swi_member member, const swi_instr *access) {
  int64_t stride = swi_stride(access->at, member.axis), period = stride * member.axis->extent;
  if (stride <= 0 || access->slab->count % period != 0) return 0;
  int64_t low = access->at.constant % period, high = low;
  for (int i = 0; i < access->at.n_terms; i++) {
    swi_term term = access->at.terms[i];
    if (term.value == member.axis || term.factor % period == 0) continue;
    if (term.value->kind != SWI_INSTR_AXIS || term.value->block != member.nest->body) return 0;
    *(term.factor < 0 ? &low : &high) += term.factor * (term.value->extent - 1);
  }
  return low >= 0 && high < stride ? stride : 0;
}

/* Sets *linked if the member depends on the group. */
static bool fits(const swi_group *group, swi_member member, bool *linked) {
  if (member.axis->extent != group->rows || !may_cut(member.nest, member.axis)) return false;
  SWI_EACH(access, member.nest->body) {
    if (!access->slab) continue;
    const swi_group_use *use = swi_use_of(group, access->slab);
    if (use->accesses == 0 || (!use->written && access->kind == SWI_INSTR_LOAD)) continue;
    if (use->row_stride == 0 || use->row_stride != row_stride(member, access)) return false;
    *linked = true;
  }
  return true;
}

bool swi_join_group(swi_group *group, swi_instr *nest, swi_instr *axis) {
  swi_member member = {nest, NULL};
  for (int i = 0; i < nest->n_axes && !member.axis; i++) {
    swi_instr *candidate = nest->axes[i];
    bool linked = false;
    if ((!axis || candidate == axis) && fits(group, (swi_member){nest, candidate}, &linked) &&
        (axis || linked || candidate == swi_best_axis(nest)))
      member.axis = candidate;
  }
  if (!member.axis || group->count == SWI_MAX_MEMBERS) return false;

  group->members[group->count++] = member;
  SWI_EACH(access, nest->body) {
    if (!access->slab) continue;
    swi_group_use *use = swi_use_of(group, access->slab);
    int64_t stride = row_stride(member, access);
    use->row_stride = use->accesses++ == 0 || use->row_stride == stride ? stride : 0;
    use->written |= access->kind == SWI_INSTR_STORE;
  }
  return true;
}

bool swi_reduces_rows(swi_member member) {
  return swi_is_reduction(member.nest) && swi_stride(member.nest->body->last->at, member.axis) == 0;
}

double swi_arrays_per_point(const swi_instr *nest) {
  int accesses = 0;
  SWI_EACH(access, nest->body) accesses += access->slab && access->at.n_terms > 0;
  return accesses > FEW_ARRAYS ? (double)accesses / FEW_ARRAYS : 1;
}

static double row_elements(swi_member member) {
  const swi_instr *nest = member.nest;
  if (nest->form != SWI_NEST_PRODUCT)
    return swi_arrays_per_point(nest) * swi_domain(nest) / (double)member.axis->extent;
  double most = 1;
  SWI_EACH(access, nest->body) {
    double elements = swi_stride(access->at, member.axis) != 0;
    for (int i = 0; i < nest->n_axes; i++)
      if (nest->axes[i] != member.axis && swi_stride(access->at, nest->axes[i]) != 0)
        elements *= (double)nest->axes[i]->extent;
    if (elements > most) most = elements;
  }
  return most / 2; /* a product has no temporaries */
}

int64_t swi_rows_per_tile(const swi_group *group) {
  int64_t rows = TILE_ELEMENTS, fewest = 1;
  for (int i = 0; i < group->count; i++) {
    swi_member member = group->members[i];
    rows = swi_smaller(rows, (int64_t)(TILE_ELEMENTS / row_elements(member)));
    double outside = points_outside(member.nest, member.axis);
    if (outside * (double)group->rows == swi_domain(member.nest) && outside > 1)
      fewest = swi_larger(fewest, SHORTEST_RUN);
    for (int k = 0; k < member.nest->n_axes && member.nest->form == SWI_NEST_PLAIN; k++)
      if (swi_transposes(member.nest, member.axis, member.nest->axes[k]))
        fewest = swi_larger(fewest, SHORTEST_RUN / 2);
    if (member.nest->form == SWI_NEST_PRODUCT && outside == 1) fewest = swi_larger(fewest, 8);
  }
  rows = swi_larger(rows, fewest);
  if (rows < 8) return rows;
  /* Tiles of one size make every extent a constant. */
  rows -= rows % 8;
  for (int64_t even = rows + rows / 32 * 8; 2 * even > rows; even -= 4)
    if (group->rows % even == 0) return even;
  return rows;
}

swi_instr *swi_make_share(swi_unit *unit, swi_affine first, int64_t most, int64_t total) {
  if (total % most == 0) return swi_make_integer(unit, most);
  swi_affine left = swi_affine_add(unit, swi_affine_constant(total), -1, first);
  return swi_make_binary(unit, SWI_PMIN, swi_make_affine(unit, left), swi_make_integer(unit, most));
}

static bool is_contracted(const swi_group *group, swi_slab *slab) {
  const swi_group_use *use = swi_use_of(group, slab);
  return slab->home != SWI_SLAB_ARGUMENT && use->row_stride != 0 &&
         use->accesses == slab->n_loads + slab->n_stores;
}

static void contract(const swi_group *group, swi_instr *access, int64_t most) {
  int64_t stride = swi_use_of(group, access->slab)->row_stride, period = stride * group->rows;
  swi_affine *at = &access->at;
  at->constant = at->constant / period * stride * most + at->constant % period;
  for (int i = 0; i < at->n_terms; i++)
    if (at->terms[i].factor % period == 0)
      at->terms[i].factor = at->terms[i].factor / group->rows * most;
  if (access->slab->mark != group->id)
    access->slab->count = access->slab->count / group->rows * most;
  access->slab->mark = group->id;
}

void swi_restrict_rows(swi_group *group, swi_affine first, swi_instr *count, int64_t most) {
  for (int i = 0; i < group->count; i++) {
    swi_member member = group->members[i];
    SWI_EACH(instr, member.nest->body) {
      if (instr->slab && is_contracted(group, instr->slab))
        contract(group, instr, most);
      else
        instr->at =
            swi_affine_add(group->unit, instr->at, swi_stride(instr->at, member.axis), first);
    }
    member.axis->extent = most;
    swi_limit(member.nest, member.axis, count);
  }
}
