/* Cores and memory on Windows. */
#include "base/system/machine.h"

#ifdef _WIN32

#include <math.h>

#include "base/system/windows/wide.h"

void swi_name_system(swi_text *text) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  swi_printf(text, "Windows %d", system.wProcessorArchitecture);
}

/* The mask is empty for a process that spans several groups of 64 cores. */
int swi_count_cores(void) {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  return allowed ? __builtin_popcountll(allowed)
                 : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double swi_count_memory(void) {
  MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
  return GlobalMemoryStatusEx(&memory) ? (double)memory.ullTotalPhys : INFINITY;
}

int swi_current_core(void) { return -1; }
void swi_leave_core(int core) { (void)core; }

/* Huge pages take a privilege that users do not have. */
void *swi_map_pages(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void swi_unmap_pages(void *memory, size_t size) {
  (void)size;
  VirtualFree(memory, 0, MEM_RELEASE);
}

#endif
