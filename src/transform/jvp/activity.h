/* Which values move: those whose tangent is not known to be zero. */
#ifndef SWI_TRANSFORM_JVP_ACTIVITY_H
#define SWI_TRANSFORM_JVP_ACTIVITY_H

#include "transform/jvp/rules.h"

/* One flag per operand and per result of a branch or a loop, in scratch memory. A carry moves from
 * the start if it does at any step. */
typedef struct {
  bool *in, *out;
} swi_activity;

sw_status swi_find_activity(const swi_jvp *d, swi_activity *moving);

#endif
