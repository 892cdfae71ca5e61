/* What every test uses: cmocka, a scope around each test, and assertions on values. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <swage/swage.h>

#include "support/facilities.h"

/* Runs a test in a scope of its own, and fails it if it leaves a handle alive. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, open_test, close_test)
int open_test(void **state);
int close_test(void **state);

/* Makes f32 the default float for the rest of a test. */
static inline void use_f32(void) { (void)sw_use_dtypes(SW_F32, SW_NO_DTYPE); }

/* A one-axis array, as in VECTOR(SW_F64, 1, 2, 3), and one of any shape. */
#define NUMBERS(...)                                                                               \
  (int64_t)(sizeof((double[]){__VA_ARGS__}) / sizeof(double)), (double[]) { __VA_ARGS__ }
#define VECTOR(dtype, ...) make_vector(dtype, NUMBERS(__VA_ARGS__))
#define ARRAY(dtype, shape, ...) make_array(dtype, shape, NUMBERS(__VA_ARGS__))
#define SCALAR(dtype, value) ARRAY(dtype, SW_NONE, value)
sw_value make_vector(sw_dtype dtype, int64_t count, const double *values);
sw_value make_array(sw_dtype dtype, sw_ints shape, int64_t count, const double *values);

#define assert_ok(status) check_ok(status, __FILE__, __LINE__)
/* The type, written as "f32[2,3]". */
#define assert_type(value, type) check_type(value, type, __FILE__, __LINE__)
/* The elements in the convention's order, exactly or within tolerance * max(1, |expected|). */
#define assert_values(value, ...) assert_near(value, 0, __VA_ARGS__)
#define assert_near(value, tolerance, ...)                                                         \
  check_values(value, tolerance, NUMBERS(__VA_ARGS__), __FILE__, __LINE__)
/* Two trees of arrays with the same types and, within the tolerance, the same elements. */
#define assert_same(value, expected, tolerance)                                                    \
  check_same(value, expected, tolerance, __FILE__, __LINE__)
/* A handle of any type is poison, and its message contains `text`. */
#define assert_error(handle, text) check_error(sw_check(handle), text, __FILE__, __LINE__)
#define assert_fails(status, text) check_error(status, text, __FILE__, __LINE__)

void check_ok(sw_status status, const char *file, int line);
void check_type(sw_value value, const char *type, const char *file, int line);
void check_values(sw_value value, double tolerance, int64_t count, const double *expected,
                  const char *file, int line);
void check_same(sw_value value, sw_value expected, double tolerance, const char *file, int line);
void check_error(sw_status status, const char *text, const char *file, int line);

#endif
