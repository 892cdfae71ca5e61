/* Products with constant matrices that are mostly zeros. */
#ifndef SWI_TRANSFORM_SPARSITY_PRODUCTS_H
#define SWI_TRANSFORM_SPARSITY_PRODUCTS_H

#include "runtime/trace.h"

/* The sw_graph with gathers and scatters in place of those products, or itself if it has none. A
 * zero of such a matrix then gives 0 also with an infinity or NaN. */
sw_value swi_sparsify_products(sw_value graph);

#endif
