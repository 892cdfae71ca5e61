/* Branches and loops whose bodies have been differentiated, ready to be bound whole or split. */
#ifndef SWI_TRANSFORM_JVP_CONTROL_H
#define SWI_TRANSFORM_JVP_CONTROL_H

#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"

typedef struct {
  const swi_jvp *d;
  /* Activity: a flag per operand and per result whose tangent is not known to be zero. A carry
   * moves from the start if it does at any step. */
  struct {
    bool *in, *out;
  } moving;
  const sw_value *tangents;       /* of just the operands that move; none is a zeroed handle */
  const swi_variation *variation; /* of the bodies' inputs */
  swi_joint body[2];              /* a loop's body, or the true and the false branch */
  int n_d_carry, n_d_xs;          /* how many of a loop's tangents are of each kind */
} swi_control_jvp;

#endif
