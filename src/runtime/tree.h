/* Trees, seen from inside the library. */
#ifndef SWI_RUNTIME_TREE_H
#define SWI_RUNTIME_TREE_H

#include <swage/tree.h>

#include "base/map.h"
#include "ir/type.h"
#include "runtime/handle.h"

/* Code recurses on the depth of a tree, and walks all its nodes, shared ones each time. */
enum { SWI_MAX_TREE_DEPTH = 500, SWI_MAX_TREE_NODES = 1 << 24 };

typedef struct {
  swi_object object;
  int count, n_leaves, n_nodes, depth;
  const char **names;       /* NULL if it has none */
  _Atomic(swi_map *) index; /* of many names, from the first search on */
  sw_value metadata;        /* see sw_with_metadata(); zeroed if it has none */
  sw_value label;           /* see sw_with_label(); the same */
  sw_value items[];
} swi_list;

/* NULL, with no error, for anything but a list. */
static inline const swi_list *swi_as_list(sw_value value) {
  const swi_object *object = swi_peek(value);
  return object && object->kind == SW_KIND_LIST ? (const swi_list *)object : NULL;
}

/* Borrowed handles. */
typedef struct {
  int count;
  sw_value *items;
} swi_values;

/* Scratch memory for `count` zeroed handles; NULL on failure. */
static inline sw_value *swi_new_values(int count) {
  return swi_scratch((size_t)count, sizeof(sw_value));
}

/* The leaves of a tree, in scratch memory. */
sw_status swi_flatten(sw_value tree, swi_values *leaves);
/* The same into room for sw_tree_size(tree) handles. */
void swi_flatten_into(sw_value tree, sw_value *leaves);
/* `tree` with other leaves. */
sw_value swi_unflatten(sw_value tree, const sw_value *leaves);
/* The position of `name` in a list, or -1. */
int swi_list_find(const swi_list *list, const char *name);
/* "`x$a`", or "the value" for a lone leaf: for messages. */
swi_name swi_leaf_name(sw_value tree, int leaf);
/* One flag per leaf, in scratch memory: whether it lies under one of `positions` in the list
 * `tree`. SW_ALL selects every leaf, and position 0 all of a tree that is no list. NULL on failure.
 */
bool *swi_select_leaves(sw_value tree, sw_ints positions);

/* Takes over a string from swi_malloc(). NULL gives the last error as poison. */
sw_value swi_text_value(char *text);

/* For leaves without a type. Those that are neither static nor text are equal only to themselves.
 */
uint64_t swi_static_hash(uint64_t hash, const swi_object *leaf);
bool swi_static_equal(const swi_object *a, const swi_object *b);

static inline bool swi_same_label(const swi_list *a, const swi_list *b) {
  return a->label.id == b->label.id ||
         (a->label.id && b->label.id && swi_static_equal(swi_peek(a->label), swi_peek(b->label)));
}

#endif
