/* A jitted function's executables, by key. The least recently used goes first. */
#ifndef SWI_COMPILE_CACHE_H
#define SWI_COMPILE_CACHE_H

#include "runtime/array.h"

typedef struct {
  sw_value argument; /* of whose arrays and bare values only the types count */
  sw_ints donate;
  swi_placement placement; /* the arguments' device, or else the default */
  sw_dtype default_float, default_int;
  sw_convention convention;
  sw_backend backend;
  sw_checks checks;
  uint64_t hash; /* of the argument */
} swi_key;

/* The entries of one back end, in the order of their last use. */
typedef struct {
  struct swi_cache_entry *newest, *oldest;
  int count;
} swi_cache_queue;

typedef struct {
  int capacity; /* per back end */
  swi_cache_queue queues[SW_NATIVE + 1];
  struct swi_cache_entry **buckets;
  size_t n_buckets; /* 0 or a power of two, and no fewer than the entries */
} swi_cache;

void swi_cache_free(swi_cache *cache);

uint64_t swi_argument_hash(uint64_t hash, sw_value argument);
/* The executable, for the innermost scope; a zeroed handle on a miss. */
sw_value swi_cache_find(swi_cache *cache, const swi_key *key);
/* The key's argument must be abstract, so that the cache holds on to no data. */
sw_status swi_cache_add(swi_cache *cache, const swi_key *key, sw_value executable);
int swi_cache_size(swi_cache *cache, sw_backend backend);
/* A list of the arguments of all keys. */
sw_value swi_cache_arguments(swi_cache *cache);

#endif
