/* Random programs give the same values on every back end, and obey the laws there.
 * SWAGE_TEST_PROGRAMS sets how many there are, and SWAGE_TEST_SEED the seed of the first. */
#include "cases/programs.h"
#include "cases/runner.h"

/* The second derivative of nested loops is a long program, so compilers get a share of them. */
static bool is_in_share(const trial *t) {
  return derivative_laws.applies(t) && (!uses_xla(t->target) || t->c->seed % 8 == 0);
}

int main(int argc, char **argv) {
  case_list programs = random_programs(random_program, 16);
  property derivatives = derivative_laws;
  derivatives.applies = is_in_share;
  return run_cases(argc, argv, &programs, 3,
                   (const property *[]){&right_values, &derivatives, &batching_law});
}
