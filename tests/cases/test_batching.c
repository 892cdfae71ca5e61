/* Every primitive is vectorized as a loop would run it, on every back end. */
#include "cases/runner.h"

int main(int argc, char **argv) {
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&batching_law});
}
