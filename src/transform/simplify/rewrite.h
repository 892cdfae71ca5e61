/* Adding statements to a graph in their simplest form. */
#ifndef SWI_SIMPLIFY_REWRITE_H
#define SWI_SIMPLIFY_REWRITE_H

#include "ir/graph.h"

typedef struct {
  swi_graph *graph;
  swi_map literals, stmts; /* to add none twice */
  bool bypassed;           /* a rewrite may have left dead code */
} swi_rewriter;

void swi_rewriter_free(swi_rewriter *r);

/* All give NULL on failure. */
const swi_node *swi_rewrite_literal(swi_rewriter *r, sw_dtype dtype, swi_scalar value);
/* The statement, or an equal one that the graph has already. */
const swi_stmt *swi_add_once(swi_rewriter *r, swi_prim prim, const swi_params *params, int n_in,
                             const swi_node *const *in);
/* The same for its one result. */
const swi_node *swi_add_node(swi_rewriter *r, swi_prim prim, const swi_params *params, int n_in,
                             const swi_node *const *in);
/* An array of `type` whose elements are all `value`. */
const swi_node *swi_add_uniform(swi_rewriter *r, const swi_type *type, swi_scalar value);
/* A node equal to the one result of `stmt`, from another graph, on the operands `in`. */
const swi_node *swi_rewrite(swi_rewriter *r, const swi_stmt *stmt, const swi_node *const *in);

/* The value of all elements if it is known, else NULL. */
const swi_scalar *swi_uniform_value(const swi_node *node);

#endif
