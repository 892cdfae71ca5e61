/* Decides which nests may share a loop over rows, and rewrites them for one tile of it. */
#include "backend/native/passes/group.h"

#include <math.h>

#include "backend/native/costs.h"
#include "backend/native/product.h"
#include "backend/strided.h"

swi_group *swi_group_new(swi_unit *unit) {
  swi_group *group = SWI_UNIT_NEW(unit, swi_group, 1);
  group->unit = group->accesses.unit = unit;
  return group;
}

void swi_start_group(swi_group *group, int64_t rows) {
  swi_region_clear(&group->accesses);
  SWI_FORGET(group->slabs);
  group->rows = rows;
  group->count = 0;
  group->longest_row = 1;
  group->fewest_rows = 1;
}

swi_slab_rows *swi_rows_of(swi_group *group, const swi_slab *slab) {
  return &SWI_ANNOTATION(group->unit, group->slabs, slab);
}

static int count_accesses(swi_group *group, const swi_slab *slab) {
  swi_accesses accesses = swi_accesses_to(&group->accesses, slab);
  return accesses.loads + accesses.stores;
}

/* Whether it adds to an element whose place the nest computes, as a scatter does. The nest must
 * have no other use for that slab. */
static bool is_scattered_sum(const swi_instr *nest, const swi_instr *store) {
  const swi_instr *sum = store->arg[0];
  if (sum->kind != SWI_INSTR_OP || sum->prim != SWI_ADD ||
      swi_alias_of(sum->arg[0], store->slab, store->at) != SWI_MUST_ALIAS)
    return false;
  SWI_EACH(other, nest->body) {
    if (other->slab == store->slab && other != store && other != sum->arg[0]) return false;
  }
  for (int i = 0; i < store->at.n_terms; i++) {
    const swi_instr *value = store->at.terms[i].value;
    if (value->block == nest->body && value->kind != SWI_INSTR_AXIS) return true;
  }
  return false;
}

static void note_kind(swi_instr *instr, void *kinds) { *(unsigned *)kinds |= 1U << instr->kind; }

bool swi_is_long_pointwise(swi_instr *loop) {
  if (loop->kind != SWI_INSTR_LOOP || loop->parallel || !swi_has_fixed_steps(loop) ||
      swi_domain(loop) < SWI_WANTED_TILES * SWI_TILE_ELEMENTS)
    return false;
  unsigned kinds = 0;
  SWI_EACH(instr, loop->body) {
    if (instr->kind == SWI_INSTR_EXIT) return false;
    swi_visit(instr, note_kind, &kinds);
  }
  return (kinds & SWI_KIND(LOOP)) &&
         !(kinds & (SWI_KIND(NEST) | SWI_KIND(KERNEL) | SWI_KIND(SORT))) &&
         swi_steps_stay_apart(loop);
}

