/* The stored form of one array, which docs/formats.md describes. */
#include <string.h>

#include <swage/io.h>

#include "io/elements.h"

enum { VERSION = 1 };

/* The sizes follow, as int64_t, and then the elements. */
typedef struct {
  char magic[6];
  uint16_t version;
  char dtype[4]; /* its name, padded with zeros */
  uint32_t rank;
} preamble;
_Static_assert(sizeof(preamble) == 16, "the preamble is stored as it lies in memory");

static const preamble blank = {.magic = "swage", .version = VERSION};

static size_t shape_size(const swi_type *type) { return (size_t)type->rank * sizeof(int64_t); }

static size_t packed_size(const swi_type *type) {
  return sizeof(preamble) + shape_size(type) + swi_byte_size(type);
}

static sw_status write_array(swi_sink *sink, const void *context) {
  sw_value array = *(const sw_value *)context;
  const swi_type *type = swi_type_of(array);
  const char *name = sw_dtype_name(type->dtype);
  preamble start = blank;
  memcpy(start.dtype, name, strlen(name));
  start.rank = (uint32_t)type->rank;
  SWI_TRY(swi_sink_write(sink, &start, sizeof start));
  SWI_TRY(swi_sink_write(sink, type->shape, shape_size(type)));
  return swi_write_elements(sink, array);
}

static sw_status pack(sw_value array, void *out, size_t capacity, size_t *size) {
  const swi_type *type = swi_array_type(array);
  if (!type) return swi_failure();
  return swi_write_memory(out, capacity, size, packed_size(type), write_array, &array);
}

sw_status sw_pack(sw_value array, void *out, size_t capacity, size_t *size) {
  return SWI_ACT("pack", pack(array, out, capacity, size));
}

static sw_status read_type(const swi_source *source, swi_type *type) {
  preamble start;
  SWI_TRY(swi_source_read(source, 0, &start, sizeof start));
  if (memcmp(start.magic, blank.magic, sizeof start.magic) != 0)
    return swi_fail(SW_ERR_IO, "these bytes are not a stored array");
  if (start.version != VERSION)
    return swi_fail(SW_ERR_IO,
                    "the array was stored in version %d of the format; this swage reads %d",
                    start.version, VERSION);
  char name[sizeof start.dtype + 1] = {0};
  memcpy(name, start.dtype, sizeof start.dtype);
  *type = (swi_type){.dtype = sw_dtype_parse(name)};
  if (!type->dtype || start.rank > SWI_MAX_RANK)
    return swi_fail(SW_ERR_IO, "the stored array has an impossible dtype or rank");
  type->rank = (int)start.rank;
  SWI_TRY(swi_source_read(source, sizeof start, type->shape, shape_size(type)));
  if (swi_type_check(type) == SW_OK) return SW_OK;
  return swi_fail(SW_ERR_IO, "the stored array has the impossible shape %s",
                  swi_shape_name(swi_shape_of(type)).text);
}

static sw_value unpack(const void *bytes, size_t size) {
  swi_source source;
  swi_type type;
  SWI_NEED(swi_source_of_memory(&source, bytes, size));
  SWI_NEED(read_type(&source, &type));
  if (size != packed_size(&type))
    return swi_error(SW_ERR_IO, "a stored %s takes %zu bytes, not %zu", swi_type_name(&type).text,
                     packed_size(&type), size);
  return swi_read_elements(&source, (int64_t)(size - swi_byte_size(&type)), &type,
                           SWI_STORED_PLAIN);
}

sw_value sw_unpack(const void *bytes, size_t size) { return SWI_OP("unpack", unpack(bytes, size)); }
