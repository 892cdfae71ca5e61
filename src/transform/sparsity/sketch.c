/* The forms of a sketch, and arithmetic on arrays of sets. */
#include "transform/sparsity/sketch.h"

#include "backend/kernels/loops.h"

swi_sketch swi_sketch_at(const swi_sketch *x, sw_dtype dtype, int64_t offset) {
  if (!x->buffer) return *x;
  if (!x->known) return swi_uniform_sets(swi_set_at(x, offset));
  const char *first = x->buffer->data;
  return swi_uniformly_known(
      swi_scalar_load(dtype, first + offset * (int64_t)sw_dtype_size(dtype)));
}

swi_sketch swi_sketch_of(swi_buffer *buffer, bool known, const swi_type *type) {
  swi_sketch x = {.buffer = buffer, .known = known};
  int64_t count = swi_element_count(type);
  if (count <= 1)
    swi_replace_sketch(&x, count ? swi_sketch_at(&x, type->dtype, 0) : (swi_sketch){.known = true});
  return x;
}

static sw_status take_buffer(swi_sketch *x, swi_buffer *buffer, bool known) {
  if (!buffer) return swi_failure();
  swi_replace_sketch(x, (swi_sketch){.buffer = buffer, .known = known});
  return SW_OK;
}

swi_set *swi_blank_sets(swi_sketch *x, int64_t count) {
  swi_buffer *buffer = swi_buffer_new((size_t)count * sizeof(swi_set));
  return take_buffer(x, buffer, false) == SW_OK ? buffer->data : NULL;
}

/* Replaces what it has by a row-major copy. */
static sw_status copy_out(swi_sketch *x, const swi_type *type) {
  swi_type stored = *type;
  stored.dtype = swi_stored_dtype(x, type);
  swi_buffer *copy = swi_buffer_new(swi_byte_size(&stored));
  if (!copy) return swi_failure();
  if (x->buffer)
    swi_buffer_copy_out(x->buffer, &stored, copy->data);
  else
    swi_fill_elements(copy->data, &x->element, swi_element_count(type),
                      sw_dtype_size(stored.dtype));
  return take_buffer(x, copy, x->known);
}

sw_status swi_expand_sketch(swi_sketch *x, const swi_type *type) {
  return x->buffer ? SW_OK : copy_out(x, type);
}

sw_status swi_compact_sketch(swi_sketch *x, const swi_type *type) {
  return x->buffer && x->buffer->strides ? copy_out(x, type) : SW_OK;
}

void *swi_own_sketch(swi_sketch *x, const swi_type *type) {
  bool is_own = x->buffer && !x->buffer->strides &&
                (x->shared_at ? x->buffer->writable : swi_buffer_is_unique(x->buffer));
  return is_own || copy_out(x, type) == SW_OK ? x->buffer->data : NULL;
}

sw_status swi_as_sets(swi_sketch *x, const swi_type *type) {
  SWI_TRY(swi_compact_sketch(x, type));
  if (!x->known) return SW_OK;
  if (!x->buffer) {
    *x = swi_uniform_sets(swi_only_set(x, type->dtype));
    return SW_OK;
  }
  enum { CHUNK = 1024 };
  int64_t count = swi_element_count(type), width = (int64_t)sw_dtype_size(type->dtype);
  swi_sketch result = {0};
  swi_set *out = swi_blank_sets(&result, count);
  if (!out) return swi_failure();
  swi_loop *to_bool = swi_loop_for(SWI_CONVERT, type->dtype, SW_BOOL);
  for (int64_t done = 0; done < count; done += CHUNK) {
    bool nonzero[CHUNK];
    int64_t length = swi_smaller(CHUNK, count - done);
    to_bool(length, nonzero, (const char *)x->buffer->data + done * width, NULL, NULL);
    for (int64_t i = 0; i < length; i++)
      out[done + i] = nonzero[i] ? SWI_EMPTY_SET : SWI_SET_OF_ZERO;
  }
  swi_settle_sets(&result, count);
  swi_replace_sketch(x, result);
  return SW_OK;
}

