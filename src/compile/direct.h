/* Running an executable very many times, on memory that the caller owns. A run makes no arrays and
 * looks up no handles, which would take several times as long as a small program itself. */
#ifndef SWI_COMPILE_DIRECT_H
#define SWI_COMPILE_DIRECT_H

#include "compile/compile.h"

/* It belongs to one thread at a time. */
typedef struct {
  const swi_program *program; /* NULL if the back end cannot run this way */
  void **arrays;              /* see swi_program.run_in */
  int n_in, first_out, n_out;
} swi_direct;

/* It lasts as long as the executable and the innermost scope. */
sw_status swi_direct_init(swi_direct *direct, sw_value executable);

/* Each input and output is row-major and aligned to SWI_ALIGNMENT, and none overlaps another. */
static inline sw_status swi_direct_run(const swi_direct *direct, const double *const *in,
                                       double *const *out) {
  for (int i = 0; i < direct->n_in; i++) direct->arrays[i] = (void *)in[i];
  for (int i = 0; i < direct->n_out; i++) direct->arrays[direct->first_out + i] = out[i];
  return direct->program->run_in(direct->program, direct->arrays);
}

#endif
