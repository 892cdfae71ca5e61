/* The text that a list of arrays carries from one file to the next. */
#include <swage/io.h>

#include "io/safetensors.h"

static sw_value metadata_of(sw_value value) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list) return swi_poison();
  return list->metadata.id ? list->metadata : sw_list(0, NULL, (const char *[]){""});
}

sw_value sw_metadata(sw_value list) { return SWI_OP("metadata", metadata_of(list)); }

static sw_status check_metadata(sw_value value) {
  const swi_list *metadata = swi_object_of(value, SW_KIND_LIST);
  if (!metadata) return swi_failure();
  if (metadata->count > 0 && !metadata->names) return swi_refuse("the metadata needs names");
  for (int i = 0; i < metadata->count; i++)
    if (!swi_object_of(metadata->items[i], SW_KIND_TEXT))
      return swi_add_context("`%.200s` in the metadata", metadata->names[i]);
  swi_names names;
  SWI_TRY(swi_names_sort(&names, metadata->count, metadata->names));
  if (swi_names_find(&names, SWI_OUTLINE_KEY) >= 0)
    return swi_refuse("the name `" SWI_OUTLINE_KEY "` in the metadata is reserved");
  const char *repeat = swi_names_repeat(&names);
  return repeat ? swi_refuse("`%.200s` occurs twice in the metadata", repeat) : SW_OK;
}

static sw_value with_metadata(sw_value value, sw_value metadata) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list || check_metadata(metadata) != SW_OK) return swi_poison();
  sw_value handle = sw_list(list->count, list->items, list->names);
  swi_list *copy = swi_object_of(handle, SW_KIND_LIST);
  if (copy) {
    copy->label = swi_retain(list->label);
    copy->metadata = swi_retain(metadata);
  }
  return handle;
}

sw_value sw_with_metadata(sw_value list, sw_value metadata) {
  return SWI_PICK("with_metadata", with_metadata(list, metadata));
}
