/* The cores: how many the pool may use, and which a thread is on. */
#include "base/cores.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <swage/settings.h>

#include "base/error.h"
#include "base/parallel.h"

static atomic_int thread_count; /* 0 until it is first needed */

/* The cores' worth of time that a container allows, or 0 for no limit. */
static long container_quota(void) {
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
  if (!file) return 0;
  char line[64], *rest = line;
  long quota = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0;
  fclose(file);
  long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
  return period > 0 ? (quota - 1) / period + 1 : 0;
}

static long usable_cores(void) {
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  long quota = container_quota();
  return quota > 0 && quota < cores ? quota : cores;
}

static int starting_count(void) {
  const char *text = getenv("SWAGE_NUM_THREADS");
  char *rest = NULL;
  long count = text ? strtol(text, &rest, 10) : 0;
  if (count < 1 || *rest) count = usable_cores();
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

#ifdef CPU_COUNT

int swi_current_core(void) { return sched_getcpu(); }

/* To be barred from a core moves a thread at once, and it stays away when the bar is lifted. */
void swi_leave_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

#else

int swi_current_core(void) { return -1; }
void swi_leave_core(int core) { (void)core; }

#endif
