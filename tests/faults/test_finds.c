/* What the fuzzers have found. */
#include "faults/programs.h"

/* `f` gives `expected` eagerly and on each back end. */
static void check_everywhere(sw_callback f, sw_value x, sw_value expected) {
  assert_same(f(x, NULL), expected, 0);
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    assert_same(sw_call(sw_jit(FN(f)), x), expected, 0);
  }
}

static sw_value gather_with_no_index(sw_value x, void *data) {
  return sw_prim_gather(
      x, sw_zeros(SW_INTS(130, 0), SW_I32), SW_INTS(1),
      SW_OPTIONS(sw_window_axes, .collapsed_axes = SW_INTS(0), .index_vector_axis = 1));
}

/* Its offsets are one zero, seen 130 times. */
static void a_gather_by_empty_index_vectors(void **state) {
  check_everywhere(gather_with_no_index, start_vector(), sw_fill(0.5, SW_INTS(130), SW_F64));
}

static sw_value convolve_padding(sw_value kernel, void *data) {
  return sw_conv1d(sw_zeros(SW_INTS(1, 1, 0), SW_F64), kernel, SW_INTS(1), SW_INTS(1), SW_INTS(1),
                   1, SW_PRECISION_HIGHEST);
}

/* Padding is zeros like any other, and zero times infinity is NaN. */
static void a_convolution_of_padding_alone(void **state) {
  sw_value kernel = ARRAY(SW_F64, SW_INTS(2, 1, 2), 1, 2, INFINITY, 3);
  assert_values(convolve_padding(kernel, NULL), 0, NAN);
  assert_ok(sw_use_backend(SW_NATIVE));
  assert_values(sw_call(sw_jit(FN(convolve_padding)), kernel), 0, NAN);
}

static sw_value convolve_far_apart(sw_value x, void *data) {
  sw_ints far = SW_INTS(INT64_C(1) << 48);
  return sw_conv1d(x, x, far, far, SW_INTS(1), 1, SW_PRECISION_HIGHEST);
}

/* The result has three elements, but the padded input would have 2^49. */
static void a_convolution_whose_padding_is_past_the_limit(void **state) {
  sw_graph graph = sw_trace(FN(convolve_far_apart), sw_zeros(SW_INTS(1, 1, 1), SW_F64));
  assert_int_equal(sw_check(graph), SW_ERR_LIMIT);
}

static sw_value one(sw_value x, void *data) { return SCALAR(SW_F64, 1); }

/* Its graph has no inputs. Only clang's UBSan sees the fault, so tools/test-c.sh uses that too. */
static void a_derivative_along_nothing(void **state) {
  sw_value nothing = sw_list(0, NULL, NULL);
  assert_values(sw_call(sw_pushforward(FN(one), nothing), nothing), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_gather_by_empty_index_vectors), TEST(a_convolution_of_padding_alone),
      TEST(a_convolution_whose_padding_is_past_the_limit), TEST(a_derivative_along_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
