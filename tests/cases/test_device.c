/* Every case gives its expected values on a plugin's device, with no host kernel to lean on. */
#include <stdlib.h>

#include "base/system/environment.h"
#include "cases/runner.h"

static bool is_on_device(const trial *t) { return t->target->on_device && right_values.applies(t); }

int main(int argc, char **argv) {
  /* cases_values has the same cases on optimised code, which takes four times as long to compile.
   * Another device's plugin may not know these flags, and would end the process. */
  if (!swi_getenv("SWAGE_TEST_DEVICE"))
    setenv("XLA_FLAGS",
           "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false "
           "--xla_cpu_parallel_codegen_split_count=1",
           0);
  property values = right_values;
  values.applies = is_on_device;
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&values});
}
