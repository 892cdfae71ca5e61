/* Packing of loop-invariant factors: before a loop, copies a matrix that its products read into the
 * layout in which they read it fastest.
 *
 *   loop t {                                nest r, j { p[r + 1000 * j] = x[5 * r + j] }
 *     product r < 1000, j < 5 {      to     loop t {
 *       y[r] = x[5 * r + j] * b[j]            product r, j { y[r] = p[r + 1000 * j] * b[j] }
 *
 * Vectors then run down the columns of a design matrix, whose rows are too short for them, in both
 * X b and X' r. A transposed right factor is turned round once, and not at each step. It assumes
 * that count.c has found the steps of the loops. */
#include "backend/dense/tiles.h"
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"
#include "backend/native/product.h"

/* A matrix in a slab, as lines whose elements should be neighbours. */
typedef struct {
  const swi_slab *slab;
  int64_t origin, lines, length, between_lines, within_line;
} view;

typedef struct copy {
  struct copy *next;
  view of;
  swi_slab *slab;
  int64_t between_lines;
} copy;

typedef struct {
  swi_region step;
  copy *copies; /* for that loop */
} packer;

static bool is_same_view(view a, view b) {
  return a.slab == b.slab && a.origin == b.origin && a.lines == b.lines && a.length == b.length &&
         a.between_lines == b.between_lines && a.within_line == b.within_line;
}

/* Each line starts a vector. An odd number of them apart, lines fall in different sets of a cache.
 */
static int64_t padded_length(view matrix) {
  int64_t lanes = SWI_VECTOR_BYTES / (int64_t)sw_dtype_size(matrix.slab->dtype);
  return (swi_divide_up(matrix.length, lanes) | 1) * lanes;
}

static const copy *copy_of(packer *p, swi_slab *slab, view matrix) {
  for (const copy *known = p->copies; known; known = known->next)
    if (is_same_view(known->of, matrix)) return known;
  swi_unit *unit = p->step.unit;
  int64_t stride = padded_length(matrix);
  copy *made = SWI_UNIT_NEW(unit, copy, 1);
  *made = (copy){p->copies, matrix, swi_slab_new(unit, slab->dtype, matrix.lines * stride), stride};

  swi_instr *nest =
      swi_begin_instr(unit, SWI_INSTR_NEST, 2, (int64_t[]){matrix.lines, matrix.length});
  swi_instr *line = nest->axes[0], *along = nest->axes[1];
  swi_affine from =
      swi_affine_step(unit, swi_affine_constant(matrix.origin), matrix.between_lines, line);
  swi_instr *element =
      swi_make_load(unit, slab, swi_affine_step(unit, from, matrix.within_line, along));
  swi_make_store(unit, made->slab, swi_affine_step(unit, swi_affine_of(unit, along), stride, line),
                 element);
  swi_end_instr(unit, nest);
  return p->copies = made;
}

/* Makes a factor contiguous along one of its two axes, if it is the same at every step. */
static void pack(packer *p, swi_instr *load, swi_instr *line, swi_instr *along) {
  swi_unit *unit = p->step.unit;
  view matrix = {load->slab,    load->at.constant,          line->extent,
                 along->extent, swi_stride(load->at, line), swi_stride(load->at, along)};
  bool fixed = load->at.n_terms == 2 && matrix.between_lines != 0 && matrix.within_line != 0 &&
               swi_accesses_to(&p->step, load->slab).stores == 0;
  if (!fixed || matrix.within_line == 1 || matrix.lines * matrix.length > SWI_LARGEST_PACKED)
    return;
  const copy *packed = copy_of(p, load->slab, matrix);
  load->slab = packed->slab;
  load->at = swi_affine_step(unit, swi_affine_of(unit, along), packed->between_lines, line);
}

static void pack_factors(swi_instr *nest, void *p) {
  if (nest->form != SWI_NEST_PRODUCT) return;
  swi_instr *row = nest->axes[SWI_ROW], *column = nest->axes[SWI_COLUMN];
  swi_instr *inner = nest->axes[SWI_INNER], *const *factors = nest->body->last->arg[0]->arg;
  if (row->extent > 1 && column->extent > 1) {
    pack(p, factors[1], inner, column);
    return;
  }
  swi_instr *matrix = factors[row->extent == 1], *outer = row->extent == 1 ? column : row;
  int64_t shorter = swi_smaller(outer->extent, inner->extent);
  if (shorter > SWI_NARROW_MATRIX && swi_domain(nest) > SWI_SMALL_MATRIX) return;
  if (shorter == inner->extent)
    pack(p, matrix, inner, outer);
  else if (inner->extent >= SWI_SHORTEST_RUN)
    pack(p, matrix, outer, inner);
}

/* Outer loops go first, so that a copy is made as seldom as it can be. */
static void pack_in(packer *p, swi_block *block) {
  SWI_TAKE_EACH(instr, block) {
    p->step.unit->here = block;
    if (instr->kind == SWI_INSTR_LOOP && swi_domain(instr) >= SWI_FEWEST_STEPS) {
      swi_region_of_step(&p->step, instr);
      p->copies = NULL;
      swi_visit(instr, pack_factors, p);
    }
    if (instr->body && !swi_is_atomic(instr)) pack_in(p, instr->body);
    if (instr->otherwise) pack_in(p, instr->otherwise);
    swi_block_append(block, instr);
  }
}

void swi_repack_factors(swi_unit *unit) { pack_in(&(packer){.step.unit = unit}, &unit->top); }
