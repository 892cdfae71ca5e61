/* The stored form of one array. */
#include "support/check.h"

/* Saved files hold this: it must stay readable. */
static const char version_1[] = "swage\0\1\0"
                                "i16\0\2\0\0\0"
                                "\2\0\0\0\0\0\0\0"
                                "\2\0\0\0\0\0\0\0"
                                "\1\0\xfe\xff\3\0\0\1";
enum { SIZE = sizeof version_1 - 1 };

static void version_1_is_the_same_under_both_conventions(void **state) {
  sw_value matrix = ARRAY(SW_I16, SW_INTS(2, 2), 1, -2, 3, 256);
  for (sw_convention convention = SW_C_CONVENTION; convention <= SW_R_CONVENTION; convention++) {
    assert_ok(sw_use_convention(convention));
    char bytes[SIZE];
    size_t size;
    assert_ok(sw_pack(matrix, NULL, 0, &size));
    assert_int_equal(size, SIZE);
    assert_fails(sw_pack(matrix, bytes, SIZE - 1, &size), "has room for");
    assert_ok(sw_pack(matrix, bytes, SIZE, &size));
    assert_memory_equal(bytes, version_1, SIZE);
    assert_same(sw_unpack(version_1, SIZE), matrix, 0);
  }
}

static void every_dtype_comes_back(void **state) {
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
    sw_value arrays[] = {SCALAR(dtype, 1), sw_array(NULL, dtype, SW_INTS(0, 7)),
                         sw_t(ARRAY(dtype, SW_INTS(2, 2), 0, 1, 0, 1))};
    for (int i = 0; i < 3; i++) {
      char bytes[64];
      size_t size;
      assert_ok(sw_pack(arrays[i], bytes, sizeof bytes, &size));
      assert_same(sw_unpack(bytes, size), arrays[i], 0);
    }
  }
}

static sw_value with_byte(int offset, int value) {
  char bytes[SIZE];
  memcpy(bytes, version_1, SIZE);
  bytes[offset] = (char)value;
  return sw_unpack(bytes, SIZE);
}

static void damage_is_an_error(void **state) {
  for (size_t cut = 0; cut < SIZE; cut++)
    assert_int_equal(sw_check(sw_unpack(version_1, cut)), SW_ERR_IO);
  assert_error(sw_unpack(version_1, SIZE + 1), "takes 40 bytes, not 41");
  assert_error(with_byte(0, 'S'), "not a stored array");
  assert_error(with_byte(6, 2), "version 2");
  assert_error(with_byte(8, 'f'), "dtype");
  assert_error(with_byte(15, 0xff), "rank");
  assert_error(with_byte(21, 1), "takes");
  assert_error(with_byte(23, 0x80), "impossible shape");
  assert_fails(sw_pack(sw_real(1), NULL, 0, &(size_t){0}), "pack");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(version_1_is_the_same_under_both_conventions),
      TEST(every_dtype_comes_back),
      TEST(damage_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
