/* How a nest is run on strips. */
#ifndef SWI_NATIVE_STRIP_PLAN_H
#define SWI_NATIVE_STRIP_PLAN_H

#include <limits.h>

#include "backend/native/interpret/translator.h"

enum { SWI_VARIES = INT_MAX };

/* An instruction of the nest under way, or a value that it uses. */
typedef struct swi_step {
  int place, last_use; /* in the body, from 1 */
  int depth;           /* how many axes must be open to compute it, or SWI_VARIES within a strip */
  bool absorbed;       /* another instruction does its work */
  bool in_place;       /* a load whose strip is the slab's own memory */
  const swi_instr *store;            /* into whose memory it is computed directly */
  const swi_instr *update;           /* the store of `x[at] = op(x[at], term)`, if this is the op */
  struct swi_step *dead, *next_dead; /* the values whose last use this is */
  /* For strips.c */
  int reg;       /* that points to its strip; 0 if there is none yet */
  int temporary; /* the number of the one that it must free, plus 1 */
} swi_step;

typedef struct {
  swi_translator *t;
  swi_instr *nest;
  int length;                    /* of its body */
  int n_outer;                   /* axes that are not within a strip */
  const swi_instr *row, *column; /* those that are; either may be NULL */
  int64_t rows, columns;         /* at most. Only the outer one of the two is ever cut. */
  bool loops;                    /* it is cut, or limited */
} swi_strip_plan;

static inline swi_step *swi_step_of(const swi_strip_plan *plan, const swi_instr *instr) {
  return &SWI_ANNOTATION(plan->t->unit, plan->t->steps, instr);
}

/* Completes a plan that has its translator and nest. False if the nest must run point by point. */
bool swi_plan_strips(swi_strip_plan *plan);

#endif
