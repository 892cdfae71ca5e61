/* The fuzz targets. libFuzzer drives them through main.c, and a test with a seeded mutator. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <swage/swage.h>

enum { FUZZ_INPUT_BYTES = 1024 };

typedef struct {
  const char *name;
  /* Aborts where it finds a fault. Tells whether the library accepted any of the input. */
  bool (*run)(const uint8_t *bytes, size_t size);
  /* Writes the well-formed input numbered `index`, and gives its size. Needs a scope. */
  size_t (*seed)(int index, uint8_t bytes[FUZZ_INPUT_BYTES]);
  int n_seeds;
} fuzz_target;

extern const fuzz_target fuzz_safetensors, fuzz_unpack, fuzz_calls;

/* Runs one input in a scope of its own, and aborts if that leaves anything alive. */
bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size);

/* Reports a find, with the library's last error, and aborts. */
_Noreturn void fuzz_fail(const char *format, ...) SW_PRINTF(1);

/* The next number of the stream that `state` stands for, the same on every machine. */
uint64_t fuzz_random(uint64_t *state);

#endif
