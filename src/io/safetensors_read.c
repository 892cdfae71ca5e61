/* Reading safetensors. The whole header is checked against the size of the source before any array
 * is allocated, and no two tensors may share bytes, so memory stays in proportion to the input. */
#include <inttypes.h>
#include <stdlib.h>

#include "io/safetensors.h"

#define CUT_SHORT "cut short, as by a download that did not finish: "

typedef struct {
  const char *name;
  swi_type type;
  swi_storage storage;
  int64_t begin, end; /* in the data */
} tensor;

typedef struct {
  SWI_VEC(tensor *) tensors;
  swi_arena arena;
  swi_entries *metadata; /* NULL to skip it */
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

static const char *const narrow_tags[] = {[SWI_STORED_F16] = "F16",
                                          [SWI_STORED_BF16] = "BF16",
                                          [SWI_STORED_E4M3] = "F8_E4M3",
                                          [SWI_STORED_E5M2] = "F8_E5M2"};

static sw_status read_dtype(swi_json *json, description *d) {
  SWI_TRY(swi_json_string(json));
  for (swi_storage storage = SWI_STORED_F16; storage <= SWI_STORED_E5M2; storage++)
    if (swi_json_is(json, narrow_tags[storage])) d->storage = storage;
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

/* The format allows only strings. Any other value, and a string that C cannot hold, is kept as its
 * JSON text. */
static sw_status read_metadata_entry(swi_json *json, void *metadata) {
  const char *name = swi_scratch_string(json->string.data);
  if (!name) return swi_failure();
  bool is_string = swi_json_peek(json) == '"';
  const char *start = json->next;
  SWI_TRY(swi_json_skip(json));
  swi_text text = {0};
  if (is_string && !swi_json_has_null(json))
    swi_puts(&text, json->string.data);
  else
    swi_write(&text, start, (size_t)(json->next - start));
  return swi_entries_add(metadata, name, swi_text_value(swi_text_take(&text)));
}

static sw_status read_entry(swi_json *json, void *context) {
  header *h = context;
  if (swi_json_is(json, SWI_METADATA_KEY))
    return h->metadata && swi_json_peek(json) == '{'
               ? swi_json_object(json, read_metadata_entry, h->metadata)
               : swi_json_skip(json);
  tensor *t = swi_arena_alloc(&h->arena, 1, sizeof *t);
  if (!t || !SWI_PUSH(&h->tensors, t)) return swi_failure();
  t->name = swi_arena_copy(&h->arena, json->string.data, json->string.length + 1, 1);
  if (!t->name) return swi_failure();
  sw_status status = swi_json_has_null(json)
                         ? swi_fail(SW_ERR_IO, "its name goes on after a null character")
                         : read_description(json, t);
  return status == SW_OK ? SW_OK : swi_blame_tensor(t->name);
}

/* Sets *data to the offset of the data in the source. */
static sw_status read_header(const swi_source *source, header *h, int64_t *data) {
  uint64_t length;
  SWI_TRY(swi_source_read(source, 0, &length, sizeof length));
  if (length > (uint64_t)source->size - sizeof length)
    return swi_fail(SW_ERR_IO, CUT_SHORT "its header needs %" PRIu64 " bytes, and it has %" PRId64,
                    length, source->size - (int64_t)sizeof length);
  if (length > SWI_MAX_HEADER_SIZE)
    return swi_fail(SW_ERR_LIMIT, "the header is over %d bytes", SWI_MAX_HEADER_SIZE);
  *data = (int64_t)(sizeof length + length);
  return swi_json_read(source, sizeof length, length, read_entry, h);
}

static int compare_offsets(const void *left, const void *right) {
  const tensor *a = *(tensor *const *)left, *b = *(tensor *const *)right;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static sw_status check_place(const tensor *t, int64_t covered, int64_t size) {
  if (t->end > size)
    return swi_fail(SW_ERR_IO, CUT_SHORT "it ends at byte %" PRId64 " of %" PRId64 " of data",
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
  if (!list) return SW_OK;

  for (int i = 0; i < count; i++) {
    const tensor *t = h->tensors.items[i];
    arrays[i] = swi_read_elements(source, data + t->begin, &t->type, t->storage);
    if (swi_failed(arrays[i])) return swi_blame_tensor(t->name);
  }
  *list = sw_list(count, arrays, names);
  return sw_check(*list);
}

sw_status swi_read_tensors(const swi_source *source, swi_entries *metadata, sw_value *tensors) {
  header h = {.metadata = metadata};
  sw_status status = read_arrays(source, &h, tensors);
  swi_free(h.tensors.items);
  swi_arena_free(&h.arena);
  return status;
}
