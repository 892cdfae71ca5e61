/* The cache of a jitted function: a hash table with chaining, which finds the entry for a key. Each
 * entry is also in a doubly linked queue for its back end. A use moves it to the front, and a full
 * queue evicts the one at the back (LRU). So a lookup, an insertion and an eviction each take
 * constant time, however many entries there are.
 *
 * Nothing is compiled under the lock. So two threads that miss on one key both compile, and the
 * later entry replaces the earlier. */
#include "compile/cache.h"

#include <assert.h>
#include <string.h>

#include "base/locks.h"
#include "base/system/process.h"
#include "compile/compile.h"
#include "runtime/tree.h"

typedef struct swi_cache_entry {
  struct swi_cache_entry *next;          /* in its bucket */
  struct swi_cache_entry *newer, *older; /* in its queue */
  swi_key key;
  sw_value executable;
  int64_t process; /* 0, unless the executable is XLA's, which a forked child cannot use */
  int64_t donated[];
} entry;

static bool is_typed(const swi_object *leaf) {
  return leaf->kind >= SW_KIND_ARRAY && leaf->kind <= SW_KIND_ABSTRACT;
}

static uint64_t hash_names(uint64_t hash, const swi_list *list) {
  for (int i = 0; list->names && i < list->count; i++)
    for (const char *letter = list->names[i]; *letter; letter++)
      hash = hash * 131 + (unsigned char)*letter;
  return hash;
}

uint64_t swi_argument_hash(uint64_t hash, sw_value argument) {
  const swi_object *node = swi_peek(argument);
  if (is_typed(node)) return swi_type_hash(hash, ((const swi_operand *)node)->type);
  if (node->kind != SW_KIND_LIST) return swi_static_hash(hash, node);
  const swi_list *list = (const swi_list *)node;
  for (int i = 0; i < list->count; i++) hash = swi_argument_hash(hash, list->items[i]);
  if (list->label.id) hash = swi_static_hash(hash, swi_peek(list->label));
  return swi_mix(hash_names(hash, list), (uint64_t)list->count);
}

static bool same_argument(sw_value a, sw_value b) {
  const swi_object *x = swi_peek(a), *y = swi_peek(b);
  if (is_typed(x) && is_typed(y)) {
    const swi_operand *p = (const swi_operand *)x, *q = (const swi_operand *)y;
    return p->bare == q->bare && swi_same_type(p->type, q->type);
  }
  if (x->kind != SW_KIND_LIST || y->kind != SW_KIND_LIST) return swi_static_equal(x, y);
  const swi_list *p = (const swi_list *)x, *q = (const swi_list *)y;
  if (p->count != q->count || !p->names != !q->names || !swi_same_label(p, q)) return false;
  for (int i = 0; i < p->count; i++)
    if ((p->names && strcmp(p->names[i], q->names[i]) != 0) ||
        !same_argument(p->items[i], q->items[i]))
      return false;
  return true;
}

static bool same_key(const swi_key *a, const swi_key *b) {
  return a->hash == b->hash && a->backend == b->backend && a->default_float == b->default_float &&
         a->default_int == b->default_int && a->convention == b->convention &&
         a->checks == b->checks && a->placement.named == b->placement.named &&
         swi_same_device(a->placement.device, b->placement.device) &&
         swi_ints_equal(a->donate, b->donate) && same_argument(a->argument, b->argument);
}

/* Never under the lock: releasing a static leaf runs the user's code. */
static void free_entry(entry *e) {
  if (!e) return;
  swi_release(e->key.argument);
  swi_release(e->executable);
  swi_free(e);
}

void swi_cache_free(swi_cache *cache) {
  for (int i = 0; i < SWI_COUNT_OF(cache->queues); i++)
    for (entry *e = cache->queues[i].newest, *older; e; e = older) {
      older = e->older;
      free_entry(e);
    }
  swi_free((void *)cache->buckets);
}

/* The queues */

static void enqueue(swi_cache_queue *queue, entry *e) {
  e->newer = NULL;
  e->older = queue->newest;
  *(e->older ? &e->older->newer : &queue->oldest) = e;
  queue->newest = e;
  queue->count++;
}

static void dequeue(swi_cache_queue *queue, entry *e) {
  *(e->newer ? &e->newer->older : &queue->newest) = e->older;
  *(e->older ? &e->older->newer : &queue->oldest) = e->newer;
  queue->count--;
}

static int total_count(const swi_cache *cache) {
  int count = 0;
  for (int i = 0; i < SWI_COUNT_OF(cache->queues); i++) count += cache->queues[i].count;
  return count;
}

