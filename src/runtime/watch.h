/* Watching an operation under sw_use_checks(). A fault is judged at the boundary of the user's
 * call, since dgamma() may make NaN on its way and select it away again. So while the outermost
 * SWI_OP() runs, its *watch* notes what comes in from outside, and what kind of work is bound. When
 * it ends, transform/faults.h binds the checks of its result.
 *
 * Without checks there is no watch, and all this costs a test for NULL. */
#ifndef SWI_RUNTIME_WATCH_H
#define SWI_RUNTIME_WATCH_H

#include "runtime/trace.h"

/* An operation with more operands is not checked. */
enum { SWI_MAX_WATCHED_OPERANDS = 32 };

typedef struct swi_watch {
  const char *name;
  uint64_t serial; /* the `maker` of all operands that the operation makes */
  int n_operands;  /* one more than there is room for, if they were too many */
  sw_value operands[SWI_MAX_WATCHED_OPERANDS];
  bool computes;            /* new floats, and does not just move or choose among those it has */
  bool mixes;               /* a float may have gone to another position */
  swi_trace *trace;         /* that it records in, or NULL, */
  int first_stmt, end_stmt; /* and the range of its statements there */
} swi_watch;

/* For the watch in force, which must exist. */
void swi_watch_operand(sw_value x, const swi_operand *operand);
void swi_watch_statement(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                         int n_out, const sw_value *out);
/* The operation under way gives numbers that it has not made, and is not to be checked. */
static inline void swi_drop_watch(void) {
  if (swi_current.watch) swi_current.watch->n_operands = SWI_MAX_WATCHED_OPERANDS + 1;
}

/* Binds the checks of an operation that has ended, and gives its result. It needs the passes, which
 * come in a later layer, so sw_use_checks() hands it down. */
typedef sw_value (*swi_inspector)(const swi_watch *watch, sw_value result);
void swi_set_inspector(swi_inspector inspect);
/* swi_leave_with() while there is a watch. */
sw_value swi_leave_watched(sw_value result);

#endif
