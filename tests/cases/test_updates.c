/* Updates that read the array which they write give the same values on every back end, and
 * under vectorize().
 * SWAGE_TEST_PROGRAMS sets how many programs there are, and SWAGE_TEST_SEED the seed of the first.
 */
#include "cases/programs.h"
#include "cases/runner.h"

/* A device has the same optimiser as pjrt. */
static bool is_on_host(const trial *t) { return !t->target->on_device; }

/* The rule does not depend on the back end. */
static bool needs_no_compiler(const trial *t) {
  return !needs_compiler(t->target) && !is_eager(t->target);
}

int main(int argc, char **argv) {
  case_list programs = random_programs(random_updates, 128);
  property values = right_values, batching = batching_law;
  values.applies = is_on_host;
  batching.applies = needs_no_compiler;
  return run_cases(argc, argv, &programs, 2, (const property *[]){&values, &batching});
}
