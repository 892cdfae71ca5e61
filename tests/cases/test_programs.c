/* Random programs give the same values on every back end, and obey the laws there.
 * SWAGE_TEST_PROGRAMS sets how many there are, and SWAGE_TEST_SEED the seed of the first. */
#include <stdlib.h>

#include "base/paths.h"
#include "cases/programs.h"
#include "cases/runner.h"

static uint64_t setting(const char *name, uint64_t fallback) {
  const char *text = swi_getenv(name);
  return text ? strtoull(text, NULL, 10) : fallback;
}

/* The second derivative of nested loops is a long program, so compilers get a share of them. */
static bool is_in_share(const trial *t) {
  return derivative_laws.applies(t) && (!needs_compiler(t->target) || t->c->seed % 8 == 0);
}

int main(int argc, char **argv) {
  uint64_t first = setting("SWAGE_TEST_SEED", 0), count = setting("SWAGE_TEST_PROGRAMS", 24);
  case_list programs = {.items = lasting(count, sizeof(test_case *))};
  for (uint64_t seed = first; seed < first + count; seed++) {
    sw_scope scope = sw_open();
    programs.items[programs.count++] = random_program(seed);
    (void)sw_close(scope);
  }
  property derivatives = derivative_laws;
  derivatives.applies = is_in_share;
  return run_cases(argc, argv, &programs, 3,
                   (const property *[]){&right_values, &derivatives, &batching_law});
}
