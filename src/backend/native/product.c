/* Plans and runs the products of the loop form. */
#include "backend/native/product.h"

enum { CACHE_BYTES = 1 << 20 };

void swi_plan_product(swi_unit *unit, const swi_instr *nest, swi_product_plan *plan) {
  (void)unit;
  swi_instr *const *axes = nest->axes;
  const swi_instr *c = nest->body->last, *a = c->arg[0]->arg[0], *b = c->arg[0]->arg[1];
  int64_t c_stride = swi_stride(c->at, axes[SWI_ROW]);
  swi_product product = {
      .dtype = c->dtype,
      .m = axes[SWI_ROW]->extent,
      .n = axes[SWI_COLUMN]->extent,
      .k = axes[SWI_INNER]->extent,
      .alpha = 1,
      .beta = nest->resumes,
      .a = {NULL, swi_stride(a->at, axes[SWI_ROW]), swi_stride(a->at, axes[SWI_INNER])},
      .b = {NULL, swi_stride(b->at, axes[SWI_INNER]), swi_stride(b->at, axes[SWI_COLUMN])},
      .c_stride = c_stride ? c_stride : axes[SWI_COLUMN]->extent};
  *plan = (swi_product_plan){.method.shape = product, .threads = nest->form == SWI_NEST_GEMM};
  if (plan->threads) return;

  swi_pick_method(&product, SWI_LEAST_SCRATCH, &plan->method);
  if (swi_slab_bytes(a->slab) + swi_slab_bytes(b->slab) <= CACHE_BYTES)
    swi_expect_in_cache(&plan->method);
  bool transposed = plan->method.transposed;
  if (nest->limited == axes[SWI_ROW]) plan->limited = transposed ? SWI_COLUMN : SWI_ROW;
  if (nest->limited == axes[SWI_COLUMN]) plan->limited = transposed ? SWI_ROW : SWI_COLUMN;
  if (nest->limited == axes[SWI_INNER]) plan->limited = SWI_INNER;
  if (plan->limited) plan->extent = nest->limited->extent;
}

sw_status swi_run_in_blocks(const swi_product_plan *plan, int64_t limit, const void *a,
                            const void *b, void *c) {
  swi_method method = plan->method;
  swi_product *p = &method.shape;
  if (plan->threads) {
    p->a.data = a;
    p->b.data = b;
    p->c = c;
    return swi_gemm_around_zeros(p);
  }
  if (plan->limited)
    *(plan->limited == SWI_ROW ? &p->m : plan->limited == SWI_COLUMN ? &p->n : &p->k) = limit;
  _Alignas(SWI_VECTOR_BYTES) char scratch[SWI_LEAST_SCRATCH];
  swi_multiply_blocks(&method, a, b, c, scratch);
  return SW_OK;
}
