/* An array as plain bytes, for the process that made it. Unlike a pack, these bytes hold all that
 * the runtime knows of the array, so that the thawed one can take its place. */
#include <string.h>

#include <swage/io.h>

#include "runtime/array.h"

/* The sizes follow, as int64_t, and then the elements, row-major. */
typedef struct {
  uint64_t call;
  uint16_t dtype, rank, nan;
  uint8_t placed, donated;
} preamble;

static size_t shape_size(const swi_type *type) { return (size_t)type->rank * sizeof(int64_t); }

static size_t elements_offset(const swi_type *type) { return sizeof(preamble) + shape_size(type); }

size_t sw_freeze(sw_value array, void *out, size_t capacity) {
  const swi_operand *operand = (const swi_operand *)swi_peek(array);
  if (!operand || operand->object.kind != SW_KIND_ARRAY) return 0;
  const swi_buffer *buffer = operand->buffer;
  if (buffer && !swi_is_host(buffer->device)) return 0;
  const swi_type *type = operand->type;
  size_t offset = elements_offset(type), size = offset + swi_byte_size(type);
  if (!out || size > capacity) return size;

  preamble start = {.call = operand->call,
                    .dtype = (uint16_t)type->dtype,
                    .rank = (uint16_t)type->rank,
                    .nan = (uint16_t)operand->nan,
                    .placed = operand->placed,
                    .donated = !buffer};
  memcpy(out, &start, sizeof start);
  memcpy((char *)out + sizeof start, type->shape, shape_size(type));
  if (!buffer) memset((char *)out + offset, 0, size - offset);
  if (buffer && size > offset) swi_buffer_copy_out(buffer, type, (char *)out + offset);
  return size;
}

static bool read_type(const char *bytes, size_t size, preamble *start, swi_type *type) {
  if (!bytes || size < sizeof *start) return false;
  memcpy(start, bytes, sizeof *start);
  if (start->rank > SWI_MAX_RANK) return false;
  type->dtype = (sw_dtype)start->dtype;
  type->rank = start->rank;
  if (size < elements_offset(type)) return false;
  memcpy(type->shape, bytes + sizeof *start, shape_size(type));
  return swi_type_check(type) == SW_OK && size - elements_offset(type) == swi_byte_size(type);
}

static sw_value thaw(const char *bytes, size_t size) {
  preamble start;
  swi_type type = {0};
  if (!read_type(bytes, size, &start, &type))
    return swi_invalid("these are not the bytes of a frozen array");
  size_t offset = elements_offset(&type);
  swi_buffer *buffer = swi_buffer_new(size - offset);
  if (buffer) memcpy(buffer->data, bytes + offset, size - offset);
  sw_value handle = swi_array_new(&type, buffer);
  swi_operand *array = swi_object_of(handle, SW_KIND_ARRAY);
  if (array) {
    array->call = start.call;
    array->nan = (swi_nan_trace)start.nan;
    array->placed = start.placed;
    if (start.donated) swi_buffer_release(swi_array_spend(handle));
  }
  return handle;
}

sw_value sw_thaw(const void *bytes, size_t size) { return SWI_PICK("thaw", thaw(bytes, size)); }
