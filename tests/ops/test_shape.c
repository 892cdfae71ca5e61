/* Reshaping, broadcasting, joining, slicing, padding and bitcasts. */
#include "ops/expect.h"

static void reshape_follows_the_convention(void **state) {
  use_f32();
  (void)state;
  sw_value m = counting(SW_I32, SW_INTS(2, 3));
  expect(sw_reshape(m, SW_INTS(-1, 2)), "i32[3,2]", 1, 2, 3, 4, 5, 6);
  expect(sw_reshape_as(m, SW_INTS(3, 2), SW_R_CONVENTION), "i32[3,2]", 1, 5, 4, 3, 2, 6);
  expect(sw_flatten(sw_real(2)), "f32[1]", 2);
  expect_empty(sw_flatten(sw_zeros(SW_INTS(3, 0), SW_F32)), "f32[0]");
  use_r_convention();
  expect(sw_flatten(m), "i32[6]", 1, 4, 2, 5, 3, 6);
  expect(sw_prim_reshape(m, SW_INTS(1, 3, 2)), "i32[1,3,2]", 1, 4, 2, 5, 3, 6);
  assert_error(sw_reshape(m, SW_INTS(4, -1)),
               "reshape: the 6 elements of i32[2,3] do not make shape (4,-1)");
  assert_error(sw_reshape(m, SW_INTS(-1, -1)), "more than one");
  assert_error(sw_reshape(m, SW_INTS(0, -1)), "any size");
  assert_error(sw_reshape(m, SW_INTS(-2, -3)), "negative");
  assert_error(sw_reshape(m, ((sw_ints){2, NULL})), "missing");
  assert_error(sw_reshape_as(m, SW_INTS(6), (sw_convention)7), "convention");
}

static void axes_come_and_go(void **state) {
  (void)state;
  sw_value x = counting(SW_F32, SW_INTS(1, 2, 1));
  expect(sw_squeeze(x, SW_ALL), "f32[2]", 1, 2);
  expect(sw_squeeze(x, SW_NONE), "f32[1,2,1]", 1, 2);
  expect(sw_squeeze(x, SW_INTS(-1)), "f32[1,2]", 1, 2);
  expect(sw_unsqueeze(VECTOR(SW_F32, 1, 2), SW_INTS(-1, 0)), "f32[1,2,1]", 1, 2);
  assert_error(sw_squeeze(x, SW_INTS(1)), "axis 1 of f32[1,2,1]");
  assert_error(sw_unsqueeze(x, SW_INTS(0, 0)), "twice");
  assert_error(sw_unsqueeze(x, ((sw_ints){30, (int64_t[30]){0}})), "limit");
  use_r_convention();
  assert_error(sw_squeeze(x, SW_INTS(1)), "axis 2 of");
}

static void transpose_and_reverse(void **state) {
  (void)state;
  sw_value m = counting(SW_I32, SW_INTS(2, 3));
  expect(sw_t(m), "i32[3,2]", 1, 4, 2, 5, 3, 6);
  expect(sw_transpose(counting(SW_I32, SW_INTS(2, 1, 3)), SW_INTS(-1, 0, 1)), "i32[3,2,1]", 1, 4, 2,
         5, 3, 6);
  expect(sw_rev(m, SW_ALL), "i32[2,3]", 6, 5, 4, 3, 2, 1);
  expect(sw_rev(m, SW_INTS(-1)), "i32[2,3]", 3, 2, 1, 6, 5, 4);
  expect(sw_rev(sw_int(1), SW_ALL), "i32[]", 1);
  assert_error(sw_t(VECTOR(SW_I32, 1)), "t: `x` must have 2 axes");
  assert_error(sw_transpose(m, SW_INTS(0)), "every axis");
  assert_error(sw_rev(m, SW_INTS(INT64_MIN)), "out of range");
}

