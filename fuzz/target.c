/* What all targets share. */
#include "target.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size) {
  int64_t handles = sw_live_handles(), array_bytes = sw_live_bytes();
  sw_scope scope = sw_open();
  bool accepted = target->run(bytes, size);
  (void)sw_close(scope);
  if (sw_live_handles() != handles) fuzz_fail("handles leaked");
  if (sw_live_bytes() != array_bytes) fuzz_fail("the memory of an array leaked");
  return accepted;
}

void fuzz_fail(const char *format, ...) {
  va_list args;
  va_start(args, format);
  (void)vfprintf(stderr, format, args);
  va_end(args);
  (void)fprintf(stderr, "\nThe last error: %s\n", sw_last_error());
  abort();
}

/* A linear congruential generator with Knuth's MMIX constants, less its weak low bits. */
uint64_t fuzz_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 24;
}
