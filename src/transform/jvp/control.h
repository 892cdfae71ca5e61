/* Branches and loops whose bodies have been differentiated, ready to be bound whole or split. */
#ifndef SWI_TRANSFORM_JVP_CONTROL_H
#define SWI_TRANSFORM_JVP_CONTROL_H

#include "transform/jvp/activity.h"
#include "transform/jvp/jvp.h"

typedef struct {
  const swi_jvp *d;
  swi_activity moving;
  const sw_value *tangents;       /* of the operands that move, packed; none is a zeroed handle */
  const swi_variation *variation; /* of the bodies' inputs */
  swi_joint body[2];              /* a loop's body, or the true and the false branch */
  int n_d_carry, n_d_xs;          /* how many of a loop's tangents are of each kind */
} swi_control_jvp;

#endif
