/* Choosing the order in which to contract a product of arrays, two at a time. */
#ifndef SWI_OPS_CONTRACTION_H
#define SWI_OPS_CONTRACTION_H

#include <swage/core.h>

/* A label names the axes that run together. A set of labels has a bit for each. */
enum { SWI_MAX_LABELS = 64 };
typedef uint64_t swi_labels;

static inline swi_labels swi_label_bit(int64_t label) { return (swi_labels)1 << label; }

/* The product of two factors replaces the first, and is summed over all its labels but `kept`. */
typedef struct {
  int first, second;
  swi_labels kept;
} swi_contraction;

/* The count - 1 steps that leave the whole product, with the labels `result`, in factor 0. They are
 * in scratch memory; NULL on failure. `sizes` has an entry for each label. */
const swi_contraction *swi_order_contractions(int count, const swi_labels *factors,
                                              swi_labels result, const int64_t *sizes);

#endif
