/* Scopes: each thread's stack of what it owns, and of the settings to restore. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/context.h"
#include "base/system/threads.h"
#include "runtime/registry.h"

typedef struct {
  uint64_t serial;
  int first_owned, first_scratch;
  swi_settings outer;
  char *location; /* that was set in this scope, or NULL */
  bool starved;   /* it was given the poison for a lack of memory, which takes none to own */
} frame;

typedef struct {
  SWI_VEC(frame) frames;
  SWI_VEC(sw_value) owned;
  SWI_VEC(void *) scratch;
  char *location; /* that was set outside all scopes, or NULL */
  uint64_t last_serial;
  /* sw_open() cannot fail. With no memory for a frame it counts one here, and until those have
   * closed nothing can be made. */
  int lost_frames;
} stack;

/* It is on the heap, since the end of a thread may free its _Thread_local variables first. */
static _Thread_local stack *this_thread;

#define LOST_SCOPE ((uint64_t)1 << 63)
enum { SERIAL_BITS = 40 };

/* Last in, first out: a finalizer may use the library, and so this stack. */
static void unwind(stack *s, int first_owned, int first_scratch) {
  while (s->owned.count > first_owned) swi_release(s->owned.items[--s->owned.count]);
  while (s->scratch.count > first_scratch) swi_free(s->scratch.items[--s->scratch.count]);
}

static void forget_locations(stack *s, int depth) {
  for (; depth < s->frames.count; depth++)
    if (s->frames.items[depth].location) swi_free(s->frames.items[depth].location);
}

static swi_thread_end exit_key;
static bool has_exit_key;

static void end_thread(void *thread) {
  stack *s = this_thread = thread;
  swi_current.location = NULL;
  unwind(s, 0, 0);
  forget_locations(s, 0);
  swi_free(s->location);
  swi_free(s->frames.items);
  swi_free(s->owned.items);
  swi_free(s->scratch.items);
  free(s);
  this_thread = NULL;
}

static void make_exit_key(void) { has_exit_key = swi_thread_end_init(&exit_key, end_thread); }

/* This cannot fail either. With no memory, the thread gets a stack that its end will not empty. */
static stack *start_thread(void) {
  static swi_once_flag once = SWI_ONCE_INIT;
  static _Atomic uint64_t threads;
  static _Thread_local stack spare;
  swi_once(&once, make_exit_key);
  stack *s = has_exit_key ? calloc(1, sizeof *s) : NULL;
  if (s) swi_at_thread_end(exit_key, s);
  this_thread = s ? s : &spare;
  /* Each thread numbers its scopes in a range of its own. */
  this_thread->last_serial = ((atomic_fetch_add(&threads, 1) << SERIAL_BITS) + 1) % LOST_SCOPE;
  return this_thread;
}

static inline stack *thread_stack(void) { return this_thread ? this_thread : start_thread(); }

sw_scope sw_open_as(const char *name) {
  stack *s = thread_stack();
  frame opened = {++s->last_serial, s->owned.count, s->scratch.count, swi_current, NULL, false};
  if (s->lost_frames || !SWI_PUSH(&s->frames, opened))
    return (sw_scope){LOST_SCOPE + (uint64_t)s->lost_frames++};
  if (name && !swi_current.caller) {
    swi_current.caller = name;
    swi_current.call = opened.serial;
  }
  return (sw_scope){opened.serial};
}

sw_scope sw_open(void) { return sw_open_as(NULL); }

sw_status swi_scope_check(void) {
  return thread_stack()->lost_frames ? swi_fail(SW_ERR_MEMORY, "out of memory") : SW_OK;
}

void swi_own_location(char *location) {
  stack *s = thread_stack();
  char **owned = s->frames.count ? &s->frames.items[s->frames.count - 1].location : &s->location;
  swi_free(*owned);
  *owned = location;
}

static sw_scope innermost(const stack *s) {
  if (s->lost_frames) return (sw_scope){LOST_SCOPE + (uint64_t)s->lost_frames - 1};
  return (sw_scope){s->frames.count ? s->frames.items[s->frames.count - 1].serial : 0};
}

/* The scope's place among the frames. Otherwise -1, and the error says why. */
static int depth_of(const stack *s, sw_scope scope) {
  if (scope.id >= LOST_SCOPE) return swi_record(SW_ERR_MEMORY, "out of memory"), -1;
  for (int depth = s->frames.count; depth--;)
    if (s->frames.items[depth].serial == scope.id) return depth;
  swi_record(SW_ERR_STALE, "the scope is closed already, or belongs to another thread");
  return -1;
}

/* False, with an error, if the scope had no frame. */
static bool close_scope(stack *s, sw_scope scope) {
  int depth = depth_of(s, scope);
  if (scope.id >= LOST_SCOPE && scope.id - LOST_SCOPE < (uint64_t)s->lost_frames)
    s->lost_frames = (int)(scope.id - LOST_SCOPE);
  if (depth < 0) return false;
  frame closed = s->frames.items[depth];
  forget_locations(s, depth);
  s->frames.count = depth;
  s->lost_frames = 0;
  swi_current = closed.outer;
  unwind(s, closed.first_owned, closed.first_scratch);
  return true;
}

