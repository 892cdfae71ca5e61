/* Splitting a derivative in two, which is also called partial evaluation or linearisation. The
 * known part computes the results and saves *residuals*. The linear part maps tangents with their
 * help, and can be transposed. Straight-line code is in that form already, but a loop is not:
 *
 *   x, dx = scan { x, dx -> (sin(x), dx * cos(x)) }
 *   ==>  x, cs = scan { x -> (sin(x), cos(x)) };   dx = scan(cs) { dx, c -> dx * c }
 *
 * It assumes only that no known value depends on a tangent, which the rules of jvp/ ensure. */
#ifndef SWI_TRANSFORM_SPLIT_SPLIT_H
#define SWI_TRANSFORM_SPLIT_SPLIT_H

#include "transform/jvp/control.h"

/* The known nodes that the linear part must be handed. It has the joint graph's inputs from
 * `first_at_hand` on anyway, and computes again what is cheap, or does not vary by `variation`. */
typedef struct {
  int count;
  const swi_node **nodes;
} swi_residuals;

sw_status swi_choose_residuals(const swi_joint *joint, int first_at_hand,
                               const swi_variation *variation, swi_residuals *residuals);

/* Whether a statement does no more than say where elements come from, so that it is never worth
 * keeping its result from one step to another. */
static inline bool swi_generates(const swi_stmt *stmt) {
  return stmt->prim == SWI_BROADCAST || swi_prims[stmt->prim].cls == SWI_CLASS_SOURCE;
}

/* Each binds a known and a linear statement. They set the results, and the tangents of just
 * those that move. */
sw_status swi_split_if(const swi_control_jvp *c, sw_value *out, sw_value *tangents);
sw_status swi_split_scan(const swi_control_jvp *c, sw_value *out, sw_value *tangents);
/* This one traces the body itself. */
sw_status swi_split_while(const swi_control_jvp *c, sw_value *out, sw_value *tangents);
/* Binds a while loop as it is, and gives its number of steps. */
sw_value swi_run_and_count(const swi_jvp *d, sw_value *out);

/* How many steps of a while loop should share a checkpoint, or 0 if each may have its own. */
int64_t swi_block_length(const swi_stmt *loop);
/* The joint rule of such a loop. */
sw_status swi_split_in_blocks(const swi_jvp *d, int64_t length, sw_value *out, sw_value *d_out);

/* Binds `graph`, and gives its derivative at `in` as a sw_graph that closes over the residuals:
 * from the tangents of the inputs that move to those of the outputs that can have one. */
sw_value swi_linearize(const swi_graph *graph, const sw_value *in, const bool *moving,
                       sw_value *out);

#endif
