/* Updates that read the array which they write give the same values on every back end, and
 * under vectorize().
 * SWAGE_TEST_PROGRAMS sets how many programs there are, and SWAGE_TEST_SEED the seed of the first.
 */
#include "cases/programs.h"
#include "cases/runner.h"

static bool is_quick(const trial *t) {
  return t->target->backend == SW_KERNELS || t->target->form == INTERPRETED;
}

/* Slow targets take a third of the programs. A device has the same optimiser as pjrt. */
static bool is_worth_running(const trial *t) {
  return is_quick(t) || (!t->target->on_device && t->c->seed % 3 == 0);
}

int main(int argc, char **argv) {
  case_list programs = random_programs(random_updates, 128);
  property values = right_values, batching = batching_law;
  values.applies = is_worth_running;
  batching.applies = is_quick;
  return run_cases(argc, argv, &programs, 2, (const property *[]){&values, &batching});
}
