/* Loading: from a file, a sharded checkpoint or bytes to the list that was saved. */
#include <string.h>

#include <swage/io.h>

#include "io/safetensors.h"

/* The first entry of each name, apart from the outline. */
static sw_status sort_out(const swi_list *found, swi_entries *kept, const char **outline) {
  swi_names names;
  SWI_TRY(swi_names_sort(&names, found->count, found->names));
  for (int i = 0; i < found->count; i++) {
    if (swi_names_find(&names, found->names[i]) < i) continue;
    if (strcmp(found->names[i], SWI_OUTLINE_KEY) == 0)
      *outline = sw_text_of(found->items[i]);
    else
      SWI_TRY(swi_entries_add(kept, found->names[i], found->items[i]));
  }
  return SW_OK;
}

/* `path` is NULL for bytes in memory, which have no folder for shards. */
static sw_value read_source(const swi_source *source, const char *path) {
  bool is_index = false;
  SWI_NEED(swi_recognise(source, path ? &is_index : NULL));
  swi_entries found = {0}, kept = {0};
  sw_value tensors = SWI_NOTHING;
  sw_status status = is_index ? swi_read_shards(source, path, &found, &tensors)
                              : swi_read_tensors(source, &found, &tensors);
  const swi_list *entries = swi_object_of(swi_entries_take(&found, status, true), SW_KIND_LIST);
  if (!entries) return swi_poison();

  const char *outline = NULL;
  sw_value metadata = swi_entries_take(&kept, sort_out(entries, &kept, &outline), true);
  return sw_with_metadata(outline ? swi_nest(tensors, outline) : tensors, metadata);
}

static sw_value load(const char *path) {
  if (!path) return swi_invalid("`path` is NULL");
  swi_source source;
  if (swi_source_open(&source, path) == SW_OK) {
    sw_value list = read_source(&source, path);
    swi_source_close(&source);
    if (!swi_failed(list)) return list;
  }
  swi_add_context("%s", path);
  return swi_poison();
}

sw_value sw_load(const char *path) { return SWI_OP("load", load(path)); }

static sw_value unserialize(const void *bytes, size_t size) {
  swi_source source;
  SWI_NEED(swi_source_of_memory(&source, bytes, size));
  return read_source(&source, NULL);
}

sw_value sw_unserialize(const void *bytes, size_t size) {
  return SWI_OP("unserialize", unserialize(bytes, size));
}
