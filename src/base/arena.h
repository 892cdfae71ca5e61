/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef SWI_BASE_ARENA_H
#define SWI_BASE_ARENA_H

#include <stddef.h>

typedef struct {
  struct swi_arena_block *blocks;
  char *next;
  size_t left;
} swi_arena;

/* Zeroed and aligned for any scalar; NULL only on failure. */
void *swi_arena_alloc(swi_arena *arena, size_t count, size_t size);
void *swi_arena_copy(swi_arena *arena, const void *items, size_t count, size_t size);
void swi_arena_free(swi_arena *arena);

/* Room for `count` items: the local array `few` if they fit, else memory from `arena`. */
#define SWI_ROOM(few, count, arena)                                                                \
  ((size_t)(count) <= sizeof(few) / sizeof((few)[0])                                               \
       ? (few)                                                                                     \
       : swi_arena_alloc(arena, (size_t)(count), sizeof((few)[0])))

#endif
