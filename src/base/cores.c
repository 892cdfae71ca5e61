/* How many threads the pool may use. */
#include <stdatomic.h>
#include <stdlib.h>

#include <swage/settings.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/system/environment.h"
#include "base/system/machine.h"

static atomic_int thread_count; /* 0 until it is first needed */

static int starting_count(void) {
  const char *text = swi_getenv("SWAGE_NUM_THREADS");
  char *rest = NULL;
  long count = text ? strtol(text, &rest, 10) : 0;
  if (count < 1 || *rest) count = swi_count_cores();
  return count < 1 ? 1 : count > SWI_MAX_THREADS ? SWI_MAX_THREADS : (int)count;
}

int sw_threads(void) {
  int count = atomic_load_explicit(&thread_count, memory_order_relaxed);
  if (count > 0) return count;
  atomic_compare_exchange_strong(&thread_count, &count, starting_count());
  return atomic_load(&thread_count);
}

sw_status sw_set_threads(int count) {
  if (count < 1 || count > SWI_MAX_THREADS)
    return swi_refuse("the number of threads must be from 1 to %d, not %d", SWI_MAX_THREADS, count);
  atomic_store(&thread_count, count);
  return SW_OK;
}