/* The table */

static entry **bucket_of(const swi_cache *cache, const swi_key *key) {
  return &cache->buckets[key->hash & (cache->n_buckets - 1)];
}

static void put_in_bucket(swi_cache *cache, entry *e) {
  entry **bucket = bucket_of(cache, &e->key);
  e->next = *bucket;
  *bucket = e;
}

static entry *find_entry(const swi_cache *cache, const swi_key *key) {
  entry *e = cache->n_buckets ? *bucket_of(cache, key) : NULL;
  while (e && !same_key(&e->key, key)) e = e->next;
  return e;
}

static void remove_entry(swi_cache *cache, entry *e) {
  entry **link = bucket_of(cache, &e->key);
  while (*link != e) link = &(*link)->next;
  *link = e->next;
  dequeue(&cache->queues[e->key.backend], e);
}

/* Room for one more entry. False if out of memory. */
static bool make_room(swi_cache *cache) {
  if ((size_t)total_count(cache) < cache->n_buckets) return true;
  size_t n_buckets = cache->n_buckets ? 2 * cache->n_buckets : 8;
  entry **buckets = (entry **)swi_calloc(n_buckets, sizeof(entry *));
  if (!buckets) return false;
  swi_free((void *)cache->buckets);
  cache->buckets = buckets;
  cache->n_buckets = n_buckets;
  for (int i = 0; i < SWI_COUNT_OF(cache->queues); i++)
    for (entry *e = cache->queues[i].oldest; e; e = e->newer) put_in_bucket(cache, e);
  return true;
}

/* Gives the entry that has had to leave, if any: one with the same key, or else the oldest. */
static entry *insert(swi_cache *cache, entry *added) {
  swi_cache_queue *queue = &cache->queues[added->key.backend];
  assert(cache->capacity > 0 && queue->count <= cache->capacity);
  entry *leaving = find_entry(cache, &added->key);
  if (!leaving && queue->count == cache->capacity) leaving = queue->oldest;
  if (leaving) remove_entry(cache, leaving);
  put_in_bucket(cache, added);
  enqueue(queue, added);
  return leaving;
}

sw_value swi_cache_find(swi_cache *cache, const swi_key *key) {
  sw_value executable = SWI_NOTHING;
  swi_lock(SWI_LOCK_JIT_CACHES);
  entry *found = find_entry(cache, key);
  if (found) {
    dequeue(&cache->queues[key->backend], found);
    enqueue(&cache->queues[key->backend], found);
    if (!found->process || found->process == swi_process_id())
      executable = swi_share(found->executable);
  }
  swi_unlock(SWI_LOCK_JIT_CACHES);
  return executable;
}

sw_status swi_cache_add(swi_cache *cache, const swi_key *key, sw_value executable) {
  const swi_executable *compiled = swi_object_of(executable, SW_KIND_EXECUTABLE);
  size_t donated = key->donate.count > 0 ? (size_t)key->donate.count * sizeof(int64_t) : 0;
  entry *added = compiled ? swi_calloc(1, sizeof *added + donated) : NULL;
  if (!added) return swi_failure();
  added->key = *key;
  if (donated) added->key.donate.items = memcpy(added->donated, key->donate.items, donated);
  swi_retain(key->argument);
  added->executable = swi_retain(executable);
  added->process = compiled->backend == SW_PJRT ? swi_process_id() : 0;

  swi_lock(SWI_LOCK_JIT_CACHES);
  bool has_room = make_room(cache);
  entry *leaving = has_room ? insert(cache, added) : added;
  swi_unlock(SWI_LOCK_JIT_CACHES);

  free_entry(leaving);
  return has_room ? SW_OK : swi_failure();
}

int swi_cache_size(swi_cache *cache, sw_backend backend) {
  swi_lock(SWI_LOCK_JIT_CACHES);
  int count = cache->queues[backend].count;
  swi_unlock(SWI_LOCK_JIT_CACHES);
  return count;
}

sw_value swi_cache_arguments(swi_cache *cache) {
  swi_lock(SWI_LOCK_JIT_CACHES);
  int count = total_count(cache);
  sw_value *arguments = swi_new_values(count), *next = arguments;
  for (int i = 0; arguments && i < SWI_COUNT_OF(cache->queues); i++)
    for (const entry *e = cache->queues[i].newest; e; e = e->older)
      *next++ = swi_share(e->key.argument);
  swi_unlock(SWI_LOCK_JIT_CACHES);
  return arguments ? sw_list(count, arguments, NULL) : swi_poison();
}
