/* The rules of forward mode: how each primitive maps its operands' tangents to its results'.
 *
 * A zeroed handle is a tangent known to be zero. What a rule does to tangents must be linear, and
 * use only primitives that have a transpose rule: that is all that reverse mode needs. A rule runs
 * only if some operand has a tangent, and an integer or empty operand never has one. */
#ifndef SWI_TRANSFORM_JVP_RULES_H
#define SWI_TRANSFORM_JVP_RULES_H

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/elementwise.h"
#include "transform/tangent.h"

typedef struct swi_jvp {
  const swi_graph *graph; /* that has the statement */
  const swi_stmt *stmt;
  const swi_params *params;
  const sw_value *in, *d_in;            /* the operands and their tangents */
  const sw_value *out;                  /* the results; not for a joint rule */
  sw_value x, dx, y;                    /* in[0], d_in[0] and out[0] */
  bool split, in_blocks, marks_padding; /* see swi_jvp_mode */
  const swi_variation *variation;       /* per operand; NULL outside loops */
} swi_jvp;

/* One member is set. */
typedef struct {
  /* Gives the tangent of the only result. */
  sw_value (*one)(const swi_jvp *d);
  /* Sets the tangents of the results that have one. Those that nothing reads are dropped later. */
  sw_status (*many)(const swi_jvp *d, sw_value *d_out);
  /* The same, and binds the results too. */
  sw_status (*joint)(const swi_jvp *d, sw_value *out, sw_value *d_out);
} swi_jvp_rule;

/* A table per family, indexed by primitive. Stepwise primitives need no row, nor do linear ones. */
extern const swi_jvp_rule swi_jvp_elementwise[SWI_PRIM_COUNT];
extern const swi_jvp_rule swi_jvp_reductions[SWI_PRIM_COUNT];
extern const swi_jvp_rule swi_jvp_linalg[SWI_PRIM_COUNT];
extern const swi_jvp_rule swi_jvp_spectral[SWI_PRIM_COUNT];
extern const swi_jvp_rule swi_jvp_sparse[SWI_PRIM_COUNT];
extern const swi_jvp_rule swi_jvp_control[SWI_PRIM_COUNT];

/* The rule of `prim`, with the defaults of its class; NULL if it has none. */
const swi_jvp_rule *swi_jvp_rule_of(swi_prim prim);

/* At each position along axis 0, the product of all the others. It never divides. */
sw_value swi_product_of_other_rows(sw_value x);

/* Binds the statement as it is. */
static inline sw_status swi_bind_primal(const swi_jvp *d, sw_value *out) {
  return swi_bind(d->stmt->prim, d->params, d->stmt->n_in, d->in, out);
}

#endif
