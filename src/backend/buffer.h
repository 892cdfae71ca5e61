/* The memory of an array: host memory on cpu:0, a plugin's buffer on any other device.
 *
 * A buffer has no type of its own; whoever holds it knows that. It changes only while it has a
 * single reference. On the host it may be a view: strided over another buffer's memory, so that a
 * broadcast or a transpose copies nothing. */
#ifndef SWI_BACKEND_BUFFER_H
#define SWI_BACKEND_BUFFER_H

#include <stdatomic.h>

#include "ir/type.h"

enum { SWI_ALIGNMENT = 64 };

#define SWI_HOST ((sw_device){SW_CPU, 0})

static inline bool swi_same_device(sw_device a, sw_device b) {
  return a.platform == b.platform && a.index == b.index;
}
static inline bool swi_is_host(sw_device device) { return swi_same_device(device, SWI_HOST); }

typedef struct swi_buffer {
  atomic_int references;
  sw_device device;
  void *data;              /* the first element on the host; the plugin's handle elsewhere */
  const int64_t *strides;  /* of a view, in elements, one per axis; NULL if row-major */
  size_t size;             /* the bytes that it owns, which count in sw_live_bytes() */
  bool writable;           /* by the holder of its only reference */
  struct swi_buffer *base; /* whose memory a view reads */
  _Atomic(struct swi_buffer *) compact; /* its row-major, aligned copy, once one was needed */
  void (*release)(void *owner);
  void *owner;
} swi_buffer;

/* Aligned host memory, not initialised. */
swi_buffer *swi_buffer_new(size_t size);
/* Memory that belongs to `owner`. release(owner), if given, is called also on failure. */
swi_buffer *swi_buffer_adopt(sw_device device, void *data, size_t size, bool writable,
                             void (*release)(void *owner), void *owner);
/* A view from `data`, which lies in `base`. NULL `strides` mean row-major. With NULL `base` the
 * caller keeps the memory alive. */
swi_buffer *swi_buffer_view(swi_buffer *base, void *data, int rank, const int64_t *strides);

static inline swi_buffer *swi_buffer_retain(swi_buffer *buffer) {
  atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
  return buffer;
}
/* Takes NULL too. */
void swi_buffer_release(swi_buffer *buffer);

/* Whether the caller's reference is the only one, and the memory may be written. */
static inline bool swi_buffer_is_unique(swi_buffer *buffer) {
  return buffer->writable && atomic_load_explicit(&buffer->references, memory_order_acquire) == 1;
}

/* A new reference to the same elements of a host buffer, row-major and aligned: itself if it is. */
swi_buffer *swi_buffer_compact(swi_buffer *buffer, const swi_type *type);
/* Writes the elements of a host buffer to `out`, row-major. */
void swi_buffer_copy_out(const swi_buffer *buffer, const swi_type *type, void *out);

#endif
