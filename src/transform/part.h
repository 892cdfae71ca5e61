/* Binding parts of a graph: the statements that lie between some nodes and others. */
#ifndef SWI_TRANSFORM_PART_H
#define SWI_TRANSFORM_PART_H

#include "runtime/bind.h"
#include "transform/values.h"

/* All that is allocated here is scratch memory, and NULL on failure. */

/* `values` has an entry per node, which is zeroed until the node has been bound. */
void swi_set_nodes(sw_value *values, int count, const swi_node *const *nodes, const sw_value *from);
/* Binds the statements that `selected` flags, in order, and enters their results. */
sw_status swi_bind_selected(const swi_graph *graph, const bool *selected, sw_value *values);

/* The inputs for a sub-graph of `stmt`: `own`, then the captures among the statement's `operands`.
 */
const sw_value *swi_inner_inputs(const swi_stmt *stmt, const sw_value *own,
                                 const sw_value *operands);
/* Binds a graph of a while loop on `carry`, and on the captures among the loop's `operands`. On
 * failure all of `out` is poison. */
void swi_call_on_carry(const swi_graph *graph, int n_carry, const sw_value *carry,
                       const sw_value *operands, sw_value *out);

/* A function from some nodes to others, which closes over the nodes that have a value. */
typedef struct {
  const swi_graph *graph;
  const sw_value *values;
  bool effects; /* whether it keeps the graph's prints and checks */
  int n_in, n_out;
  const swi_node **in, **out;
  sw_value *operands; /* to call it with, or to scan it over */
} swi_part;

sw_status swi_part_init(swi_part *part, const swi_graph *graph, const sw_value *values,
                        bool effects);
void swi_part_takes(swi_part *part, int count, const swi_node *const *nodes,
                    const sw_value *operands);
void swi_part_gives(swi_part *part, int count, const swi_node *const *nodes);
/* A swi_body over a swi_part. */
void swi_bind_part(void *part, const sw_value *in, sw_value *out);
/* The first of two parts if `pred`, else the second, each on its operands. */
sw_status swi_branch_between(sw_value pred, swi_part parts[2], sw_value *out);
/* Scans a part over its operands, in the steps of the scan `like`. */
sw_status swi_scan_part(swi_part *step, int n_carry, const swi_params *like, sw_value *out);

#endif
