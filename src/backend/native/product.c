/* Plans and runs the products of the loop form. */
#include "backend/native/product.h"

enum { BATCH, ROW, COLUMN, INNER };

void swi_plan_product(swi_unit *unit, const swi_instr *nest, swi_product_plan *plan) {
  (void)unit;
  swi_instr *const *axes = nest->axes;
  const swi_instr *c = nest->body->last, *a = c->arg[0]->arg[0], *b = c->arg[0]->arg[1];
  int64_t c_stride = swi_stride(c->at, axes[ROW]);
  swi_product product = {
      .dtype = c->dtype,
      .m = axes[ROW]->extent,
      .n = axes[COLUMN]->extent,
      .k = axes[INNER]->extent,
      .alpha = 1,
      .beta = nest->resumes,
      .a = {NULL, swi_stride(a->at, axes[ROW]), swi_stride(a->at, axes[INNER])},
      .b = {NULL, swi_stride(b->at, axes[INNER]), swi_stride(b->at, axes[COLUMN])},
      .c_stride = c_stride ? c_stride : axes[COLUMN]->extent};
  *plan = (swi_product_plan){.method.shape = product, .threads = nest->form == SWI_NEST_GEMM};
  if (plan->threads) return;

  swi_pick_method(&product, SWI_LEAST_SCRATCH, &plan->method);
  bool transposed = plan->method.transposed;
  if (nest->limited == axes[ROW]) plan->limited = transposed ? COLUMN : ROW;
  if (nest->limited == axes[COLUMN]) plan->limited = transposed ? ROW : COLUMN;
  if (nest->limited == axes[INNER]) plan->limited = INNER;
  if (plan->limited) plan->method.at_once = NULL;
}

/* Not inlined, so that a product which takes one call does not pay for this frame. */
__attribute__((noinline)) static sw_status run_blocks(const swi_product_plan *plan, int64_t limit,
                                                      const void *a, const void *b, void *c) {
  swi_method method = plan->method;
  swi_product *p = &method.shape;
  swi_aim_method(&method, a, b, c);
  if (plan->threads) return swi_gemm(p);
  if (plan->limited)
    *(plan->limited == ROW ? &p->m : plan->limited == COLUMN ? &p->n : &p->k) = limit;
  _Alignas(SWI_VECTOR_BYTES) char scratch[SWI_LEAST_SCRATCH];
  swi_multiply_blocks(&method, scratch);
  return SW_OK;
}

sw_status swi_run_product(const swi_product_plan *plan, int64_t limit, const void *a, const void *b,
                          void *c) {
  const swi_method *method = &plan->method;
  if (!method->at_once) return run_blocks(plan, limit, a, b, c);
  method->at_once(&method->shape, method->transposed ? b : a, method->transposed ? a : b, c);
  return SW_OK;
}
