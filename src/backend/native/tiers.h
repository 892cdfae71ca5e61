/* The two tiers of a program, interpreted and compiled, and the move from one to the other. Both
 * give the same bits, so the clock decides only how soon a result comes. Threads may share one. */
#ifndef SWI_NATIVE_TIERS_H
#define SWI_NATIVE_TIERS_H

#include <stdatomic.h>

#include "backend/backend.h"
#include "backend/native/background.h"
#include "backend/native/services.h"

typedef enum {
  SWI_UNSOUGHT, /* the cache has not been asked for the code */
  SWI_UNCACHED, /* it lacks that */
  SWI_COMPILING,
  SWI_COMPILED, /* the last two are final */
  SWI_STAYS     /* in the interpreter */
} swi_tier_stage;

typedef struct {
  const swi_graph *graph;
  const int *donated;                     /* the aliases of the target */
  swi_unit for_interpreter, for_compiler; /* the second is made when it is first needed */
  swi_code interpreted, compiled;
  _Atomic swi_tier_stage stage;
  _Atomic int64_t spent, due; /* nanoseconds in the interpreter: so far, and by the next stage */
  /* Under SWI_LOCK_TIERS */
  swi_text source;
  swi_build *build;
  swi_job *job;
  void *library;
  char *obstacle; /* why it stays */
} swi_tiers;

/* Starts zeroed tiers, and waits for the compiler if the target asks for that. They borrow the
 * graph. Gives the first unit, whose aliases hold for both; NULL on failure. */
const swi_unit *swi_start_tiers(swi_tiers *tiers, const swi_graph *graph, const swi_target *target);
void swi_tiers_free(swi_tiers *tiers);

/* Whether a run that starts now may yet move to compiled code. */
static inline bool swi_may_move(const swi_tiers *tiers) { return tiers->stage < SWI_COMPILED; }
/* Compiles now, if that can be done. Fails only if it is cancelled. */
sw_status swi_await_compiled(swi_tiers *tiers);

/* Runs the best code that is ready. If `prepare` is not NULL, an interpreted run may end, and start
 * again in compiled code after prepare(data) has put the outputs back as they began. */
sw_status swi_run_tiers(swi_tiers *tiers, void *const *arrays, void (*prepare)(void *data),
                        void *data);
sw_status swi_describe_tiers(swi_tiers *tiers, swi_description *description);

#endif
