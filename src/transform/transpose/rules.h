/* The rules of transposition: how a primitive that is linear in some operands maps the cotangents
 * of its results to theirs. A rule runs only if some result has a cotangent. */
#ifndef SWI_TRANSFORM_TRANSPOSE_RULES_H
#define SWI_TRANSFORM_TRANSPOSE_RULES_H

#include "transform/tangent.h"

typedef struct swi_transposition {
  const swi_stmt *stmt; /* which has the operands' types */
  const swi_params *params;
  const sw_value *in;     /* zeroed for the linear operands */
  const sw_value *ct_out; /* per result; zeroed for zero */
  sw_value ct;            /* ct_out[0] */
} swi_transposition;

typedef struct {
  /* Gives the cotangent of one linear operand, which is not empty. */
  sw_value (*each)(const swi_transposition *t, int operand);
  /* Instead: adds each linear operand's cotangent to its entry of `sums`, which may be zeroed. */
  sw_status (*all)(const swi_transposition *t, sw_value *sums);
  /* Instead, for a read of a part of operand 0: adds the cotangent to that part of `sum`, which may
   * be zeroed, at a cost that does not depend on the rest. */
  sw_value (*in_place)(const swi_transposition *t, sw_value sum);
} swi_transpose_rule;

/* A table per family, indexed by primitive. */
extern const swi_transpose_rule swi_transpose_elementwise[SWI_PRIM_COUNT];
extern const swi_transpose_rule swi_transpose_structure[SWI_PRIM_COUNT];
extern const swi_transpose_rule swi_transpose_indexing[SWI_PRIM_COUNT];
extern const swi_transpose_rule swi_transpose_linalg[SWI_PRIM_COUNT];
extern const swi_transpose_rule swi_transpose_control[SWI_PRIM_COUNT];

/* NULL if `prim` has none. */
const swi_transpose_rule *swi_transpose_rule_of(swi_prim prim);

static inline const swi_type *swi_operand_type(const swi_transposition *t, int operand) {
  return t->stmt->in[operand]->type;
}
static inline bool swi_is_linear(const swi_transposition *t, int operand) {
  return t->in[operand].id == 0;
}

#endif
