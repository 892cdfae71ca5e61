/* Every case gives its expected values, on every target. */
#include "cases/runner.h"

int main(int argc, char **argv) {
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&right_values});
}
