/* Arenas: a chain of blocks that double in size. */
#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

#include "base/alloc.h"

struct swi_arena_block {
  struct swi_arena_block *previous;
  size_t size;
  max_align_t data[];
};

enum { FIRST_BLOCK = 960, LARGEST_BLOCK = 1 << 20 };

static bool add_block(swi_arena *arena, size_t needed) {
  size_t size = arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK;
  if (size > LARGEST_BLOCK) size = LARGEST_BLOCK;
  if (size < needed) size = needed;
  struct swi_arena_block *block = swi_malloc(sizeof *block + size);
  if (!block) return false;
  block->previous = arena->blocks;
  block->size = size;
  *arena = (swi_arena){block, (char *)block->data, size};
  return true;
}

void *swi_arena_alloc(swi_arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  /* In a larger program any one of these could be the one that needs a block. */
  if (bytes > PTRDIFF_MAX || swi_allocation_denied()) {
    swi_out_of_memory(bytes);
    return NULL;
  }
  bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if ((!arena->next || bytes > arena->left) && !add_block(arena, bytes)) return NULL;
  void *memory = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return memset(memory, 0, bytes);
}

void *swi_arena_copy(swi_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = swi_arena_alloc(arena, count, size);
  return copy && count ? memcpy(copy, items, count * size) : copy;
}

void swi_arena_free(swi_arena *arena) {
  while (arena->blocks) {
    struct swi_arena_block *block = arena->blocks;
    arena->blocks = block->previous;
    swi_free(block);
  }
  *arena = (swi_arena){0};
}
