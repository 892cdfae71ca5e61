/* The cotangent of a value that a loop reads at each step is a sum over the steps. In f32 a long
 * one would lose its digits, so the backward loop carries it as a total in f64. */
#ifndef SWI_TRANSFORM_TRANSPOSE_TOTALS_H
#define SWI_TRANSFORM_TRANSPOSE_TOTALS_H

#include "transform/tangent.h"

/* Flags the inputs of `body`, from `first` on, that get such a total. A large one that the body
 * reads only in part gets none: its sum is added to in place, and a total would cost a pass over
 * all of it at each step. NULL on failure. */
bool *swi_find_totals(const swi_graph *body, int first);

/* These act on the `count` entries that `wide` flags. A sum may be zeroed, as in tangent.h. */

/* Before the loop: turns the sums so far, of the nodes `inputs`, into totals. */
void swi_start_totals(int count, const bool *wide, const swi_node *const *inputs, sw_value *sums);
/* Before a step: moves the totals out of `sums`, and gives them. NULL on failure. */
sw_value *swi_set_totals_aside(int count, const bool *wide, sw_value *sums);
/* After it: replaces each of the step's sums by the total with that added. */
void swi_add_to_totals(int count, const bool *wide, const sw_value *totals, sw_value *sums);
/* After the loop: turns the totals back into sums. */
void swi_finish_totals(int count, const bool *wide, sw_value *sums);

#endif
