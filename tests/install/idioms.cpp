/* What C++ must get right that C has no trouble with. Exits with 0 if all is well. */
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include <swage/swage.h>

static int failures;

static void expect(bool holds, const char *what) {
  if (!holds) std::printf("failed: %s; the last error is: %s\n", what, sw_last_error());
  failures += !holds;
}

static sw_value throws(sw_value, void *) { throw std::runtime_error("mine"); }
static sw_value throws_a_number(sw_value, void *) { throw 1; }
static void count(void *calls) { ++*static_cast<int *>(calls); }

int main() {
  sw_scope scope = sw_open();
  sw_ints column = SW_INTS(3, 1), row = SW_INTS(1, 2);
  sw_value x = sw_add(sw_ones(column, SW_F64), sw_ones(row, SW_F64));
  double table[3][2];
  expect(sw_read(sw_mul(x, 0.25L), table, sizeof table) == SW_OK && table[2][1] == 0.5,
         "lists of integers outlive their statement");
  float wrong[3][4];
  expect(sw_read(x, wrong, sizeof wrong) == SW_ERR_ARGUMENT, "a read is typed");
  expect(sw_item(sw_at(SW_LIST(x, 1.5), 1)) == 1.5, "a list takes literals");

  int size = 1;
  const sw_jit_options *options = SW_OPTIONS(sw_jit_options, .cache_size = size, .donate = SW_NONE);
  sw_fn twice =
      sw_jit_with(sw_closure([](sw_value y, void *) { return sw_mul(y, 2); }, nullptr), options);
  sw_call(twice, x);
  expect(sw_item(sw_call(twice, 4)) == 8 && sw_jit_cache_size(twice, SW_AUTO) == 1,
         "options are read");

  int destroyed = 0;
  expect(sw_check(sw_call(sw_jit(sw_closure_owning(throws, &destroyed, count)), x)) ==
                 SW_ERR_USER &&
             std::strcmp(sw_last_error(), "mine") == 0,
         "an exception becomes poison");
  expect(sw_check(sw_call(sw_jit(sw_closure(throws_a_number, nullptr)), x)) == SW_ERR_USER,
         "so does any other");
  expect(!sw_tracing(), "the trace has ended");
  sw_close(scope);
  expect(destroyed == 1 && sw_live_handles() == 0, "nothing is left");
  return failures;
}
