/* Lists, and taking trees apart and putting them together. */
#include "runtime/tree.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#include "base/alloc.h"
#include "base/context.h"
#include "runtime/registry.h"

/* Up to so many are searched one by one. */
enum { FEW_NAMES = 32 };

static void free_index(swi_map *index) {
  if (index) swi_map_free(index);
  swi_free(index);
}

static void finalize(swi_object *object) {
  swi_list *list = (swi_list *)object;
  free_index(list->index);
  swi_release(list->metadata);
  swi_release(list->label);
  for (int i = 0; i < list->count; i++) swi_release(list->items[i]);
}

static int leaves_of(const swi_object *node) {
  return node->kind == SW_KIND_LIST ? ((const swi_list *)node)->n_leaves
                                    : node->kind != SW_KIND_NULL;
}

/* Fills in the counts of a list of `items`. */
static sw_status measure(swi_list *counts, const sw_value *items) {
  counts->n_nodes = counts->depth = 1;
  for (int i = 0; i < counts->count; i++) {
    const swi_object *item = swi_peek(items[i]);
    if (!item || item->kind == SW_KIND_POISON) return sw_check(items[i]);
    const swi_list *inner = item->kind == SW_KIND_LIST ? (const swi_list *)item : NULL;
    counts->n_leaves += leaves_of(item);
    counts->n_nodes += inner ? inner->n_nodes : 1;
    if (inner && inner->depth >= counts->depth) counts->depth = inner->depth + 1;
    if (counts->n_nodes > SWI_MAX_TREE_NODES)
      return swi_fail(SW_ERR_LIMIT, "the tree has more than the limit of 2^24 nodes");
  }
  if (counts->depth <= SWI_MAX_TREE_DEPTH) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "the tree nests deeper than the limit of %d", SWI_MAX_TREE_DEPTH);
}

static const char *or_empty(const char *name) { return name ? name : ""; }

/* One allocation holds the list, its items, the pointers to its names and their text. */
sw_value sw_list(int count, const sw_value *items, const char *const *names) {
  if (count < 0 || (count && !items)) return SWI_OP("list", swi_invalid("the items are missing"));
  swi_list counts = {.count = count};
  SWI_NEED(measure(&counts, items));
  size_t size = sizeof counts + (size_t)count * sizeof *items;
  for (int i = 0; names && i < count; i++) size += sizeof *names + strlen(or_empty(names[i])) + 1;

  sw_value handle;
  swi_list *list = swi_object_new(SW_KIND_LIST, size, finalize, &handle);
  if (!list) return handle;
  counts.object = list->object;
  *list = counts;
  for (int i = 0; i < count; i++) list->items[i] = swi_retain(items[i]);
  if (!names) return handle;
  list->names = (const char **)(list->items + count);
  char *text = (char *)(list->names + count);
  for (int i = 0; i < count; i++) {
    size_t length = strlen(or_empty(names[i])) + 1;
    list->names[i] = memcpy(text, or_empty(names[i]), length);
    text += length;
  }
  return handle;
}

sw_value sw_null(void) { return (sw_value){SWI_ID_NULL}; }

int sw_length(sw_value list) {
  const swi_list *found = swi_object_of(list, SW_KIND_LIST);
  return found ? found->count : -1;
}

static sw_value item_at(sw_value value, int position) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list) return swi_poison();
  if (position >= 0 && position < list->count) return list->items[position];
  return swi_invalid("a list of %d has no position %" PRId64, list->count,
                     (int64_t)position + swi_origin());
}

sw_value sw_at(sw_value list, int position) { return SWI_PICK("at", item_at(list, position)); }

static uint64_t hash_name(const char *name) { return swi_mix_bytes(0, name, strlen(name)); }

static bool holds_name(const void *place, const void *name) {
  return strcmp(*(const char *const *)place, name) == 0;
}

/* From each name to its first place in the list's names. NULL if there is no memory for it. */
static const swi_map *index_of(swi_list *list) {
  swi_map *known = list->index;
  if (known) return known;
  swi_map *index = swi_calloc(1, sizeof *index);
  bool whole = index != NULL;
  for (const char **place = list->names; whole && place < list->names + list->count; place++)
    whole = swi_map_find(index, hash_name(*place), holds_name, *place) ||
            swi_map_add(index, hash_name(*place), (void *)place);
  if (whole && atomic_compare_exchange_strong(&list->index, &known, index)) return index;
  free_index(index);
  return known;
}

int swi_list_find(const swi_list *list, const char *name) {
  if (!list->names || !name || !*name) return -1;
  const swi_map *index = list->count > FEW_NAMES ? index_of((swi_list *)list) : NULL;
  if (index) {
    const char **place = swi_map_find(index, hash_name(name), holds_name, name);
    return place ? (int)(place - list->names) : -1;
  }
  for (int i = 0; i < list->count; i++)
    if (strcmp(list->names[i], name) == 0) return i;
  return -1;
}

static sw_value item_named(sw_value value, const char *name) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list) return swi_poison();
  int position = swi_list_find(list, name);
  if (position < 0) return swi_invalid("the list has no item named \"%.200s\"", or_empty(name));
  return list->items[position];
}

