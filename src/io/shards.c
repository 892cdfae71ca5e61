/* Reading a checkpoint that is spread over several files. Its index is JSON text whose "weight_map"
 * gives the name of the file, or shard, that holds each tensor. */
#include <string.h>

#include "io/safetensors.h"

static sw_status read_place(swi_json *json, void *places) {
  if (swi_json_has_null(json)) return swi_fail(SW_ERR_IO, "a name has a null character");
  const char *tensor = swi_scratch_string(json->string.data);
  if (!tensor) return swi_failure();
  SWI_TRY(swi_json_string(json));
  if (swi_json_has_null(json)) return swi_fail(SW_ERR_IO, "a name has a null character");
  return swi_entries_add(places, tensor, sw_text(json->string.data));
}

static sw_status read_section(swi_json *json, void *places) {
  if (!swi_json_is(json, "weight_map")) return swi_json_skip(json);
  return swi_json_object(json, read_place, places);
}

/* A list with the name of a shard under the name of each tensor. */
static sw_value read_index(const swi_source *index) {
  if (index->size > SWI_MAX_HEADER_SIZE)
    return swi_error(SW_ERR_LIMIT, "the index is over %d bytes", SWI_MAX_HEADER_SIZE);
  swi_entries places = {0};
  sw_status status = swi_json_read(index, 0, (size_t)index->size, read_section, &places);
  if (status == SW_OK && places.items.count == 0)
    status = swi_fail(SW_ERR_IO, "not safetensors: it is JSON text, and has no \"weight_map\"");
  return swi_entries_take(&places, status, true);
}

/* Only the name is judged. The file may be a link to anywhere, as in Hugging Face's cache. */
static sw_status require_inside(const char *name) {
  for (const char *component = name;; component++) {
    size_t length = strcspn(component, swi_separators);
    bool dots = length <= 2 && strspn(component, ".") == length; /* "", "." or ".." */
    if (dots || swi_is_rooted(name))
      return swi_fail(SW_ERR_IO, "the shard \"%.200s\" must be a path inside the index's folder",
                      name);
    component += length;
    if (!*component) return SW_OK;
  }
}

static sw_status read_shard(const char *index_path, const char *name, swi_entries *metadata,
                            sw_value *tensors) {
  SWI_TRY(require_inside(name));
  swi_text text = {0};
  swi_write(&text, index_path, (size_t)swi_folder_length(index_path));
  swi_puts(&text, name);
  const char *path = swi_scratch_text(&text);
  if (!path) return swi_failure();

  swi_source source;
  sw_status status = swi_source_open(&source, path);
  if (status == SW_OK) {
    status = swi_recognise(&source, NULL);
    if (status == SW_OK) status = swi_read_tensors(&source, metadata, tensors);
    swi_source_close(&source);
  }
  return status == SW_OK ? SW_OK : swi_add_context("shard %.200s", name);
}

typedef struct {
  const swi_list *tensors;
  swi_names names;
} shard;

/* The arrays below have an item for each tensor of the index. */
typedef struct {
  const char *path;
  swi_names tensors, files;
  shard *shards; /* each at the first of its tensors; zeroed elsewhere */
} checkpoint;

static bool starts_shard(const checkpoint *c, int i) {
  return swi_names_find(&c->files, c->files.names[i]) == i;
}

static sw_status read_all_shards(checkpoint *c, swi_entries *metadata) {
  /* A missing or unfinished shard shows before gigabytes have been read. */
  for (int i = 0; i < c->files.count; i++)
    if (starts_shard(c, i)) SWI_TRY(read_shard(c->path, c->files.names[i], metadata, NULL));
  for (int i = 0; i < c->files.count; i++) {
    if (!starts_shard(c, i)) continue;
    sw_value list;
    SWI_TRY(read_shard(c->path, c->files.names[i], NULL, &list));
    const swi_list *tensors = c->shards[i].tensors = swi_as_list(list);
    SWI_TRY(swi_names_sort(&c->shards[i].names, tensors->count, tensors->names));
  }
  return SW_OK;
}

/* The tensors of the index in its order, then any that it does not list. */
static sw_status gather(const checkpoint *c, swi_entries *all) {
  for (int i = 0; i < c->tensors.count; i++) {
    const char *name = c->tensors.names[i], *file = c->files.names[i];
    const shard *s = &c->shards[swi_names_find(&c->files, file)];
    int position = swi_names_find(&s->names, name);
    if (position < 0) {
      swi_record(SW_ERR_IO, "it is not in its shard %.200s", file);
      return swi_blame_tensor(name);
    }
    SWI_TRY(swi_entries_add(all, name, s->tensors->items[position]));
  }
  for (const shard *s = c->shards; s < c->shards + c->tensors.count; s++)
    for (int i = 0; i < s->names.count; i++)
      if (swi_names_find(&c->tensors, s->names.names[i]) < 0)
        SWI_TRY(swi_entries_add(all, s->names.names[i], s->tensors->items[i]));
  return swi_require_distinct(all->names.count, all->names.items, SW_ERR_IO);
}

sw_status swi_read_shards(const swi_source *index, const char *path, swi_entries *metadata,
                          sw_value *tensors) {
  const swi_list *places = swi_object_of(read_index(index), SW_KIND_LIST);
  if (!places) return swi_failure();
  const char **files = swi_scratch((size_t)places->count, sizeof *files);
  checkpoint c = {.path = path, .shards = swi_scratch((size_t)places->count, sizeof *c.shards)};
  if (!files || !c.shards) return swi_failure();
  for (int i = 0; i < places->count; i++) files[i] = sw_text_of(places->items[i]);
  SWI_TRY(swi_names_sort(&c.tensors, places->count, places->names));
  SWI_TRY(swi_names_sort(&c.files, places->count, files));
  SWI_TRY(read_all_shards(&c, metadata));

  swi_entries all = {0};
  *tensors = swi_entries_take(&all, gather(&c, &all), true);
  return sw_check(*tensors);
}
