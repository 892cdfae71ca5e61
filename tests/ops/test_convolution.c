/* Convolutions: their arguments, layouts and errors. */
#include "support/check.h"

static sw_value signal(void) { return ARRAY(SW_F32, SW_INTS(1, 1, 5), 1, 2, 3, 4, 5); }
static sw_value taps(void) { return ARRAY(SW_I32, SW_INTS(1, 1, 2), 1, 10); }

static sw_value filter(int64_t stride, int64_t padding, int64_t dilation, int groups) {
  return sw_conv1d(signal(), taps(), SW_INTS(stride), SW_INTS(padding), SW_INTS(dilation), groups,
                   SW_PRECISION_HIGHEST);
}

static void slides_the_kernel_unflipped(void **state) {
  assert_type(filter(1, 0, 1, 1), "f32[1,1,4]");
  assert_values(filter(1, 0, 1, 1), 21, 32, 43, 54);
  assert_values(filter(2, 1, 1, 1), 10, 32, 54);
  assert_values(filter(1, 0, 3, 1), 41, 52);
  assert_values(filter((int64_t)1 << 47, 0, 1, 1), 21);
  assert_type(filter(1, 0, 5, 1), "f32[1,1,0]");
}

static void takes_one_entry_or_one_per_axis(void **state) {
  sw_value x = sw_ones(SW_INTS(1, 2, 3, 4, 2), SW_F64),
           kernel = sw_ones(SW_INTS(2, 1, 2, 2, 2), SW_F64);
  sw_value y =
      sw_conv3d(x, kernel, SW_INTS(3, 2, 1), SW_INTS(1, 0, 0), SW_INTS(1), 2, SW_PRECISION_HIGH);
  assert_type(y, "f64[1,2,2,2,1]");
  assert_values(y, 4, 4, 4, 4, 4, 4, 4, 4);
  assert_error(sw_conv3d(x, kernel, SW_INTS(1, 1), SW_INTS(0), SW_INTS(1), 2, SW_PRECISION_HIGH),
               "conv3d: `stride` needs one entry");
  assert_error(sw_conv2d(x, kernel, SW_INTS(1), SW_INTS(0), SW_INTS(1), 2, SW_PRECISION_HIGH),
               "need 4 axes each");
}

static void refuses_steps_and_groups_that_do_not_fit(void **state) {
  assert_error(filter(0, 0, 1, 1), "`stride` must be at least 1, not 0");
  assert_error(filter(1, -1, 1, 1), "`padding` must be at least 0");
  assert_error(filter(1, 0, 1, 2), "groups");
  assert_error(filter(1, 0, 1, 0), "group counts");
  assert_error(filter(1, INT64_MAX, 1, 1), "conv1d: ");
}

static void the_primitive_takes_any_layout(void **state) {
  /* x is (spatial, feature, batch), the kernel (spatial, input, output), and the result (batch,
   * spatial, feature). */
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 1, 1), 1, 2);
  sw_value kernel = ARRAY(SW_F64, SW_INTS(2, 1, 2), 1, 100, 10, 1000);
  sw_convolution_options options = {
      .struct_size = sizeof options,
      .x_batch_axis = -1,
      .x_feature_axis = 1,
      .x_spatial_axes = SW_INTS(0),
      .kernel_input_feature_axis = 1,
      .kernel_output_feature_axis = 2,
      .kernel_spatial_axes = SW_INTS(0),
      .output_batch_axis = 0,
      .output_feature_axis = 2,
      .output_spatial_axes = SW_INTS(1),
      .window_strides = SW_INTS(1),
      .padding_low = SW_INTS(0),
      .padding_high = SW_INTS(1),
      .x_dilation = SW_INTS(2),
      .kernel_dilation = SW_INTS(1),
      .feature_group_count = 1,
      .batch_group_count = 1,
  };
  assert_same(sw_prim_convolution(x, kernel, &options),
              ARRAY(SW_F64, SW_INTS(1, 3, 2), 1, 100, 20, 2000, 2, 200), 0);
  assert_error(sw_prim_convolution(x, sw_convert(kernel, SW_F32), &options), "prim_convolution: ");
  options.output_batch_axis = 2;
  assert_error(sw_prim_convolution(x, kernel, &options), "the result: ");
  assert_error(sw_prim_convolution(x, kernel, NULL), "spatial axes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(slides_the_kernel_unflipped),
      TEST(takes_one_entry_or_one_per_axis),
      TEST(refuses_steps_and_groups_that_do_not_fit),
      TEST(the_primitive_takes_any_layout),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
