/* A short round of each fuzz target: its seeds, then seeded mutations of them. */
#include <stdlib.h>

#include "fuzz/target.h"
#include "support/check.h"

/* Changes the input in one place, and gives its new size. */
static size_t mutate(uint8_t *bytes, size_t size, uint64_t *stream) {
  static const char punctuation[] = "\"\\{}[],:-.e0189 ";
  size_t at = fuzz_random(stream) % size, from = fuzz_random(stream) % size;
  uint64_t number = fuzz_random(stream);
  switch (fuzz_random(stream) % 16) {
  case 0: return at + 1;
  case 1: memmove(bytes + at, bytes + from, number % (size - (at > from ? at : from))); break;
  case 2:
  case 3: bytes[at] = (uint8_t)punctuation[number % (sizeof punctuation - 1)]; break;
  case 4:
  case 5: bytes[at] ^= 1 << number % 8; break;
  default: bytes[at] = (uint8_t)(number % 2 ? number / 2 : 255 - number / 2 % 24);
  }
  return size;
}

/* In a block of its own size, so that the sanitizer sees a read past its end. */
static bool run_copy(const fuzz_target *target, const uint8_t *bytes, size_t size) {
  uint8_t *copy = malloc(size);
  assert_non_null(copy);
  bool accepted = fuzz_run(target, memcpy(copy, bytes, size), size);
  free(copy);
  return accepted;
}

/* Gives the number of mutants that the library accepted. */
static int run_round(const fuzz_target *target, int mutants_per_seed, int most_mutations) {
  uint64_t stream = 1;
  int accepted = 0, accepted_seeds = 0;
  for (int index = 0; index < target->n_seeds; index++) {
    uint8_t seed[FUZZ_INPUT_BYTES], mutant[FUZZ_INPUT_BYTES];
    size_t seed_size = target->seed(index, seed);
    accepted_seeds += run_copy(target, seed, seed_size);
    for (int i = 0; i < mutants_per_seed; i++) {
      size_t size = seed_size;
      memcpy(mutant, seed, size);
      for (uint64_t left = 1 + fuzz_random(&stream) % most_mutations; left--;)
        size = mutate(mutant, size, &stream);
      accepted += run_copy(target, mutant, size);
    }
  }
  assert_in_range(accepted_seeds, target->n_seeds * 9 / 10, target->n_seeds);
  return accepted;
}

static void safetensors(void **state) { assert_true(run_round(&fuzz_safetensors, 500, 3) > 500); }

static void stored_arrays(void **state) { assert_true(run_round(&fuzz_unpack, 500, 3) > 500); }

static void calls(void **state) { assert_true(run_round(&fuzz_calls, 4, 40) > 400); }

int main(void) {
  const struct CMUnitTest tests[] = {TEST(safetensors), TEST(stored_arrays), TEST(calls)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