static void broadcasting_lines_up_by_convention(void **state) {
  use_f32();
  (void)state;
  sw_value v = VECTOR(SW_I32, 1, 2, 3);
  expect(sw_broadcast_to(v, SW_INTS(2, 3)), "i32[2,3]", 1, 2, 3, 1, 2, 3);
  expect(sw_broadcast_to_as(v, SW_INTS(3, 2), SW_R_CONVENTION), "i32[3,2]", 1, 1, 2, 2, 3, 3);
  assert_error(sw_broadcast_to(v, SW_INTS(3, 2)), "broadcast_to:");
  assert_error(sw_broadcast_to(v, SW_NONE), "broadcast_to:");
  expect(
      sw_prim_broadcast_in_axes(counting(SW_I32, SW_INTS(2, 2)), SW_INTS(2, 1, 2), SW_INTS(2, 0)),
      "i32[2,1,2]", 1, 3, 2, 4);
  assert_error(sw_prim_broadcast_in_axes(v, SW_INTS(3, 2), SW_INTS(1)), "does not broadcast");
  assert_error(sw_prim_broadcast_in_axes(v, SW_INTS(3, 2), SW_NONE), "each axis");
  expect_empty(
      sw_at(sw_broadcast_arrays(SW_LIST(VECTOR(SW_F32, 1), sw_zeros(SW_INTS(0), SW_I8))), 0),
      "f32[0]");
  expect(sw_at(sw_broadcast_scalars(SW_LIST(v, sw_real(2))), 1), "f32[3]", 2, 2, 2);
  assert_error(sw_broadcast_scalars(SW_LIST(v, VECTOR(SW_I32, 1))), "one shape");
  assert_error(sw_broadcast_arrays(sw_list(0, NULL, NULL)), "at least one");
  expect(sw_at(sw_promote_to_common(SW_LIST(v, SCALAR(SW_F64, 1))), 0), "f64[3]", 1, 2, 3);
  use_r_convention();
  expect(sw_at(sw_broadcast_arrays(SW_LIST(v, sw_zeros(SW_INTS(1, 2), SW_F32))), 0), "i32[3,2]", 1,
         2, 3, 1, 2, 3);
}

static void joining_promotes_and_fills_with_scalars(void **state) {
  use_f32();
  (void)state;
  sw_value v = VECTOR(SW_I32, 1, 2), m = counting(SW_I32, SW_INTS(2, 2));
  expect(sw_concatenate(SW_LIST(v, sw_real(0.5), sw_null()), SW_FLAT), "f32[3]", 1, 2, 0.5);
  expect(sw_concatenate(SW_LIST(sw_int(1), sw_int(2)), -1), "i32[2]", 1, 2);
  expect(sw_concatenate(SW_LIST(m, sw_int(0)), 1), "i32[2,3]", 1, 2, 0, 3, 4, 0);
  expect(sw_rbind(SW_LIST(v, sw_int(9), m)), "i32[4,2]", 1, 2, 9, 9, 1, 2, 3, 4);
  expect(sw_cbind(SW_LIST(sw_int(9), v)), "i32[2,2]", 9, 1, 9, 2);
  expect(sw_cbind(SW_LIST(sw_int(1), sw_int(2))), "i32[1,2]", 1, 2);
  assert_error(sw_concatenate(SW_LIST(m, m), SW_FLAT), "an axis must be given");
  assert_error(sw_concatenate(SW_LIST(m, v), 0), "concatenate:");
  assert_error(sw_rbind(SW_LIST(v, VECTOR(SW_I32, 1, 2, 3))), "rbind:");
  assert_error(sw_prim_concatenate(SW_LIST(v, VECTOR(SW_F32, 1)), 0), "prim_concatenate:");
  assert_error(sw_concatenate(v, 0), "list");
}

