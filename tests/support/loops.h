/* Running the native back end's loop form without a compiler, to test its passes one by one. */
#ifndef TESTS_SUPPORT_LOOPS_H
#define TESTS_SUPPORT_LOOPS_H

#include "backend/native/passes.h"
#include "compile/checked.h"
#include "support/check.h"

/* A traced function on its way through the passes. */
typedef struct {
  swi_unit unit;
  sw_value graph, inputs;
  swi_graph *threaded; /* what was lowered */
  swi_checks checks;
  void (*passes[40])(swi_unit *); /* that it has had */
  int n_passes;
} lowered;

/* Traces `f` as sw_jit() would, and lowers it. The argument is a tree of arrays. */
void lower(lowered *program, sw_fn f, sw_value argument, bool standalone);
/* The form is verified after lowering, and after each pass. */
void apply_pass(lowered *program, void (*pass)(swi_unit *));
/* All that the back end runs, in their order. */
void apply_passes(lowered *program);
/* The function's result, as the program now computes it. In a build that verifies graphs,
 * work memory starts as NaN, and an access out of bounds fails an assertion. */
sw_value interpret(lowered *program);
void release_lowered(lowered *program);

#endif
