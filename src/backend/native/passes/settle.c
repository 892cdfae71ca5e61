/* Fixes what the passes before were free to change, so that every way of running the form gives the
 * same bits: the order of each reduction, and the plan of each product. It also numbers the kernels
 * and products, which is how the code names them to its services.
 *
 * From here on a reduction's axes run in their order. Those at the end which the address lacks have
 * a total of their own, which is then combined with the element. A compiler may not reorder a sum
 * of floats to fill its vectors, so the terms of the last axis are dealt out to `lanes` partial
 * totals:
 *
 *   reduce add i < 2, j < 10, with 4 lanes      lane[0..3] = 0; total = 0
 *                                               for each i:
 *                                                 lane[j % 4] += term(i, j), for j from 0 to 7
 *                                                 total += term(i, j), for j from 8 to 9
 *                                               lane[0] += lane[2]; lane[1] += lane[3]
 *                                               lane[0] += lane[1]
 *                                               element += total + lane[0]
 *
 * With one lane, all terms go to the total. A reduction that comes to an element more than once
 * resumes, after a nest that stores the identities. One that does not simply stores its total. */
#include "backend/native/costs.h"
#include "backend/native/passes.h"
#include "backend/native/product.h"
#include "backend/strided.h"

typedef struct {
  swi_unit *unit;
  int n_kernels, n_products;
} numbering;

static void start_elements(swi_instr *nest, void *context) {
  swi_unit *unit = context;
  const swi_instr *store =
      nest->form == SWI_NEST_REDUCE && !nest->resumes ? nest->body->last : NULL;
  int64_t *extents = store ? SWI_UNIT_NEW(unit, int64_t, nest->n_axes) : NULL;
  int n_kept = 0;
  for (int i = 0; store && i < nest->n_axes; i++)
    if (swi_stride(store->at, nest->axes[i]) != 0) extents[n_kept++] = nest->axes[i]->extent;

  if (store && (n_kept != swi_first_total_axis(nest) || n_kept == nest->n_axes)) {
    swi_instr *start = swi_begin_instr(unit, SWI_INSTR_NEST, n_kept, extents);
    for (int i = 0, k = 0; i < nest->n_axes; i++) {
      swi_instr *axis = nest->axes[i];
      if (swi_stride(store->at, axis) == 0) continue;
      axis->image = start->axes[k++];
      if (axis == nest->limited) swi_limit(start, axis->image, nest->arg[0]);
    }
    swi_make_store(unit, store->slab, swi_affine_image(unit, store->at),
                   swi_make_constant(unit, store->dtype, swi_identity(nest->prim, store->dtype)));
    swi_end_instr(unit, start);
    nest->resumes = true;
  }
  swi_block_append(unit->here, nest);
}

static void give_number(swi_instr *instr, void *context) {
  numbering *n = context;
  if (instr->kind == SWI_INSTR_KERNEL) instr->number = n->n_kernels++;
  if (swi_is_product(instr)) instr->number = n->n_products++;
}

static void settle(swi_instr *instr, void *context) {
  swi_unit *unit = context;
  if (instr->kind == SWI_INSTR_KERNEL) unit->kernels[instr->number] = instr->stmt;
  if (swi_is_product(instr)) swi_plan_product(unit, instr, &unit->products[instr->number]);
  if (instr->form == SWI_NEST_REDUCE && instr->n_axes > 0)
    instr->lanes = swi_sum_lanes(instr->body->last->dtype, instr->axes[instr->n_axes - 1]);
  if (instr->parallel) unit->most_chunks = swi_larger(unit->most_chunks, instr->axes[0]->extent);
}

void swi_settle(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, start_elements, unit);
  numbering n = {.unit = unit};
  SWI_EACH(instr, &unit->top) swi_visit(instr, give_number, &n);
  unit->kernels = SWI_UNIT_NEW(unit, const swi_stmt *, n.n_kernels);
  unit->products = SWI_UNIT_NEW(unit, swi_product_plan, n.n_products);
  SWI_EACH(instr, &unit->top) swi_visit(instr, settle, unit);
}
