/* Stands in for the part of cmocka that the tests use, on machines that do not have it. */
#ifndef TESTS_FALLBACK_CMOCKA_H
#define TESTS_FALLBACK_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int (*CMFixtureFunction)(void **state);

struct CMUnitTest {
  const char *name;
  void (*test_func)(void **state);
  CMFixtureFunction setup_func, teardown_func;
  void *initial_state;
};

#define cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, state)                     \
  { #test, test, setup, teardown, state }
#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
  { #test, test, setup, teardown, NULL }
#define cmocka_unit_test(test)                                                                     \
  { #test, test, NULL, NULL, NULL }

/* NOLINTBEGIN(bugprone-reserved-identifier): cmocka's names */

/* Gives the number of tests that failed. */
int _cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                            CMFixtureFunction setup, CMFixtureFunction teardown);
/* Both end the test under way. */
_Noreturn void _fail(const char *file, int line);
_Noreturn void _skip(const char *file, int line);

/* NOLINTEND(bugprone-reserved-identifier) */

#define cmocka_run_group_tests_name(group, tests, setup, teardown)                                 \
  _cmocka_run_group_tests(group, tests, sizeof(tests) / sizeof((tests)[0]), setup, teardown)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
  cmocka_run_group_tests_name(#tests, tests, setup, teardown)

void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define print_message print_error
#define fail() _fail(__FILE__, __LINE__)
#define skip() _skip(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())

void expect_true(bool holds, const char *claim, const char *file, int line);
void expect_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line);
void expect_integer(uintmax_t value, uintmax_t expected, const char *file, int line);
void expect_text(const char *value, const char *expected, const char *file, int line);

#define assert_true(claim) expect_true(claim, #claim, __FILE__, __LINE__)
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) expect_integer((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, least, most)                                                        \
  expect_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most), __FILE__, __LINE__)
#define assert_float_equal(a, b, epsilon) assert_true(__builtin_fabs((a) - (b)) <= (epsilon))
#define assert_string_equal(a, b) expect_text(a, b, __FILE__, __LINE__)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#endif
