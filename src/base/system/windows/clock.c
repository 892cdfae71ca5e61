/* Clocks on Windows. */
#include "base/system/clock.h"

#ifdef _WIN32

#include "base/system/windows/wide.h"

int64_t swi_nanoseconds(void) {
  LARGE_INTEGER counter, frequency;
  QueryPerformanceCounter(&counter);
  QueryPerformanceFrequency(&frequency);
  int64_t ticks = counter.QuadPart, rate = frequency.QuadPart;
  return ticks / rate * SWI_SECOND + ticks % rate * SWI_SECOND / rate;
}

int64_t swi_thread_nanoseconds(void) { return swi_nanoseconds(); }

void swi_sleep(int64_t nanoseconds) {
  Sleep((DWORD)((nanoseconds + SWI_MILLISECOND - 1) / SWI_MILLISECOND));
}

#endif
