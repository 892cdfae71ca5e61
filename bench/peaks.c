/* Measures what this machine can do at most, on all of its cores, and prints a line for each:
 * floating-point operations a second in f32 and in f64, then bytes a second read, and read or
 * written by a copy. machine.py compiles it for the processor at hand, with contraction and OpenMP.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

/* The widest vectors that the processor has. */
typedef float f32s __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
typedef double f64s __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

enum {
  TRIALS = 8,      /* of which the best counts */
  CHAINS = 12,     /* independent sums, which keep the units busy and fit the registers */
  STEPS = 1 << 14, /* of each chain in a task */
  TASKS = 256,     /* that the threads share */
  STREAMS = 4,     /* read side by side, since one leaves the prefetchers idle */
  BYTES = 1 << 28, /* of an array, which is more than the caches hold */
  HUGE_PAGE = 1 << 21,
  VECTORS = BYTES / sizeof(f64s),
  RUN = VECTORS / TASKS / STREAMS
};

/* Hides operands and results from the compiler, which would otherwise leave the work out. */
static volatile float opaque = 0.5F;
static f64s *source, *target;

#define MULTIPLY_ADD(vector)                                                                       \
  static double multiply_add_##vector(int task) {                                                  \
    vector sums[CHAINS], half = (vector){0} + opaque;                                              \
    for (int k = 0; k < CHAINS; k++) sums[k] = half + (float)(task + k);                           \
    for (int step = 0; step < STEPS; step++) {                                                     \
      _Pragma("GCC unroll CHAINS") for (int k = 0; k < CHAINS; k++) sums[k] =                      \
          sums[k] * half + half;                                                                   \
    }                                                                                              \
    for (int k = 1; k < CHAINS; k++) sums[0] += sums[k];                                           \
    volatile vector result = sums[0];                                                              \
    return 2.0 * STEPS * CHAINS * (double)sizeof result / (double)sizeof result[0];                \
  }
MULTIPLY_ADD(f32s)
MULTIPLY_ADD(f64s)

static double read_memory(int task) {
  const f64s *from = source + (size_t)task * STREAMS * RUN;
  f64s sums[STREAMS] = {0};
  for (int i = 0; i < RUN; i++) {
#pragma GCC unroll STREAMS
    for (int k = 0; k < STREAMS; k++) sums[k] += from[k * RUN + i];
  }
  for (int k = 1; k < STREAMS; k++) sums[0] += sums[k];
  volatile f64s result = sums[0];
  return (double)sizeof result * STREAMS * RUN;
}

static double copy_memory(int task) {
  size_t count = VECTORS / TASKS, start = (size_t)task * count;
  f64s zero = (f64s){0} + (opaque - 0.5);
  for (size_t i = start; i < start + count; i++) target[i] = source[i] + zero;
  return 2.0 * BYTES / TASKS;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* `work` does one task, and says how much that was. */
static double best_rate(double (*work)(int task)) {
  double best = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    double start = now(), done = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : done)
    for (int task = 0; task < TASKS; task++) done += work(task);
    double rate = done / (now() - start);
    if (rate > best) best = rate;
  }
  return best;
}

static f64s *new_array(void) {
  f64s *array = aligned_alloc(HUGE_PAGE, BYTES);
  if (!array) {
    perror("peaks");
    exit(EXIT_FAILURE);
  }
  (void)madvise(array, BYTES, MADV_HUGEPAGE);
#pragma omp parallel for
  for (int i = 0; i < VECTORS; i++) array[i] = (f64s){1};
  return array;
}

int main(void) {
  source = new_array();
  target = new_array();
  printf("%g\n", best_rate(multiply_add_f32s));
  printf("%g\n", best_rate(multiply_add_f64s));
  printf("%g\n", best_rate(read_memory));
  printf("%g\n", best_rate(copy_memory));
  free(source);
  free(target);
  return 0;
}
