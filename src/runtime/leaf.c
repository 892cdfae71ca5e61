/* The leaves of trees that hold no numbers: text and static values. */
#include <string.h>

#include "base/alloc.h"
#include "base/map.h"
#include "runtime/registry.h"
#include "runtime/tree.h"

typedef struct {
  swi_object object;
  char *text;
} text_leaf;

static void finalize_text(swi_object *object) { swi_free(((text_leaf *)object)->text); }

sw_value swi_text_value(char *text) {
  if (!text) return swi_poison();
  sw_value handle;
  text_leaf *leaf = swi_object_new(SW_KIND_TEXT, sizeof *leaf, finalize_text, &handle);
  if (leaf)
    leaf->text = text;
  else
    swi_free(text);
  return handle;
}

sw_value sw_text(const char *text) {
  return text ? swi_text_value(swi_strdup(text)) : SWI_OP("text", swi_invalid("the text is NULL"));
}

const char *sw_text_of(sw_value text) {
  const text_leaf *leaf = swi_object_of(text, SW_KIND_TEXT);
  return leaf ? leaf->text : NULL;
}

typedef struct {
  swi_object object;
  const sw_static_class *identity;
  sw_static_class cls;
  void *payload;
  int64_t integer;
} static_leaf;

static const sw_static_class integer_class = {.struct_size = sizeof integer_class};

static void finalize_static(swi_object *object) {
  static_leaf *leaf = (static_leaf *)object;
  if (leaf->cls.destroy) leaf->cls.destroy(leaf->payload);
}

static sw_value new_static(const sw_static_class *identity, void *payload, int64_t integer) {
  sw_static_class cls;
  SWI_NEED(swi_read_options(identity, &cls, sizeof cls));
  sw_value handle;
  static_leaf *leaf = swi_object_new(SW_KIND_STATIC, sizeof *leaf, finalize_static, &handle);
  if (leaf) *leaf = (static_leaf){leaf->object, identity, cls, payload, integer};
  if (!leaf && cls.destroy) cls.destroy(payload);
  return handle;
}

/* NULL also for a placeholder, which has no more than its kind. */
static const static_leaf *as_static(const swi_object *object) {
  return object && object->finalize == finalize_static ? (const static_leaf *)object : NULL;
}

sw_value sw_static(const sw_static_class *cls, void *payload) {
  return new_static(cls, payload, 0);
}
sw_value sw_static_int(int64_t value) { return new_static(&integer_class, NULL, value); }

void *sw_static_payload(sw_value leaf, const sw_static_class *cls) {
  const static_leaf *found = as_static(swi_peek(leaf));
  return found && found->identity == cls ? found->payload : NULL;
}

sw_status sw_static_int_of(sw_value leaf, int64_t *value) {
  SWI_TRY(sw_check(leaf));
  const static_leaf *found = as_static(swi_peek(leaf));
  if (!found || found->identity != &integer_class)
    return swi_refuse("needs a static integer, not %s", swi_kind_name(sw_kind_of(leaf)));
  if (value) *value = found->integer;
  return SW_OK;
}

uint64_t swi_static_hash(uint64_t hash, const swi_object *leaf) {
  if (leaf->kind == SW_KIND_TEXT) {
    const char *text = ((const text_leaf *)leaf)->text;
    return swi_mix_bytes(hash, text, strlen(text));
  }
  const static_leaf *value = as_static(leaf);
  if (!value) return swi_mix(hash, (uintptr_t)leaf);
  if (value->cls.hash) return swi_mix(hash, value->cls.hash(value->payload));
  return swi_mix(hash, value->cls.equal ? 0 : (uintptr_t)value->payload + (uint64_t)value->integer);
}

bool swi_static_equal(const swi_object *a, const swi_object *b) {
  if (a->kind == SW_KIND_TEXT && b->kind == SW_KIND_TEXT)
    return strcmp(((const text_leaf *)a)->text, ((const text_leaf *)b)->text) == 0;
  const static_leaf *x = as_static(a), *y = as_static(b);
  if (!x || !y) return a == b;
  if (x->identity != y->identity || x->integer != y->integer) return false;
  return x->cls.equal ? x->cls.equal(x->payload, y->payload) : x->payload == y->payload;
}
