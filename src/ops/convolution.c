/* Convolutions. */
#include <swage/convolution.h>

#include "ops/elementwise.h"
#include "ops/integers.h"

/* An argument with one entry for all spatial axes, or one for each. */
static sw_status per_axis(const char *name, sw_ints given, int count, int64_t least,
                          swi_axes *all) {
  if ((given.count != 1 && given.count != count) || !given.items)
    return swi_refuse("`%s` needs one entry, or one for each of %d spatial axes, not %d", name,
                      count, given.count);
  all->count = count;
  for (int i = 0; i < count; i++) {
    all->items[i] = given.items[given.count == 1 ? 0 : i];
    if (all->items[i] < least)
      return swi_refuse("`%s` must be at least %lld, not %lld", name, (long long)least,
                        (long long)all->items[i]);
  }
  return SW_OK;
}

static sw_value conv(int spatial, sw_value x, sw_value kernel, sw_ints stride, sw_ints padding,
                     sw_ints dilation, int groups, sw_precision precision) {
  sw_value operands[] = {x, kernel};
  SWI_NEED(swi_promote_to_numbers(2, operands));
  if (sw_rank(x) != spatial + 2 || sw_rank(kernel) != spatial + 2)
    return swi_invalid("`x` and `kernel` need %d axes each, not %s and %s", spatial + 2,
                       swi_value_name(x).text, swi_value_name(kernel).text);
  swi_axes strides, amounts, spacing;
  SWI_NEED(per_axis("stride", stride, spatial, 1, &strides));
  SWI_NEED(per_axis("padding", padding, spatial, 0, &amounts));
  SWI_NEED(per_axis("dilation", dilation, spatial, 1, &spacing));
  static const int64_t ones[] = {1, 1, 1};
  swi_params params = {.convolution = {.strides = swi_ints(&strides),
                                       .low = swi_ints(&amounts),
                                       .high = swi_ints(&amounts),
                                       .x_dilation = {spatial, ones},
                                       .kernel_dilation = swi_ints(&spacing),
                                       .feature_groups = groups,
                                       .batch_groups = 1,
                                       .precision = (int)precision}};
  return swi_bind_exact(SWI_CONVOLUTION, &params, 2, operands);
}

sw_value sw_conv1d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding, sw_ints dilation,
                   int groups, sw_precision precision) {
  return SWI_OP("conv1d", conv(1, x, kernel, stride, padding, dilation, groups, precision));
}

sw_value sw_conv2d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding, sw_ints dilation,
                   int groups, sw_precision precision) {
  return SWI_OP("conv2d", conv(2, x, kernel, stride, padding, dilation, groups, precision));
}

sw_value sw_conv3d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding, sw_ints dilation,
                   int groups, sw_precision precision) {
  return SWI_OP("conv3d", conv(3, x, kernel, stride, padding, dilation, groups, precision));
}

/* The caller's axes in the primitive's order: `first`, `second`, then the spatial ones. */
static sw_status layout(const char *name, int rank, int first, int second, sw_ints spatial,
                        swi_axes *order) {
  if (spatial.count < 0 || spatial.count != rank - 2 || (spatial.count > 0 && !spatial.items))
    return swi_refuse("%s has %d axes, which is not 2 more than its %d spatial axes", name, rank,
                      spatial.count);
  swi_axes given = {rank, {first, second}};
  for (int i = 0; i < spatial.count; i++) given.items[2 + i] = spatial.items[i];
  if (swi_resolve_axes(swi_ints(&given), rank, order) == SW_OK) return SW_OK;
  return swi_add_context("%s", name);
}

static sw_value convolution(sw_value x, sw_value kernel, const sw_convolution_options *given) {
  sw_value operands[] = {x, kernel};
  sw_convolution_options options;
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, 2, operands));
  SWI_NEED(swi_read_options(given, &options, sizeof options));
  swi_axes x_order, kernel_order, output_order;
  SWI_NEED(layout("`x`", sw_rank(x), options.x_batch_axis, options.x_feature_axis,
                  options.x_spatial_axes, &x_order));
  SWI_NEED(layout("`kernel`", sw_rank(kernel), options.kernel_output_feature_axis,
                  options.kernel_input_feature_axis, options.kernel_spatial_axes, &kernel_order));
  SWI_NEED(layout("the result", sw_rank(x), options.output_batch_axis, options.output_feature_axis,
                  options.output_spatial_axes, &output_order));

  operands[0] = swi_transpose(operands[0], swi_ints(&x_order));
  operands[1] = swi_transpose(operands[1], swi_ints(&kernel_order));
  swi_params params = {.convolution = {.strides = options.window_strides,
                                       .low = options.padding_low,
                                       .high = options.padding_high,
                                       .x_dilation = options.x_dilation,
                                       .kernel_dilation = options.kernel_dilation,
                                       .feature_groups = options.feature_group_count,
                                       .batch_groups = options.batch_group_count,
                                       .precision = (int)options.precision}};
  swi_axes inverse = {.count = output_order.count};
  for (int i = 0; i < output_order.count; i++) inverse.items[output_order.items[i]] = i;
  return swi_transpose(swi_bind1(SWI_CONVOLUTION, &params, 2, operands), swi_ints(&inverse));
}

sw_value sw_prim_convolution(sw_value x, sw_value kernel, const sw_convolution_options *options) {
  return SWI_OP("prim_convolution", convolution(x, kernel, options));
}
