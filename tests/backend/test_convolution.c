/* The kernel of convolution at sizes that reach each of its methods. */
#include "ops/matrices.h"
#include "support/scrambled.h"

/* Sums a slice of the padded x for each position in the kernel. */
static sw_value reference_conv2d(sw_value x, sw_value kernel, int64_t stride, int64_t groups) {
  x = swi_pad(x, sw_convert(0, sw_dtype_of(x)), SW_INTS(0, 0, 1, 1), SW_INTS(0, 0, 1, 1),
              SW_INTS(0, 0, 0, 0));
  int64_t n = sw_size(x, 0), o = sw_size(kernel, 0), c = sw_size(kernel, 1),
          taps = sw_size(kernel, 2);
  sw_value sum = sw_int(0);
  for (int64_t tap = 0; tap < taps * taps; tap++) {
    int64_t i = tap / taps, j = tap % taps;
    sw_value under = swi_slice(
        x, SW_INTS(0, 0, i, j),
        SW_INTS(n, c * groups, sw_size(x, 2) - taps + 1 + i, sw_size(x, 3) - taps + 1 + j),
        SW_INTS(1, 1, stride, stride));
    int64_t h = sw_size(under, 2), w = sw_size(under, 3);
    sw_value weights = swi_reshape(swi_columns(swi_rows(kernel, i, i + 1), j, j + 1),
                                   SW_INTS(groups, o / groups, c));
    sw_value part = swi_matmul(swi_insert_axis(weights, 0, n),
                               swi_reshape(under, SW_INTS(n, groups, c, h * w)));
    sum = sw_add(sum, swi_reshape(part, SW_INTS(n, o, h, w)));
  }
  return sum;
}

static void convolves_many_features_and_few(void **state) {
  static const struct {
    int64_t batch, in, out, size, taps, stride, groups;
  } layers[] = {{3, 1, 8, 14, 3, 1, 1},   {2, 30, 19, 9, 3, 1, 1}, {2, 6, 6, 21, 3, 1, 6},
                {1, 33, 1, 12, 3, 1, 1},  {2, 4, 6, 11, 4, 2, 2},  {1, 1, 1, 100, 2, 1, 1},
                {4, 16, 32, 12, 1, 1, 1}, {1, 240, 5, 3, 3, 1, 1}, {1, 480, 2, 17, 3, 1, 2},
                {2, 3, 70, 5, 2, 1, 1}};
  static const sw_dtype dtypes[] = {SW_F32, SW_F64, SW_I32};
  for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
    for (int d = 0; d < 3; d++) {
      sw_value x = scrambled_integers(
          dtypes[d], SW_INTS(layers[i].batch, layers[i].in, layers[i].size, layers[i].size + 1));
      sw_value kernel =
          scrambled_integers(dtypes[d], SW_INTS(layers[i].out, layers[i].in / layers[i].groups,
                                                layers[i].taps, layers[i].taps));
      assert_same(sw_conv2d(x, kernel, SW_INTS(layers[i].stride), SW_INTS(1), SW_INTS(1),
                            (int)layers[i].groups, SW_PRECISION_HIGHEST),
                  reference_conv2d(x, kernel, layers[i].stride, layers[i].groups), 0);
    }
  }
}

/* As in the gradient of a kernel: both operands are transposed views, and there are many terms. */
static void threads_share_the_terms_of_a_small_result(void **state) {
  sw_ints swap = SW_INTS(1, 0, 2, 3);
  sw_value x = sw_transpose(scrambled_floats(SW_F64, SW_INTS(60, 3, 10, 10)), swap);
  sw_value kernel = sw_transpose(scrambled_floats(SW_F64, SW_INTS(60, 11, 10, 10)), swap);
  sw_value results[2];
  for (int i = 0; i < 2; i++) {
    assert_ok(sw_set_threads(i == 0 ? 1 : 7));
    results[i] = sw_conv2d(x, kernel, SW_INTS(1), SW_INTS(1), SW_INTS(1), 1, SW_PRECISION_HIGHEST);
  }
  assert_same(results[1], results[0], 0);
  assert_same(results[1], reference_conv2d(x, kernel, 1, 1), 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(convolves_many_features_and_few),
      TEST(threads_share_the_terms_of_a_small_result),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
