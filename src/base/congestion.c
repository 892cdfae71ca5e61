/* How long the pool's helpers rest when the cores are taken. */
#include "base/congestion.h"

/* To find the cores still taken costs the caller up to one of the scheduler's time slices, which is
 * a few milliseconds. */
enum {
  SLICE_NS = 4000000,
  SHORTEST_REST_NS = SLICE_NS / 2, /* so that a passing disturbance costs little */
  LONGEST_REST_NS = 32 * SLICE_NS,
  GROWTH = 4,
  MEMORY_NS = 8 * SLICE_NS, /* trouble so soon after a rest is the same trouble */
  TRIAL_NS = 2 * SLICE_NS   /* in which those who came back find out whether there is room */
};

void swi_back_off(swi_backoff *backoff, int64_t now) {
  if (now < backoff->end) return;
  int64_t length = now - backoff->end < MEMORY_NS ? GROWTH * backoff->length : 0;
  if (length < SHORTEST_REST_NS) length = SHORTEST_REST_NS;
  if (length > LONGEST_REST_NS) length = LONGEST_REST_NS;
  *backoff = (swi_backoff){length, now + length};
}

int64_t swi_return_time(const swi_backoff *backoff, int place) {
  int64_t time = backoff->end;
  for (; place > 1; place /= 2) time += TRIAL_NS;
  return time;
}
