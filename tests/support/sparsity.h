/* Checking sparse Hessians against dense ones. */
#ifndef TESTS_SUPPORT_SPARSITY_H
#define TESTS_SUPPORT_SPARSITY_H

#include "support/check.h"
#include "transform/sparsity/sparsity.h"

/* A function of the random effects and the other parameters, which gives one f64. */
typedef sw_value (*of_effects)(sw_value u, sw_value theta, void *data);

sw_value trace_effects(of_effects f, void *data, int64_t n_effects, int64_t n_parameters);
swi_sparse_hessian sparse_hessian_of(sw_value graph);
/* What a graph of (u, theta) gives there. */
sw_value graph_at(sw_value graph, sw_value u, sw_value theta);
/* The same as a function of `u`. Its data is an array of the two others. */
sw_value at_theta(sw_value u, void *graph_and_theta);
/* In scratch memory. */
void *elements_of(sw_value x);

/* Fails, by `name`, unless the entries are those of the dense Hessian of `graph` at the point, and
 * all others are 0 there. Gives the number of nonzeros in the dense one's lower triangle. */
int64_t compare_with_dense(const char *name, sw_value graph, const swi_sparse_hessian *sparse,
                           sw_value u, sw_value theta);

#endif
