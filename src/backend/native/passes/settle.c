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
 * With one lane, all terms go to the total. */
#include "backend/native/costs.h"
#include "backend/native/passes.h"
#include "backend/native/product.h"
#include "backend/strided.h"

typedef struct {
  swi_unit *unit;
  int n_kernels, n_products;
} numbering;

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
  numbering n = {.unit = unit};
  SWI_EACH(instr, &unit->top) swi_visit(instr, give_number, &n);
  unit->kernels = SWI_UNIT_NEW(unit, const swi_stmt *, n.n_kernels);
  unit->products = SWI_UNIT_NEW(unit, swi_product_plan, n.n_products);
  unit->most_chunks = 1;
  SWI_EACH(instr, &unit->top) swi_visit(instr, settle, unit);
}
