/* Type inference: the table of rules, and the checks that they share. */
#include <inttypes.h>

#include "base/context.h"
#include "ir/infer/rules.h"

static swi_infer_rule *const rules[SWI_PRIM_COUNT] = {
    [SWI_FILL] = swi_infer_fill,
    [SWI_IOTA] = swi_infer_iota,
    [SWI_BROADCAST] = swi_infer_broadcast,
    [SWI_RESHAPE] = swi_infer_reshape,
    [SWI_TRANSPOSE] = swi_infer_transpose,
    [SWI_REV] = swi_infer_rev,
    [SWI_CONCATENATE] = swi_infer_concatenate,
    [SWI_PAD] = swi_infer_pad,
    [SWI_SLICE] = swi_infer_slice,
    [SWI_DYNAMIC_SLICE] = swi_infer_dynamic_slice,
    [SWI_DYNAMIC_UPDATE_SLICE] = swi_infer_dynamic_update_slice,
    [SWI_GATHER] = swi_infer_gather,
    [SWI_SCATTER] = swi_infer_scatter,
    [SWI_SUM] = swi_infer_reduction,
    [SWI_PROD] = swi_infer_reduction,
    [SWI_MAX] = swi_infer_reduction,
    [SWI_MIN] = swi_infer_reduction,
    [SWI_CUMSUM] = swi_infer_cumulative,
    [SWI_CUMPROD] = swi_infer_cumulative,
    [SWI_CUMMAX] = swi_infer_cumulative,
    [SWI_CUMMIN] = swi_infer_cumulative,
    [SWI_SORT] = swi_infer_sort,
    [SWI_DOT_GENERAL] = swi_infer_dot_general,
    [SWI_CONVOLUTION] = swi_infer_convolution,
    [SWI_CHOLESKY] = swi_infer_factorisation,
    [SWI_TRIANGULAR_SOLVE] = swi_infer_triangular_solve,
    [SWI_LU] = swi_infer_factorisation,
    [SWI_QR] = swi_infer_factorisation,
    [SWI_SVD] = swi_infer_factorisation,
    [SWI_EIGH] = swi_infer_factorisation,
    [SWI_SPARSE_DETERMINANT] = swi_infer_sparse,
    [SWI_SPARSE_INVERSE] = swi_infer_sparse,
    [SWI_SPARSE_SOLVE] = swi_infer_sparse,
    [SWI_CHECK] = swi_infer_check,
    [SWI_IF] = swi_infer_if,
    [SWI_WHILE] = swi_infer_while,
    [SWI_SCAN] = swi_infer_scan,
    [SWI_PRINT] = swi_infer_print,
    [SWI_CALL] = swi_infer_call,
    [SWI_MISSING] = swi_infer_missing,
};

int swi_result_count(swi_prim prim, const swi_params *params, int n_in) {
  switch (prim) {
  case SWI_CHECK:
  case SWI_PRINT: return 0;
  case SWI_QR:
  case SWI_SPARSE_DETERMINANT:
  case SWI_EIGH: return 2;
  case SWI_LU:
  case SWI_SVD: return 3;
  case SWI_SORT: return n_in;
  case SWI_IF: return params->branch.on_true->outputs.count;
  case SWI_WHILE: return params->loop.body->outputs.count;
  case SWI_SCAN: return params->scan.body->outputs.count;
  case SWI_CALL: return params->call.graph->outputs.count;
  default: return 1;
  }
}

sw_status swi_infer(swi_prim prim, const swi_params *params, int n_in, const swi_type *const *in,
                    swi_type *out) {
  const swi_prim_info *info = &swi_prims[prim];
  if (info->n_operands >= 0 && n_in != info->n_operands)
    return swi_refuse("%s takes %d operands, not %d", info->name, info->n_operands, n_in);
  if (n_in == 0 && info->n_operands < 0 && !swi_has_trait(prim, SWI_TRAIT_NESTS))
    return swi_refuse("%s needs at least one operand", info->name);
  if (n_in > 0) SWI_TRY(swi_require_dtype("the operand", in[0]->dtype, info->dtypes));

  const swi_inference op = {prim, params, n_in, in, out};
  if (swi_is_elementwise(prim)) return swi_infer_elementwise(&op);
  SWI_TRY(rules[prim](&op));
  for (int i = swi_result_count(prim, params, n_in); i--;) SWI_TRY(swi_type_check(&out[i]));
  return SW_OK;
}

sw_status swi_require_agreement(bool holds, const char *complaint, const swi_type *a,
                                const swi_type *b) {
  if (holds) return SW_OK;
  return swi_refuse("%s: %s and %s", complaint, swi_type_name(a).text, swi_type_name(b).text);
}

sw_status swi_require_axis(int64_t axis, int rank) {
  int resolved = 0;
  if (axis < 0) return swi_refuse("axis %" PRId64 " is negative", axis);
  return swi_resolve_axis(axis, rank, &resolved);
}

sw_status swi_require_axes(sw_ints axes, int rank, bool ascending) {
  if (axes.count < 0 || (axes.count && !axes.items)) return swi_refuse("the axes are missing");
  for (int i = 0; i < axes.count; i++) {
    SWI_TRY(swi_require_axis(axes.items[i], rank));
    if (swi_ints_find(axes, axes.items[i]) != i)
      return swi_refuse("axis %d is named twice", (int)axes.items[i] + swi_origin());
    if (ascending && i && axes.items[i] < axes.items[i - 1]) return swi_refuse("axes must ascend");
  }
  return SW_OK;
}

sw_status swi_require_entries(const char *what, sw_ints list, int count, int64_t least) {
  if (list.count != count || (count && !list.items))
    return swi_refuse("%s needs %d entries, not %d", what, count, list.count);
  for (int i = 0; i < count; i++)
    if (list.items[i] < least || list.items[i] > SWI_MAX_ELEMENTS)
      return swi_refuse("%s %s has an entry out of range", what, swi_shape_name(list).text);
  return SW_OK;
}

int64_t swi_padded_size(int64_t size, int64_t gap, int64_t low, int64_t high) {
  int64_t gaps = 0;
  if (size > 1 && (__builtin_mul_overflow(size - 1, gap, &gaps) || gaps > SWI_MAX_ELEMENTS))
    return -1;
  return size + gaps + low + high;
}
