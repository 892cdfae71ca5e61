/* Forward mode: a graph together with its derivative along tangents of its inputs. */
#ifndef SWI_TRANSFORM_JVP_JVP_H
#define SWI_TRANSFORM_JVP_JVP_H

#include "runtime/trace.h"
#include "transform/tangent.h"
#include "transform/values.h"

typedef struct {
  /* Prepares for transposition: no statement that reads a tangent gives anything but tangents. A
   * loop then becomes two, of which the first saves what the second needs. */
  bool split;
  const swi_variation *variation; /* per input; NULL outside loops */
  bool in_blocks;                 /* the graph's own loops come from swi_split_in_blocks() */
  /* A branch pads the residuals of its other side with zeros. This makes them `missing` statements
   * with the status SW_OK instead, for a graph that is to be analysed and not run. */
  bool marks_padding;
} swi_jvp_mode;

/* Binds `graph` and its derivative. Tangents may be zeroed handles, on the way in and out. */
sw_status swi_jvp_graph(const swi_graph *graph, swi_jvp_mode mode, const sw_value *in,
                        const sw_value *d_in, sw_value *out, sw_value *d_out);

/* The same as a simplified graph, which lasts as long as the innermost scope. Its inputs are those
 * of the original, the tangents of those that move, and its captures; its outputs likewise. */
typedef struct {
  const swi_graph *graph;
  int n_in, n_d_in, n_out, n_d_out;
  const swi_node *const *in, *const *d_in, *const *out, *const *d_out;
  swi_values captures;
  sw_value *values; /* per node; the captures have theirs */
} swi_joint;

sw_status swi_trace_joint(const swi_graph *graph, swi_jvp_mode mode, const bool *moving_in,
                          const bool *moving_out, swi_joint *joint);

/* Forward mode as users see it: binds the derivative, with a tangent for each output that can have
 * one, and fails if any of them depends on a missing rule. */
sw_status swi_push_forward(const swi_graph *graph, const sw_value *in, const sw_value *d_in,
                           sw_value *d_out);

/* Per output: whether it can have a tangent. In scratch memory; NULL on failure. */
bool *swi_differentiable_outputs(const swi_graph *graph);

/* The error of the first missing tangent that is left in `graph`, if any. */
sw_status swi_require_tangents(const swi_graph *graph);

#endif
