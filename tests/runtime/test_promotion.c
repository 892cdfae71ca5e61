/* Common dtypes, bare values and the rules of promotion. */
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#define ALL ((sw_value){0})

static void common_dtypes_match_the_table(void **state) {
  static const char *const rows[] = {"bool i8 i16 i32 i64 ui8 ui16 ui32 ui64 f32 f64",
                                     "i8 i8 i16 i32 i64 i16 i32 i64 - f32 f64",
                                     "i16 i16 i16 i32 i64 i16 i32 i64 - f32 f64",
                                     "i32 i32 i32 i32 i64 i32 i32 i64 - f32 f64",
                                     "i64 i64 i64 i64 i64 i64 i64 i64 - f32 f64",
                                     "ui8 i16 i16 i32 i64 ui8 ui16 ui32 ui64 f32 f64",
                                     "ui16 i32 i32 i32 i64 ui16 ui16 ui32 ui64 f32 f64",
                                     "ui32 i64 i64 i64 i64 ui32 ui32 ui32 ui64 f32 f64",
                                     "ui64 - - - - ui64 ui64 ui64 ui64 f32 f64",
                                     "f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 f64",
                                     "f64 f64 f64 f64 f64 f64 f64 f64 f64 f64 f64"};
  for (sw_dtype a = SW_BOOL; a <= SW_F64; a++) {
    char row[80] = "";
    for (sw_dtype b = SW_BOOL; b <= SW_F64; b++) {
      sw_dtype common;
      const char *name = sw_common_dtype(a, b, &common) == SW_OK ? sw_dtype_name(common) : "-";
      (void)snprintf(row + strlen(row), sizeof row - strlen(row), "%s%s", *row ? " " : "", name);
    }
    assert_string_equal(row, rows[a - SW_BOOL]);
  }
}

/* An array of the named dtype, or a literal written as in R. */
static sw_value operand(const char *text) {
  if (sw_dtype_parse(text)) return SCALAR(sw_dtype_parse(text), 1);
  if (strcmp(text, "TRUE") == 0) return sw_bool(true);
  return strchr(text, 'L') ? sw_int(strtol(text, NULL, 10)) : sw_real(strtod(text, NULL));
}

static const char *outcome(const char *a, const char *b, sw_rule rule) {
  sw_value promoted = sw_apply_promotion(SW_LIST(operand(a), operand(b)), rule);
  if (sw_check(promoted) != SW_OK) return "error";
  assert_int_equal(sw_dtype_of(sw_at(promoted, 0)), sw_dtype_of(sw_at(promoted, 1)));
  assert_same(sw_apply_promotion(promoted, rule), promoted, 0);
  return sw_dtype_name(sw_dtype_of(sw_at(promoted, 0)));
}

static void rules_match_the_table(void **state) {
  use_f32();
  static const char *const rows[][5] = {
      {"f64", "0.5", "f64", "f64", "f64"},       {"f64", "3L", "f64", "error", "f64"},
      {"f32", "TRUE", "f32", "error", "f32"},    {"i8", "3L", "i8", "i8", "i8"},
      {"ui64", "3L", "ui64", "ui64", "ui64"},    {"i64", "3", "f32", "error", "error"},
      {"bool", "3L", "i32", "error", "error"},   {"bool", "TRUE", "bool", "bool", "bool"},
      {"f32", "f64", "f64", "error", "error"},   {"f64", "f32", "f64", "error", "f64"},
      {"f32", "i64", "f32", "error", "f32"},     {"i32", "f32", "f32", "error", "error"},
      {"i16", "ui8", "i16", "error", "i16"},     {"i32", "ui32", "i64", "error", "error"},
      {"ui64", "i8", "error", "error", "error"}, {"1", "2", "f32", "f32", "f32"},
      {"1L", "2L", "i32", "i32", "i32"},         {"1", "2L", "f32", "error", "f32"},
      {"1L", "2", "f32", "error", "error"},      {"TRUE", "2L", "i32", "error", "error"},
      {"1", "f64", "f64", "f64", "error"}};
  sw_rule rules[] = {sw_promotion_common(ALL, SW_NO_DTYPE), sw_promotion_bare_common(ALL),
                     sw_promotion_like(sw_int(0), ALL, false)};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    for (int r = 0; r < 3; r++)
      assert_string_equal(outcome(rows[i][0], rows[i][1], rules[r]), rows[i][2 + r]);

  assert_string_equal(outcome("f32", "f64", sw_promotion_like(sw_int(0), ALL, true)), "f32");
  assert_string_equal(outcome("i32", "f32", sw_promotion_dtype(SW_I8, ALL, true)), "i8");
  assert_string_equal(outcome("1L", "2L", sw_promotion_common(ALL, SW_F64)), "f64");
  assert_string_equal(outcome("1", "f32", sw_promotion_common(ALL, SW_F64)), "f32");
  assert_string_equal(outcome("1", "2", sw_promotion_common(ALL, SW_I64)), "f32");
}

