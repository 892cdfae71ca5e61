/* Trees: nested lists of values, which functions take and return.
 *
 * A list is an inner node and sw_null() an empty one. Everything else is a leaf. Leaves are ordered
 * depth first, as written. */
#ifndef SWAGE_TREE_H
#define SWAGE_TREE_H

#include "value.h"
#include "variadic.h"

/* `names` is NULL, or has one string per item, "" where it has no name. Both are copied. */
SW_API sw_value sw_list(int count, const sw_value *items, const char *const *names);
SW_API sw_value sw_null(void);

/* An unnamed list of values and literals, written in place. In C it takes up to 32. */
#ifdef __cplusplus
extern "C++" template <class... T> sw_value sw_make_list(T... items) {
  const sw_value all[] = {SW_VALUE(items)...};
  return sw_list(sizeof...(T), all, nullptr);
}
#define SW_LIST(...) sw_make_list(__VA_ARGS__)
#else
#define SW_LIST(...)                                                                               \
  sw_list(SW_ARITY(__VA_ARGS__), (sw_value[]){SW_VALUES(SW_ARITY(__VA_ARGS__), __VA_ARGS__)}, NULL)
#endif

/* The number of items in a list; -1 for anything else. */
SW_API int sw_length(sw_value list);
SW_API sw_value sw_at(sw_value list, int position);
SW_API sw_value sw_get(sw_value list, const char *name);
/* Valid as long as the list. NULL if it has no names or no such position. */
SW_API const char *sw_name_at(sw_value list, int position);

/* A copy of `list` with a label: text or a static value that says what sort of list it is, such as
 * its class in a binding's language. A label is no leaf. It is part of the structure, so
 * transformations hand it on and compare it. */
SW_API sw_value sw_with_label(sw_value list, sw_value label);
/* sw_null() for a list without one. */
SW_API sw_value sw_label(sw_value list);

/* The number of leaves; -1 for poison. */
SW_API int sw_tree_size(sw_value tree);
/* The leaves, as an unnamed list. */
SW_API sw_value sw_tree_leaves(sw_value tree);
/* `tree` with the items of the list `leaves` in place of its own. */
SW_API sw_value sw_tree_fill(sw_value tree, sw_value leaves);
/* `tree` with a placeholder for each leaf, so that it holds on to none. */
SW_API sw_value sw_tree_structure(sw_value tree);
/* SW_OK if kinds of node, order, names and labels all agree. The error names the first difference.
 */
SW_API sw_status sw_tree_match(sw_value a, sw_value b);
/* Text: the path to a leaf, such as "v$w[[3]]" or, under the C convention, "v.w[2]". */
SW_API sw_value sw_tree_path(sw_value tree, int leaf);
/* Text such as "list<named>(u = *, v = list(*, NULL))". */
SW_API sw_value sw_tree_format(sw_value tree);

/* Text is a leaf. It reaches a jitted function unchanged, and is part of its cache key. */
SW_API sw_value sw_text(const char *text);
/* Valid as long as the value; NULL for what is not text. */
SW_API const char *sw_text_of(sw_value text);

/* How static leaves of one sort are compared and freed. Any member may be NULL: payloads are then
 * compared as pointers, and not freed. Equal payloads must hash alike. `equal` runs under a lock,
 * and must not call a jitted function or fork. */
typedef struct sw_static_class {
  size_t struct_size;
  uint64_t (*hash)(const void *payload);
  bool (*equal)(const void *a, const void *b);
  void (*destroy)(void *payload);
} sw_static_class;

/* A leaf that reaches a jitted function unchanged, and is part of its cache key. `cls` must outlive
 * it. The payload is destroyed also when this call fails. */
SW_API sw_value sw_static(const sw_static_class *cls, void *payload);
/* NULL unless `leaf` is a static leaf of this class. */
SW_API void *sw_static_payload(sw_value leaf, const sw_static_class *cls);
/* A static integer, such as a size. */
SW_API sw_value sw_static_int(int64_t value);
SW_API sw_status sw_static_int_of(sw_value leaf, int64_t *value);

#endif
