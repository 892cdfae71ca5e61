/* Lowering a graph to StableHLO text. */
#ifndef SWI_STABLEHLO_STABLEHLO_H
#define SWI_STABLEHLO_STABLEHLO_H

#include "backend/backend.h"

/* A module whose function `name` takes the graph's captures first, then its other inputs. For
 * swi_free(); NULL on failure. */
char *swi_stablehlo(const swi_graph *graph, const char *name, const swi_target *target);

/* The position among the graph's inputs of the function's argument `argument`. */
static inline int swi_stablehlo_input(int argument, int n_inputs, int n_captures) {
  return argument < n_captures ? n_inputs - n_captures + argument : argument - n_captures;
}

/* The custom calls through which a program reaches the library. Both have two attributes: `params`,
 * the primitive's fields in order as integers, each list after its length, and `primitive`. */

/* Runs a kernel on the operands. */
#define SWI_KERNEL_CALL "swage_kernel"
/* Prints x, in (token, x) to a token. */
#define SWI_PRINT_CALL "swage_print"

#endif
