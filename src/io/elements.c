/* Moving elements between arrays and bytes. */
#include "io/elements.h"

#include <string.h>

#include <swage/settings.h>

const swi_type *swi_array_type(sw_value x) {
  return swi_object_of(x, SW_KIND_ARRAY) ? swi_type_of(x) : NULL;
}

swi_buffer *swi_host_elements(sw_value array) {
  return swi_array_type(array) ? swi_buffer_on(array, SWI_HOST) : NULL;
}

sw_status swi_write_elements(swi_sink *sink, sw_value array) {
  swi_buffer *elements = swi_host_elements(array);
  if (!elements) return swi_failure();
  sw_status status = swi_sink_write(sink, elements->data, swi_byte_size(swi_type_of(array)));
  swi_buffer_release(elements);
  return status;
}

void swi_make_bools(char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) bytes[i] = (char)(bytes[i] != 0);
}

/* The bits of the f32 with the value of an IEEE half. */
static uint32_t widen_f16(uint32_t half) {
  uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7FFF, exponent = magnitude >> 10;
  if (exponent == 31) return sign | 0x7F800000 | magnitude << 13;
  if (exponent != 0) return sign | ((magnitude << 13) + ((127 - 15) << 23));
  swi_scalar subnormal = {.f32 = (float)magnitude * 0x1p-24F};
  return sign | subnormal.u32;
}

/* E4M3 has 4 bits of exponent with a bias of 7, and 3 of fraction. It has no infinity: only the
 * greatest magnitude is NaN. Its fields, put in the place of a half's, give 2^-8 of its value. */
static uint32_t widen_e4m3(uint32_t byte) {
  uint32_t sign = (byte & 0x80) << 8, magnitude = byte & 0x7F;
  if (magnitude == 0x7F) return widen_f16(sign | 0x7E00);
  swi_scalar value = {.u32 = widen_f16(sign | magnitude << 7)};
  value.f32 *= 0x1p8F;
  return value.u32;
}

/* BF16 is the upper half of an f32, and E5M2 that of an F16. */
static uint32_t widen_one(uint32_t bits, swi_storage storage) {
  switch (storage) {
  case SWI_STORED_F16: return widen_f16(bits);
  case SWI_STORED_E4M3: return widen_e4m3(bits);
  case SWI_STORED_E5M2: return widen_f16(bits << 8);
  default: return bits << 16;
  }
}

static int narrow_size(swi_storage storage) {
  return storage == SWI_STORED_F16 || storage == SWI_STORED_BF16 ? 2 : 1;
}

int64_t swi_stored_size(const swi_type *type, swi_storage storage) {
  if (storage == SWI_STORED_PLAIN) return (int64_t)swi_byte_size(type);
  return swi_element_count(type) * narrow_size(storage);
}

/* The narrow floats lie at the front of the memory. Going backwards overwrites none too soon. */
static void widen(char *memory, size_t count, swi_storage storage) {
  const uint8_t *bytes = (const uint8_t *)memory;
  bool wide = narrow_size(storage) == 2;
  while (count-- > 0) {
    uint32_t bits = wide ? bytes[2 * count] | (uint32_t)bytes[2 * count + 1] << 8 : bytes[count];
    uint32_t single = widen_one(bits, storage);
    memcpy(memory + count * sizeof single, &single, sizeof single);
  }
}

sw_value swi_read_elements(const swi_source *source, int64_t offset, const swi_type *type,
                           swi_storage storage) {
  swi_buffer *buffer = swi_buffer_new(swi_byte_size(type));
  if (!buffer) return swi_poison();
  char *bytes = buffer->data;
  if (swi_source_read(source, offset, bytes, (size_t)swi_stored_size(type, storage)) != SW_OK) {
    swi_buffer_release(buffer);
    return swi_poison();
  }
  size_t count = (size_t)swi_element_count(type);
  if (storage != SWI_STORED_PLAIN) widen(bytes, count, storage);
  if (type->dtype == SW_BOOL) swi_make_bools(bytes, count);
  return sw_to_device(swi_array_new(type, buffer), sw_default_device());
}
