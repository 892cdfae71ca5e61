/* The registry of handles. An id is a slot's generation and its index, so a stale one is told from
 * the slot's next tenant. Slots never move, so looking one up takes no lock. */
#include "runtime/registry.h"

#include <stdatomic.h>

#include "base/alloc.h"
#include "base/locks.h"

typedef struct {
  _Atomic uint64_t state; /* the generation, then the number of references */
  _Atomic uint32_t kept;  /* how many of these are sw_keep()'s */
  uint32_t next_free;
  swi_object *object;
} slot;

enum { CHUNK_BITS = 14, CHUNK_SIZE = 1 << CHUNK_BITS, MAX_CHUNKS = 1 << 16 };
enum { MAX_FINALIZER_DEPTH = 32 };
#define GENERATION ((uint64_t)1 << 32)

static _Atomic(slot *) chunks[MAX_CHUNKS];
static uint32_t first_free, first_unused = SWI_FIRST_ID; /* under the lock, like `live` */
static int64_t live;

static swi_object permanent[SWI_FIRST_ID] = {[SWI_ID_NO_MEMORY] = {.kind = SW_KIND_POISON},
                                             [SWI_ID_NULL] = {.kind = SW_KIND_NULL},
                                             [SWI_ID_PLACEHOLDER] = {.kind = SW_KIND_STATIC}};

static slot *slot_at(uint32_t index) {
  if (index >> CHUNK_BITS >= MAX_CHUNKS) return NULL;
  slot *chunk = atomic_load_explicit(&chunks[index >> CHUNK_BITS], memory_order_acquire);
  return chunk ? &chunk[index % CHUNK_SIZE] : NULL;
}

static bool is_current(uint64_t state, uint64_t id) {
  return state / GENERATION == id / GENERATION && state % GENERATION != 0;
}

/* Under the lock. 0 on failure. */
static uint32_t take_index(void) {
  uint32_t index = first_free;
  if (index) {
    first_free = slot_at(index)->next_free;
    return index;
  }
  if (first_unused >> CHUNK_BITS == MAX_CHUNKS) {
    swi_record(SW_ERR_LIMIT, "2^30 handles are alive, which is the limit");
    return 0;
  }
  if (!slot_at(first_unused)) {
    slot *chunk = swi_calloc(CHUNK_SIZE, sizeof *chunk);
    if (!chunk) return 0;
    atomic_store_explicit(&chunks[first_unused >> CHUNK_BITS], chunk, memory_order_release);
  }
  return first_unused++;
}

sw_value swi_registry_add(swi_object *object) {
  swi_lock(SWI_LOCK_HANDLES);
  uint32_t index = take_index();
  live += index != 0;
  swi_unlock(SWI_LOCK_HANDLES);
  if (!index) return SWI_NOTHING;

  slot *entry = slot_at(index);
  uint64_t generation = atomic_load_explicit(&entry->state, memory_order_relaxed) + GENERATION;
  entry->object = object;
  atomic_store_explicit(&entry->state, generation + 1, memory_order_release);
  return (sw_value){generation + index};
}

swi_object *swi_peek(sw_value value) {
  if (value.id < SWI_FIRST_ID) return value.id ? &permanent[value.id] : NULL;
  slot *entry = slot_at((uint32_t)value.id);
  if (!entry) return NULL;
  uint64_t state = atomic_load_explicit(&entry->state, memory_order_acquire);
  return is_current(state, value.id) ? entry->object : NULL;
}

/* Adds `change` to a live handle's references. Gives how many it had: 0 if it is not counted. */
static uint32_t count_reference(uint64_t id, int change) {
  slot *entry = id < SWI_FIRST_ID ? NULL : slot_at((uint32_t)id);
  if (!entry) return 0;
  uint64_t state = atomic_load_explicit(&entry->state, memory_order_relaxed);
  while (is_current(state, id))
    if (atomic_compare_exchange_weak(&entry->state, &state, state + (uint64_t)(int64_t)change))
      return (uint32_t)state;
  return 0;
}

sw_value swi_retain(sw_value value) {
  count_reference(value.id, 1);
  return value;
}

bool swi_is_shared(sw_value value) {
  const slot *entry = value.id < SWI_FIRST_ID ? NULL : slot_at((uint32_t)value.id);
  return entry && atomic_load_explicit(&entry->state, memory_order_relaxed) % GENERATION > 1;
}

static void destroy(uint32_t index) {
  slot *entry = slot_at(index);
  swi_object *object = entry->object;

  swi_lock(SWI_LOCK_HANDLES);
  /* A slot whose generations are used up is retired. */
  if (atomic_load_explicit(&entry->state, memory_order_relaxed) / GENERATION != UINT32_MAX) {
    entry->next_free = first_free;
    first_free = index;
  }
  live--;
  swi_unlock(SWI_LOCK_HANDLES);

  if (object->finalize) object->finalize(object);
  swi_free(object);
}

/* Finalizers release what their objects hold, and a chain of those may be longer than the stack is
 * deep. Past some depth, objects wait in a list for the outermost release. */
static void destroy_holder(uint32_t index) {
  static _Thread_local uint32_t depth, first_waiting;
  if (depth == MAX_FINALIZER_DEPTH) {
    slot_at(index)->next_free = first_waiting;
    first_waiting = index;
    return;
  }
  depth++;
  destroy(index);
  while (depth == 1 && (index = first_waiting)) {
    first_waiting = slot_at(index)->next_free;
    destroy(index);
  }
  depth--;
}

void swi_release(sw_value value) {
  if (count_reference(value.id, -1) != 1) return;
  uint32_t index = (uint32_t)value.id;
  bool holds_handles = slot_at(index)->object->kind > SW_KIND_ABSTRACT;
  (holds_handles ? destroy_holder : destroy)(index);
}

void swi_assign(sw_value *place, sw_value value) {
  sw_value old = *place;
  *place = swi_retain(value);
  swi_release(old);
}

sw_status sw_keep_id(uint64_t id) {
  if (count_reference(id, 1)) atomic_fetch_add(&slot_at((uint32_t)id)->kept, 1);
  return swi_peek((sw_value){id}) ? SW_OK : SWI_ACT("keep", sw_check_id(id));
}

sw_status sw_release_id(uint64_t id) {
  if (!swi_peek((sw_value){id})) return SWI_ACT("release", sw_check_id(id));
  if (id < SWI_FIRST_ID) return SW_OK;
  _Atomic uint32_t *kept = &slot_at((uint32_t)id)->kept;
  for (uint32_t count = *kept; count;)
    if (atomic_compare_exchange_weak(kept, &count, count - 1)) {
      swi_release((sw_value){id});
      return SW_OK;
    }
  return SWI_ACT("release", swi_refuse("the handle was not kept"));
}

int64_t sw_live_handles(void) {
  swi_lock(SWI_LOCK_HANDLES);
  int64_t count = live;
  swi_unlock(SWI_LOCK_HANDLES);
  return count;
}
