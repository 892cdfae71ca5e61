/* Lowering products, convolutions and factorisations. */
#include "backend/stablehlo/rules.h"
#include "backend/sums.h"
#include "base/error.h"

static const char *const precisions[] = {[SWI_PRECISION_HIGHEST] = "HIGHEST",
                                         [SWI_PRECISION_HIGH] = "HIGH",
                                         [SWI_PRECISION_DEFAULT] = "DEFAULT"};

/* XLA's f64 products take some three times as long as the host's kernel, which repays the call and
 * the copy of its result from about this many multiplications. */
static const double KERNEL_PRODUCT_WORK = 1 << 17;

static bool kernel_is_faster(const swi_hlo *hlo, const swi_hlo_use *use) {
  if (hlo->standalone || !swi_is_host(hlo->device) || use->out[0].dtype != SW_F64) return false;
  double inner = (double)swi_term_count(use->params, use->stmt->in[0]->type);
  return inner >= 8 &&
         inner * (double)swi_element_count(use->stmt->out[0].type) >= KERNEL_PRODUCT_WORK;
}

typedef swi_hlo_value product(swi_hlo *hlo, swi_hlo_value like, const swi_params *p,
                              swi_hlo_value lhs, swi_hlo_value rhs);

/* Booleans are counted in f32, which never wraps round to zero. */
static void lower_product(swi_hlo *hlo, const swi_hlo_use *use, product *write) {
  swi_hlo_value like = use->out[0];
  if (swi_hlo_is_empty(use->in[0]) || swi_hlo_is_empty(use->in[1])) {
    use->out[0] = swi_hlo_integer(hlo, like, 0);
    return;
  }
  sw_dtype dtype = like.dtype == SW_BOOL ? SW_F32 : like.dtype;
  swi_hlo_value lhs = swi_hlo_convert(hlo, use->in[0], dtype);
  swi_hlo_value rhs = swi_hlo_convert(hlo, use->in[1], dtype);
  swi_hlo_value result = write(hlo, swi_hlo_as(like, dtype), use->params, lhs, rhs);
  use->out[0] = swi_hlo_convert(hlo, result, like.dtype);
}

static swi_hlo_value write_dot(swi_hlo *hlo, swi_hlo_value like, const swi_params *p,
                               swi_hlo_value lhs, swi_hlo_value rhs) {
  const char *precision = precisions[p->dot.precision];
  return swi_hlo_op(hlo, like,
                    "stablehlo.dot_general $v, $v, batching_dims = [$l] x [$l], "
                    "contracting_dims = [$l] x [$l], precision = [$s, $s] : $f",
                    lhs, rhs, p->dot.lhs_batch, p->dot.rhs_batch, p->dot.lhs_contracting,
                    p->dot.rhs_contracting, precision, precision);
}

static void lower_dot_general(swi_hlo *hlo, const swi_hlo_use *use) {
  if (kernel_is_faster(hlo, use))
    swi_hlo_call_kernel(hlo, use);
  else
    lower_product(hlo, use, write_dot);
}

static swi_hlo_value write_convolution(swi_hlo *hlo, swi_hlo_value like, const swi_params *p,
                                       swi_hlo_value x, swi_hlo_value kernel) {
  swi_axes range = swi_axis_range(p->convolution.strides.count);
  sw_ints spatial = swi_ints(&range);
  const char *comma = spatial.count ? ", " : "", *precision = precisions[p->convolution.precision];
  swi_hlo_value result =
      swi_hlo_op(hlo, like,
                 "stablehlo.convolution($v, $v) "
                 "dim_numbers = [b, f$s$l]x[o, i$s$l]->[b, f$s$l], "
                 "window = {stride = [$l], lhs_dilate = [$l], rhs_dilate = [$l], pad = [",
                 x, kernel, comma, spatial, comma, spatial, comma, spatial, p->convolution.strides,
                 p->convolution.x_dilation, p->convolution.kernel_dilation);
  for (int i = 0; i < spatial.count; i++)
    swi_hlo_put(hlo, "$s[$z, $z]", i ? ", " : "", p->convolution.low.items[i],
                p->convolution.high.items[i]);
  swi_hlo_put(hlo,
              "]} {feature_group_count = $d : i64, batch_group_count = $d : i64, precision_config "
              "= [#stablehlo<precision $s>, #stablehlo<precision $s>]} : ($t, $t) -> $t",
              p->convolution.feature_groups, p->convolution.batch_groups, precision, precision, x,
              kernel, result);
  return result;
}

static void lower_convolution(swi_hlo *hlo, const swi_hlo_use *use) {
  lower_product(hlo, use, write_convolution);
}

/* XLA's own factorisations are 3 to 400 times slower than the kernels, and it has no LU. */
static void lower_factorisation(swi_hlo *hlo, const swi_hlo_use *use) {
  if (hlo->device.platform == SW_CPU) {
    swi_hlo_call_kernel(hlo, use);
    return;
  }
  swi_record(SW_ERR_DEVICE, "`%s` must be decomposed to run on %s", swi_prims[use->stmt->prim].name,
             swi_device_name(hlo->device).text);
  hlo->failed = true;
}

swi_hlo_rules swi_hlo_linalg_rules = {
    [SWI_DOT_GENERAL] = lower_dot_general, [SWI_CONVOLUTION] = lower_convolution,
    [SWI_CHOLESKY] = lower_factorisation,  [SWI_TRIANGULAR_SOLVE] = lower_factorisation,
    [SWI_LU] = lower_factorisation,        [SWI_QR] = lower_factorisation,
    [SWI_SVD] = lower_factorisation,       [SWI_EIGH] = lower_factorisation,
};