void swi_settle_sets(swi_sketch *x, int64_t count) {
  if (!x->buffer) return;
  const swi_set *all = x->buffer->data;
  for (int64_t i = 1; i < count; i++)
    if (all[i] != all[0]) return;
  swi_replace_sketch(x, swi_uniform_sets(count ? all[0] : SWI_SET_OF_ZERO));
}

sw_status swi_fold_sets(swi_sets *sets, swi_sketch *x, swi_extents e) {
  if (e.size == 0) swi_replace_sketch(x, swi_uniform_sets(SWI_SET_OF_ZERO));
  if (!x->buffer || e.size == 1) return SW_OK;
  enum { LONG_SUM = 64 };
  if (e.outer * e.inner == 1 && e.size >= LONG_SUM) {
    swi_replace_sketch(x, swi_uniform_sets(swi_set_of_total(sets, e.size, x->buffer->data)));
    return SW_OK;
  }
  swi_sketch result = {0};
  swi_set *out = swi_blank_sets(&result, e.outer * e.inner);
  if (!out) return swi_failure();
  const swi_set *next = x->buffer->data;
  for (int64_t o = 0; o < e.outer; o++, out += e.inner)
    for (int64_t k = 0; k < e.size; k++)
      for (int64_t i = 0; i < e.inner; i++, next++)
        out[i] = k ? swi_set_of_sum(sets, out[i], *next) : *next;
  swi_settle_sets(&result, e.outer * e.inner);
  swi_replace_sketch(x, result);
  return SW_OK;
}

sw_status swi_repeat_sets(swi_sketch *x, swi_extents e) {
  if (e.size == 0) swi_replace_sketch(x, swi_uniform_sets(SWI_SET_OF_ZERO));
  if (!x->buffer || e.size == 1) return SW_OK;
  swi_sketch result = {0};
  swi_set *out = swi_blank_sets(&result, e.outer * e.size * e.inner);
  if (!out) return swi_failure();
  swi_copy_strided(SW_INTS(e.outer, e.size, e.inner), sizeof *out, out, NULL, x->buffer->data,
                   (int64_t[]){e.inner, 0, 1});
  swi_replace_sketch(x, result);
  return SW_OK;
}

static inline sw_status combine(swi_sets *sets, swi_sketch *x, const swi_sketch *y, int64_t count,
                                bool multiplies) {
  swi_set neutral = multiplies ? SWI_EMPTY_SET : SWI_SET_OF_ZERO;
  if (!y->buffer && y->element.i32 == neutral) return SW_OK;
  if (!x->buffer && x->element.i32 == neutral) {
    *x = swi_copy_sketch(y);
    return SW_OK;
  }
  swi_sketch result = {0};
  bool is_uniform = !x->buffer && !y->buffer;
  swi_set *out = is_uniform ? &result.element.i32 : swi_blank_sets(&result, count);
  if (!out) return swi_failure();
  for (int64_t i = 0; i < (is_uniform ? 1 : count); i++) {
    swi_set a = swi_set_at(x, i), b = swi_set_at(y, i);
    out[i] = multiplies ? swi_set_of_product(sets, a, b) : swi_set_of_sum(sets, a, b);
  }
  swi_settle_sets(&result, count);
  swi_replace_sketch(x, result);
  return SW_OK;
}

sw_status swi_add_sets(swi_sets *sets, swi_sketch *x, const swi_sketch *y, int64_t count) {
  return combine(sets, x, y, count, false);
}

sw_status swi_multiply_sets(swi_sets *sets, swi_sketch *x, const swi_sketch *y, int64_t count) {
  return combine(sets, x, y, count, true);
}

sw_status swi_merge_sketches(swi_sets *sets, swi_sketch *x, swi_sketch *y, const swi_type *type) {
  if (x->padding) {
    swi_replace_sketch(x, swi_copy_sketch(y));
    return SW_OK;
  }
  if (y->padding || swi_same_sketch(x, y)) return SW_OK;
  SWI_TRY(swi_as_sets(x, type));
  SWI_TRY(swi_as_sets(y, type));
  return swi_add_sets(sets, x, y, swi_element_count(type));
}
