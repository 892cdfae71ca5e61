/* Checking handles, and poison: errors as values. */
#include <string.h>

#include "runtime/registry.h"

typedef struct {
  swi_object object;
  sw_status status;
  char message[];
} poison;

const char *sw_version(void) { return SW_VERSION; }

sw_value swi_poison(void) {
  /* If there is no memory for it, the last error becomes that. */
  size_t size = strlen(sw_last_error()) + 1;
  sw_value handle;
  poison *error = swi_object_new(SW_KIND_POISON, sizeof *error + size, NULL, &handle);
  if (error) {
    error->status = swi_failure();
    memcpy(error->message, sw_last_error(), size);
  }
  return handle;
}

void swi_poison_all(int count, sw_value *out) {
  sw_value error = count > 0 ? swi_poison() : SWI_NOTHING;
  for (int i = 0; i < count; i++) out[i] = error;
}

sw_value sw_error(const char *format, ...) {
  va_list args;
  va_start(args, format);
  swi_record_va(SW_ERR_USER, format ? format : "error", args);
  va_end(args);
  return swi_poison();
}

sw_status sw_check_id(uint64_t id) {
  const swi_object *object = swi_peek((sw_value){id});
  if (object && object->kind != SW_KIND_POISON) return SW_OK;
  if (!id) return swi_refuse("got a zeroed handle where it needs a value");
  if (!object) return swi_fail(SW_ERR_STALE, "got a stale handle: it has been released");
  if (id == SWI_ID_NO_MEMORY) return swi_fail(SW_ERR_MEMORY, "out of memory");
  const poison *error = (const poison *)object;
  swi_restore_error(error->status, error->message);
  return swi_failure();
}

sw_kind sw_kind_of(sw_value value) {
  const swi_object *object = swi_peek(value);
  return object ? object->kind : SW_KIND_POISON;
}

const char *swi_kind_name(sw_kind kind) {
  switch (kind) {
  case SW_KIND_POISON: return "an error";
  case SW_KIND_ARRAY: return "an array";
  case SW_KIND_BARE: return "a bare value";
  case SW_KIND_TRACED: return "a traced value";
  case SW_KIND_ABSTRACT: return "an abstract value";
  case SW_KIND_LIST: return "a list";
  case SW_KIND_NULL: return "NULL";
  case SW_KIND_STATIC: return "a static value";
  case SW_KIND_FUNCTION: return "a function";
  case SW_KIND_GRAPH: return "a graph";
  case SW_KIND_EXECUTABLE: return "an executable";
  case SW_KIND_TASK: return "a task";
  case SW_KIND_RULE: return "a promotion rule";
  case SW_KIND_PRIMITIVE: return "a primitive";
  case SW_KIND_TEXT: return "text";
  case SW_KIND_MODEL: return "a model";
  }
  return "an unknown value";
}

void *swi_object_of(sw_value value, sw_kind kind) {
  swi_object *object = swi_peek(value);
  if (object && object->kind == kind) return object;
  if (!swi_failed(value) && object)
    swi_record(SW_ERR_ARGUMENT, "needs %s, not %s", swi_kind_name(kind),
               swi_kind_name(object->kind));
  return NULL;
}

sw_status swi_read_options(const void *options, void *copy, size_t size) {
  memset(copy, 0, size);
  if (!options) return SW_OK;
  size_t given = *(const size_t *)options;
  if (given < sizeof given) return swi_refuse("the options' struct_size is not set");
  /* Members from a later version are harmless as long as they ask for the default. */
  for (size_t at = size; at < given; at++)
    if (((const char *)options)[at]) return swi_refuse("the options need a later version of swage");
  memcpy(copy, options, given < size ? given : size);
  return SW_OK;
}
