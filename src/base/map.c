/* A hash map with linear probing. */
#include "base/map.h"

#include <string.h>

#include "base/alloc.h"

struct swi_map_entry {
  uint64_t key;
  void *value; /* NULL in a free entry */
};

uint64_t swi_mix_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
    hash = swi_mix(hash, word);
  }
  return swi_mix(hash, size);
}

static size_t home(const swi_map *map, uint64_t key) {
  return (size_t)swi_mix(0, swi_mix(0, key)) & (map->capacity - 1);
}

static void insert(swi_map *map, struct swi_map_entry entry) {
  size_t at = home(map, entry.key);
  while (map->entries[at].value) at = (at + 1) & (map->capacity - 1);
  map->entries[at] = entry;
  map->count++;
}

bool swi_map_add(swi_map *map, uint64_t key, void *value) {
  if (2 * map->count >= map->capacity) {
    swi_map larger = {.capacity = map->capacity ? 2 * map->capacity : 16};
    larger.entries = swi_calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t at = 0; at < map->capacity; at++)
      if (map->entries[at].value) insert(&larger, map->entries[at]);
    swi_free(map->entries);
    *map = larger;
  }
  insert(map, (struct swi_map_entry){key, value});
  return true;
}

void *swi_map_find(const swi_map *map, uint64_t key, bool (*match)(const void *, const void *),
                   const void *probe) {
  if (!map->count) return NULL;
  for (size_t at = home(map, key); map->entries[at].value; at = (at + 1) & (map->capacity - 1)) {
    const struct swi_map_entry *entry = &map->entries[at];
    if (entry->key == key && (!match || match(entry->value, probe))) return entry->value;
  }
  return NULL;
}

void swi_map_free(swi_map *map) {
  swi_free(map->entries);
  *map = (swi_map){0};
}
