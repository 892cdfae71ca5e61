/* Large blocks of host memory, and the cache of freed ones. */
#include "backend/pages.h"

#include <string.h>

#include "base/alloc.h"
#include "base/locks.h"
#include "base/system/machine.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

enum {
  GRAIN = 64 << 10, /* a multiple of every system's page */
  CACHE_BYTES = 256 << 20
};

typedef struct {
  void *memory;
  size_t capacity;
} block;

static struct {
  /* Oldest first. A collector frees blocks by the thousand, so only their bytes are limited. */
  block blocks[CACHE_BYTES / GRAIN];
  int count;
  size_t bytes;
} cache;

/* Rounds up by at most an eighth or a grain, so that arrays of nearly one size can use each other's
 * blocks. */
static size_t capacity_for(size_t size) {
  size_t step = GRAIN;
  while (step <= size / 16) step *= 2;
  return (size + step - 1) / step * step;
}

static block take_block(int index) {
  block taken = cache.blocks[index];
  cache.count--;
  cache.bytes -= taken.capacity;
  memmove(cache.blocks + index, cache.blocks + index + 1,
          (size_t)(cache.count - index) * sizeof(block));
  return taken;
}

static void unmap(block unused) {
  ASAN_UNPOISON_MEMORY_REGION(unused.memory, unused.capacity);
  swi_unmap_pages(unused.memory, unused.capacity);
}

static void trim_cache(size_t bytes) {
  while (cache.bytes > bytes) unmap(take_block(0));
}

static void *find_or_map(size_t capacity) {
  void *memory = NULL;
  swi_lock(SWI_LOCK_PAGES);
  for (int i = cache.count - 1; i >= 0 && !memory; i--)
    if (cache.blocks[i].capacity == capacity) memory = take_block(i).memory;
  if (!memory) memory = swi_map_pages(capacity);
  if (!memory) {
    trim_cache(0);
    memory = swi_map_pages(capacity);
  }
  swi_unlock(SWI_LOCK_PAGES);
  return memory;
}

void *swi_pages_new(size_t size) {
  bool refused = size > SIZE_MAX / 2 || swi_allocation_denied();
  void *memory = refused ? NULL : find_or_map(capacity_for(size));
  if (!memory) {
    swi_out_of_memory(size);
    return NULL;
  }
  ASAN_POISON_MEMORY_REGION(memory, capacity_for(size));
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

void swi_pages_free(void *memory, size_t size) {
  block freed = {memory, capacity_for(size)};
  if (freed.capacity > CACHE_BYTES) {
    unmap(freed);
    return;
  }
  ASAN_POISON_MEMORY_REGION(memory, freed.capacity);
  swi_lock(SWI_LOCK_PAGES);
  trim_cache(CACHE_BYTES - freed.capacity);
  cache.blocks[cache.count++] = freed;
  cache.bytes += freed.capacity;
  swi_unlock(SWI_LOCK_PAGES);
}
