/* The calling thread's settings and cancel hook. */
#include "base/context.h"

#include <swage/settings.h>

#include "base/error.h"
#include "base/system/clock.h"

_Thread_local swi_settings swi_current = {
    .default_float = SW_F64, .default_int = SW_I32, .device = {SW_CPU, 0}};

enum { POLL_INTERVAL_NS = 5 * SWI_MILLISECOND };

static _Thread_local struct {
  bool (*hook)(void *data);
  void *data;
  int64_t next_poll;
} cancel;

void sw_set_cancel_hook(bool (*hook)(void *data), void *data) {
  cancel.hook = hook;
  cancel.data = data;
  cancel.next_poll = 0;
}

sw_status swi_poll_cancel(void) {
  if (!cancel.hook) return SW_OK;
  int64_t now = swi_nanoseconds();
  if (now < cancel.next_poll) return SW_OK;
  if (cancel.hook(cancel.data)) return swi_fail(SW_ERR_CANCELLED, "cancelled");
  cancel.next_poll = now + POLL_INTERVAL_NS;
  return SW_OK;
}
