/* How much memory there is. */
#include "base/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static double ask_system(void) {
  double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
  if (!file) return machine;
  char line[32];
  double allowed = fgets(line, sizeof line, file) ? (double)strtoll(line, NULL, 10) : 0;
  fclose(file);
  return allowed > 0 && allowed < machine ? allowed : machine;
}

double swi_usable_memory(void) {
  static _Atomic double bytes; /* 0 until it is first needed */
  if (bytes == 0) bytes = ask_system();
  return bytes;
}
