/* Heap memory, with failures on demand for tests. */
#include "base/alloc.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static _Atomic int64_t failure_countdown = -1;
static atomic_bool failure_persists, failure_happened;

bool swi_fail_allocation(int64_t countdown, bool persist) {
  failure_persists = persist;
  failure_countdown = countdown;
  return atomic_exchange(&failure_happened, false);
}

bool swi_allocation_denied(void) {
  if (atomic_load_explicit(&failure_countdown, memory_order_relaxed) < 0) return false;
  if (atomic_fetch_sub(&failure_countdown, 1) != 0) return false;
  if (failure_persists) failure_countdown = 0;
  failure_happened = true;
  return true;
}

void swi_out_of_memory(size_t size) {
  swi_record(SW_ERR_MEMORY, "out of memory: cannot allocate %zu bytes", size);
}

void *swi_realloc(void *memory, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  bool possible = bytes <= PTRDIFF_MAX && !swi_allocation_denied();
  void *result = possible ? realloc(memory, bytes ? bytes : 1) : NULL;
  if (!result) swi_out_of_memory(bytes);
  return result;
}

void *swi_malloc(size_t size) { return swi_realloc(NULL, 1, size); }

/* Not calloc(): glibc's bypasses the thread's cache of small blocks. */
void *swi_calloc(size_t count, size_t size) {
  void *memory = swi_realloc(NULL, count, size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

char *swi_strdup(const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = swi_malloc(size);
  return copy ? memcpy(copy, text, size) : NULL;
}

void swi_free(void *memory) { free(memory); }

bool swi_grow(void *items_pointer, int *capacity, size_t item_size) {
  if (*capacity > INT_MAX / 2) {
    swi_out_of_memory((size_t)*capacity * 2 * item_size);
    return false;
  }
  int larger = *capacity ? 2 * *capacity : 8;
  void *items = NULL;
  memcpy(&items, items_pointer, sizeof items);
  items = swi_realloc(items, (size_t)larger, item_size);
  if (!items) return false;
  memcpy(items_pointer, &items, sizeof items);
  *capacity = larger;
  return true;
}

static void reverse_bytes(char *bytes, size_t size) {
  for (size_t i = 0; i < size / 2; i++) {
    char byte = bytes[i];
    bytes[i] = bytes[size - 1 - i];
    bytes[size - 1 - i] = byte;
  }
}

void swi_rotate(void *items, int count, int by, size_t item_size) {
  if (by == 0 || by == count) return;
  size_t head = (size_t)by * item_size, all = (size_t)count * item_size;
  reverse_bytes(items, head);
  reverse_bytes((char *)items + head, all - head);
  reverse_bytes(items, all);
}
