/* Making, sharing and freeing the memory of arrays. */
#include "backend/buffer.h"

#include <swage/value.h>

#include "backend/pages.h"
#include "backend/strided.h"
#include "base/alloc.h"

static _Atomic int64_t live_bytes;

int64_t sw_live_bytes(void) { return atomic_load_explicit(&live_bytes, memory_order_relaxed); }

/* A host buffer that owns `size` bytes, with `extra` bytes of room after its header. */
static swi_buffer *new_header(size_t size, size_t extra) {
  swi_buffer *buffer = swi_malloc(sizeof *buffer + extra);
  if (!buffer) return NULL;
  *buffer = (swi_buffer){.references = 1, .device = SWI_HOST, .size = size};
  if (size > 0) atomic_fetch_add_explicit(&live_bytes, (int64_t)size, memory_order_relaxed);
  return buffer;
}

static void free_pages(void *owner) {
  const swi_buffer *buffer = owner;
  swi_pages_free(buffer->data, buffer->size);
}

swi_buffer *swi_buffer_new(size_t size) {
  bool large = size >= SWI_LARGE_BYTES;
  swi_buffer *buffer = new_header(size, large ? 0 : size + SWI_ALIGNMENT - 1);
  if (!buffer) return NULL;
  buffer->writable = true;
  if (!large) {
    char *room = (char *)(buffer + 1);
    buffer->data = room + -(uintptr_t)room % SWI_ALIGNMENT;
    return buffer;
  }
  buffer->data = swi_pages_new(size);
  if (!buffer->data) {
    swi_buffer_release(buffer);
    return NULL;
  }
  buffer->release = free_pages;
  buffer->owner = buffer;
  return buffer;
}

swi_buffer *swi_buffer_adopt(sw_device device, void *data, size_t size, bool writable,
                             void (*release)(void *owner), void *owner) {
  swi_buffer *buffer = new_header(size, 0);
  if (!buffer) {
    if (release) release(owner);
    return NULL;
  }
  buffer->device = device;
  buffer->data = data;
  buffer->writable = writable;
  buffer->release = release;
  buffer->owner = owner;
  return buffer;
}

swi_buffer *swi_buffer_view(swi_buffer *base, void *data, int rank, const int64_t *strides) {
  size_t extra = strides ? (size_t)rank * sizeof *strides : 0;
  swi_buffer *view = new_header(0, extra);
  if (!view) return NULL;
  view->data = data;
  if (extra > 0) view->strides = memcpy(view + 1, strides, extra);
  /* Views do not chain, so freeing one takes a bounded number of steps. */
  if (base) view->base = swi_buffer_retain(base->base ? base->base : base);
  return view;
}

void swi_buffer_release(swi_buffer *buffer) {
  if (!buffer) return;
  /* The holder of the only reference has nobody to race with, and can spare the locked decrement.
   */
  if (atomic_load_explicit(&buffer->references, memory_order_acquire) != 1 &&
      atomic_fetch_sub_explicit(&buffer->references, 1, memory_order_acq_rel) != 1)
    return;
  swi_buffer *compact = atomic_load_explicit(&buffer->compact, memory_order_relaxed);
  if (compact) swi_buffer_release(compact);
  if (buffer->base) swi_buffer_release(buffer->base);
  if (buffer->release) buffer->release(buffer->owner);
  if (buffer->size > 0)
    atomic_fetch_sub_explicit(&live_bytes, (int64_t)buffer->size, memory_order_relaxed);
  swi_free(buffer);
}

swi_buffer *swi_buffer_compact(swi_buffer *buffer, const swi_type *type) {
  if (!buffer->strides && (uintptr_t)buffer->data % SWI_ALIGNMENT == 0)
    return swi_buffer_retain(buffer);
  swi_buffer *known = atomic_load_explicit(&buffer->compact, memory_order_acquire);
  if (known) return swi_buffer_retain(known);

  swi_buffer *copy = swi_buffer_new(swi_byte_size(type));
  if (!copy) return NULL;
  swi_buffer_copy_out(buffer, type, copy->data);
  /* A remembered copy of memory that may yet be written would go stale. */
  if (buffer->writable) return copy;
  if (atomic_compare_exchange_strong(&buffer->compact, &known, copy))
    return swi_buffer_retain(copy);
  swi_buffer_release(copy);
  return swi_buffer_retain(known);
}

void swi_buffer_copy_out(const swi_buffer *buffer, const swi_type *type, void *out) {
  if (buffer->strides)
    swi_copy_strided(swi_shape_of(type), sw_dtype_size(type->dtype), out, NULL, buffer->data,
                     buffer->strides);
  else
    swi_copy_bytes(out, buffer->data, swi_byte_size(type));
}
