/* Runs tests as cmocka does, on machines that do not have it. */
#include "cmocka.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

typedef enum { PASSED, FAILED, SKIPPED, OUTCOMES } outcome;

static jmp_buf escape;

void print_error(const char *format, ...) {
  va_list args;
  va_start(args, format);
  (void)vfprintf(stderr, format, args);
  va_end(args);
}

void _fail(const char *file, int line) {
  print_error("%s:%d: failed\n", file, line);
  longjmp(escape, FAILED);
}

void _skip(const char *file, int line) {
  print_error("%s:%d: skipped\n", file, line);
  longjmp(escape, SKIPPED);
}

void expect_true(bool holds, const char *claim, const char *file, int line) {
  if (holds) return;
  print_error("not true: %s\n", claim);
  _fail(file, line);
}

void expect_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line) {
  if (value >= least && value <= most) return;
  print_error("%ju is not in [%ju, %ju]\n", value, least, most);
  _fail(file, line);
}

void expect_integer(uintmax_t value, uintmax_t expected, const char *file, int line) {
  if (value == expected) return;
  print_error("%jd is not %jd\n", (intmax_t)value, (intmax_t)expected);
  _fail(file, line);
}

void expect_text(const char *value, const char *expected, const char *file, int line) {
  if (value && strcmp(value, expected) == 0) return;
  print_error("\"%s\" is not \"%s\"\n", value ? value : "(null)", expected);
  _fail(file, line);
}

static outcome run_fixture(CMFixtureFunction fixture, void **state) {
  if (setjmp(escape)) return FAILED;
  return fixture && fixture(state) != 0 ? FAILED : PASSED;
}

static outcome run_body(const struct CMUnitTest *test, void **state) {
  switch (setjmp(escape)) {
  case 0: test->test_func(state); return PASSED;
  case SKIPPED: return SKIPPED;
  default: return FAILED;
  }
}

static outcome run_test(const struct CMUnitTest *test, void *state) {
  if (run_fixture(test->setup_func, &state) == FAILED) return FAILED;
  outcome result = run_body(test, &state);
  return run_fixture(test->teardown_func, &state) == FAILED ? FAILED : result;
}

int _cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                            CMFixtureFunction setup, CMFixtureFunction teardown) {
  static const char *const words[OUTCOMES] = {"passed", "FAILED", "skipped"};
  int totals[OUTCOMES] = {0};
  void *state = NULL;
  if (run_fixture(setup, &state) == FAILED) return 1;
  for (size_t i = 0; i < count; i++) {
    outcome result = run_test(&tests[i], state ? state : tests[i].initial_state);
    print_error("%s %s\n", words[result], tests[i].name);
    totals[result]++;
  }
  totals[FAILED] += run_fixture(teardown, &state) == FAILED;
  print_error("%s: %d passed, %d failed, %d skipped\n", group, totals[PASSED], totals[FAILED],
              totals[SKIPPED]);
  return totals[FAILED];
}
