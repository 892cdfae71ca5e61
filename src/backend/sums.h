/* Which sums of f32 are too long for a back end.
 *
 * Once a running total is large, each term added to it loses digits: a million times 0.1 comes to
 * 100958. Every back end avoids that in `sum` and `cumsum`. Products, convolutions and scatters run
 * in products, in XLA and in loops that add term after term, so long ones are decomposed first. */
#ifndef SWI_BACKEND_SUMS_H
#define SWI_BACKEND_SUMS_H

#include "ir/prim.h"

/* The most terms that are added in turn, which leaves four or five digits at worst. */
enum { SWI_SHORT_SUM = 1 << 12 };

/* `lhs` and `rhs` are the types of the first two operands, which inference has accepted. */
bool swi_is_long_sum(swi_prim prim, const swi_params *params, const swi_type *lhs,
                     const swi_type *rhs);
/* The terms in each element of a dot_general. */
int64_t swi_term_count(const swi_params *params, const swi_type *lhs);

#endif
