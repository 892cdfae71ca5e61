/* Random programs that are large enough for tiles and threads give the same values when compiled.
 * SWAGE_TEST_PROGRAMS sets how many there are, and SWAGE_TEST_SEED the seed of the first. */
#include "cases/programs.h"
#include "cases/runner.h"

/* Generated C is what the sizes are for. All of it is interpreted, and a share compiled. */
static bool is_in_share(const trial *t) {
  return t->target->backend == SW_NATIVE && (t->target->form == INTERPRETED || t->c->seed % 8 == 3);
}

int main(int argc, char **argv) {
  case_list programs = random_programs(large_random_program, 14);
  property values = right_values;
  values.applies = is_in_share;
  return run_cases(argc, argv, &programs, 1, (const property *[]){&values});
}
