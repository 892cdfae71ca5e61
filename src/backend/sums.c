/* Which sums of f32 are too long for a back end. */
#include "backend/sums.h"

enum {
  /* Every back end sums a convolution in blocks of a hundred terms or more. */
  SHORT_CONVOLUTION = 128 * SWI_SHORT_SUM,
  /* A scatter of more slices than this is widened too where that costs little. */
  FEW_SLICES = 256
};

int64_t swi_term_count(const swi_params *params, const swi_type *lhs) {
  int64_t terms = 1;
  for (int i = 0; i < params->dot.lhs_contracting.count; i++)
    terms *= lhs->shape[params->dot.lhs_contracting.items[i]];
  return terms;
}

static bool is_long_scatter(const swi_params *params, const swi_type *x, int64_t count) {
  if (!params->scatter.add || params->scatter.unique) return false;
  return count > SWI_SHORT_SUM || (count > FEW_SLICES && count >= x->shape[params->scatter.axis]);
}

bool swi_is_long_sum(swi_prim prim, const swi_params *params, const swi_type *lhs,
                     const swi_type *rhs) {
  if (lhs->dtype != SW_F32) return false;
  switch (prim) {
  case SWI_SCATTER: return is_long_scatter(params, lhs, rhs->shape[0]);
  case SWI_DOT_GENERAL: return swi_term_count(params, lhs) > SWI_SHORT_SUM;
  case SWI_CONVOLUTION:
    return params->convolution.precision == SWI_PRECISION_HIGHEST && rhs->shape[0] > 0 &&
           swi_element_count(rhs) / rhs->shape[0] > SHORT_CONVOLUTION;
  default: return false;
  }
}
