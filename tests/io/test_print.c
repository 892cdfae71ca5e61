/* The printed form of arrays, and printing from programs. */
#include <stdio.h>

#include "support/check.h"

#define assert_prints(x, text) assert_string_equal(formatted(x, NULL), text)
#define TRUNCATED " ... [output was truncated; a max_rows of -1 shows all]\n"

static const char *formatted(sw_value x, const sw_format_options *options) {
  sw_value text = sw_format(x, options);
  assert_ok(sw_check(text));
  return sw_text_of(text);
}

static sw_value counting(sw_ints shape) {
  int32_t values[64];
  for (int i = 0; i < 64; i++) values[i] = i + 1;
  return sw_array(values, SW_I32, shape);
}

static void r_has_a_header_and_counts_from_one(void **state) {
  use_f32();
  sw_value matrix = ARRAY(SW_F64, SW_INTS(2, 2), 0.25, 12, -3, NAN);
  sw_value blocks = counting(SW_INTS(2, 2, 1, 3));
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_prints(matrix, "AnvlArray\n  0.2500 12.0000\n -3.0000     nan\n[ CPUf64{2,2} ] \n");
  assert_string_equal(formatted(blocks, SW_OPTIONS(sw_format_options, .omit_header = true)),
                      "(1,1,.,.) =\n 1 2 3\n\n(1,2,.,.) =\n 4 5 6\n\n(2,1,.,.) =\n 7 8 9\n\n"
                      "(2,2,.,.) =\n 10 11 12\n[ CPUi32{2,2,1,3} ] \n");
  assert_prints(sw_real(0.5), "RData\n 0.5000\n[ double{} printed at f32 ]\n");
}

static void scalars_vectors_and_empty_arrays(void **state) {
  assert_prints(SCALAR(SW_BOOL, 1), " 1\n[ CPUbool{} ]\n");
  assert_prints(VECTOR(SW_I8, -128, 7), " -128\n    7\n[ CPUi8{2} ]\n");
  assert_prints(counting(SW_INTS(2, 0, 3)), "[ CPUi32{2,0,3} ]\n");
}

static void integers_keep_all_their_digits(void **state) {
  assert_prints(sw_array(&(uint64_t){UINT64_MAX}, SW_U64, SW_NONE),
                " 18446744073709551615\n[ CPUui64{} ]\n");
  assert_prints(sw_array(&(int64_t){INT64_MIN}, SW_I64, SW_NONE),
                " -9223372036854775808\n[ CPUi64{} ]\n");
}

static void floats_take_the_first_notation_that_fits(void **state) {
  assert_prints(VECTOR(SW_F32, 999999, -INFINITY, 1234567),
                "     999999\n       -inf\n 1.2346e+06\n[ CPUf32{3} ]\n");
  assert_prints(VECTOR(SW_F64, 0, 0.001), " 0.0000\n 0.0010\n[ CPUf64{2} ]\n");
  assert_prints(VECTOR(SW_F64, 150000000.5, 0, -2e8),
                "1e+08 *\n  1.5000\n  0.0000\n -2.0000\n[ CPUf64{3} ]\n");
  assert_prints(VECTOR(SW_F64, 2e-7, 3.5e-7), "1e-07 *\n 2.0000\n 3.5000\n[ CPUf64{2} ]\n");
  assert_prints(VECTOR(SW_F64, 2e-312, 3e-312), "1e-312 *\n 2.0000\n 3.0000\n[ CPUf64{2} ]\n");
  assert_prints(VECTOR(SW_F64, 2e-7, 3.5), " 2.0000e-07\n 3.5000e+00\n[ CPUf64{2} ]\n");
  assert_prints(SCALAR(SW_F64, 2e-7), " 2.0000e-07\n[ CPUf64{} ]\n");
}

