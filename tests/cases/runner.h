/* Running cases on each target, many to a compiled program.
 *
 * A test program's arguments narrow the run: `cases_values native pad sort` runs the cases of two
 * primitives on one target. The targets are eager, kernels, pjrt, native, clang, loops, exported,
 * device and device-eager. `native` and `clang`, which is native with that compiler, also require
 * the same bits from the interpreter, and from both at 1, 2 and 7 threads. `loops` only interprets.
 * `exported` interprets what export to C would write, which must also compile without a warning.
 * The device is SWAGE_TEST_DEVICE, else cpu:1. */
#ifndef TESTS_CASES_RUNNER_H
#define TESTS_CASES_RUNNER_H

#include "cases/table.h"

typedef struct {
  const char *name;
  sw_backend backend; /* SW_AUTO runs eagerly */
  bool on_device;
  const char *compiler;                                        /* in place of CC */
  enum { COMPILED, INTERPRETED, INTERPRETED_STANDALONE } form; /* of the native back end's loops */
} target;

static inline bool is_eager(const target *t) { return t->backend == SW_AUTO; }
static inline bool uses_xla(const target *t) { return t->on_device || t->backend == SW_PJRT; }
static inline bool needs_compiler(const target *t) {
  return uses_xla(t) || (t->backend == SW_NATIVE && t->form == COMPILED);
}

/* A case on a target. */
typedef struct {
  const test_case *c;
  const target *target;
} trial;

/* Something that must hold for cases. */
typedef struct {
  const char *name;
  bool (*applies)(const trial *t);
  /* These two run on the target: the first makes a tree of arrays, and the second receives it,
   * with the trial as its data. */
  sw_value (*argument)(const trial *t);
  sw_callback run;
  /* Runs eagerly on the host, and reports what is wrong with the result. */
  bool (*holds)(const trial *t, sw_value result);
} property;

/* Each result is what the case expects. */
extern const property right_values;
/* Forward mode matches finite differences, reverse mode is its adjoint, and so for second order. */
extern const property derivative_laws;
/* vectorize() gives what a loop over the slices gives. */
extern const property batching_law;

/* Whether the laws are tried on this case and target. */
bool obeys_laws(const trial *t);

/* A main() that makes one test of each property on each target. */
int run_cases(int argc, char **argv, const case_list *cases, int count,
              const property *const *properties);

/* Prints a complaint under the trial's name, and gives false. */
bool complain(const trial *t, const char *format, ...) SW_PRINTF(2);

/* A float may be off by `relative` times its magnitude, or times `floor` if that is greater. */
typedef struct {
  double relative, floor;
  bool signed_zeros;
} tolerance;

/* Compares types and elements, and complains of the first difference in `what`. */
bool agrees(const trial *t, const char *what, sw_value got, tensor expected, tolerance allowed);

#endif
