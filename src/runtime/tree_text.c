/* Trees in words: their printed form, paths to leaves, and how two of them differ. */
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/text.h"
#include "runtime/tree.h"

static const char *name_at(const swi_list *list, int position) {
  return list->names ? list->names[position] : "";
}

static void put_step(swi_text *path, const swi_list *list, int position) {
  const char *name = name_at(list, position);
  if (*name)
    swi_printf(path, "%s%s", !path->length ? "" : swi_r_convention() ? "$" : ".", name);
  else if (swi_r_convention())
    swi_printf(path, "[[%d]]", position + 1);
  else
    swi_printf(path, "[%d]", position);
}

static void put_path(swi_text *path, sw_value tree, int leaf) {
  for (const swi_list *list = swi_as_list(tree); list; list = swi_as_list(tree)) {
    int position = 0;
    while (leaf >= sw_tree_size(list->items[position]))
      leaf -= sw_tree_size(list->items[position++]);
    put_step(path, list, position);
    tree = list->items[position];
  }
}

static sw_value tree_path(sw_value tree, int leaf) {
  int size = sw_tree_size(tree);
  if (size < 0) return swi_poison();
  if (leaf < 0 || leaf >= size)
    return swi_invalid("leaf %lld is out of range for a tree of %d", (long long)leaf + swi_origin(),
                       size);
  swi_text path = {0};
  put_path(&path, tree, leaf);
  return swi_text_value(swi_text_take(&path));
}

sw_value sw_tree_path(sw_value tree, int leaf) {
  return SWI_OP("tree_path", tree_path(tree, leaf));
}

static swi_name quote_path(swi_text *path, const char *root) {
  swi_name name;
  if (path->length && !path->failed)
    (void)snprintf(name.text, sizeof name.text, "`%.150s`", path->data);
  else
    (void)snprintf(name.text, sizeof name.text, "%s", root);
  swi_text_free(path);
  return name;
}

swi_name swi_leaf_name(sw_value tree, int leaf) {
  swi_text path = {0};
  const swi_list *list = swi_as_list(tree);
  if (list && leaf >= 0 && leaf < list->n_leaves) put_path(&path, tree, leaf);
  return quote_path(&path, "the value");
}

/* Stops some way past `limit` characters. */
static void put_tree(swi_text *text, sw_value tree, size_t limit) {
  const swi_list *list = swi_as_list(tree);
  if (!list) {
    swi_puts(text, sw_kind_of(tree) == SW_KIND_NULL ? "NULL" : "*");
    return;
  }
  swi_puts(text, list->names ? "list<named>(" : "list(");
  for (int i = 0; i < list->count; i++) {
    if (i) swi_puts(text, ", ");
    if (text->length > limit) {
      swi_puts(text, "...");
      break;
    }
    if (*name_at(list, i)) swi_printf(text, "%s = ", name_at(list, i));
    put_tree(text, list->items[i], limit);
  }
  swi_puts(text, ")");
}

sw_value sw_tree_format(sw_value tree) {
  if (swi_failed(tree)) return swi_poison();
  swi_text text = {0};
  put_tree(&text, tree, SIZE_MAX);
  return swi_text_value(swi_text_take(&text));
}

static bool same_node(sw_value a, sw_value b) {
  const swi_list *x = swi_as_list(a), *y = swi_as_list(b);
  if (!x || !y) return !x && !y && sw_tree_size(a) == sw_tree_size(b);
  if (x->count != y->count) return false;
  for (int i = 0; i < x->count; i++)
    if (strcmp(name_at(x, i), name_at(y, i)) != 0) return false;
  return true;
}

/* The way from the root to a node, linked backwards through the callers' frames. */
typedef struct step {
  const struct step *before;
  const swi_list *list;
  int position;
} step;

static void put_steps(swi_text *path, const step *last) {
  if (!last) return;
  put_steps(path, last->before);
  put_step(path, last->list, last->position);
}

static sw_status report_difference(sw_value a, sw_value b, const step *where) {
  enum { SHOWN = 200 };
  swi_text path = {0}, both = {0};
  put_steps(&path, where);
  put_tree(&both, a, SHOWN);
  swi_puts(&both, " and ");
  put_tree(&both, b, both.length + SHOWN);
  swi_record(SW_ERR_ARGUMENT, "the trees differ at %s: %s", quote_path(&path, "the root").text,
             both.failed ? "" : both.data);
  swi_text_free(&both);
  return SW_ERR_ARGUMENT;
}

static sw_status report_labels(const step *where) {
  swi_text path = {0};
  put_steps(&path, where);
  return swi_refuse("the trees differ at %s: the lists have different %s",
                    quote_path(&path, "the root").text,
                    swi_r_convention() ? "classes or attributes" : "labels");
}

static sw_status match(sw_value a, sw_value b, const step *where) {
  if (!same_node(a, b)) return report_difference(a, b, where);
  const swi_list *x = swi_as_list(a), *y = swi_as_list(b);
  if (x && y && !swi_same_label(x, y)) return report_labels(where);
  for (int i = 0; x && y && i < x->count; i++)
    SWI_TRY(match(x->items[i], y->items[i], &(step){where, x, i}));
  return SW_OK;
}

sw_status sw_tree_match(sw_value a, sw_value b) {
  return SWI_ACT("tree_match", swi_failed(a) || swi_failed(b) ? swi_failure() : match(a, b, NULL));
}
