/* Lowering a graph to StableHLO text. */
#ifndef SWI_STABLEHLO_STABLEHLO_H
#define SWI_STABLEHLO_STABLEHLO_H

#include "backend/backend.h"

/* A module whose function `name` takes the graph's captures first, then its other inputs. For
 * swi_free(); NULL on failure. */
char *swi_stablehlo(const swi_graph *graph, const char *name, const swi_target *target);

#endif