static void limits_split_and_cut(void **state) {
  sw_value wide = counting(SW_INTS(2, 5)), blocks = counting(SW_INTS(2, 2, 1));
  assert_string_equal(
      formatted(wide, SW_OPTIONS(sw_format_options, .max_width = 9)),
      "Columns 0 to 2\n  1  2  3\n  6  7  8\nColumns 3 to 4\n  4  5\n  9 10\n[ CPUi32{2,5} ]\n");
  assert_string_equal(formatted(wide, SW_OPTIONS(sw_format_options, .max_width = 9, .max_rows = 2)),
                      "Columns 0 to 2\n  1  2  3\n  6  7  8\n" TRUNCATED "[ CPUi32{2,5} ]\n");
  assert_string_equal(formatted(blocks, SW_OPTIONS(sw_format_options, .max_rows = 2)),
                      "(0,.,.) =\n 1\n 2\n" TRUNCATED "[ CPUi32{2,2,1} ]\n");
  assert_string_equal(formatted(blocks, SW_OPTIONS(sw_format_options, .max_rows_slice = 1)),
                      "(0,.,.) =\n 1\n\n(1,.,.) =\n 3\n" TRUNCATED "[ CPUi32{2,2,1} ]\n");
  sw_value tall = counting(SW_INTS(31));
  assert_non_null(strstr(formatted(tall, NULL), " 30\n" TRUNCATED));
  assert_non_null(strstr(formatted(tall, SW_OPTIONS(sw_format_options, .max_rows = -1)), " 31\n["));
}

static char printed[256];

static void collect(const char *text, void *data) {
  size_t used = strlen(data);
  (void)snprintf((char *)data + used, sizeof printed - used, "%s", text);
}

static sw_value below_two(sw_value i, void *data) { return sw_lt(i, 2); }

static sw_value print_and_count(sw_value i, void *data) { return sw_add(sw_print(i), 1); }

/* No result depends on the first print or the last. */
static sw_value noisy(sw_value i, void *data) {
  sw_print(sw_mul(sw_add(i, 3), 3));
  sw_value count = sw_while(i, sw_closure(below_two, NULL), sw_closure(print_and_count, NULL));
  sw_print(0.5);
  return count;
}

static void programs_print_in_order_at_every_run(void **state) {
  use_f32();
  sw_set_printer(collect, printed);
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    sw_fn f = sw_jit(sw_closure(noisy, NULL));
    for (int run = 0; run < 2; run++) {
      printed[0] = '\0';
      assert_values(sw_call(f, SCALAR(SW_I32, 0)), 2);
      assert_string_equal(printed, " 9\n[ i32{} ]\n 0\n[ i32{} ]\n 1\n[ i32{} ]\n"
                                   " 0.5000\n[ double{} printed at f32 ]\n");
    }
  }
  sw_set_printer(NULL, NULL);
}

static void print_returns_its_operand_and_obeys_its_limits(void **state) {
  printed[0] = '\0';
  sw_set_printer(collect, printed);
  assert_ok(sw_set_print_options(SW_OPTIONS(sw_format_options, .max_rows = 1)));
  assert_values(sw_print(VECTOR(SW_F32, 1, 2)), 1, 2);
  assert_string_equal(printed, " 1\n" TRUNCATED "[ f32{2} ]\n");
  assert_int_equal(sw_kind_of(sw_print(3)), SW_KIND_BARE);
  assert_ok(sw_set_print_options(NULL));
  sw_set_printer(NULL, NULL);
}

static void only_data_prints(void **state) {
  assert_error(sw_print(sw_null()), "print");
  assert_error(sw_format(sw_abstract(SW_F32, SW_NONE), NULL), "format");
  assert_error(sw_format(sw_error("earlier"), NULL), "earlier");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(r_has_a_header_and_counts_from_one),
      TEST(scalars_vectors_and_empty_arrays),
      TEST(integers_keep_all_their_digits),
      TEST(floats_take_the_first_notation_that_fits),
      TEST(limits_split_and_cut),
      TEST(programs_print_in_order_at_every_run),
      TEST(print_returns_its_operand_and_obeys_its_limits),
      TEST(only_data_prints),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
