/* The transfer functions of the analysis: from the sketches of a statement's operands to those of
 * its results. */
#ifndef SWI_TRANSFORM_SPARSITY_RULES_H
#define SWI_TRANSFORM_SPARSITY_RULES_H

#include "transform/sparsity/sketch.h"

/* A rule may change or take the operands, and sets the results, which start as zeroed sketches.
 * Its caller releases both, also on failure. */
typedef struct {
  swi_sets *sets;
  const swi_stmt *stmt;
  swi_sketch *in, *out;
} swi_sketching;

/* For any statement without sub-graphs. A primitive that has no rule of its own is safe: each of
 * its results then depends on all that it reads. */
sw_status swi_sketch_statement(const swi_sketching *s);

/* What an elementwise statement does to sets. It is looked up once, since loops run it often. */
typedef struct {
  enum {
    SWI_ANY_FUNCTION,
    SWI_LIKE_SUM,      /* zero if all operands are */
    SWI_LIKE_PRODUCT,  /* zero if either is */
    SWI_LIKE_QUOTIENT, /* zero if the first is */
    SWI_LIKE_CHOICE,
    SWI_LIKE_TEST /* no derivative passes */
  } kind;
  int n_in;
  sw_dtype operand, result; /* the former is that of the last operand */
  void (*loop)(int64_t count, void *out, const void *a, const void *b, const void *c);
} swi_element_rule;

swi_element_rule swi_element_rule_of(const swi_stmt *stmt);
/* For uniform operands. Those that the statement lacks may point to any sketch. */
swi_sketch swi_sketch_element(swi_sets *sets, const swi_element_rule *rule, const swi_sketch *a,
                              const swi_sketch *b, const swi_sketch *c);

/* For the families of rules */

typedef sw_status swi_sketch_rule(const swi_sketching *s);
swi_sketch_rule swi_sketch_elementwise, swi_sketch_dynamic_slice, swi_sketch_dynamic_update_slice,
    swi_sketch_gather, swi_sketch_scatter;

static inline sw_status swi_operand_as_sets(const swi_sketching *s, int i) {
  return swi_as_sets(&s->in[i], s->stmt->in[i]->type);
}
bool swi_operands_are_known(const swi_sketching *s);
/* Runs the statement's kernel on what the operands store: elements, or else sets. The results are
 * known if the first operand is, or if there is none. */
sw_status swi_run_on_sketches(const swi_sketching *s);

#endif
