/* Nested lists in a format that is flat.
 *
 * The arrays of list(p = list(w = , b = ), steps = list(, NULL)) are stored as "p.w", "p.b" and
 * "steps.0". Names alone cannot bring the lists back, since those of other files have dots too. So
 * the metadata gets an outline, {"p":{"w":0,"b":0},"steps":[0,null]}, with 0 for each array. */
#include <string.h>

#include "io/safetensors.h"

/* Goes from the dotted name of a list to that of an item. `depth` is 0 in the outermost list. */
static sw_status descend(swi_text *path, int depth, const char *name, int position) {
  if (depth > 0 && !*name)
    swi_printf(path, ".%d", position);
  else
    swi_printf(path, "%s%s", depth > 0 ? "." : "", name);
  return path->failed ? swi_failure() : SW_OK;
}

/* Writing */

typedef struct {
  swi_text path, outline;
  swi_entries leaves;
  size_t name_bytes;
  bool nested;
} unnesting;

static sw_status unnest_list(unnesting *u, const swi_list *list, int depth);

static sw_status unnest_item(unnesting *u, sw_value item, int depth) {
  /* Lists can share their items, so a small tree can stand for more text than memory holds. */
  if (u->name_bytes + u->outline.length > SWI_MAX_HEADER_SIZE)
    return swi_fail(SW_ERR_LIMIT, "the header would be over %d bytes", SWI_MAX_HEADER_SIZE);
  const swi_list *list = swi_as_list(item);
  bool is_null = sw_kind_of(item) == SW_KIND_NULL;
  u->nested |= list || is_null;
  if (list && list->label.id)
    return swi_refuse("a file cannot hold the %s of the list `%.200s`",
                      swi_r_convention() ? "class" : "label", u->path.data);
  if (list) return unnest_list(u, list, depth + 1);
  swi_puts(&u->outline, is_null ? "null" : "0");
  if (is_null) return SW_OK;
  u->name_bytes += u->path.length;
  return swi_entries_add(&u->leaves, swi_scratch_string(u->path.data), item);
}

static sw_status unnest_list(unnesting *u, const swi_list *list, int depth) {
  size_t own_length = u->path.length;
  swi_puts(&u->outline, list->names ? "{" : "[");
  for (int i = 0; i < list->count; i++) {
    const char *name = list->names ? list->names[i] : "";
    if (i > 0) swi_puts(&u->outline, ",");
    if (list->names) SWI_TRY(swi_json_put_key(&u->outline, name));
    u->path.length = own_length;
    SWI_TRY(descend(&u->path, depth, name, i));
    SWI_TRY(unnest_item(u, list->items[i], depth));
  }
  swi_puts(&u->outline, list->names ? "}" : "]");
  return SW_OK;
}

sw_value swi_unnest(const swi_list *tree, const char **outline) {
  if (tree->count > 0 && !tree->names) return swi_invalid("each item of the list needs a name");
  unnesting u = {0};
  sw_status status = unnest_list(&u, tree, 0);
  *outline = NULL;
  if (status == SW_OK && u.nested) {
    *outline = swi_scratch_text(&u.outline);
    if (!*outline) status = swi_failure();
  }
  swi_text_free(&u.path);
  swi_text_free(&u.outline);
  return swi_entries_take(&u.leaves, status, true);
}

/* Reading */

typedef struct {
  const swi_list *tensors;
  swi_names names;
  bool *used;
  swi_text path;
} nesting;

/* A list of the outline, as far as it has been read. */
typedef struct {
  nesting *whole;
  swi_entries entries;
  size_t path_length;
  int depth;
  bool named;
} level;

static sw_value nest_list(swi_json *json, nesting *n, int depth);

static sw_value nest_item(swi_json *json, nesting *n, int depth) {
  int first = swi_json_peek(json);
  if (first == '{' || first == '[') return nest_list(json, n, depth + 1);
  SWI_NEED(swi_json_skip(json));
  if (first == 'n') return sw_null();
  int position = swi_names_find(&n->names, n->path.data);
  if (position < 0 || n->used[position]) return swi_error(SW_ERR_IO, "a tensor is missing");
  n->used[position] = true;
  return n->tensors->items[position];
}

static sw_status add_item(swi_json *json, void *context) {
  level *l = context;
  const char *name = l->named ? swi_scratch_string(json->string.data) : "";
  if (!name) return swi_failure();
  l->whole->path.length = l->path_length;
  SWI_TRY(descend(&l->whole->path, l->depth, name, l->entries.items.count));
  return swi_entries_add(&l->entries, name, nest_item(json, l->whole, l->depth));
}

static sw_value nest_list(swi_json *json, nesting *n, int depth) {
  if (depth == SWI_MAX_TREE_DEPTH) return swi_error(SW_ERR_LIMIT, "the outline nests too deep");
  level l = {.whole = n,
             .path_length = n->path.length,
             .depth = depth,
             .named = depth == 0 || swi_json_peek(json) == '{'};
  sw_status status = (l.named ? swi_json_object : swi_json_array)(json, add_item, &l);
  return swi_entries_take(&l.entries, status, l.named);
}

sw_value swi_nest(sw_value tensors, const char *outline) {
  nesting n = {.tensors = swi_as_list(tensors)};
  SWI_NEED(swi_names_sort(&n.names, n.tensors->count, n.tensors->names));
  n.used = swi_scratch((size_t)n.tensors->count, sizeof *n.used);
  if (!n.used) return swi_poison();

  swi_json json = {.start = outline, .next = outline, .end = outline + strlen(outline)};
  sw_value tree = nest_list(&json, &n, 0);
  swi_text_free(&json.string);
  swi_text_free(&n.path);
  /* Another program may have added or dropped tensors, and kept the metadata. */
  bool fits = sw_tree_size(tree) == n.tensors->count;
  return fits || sw_check(tree) == SW_ERR_MEMORY ? tree : tensors;
}
