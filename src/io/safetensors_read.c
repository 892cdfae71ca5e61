/* Reading safetensors. The whole header is checked against the size of the source before any array
 * is allocated, and no two tensors may share bytes, so memory stays in proportion to the input. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <swage/io.h>

#include "io/json.h"
#include "io/safetensors.h"
#include "runtime/tree.h"

typedef struct {
  const char *name;
  swi_type type;
  swi_storage storage;
  int64_t begin, end; /* in the data */
} tensor;

typedef struct {
  SWI_VEC(tensor *) tensors;
  swi_arena arena;
} header;

/* A tensor's description, as far as it has been read. */
enum { DTYPE, SHAPE, OFFSETS, FIELD_COUNT };
static const char *const field_names[FIELD_COUNT] = {"dtype", "shape", "data_offsets"};

typedef struct {
  bool seen[FIELD_COUNT];
  sw_dtype dtype;
  swi_storage storage;
  swi_axes shape, offsets;
} description;

static sw_status read_dtype(swi_json *json, description *d) {
  SWI_TRY(swi_json_string(json));
  if (swi_json_is(json, "F16")) d->storage = SWI_STORED_F16;
  if (swi_json_is(json, "BF16")) d->storage = SWI_STORED_BF16;
  if (d->storage != SWI_STORED_PLAIN) d->dtype = SW_F32;
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++)
    if (swi_json_is(json, swi_tensor_tags[dtype])) d->dtype = dtype;
  return d->dtype ? SW_OK : swi_fail(SW_ERR_IO, "unsupported dtype \"%.40s\"", json->string.data);
}

static sw_status append_size(swi_json *json, void *context) {
  swi_axes *sizes = context;
  if (sizes->count == SWI_MAX_RANK)
    return swi_fail(SW_ERR_LIMIT, "a list has more than %d sizes", SWI_MAX_RANK);
  return swi_json_size(json, &sizes->items[sizes->count++]);
}

static sw_status read_field(swi_json *json, void *context) {
  description *d = context;
  int field = 0;
  while (field < FIELD_COUNT && !swi_json_is(json, field_names[field])) field++;
  if (field == FIELD_COUNT) return swi_json_skip(json);
  if (d->seen[field]) return swi_fail(SW_ERR_IO, "\"%s\" occurs twice", field_names[field]);
  d->seen[field] = true;
  if (field == DTYPE) return read_dtype(json, d);
  return swi_json_array(json, append_size, field == SHAPE ? &d->shape : &d->offsets);
}

static sw_status read_description(swi_json *json, tensor *t) {
  description d = {0};
  SWI_TRY(swi_json_object(json, read_field, &d));
  for (int field = 0; field < FIELD_COUNT; field++)
    if (!d.seen[field]) return swi_fail(SW_ERR_IO, "\"%s\" is missing", field_names[field]);
  if (d.offsets.count != 2) return swi_fail(SW_ERR_IO, "\"data_offsets\" must hold two numbers");
  SWI_TRY(swi_type_init(&t->type, d.dtype, swi_ints(&d.shape)));
  t->storage = d.storage;
  t->begin = d.offsets.items[0];
  t->end = d.offsets.items[1];
  int64_t needed = swi_stored_size(&t->type, t->storage);
  if (t->end - t->begin == needed) return SW_OK;
  return swi_fail(SW_ERR_IO, "shape %s needs %" PRId64 " bytes, but its offsets span %" PRId64,
                  swi_shape_name(swi_ints(&d.shape)).text, needed, t->end - t->begin);
}

static sw_status read_entry(swi_json *json, void *context) {
  header *h = context;
  if (swi_json_is(json, SWI_METADATA_KEY)) return swi_json_skip(json);
  tensor *t = swi_arena_alloc(&h->arena, 1, sizeof *t);
  if (!t || !SWI_PUSH(&h->tensors, t)) return swi_failure();
  t->name = swi_arena_copy(&h->arena, json->string.data, json->string.length + 1, 1);
  if (!t->name) return swi_failure();
  sw_status status = strlen(t->name) == json->string.length
                         ? read_description(json, t)
                         : swi_fail(SW_ERR_IO, "its name goes on after a null character");
  return status == SW_OK ? SW_OK : swi_blame_tensor(t->name);
}

