/* Affine forms of single whole numbers that are held as f64: a constant, plus multiples of *atoms*,
 * which are integers of unknown value. Terms cancel, so a form may be constant although its node
 * depends on an input. With t = convert(i), for an i32 `i`:
 *
 *   a = t - 1      t - 1
 *   b = t - 3      t - 3
 *   c = a - b      2
 *
 * A node has a form only if it stays below 2^53 for all values of the atoms. Then no step has
 * rounded, and the form is exact. */
#ifndef SWI_RUNTIME_AFFINE_H
#define SWI_RUNTIME_AFFINE_H

#include "runtime/trace.h"

enum { SWI_MAX_AFFINE_TERMS = 4 };

typedef struct {
  const swi_trace *trace;
  const swi_node *node;
} swi_atom;

typedef struct swi_affine {
  double constant;
  int n_terms;
  struct {
    double factor; /* never 0 */
    swi_atom atom;
  } terms[SWI_MAX_AFFINE_TERMS];
} swi_affine;

/* These give false where there is no form. The first needs the facts of the statement's operands;
 * see knowledge.h. */
bool swi_affine_of_result(const swi_trace *trace, const swi_stmt *stmt, swi_affine *form);
bool swi_affine_of_array(const swi_operand *array, swi_affine *form);

#endif
