/* Congestion control for the pool of threads: when its helpers should leave the cores to others.
 *
 * A helper that shares a core is descheduled for milliseconds at a time, often with a chunk in
 * hand, and a loop of microseconds then waits for it. So each helper compares the time for which it
 * wanted a core with the time for which it had one. Each that falls short sends one helper to rest,
 * and if all cores are taken the caller is soon alone. The rest grows while the trouble returns
 * (exponential backoff), and helpers come back one, two and four at a time (TCP's slow start).
 *
 * This is only the policy. It reads no clock, and times are in nanoseconds. */
#ifndef SWI_BASE_CONGESTION_H
#define SWI_BASE_CONGESTION_H

#include <stdbool.h>
#include <stdint.h>

enum { SWI_REVIEW_NS = 2000000 }; /* a helper judges no shorter time than this */

static inline bool swi_is_starved(int64_t wanted, int64_t had) { return 3 * had < 2 * wanted; }

/* The latest rest. It starts as zeros. */
typedef struct {
  int64_t length, end;
} swi_backoff;

/* Begins a rest, unless one is under way. */
void swi_back_off(swi_backoff *backoff, int64_t now);
/* When the helper may work again that is at `place` in the queue of resting ones, from 1. */
int64_t swi_return_time(const swi_backoff *backoff, int place);

#endif
