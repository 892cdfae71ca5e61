/* Every case gives its expected values on a plugin's device, with no host kernel to lean on. */
#include "cases/runner.h"

static bool is_on_device(const trial *t) { return t->target->on_device && right_values.applies(t); }

int main(int argc, char **argv) {
  hasten_xla();
  property values = right_values;
  values.applies = is_on_device;
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&values});
}
