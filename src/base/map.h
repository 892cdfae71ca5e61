/* Hashing, and a hash map from 64-bit keys to pointers. A zeroed map is empty. */
#ifndef SWI_BASE_MAP_H
#define SWI_BASE_MAP_H

#include <swage/core.h>

static inline uint64_t swi_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ (hash >> 29);
}
uint64_t swi_mix_bytes(uint64_t hash, const void *bytes, size_t size);

typedef struct {
  struct swi_map_entry *entries;
  size_t count, capacity;
} swi_map;

/* Adds an entry, also if the key has one already. `value` is not NULL. False if out of memory. */
bool swi_map_add(swi_map *map, uint64_t key, void *value);
/* A value under `key` that match(value, probe) accepts, or with no `match` any; NULL for none. */
void *swi_map_find(const swi_map *map, uint64_t key, bool (*match)(const void *, const void *),
                   const void *probe);
void swi_map_free(swi_map *map);

#endif