static void slices_count_by_convention(void **state) {
  (void)state;
  sw_value v = counting(SW_I32, SW_INTS(6));
  expect(sw_static_slice(v, SW_INTS(1), SW_INTS(5), SW_INTS(2)), "i32[2]", 2, 4);
  expect(sw_static_slice(v, SW_INTS(1), SW_INTS(5), SW_INTS(INT64_MAX)), "i32[1]", 2);
  expect(sw_prim_dynamic_slice(v, SW_LIST(SCALAR(SW_U64, 0x1p63)), SW_INTS(2)), "i32[2]", 5, 6);
  use_r_convention();
  expect(sw_static_slice(v, SW_INTS(1), SW_INTS(5), SW_INTS(2)), "i32[3]", 1, 3, 5);
  expect_empty(sw_static_slice(v, SW_INTS(7), SW_INTS(6), SW_INTS(2)), "i32[0]");
  expect(sw_prim_dynamic_slice(v, SW_LIST(sw_int(2)), SW_INTS(2)), "i32[2]", 2, 3);
  expect(sw_prim_dynamic_slice(v, SW_LIST(SCALAR(SW_U8, 0)), SW_INTS(2)), "i32[2]", 1, 2);
  expect(sw_prim_dynamic_update_slice(v, VECTOR(SW_I32, 8, 9), SW_LIST(sw_int(6))), "i32[6]", 1, 2,
         3, 4, 8, 9);
  assert_error(sw_static_slice(v, SW_INTS(0), SW_INTS(5), SW_INTS(1)),
               "0 to 5 is no slice of axis 1");
  assert_error(sw_static_slice(v, SW_INTS(1), SW_INTS(7), SW_INTS(1)), "no slice");
  assert_error(sw_static_slice(v, SW_INTS(1), SW_INTS(2), SW_INTS(0)), "strides");
  assert_error(sw_static_slice(v, SW_ALL, SW_INTS(2), SW_INTS(1)), "one entry per axis");
  assert_error(sw_prim_dynamic_slice(v, SW_LIST(sw_real(2)), SW_INTS(2)), "prim_dynamic_slice:");
  assert_error(sw_prim_dynamic_slice(v, SW_LIST(sw_int(2)), SW_INTS(7)), "prim_dynamic_slice:");
}

static void padding_is_like_x(void **state) {
  (void)state;
  sw_value v = VECTOR(SW_F32, 1, 2, 3);
  expect(sw_pad(v, 0, SW_INTS(1), SW_INTS(-1), SW_NONE), "f32[3]", 0, 1, 2);
  expect(sw_pad(v, 9, SW_INTS(-1), SW_INTS(0), SW_INTS(1)), "f32[4]", 9, 2, 9, 3);
  assert_error(sw_prim_pad(v, sw_int(0), SW_INTS(1), SW_INTS(1), SW_INTS(0)), "prim_pad:");
  assert_error(sw_pad(VECTOR(SW_I32, 1), 0.0, SW_INTS(1), SW_INTS(1), SW_NONE), "pad:");
  assert_error(sw_pad(v, v, SW_INTS(1), SW_INTS(1), SW_NONE), "scalar");
  assert_error(sw_pad(v, 0, SW_INTS(INT64_MAX), SW_INTS(INT64_MAX), SW_NONE), "pad:");
  assert_error(sw_pad(v, 0, SW_INTS(-2), SW_INTS(-2), SW_NONE), "pad:");
}

static void bitcasts_put_low_bytes_first(void **state) {
  (void)state;
  sw_value words = VECTOR(SW_I32, 0x04030201, -2);
  expect(sw_bitcast_convert(SCALAR(SW_F32, 1), SW_U32), "ui32[]", 0x3f800000);
  expect(sw_bitcast_convert(words, SW_I8), "i8[2,4]", 1, 2, 3, 4, -2, -1, -1, -1);
  expect(sw_bitcast_convert(sw_bitcast_convert(words, SW_I8), SW_I32), "i32[2]", 0x04030201, -2);
  expect(sw_bitcast_convert(VECTOR(SW_U32, 0, 0xbff00000), SW_F64), "f64[]", -1);
  use_r_convention();
  expect(sw_bitcast_convert(words, SW_I8), "i8[4,2]", 1, 2, 3, 4, -2, -1, -1, -1);
  expect(sw_bitcast_convert(sw_bitcast_convert(words, SW_U16), SW_I32), "i32[2]", 0x04030201, -2);
  assert_error(sw_bitcast_convert(VECTOR(SW_I8, 1, 2), SW_I32), "first axis of size 4");
  assert_error(sw_bitcast_convert(words, SW_BOOL), "bool");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(reshape_follows_the_convention),
      TEST(axes_come_and_go),
      TEST(transpose_and_reverse),
      TEST(broadcasting_lines_up_by_convention),
      TEST(joining_promotes_and_fills_with_scalars),
      TEST(slices_count_by_convention),
      TEST(padding_is_like_x),
      TEST(bitcasts_put_low_bytes_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
