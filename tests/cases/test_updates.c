/* Updates that read the array which they write give the same values on every back end.
 * SWAGE_TEST_PROGRAMS sets how many programs there are, and SWAGE_TEST_SEED the seed of the first.
 */
#include "cases/programs.h"
#include "cases/runner.h"

/* A device has the same optimiser as pjrt. */
static bool is_on_host(const trial *t) { return !t->target->on_device; }

int main(int argc, char **argv) {
  case_list programs = random_programs(random_updates, 128);
  property values = right_values;
  values.applies = is_on_host;
  return run_cases(argc, argv, &programs, 1, (const property *[]){&values});
}