/* Sets *data to the offset of the data in the source. */
static sw_status read_header(const swi_source *source, header *h, int64_t *data) {
  uint64_t length;
  SWI_TRY(swi_source_read(source, 0, &length, sizeof length));
  if (length > (uint64_t)source->size - sizeof length)
    return swi_fail(SW_ERR_IO,
                    "cut short, or not safetensors: a header of %" PRIu64 " bytes in %" PRId64,
                    length, source->size);
  if (length > SWI_MAX_HEADER_SIZE)
    return swi_fail(SW_ERR_LIMIT, "the header is over %d bytes", SWI_MAX_HEADER_SIZE);
  *data = (int64_t)(sizeof length + length);

  char *text = swi_scratch(length, 1);
  if (!text) return swi_failure();
  SWI_TRY(swi_source_read(source, sizeof length, text, length));
  swi_json json = {.start = text, .next = text, .end = text + length};
  sw_status status = swi_json_object(&json, read_entry, h);
  swi_text_free(&json.string);
  return status == SW_OK ? swi_json_finish(&json) : status;
}

static int compare_offsets(const void *left, const void *right) {
  const tensor *a = *(tensor *const *)left, *b = *(tensor *const *)right;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static sw_status check_place(const tensor *t, int64_t covered, int64_t size) {
  if (t->end > size)
    return swi_fail(SW_ERR_IO, "cut short: it ends at byte %" PRId64 " of %" PRId64 " of data",
                    t->end, size);
  if (t->begin == covered) return SW_OK;
  return swi_fail(SW_ERR_IO, "it begins at byte %" PRId64 ", but those before it end at %" PRId64,
                  t->begin, covered);
}

/* The tensors must cover the data exactly, with no gap and no overlap. */
static sw_status check_places(const header *h, int64_t size) {
  size_t count = (size_t)h->tensors.count;
  const tensor **sorted = swi_scratch(count, sizeof(tensor *));
  if (!sorted) return swi_failure();
  for (size_t i = 0; i < count; i++) sorted[i] = h->tensors.items[i];
  qsort(sorted, count, sizeof(tensor *), compare_offsets);
  int64_t covered = 0;
  for (size_t i = 0; i < count; covered = sorted[i++]->end)
    if (check_place(sorted[i], covered, size) != SW_OK) return swi_blame_tensor(sorted[i]->name);
  if (covered == size) return SW_OK;
  swi_record(SW_ERR_IO, "%" PRId64 " bytes are left over at the end", size - covered);
  return count ? swi_blame_tensor(sorted[count - 1]->name) : SW_ERR_IO;
}

static sw_status read_arrays(const swi_source *source, header *h, sw_value *list) {
  int64_t data;
  SWI_TRY(read_header(source, h, &data));
  int count = h->tensors.count;
  const char **names = swi_scratch((size_t)count, sizeof *names);
  sw_value *arrays = swi_new_values(count);
  if (!names || !arrays) return swi_failure();
  for (int i = 0; i < count; i++) names[i] = h->tensors.items[i]->name;
  SWI_TRY(swi_require_distinct(count, names, SW_ERR_IO));
  SWI_TRY(check_places(h, source->size - data));

  for (int i = 0; i < count; i++) {
    const tensor *t = h->tensors.items[i];
    arrays[i] = swi_read_elements(source, data + t->begin, &t->type, t->storage);
    if (swi_failed(arrays[i])) return swi_blame_tensor(t->name);
  }
  *list = sw_list(count, arrays, names);
  return sw_check(*list);
}

static sw_status read_source(const swi_source *source, sw_value *list) {
  header h = {0};
  sw_status status = read_arrays(source, &h, list);
  swi_free(h.tensors.items);
  swi_arena_free(&h.arena);
  return status;
}

static sw_value load(const char *path) {
  if (!path) return swi_invalid("`path` is NULL");
  swi_source source;
  sw_value list;
  if (swi_source_open(&source, path) == SW_OK) {
    sw_status status = read_source(&source, &list);
    swi_source_close(&source);
    if (status == SW_OK) return list;
  }
  swi_add_context("%s", path);
  return swi_poison();
}

sw_value sw_load(const char *path) { return SWI_OP("load", load(path)); }

static sw_value unserialize(const void *bytes, size_t size) {
  swi_source source;
  sw_value list;
  SWI_NEED(swi_source_of_memory(&source, bytes, size));
  SWI_NEED(read_source(&source, &list));
  return list;
}

sw_value sw_unserialize(const void *bytes, size_t size) {
  return SWI_OP("unserialize", unserialize(bytes, size));
}