static bool may_cut(const swi_instr *nest, const swi_instr *axis) {
  if (nest->kind == SWI_INSTR_LOOP) return true;
  if (nest->form == SWI_NEST_GEMM || nest->limited || axis->extent < 2) return false;
  SWI_EACH(store, nest->body) {
    if (store->kind != SWI_INSTR_STORE || swi_stride(store->at, axis) != 0) continue;
    bool is_total = swi_is_reduction(nest) || is_scattered_sum(nest, store);
    if (!is_total || store->slab->count > SWI_LARGEST_TOTAL) return false;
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
    bool coarse = axis->extent < SWI_FEW_ROWS &&
                  (nest->form == SWI_NEST_PRODUCT
                       ? axis == nest->axes[SWI_INNER] && inside >= SWI_SHORTEST_RUN
                       : inside > SWI_LONG_ROW);
    double penalty = outside * (coarse ? SWI_FEW_ROWS : 1);
    if (!best || penalty < least) best = axis, least = penalty;
  }
  return best;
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

/* Each tile of a product reads one matrix whole, and may also have to write or transpose it. */
static int64_t fewest_product_rows(swi_member member) {
  swi_instr *const *axes = member.nest->axes;
  if (member.axis == axes[SWI_BATCH]) return 1;
  if (axes[SWI_ROW]->extent == 1 || axes[SWI_COLUMN]->extent == 1) return SWI_LANES;
  const swi_instr *right = member.nest->body->last->arg[0]->arg[1];
  bool only_reads = member.axis != axes[SWI_INNER] && swi_stride(right->at, axes[SWI_COLUMN]) == 1;
  if (!only_reads) return 2 * SWI_PRODUCT_ROWS;
  return member.axis->extent > SWI_FEW_ROWS ? SWI_PRODUCT_ROWS : SWI_LANES; /* for the threads */
}

static int64_t fewest_rows(swi_member member) {
  const swi_instr *nest = member.nest;
  double outside = points_outside(nest, member.axis);
  if (outside * (double)member.axis->extent == swi_domain(nest) && outside > 1)
    return SWI_SHORTEST_RUN;
  for (int k = 0; k < nest->n_axes && nest->form == SWI_NEST_PLAIN; k++)
    if (swi_transposes(nest, member.axis, nest->axes[k])) return SWI_SHORTEST_RUN / 2;
  return nest->form == SWI_NEST_PRODUCT ? fewest_product_rows(member) : 1;
}

/* Whether the member and the group would together have far larger tiles than either has alone. */
static bool overflows(const swi_group *group, swi_member member) {
  double row = row_elements(member), rows = (double)fewest_rows(member);
  double alone = fmax(row * rows, group->longest_row * (double)group->fewest_rows);
  rows = fmin(fmax(rows, (double)group->fewest_rows), (double)group->rows);
  return fmax(row, group->longest_row) * rows > fmax(2 * alone, SWI_LARGEST_TILE);
}

typedef struct {
  swi_group *group;
  swi_member member;
  bool linked;   /* it depends on the group */
  bool conflict; /* and not only row by row */
} applicant;

static void compare_rows(swi_instr *access, void *context) {
  applicant *a = context;
  if (!access->slab || !(swi_dependence(&a->group->accesses, access) & SWI_MEMORY)) return;
  int64_t stride = swi_rows_of(a->group, access->slab)->stride;
  a->conflict |= stride == 0 || stride != swi_row_stride(a->member.nest, a->member.axis, access);
  a->linked = true;
}

static bool fits(applicant *a) {
  swi_member member = a->member;
  if (member.axis->extent != a->group->rows || !may_cut(member.nest, member.axis)) return false;
  if (a->group->bounded && overflows(a->group, member)) return false;
  swi_visit(member.nest, compare_rows, a);
  return !a->conflict;
}

static void add_access(swi_instr *access, void *context) {
  const applicant *a = context;
  if (!access->slab) return;
  swi_slab_rows *rows = swi_rows_of(a->group, access->slab);
  int64_t stride = swi_row_stride(a->member.nest, a->member.axis, access);
  rows->stride = count_accesses(a->group, access->slab) == 0 || rows->stride == stride ? stride : 0;
  swi_region_add(&a->group->accesses, access);
}

bool swi_join_group(swi_group *group, swi_instr *nest, swi_instr *axis) {
  swi_member member = {nest, NULL};
  for (int i = 0; i < nest->n_axes && !member.axis; i++) {
    swi_instr *candidate = nest->axes[i];
    applicant a = {.group = group, .member = {nest, candidate}};
    if ((!axis || candidate == axis) && fits(&a) &&
        (axis || a.linked || candidate == swi_best_axis(nest)))
      member.axis = candidate;
  }
  if (!member.axis || group->count == SWI_MAX_MEMBERS) return false;

  group->members[group->count++] = member;
  group->longest_row = fmax(group->longest_row, row_elements(member));
  group->fewest_rows = swi_larger(group->fewest_rows, fewest_rows(member));
  swi_visit(nest, add_access, &(applicant){.group = group, .member = member});
  return true;
}

int64_t swi_rows_per_tile(const swi_group *group) {
  int64_t rows = swi_larger((int64_t)(SWI_TILE_ELEMENTS / group->longest_row), group->fewest_rows);
  if (rows < SWI_LANES || rows >= group->rows) return rows;
  /* Tiles of one size make every extent a constant, so look for a divisor, from a quarter more. */
  rows -= rows % SWI_LANES;
  for (int64_t even = rows + rows / 4 / SWI_LANES * SWI_LANES; 2 * even > rows;
       even -= SWI_LANES / 2)
    if (group->rows % even == 0) return even;
  return rows;
}

swi_instr *swi_make_share(swi_unit *unit, swi_affine first, int64_t most, int64_t total) {
  if (total % most == 0) return swi_make_integer(unit, most);
  swi_affine left = swi_affine_add(unit, swi_affine_constant(total), -1, first);
  return swi_make_binary(unit, SWI_PMIN, swi_make_affine(unit, left), swi_make_integer(unit, most));
}

typedef struct {
  swi_unit *unit;
  const swi_instr *axis;
  swi_affine first;
} shift;

static void shift_address(swi_instr *instr, void *context) {
  const shift *by = context;
  instr->at = swi_affine_add(by->unit, instr->at, swi_stride(instr->at, by->axis), by->first);
}

void swi_shift_steps(swi_unit *unit, swi_instr *instr, const swi_instr *axis, swi_affine first) {
  swi_visit(instr, shift_address, &(shift){unit, axis, first});
}

static bool may_contract(swi_group *group, const swi_slab *slab) {
  return slab->home != SWI_SLAB_ARGUMENT && swi_rows_of(group, slab)->stride != 0 &&
         count_accesses(group, slab) == slab->n_loads + slab->n_stores;
}

static void contract(swi_group *group, swi_instr *access, int64_t most) {
  swi_slab_rows *rows = swi_rows_of(group, access->slab);
  int64_t stride = rows->stride, period = stride * group->rows;
  swi_affine *at = &access->at;
  at->constant = at->constant / period * stride * most + at->constant % period;
  for (int i = 0; i < at->n_terms; i++)
    if (at->terms[i].factor % period == 0)
      at->terms[i].factor = at->terms[i].factor / group->rows * most;
  if (!rows->contracted) access->slab->count = access->slab->count / group->rows * most;
  rows->contracted = true;
}

typedef struct {
  swi_group *group;
  shift by;
  int64_t most;
} restriction;

static void restrict_address(swi_instr *instr, void *context) {
  restriction *r = context;
  if (instr->slab && may_contract(r->group, instr->slab))
    contract(r->group, instr, r->most);
  else
    shift_address(instr, &r->by);
}

void swi_restrict_rows(swi_group *group, swi_affine first, swi_instr *count, int64_t most) {
  for (int i = 0; i < group->count; i++) {
    swi_member member = group->members[i];
    assert(member.axis->extent == group->rows && !member.nest->limited);
    swi_visit(member.nest, restrict_address,
              &(restriction){group, {group->unit, member.axis, first}, most});
    member.axis->extent = most;
    swi_limit(member.nest, member.axis, count);
  }
}
