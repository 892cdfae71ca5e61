/* Plans and runs the products of the loop form. */
#include "backend/native/product.h"

#include "base/alloc.h"
#include "base/error.h"

enum { BATCH, ROW, COLUMN, INNER };

void swi_plan_product(swi_unit *unit, const swi_instr *nest, swi_product_plan *plan) {
  (void)unit;
  swi_instr *const *axes = nest->axes;
  const swi_instr *c = nest->body->last, *a = c->arg[0]->arg[0], *b = c->arg[0]->arg[1];
  *plan = (swi_product_plan){
      .product = {.dtype = c->dtype,
                  .m = axes[ROW]->extent,
                  .n = axes[COLUMN]->extent,
                  .k = axes[INNER]->extent,
                  .alpha = 1,
                  .beta = nest->resumes,
                  .a = {NULL, swi_stride(a->at, axes[ROW]), swi_stride(a->at, axes[INNER])},
                  .b = {NULL, swi_stride(b->at, axes[INNER]), swi_stride(b->at, axes[COLUMN])},
                  .c_stride = axes[COLUMN]->extent},
      .threads = nest->form == SWI_NEST_GEMM};
  if (swi_stride(c->at, axes[ROW])) plan->product.c_stride = swi_stride(c->at, axes[ROW]);
  for (int i = ROW; i <= INNER; i++)
    if (axes[i] == nest->limited) plan->limited = i;
}

sw_status swi_run_product(const swi_product_plan *plan, int64_t limit, const void *a, const void *b,
                          void *c) {
  swi_product p = plan->product;
  p.a.data = a, p.b.data = b, p.c = c;
  if (plan->limited) *(plan->limited == ROW ? &p.m : plan->limited == COLUMN ? &p.n : &p.k) = limit;
  if (plan->threads) return swi_gemm(&p);
  void *scratch = swi_malloc(swi_gemm_scratch_size(&p) + 1);
  if (!scratch) return swi_failure();
  swi_gemm_serial(&p, scratch);
  swi_free(scratch);
  return SW_OK;
}