static sw_value starve(stack *s) {
  if (s->frames.count) s->frames.items[s->frames.count - 1].starved = true;
  return (sw_value){SWI_ID_NO_MEMORY};
}

/* Gives the innermost scope a reference that the caller had. */
static sw_value own(stack *s, sw_value value) {
  if (value.id == SWI_ID_NO_MEMORY) return starve(s);
  if (value.id < SWI_FIRST_ID || SWI_PUSH(&s->owned, value)) return value;
  swi_release(value);
  return starve(s);
}

sw_value swi_share(sw_value value) { return own(thread_stack(), swi_retain(value)); }

/* A reference to `value` for the caller: the innermost scope's last, if that is to it. */
static sw_value take(stack *s, sw_value value) {
  int floor = s->frames.count ? s->frames.items[s->frames.count - 1].first_owned : 0;
  bool is_last = !s->lost_frames && s->owned.count > floor &&
                 s->owned.items[s->owned.count - 1].id == value.id;
  return is_last ? s->owned.items[--s->owned.count] : swi_retain(value);
}

static bool is_poison(sw_value value) {
  const swi_object *object = swi_peek(value);
  return object && object->kind == SW_KIND_POISON;
}

sw_value swi_first_poison(sw_scope scope) {
  const stack *s = thread_stack();
  int depth = depth_of(s, scope);
  if (depth < 0) return SWI_NOTHING;
  for (int i = s->frames.items[depth].first_owned; i < s->owned.count; i++)
    if (is_poison(s->owned.items[i])) return s->owned.items[i];
  for (; depth < s->frames.count; depth++)
    if (s->frames.items[depth].starved) return (sw_value){SWI_ID_NO_MEMORY};
  return SWI_NOTHING;
}

sw_status sw_close(sw_scope scope) {
  sw_value poison = swi_retain(swi_first_poison(scope));
  if (!close_scope(thread_stack(), scope)) return swi_failure();
  sw_status status = poison.id ? sw_check(poison) : SW_OK;
  swi_release(poison);
  return status;
}

static sw_value close_with(stack *s, sw_scope scope, sw_value result) {
  result = take(s, result);
  if (close_scope(s, scope)) return own(s, result);
  sw_value poison = swi_poison();
  swi_release(result);
  return poison;
}

sw_value sw_close_with(sw_scope scope, sw_value result) {
  stack *s = thread_stack();
  /* A result that is poison reports the failure itself. */
  sw_value poison = is_poison(result) ? SWI_NOTHING : swi_retain(swi_first_poison(scope));
  result = close_with(s, scope, result);
  own(s, poison);
  return result;
}

void swi_close_with_all(sw_scope scope, int count, sw_value *results) {
  stack *s = thread_stack();
  for (int i = 0; i < count; i++) swi_retain(results[i]);
  close_scope(s, scope);
  for (int i = 0; i < count; i++) results[i] = own(s, results[i]);
}

sw_value swi_leave_with(sw_value result) {
  stack *s = thread_stack();
  return close_with(s, innermost(s), result);
}

sw_status swi_leave_status(sw_status status) {
  stack *s = thread_stack();
  return close_scope(s, innermost(s)) ? status : swi_failure();
}

sw_value sw_sweep(sw_scope scope, sw_value survivor) {
  stack *s = thread_stack();
  int depth = depth_of(s, scope);
  if (depth < 0) return swi_poison();
  swi_retain(survivor);
  sw_value poison = swi_retain(swi_first_poison(scope));
  if (depth + 1 < s->frames.count) close_scope(s, (sw_scope){s->frames.items[depth + 1].serial});
  s->lost_frames = 0;
  unwind(s, s->frames.items[depth].first_owned, s->frames.items[depth].first_scratch);
  own(s, poison);
  return own(s, survivor);
}

void *swi_scratch(size_t count, size_t size) {
  stack *s = thread_stack();
  void *memory = swi_calloc(count, size);
  if (memory && SWI_PUSH(&s->scratch, memory)) return memory;
  swi_free(memory);
  return NULL;
}

void *swi_object_new(sw_kind kind, size_t size, void (*finalize)(swi_object *), sw_value *handle) {
  stack *s = thread_stack();
  swi_object *object = swi_scope_check() == SW_OK ? swi_calloc(1, size) : NULL;
  if (object) object->kind = kind;
  sw_value added = object ? swi_registry_add(object) : SWI_NOTHING;
  if (!added.id) {
    swi_free(object);
    *handle = starve(s);
    return NULL;
  }
  *handle = own(s, added);
  if (handle->id != added.id) return NULL;
  object->finalize = finalize;
  return object;
}
