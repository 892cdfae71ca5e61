/* The laws of derivatives hold for every primitive, on every back end. */
#include "cases/runner.h"

int main(int argc, char **argv) {
  return run_cases(argc, argv, all_cases(), 1, (const property *[]){&derivative_laws});
}
