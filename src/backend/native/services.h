/* Running a unit's code, compiled or interpreted: the library's side of frame.h. */
#ifndef SWI_NATIVE_SERVICES_H
#define SWI_NATIVE_SERVICES_H

#include "backend/native/form.h"
#include "backend/native/frame.h"

typedef struct {
  const swi_unit *unit;
  swi_entry *entry;
  const struct swi_bytecode *bytecode; /* NULL for compiled code */
  size_t private_bytes;                /* of work memory, for each thread */
} swi_code;

/* Lets the caller follow a run, and end it in order to start again. */
typedef struct swi_watch {
  /* Asked on the calling thread about once a millisecond, unless NULL. True ends the run. */
  bool (*ends)(struct swi_watch *watch);
  bool ended;
  int64_t library_time; /* the nanoseconds so far in kernels and gemms */
  /* The prints that have been made. A run that starts again computes the same, and skips so many.
   */
  int64_t effects;
} swi_watch;

/* Provides the work memory, and runs the code on `arrays`: its inputs, then its outputs. If the
 * watch ends the run, that is no failure, but the outputs are undefined. */
sw_status swi_run_code(const swi_code *code, void *const *arrays, swi_watch *watch);

#endif
