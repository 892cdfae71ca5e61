/* Fences: operations that change no value, and keep XLA's compiler for the CPU from changing
 * what a program computes. Its algebraic simplifier treats floats as real numbers, but cannot
 * see through an optimization barrier:
 *
 *   log(exp(x))            is rewritten to x, though exp(x) may have overflowed
 *   log(barrier(exp(x)))   is left alone
 *
 * This relies on the order of XLA's passes in the pinned plugin, which the tests of values
 * check. */
#include "backend/stablehlo/rules.h"

swi_hlo_value swi_hlo_barrier(swi_hlo *hlo, swi_hlo_value x) {
  return swi_hlo_op(hlo, x, "stablehlo.optimization_barrier $v : $r", x);
}

/* The CPU compiler removes barriers after its algebraic simplifier and before it fuses, so they are
 * free at run time. On a GPU they stay, and would make a kernel of each operation. */
void swi_hlo_conceal(swi_hlo *hlo, swi_hlo_values values) {
  if (hlo->device.platform != SW_CPU) return;
  for (int i = 0; i < values.count; i++) values.items[i] = swi_hlo_barrier(hlo, values.items[i]);
}

/* What does stop fusion is a loop, and one that takes no step copies nothing. The barriers keep XLA
 * from seeing that it takes none, or that it would leave the values as they are. */
void swi_hlo_store(swi_hlo *hlo, swi_hlo_values values) {
  if (hlo->device.platform != SW_CPU) return;
  swi_hlo_values state = swi_hlo_list(hlo, values.count);
  if (hlo->failed) return;
  swi_hlo_copy(state.items, values.items, values.count);
  swi_hlo_while(hlo, state, values.items);

  swi_hlo_begin(hlo);
  swi_hlo_value never = swi_hlo_barrier(hlo, swi_hlo_integer(hlo, swi_hlo_scalar(SW_BOOL), 0));
  swi_hlo_end(hlo, swi_hlo_one(&never));

  swi_hlo_put(hlo, " do ");
  swi_hlo_begin(hlo);
  swi_hlo_conceal(hlo, state);
  swi_hlo_end(hlo, state);
}
