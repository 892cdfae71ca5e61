/* Products of matrices, which generated code and the interpreter both leave to the library. The
 * same code then computes them for both, so they agree to the bit. */
#ifndef SWI_NATIVE_PRODUCT_H
#define SWI_NATIVE_PRODUCT_H

#include "backend/dense/blocks.h"
#include "backend/native/form.h"

/* The axes of a product's nest. */
enum { SWI_BATCH, SWI_ROW, SWI_COLUMN, SWI_INNER };

/* All that is known of a product before it runs. */
typedef struct swi_product_plan {
  swi_method method; /* without its addresses; of a gemm, only the shape */
  int limited;       /* which axis of that shape is, or 0 */
  int64_t extent;    /* of that axis */
  bool threads;
} swi_product_plan;

void swi_plan_product(swi_unit *unit, const swi_instr *nest, swi_product_plan *plan);
/* The general case of the next. */
sw_status swi_run_in_blocks(const swi_product_plan *plan, int64_t limit, const void *a,
                            const void *b, void *c);

/* Computes one matrix of the batch, given the first elements of the two loads and of the store.
 * `limit` is the end of the nest's limited axis, if that is not the batch. Only a gemm can fail. */
static inline sw_status swi_run_product(const swi_product_plan *plan, int64_t limit, const void *a,
                                        const void *b, void *c) {
  /* Of the tiles of a limited axis, all but the last are whole. */
  if (!plan->method.at_once || (plan->limited && limit != plan->extent))
    return swi_run_in_blocks(plan, limit, a, b, c);
  swi_multiply(&plan->method, a, b, c, NULL);
  return SW_OK;
}

#endif
