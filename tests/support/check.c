/* The assertions of check.h. */
#include "support/check.h"

#include <stdlib.h>

#include "runtime/array.h"

static sw_scope test_scope;
static int64_t handles_before;

int open_test(void **state) {
  (void)state;
  handles_before = sw_live_handles();
  test_scope = sw_open();
  return 0;
}

int close_test(void **state) {
  (void)state;
  (void)sw_close(test_scope);
  int64_t leaked = sw_live_handles() - handles_before;
  if (leaked) print_error("%lld handles leaked\n", (long long)leaked);
  return leaked ? -1 : 0;
}

sw_value make_array(sw_dtype dtype, sw_ints shape, int64_t count, const double *values) {
  int64_t needed = 1;
  for (int axis = 0; axis < shape.count; axis++) needed *= shape.items[axis];
  assert_int_equal(count, needed);
  return sw_array_from(values, SW_F64, shape, dtype);
}

sw_value make_vector(sw_dtype dtype, int64_t count, const double *values) {
  return make_array(dtype, SW_INTS(count), count, values);
}

#define FAIL(...) (print_error(__VA_ARGS__), _fail(file, line))

void check_ok(sw_status status, const char *file, int line) {
  if (status != SW_OK) FAIL("%s\n", sw_last_error());
}

void check_type(sw_value value, const char *type, const char *file, int line) {
  check_ok(sw_check(value), file, line);
  swi_name got = swi_value_name(value);
  if (strcmp(got.text, type) != 0) FAIL("got %s, expected %s\n", got.text, type);
}

static double *read_doubles(sw_value value, const char *file, int line) {
  check_ok(sw_check(value), file, line);
  size_t size = (size_t)sw_count(value) * sizeof(double);
  double *values = swi_scratch(1, size);
  check_ok(sw_read_as(value, SW_F64, values, size), file, line);
  return values;
}

static bool is_near(double got, double expected, double tolerance) {
  if (isnan(expected)) return isnan(got);
  return got == expected ||
         (isfinite(expected) && fabs(got - expected) <= tolerance * fmax(1, fabs(expected)));
}

void check_values(sw_value value, double tolerance, int64_t count, const double *expected,
                  const char *file, int line) {
  const double *got = read_doubles(value, file, line);
  if (sw_count(value) != count)
    FAIL("got %s, expected %lld elements\n", swi_value_name(value).text, (long long)count);
  for (int64_t i = 0; i < count; i++)
    if (!is_near(got[i], expected[i], tolerance))
      FAIL("element %lld is %.17g, expected %.17g\n", (long long)i, got[i], expected[i]);
}

void check_same(sw_value value, sw_value expected, double tolerance, const char *file, int line) {
  check_ok(sw_tree_match(value, expected), file, line);
  sw_value got = sw_tree_leaves(value), wanted = sw_tree_leaves(expected);
  for (int i = 0; i < sw_length(got); i++) {
    sw_value leaf = sw_at(wanted, i);
    check_type(sw_at(got, i), swi_value_name(leaf).text, file, line);
    check_values(sw_at(got, i), tolerance, sw_count(leaf), read_doubles(leaf, file, line), file,
                 line);
  }
}

void check_error(sw_status status, const char *text, const char *file, int line) {
  if (status == SW_OK) FAIL("expected an error with \"%s\"\n", text);
  if (!strstr(sw_last_error(), text)) FAIL("\"%s\" lacks \"%s\"\n", sw_last_error(), text);
}
