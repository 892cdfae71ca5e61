/* The calling thread's settings, which scopes save and restore, and its cancel hook. */
#ifndef SWI_BASE_CONTEXT_H
#define SWI_BASE_CONTEXT_H

#include <swage/settings.h>

typedef struct {
  const char *caller;                /* the function that the user called, or NULL */
  uint64_t call;                     /* tells that call from all others; 0 without one */
  const char *location;              /* where in the user's code the work comes from, or NULL */
  const char *(*locate)(void *data); /* if not NULL, finds a location while there is none */
  void *locate_data;
  sw_dtype default_float, default_int;
  sw_device device;
  bool device_pinned;
  sw_backend backend;
  sw_convention convention;
  sw_checks checks;
  bool in_operation;       /* under checks: the library is at work, and not the user's code */
  struct swi_watch *watch; /* of that operation, or NULL; see runtime/watch.h */
} swi_settings;

extern _Thread_local swi_settings swi_current;

static inline bool swi_r_convention(void) { return swi_current.convention == SW_R_CONVENTION; }
/* The first index, and the number of the first axis in messages. */
static inline int swi_origin(void) { return swi_r_convention() ? 1 : 0; }

/* These enclose a pass's work on a statement, with that statement's location. So all that the pass
 * makes of it has the location too, and so do its errors, and no rule needs to know of locations.
 * NULL leaves the one in force, which may be that of an enclosing statement. */
static inline const char *swi_enter_location(const char *location) {
  const char *outer = swi_current.location;
  if (location) swi_current.location = location;
  return outer;
}
static inline void swi_leave_location(const char *outer) { swi_current.location = outer; }

/* Asks the cancel hook, at most every few milliseconds. Costs a clock reading, so a loop of cheap
 * steps calls it once in many. Gives SW_ERR_CANCELLED to stop. */
sw_status swi_poll_cancel(void);

#endif
