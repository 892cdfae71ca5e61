/* Matrices that are known by their products with vectors. Such a *map* is a sw_graph from
 * (u, theta, v) to one vector, which is linear in `v`. */
#ifndef SWI_TRANSFORM_SPARSITY_MAPS_H
#define SWI_TRANSFORM_SPARSITY_MAPS_H

#include "runtime/trace.h"
#include "transform/sparsity/colouring.h"

/* The own inputs of a function, and those of a map. */
enum { SWI_INPUT_U, SWI_INPUT_THETA, SWI_INPUT_V };

/* Some nodes of f(u, theta), such that all paths from `u` to the result pass through one. Their
 * elements follow one another in a vector z. */
typedef struct {
  const swi_closed *f;
  int count;
  const swi_node *const *nodes;
  int64_t size; /* of z */
} swi_cut;

/* The cut at `u` itself. */
swi_cut swi_no_cut(const swi_closed *f);

/* The map of dz/du. */
sw_value swi_jacobian_map(const swi_cut *cut);
/* The map of the Hessian of `f` in z. One for analysis cannot be run. */
sw_value swi_hessian_map(const swi_cut *cut, bool for_analysis);

/* A pattern that holds every entry which is nonzero at any point, in the rows that `wanted` has an
 * entry in, or with NULL in all. If there would be more than `most` entries, it sets `columns` to
 * NULL, and `count` to an estimate. */
sw_status swi_find_pattern(sw_value map, const swi_rows *wanted, int64_t most, swi_rows *rows);

/* Binds the product with each colour's vector at `point`, which is (u, theta), and joins them. */
sw_value swi_bind_compressed(sw_value map, const swi_colouring *colouring, const sw_value *point);

/* Helpers for such graphs */

/* A simplified sw_graph of `body`, which takes what `f` takes and gives one array. */
sw_value swi_trace_like(const swi_closed *f, swi_body body, void *context);
/* Per node, whether it depends on an input in any way. In scratch memory; NULL on failure. */
const unsigned char *swi_find_dependent(const swi_graph *graph, int input);
/* Binds x[positions], for a vector. */
sw_value swi_bind_selection(sw_value x, int64_t count, const int32_t *positions);

#endif
