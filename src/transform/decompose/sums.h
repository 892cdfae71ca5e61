/* The long sums of backend/sums.h in terms of short ones, or of sums in f64. */
#ifndef SWI_TRANSFORM_DECOMPOSE_SUMS_H
#define SWI_TRANSFORM_DECOMPOSE_SUMS_H

#include "runtime/bind.h"

/* As swi_bind1(), but binds no long sum. */
sw_value swi_decompose_long_sum(swi_prim prim, const swi_params *params, const sw_value *in);

#endif
