/* The elementwise loops for any processor, and the table for each instruction set. */
#include "backend/kernels/loops.h"

#include <assert.h>

#include "base/alloc.h"
#include "base/system/threads.h"

#define ROWS swi_baseline_loops
/* Few x86-64 processors run these, so there they are not worth the time to vectorise. */
#define VECTOR_BYTES (SWI_HAS_AVX ? 0 : 16)
#define MASKS 0
#define WANTED(prim, dtype, result) 1
#include "backend/kernels/loops.inc"

static const swi_loop_row *const rows_by_isa[] = {
    swi_baseline_loops,
#if SWI_HAS_AVX
    swi_avx2_loops,
    swi_avx512_loops,
#endif
};
static swi_loop_table tables[SWI_COUNT_OF(rows_by_isa)];

static void fill_tables(void) {
  for (int isa = 0; isa < SWI_COUNT_OF(tables); isa++) {
    swi_loop_table *table = &tables[isa];
    if (isa > 0) *table = tables[isa - 1];
    for (const swi_loop_row *row = rows_by_isa[isa]; row->prim != SWI_PRIM_COUNT; row++) {
      if (!row->loop) continue;
      if (row->prim == SWI_CONVERT)
        table->convert[row->dtype][row->result] = row->loop;
      else
        table->of[row->prim][row->dtype] = row->loop;
    }
  }
}

const swi_loop_table *swi_loops_of(swi_isa isa) {
  static swi_once_flag once = SWI_ONCE_INIT;
  assert(isa <= swi_best_isa());
  swi_once(&once, fill_tables);
  return &tables[isa];
}
