/* The cache of a jitted function: per back end, a list with the most recently used first, whose
 * last entry is evicted when it is full (LRU). The search is linear, which suits a function that
 * is called again and again with the same few keys, and a hash rejects the others at once.
 *
 * Nothing is compiled under the lock. So two threads that miss on one key both compile, and the
 * later entry replaces the earlier. */
#include "compile/cache.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "base/locks.h"
#include "compile/compile.h"
#include "runtime/tree.h"

typedef struct swi_cache_entry {
  struct swi_cache_entry *next;
  swi_key key;
  sw_value executable;
  pid_t process; /* 0, unless the executable is XLA's, which a forked child cannot use */
  int64_t donated[];
} entry;

static bool is_typed(const swi_object *leaf) {
  return leaf->kind >= SW_KIND_ARRAY && leaf->kind <= SW_KIND_ABSTRACT;
}

uint64_t swi_argument_hash(uint64_t hash, sw_value argument) {
  const swi_object *node = swi_peek(argument);
  if (is_typed(node)) return swi_type_hash(hash, ((const swi_operand *)node)->type);
  if (node->kind != SW_KIND_LIST) return swi_static_hash(hash, node);
  const swi_list *list = (const swi_list *)node;
  for (int i = 0; i < list->count; i++) hash = swi_argument_hash(hash, list->items[i]);
  return swi_mix(hash, (uint64_t)list->count);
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
  return a->hash == b->hash && a->default_float == b->default_float &&
         a->default_int == b->default_int && a->convention == b->convention &&
         a->placement.named == b->placement.named &&
         swi_same_device(a->placement.device, b->placement.device) &&
         swi_ints_equal(a->donate, b->donate) && same_argument(a->argument, b->argument);
}

/* Never under the lock: releasing a static leaf runs the user's code. */
static void free_entries(entry *e) {
  while (e) {
    entry *next = e->next;
    swi_release(e->key.argument);
    swi_release(e->executable);
    swi_free(e);
    e = next;
  }
}

void swi_cache_free(swi_cache *cache) {
  for (int i = 0; i < SWI_COUNT_OF(cache->recent); i++) free_entries(cache->recent[i]);
}

/* Takes the entry for `key` out of its list. */
static entry *unlink_entry(entry **link, const swi_key *key) {
  while (*link && !same_key(&(*link)->key, key)) link = &(*link)->next;
  entry *found = *link;
  if (!found) return NULL;
  *link = found->next;
  found->next = NULL;
  return found;
}

static void push_front(entry **list, entry *e) {
  e->next = *list;
  *list = e;
}

sw_value swi_cache_find(swi_cache *cache, const swi_key *key) {
  sw_value executable = SWI_NOTHING;
  swi_lock(SWI_LOCK_JIT_CACHES);
  entry *found = unlink_entry(&cache->recent[key->backend], key);
  if (found) push_front(&cache->recent[key->backend], found);
  if (found && (!found->process || found->process == getpid()))
    executable = swi_share(found->executable);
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
  added->process = compiled->backend == SW_PJRT ? getpid() : 0;

  assert(cache->capacity > 0);
  swi_lock(SWI_LOCK_JIT_CACHES);
  entry **link = &cache->recent[key->backend];
  entry *replaced = unlink_entry(link, key);
  push_front(link, added);
  for (int kept = 0; *link && kept < cache->capacity; kept++) link = &(*link)->next;
  entry *evicted = *link;
  *link = NULL;
  swi_unlock(SWI_LOCK_JIT_CACHES);

  free_entries(replaced);
  free_entries(evicted);
  return SW_OK;
}

static int length(const entry *e) {
  int count = 0;
  for (; e; e = e->next) count++;
  return count;
}

int swi_cache_size(swi_cache *cache, sw_backend backend) {
  swi_lock(SWI_LOCK_JIT_CACHES);
  int count = length(cache->recent[backend]);
  swi_unlock(SWI_LOCK_JIT_CACHES);
  return count;
}

sw_value swi_cache_arguments(swi_cache *cache) {
  swi_lock(SWI_LOCK_JIT_CACHES);
  int count = 0;
  for (int i = 0; i < SWI_COUNT_OF(cache->recent); i++) count += length(cache->recent[i]);
  sw_value *arguments = swi_new_values(count), *next = arguments;
  for (int i = 0; arguments && i < SWI_COUNT_OF(cache->recent); i++)
    for (const entry *e = cache->recent[i]; e; e = e->next) *next++ = swi_share(e->key.argument);
  swi_unlock(SWI_LOCK_JIT_CACHES);
  return arguments ? sw_list(count, arguments, NULL) : swi_poison();
}
