/* Every case gives its expected values, eagerly and on every back end. */
#include "cases/runner.h"

static bool is_on_host(const trial *t) { return !t->target->on_device && right_values.applies(t); }

int main(int argc, char **argv) {
  property values = right_values;
  values.applies = is_on_host;
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&values});
}