sw_value sw_get(sw_value list, const char *name) { return SWI_PICK("get", item_named(list, name)); }

const char *sw_name_at(sw_value list, int position) {
  const swi_list *found = swi_as_list(list);
  bool named = found && found->names && position >= 0 && position < found->count;
  return named ? found->names[position] : NULL;
}

/* A list with the names of `like`. */
static sw_value labelled(const swi_list *like, const sw_value *items, sw_value label) {
  sw_value handle = sw_list(like->count, items, like->names);
  swi_list *list = label.id ? (swi_list *)swi_as_list(handle) : NULL;
  if (list) list->label = swi_retain(label);
  return handle;
}

static sw_value with_label(sw_value value, sw_value label) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list || swi_failed(label)) return swi_poison();
  sw_kind kind = sw_kind_of(label);
  if (kind == SW_KIND_TEXT || kind == SW_KIND_STATIC) return labelled(list, list->items, label);
  return swi_invalid("a label must be text or a static value, not %s", swi_kind_name(kind));
}

sw_value sw_with_label(sw_value list, sw_value label) {
  return SWI_PICK("with_label", with_label(list, label));
}

static sw_value label_of(sw_value value) {
  const swi_list *list = swi_object_of(value, SW_KIND_LIST);
  if (!list) return swi_poison();
  return list->label.id ? list->label : sw_null();
}

sw_value sw_label(sw_value list) { return SWI_PICK("label", label_of(list)); }

int sw_tree_size(sw_value tree) { return swi_failed(tree) ? -1 : leaves_of(swi_peek(tree)); }

static sw_value *gather_leaves(sw_value tree, sw_value *next) {
  const swi_list *list = swi_as_list(tree);
  if (!list && tree.id != SWI_ID_NULL) *next++ = tree;
  for (int i = 0; list && i < list->count; i++) next = gather_leaves(list->items[i], next);
  return next;
}

void swi_flatten_into(sw_value tree, sw_value *leaves) { gather_leaves(tree, leaves); }

sw_status swi_flatten(sw_value tree, swi_values *leaves) {
  leaves->count = sw_tree_size(tree);
  leaves->items = leaves->count < 0 ? NULL : swi_new_values(leaves->count);
  if (!leaves->items) return swi_failure();
  swi_flatten_into(tree, leaves->items);
  return SW_OK;
}

static sw_value refill(sw_value tree, const sw_value **next) {
  const swi_list *list = swi_as_list(tree);
  if (!list) return tree.id == SWI_ID_NULL ? tree : *(*next)++;
  sw_value few[8];
  sw_value *items = list->count <= 8 ? few : swi_new_values(list->count);
  if (!items) return swi_poison();
  for (int i = 0; i < list->count; i++) {
    items[i] = refill(list->items[i], next);
    if (sw_kind_of(items[i]) == SW_KIND_POISON) return items[i];
  }
  return labelled(list, items, list->label);
}

sw_value swi_unflatten(sw_value tree, const sw_value *leaves) {
  return swi_failed(tree) ? swi_poison() : refill(tree, &leaves);
}

static sw_value tree_leaves(sw_value tree) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  return sw_list(leaves.count, leaves.items, NULL);
}

sw_value sw_tree_leaves(sw_value tree) { return SWI_PICK("tree_leaves", tree_leaves(tree)); }

static sw_value tree_fill(sw_value tree, sw_value leaves) {
  const swi_list *list = swi_failed(tree) ? NULL : swi_object_of(leaves, SW_KIND_LIST);
  if (!list) return swi_poison();
  if (list->count != sw_tree_size(tree))
    return swi_invalid("the tree has %d leaves, but got %d", sw_tree_size(tree), list->count);
  return swi_unflatten(tree, list->items);
}

sw_value sw_tree_fill(sw_value tree, sw_value leaves) {
  return SWI_PICK("tree_fill", tree_fill(tree, leaves));
}

static sw_value tree_structure(sw_value tree) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  for (int i = 0; i < leaves.count; i++) leaves.items[i] = (sw_value){SWI_ID_PLACEHOLDER};
  return swi_unflatten(tree, leaves.items);
}

sw_value sw_tree_structure(sw_value tree) { return SWI_OP("tree_structure", tree_structure(tree)); }

bool *swi_select_leaves(sw_value tree, sw_ints positions) {
  int n_leaves = sw_tree_size(tree);
  if (n_leaves < 0) return NULL;
  const swi_list *list = swi_as_list(tree);
  int count = list ? list->count : 1;
  bool *leaves = swi_scratch((size_t)n_leaves + (size_t)count, sizeof(bool));
  if (!leaves) return NULL;

  bool *items = leaves + n_leaves;
  for (int i = 0; i < positions.count; i++) {
    if (!positions.items || positions.items[i] < 0 || positions.items[i] >= count) {
      swi_record(SW_ERR_ARGUMENT, "a selected position is not among the %d arguments", count);
      return NULL;
    }
    items[positions.items[i]] = true;
  }
  for (int i = 0, leaf = 0; i < count; i++)
    for (int left = list ? sw_tree_size(list->items[i]) : n_leaves; left--;)
      leaves[leaf++] = positions.count < 0 || items[i];
  return leaves;
}
