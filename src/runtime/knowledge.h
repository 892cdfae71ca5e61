/* Binding-time analysis of the traces under way: which of their nodes are known, in the sense of
 * swage/known.h, before any input is. */
#ifndef SWI_RUNTIME_KNOWLEDGE_H
#define SWI_RUNTIME_KNOWLEDGE_H

#include "runtime/trace.h"

/* What has been found out about a node. A zeroed one is not known. */
typedef struct {
  bool known;
  const struct swi_affine *form; /* of one f64 that is a whole number, or NULL; see affine.h */
  sw_value captured;             /* what a capture stands for */
  sw_value computed;             /* the array, once it has been asked for; the fact holds it */
} swi_fact;

/* Brings the facts of an open trace up to date with its statements. */
sw_status swi_learn(swi_trace *trace);
/* The fact of a node that is no literal. It is valid until the next swi_learn(). */
swi_fact *swi_fact_of(const swi_trace *trace, const swi_node *node);
/* Whether an array, or a traced value of an open trace, is known. */
sw_status swi_is_known(const swi_operand *operand, bool *known);

void swi_knowledge_free(struct swi_knowledge *knowledge);

#endif
