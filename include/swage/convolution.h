/* Convolution as neural networks use the word: cross-correlation, with the kernel not flipped. */
#ifndef SWAGE_CONVOLUTION_H
#define SWAGE_CONVOLUTION_H

#include "linalg.h"

/* Slides `kernel` (C_out, C_in / groups, spatial) over `x` (N, C_in, spatial) to give
 * (N, C_out, spatial), at their common dtype. `stride`, `padding` (zeros, on both sides) and
 * `dilation` (of the kernel) each have one entry, or one per spatial axis. Along such an axis the
 * result's size is (size + 2 * padding - dilation * (kernel size - 1) - 1) / stride + 1. */
SW_API sw_value sw_conv1d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding,
                          sw_ints dilation, int groups, sw_precision precision);
SW_API sw_value sw_conv2d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding,
                          sw_ints dilation, int groups, sw_precision precision);
SW_API sw_value sw_conv3d(sw_value x, sw_value kernel, sw_ints stride, sw_ints padding,
                          sw_ints dilation, int groups, sw_precision precision);

/* The attributes of StableHLO's convolution. Each list has one entry per spatial axis. */
typedef struct sw_convolution_options {
  size_t struct_size;
  /* What each axis of the operands and of the result is for. */
  int x_batch_axis, x_feature_axis;
  sw_ints x_spatial_axes;
  int kernel_input_feature_axis, kernel_output_feature_axis;
  sw_ints kernel_spatial_axes;
  int output_batch_axis, output_feature_axis;
  sw_ints output_spatial_axes;

  sw_ints window_strides;
  sw_ints padding_low, padding_high;   /* of the dilated `x`; a negative amount trims */
  sw_ints x_dilation, kernel_dilation; /* the distance between neighbouring elements */
  /* The kernel's output features fall into groups. Each sees only its own part of the features of
   * `x`, or of its batch. At least one of the counts is 1. */
  int feature_group_count, batch_group_count;
  sw_precision precision;
} sw_convolution_options;

/* The general form, which does not promote. */
SW_API sw_value sw_prim_convolution(sw_value x, sw_value kernel,
                                    const sw_convolution_options *options);

#endif
