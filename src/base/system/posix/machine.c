/* Cores and memory on POSIX systems. */
#include "base/system/machine.h"

#ifndef _WIN32

#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/system/cgroups.h"

enum { HUGE_PAGE = 2 << 20 };

void swi_name_system(swi_text *text) {
  struct utsname system;
  if (uname(&system) >= 0) swi_printf(text, "%s %s", system.sysname, system.machine);
}

int swi_count_cores(void) {
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  return (int)fmin((double)cores, ceil(swi_read_quota("").cores));
}

double swi_count_memory(void) {
  return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
              swi_read_quota("").bytes);
}

#ifdef __linux__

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

/* A huge page must be aligned to its size, so a large block is cut from a larger one. */
void *swi_map_pages(size_t size) {
  size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
  char *start =
      mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (slack == 0) return start;

  size_t before = -(uintptr_t)start % HUGE_PAGE;
  if (before > 0) munmap(start, before);
  munmap(start + before + size, slack - before);
#ifdef MADV_HUGEPAGE
  madvise(start + before, size, MADV_HUGEPAGE);
#endif
  return start + before;
}

void swi_unmap_pages(void *memory, size_t size) { munmap(memory, size); }

#endif