static void the_order_of_operands_does_not_matter(void **state) {
  sw_rule common = sw_promotion_common(ALL, SW_NO_DTYPE);
  assert_type(
      sw_at(sw_apply_promotion(SW_LIST(operand("1L"), operand("bool"), operand("i8")), common), 0),
      "i8[]");
  assert_type(
      sw_at(sw_apply_promotion(SW_LIST(operand("ui64"), operand("i8"), operand("f32")), common), 0),
      "f32[]");
}

static sw_value widen_last(sw_value operands, sw_dtype *targets, void *data) {
  targets[sw_length(operands) - 1] = *(sw_dtype *)data;
  return (sw_value){0};
}

static void rules_cover_only_their_operands(void **state) {
  sw_value items[] = {operand("f64"), operand("2"), operand("3L"), operand("i8")};
  sw_value operands = sw_list(4, items, (const char *[]){"a", "b", "c", "d"});
  sw_rule first = sw_promotion_common(SW_LIST(sw_text("a"), sw_text("b")), SW_NO_DTYPE);
  sw_dtype wide = SW_I64;
  sw_rule last = sw_promotion_custom(widen_last, &wide, sw_text("d"));
  sw_rule group = sw_promotion_grouped(2, (sw_rule[]){sw_promotion_grouped(1, &first), last});

  sw_value promoted = sw_apply_promotion(operands, group);
  assert_type(sw_get(promoted, "b"), "f64[]");
  assert_type(sw_get(promoted, "c"), "integer[]");
  assert_type(sw_get(promoted, "d"), "i64[]");
  assert_type(sw_get(sw_as_arrays(operands, group), "c"), "i32[]");

  assert_error(sw_promotion_grouped(2, (sw_rule[]){first, first}), "overlap");
  assert_error(sw_promotion_grouped(2, (sw_rule[]){first, sw_promotion_bare_common(ALL)}),
               "needs `on`");
  assert_error(sw_promotion_grouped(2, (sw_rule[]){first, sw_promotion_bare_common(sw_int(3))}),
               "all by name");
  assert_error(sw_apply_promotion(operands, sw_promotion_bare_common(sw_text("z"))), "named \"z\"");
  assert_error(sw_apply_promotion(operands, sw_promotion_bare_common(sw_int(4))), "no operand 4");
}

static void bare_values_are_built_at_their_dtype(void **state) {
  use_f32();
  assert_values(sw_mul(SCALAR(SW_F64, 3), 0.1), 3 * 0.1);
  assert_error(sw_add(SCALAR(SW_U16, 1), -5), "add: ui16 cannot hold -5");
  assert_error(sw_add(SCALAR(SW_I8, 1), 200), "i8 cannot hold 200");
  assert_error(sw_convert(300, SW_U8), "ui8 cannot hold 300");
  assert_values(sw_convert(SCALAR(SW_I32, 300), SW_U8), 44);
  assert_values(sw_convert(-2.7, SW_I32), -2);
  assert_values(sw_convert(5e9, SW_I64), 5e9);
  assert_error(sw_convert(1e300, SW_I8), "i8 cannot hold 1e+300");
  assert_values(sw_convert(UINT64_MAX, SW_U64), 0x1p64);
  /* By way of a double this would round to 2^60. */
  assert_values(sw_convert((1LL << 60) + (1LL << 36) + 1, SW_F32), 0x1p60 + 0x1p37);
  assert_int_equal(sw_dtype_of(sw_real(1)), SW_NO_DTYPE);
  assert_int_equal(sw_peek_dtype(sw_real(1)), SW_F32);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(common_dtypes_match_the_table),         TEST(rules_match_the_table),
      TEST(the_order_of_operands_does_not_matter), TEST(rules_cover_only_their_operands),
      TEST(bare_values_are_built_at_their_dtype),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
