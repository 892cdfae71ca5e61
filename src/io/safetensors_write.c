/* Writing safetensors. */
#include <inttypes.h>
#include <string.h>

#include <swage/io.h>

#include "io/safetensors.h"

const char *const swi_tensor_tags[SWI_DTYPE_END] = {
    [SW_BOOL] = "BOOL", [SW_I8] = "I8",   [SW_I16] = "I16", [SW_I32] = "I32",
    [SW_I64] = "I64",   [SW_U8] = "U8",   [SW_U16] = "U16", [SW_U32] = "U32",
    [SW_U64] = "U64",   [SW_F32] = "F32", [SW_F64] = "F64"};

sw_status swi_blame_tensor(const char *name) { return swi_add_context("tensor `%.200s`", name); }

sw_status swi_require_distinct(int count, const char *const *names, sw_status status) {
  swi_names set;
  SWI_TRY(swi_names_sort(&set, count, names));
  const char *repeat = swi_names_repeat(&set);
  if (!repeat) return SW_OK;
  swi_record(status, "its name occurs twice");
  return swi_blame_tensor(repeat);
}

typedef struct {
  const swi_list *arrays, *metadata;
  const char *outline; /* NULL for a flat list */
  int *order;          /* of the arrays in the data */
  int64_t *offsets;    /* of each array in the data */
  int64_t data_size;
  const char *header;
} layout;

static sw_status check_arrays(const swi_list *arrays) {
  for (int i = 0; i < arrays->count; i++) {
    const char *name = arrays->names[i];
    if (strcmp(name, SWI_METADATA_KEY) == 0) return swi_refuse("the name `%s` is reserved", name);
    if (!swi_array_type(arrays->items[i])) return swi_blame_tensor(name);
  }
  return swi_require_distinct(arrays->count, arrays->names, SW_ERR_ARGUMENT);
}

/* The widest elements go first, so that all are aligned for a reader that maps the file. */
static sw_status place_arrays(layout *l) {
  l->order = swi_scratch((size_t)l->arrays->count, sizeof *l->order);
  l->offsets = swi_scratch((size_t)l->arrays->count, sizeof *l->offsets);
  if (!l->order || !l->offsets) return swi_failure();
  int placed = 0;
  for (size_t width = sizeof(uint64_t); width > 0; width /= 2)
    for (int i = 0; i < l->arrays->count; i++) {
      const swi_type *type = swi_type_of(l->arrays->items[i]);
      if (sw_dtype_size(type->dtype) != width) continue;
      if (l->data_size > INT64_MAX / 2) return swi_fail(SW_ERR_LIMIT, "the arrays are too large");
      l->order[placed++] = i;
      l->offsets[i] = l->data_size;
      l->data_size += (int64_t)swi_byte_size(type);
    }
  return SW_OK;
}

static void put_description(swi_text *text, const swi_type *type, int64_t offset) {
  swi_printf(text, "{\"dtype\":\"%s\",\"shape\":[", swi_tensor_tags[type->dtype]);
  for (int axis = 0; axis < type->rank; axis++)
    swi_printf(text, "%s%" PRId64, axis ? "," : "", type->shape[axis]);
  swi_printf(text, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", offset,
             offset + (int64_t)swi_byte_size(type));
}

/* Begins a member of an object, with a comma unless it is the first. */
static sw_status put_member(swi_text *text, const char *key) {
  if (text->length > 0 && text->data[text->length - 1] != '{') swi_puts(text, ",");
  return swi_json_put_key(text, key);
}

static sw_status put_metadata(swi_text *text, const layout *l) {
  int count = l->metadata ? l->metadata->count : 0;
  if (count == 0 && !l->outline) return SW_OK;
  swi_puts(text, "\"" SWI_METADATA_KEY "\":{");
  for (int i = 0; i < count; i++) {
    SWI_TRY(put_member(text, l->metadata->names[i]));
    SWI_TRY(swi_json_put_string(text, sw_text_of(l->metadata->items[i])));
  }
  if (l->outline) {
    SWI_TRY(put_member(text, SWI_OUTLINE_KEY));
    SWI_TRY(swi_json_put_string(text, l->outline));
  }
  swi_puts(text, "}");
  return SW_OK;
}

static sw_status put_header(swi_text *text, const layout *l) {
  swi_puts(text, "{");
  SWI_TRY(put_metadata(text, l));
  for (int i = 0; i < l->arrays->count; i++) {
    SWI_TRY(put_member(text, l->arrays->names[i]));
    put_description(text, swi_type_of(l->arrays->items[i]), l->offsets[i]);
  }
  swi_puts(text, "}");
  return SW_OK;
}

static sw_status compose_header(layout *l) {
  swi_text text = {0};
  if (put_header(&text, l) != SW_OK) {
    swi_text_free(&text);
    return swi_failure();
  }
  swi_printf(&text, "%*s", (int)(-text.length % sizeof(uint64_t)), "");
  l->header = swi_scratch_text(&text);
  if (!l->header) return swi_failure();
  if (strlen(l->header) <= SWI_MAX_HEADER_SIZE) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "the header would be over %d bytes", SWI_MAX_HEADER_SIZE);
}

/* All that can be wrong with the arrays shows here, before anything is written. */
static sw_status lay_out(sw_value arrays, layout *l) {
  const swi_list *tree = swi_object_of(arrays, SW_KIND_LIST);
  if (!tree) return swi_failure();
  *l = (layout){.metadata = swi_as_list(tree->metadata)};
  l->arrays = swi_object_of(swi_unnest(tree, &l->outline), SW_KIND_LIST);
  if (!l->arrays) return swi_failure();
  SWI_TRY(check_arrays(l->arrays));
  SWI_TRY(place_arrays(l));
  return compose_header(l);
}

static sw_status write_tensors(swi_sink *sink, const void *context) {
  const layout *l = context;
  uint64_t length = strlen(l->header);
  SWI_TRY(swi_sink_write(sink, &length, sizeof length));
  SWI_TRY(swi_sink_write(sink, l->header, length));
  for (const int *i = l->order; i < l->order + l->arrays->count; i++)
    if (swi_write_elements(sink, l->arrays->items[*i]) != SW_OK)
      return swi_blame_tensor(l->arrays->names[*i]);
  return SW_OK;
}

static sw_status save(sw_value arrays, const char *path) {
  layout l;
  if (!path) return swi_refuse("`path` is NULL");
  SWI_TRY(lay_out(arrays, &l));
  return swi_write_file(path, write_tensors, &l) == SW_OK ? SW_OK : swi_add_context("%s", path);
}

sw_status sw_save(sw_value arrays, const char *path) { return SWI_ACT("save", save(arrays, path)); }

static sw_status serialize(sw_value arrays, void *out, size_t capacity, size_t *size) {
  layout l;
  SWI_TRY(lay_out(arrays, &l));
  size_t needed = SWI_HEADER_LENGTH_SIZE + strlen(l.header) + (size_t)l.data_size;
  return swi_write_memory(out, capacity, size, needed, write_tensors, &l);
}

sw_status sw_serialize(sw_value arrays, void *out, size_t capacity, size_t *size) {
  return SWI_ACT("serialize", serialize(arrays, out, capacity, size));
}
