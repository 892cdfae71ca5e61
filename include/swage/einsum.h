/* Sums of products over named axes, in Einstein's notation. */
#ifndef SWAGE_EINSUM_H
#define SWAGE_EINSUM_H

#include "value.h"

/* `subscripts` gives each item of the list `operands` a letter per axis, and after "->" the result
 * too: "bij,jk->bik". Axes with one letter have one size, and are summed over unless the result has
 * that letter. A letter twice in an operand takes its diagonal. Spaces are ignored.
 *
 * "..." stands for an operand's other axes, which broadcast as in sw_broadcast_arrays(). Without
 * "->" the result has those, then the letters that occur once, from A to Z and a to z.
 *
 * Dtypes are as for sw_matmul(). Operands are multiplied two at a time. Up to 12 of them go in the
 * order with the fewest multiplications; a greedy choice brings more down to 12. */
SW_API sw_value sw_einsum(const char *subscripts, sw_value operands);

#endif
