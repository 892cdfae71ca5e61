/* Liveness analysis: which nodes the wanted outputs and the effects of a graph depend on. It sees
 * through branches, loops and calls. In
 *
 *   a, b = while (a < 9) { a, b -> (a + 1, b * a) };  return a
 *
 * `b` is dead, although the loop reads it. */
#ifndef SWI_SIMPLIFY_LIVENESS_H
#define SWI_SIMPLIFY_LIVENESS_H

#include "ir/dataflow.h"

/* A flow whose one fact is "live". `wanted` flags outputs, or is NULL for all. NULL on failure. */
swi_flow *swi_find_live(const swi_graph *graph, const bool *wanted);

bool swi_stmt_is_live(const swi_flow *liveness, const swi_stmt *stmt);
/* Whether a live sort, or a statement that the analysis entered, needs its operand there. */
bool swi_operand_is_live(const swi_flow *liveness, const swi_stmt *stmt, int position);

#endif
