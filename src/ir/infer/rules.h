/* The rules of type inference, and the checks that they share. */
#ifndef SWI_IR_INFER_RULES_H
#define SWI_IR_INFER_RULES_H

#include "base/error.h"
#include "ir/graph.h"

/* A rule checks `in` and `params`, and fills in `out`. The number of operands, where it is fixed,
 * and the dtype of the main one are checked before it, and the results' limits after. */
typedef struct {
  swi_prim prim;
  const swi_params *params;
  int n_in;
  const swi_type *const *in;
  swi_type *out;
} swi_inference;

typedef sw_status swi_infer_rule(const swi_inference *op);

swi_infer_rule swi_infer_elementwise;
swi_infer_rule swi_infer_fill, swi_infer_iota, swi_infer_broadcast, swi_infer_reshape,
    swi_infer_transpose, swi_infer_rev, swi_infer_concatenate, swi_infer_pad;
swi_infer_rule swi_infer_slice, swi_infer_dynamic_slice, swi_infer_dynamic_update_slice,
    swi_infer_gather, swi_infer_scatter;
swi_infer_rule swi_infer_reduction, swi_infer_cumulative, swi_infer_sort;
swi_infer_rule swi_infer_dot_general, swi_infer_convolution, swi_infer_triangular_solve,
    swi_infer_factorisation, swi_infer_sparse;
swi_infer_rule swi_infer_if, swi_infer_while, swi_infer_scan, swi_infer_check, swi_infer_print,
    swi_infer_call, swi_infer_missing;

/* An error "`complaint`: f32[2] and f32[3]" unless `holds`. */
sw_status swi_require_agreement(bool holds, const char *complaint, const swi_type *a,
                                const swi_type *b);
static inline sw_status swi_require_same_dtype(const swi_type *a, const swi_type *b) {
  return swi_require_agreement(a->dtype == b->dtype, "dtypes differ", a, b);
}
static inline sw_status swi_require_same_shape(const swi_type *a, const swi_type *b) {
  return swi_require_agreement(swi_same_shape(a, b), "shapes differ", a, b);
}
sw_status swi_require_axis(int64_t axis, int rank);
/* Distinct axes below `rank`. */
sw_status swi_require_axes(sw_ints axes, int rank, bool ascending);
/* `count` entries, each at least `least` and within the limit on sizes. */
sw_status swi_require_entries(const char *what, sw_ints list, int count, int64_t least);
/* `size` elements with `gap` between each two and `low` and `high` around; -1 past the limit. */
int64_t swi_padded_size(int64_t size, int64_t gap, int64_t low, int64_t high);

#endif
