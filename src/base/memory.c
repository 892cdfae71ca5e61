/* How much memory there is. */
#include "base/memory.h"

#include <stdatomic.h>

#include "base/system/machine.h"

double swi_usable_memory(void) {
  static _Atomic double bytes; /* 0 until it is first needed */
  if (bytes == 0) bytes = swi_count_memory();
  return bytes;
}
